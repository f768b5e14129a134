"""Applying a new file to one source of a store."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.errors import SamewiseError
from samewise.progress import Progress
from samewise.sources.records import Records, RejectedRow, Source, take_rows
from samewise.store import schema
from samewise.store.building import rejected_rows
from samewise.store.changes import Pending, describe
from samewise.store.draft import Draft
from samewise.store.maintenance import change_records, differing
from samewise.store.results import Change, Rejection
from samewise.store.setup import Setup, stored_rows
from samewise.tags import Tag, TaggedColumn


@dataclass(frozen=True, eq=False)
class Refresh:
    """What a refresh would do. `change.moves` has the old and new cluster IDs.

    `missing` counts the source's records that the file lacks; `deleted` is that or 0. Rows that are `rejected` for
    their IDs or were `unreadable` are left out. `absent_columns` keep their values, and `ignored_columns` are the
    file's columns that the source does not have.
    """

    source: str
    added: int
    updated: int
    unchanged: int
    missing: int
    deleted: int
    rejected: tuple[Rejection, ...]
    unreadable: tuple[RejectedRow, ...]
    absent_columns: tuple[str, ...]
    ignored_columns: tuple[str, ...]
    pending: Pending = field(repr=False)
    revision: int = field(repr=False)

    @property
    def change(self) -> Change:
        return self.pending.change


def plan_refresh(
    draft: Draft, setup: Setup, place: int, file: Source, delete_missing: bool, revision: int, progress: Progress
) -> Refresh:
    layout = setup.layouts[place]
    if layout.numbered:
        raise SamewiseError(
            f"{layout.name} has no ID column, so the rows of another file cannot be told from its own. "
            "Build a new store from a file with one."
        )
    columns = _pair_columns(layout.columns, file.table.column_names)
    if layout.id_column not in columns:
        raise SamewiseError(f'{file.name} has no column "{layout.id_column}", which holds the unique IDs.')
    table = file.table.select(list(columns.values())).rename_columns(list(columns))
    rejected = rejected_rows(Records((Source(file.name, table, (TaggedColumn(layout.id_column, Tag.UNIQUE_ID),)),)))
    if rejected:
        table = take_rows(table, np.delete(np.arange(len(table)), [one.row - 1 for one in rejected]))

    with progress.stage("Finding changes"):
        shape = setup.shape(place)
        stored = pa.Table.from_batches(draft.table(schema.records_table(place)).parts(), shape.schema)
        named = stored.remove_column(0).rename_columns(list(layout.columns))
        in_store = pc.index_in(table[layout.id_column], named[layout.id_column]).fill_null(-1).to_numpy()
        known, new = np.flatnonzero(in_store >= 0), np.flatnonzero(in_store < 0)
        known = known[np.argsort(in_store[known], kind="stable")]
        updated = known[differing(take_rows(table, known), take_rows(named.select(list(columns)), in_store[known]))]
        missing = np.delete(np.arange(len(stored)), in_store[known])
        deleted = missing if delete_missing and not rejected and not file.rejected else missing[:0]

    kept, given = take_rows(named, in_store[updated]), take_rows(table, np.append(updated, new))
    blanks = pa.repeat("", len(new))
    cells = {
        name: given[name] if name in columns else pa.chunked_array([*kept[name].chunks, blanks])
        for name in layout.columns
    }
    ids = np.append(stored["key"].to_numpy()[in_store[updated]], draft.count_on(schema.INTERNAL_IDS, len(new)))
    old_rows = shape.concat(take_rows(stored, np.sort(np.append(in_store[updated], deleted))).to_batches())
    effect = change_records(draft, setup, place, old_rows, shape.concat(stored_rows(ids, pa.table(cells))), progress)
    changed = np.append(ids, stored["key"].to_numpy()[deleted])
    return Refresh(
        layout.name,
        len(new),
        len(updated),
        len(known) - len(updated),
        len(missing),
        len(deleted),
        rejected,
        file.rejected,
        tuple(name for name in layout.columns if name not in columns),
        tuple(name for name in file.table.column_names if name not in columns.values()),
        describe("refresh", draft, setup, effect, changed),
        revision,
    )


def _pair_columns(stored: tuple[str, ...], given: list[str]) -> dict[str, str]:
    """The file's column for each of the source's that it has. Letter case counts only to tell two apart."""
    spare = {name.strip().casefold(): name for name in given if name not in stored}
    paired = {name: name if name in given else spare.pop(name.strip().casefold(), None) for name in stored}
    return {name: column for name, column in paired.items() if column is not None}
