"""Postcodes: each country's shapes, and the two parts that most of them have."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.standardise.texts import bytes_of, each_distinct, rewrite, rows_holding
from samewise.standardise.tokens import by_shape, texts_from

_Replacement: TypeAlias = str | Callable[[re.Match[str]], str]
_SHAPES_REMEMBERED = 4096
_TO_DIGITS, _TO_LETTERS = str.maketrans("OILSB", "01158"), str.maketrans("0158", "OISB")
_IS_NOT_SEPARATOR = np.array([byte > 0x7F or chr(byte).isalnum() for byte in range(256)])


class Repairs:
    """Rewrites that are tried in order, each a triple: the shapes it is for, a pattern and a replacement.

    A replacement may be a function of the match.

    Shapes decide which texts need a regular expression at all, and most need none.
    """

    def __init__(self, *repairs: tuple[str, str, _Replacement]) -> None:
        self._repairs = repairs
        self._first_for = lru_cache(_SHAPES_REMEMBERED)(self._find)

    def _find(self, shape: str) -> int:
        return next((place for place, repair in enumerate(self._repairs) if re.fullmatch(repair[0], shape)), -1)

    def apply(self, postcodes: pa.StringArray) -> pa.StringArray:
        chosen = by_shape(postcodes, self._first_for)
        for place in np.flatnonzero(np.bincount(chosen + 1)[1:]):
            _, pattern, replacement = self._repairs[place]
            postcodes = rewrite(postcodes, chosen == place, partial(_replace, pattern, replacement))
        return postcodes


def _replace(pattern: str, replacement: _Replacement, texts: pa.StringArray) -> pa.StringArray:
    if callable(replacement):
        return each_distinct(partial(re.compile(pattern).sub, replacement))(texts)
    return pc.replace_substring_regex(texts, pattern, replacement, max_replacements=1)


def _as_digits(found: re.Match[str]) -> str:
    return found[0].translate(_TO_DIGITS)


def _as_british(found: re.Match[str]) -> str:
    area, district, sector, unit = found.groups()
    return f"{area.translate(_TO_LETTERS)}{district} {sector.translate(_TO_DIGITS)}{unit.translate(_TO_LETTERS)}"


# A spreadsheet may have made a decimal of it.
_DECIMAL = (r"9+\.9", r"\.0$", "")
_STATE_FIRST = (r"AAA? 9{4,5}(?:-9999)?", r"^[A-Z]+ ", "")
_BRITISH_LOOKALIKE = r"^([A-Z58][A-Z]?|[A-Z]0(?=\d))(\d[A-Z\d]?) ?([\dOILSB])([A-Z58]{2})$"
BRITISH_SHAPES = Repairs(
    (r"AA?9[9A]?(?:[-.,/]? ?|- | - )9AA(?<! 9AA)|AA?9[9A]?[-.,/ ]{2,}9AA", r"^([A-Z0-9]+)\W*(\d..)$", r"\1 \2"),
    (r"AA?9[9A]? 9 AA", r" (..)$", r"\1"),
    # Its place tells an O from a 0, and an I from a 1.
    (r"(?!AA?9[9A]? 9AA)(?=.*9)[9A]{2,4} ?[9A]{3}", _BRITISH_LOOKALIKE, _as_british),
)
AMERICAN_SHAPES = Repairs(
    (r"9{5}(?:|[ +.]|-? ?- ?)9{4}(?<!9-9999)", r"^(\d{5})\D*", r"\1-"),
    (r"9{5}-", "-", ""),
    (r"(?=9*A9*(?:-9{4})?$)[9A]{5}(?:-9{4})?", "[OIL]", _as_digits),
    _STATE_FIRST,
    _DECIMAL,
)
AUSTRALIAN_SHAPES = Repairs(_STATE_FIRST, _DECIMAL, (r"(?=9*A9*$)[9A]{4}", "[OIL]", _as_digits))
OTHER_SHAPES = Repairs((r"A9A-?9A9", r"^(...)-?", r"\1 "), (r"9999AA", r"^(....)", r"\1 "), _DECIMAL)

NO_LOST_ZEROS = Repairs()
LOST_ZIP_ZEROS = Repairs((r"9{4}(?:-9{4})?|9{8}", "^", "0"), (r"9{3}(?:-9{4})?|9{7}", "^", "00"))
LOST_AUSTRALIAN_ZEROS = Repairs((r"9{3}", "^", "0"))


def british_postcodes(texts: pa.StringArray) -> pa.StringArray:
    """In shape. Y01 is YO1 and LS1O is LS10: no district starts with a 0, or ends in an O or an I."""
    postcodes = BRITISH_SHAPES.apply(texts)
    offsets, data = bytes_of(postcodes)
    rows = np.flatnonzero(offsets[1:] - offsets[:-1] >= len("Y01 1AA"))
    last = data[offsets[1:][rows] - len("O 1AA")]
    odd = np.zeros(len(postcodes), bool)
    odd[rows] = (data[offsets[rows] + 1] == ord("0")) | (last == ord("O")) | (last == ord("I"))
    return rewrite(postcodes, odd, each_distinct(_mend_outward))


def _mend_outward(postcode: str) -> str:
    postcode = re.sub(r"(?<=^[A-Z])0(?=\d)", "O", postcode)
    return re.sub(r"(?<=[A-Z]\d)[OI](?= \d)|(?<=^[A-Z]{2})[OI](?= \d)", _as_digits, postcode)


def without_zeros(postcodes: pa.StringArray) -> pa.StringArray:
    """00000 is no postcode, and 0000 no extension of one."""
    zeros = pc.ends_with(postcodes, "000").to_numpy(zero_copy_only=False)
    return rewrite(postcodes, zeros, partial(_replace, r"^[0 -]+$|-0000$", ""))


def without_separators(postcodes: pa.StringArray) -> pa.StringArray:
    offsets, data = bytes_of(postcodes)
    kept = _IS_NOT_SEPARATOR.take(data)
    return texts_from(offsets - np.flatnonzero(~kept).searchsorted(offsets), data[kept])


def split_postcodes(values: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    """The outward and inward code, or the ZIP and its extension. The second is blank where there is none."""
    offsets, data = bytes_of(values)
    cuts = by_shape(values, _cut)
    starts, ends = offsets[:-1], offsets[1:]
    whole = (cuts == 0) | rows_holding(offsets, data > 0x7F)
    bounds = np.empty(3 * len(values) + 1, np.int32)
    bounds[::3] = offsets
    bounds[1::3] = np.where(whole, ends, starts + np.abs(cuts))
    bounds[2::3] = bounds[1::3] + (~whole & (cuts < 0))
    pieces, firsts = texts_from(bounds, data), np.arange(0, 3 * len(values), 3)
    return pieces.take(firsts), pieces.take(firsts + 2)


@lru_cache(_SHAPES_REMEMBERED)
def _cut(shape: str) -> int:
    """The length of the first part, negative if a separator follows it, or 0 if there is only one part."""
    if first := re.match(r"[9A]+(?=[ -])", shape):
        return -first.end()
    if re.fullmatch(r"9{7,}", shape):
        return 5
    if shape == "9999AA":
        return 4
    if re.fullmatch(r"A.{1,5}9AA|A.{5,7}", shape) and "9" in shape:
        return len(shape) - 3
    return 0
