"""Links between records, and the connected components that they make."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.rules.language.plan import NO_MATCH

# A link that a reviewer made has this in place of a key's index.
MANUAL = -1
_MANUAL_SCORE = 100.0
# There can be millions of links, so each array has the smallest type that will do.
_ARRAY_TYPES = {
    "left": np.int32,
    "right": np.int32,
    "level": np.int8,
    "score": np.float32,
    "key": np.int16,
    "scenario": np.int8,
}


@dataclass(frozen=True, eq=False)
class Links:
    """Pairs of rows with their verdicts. Each array has an entry for each pair.

    A near miss has the level NO_MATCH, and joins nothing. `key` is the index of the first key that
    proposed the pair, and `scenario` is the index of the scenario that matched it.
    """

    left: Ints
    right: Ints
    level: Ints
    score: Floats
    key: Ints
    scenario: Ints

    def __post_init__(self) -> None:
        for name, array_type in _ARRAY_TYPES.items():
            object.__setattr__(self, name, np.asarray(getattr(self, name), array_type))

    def __len__(self) -> int:
        return len(self.left)

    @staticmethod
    def manual(pairs: Ints) -> Links:
        """Return links of the strictest level for pairs of rows that a reviewer joined."""
        size = len(pairs)
        return Links(
            left=pairs[:, 0],
            right=pairs[:, 1],
            level=np.zeros(size, np.int8),
            score=np.full(size, _MANUAL_SCORE),
            key=np.full(size, MANUAL),
            scenario=np.zeros(size, np.int8),
        )

    @staticmethod
    def concat(parts: Sequence[Links]) -> Links:
        """Return the links of all the parts, in order."""
        if not parts:
            return Links.manual(np.empty((0, 2), np.int32))
        arrays = []
        for name in _ARRAY_TYPES:
            arrays.append(np.concatenate([getattr(part, name) for part in parts]))
        return Links(*arrays)

    def take(self, chosen: Ints | Bools) -> Links:
        """Return the links that some indices or a mask choose."""
        indices = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Links(*(getattr(self, name).take(indices) for name in _ARRAY_TYPES))

    def between(self, left: Ints, right: Ints) -> Links:
        """Return links with the same verdicts as these, between other rows."""
        return replace(self, left=left, right=right)

    def repeated(self, repeats: Sequence[tuple[int, ...]]) -> Links:
        """Return a link for each (index, left, right), with the verdict of the link at `index`."""
        # The shape is given so that an empty list has three columns too.
        indices, left, right = np.array(repeats, np.int32).reshape(-1, 3).T
        return self.take(indices).between(left, right)

    def both_ways(self) -> Links:
        """Return these links, followed by the same links with their ends swapped."""
        return Links.concat([self, self.between(self.right, self.left)])

    def matches(self) -> Links:
        """Return the links without the near misses."""
        if (self.level == NO_MATCH).any():
            return self.take(self.level < NO_MATCH)
        return self

    def within(self, clusters: Ints) -> Links:
        """Return the matches whose two records are in one cluster."""
        return self.take((clusters[self.left] == clusters[self.right]) & (self.level < NO_MATCH))

    def best_by_record(self) -> Links:
        """Return the best link of each record that has any, in row order, with it on the left.

        The best link is the strictest, then the highest-scoring, then the one to the lowest row.
        """
        links = self.both_ways()
        # `lexsort` sorts by its last array first.
        order = np.lexsort((links.right, -links.score, links.level, links.left))
        _, first_of_record = np.unique(links.left[order], return_index=True)
        return links.take(order[first_of_record])


def components(size: int, left: Ints, right: Ints) -> Ints:
    """Return the lowest row of each record's connected component, given the ends of the links."""
    return connect(np.arange(size, dtype=np.int32), left, right)


def connect(labels: Ints, left: Ints, right: Ints) -> Ints:
    """Merge connected components by further links, and return the new labels.

    A record's label is the lowest row of its component. The labels are treated as a forest, in
    which each row points to its parent. The method is hooking and pointer jumping, after Shiloach
    and Vishkin, "An O(log n) parallel connectivity algorithm" (1982).
    """
    labels = labels.copy()
    hooked_by_round = []
    while True:
        # Move the ends of each link to their roots, and drop the links within one tree.
        left = labels.take(left)
        right = labels.take(right)
        between_trees = np.flatnonzero(left != right)
        if not len(between_trees):
            break
        left = left.take(between_trees)
        right = right.take(between_trees)

        # Hooking: point the higher root of each link to the lowest root that it is linked with.
        hooked = np.maximum(left, right)
        np.minimum.at(labels, hooked, np.minimum(left, right))
        hooked_by_round.append(hooked)

        # Pointer jumping: point each hooked row to its grandparent until it points to a root.
        while len(hooked):
            parents = labels.take(hooked)
            grandparents = labels.take(parents)
            labels[hooked] = grandparents
            hooked = hooked[grandparents != parents]

    if not hooked_by_round:
        return labels

    # A row's root may itself have been hooked in a later round. Going back through the rounds,
    # one jump takes each hooked row to its final root. A last jump does so for all other rows.
    for hooked in reversed(hooked_by_round[:-1]):
        labels[hooked] = labels.take(labels.take(hooked))
    return labels.take(labels)
