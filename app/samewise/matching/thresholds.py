"""The master threshold of the scored approaches: new clusters with no pair compared again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from samewise.arrays import Ints
from samewise.matching.automated_judge import LOWEST_KEPT, AutomatedJudge
from samewise.matching.clustering import Decisions
from samewise.matching.engine import Matched, cluster
from samewise.matching.identity import EXACT, levels_of
from samewise.matching.links import MANUAL, Links
from samewise.matching.settings import Judge, Settings
from samewise.progress import Progress

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

_LOWEST_NEAR_MISS = 50.0


def lowest_kept(threshold: float) -> float:
    """Scenarios keep a pair under the threshold, as a near miss, down to this score."""
    return min(threshold, _LOWEST_NEAR_MISS)


def threshold_of(judge: Judge) -> float | None:
    """None for rules, which have levels but no threshold."""
    return getattr(judge, "threshold", None)


def with_threshold(settings: Settings, threshold: float) -> Settings:
    return replace(cast(Any, settings), threshold=threshold)


class Effect(NamedTuple):
    """`clusters` are those of two or more records, and `duplicates` their records less one each."""

    matches: int
    clusters: int
    duplicates: int
    largest: int


@dataclass(frozen=True, eq=False)
class ScoredPairs:
    """A result's matches and near misses, between first copies and by ascending score.

    It can be clustered at any threshold from `lowest` up, and gives what a run with that threshold would.
    """

    matched: Matched
    prepared: Prepared
    decisions: Decisions
    links: Links
    lowest: float

    @staticmethod
    def of(matched: Matched, prepared: Prepared, decisions: Decisions | None = None) -> ScoredPairs:
        first_copy = prepared.forms(matched.judge).first_copy
        links = matched.clusters.links.take(matched.clusters.links.key != MANUAL)
        ends = first_copy.take(links.left), first_copy.take(links.right)
        links = links.between(np.minimum(*ends), np.maximum(*ends))
        once = np.unique(links.left.astype(np.int64) << 32 | links.right, return_index=True)[1]
        links = links.take(once[np.argsort(links.score[once], kind="stable")])
        automated = isinstance(matched.judge, AutomatedJudge)
        lowest = LOWEST_KEPT if automated else lowest_kept(threshold_of(matched.judge) or 0)
        return ScoredPairs(matched, prepared, decisions or Decisions(), links, lowest)

    def first_matching(self, threshold: float) -> int:
        """The place in `links` from which they are matches."""
        return int(np.searchsorted(self.links.score, np.float32(threshold)))

    def histogram(self) -> Ints:
        """How many pairs have each whole score, from 0 to 100."""
        return np.bincount(self.links.score.astype(np.intp), minlength=101)

    def at(self, threshold: float, progress: Progress) -> Matched:
        settings = with_threshold(self.matched.settings, threshold)
        judge, links = settings.judge(self.prepared.elements.supplied), self.links
        if not isinstance(judge, AutomatedJudge):
            links = links.take(links.score >= lowest_kept(threshold))
        # An Exact pair has the top score, so it is Exact at every threshold.
        links = replace(links, level=levels_of(links.score, links.level == EXACT, threshold))
        clusters = cluster(self.prepared, judge, self.prepared.forms(judge), links, self.decisions, progress)
        return replace(self.matched, settings=settings, judge=judge, clusters=clusters)

    def effect(self, threshold: float, result: Matched) -> Effect:
        """Of the result that `at` gave for this threshold."""
        sizes = np.bincount(result.clusters.ids)
        sizes = sizes[sizes > 1]
        matches = len(self.links) - self.first_matching(threshold)
        return Effect(matches, len(sizes), int(sizes.sum()) - len(sizes), int(sizes.max(initial=0)))
