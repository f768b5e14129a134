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

# Each row is compared with at most this many of the rows that follow it in its sorted group.
_WINDOW = 30
_SHORTEST_WITH_ONE_TYPO = 4
_SHORTEST_WITH_TWO_TYPOS = 7


class Agreement(IntEnum):
    """This is how far two values agree. Other evidence can outweigh a doubt, but not a conflict."""

    CONFLICT = 0
    DOUBTFUL = 1
    UNKNOWN = 2
    WEAK = 3
    STRONG = 4


class Pairs:
    """These are the pairs of rows to compare within each group.

    Rows that are equal in all the columns share one of the `first_labels`, and only one of them is
    compared. Pairs come from the sorted neighbourhood method, which in all but a large group gives
    every pair.
    """

    def __init__(
        self, groups: Ints, sorted_by: Sequence[TextColumn], others: Sequence[TextColumn]
    ) -> None:
        distinct_rows, self.first_labels = _distinct_rows(groups, [*sorted_by, *others])

        # np.lexsort sorts by its last key first, so the columns are given in reverse.
        ranks = [
            pc.rank(column.values).to_numpy()[column.codes[distinct_rows]] for column in sorted_by
        ]
        rows = distinct_rows[np.lexsort((*reversed(ranks), groups[distinct_rows]))]

        starts = np.flatnonzero(starts_run(groups[rows]))
        sizes = run_lengths(starts, len(rows))
        places = np.arange(len(rows))
        group_ends = (starts + sizes).repeat(sizes)
        followers = np.minimum(group_ends - places - 1, _WINDOW)

        self.left: Ints = rows.repeat(followers)
        self.right: Ints = rows[spread(places + 1, followers)]
        # In a large group, the pair that would contradict a join may never be compared.
        self.in_large_group: Bools = (sizes > _WINDOW + 1).repeat(sizes).repeat(followers)

    def __len__(self) -> int:
        return len(self.left)

    def join(self, labels: Ints, agreeing: Bools, conflicting: Bools) -> Ints:
        """Return the labels with the agreeing pairs joined, unless those pairs also conflict.

        A set of joins that would bring a conflicting pair together is refused whole, since
        nothing shows which of them is the wrong one.
        """
        agreeing = agreeing & ~conflicting
        if not agreeing.any():
            return labels
        joined = connect(labels, self.left[agreeing], self.right[agreeing])

        left = self.left[conflicting]
        right = self.right[conflicting]
        brought_together = (joined[left] == joined[right]) & (labels[left] != labels[right])
        is_refused = np.zeros(len(joined), bool)
        is_refused[joined[left[brought_together]]] = True
        return np.where(is_refused[joined], labels, joined)

    def both(self, marked: Bools) -> Bools:
        """Mark the pairs whose two rows are both marked."""
        return marked[self.left] & marked[self.right]

    def only_one(self, marked: Bools) -> Bools:
        """Mark the pairs of which one row is marked and the other is not."""
        return marked[self.left] ^ marked[self.right]

    def alike(self, labels: Ints | Bools) -> Bools:
        """Mark the pairs whose two rows have the same label."""
        return labels[self.left] == labels[self.right]

    def equal(self, column: TextColumn) -> Bools:
        """Mark the pairs that have the same value, which is not blank."""
        return self.both(column.populated) & self.alike(column.codes)

    def differ(self, column: TextColumn) -> Bools:
        """Mark the pairs that have two different values, neither of them blank."""
        return self.both(column.populated) & ~self.alike(column.codes)

    def agreement(
        self,
        column: TextColumn,
        compare: Callable[[str, str], Agreement],
        among: Bools | bool = True,
    ) -> Ints:
        """Return each pair's agreement, calling `compare` once for each two different values.

        Different values are compared only `among` the marked pairs, and are otherwise UNKNOWN.
        """
        agreements = np.full(len(self), Agreement.UNKNOWN, np.int8)
        agreements[self.equal(column)] = Agreement.STRONG

        # Two codes are packed into one number, so that np.unique can find the distinct pairs.
        differing = np.flatnonzero(self.differ(column) & among)
        left_codes = column.codes[self.left[differing]].astype(np.int64)
        packed = left_codes * len(column.values) + column.codes[self.right[differing]]
        distinct, inverse = np.unique(packed, return_inverse=True)
        left_codes, right_codes = np.divmod(distinct, len(column.values))

        left_values = column.values.take(left_codes).to_pylist()
        right_values = column.values.take(right_codes).to_pylist()
        compared = np.array(list(map(compare, left_values, right_values)), np.int8)
        agreements[differing] = compared[inverse]
        return agreements


def is_typo(first: str, second: str) -> bool:
    """Return whether two words are as close as a slip in typing would leave them."""
    length = max(len(first), len(second))
    distance = OSA.distance(first, second)
    if length >= _SHORTEST_WITH_TWO_TYPOS:
        return distance <= 2
    if length >= _SHORTEST_WITH_ONE_TYPO:
        return distance <= 1
    # In a very short word, only two letters that have changed places count as a slip.
    return distance <= 1 and sorted(first) == sorted(second)


def compare_words(first: str, second: str) -> Agreement:
    """Compare two surnames or place names, either of which may have words that the other lacks."""
    if is_typo(first.replace(" ", ""), second.replace(" ", "")):
        return Agreement.STRONG

    first_words = set(first.replace("-", " ").split())
    second_words = set(second.replace("-", " ").split())
    if first_words <= second_words or second_words <= first_words:
        return Agreement.STRONG
    return Agreement.DOUBTFUL


def _distinct_rows(groups: Ints, columns: Sequence[TextColumn]) -> tuple[Ints, Ints]:
    """Return the first of each set of equal rows in a group, and for each row its set's first."""
    fingerprints = mix(groups.astype(np.uint64))
    for column in columns:
        if not column.is_blank:
            fingerprints = combine(fingerprints, column.hashes[column.codes])

    _, firsts, inverse = np.unique(fingerprints, return_index=True, return_inverse=True)
    return firsts, firsts[inverse]
