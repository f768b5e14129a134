"""What a change did, for its maker and for undo."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from samewise.core.arrays import Ints, distinct, find
from samewise.core.progress import Progress
from samewise.store import reading
from samewise.store.config import StoreConfig
from samewise.store.conversion import Effect
from samewise.store.maintenance.decisions import described
from samewise.store.maintenance.rebuilding import NO_IDS, rematch
from samewise.store.maintenance.summaries import summarise
from samewise.store.results import Change, Moves, Outcome, State
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Edit, Transaction

# Values are undone only where a change wrote them. `store.values.update` makes no step.
_NOT_UNDONE = (schema.COUNTERS, schema.HISTORY)


@dataclass(frozen=True, eq=False)
class Pending:
    """A change that is worked out but not yet made. `records` are the internal IDs that it is about."""

    transaction: Transaction
    effect: Effect
    change: Change
    records: Ints

    def summarised(self) -> Pending:
        """Return the same, with the summary of its change filled in."""
        return replace(
            self, change=replace(self.change, summary=summarise(self.change, self.transaction))
        )


@dataclass(frozen=True, eq=False)
class UndoStep:
    """A change that was made. One that `rebuilt` the derived tables is undone by working them out once more."""

    action: str
    edits: tuple[Edit, ...]
    effect: Effect
    change: Change
    records: Ints
    rebuilt: bool

    @staticmethod
    def of(pending: Pending, action: str) -> UndoStep:
        edits = tuple(edit for edit in pending.transaction.edits if edit.table not in _NOT_UNDONE)
        rebuilt = bool(pending.transaction.rebuilt)
        effect = Effect(
            pending.effect.before, schema.METADATA_ROW.empty if rebuilt else pending.effect.after
        )
        return UndoStep(action, edits, effect, pending.change, pending.records, rebuilt)

    def reversed(self, action: str, transaction: Transaction, progress: Progress) -> Pending:
        for edit in reversed(self.edits):
            transaction.apply(edit.reversed())
        effect = Effect(self.effect.after, self.effect.before)
        if self.rebuilt:
            effect = rematch(transaction, progress, cluster_ids=self.effect.before)
        change, moves = self.change, _moves(effect)
        crossings = [
            replace(one, size_before=one.size_after, size_after=one.size_before)
            for one in change.crossings
        ]
        outcome = _outcome(
            effect, self.records[0] if change.before.record or change.after.record else None
        )
        change = Change(action, outcome, change.after, change.before, moves, tuple(crossings))
        return Pending(transaction, effect, change, self.records)


def describe(
    action: str,
    transaction: Transaction,
    config: StoreConfig,
    effect: Effect,
    records: Ints = NO_IDS,
) -> Pending:
    """A change in bulk."""
    suspended = described(transaction, config, effect.suspended.to_pylist())
    change = Change(
        action,
        _outcome(effect),
        moves=_moves(effect),
        crossings=effect.crossings,
        suspended=suspended,
    )
    return Pending(transaction, effect, change, records)


def in_detail(
    pending: Pending, stored: Transaction, config: StoreConfig, record: int | None = None
) -> Pending:
    """With the clusters before and after: those that changed, and those of the records that the change is about."""
    before, after = pending.effect.before, pending.effect.after
    _, in_before, in_after = np.intersect1d(before["key"], after["key"], True, return_indices=True)
    alike = np.ones(len(in_before), bool)
    for name in ("cluster", "status", "ambiguous", "manual"):
        alike &= before[name][in_before] == after[name][in_after]
    changed = union(pending.records, before["key"][in_before[~alike]])
    shown = union(
        *(metadata["cluster"][is_in(metadata["key"], changed)] for metadata in (before, after))
    )

    def state(transaction: Transaction, metadata: Rows) -> State:
        own = (
            reading.records(transaction, config, metadata[metadata["key"] == record])
            if record
            else {}
        )
        return State(
            own.get(record or 0),
            reading.clusters(transaction, config, metadata[is_in(metadata["cluster"], shown)]),
        )

    change = replace(
        pending.change,
        outcome=_outcome(pending.effect, record),
        before=state(stored, before),
        after=state(pending.transaction, after),
    )
    return replace(pending, change=change)


def _old_and_new(effect: Effect) -> tuple[Ints, Ints, Ints]:
    """Each record, with its cluster ID before and after; 0 where it did not exist."""
    ids = union(effect.before["key"], effect.after["key"])
    old, new = np.zeros((2, len(ids)), np.int64)
    for clusters, metadata in ((old, effect.before), (new, effect.after)):
        clusters[find(ids, metadata["key"])[0]] = metadata["cluster"]
    return ids, old, new


def _moves(effect: Effect) -> Moves:
    _, old, new = _old_and_new(effect)
    pairs, counts = np.unique((old << 32 | new)[old != new], return_counts=True)
    return Moves(pairs >> 32, pairs & (1 << 32) - 1, counts)


def _outcome(effect: Effect, record: int | None = None) -> Outcome:
    ids, old, new = _old_and_new(effect)
    if record is None:
        pairs = distinct((old << 32 | new)[(old > 0) & (new > 0)])
        split, merged = (
            len(distinct(side)) < len(pairs) for side in (pairs >> 32, pairs & (1 << 32) - 1)
        )
        return [[Outcome.UNCHANGED, Outcome.MERGED], [Outcome.SPLIT, Outcome.MOVED]][split][merged]
    own = ids == record
    was, now = old[own].sum(), new[own].sum()
    if not now:
        return Outcome.REMOVED
    mates = distinct(old[(new == now) & ~own])
    others = len(mates[mates != was])
    if others > 1 or (others and was in mates):
        return Outcome.MERGED
    if others:
        return Outcome.MOVED if was else Outcome.JOINED
    if not was:
        return Outcome.NEW
    return Outcome.SPLIT if (new[old == was] != now).any() else Outcome.UNCHANGED
