"""Whose death a record states, and to which rows that death may pass."""

import pytest

from exporting import cells, keyed, sheets, source
from samewise.core.records import Records
from samewise.export.flags.guessing import guess_flags
from samewise.export.flags.names import noted_deaths
from samewise.export.spec import ExportKind, Flag, Pick, Rule

merging = pytest.mark.parametrize("kind", [ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN])
DEAD_NAMES = [
    "Mr John Smith (Deceased)",
    "The Late John Smith",
    "Estate of John Smith",
    "The Executors of the late Mr John Smith",
    "John Smith dec'd",
    "John Smith RIP",
    "JOHN SMITH R.I.P.",
    "Smith (decd), John",
    "John Smith - DECEASED 01/02/2019",
    "John Smith †",
    "John Smith (décédé)",
]


def kept(of, kind, *columns, **choices):
    rows = next(iter(sheets(of, kind, keep=Rule(Pick.FIRST), **choices).values()))
    return cells(rows, *columns)[0]


def flagged_columns(header, *rows):
    flags = guess_flags(Records((source("s", header, *rows),))).flags
    return [flag.column for flag in flags]


@merging
@pytest.mark.parametrize("animal", ["Pet Name", "Species", "Breed"])
def test_a_pets_death_is_not_its_owners(kind, animal):
    header = f"n=NAME | {animal} | Patient Status | Date of Death | Client Deceased"
    of = keyed(
        header,
        "Ann Lee | one | Active | | N",
        "Ann Lee | two | Deceased | 2024-01-02 | N",
    )
    assert kept(of, kind, animal, "Patient Status", "Date of Death", "Client Deceased") == (
        "one",
        "Active",
        "",
        "N",
    )


@merging
def test_a_pets_death_does_not_change_which_row_is_kept(kind):
    of = keyed("n=NAME | Species | Deceased", "Ann Lee | Cat | Y", "Tom Lee | Dog | N")
    assert kept(of, kind, "n") == "Ann Lee"


def test_a_death_that_is_taken_for_a_pets_is_named_until_the_user_rules_on_it():
    pets = source("pets", "n=NAME | Species | Deceased", "Ann Lee | Cat | Y")
    guessed = guess_flags(Records((pets,)))
    assert guessed.lines()[-1].startswith('"Deceased" seems to be about an animal')
    corrected = guessed.corrected([Flag("pets", "Deceased", ("Y",))])
    assert corrected.lines()[1:] == ["Deceased: Deceased=Y", "Gone away: none found"]


@merging
def test_pets_do_not_make_two_people_of_their_owner(kind):
    header = "n=NAME | Species | Sex | Age | Born=DATE | Owner Deceased"
    of = keyed(
        header, "Ann Lee | Cat | F | 1 | 2/3/2024 | N", "Ann Lee | Dog | M | 15 | 9/8/2010 | Y"
    )
    assert kept(of, kind, "Owner Deceased") == "Y"


@pytest.mark.parametrize(
    ("header", "row", "flagged"),
    [
        ("Client=NAME | Name of deceased | Date of death", "Ann Lee | Tom Lee | 2020-01-02", False),
        ("Payer=NAME | Patient name | Patient deceased", "Ann Lee | Tom Lee | Y", False),
        ("Name=NAME | Patient name | Patient deceased", "Ann Lee | Mrs Ann Lee | Y", True),
        ("Name=NAME | Parent deceased", "Ann Lee | Y", False),
        ("Parent name=NAME | Parent deceased", "Ann Lee | Y", True),
        ("Name=NAME | Spouse name=NAME:Spouse | Spouse deceased", "Ann Lee | Tom Lee | Y", False),
        ("Name=NAME | Spouse name | Deceased", "Ann Lee | Tom Lee (deceased) | Y", True),
        ("Name=NAME | Emergency contact name | Contact status", "Ann Lee | Tom | Deceased", True),
        ("Name=NAME | Species | Status", "Ann Lee | Cat | Owner deceased", True),
        ("Name=NAME | Species | Status", "Ann Lee | Cat | Lost", False),
        ("Name=NAME | Deal size | Status", "Ann Lee | 100 | Lost", False),
    ],
)
def test_the_other_columns_show_whom_the_last_describes(header, row, flagged):
    last = header.split(" | ")[-1]
    assert flagged_columns(header, row) == ([last] if flagged else [])


@merging
@pytest.mark.parametrize("flag", ["Deceased", "Gone away"])
@pytest.mark.parametrize(
    ("column", "son", "father"),
    [
        ("Notes", "Alan Moss Jr |", "Alan Moss |"),
        ("Notes", "Alan Moss |", "Alan Moss Sr |"),
        ("e=EMAIL", "Alan Moss Jr | moss@mail.example", "Alan Moss | moss@mail.example"),
        ("Suffix", "Alan Moss | III", "Alan Moss |"),
        ("Year of Birth", "Alan Moss | 1980", "Alan Moss | 1950"),
        ("Year of Birth=DATE", "Alan Moss | 1980", "Alan Moss | 1950"),
        ("d=DATE", "Alan Moss | 1980-01-01", "Alan Moss | 1950-01-01"),
        ("DOB", "Alan Moss | 2/3/80", "Alan Moss | 9 May 1950"),
        ("Age", "Alan Moss | 41", "Alan Moss | 77"),
        ("Class Year", "Alan Moss | '01", "Alan Moss | 1971"),
        ("Middle Name", "Alan Moss | Brian", "Alan Moss | Keith"),
        ("Sex", "Sam Moss | F", "Sam Moss | Male"),
        ("NHS Number", "Alan Moss | 943 476 5919", "Alan Moss | 401 023 2137"),
        ("Notes", "Mr Alan Moss |", "Mr Moss |"),
        ("Notes", "Mrs Ann Moss |", "A Moss |"),
    ],
)
def test_a_namesake_is_kept_and_takes_nothing(kind, flag, column, son, father):
    of = keyed(
        f"n=NAME | {column} | a=ADDRESS | {flag}",
        f"{son} | 4 Elm Road | N",
        f"{father} | 4 Elm Road | Y",
    )
    assert kept(of, kind, "n", flag) == (son.split(" |")[0], "N")


@merging
@pytest.mark.parametrize(
    ("column", "first", "second"),
    [
        ("Notes", "Mr Alan Moss |", "Mr A Moss |"),
        ("Notes", "Alan Moss Jr |", "Alan Moss Junior |"),
        ("d=DATE", "Alan Moss Jr | 2/3/1980", "Alan Moss | 2/3/1980"),
        ("e=EMAIL", "Alan Moss | al@mail.example", "A Moss | al@mail.example"),
        ("Year of Birth", "Alan Moss | 1950", "Alan Moss | 1900"),
        ("Age", "Alan Moss | 74", "Alan Moss | 77"),
        ("Class Year", "Alan Moss | 1998", "Alan Moss | 2002"),
    ],
)
def test_a_death_passes_between_rows_that_are_surely_one_person(kind, column, first, second):
    of = keyed(f"n=NAME | {column} | Deceased", f"{first} | N", f"{second} | Y")
    assert kept(of, kind, "Deceased") == "Y"


@merging
def test_a_vaguer_row_of_someone_who_died_is_not_kept_as_if_alive(kind):
    of = keyed("n=NAME | Deceased", "J Smith | N", "John Smith | Y")
    assert kept(of, kind, "n", "Deceased") == ("John Smith", "Y")


@merging
def test_the_fathers_other_row_is_not_taken_for_the_son(kind):
    rows = ["1 | Alan Moss | 1950 | 0113 496 0001 | N", "2 | Alan Moss | 1950 | | Y"]
    header = "id=UNIQUE_ID | n=NAME | YOB | t=PHONE | Deceased"
    of = keyed(header, *rows, "3 | Alan Moss | 1980 | | N")
    assert kept(of, kind, "id", "Deceased") == ("3", "N")


@merging
@pytest.mark.parametrize("name", DEAD_NAMES)
def test_a_household_keeps_the_widow_of_a_death_noted_in_the_name(kind, name):
    of = keyed("n=NAME | Deceased", f"{name} |", "John Smith | N", "Mrs Jane Smith | N")
    assert kept(of, kind, "n", "Deceased") == ("Mrs Jane Smith", "N")


@merging
@pytest.mark.parametrize(
    "dead", ["The Late | John | Smith", "Mr | John (dec) | Smith", "Mr | John | Smith RIP"]
)
def test_a_death_may_be_noted_in_any_part_of_the_name(kind, dead):
    of = keyed("t=TITLE | f=FORENAMES | s=SURNAME", dead, "Mrs | Jane | Smith")
    assert kept(of, kind, "f") == "Jane"


@merging
def test_a_death_in_the_name_is_never_lost(kind):
    rows = ["John Smith | N", "John Smith | N", "The Late John Smith | N"]
    assert kept(keyed("n=NAME | Deceased", *rows), kind, "Deceased") == "Y"
    assert kept(keyed("n=NAME | Donor", *rows), kind, "n") == "The Late John Smith"


def test_the_user_can_say_that_names_note_no_deaths():
    of = keyed("n=NAME", "Estate of John Smith", "Jane Smith")
    denial = (Flag("s", "n", ()),)
    assert kept(of, ExportKind.ONE_A_CLUSTER, "n", opt_outs=denial) == "Estate of John Smith"


@pytest.mark.parametrize(
    "name",
    [
        "Rip Torn",
        "JAN RIP",
        "Anna de Rip",
        "John Late",
        "Late, John",
        "Late",
        "Dec Murphy",
        "Latecia Brown",
        "Mr John (dec'd) & Mrs Jane Smith",
        "Widow of John Smith (deceased)",
        "Jane Smith, executor of John Smith deceased",
        "Late Rooms Ltd",
    ],
)
def test_other_names_note_no_death(name):
    assert not noted_deaths(source("s", "n=NAME", name), "n").any()


@merging
@pytest.mark.parametrize("column", ["Date of Burial", "Funeral Date", "Probate Date"])
def test_a_burial_shows_a_death_but_is_not_its_date(kind, column):
    header = f"n=NAME | {column} | Date of death | Deceased"
    buried = "John Smith | 2024-01-09 | |"
    assert kept(keyed(header, buried, "Jane Smith | | |"), kind, "n", column) == ("Jane Smith", "")

    of = keyed(header, "John Smith | | | N", buried)
    assert kept(of, kind, column, "Date of death", "Deceased") == ("2024-01-09", "", "Y")

    of = keyed(header, "John Smith | | | N", "John Smith | | 2024-01-02 |")
    assert kept(of, kind, column, "Date of death") == ("", "2024-01-02")
