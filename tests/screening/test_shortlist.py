"""A shortlist holds every entry that matters, however it is written, and few others."""

import pytest

from exporting import exporter, source
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.library.presets import load_preset
from samewise.matching.prepared import Prepared
from samewise.screening.engine import screen
from samewise.screening.shortlist import shortlist
from samewise.standardise.lexicon import Lexicon
from samewise.store.store import Store

HEADER = "n=NAME | a=ADDRESS | t=LOCALITY | z=POSTCODE | e=EMAIL | p=PHONE"
STRANGER = "Zed Young | 88 Kiln Way | Hove | BN3 2ZT | zy@young.example | 01273 496777"


def shortlisted(row, entries, country="GBR"):
    rows = Prepared.learning(
        Records((source("list", HEADER, row),)), country, Lexicon(), Progress()
    )
    return shortlist(rows, Records((source("dnc", HEADER, *entries),)), Progress()).tolist()


def assert_found_both_ways(first, second, country="GBR"):
    for row, entry in ((first, second), (second, first)):
        assert shortlisted(row, [STRANGER, entry], country) == [1], entry


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("4 St John's Rd", "4 Saint Johns Road"),
        ("4 Mt Pleasant Rd", "4 Mount Pleasant Road"),
        ("4 Mill Lane", "Four Mill Lane"),
        ("007 N Park Ave", "7 North Park Avenue"),
        ("12 First Avenue", "12 1st Ave"),
        ("12 Twenty-First St", "12 21st Street"),
        ("7 - 11 Église Road", "7 to 11 eglise road"),
        ("63 Highstreet", "63 High St"),
        ("9 MLK Road", "9 Dr Martin Luther King Jr Road"),
        ("3 Ox & Ass Lane", "3 Ox and Ass Lane"),
        ("The Old Mill, Quay Road", "Old Mill, Ferry Road"),
        ("PO Box 012", "P.O.Box 12"),
    ],
)
def test_an_address_is_found_in_any_spelling(first, second):
    assert_found_both_ways(
        f"Al Li | {first} | Erie | | al@li.example |", f"| {second} | Erie | | x@y.example |", "USA"
    )


@pytest.mark.parametrize(
    ("first", "second", "country"),
    [
        ("NG1 1AS", "ng1-ia5", "GBR"),
        ("02139-4307", "2139.0", "USA"),
        ("60614", "6O614", "USA"),
    ],
)
def test_a_postcode_is_found_before_it_is_repaired(first, second, country):
    assert_found_both_ways(
        f"Al Li | | | {first} | al@li.example |", f"Al Li | | | {second} | x@y.example |", country
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("al.li@gmail.com |", "ALLI+news@googlemail.com |"),
        ("rené@li.example |", "Bo <bo@ng.example>; R <rene+x@li.example> |"),
        ("al@li.example |", "| al@li.example"),
        ("| 07700 900123", "| +44 (0)7700-90-01-23 ext 4"),
        ("| 07700 900123", "0113 496 0001 / 7700900123 |"),
    ],
)
def test_a_detail_is_found_in_any_spelling(first, second):
    assert_found_both_ways(
        f"| 1 Ash Road | | LS1 4AB | {first}", f"| 2 Elm Way | | M9 9ZE | {second}"
    )


@pytest.mark.parametrize(
    ("first", "second", "country"),
    [("Mühlenweg 4", "Muehlenweg 4", "DEU"), ("4 av. du Gal Foy", "4 avenue Général Foy", "FRA")],
)
def test_a_foreign_street_is_found_in_any_spelling(first, second, country):
    assert_found_both_ways(
        f"Al Li | {first} | Au | | al@li.example |", f"| {second} | Au | | x@y.example |", country
    )


def test_a_street_and_a_number_must_be_those_of_one_row(monkeypatch):
    monkeypatch.setattr("samewise.screening.shortlist._FEW_ENOUGH_TO_KEEP", 0)
    monkeypatch.setattr("samewise.screening.shortlist._LONGEST_PATTERN", 100)
    doors = ["4 Mill Lane", "6 Quay Street", "9 Elm Way", "6 Mill Lane", "9 Quay Street"]
    lines = [f"| {door} | Leeds | | x{index}@y.example |" for index, door in enumerate(doors)]
    rows = [f"Al Li | {door} | Leeds | | |" for door in doors[:3]]

    records = Records((source("list", HEADER, *rows),))
    prepared = Prepared.learning(records, "GBR", Lexicon(), Progress())
    entries = Records((source("dnc", HEADER, *lines),))
    assert shortlist(prepared, entries, Progress()).tolist() == [0, 1, 2]


def test_thin_entries_are_shortlisted_so_that_they_are_counted():
    entries = [STRANGER, "Bo Ng | | | | none@none.com |", "| | | | | 01273 496778"]
    assert shortlisted("Al Li | | | | al@li.example |", entries) == [1]


@pytest.mark.parametrize(
    "header",
    [
        "n=NAME | a=ADDRESS | d=DATE | e=EMAIL",
        "n=NAME:Owner | a=ADDRESS:Billing | d=DATE | e=EMAIL:Work",
    ],
)
def test_a_store_standardises_only_its_shortlist(header, tmp_path, monkeypatch):
    monkeypatch.setattr("samewise.screening.engine._FEWEST_MANY_ENTRIES", 1)
    entries = source(
        "dnc",
        header,
        "Zed Young | 88 Kiln Way, Hove, BN3 2ZT | | zy@young.example",
        "Ida Quennell | 2 Elm Way, York, YO1 7HH | 1961-03-14 | ida@q.example",
        "Colin Voss | | |",
        "| 4 Mill Ln, Leeds, LS1 4AB | | x@y.example",
    )
    rows = source(
        "list",
        "n=NAME | a=ADDRESS | d=DATE",
        "Alice Thornbury | 4 Mill Lane, Leeds |",
        "Ida Quennell | | 14/03/1961",
        "Bo Ng | 6 Quay Street, Truro, TR1 2LL |",
    )
    settings = load_preset("GBR_Contact_Default")
    lists = Records((rows,)), Records((entries,))
    from_files = screen(*lists, settings, "GBR", Lexicon(), Progress())

    monkeypatch.delattr("samewise.screening.engine._screen_all")
    matched = exporter(entries, settings=settings).matched
    with Store.save(tmp_path / "dnc.samewise", matched) as store:
        from_store = store.search.screen(Records((rows,)))

    assert from_store.unique_ids.to_pylist() == ["4", "2", ""]
    assert from_store.explanations == from_files.explanations
    assert from_store.warnings() == from_files.warnings()
