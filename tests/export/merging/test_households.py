"""A group of several people: whose row is kept, and what a golden record takes from the rest."""

import random

import pytest

from exporting import BY_KEY, cells, exporter, keyed, sheets, source
from samewise.export.exporter import Exporter
from samewise.export.merging.overrides import Override
from samewise.export.spec import Export, ExportKind, Pick, Rule
from samewise.matching.prepared import Prepared

FIRST = Rule(Pick.FIRST)


def golden(of, **choices):
    return sheets(of, ExportKind.GOLDEN, **choices)["Golden records"][0]


@pytest.mark.parametrize("keep", [Rule(Pick.STABLE), Rule(Pick.MOST_COMPLETE), FIRST])
def test_every_output_keeps_a_living_present_member(keep):
    of = keyed(
        "id=UNIQUE_ID | n=NAME | a=ADDRESS | Deceased | Gone away",
        "1 | Mr Christopher Hale | 4 Elm Road | N | N",
        "2 | Mr C Hale | 4 Elm Road | Y | N",
        "3 | Ms Henrietta Hale | 4 Elm Road | N | Y",
        "4 | Mrs M Hale | 4 Elm Road | |",
    )
    assert cells(
        sheets(of, ExportKind.ONE_A_CLUSTER, keep=keep)["Kept"], "id", "Deceased", "Gone away"
    ) == [("4", "", "")]
    assert cells([golden(of, keep=keep)], "id", "n", "Deceased", "Gone away") == [
        ("4", "Mrs M Hale", "", "")
    ]
    assert set(cells(sheets(of, ExportKind.ID_TABLE, keep=keep)["IDs"], "surviving_id")) == {"4"}


def test_only_what_is_known_to_be_the_households_is_shared():
    of = keyed(
        "n=NAME | a=ADDRESS | p=POSTCODE | Home phone=PHONE | Mobile=PHONE | c=COMPANY"
        " | Allergy | Spend",
        "Colin Voss | 9 HIGH ST | | | | Acme | | 5",
        "Ida Voss | 9 High Street | BA1 5AL | 01225 496001 | 07700 900123 | Bolt | nuts | 7",
        "Ida Voss | 9 High Street | BA1 5AL | | 07700 900123 | Bolt | nuts | 1",
    )
    rules = {
        "Spend": Rule(Pick.SUM),
        "n": Rule(Pick.MOST_COMPLETE),
        "Mobile": Rule(Pick.ALL_VALUES),
    }
    record = golden(of, keep=FIRST, rules=rules)
    assert cells([record], "n", "Mobile", "c", "Allergy") == [("Colin Voss", "", "Acme", "")]
    assert cells([record], "a", "p", "Home phone", "Spend") == [
        ("9 High Street", "BA1 5AL", "01225 496001", "13")
    ]


def test_a_firms_contacts_share_its_name_but_not_their_sites():
    of = keyed(
        "n=NAME | c=COMPANY | a=ADDRESS",
        "Al Li | ACME LTD | 1 Mill Lane",
        "Bo Ng | Acme Limited | 7 Dock Road",
        "Cy Fox | Acme Limited | 7 Dock Road",
    )
    assert cells([golden(of, keep=FIRST)], "n", "c", "a") == [
        ("Al Li", "Acme Limited", "1 Mill Lane")
    ]


def test_an_address_that_was_left_loses_to_the_present_one():
    rows = ["Al Li | 1 Mill Lane | Y", "Al Li | 1 Mill Lane | N", "Al Li | 7 Dock Road | N"]
    of = keyed("n=NAME | a=ADDRESS | Gone away", *rows)
    assert cells([golden(of, keep=FIRST)], "a", "Gone away") == [("7 Dock Road", "N")]


@pytest.mark.parametrize("pick", [Pick.KEPT_ROW, Pick.FIRST, Pick.MOST_COMPLETE])
def test_no_rule_brings_back_an_address_that_was_left(pick):
    of = keyed(
        "n=NAME | a=ADDRESS | Gone away",
        "Al Li | 100 Long Mill Lane | Y",
        "Al Li | 7 Dock Road | N",
    )
    assert cells([golden(of, keep=FIRST, rules={"a": Rule(pick)})], "a", "Gone away") == [
        ("7 Dock Road", "N")
    ]


@pytest.mark.parametrize(
    ("other", "kept"),
    [
        ("Al Li | 7 Dock Road | Hull | N", ("7 Dock Road", "Hull", "N")),
        ("Al Li | 7 Dock Road | | N", ("7 Dock Road", "", "N")),
        ("Al Li | 7 Dock Road | Hull | Y", ("1 Mill Lane", "York", "Y")),
        ("Al Li | 1 Mill Ln | York | N", ("1 Mill Lane", "York", "Y")),
        ("Al Li | | | N", ("1 Mill Lane", "York", "Y")),
    ],
)
def test_a_kept_row_takes_a_present_address_whole_if_its_person_has_one(other, kept):
    of = keyed(
        "n=NAME | a=ADDRESS | t=LOCALITY | Gone away", "Al Li | 1 Mill Lane | York | Y", other
    )
    assert cells(
        sheets(of, ExportKind.ONE_A_CLUSTER, keep=FIRST)["Kept"], "a", "t", "Gone away"
    ) == [kept]


def test_gone_away_is_about_the_main_address_wherever_its_column_stands():
    rows = ["Al Li | 9 Works Way | 1 Mill Lane | Y", "Al Li | 9 Works Way | 7 Dock Road | N"]
    of = keyed("n=NAME | w=ADDRESS:Work | a=ADDRESS | Gone away", *rows)
    kept = [golden(of, keep=FIRST), *sheets(of, ExportKind.ONE_A_CLUSTER, keep=FIRST)["Kept"]]
    assert cells(kept, "a", "Gone away") == [("7 Dock Road", "N")] * 2


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", [ExportKind.GOLDEN, ExportKind.ONE_A_CLUSTER, ExportKind.ID_TABLE])
def test_neither_a_preview_nor_a_runs_own_elements_change_the_rows(kind, seed):
    chance = random.Random(seed)
    names = ["René Roy", "RenÃ© Roy", "R Roy", "RENE ROY", "Mrs Sue Roy"]
    addresses = ["1 Mill Lane", "1 Mill Ln", "7 Dock Road", ""]
    choices = [list("abcdefghijklmnopqrstuvwxyz"), names, addresses, "NNNNY", "NNNNY"]
    rows = [" | ".join(map(chance.choice, choices)) for _ in range(60)]
    of = exporter(
        source("s", "k=GENERIC_STRING | n=NAME | a=ADDRESS | Deceased | Gone away", *rows),
        settings=BY_KEY,
    )
    whole = of.tables(Export(kind))

    elements = Prepared.within(of.matched.context, of.matched.records).elements
    assert Exporter(of.matched, elements=elements).tables(Export(kind)).sheets == whole.sheets
    preview = of.tables(Export(kind), 3)
    assert preview.sizes == whole.sizes
    assert preview.sheets == {name: table[:3] for name, table in whole.sheets.items()}


def test_both_forms_of_the_name_are_the_kept_persons():
    whole = source("one", "k=GENERIC_STRING | Name=NAME", "a | Mr Colin Voss")
    parts = source(
        "two",
        "k=GENERIC_STRING | f=FORENAMES | s=SURNAME",
        "a | Henrietta | Voss",
        "a | Henrietta | Voss",
    )
    record = golden(exporter(whole, parts, settings=BY_KEY), keep=FIRST)
    assert cells([record], "Name", "f", "s") == [("Mr Colin Voss", "Colin", "Voss")]


def test_a_personal_value_typed_for_one_member_does_not_go_to_another():
    of = keyed("n=NAME | t=LOCALITY | e=EMAIL", "Sue Ray | Leeds |", "Tom Ray | Leeds |")
    typed = {"t": "Otley", "e": "tom@mail.example"}
    of.overrides = tuple(
        Override.at(of.matched.records, 1, column, value) for column, value in typed.items()
    )
    assert cells([golden(of, keep=FIRST)], "t", "e") == [("Otley", "")]
    assert "Left out 1 value" in of.tables(Export(ExportKind.GOLDEN, keep=FIRST)).notes[0]


PEOPLE = [
    ("Mr", "John"),
    ("Mrs", "Jane"),
    ("Mr", "Mark"),
    ("Ms", "Mary"),
    ("Mr", "Paul"),
    ("Ms", "Paula"),
]
PERSONAL = ("n", "e", "d", "Mobile", "Marketing consent", "Notes")


def random_household(chance, number):
    """Return rows by ID, each with its person. Everyone has a row with their forename in full."""
    rows = {}
    for person, (title, forename) in enumerate(chance.sample(PEOPLE, chance.randint(1, 4))):
        details = {
            "e": f"{forename}{number}@mail.example",
            "d": f"{13 + person * 4}/0{1 + person * 2}/{1930 + person * 11 + number % 10}",
            "Mobile": f"07700 9{number:03}{person:02}",
            "Marketing consent": "Yes",
            "Notes": f"about {forename}",
        }
        full = [f"{title} {forename} Ray", f"{forename} Ray".upper()]
        for copy in range(chance.randint(1, 3)):
            name = chance.choice([*full, f"{forename[0]} Ray", f"{title} Ray"] if copy else full)
            stated = {column: chance.choice([value, ""]) for column, value in details.items()}
            rows[f"{number}-{person}-{copy}"] = {"k": f"h{number}", "n": name, **stated}
    return rows


@pytest.mark.parametrize("seed", range(4))
def test_no_output_states_what_no_record_of_that_person_stated(seed):
    chance = random.Random(seed)
    rows = {}
    for number in range(120):
        rows |= random_household(chance, number)
    lines = [" | ".join([own_id, *row.values()]) for own_id, row in rows.items()]
    chance.shuffle(lines)
    header = (
        "id=UNIQUE_ID | k=GENERIC_STRING | n=NAME | e=EMAIL | d=DATE | Mobile=PHONE"
        " | Marketing consent | Notes"
    )
    of = exporter(source("s", header, *lines), settings=BY_KEY)

    filled_in = 0
    for kind, sheet in ((ExportKind.GOLDEN, "Golden records"), (ExportKind.ONE_A_CLUSTER, "Kept")):
        for keep in (Rule(Pick.STABLE), FIRST):
            for record in sheets(of, kind, keep=keep)[sheet]:
                person = record["id"].rpartition("-")[0]
                own = [row for own_id, row in rows.items() if own_id.rpartition("-")[0] == person]
                for column in PERSONAL:
                    assert record[column] in [row[column] for row in own]
                    filled_in += record[column] != rows[record["id"]][column]
    assert filled_in > 50
