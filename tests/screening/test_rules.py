"""Which entries remove which rows, whatever the settings."""

import pytest

import making
from exporting import source
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.library.presets import load_preset
from samewise.screening.engine import screen
from samewise.standardise.lexicon import Lexicon

# These match nothing here, so that only the screening rules act.
IDLE = making.rule_settings("Match.L0={Generic_String[ExactMatch]}", making.key("GENERIC_STRING"))
HOME = "4 Mill Lane, Leeds, LS1 4AB"


def screened(rows, entries, settings=IDLE, country="GBR", lexicon=None):
    """Each list is a header and then its rows."""
    lists = Records((source("list", *rows),)), Records((source("dnc", *entries),))
    return screen(*lists, settings, country, lexicon or Lexicon(), Progress())


def reason(header, row, entry, entry_header=None, **options):
    """Return why the entry removes the row, or "" if it does not or is too thin to be tried."""
    try:
        found = screened((header, row), (entry_header or header, entry), **options)
    except SamewiseError as error:
        if "holds enough to remove anyone" in str(error):
            return ""
        raise
    return found.explanations[0].as_py().removesuffix(" as entry 1 of dnc")


@pytest.mark.parametrize(
    "written",
    [
        "+44 (0)7700 900123",
        "00447700900123",
        "447700900123",
        "7700900123",
        "7700900123.0",
        "Mob: 07700-900-123 ext 4",
        "0113 496 0001 / 07700 900123",
        "01134960001/07700900123",
        "0113 496 0001; 07700 900123 (evenings)",
        "0113 496 0001 or 07700 900123",
        "0113 496 0001 07700 900123",
        "+44 113 496 0001 +44 7700 900123",
        "0044 113 496 0001 07700 900 123",
        "0113 496 0001\n07700 900123",
        "al@li.example, 07700 900123",
    ],
)
def test_a_phone_counts_however_either_side_writes_it(written):
    assert reason("p=PHONE", written, "07700 900123") == "Same phone number"
    assert reason("p=PHONE", "07700 900123", written) == "Same phone number"
    assert reason("p=PHONE", written, "07700 900124") == ""
    assert reason("p=PHONE", written, "01700 900123") == ""


def test_a_phone_counts_although_one_list_is_taken_for_another_country():
    assert (
        reason("p=PHONE | c=COUNTRY", "06 12 34 56 78 | France", "0612345678", "p=PHONE")
        == "Same phone number"
    )
    assert reason("p=PHONE", "+44 7712 345678", "7712345678", country="USA") == "Same phone number"


@pytest.mark.parametrize(
    "written",
    [
        " AL.LI@GMAIL.COM ",
        "alli+news@googlemail.com",
        "mailto:al.li@gmail.com",
        "Al Li <al.li@gmail.com>",
        "bo@ng.example; al.li@gmail.com",
        "bo@ng.example/al.li@gmail.com",
        "Bo <bo@ng.example>, Al <al.li@gmail.com>.",
        "bo@ng.example\nal.li@gmail.com",
    ],
)
def test_an_email_counts_however_either_side_writes_it(written):
    assert reason("e=EMAIL", written, "al.li@gmail.com") == "Same email address"
    assert reason("e=EMAIL", "al.li@gmail.com", written) == "Same email address"
    assert reason("e=EMAIL", written, "al.lo@gmail.com") == ""


def test_details_count_in_any_group_and_in_a_mixed_column_whatever_the_names():
    header = "n=NAME | home=PHONE:Home | work=PHONE:Work | e=EMAIL:Work"
    rows = (
        "Al Li | 0113 496 0001 | 0113 496 0002 |",
        "Bo Ng | | | bo@ng.example",
        "Cy Fox | 0113 496 0003 | |",
    )
    entries = "n=NAME | contact=EMAIL", "Mrs Ida Voss | bo@ng.example", "Mr Ken Pell | 01134960002"
    assert screened((header, *rows), entries).unique_ids.to_pylist() == ["2", "1", ""]


def test_a_detail_counts_however_many_share_it(monkeypatch):
    monkeypatch.setattr("samewise.screening.finding._MOST_PAIRS_A_VALUE", 50)
    people = [f"Ann {first}{second}ton | 0113 496 0123" for first in "BCDFGH" for second in "aeiou"]
    header = "n=NAME | p=PHONE"
    found = screened(
        (header, *people[:18]), (header, *people[18:]), load_preset("GBR_Contact_Default")
    )
    assert found.matches.tolist() == [12] * 18


@pytest.mark.parametrize(
    "cells", ["none@none.com |", "n/a | n/a", "| 00000 000000", "| 4.477E+11", "| 01234 56789", "|"]
)
def test_a_listed_placeholder_removes_nobody(cells):
    found = screened(("e=EMAIL | p=PHONE", cells), ("e=EMAIL | p=PHONE", cells, "al@li.example |"))
    assert (found.removed.tolist(), found.thin_entries.tolist()) == ([False], [0])


def test_the_users_placeholder_table_is_followed():
    lexicon = Lexicon(placeholders=("0113 496 0123",), not_placeholders=("test@test.com",))
    assert reason("p=PHONE", "+441134960123", "01134960123", lexicon=lexicon) == ""
    assert (
        reason("e=EMAIL", "test@test.com", "test@test.com", lexicon=lexicon) == "Same email address"
    )


@pytest.mark.parametrize(
    ("row", "entry", "removed"),
    [
        ("Mrs Alice Thornbury", "", True),
        ("Mrs Alice Thornbury", "The Occupier", True),
        ("", "Alice Thornbury", True),
        ("Mrs Alice Thornbury", "Thornbury", True),
        ("Mrs Alice Thornbury", "The Thornbury Family", True),
        ("Mrs Alice Thornbury", "Ms Thornbery", True),
        ("Mrs Alice Thornbury", "A Thornbury", True),
        ("Alice Thornbury-Voss", "Alice Thornbury", True),
        ("Bill Thornbury", "Mr William Thornbury", True),
        ("William Thornbury", "The late Mr William Thornbury", True),
        ("William Thornbury", "Estate of William Thornbury", True),
        ("Mr John and Mrs Alice Thornbury", "Alice Thornbury", True),
        ("John Voss & Alice Thornbury", "Mrs Thornbury", True),
        ("Mrs Alice Thornbury", "Mr & Mrs Thornbury", True),
        ("Mr John and Mrs Alice Thornbury", "Tom Thornbury", False),
        ("Mrs Alice Thornbury", "Mr Thornbury", False),
        ("Alice Thornbury", "Mr Thornbury", False),
        ("Alice Thornbury", "Beth Thornbury", False),
        ("Alice Thornbury", "B Thornbury", False),
        ("Alice Thornbury", "Voss", False),
        ("John Thornbury Jr", "John Thornbury Sr", False),
        ("Acme Tools Ltd", "Acme Tools Limited", True),
        ("Acme Tools Ltd", "Zenith Glass Ltd", False),
    ],
)
def test_an_address_removes_a_row_whose_name_does_not_contradict_it(row, entry, removed):
    assert bool(reason("n=NAME | a=ADDRESS", f"{row} | {HOME}", f"{entry} | {HOME}")) == removed


@pytest.mark.parametrize(
    ("row", "entry", "alone", "with_surname"),
    [
        (HOME, "4 MILL LN LS14AB", True, True),
        (HOME, "4 Mill Lane, Leeds", True, True),
        (HOME, "4, LS1 4AB", True, True),
        (HOME, "4 Mill Road, LS1 4AB", True, True),
        (f"Flat 2, {HOME}", HOME, True, True),
        ("Rose Cottage, Mill Lane, Leeds, LS1 4AB", "Rose Cottage, LS1 4AB", True, True),
        ("PO Box 12, Leeds, LS1 9ZZ", "P.O. Box 12, LS1 9ZZ", True, True),
        (HOME, "4A Mill Lane, Leeds, LS1 4AB", False, True),
        (HOME, "Mill Lane, Leeds, LS1 4AB", False, True),
        (HOME, "4 Mill Lane", False, True),
        (HOME, "LS1 4AB", False, False),
        (HOME, "6 Mill Lane, Leeds, LS1 4AB", False, False),
        (HOME, "4 Mill Lane, York, YO1 7HH", False, False),
        (f"Flat 2, {HOME}", f"Flat 3, {HOME}", False, False),
    ],
)
def test_a_surname_vouches_for_a_looser_address(row, entry, alone, with_surname):
    header = "n=NAME | a=ADDRESS"
    row = f"Alice Thornbury | {row}"
    assert reason(header, row, entry, "a=ADDRESS") == ("Same address" if alone else "")
    assert reason(header, row, f"Thornbury | {entry}") == (
        "Same name and address" if with_surname else ""
    )


@pytest.mark.parametrize(
    ("entry", "removed"),
    [
        ("Robert Whitlow | 83702", True),
        ("Bob Whitlow | 83702-1234", True),
        ("R Whitlow | 83702", True),
        ("Robert Whitlow | 9 Oak Ave, Boise ID 83702", True),
        ("R Whitlow | 9 Oak Ave, Boise ID 83702", False),
        ("Mr Whitlow | 83702", False),
        ("Dana Whitlow | 83702", False),
        ("Robert Whitlow | 83705", False),
    ],
)
def test_a_full_name_removes_a_row_at_its_postcode(entry, removed):
    row = "Robert Whitlow | 315 Juniper St, Boise ID 83702"
    assert reason("n=NAME | a=ADDRESS", row, entry, country="USA") == (
        "Same name and postcode" if removed else ""
    )


def test_layouts_and_groups_may_differ_but_a_spouse_column_removes_nobody():
    header = (
        "first=FORENAMES:Owner | last=SURNAME:Owner | spouse=NAME:Spouse"
        " | bill=ADDRESS:Billing | to=ADDRESS:Delivery"
    )
    rows = (
        f"Alice | Thornbury | | 9 High St, Bath, BA1 5AL | {HOME}",
        f"John | Thornbury | Alice Thornbury | {HOME} |",
    )
    entries = (
        "n=NAME | a=ADDRESS | t=LOCALITY | p=POSTCODE",
        "Alice Thornbury | 4 Mill Lane | Leeds | LS1 4AB",
    )
    assert screened((header, *rows), entries).removed.tolist() == [True, False]


def test_the_settings_remove_what_they_match_and_nothing_chains():
    header = "n=NAME | d=DATE | e=EMAIL"
    rows = "Ida Quennell | 1961-03-14 | ida@q.example", "Ida Quennell | | ida@q.example"
    found = screened(
        (header, *rows),
        ("n=NAME | d=DATE", "Ida Quennell | 14/03/1961"),
        load_preset("GBR_Contact_Default"),
    )
    assert found.explanations.to_pylist() == ["Matched by the settings to entry 1 of dnc", ""]
    assert found.warnings() == []


def test_what_cannot_be_screened_is_counted_and_named():
    rows = (
        "id=UNIQUE_ID | n=NAME | a=ADDRESS",
        f"r1 | Alice Thornbury | {HOME}",
        "r2 | Colin Voss |",
    )
    entries = [
        "d1 | Alice Thornbury | |",
        "d2 | | Leeds |",
        "d3 | Voss | BA1 5AL |",
        "d4 | | | 0113 496 0001",
    ]
    found = screened(
        rows,
        ("id=UNIQUE_ID | n=NAME | a=ADDRESS | p=PHONE", *entries),
        load_preset("GBR_Contact_Default"),
    )
    thin_entries, thin_rows, lacking = found.warnings()
    assert thin_entries.startswith("Too thin to remove anyone: 3 entries of dnc (rows 1, 2, 3).")
    assert thin_rows == "Too thin to be checked: 1 row of list (row 2)."
    assert lacking == "The list has no phone number column to compare with dnc."


def test_a_block_too_large_to_look_through_is_reported():
    settings = making.rule_settings(
        "Match.L0={Surname[ExactMatch]}", making.key("SURNAME", maxBlockSize=2)
    )
    header = "s=SURNAME | c=GENERIC_STRING"
    found = screened(
        (header, "Wrenn | a", "Voss | b"),
        (header, *(f"Wrenn | {code}" for code in range(201))),
        settings,
    )
    assert found.incomplete.tolist() == [True, False]
    assert "For 1 row, too many entries" in found.warnings()[-1]


def test_only_the_rows_may_be_empty_and_neither_list_may_be_untagged():
    header = "n=NAME | a=ADDRESS | e=EMAIL"
    row = f"Al Li | {HOME} | al@li.example"
    with pytest.raises(SamewiseError, match="dnc has no entries"):
        screened((header, row), (header,))
    assert screened((header,), (header, row)).explanations.to_pylist() == []
    with pytest.raises(SamewiseError, match="No column of dnc is tagged"):
        screened((header, row), ("id=UNIQUE_ID | notes", "1 | rude"))


@pytest.mark.parametrize(
    ("row_kind", "entry_kind", "expected"),
    [
        (":SSN", ":ssn", "Same identifier"),
        (":SSN", "", "Same identifier"),
        ("", ":SSN", "Same identifier"),
        (":SSN", ":Passport", ""),
    ],
)
def test_an_identifier_removes_the_rows_that_have_it(row_kind, entry_kind, expected):
    header = f"n=IDENTIFIER{row_kind}"
    entry_header = f"n=IDENTIFIER{entry_kind}"
    assert reason(header, "023-45-6781", "23456781", entry_header) == expected
    assert reason(header, "023-45-6782", "23456781", entry_header) == ""
    assert reason(header, "000-00-0000", "000-00-0000", entry_header) == ""


def test_a_kind_of_identifier_that_the_list_lacks_is_reported():
    found = screened(("n=IDENTIFIER:SSN", "412558031"), ("n=IDENTIFIER:Passport", "412558031"))
    assert found.warnings() == ['The list has no "passport" identifier column to compare with dnc.']
