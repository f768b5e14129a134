"""Array types, and a few operations on sorted arrays that numpy lacks.

A run is a stretch of equal values that stand next to each other.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Hashes: TypeAlias = NDArray[np.uint64]


def starts_run(ordered: NDArray[Any]) -> Bools:
    """Return a mask that is true at the first value of each run."""
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def run_lengths(starts: Ints, total: int) -> Ints:
    """Return the length of each run, given where each starts and the length of the array."""
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    # The last run ends with the array. Slices, unlike indices, also work when there is no run.
    lengths[-1:] = total - starts[-1:]
    return lengths


def spread(starts: Ints, lengths: Ints) -> Ints:
    """Return several ranges joined into one array.

    Starts [10, 20] with lengths [3, 2] give [10, 11, 12, 20, 21].
    """
    ends = np.cumsum(lengths)
    total = ends[-1] if len(ends) else 0
    # Count through the whole result, then shift each range from its place there to its own start.
    shifts = starts - (ends - lengths)
    return np.arange(total) + np.repeat(shifts, lengths)


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Return the distinct values in order. This is much faster than `np.unique` on integers."""
    ordered = np.sort(values)
    return ordered[starts_run(ordered)]


def find(ordered: NDArray[Any], wanted: NDArray[Any]) -> tuple[Ints, Bools]:
    """Look values up in a sorted array by binary search.

    Return the index of each wanted value, and a mask of those that were found. The index of a
    value that was not found is valid, but means nothing.
    """
    if not len(ordered):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    places = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return places, ordered[places] == wanted
