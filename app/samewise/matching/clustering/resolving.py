"""Resolving conflicts: clustering a connected component in which some records must stay apart.

This is agglomerative clustering with cannot-link constraints. Links are made a level at a time,
the strictest first, and never between clusters that conflict. A cluster that could join either of
two conflicting clusters is ambiguous, and joins neither.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TypeAlias

from samewise.matching.clustering.conflicts import Conflicts

# A link's turn in the order of joining, and its two ends.
_Link: TypeAlias = tuple[int, int, int]


class ConflictResolver:
    """Keeps clusters in a union-find (disjoint-set) forest, whose roots are their lowest rows.

    A root gathers the conflict bits of its whole cluster, so the given masks are changed in place.
    """

    def __init__(self, conflicts: Conflicts) -> None:
        self._own_bits = conflicts.own_bits
        self._barred_bits = conflicts.barred_bits
        self._parent: dict[int, int] = {}

    def cluster_of(self, row: int) -> int:
        """Return the lowest row of the record's cluster."""
        parents = self._parent
        while row in parents:
            parent = parents[row]
            # Path splitting: pointing each record at its grandparent keeps the trees shallow.
            parents[row] = parents.get(parent, parent)
            row = parent
        return row

    def join(self, left: int, right: int) -> None:
        """Merge the clusters of two records, even if they conflict."""
        low, high = sorted((self.cluster_of(left), self.cluster_of(right)))
        if low != high:
            self._parent[high] = low
            self._own_bits[low] |= self._own_bits[high]
            self._barred_bits[low] |= self._barred_bits[high]

    def resolve(self, links: Iterable[Sequence[int]]) -> set[int]:
        """Make those of a component's links that can be made, and return its ambiguous clusters.

        Each link is its level, its turn in the order of joining, and its two rows. The links must
        be ordered by level.
        """
        waiting: list[_Link] = []
        ambiguous_choices: set[tuple[int, int]] = set()
        for _, links_of_level in groupby(links, itemgetter(0)):
            waiting += [(turn, left, right) for _, turn, left, right in links_of_level]
            waiting.sort()

            # A join can rule out one of an ambiguous cluster's choices, which frees the other.
            joined = True
            while joined:
                waiting = self._open_links(waiting)
                ambiguous_choices = self._ambiguous_choices(waiting)
                joined = self._make_links(waiting, ambiguous_choices)
        return {cluster for cluster, _ in ambiguous_choices}

    def _make_links(self, links: list[_Link], ambiguous_choices: set[tuple[int, int]]) -> bool:
        """Make each link that is neither ambiguous nor barred, and return whether any was made."""
        joined = False
        for _, left, right in links:
            if (left, right) in ambiguous_choices or (right, left) in ambiguous_choices:
                continue
            if self._can_join(self.cluster_of(left), self.cluster_of(right)):
                self.join(left, right)
                joined = True
        return joined

    def _can_join(self, cluster: int, other: int) -> bool:
        return cluster != other and not self._own_bits[cluster] & self._barred_bits[other]

    def _open_links(self, links: list[_Link]) -> list[_Link]:
        """Return the links that could still be made, with their clusters as their ends."""
        open_links = []
        for turn, left, right in links:
            left = self.cluster_of(left)
            right = self.cluster_of(right)
            if self._can_join(left, right):
                open_links.append((turn, left, right))
        return open_links

    def _ambiguous_choices(self, links: list[_Link]) -> set[tuple[int, int]]:
        """Return each cluster with each of its neighbours that conflicts with another of them."""
        neighbours_of = defaultdict(set)
        for _, left, right in links:
            neighbours_of[left].add(right)
            neighbours_of[right].add(left)

        choices = set()
        for cluster, neighbours in neighbours_of.items():
            if len(neighbours) < 2:
                continue

            # A neighbour may bar its own bits, which counts only if a second one bars them too.
            barred_once = 0
            barred_twice = 0
            for neighbour in neighbours:
                barred_twice |= barred_once & self._barred_bits[neighbour]
                barred_once |= self._barred_bits[neighbour]

            for neighbour in neighbours:
                barred_by_others = barred_twice | (barred_once & ~self._barred_bits[neighbour])
                if self._own_bits[neighbour] & barred_by_others:
                    choices.add((cluster, neighbour))
        return choices
