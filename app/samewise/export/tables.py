"""Records as one table, and changes to a table's columns."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.column_types import ColumnType
from samewise.core.naming import unused_name
from samewise.core.records import Records, Source


def input_table(records: Records) -> pa.Table:
    """Return every row in order. Sources share the columns that have the same name."""
    all_names = [name for source in records.sources for name in source.table.column_names]
    names = list(dict.fromkeys(all_names))
    tables = [
        pa.table({name: column_or_blanks(source, name) for name in names})
        for source in records.sources
    ]
    schema = pa.schema([_input_field(records, name) for name in names])
    return pa.concat_tables(tables).cast(schema)


def column_or_blanks(source: Source, name: str | None) -> pa.ChunkedArray:
    """Return a source's column, or a blank for each of its rows if it has no such column."""
    if name in source.table.column_names:
        return source.table[name]
    return pa.chunked_array([pa.repeat("", len(source))])


def with_columns(table: pa.Table, added: Mapping[str, object]) -> pa.Table:
    """Return the table with more columns. One whose name is already taken gets a number."""
    for name, values in added.items():
        table = table.append_column(unused_name(name, table.column_names), [values])
    return table


def replaced(table: pa.Table, name: str, places: Ints, values: pa.Array) -> pa.Table:
    """Return the table with new values in one column. No place may be given twice."""
    if not len(places):
        return table

    # Arrow fills the masked rows from top to bottom, so the values must be in that order.
    mask = np.zeros(len(table), bool)
    mask[places] = True
    in_order = values.take(np.argsort(places, kind="stable"))
    column = pc.replace_with_mask(table[name].combine_chunks(), pa.array(mask), in_order)
    return table.set_column(table.column_names.index(name), name, column)


def true_or_false(mask: Bools) -> pa.StringArray:
    """Return the mask as the words "true" and "false"."""
    return pa.array(["false", "true"]).take(mask.astype(np.int8))


def _input_field(records: Records, name: str) -> pa.Field:
    """Return a text field that carries the column's types, if they hold for any choice of rows."""
    types = []
    for source in records.sources:
        if name not in source.table.column_names:
            continue
        column_type = source.types.get(name)
        if not column_type or len(column_type.text_rows):
            return pa.field(name, pa.string())
        types.append(column_type.types)
    return ColumnType(frozenset().union(*types)).text_field(name)
