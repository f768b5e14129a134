"""A title or a suffix that the chosen name lacks comes from a row whose name agrees."""

import pytest

from exporting import BY_KEY, cells, exporter, keyed, sheets, source
from samewise.export.spec import ExportKind, Pick, Rule

NAME = "Title=TITLE | First=FORENAMES | Last=SURNAME | Suffix=SURNAME"


def golden_name(of):
    records = sheets(of, ExportKind.GOLDEN, keep=Rule(Pick.FIRST))["Golden records"]
    [parts] = cells(records, "Title", "First", "Last", "Suffix")
    return "|".join(parts)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Mrs | Ann | VOSS |", "| Ann | Voss |"], "Mrs|Ann|Voss|"),
        (["| Ann | Voss |", "MRS | ANN | VOSS |", "Mrs | Ann | VOSS |"], "Mrs|Ann|Voss|"),
        # With nothing else to go on, these may be father and son.
        (["| Carl | Voss |", "Mr | Carl | VOSS | Jr"], "|Carl|Voss|"),
        (["| Carl | Voss Jr |", "| Carl | VOSS | Jr"], "|Carl|Voss Jr|"),
        (["| Dr Ann | Voss |", "Mrs | Ann | VOSS |"], "|Dr Ann|Voss|"),
        (["| Ann | Voss |", "Mr | Carl | Voss |"], "|Ann|Voss|"),
        (["| Chris | Voss |", "Mr | C | Voss |"], "|Chris|Voss|"),
        (["| Ann | Voss |", "| Ann | Voss |", "Miss | Ann | Lee |"], "|Ann|Voss|"),
    ],
)
def test_a_blank_title_or_suffix_is_filled_only_from_the_same_name(rows, expected):
    assert golden_name(keyed(NAME, *rows)) == expected


def test_a_suffix_is_filled_from_a_row_that_is_shown_to_be_the_same_person():
    rows = ["| Carl | Voss | | 13/02/1950", "Mr | Carl | VOSS | Jr | 13/02/1950"]
    assert golden_name(keyed(f"{NAME} | DOB=DATE", *rows)) == "Mr|Carl|Voss|Jr"


@pytest.mark.parametrize(("whole", "title"), [("Ann Voss", "Mrs"), ("Dr Ann Voss", "Dr")])
def test_a_whole_name_from_another_source_is_given_the_title(whole, title):
    box = source("box", f"k=GENERIC_STRING | {NAME}", "a | Mrs | Ann | VOSS |")
    mail = source("mail", "k=GENERIC_STRING | Name=NAME", f"a | {whole}")
    assert golden_name(exporter(box, mail, settings=BY_KEY)) == f"{title}|Ann|Voss|"
