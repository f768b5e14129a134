"""This comparator reads the day, month and year of dates, which may be partial."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.wording import counted
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import Values, parse_numbers, share_part
from samewise.standardise.vocabulary import Element

DAY_MONTH_REVERSED = Outcome(
    "DayMonthReversed",
    "have day and month swapped",
    "3 December and 12 March of one year.",
    is_rare=True,
)
DAY_MONTH_MATCH = Outcome(
    "DayMonthMatch", "share day and month", "The day and the month are equal."
)
MONTH_YEAR_MATCH = Outcome(
    "MonthYearMatch", "share month and year", "The month and the year are equal."
)
DAY_YEAR_MATCH = Outcome("DayYearMatch", "share day and year", "The day and the year are equal.")
YEAR_MATCH = Outcome("YearMatch", "share their year", "The years are equal.")
DATE_COMPATIBLE = Outcome(
    "DateCompatible",
    "agree as far as both go",
    "One date lacks its day or its month, and the rest is equal: 1980 and 3 May 1980.",
)

_PATTERN = r"^(?P<year>\d{4})(?:-(?P<month>\d\d)(?:-(?P<day>\d\d))?)?$"
_EPOCH_YEAR = 1970
_REVERSED_PERCENT = 90
_COMPATIBLE_PERCENT = 80
_TWO_PARTS_PERCENT = 70


class DateComparator(Comparator):
    """Besides its outcomes, this comparator takes a number of days or a percentage."""

    def are_within(self, count: int, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether each pair is two complete dates, at most `count` days apart."""
        dates = values.fact(_dates)
        days_apart = abs(dates.epoch_day[left] - dates.epoch_day[right])
        return (days_apart <= count) & dates.is_complete[left] & dates.is_complete[right]

    def similarities(self, values: Values, left: Ints, right: Ints) -> Floats:
        """Return a percentage for each pair, by how easily one date is written for the other."""
        shares_two_parts = _share_day_and_month(values, left, right)
        shares_two_parts |= _share_month_and_year(values, left, right)
        shares_two_parts |= _share_day_and_year(values, left, right)

        # Each grade overwrites the lower ones.
        percents = np.zeros(len(left))
        percents[shares_two_parts] = _TWO_PARTS_PERCENT
        percents[_are_compatible(values, left, right)] = _COMPATIBLE_PERCENT
        percents[_day_month_reversed(values, left, right)] = _REVERSED_PERCENT
        percents[left == right] = 100
        return percents

    def count_phrase(self, count: int, element: Element) -> str:
        """Return a phrase such as "are within 3 days of each other"."""
        return f"are within {counted(count, 'day')} of each other"


class _Dates(NamedTuple):
    """These are the parts of each value. A part that is missing is 0."""

    year: Ints
    month: Ints
    day: Ints
    is_complete: Bools
    # This counts days from 1 January 1970. It means nothing unless the date is complete.
    epoch_day: Ints


def _dates(values: Values) -> _Dates:
    parts = pc.extract_regex(values.texts, _PATTERN).flatten()
    year, month, day = (parse_numbers(digits, missing=0) for digits in parts)
    is_complete = (year > 0) & (month > 0) & (month <= 12) & (day > 0)

    # numpy's calendar turns a count of months since the epoch into a count of days.
    epoch_month = (year - _EPOCH_YEAR) * 12 + month - 1
    first_of_month = epoch_month.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return _Dates(year, month, day, is_complete, first_of_month + day - 1)


def _day_month_reversed(values: Values, left: Ints, right: Ints) -> Bools:
    dates = values.fact(_dates)
    day = dates.day[left]
    month = dates.month[left]
    are_swapped = (day == dates.month[right]) & (month == dates.day[right])
    return are_swapped & (day != 0) & (month != 0) & share_part(dates.year, left, right)


def _share_day_and_month(values: Values, left: Ints, right: Ints) -> Bools:
    dates = values.fact(_dates)
    return share_part(dates.day, left, right) & share_part(dates.month, left, right)


def _share_month_and_year(values: Values, left: Ints, right: Ints) -> Bools:
    dates = values.fact(_dates)
    return share_part(dates.month, left, right) & share_part(dates.year, left, right)


def _share_day_and_year(values: Values, left: Ints, right: Ints) -> Bools:
    dates = values.fact(_dates)
    return share_part(dates.day, left, right) & share_part(dates.year, left, right)


def _share_year(values: Values, left: Ints, right: Ints) -> Bools:
    return share_part(values.fact(_dates).year, left, right)


def _are_compatible(values: Values, left: Ints, right: Ints) -> Bools:
    dates = values.fact(_dates)
    compatible = share_part(dates.year, left, right)
    compatible &= (dates.day[left] == 0) | (dates.day[right] == 0)
    lacks_month = (dates.month[left] == 0) | (dates.month[right] == 0)
    return compatible & (lacks_month | share_part(dates.month, left, right))


DATE_COMPARE = DateComparator(
    "DateCompare",
    "parts of a date",
    f"Compares days, months and years. Dates are {_REVERSED_PERCENT}% alike with day and month "
    f"swapped, {_COMPATIBLE_PERCENT}% if one is a part of the other, and {_TWO_PARTS_PERCENT}% "
    "with one part wrong.",
    own_outcomes={
        DAY_MONTH_REVERSED: _day_month_reversed,
        DAY_MONTH_MATCH: _share_day_and_month,
        MONTH_YEAR_MATCH: _share_month_and_year,
        DAY_YEAR_MATCH: _share_day_and_year,
        YEAR_MATCH: _share_year,
        DATE_COMPATIBLE: _are_compatible,
    },
    counts="days apart",
    slider_maximum=366,
    takes_percent=True,
    in_scenarios=True,
    elements=(Element.DATE,),
)
