"""Several algorithms for a field, conflicts, the user's own keys, and counts."""

import pytest

from making import grouping, records
from samewise.approaches.registry import settings_from_json
from samewise.approaches.scenarios.counts import records_by_scenario
from samewise.core.errors import SamewiseError
from samewise.explain.explanation import examine
from scenario_samples import entity, run

TAGS = "FORENAMES SURNAME DATE SEX"
HOME = "12 Mill Lane, Leeds, LS9 8AA"


def custom(*measures, key="SIMPLIFIED_STRING", **fields):
    scenario = {"key": {"field": "Surname", "algorithm": key}, "match": list(measures)}
    return settings_from_json({"kind": "custom", "scenarios": [scenario], **fields})


def clusters(settings, rows, tags=TAGS):
    assert settings_from_json(settings.to_json()) == settings
    return grouping(run(settings, records(tags, rows)).clusters.ids)


@pytest.mark.parametrize(
    ("algorithm", "expected"),
    [
        ("NicknameCompare", [0, 0, 2, 3]),
        ("Levenshtein", [0, 1, 0, 3]),
        (["NicknameCompare", "Levenshtein"], [0, 0, 0, 3]),
    ],
)
def test_the_best_of_a_fields_algorithms_counts(algorithm, expected):
    rows = [f"{name}|Okell||" for name in ("William", "Bill", "Wilxiam", "Priya")]
    measure = {"field": "Forenames", "algorithm": algorithm, "threshold": 80}
    assert clusters(custom(measure), rows) == expected


@pytest.mark.parametrize(("threshold", "expected"), [(90, [0, 0, 2, 3]), (70, [0, 0, 0, 3])])
def test_dates_are_graded(threshold, expected):
    dates = ["1974-03-12", "1974-12-03", "1974-03-21", "1980-01-01"]
    settings = custom({"field": "Date", "algorithm": "DateCompare"}, threshold=threshold)
    assert clusters(settings, [f"Ada|Okell|{date}|" for date in dates]) == expected


def test_long_numbers_that_differ_conflict_and_score_under_100():
    number = {"field": "Generic_String", "algorithm": "NumberCompare"}
    rows = ["Okell|1234567890123", "Okell|1234567890124"]
    tags = "SURNAME GENERIC_STRING"
    assert clusters(custom({"field": "Surname"}, never=[number]), rows, tags) == [0, 1]

    matched = run(custom(number), records(tags, rows))
    assert int(examine(matched, 0, 1).score) == 99


def test_one_shared_sound_is_enough_for_a_key():
    rows = ["Ada|Jackson||", "Ada|Yakson||", "Ada|Okell||"]
    assert clusters(custom({"field": "Forenames"}, key="DAITCH_MOKOTOFF"), rows) == [0, 0, 2]


def test_a_conflict_breaks_a_chain_through_a_blank():
    rows = ["Sam|Okell||M", "Sam|Okell||", "Sam|Okell||F"]
    assert clusters(custom({"field": "Forenames"}), rows) == [0, 0, 0]
    # The record with no sex could be either of the others, so it joins neither.
    assert clusters(custom({"field": "Forenames"}, never=[{"field": "Sex"}]), rows) == [0, 1, 2]


def test_a_conflict_allows_what_its_algorithm_does():
    rows = [f"Ada|Okell|{date}|" for date in ("1974-03-12", "1974-12-03", "1980-01-01")]
    never = {"field": "Date", "algorithm": "DateCompare", "threshold": 90}
    assert clusters(custom({"field": "Forenames"}, never=never), rows) == [0, 0, 2]


def test_the_users_own_keys_take_the_place_of_derived_ones():
    rows = [f"William Okell | {HOME}", f"Bill Okell | {HOME}"]
    derived = entity("person address")
    assert clusters(derived, rows, "NAME ADDRESS") == [0, 0]
    key = {"elementSpecifications": [{"elementType": "FORENAMES"}]}
    own = settings_from_json(derived.to_json() | {"keys": [key]})
    assert clusters(own, rows, "NAME ADDRESS") == [0, 1]


def test_each_scenario_counts_the_records_that_it_matches_best():
    rows = [
        f"William Okell | {HOME} |",
        f"Bill Okell | {HOME} |",
        f"Will Okell | {HOME} |",
        "Priya Shah | | priya@shah.org",
        "Priya Shah | 8 Dock Road, Hull, HU1 2AB | priya@shah.org",
        "Ada Voss | |",
    ]
    matched = run(entity("person address", "person contact"), records("NAME ADDRESS EMAIL", rows))
    counts = records_by_scenario(matched.judge, matched.clusters.links, matched.clusters.ids)
    assert list(counts.values()) == [3, 2, 0]


@pytest.mark.parametrize(
    ("measure", "fields", "message"),
    [
        ({"column": "Born", "algorithm": "DateCompare"}, {}, "Use it on the field Date"),
        ({"field": "Date"}, {"never": [{"field": "Sexx"}]}, "Did you mean Sex"),
        (
            {"field": "Date"},
            {"keys": {"elementSpecifications": {"elementType": "DATE"}}},
            'its own "key"',
        ),
    ],
)
def test_mistakes_are_named(measure, fields, message):
    with pytest.raises(SamewiseError, match=message):
        custom(measure, **fields)
