"""One golden record and the rows that it is merged from, as the Golden rules tab shows them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.progress import Progress
from samewise.core.records import Records, take_rows
from samewise.export.exporter import Exporter
from samewise.export.merging.overrides import Override
from samewise.export.spec import Export

_MAX_MEMBERS_SHOWN = 20


@dataclass(frozen=True)
class Member:
    """One of the merged rows. `title` is such as "Record 2", and `label` names it by its ID."""

    row: int
    title: str
    label: str
    values: dict[str, str]


@dataclass(frozen=True)
class GoldenExample:
    """The golden record at `position` among the `total` that are merged from several rows."""

    position: int
    total: int
    first_row: int
    kept_row: int
    member_count: int
    shown_members: list[Member]
    values: dict[str, str]
    # For each field, the row that gave its value, or else a negative code such as COMBINED.
    origins: dict[str, int]
    overrides: frozenset[Override]


def find_example(
    exporter: Exporter, export: Export, near_row: int, step: int, _progress: Progress
) -> GoldenExample | None:
    """Return the example that is `step` places on from a row's, or None if no rows are merged."""
    records = exporter.matched.records
    merge = exporter.merge(export)
    merged_groups = np.flatnonzero(merge.sizes > 1)
    if len(merged_groups) == 0:
        return None

    # A row that is merged with no other leads to the next group. The steps wrap around.
    near_group = merge.labels[min(near_row, len(records) - 1)]
    position = (int(np.searchsorted(merged_groups, near_group)) + step) % len(merged_groups)
    group = int(merged_groups[position])
    rows, golden = exporter.golden_record(export, group)
    origins = {name: int(golden.origins(name)[0]) for name in golden.table.column_names}

    # Of a large group, only the first rows are shown, and any others that gave a value.
    shown_rows = set(rows[:_MAX_MEMBERS_SHOWN].tolist())
    shown_rows.update(origin for origin in origins.values() if origin >= 0)
    sorted_rows = sorted(shown_rows)
    shown_values = take_rows(merge.layout.table, np.array(sorted_rows)).to_pylist()
    members = []
    for number, (row, values) in enumerate(zip(sorted_rows, shown_values, strict=True), 1):
        members.append(Member(row, f"Record {number}", _label(records, row), values))

    override_rows = exporter.override_rows()
    overrides = [override for override, row in override_rows.items() if merge.labels[row] == group]
    return GoldenExample(
        position=position,
        total=len(merged_groups),
        first_row=int(rows[0]),
        kept_row=int(golden.kept[0]),
        member_count=len(rows),
        shown_members=members,
        values=golden.table.to_pylist()[0],
        origins=origins,
        overrides=frozenset(overrides),
    )


def _label(records: Records, row: int) -> str:
    """Return a record's ID or else its row number, after its source's name if there are several."""
    source_index = int(records.source_of(np.array([row]))[0])
    source = records.sources[source_index]
    row_in_source = row - int(records.starts[source_index])

    label = f"row {row_in_source + 1:,}"
    if source.id_column:
        label = source.table[source.id_column][row_in_source].as_py()
    return f"{source.name}, {label}" if len(records.sources) > 1 else label
