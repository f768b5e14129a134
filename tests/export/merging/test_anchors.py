"""One person's rows may be about different things, which a golden record must not blend."""

import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporting import BY_KEY, exporter, keyed, sheets, source
from samewise.export.spec import Export, ExportKind, Pick, Rule
from samewise.export.writing import run_export

FIRST = Rule(Pick.FIRST)
PET = "Pet Name | Species | Breed"
PETS = ["Rex | Dog | Labrador", "Tom | Cat | Siamese", "Kit | Cat | Persian"]


def golden(header, rows, **choices):
    """Return the golden record of one cluster, written as a row is. The first row is kept."""
    of = keyed(header, *rows)
    record = sheets(of, ExportKind.GOLDEN, keep=FIRST, **choices)["Golden records"][0]
    names = [column.partition("=")[0].strip() for column in header.split("|")]
    return " | ".join(record[name] or "-" for name in names)


def notes(header, rows):
    return list(keyed(header, *rows).tables(Export(ExportKind.GOLDEN, keep=FIRST)).notes)


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        (PET, PETS, "Rex | Dog | Labrador"),
        (PET, ["Tom | Cat |", "Rex | Dog | Labrador"], "Tom | Cat | -"),
        (PET, ["Max | Dog |", "Rex | Dog | Labrador"], "Max | Dog | -"),
        (PET, ["Rex | |", "Tom | Cat |", "| | Manx"], "Rex | - | -"),
        (PET, ["Rex | Dog | Labrador", "Tom | Cat |", "Tom | Cat |"], "Tom | Cat | -"),
        (PET, ["| |", *PETS], "Rex | Dog | Labrador"),
        (PET, ["REX | DOG |", "Rex | Dog | Pug", "Tom | Cat | Manx"], "Rex | Dog | Pug"),
        (PET, ["Rex | |", "| Dog |", "| | Pug"], "Rex | Dog | Pug"),
        (PET, ["#REF! | Dog |", "#REF! | Dog |", "Rex | Dog | Pug"], "Rex | Dog | Pug"),
        (f"{PET} | Vet", ["Rex | Dog | |", "Tom | Cat | Manx | Jo"], "Rex | Dog | - | Jo"),
        ("account_type | Balance", ["ISA |", "ISA |", "Current | 5"], "ISA | -"),
        ("Order No=UNIQUE_ID | Amount", ["1 | 5", "2 | 7", "2 | 7"], "1 | 5"),
        ("Order No=UNIQUE_ID | Amount", ["1 |", "2 | 7"], "1 | -"),
        ("Policy=GENERIC_STRING:P | Cover", ["P1 | Car", "P2 | Home", "P3 | Home"], "P1 | Car"),
    ],
)
def test_the_columns_of_one_thing_are_not_blended(header, rows, expected):
    assert golden(header, rows) == expected


@pytest.mark.parametrize(
    "rules", [{}, dict.fromkeys(["Branch", "Guardian"], Rule(Pick.MOST_FREQUENT))]
)
def test_a_patron_with_three_cards_keeps_the_usual_branch_and_the_guardian(rules):
    header = "Barcode | Branch | Guardian | Expiry | Fines | Checkouts | Notice"
    rows = [
        "001 | East | | 2027-01-01 | 1.5 | 1 | SMS",
        "002 | Main | Rosa Carnford | 2027-02-01 | 2.5 | 2 |",
        "003 | Main | | 2027-03-01 | | 3 |",
    ]
    expected = "001 | Main | Rosa Carnford | 2027-01-01 | 1.5 | 1 | SMS"
    assert golden(header, rows, rules=rules) == expected
    assert notes(header, rows) == []


def test_ordinary_columns_are_voted_on_and_filled_however_many_differ():
    header = "Job Title | Notes | Total Spend | Last Updated | Lead Source | Lead Status | Industry"
    rows = [
        "Buyer | | 10 | 2024-01-01 | Web | |",
        "Head Buyer | Met in May | 25 | 2025-01-01 | Fair | Open |",
        "Head Buyer | Call back | 40 | 2026-01-01 | Fair | | Retail",
    ]
    expected = "Head Buyer | Met in May | 10 | 2024-01-01 | Fair | Open | Retail"
    assert golden(header, rows) == expected
    assert notes(header, rows) == []


@pytest.mark.parametrize(
    ("column", "pick", "expected"),
    [
        ("Pet Name", Pick.ALL_VALUES, "Rex; Tom; Kit | Dog | -"),
        ("Species", Pick.MOST_FREQUENT, "Rex | Cat | -"),
        ("Breed", Pick.MOST_FREQUENT, "Rex | Dog | Siamese"),
    ],
)
def test_a_named_rule_holds_for_its_column_and_the_others_stay_together(column, pick, expected):
    assert golden(PET, ["Rex | Dog |", *PETS[1:]], rules={column: Rule(pick)}) == expected


def test_a_consent_is_voted_on_only_if_that_rule_is_named():
    rows = ["Post", "Email", "Email"]
    assert golden("Marketing consent", rows) == "Post"
    rules = {"Marketing consent": Rule(Pick.MOST_FREQUENT)}
    assert golden("Marketing consent", rows, rules=rules) == "Email"


def test_a_note_names_only_the_columns_whose_value_changed():
    (note,) = notes(PET, PETS)
    assert "In 1 golden record" in note
    assert 'value of "Species".' in note
    assert notes(PET, PETS[:2]) == []


def test_a_value_that_a_note_quotes_is_not_logged(tmp_path, caplog):
    rules = {"Spend": Rule(Pick.SUM)}
    export = Export(ExportKind.GOLDEN, rules=rules, file=str(tmp_path / "out.csv"))
    with caplog.at_level(logging.DEBUG, "samewise"):
        written = run_export(keyed("Spend", "5", "ask Zelda"), export)

    assert "Zelda" in str(written)
    assert "Exported golden" in caplog.text
    assert "Zelda" not in caplog.text + repr(written)


VALUE = st.sampled_from(["", "red", "blue", "green"])
PET_COLUMNS = ["Pet Name", "Species", "Breed", "Weight"]
COLUMNS = [*PET_COLUMNS, "Branch", "Notes"]
ROW = st.fixed_dictionaries({"k": st.sampled_from("pq")} | dict.fromkeys(COLUMNS, VALUE))


def is_most_frequent(record, members, column):
    votes = [row[column] for row in members if row[column]]
    return votes.count(record[column]) == max(map(votes.count, votes), default=0)


def pet_of(row):
    return {(column, row[column]) for column in PET_COLUMNS if row[column]}


@settings(max_examples=150)
@given(st.lists(ROW, min_size=2, max_size=8))
def test_a_disputed_set_is_made_of_rows_that_agree_and_all_else_is_voted_on(rows):
    lines = [" | ".join(row[column] for column in ["k", *COLUMNS]) for row in rows]
    header = " | ".join(["k=GENERIC_STRING", *COLUMNS])
    of = exporter(source("s", header, *lines), settings=BY_KEY)

    for record in sheets(of, ExportKind.GOLDEN)["Golden records"]:
        members = [row for row in rows if row["k"] == record["k"]]
        assert is_most_frequent(record, members, "Branch")
        assert is_most_frequent(record, members, "Notes")

        pet = pet_of(record)
        pets = [pet_of(row) for row in members]
        stated = set().union(*pets)
        if len(stated) == len(dict(stated)):
            assert pet == stated
            continue

        # The pet is made of whole rows, and no row that agrees with it has more to add.
        assert pet
        assert pet == set().union(*(other for other in pets if other <= pet))
        for other in pets:
            agrees = other & pet and len(other | pet) == len(dict(other | pet))
            assert other <= pet or not agrees
