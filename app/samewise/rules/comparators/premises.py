"""This comparator reads house and flat numbers, such as 7, 7A and 7-11."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import Values, parse_numbers
from samewise.standardise.vocabulary import Element

NUMBER_MATCH_WITH_TRAILING_ALPHA = Outcome(
    "NumberMatchWithTrailingAlpha",
    "differ only by an added letter",
    "7 and 7A.",
    denial="do not differ merely by an added letter",
)
NUMBER_MATCH_WITH_DIFFERING_ALPHA = Outcome(
    "NumberMatchWithDifferingAlpha",
    "differ only in their letter",
    "7A and 7B.",
    denial="do not differ merely in their letter",
)
START_MATCH = Outcome("StartMatch", "start at the same number", "7-11 and 7.")
END_MATCH = Outcome("EndMatch", "end at the same number", "7-11 and 11.")
ENCAPSULATED = Outcome("Encapsulated", "lie one within the other", "7-11 and 9.")
OVERLAPPED = Outcome("Overlapped", "overlap", "7-11 and 9-13.")

_PATTERN = r"^(?P<low>\d{1,9}) ?(?P<letters>[A-Z]{0,2})(?: ?- ?(?P<high>\d{1,9})[A-Z]?)?$"
_NO_NUMBER = -1


class _Premises(NamedTuple):
    """Each value is read as a range, so 7 is 7 to 7. `letters` is 0 where there are none."""

    low: Ints
    high: Ints
    letters: Ints


def _premises(values: Values) -> _Premises:
    low_digits, letters, high_digits = pc.extract_regex(values.texts, _PATTERN).flatten()
    low = parse_numbers(low_digits, missing=_NO_NUMBER)
    high = parse_numbers(high_digits, missing=_NO_NUMBER)

    # "112-14" is short for 112 to 114: the second number replaces the last digits of the first.
    is_abbreviated = (high != _NO_NUMBER) & (high < low)
    scale = 10 ** pc.utf8_length(high_digits).fill_null(0).to_numpy().astype(np.int64)
    high = np.where(is_abbreviated, low - low % scale + high, high)
    return _Premises(low, np.maximum(low, high), TextColumn.encode(letters).codes)


def _differ_only_in_letters(values: Values, left: Ints, right: Ints, *, both_have: bool) -> Bools:
    """Return whether each pair is one number, with letters that differ on both or on only one."""
    low, high, letters = values.fact(_premises)
    number = low.take(left)
    same_number = (number != _NO_NUMBER) & (number == low[right])
    neither_is_range = (number == high[left]) & (number == high[right])

    left_letters = letters.take(left)
    right_letters = letters.take(right)
    both_lettered = (left_letters != 0) & (right_letters != 0)
    letters_fit = (left_letters != right_letters) & (both_lettered == both_have)
    return same_number & neither_is_range & letters_fit


class _Range(NamedTuple):
    """This is one side's lowest and highest number, for each pair."""

    low: Ints
    high: Ints


def _ranges_are(
    relation: Callable[[_Range, _Range], Bools], values: Values, left: Ints, right: Ints
) -> Bools:
    """Return whether the relation holds for each pair of numbers, one or both being a range."""
    premises = values.fact(_premises)
    first = _Range(premises.low[left], premises.high[left])
    second = _Range(premises.low[right], premises.high[right])
    both_are_numbers = (first.low != _NO_NUMBER) & (second.low != _NO_NUMBER)
    either_is_range = (first.low < first.high) | (second.low < second.high)
    return both_are_numbers & either_is_range & relation(first, second)


def _starting_together(first: _Range, second: _Range) -> Bools:
    return first.low == second.low


def _ending_together(first: _Range, second: _Range) -> Bools:
    return first.high == second.high


def _nested(first: _Range, second: _Range) -> Bools:
    first_holds_second = (first.low <= second.low) & (second.high <= first.high)
    second_holds_first = (second.low <= first.low) & (first.high <= second.high)
    return first_holds_second | second_holds_first


def _overlapping(first: _Range, second: _Range) -> Bools:
    return (first.low <= second.high) & (second.low <= first.high)


_NUMBER_ELEMENTS = [element for element in Element if element.endswith("_Number")]

PREMISE_COMPARE = Comparator(
    "PremiseCompare",
    "house numbers and ranges",
    "Compares numbers that may carry a letter or be a range.",
    own_outcomes={
        NUMBER_MATCH_WITH_TRAILING_ALPHA: partial(_differ_only_in_letters, both_have=False),
        NUMBER_MATCH_WITH_DIFFERING_ALPHA: partial(_differ_only_in_letters, both_have=True),
        START_MATCH: partial(_ranges_are, _starting_together),
        END_MATCH: partial(_ranges_are, _ending_together),
        ENCAPSULATED: partial(_ranges_are, _nested),
        OVERLAPPED: partial(_ranges_are, _overlapping),
    },
    elements=(*_NUMBER_ELEMENTS, Element.GENERIC_STRING),
)
