"""Which of the members' cells a user has corrected by hand in a store."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, find
from samewise.core.records import take_rows
from samewise.export.lining_up import Field, Unit
from samewise.export.merging.members import Members
from samewise.matching.engine import Matched

if TYPE_CHECKING:
    from samewise.store.snapshots import Snapshot

# For each field that has any corrections, a mask of the members whose cell is corrected.
Corrected: TypeAlias = dict[Field, Bools]


def find_corrected(matched: Matched, members: Members) -> Corrected:
    """Return the members' corrected cells. Only the snapshot of a store has any."""
    if not len(getattr(matched, "corrections", ())) or not len(members.rows):
        return {}
    from samewise.store.maintenance.corrections import corrected_columns

    # A correction lists the internal ID of its record, or none if the record is deleted.
    snapshot = cast("Snapshot", matched)
    record_lists = snapshot.corrections["records"]
    rows = snapshot.rows_of(record_lists.flatten().to_numpy())
    entries = snapshot.corrections["json"].take(pc.list_parent_indices(record_lists))
    places, is_member = find(members.rows, rows)

    records = members.layout.records
    corrected: Corrected = {}
    for index, source in enumerate(records.sources):
        wanted = np.flatnonzero(is_member & (records.source_of(rows) == index))
        table = take_rows(source.table, rows[wanted] - records.starts[index])
        for place, entry, cells in zip(
            places[wanted], entries.take(wanted).to_pylist(), table.to_pylist(), strict=True
        ):
            for column in corrected_columns(entry, cells[source.id_column], cells):
                field = members.layout.field_of(source.name, column)
                if field not in corrected:
                    corrected[field] = np.zeros(len(members.rows), bool)
                corrected[field][place] = True
    return corrected


def corrected_in(unit: Unit, corrected: Corrected, size: int) -> Bools:
    """Mark those of the `size` members that have a corrected cell in any of the unit's fields."""
    marks = np.zeros(size, bool)
    for field in unit.fields:
        if field in corrected:
            marks |= corrected[field]
    return marks
