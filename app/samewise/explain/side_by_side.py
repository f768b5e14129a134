"""Lining up the values of a few records for display, whatever the layouts of their sources."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.records import Records, take_rows
from samewise.core.tags import Tag
from samewise.export.lining_up import Field, Layout


def fields_of(records: Records) -> list[Field]:
    """Return the fields of the records, lined up as in an export, with each column once.

    A field that any source tags has that tag, and comes before the untagged fields.
    """
    first_tags: dict[tuple[str, str], Tag] = {}
    for source in records.sources:
        for tagged in source.tags:
            first_tags.setdefault((source.name, tagged.column), tagged.tag)

    fields = Layout(records).fields
    for field in fields:
        tags = [first_tags[column] for column in field.columns.items() if column in first_tags]
        field.tag = tags[0] if tags else None
    return sorted(fields, key=lambda field: field.tag is None)


def field_values(records: Records, fields: Sequence[Field], rows: Ints) -> list[list[str]]:
    """Return each row's value in each field, or "" where the row's source lacks the field.

    The rows may be in any order. There should be few of them, as they are handled one by one.
    """
    values = [[""] * len(fields) for _ in rows]
    source_indices = records.source_of(rows)
    for source_index in set(source_indices.tolist()):
        source = records.sources[source_index]
        column_by_field = {
            field_index: field.columns[source.name]
            for field_index, field in enumerate(fields)
            if source.name in field.columns
        }
        distinct_columns = list(dict.fromkeys(column_by_field.values()))

        positions = np.flatnonzero(source_indices == source_index)
        source_rows = rows[positions] - records.starts[source_index]
        cells = take_rows(source.table.select(distinct_columns), source_rows).to_pydict()

        for field_index, column in column_by_field.items():
            for position, value in zip(positions.tolist(), cells[column], strict=True):
                values[position][field_index] = value
    return values
