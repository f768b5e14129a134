"""Set operations and look-ups on arrays of integers."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, find


def is_in(values: Ints | Hashes, others: Ints | Hashes) -> Bools:
    """`np.isin`, at a fraction of its fixed cost."""
    return find(np.sort(others), values)[1]


def union(*parts: Ints) -> Ints:
    return distinct(np.concatenate(parts))


def runs_of(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Where each wanted value starts in a sorted array, and how often it stands there."""
    starts = ordered.searchsorted(wanted)
    return starts, ordered.searchsorted(wanted, "right") - starts
