"""A comparator for small numbers, since two lists seldom give one person the same age."""

from __future__ import annotations

import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import Values, parse_numbers

_MOST_YEARS_APART = 5
_NO_NUMBER = -1

NEAR_AGES = Outcome("NearAges", "are near", "Both are small numbers, a few apart: 41 and 44.")


def _ages(values: Values) -> Ints:
    [digits] = pc.extract_regex(values.texts, r"^(?P<age>\d{1,3})$").flatten()
    return parse_numbers(digits, missing=_NO_NUMBER)


def _are_near(values: Values, left: Ints, right: Ints) -> Bools:
    ages = values.fact(_ages)
    left_age = ages.take(left)
    right_age = ages.take(right)
    are_numbers = (left_age != _NO_NUMBER) & (right_age != _NO_NUMBER)
    return are_numbers & (abs(left_age - right_age) <= _MOST_YEARS_APART)


AGE_COMPARE = Comparator(
    "AgeCompare", "ages", "Compares small numbers.", own_outcomes={NEAR_AGES: _are_near}
)
