"""Screening held against a slow oracle, and from a file against from a store."""

import random
from dataclasses import dataclass, replace

import pytest

import making
from exporting import cells, exporter, sheets, source
from samewise.approaches.automated.settings import Automated
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import Tag, TaggedColumn
from samewise.export.screened_lists import screened_table
from samewise.export.spec import ExportKind
from samewise.library.presets import load_preset
from samewise.screening.engine import screen
from samewise.standardise.lexicon import Lexicon
from samewise.store.store import Store

HEADER = (
    "first=FORENAMES | last=SURNAME | street=ADDRESS | code=POSTCODE"
    " | e=EMAIL | p=PHONE | ref=GENERIC_STRING"
)
STREETS = {"LS1 4AB": "Mill Lane", "YO7 9HH": "Park Road"}
SAME_REFERENCE = making.rule_settings(
    "Match.L1={Generic_String[ExactMatch]}", making.key("GENERIC_STRING")
)


@dataclass(frozen=True)
class Person:
    forename: str
    surname: str
    house: str
    postcode: str
    emails: frozenset
    phones: frozenset
    reference: str


def random_people(rng):
    def some(count):
        return frozenset(rng.sample(range(count), rng.choice([0, 0, 0, 1, 2])))

    people = []
    for _ in range(rng.randint(1, 14)):
        surname = rng.choice(["", "Thornbury", "Voss"])
        forename = rng.choice(["", "Alice", "Dora"]) if surname else ""
        postcode = rng.choice(["", *STREETS])
        house = rng.choice(["", "4", "17", "230"]) if postcode else ""
        people.append(
            Person(
                forename,
                surname,
                house,
                postcode,
                some(9),
                some(9),
                rng.choice(["", "", "", "P", "Q"]),
            )
        )
    return people + rng.choices(people, k=3)


def written(name, people, rng):
    rows = []
    for person in people:
        street = f"{person.house} {STREETS[person.postcode]}" if person.house else ""
        emails = [
            rng.choice(["u{}@x.example", "<U{}@X.EXAMPLE>"]).format(number)
            for number in sorted(person.emails)
        ]
        phones = [
            rng.choice(["07700 90010{}", "+44770090010{}"]).format(number)
            for number in sorted(person.phones)
        ]
        details = (
            "; ".join(emails) or rng.choice(["", "none@none.com"]),
            rng.choice([" / ", ", ", " "]).join(phones),
        )
        rows.append(
            "|".join(
                [
                    person.forename,
                    person.surname,
                    street,
                    person.postcode,
                    *details,
                    person.reference,
                ]
            )
        )
    return source(name, HEADER, *rows)


def removes(entry, row):
    def same(field):
        return getattr(entry, field) == getattr(row, field) != ""

    def contradicted(field):
        return getattr(entry, field) and getattr(row, field) and not same(field)

    if entry.emails & row.emails or entry.phones & row.phones or same("reference"):
        return True
    if (
        same("house")
        and same("postcode")
        and not contradicted("forename")
        and not contradicted("surname")
    ):
        return True
    return same("forename") and same("surname") and same("postcode")


@pytest.mark.parametrize("seed", range(40))
def test_screening_agrees_with_trying_every_pair(seed, monkeypatch):
    monkeypatch.setattr("samewise.screening.joining._PAIRS_A_BATCH", 25)
    rng = random.Random(seed)
    rows = random_people(rng)
    entries = random_people(rng)
    lists = Records((written("list", rows, rng),)), Records((written("dnc", entries, rng),))
    found = screen(*lists, SAME_REFERENCE, "GBR", Lexicon(), Progress())

    assert found.matches.tolist() == [sum(removes(entry, row) for entry in entries) for row in rows]
    assert found.removed.tolist() == (found.matches > 0).tolist()
    assert all(
        removes(entries[entry], row)
        for row, entry in zip(rows, found.entry, strict=True)
        if entry >= 0
    )
    assert found.thin_entries.tolist() == [
        place for place, entry in enumerate(entries) if not removes(entry, entry)
    ]


def assert_same_from_files_and_stores(own, listed, settings, folder):
    out = sheets(exporter(listed, own, settings=settings), ExportKind.SCREENED, against="dnc")
    removed = out["Removed"]
    from_files = cells(removed, "matched_id", "matched_level", "reason")
    with Store.save(folder / "dnc.samewise", exporter(listed, settings=settings).matched) as store:
        against_a_store = store.search.screen(Records((own,)))
    with Store.save(folder / "list.samewise", exporter(own, settings=settings).matched) as store:
        of_a_store = store.search.screen(Records((listed,)), reverse=True)

    first_column = own.table.column_names[0]
    for found in (against_a_store, of_a_store):
        verdicts = zip(
            found.unique_ids.to_pylist(),
            found.level.tolist(),
            found.explanations.to_pylist(),
            strict=True,
        )
        assert [verdict for verdict in verdicts if verdict[0]] == from_files
        assert own.table[first_column].filter(found.removed).to_pylist() == cells(
            removed, first_column
        )
        clean = screened_table(found, "unmatched").to_pylist()
        assert cells(clean, *own.table.column_names) == cells(out["Kept"], *own.table.column_names)
    return out["Kept"]


@pytest.fixture(params=["lists of like size", "few rows and many entries"])
def either_size(request, monkeypatch):
    if request.param == "few rows and many entries":
        monkeypatch.setattr("samewise.screening.engine._FEWEST_MANY_ENTRIES", 1)


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.usefixtures("either_size")
def test_people_are_screened_alike_from_files_and_from_either_store(seed, tmp_path):
    rng = random.Random(seed)
    settings = [
        load_preset("GBR_Contact_Default"),
        load_preset("GBR_Household_Default"),
        Automated("person"),
    ][seed % 3]
    own = written("list", random_people(rng), rng)
    listed = written("dnc", random_people(rng), rng)
    assert_same_from_files_and_stores(own, listed, settings, tmp_path)


@pytest.mark.parametrize("seed", range(12))
def test_flags_pass_alike_from_files_and_from_either_store(seed, tmp_path):
    rng = random.Random(seed)
    settings = [load_preset("GBR_Individual_Default"), Automated("person")][seed % 2]
    people = [replace(person, emails=frozenset()) for person in random_people(rng)]
    alice = Person("Alice", "Okell", "17", "LS1 4AB", frozenset(), frozenset(), "")
    # Each person has two rows, and only the second has the email that is listed.
    people = [alice, *people]
    people += [replace(person, emails=frozenset([0])) for person in people]
    own = written("list", people, rng)

    table = own.table
    for column in ("Do not mail", "Deceased", "Gone away"):
        values = rng.choices(["Y", "N", ""], k=len(own))
        values[0] = "N"
        values[len(own) // 2] = "Y"
        table = table.append_column(column, [values])
    listed = source("dnc", HEADER, "||||u0@x.example||")
    kept = assert_same_from_files_and_stores(replace(own, table=table), listed, settings, tmp_path)
    assert cells(kept, "last", "Do not mail", "Deceased", "Gone away")[0] == (
        "Okell",
        "Y",
        "Y",
        "Y",
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.usefixtures("either_size")
def test_random_rules_screen_alike_and_remove_what_a_search_finds(seed, tmp_path):
    settings, rows, _, _ = making.random_job(random.Random(seed))
    own = replace(making.records(making.TAGS, rows[::2]).sources[0], name="list")
    listed = replace(making.records(making.TAGS, rows[1::2]).sources[0], name="dnc")
    # Random rules may match nothing, and a list without a usable entry is refused.
    emails = [""] * (len(listed) - 1) + ["ida@wrenn.example"]
    listed = replace(listed, table=listed.table.append_column("usable", [emails]))
    listed = listed.tagged([*listed.tags, TaggedColumn("usable", Tag.EMAIL, "Usable")])
    assert_same_from_files_and_stores(own, listed, settings, tmp_path)

    with Store.open(tmp_path / "dnc.samewise") as store:
        assert store.search.screen(Records((own,))).matches.tolist() == [
            len(store.search.like([*row, ""]).hits) for row in rows[::2]
        ]
