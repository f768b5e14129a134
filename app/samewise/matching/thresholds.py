"""Moving the threshold of a scored result, which gives new clusters without comparing again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.matching.clustering.links import MANUAL, Links
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched, cluster
from samewise.matching.identity import EXACT, TOP_SCORE, levels_of

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

_ROW_BITS = 32


class ThresholdEffect(NamedTuple):
    """What a threshold gives, counting only clusters of two or more records."""

    matches: int
    clusters: int
    # The records of the clusters, less one for each cluster.
    duplicates: int
    largest: int


class PairChanges(NamedTuple):
    """The matches that join records in only one of two results, led by those that were gained."""

    links: Links
    gained: int
    lost: int

    @staticmethod
    def between(old: Matched, new: Matched) -> PairChanges:
        """Compare two results for the same records."""
        gained = _joined_only_in(new, old)
        lost = _joined_only_in(old, new)
        return PairChanges(Links.concat([gained, lost]), len(gained), len(lost))


def _joined_only_in(result: Matched, other: Matched) -> Links:
    links = result.clusters.links.within(result.clusters.ids)
    return links.take(other.clusters.ids[links.left] != other.clusters.ids[links.right])


@dataclass(frozen=True, eq=False)
class ScoredPairs:
    """A result's matches and near misses, between first copies and by ascending score.

    At any threshold from `lowest` up, it gives the clusters that a run with that threshold would.
    """

    matched: Matched
    prepared: Prepared
    decisions: Decisions
    links: Links
    lowest: float

    @staticmethod
    def of(matched: Matched, prepared: Prepared, decisions: Decisions | None = None) -> ScoredPairs:
        """Gather the scored pairs of a result, leaving out the links that reviewers made."""
        links = matched.clusters.links
        links = links.take(links.key != MANUAL)

        first_copy = prepared.copy_groups(matched.judge).first_copy
        left = first_copy.take(links.left)
        right = first_copy.take(links.right)
        links = links.between(np.minimum(left, right), np.maximum(left, right))

        # Packing the two rows into one number lets np.unique find each pair once.
        pair_numbers = (links.left.astype(np.int64) << _ROW_BITS) | links.right
        _, firsts = np.unique(pair_numbers, return_index=True)
        links = links.take(firsts[np.argsort(links.score[firsts], kind="stable")])

        lowest = matched.judge.lowest_kept or 0
        return ScoredPairs(matched, prepared, decisions or Decisions(), links, lowest)

    def first_matching(self, threshold: float) -> int:
        """Return the index of the first link that is a match at this threshold."""
        return int(np.searchsorted(self.links.score, np.float32(threshold)))

    def crossing(self, old_threshold: float, new_threshold: float) -> Ints:
        """Return the indices of the links that match at only one threshold, from the new one on."""
        start, stop = sorted(map(self.first_matching, (old_threshold, new_threshold)))
        indices = np.arange(start, stop)
        # A link from a record to itself stands for its copies, and cannot be shown as a pair.
        indices = indices[self.links.left[indices] != self.links.right[indices]]
        return indices if new_threshold < old_threshold else indices[::-1]

    def histogram(self) -> Ints:
        """Return how many pairs have each whole score, from 0 to 100."""
        return np.bincount(self.links.score.astype(np.intp), minlength=TOP_SCORE + 1)

    def at(self, threshold: float, progress: Progress) -> Matched:
        """Return the result that a run with this threshold would give."""
        settings = self.matched.settings.with_threshold(threshold)
        judge = settings.judge(self.prepared.elements.supplied)

        links = self.links.take(self.links.score >= (judge.lowest_kept or 0))
        # An Exact pair has the top score, so it is Exact at every threshold.
        links = replace(links, level=levels_of(links.score, links.level == EXACT, threshold))

        copy_groups = self.prepared.copy_groups(judge)
        clusters = cluster(self.prepared, judge, copy_groups, links, self.decisions, progress)
        return replace(self.matched, settings=settings, judge=judge, clusters=clusters)

    def effect(self, threshold: float, result: Matched) -> ThresholdEffect:
        """Sum up the result that `at` gave for this threshold."""
        sizes = np.bincount(result.clusters.ids)
        sizes = sizes[sizes > 1]
        return ThresholdEffect(
            matches=len(self.links) - self.first_matching(threshold),
            clusters=len(sizes),
            duplicates=int(sizes.sum()) - len(sizes),
            largest=int(sizes.max(initial=0)),
        )
