"""Applying new files to the sources of a store, as one change."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, RejectedRow, Source, take_rows
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import counted
from samewise.store.config import StoreConfig, save_types, stored_rows
from samewise.store.maintenance.changes import Pending, describe_change
from samewise.store.maintenance.columns import ColumnPairing, pair_columns
from samewise.store.maintenance.corrections import Conflict, FlagTest, Reconciling
from samewise.store.maintenance.operations import RowChanges, change_records, differing_rows
from samewise.store.maintenance.rejections import rejected_rows
from samewise.store.results import Change, Layout, Rejection
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction

# A refresh needs consent to delete more than one in this many of a source's records.
_MASS_DELETION_ONE_IN = 5


@dataclass(frozen=True)
class RefreshOptions:
    """How files are applied.

    With `overwrite_corrections` the files win over all that users changed by hand. Otherwise
    `raises_flag` tells which corrected values hold even against a newer value from the source.
    """

    delete_missing: bool = False
    overwrite_corrections: bool = False
    raises_flag: FlagTest = lambda source, column, value: False


@dataclass(frozen=True, eq=False)
class SourceRefresh:
    """What a refresh would do to one source, which holds `stored` records before it.

    `missing_ids` are the internal IDs of the records that the file lacks, other than those that a
    user added; `deleted` is their number or 0. Rows that are `rejected` for their IDs or were
    `unreadable` are left out. The last counts are of changes by hand that the refresh leaves alone.
    """

    name: str
    stored: int
    added: int
    updated: int
    unchanged: int
    deleted: int
    missing_ids: Ints
    rejected: tuple[Rejection, ...]
    unreadable: tuple[RejectedRow, ...]
    columns: ColumnPairing
    conflicts: tuple[Conflict, ...]
    kept_values: int
    kept_additions: int
    kept_deletions: int
    rows: RowChanges = field(repr=False)

    @property
    def missing(self) -> int:
        """The number of records that the file lacks."""
        return len(self.missing_ids)

    @property
    def unusable(self) -> int:
        """The number of the file's rows that are left out."""
        return len(self.rejected) + len(self.unreadable)

    @property
    def is_mass_deletion(self) -> bool:
        """Whether it deletes over a fifth of the source."""
        return self.deleted * _MASS_DELETION_ONE_IN > self.stored

    @property
    def may_lose_a_column(self) -> bool:
        """Whether a column that the file lacks may have another name, or be blank in new records."""
        return bool(self.columns.absent and (self.columns.extra or self.added))


@dataclass(frozen=True, eq=False)
class Refresh:
    """What a refresh would do to a store. `change.moves` has the old and new cluster IDs."""

    sources: tuple[SourceRefresh, ...]
    pending: Pending = field(repr=False)
    revision: int = field(repr=False)

    @property
    def change(self) -> Change:
        """The change that applying it would make."""
        return self.pending.change

    @property
    def changes_anything(self) -> bool:
        """Whether it would change a record, or settle a correction."""
        return bool(self.pending.transaction.edits)

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The conflicts of all the sources."""
        return tuple(conflict for source in self.sources for conflict in source.conflicts)

    @property
    def mass_deletion(self) -> str:
        """A sentence on the sources that would lose over a fifth of their records, or "" if none would."""
        losses = [
            f"{source.deleted:,} of the {counted(source.stored, 'record')} of {source.name}"
            for source in self.sources
            if source.is_mass_deletion
        ]
        return f"This would delete {' and '.join(losses)}, which is over a fifth." if losses else ""


@dataclass(frozen=True)
class Refreshed:
    """A refresh that was made, and the backup that came before it if it needed one."""

    change: Change
    backup: Path | None


def plan_refresh(
    transaction: Transaction,
    config: StoreConfig,
    files: Mapping[int, Source],
    options: RefreshOptions,
    revision: int,
    progress: Progress,
) -> Refresh:
    """Work out in the draft what the files would do. They are given by the places of their sources."""
    with progress.stage("Finding changes"):
        sources = tuple(
            _plan_source(transaction, config, place, files[place], options)
            for place in sorted(files)
        )
    changes = [source.rows for source in sources]
    effect = change_records(transaction, config, changes, progress)

    changed = [rows["key"].to_numpy() for change in changes for rows in (change.old, change.new)]
    return Refresh(
        sources,
        describe_change("refresh", transaction, config, effect, np.unique(np.concatenate(changed))),
        revision,
    )


def _plan_source(
    transaction: Transaction, config: StoreConfig, place: int, file: Source, options: RefreshOptions
) -> SourceRefresh:
    layout = config.layouts[place]
    row_type = config.row_type(place)
    columns = pair_columns(layout.columns, file.table.column_names)
    _check_file(layout, file, columns, options)
    incoming, rejected = _usable_rows(layout, file, columns)
    save_types(transaction, layout.name, file)

    stored = pa.Table.from_batches(
        transaction.table(schema.records_table(place)).parts(), row_type.schema
    )
    stored_ids = stored["key"].to_numpy()
    current = stored.remove_column(0).rename_columns(list(layout.columns))
    corrections = Reconciling(
        transaction,
        place,
        layout,
        overwrite=options.overwrite_corrections,
        raises_flag=options.raises_flag,
    )
    incoming = corrections.merge(incoming, current, stored_ids)

    # For each incoming row, its place among the stored ones, or -1.
    in_store = (
        pc.index_in(incoming[layout.id_column], current[layout.id_column]).fill_null(-1).to_numpy()
    )
    new = np.flatnonzero(in_store < 0)
    known = np.flatnonzero(in_store >= 0)
    known = known[np.argsort(in_store[known], kind="stable")]
    known_as_stored = take_rows(current.select(incoming.column_names), in_store[known])
    updated = known[differing_rows(take_rows(incoming, known), known_as_stored)]

    unique_ids = current[layout.id_column]
    lacking = np.delete(np.arange(len(stored)), in_store[known])
    missing = np.delete(lacking, corrections.added_by_hand(unique_ids.take(lacking)))
    may_delete = options.delete_missing and not rejected and not file.rejected
    deleted = missing if may_delete else missing[:0]
    corrections.forget(unique_ids.take(deleted))
    corrections.save()

    written = _whole_rows(
        take_rows(incoming, np.append(updated, new)), take_rows(current, in_store[updated])
    )
    written_ids = np.append(
        stored_ids[in_store[updated]], transaction.next_numbers(schema.INTERNAL_IDS, len(new))
    )
    replaced = take_rows(stored, np.sort(np.append(in_store[updated], deleted)))
    return SourceRefresh(
        name=layout.name,
        stored=len(stored),
        added=len(new),
        updated=len(updated),
        unchanged=len(known) - len(updated),
        deleted=len(deleted),
        missing_ids=stored_ids[missing],
        rejected=rejected,
        unreadable=file.rejected,
        columns=columns,
        conflicts=tuple(corrections.conflicts),
        kept_values=corrections.kept_values,
        kept_additions=len(lacking) - len(missing),
        kept_deletions=corrections.kept_deletions,
        rows=RowChanges(
            place,
            row_type.concat(replaced.to_batches()),
            row_type.concat(stored_rows(written_ids, written)),
        ),
    )


def _check_file(
    layout: Layout, file: Source, columns: ColumnPairing, options: RefreshOptions
) -> None:
    """Refuse a file whose rows cannot be paired with the records, or that would empty the source."""
    if layout.numbered:
        raise SamewiseError(
            f"{layout.name} has no ID column, so the rows of another file cannot be told from its own. "
            "Build a new store from a file with one."
        )
    if layout.id_column in columns.absent:
        message = f'{file.name} has no column "{layout.id_column}", which holds the unique IDs.'
        if layout.id_column in columns.likely_names:
            message += f' It may have been renamed "{columns.likely_names[layout.id_column]}".'
        raise SamewiseError(message)
    if options.delete_missing and not len(file) and not file.rejected:
        raise SamewiseError(
            f"{file.name} has a header and no rows, so every record of {layout.name} would be deleted. "
            "Nothing was changed. Export the file again."
        )


def _usable_rows(
    layout: Layout, file: Source, columns: ColumnPairing
) -> tuple[pa.Table, tuple[Rejection, ...]]:
    """Return the file's rows under the store's column names, and those left out for their IDs."""
    table = file.table.select(list(columns.paired.values())).rename_columns(list(columns.paired))
    identified = Source(file.name, table, (TaggedColumn(layout.id_column, Tag.UNIQUE_ID),))
    rejected = rejected_rows(Records((identified,)))
    if rejected:
        table = take_rows(
            table, np.delete(np.arange(len(table)), [rejection.row - 1 for rejection in rejected])
        )
    return table, rejected


def _whole_rows(incoming: pa.Table, current: pa.Table) -> pa.Table:
    """Fill in the columns that `incoming` lacks: from `current` for its first rows, then with blanks."""
    blanks = pa.repeat("", len(incoming) - len(current))
    cells = {}
    for name in current.column_names:
        if name in incoming.column_names:
            cells[name] = incoming[name]
        else:
            cells[name] = pa.chunked_array([*current[name].chunks, blanks])
    return pa.table(cells)
