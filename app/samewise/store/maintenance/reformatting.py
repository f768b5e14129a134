"""Telling a value that was only written in another way from one that has changed.

A spreadsheet program rewrites the dates and numbers of every file that it saves. A value's normal
form leaves out what such rewriting alters: letter case, spaces, and the format of a date or number.
"""

from __future__ import annotations

import re

from samewise.standardise.dates import iso_date

# Three parts with separators, and then perhaps a time. Its seconds are often dropped.
_DATE = re.compile(
    r"(?P<day>\w{1,9}[-/., ]+\w{1,9}[-/., ]+\d{1,4})"
    r"(?:[ ,T]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::[\d.]+)? ?(?P<half>[AP]M)?)?",
    re.ASCII,
)
_TIME = re.compile(r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::00)? ?(?P<half>[AP]M)?", re.ASCII)
_ISO_DATE = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d", re.ASCII)
_FULL_YEAR = re.compile(r"\d{4}", re.ASCII)
_CENTURIES = ("19", "20")
_HOURS_IN_HALF_A_DAY = 12
_MIDNIGHT = "00:00"

_GROUPED_NUMBER = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", re.ASCII)
_NUMBER = re.compile(r"(?:\+|(?P<minus>-))?(?P<whole>\d*)(?:[.,](?P<fraction>\d+))?", re.ASCII)
# A spreadsheet keeps this many digits of a number, and writes zeros for the rest.
SPREADSHEET_DIGITS = 15
_CUT_SHORT = re.compile(
    rf"(?P<kept>[1-9]\d{{{SPREADSHEET_DIGITS - 1}}})(?P<zeros>0{{1,3}})", re.ASCII
)
SCIENTIFIC = r"^\s*[1-9](?:[.,]\d+)?[eE]\+\d\d\s*$"


def normal_form(value: str) -> str:
    """Return a text that is equal for the ways of writing a value that cannot be misread."""
    return possible_forms(value)[0]


def possible_forms(value: str) -> list[str]:
    """Return a value's normal form, and then those of the values that it may be a rewriting of.

    A date has several, since 04/05/16 says neither which number is the day nor the century. So has
    a long number whose last digits may have been replaced by zeros.
    """
    text = " ".join(value.upper().split())
    cut_short = _CUT_SHORT.fullmatch(text)
    if cut_short:
        lost = len(cut_short["zeros"])
        return [_plain_form(f"{cut_short['kept']}{end:0{lost}}") for end in range(10**lost)]
    return _date_forms(text) or [_time_form(text) or _plain_form(text.replace(" ", ""))]


def is_same_value(first: str, second: str) -> bool:
    """Return whether two texts may be one value, written in two ways."""
    return normal_form(first) in possible_forms(second)


def is_rounded(value: str) -> bool:
    """Return whether a value is in scientific notation, and so too rough to show any change."""
    return re.match(SCIENTIFIC, value) is not None


def _plain_form(text: str) -> str:
    """Return a number without needless zeros and separators, and any other text as it is."""
    if _GROUPED_NUMBER.fullmatch(text):
        text = text.replace(",", "")
    found = _NUMBER.fullmatch(text)
    if not found or not (found["whole"] or found["fraction"]):
        return text

    sign = found["minus"] or ""
    fraction = found["fraction"] or ""
    return f"{sign}{found['whole'].lstrip('0')}.{fraction.rstrip('0')}"


def _date_forms(text: str) -> list[str]:
    """Return the possible forms of a date with its normal form first, or none if it is no date."""
    found = _DATE.fullmatch(text)
    if not found:
        return []
    day_first = iso_date(found["day"], day_first=True, today="")
    month_first = iso_date(found["day"], day_first=False, today="")
    if not _ISO_DATE.fullmatch(day_first):
        return []

    year, month, day = day_first.split("-")
    short_year = year[2:]
    if _FULL_YEAR.search(found["day"]):
        years = [year, short_year]
    else:
        years = [short_year, *(century + short_year for century in _CENTURIES)]

    # "05-04" is surely May the 4th. "04/05" is two numbers as written, of which either is the day.
    if day_first == month_first:
        days = [f"{month}-{day}", f"{day}/{month}", f"{month}/{day}"]
    else:
        days = [f"{day}/{month}", f"{month}-{day}", f"{day}-{month}"]

    clock = _clock(found) if found["hour"] else _MIDNIGHT
    return [f"{year} {day} {clock}" for year in years for day in days]


def _time_form(text: str) -> str:
    found = _TIME.fullmatch(text)
    return _clock(found) if found else ""


def _clock(found: re.Match[str]) -> str:
    """Return the hour and minute of a time, on the 24-hour clock."""
    hour = int(found["hour"])
    if found["half"]:
        hour %= _HOURS_IN_HALF_A_DAY
    if found["half"] == "PM":
        hour += _HOURS_IN_HALF_A_DAY
    return f"{hour:02}:{found['minute']}"
