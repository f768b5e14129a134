"""Dividing a merged group into the rows that stand for one thing, such as one person."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from samewise.core.arrays import Bools, Ints, run_lengths, spread, starts_run
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, mix
from samewise.matching.clustering.links import connect

_WINDOW = 30
_SHORTEST_WITH_ONE_TYPO = 4
_SHORTEST_WITH_TWO_TYPOS = 7


class Agreement(IntEnum):
    """How far two values agree. Doubtful ones differ, but other evidence can outweigh that."""

    CONFLICT = 0
    DOUBTFUL = 1
    UNKNOWN = 2
    WEAK = 3
    STRONG = 4


class Subgroups:
    """The pairs of rows to compare within each group, and the subgroups that they have formed.

    Rows that are equal in all the columns begin together, and one of them is compared. Pairs come
    from the sorted neighbourhood method, which in all but a large group gives every pair.
    """

    def __init__(
        self, groups: Ints, sorted_by: Sequence[TextColumn], others: Sequence[TextColumn]
    ) -> None:
        fingerprints = mix(groups.astype(np.uint64))
        for column in (*sorted_by, *others):
            if not column.is_blank:
                fingerprints = combine(fingerprints, column.hashes[column.codes])
        _, firsts, inverse = np.unique(fingerprints, return_index=True, return_inverse=True)
        self.labels: Ints = firsts[inverse]

        ranks = [pc.rank(column.values).to_numpy()[column.codes[firsts]] for column in sorted_by]
        rows = firsts[np.lexsort((*reversed(ranks), groups[firsts]))]
        starts = np.flatnonzero(starts_run(groups[rows]))
        sizes = run_lengths(starts, len(rows))
        places = np.arange(len(rows))
        followers = np.minimum((starts + sizes).repeat(sizes) - places - 1, _WINDOW)
        self.left: Ints = rows.repeat(followers)
        self.right: Ints = rows[spread(places + 1, followers)]
        self.in_large_group: Bools = (sizes > _WINDOW + 1).repeat(sizes).repeat(followers)

    def join(self, agreeing: Bools, conflicting: Bools) -> None:
        """Join the agreeing pairs, except where that would bring a conflicting pair together."""
        joined = connect(self.labels, self.left[agreeing], self.right[agreeing])
        left = self.left[conflicting]
        right = self.right[conflicting]
        brought_together = (joined[left] == joined[right]) & (
            self.labels[left] != self.labels[right]
        )
        refused = np.zeros(len(joined), bool)
        refused[joined[left[brought_together]]] = True
        self.labels = np.where(refused[joined], self.labels, joined)

    def both(self, rows: Bools) -> Bools:
        """Mark the pairs whose two rows are both marked."""
        return rows[self.left] & rows[self.right]

    def equal(self, column: TextColumn) -> Bools:
        """Mark the pairs that have the same value, which is not blank."""
        return self.both(column.populated) & (column.codes[self.left] == column.codes[self.right])

    def differ(self, column: TextColumn) -> Bools:
        """Mark the pairs that have two different values, neither of them blank."""
        return self.both(column.populated) & (column.codes[self.left] != column.codes[self.right])

    def agreement(self, column: TextColumn, compare: Callable[[str, str], Agreement]) -> Ints:
        """Return each pair's agreement, calling `compare` once for each two different values."""
        grades = np.full(len(self.left), Agreement.UNKNOWN, np.int8)
        grades[self.equal(column)] = Agreement.STRONG

        differing = np.flatnonzero(self.differ(column))
        left_codes = column.codes[self.left[differing]].astype(np.int64)
        right_codes = column.codes[self.right[differing]]
        pairs, inverse = np.unique(
            left_codes * len(column.values) + right_codes, return_inverse=True
        )
        sides = [
            column.values.take(codes).to_pylist() for codes in np.divmod(pairs, len(column.values))
        ]
        grades[differing] = np.array(list(map(compare, *sides)), np.int8)[inverse]
        return grades


def is_typo(first: str, second: str) -> bool:
    """Return whether two words are as close as a slip in typing would leave them."""
    length = max(len(first), len(second))
    distance = OSA.distance(first, second)
    if length >= _SHORTEST_WITH_TWO_TYPOS:
        return distance <= 2
    return distance <= 1 and (length >= _SHORTEST_WITH_ONE_TYPO or sorted(first) == sorted(second))


def compare_words(first: str, second: str) -> Agreement:
    """Compare two surnames or place names, either of which may have words that the other lacks."""
    if is_typo(first.replace(" ", ""), second.replace(" ", "")):
        return Agreement.STRONG
    first_words = set(first.replace("-", " ").split())
    second_words = set(second.replace("-", " ").split())
    if first_words <= second_words or second_words <= first_words:
        return Agreement.STRONG
    return Agreement.DOUBTFUL
