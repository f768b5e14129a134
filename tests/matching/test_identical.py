"""Records that are equal once standardised are Exact, if they hold enough to identify them."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from making import grouping, prepared, records
from samewise.approaches.automated.settings import Automated
from samewise.approaches.registry import settings_from_json
from samewise.core.progress import Progress
from samewise.explain.explanation import explain
from samewise.explain.wording import account
from samewise.jobs.steps import find_duplicates
from samewise.library.presets import load_preset
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import match
from samewise.matching.floods import RECORDS_COUNTED, surplus_rows
from samewise.matching.thresholds import ScoredPairs
from samewise.rules.language.plan import NO_MATCH
from scenario_samples import sample_records

TAGS = "NAME PREMISE_AND_STREET LOCALITY POSTCODE DATE EMAIL PHONE"
PLACES = {"GBR": ("Leeds", "LS1 4AB"), "USA": ("Dayton", "45402"), "AUS": ("Geelong", "3220")}
PHONES = {"GBR": "0113 246 1234", "USA": "312-342-7719", "AUS": "03 5222 4817"}
NUMBERED_DOORS = ("12 High Street", "PO Box 12", "Flat 3, Larkmoor House")
ENTITY = settings_from_json(
    {
        "kind": "entity",
        "scenarios": [
            {
                "name": "All",
                "match": [{"entity": "person"}, {"entity": "address"}, {"entity": "contact"}],
            }
        ],
    }
)
CUSTOM = settings_from_json(
    {
        "kind": "custom",
        "scenarios": [
            {
                "name": "Weighted",
                "key": [{"field": "Postcode"}],
                "match": [
                    {"field": "Surname", "algorithm": "Soundex"},
                    {"field": "Date"},
                    {"field": "Email"},
                ],
            }
        ],
    }
)
SCORED = [ENTITY, CUSTOM, Automated("person"), Automated("business")]


def sparse_rows(country):
    """Return a row for each way to leave out some of one record's values."""
    town, postcode = PLACES[country]
    doors = ("", "High Street", *NUMBERED_DOORS)
    values = (["", "John Smith"], doors, ["", town], ["", postcode], ["", "1980-04-03"])
    return list(product(*values, ["", "js@post.example"], ["", PHONES[country]]))


def level_of_copies(settings, tags, row, country):
    """Return the status of two copies, and require that they are joined just when it is a match."""
    clusters = match(prepared(tags, [row, row], country), settings, Progress()).clusters
    assert (clusters.ids[0] == clusters.ids[1]) == (clusters.status[0] < NO_MATCH)
    return clusters.status[0]


def is_enough(kind, row):
    """State the proviso plainly, for the values that each kind of settings compares."""
    name, door, town, postcode, date, email, phone = row
    numbered = door in NUMBERED_DOORS
    if kind == "Location":
        return numbered and (town or postcode)
    if kind in ("Individual", "Household"):
        return name and numbered
    if kind == "Business":
        return phone or (name and (numbered or email))
    return email or phone or (name and (numbered or date))


@pytest.mark.parametrize("country", PLACES)
@pytest.mark.parametrize("kind", ["Contact", "Individual", "Household", "Location", "Business"])
def test_copies_under_each_preset(kind, country):
    settings = load_preset(f"{country}_{kind}_Default")
    tags = TAGS.replace("NAME", "COMPANY") if kind == "Business" else TAGS
    for row in random.Random(kind + country).sample(sparse_rows(country), 50):
        level = level_of_copies(settings, tags, row, country)
        if is_enough(kind, row):
            assert level == 0, row
        elif not any(row[1:4]):
            assert level == NO_MATCH, row


@pytest.mark.parametrize("settings", SCORED, ids=lambda settings: settings.name)
def test_copies_under_each_scored_approach(settings):
    for row in random.Random(settings.name).sample(sparse_rows("GBR"), 30):
        if is_enough("Contact", row):
            assert level_of_copies(settings, TAGS, row, "GBR") == 0, row


@pytest.mark.parametrize(
    "settings", [load_preset("GBR_Contact_Default"), *SCORED], ids=lambda settings: settings.name
)
@pytest.mark.parametrize(
    "row",
    [
        "John Smith||||||",
        "John Smith||Leeds||||",
        "Unknown Unknown|N/A|||01/01/1900|none@none.com|0000000000",
        "|||||info@mill.example|",
    ],
)
def test_copies_that_identify_nobody_are_not_exact(settings, row):
    others = [
        f"Ann Lee|{number} Mill Lane|Bath|BA1 1AA|1970-01-02|al@post.example|" for number in (1, 2)
    ]
    clusters = find_duplicates(records(TAGS, [row, row, *others]), settings).clusters
    assert clusters.status[0] > 0
    if not isinstance(settings, Automated):
        assert clusters.ids[0] != clusters.ids[1]


@pytest.mark.parametrize("row", ["John Smith||||1980||", "J Smith||||1980-04-03||"])
@pytest.mark.parametrize(
    "settings", [load_preset("GBR_Contact_Default"), ENTITY], ids=lambda settings: settings.name
)
def test_a_year_is_no_birth_date_and_an_initial_no_forename(settings, row):
    assert level_of_copies(settings, TAGS, row, "GBR") > 0


@pytest.mark.parametrize(
    "settings", [load_preset("GBR_Contact_Default"), *SCORED], ids=lambda settings: settings.name
)
def test_spelling_that_standardises_alike_is_equal(settings):
    rows = ["John O'Brien|12 High Street|||||", "JOHN OBRIEN|12 High St|||||"]
    matched = find_duplicates(records(TAGS, rows), settings)
    assert matched.clusters.status.tolist() == [0, 0]
    assert account(explain(matched, 0, 1), matched.records).headline.startswith(
        "They match at level Exact"
    )


def test_what_a_scenario_does_not_compare_may_differ_but_not_the_name():
    rows = ["Ann Lee|1 Mill Lane||||al@post.example|", "Ann Lee|9 Kirk Road||||al@post.example|"]
    rows += ["Tom Lee|1 Mill Lane||||al@post.example|"]
    matched = find_duplicates(records(TAGS, rows), CUSTOM)
    assert grouping(matched.clusters.ids) == [0, 0, 2]
    assert matched.judge.scenario_names[matched.clusters.links.scenario[0]] == "Identical records"
    details = account(explain(matched, 0, 1), matched.records).details
    assert details[0] == "They are equal once standardised, and hold enough to identify them."


def test_a_full_score_for_unequal_records_is_close_at_every_threshold():
    rest = "|1 Mill Lane|Leeds|LS1 4AB|1980-04-03|al@post.example|"
    data = prepared(
        TAGS, [f"Ann Smith{rest}", f"Ann Smyth{rest}", *["Tom Ray|2 Kirk Road|||||"] * 2]
    )
    matched = match(data, CUSTOM, Progress())
    assert matched.clusters.links.score.tolist() == [100, 100]
    assert matched.clusters.status.tolist() == [1, 1, 0, 0]
    assert ScoredPairs.of(matched, data).at(100, Progress()).clusters.status.tolist() == [
        1,
        1,
        0,
        0,
    ]


def test_the_automated_approach_keeps_exact_for_equal_records():
    matched = find_duplicates(sample_records(), Automated("person"))
    assert (matched.clusters.links.score[matched.clusters.links.level == 1] >= 99.9).any()

    # The model does not read the kind of street, but that does not make two streets equal.
    rows = [
        f"Ann Lee|12 High {kind}|Leeds|LS1 4AB|1980-04-03|al@post.example|"
        for kind in ("Street", "Road")
    ]
    data = prepared(TAGS, rows)
    judge = matched.settings.judge(data.elements.supplied)
    assert judge.verdicts(Pairs(data.comparer, np.array([0]), np.array([1]))).level[0] > 0


@pytest.mark.parametrize("seed", range(5))
def test_identical_pairs_equal_a_slow_oracle(seed):
    rng = random.Random(seed)
    rows = rng.choices(rng.sample(sparse_rows("GBR"), 15), k=40)
    data = prepared(TAGS, rows)
    left, right = np.array(list(combinations(range(len(rows)), 2))).T
    judge = Automated("person").fitted(data, Progress()).judge(data.elements.supplied)
    levels = judge.verdicts(Pairs(data.comparer, left, right)).level
    for one, other, level in zip(left, right, levels, strict=True):
        if rows[one] != rows[other]:
            assert level > 0
        elif is_enough("Contact", rows[one]):
            assert level == 0


@pytest.mark.parametrize("seed", range(5))
def test_only_the_first_few_records_of_a_flood_count(seed):
    rng = random.Random(seed)
    people = [
        ("Ann Lee", "1 Mill Lane"),
        ("Tom Lee", "1 Mill Lane"),
        ("Ann Lee", "2 Mill Lane"),
        ("Ann Lee", ""),
    ]
    rows = [
        (*rng.choice(people), f"a{number}@post.example") for number in range(rng.randint(20, 90))
    ]
    data = prepared("NAME ADDRESS EMAIL", rows)
    fingerprints = data.copy_groups().fingerprints

    wanted = []
    for person in people[:-1]:
        own = [place for place, row in enumerate(rows) if row[:2] == person]
        wanted += sorted(own, key=fingerprints.take)[RECORDS_COUNTED:]
    assert sorted(surplus_rows(data.elements, fingerprints, np.arange(len(rows)))) == sorted(wanted)
