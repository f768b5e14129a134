"""Recognises the columns that hold the parts of one phone number."""

from __future__ import annotations

import re

import pyarrow as pa

from samewise.core.headers import header_words
from samewise.core.tags import Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.split_phones import is_unnamed, joined_numbers, prefix_columns

# The last part of a split phone number. Eight digits that look like a date are taken for one.
_LOCAL_NUMBER = re.compile(r"(?!(19|20)\d\d[01]\d[0-3]\d$)\d([ .-]?\d){5,7}(\.0)?")
_WORDS_FOR_A_NUMBER = frozenset(["number", "no", "num", "nr", "local", "line", "subscriber"])
_LINE_NUMBER = re.compile(r"\d{4}")
# A column that has no header and this many values, all different, holds IDs and no area codes.
_FEWEST_VALUES_OF_IDS = 50


def split_phone_columns(draft: Draft) -> dict[str, list[str]]:
    """Return each column that holds the last part of phone numbers, with its prefix columns."""
    sample = draft.sample.table
    meanings = draft.meanings
    columns = sample.column_names
    phones = [column for column, meaning in meanings.items() if meaning.tag is Tag.PHONE]
    untagged = [column for column in columns if column not in meanings]

    found = {}
    for column in phones or filter(_may_head_a_phone, untagged):
        prefixes = prefix_columns(columns, column, tagged=meanings)
        if prefixes and _are_split_phones(sample, prefixes, column):
            found[column] = prefixes
    return found


def _may_head_a_phone(header: str) -> bool:
    words = header_words(header)
    if "fax" in words:
        return False
    return is_unnamed(header) or not _WORDS_FOR_A_NUMBER.isdisjoint(words)


def _are_split_phones(sample: pa.Table, prefixes: list[str], column: str) -> bool:
    """Return whether a column's values are parts of phones, which the prefixes make whole."""
    codes = sample[prefixes[-1]].to_pylist()
    are_ids = len(set(codes)) == len(codes) >= _FEWEST_VALUES_OF_IDS
    if are_ids and is_unnamed(prefixes[-1]):
        return False

    numbers = [cell.strip() for cell in sample[column].to_pylist() if cell.strip()]
    parts = sum(_LOCAL_NUMBER.fullmatch(number) is not None for number in numbers)
    if all(len(code) == len("555") for code in codes):
        # North American numbers also come in three columns: 202,555,0123.
        parts += sum(_LINE_NUMBER.fullmatch(number) is not None for number in numbers)

    whole_numbers = joined_numbers(sample, prefixes, column).to_pylist()
    phones = sum(map(shapes.is_phone, whole_numbers))
    return min(parts, phones) > 0.6 * len(numbers)
