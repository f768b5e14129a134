"""Phone numbers. The `phonenumbers` package supplies each country's codes and lengths; it parses nothing here."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints
from samewise.columns import TextColumn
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
    without_bytes,
)

_LONGEST = 200
_MOST_DIGITS = 15
_HEAD = 5
_PUNCTUATION = byte_set(" ().-")
_DIGITS = byte_set("0123456789")
# A slash may stand inside a number, but after nine digits it starts the next one.
_NUMBER = re.compile(r"(?:\+[ (]*)?\d(?:[ ().\-/]*\d){5,8}(?:[ ().\-]*\d)*")
_SPREADSHEET_NUMBER = re.compile(r"\d{7,}\.0+|\d([.,]\d+)?E\+?\d\d?")


class _Plan(NamedTuple):
    """How a country's numbers are dialled."""

    code: str
    trunk: str
    abroad: re.Pattern[str]
    lengths: frozenset[int]


def clean_phones(texts: pa.StringArray) -> pa.StringArray:
    """The digits of the first number in each cell, with any leading +. A cell that has none is kept, folded."""
    offsets, data = bytes_of(texts)
    punctuation = marks(data, _PUNCTUATION)
    unusual = ~(punctuation | marks(data, _DIGITS))
    filled = offsets[1:] != offsets[:-1]
    starts, ends = offsets[:-1][filled], offsets[1:][filled]
    unusual[starts] &= data[starts] != ord("+")
    before_last = np.maximum(ends - 2, starts)
    unusual[before_last] |= data[before_last] == ord(".")
    cleaned = without_bytes(offsets, data, punctuation)
    rows = rows_holding(offsets, unusual)
    return rewrite(cleaned, rows, lambda _: each_distinct(_first_number)(texts.filter(pa.array(rows))))


def standard_phones(numbers: pa.StringArray, countries: TextColumn) -> pa.StringArray:
    """In international form. A number that is too short for that, having no area code, stays as it is."""
    offsets, data = bytes_of(numbers)
    lengths = offsets[1:] - offsets[:-1]
    worded = rows_holding(offsets, ~marks(data, _DIGITS) & (data != ord("+")))
    dialled: Bools = (lengths > _HEAD) & (lengths <= _MOST_DIGITS + _HEAD) & ~worded
    names = countries.values.to_pylist()

    def from_home(head: str, detail: int) -> str:
        return _international_head(head, detail & 0xFF, names[detail >> 8])

    def international(found: pa.StringArray) -> pa.StringArray:
        found = _with_heads(found, countries.codes[dialled] << 8 | lengths[dialled], from_home)
        starts, text = bytes_of(found)
        zeros = text == ord("0")
        trunked = zeros[starts[:-1] + 2] | zeros[starts[:-1] + 3] | zeros[starts[:-1] + 4]
        return rewrite(found, trunked, lambda rest: _with_heads(rest, np.zeros(len(rest), np.int32), _without_trunk))

    return rewrite(numbers, dialled, international)


def _first_number(cell: str) -> str:
    text = fold_text(cell[:_LONGEST])
    if _SPREADSHEET_NUMBER.fullmatch(text):
        digits, _, power = text.partition("E")
        if not power:
            return digits.partition(".")[0]
        digits = re.sub(r"\D", "", digits)
        return digits if len(digits) == int(power) + 1 else text
    found = _NUMBER.search(text)
    return re.sub(r"[^\d+]", "", found[0]) if found else text


def _with_heads(numbers: pa.StringArray, details: Ints, replace: Callable[[str, int], str]) -> pa.StringArray:
    """The first characters of each number replaced, by one call for each distinct head and detail."""
    offsets, data = bytes_of(numbers)
    heads = np.ndarray(len(data), "<i8", data.tobytes() + bytes(8), strides=(1,))[offsets[:-1]]
    bits = 8 * _HEAD
    cases = pa.array(heads & ((1 << bits) - 1) | details.astype(np.int64) << bits).dictionary_encode()
    replaced = [
        replace(case.to_bytes(8, "little")[:_HEAD].decode(), case >> bits) for case in cases.dictionary.to_pylist()
    ]
    tails = pc.binary_replace_slice(numbers, 0, _HEAD, "")
    return pc.binary_join_element_wise(pa.array(replaced, pa.string()).take(cases.indices), tails, BLANK)


@lru_cache(1 << 16)
def _international_head(head: str, length: int, country: str) -> str:
    plan = _plan(alpha2(country))
    if head[0] == "+" or plan is None:
        return head
    if (abroad := plan.abroad.match(head)) and length > 9:
        return f"+{head[abroad.end() :]}"
    if plan.trunk and head.startswith(plan.trunk) and (plan.trunk == "0" or length - len(plan.trunk) in plan.lengths):
        return f"+{plan.code}{head[len(plan.trunk) :]}"
    if length < min(plan.lengths) - 1:
        return head
    has_code = head.startswith(plan.code) and length not in plan.lengths and length - len(plan.code) in plan.lengths
    return f"+{head}" if has_code or (length > max(plan.lengths) + 1 and head[0] != "0") else f"+{plan.code}{head}"


def _without_trunk(head: str, _: int) -> str:
    """+44 (0)20 is +44 20, but Italy's 0 is part of the number."""
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    for end in range(2, _HEAD) if head[0] == "+" else ():
        if head[end] == "0" and (regions := COUNTRY_CODE_TO_REGION_CODE.get(int(head[1:end]))):
            plan = _plan(regions[0])
            return head[:end] + head[end + 1 :] if plan and plan.trunk == "0" else head
    return head


@cache
def _plan(region: str | None) -> _Plan | None:
    from phonenumbers import PhoneMetadata

    metadata = PhoneMetadata.metadata_for_region(region or "")
    if metadata is None:
        return None
    kinds = [kind for kind in (metadata.fixed_line, metadata.mobile) if kind]
    lengths = frozenset(length for kind in kinds for length in kind.possible_length or ())
    # 00 is written for "abroad" even where it is not what one dials.
    abroad = metadata.preferred_international_prefix or metadata.international_prefix or ""
    pattern = re.compile(f"(?:{abroad}|00)(?=[1-9])" if abroad.isdigit() else "00(?=[1-9])")
    return _Plan(str(metadata.country_code), metadata.national_prefix or "", pattern, lengths)
