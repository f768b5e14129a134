"""The headers show which columns describe one subordinate thing."""

import pytest

from exporting import source
from samewise.core.records import Records
from samewise.export.lining_up import Layout
from samewise.export.merging.column_sets import column_sets


def sets_in(header):
    blank_row = "|" * header.count("|")
    layout = Layout(Records((source("s", header, blank_row),)))
    return [" | ".join(unit.name for unit in units) for units in column_sets(layout.units)]


@pytest.mark.parametrize(
    "sets",
    [
        ["PetName | Species | Breed | Sex | Weight (kg) | Microchip No"],
        ["Patient | Species | Patient Status | Date of Death"],
        ["Invoice No | Date | Product Name | Qty | Amount"],
        ["Date of order | Order_Value"],
        ["Date | Amount | Fund"],
        ["Loyalty Card | Type | Balance | Expiry Date"],
        ["Registration | Make | Model | Year", "Policy No | Premium | Renewal Date"],
        ["First Gift Date | First Gift Amount", "Last Gift Date | Last Gift Amount"],
        ["Child 1 Name | Child 1 Age", "Child2Name | Child2Age"],
        ["Emergency Contact | Emergency Phone | Relationship", "Guardian | Guardian Phone"],
        ["Next of Kin | Next of Kin Phone", "Course Code | Course Grade"],
    ],
)
def test_the_columns_of_each_thing_make_a_set_without_the_ordinary_ones(sets):
    assert sets_in(" | ".join(["Branch", *sets, "Notes", "Status"])) == sets


@pytest.mark.parametrize(
    "header",
    [
        "Job Title | Notes | Spend | Last Updated | Last Login | Type | Sex | Date",
        "Customer Type | Customer Since | Total Spend | Total Visits | Date Joined | Date Left",
        "Last Order Date | Total | Campaign",
        "Gift Aid | Gift Amount | Account Manager | Account No",
        "Custom 1 | Custom 2 | Is Active | Is Staff | # | %",
        "Work Phone=PHONE:Work | Work Email=EMAIL:Work",
    ],
)
def test_columns_about_the_person_make_no_set(header):
    assert sets_in(header) == []


def test_a_tagged_column_joins_only_if_it_is_not_the_persons_own():
    assert sets_in("Name=NAME | Spouse=NAME:Spouse | Spouse Email") == ["Spouse | Spouse Email"]
    assert sets_in("Child=NAME:Child | Child Age") == []
    assert sets_in("Parent=NAME | Parent Email=EMAIL") == []
