"""Describing a change for whoever made it, and reversing it for undo."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from samewise.core.arrays import Ints, distinct, find
from samewise.core.progress import Progress
from samewise.store import reading
from samewise.store.config import StoreConfig
from samewise.store.conversion import Effect
from samewise.store.flag_transfers import FlagTransfer
from samewise.store.maintenance.decisions import describe_decisions
from samewise.store.maintenance.rebuilding import NO_IDS, rematch
from samewise.store.maintenance.summaries import summarise
from samewise.store.results import Change, Moves, Outcome, State
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Edit, Transaction

# Undo leaves these tables alone, so that no ID is issued twice and the log stays whole.
_NOT_UNDONE = (schema.COUNTERS, schema.HISTORY, schema.RULESET_VERSIONS)
# An old and a new cluster ID are packed into one number, with this many bits for the new one.
_ID_BITS = 32


@dataclass(frozen=True, eq=False)
class Pending:
    """A change that is worked out but not yet committed.

    `records` are the internal IDs of the records that it is about.
    """

    transaction: Transaction
    effect: Effect
    change: Change
    records: Ints

    def summarised(self) -> Pending:
        """Return a copy in which the change has its summary."""
        summary = summarise(self.change, self.transaction)
        return replace(self, change=replace(self.change, summary=summary))


@dataclass(frozen=True, eq=False)
class UndoStep:
    """A change that was committed, with all that is needed to reverse it.

    A change that `rebuilt` the derived tables has no edits to them, so reversing it rebuilds them.
    """

    action: str
    edits: tuple[Edit, ...]
    effect: Effect
    change: Change
    records: Ints
    rebuilt: bool

    @staticmethod
    def of(pending: Pending, action: str) -> UndoStep:
        """Return the step that reverses a change."""
        edits = tuple(edit for edit in pending.transaction.edits if edit.table not in _NOT_UNDONE)
        rebuilt = bool(pending.transaction.rebuilt)
        # After a rebuild, the new metadata is that of the whole store, and is not worth its memory.
        after = schema.METADATA_ROW.empty if rebuilt else pending.effect.after
        effect = Effect(pending.effect.before, after)
        return UndoStep(action, edits, effect, pending.change, pending.records, rebuilt)

    def reversed(self, action: str, transaction: Transaction, progress: Progress) -> Pending:
        """Work out the reverse of this step in the transaction, as a change called `action`."""
        for edit in reversed(self.edits):
            transaction.apply(edit.reversed())
        if self.rebuilt:
            effect = rematch(transaction, progress, earlier_metadata=self.effect.before)
        else:
            effect = Effect(self.effect.after, self.effect.before)

        if self.change.before.record or self.change.after.record:
            outcome = _record_outcome(effect, self.records[0])
        else:
            outcome = _bulk_outcome(effect)
        crossings = tuple(
            replace(crossing, size_before=crossing.size_after, size_after=crossing.size_before)
            for crossing in self.change.crossings
        )
        change = Change(
            action,
            outcome,
            before=self.change.after,
            after=self.change.before,
            moves=_moves(effect),
            crossings=crossings,
        )
        return Pending(transaction, effect, change, self.records)


def describe_change(
    action: str,
    transaction: Transaction,
    config: StoreConfig,
    effect: Effect,
    records: Ints = NO_IDS,
    flag_transfers: tuple[FlagTransfer, ...] = (),
) -> Pending:
    """Return a pending change that counts the records that move, but lists no clusters."""
    change = Change(
        action,
        _bulk_outcome(effect),
        moves=_moves(effect),
        crossings=effect.crossings,
        suspended=describe_decisions(transaction, config, effect.suspended.to_pylist()),
        flag_transfers=flag_transfers,
    )
    return Pending(transaction, effect, change, records)


def with_clusters(
    pending: Pending, original: Transaction, config: StoreConfig, record: int | None = None
) -> Pending:
    """Return the change with the clusters that it affects, as they are before and after it.

    `original` reads the store without the change. If the change is to one record, `record` is
    its internal ID.
    """
    effect = pending.effect
    affected = union(pending.records, _records_in_changed_clusters(effect))
    old_clusters = effect.before["cluster"][is_in(effect.before["key"], affected)]
    new_clusters = effect.after["cluster"][is_in(effect.after["key"], affected)]
    cluster_ids = union(old_clusters, new_clusters)

    def state(transaction: Transaction, metadata: Rows) -> State:
        members = metadata[is_in(metadata["cluster"], cluster_ids)]
        clusters = reading.clusters(transaction, config, members)
        if record is None:
            return State(None, clusters)
        found = reading.records(transaction, config, metadata[metadata["key"] == record])
        return State(found.get(record), clusters)

    change = replace(
        pending.change,
        before=state(original, effect.before),
        after=state(pending.transaction, effect.after),
    )
    if record is not None:
        change = replace(change, outcome=_record_outcome(effect, record))
    return replace(pending, change=change)


def _records_in_changed_clusters(effect: Effect) -> Ints:
    """Return the records that stay in the store, but whose cluster has another ID or status."""
    ids, old_rows, new_rows = np.intersect1d(
        effect.before["key"], effect.after["key"], assume_unique=True, return_indices=True
    )
    has_changed = np.zeros(len(ids), bool)
    for field in ("cluster", "status", "ambiguous", "manual"):
        has_changed |= effect.before[field][old_rows] != effect.after[field][new_rows]
    return ids[has_changed]


def _old_and_new_clusters(effect: Effect) -> tuple[Ints, Ints, Ints]:
    """Return the internal ID of each record, and its cluster IDs before and after the change.

    The cluster ID is 0 where the record does not exist.
    """
    ids = union(effect.before["key"], effect.after["key"])

    def cluster_ids(metadata: Rows) -> Ints:
        clusters = np.zeros(len(ids), np.int64)
        rows, _ = find(ids, metadata["key"])
        clusters[rows] = metadata["cluster"]
        return clusters

    return ids, cluster_ids(effect.before), cluster_ids(effect.after)


def _count_pairs(old: Ints, new: Ints) -> Moves:
    """Return each distinct pair of an old and a new cluster ID, and how often it occurs."""
    pairs, counts = np.unique(old << _ID_BITS | new, return_counts=True)
    old_ids, new_ids = np.divmod(pairs, 1 << _ID_BITS)
    return Moves(old_ids, new_ids, counts)


def _moves(effect: Effect) -> Moves:
    _, old, new = _old_and_new_clusters(effect)
    has_moved = old != new
    return _count_pairs(old[has_moved], new[has_moved])


def _bulk_outcome(effect: Effect) -> Outcome:
    """Return whether a change merges clusters, splits them, or both, which counts as moving."""
    _, old, new = _old_and_new_clusters(effect)
    stays = (old > 0) & (new > 0)
    pairs = _count_pairs(old[stays], new[stays])

    # An old ID that is in two pairs was split, and a new ID that is in two is a merger.
    splits = len(distinct(pairs.old)) < len(pairs.old)
    merges = len(distinct(pairs.new)) < len(pairs.new)
    if splits and merges:
        return Outcome.MOVED
    if splits:
        return Outcome.SPLIT
    if merges:
        return Outcome.MERGED
    return Outcome.UNCHANGED


def _record_outcome(effect: Effect, record: int) -> Outcome:
    """Return what becomes of one record."""
    ids, old, new = _old_and_new_clusters(effect)
    is_record = ids == record
    # Each sum is of one cluster ID, or of none if the effect does not hold the record.
    old_cluster = old[is_record].sum()
    new_cluster = new[is_record].sum()
    if not new_cluster:
        return Outcome.REMOVED

    # These are the clusters that the other members of its new cluster come from.
    origins = distinct(old[(new == new_cluster) & ~is_record])
    has_new_company = (origins != old_cluster).any()
    if len(origins) > 1:
        return Outcome.MERGED
    if has_new_company:
        return Outcome.MOVED if old_cluster else Outcome.JOINED
    if not old_cluster:
        return Outcome.NEW
    if (new[old == old_cluster] != new_cluster).any():
        return Outcome.SPLIT
    return Outcome.UNCHANGED
