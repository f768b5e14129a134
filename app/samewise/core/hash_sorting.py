"""Fast, stable sorting of 64-bit hashes, which brings equal hashes together."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Hashes, Ints, run_lengths, starts_run


def sorted_hashes(hashes: Hashes) -> tuple[Ints, Hashes]:
    """Return the indices that sort the hashes, and the sorted hashes. The sort is stable."""
    # numpy sorts values several times as fast as it finds their order. So the low bits of each
    # hash are replaced with its index, and the indices are read back after a plain sort.
    index_mask = np.uint64((1 << len(hashes).bit_length()) - 1)
    packed = hashes & ~index_mask
    packed |= np.arange(len(hashes), dtype=np.uint32)
    packed.sort()
    packed &= index_mask
    order = packed.view(np.int64)
    ordered = hashes.take(order)

    # Hashes that differ only in those low bits may still be out of order. They are few, and a
    # stable sort is quick on an array that is nearly sorted.
    if (ordered[1:] < ordered[:-1]).any():
        correction = np.argsort(ordered, kind="stable")
        moved = np.flatnonzero(correction != np.arange(len(correction), dtype=np.int32))
        order[moved] = order[correction[moved]]
        ordered[moved] = ordered[correction[moved]]
    return order, ordered


def hash_order(hashes: Hashes) -> Ints:
    """Return the indices that sort the hashes. Equal hashes keep their order."""
    return sorted_hashes(hashes)[0]


def first_occurrences(hashes: Hashes) -> Ints:
    """Return, for each hash, the lowest index at which that hash occurs."""
    order, hashes = sorted_hashes(hashes)
    # The sort is stable, so each run of equal hashes starts with its lowest index.
    starts = np.flatnonzero(starts_run(hashes))
    first = np.empty(len(order), np.int32)
    first[order] = order.take(starts).repeat(run_lengths(starts, len(order)))
    return first
