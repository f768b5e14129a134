"""The rounds that settle one connected set in which some records conflict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter


class Settling:
    """Clusters as disjoint sets, each with the bits that it has and the bits that it bars."""

    def __init__(self, has: dict[int, int], bars: dict[int, int]) -> None:
        self._has, self._bars = has, bars
        self._parent: dict[int, int] = {}

    def cluster_of(self, record: int) -> int:
        parent = self._parent
        while record in parent:
            above = parent[record]
            parent[record] = parent.get(above, above)
            record = above
        return record

    def join(self, one: int, other: int) -> None:
        low, high = sorted((self.cluster_of(one), self.cluster_of(other)))
        if low != high:
            self._parent[high] = low
            self._has[low] |= self._has[high]
            self._bars[low] |= self._bars[high]

    def settle(self, links: Iterable[tuple[int, int, int, int]]) -> set[int]:
        """Make what links can be made, and return a record of each ambiguous cluster.

        A link is its level, its place in the order of making, and its two records; they come by level.
        """
        waiting: list[tuple[int, int, int]] = []
        ambiguous: set[int] = set()
        for _, of_level in groupby(links, itemgetter(0)):
            waiting = sorted([*waiting, *(link[1:] for link in of_level)])
            joined = True
            while joined:
                waiting = self._still_open(waiting)
                lost = self._lost_links(waiting)
                ambiguous = {cluster for cluster, _ in lost}
                joined = False
                for _, one, other in waiting:
                    if (one, other) not in lost and (other, one) not in lost and self._can_join(one, other):
                        self.join(one, other)
                        joined = True
        return ambiguous

    def _can_join(self, one: int, other: int) -> bool:
        one, other = self.cluster_of(one), self.cluster_of(other)
        return one != other and not self._has[one] & self._bars[other]

    def _still_open(self, links: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
        """The links between clusters that do not conflict, as links between those clusters."""
        has, bars, cluster_of = self._has, self._bars, self.cluster_of
        between = [(place, cluster_of(one), cluster_of(other)) for place, one, other in links]
        return [link for link in between if link[1] != link[2] and not has[link[1]] & bars[link[2]]]

    def _lost_links(self, links: list[tuple[int, int, int]]) -> set[tuple[int, int]]:
        """Each cluster with each of its neighbours that conflicts with another of them."""
        neighbours = defaultdict(set)
        for _, one, other in links:
            neighbours[one].add(other)
            neighbours[other].add(one)
        has, bars = self._has, self._bars
        lost: set[tuple[int, int]] = set()
        for cluster, around in neighbours.items():
            if len(around) > 1:
                # A neighbour may bar its own bits, which must not count unless a second one bars them too.
                once = twice = 0
                for neighbour in around:
                    twice |= once & bars[neighbour]
                    once |= bars[neighbour]
                lost.update((cluster, other) for other in around if has[other] & (twice | once & ~bars[other]))
        return lost
