"""Timestamps, durations and periods as the text that a person would write."""

from __future__ import annotations

import json
from collections.abc import Callable
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_NANOSECONDS_IN = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_SECONDS_IN_A_DAY = 24 * 60 * 60
_ZERO_FRACTION = r"\.0+$"
_MIDNIGHT_OR_ZERO_FRACTION = r" 00:00:00(\.0+)?$|\.0+$"

_PERIOD_EXTENSION = "pandas.period"
# numpy's unit for each pandas frequency that counts whole units from 1970.
_PERIOD_UNITS = {
    "Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "T": "m",
    "s": "s", "S": "s", "ms": "ms", "us": "us", "ns": "ns",
}  # fmt: skip
_WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
# pandas gives the number 0 to the week that ends on this Sunday, or on one of the next six days.
_END_OF_WEEK_ZERO = np.datetime64("1969-12-28")


def timestamps_text(values: pa.Array) -> pa.StringArray:
    """Return timestamps as local times, each with its offset from UTC if they have a time zone.

    A timestamp that has no zone and is at midnight is written as a date.
    """
    if not values.type.tz:
        return pc.replace_substring_regex(values.cast(pa.string()), _MIDNIGHT_OR_ZERO_FRACTION, "")

    local = pc.local_timestamp(values)
    local_texts = pc.replace_substring_regex(local.cast(pa.string()), _ZERO_FRACTION, "")
    # Dropping the zone from the type leaves the time in UTC.
    seconds_ahead = pc.seconds_between(values.cast(local.type), local)
    return pc.binary_join_element_wise(local_texts, _texts_of(seconds_ahead, _offset_text), "")


def _offset_text(seconds_ahead: int) -> str:
    minutes, seconds = divmod(abs(seconds_ahead), 60)
    if seconds:
        # Only the local mean times of long ago have seconds, which Arrow cannot read back.
        return ""
    hours, minutes = divmod(minutes, 60)
    sign = "-" if seconds_ahead < 0 else "+"
    return f"{sign}{hours:02}:{minutes:02}"


def durations_text(values: pa.Array) -> pa.StringArray:
    """Return durations as text such as "3 days", "04:30:00" or "1 day 04:30:00"."""
    scale = _NANOSECONDS_IN[values.type.unit]
    return _texts_of(values.cast(pa.int64()), lambda count: _duration_text(count * scale))


def timedelta_text(duration: timedelta) -> str:
    """Return one duration as `durations_text` would."""
    microseconds = duration // timedelta(microseconds=1)
    return _duration_text(microseconds * _NANOSECONDS_IN["us"])


def interval_text(interval: pa.MonthDayNano) -> str:
    """Return a calendar interval as text such as "2 months 3 days"."""
    parts = []
    if interval.months:
        parts.append(_count_text(interval.months, "month"))
    if interval.days:
        parts.append(_count_text(interval.days, "day"))
    if interval.nanoseconds or not parts:
        parts.append(_duration_text(interval.nanoseconds))
    return " ".join(parts)


def _duration_text(nanoseconds: int) -> str:
    if nanoseconds < 0:
        return f"-{_duration_text(-nanoseconds)}"

    seconds, fraction = divmod(nanoseconds, _NANOSECONDS_IN["s"])
    days, seconds = divmod(seconds, _SECONDS_IN_A_DAY)
    if days and not seconds and not fraction:
        return _count_text(days, "day")

    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    clock = f"{hours:02}:{minutes:02}:{seconds:02}"
    if fraction:
        clock += f".{fraction:09}".rstrip("0")
    if days:
        return f"{_count_text(days, 'day')} {clock}"
    return clock


def _count_text(count: int, unit: str) -> str:
    if abs(count) == 1:
        return f"{count} {unit}"
    return f"{count} {unit}s"


def with_periods_as_text(table: pa.Table) -> pa.Table:
    """Return the table with each column of pandas periods as text, such as "2026-01"."""
    for index, field in enumerate(table.schema):
        frequency = _period_frequency(field)
        if not frequency:
            continue
        ordinals = table.column(index).combine_chunks()
        if isinstance(ordinals, pa.ExtensionArray):
            ordinals = ordinals.storage
        table = table.set_column(index, field.name, _periods_text(ordinals, frequency))
    return table


def _period_frequency(field: pa.Field) -> str:
    """Return the frequency of a column of periods, such as "Q-DEC", or "" for any other column."""
    if isinstance(field.type, pa.ExtensionType) and field.type.extension_name == _PERIOD_EXTENSION:
        return json.loads(field.type.__arrow_ext_serialize__())["freq"]

    # Unless pandas has registered its type, Arrow gives integers and leaves the rest in metadata.
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == _PERIOD_EXTENSION.encode():
        return json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    return ""


def _periods_text(ordinals: pa.Array, frequency: str) -> pa.StringArray:
    return _texts_of(ordinals, lambda ordinal: _period_text(ordinal, frequency))


def _period_text(ordinal: int, frequency: str) -> str:
    """Return a period as pandas prints it, without needing pandas."""
    unit, _, anchor = frequency.lstrip("0123456789").partition("-")
    if unit == "Q":
        years, quarter = divmod(ordinal, 4)
        return f"{1970 + years}Q{quarter + 1}"
    if unit == "W":
        last_day = _END_OF_WEEK_ZERO + np.timedelta64(7 * ordinal + _WEEKDAYS.index(anchor), "D")
        return f"{last_day - np.timedelta64(6, 'D')}/{last_day}"
    if unit not in _PERIOD_UNITS:
        return str(ordinal)

    text = str(np.array(ordinal, f"datetime64[{_PERIOD_UNITS[unit]}]")).replace("T", " ")
    if _PERIOD_UNITS[unit] == "h":
        return f"{text}:00"
    return text


def _texts_of(numbers: pa.Array, text_of: Callable[[int], str]) -> pa.StringArray:
    """Return the text of each number, calling the function once for each distinct one."""
    encoded = numbers.dictionary_encode()
    texts = [text_of(number) for number in encoded.dictionary.to_pylist()]
    return pa.array(texts, pa.string()).take(encoded.indices)
