"""Dates and times that are written as text, read as instants so that the newest can be told."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.columns import TextColumn
from samewise.matching.completeness import filled
from samewise.matching.prepared import Context
from samewise.standardise.countries.registry import day_first_in
from samewise.standardise.dates import date_texts, day_first_by_values, iso_date
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import PlaceholderKind
from samewise.standardise.placeholders import Screen
from samewise.standardise.texts import blanked, to_bools

# Lengths of time, in milliseconds.
_SECOND = 1000
_MINUTE = 60 * _SECOND
_HOUR = 60 * _MINUTE
DAY = 24 * _HOUR
_UNIX_EPOCH = date(1970, 1, 1).toordinal() * DAY

# This many rows nearly always show whether the day or the month comes first.
_ROWS_SAMPLED = 10_000

_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?:(?P<half>[AP])\.?M\b\.?)?"
    r" ?(?P<zone>[A-Z]{1,4}\b)?"
    r" ?(?:(?P<sign>[+-])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?"
)
# 20240531T1205Z, with or without seconds and a zone.
_COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)(?:T|)(\d\d)(\d\d)(\d\d)?(Z|[+-]\d{4})?$"
_COLON_WITHOUT_SECONDS = r":(Z|[+-]\d{4}|)$"
# Seconds, milliseconds or microseconds. In each, the first nine or ten digits are the seconds.
_UNIX = r"^(?P<seconds>[1-9]\d{8,9}?)(?:(?P<thousandths>\d{3})(?:\d{3})?)?(?P<fraction>\.\d+)?$"
# Excel counts days, and the time is the fraction.
_EXCEL_TIME = r"^[0-5]\d{4}(?P<fraction>\.\d+)$"
_ZONE_NAME_IN_BRACKETS = r" \([A-Z ]+\)$"

# Hours ahead of UTC.
_ZONES = {
    "": 0, "Z": 0, "UT": 0, "UTC": 0, "GMT": 0,
    "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "SAST": 2, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9,
    "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10,
}  # fmt: skip
# IST and CST each name several zones, so they are read only where the country shows which.
_LOCAL_ZONES: dict[str, dict[str, float]] = {
    "USA": {"CST": -6},
    "CAN": {"CST": -6},
    "CHN": {"CST": 8},
    "IND": {"IST": 5.5},
    "IRL": {"IST": 1},
}


class Moments(NamedTuple):
    """What some cells say of a date and a time. Each array has an item for each cell."""

    instants: Ints
    """Milliseconds in UTC since the year 1, or 0 for a cell that is blank or unreadable."""
    zoned: Bools
    """Whether the time names its zone. One that does not is taken as UTC."""
    unreadable: Bools
    guessed: Bools
    """Whether only the country's habit shows which is the day and which the month."""


def read_moments(cells: pa.StringArray, whole_column: pa.ChunkedArray, context: Context) -> Moments:
    """Read some cells of a column, with day and month in the order that the whole column shows."""
    texts = Screen(context.lexicon).folded(fold(cells), PlaceholderKind.TEXT)
    texts = pc.replace_substring_regex(texts, _ZONE_NAME_IN_BRACKETS, "")
    texts = pc.replace_substring_regex(texts, _COMPACT, r"\1-\2-\3 \4:\5:\6\7")
    texts = pc.replace_substring_regex(texts, _COLON_WITHOUT_SECONDS, r"\1")
    unix_instants, is_unix = _read_unix_times(texts)

    dates = date_texts(pa.chunked_array([blanked(texts, is_unix)]))
    days, stated, guessed = _read_days(dates, whole_column, context)
    times, zoned, bad_time = _read_times(texts, context.country)
    unreadable = stated & ((days == 0) | bad_time)

    instants = np.where(stated & ~unreadable, days * DAY + times, 0)
    instants[is_unix] = unix_instants[is_unix]
    return Moments(instants, zoned | is_unix, unreadable, guessed)


def _read_unix_times(texts: pa.StringArray) -> tuple[Ints, Bools]:
    """Return the instant of each text as a Unix time, and a mask of those that are one."""
    unix = _captured(texts, _UNIX)
    thousandths = _numbers(unix["thousandths"]) / _SECOND
    fraction = np.where(filled(unix["thousandths"]), thousandths, _numbers(unix["fraction"]))
    milliseconds = np.round((_numbers(unix["seconds"]) + fraction) * _SECOND).astype(np.int64)
    return _UNIX_EPOCH + milliseconds, filled(unix["seconds"])


def _read_days(
    dates: TextColumn, whole_column: pa.ChunkedArray, context: Context
) -> tuple[Ints, Bools, Bools]:
    """Return each row's day number or 0, whether it states anything, and whether it was guessed."""
    today = context.learned.today
    values = dates.values.to_pylist()
    with_day_first = [iso_date(text, True, today) for text in values]
    with_month_first = [iso_date(text, False, today) for text in values]
    guessed = np.array(with_day_first) != np.array(with_month_first)

    day_first = None
    if guessed.any():
        day_first = _day_first_by_column(whole_column)
    if day_first is None:
        day_first = day_first_in(context.country)
    else:
        guessed[:] = False

    iso_dates = pa.array(with_day_first if day_first else with_month_first, pa.string())
    real_dates = Screen(context.lexicon).folded(iso_dates, PlaceholderKind.DATE)
    days = np.array([_day_number(iso) for iso in real_dates.to_pylist()], np.int64)
    return days[dates.codes], filled(real_dates)[dates.codes], guessed[dates.codes]


def _day_first_by_column(column: pa.ChunkedArray) -> bool | None:
    """Return whether the column's dates put the day first, or None if they do not show it."""
    day_first = day_first_by_values(date_texts(column[:_ROWS_SAMPLED]).values)
    if day_first is None:
        return day_first_by_values(date_texts(column).values)
    return day_first


def _day_number(iso: str) -> int:
    """Return a date's ordinal, or 0 if it is none. A year or a month counts from its first day."""
    missing = "-01" * max(0, 2 - iso.count("-"))
    with suppress(ValueError):
        return date.fromisoformat(iso + missing).toordinal()
    return 0


def _read_times(texts: pa.StringArray, country: str) -> tuple[Ints, Bools, Bools]:
    """Return milliseconds after midnight UTC, which times name a zone, and which are unreadable."""
    time = _captured(texts, _TIME)
    hour = _numbers(time["hour"])
    minute = _numbers(time["minute"])
    # On a 12-hour clock, 12 AM is hour 0 and 12 PM is hour 12.
    hour[filled(time["half"])] %= 12
    hour[to_bools(pc.equal(time["half"], "P"))] += 12
    local = hour * _HOUR + minute * _MINUTE + _numbers(time["second"]) * _SECOND
    local += _numbers(_captured(texts, _EXCEL_TIME)["fraction"]) * DAY

    hours_ahead = _hours_ahead(time, country)
    utc = np.round(local - np.nan_to_num(hours_ahead) * _HOUR).astype(np.int64)
    zoned = filled(time["zone"]) | filled(time["sign"])
    unreadable = np.isnan(hours_ahead) | (hour > 24) | (minute >= 60)
    return utc, zoned, unreadable


def _hours_ahead(time: Mapping[str, pa.StringArray], country: str) -> Floats:
    """Return how far each time is ahead of UTC, or NaN if the name of its zone is not known."""
    zones = _ZONES | _LOCAL_ZONES.get(country, {})
    names = TextColumn.encode(time["zone"])
    by_name = np.array([zones.get(name, np.nan) for name in names.values.to_pylist()], float)

    # An offset such as +05:30 outranks a name.
    offset = _numbers(time["zone_hours"]) + _numbers(time["zone_minutes"]) / 60
    offset[to_bools(pc.equal(time["sign"], "-"))] *= -1
    return np.where(filled(time["sign"]), offset, by_name[names.codes])


def _captured(texts: pa.StringArray, pattern: str) -> dict[str, pa.StringArray]:
    """Return each named group of the pattern, blank where it does not match."""
    found = pc.extract_regex(texts, pattern)
    return {
        field.name: group.fill_null("")
        for field, group in zip(found.type, found.flatten(), strict=True)
    }


def _numbers(digits: pa.StringArray) -> Floats:
    """Return the texts as numbers, with 0 for a blank."""
    # Arrow's own memory is read-only, and callers change the result.
    return pc.ascii_lpad(digits, 1, "0").cast(pa.float64()).to_numpy().copy()
