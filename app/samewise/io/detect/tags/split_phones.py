"""Phone numbers that are split over columns, as in the US do-not-call registry's `202,5550123`.

The last part of such a number is the column that is tagged as a phone. Its prefix columns, which
hold a country code, an area code or an exchange, have no tag.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.headers import header_words
from samewise.core.records import Source
from samewise.core.tags import Tag
from samewise.standardise.texts import blanked, to_bools


class _Prefix(IntEnum):
    """What a header says that its prefix column holds, in the order of dialling."""

    COUNTRY = 0
    AREA = 1
    EXCHANGE = 2


# These are searched for in a header's words, which have one space between them.
_HEADER_OF_PREFIX = {
    _Prefix.COUNTRY: (
        r"\b(country|intl?|international|calling) ?(\w+ )?(code|prefix)|\b(isd|idd|cc)\b"
    ),
    _Prefix.AREA: (
        r"\b(area(code)?|std(code)?|npa|ndc|ac|vorwahl|indicatif)\b|^(code|prefix)$"
        r"|\b(city|dial|diall?ing|trunk|phone|tel|telephone|mobile) ?(code|prefix)"
    ),
    _Prefix.EXCHANGE: r"\b(exchange|nxx)\b",
}
# This is what a reader calls a column that has no header.
_UNNAMED = re.compile(r"Column \d+")
_PREFIX_CELL = r"^\s*\(?\+?\d{1,6}(?:\.0)?\)?-?\s*$"

_MOST_LOCAL_DIGITS = 8
# Some countries have whole numbers of eight digits, so only a shorter one is surely a part.
_MOST_DIGITS_OF_A_SURE_PART = 7
_MOST_NATIONAL_DIGITS = 10


def is_unnamed(column: str) -> bool:
    """Return whether a column came with no header."""
    return _UNNAMED.fullmatch(column) is not None


def prefix_columns(columns: Sequence[str], phone_column: str, tagged: Collection[str]) -> list[str]:
    """Return the columns that may hold the start of a phone column's numbers, in dialling order.

    They are the untagged ones just before it that are named as prefixes, or not named at all.
    Failing those, they are the ones anywhere that are named as prefixes, unless two are alike.
    """
    adjacent: list[str] = []
    for column in reversed(columns[: columns.index(phone_column)]):
        is_named_prefix = _prefix_named(column) is not None
        is_untagged_and_unnamed = is_unnamed(column) and column not in tagged
        if len(adjacent) == len(_Prefix) or not (is_named_prefix or is_untagged_and_unnamed):
            break
        adjacent.insert(0, column)
    if adjacent:
        return adjacent

    column_of_prefix: dict[_Prefix, str] = {}
    for column in columns:
        prefix = _prefix_named(column)
        if prefix is None or column == phone_column:
            continue
        if prefix in column_of_prefix:
            return []
        column_of_prefix[prefix] = column
    return [column_of_prefix[prefix] for prefix in sorted(column_of_prefix)]


def with_whole_phones(source: Source) -> Source:
    """Return the source with whole numbers in its phone columns, or itself if none is split.

    Each row is judged by its own cells alone, so any part of the source gives the same numbers.
    """
    table = source.table
    tagged_columns = {tagged.column for tagged in source.tags}
    phone_columns = {tagged.column for tagged in source.tags if tagged.tag is Tag.PHONE}
    for column in phone_columns:
        prefixes = prefix_columns(table.column_names, column, tagged_columns)
        if prefixes:
            whole_numbers = _whole_numbers(source.table, prefixes, column)
            table = table.set_column(table.column_names.index(column), column, whole_numbers)
    if table is source.table:
        return source
    return replace(source, table=table)


def _whole_numbers(table: pa.Table, prefixes: Sequence[str], phone_column: str) -> pa.StringArray:
    """Return each number after its prefixes. One that may be whole as it stands is kept too."""
    numbers = table[phone_column].combine_chunks()
    joined = joined_numbers(table, prefixes, phone_column)
    is_joined = pc.binary_length(joined).to_numpy() > 0
    is_part = _has_at_most_digits(numbers, _MOST_LOCAL_DIGITS)
    if is_unnamed(prefixes[-1]):
        # Digits under no header may be anything, so they count only before a short number.
        is_joined &= is_part
        is_part = _has_at_most_digits(numbers, _MOST_DIGITS_OF_A_SURE_PART)

    # Alone, the last part of a number would match the same part in every other area.
    both = pc.binary_join_element_wise(numbers, joined, "; ")
    return pc.if_else(is_joined, pc.if_else(is_part, joined, both), numbers)


def joined_numbers(table: pa.Table, prefixes: Sequence[str], phone_column: str) -> pa.StringArray:
    """Return each row's number after its prefixes, or "" if it lacks a number or any prefix."""
    numbers = table[phone_column].combine_chunks()
    parts = [_prefix_digits(table[column].combine_chunks()) for column in prefixes]
    prefix = pc.binary_join_element_wise(*parts, "")
    whole = pc.binary_join_element_wise(prefix, numbers, "")

    is_international = np.zeros(len(table), bool)
    if _prefix_named(prefixes[0]) is _Prefix.COUNTRY:
        is_international = pc.binary_length(parts[0]).to_numpy() > 0
    elif len(prefixes) > 1:
        is_international = ~_has_at_most_digits(whole, _MOST_NATIONAL_DIGITS)
    if is_international.any():
        with_plus = pc.replace_substring_regex(whole, "^([1-9])", r"+\1")
        whole = pc.if_else(is_international, with_plus, whole)

    has_prefix = pc.binary_length(prefix).to_numpy() > 0
    has_number = to_bools(pc.match_substring_regex(numbers, r"^[\s(]*\d"))
    return blanked(whole, ~(has_prefix & has_number))


def _prefix_named(column: str) -> _Prefix | None:
    """Return the prefix that a header names, or None if it names none."""
    words = " ".join(word for word in header_words(column) if not word.isdigit())
    for prefix, pattern in _HEADER_OF_PREFIX.items():
        if re.search(pattern, words):
            return prefix
    return None


def _prefix_digits(cells: pa.StringArray) -> pa.StringArray:
    """Return each cell's digits with any plus sign, or "" if the cell is no prefix."""
    encoded = cells.dictionary_encode()
    values = encoded.dictionary
    digits = pc.replace_substring_regex(values, r"\.0|[^\d+]", "")
    is_prefix = pc.match_substring_regex(values, _PREFIX_CELL)
    return pc.if_else(is_prefix, digits, "").take(encoded.indices)


def _has_at_most_digits(texts: pa.StringArray, count: int) -> Bools:
    return to_bools(pc.match_substring_regex(texts, rf"^\D*(?:\d\D*){{0,{count}}}(?:\.0)?$"))
