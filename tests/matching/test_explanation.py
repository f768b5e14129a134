import random
from itertools import permutations

import numpy as np
import pytest

from making import key, prepared, random_job, rule_settings, run_job
from samewise.matching.clustering import Decisions
from samewise.matching.engine import match
from samewise.matching.explanation import Finding, explain
from samewise.progress import Progress
from samewise.workspace.explaining import account, tree_lines
from samewise.workspace.presets import load_preset

HOME = "7 Bryn Road, Bangor, LL57 2AB"


def explained(rows, left, right, decisions=None):
    data = prepared("NAME ADDRESS", rows)
    matched = match(data, load_preset("GBR_Individual_Default"), Progress(), decisions)
    found = explain(matched, left, right, decisions)
    said = account(found, matched.records)
    return found, " ".join((said.headline, *said.details))


def test_a_match_names_its_level_key_and_values():
    found, words = explained([f"Bill Sayce|{HOME}", f"William Sayce|{HOME}"], 0, 1)
    assert found.finding is Finding.MATCHED
    assert "level Close" in words and "LL572AB7" in words
    assert any('"BILL or WILLIAM" and "WILLIAM"' in line for step in found.steps for line in tree_lines(step))


def test_a_failure_names_the_smallest_change():
    found, words = explained([f"Martin Okell|{HOME}", "Martin Okell|9 Bryn Road, Bangor, LL57 2AB"], 1, 0)
    assert found.finding is Finding.FAILED
    assert found.failed_tests[0].values == ("9", "7")
    assert 'in 1, change the house number "7" to "9"' in words


def test_an_initial_between_two_relatives_is_ambiguous():
    found, words = explained([f"{name} Okell|{HOME}" for name in ("Martin", "M", "Miriam")], 0, 1)
    assert found.finding is Finding.AMBIGUOUS
    assert "It also matches 3." in words


def test_a_never_names_the_two_members_that_meet_it():
    rows = [f"{name}|{HOME}" for name in ("Mr R Voss", "R Voss", "Mr R Voss", "Mrs Rhea Voss")]
    decisions = Decisions(same=np.array([[0, 1]]))
    found, words = explained(rows, 1, 3, decisions)
    assert (found.finding, found.conflict) == (Finding.KEPT_APART_BY_NEVER, (0, 3))
    assert '"M" and "F"' in words


def test_strangers_were_never_compared():
    found, words = explained([f"Martin Okell|{HOME}", "Ada Voss|50 Fore Street, Truro, TR1 2LL"], 0, 1)
    assert found.finding is Finding.NEVER_COMPARED
    assert "No change to 3 values or fewer" in words


def test_a_skipped_block_is_named():
    settings = rule_settings("Match.L0={Surname[ExactMatch]}", key("SURNAME", maxBlockSize=2))
    matched = match(prepared("SURNAME GENERIC_STRING", ["Voss|1", "Voss|2", "Voss|3"]), settings, Progress())
    assert explain(matched, 0, 2).finding is Finding.BLOCK_SKIPPED


@pytest.mark.parametrize("batch", range(4))
def test_an_explanation_always_agrees_with_the_match(batch):
    rng = random.Random(batch)
    for _ in range(25):
        settings, rows, same, different = random_job(rng)
        _, matched, decisions = run_job(settings, rows, same, different)
        ids = matched.clusters.ids
        pairs = list(permutations(range(len(rows)), 2))
        for left, right in rng.sample(pairs, min(6, len(pairs))):
            found = explain(matched, left, right, decisions)
            assert account(found, matched.records).headline
            assert found.finding.together == (ids[left] == ids[right])
            levels = [step.node.level for step in found.steps if step.holds]
            assert found.level == min(levels, default=4)
            assert found.finding not in (Finding.BLOCK_SKIPPED, Finding.NEVER_COMPARED)
            if found.finding is Finding.CHAINED:
                visited = [left, *(link.right for link in found.chain)]
                assert visited[-1] == right and [link.left for link in found.chain] == visited[:-1]
                assert max(link.level for link in found.chain) <= matched.clusters.status[left]
            if found.finding in (Finding.KEPT_APART_BY_NEVER, Finding.DECIDED_DIFFERENT):
                assert ids[list(found.conflict)].tolist() == [ids[left], ids[right]]
            if found.finding is Finding.AMBIGUOUS:
                assert matched.clusters.ambiguous[[left, right]].any()
            if found.remedy:
                two = [list(rows[left]), list(rows[right])]
                for edit in found.remedy.edits:
                    two[not found.remedy.edits_left][2 + "ABC".index(edit.group)] = edit.new
                assert run_job(settings, two, [], [])[1].clusters.status[0] == found.remedy.level
