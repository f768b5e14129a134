"""Records as one table, with what was found about each beside them."""

from __future__ import annotations

from collections.abc import Mapping

import pyarrow as pa

from samewise.matching.engine import Matched
from samewise.sources.records import Records
from samewise.workspace.runs import unused_name

SOURCE_COLUMN = "source"


def input_table(records: Records) -> pa.Table:
    """Every row in order. Sources share the columns that have one name, and are blank in the others."""
    names = list(dict.fromkeys(name for source in records.sources for name in source.table.column_names))
    tables = []
    for source in records.sources:
        own = set(source.table.column_names)
        tables.append(pa.table({n: source.table[n] if n in own else pa.repeat("", len(source)) for n in names}))
    return pa.concat_tables(tables)


def source_names(records: Records) -> pa.ChunkedArray:
    return pa.chunked_array([pa.repeat(source.name, len(source)) for source in records.sources], pa.string())


def with_columns(table: pa.Table, added: Mapping[str, object]) -> pa.Table:
    """An added column whose name the input already has gets a number."""
    for name, values in added.items():
        table = table.append_column(unused_name(name, table.column_names), [values])
    return table


def all_rows(matched: Matched) -> pa.Table:
    added = {"cluster_id": matched.clusters.ids, "match_status": matched.clusters.status}
    table = with_columns(input_table(matched.records), added)
    if len(matched.records.sources) > 1:
        table = table.append_column(unused_name(SOURCE_COLUMN, table.column_names), source_names(matched.records))
    return table
