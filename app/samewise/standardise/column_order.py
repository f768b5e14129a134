"""Puts the columns of one name or address in the order in which it is read.

A file may have its middle name before its first, or its house number after its street. The headers
decide, so that a row is read alike whatever the other rows hold.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.headers import Part, header_words, read_header
from samewise.core.tags import Tag

# The parts of a name that come before (-1) or after (1) the others of their tag.
_PLACE_IN_A_NAME = {Part.PARTICLE: -1, Part.MIDDLE: 1, Part.SUFFIX: 1}
_WORDS_FOR_A_FLAT = ("flat", "unit", "apt", "apartment", "suite")
# Under these English headers, a number is read before its street wherever its column stands.
_NUMBER_COMES_FIRST = frozenset(["house", "building", "street", "door", "premise", "civic", "paon"])
# In an address, a column that is called only "No." holds house numbers.
_HOUSE_NUMBERS = (Part.HOUSE_NUMBER, Part.NUMBER)
_BARE_FLAT = r"^\s*(\d+[A-Za-z]?|[A-Za-z]\d*)\s*$"


class Column(NamedTuple):
    """A column's header, and some of its cells."""

    header: str
    cells: pa.StringArray

    @property
    def part(self) -> Part | None:
        """What the header calls the column, if it is understood."""
        meaning = read_header(self.header)
        return meaning.part if meaning else None


def in_reading_order(tag: Tag, columns: Sequence[Column]) -> list[pa.StringArray]:
    """Return the cells of the columns that have one tag in one group, in the order to read them."""
    if len(columns) > 1 and tag in (Tag.FORENAMES, Tag.SURNAME):
        columns = sorted(columns, key=_place_in_a_name)
    elif len(columns) > 1 and tag is Tag.ADDRESS:
        columns = _with_number_by_street([_with_flat_named(column) for column in columns])
    return [column.cells for column in columns]


def _place_in_a_name(column: Column) -> int:
    return _PLACE_IN_A_NAME.get(column.part, 0) if column.part else 0


def _with_flat_named(column: Column) -> Column:
    """Return a column of flats with a word before each bare number, which tells it from a house."""
    if column.part is not Part.FLAT:
        return column
    words = [word for word in header_words(column.header) if word in _WORDS_FOR_A_FLAT]
    word = words[0] if words else "apt"
    cells = pc.replace_substring_regex(column.cells, _BARE_FLAT, rf"{word} \1")
    return Column(column.header, cells)


def _with_number_by_street(columns: list[Column]) -> list[Column]:
    """Return the lines of an address with the house number, and any letter, next to the street."""
    numbers = [column for column in columns if column.part in _HOUSE_NUMBERS][:1]
    streets = [column for column in columns if column.part is Part.STREET]
    streets = streets or [column for column in columns if column.part is Part.ADDRESS][:1]
    if not numbers or not streets:
        return columns

    letters = [column for column in columns if column.part is Part.HOUSE_LETTER]
    headers = [column.header for column in columns]
    stands_after = headers.index(numbers[0].header) > headers.index(streets[0].header)
    number = _joined(numbers + letters)
    if stands_after and _NUMBER_COMES_FIRST.isdisjoint(header_words(number.header)):
        door = [_joined([*streets, number])]
    else:
        door = [number, _joined(streets)]

    used = {column.header for column in numbers + letters + streets}
    lines = []
    for column in columns:
        if column.header == streets[0].header:
            lines += door
        elif column.header not in used:
            lines.append(column)
    return lines


def _joined(columns: list[Column]) -> Column:
    """Return one column, under the first header, with the columns' cells and spaces between."""
    if len(columns) == 1:
        return columns[0]
    cells = pc.binary_join_element_wise(*(column.cells for column in columns), " ")
    return Column(columns[0].header, pc.ascii_trim_whitespace(cells))
