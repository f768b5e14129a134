"""Why clustering, which weighs whole clusters, left two records apart although they match."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints, distinct
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared

# The mean is taken over this many members of each cluster.
_MOST_MEMBERS = 200


class Split(NamedTuple):
    """How the clusters of two rows compare as wholes."""

    # These are the mean score of the pairs with a record in each cluster, and what it must reach.
    mean_score: float
    least_mean: float
    # The pair that scores lowest, with a member of the left row's cluster first.
    weakest_pair: tuple[int, int]
    # Those of the two rows that have other matches, if the file seldom lists an entity often.
    taken_rows: tuple[int, ...]
    # A source that seldom repeats an entity and has a record in both clusters, or "".
    source: str

    @property
    def is_unlike(self) -> bool:
        """Whether the clusters are too unlike on average to be joined."""
        return self.mean_score < self.least_mean

    @property
    def needs_better_link(self) -> bool:
        """Whether what the clusters already hold raises the score that would join them."""
        return bool(self.taken_rows or self.source)


def weigh_clusters(matched: Matched, left: int, right: int) -> Split | None:
    """Compare the clusters of two rows. Return None if the settings do not weigh whole clusters."""
    linkage = matched.judge.linkage
    if not linkage:
        return None
    ids = matched.clusters.ids
    members = {row: np.flatnonzero(ids == ids[row]) for row in (left, right)}

    taken_rows = []
    if linkage.taken_factor < 1:
        taken_rows = [row for row in (left, right) if len(members[row]) > 1]

    records = matched.records
    shared = np.intersect1d(records.source_of(members[left]), records.source_of(members[right]))
    names = [records.sources[index].name for index in shared]
    source = next((name for name in names if linkage.source_factors.get(name, 1) < 1), "")

    mean_score, weakest_pair = _score_between(matched, members[left], members[right])
    return Split(mean_score, linkage.least_mean, weakest_pair, tuple(taken_rows), source)


def _score_between(
    matched: Matched, left_members: Ints, right_members: Ints
) -> tuple[float, tuple[int, int]]:
    """Return the mean score of the pairs between two clusters, and the pair that scores lowest."""
    left_members = left_members[:_MOST_MEMBERS]
    right_members = right_members[:_MOST_MEMBERS]
    rows = distinct(np.concatenate([left_members, right_members]))
    prepared = Prepared.within(matched.context, matched.records.take(rows))
    first_copy = prepared.copy_groups(matched.judge).first_copy

    def without_copies(members: Ints) -> Ints:
        """Return the places in `rows` of the different members, as clustering counts them."""
        places = np.searchsorted(rows, members)
        _, firsts = np.unique(first_copy[places], return_index=True)
        return places[firsts]

    left_places = without_copies(left_members)
    right_places = without_copies(right_members)
    # Repeating one side and tiling the other pairs every member with every other.
    lefts = left_places.repeat(len(right_places))
    rights = np.tile(right_places, len(left_places))
    scores = matched.judge.verdicts(Pairs(prepared.comparer, lefts, rights)).score

    weakest = int(scores.argmin())
    return float(scores.mean()), (int(rows[lefts[weakest]]), int(rows[rights[weakest]]))
