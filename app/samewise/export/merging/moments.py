"""Dates and times that are written as text, read as instants so that the newest can be told."""

from __future__ import annotations

from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.matching.completeness import filled
from samewise.matching.prepared import Context
from samewise.standardise.dates import date_texts, day_first_by_values, day_first_in, iso_date
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import Kind
from samewise.standardise.placeholders import Screen
from samewise.standardise.texts import blanked, to_bools

_SECOND = 1000
_MINUTE = 60 * _SECOND
_HOUR = 60 * _MINUTE
DAY = 24 * _HOUR
_UNIX_EPOCH = date(1970, 1, 1).toordinal() * DAY
_ROWS_THAT_USUALLY_SETTLE_DATE_ORDER = 10_000

_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?:(?P<half>[AP])\.?M\b\.?)?"
    r" ?(?P<zone>[A-Z]{1,4}\b)? ?(?:(?P<sign>[+-])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?"
)
_COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)(?:T|)(\d\d)(\d\d)(\d\d)?(Z|[+-]\d{4})?$"
# Seconds, milliseconds or microseconds. Either way, the first nine or ten digits are the seconds.
_UNIX = r"^(?P<seconds>[1-9]\d{8,9}?)(?:(?P<thousandths>\d{3})(?:\d{3})?)?(?P<fraction>\.\d+)?$"
_EXCEL_TIME = r"^[0-5]\d{4}(?P<fraction>\.\d+)$"
_ZONE_NAME_IN_BRACKETS = r" \([A-Z ]+\)$"
# Hours ahead of UTC. IST and CST are left out, because each names several zones.
_ZONES = {
    "": 0,
    "Z": 0,
    "UT": 0,
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "BST": 1,
    "WEST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "SAST": 2,
    "SGT": 8,
    "HKT": 8,
    "JST": 9,
    "KST": 9,
    "AWST": 8,
    "ACST": 9.5,
    "ACDT": 10.5,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "AKST": -9,
    "AKDT": -8,
    "HST": -10,
}
_LOCAL_ZONES: dict[str, dict[str, float]] = {
    "USA": {"CST": -6},
    "CAN": {"CST": -6},
    "CHN": {"CST": 8},
    "IND": {"IST": 5.5},
    "IRL": {"IST": 1},
}


class Moments(NamedTuple):
    """For each cell, milliseconds in UTC since the year 1, or 0 if it is blank or `unreadable`.

    A time that names no zone is taken as UTC. `guessed` marks dates such as 03/04/2024 in a column
    that never shows whether the day or the month comes first; they follow the country's habit.
    """

    instants: Ints
    zoned: Bools
    unreadable: Bools
    guessed: Bools


def read_moments(cells: pa.StringArray, whole_column: pa.ChunkedArray, context: Context) -> Moments:
    """Read some cells of a source's column, with day and month in the order that the column shows."""
    texts = Screen(context.lexicon).folded(fold(cells), Kind.TEXT)
    texts = pc.replace_substring_regex(texts, _ZONE_NAME_IN_BRACKETS, "")
    texts = pc.replace_substring_regex(texts, _COMPACT, r"\1-\2-\3 \4:\5:\6\7")
    texts = pc.replace_substring_regex(texts, r":(Z|[+-]\d{4}|)$", r"\1")

    unix = _captured(texts, _UNIX)
    is_unix = filled(unix["seconds"])
    unix_seconds = _numbers(unix["seconds"]) + _numbers(unix["thousandths"]) / _SECOND
    unix_seconds += np.where(filled(unix["thousandths"]), 0, _numbers(unix["fraction"]))

    dates = date_texts(pa.chunked_array([blanked(texts, is_unix)]))
    days, stated, guessed = _read_days(dates, whole_column, context)
    times, zoned, bad_time = _read_times(texts, context.country)
    unreadable = stated & ((days == 0) | bad_time)

    instants = np.where(stated & ~unreadable, days * DAY + times, 0)
    instants = np.where(is_unix, _UNIX_EPOCH + np.round(unix_seconds * _SECOND), instants)
    return Moments(instants.astype(np.int64), zoned | is_unix, unreadable, guessed)


def _read_days(
    dates: TextColumn, whole_column: pa.ChunkedArray, context: Context
) -> tuple[Ints, Bools, Bools]:
    """Return each row's day number or 0, whether it states anything, and whether it was guessed."""
    today = context.learned.today
    values = dates.values.to_pylist()
    readings = {first: [iso_date(text, first, today) for text in values] for first in (True, False)}
    guessed = np.array(readings[True]) != np.array(readings[False])

    day_first = None
    if guessed.any():
        day_first = day_first_by_values(
            date_texts(whole_column[:_ROWS_THAT_USUALLY_SETTLE_DATE_ORDER]).values
        )
        if day_first is None:
            day_first = day_first_by_values(date_texts(whole_column).values)
    if day_first is None:
        day_first = day_first_in(context.country)
    else:
        guessed[:] = False

    real = Screen(context.lexicon).folded(pa.array(readings[day_first], pa.string()), Kind.DATE)
    days = np.array(list(map(_day_number, real.to_pylist())), np.int64)
    return days[dates.codes], filled(real)[dates.codes], guessed[dates.codes]


def _day_number(iso: str) -> int:
    """A year or a month alone counts from its first day. What is no date gives 0."""
    missing = "-01" * max(0, 2 - iso.count("-"))
    with suppress(ValueError):
        return date.fromisoformat(iso + missing).toordinal()
    return 0


def _read_times(texts: pa.StringArray, country: str) -> tuple[Ints, Bools, Bools]:
    """Return milliseconds after midnight UTC, which times name a zone, and which are unreadable."""
    time = _captured(texts, _TIME)
    hour = _numbers(time["hour"])
    minute = _numbers(time["minute"])
    hour = np.where(filled(time["half"]), hour % 12, hour)
    hour[to_bools(pc.equal(time["half"], "P"))] += 12
    local = hour * _HOUR + minute * _MINUTE + _numbers(time["second"]) * _SECOND
    local += _numbers(_captured(texts, _EXCEL_TIME)["fraction"]) * DAY

    zones = _ZONES | _LOCAL_ZONES.get(country, {})
    named = TextColumn.encode(time["zone"])
    hours_ahead = np.array([zones.get(name, np.nan) for name in named.values.to_pylist()], float)[
        named.codes
    ]
    offset = _numbers(time["zone_hours"]) + _numbers(time["zone_minutes"]) / 60
    offset[to_bools(pc.equal(time["sign"], "-"))] *= -1
    hours_ahead = np.where(filled(time["sign"]), offset, hours_ahead)

    unreadable = np.isnan(hours_ahead) | (hour > 24) | (minute >= 60)
    utc = np.round(local - np.nan_to_num(hours_ahead) * _HOUR).astype(np.int64)
    return utc, named.populated | filled(time["sign"]), unreadable


def _captured(texts: pa.StringArray, pattern: str) -> dict[str, pa.StringArray]:
    """Return each named group of the pattern, blank where it does not match."""
    found = pc.extract_regex(texts, pattern)
    return {
        field.name: group.fill_null("")
        for field, group in zip(found.type, found.flatten(), strict=True)
    }


def _numbers(digits: pa.StringArray) -> np.typing.NDArray[np.float64]:
    return pc.ascii_lpad(digits, 1, "0").cast(pa.float64()).to_numpy().copy()
