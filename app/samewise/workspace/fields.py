"""The columns of sources with different layouts, lined up so that their records can be read together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samewise.arrays import Ints
from samewise.sources.records import Records, take_rows
from samewise.tags import Tag


@dataclass(frozen=True, eq=False)
class Field:
    """`columns` names its column in each source that has one, by the source's place."""

    name: str
    tag: Tag | None
    columns: dict[int, str]


def fields_of(records: Records) -> list[Field]:
    """Tagged columns line up by tag, group and order, and stand first. The others line up by name."""
    fields: dict[object, Field] = {}
    for place, source in enumerate(records.sources):
        seen: Counter[tuple[Tag, str]] = Counter()
        for tagged in source.tags:
            seen[tagged.tag, tagged.group] += 1
            key = tagged.tag, tagged.group, seen[tagged.tag, tagged.group]
            fields.setdefault(key, Field(tagged.column, tagged.tag, {})).columns[place] = tagged.column
    for place, source in enumerate(records.sources):
        matched = {tagged.column for tagged in source.tags}
        for name in source.table.column_names:
            if name not in matched:
                fields.setdefault(name, Field(name, None, {})).columns[place] = name
    return list(fields.values())


def field_values(records: Records, fields: Sequence[Field], rows: Ints) -> list[list[str]]:
    """For each of a few rows, in any order, its value in each field."""
    values = [[""] * len(fields) for _ in rows]
    source_of = records.source_of(rows)
    for place in set(source_of.tolist()):
        own = np.flatnonzero(source_of == place)
        names = {at: field.columns[place] for at, field in enumerate(fields) if place in field.columns}
        table = records.sources[place].table.select(list(dict.fromkeys(names.values())))
        taken = take_rows(table, rows[own] - records.starts[place]).to_pydict()
        for at, name in names.items():
            for row, value in zip(own.tolist(), taken[name], strict=True):
                values[row][at] = value
    return values
