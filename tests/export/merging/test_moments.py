"""The newest row, however its time is written."""

import pytest

from exporting import keyed
from samewise.export.spec import Export, ExportKind, Pick, Rule


def newest(*times):
    of = keyed("v | Updated", *(f"{place} | {time}" for place, time in enumerate(times)))
    tables = of.tables(Export(ExportKind.ONE_A_CLUSTER, keep=Rule(Pick.NEWEST, "Updated")))
    return int(tables.sheets["Kept"]["v"][0].as_py()), " ".join(tables.notes)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("999999999", "1700000000"),
        ("1700000000000", "1700000001"),
        ("1700000000", "1700000000001"),
        ("1700000000.25", "1700000000.5"),
        ("1700000000000001", "1700000002"),
        ("2023-11-14T22:13:19Z", "1700000000"),
        ("1700000000", "2023-11-14T22:13:21Z"),
        ("45000.25", "45000.75"),
        ("2023-03-14", "45000"),
        ("2024-05-01T12:00:00+02:00", "2024-05-01T11:00:00Z"),
        ("2024-05-02T01:00:00.000+0530", "2024-05-01 20:00:00+00"),
        ("2024-05-01 23:00 UTC", "2024-05-01 19:30 EDT"),
        ("2024-05-01 10:00:00.100", "2024-05-01 10:00:00.2"),
        (
            "Wed, 1 May 2024 12:30:00 GMT",
            "Wed May 01 2024 09:00:00 GMT-0400 (Eastern Daylight Time)",
        ),
        ("202405011200", "20240501120001"),
        ("20240501T120000Z", "20240501T120000-0100"),
        ("2024-05-01 12:30 a.m.", "2024-05-01 1:00 a.m."),
        ("04/13/2024", "05/01/2024"),
        ("0000-00-00", "2001-01-01"),
    ],
)
def test_the_later_instant_wins(older, newer):
    assert newest(older, newer) == (1, "")
    assert newest(newer, older) == (0, "")


@pytest.mark.parametrize("text", ["last week", "2024-02-31", "1.7E+09", "2024-05-01 10:00 IST"])
def test_an_unreadable_date_is_named(text):
    kept, notes = newest("2020-01-01", text)
    assert kept == 0
    assert (
        f'"Updated" could not be read as a date, and counted as oldest: "{text}" in row 2 of s'
        in notes
    )


def test_what_had_to_be_assumed_is_named():
    kept, notes = newest("03/04/2024", "04/03/2024")
    assert kept == 0
    assert "the order usual in GBR" in notes
    assert "no time zone" in newest("2024-05-01 10:00", "2024-05-01T09:00-05:00")[1]
