import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import making
from samewise.approaches.registry import settings_from_json
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.evaluate.errors.causes import CauseKind
from samewise.evaluate.errors.pairs import right_pairs
from samewise.evaluate.errors.report import find_errors
from samewise.evaluate.label_files import read_label_file
from samewise.evaluate.labels import Labels
from samewise.evaluate.pair_trials import try_rows
from samewise.evaluate.trials import Trials
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.tracing import Tracer
from samewise.rules.language.plan import NO_MATCH


def errors_of(prepared, rules, labels, **options):
    (trial,) = Trials(prepared).run(rules, progress=Progress())
    return find_errors(trial, labels, Progress(), **options)


def pair_set(*all_pairs):
    return sorted(
        (min(pair), max(pair))
        for pairs in all_pairs
        for pair in zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
    )


def slow_label(entities, same, different, pair):
    if pair in map(tuple, map(sorted, same)):
        return True
    if pair in map(tuple, map(sorted, different)):
        return False
    left, right = (entities[row] for row in pair)
    return bool(left == right) if left and right else None


def check_cause(report, cause, left, right):
    """Hold a stated cause against the slow path that tries a single pair."""
    trial = report.trial
    tried = try_rows(trial.prepared, left, right, trial.settings)
    tracer = Tracer(trial.prepared.comparer, left, right)
    meets_never = any(tracer.step(never).holds for never in trial.judge.nevers)
    matches = tried.level < NO_MATCH
    trace = trial.settings.ruleset.binding(trial.prepared.elements.supplied).trace
    answers = [tracer.step(node).holds for node in trace.get(cause.address, ())]

    if cause.kind is CauseKind.NEVER:
        assert matches and any(answers) and cause.rule == "@never"
    elif cause.kind is CauseKind.TEST:
        # These rules have no "!", so a test that is in the way is one that fails.
        assert not matches and answers == [False]
        values = tracer.step(trace[cause.address][0]).values
        assert ("blank in both" in cause.sentence) == (values == ("", ""))
        assert ("blank in one" in cause.sentence) == (values.count("") == 1)
    elif cause.kind is CauseKind.NO_KEY:
        assert matches and not meets_never and not tried.proposed_by
    elif cause.kind is CauseKind.CLUSTERS_APART:
        assert matches and not meets_never and tried.proposed_by and trial.judge.nevers
    elif cause.kind is CauseKind.MATCH:
        assert matches and tried.proposed_by and any(answers)
    else:
        assert cause.kind is CauseKind.CHAIN
        assert not (matches and tried.proposed_by)
        assert (report.clusters == report.clusters[left]).sum() > 2


@settings(max_examples=60, deadline=None)
@given(st.integers(0, 10**9))
def test_every_error_is_in_one_group_and_its_cause_is_true(seed):
    rng = random.Random(seed)
    rules, rows, same, different = making.random_job(rng)
    for row in rows:
        row[1] = rng.choice(["Wrenn", "Wrenn", "Wrenn", "Okell"])
    entities = np.array([rng.randint(0, 3) for _ in rows])
    pairs = Decisions(*(np.array(part, np.int32).reshape(-1, 2) for part in (same, different)))
    labels = Labels(entities, pairs)
    report = errors_of(making.prepared(making.TAGS, rows), rules, labels)

    expected = {}
    for pair in combinations(range(len(rows)), 2):
        joined = bool(report.clusters[pair[0]] == report.clusters[pair[1]])
        label = slow_label(entities, same, different, pair)
        expected.setdefault((label, joined), []).append(pair)
    assert pair_set(right_pairs(labels, report.clusters, 999)) == expected.get((True, True), [])

    for groups, total, kind in (
        (report.missed, report.accuracy.missed, (True, False)),
        (report.wrong, report.accuracy.wrong, (False, True)),
    ):
        counts = [group.count for group in groups]
        assert sum(counts) == total and counts == sorted(counts, reverse=True)
        assert pair_set(*(group.pairs for group in groups)) == expected.get(kind, [])
        for group in groups:
            assert group.count == group.pairs.size
            for left, right in pair_set(group.pairs):
                check_cause(report, group.cause, left, right)


def test_a_difference_is_blamed_before_a_never_or_the_lack_of_a_blank():
    prepared = making.prepared("SURNAME GENERIC_STRING", ["Lee|A", "Lee|B"])
    rules = making.rule_settings(
        """Same.L0={Generic_String[ExactMatch]}
        Absent.L0={Generic_String[NonePopulated]}
        Match.L0={Same | Absent}
        @never={Generic_String[NoMatch]}"""
    )
    (group,) = errors_of(prepared, rules, Labels(np.array([1, 1]), Decisions())).missed
    assert group.cause.kind is CauseKind.TEST and group.cause.sentence.endswith("differ")


def test_a_custom_scenario_may_miss_a_pair_for_its_key_alone():
    prepared = making.prepared("SURNAME FORENAMES", ["Lee|Ada", "Okell|Ada"])
    scenario = {"key": {"field": "Surname"}, "match": [{"field": "Forenames"}]}
    custom = settings_from_json({"kind": "custom", "scenarios": [scenario]})
    (group,) = errors_of(prepared, custom, Labels(np.array([1, 1]), Decisions())).missed
    assert "different match keys" in group.cause.sentence


def test_sampled_groups_still_add_up():
    rows = [f"Lee|{'ABC'[number % 3]}|{number}" for number in range(60)]
    prepared = making.prepared("SURNAME GENERIC_STRING:A GENERIC_STRING:B", rows)
    rules = making.rule_settings("Match.L0={#[A].Generic_String[ExactMatch]}")
    report = errors_of(prepared, rules, Labels(np.arange(60) // 20 + 1), limit=50)
    assert sum(group.count for group in report.missed) == report.accuracy.missed == 399
    assert sum(group.count for group in report.wrong) == report.accuracy.wrong
    assert report.missed[0].count_text == "about 399"


def test_the_nearest_way_of_matching_is_blamed_and_a_negated_test_too():
    rules = making.rule_settings(
        """Match.L0={Phone[ExactMatch] & Email[ExactMatch]}
        Match.L3={Surname[ExactMatch] & !OtherBirthday.L0}
        OtherBirthday.L0={Date[NoMatch]}"""
    )
    prepared = making.prepared("SURNAME DATE PHONE EMAIL", ["Lee|1980-04-03||", "Lee|1981-05-06||"])
    (group,) = errors_of(prepared, rules, Labels(np.array([1, 1]))).missed
    assert str(group.cause) == "Dates differ (OtherBirthday.L0)"


@pytest.mark.parametrize(
    ("text", "same", "different"),
    [
        ("id,person\n1,2\n2,2\n3,1\n", [(0, 1)], [(0, 2), (1, 2)]),
        ("c0,Name,cluster_id\n3,Al,x\n2,Bo,x\n1,Cy,\n", [(1, 2)], []),
        ("id_l,id_r\n1,2\n", [(0, 1)], []),
        ("left_id,right_id,score,same\n1,2,0.3,no\n3,2,0.8,Yes\n1,3,0.5,\n", [(1, 2)], [(0, 1)]),
        ("kept,dropped\n1,2\n1,3\n", [(0, 1), (0, 2)], []),
    ],
)
def test_files_of_clusters_and_of_pairs(tmp_path, text, same, different):
    path = tmp_path / "labels.csv"
    path.write_text(text)
    records = making.records("UNIQUE_ID SURNAME", ["1|Lee", "2|Lee", "3|Lee"])
    labels, warning = read_label_file(path, records)
    pairs = np.array(list(combinations(range(3), 2)))
    answers = labels.answers(*pairs.T)
    assert list(map(tuple, pairs[answers.same])) == same
    assert list(map(tuple, pairs[answers.different])) == different
    assert not warning


def test_unknown_and_repeated_ids_are_reported(tmp_path):
    path = tmp_path / "labels.csv"
    records = making.records("UNIQUE_ID SURNAME", ["a|Lee", "b|Lee", "b|Lee"])
    path.write_text("id,cluster\na,1\nb,1\nz,1\n")
    assert "Left out 2 rows" in read_label_file(path, records).warning
    path.write_text("id,cluster\ny,1\nz,1\n")
    with pytest.raises(SamewiseError, match="No row of labels"):
        read_label_file(path, records)
