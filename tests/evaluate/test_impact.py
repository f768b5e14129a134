from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import making
from samewise.core.errors import CancelledError
from samewise.core.progress import Progress
from samewise.evaluate.accuracy import measure
from samewise.evaluate.impact import Change, impact
from samewise.evaluate.key_coverage import gaps_in
from samewise.evaluate.labels import Labels
from samewise.evaluate.pair_trials import try_rows
from samewise.evaluate.rule_counts import pairs_decided
from samewise.evaluate.trials import Trials
from samewise.library.presets import PRESET_NAMES, load_preset
from samewise.matching.blocking.keying import Keyer
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import match
from samewise.rules.language.plan import NO_MATCH
from samewise.rules.language.syntax import Address

PRESETS_WITH_FILES = [name for name in PRESET_NAMES if name[:3] in ("GBR", "USA", "AUS")]

TAGS = "SURNAME GENERIC_STRING:A GENERIC_STRING:B"
ROWS = st.lists(
    st.tuples(*map(st.sampled_from, (["Lee", "Lea", "Okell", ""], ["x", "y", ""], ["x", "y", ""]))),
    min_size=4,
    max_size=9,
)
TESTS = st.sampled_from(
    [
        "Surname[ExactMatch]",
        "Surname.Levenshtein[1]",
        "!Surname[NoMatch]",
        "#[A].Generic_String[ExactMatch]",
        "#[B].Generic_String[ExactMatch,NonePopulated]",
        "#[*].Generic_String[ExactMatch]",
        "!#[B].Generic_String[NoMatch,OnePopulated]",
    ]
)
EXPRESSIONS = st.recursive(
    TESTS,
    lambda parts: st.builds("({} {} {})".format, parts, st.sampled_from("&|"), parts),
    max_leaves=3,
)
STRING = {"elementType": "GENERIC_STRING"}
KEYS = [making.key("SURNAME"), making.key(STRING), making.key(STRING | {"elementGroups": ["*"]})]
SETTINGS = st.builds(
    lambda strict, loose, never, keys: making.rule_settings(
        f"Match.L0={{{strict}}} Match.L2={{{loose}}} {never}", *keys
    ),
    EXPRESSIONS,
    EXPRESSIONS,
    st.sampled_from(["", "@never={#[A].Generic_String[NoMatch]}"]),
    st.lists(st.sampled_from(KEYS), min_size=1, unique=True),
)


def slow_levels(prepared, chosen):
    tried = {
        pair: try_rows(prepared, *pair, chosen)
        for pair in combinations(range(len(prepared.records)), 2)
    }
    clusters = match(prepared, chosen, Progress()).clusters.ids
    return {
        pair: one.level
        for pair, one in tried.items()
        if one.proposed_by and one.level < NO_MATCH and clusters[pair[0]] == clusters[pair[1]]
    }


def spanning(wholes, parts):
    return sum(len(set(parts[wholes == whole])) > 1 for whole in set(wholes))


@settings(max_examples=25)
@given(ROWS, SETTINGS, SETTINGS)
def test_impact_is_the_difference_between_two_runs(rows, current, edited):
    prepared = making.prepared(TAGS, rows)
    decisions = Decisions(np.array([[0, 1]]), np.array([[2, 3]]))
    effects = impact(Trials(prepared, decisions), current, edited, Progress()).effects
    old, new = slow_levels(prepared, current), slow_levels(prepared, edited)
    before, after = (
        match(prepared, one, Progress(), decisions).clusters.ids for one in (current, edited)
    )
    agrees = [
        (ids[0] == ids[1], ids[2] != ids[3])
        for ids in (match(prepared, one, Progress()).clusters.ids for one in (current, edited))
    ]
    assert {change: effect.total for change, effect in effects.items()} == {
        Change.GAINED: len(new.keys() - old),
        Change.LOST: len(old.keys() - new),
        Change.REGRADED: sum(new.get(pair, level) != level for pair, level in old.items()),
        Change.MERGED: spanning(after, before),
        Change.SPLIT: spanning(before, after),
        Change.CONTRADICTED: sum(did and not does for did, does in zip(*agrees, strict=True)),
    }
    assert all(
        tuple(sorted(case.rows)) in new.keys() - old for case in effects[Change.GAINED].cases
    )
    for one, other, *_ in (case.rows for case in effects[Change.MERGED].cases):
        assert before[one] != before[other] and after[one] == after[other]


def test_a_rule_edit_reuses_the_blocks_and_can_be_cancelled():
    trials = Trials(
        making.prepared("SURNAME PHONE", ["Lee|0113 496 0721", "Lee|0113 496 0722", "Lee|"])
    )
    strict, loose = (
        making.rule_settings(f"Match.L0={{{test}}}")
        for test in ("Phone[ExactMatch]", "!Phone[NoMatch]")
    )
    found = impact(trials, strict, loose, Progress())
    assert found.before.blocking is found.after.blocking
    assert impact(trials, strict, strict, Progress()).before is found.before
    counts = pairs_decided(loose.ruleset, found.after, Progress())
    assert (counts[Address("", (0,))], counts[Address("", (0, 0, 0))]) == (2, 1)
    progress = Progress(lambda stage, _: stage == "Comparing" and progress.cancel())
    with pytest.raises(CancelledError):
        impact(trials, strict, making.rule_settings("Match.L1={Phone[NoMatch]}"), progress)


def test_accuracy_counts_labelled_pairs():
    found = measure(Labels(np.array([1, 1, 1, 2, 0, 0])), np.array([0, 0, 2, 0, 0, 5]))
    assert (found.right, found.wrong, found.missed, found.precision) == (1, 2, 2, "33.3%")
    assert "from 4 labelled records" in str(found)
    decisions = Decisions(np.array([[0, 1], [0, 2]]), np.array([[2, 3]]))
    decided = measure(Labels.of_pairs(4, decisions, "decision"), np.array([0, 0, 2, 3]))
    assert str(decided).startswith("Precision 100.0%, recall 50.0%, F1 66.6%, from 3 decisions")


@pytest.fixture(scope="module")
def every_kind_of_record():
    return making.prepared(
        TAGS, list(product(["Lee", "Lea", "Okell", ""], ["x", "y", ""], ["x", "y", ""])) * 2
    )


@settings(max_examples=60)
@given(chosen=SETTINGS)
def test_without_a_gap_no_match_is_missed_and_a_warning_always_has_a_missed_match(
    every_kind_of_record, chosen
):
    prepared = every_kind_of_record
    judge, keyer = chosen.judge(prepared.elements.supplied), Keyer(prepared.elements)
    rows = np.arange(len(prepared.records))
    keys = [set() for _ in rows]
    for key in chosen.keys:
        for row, value in zip(*keyer.hashes(key, rows), strict=True):
            keys[row].add(value)
    left, right = np.array(list(combinations(rows, 2))).T
    matching = judge.verdicts(Pairs(prepared.comparer, left, right)).level < NO_MATCH
    missed = any(
        not keys[one] & keys[other]
        for one, other in zip(left[matching], right[matching], strict=True)
    )
    gaps = gaps_in(chosen, prepared.elements.supplied)
    assert gaps or not missed
    assert missed or not any(gap.serious for gap in gaps)


@pytest.mark.parametrize("name", PRESETS_WITH_FILES)
def test_no_preset_sets_off_the_warning(name):
    assert not [gap for gap in gaps_in(load_preset(name), None) if gap.serious]


def test_the_warning_sees_a_key_that_reads_one_group_and_offers_one_that_closes_the_gap():
    supplied = making.prepared("SURNAME PHONE PHONE:Mobile", ["Lee||"]).elements.supplied
    rules = "Match.L1={Surname.Levenshtein[1] & #[*].Phone.StandardSpelling[ExactMatch]}"
    (gap,) = (
        gap
        for gap in gaps_in(making.rule_settings(rules, making.key("PHONE")), supplied)
        if gap.serious
    )
    assert "as Close on surname and phone number (Mobile)" in str(gap)
    assert gaps_in(making.rule_settings(rules, gap.key), supplied) == []


def test_each_node_counts_the_pairs_that_it_decides():
    rules = making.rule_settings("""
        Match.L0={#[A].Same.L0 & #[B].Same.L0}
        Match.L1={#[A].Same.L0 | #[B].Same.L0}
        Same.L0={Generic_String[ExactMatch]}
        Unused.L0={Same}
        @never={#[C].Generic_String[NoMatch]}""")
    rows = ["1|Lee|x|p|m", "2|Lee|x|p|n", "3|Lee|x|q|", "4|Lee|y|q|", "5|Lee|z|r|k"]
    (trial,) = Trials(making.prepared(making.TAGS, rows)).run(rules, progress=Progress())
    counts = {
        address.path: count
        for address, count in pairs_decided(rules.ruleset, trial, Progress()).items()
    }
    assert [counts[path] for path in ((0,), (0, 0, 0), (0, 0, 1))] == [1, 7, 2], (
        "of ten pairs, the parts rule out nine"
    )
    assert [counts[path] for path in ((1,), (1, 0, 0), (1, 0, 1))] == [3, 2, 1], (
        "the Exact pair is not counted again"
    )
    assert (counts[(2,)], counts[(4,)]) == (4, 1) and (3,) not in counts


@pytest.mark.parametrize("sampled", [1000, 40])
def test_match_rules_count_the_pairs_of_records_at_their_level_copies_included(
    sampled, monkeypatch
):
    monkeypatch.setattr("samewise.evaluate.rule_counts.PAIRS_SAMPLED", sampled)
    rules = making.rule_settings(
        "Match.L0={#[A].Generic_String[ExactMatch]} Match.L1={Surname[ExactMatch]}"
    )
    values = ["same"] * 30 + [f"v{number}" for number in range(20)]
    (trial,) = Trials(making.prepared(TAGS, [("Lee", value, "") for value in values])).run(
        rules, progress=Progress()
    )
    counts = pairs_decided(rules.ruleset, trial, Progress())
    assert counts[Address("", (0,))] == 30 * 29 // 2
    assert counts[Address("", (1,))] == pytest.approx(
        30 * 20 + 20 * 19 // 2, rel=0 if sampled > 500 else 0.4
    )
