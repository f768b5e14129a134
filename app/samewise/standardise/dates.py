"""Dates as YYYY-MM-DD text. An impossible or partial date keeps that shape as far as it can."""

from __future__ import annotations

import re
from datetime import date, timedelta

import pyarrow as pa
import pyarrow.compute as pc

from samewise.columns import TextColumn
from samewise.standardise.folding import fold
from samewise.standardise.texts import bytes_of, rewrite, rows_holding

_MONTH_FIRST_COUNTRIES = frozenset({"USA", "PRI", "GUM", "VIR", "ASM", "MNP", "PHL", "FSM", "MHL"})
_LONGEST = 60
_EXCEL_EPOCH = date(1899, 12, 30)
_MONTH_NAMES = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
_MONTHS = {
    name[:length]: f"{number:02}" for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in range(3, 10)
}
_FILLER = re.compile(r"ST|ND|RD|TH|OF|THE|Z|(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|[年月日]")
_TIME = r"[ ,T]+(?:AT )?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AP]\.?M\.?)?(?: ?[A-Z]{1,4})?(?: ?[+-][\d:]+)?"
_PARTS = re.compile(r"[0-9]+|[^\W\d_]+")
_PADDED = re.compile(r"(\d\d)[-/.](\d\d)[-/.](\d{4})", re.ASCII)
_YEAR_LAST = r"^(?P<first>\d\d?)[-/. ]+(?P<second>\d\d?)[-/. ]+(?:\d\d)?\d\d$"
_UNSEPARATED = r"^(?P<first>\d\d)(?P<second>[0-3]\d)(?:19|20)\d\d$"


def day_first_in(country: str) -> bool:
    return country not in _MONTH_FIRST_COUNTRIES


def date_texts(cells: pa.ChunkedArray) -> TextColumn:
    """Folded, and without any time of day."""

    def without_time(texts: pa.StringArray) -> pa.StringArray:
        return pc.ascii_trim_whitespace(pc.replace_substring_regex(texts, _TIME, ""))

    def tidy(texts: pa.StringArray) -> pa.StringArray:
        folded = fold(texts)
        offsets, data = bytes_of(folded)
        return rewrite(folded, rows_holding(offsets, data == ord(":")), without_time)

    return TextColumn.encode(cells).map(tidy)


def day_first_by_values(texts: pa.StringArray) -> bool | None:
    """The order that more of the distinct texts demand, or None if they do not tell."""
    lead = 0
    for pattern in (_YEAR_LAST, _UNSEPARATED):
        found = pc.extract_regex(texts, pattern).drop_null()
        first, second = (part.cast(pa.int32()).to_numpy() for part in found.flatten())
        lead += int(((first > 12) & (first <= 31) & (second <= 12)).sum())
        lead -= int(((second > 12) & (second <= 31) & (first <= 12)).sum())
    return lead > 0 if lead else None


def iso_date(text: str, day_first: bool, today: str) -> str:
    """A two-digit year is the latest that puts the date no later than `today`. What is no date is kept."""
    if padded := _PADDED.fullmatch(text):
        return _ordered(padded[3], padded[1], padded[2], day_first)
    if len(text) > _LONGEST:
        return text
    if serial := re.fullmatch(r"([0-5][0-9]{4})(?:\.[0-9]+)?", text):
        return (_EXCEL_EPOCH + timedelta(int(serial[1]))).isoformat()
    parts = [part for part in _PARTS.findall(text.removesuffix(".0")) if not _FILLER.fullmatch(part)]
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    months = [_MONTHS[part] for part in parts if part in _MONTHS]
    if len(numbers) + len(months) < len(parts) or len(months) > 1:
        return text
    iso = _with_month_name(numbers, months[0]) if months else _from_numbers(numbers, day_first)
    if iso and iso[2:3] == "-":
        return f"20{iso}" if f"20{iso}" <= today else f"19{iso}"
    return iso or text


def _with_month_name(numbers: list[str], month: str) -> str:
    match numbers:
        case [year] if len(year) == 4:
            return f"{year}-{month}"
        case [first, second]:
            year, day = (first, second) if len(first) > 2 or int(first) > 31 else (second, first)
            return f"{year}-{month}-{day:0>2}" if len(year) in (2, 4) and len(day) <= 2 else ""
    return ""


def _from_numbers(numbers: list[str], day_first: bool) -> str:
    match [len(number) for number in numbers]:
        case [4, 1 | 2, 1 | 2]:
            return f"{numbers[0]}-{numbers[1]:0>2}-{numbers[2]:0>2}"
        case [2, 1 | 2, 1 | 2] if int(numbers[0]) > 31 >= int(numbers[2]):
            return f"{numbers[0]}-{numbers[1]:0>2}-{numbers[2]:0>2}"
        case [1 | 2, 1 | 2, 2 | 4]:
            return _ordered(numbers[2], numbers[0].zfill(2), numbers[1].zfill(2), day_first)
        case [4, 1 | 2]:
            return f"{numbers[0]}-{numbers[1]:0>2}"
        case [1 | 2, 4]:
            return f"{numbers[1]}-{numbers[0]:0>2}"
        case [6 | 7 | 8 | 14]:
            return _from_digits(numbers[0], day_first)
    return ""


def _from_digits(digits: str, day_first: bool) -> str:
    if len(digits) == 6:
        if digits[:2] in ("19", "20") and digits[2:4] > "12" and digits[4:] <= "12":
            return f"{digits[:4]}-{digits[4:]}"
        return _from_numbers([digits[:2], digits[2:4], digits[4:]], day_first)
    # Seven digits are eight that lost their zero in a spreadsheet. No month is 19 or 20, so a year there comes last.
    padded = digits.zfill(8)
    if len(padded) == 8 and padded[4:6] in ("19", "20") and padded[:2] <= "31" and min(padded[:2], padded[2:4]) <= "12":
        return _ordered(padded[4:], padded[:2], padded[2:4], day_first)
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}" if len(digits) > 7 else ""


def _ordered(year: str, first: str, second: str, day_first: bool) -> str:
    """In the column's order, unless only the other order gives a month."""
    day, month = (first, second) if day_first else (second, first)
    return f"{year}-{day}-{month}" if day <= "12" < month <= "31" else f"{year}-{month}-{day}"
