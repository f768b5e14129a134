"""This comparator reads values as numbers, and asks how far apart they are."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Floats, Ints
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import AtLeast, Outcome, Result, Tolerance, plain_number
from samewise.rules.comparators.values import Values
from samewise.standardise.vocabulary import Element

_IGNORED_SIGNS = r"[\p{Sc}%' ]"
# Currencies that are written in letters, as they are once folded: Kč is KC. The short ones count
# only after the number, because FR123 and KR123 are codes.
_CURRENCY_CODES = "EUR|GBP|USD|CHF|CZK|PLN|HUF|RON|SEK|NOK|DKK|CAD|AUD|NZD"
_CURRENCY_WORDS = rf"^(?:{_CURRENCY_CODES}) | ?(?:{_CURRENCY_CODES}|KC|ZL|KR|FT|LEI)\.?$"
# 1234,- is a whole amount.
_NO_CENTS = r"[.,]-+$"
# Such as 1,234.5 and 12,34,567. So 1,234 is a thousand and more, but 0,234 and 1,23 are fractions.
_WITH_DECIMAL_POINT = r"^[-+]?(([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d+)(\.\d+)?|\.\d+)$"
# Such as 1.234,5 and 1.234.567.
_WITH_DECIMAL_COMMA = r"^[-+]?([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?$"
# A float cannot tell larger whole numbers apart.
_LARGEST = 1e15
# This many of a float's last places are allowed for, so that 1.1 and 1.0 are within 0.1.
_SLACK = 2
# Unequal numbers stay clearly below 100%, however long they are.
_MOST_ALIKE_IF_UNEQUAL = 100 - 1e-5


class NumberComparator(Comparator):
    """A value that is not a number is like only the same text."""

    def holds(self, result: Result, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether the result holds for each pair of codes."""
        if not isinstance(result, Tolerance):
            return super().holds(result, values, left, right)
        gap, larger = _gap_and_larger(values, left, right)
        is_near = gap <= result.amount + _SLACK * np.spacing(larger)
        return is_near | (left == right)

    def are_same(self, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether each pair is one number, however it is written."""
        numbers = values.fact(_numbers)
        return (left == right) | (numbers[left] == numbers[right])

    def similarities(self, values: Values, left: Ints, right: Ints) -> Floats:
        """Return the smaller number of each pair as a percentage of the larger."""
        gap, larger = _gap_and_larger(values, left, right)
        shortfall = np.divide(gap, larger, out=np.ones(len(gap)), where=larger > 0)
        percents = np.clip(100 - 100 * shortfall, 0, _MOST_ALIKE_IF_UNEQUAL)
        return np.where(self.are_same(values, left, right), 100.0, percents)

    def phrase(self, result: Result, element: Element) -> str:
        """Return a phrase such as "are within 0.5 of each other"."""
        if isinstance(result, Tolerance):
            return f"are within {result} of each other"
        if result in (Outcome.EXACT_MATCH, AtLeast(100)):
            return "are the same number"
        if isinstance(result, AtLeast):
            return f"are within {plain_number(round(100 - result.percent, 9))}% of each other"
        return super().phrase(result, element)


def _gap_and_larger(values: Values, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """Return how far apart each pair is, and the size of its larger number."""
    numbers = values.fact(_numbers)
    gap = abs(numbers[left] - numbers[right])
    return gap, np.maximum(abs(numbers[left]), abs(numbers[right]))


def _numbers(values: Values) -> Floats:
    """Return each value as a number, or NaN if it is not one. No comparison holds for NaN."""
    texts = values.texts
    for ignored in (_CURRENCY_WORDS, _IGNORED_SIGNS, _NO_CENTS):
        texts = pc.replace_substring_regex(texts, ignored, "")

    by_point = pc.replace_substring(texts, ",", "")
    by_comma = pc.replace_substring(pc.replace_substring(texts, ".", ""), ",", ".")

    digits = pc.if_else(pc.match_substring_regex(texts, _WITH_DECIMAL_COMMA), by_comma, None)
    digits = pc.if_else(pc.match_substring_regex(texts, _WITH_DECIMAL_POINT), by_point, digits)
    numbers = pc.ascii_ltrim(digits, "+").cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(abs(numbers) < _LARGEST, numbers, np.nan)


NUMBER_COMPARE = NumberComparator(
    "NumberCompare",
    "numbers within a tolerance",
    "Reads values such as £1,234.50 and 1234,5 as numbers. "
    "The percentage is the smaller number's share of the larger.",
    takes_tolerance=True,
    takes_percent=True,
    in_scenarios=True,
    compares_text=False,
)
