"""Telling the dates in a flag column from the values that stand for "no date"."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.standardise.texts import to_bools

# Databases and spreadsheets write these days where there is no date.
_NULL_DAYS = (
    "0001-01-01 1753-01-01 1800-01-01 1899-12-30 1899-12-31 1900-01-00 1900-01-01 1901-01-01 "
    "1904-01-01 1969-12-31 1970-01-01 2099-12-31 2999-12-31 4501-01-01 4712-12-31 9999-01-01 "
    "9999-09-09 9999-12-31 9999-99-99"
)
_MONTH_NAMES = {1: "jan", 12: "dec"}
_OPTIONAL_TIME = r"(?:[ t,]+\d\d?[:.]\d\d.*)?"
_DATE_FORMS = (
    # 2024-06-01 and 2024-06
    r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?",
    # 06/2024
    r"\d\d?[-/.]\d{4}",
    # 1/6/2024 and 01.06.24
    r"\d\d?[-/. ]+\d\d?[-/. ]+\d\d(?:\d\d)?",
    # 1st June 2024 and 01JUN24
    r"\d\d?(?:st|nd|rd|th)?[-/. ]*\pL{3,10}[-/., ]*\d\d(?:\d\d)?",
    # Saturday, June 1, 2024 and Jun-24
    r"(?:\pL+,? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*[-. ]+"
    r"(?:\d\d?(?:st|nd|rd|th)?,? )?\d\d(?:\d\d)?",
    # 2024, 20240601 and 20240601120000
    r"(?:19|20)\d\d(?:[01]\d[0-3]\d(?:\d{6})?)?",
    # A Unix time, in seconds or milliseconds
    r"1\d{9}(?:\d{3})?(?:\.\d+)?",
)
_DATE = f"^(?:{'|'.join(_DATE_FORMS)}){_OPTIONAL_TIME}$"
_SPREADSHEET_DAY = r"^[2-5]\d{4}(?:\.\d+)?$"


def _null_date_pattern() -> str:
    """Return a pattern for the null days in every order, and for a date of nothing but zeros."""
    spellings = [r"[0 /.:-]*[/.:-][0 /.:-]*", "0{4,}"]
    for null_day in _NULL_DAYS.split():
        year, month_number, day_number = null_day.split("-")
        day = f"0?{int(day_number)}"
        month = f"0?{int(month_number)}"
        if int(month_number) in _MONTH_NAMES:
            month = f"(?:{month}|{_MONTH_NAMES[int(month_number)]}[a-z]*)"

        for order in ((year, month, day), (day, month, year), (month, day, year)):
            spellings.append("[-/., ]*".join(order))
    return f"^(?:{'|'.join(spellings)}){_OPTIONAL_TIME}$"


_NULL_DATE = _null_date_pattern()


def lowered(texts: pa.StringArray) -> pa.StringArray:
    """Return the texts trimmed and in lower case, which is how flag values are compared."""
    return pc.utf8_lower(pc.utf8_trim_whitespace(texts))


def are_null_dates(texts: pa.StringArray) -> Bools:
    """Mark the texts that stand for "no date", such as 0000-00-00 and 30/12/1899."""
    return to_bools(pc.match_substring_regex(lowered(texts), _NULL_DATE))


def are_dates(texts: pa.StringArray, *, expected: bool = False) -> Bools:
    """Mark the texts that are dates, with or without a time, and not null dates.

    Where dates are `expected`, a spreadsheet's number for a day counts too.
    """
    pattern = _DATE
    if expected:
        pattern += f"|{_SPREADSHEET_DAY}"
    return to_bools(pc.match_substring_regex(lowered(texts), pattern)) & ~are_null_dates(texts)
