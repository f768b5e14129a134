"""Where the table stands in a file or sheet: its header row, and the names of its columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from statistics import median

import pyarrow.compute as pc

from samewise.core.headers import read_header
from samewise.core.records import Source
from samewise.io.cells import distinct_names, is_blank
from samewise.io.detect.tags import shapes
from samewise.io.limits import check_columns

# The header is looked for among this many rows that are not blank.
TOP_ROWS = 60
# Blank ones included, no more rows than this are looked at.
MOST_TOP_LINES = 100 * TOP_ROWS

_MOST_HEADERS_READ = 100
_LONGEST_HEADER = 59
_FEWEST_CELLS_OF_A_DATA_ROW = 3
_DATA_SHAPES = (
    shapes.is_email,
    shapes.is_number,
    shapes.is_date,
    shapes.is_phone,
    shapes.is_postcode,
)


def filled(row: Sequence[str]) -> list[str]:
    """Return the cells of a row that are not blank, without their padding."""
    return list(filter(None, map(str.strip, row)))


def known_headers(row: Sequence[str]) -> int:
    """Return how many of a row's cells are usual headers of contact data."""
    count = 0
    for cell in filled(row[:_MOST_HEADERS_READ]):
        if len(cell) > _LONGEST_HEADER or _is_value(cell):
            continue
        meaning = read_header(cell)
        if meaning is not None and len(meaning.owner) <= 1:
            count += 1
    return count


def _is_value(cell: str) -> bool:
    """Return whether a cell looks like data, such as an email, a date or a street."""
    if any(test(cell) for test in _DATA_SHAPES):
        return True
    if not shapes.is_street(cell):
        return False
    # "Street 2" is a header, but "Hauptstraße 2" and "Calle Mayor 12" are not.
    meaning = read_header(cell)
    return cell[0].isdigit() or meaning is None or len(meaning.number) > 1


def find_header(top: Mapping[int, Sequence[str]]) -> int:
    """Return the number of the header among a table's first rows, or 0 if they are all data.

    A row can be passed over as a title only if it is no fuller than the header, and stands above
    all the data.
    """
    rows = {number: row for number, row in top.items() if filled(row)}
    if not rows:
        return 0
    sizes = {number: len(filled(row)) for number, row in rows.items()}
    # The later half of the rows is clear of any titles.
    usual_size = median(list(sizes.values())[len(sizes) // 2 :])
    first_wide = next(number for number in rows if sizes[number] > usual_size / 2)

    known_counts = _rows_with_known_headers(rows, usual_size)
    if known_counts:
        best = max(known_counts, key=lambda number: known_counts[number])
        is_convincing = known_counts[best] > 1 and known_counts[best] >= sizes[best] / 3
        if best == first_wide or is_convincing:
            return best

    first = next(iter(rows))
    if first in known_counts and first_wide == first + 1:
        return first

    below = [row for number, row in rows.items() if number > first_wide]
    if _is_data(rows[first_wide], below):
        return 0
    return first_wide


def _rows_with_known_headers(
    rows: Mapping[int, Sequence[str]], usual_size: float
) -> dict[int, int]:
    """Return the number of known headers in each row above the data that could be the header."""
    known_counts = {}
    fullest_above = 0
    for number, row in rows.items():
        cells = filled(row)
        values = sum(map(_is_value, cells))
        known = known_headers(row)
        if known > 2 * values and (len(cells) > fullest_above or known == fullest_above):
            known_counts[number] = known
        fullest_above = max(fullest_above, len(cells))
        if values and len(cells) >= max(usual_size, _FEWEST_CELLS_OF_A_DATA_ROW):
            break
    return known_counts


def _is_data(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether a row is like those below it. A header may have years or dates in it."""
    column_under = {}
    for position, cell in enumerate(row):
        if cell.strip():
            column = [later[position] for later in below if position < len(later)]
            column_under[cell.strip()] = filled(column)

    values = 0
    plain_headers = 0
    for cell, column in column_under.items():
        if _is_value(cell):
            values += 1
        elif cell not in column:
            meaning = read_header(cell)
            if meaning is not None and not meaning.owner:
                plain_headers += 1

    if known_headers(row) > values or plain_headers > 1:
        return False
    return values > 0 or any(_is_like(cell, column) for cell, column in column_under.items())


def _is_like(cell: str, column: Sequence[str]) -> bool:
    """Return whether a cell of words is more likely a value of its column than the header."""
    if cell in column or shapes.is_full_name(cell):
        return True
    return shapes.is_forename(cell) and any(map(shapes.is_forename, column))


def named(source: Source, header: Sequence[str]) -> Source:
    """Return the source under its header, without columns that have no header and no value."""
    table = source.table
    kept = {}
    for column, text in zip(table.column_names, chain(header, repeat("")), strict=False):
        if text.strip() or not pc.all(is_blank(table[column]), min_count=0).as_py():
            kept[column] = text
    check_columns(len(kept))

    names = dict(zip(kept, distinct_names(kept.values()), strict=True))
    types = {name: source.types[column] for column, name in names.items() if column in source.types}
    renamed = table.select(list(names)).rename_columns(list(names.values()))
    return replace(source, table=renamed, types=types)
