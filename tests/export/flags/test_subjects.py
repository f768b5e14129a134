"""Opt-outs that are not about contact stay in their own columns."""

import pytest

from exporting import BY_KEY, cells, exporter, keyed, sheets, source
from samewise.export.spec import ExportKind, Pick, Rule

pytestmark = pytest.mark.parametrize("kind", [ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN])
SUBJECTS = ["Organ Donor Opt Out", "Paper Statement Opt Out", "Pension Opt Out", "No Reminders"]


def kept(of, kind, *columns):
    rows = next(iter(sheets(of, kind, keep=Rule(Pick.FIRST)).values()))
    return cells(rows, *columns)[0]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_it_passes_in_its_own_column_and_feeds_no_other(kind, subject):
    header = f"n=NAME | {subject} | Do not contact | Overdraft Opt In"
    of = keyed(header, "Ann Lee | N | | Y", "Ann Lee | Y | |")
    assert kept(of, kind, subject, "Do not contact", "Overdraft Opt In") == ("Y", "", "Y")


@pytest.mark.parametrize("subject", [*SUBJECTS, "Cease and Desist"])
def test_no_other_column_feeds_it(kind, subject):
    one = source("one", f"k=GENERIC_STRING | n=NAME | {subject}", "a | Ann Lee | N")
    two = source("two", "k=GENERIC_STRING | n=NAME | Do not contact", "a | Ann Lee | Y")
    assert kept(exporter(one, two, settings=BY_KEY), kind, subject, "Do not contact") == ("N", "Y")


def test_a_household_keeps_an_opt_out_whose_subject_is_unknown(kind):
    of = keyed("n=NAME | Acme Opt Out | Do not call", "Ann Lee | N | N", "Tom Lee | Y | N")
    assert kept(of, kind, "Acme Opt Out", "Do not call") == ("Y", "N")


def test_in_a_household_only_a_refusal_of_messages_passes(kind):
    header = "n=NAME | Organ Donor Opt Out | No Reminders"
    of = keyed(header, "Ann Lee | N | N", "Tom Lee | Y | Y")
    assert kept(of, kind, "Organ Donor Opt Out", "No Reminders") == ("N", "Y")


def test_a_legal_demand_is_an_opt_out_from_all_contact(kind):
    of = keyed("n=NAME | Cease and Desist | Do not call", "Ann Lee | N | N", "Ann Lee | Y |")
    assert kept(of, kind, "Cease and Desist", "Do not call") == ("Y", "Y")


def test_nothing_is_written_into_notes_from_another_column(kind):
    header = "k=GENERIC_STRING | n=NAME | Do not call | Notes"
    rows = ["a | Ann Lee | N |", "a | Ann Lee | Y |", "b | Tom Ray | | Do not call"]
    of = exporter(source("s", header, *rows), settings=BY_KEY)
    assert kept(of, kind, "Do not call", "Notes") == ("Y", "")


def test_each_narrow_opt_out_in_a_list_passes(kind):
    rows = ["Ann Lee | Board; No events", "Ann Lee | No raffles", "Tom Lee | No visits; no events"]
    codes = kept(keyed("n=NAME | Solicit codes", *rows), kind, "Solicit codes")
    assert sorted(codes.split("; ")) == ["Board", "No events", "No raffles", "No visits"]
