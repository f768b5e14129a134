import random
import re
from itertools import permutations

import numpy as np
import pytest

from making import key, prepared, random_job, rule_settings, run_job
from samewise.approaches.automated.settings import Automated
from samewise.approaches.scenarios.settings import parse_scenarios
from samewise.core.progress import Progress
from samewise.explain.explanation import Finding, explain
from samewise.explain.rule_tree import rule_tree, tree_lines
from samewise.explain.wording import account
from samewise.library.presets import load_preset
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match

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
    assert 'What keeps them from Exact: Forenames differ ("BILL" and "WILLIAM").' in words
    lines = [line.strip() for line in tree_lines(rule_tree(found), whole=False)]
    assert '[+] The names agree at level Close ("BILL SAYCE" and "WILLIAM SAYCE")' in lines


def test_a_failure_names_the_smallest_change():
    found, words = explained(
        [f"Martin Okell|{HOME}", "Martin Okell|9 Bryn Road, Bangor, LL57 2AB"], 1, 0
    )
    assert found.finding is Finding.FAILED
    assert 'House numbers differ ("9" and "7")' in words
    assert 'in 1, change the house number "7" to "9"' in words


def test_an_initial_between_two_relatives_is_ambiguous():
    found, words = explained([f"{name} Okell|{HOME}" for name in ("Martin", "M", "Miriam")], 0, 1)
    assert found.finding is Finding.AMBIGUOUS
    assert "It also matches 3, which cannot be with 1" in words
    assert 'What parts 1 and 3: First names differ ("MARTIN" and "MIRIAM").' in words


def test_a_never_names_the_two_members_that_meet_it():
    rows = [f"{name}|{HOME}" for name in ("Mr R Voss", "R Voss", "Mr R Voss", "Mrs Rhea Voss")]
    decisions = Decisions(same=np.array([[0, 1]]))
    found, words = explained(rows, 1, 3, decisions)
    assert (found.finding, found.conflict) == (Finding.KEPT_APART_BY_NEVER, (0, 3))
    assert '"M" and "F"' in words


def test_strangers_were_never_compared():
    found, words = explained(
        [f"Martin Okell|{HOME}", "Ada Voss|50 Fore Street, Truro, TR1 2LL"], 0, 1
    )
    assert found.finding is Finding.NEVER_COMPARED
    assert "No change to 3 values or fewer" in words


def test_a_skipped_block_is_named():
    settings = rule_settings("Match.L0={Surname[ExactMatch]}", key("SURNAME", maxBlockSize=2))
    matched = match(
        prepared("SURNAME GENERIC_STRING", ["Voss|1", "Voss|2", "Voss|3"]), settings, Progress()
    )
    assert explain(matched, 0, 2).finding is Finding.BLOCK_SKIPPED


def adds_up(point):
    """Whether each line's mark follows from those of its parts, as a reader would take it to."""
    parts = point.parts[-1].parts if point.decides else point.parts
    marks = [part.helps for part in parts]
    expected = all(marks) if point.rule == "Needs all of these" else any(marks)
    return not parts or (point.helps == expected and all(map(adds_up, parts)))


@pytest.mark.parametrize("kind", ["Individual", "Household", "Location", "Contact"])
def test_the_tree_of_a_preset_adds_up_and_is_in_plain_words(kind):
    rows = [
        f"Mr Martin J Okell|{HOME}|1970-01-02",
        "Mrs Miriam K Okell|9 Bryn Rd, Bangor|1971-05-06",
        "M Okell||",
    ]
    matched = match(
        prepared("NAME ADDRESS DATE", rows), load_preset(f"GBR_{kind}_Default"), Progress()
    )
    for left, right in permutations(range(3), 2):
        tree = rule_tree(explain(matched, left, right))
        assert all(map(adds_up, tree))
        text = "\n".join(tree_lines(tree, whole=True))
        assert not re.search(r"[a-z][A-Z]|\bnot (differ|hold|blank)\b(?! merely)", text)


def test_a_negated_test_is_said_as_a_fact():
    settings = rule_settings(
        "Match.L0={Surname[ExactMatch] & !OtherCode.L0}\nOtherCode.L0={Generic_String[NoMatch]}"
    )
    matched = match(
        prepared("SURNAME GENERIC_STRING", ["Voss|1", "Voss|2", "Voss|"]), settings, Progress()
    )
    assert list(tree_lines(rule_tree(explain(matched, 0, 1)), whole=False)) == [
        "[-] No match at level Exact",
        '  [-] Text values differ ("1" and "2")',
    ]
    lines = list(tree_lines(rule_tree(explain(matched, 0, 2)), whole=False))
    assert '  [+] Text values are blank in one record ("1" and blank)' in lines


def test_the_automated_approach_is_explained_by_its_evidence():
    rows = [
        f"Martin Okell|{HOME}",
        f"Martin Okel|{HOME}",
        "Ada Voss|50 Fore Street, Truro, TR1 2LL",
    ]
    matched = match(prepared("NAME ADDRESS", rows), Automated("person"), Progress())
    found = explain(matched, 0, 1)
    assert "with a score of" in account(found, matched.records).headline
    assert any(point.helps and point.text.startswith("Address") for point in rule_tree(found))
    assert "under the threshold" in account(explain(matched, 0, 2), matched.records).details[0]


def test_a_scenario_is_named_with_the_test_that_fails():
    settings = parse_scenarios(
        '{"kind": "entity", "scenarios": [{"name": "At home", '
        '"match": [{"entity": "person"}, {"entity": "address"}]}]}'
    )
    rows = [f"Martin Okell|{HOME}", f"M Okell|{HOME}", "Martin Okell|9 Bryn Road, Bangor, LL57 2AB"]
    matched = match(prepared("NAME ADDRESS", rows), settings, Progress())
    assert (
        'They do best in the scenario "At home".'
        in account(explain(matched, 0, 1), matched.records).details
    )
    found = explain(matched, 0, 2)
    assert (
        'What stands in the way: House numbers differ ("7" and "9").'
        in account(found, matched.records).details
    )
    assert rule_tree(found)[0].text == 'The tests of "At home" are failed'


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
            tree = rule_tree(found)
            assert [point.helps for point in tree] == [False] * bool(found.never) + [
                s.holds for s in found.steps
            ]
            assert all(map(adds_up, tree))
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
