from dataclasses import replace

import pytest

from exporting import keyed, sheets
from samewise.approaches.automated.settings import Automated
from samewise.export.exporter import Exporter
from samewise.export.spec import ExportKind, Pick, Rule

HEADER = "Name=NAME | Born=DATE | Email=EMAIL | Marketing consent | Deceased"


def golden(*rows):
    """Return the golden record of rows that the model for people is taken to have joined."""
    matched = replace(keyed(HEADER, *rows).matched, settings=Automated("person"))
    written = sheets(Exporter(matched), ExportKind.GOLDEN, keep=Rule(Pick.FIRST))
    (record,) = written["Golden records"]
    return record


def test_a_cluster_of_people_is_one_person_but_for_its_consents():
    record = golden("Ann Lee | 1970-03-04 | | | ", "Mia Lee | 1970-03-04 | a@b.example | Yes | ")
    assert (record["Email"], record["Marketing consent"]) == ("a@b.example", "")


@pytest.mark.parametrize(
    "other",
    [
        "Mia Lee | 1994-11-23 | a@b.example | | ",
        "Ann Lee Jr | | a@b.example | | ",
        "Mr A Lee | | a@b.example | | ",
        "Mia Lee | 1970-03-04 | a@b.example | | Y",
    ],
)
def test_the_records_decide_where_they_contradict_the_model_or_one_has_died(other):
    record = golden("Mrs Ann Lee | 1970-03-04 | | | ", other)
    assert (record["Name"], record["Email"], record["Deceased"]) == ("Mrs Ann Lee", "", "")
