"""Links between records, and the sets that they connect."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from samewise.arrays import Bools, Floats, Ints
from samewise.rules.plan import NO_MATCH

# In place of a key's number, on a link that a reviewer made.
MANUAL = -1


@dataclass(frozen=True, eq=False)
class Links:
    """One place in each array is one pair of rows. A near miss has the level NO_MATCH, and joins nothing.

    `key` is the place of the first key that proposed the pair; `scenario` of the scenario that matched it.
    """

    left: Ints
    right: Ints
    level: Ints
    score: Floats
    key: Ints
    scenario: Ints

    def __post_init__(self) -> None:
        for field, kind in zip(fields(self), (np.int32, np.int32, np.int8, np.float32, np.int16, np.int8), strict=True):
            object.__setattr__(self, field.name, np.asarray(getattr(self, field.name), kind))

    def __len__(self) -> int:
        return len(self.left)

    @staticmethod
    def manual(pairs: Ints) -> Links:
        """For an array of pairs of rows that were decided the same."""
        size = len(pairs)
        zeros = np.zeros(size, np.int8)
        return Links(pairs[:, 0], pairs[:, 1], zeros, np.full(size, 100.0), np.full(size, MANUAL), zeros)

    @staticmethod
    def concat(parts: Sequence[Links]) -> Links:
        parts = parts or [Links.manual(np.empty((0, 2), np.int32))]
        return Links(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Links)))

    def take(self, places: Ints | Bools) -> Links:
        places = np.flatnonzero(places) if places.dtype == bool else places
        return Links(*(getattr(self, field.name).take(places) for field in fields(self)))

    def between(self, left: Ints, right: Ints) -> Links:
        """The same links, with other ends."""
        return replace(self, left=left, right=right)

    def both_ways(self) -> Links:
        return Links.concat([self, self.between(self.right, self.left)])

    def matches(self) -> Links:
        return self.take(self.level < NO_MATCH) if (self.level == NO_MATCH).any() else self

    def within(self, clusters: Ints) -> Links:
        """The matches whose two records are in one cluster."""
        return self.take((clusters[self.left] == clusters[self.right]) & (self.level < NO_MATCH))

    def best_by_record(self) -> Links:
        """For each record that has a link, its strictest and then highest-scoring one, with the record on the left."""
        links = self.both_ways()
        order = np.lexsort((links.right, -links.score, links.level, links.left))
        _, firsts = np.unique(links.left[order], return_index=True)
        return links.take(order[firsts])


def connect(labels: Ints, left: Ints, right: Ints) -> Ints:
    """Join sets by links. A record's label is the lowest row of its set, as in `np.arange` before any link."""
    labels = labels.copy()
    rounds = []
    while True:
        left, right = labels.take(left), labels.take(right)
        if not len(apart := np.flatnonzero(left != right)):
            break
        left, right = left.take(apart), right.take(apart)
        rounds.append(hooked := np.maximum(left, right))
        np.minimum.at(labels, hooked, np.minimum(left, right))
        while len(hooked):
            parents = labels.take(hooked)
            labels[hooked] = above = labels.take(parents)
            hooked = hooked[above != parents]
    for hooked in rounds[-2::-1]:
        labels[hooked] = labels.take(labels.take(hooked))
    return labels.take(labels) if rounds else labels


def components(size: int, left: Ints, right: Ints) -> Ints:
    return connect(np.arange(size, dtype=np.int32), left, right)
