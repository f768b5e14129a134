"""Listing the pairs of records that are rightly joined, wrongly joined or missed.

One large cluster can hold millions of pairs, so a list is an even sample when it would be long.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, run_lengths, starts_run
from samewise.evaluate.labels import Labels


class RowPairs(NamedTuple):
    """Some pairs of records, as two arrays of rows."""

    left: Ints
    right: Ints

    @staticmethod
    def concat(parts: Sequence[RowPairs]) -> RowPairs:
        """Return the pairs of all the parts, in order."""
        no_rows = np.empty(0, np.int64)
        left = np.concatenate([no_rows, *(part.left for part in parts)])
        right = np.concatenate([no_rows, *(part.right for part in parts)])
        return RowPairs(left, right)

    @property
    def size(self) -> int:
        """The number of pairs."""
        return len(self.left)

    def take(self, chosen: Ints | Bools) -> RowPairs:
        """Return the pairs that some indexes or a mask choose."""
        return RowPairs(self.left[chosen], self.right[chosen])


def wrong_pairs(labels: Labels, clusters: Ints, limit: int) -> RowPairs:
    """Return the pairs that are joined but labelled different, or about `limit` of them."""
    rows = np.flatnonzero(labels.entities)
    by_entity, total = pairs_across(rows, clusters[rows], labels.entities[rows], limit)
    pairs = labels.labelled_pairs
    chosen = ~pairs.same & (clusters[pairs.left] == clusters[pairs.right])
    return _with_labelled_pairs(labels, by_entity, total, chosen, limit)


def missed_pairs(labels: Labels, clusters: Ints, limit: int) -> RowPairs:
    """Return the pairs that are apart but labelled the same, or about `limit` of them."""
    rows = np.flatnonzero(labels.entities)
    by_entity, total = pairs_across(rows, labels.entities[rows], clusters[rows], limit)
    pairs = labels.labelled_pairs
    chosen = pairs.same & (clusters[pairs.left] != clusters[pairs.right])
    return _with_labelled_pairs(labels, by_entity, total, chosen, limit)


def right_pairs(labels: Labels, clusters: Ints, limit: int) -> RowPairs:
    """Return the pairs that are joined and labelled the same, or about `limit` of them."""
    rows = np.flatnonzero(labels.entities)
    entity_and_cluster = (labels.entities[rows].astype(np.int64) << 32) | clusters[rows]
    by_entity, total = pairs_across(rows, entity_and_cluster, rows, limit)
    pairs = labels.labelled_pairs
    chosen = pairs.same & (clusters[pairs.left] == clusters[pairs.right])
    return _with_labelled_pairs(labels, by_entity, total, chosen, limit)


def evenly_spaced(total: int, limit: int) -> Ints:
    """Return at most `limit` indexes below `total`, spread evenly."""
    count = min(total, limit)
    return (np.arange(count) * (total / max(count, 1))).astype(np.int64)


def pairs_across(
    rows: Ints, wholes: Ints | Hashes, parts: Ints, limit: int
) -> tuple[RowPairs, int]:
    """Return up to `limit` pairs of rows with one whole and different parts, and their number."""
    if not len(rows):
        return RowPairs(rows, rows), 0
    order = np.lexsort((parts, wholes))
    starts_whole = starts_run(wholes[order])
    part_ends = _run_ends(starts_whole | starts_run(parts[order]))

    # In this order, a row pairs with those from the end of its part to the end of its whole.
    # That gives every pair a number, so a sample needs no list of them all.
    partner_counts = _run_ends(starts_whole) - part_ends
    pairs_so_far = partner_counts.cumsum()
    total = int(pairs_so_far[-1])
    numbers = evenly_spaced(total, limit)
    left = np.searchsorted(pairs_so_far, numbers, "right")
    right = part_ends[left] + numbers - (pairs_so_far[left] - partner_counts[left])
    return RowPairs(rows[order[left]], rows[order[right]]), total


def _run_ends(is_start: Bools) -> Ints:
    """Return for each position the end of the run that it is in."""
    starts = np.flatnonzero(is_start)
    lengths = run_lengths(starts, len(is_start)).astype(np.int64)
    return (starts + lengths).repeat(lengths)


def _with_labelled_pairs(
    labels: Labels, by_entity: RowPairs, total: int, chosen: Bools, limit: int
) -> RowPairs:
    """Drop the pairs that have labels of their own, and add the chosen ones of those."""
    own = RowPairs(labels.labelled_pairs.left, labels.labelled_pairs.right).take(chosen)
    # Both lists are thinned alike, so that the sample stays even.
    sampled_share = by_entity.size / total if total else 1.0
    own = own.take(evenly_spaced(own.size, min(limit, int(np.ceil(own.size * sampled_share)))))

    others = by_entity.take(~labels.has_own_label(*by_entity))
    return RowPairs.concat([others, own])
