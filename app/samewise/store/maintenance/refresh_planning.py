"""Working out what new files would do to the sources of a store, as one change."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source, take_rows
from samewise.core.tags import Tag, TaggedColumn
from samewise.store.config import StoreConfig, save_types, stored_rows
from samewise.store.flag_transfers import Fate, FlagTransfer
from samewise.store.maintenance import corrections
from samewise.store.maintenance.carrying import (
    find_transfers,
    with_carried_cells,
    with_carried_flags,
)
from samewise.store.maintenance.changed_ids import check_ids_unchanged
from samewise.store.maintenance.changes import describe_change
from samewise.store.maintenance.columns import ColumnPairing, pair_columns
from samewise.store.maintenance.corrections import Conflict
from samewise.store.maintenance.damaged_values import without_damage
from samewise.store.maintenance.growing import with_new_columns
from samewise.store.maintenance.missing_records import MissingCorrections
from samewise.store.maintenance.operations import RowChanges, change_records, differing_rows
from samewise.store.maintenance.refreshing import Refresh, RefreshOptions, SourceRefresh
from samewise.store.maintenance.rejections import rejected_rows
from samewise.store.maintenance.typed_cells import with_standard_columns
from samewise.store.results import Layout, Rejection
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.transaction import Transaction


def plan_refresh(
    transaction: Transaction,
    config: StoreConfig,
    files: Mapping[int, Source],
    options: RefreshOptions,
    revision: int,
    progress: Progress,
) -> Refresh:
    """Work out in the transaction what the files, given by the index of their source, would do."""
    new_columns = _new_columns(config, files) if options.add_columns else {}
    if new_columns:
        transaction = with_new_columns(transaction, config, new_columns)
        config = StoreConfig(transaction.all)

    sources = []
    with progress.stage("Finding changes"):
        for index in sorted(files):
            source = _plan_source(transaction, config, index, files[index], options)
            sources.append(replace(source, added_columns=new_columns.get(index, ())))

    changes = [source.rows for source in sources]
    found = find_transfers(transaction, config, changes, options.flag_reader, progress)
    transfers = tuple(_in_a_refresh(transfer, options) for transfer in found)
    kept = {
        transfer.deleted.internal_id for transfer in transfers if transfer.fate is Fate.RECORD_KEPT
    }
    missing = MissingCorrections(transaction, config, changes, kept, options, progress)
    transfers = tuple(
        transfer for transfer in transfers if transfer.deleted.internal_id not in missing.kept_ids
    )

    sources = [_keeping_records(source, kept | missing.kept_ids) for source in sources]
    sources = [_with_conflicts(source, missing.conflicts) for source in sources]
    for source in sources:
        _forget_deleted(transaction, config, source.rows)

    changes = [source.rows for source in sources]
    changes = with_carried_cells(transaction, config, changes, missing.carried)
    changes = with_carried_flags(transaction, config, changes, transfers)
    effect = change_records(transaction, config, changes, progress)

    changed_ids = union(*(union(change.old_ids, change.new_ids) for change in changes))
    pending = describe_change("refresh", transaction, config, effect, changed_ids, transfers)
    return Refresh(tuple(sources), pending, revision)


def _new_columns(config: StoreConfig, files: Mapping[int, Source]) -> dict[int, tuple[str, ...]]:
    """Return the new columns of each file that has any, by the index of its source."""
    new_columns = {}
    for index, file in files.items():
        columns = pair_columns(config.layouts[index].columns, file.table.column_names)
        if columns.new:
            new_columns[index] = columns.new
    return new_columns


def _plan_source(
    transaction: Transaction, config: StoreConfig, index: int, file: Source, options: RefreshOptions
) -> SourceRefresh:
    """Compare a file with the stored records of one source, and with their corrections."""
    layout = config.layouts[index]
    columns = pair_columns(layout.columns, file.table.column_names)
    _check_file(layout, file, columns, options)

    stored = _StoredSource(transaction, config, index)
    incoming = _as_stored(config, index, file, columns)
    if not options.allow_changed_ids:
        check_ids_unchanged(layout, file.name, incoming, stored.table)
    incoming, rejected = _without_rejected_rows(layout, file.name, incoming)
    save_types(transaction, layout.name, file)

    merge = corrections.CorrectionMerge(
        transaction,
        index,
        layout,
        overwrite=options.overwrite_corrections,
        raises_flag=options.raises_flag,
    )
    incoming = merge.merge(incoming, stored.table, stored.ids)
    pairing = _RowPairing(incoming, stored.table, layout.id_column)
    incoming, damaged = without_damage(incoming, stored.table, pairing.updated, pairing.replaced)
    if damaged:
        pairing = _RowPairing(incoming, stored.table, layout.id_column)

    added_by_hand = merge.added_by_hand(stored.table[layout.id_column].take(pairing.lacking))
    missing = np.delete(pairing.lacking, added_by_hand)
    # A record may only seem to be missing because its row was rejected.
    may_delete = options.delete_missing and not rejected and not file.rejected
    deleted = missing if may_delete else missing[:0]

    new_ids = transaction.next_numbers(schema.INTERNAL_IDS, len(pairing.added))
    return SourceRefresh(
        name=layout.name,
        stored=len(stored.table),
        added=len(pairing.added),
        updated=len(pairing.updated),
        unchanged=len(incoming) - len(pairing.added) - len(pairing.updated),
        deleted=len(deleted),
        missing_ids=stored.ids[missing],
        rejected=rejected,
        unreadable=file.rejected,
        columns=columns,
        conflicts=tuple(merge.conflicts),
        kept_values=merge.kept_values,
        kept_additions=len(added_by_hand),
        kept_deletions=merge.kept_deletions,
        damaged_values=damaged,
        rows=stored.changes(incoming, pairing, deleted, new_ids),
    )


class _RowPairing:
    """How the rows of a file correspond to the stored rows, by their unique IDs.

    `added` and `updated` are rows of the file. `replaced` has the stored row for each updated one,
    in ascending order, and `lacking` has the stored rows whose IDs the file lacks.
    """

    def __init__(self, incoming: pa.Table, stored: pa.Table, id_column: str) -> None:
        stored_row_of = pc.index_in(incoming[id_column], stored[id_column]).fill_null(-1).to_numpy()
        known = np.flatnonzero(stored_row_of >= 0)
        known = known[np.argsort(stored_row_of[known], kind="stable")]
        old_versions = take_rows(stored.select(incoming.column_names), stored_row_of[known])

        self.added = np.flatnonzero(stored_row_of < 0)
        self.updated = known[differing_rows(take_rows(incoming, known), old_versions)]
        self.replaced = stored_row_of[self.updated]
        self.lacking = np.delete(np.arange(len(stored)), stored_row_of[known])


class _StoredSource:
    """All the records of one source: their internal `ids`, and a `table` of their values."""

    def __init__(self, transaction: Transaction, config: StoreConfig, index: int) -> None:
        self._index = index
        self._row_type = config.row_type(index)
        parts = transaction.table(schema.records_table(index)).parts()
        self._rows = pa.Table.from_batches(parts, self._row_type.schema)
        self.ids: Ints = self._rows["key"].to_numpy()
        self.table = self._rows.remove_column(0).rename_columns(list(config.layouts[index].columns))

    def changes(
        self, incoming: pa.Table, pairing: _RowPairing, deleted: Ints, new_ids: Ints
    ) -> RowChanges:
        """Return the changes that apply a file, delete some rows, and number the added records."""
        old = take_rows(self._rows, np.sort(np.append(pairing.replaced, deleted)))
        written = take_rows(incoming, np.append(pairing.updated, pairing.added))

        # A column that the file lacks keeps its values in updated records, and is blank in others.
        replaced = take_rows(self.table, pairing.replaced)
        blanks = pa.repeat("", len(pairing.added))
        columns = {}
        for name in self.table.column_names:
            if name in written.column_names:
                columns[name] = written[name]
            else:
                columns[name] = pa.chunked_array([*replaced[name].chunks, blanks])

        new = stored_rows(np.append(self.ids[pairing.replaced], new_ids), pa.table(columns))
        concat = self._row_type.concat
        return RowChanges(self._index, concat(old.to_batches()), concat(new))


def _check_file(
    layout: Layout, file: Source, columns: ColumnPairing, options: RefreshOptions
) -> None:
    """Refuse a file whose rows cannot be paired with records, or that would empty the source."""
    if layout.numbered:
        raise SamewiseError(
            f"{layout.name} has no ID column, so the rows of another file cannot be told from its "
            "own. Build a new store from a file with one."
        )
    if layout.id_column in columns.absent:
        message = f'{file.name} has no column "{layout.id_column}", which holds the unique IDs.'
        if layout.id_column in columns.likely_names:
            message += f' It may have been renamed "{columns.likely_names[layout.id_column]}".'
        raise SamewiseError(message)
    if options.delete_missing and not len(file) and not file.rejected:
        raise SamewiseError(
            f"{file.name} has a header and no rows, so every record of {layout.name} would be "
            "deleted. Nothing was changed. Export the file again."
        )


def _as_stored(config: StoreConfig, index: int, file: Source, columns: ColumnPairing) -> pa.Table:
    """Return the file's rows with the store's columns, and its way of writing dates and numbers."""
    paired = columns.paired
    table = file.table.select(list(paired.values())).rename_columns(list(paired))
    untyped = [name for name, file_column in paired.items() if file_column not in file.types]
    return with_standard_columns(config, index, table, untyped)


def _without_rejected_rows(
    layout: Layout, file_name: str, table: pa.Table
) -> tuple[pa.Table, tuple[Rejection, ...]]:
    """Return the rows whose unique IDs are usable, and why the others are rejected."""
    source = Source(file_name, table, (TaggedColumn(layout.id_column, Tag.UNIQUE_ID),))
    rejected = rejected_rows(Records((source,)))
    if rejected:
        rows = [rejection.row - 1 for rejection in rejected]
        table = take_rows(table, np.delete(np.arange(len(table)), rows))
    return table, rejected


def _in_a_refresh(transfer: FlagTransfer, options: RefreshOptions) -> FlagTransfer:
    """Return a transfer with the fate that it has when it is a refresh that deletes the record."""
    # A carried flag is a correction, so the next such refresh would take it back.
    if transfer.fate is Fate.CARRIED and options.overwrite_corrections:
        return replace(transfer, fate=Fate.OVERWRITTEN, cells={})
    if transfer.fate is Fate.NO_COLUMN:
        return replace(transfer, fate=Fate.RECORD_KEPT)
    return transfer


def _with_conflicts(source: SourceRefresh, conflicts: Sequence[Conflict]) -> SourceRefresh:
    """Return the refresh with those of these further conflicts that are in its source."""
    in_source = [conflict for conflict in conflicts if conflict.source == source.name]
    return replace(source, conflicts=(*source.conflicts, *in_source))


def _keeping_records(source: SourceRefresh, kept: set[int]) -> SourceRefresh:
    """Return the refresh without deleting the records that have these internal IDs."""
    if not kept or not source.deleted:
        return source

    kept_ids = np.array(sorted(kept), np.int64)
    missing_ids = source.missing_ids[~is_in(source.missing_ids, kept_ids)]
    rows = source.rows.without(kept_ids)
    return replace(source, deleted=len(missing_ids), missing_ids=missing_ids, rows=rows)


def _forget_deleted(transaction: Transaction, config: StoreConfig, change: RowChanges) -> None:
    """Drop the corrections of the records that are deleted."""
    deleted = config.source(change.source, change.only(change.deleted_ids).old)
    corrections.forget_records(transaction, change.source, deleted.unique_ids())
