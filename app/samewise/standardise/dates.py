"""Dates as YYYY-MM-DD text. An impossible or partial date keeps that shape as far as it can."""

from __future__ import annotations

import re
from datetime import date, timedelta

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.standardise.folding import fold
from samewise.standardise.texts import bytes_of, rewrite, rows_holding

_LONGEST_DATE = 60
_LAST_DAY = 31
_LAST_MONTH = 12
_CENTURIES = ("19", "20")
# Each month in English, German, French, Spanish, Italian, Portuguese and Dutch, folded.
_MONTH_NAMES = (
    "JANUARY JANUAR JANNER JANVIER ENERO GENNAIO JANEIRO JANUARI",
    "FEBRUARY FEBRUAR FEVRIER FEBRERO FEBBRAIO FEVEREIRO FEBRUARI",
    "MARCH MARZ MAERZ MRZ MARS MARZO MARCO MAART MRT",
    "APRIL AVRIL ABRIL APRILE",
    "MAY MAI MAYO MAGGIO MAIO MEI",
    "JUNE JUNI JUIN JUNIO GIUGNO JUNHO",
    "JULY JULI JUILLET JULIO LUGLIO JULHO",
    "AUGUST AOUT AGOSTO AUGUSTUS",
    "SEPTEMBER SEPTEMBRE SEPTIEMBRE SETTEMBRE SETEMBRO",
    "OCTOBER OKTOBER OCTOBRE OCTUBRE OTTOBRE OUTUBRO",
    "NOVEMBER NOVEMBRE NOVIEMBRE NOVEMBRO",
    "DECEMBER DEZEMBER DECEMBRE DICIEMBRE DICEMBRE DEZEMBRO",
)
# A spreadsheet holds a date as the number of days since this one.
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_SPREADSHEET_DATE = re.compile(r"([0-5][0-9]{4})(?:\.[0-9]+)?")
_TIME_OF_DAY = (
    r"[ ,T]+(?:AT )?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"  # hours, minutes and seconds
    r" ?(?:[AP]\.?M\.?)?"
    r"(?: ?[A-Z]{1,4})?(?: ?[+-][\d:]+)?"  # the time zone
)
_NUMBER_OR_WORD = re.compile(r"[0-9]+|[^\W\d_]+")
_NEEDLESS_WORD = re.compile(
    r"ST|ND|RD|TH|OF|THE|DE|ER|Z|(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|[年月日]"
)
_COMMONEST_FORM = re.compile(r"(\d\d)[-/.](\d\d)[-/.](\d{4})", re.ASCII)
_FORMS_WITH_YEAR_LAST = (
    r"^(?P<first>\d\d?)[-/. ]+(?P<second>\d\d?)[-/. ]+(?:\d\d)?\d\d$",
    r"^(?P<first>\d\d)(?P<second>[0-3]\d)(?:19|20)\d\d$",
)
# Two short numbers and then a year, with separators or without.
_EITHER_ORDER = r"^\D*(?:\d\d?\W+\d\d?\W+\d\d|(?:\d{6}|\d{3,4}(?:19|20)\d\d)\b)"


def _month_numbers() -> dict[str, str]:
    """Return the two digits for each month's name, and for its first three or more letters."""
    numbers = {}
    for number, names in enumerate(_MONTH_NAMES, 1):
        for name in names.split():
            for length in range(3, len(name) + 1):
                numbers[name[:length]] = f"{number:02}"
    # This starts both JUIN and JUILLET.
    del numbers["JUI"]
    return numbers


_MONTH_NUMBERS = _month_numbers()


def date_texts(cells: pa.ChunkedArray) -> TextColumn:
    """Return the cells folded, and without any time of day."""

    def without_time(texts: pa.StringArray) -> pa.StringArray:
        return pc.ascii_trim_whitespace(pc.replace_substring_regex(texts, _TIME_OF_DAY, ""))

    def tidy(texts: pa.StringArray) -> pa.StringArray:
        folded = fold(texts)
        offsets, data = bytes_of(folded)
        return rewrite(folded, rows_holding(offsets, data == ord(":")), without_time)

    return TextColumn.encode(cells).map(tidy)


def dates_from_parts(
    years: pa.StringArray, months: pa.StringArray, days: pa.StringArray, today: str
) -> TextColumn:
    """Return the dates that three columns give. A date ends at its first missing part."""
    texts = pc.binary_join_element_wise(years, months, days, "|")
    return TextColumn.encode(texts).map(fold).map_each(lambda text: _from_columns(text, today))


def _from_columns(text: str, today: str) -> str:
    """Return the date in a text of the form YEAR|MONTH|DAY, or "" if it has no year."""
    year, month, day = (part.strip().removesuffix(".0") for part in text.split("|")[:3])
    month = _MONTH_NUMBERS.get(month.rstrip("."), month)
    if not re.fullmatch(r"[12][0-9]{3}|[0-9]{2}", year):
        return ""

    iso = year
    for part, last in ((month, _LAST_MONTH), (day, _LAST_DAY)):
        if not re.fullmatch("[0-9]{1,2}", part) or not 1 <= int(part) <= last:
            break
        iso += f"-{part:0>2}"
    return _with_century(iso, today) if len(year) == 2 else iso


def _with_century(iso: str, today: str) -> str:
    return f"20{iso}" if f"20{iso}" <= today else f"19{iso}"


def day_first_by_values(texts: pa.StringArray) -> bool | None:
    """Return whether more texts must be day first than month first, or None if as many must."""
    day_first = 0
    month_first = 0
    for pattern in _FORMS_WITH_YEAR_LAST:
        found = pc.extract_regex(texts, pattern).drop_null()
        first, second = (part.cast(pa.int32()).to_numpy() for part in found.flatten())
        first_is_day = (first > _LAST_MONTH) & (first <= _LAST_DAY) & (second <= _LAST_MONTH)
        second_is_day = (second > _LAST_MONTH) & (second <= _LAST_DAY) & (first <= _LAST_MONTH)
        day_first += int(first_is_day.sum())
        month_first += int(second_is_day.sum())
    if day_first == month_first:
        return None
    return day_first > month_first


def order_matters(cells: pa.ChunkedArray) -> bool:
    """Return whether any cell is written so that either the day or the month could come first."""
    return bool(pc.any(pc.match_substring_regex(cells, _EITHER_ORDER)).as_py())


def iso_date(text: str, day_first: bool, today: str) -> str:
    """Return a folded text as YYYY-MM-DD, or unchanged if it is no date.

    A two-digit year is the latest that puts the date no later than `today`.
    """
    commonest = _COMMONEST_FORM.fullmatch(text)
    if commonest:
        first, second, year = commonest.groups()
        return _in_order(year, first, second, day_first)
    if len(text) > _LONGEST_DATE:
        return text

    days = _SPREADSHEET_DATE.fullmatch(text)
    if days:
        return (_SPREADSHEET_EPOCH + timedelta(int(days[1]))).isoformat()

    iso = _from_parts(text.removesuffix(".0"), day_first)
    has_short_year = iso[2:3] == "-"
    if has_short_year:
        return _with_century(iso, today)
    return iso or text


def _from_parts(text: str, day_first: bool) -> str:
    """Return the date that a text's numbers and words give, or "". Its year may have two digits."""
    parts = [part for part in _NUMBER_OR_WORD.findall(text) if not _NEEDLESS_WORD.fullmatch(part)]
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    months = [_MONTH_NUMBERS[part] for part in parts if part in _MONTH_NUMBERS]
    if len(numbers) + len(months) < len(parts) or len(months) > 1:
        return ""
    if months:
        return _with_named_month(numbers, months[0])
    return _from_numbers(numbers, day_first)


def _with_named_month(numbers: list[str], month: str) -> str:
    if len(numbers) == 1 and len(numbers[0]) == 4:
        return f"{numbers[0]}-{month}"
    if len(numbers) != 2:
        return ""

    if len(numbers[0]) > 2 or int(numbers[0]) > _LAST_DAY:
        year, day = numbers
    else:
        day, year = numbers
    if len(year) in (2, 4) and len(day) <= 2:
        return f"{year}-{month}-{day:0>2}"
    return ""


def _from_numbers(numbers: list[str], day_first: bool) -> str:
    """Return the date that the numbers give, judging by their lengths which is the year."""
    match [len(number) for number in numbers]:
        case [4, 1 | 2, 1 | 2]:
            return f"{numbers[0]}-{numbers[1]:0>2}-{numbers[2]:0>2}"
        case [2, 1 | 2, 1 | 2] if int(numbers[0]) > _LAST_DAY >= int(numbers[2]):
            return f"{numbers[0]}-{numbers[1]:0>2}-{numbers[2]:0>2}"
        case [1 | 2, 1 | 2, 2 | 4]:
            return _in_order(numbers[2], numbers[0].zfill(2), numbers[1].zfill(2), day_first)
        case [4, 1 | 2]:
            return f"{numbers[0]}-{numbers[1]:0>2}"
        case [1 | 2, 4]:
            return f"{numbers[1]}-{numbers[0]:0>2}"
        case [4]:
            return numbers[0]
        case [6]:
            return _from_six_digits(numbers[0], day_first)
        case [7 | 8 | 14]:
            return _from_more_digits(numbers[0], day_first)
    return ""


def _from_six_digits(digits: str, day_first: bool) -> str:
    """Read YYYYMM, or else three numbers of two digits."""
    first, second, third = re.findall("..", digits)
    if first in _CENTURIES and int(second) > _LAST_MONTH >= int(third):
        return f"{first}{second}-{third}"
    return _from_numbers([first, second, third], day_first)


def _from_more_digits(digits: str, day_first: bool) -> str:
    """Read eight digits with the year first or last, or fourteen that end in a time of day."""
    # Seven digits are eight that lost their zero in a spreadsheet.
    padded = digits.zfill(8)
    first = padded[:2]
    second = padded[2:4]
    # No month is 19 or 20, so either of those in the third place starts a year.
    ends_in_year = len(padded) == 8 and padded[4:6] in _CENTURIES
    if ends_in_year and int(first) <= _LAST_DAY and int(min(first, second)) <= _LAST_MONTH:
        return _in_order(padded[4:], first, second, day_first)
    if len(digits) < 8:
        return ""
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}"


def _in_order(year: str, first: str, second: str, day_first: bool) -> str:
    """Return the date in the column's order, unless only the other order gives a month."""
    day = first if day_first else second
    month = second if day_first else first
    # Numbers of two digits compare rightly as text.
    if day <= "12" < month <= "31":
        return f"{year}-{day}-{month}"
    return f"{year}-{month}-{day}"
