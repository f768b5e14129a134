import random
from string import ascii_lowercase

import numpy as np
import pytest

import making
from samewise.core.progress import Progress
from samewise.evaluate.accuracy import measure
from samewise.evaluate.labels import Labels
from samewise.evaluate.suggestions.edits import EditKind
from samewise.evaluate.suggestions.search import suggest_edits
from samewise.evaluate.trials import Trials
from samewise.matching.clustering.procedure import Decisions

PEOPLE = 240
ENTITIES = np.arange(2 * PEOPLE) // 2 + 1
SURNAME_KEY = making.key("SURNAME")
PHONE_KEY = making.key("PHONE", description="Phone")


@pytest.fixture(scope="module")
def prepared():
    """Two records of each person. Two people share each surname, and emails always differ."""
    rng = random.Random(1)

    def word():
        return "".join(rng.choices(ascii_lowercase, k=9)).title()

    rows = []
    for person in range(PEOPLE):
        if person % 2 == 0:
            surname = word()
        code = word()
        phone = f"0113 49{rng.randrange(10**5):05}"
        rows.append([surname, code, phone, f"{word()}@example.org"])
        rows.append([surname, code[:-2] + "qq", phone, f"{word()}@example.org"])
    return making.prepared("SURNAME GENERIC_STRING PHONE EMAIL", rows)


def suggested(prepared, rules, labels=None):
    return suggest_edits(Trials(prepared), rules, labels or Labels(ENTITIES), Progress())


@pytest.mark.parametrize(
    ("text", "keys", "kind"),
    [
        ("Match.L1={Generic_String.Levenshtein[1]}", [SURNAME_KEY], EditKind.CHANGE_TEST),
        ("Match.L1={Email[ExactMatch]}", [SURNAME_KEY], EditKind.ADD_ALTERNATIVE),
        ("Match.L3={Email[ExactMatch] & Phone[ExactMatch]}", [PHONE_KEY], EditKind.REMOVE_PART),
        ("Match.L1={Phone[ExactMatch]} @never={Email[NoMatch]}", [PHONE_KEY], EditKind.DROP_NEVER),
        ("Match.L1={Phone[ExactMatch]}", [making.key("EMAIL")], EditKind.ADD_KEY),
        ("Match.L1={Surname[ExactMatch]}", [SURNAME_KEY, PHONE_KEY], EditKind.REMOVE_KEY),
        ("Match.L1={Surname[ExactMatch]}", [SURNAME_KEY], EditKind.REQUIRE),
    ],
)
def test_a_planted_fault_is_mended(prepared, monkeypatch, text, keys, kind):
    rules = making.rule_settings(text, *keys)
    # Several edits mend each fault equally, so only the wanted kind is let through.
    monkeypatch.setattr(
        "samewise.evaluate.suggestions.search._shortlist",
        lambda proposals, _: sorted(
            (proposal for proposal in proposals if proposal.edit.kind is kind),
            key=lambda proposal: -proposal.gain,
        )[:1],
    )
    (suggestion,) = suggested(prepared, rules)
    (trial,) = Trials(prepared).run(suggestion.edit.applied_to(rules), progress=Progress())
    assert measure(Labels(ENTITIES), trial.clusters).f1 == "100.0%"
    assert np.array_equal(trial.clusters, suggestion.clusters)


def test_the_gain_is_that_on_labels_that_the_search_never_saw(prepared):
    rules = making.rule_settings("Match.L1={Email[ExactMatch]}")
    is_held_out = Labels(ENTITIES).without_held_out().entities == 0
    best = suggested(prepared, rules)[0]
    assert (best.found, best.wrong) == (is_held_out.sum() // 2, 0)

    # Where the held-out labels say that nobody is a duplicate, the edit only loses.
    alone = np.where(is_held_out, -1, ENTITIES)
    numbers = np.arange(PEOPLE + 1, 99 * PEOPLE)
    alone[is_held_out] = numbers[Labels(numbers).without_held_out().entities == 0][
        : is_held_out.sum()
    ]
    assert suggested(prepared, rules, Labels(alone)) == []


def test_a_new_way_to_match_does_not_lean_on_the_keys(prepared):
    # Under this key any two records that are compared are the same, even by their email domain.
    rules = making.rule_settings("Match.L1={Email[ExactMatch]}", PHONE_KEY)
    edit = suggested(prepared, rules)[0].edit
    widely_keyed = edit.applied_to(rules).with_keys((SURNAME_KEY,))
    (trial,) = Trials(prepared).run(widely_keyed, progress=Progress())
    assert measure(Labels(ENTITIES), trial.clusters).f1 == "100.0%"


def test_no_edit_makes_a_named_rule_mean_something_else(prepared):
    rules = making.rule_settings(
        "Match.L3={SameHome.L3} SameHome.L3={Postcode[ExactMatch] & Phone[ExactMatch]}"
    )
    sentences = [suggestion.edit.sentence for suggestion in suggested(prepared, rules)]
    assert sentences and not any("In SameHome" in sentence for sentence in sentences)


def test_a_few_labelled_pairs_are_enough(prepared):
    rules = making.rule_settings("Match.L1={Email[ExactMatch]}")
    labels = Labels.of_pairs(len(ENTITIES), Decisions(same=np.arange(40).reshape(-1, 2)))
    best = suggested(prepared, rules, labels)[0]
    assert measure(Labels(ENTITIES), best.clusters).f1 == "100.0%"


def test_right_rules_get_no_suggestions(prepared):
    assert suggested(prepared, making.rule_settings("Match.L1={Phone[ExactMatch]}")) == []
