"""A store's decisions, as pairs of records and as rows of a snapshot."""

from __future__ import annotations

from collections.abc import Iterable

from samewise.core.arrays import Ints
from samewise.matching.clustering.procedure import Decisions
from samewise.review.state import Pair
from samewise.store.results import Decision
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store


def pair_of(decision: Decision) -> Pair:
    """Return the internal IDs of a decision's two records."""
    return decision.one.internal_id, decision.other.internal_id


def in_force(snapshot: Snapshot, decisions: Iterable[Decision]) -> Decisions:
    """Return the decisions that are not suspended, as pairs of rows of the snapshot."""
    active = [decision for decision in decisions if not decision.suspended]
    same = [pair_of(decision) for decision in active if decision.same]
    different = [pair_of(decision) for decision in active if not decision.same]
    return Decisions(rows_of_pairs(snapshot, same), rows_of_pairs(snapshot, different))


def decisions_about(store: Store, snapshot: Snapshot, row: int) -> Decisions:
    """Return the decisions in force about a row's cluster, which are enough to explain it."""
    cluster_ids = snapshot.clusters.ids
    member_ids = snapshot.internal_ids[cluster_ids == cluster_ids[row]]
    return in_force(snapshot, store.decisions.about(member_ids.tolist()))


def rows_of_pairs(snapshot: Snapshot, pairs: Iterable[Pair]) -> Ints:
    """Return the two rows of each pair. A pair with a record not in the snapshot is left out."""
    internal_ids: list[int] = []
    for pair in pairs:
        internal_ids.extend(pair)
    rows = snapshot.rows_of(internal_ids).reshape(-1, 2)
    both_found = (rows >= 0).all(axis=1)
    return rows[both_found]
