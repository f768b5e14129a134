"""Carrying flags, such as opt-outs, from deleted records to the same people's remaining records.

A store does not know which of its columns are flags. Whoever deletes records gives it a
`FlagReader`, which does.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.clustering.links import components
from samewise.matching.prepared import Context
from samewise.store.config import StoreConfig
from samewise.store.flag_transfers import Fate, FlagTransfer, NamedRecord
from samewise.store.maintenance import corrections
from samewise.store.maintenance.operations import RowChanges, change_records
from samewise.store.maintenance.record_rows import cells_of, record_row
from samewise.store.reading import LoadedRecords
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

CellsByRecord: TypeAlias = dict[NamedRecord, dict[str, str]]


@dataclass(frozen=True)
class Successors:
    """What remains of the person of a deleted record.

    `records` are the remaining records that are surely of that person, with their values.
    `keep_flags` is true if the person's records hold or are given all the deleted record's flags.
    """

    records: CellsByRecord = field(default_factory=dict)
    keep_flags: bool = False


class FlagReader(Protocol):
    """Knows which values are flags, and which records are of one person."""

    def flagged(self, records: Records) -> Bools:
        """Return whether each record has any flag."""

    def transfers(self, found: ClustersOfDeleted, context: Context) -> list[FlagTransfer]:
        """Return what can be done for the flags that only deleted records hold."""

    def successors(self, found: ClustersOfDeleted, context: Context) -> dict[int, Successors]:
        """Return what remains of each deleted record's person, by the record's internal ID."""


@dataclass(frozen=True, eq=False)
class ClustersOfDeleted:
    """The whole clusters of some deleted records, with the values that other changes give them.

    The arrays have a label for each row's cluster, and whether the row is deleted.
    """

    loaded: LoadedRecords
    clusters: Ints
    is_deleted: Bools


def find_transfers(
    transaction: Transaction,
    config: StoreConfig,
    changes: Sequence[RowChanges],
    reader: FlagReader | None,
    progress: Progress,
) -> tuple[FlagTransfer, ...]:
    """Return the flags that changes which are yet to be made would take from remaining people."""
    if reader is None or not _may_leave_duplicates(transaction, config, changes):
        return ()

    candidates = LoadedRecords(transaction, config, _deleted_ids(changes))
    flagged = candidates.ids[reader.flagged(candidates.records)]
    if not len(flagged):
        return ()

    found = _clusters_of(transaction, config, changes, flagged, progress)
    return tuple(reader.transfers(found, config.context))


def find_successors(
    transaction: Transaction,
    config: StoreConfig,
    changes: Sequence[RowChanges],
    ids: Ints,
    reader: FlagReader | None,
    progress: Progress,
) -> dict[int, Successors]:
    """Return what would remain of the people of these deleted records, by their internal IDs."""
    if reader is None or not len(ids) or not _may_leave_duplicates(transaction, config, changes):
        return {}
    found = _clusters_of(transaction, config, changes, ids, progress)
    return reader.successors(found, config.context)


def with_carried_flags(
    transaction: Transaction,
    config: StoreConfig,
    changes: Sequence[RowChanges],
    transfers: Sequence[FlagTransfer],
) -> list[RowChanges]:
    """Return the changes with the carried flags written in, and note those as corrections."""
    cells_by_receiver: CellsByRecord = {}
    for transfer in transfers:
        if transfer.fate is Fate.CARRIED:
            cells_by_receiver.setdefault(transfer.receiver, {}).update(transfer.cells)
    return with_carried_cells(transaction, config, changes, cells_by_receiver)


def with_carried_cells(
    transaction: Transaction,
    config: StoreConfig,
    changes: Sequence[RowChanges],
    cells_by_receiver: CellsByRecord,
) -> list[RowChanges]:
    """Return the changes with some more cells set, and note those as corrections."""
    cells_by_source: dict[str, CellsByRecord] = {}
    for receiver, cells in cells_by_receiver.items():
        cells_by_source.setdefault(receiver.source, {})[receiver] = cells

    by_source = {change.source: change for change in changes}
    for name, receivers in cells_by_source.items():
        source = config.source_index(name)
        no_rows = config.row_type(source).empty
        change = by_source.get(source, RowChanges(source, no_rows, no_rows))
        by_source[source] = _with_cells(transaction, config, change, receivers)
    return list(by_source.values())


def _deleted_ids(changes: Sequence[RowChanges]) -> Ints:
    return union(*(change.deleted_ids for change in changes))


def _may_leave_duplicates(
    transaction: Transaction, config: StoreConfig, changes: Sequence[RowChanges]
) -> bool:
    """Return whether any record that remains might be of the same person as a deleted one."""
    deleted = _deleted_ids(changes)
    if not len(deleted) or not config.compiled.clustering:
        return False
    # The same person may be in the record's cluster now, or in a record that is added or updated.
    if any(len(change.new) for change in changes):
        return True
    return len(_cluster_members(transaction, deleted)) > len(deleted)


def _clusters_of(
    transaction: Transaction,
    config: StoreConfig,
    changes: Sequence[RowChanges],
    ids: Ints,
    progress: Progress,
) -> ClustersOfDeleted:
    """Return the clusters that some deleted records are in, before or after the other changes."""
    deleted = _deleted_ids(changes)
    others = [change.without(deleted) for change in changes]

    trial = transaction.copy()
    clusterings = [_cluster_members(transaction, ids)]
    if any(len(change.new) for change in others):
        members_after = change_records(trial, config, others, progress).after
        clusterings.append(_whole_clusters(members_after, ids))

    loaded = LoadedRecords(trial, config, union(*(members["key"] for members in clusterings)))
    clusters = _joint_clusters(loaded, clusterings)
    return ClustersOfDeleted(loaded, clusters, is_in(loaded.ids, deleted))


def _with_cells(
    transaction: Transaction,
    config: StoreConfig,
    change: RowChanges,
    receivers: CellsByRecord,
) -> RowChanges:
    """Return one source's changes with some more cells set, and note those as corrections."""
    source = change.source
    layout = config.layouts[source]
    row_type = config.row_type(source)
    cells_by_id = {receiver.internal_id: cells for receiver, cells in receivers.items()}
    ids = np.array(list(cells_by_id), np.int64)

    # A receiver either has a new version among the changes already, or is as it is stored.
    stored = transaction.find(schema.records_table(source), ids[~is_in(ids, change.new_ids)])
    unflagged = row_type.concat([change.only(ids).new, stored])

    new_rows = [change.without(ids).new]
    for index, record in enumerate(unflagged["key"].to_pylist()):
        old_cells = cells_of(layout, unflagged.slice(index, 1))
        new_cells = old_cells | cells_by_id[record]
        corrections.note_put(transaction, source, layout, record, old_cells, new_cells)
        new_rows.append(record_row(config, source, record, new_cells))

    old = row_type.concat([change.old, stored])
    new = row_type.concat(new_rows)
    return RowChanges(source, old.sort_by("key"), new.sort_by("key"))


def _cluster_members(transaction: Transaction, ids: Ints) -> Rows:
    """Return the metadata of all the records in the clusters of these records."""
    cluster_ids = transaction.find(schema.METADATA, ids)["cluster"]
    return transaction.find(schema.METADATA, transaction.records_with("cluster", cluster_ids))


def _whole_clusters(metadata: Rows, ids: Ints) -> Rows:
    """Return those rows of the metadata that are in the clusters of these records."""
    cluster_ids = metadata["cluster"][is_in(metadata["key"], ids)]
    return metadata[is_in(metadata["cluster"], cluster_ids)]


def _joint_clusters(loaded: LoadedRecords, clusterings: Sequence[Rows]) -> Ints:
    """Return a label for each row that is equal for rows that any clustering puts together."""
    rows = []
    first_rows = []
    for members in clusterings:
        # Link each member to the first member of its cluster.
        _, firsts, cluster_of = np.unique(
            members["cluster"], return_index=True, return_inverse=True
        )
        member_rows = loaded.rows_of(members["key"])
        rows.append(member_rows)
        first_rows.append(member_rows[firsts[cluster_of]])
    return components(len(loaded.ids), np.concatenate(rows), np.concatenate(first_rows))
