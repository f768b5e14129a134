"""Postcodes: the means of repairing them, and the two parts that most of them have."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.caches import personal_cache
from samewise.standardise.texts import (
    LAST_ASCII,
    bytes_of,
    each_distinct,
    rewrite,
    rows_holding,
    texts_from,
    to_bools,
)
from samewise.standardise.tokens import by_shape

_Replacement: TypeAlias = str | Callable[[re.Match[str]], str]

LETTERS_TO_DIGITS = str.maketrans("OILSB", "01158")
DIGITS_TO_LETTERS = str.maketrans("0158", "OISB")

_SHAPES_REMEMBERED = 4096
_NO_REPAIR = -1
_IS_LETTER_OR_DIGIT = np.array([byte > LAST_ASCII or chr(byte).isalnum() for byte in range(256)])


class Repair(NamedTuple):
    """A rewrite for the postcodes of some shapes."""

    shapes: str
    """A regular expression over shapes, which have 9 for each digit and A for each letter."""
    pattern: str
    """A regular expression for what is replaced in the postcode itself."""
    replacement: _Replacement
    """Text that replaces the first match, or a function that replaces every match."""
    example: tuple[str, str]
    """A postcode before the repair and after it."""


class Repairs:
    """Applies to each postcode the first of some repairs that is meant for its shape.

    Most postcodes have a shape that needs no repair, and so never meet a regular expression.
    """

    def __init__(self, *repairs: Repair) -> None:
        self.repairs = repairs
        self._repair_for = personal_cache(_SHAPES_REMEMBERED)(self._find_repair)

    def __call__(self, postcodes: pa.StringArray) -> pa.StringArray:
        """Return the postcodes, repaired."""
        chosen = by_shape(postcodes, self._repair_for)
        # Adding one moves _NO_REPAIR to the first count, which is then left out.
        uses = np.bincount(chosen + 1)[1:]
        for index in np.flatnonzero(uses):
            repair = self.repairs[index]
            replace = partial(_replace, repair.pattern, repair.replacement)
            postcodes = rewrite(postcodes, chosen == index, replace)
        return postcodes

    def _find_repair(self, shape: str) -> int:
        for index, repair in enumerate(self.repairs):
            if re.fullmatch(repair.shapes, shape):
                return index
        return _NO_REPAIR


def _replace(pattern: str, replacement: _Replacement, texts: pa.StringArray) -> pa.StringArray:
    if callable(replacement):
        return each_distinct(partial(re.compile(pattern).sub, replacement))(texts)
    return pc.replace_substring_regex(texts, pattern, replacement, max_replacements=1)


def as_digits(match: re.Match[str]) -> str:
    """Return the matched text with each letter that looks like a digit replaced by that digit."""
    return match[0].translate(LETTERS_TO_DIGITS)


SPREADSHEET_DECIMAL = Repair(r"9+\.9", r"\.0$", "", example=("2139.0", "2139"))
STATE_BEFORE_POSTCODE = Repair(
    r"AAA? 9{4,5}(?:-9999)?", r"^[A-Z]+ ", "", example=("VIC 3149", "3149")
)
FOUR_DIGIT_REPAIRS = Repairs(
    STATE_BEFORE_POSTCODE,
    SPREADSHEET_DECIMAL,
    # One letter among the four characters.
    Repair(r"(?=9*A9*$)[9A]{4}", "[OIL]", as_digits, example=("3O06", "3006")),
)
FOUR_DIGITS_WITH_ZERO = Repairs(Repair(r"9{3}", "^", "0", example=("800", "0800")))


def without_zeros(postcodes: pa.StringArray) -> pa.StringArray:
    """Blank each postcode that is all zeros, and drop each extension that is."""
    ends_in_zeros = to_bools(pc.ends_with(postcodes, "000"))
    return rewrite(postcodes, ends_in_zeros, partial(_replace, r"^[0 -]+$|-0000$", ""))


def without_separators(postcodes: pa.StringArray) -> pa.StringArray:
    """Return only the letters and digits of each postcode."""
    offsets, data = bytes_of(postcodes)
    kept = _IS_LETTER_OR_DIGIT.take(data)
    dropped_before = np.flatnonzero(~kept).searchsorted(offsets)
    return texts_from(offsets - dropped_before, data[kept])


def split_postcodes(values: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    """Return the outward and inward codes, or the ZIPs and their extensions.

    The second part is blank for a postcode that has only one.
    """
    offsets, data = bytes_of(values)
    cuts = by_shape(values, _first_part_length)
    is_whole = (cuts == 0) | rows_holding(offsets, data > LAST_ASCII)
    has_separator = ~is_whole & (cuts < 0)
    first_ends = np.where(is_whole, offsets[1:], offsets[:-1] + np.abs(cuts))

    # The same bytes are read as three texts for each value: a part, a separator and a part.
    bounds = np.empty(3 * len(values) + 1, np.int32)
    bounds[::3] = offsets
    bounds[1::3] = first_ends
    bounds[2::3] = np.where(has_separator, first_ends + 1, first_ends)
    pieces = texts_from(bounds, data)
    firsts = np.arange(0, 3 * len(values), 3)
    return pieces.take(firsts), pieces.take(firsts + 2)


@personal_cache(_SHAPES_REMEMBERED)
def _first_part_length(shape: str) -> int:
    """Return the first part's length, negated if a separator follows, or 0 for a single part."""
    before_separator = re.match(r"[9A]+(?=[ -])", shape)
    if before_separator:
        return -before_separator.end()
    if re.fullmatch(r"9{8,}", shape):
        return len("60614")
    # These are the shapes of Dutch and Portuguese postcodes.
    if shape in ("9999AA", "9999999"):
        return len("1015")
    # No British postcode of seven characters has a digit in second place.
    if re.fullmatch(r"A9[9A]{5}", shape):
        return len("D05")
    if re.fullmatch(r"A.{1,5}9AA|A.{5,7}", shape) and "9" in shape:
        return len(shape) - len("1AA")
    return 0
