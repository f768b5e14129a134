"""Set operations and look-ups on arrays of integers."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, find, spread

_KEYS_WORTH_NARROWING = 256


def is_in(values: Ints | Hashes, others: Ints | Hashes) -> Bools:
    """Return a mask of the values that are in `others`.

    This is `np.isin` at a fraction of its fixed cost, which matters on the short arrays of a
    single change.
    """
    _, found = find(np.sort(others), values)
    return found


def union(*arrays: Ints) -> Ints:
    """Return the distinct values of all the arrays, in ascending order."""
    return distinct(np.concatenate(arrays))


def runs_of(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Return where each wanted value starts in a sorted array, and how often it occurs there."""
    starts = ordered.searchsorted(wanted)
    ends = ordered.searchsorted(wanted, "right")
    return starts, ends - starts


def indices_of(ordered: Ints, wanted: Ints) -> Ints:
    """Return where a sorted array has any of the wanted values, which are sorted and distinct."""
    if len(wanted) > _KEYS_WORTH_NARROWING and len(ordered):
        # Values outside the array's range need no binary search of their own.
        start = wanted.searchsorted(ordered[0])
        end = wanted.searchsorted(ordered[-1], "right")
        wanted = wanted[start:end]
    starts, lengths = runs_of(ordered, wanted)
    return spread(starts, lengths)
