"""Probability distributions over the cells of a field."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from samewise.approaches.automated.people.fields import BLANK
from samewise.core.arrays import Floats

# Dividing by at least this avoids dividing by zero.
TINY = 1e-300


def marginal(table: Floats, axis: int) -> Floats:
    """Sum a table over every axis but one."""
    return table.sum(axis=tuple(other for other in range(table.ndim) if other != axis))


def joint_distribution(marginals: Sequence[Floats]) -> Floats:
    """Return the distribution over a field's cells if its comparisons are independent."""
    return normalised(reduce(np.multiply.outer, marginals).ravel())


def normalised(counts: Floats) -> Floats:
    """Return each cell's share of the counts, leaving out the blank cell, whose share is 0."""
    counts = counts.astype(float)
    counts[..., BLANK] = 0
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), TINY)
