"""Phone numbers: finding them in a cell, and putting them in international form.

The `phonenumbers` package supplies each country's codes and lengths, but parses nothing here. Only
the head of a number, its first few characters, ever changes. So Python runs once for each distinct
head, length and country, and not for each number.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn
from samewise.standardise.countries import alpha2
from samewise.standardise.folding import fold_text
from samewise.standardise.texts import (
    BLANK,
    byte_set,
    bytes_of,
    each_distinct,
    marks,
    rewrite,
    rows_holding,
    spread_values,
    without_bytes,
)

_LONGEST_CELL = 200
_MOST_DIGITS = 15
_SHORTEST_DIALLED_ABROAD = 10
_FEWEST_DIGITS_OF_ANOTHER = 7
# A slash before this many digits stands inside a number, as in 030/1234567.
_DIGITS_BEFORE_A_SEPARATING_SLASH = 7
# By how a number starts, the digits after which a space may start the next one.
_DIGITS_OF_AN_INTERNATIONAL_PHONE = {"+": 11, "00": 13}
_DIGITS_OF_A_NATIONAL_PHONE = 10
_HEAD_LENGTH = 5
_HEAD_BITS = 8 * _HEAD_LENGTH
_HEADS_REMEMBERED = 1 << 16
_PUNCTUATION = byte_set(" ().-")
_DIGITS = byte_set("0123456789")
# A slash may stand inside a number, but after nine digits it starts the next one.
_NUMBER = re.compile(r"(?:\+[ (]*)?\d(?:[ ().\-/]*\d){5,8}(?:[ ().\-]*\d)*")
_EXTENSION = re.compile(r"(?<![A-Z])(?:EXT[A-Z]*|X)\.? ?\d+")
_SPREADSHEET_NUMBER = re.compile(r"\d{7,}\.0+|\d([.,]\d+)?E\+?\d\d?")


class _DiallingPlan(NamedTuple):
    """How a country's numbers are dialled."""

    calling_code: str
    trunk_prefix: str
    """What is dialled before the area code at home, such as 0."""
    exit_prefix: re.Pattern[str]
    """What is dialled before another country's calling code, such as 00."""
    lengths: frozenset[int]
    """The lengths of its numbers, without any prefix."""


def clean_phones(texts: pa.StringArray) -> pa.StringArray:
    """Return the digits of the first number in each cell, with any leading +.

    A cell that has no number is kept, folded.
    """
    offsets, data = bytes_of(texts)
    is_punctuation = marks(data, _PUNCTUATION)
    is_unusual = ~(is_punctuation | marks(data, _DIGITS))

    is_filled = offsets[1:] != offsets[:-1]
    starts = offsets[:-1][is_filled]
    ends = offsets[1:][is_filled]
    is_unusual[starts] &= data[starts] != ord("+")
    # A stop before the last digit may be a spreadsheet's decimal point.
    before_last = np.maximum(ends - 2, starts)
    is_unusual[before_last] |= data[before_last] == ord(".")
    unusual_rows = rows_holding(offsets, is_unusual)

    def from_whole_cells(_digits: pa.StringArray) -> pa.StringArray:
        return each_distinct(_first_number)(texts.filter(pa.array(unusual_rows)))

    return rewrite(without_bytes(offsets, data, is_punctuation), unusual_rows, from_whole_cells)


def every_phone(texts: pa.StringArray) -> list[pa.StringArray]:
    """Return the cleaned first number of each cell, then the second if any has one, and so on."""
    firsts = clean_phones(texts)
    lengths = np.diff(bytes_of(firsts)[0])
    left_over = np.diff(bytes_of(texts)[0]) - lengths
    # Numbers with only spaces between them have been run together.
    may_have_more = (left_over > _FEWEST_DIGITS_OF_ANOTHER) | (lengths > _MOST_DIGITS)
    return spread_values(firsts, texts, may_have_more, _numbers)


def _numbers(cell: str) -> list[str]:
    text = _EXTENSION.sub(";", fold_text(cell[:_LONGEST_CELL]))
    numbers = [re.sub(r"[^\d+]", "", number) for number in split_phones(text)]
    whole = [number for number in numbers if len(number) >= _FEWEST_DIGITS_OF_ANOTHER]
    return list(dict.fromkeys(whole))


def split_phones(cell: str) -> list[str]:
    """Return each number of a cell, whether words, punctuation or only spaces part them."""
    numbers: list[str] = []
    for run in re.findall(r"\+?[\d ()./-]+", cell):
        for piece in _regrouped(run.split("/"), lambda _: _DIGITS_BEFORE_A_SEPARATING_SLASH):
            if _count_digits(piece) > _MOST_DIGITS:
                numbers.extend(_regrouped(piece.split(), _digits_of_whole_phone))
            else:
                numbers.append(piece)
    return numbers


def _regrouped(pieces: list[str], digits_wanted: Callable[[str], int]) -> Iterator[str]:
    """Join neighbouring pieces until each text has the digits that it should have."""
    text = ""
    for piece in pieces:
        text = f"{text} {piece}".strip()
        if _count_digits(text) >= digits_wanted(text):
            yield text
            text = ""
    yield text


def _digits_of_whole_phone(text: str) -> int:
    for start, digits in _DIGITS_OF_AN_INTERNATIONAL_PHONE.items():
        if text.startswith(start):
            return digits
    return _DIGITS_OF_A_NATIONAL_PHONE


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def standard_phones(numbers: pa.StringArray, countries: TextColumn) -> pa.StringArray:
    """Return cleaned numbers in international form. One that has no area code stays as it is."""
    offsets, data = bytes_of(numbers)
    lengths = offsets[1:] - offsets[:-1]
    has_words = rows_holding(offsets, ~marks(data, _DIGITS) & (data != ord("+")))
    is_number: Bools = (lengths > _HEAD_LENGTH) & (lengths <= _MOST_DIGITS + _HEAD_LENGTH)
    is_number &= ~has_words
    country_codes = countries.values.to_pylist()

    # A number's context has the code of its country above the low byte, which holds its length.
    def international_head(head: str, context: int) -> str:
        return _international_head(head, context & 0xFF, country_codes[context >> 8])

    def international(dialled: pa.StringArray) -> pa.StringArray:
        contexts = countries.codes[is_number] << 8 | lengths[is_number]
        return _drop_trunk_zeros(_replace_heads(dialled, contexts, international_head))

    return rewrite(numbers, is_number, international)


def _first_number(cell: str) -> str:
    text = fold_text(cell[:_LONGEST_CELL])
    if _SPREADSHEET_NUMBER.fullmatch(text):
        return _from_spreadsheet(text)
    number = _NUMBER.search(text)
    return re.sub(r"[^\d+]", "", number[0]) if number else text


def _from_spreadsheet(text: str) -> str:
    """Return the digits of a decimal or of scientific notation, or the text if some were lost."""
    mantissa, _, exponent = text.partition("E")
    if not exponent:
        return mantissa.partition(".")[0]
    digits = re.sub(r"\D", "", mantissa)
    return digits if len(digits) == int(exponent) + 1 else text


def _replace_heads(
    numbers: pa.StringArray, contexts: Ints, replace: Callable[[str, int], str]
) -> pa.StringArray:
    """Replace the head of each number, by one call for each distinct pair of head and context."""
    offsets, data = bytes_of(numbers)
    # A view that steps by one byte reads the eight bytes at any position as one integer.
    padded = data.tobytes() + bytes(8)
    first_bytes = np.ndarray(len(data), "<i8", padded, strides=(1,))[offsets[:-1]]
    heads = first_bytes & ((1 << _HEAD_BITS) - 1)
    cases = pa.array(heads | contexts.astype(np.int64) << _HEAD_BITS).dictionary_encode()

    new_heads = []
    for case in cases.dictionary.to_pylist():
        head = case.to_bytes(8, "little")[:_HEAD_LENGTH].decode()
        new_heads.append(replace(head, case >> _HEAD_BITS))

    row_heads = pa.array(new_heads, pa.string()).take(cases.indices)
    tails = pc.binary_replace_slice(numbers, 0, _HEAD_LENGTH, "")
    return pc.binary_join_element_wise(row_heads, tails, BLANK)


@personal_cache(_HEADS_REMEMBERED)
def _international_head(head: str, length: int, country: str) -> str:
    """Return the international head for a number of this length, as dialled in a country."""
    plan = _dialling_plan(alpha2(country))
    if head.startswith("+") or plan is None:
        return head

    exit_prefix = plan.exit_prefix.match(head)
    if exit_prefix and length >= _SHORTEST_DIALLED_ABROAD:
        return f"+{head[exit_prefix.end() :]}"

    # A trunk prefix other than 0 could be the number's own first digit, so the length must agree.
    trunk = plan.trunk_prefix
    if trunk and head.startswith(trunk) and (trunk == "0" or length - len(trunk) in plan.lengths):
        return f"+{plan.calling_code}{head.removeprefix(trunk)}"

    if length < min(plan.lengths) - 1:
        return head

    has_own_code = (
        head.startswith(plan.calling_code)
        and length not in plan.lengths
        and length - len(plan.calling_code) in plan.lengths
    )
    has_other_code = length > max(plan.lengths) + 1 and not head.startswith("0")
    if has_own_code or has_other_code:
        return f"+{head}"
    return f"+{plan.calling_code}{head}"


def _drop_trunk_zeros(numbers: pa.StringArray) -> pa.StringArray:
    """Drop the 0 from numbers such as +44 (0)20. It follows a code of one to three digits."""
    offsets, data = bytes_of(numbers)
    starts = offsets[:-1]
    is_zero = data == ord("0")
    may_have_trunk = is_zero[starts + 2] | is_zero[starts + 3] | is_zero[starts + 4]

    def without_zero(suspects: pa.StringArray) -> pa.StringArray:
        no_contexts = np.zeros(len(suspects), np.int32)
        return _replace_heads(suspects, no_contexts, lambda head, _: _without_trunk_zero(head))

    return rewrite(numbers, may_have_trunk, without_zero)


def _without_trunk_zero(head: str) -> str:
    """Return +44020 as +4420, but leave a 0 that is part of the number, as in Italy."""
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    if not head.startswith("+"):
        return head
    for code_end in range(2, _HEAD_LENGTH):
        if head[code_end] != "0":
            continue
        regions = COUNTRY_CODE_TO_REGION_CODE.get(int(head[1:code_end]))
        if regions:
            plan = _dialling_plan(regions[0])
            if plan and plan.trunk_prefix == "0":
                return head[:code_end] + head[code_end + 1 :]
            return head
    return head


@cache
def _dialling_plan(region: str) -> _DiallingPlan | None:
    """Return the plan of the country with this alpha-2 code, or None if it has none."""
    from phonenumbers import PhoneMetadata

    metadata = PhoneMetadata.metadata_for_region(region)
    if metadata is None:
        return None

    lengths: set[int] = set()
    for description in (metadata.fixed_line, metadata.mobile):
        if description:
            lengths.update(description.possible_length or ())

    # People write 00 for "abroad" even where it is not what they dial.
    own_exit = metadata.preferred_international_prefix or metadata.international_prefix or ""
    exits = f"{own_exit}|00" if own_exit.isdigit() else "00"
    return _DiallingPlan(
        calling_code=str(metadata.country_code),
        trunk_prefix=metadata.national_prefix or "",
        exit_prefix=re.compile(f"(?:{exits})(?=[1-9])"),
        lengths=frozenset(lengths),
    )
