"""Which of the members' cells a user has corrected by hand in a store."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, find
from samewise.core.records import take_rows
from samewise.export.lining_up import Field, Unit
from samewise.export.merging.members import Members
from samewise.matching.engine import Matched

if TYPE_CHECKING:
    from samewise.store.snapshots import Snapshot


class _Cell(NamedTuple):
    """A member's corrected cell, with the stored correction that remembers what it replaced."""

    place: int
    field: Field
    column: str
    unique_id: str
    correction: str
    is_emptied: bool

    def replaced(self, value: str) -> bool:
        """Return whether this is the value that the cell had before the user changed it."""
        from samewise.store.maintenance.corrections import corrected_columns

        return not corrected_columns(self.correction, self.unique_id, {self.column: value})


@dataclass(frozen=True)
class Corrected:
    """Masks of the members, for those fields that have any corrections.

    `cells` marks the corrected cells. `struck_out` marks those that still hold a value which the
    user has emptied from another row of the same person.
    """

    cells: dict[Field, Bools]
    struck_out: dict[Field, Bools]

    def in_unit(self, unit: Unit) -> Bools | None:
        """Mark the members with a corrected cell in the unit, or return None if there are none."""
        masks = [self.cells[field] for field in unit.fields if field in self.cells]
        if not masks:
            return None
        return np.asarray(np.any(masks, axis=0))


def find_corrected(matched: Matched, members: Members) -> Corrected:
    """Return the members' corrected cells. Only the snapshot of a store has any."""
    corrected = Corrected({}, {})
    if not len(getattr(matched, "corrections", ())) or not len(members.rows):
        return corrected

    emptied = []
    for cell in _corrected_cells(cast("Snapshot", matched), members):
        _mark(corrected.cells, cell.field, cell.place, members)
        if cell.is_emptied:
            emptied.append(cell)
    if not emptied:
        return corrected

    # With the members sorted by person, a binary search finds all the rows of one.
    order = np.argsort(members.people)
    people = members.people[order]
    for cell in emptied:
        person = members.people[cell.place]
        for place in order[people.searchsorted(person) : people.searchsorted(person, "right")]:
            if cell.replaced(members.cells(cell.field)[place].as_py()):
                _mark(corrected.struck_out, cell.field, place, members)
    return corrected


def _corrected_cells(snapshot: Snapshot, members: Members) -> Iterator[_Cell]:
    from samewise.store.maintenance.corrections import corrected_columns

    # A correction lists the internal ID of its record, or none if the record is deleted.
    record_lists = snapshot.corrections["records"]
    rows = snapshot.rows_of(record_lists.flatten().to_numpy())
    corrections = snapshot.corrections["json"].take(pc.list_parent_indices(record_lists))
    places, is_member = find(members.rows, rows)

    records = members.layout.records
    for index, source in enumerate(records.sources):
        wanted = np.flatnonzero(is_member & (records.source_of(rows) == index))
        table = take_rows(source.table, rows[wanted] - records.starts[index])
        for entry, cells in zip(wanted, table.to_pylist(), strict=True):
            correction = corrections[entry].as_py()
            unique_id = cells[source.id_column]
            for column in corrected_columns(correction, unique_id, cells):
                field = members.layout.field_of(source.name, column)
                is_emptied = not cells[column].strip()
                yield _Cell(places[entry], field, column, unique_id, correction, is_emptied)


def _mark(masks: dict[Field, Bools], field: Field, place: int, members: Members) -> None:
    if field not in masks:
        masks[field] = np.zeros(len(members.rows), bool)
    masks[field][place] = True
