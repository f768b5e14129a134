"""What the model for people must learn from a file, and what it must never learn."""

import json
import random
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from invented_people import TAGS, f1, people, slip, street_address, weights_against_strangers, word
from making import grouping, prepared
from samewise.approaches.automated.decoys import WeightedScores, tighten
from samewise.approaches.automated.settings import Automated
from samewise.core.progress import Progress
from samewise.jobs.steps import find_duplicates
from samewise.library.presets import load_preset
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.matching.frequencies import Frequencies
from samewise.matching.identity import EXACT
from samewise.matching.tallies import NAMES_BY_FIRST_NAME, NAMES_BY_MIDDLE_NAME
from samewise.rules.language.plan import LEVEL_NAMES

MATCHING_TESTS = Path(__file__).parents[2] / "matching"
HOME = "7 Bryn Road, Bangor, LL57 2AB"


def read_toml(name):
    return tomllib.loads((MATCHING_TESTS / name).read_text(encoding="utf-8"))


NAME_PAIRS = read_toml("name_pairs.toml")
PRESET_CASES = [
    case
    for name in ("cases.toml", "preset_cases.toml", "detail_cases.toml", "reported_cases.toml")
    for case in read_toml(name)["case"]
    if case.get("preset", "__").split("_")[1] in ("Individual", "Contact")
]


def run(tags, rows):
    return match(prepared(tags, rows), Automated("person"), Progress())


def clusters(tags, rows):
    return run(tags, rows).clusters.ids.tolist()


def zipf(rng, count):
    """Return a function that draws from invented words, of which a few are common."""
    words = [word(rng) for _ in range(count)]
    shares = [1 / rank for rank in range(2, count + 2)]
    return lambda: rng.choices(words, shares)[0]


@cache
def long_names():
    """Return a register's rows of name, sex and region, and each row's person."""
    rng = random.Random(1)
    forename = zipf(rng, 150)
    surname = zipf(rng, 150)
    regions = [word(rng) for _ in range(12)]
    rows = []
    truth = []
    for person in range(2500):
        words = [forename(), *(surname() for _ in range(rng.randint(2, 3)))]
        details = ["MF"[len(set(words[0])) % 2], rng.choice(regions)]
        for _ in range(1 + (rng.random() < 0.2)):
            rows.append([slip(rng, " ".join(words), 0.03), *details])
            truth.append(person)
    return rows, truth


@pytest.mark.parametrize("case", PRESET_CASES, ids=lambda case: case["name"])
def test_a_small_file_is_clustered_as_the_preset_clusters_it(case):
    cells = [[cell.strip() for cell in line.split("|")] for line in case["rows"].splitlines()]
    data = prepared(case["tags"], [row[1:] for row in cells], case["preset"][:3])
    matched = match(data, Automated("person"), Progress())
    found = matched.clusters.ids.tolist()
    wanted = [row[0] for row in cells]
    assert len(set(zip(found, wanted, strict=True))) == len(set(found))

    preset = find_duplicates(data.records, load_preset(case["preset"]), case["preset"][:3])
    assert grouping(found) == grouping(preset.clusters.ids.tolist())


@pytest.mark.parametrize("among_others", [False, True], ids=["alone", "among others"])
@pytest.mark.parametrize(
    ("verdict", "kind"),
    [(verdict, kind) for verdict in ("one_person", "two_people") for kind in NAME_PAIRS[verdict]],
)
def test_the_forms_of_names_that_the_presets_know(verdict, kind, among_others):
    pairs = NAME_PAIRS[verdict][kind].splitlines()
    rng = random.Random(2)
    rows = []
    for pair in pairs:
        address = street_address(rng)
        for name in pair.split(" = "):
            cells = ["", *name.split("|")] if "|" in name else [name, "", "", ""]
            rows.append([*cells, address])
    if among_others:
        rows += [[name, "", "", "", address] for name, address, *_ in people(400)[0]]

    found = clusters("NAME TITLE FORENAMES SURNAME ADDRESS", rows)
    joined = [pair for index, pair in enumerate(pairs) if found[2 * index] == found[2 * index + 1]]
    assert joined == (pairs if verdict == "one_person" else [])


def test_long_names_are_told_apart_by_all_their_words():
    rows, truth = long_names()
    assert f1(clusters("NAME SEX GENERIC_STRING", rows), truth) > 0.96


def test_a_rare_middle_name_counts_for_more_than_a_common_one():
    rows, _ = long_names()
    commonest = max((row[0].split()[1] for row in rows), key=[r[0].split()[1] for r in rows].count)
    names = [f"Ada {commonest} Voss", "Ada Quenneville Voss"]
    data = prepared("NAME SEX GENERIC_STRING", [[name, "F", ""] for name in names] + rows)
    settings = Automated("person").fitted(data, Progress())
    common, rare = (
        weights_against_strangers(data, settings, row, row)["Middle name"] for row in (0, 1)
    )
    assert rare > common + 4


def test_strangers_who_share_two_forenames_are_not_learned_as_duplicates():
    rng = random.Random(3)
    forenames = [f"{word(rng)} {word(rng)}" for _ in range(1500)]
    rows = []
    truth = []
    for person in range(2000):
        given = rng.choice(forenames)
        row = [f"{given} {word(rng)}", "MF"[len(set(given)) % 2], street_address(rng)]
        rows.append(row)
        truth.append(person)
        if rng.random() < 0.06:
            moved = rng.random() < 0.5
            rows.append([*row[:2], street_address(rng) if moved else row[2]])
            truth.append(person)
    assert f1(clusters("NAME SEX ADDRESS", rows), truth) > 0.98


def test_twins_are_not_learned_as_duplicates_however_many_there_are():
    rows, truth = people(1500, duplicates=0.05, relatives=0.9)
    for row in range(1, len(rows)):
        are_siblings = rows[row][1] == rows[row - 1][1] and truth[row] != truth[row - 1]
        if are_siblings and row % 12 == 0 and truth.count(truth[row]) == 1:
            rows[row][2] = rows[row - 1][2]
    found = clusters(TAGS, rows)
    assert len(set(zip(found, truth, strict=True))) == len(set(found))
    assert f1(found, truth) > 0.95


def test_different_identifiers_show_that_twins_and_namesakes_are_two_people():
    rng = random.Random(9)
    rows = []
    truth = []
    for home in range(400):
        father, mother, child, surname = (word(rng) for _ in range(4))
        address = street_address(rng)
        born = [
            f"{year + home % 20}-{home % 12 + 1}-{home % 28 + 1}" for year in (1950, 1953, 1985)
        ]
        residents = [(father, born[0]), (mother, born[1]), (child, born[2])]
        if home % 3 == 0:
            residents.append((word(rng), born[2]))
        elif home % 3 == 1:
            residents[2] = (father, born[2])
        for forename, birthday in residents:
            number = str(rng.randrange(10**10, 10**11))
            for _ in range(1 + (rng.random() < 0.4)):
                given = rng.choice([number, number, ""])
                rows.append([slip(rng, f"{forename} {surname}", 0.1), address, birthday, given])
                truth.append(number)

    found = clusters("NAME ADDRESS DATE IDENTIFIER", rows)
    assert len(set(zip(found, truth, strict=True))) == len(set(found))
    assert f1(found, truth) > 0.97


def test_namesakes_with_different_fathers_are_at_most_possible():
    def status(first_father, second_father):
        rows = [["Omar Khan", father, HOME] for father in (first_father, second_father)]
        return run("NAME NAME:Father ADDRESS", rows).clusters.status[0]

    assert LEVEL_NAMES[status("Sher Khan", "Gul Zaman Khan")] == "Possible"
    assert LEVEL_NAMES[status("Gul Khan", "Gul Zaman Khan")] == "Close"


def test_an_explanation_credits_both_the_surname_and_the_address():
    data = prepared("NAME ADDRESS", [["William Okell", HOME], ["Bill Okell", HOME]])
    settings = Automated("person").fitted(data, Progress())
    weights = {clue.label: clue.weight for clue in settings.evidence(data, 0, 1).clues}
    assert min(weights["Forename"], weights["Surname"], weights["Address"]) > 2


def test_a_column_that_repeats_another_adds_nothing():
    rows, truth = people(500)
    rng = random.Random(4)
    teams = [rng.randrange(40) for _ in rows]
    rows = [
        [*row, f"Team {teams[person]:02}{teams[person]:02}", f"T{teams[person]}x{teams[person]}"]
        for row, person in zip(rows, truth, strict=True)
    ]
    data = prepared(f"{TAGS} GENERIC_STRING:Team GENERIC_STRING:Code", rows)
    copy = next(row for row, person in enumerate(truth) if row != person)
    found = weights_against_strangers(
        data, Automated("person").fitted(data, Progress()), copy - 1, copy
    )
    assert found["Text (Team)"] > 4
    assert abs(found["Text (Code)"]) < 0.5


def test_a_near_age_counts_for_a_match_and_a_far_one_against():
    rows, truth = people(500)
    rng = random.Random(8)
    ages = [rng.randint(20, 85) for _ in rows]
    aged = [
        [*rows[row], str(ages[person] + 3 * (row - person))] for row, person in enumerate(truth)
    ]
    probes = [["Ada Voss", HOME, "", "", age] for age in ("40", "43", "70")]
    data = prepared(f"{TAGS} GENERIC_STRING:Age", probes + aged)
    settings = Automated("person").fitted(data, Progress())
    assert weights_against_strangers(data, settings, 0, 1)["Text (Age)"] > 2
    assert weights_against_strangers(data, settings, 0, 2)["Text (Age)"] < -2


def test_a_sex_adds_nothing_to_the_same_forename():
    data = prepared("NAME SEX GENERIC_STRING", long_names()[0])
    settings = Automated("person").fitted(data, Progress())
    assert abs(weights_against_strangers(data, settings, 0, 0)["Title and suffix"]) < 0.2


def test_a_rare_name_follows_a_move_and_a_common_one_does_not():
    rng = random.Random(5)
    forename = zipf(rng, 300)
    surname = zipf(rng, 2000)
    rows = []
    for _ in range(2000):
        name = f"{forename()} {surname()}"
        address = f"{rng.randint(1, 99)} {word(rng)} Road, {word(rng)}"
        rows.append([name, address])
        if rng.random() < 0.2:
            rows.append([name, rng.choice([address, f"3 {word(rng)} Lane, {word(rng)}"])])
    names = [row[0] for row in rows]
    movers = [max(names, key=names.count), "Ottoline Quenneville"]
    homes = [HOME, "90 Cove Road, Wick, KW1 4NE"]

    found = clusters("NAME ADDRESS", [[name, home] for name in movers for home in homes] + rows)
    assert found[0] != found[1]
    assert found[2] == found[3]


@pytest.mark.parametrize("among_others", [False, True], ids=["alone", "among others"])
def test_identifiers_join_a_mover_and_part_two_namesakes(among_others):
    rows = [
        ["Susan Okell", HOME, "", "", "QQ481927C"],
        ["Susan Okell", "90 Cove Road, Wick, KW1 4NE", "", "", "QQ 48 19 27 C"],
        ["Gordon Pellow", HOME, "", "", "QQ730145A"],
        ["Gordon Pellow", HOME, "", "", "QQ928306B"],
    ]
    if among_others:
        others, truth = people(300)
        rows += [[*row, f"N{person * 7919:08}"] for row, person in zip(others, truth, strict=True)]
    assert grouping(clusters(f"{TAGS} IDENTIFIER:NI", rows)[:4]) == [0, 0, 2, 3]


@pytest.mark.parametrize(
    ("tag", "values"),
    [
        ("EMAIL", ["jk71@mail.example", "JK71@mail.example", "jk72@mail.example"]),
        ("EMAIL", ["info@mill.example", "Info@Mill.example", "info@mills.example"]),
        ("PHONE", ["01904 551872", "+44 1904 551872", "01904 551873"]),
        ("NAME", ["Ann Lee", "LEE, ANN", "A Lee"]),
    ],
)
def test_in_a_list_of_one_thing_equal_values_match_exactly(tag, values):
    matched = run(tag, [[value] for value in values])
    assert grouping(matched.clusters.ids.tolist()) == [0, 0, 2]
    assert matched.clusters.status[0] == EXACT


def test_in_a_list_of_names_only_a_rare_one_survives_a_slip():
    names = [row[0] for row in long_names()[0]]
    first_words = [name.split()[0] for name in names]
    last_words = [name.split()[-1] for name in names]
    common = f"{max(first_words, key=first_words.count)} {max(last_words, key=last_words.count)}"
    pairs = [common, f"{common}x", "Ottoline Mae Quenneville", "Ottoline Mae Quenevile"]
    assert grouping(clusters("NAME", [[name] for name in pairs + names])[:4]) == [0, 1, 2, 2]


def test_the_share_of_false_matches_is_estimated_without_labels():
    rng = random.Random(6)
    forename = zipf(rng, 40)
    surname = zipf(rng, 60)
    towns = [word(rng) for _ in range(25)]
    rows = []
    truth = []
    for person in range(2500):
        row = [f"{forename()} {surname()}", rng.choice(towns), word(rng)]
        for again in range(1 + (rng.random() < 0.3)):
            rows.append([row[0], row[1], rng.choice(["Web", "Shop"]) if again else "Web"])
            truth.append(person)

    matched = run("NAME LOCALITY GENERIC_STRING", rows)
    ids = matched.clusters.ids
    joined = np.triu(np.equal.outer(ids, ids), 1)
    false_share = 1 - (joined & np.equal.outer(truth, truth)).sum() / joined.sum()
    assert false_share > 0.03
    assert 0.5 < matched.settings.model.false_share / false_share < 2
    assert run(TAGS, people()[0]).settings.model.false_share < 0.01


def test_the_threshold_rises_past_scores_that_decoys_often_reach():
    found = WeightedScores(np.repeat([65.0, 99.0], [400, 600]), np.ones(1000))
    assert tighten(50, found, WeightedScores(np.full(300, 65.0), np.ones(300))) == 70
    assert tighten(50, found, WeightedScores(np.full(100, 65.0), np.ones(100))) == 50
    # One decoy is a fluke, however many pairs it stands for.
    assert tighten(50, found, WeightedScores(np.array([65.0]), np.array([300.0]))) == 50


@pytest.mark.parametrize("homes", [5, 300], ids=["by the presets", "by the model"])
def test_the_evidence_adds_up_to_every_kind_of_score(homes):
    rows = [
        ["Priya Lomax", HOME, "", ""],
        ["Priya Lomax", "", "", ""],
        ["P Lomax", HOME, "", ""],
        ["Priya Lomas", HOME, "", ""],
    ]
    data = prepared(TAGS, rows + people(homes)[0])
    decisions = Decisions(same=np.array([[0, 2]]))
    settings = Automated("person").retrained(data, decisions, Progress())
    for row in (1, 2, 3):
        evidence = settings.evidence(data, 0, row)
        bits = evidence.prior + sum(clue.weight for clue in evidence.clues)
        assert evidence.score == pytest.approx(100 / (1 + 2**-bits), abs=0.01)


def test_three_decisions_allow_a_difference_that_the_presets_forbid():
    rng = random.Random(7)
    rows = []
    for _ in range(4):
        surname = word(rng)
        details = [street_address(rng), "1970-03-04", ""]
        rows += [[f"Ann Marie {surname}", *details], [f"Ann Louise {surname}", *details]]
    data = prepared(TAGS, rows + people(300)[0])
    untaught = Automated("person").fitted(data, Progress())
    assert untaught.evidence(data, 6, 7).objection().startswith("Different middle names.")

    decisions = Decisions(same=np.arange(6).reshape(3, 2))
    taught = untaught.retrained(data, decisions, Progress())
    assert taught.evidence(data, 6, 7).score > 50


def test_saved_counts_of_forenames_forget_an_erased_person():
    data = prepared("NAME", [["Ada Mae Voss"], ["Ada Mae Okell"], ["Ada Lou Platt"]])
    for tally in (NAMES_BY_FIRST_NAME, NAMES_BY_MIDDLE_NAME):
        data.context.frequencies.tally(tally)
    loaded = Frequencies.from_bytes(data.context.frequencies.to_bytes())
    assert loaded.tally(NAMES_BY_MIDDLE_NAME).records.tolist() == [2]

    remaining = loaded.limited_to(data.elements.take(np.array([1, 2])))
    assert remaining.tally(NAMES_BY_FIRST_NAME).records.tolist() == [2]
    assert not len(remaining.tally(NAMES_BY_MIDDLE_NAME).hashes)


def test_a_model_of_version_1_loads_as_not_learned():
    saved = {"entity": "person", "threshold": 80, "model": {"kinds": ["duplicates"], "fields": []}}
    assert Automated.from_json(json.loads(json.dumps(saved))) == Automated("person", None, 80)
