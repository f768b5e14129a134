"""Dates in their many spellings."""

import pytest

from samewise.standardise.dates import iso_date
from standardising import value_of


@pytest.mark.parametrize(
    "text",
    [
        "21/07/1968",
        "7/21/1968 12:00:00 AM",
        "1968-07-21T00:00:00Z",
        "19680721",
        "21071968",
        "21 July 1968",
        "25040",
        "July 21st, 1968",
        "21-Jul-68",
        "Sun Jul 21 00:00:00 UTC 1968",
        "21.7.68",
        "1968年7月21日",
        "19680721.0",
    ],
)
def test_spellings_of_a_date(text):
    assert value_of("DATE", text, "DATE") == "1968-07-21"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("29/02/1966", "1966-02-29"),
        ("31/13/1968", "1968-13-31"),
        ("July 1968", "1968-07"),
        ("1968", "1968"),
        ("soon", "SOON"),
        ("1/1/1900", ""),
        ("00/00/0000", ""),
    ],
)
def test_odd_dates(text, expected):
    assert value_of("DATE", text, "DATE") == expected


def test_a_two_digit_year_is_never_in_the_future():
    dates = [iso_date(text, True, "2030-06-15") for text in ("15/6/30", "16/6/30", "1/1/05")]
    assert dates == ["2030-06-15", "1930-06-16", "2005-01-01"]
