"""Accepting or rejecting many whole clusters, in one change to the store."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from samewise.core.arrays import starts_run
from samewise.core.errors import SamewiseError
from samewise.review.state import Pair
from samewise.store.results import Change
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

# Rejecting a cluster takes a decision about each pair of its records.
MOST_RECORDS_REJECTED = 100


def decide_clusters(
    store: Store, snapshot: Snapshot, cluster_ids: Sequence[int], same: bool, replacing: bool
) -> Change:
    """Decide that the records within each cluster are all the same, or are all different."""
    pairs: list[Pair] = []
    for members in _members_of(snapshot, cluster_ids):
        if same:
            pairs += [(members[0], other) for other in members[1:]]
        elif len(members) > MOST_RECORDS_REJECTED:
            raise SamewiseError(
                f"A cluster of {len(members):,} records is too large to reject whole, "
                "so nothing was changed. Split it, or choose stricter settings."
            )
        else:
            pairs += combinations(members, 2)

    if not pairs:
        raise SamewiseError("Select a cluster of two or more records first.")
    return store.decisions.add_all(pairs, same, replacing=replacing)


def _members_of(snapshot: Snapshot, cluster_ids: Sequence[int]) -> list[list[int]]:
    """Return the internal IDs of each cluster's records, in ascending order."""
    rows = np.flatnonzero(np.isin(snapshot.clusters.ids, cluster_ids))
    rows = rows[np.lexsort((snapshot.internal_ids[rows], snapshot.clusters.ids[rows]))]
    starts = np.flatnonzero(starts_run(snapshot.clusters.ids[rows]))
    return [members.tolist() for members in np.split(snapshot.internal_ids[rows], starts[1:])]
