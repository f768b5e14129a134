"""Where the table stands in a file or sheet: its header row, and the names of its columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

import pyarrow.compute as pc

from samewise.core.records import Source
from samewise.io.cells import distinct_names, is_blank
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.headers import read_header
from samewise.io.limits import check_columns

TOP_ROWS = 60
_DATA_SHAPES = (
    shapes.is_email,
    shapes.is_number,
    shapes.is_date,
    shapes.is_phone,
    shapes.is_postcode,
)


def filled(row: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.strip, row)))


def known_headers(row: Sequence[str]) -> int:
    meanings = (
        read_header(cell) for cell in filled(row[:100]) if len(cell) < 60 and not _is_value(cell)
    )
    return sum(meaning is not None and len(meaning.owner) < 2 for meaning in meanings)


def _is_value(cell: str) -> bool:
    return any(test(cell) for test in _DATA_SHAPES) or (
        cell[0].isdigit() and shapes.is_street(cell)
    )


def find_header(top: Mapping[int, Sequence[str]]) -> int:
    """The number of the header among a table's first rows, or 0 if they are all data.

    Only rows that are no fuller than the header, and stand above all data, can be passed over as titles.
    """
    rows = {number: row for number, row in top.items() if filled(row)}
    if not rows:
        return 0
    sizes = {number: len(filled(row)) for number, row in rows.items()}
    usual = median(list(sizes.values())[len(sizes) // 2 :])
    known: dict[int, int] = {}
    fullest = 0
    for number, row in rows.items():
        values = sum(map(_is_value, filled(row)))
        count = known_headers(row)
        if count > 2 * values and (sizes[number] > fullest or count == fullest):
            known[number] = count
        fullest = max(fullest, sizes[number])
        if values and sizes[number] >= max(usual, 3):
            break
    first = next(iter(rows))
    wide = next(number for number in rows if 2 * sizes[number] > usual)
    best = max(known, key=known.__getitem__, default=0)
    if best and (best == wide or (known[best] > 1 and 3 * known[best] >= sizes[best])):
        return best
    if first in known and wide == first + 1:
        return first
    below = [row for number, row in rows.items() if number > wide]
    return 0 if _is_data(rows[wide], below) else wide


def _is_data(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row is like those below it. A header may well have years or dates among its names."""
    columns = {
        cell.strip(): filled([later[place] for later in below if place < len(later)])
        for place, cell in enumerate(row)
        if cell.strip()
    }
    values = sum(map(_is_value, columns))
    meanings = [
        read_header(cell) for cell in columns if not _is_value(cell) and cell not in columns[cell]
    ]
    if (
        known_headers(row) > values
        or sum(meaning is not None and not meaning.owner for meaning in meanings) > 1
    ):
        return False
    return bool(values) or any(
        cell in column
        or shapes.is_full_name(cell)
        or (shapes.is_forename(cell) and any(map(shapes.is_forename, column)))
        for cell, column in columns.items()
    )


def named(source: Source, header: Sequence[str]) -> Source:
    """Return the source under its header, without columns that have no header and no value."""
    table = source.table
    headers = [*header, *[""] * table.num_columns][: table.num_columns]
    kept = {
        column: text
        for column, text in zip(table.column_names, headers, strict=True)
        if text.strip() or not pc.all(is_blank(table[column]), min_count=0).as_py()
    }
    check_columns(len(kept))
    names = dict(zip(kept, distinct_names(kept.values()), strict=True))
    types = {name: source.types[column] for column, name in names.items() if column in source.types}
    return replace(
        source, table=table.select(list(names)).rename_columns(list(names.values())), types=types
    )
