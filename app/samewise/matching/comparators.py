"""This is the former home of `Comparator.similarities`."""

from samewise.arrays import Floats, Ints
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.values import Values


def similarities(comparator: Comparator, values: Values, left: Ints, right: Ints) -> Floats:
    """Return how alike each pair is, from 0 to 100."""
    return comparator.similarities(values, left, right)
