"""Records as one table, and changes to a table's columns."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.column_types import ColumnType
from samewise.core.naming import unused_name
from samewise.core.records import Records


def input_table(records: Records) -> pa.Table:
    """Every row in order. Sources share the columns that have one name, and are blank in the others."""
    names = list(
        dict.fromkeys(name for source in records.sources for name in source.table.column_names)
    )
    tables = []
    for source in records.sources:
        own = set(source.table.column_names)
        tables.append(
            pa.table(
                {n: source.table[n] if n in own else pa.repeat("", len(source)) for n in names}
            )
        )
    return pa.concat_tables(tables).cast(pa.schema([_input_field(records, name) for name in names]))


def _input_field(records: Records, name: str) -> pa.Field:
    """Return a text field that carries the column's types, if that holds for any choice of rows."""
    own_types = [
        source.types.get(name) for source in records.sources if name in source.table.column_names
    ]
    types = [own.types for own in own_types if own and not len(own.text_rows)]
    if len(types) < len(own_types):
        return pa.field(name, pa.string())
    return ColumnType(frozenset().union(*types)).text_field(name)


def with_columns(table: pa.Table, added: Mapping[str, object]) -> pa.Table:
    """An added column whose name the input already has gets a number."""
    for name, values in added.items():
        table = table.append_column(unused_name(name, table.column_names), [values])
    return table


def replaced(table: pa.Table, name: str, places: Ints, values: pa.Array) -> pa.Table:
    """With new values in one column at the given places, none of which may come twice."""
    if not len(places):
        return table
    marked = np.zeros(len(table), bool)
    marked[places] = True
    in_order = values.take(np.argsort(places, kind="stable"))
    column = pc.replace_with_mask(table[name].combine_chunks(), pa.array(marked), in_order)
    return table.set_column(table.column_names.index(name), name, column)
