"""Rows that name two people, such as joint tenants."""

import pytest

from exporting import cells, keyed, sheets
from samewise.export.spec import ExportKind, Pick, Rule

merging = pytest.mark.parametrize("kind", [ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN])
TENANTS = "Tenant 1=NAME | Tenant 1 Deceased | Tenant 2 Name | Tenant 2 DOB | Tenant 2 Deceased"


def kept(of, kind, *columns):
    rows = next(iter(sheets(of, kind, keep=Rule(Pick.FIRST)).values()))
    return cells(rows, *columns)[0]


@merging
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Tenant 1 Deceased", "Tenant 2 Deceased"),
        ("Applicant A Deceased", "Applicant B Deceased"),
        ("Deceased", "Contact2Deceased"),
        ("Deceased1", "Deceased2"),
        ("Deceased", "2nd Holder Deceased"),
        ("Deceased", "Joint Tenant Deceased"),
        ("Deceased", "Lodger Deceased"),
        ("Tenant Deceased", "Landlord Deceased"),
        ("Tenant 1 Gone Away", "Tenant 2 Gone Away"),
        ("Gone away", "Address 2 Gone away"),
    ],
)
def test_one_partys_flag_never_sets_anothers(kind, first, second):
    of = keyed(f"n=NAME | {first} | {second}", "Ann Voss | N | Y", "Ann Voss | N | Y")
    assert kept(of, kind, first, second) == ("N", "Y")

    of = keyed(f"n=NAME | {first} | {second}", "Ann Voss | Y | N", "Ann Voss | Y | N")
    assert kept(of, kind, first, second) == ("Y", "N")


@merging
@pytest.mark.parametrize(
    ("flag", "other", "value"),
    [
        ("Deceased", "Date of death", "2024-06-01"),
        ("Deceased", "Member status", "Deceased"),
        ("Tenant 1 Deceased", "Tenant 1 Date of Death", "2024-06-01"),
        ("Gone away", "Returned mail", "Y"),
    ],
)
def test_a_flag_is_set_by_its_own_date_or_status(kind, flag, other, value):
    of = keyed(f"n=NAME | {flag} | {other}", "Ann Voss | N |", f"Ann Voss | | {value}")
    assert kept(of, kind, flag) == "Y"


@merging
def test_a_second_partys_death_passes_to_the_same_second_party(kind):
    of = keyed(TENANTS, "Ann Voss | N | Carl Voss | | N", "Ann Voss | N | CARL VOSS | | Y")
    assert kept(of, kind, "Tenant 1 Deceased", "Tenant 2 Deceased") == ("N", "Y")


@merging
def test_a_new_second_party_takes_nothing_of_the_old_one(kind):
    of = keyed(TENANTS, "Ann Voss | N | Dan Price | |", "Ann Voss | N | Carl Voss | 1950-02-13 | Y")
    columns = ("Tenant 2 Name", "Tenant 2 DOB", "Tenant 2 Deceased")
    assert kept(of, kind, *columns) == ("Dan Price", "", "")


def test_a_second_party_that_fills_a_blank_brings_its_death():
    of = keyed(TENANTS, "Ann Voss | N | | |", "Ann Voss | N | Carl Voss | | Y")
    assert kept(of, ExportKind.GOLDEN, "Tenant 2 Name", "Tenant 2 Deceased") == ("Carl Voss", "Y")
