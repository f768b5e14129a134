import itertools
import random

import jellyfish
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz import fuzz

from making import grouping, records
from samewise.approaches.registry import settings_from_json
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.jobs.steps import prepare
from samewise.matching.comparing.evaluation import Pairs
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.lexicon import Lexicon
from scenario_samples import CUSTOM, ENTITY, custom, entity, run, sample_records

HOME = "12 Mill Lane, Leeds, LS9 8AA"
AWAY = "3 High Street, York, YO1 7HH"


def clusters(chosen, tags, rows):
    return grouping(run(chosen, records(tags, rows)).clusters.ids)


def all_verdicts(chosen, given_records):
    prepared = prepare(chosen.tagging(given_records), "GBR", Lexicon(), Progress())
    judge = chosen.fitted(prepared, Progress()).judge(prepared.elements.supplied)
    left, right = np.triu_indices(len(given_records), 1)
    return left, right, judge.verdicts(Pairs(prepared.comparer, left, right)), judge, prepared


def test_all_of_a_scenario_must_hold_and_any_scenario_is_enough():
    rows = [
        f"William Okell | {HOME} | bill@okell.org",
        f"Bill Okell | {HOME} |",
        f"William Okell | {AWAY} | bill@okell.org",
        "William Okell | 8 Dock Road, Hull, HU1 2AB |",
        f"Priya Shah | {HOME} | bill@okell.org",
    ]
    assert clusters(entity("person address"), "NAME ADDRESS EMAIL", rows) == [0, 0, 2, 3, 4]
    matched = run(entity("person address", "person contact"), records("NAME ADDRESS EMAIL", rows))
    assert grouping(matched.clusters.ids) == [0, 0, 0, 3, 4]
    links = matched.clusters.links
    assert dict(zip(links.right.tolist(), links.scenario.tolist(), strict=True)) == {1: 0, 2: 1}


@pytest.mark.parametrize(
    ("subject", "tags", "values"),
    [
        (
            "person",
            "NAME",
            ["Beth Yarwood", "BETH YARWOOD", "Beth Yarwod", "B Yarwood", "Mrs Yarwood"],
        ),
        (
            "address",
            "ADDRESS",
            [HOME, "12 Mill Ln, Leeds LS98AA", "12 Mil Lane, Leeds, LS9 8AA", "12 Mill Lane, LS9"],
        ),
        (
            "business",
            "COMPANY",
            ["Harwood Tools Ltd", "Harwood Tools", "Harwod Tools", "Harwood Tools North"],
        ),
        ("contact", "PHONE", ["0113 496 0123", "+44 113 496 0123", "0113 496 0128"]),
        ("Surname", "SURNAME", ["Yarwood", "yarwood", "Yarwod", "Yarwood-Smith"]),
        ("Forenames", "FORENAMES", ["William", "WILLIAM", "Bill", "W"]),
        ("Date", "DATE", ["03/12/1980", "1980-12-03", "1980-03-12", "1980-12-20"]),
        ("@c0", "SURNAME", ["AB-123456", "ab-123456", "AB-123457", "AB-129956", "AB-123456 OLD"]),
    ],
)
def test_each_strictness_accepts_one_more_kind_of_difference(subject, tags, values):
    first, *others = values
    for level, other in enumerate(others):
        pair = records(f"{tags} GENERIC_STRING", [[first, "K1"], [other, "K1"]])
        for strictness, name in enumerate(["exact", "close", "probable", "possible"]):
            status = run(entity(f"{subject}:{name} Generic_String"), pair).clusters.status[0]
            assert status == (level if level <= strictness else NO_MATCH), (other, name)


def test_an_initial_does_not_chain_relatives():
    rows = [f"{name} | {HOME} |" for name in ("Mark Okell", "M Okell", "Martin Okell")]
    for chosen in (entity("person address"), entity("person address", "Email")):
        assert clusters(chosen, "NAME ADDRESS EMAIL", rows) == [0, 1, 2]


def test_a_scenario_without_the_person_may_join_relatives():
    rows = [f"Mr Mark Okell | {HOME} | home@okell.org", f"Mrs Jane Okell | {HOME} | home@okell.org"]
    for other in ("Email", "Surname address"):
        assert clusters(entity("person address", other), "NAME ADDRESS EMAIL", rows) == [0, 0]


def test_a_record_with_no_number_does_not_chain_neighbours():
    rows = [[f"{number} Mill Lane, Leeds, LS9 8AA"] for number in ("12", "", "14")]
    assert clusters(entity("address:possible"), "ADDRESS", rows) == [0, 1, 2]


def test_two_doors_are_one_only_where_a_name_agrees():
    rows = ["Ann Lee | 4 Mill Lane, Leeds, LS9 8AA", "Ann Lee | 4A Mill Lane, Leeds, LS9 8AA"]
    assert clusters(entity("address"), "NAME ADDRESS", rows) == [0, 1]
    assert clusters(entity("person address"), "NAME ADDRESS", rows) == [0, 0]


def test_an_entity_crosses_groups_unless_it_names_one():
    tags, rows = (
        "NAME ADDRESS:Billing ADDRESS:Delivery",
        [f"Ann Lee | {HOME} | {AWAY}", f"Ann Lee | | {HOME}"],
    )
    assert clusters(entity("person address"), tags, rows) == [0, 0]
    assert clusters(entity("person address/delivery"), tags, rows) == [0, 1]
    assert clusters(entity("person address/Delivery"), tags, [*rows, f"Anne Lee | | {AWAY}"]) == [
        0,
        1,
        0,
    ]
    with pytest.raises(SamewiseError, match='Did you mean "Delivery"'):
        clusters(entity("address/Delivry"), tags, rows)


def test_a_scenario_that_the_tags_cannot_serve_is_reported():
    given_records = records("NAME ADDRESS", [f"Ann Lee | {HOME}"])
    (warning,) = run(entity("person contact", "person address"), given_records).judge.warnings
    assert '"Scenario 1" needs "Email or phone"' in warning
    with pytest.raises(SamewiseError, match="Tag a column"):
        run(entity("person contact"), given_records)


@pytest.mark.parametrize(
    "scenario",
    [
        "person address",
        "person contact:close",
        "person Date",
        "person Date:close",
        "person Postcode",
        "Email:close",
    ],
)
def test_derived_keys_propose_what_the_scenario_matches(scenario):
    left, right, verdicts, _, _ = all_verdicts(entity(scenario), sample_records())
    wanted = verdicts.level < NO_MATCH
    clustered = run(entity(scenario), sample_records()).clusters
    linked = set(clustered.links.left.tolist()) | set(clustered.links.right.tolist())
    assert wanted.sum() > 10
    assert linked == set(left[wanted].tolist()) | set(right[wanted].tolist())


def test_a_column_with_few_values_is_not_the_only_key():
    names = [
        "".join(letters).title() for letters in itertools.product("bdfklmprst", "aeiou", "bdgkmn")
    ]
    rows = [[f"Ann {name}", "Yes"] for name in names] + [
        ["Rosalind Whitworth", "Yes"],
        ["Rosalind Whitwort", "Yes"],
    ]
    *_, one, other = clusters(entity("person:close @c1"), "NAME GENERIC_STRING", rows)
    assert one == other


@pytest.mark.parametrize("saved", [ENTITY, CUSTOM], ids=["entity", "custom"])
def test_row_order_changes_nothing(saved):
    (source,) = sample_records().sources
    order = np.array(random.Random(1).sample(range(len(source)), len(source)))
    forwards = run(settings_from_json(saved), sample_records()).clusters
    shuffled = run(settings_from_json(saved), Records((source.take(order),))).clusters
    assert (forwards.status < NO_MATCH).sum() > 40
    assert grouping(forwards.ids[order]) == grouping(shuffled.ids)
    assert forwards.status[order].tolist() == shuffled.status.tolist()


def test_columns_are_read_with_or_without_a_tag_and_in_any_letter_case():
    rows = [["A1", "Hex bolt M8"], ["a1", "Hex bolts M8"], ["A1", "Washer"], ["B2", "Hex bolt M8"]]
    parts = Records((Source.of_rows("parts", ["Bin", "Part"], rows),))
    chosen = custom(
        {"key": {"column": "bin"}, "match": {"column": "PART", "algorithm": "Levenshtein"}}
    )
    matched = run(chosen, parts)
    assert grouping(matched.clusters.ids) == [0, 0, 2, 3]
    assert matched.clusters.links.score.tolist() == pytest.approx([91.67])
    assert chosen.tagging(matched.records) is matched.records
    with pytest.raises(SamewiseError, match=r'"Prat", which no source has\. Did you mean "Part"'):
        run(custom({"key": {"column": "Bin"}, "match": {"column": "Prat"}}), parts)


def test_a_pair_under_the_master_threshold_is_a_near_miss():
    scenario = {"key": {"column": "c0"}, "match": {"column": "c1", "algorithm": "Levenshtein"}}
    given_records = records("GENERIC_STRING SURNAME", ["K | ABCD", "K | ABCE"])
    assert run(custom(scenario, threshold=75), given_records).clusters.status.tolist() == [3, 3]
    missed = run(custom(scenario, threshold=76), given_records).clusters
    assert (missed.status.tolist(), missed.links.score.tolist()) == ([NO_MATCH] * 2, [75])


def edits(one, other, distance):
    return 100 * (1 - distance(one, other) / max(len(one), len(other)))


def same_code(code):
    return lambda one, other: 100 * (code(one) == code(other))


SLOW_SIMILARITY = {
    "ExactString": same_code(str),
    "Levenshtein": lambda one, other: edits(one, other, jellyfish.levenshtein_distance),
    "DamerauLevenshtein": lambda one, other: edits(
        one, other, jellyfish.damerau_levenshtein_distance
    ),
    "JaroWinkler": lambda one, other: 100 * jellyfish.jaro_winkler_similarity(one, other),
    "TokenSet": fuzz.token_set_ratio,
    "Soundex": same_code(lambda text: jellyfish.soundex(text.replace(" ", ""))),
    "NYSIIS": same_code(lambda text: jellyfish.nysiis(text.replace(" ", ""))),
}


def slow_score(scenario, one, other):
    piece = scenario["key"]
    keys = {row[piece["column"]].replace(" ", "")[: piece["length"]] for row in (one, other)}
    if len(keys) > 1 or keys == {""}:
        return 0
    points = weights = compared = 0
    for field in scenario["match"]:
        mine, theirs = one[field["column"]], other[field["column"]]
        if mine and theirs:
            similarity = SLOW_SIMILARITY[field["algorithm"]](mine, theirs)
            compared += field["weight"]
        elif field["blank"] == "ignored":
            continue
        else:
            similarity = 100 * (field["blank"] == "same")
        if similarity < field["threshold"] - 1e-6:
            return 0
        points += similarity * field["weight"]
        weights += field["weight"]
    return points / weights if compared else 0


COLUMNS = ["a", "b", "c"]
fields = st.fixed_dictionaries(
    {
        "column": st.sampled_from(COLUMNS),
        "algorithm": st.sampled_from(list(SLOW_SIMILARITY)),
        "threshold": st.sampled_from([0, 0, 50, 80, 100]),
        "weight": st.sampled_from([0, 0.5, 1, 3]),
        "blank": st.sampled_from(["different", "ignored", "same"]),
    }
)
scenarios = st.fixed_dictionaries(
    {
        "key": st.fixed_dictionaries(
            {"column": st.sampled_from(COLUMNS), "length": st.integers(1, 2)}
        ),
        "match": st.lists(fields, min_size=1, max_size=4).filter(
            lambda some: any(one["weight"] for one in some)
        ),
    }
)
cells = st.sampled_from(
    ["", "MARTIN", "MARTYN", "MATRIN", "MARTIN REED", "REED MARTIN", "MORTON", "REID", "MARK"]
)


@settings(max_examples=150)
@given(
    st.lists(scenarios, min_size=1, max_size=3),
    st.lists(st.tuples(cells, cells, cells), min_size=2, max_size=8),
    st.sampled_from([1, 40, 80, 100]),
)
def test_custom_scores_equal_a_slow_oracle(chosen, rows, threshold):
    given_records = Records((Source.of_rows("test", COLUMNS, rows),))
    left, right, verdicts, judge, prepared = all_verdicts(
        custom(*chosen, threshold=threshold), given_records
    )
    named = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    used = {item["column"] for scenario in chosen for item in (scenario["key"], *scenario["match"])}
    for place, (one, other) in enumerate(zip(left, right, strict=True)):
        scores = [round(slow_score(scenario, named[one], named[other]), 2) for scenario in chosen]
        best = max(scores) if max(scores) >= min(threshold, 50) else 0
        assert verdicts.score[place] == pytest.approx(best, abs=0.011)
        level = sum(best < band for band in (99.9, 99, 90)) if best >= threshold else NO_MATCH
        if any(named[one][column] != named[other][column] for column in used):
            level = max(level, 1)
        assert verdicts.level[place] == level
        assert not best or scores[verdicts.scenario[place]] == pytest.approx(best, abs=0.011)
    told = judge.evidence(Pairs(prepared.comparer, left[-1:], right[-1:]))
    assert (0 if told.failure else told.score) == pytest.approx(max(scores), abs=0.011)


def test_entity_scores_follow_from_each_condition_alone():
    conditions = ["person:possible", "Locality:probable", "Surname:probable"]
    whole = all_verdicts(entity(" ".join(conditions)), sample_records())[2]
    alone = [all_verdicts(entity(one), sample_records())[2].level.tolist() for one in conditions]
    bands = {0: (100, 100), 1: (99, 99.9), 2: (90, 99), 3: (70, 90), NO_MATCH: (0, 0)}
    expected = []
    for levels in zip(*alone, strict=True):
        low, high = bands[max(levels)]
        expected.append(low + (high - low) * (1 - sum(levels) / len(levels) / max(*levels, 1)))
    assert len(set(expected)) > 3
    assert np.allclose(whole.score, expected, atol=0.011)
    assert whole.level.tolist() == list(map(max, *alone))
