"""Sources of text that remember which of their cells were numbers, dates, times and booleans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from samewise.core.column_types import ColumnType
from samewise.core.records import Source
from samewise.io.cells import cells_text, flattened, in_chunks, table_text
from samewise.io.time_texts import with_periods_as_text

_ARROW_TYPES = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    Decimal: pa.decimal128(38, 0),
    date: pa.date32(),
    time: pa.time64("us"),
    datetime: pa.timestamp("us"),
}


def source_of_table(table: pa.Table) -> Source:
    """Return a typed Arrow table as a source with no name."""
    table = with_periods_as_text(flattened(table))
    texts = table_text(table)
    types = {}
    for name, field in zip(texts.column_names, table.schema, strict=True):
        column_type = ColumnType.of_field(field)
        if column_type.types:
            types[name] = column_type
    return Source("", texts, types=types)


def source_of_cells(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Source:
    """Return rows of Python values, whose types may differ cell by cell, as an unnamed source."""
    columns = list(zip(*rows, strict=True)) or [() for _ in names]
    texts = table_text(pa.Table.from_arrays(list(map(cells_text, columns)), list(names)))
    types = {}
    for name, cells in zip(texts.column_names, columns, strict=True):
        column_type = _type_of_cells(cells, texts[name])
        if column_type.types:
            types[name] = column_type
    return Source("", texts, types=types)


def _type_of_cells(cells: Sequence[Any], texts: pa.ChunkedArray) -> ColumnType:
    """Return the types in a column, and its text cells that would pass for one of them."""
    classes = set(map(type, cells))
    types = {_ARROW_TYPES[known] for known in classes & _ARROW_TYPES.keys()}
    if datetime in classes and next(cell for cell in cells if type(cell) is datetime).tzinfo:
        types = types - {_ARROW_TYPES[datetime]} | {pa.timestamp("us", "UTC")}
    column_type = ColumnType(frozenset(types))

    untyped_classes = classes - _ARROW_TYPES.keys() - {type(None)}
    if not types or not untyped_classes:
        return column_type
    is_text = np.fromiter(map(untyped_classes.__contains__, map(type, cells)), bool, len(cells))
    return replace(column_type, text_rows=np.flatnonzero(is_text & column_type.looks_typed(texts)))


def joined(name: str, parts: Sequence[Source]) -> Source:
    """Return the parts of one table, in order, as one source."""
    table = in_chunks([part.table for part in parts])
    types = {}
    for column in table.column_names:
        if any(column in part.types for part in parts):
            types[column] = _joined_type(column, parts)
    return Source(name, table, types=types)


def _joined_type(name: str, parts: Sequence[Source]) -> ColumnType:
    part_types = [part.types.get(name, ColumnType()) for part in parts]
    whole = ColumnType(frozenset().union(*(part_type.types for part_type in part_types)))
    text_rows = []
    start = 0
    for part, part_type in zip(parts, part_types, strict=True):
        text_rows.append(start + np.flatnonzero(part_type.text_among(whole, part.table[name])))
        start += len(part)
    return replace(whole, text_rows=np.concatenate(text_rows))
