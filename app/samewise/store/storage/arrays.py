"""Set operations and look-ups on arrays of integers."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, find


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
