"""Choosing the records that represent their copies during clustering.

Copies are nearly always treated alike, so the first copy represents its whole group. A group is an
exception if a reviewer decided on one of its records, or if its copies conflict with each other.
Several copies of such a group may have to take part.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct
from samewise.matching.clustering.links import Links, connect
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.copies import CopyGroups
from samewise.rules.language.plan import Node

# A function that returns the unique ID and the source's name for each of some ascending rows.
UniqueIds: TypeAlias = Callable[[Ints], Sequence[tuple[str, str]]]


class Representatives:
    """The records that take part in clustering, and the `links` between them.

    `decided` has the rows that are in any decision. A group of copies is known by its first copy.
    """

    def __init__(
        self,
        comparer: Comparer,
        never: Node | None,
        copies: CopyGroups,
        matches: Links,
        decided: Ints,
        unique_ids: UniqueIds,
    ) -> None:
        self._copies = copies
        first_copy = copies.first_copy
        size = len(first_copy)

        to_itself = matches.left == matches.right
        self._copies_match = np.zeros(size, bool)
        self._copies_match[matches.left[to_itself]] = True
        self._copies_conflict = np.zeros(size, bool)
        if never:
            copied = distinct(first_copy[copies.later_copies])
            self._copies_conflict[copied] = Pairs(comparer, copied, copied).holds(never)
        is_exception = self._copies_conflict.copy()
        is_exception[first_copy[decided]] = True

        self._representative = first_copy.copy()
        self._rank_in_group = np.zeros(size, np.int32)
        self._stays_alone = np.zeros(size, bool)
        exceptions = self._sorted_groups(np.flatnonzero(is_exception[first_copy]), unique_ids)
        decided_rows = set(decided.tolist())
        chosen = {}
        for group, rows in exceptions.items():
            chosen[group] = self._choose(group, rows, decided_rows)

        touches_exception = is_exception[matches.left] | is_exception[matches.right]
        ordinary_links = matches.take(~touches_exception & ~to_itself)
        exceptional_links = _links_between_chosen(matches.take(touches_exception), chosen)
        self.links = Links.concat([ordinary_links, exceptional_links])

    def rank(self, rows: Ints) -> Ints:
        """Return the rank of each of these distinct rows, by fingerprint and then unique ID."""
        order = np.lexsort((self._rank_in_group[rows], self._copies.fingerprints[rows]))
        # Sorting an order inverts it, which gives the ranks.
        return np.argsort(order)

    def extend_to_copies(self, clusters: Ints, ambiguous: Bools) -> tuple[Ints, Bools]:
        """Add the other copies to the clusters of their representatives.

        `ambiguous` is true at the lowest row of each ambiguous cluster. Return each record's
        cluster, and whether that is ambiguous.
        """
        size = len(clusters)
        is_represented = self._representative != np.arange(size, dtype=np.int32)
        followers = np.flatnonzero(is_represented & ~self._stays_alone)
        leaders = self._representative[followers]

        # Copies that do not match each other are still joined by any other record of the cluster.
        has_company = np.bincount(clusters, minlength=size)[clusters[leaders]] > 1
        joins = has_company | self._copies_match[self._copies.first_copy[followers]]
        is_ambiguous = ambiguous[clusters[self._representative]]
        return connect(clusters, followers[joins], leaders[joins]), is_ambiguous

    def _sorted_groups(self, rows: Ints, unique_ids: UniqueIds) -> dict[int, list[int]]:
        """Return the rows by their group of copies, in the order of their unique IDs."""
        if not len(rows):
            return {}
        first_copies = self._copies.first_copy[rows].tolist()
        groups = defaultdict(list)
        for _, group, row in sorted(
            zip(unique_ids(rows), first_copies, rows.tolist(), strict=True)
        ):
            groups[group].append(row)
        return groups

    def _choose(self, group: int, rows: list[int], decided: set[int]) -> list[int]:
        """Choose and return the representatives of an exceptional group of copies."""
        in_decisions = [row for row in rows if row in decided]
        if not in_decisions:
            # These copies conflict. Whatever is linked to one of them is linked to two that
            # conflict, so two do the work of all.
            chosen = rows[:2]
            self._stays_alone[rows] = True
        elif self._copies_match[group] and not self._copies_conflict[group]:
            chosen = in_decisions
        else:
            chosen = rows

        self._rank_in_group[rows] = np.arange(len(rows))
        self._representative[rows] = chosen[0]
        self._representative[chosen] = chosen
        return chosen


def _links_between_chosen(links: Links, chosen: dict[int, list[int]]) -> Links:
    """Repeat each link between groups of copies for every pair of their representatives."""
    repeats = []
    ends = zip(links.left.tolist(), links.right.tolist(), strict=True)
    for index, (left, right) in enumerate(ends):
        left_rows = chosen.get(left, [left])
        right_rows = chosen.get(right, [right])
        pairs = combinations(left_rows, 2) if left == right else product(left_rows, right_rows)
        repeats += [(index, *pair) for pair in pairs]
    return links.repeated(repeats)
