"""One person's rows may be about different things, which a golden record must not blend."""

import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporting import BY_KEY, cells, exporter, keyed, sheets, source
from samewise.export.spec import Export, ExportKind, Pick, Rule
from samewise.export.writing import run_export

FIRST = Rule(Pick.FIRST)
PETS = ["Rex | Dog | Labrador", "Tom | Cat | Siamese", "Kit | Cat | Persian"]


def golden(header, rows, **choices):
    """Return the golden record of one cluster, written as a row is. The first row is kept."""
    of = keyed(header, *rows)
    record = sheets(of, ExportKind.GOLDEN, keep=FIRST, **choices)["Golden records"][0]
    names = [column.partition("=")[0].strip() for column in header.split("|")]
    return " | ".join(record[name] or "-" for name in names)


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("Pet Name | Species | Breed", PETS, "Rex | Dog | Labrador"),
        ("a | b | c", PETS, "Rex | Dog | Labrador"),
        ("a | b | c", ["Tom | Cat |", "Rex | Dog | Labrador"], "Tom | Cat | -"),
        ("a | b", ["Rex |", "Tom | Cat", "Max | Dog"], "Rex | -"),
        ("a | b | c", ["Rex | Dog | Labrador", "Tom | Cat |", "Tom | Cat |"], "Tom | Cat | -"),
        ("a | b | c", ["| |", *PETS], "Tom | Cat | Siamese"),
        ("PetName | Species | Breed", ["Max | Dog |", "Rex | Dog | Labrador"], "Max | Dog | -"),
        ("account_type | Balance", ["ISA |", "ISA |", "Current | 5"], "ISA | -"),
        ("Amount | Created", ["5 | May", "6 | June", "7 | June"], "5 | May"),
        ("Order No=UNIQUE_ID | Amount", ["1 | 5", "2 | 7", "2 | 7"], "1 | 5"),
        ("Order No=UNIQUE_ID | Amount", ["1 |", "2 | 7"], "1 | -"),
        ("Account No=UNIQUE_ID | Kind", ["1 | ISA", "2 | Loan", "3 | Loan"], "1 | ISA"),
        ("Policy=GENERIC_STRING:P | Cover", ["P1 | Car", "P2 | Home", "P3 | Home"], "P1 | Car"),
    ],
)
def test_rows_about_different_things_are_not_blended(header, rows, expected):
    assert golden(header, rows) == expected


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("a | b", ["Gold |", "| Leeds"], "Gold | Leeds"),
        ("a | b", ["Glod |", "Gold |", "Gold | Leeds"], "Gold | Leeds"),
        ("a | b", ["Gold |", "Silver | Leeds"], "Gold | Leeds"),
        ("a | b", ["Glod | Leeds", "Gold | Leds", "Gold | Leeds"], "Gold | Leeds"),
        ("a | b | c", ["REX | DOG |", "Rex | Dog | Pug", "Tom | Cat | Manx"], "Rex | Dog | Pug"),
        ("a | b | c", ["Rex | Dog |", "Tom | Cat |", "| | Vegan"], "Rex | Dog | Vegan"),
        ("a | b", ["#REF! | x", "#REF! | x", "Gold | x", "Gold | y"], "Gold | x"),
        ("a | CreatedDate | b", ["Glod | 1 | x", "Gold | 2 |", "Gold | 3 |"], "Gold | 2 | x"),
        ("Account No=UNIQUE_ID | a | b", ["1 | Gold |", "2 | | Leeds"], "1 | Gold | Leeds"),
        ("id=UNIQUE_ID | a", ["1 | Glod", "2 | Gold", "3 | Gold"], "1 | Gold"),
    ],
)
def test_votes_and_the_filling_of_blanks_stay_where_they_are_safe(header, rows, expected):
    assert golden(header, rows) == expected


def test_a_rule_for_one_column_holds_and_the_others_stay_together():
    rules = {"Pet Name": Rule(Pick.ALL_VALUES)}
    rows = ["Tom | Cat |", "Rex | Dog | Labrador"]
    assert golden("Pet Name | Species | Breed", rows, rules=rules) == "Tom; Rex | Cat | -"


def test_a_note_names_the_columns_that_were_kept_together():
    notes = keyed("Pet Name | Species | Breed", *PETS).tables(Export(ExportKind.GOLDEN)).notes
    assert len(notes) == 1
    assert "In 1 golden record" in notes[0]
    assert '"Pet Name", "Species", "Breed"' in notes[0]


def test_a_value_that_a_note_quotes_is_not_logged(tmp_path, caplog):
    rules = {"Spend": Rule(Pick.SUM)}
    export = Export(ExportKind.GOLDEN, rules=rules, file=str(tmp_path / "out.csv"))
    with caplog.at_level(logging.DEBUG, "samewise"):
        written = run_export(keyed("Spend", "5", "ask Zelda"), export)

    assert "Zelda" in str(written)
    assert "Exported golden" in caplog.text
    assert "Zelda" not in caplog.text + repr(written)


VALUE = st.sampled_from(["", "red", "blue", "green"])
ROW = st.tuples(st.sampled_from("pq"), VALUE, VALUE, VALUE)


@settings(max_examples=150)
@given(st.lists(ROW, min_size=2, max_size=8))
def test_disputed_columns_come_from_one_row_and_blanks_only_from_rows_that_agree(rows):
    lines = [" | ".join(row) for row in rows]
    of = exporter(source("s", "k=GENERIC_STRING | x | y | z", *lines), settings=BY_KEY)
    records = sheets(of, ExportKind.GOLDEN)["Golden records"]

    for key, *record in cells(records, "k", "x", "y", "z"):
        members = [row[1:] for row in rows if row[0] == key]
        stated = [[row[column] for row in members if row[column]] for column in range(3)]
        disputed = [column for column in range(3) if len(set(stated[column])) > 1]
        if len(disputed) < 2:
            for value, votes in zip(record, stated, strict=True):
                assert votes.count(value) == max(map(votes.count, votes), default=0)
            continue

        combinations = [[row[column] for column in disputed] for row in members]
        assert [record[column] for column in disputed] in combinations
        agreeing = [
            row
            for row in members
            if all(row[column] in ("", record[column]) for column in disputed)
        ]
        for column, value in enumerate(record):
            assert {value} - {""} == {row[column] for row in agreeing} - {""}
