"""The members of each group in order of preference, and ways to choose among them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Ints, run_lengths, starts_run

_LOWEST_SCORE = np.iinfo(np.int64).min


@dataclass(frozen=True, eq=False)
class Ranking:
    """`order` lists the members group after group, each group's kept row first.

    `starts` says where each group begins in `order`, and groups ascend by their kept row. Every
    other array that has a value for each member is in the members' own order.
    """

    order: Ints
    starts: Ints

    @staticmethod
    def of_sorted(order: Ints, groups: Ints) -> Ranking:
        """Return the ranking of members that `order` sorts by their group, then by preference."""
        starts = np.flatnonzero(starts_run(groups[order]))
        kept_of_each = order[starts].repeat(run_lengths(starts, len(order)))

        # A stable sort moves whole groups, and leaves the order within each as it is.
        by_kept = np.argsort(kept_of_each, kind="stable")
        return Ranking(order[by_kept], np.flatnonzero(starts_run(kept_of_each[by_kept])))

    @cached_property
    def sizes(self) -> Ints:
        """The number of members in each group."""
        return run_lengths(self.starts, len(self.order))

    @cached_property
    def kept(self) -> Ints:
        """The kept member of each group."""
        return self.order[self.starts]

    @cached_property
    def group_of(self) -> Ints:
        """For each member, the place of its group."""
        places = np.empty(len(self.order), np.intp)
        places[self.order] = np.arange(len(self.starts)).repeat(self.sizes)
        return places

    def highest(self, candidates: Bools, *scores: Ints | Bools) -> Bools:
        """Mark each group's candidates with the highest score. Later scores break ties."""
        for score in scores:
            if not len(score) or score.min() == score.max():
                continue
            candidate_scores = np.where(candidates, score, _LOWEST_SCORE)
            # reduceat takes the maximum of each group's run in `order`.
            best_scores = np.maximum.reduceat(candidate_scores[self.order], self.starts)
            candidates = candidates & (candidate_scores == best_scores[self.group_of])
        return candidates

    def first(self, candidates: Bools) -> Ints:
        """Return each group's candidate nearest to the kept row, or the kept row if it has none."""
        nowhere = len(self.order)
        positions = np.where(candidates[self.order], np.arange(len(self.order)), nowhere)
        earliest = np.minimum.reduceat(positions, self.starts)
        return self.order[np.where(earliest < nowhere, earliest, self.starts)]

    def preferring(self, marked: Bools) -> Ranking:
        """Return the ranking with each group's marked members ahead of its others."""
        # np.lexsort is stable, and sorts by its last key first.
        moves = np.lexsort((~marked[self.order], self.group_of[self.order]))
        return Ranking.of_sorted(self.order[moves], self.group_of)

    def same_as(self, chosen: Ints, labels: Ints) -> Bools:
        """Mark the members that have the same label as the one chosen for their group."""
        return labels == labels[chosen][self.group_of]

    def subset(self, marked: Bools) -> tuple[Ranking, Ints]:
        """Return a ranking of the marked members alone, and their places among all the members."""
        places = self.order[marked[self.order]]
        starts = np.flatnonzero(starts_run(self.group_of[places]))
        return Ranking(np.arange(len(places)), starts), places
