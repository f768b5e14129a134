"""A few records to show together, whatever the layouts of their sources."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from samewise.arrays import Ints
from samewise.sources.records import Records, take_rows
from samewise.workspace.lining_up import Field, Layout


def fields_of(records: Records) -> list[Field]:
    """Lined up as in an export, each column once. A field that any source tags has that tag, and stands first."""
    tags = {(source.name, one.column): one.tag for source in records.sources for one in reversed(source.tags)}
    fields = Layout(records).fields
    for field in fields:
        field.tag = next((tags[place] for place in field.columns.items() if place in tags), None)
    return sorted(fields, key=lambda field: field.tag is None)


def field_values(records: Records, fields: Sequence[Field], rows: Ints) -> list[list[str]]:
    """For each of a few rows, in any order, its value in each field."""
    values = [[""] * len(fields) for _ in rows]
    source_of = records.source_of(rows)
    for place in set(source_of.tolist()):
        own = np.flatnonzero(source_of == place)
        source = records.sources[place]
        names = {at: field.columns[source.name] for at, field in enumerate(fields) if source.name in field.columns}
        table = source.table.select(list(dict.fromkeys(names.values())))
        taken = take_rows(table, rows[own] - records.starts[place]).to_pydict()
        for at, name in names.items():
            for row, value in zip(own.tolist(), taken[name], strict=True):
                values[row][at] = value
    return values
