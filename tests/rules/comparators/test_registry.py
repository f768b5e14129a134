"""A comparator that is written in one place and registered works everywhere."""

import json

import numpy as np
import pyarrow.compute as pc
import pytest

from making import grouping, key, prepared, rule_settings
from samewise.approaches.scenarios.settings import parse_scenarios
from samewise.core.columns import TextColumn
from samewise.core.progress import Progress
from samewise.explain.findings import fact
from samewise.matching.comparing.tracing import Tracer
from samewise.matching.engine import match
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.registry import COMPARATORS, OUTCOMES, register
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import lengths, share_part
from samewise.rules.editing.completion import complete
from samewise.rules.editing.hover import hover
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.plan import Check, walk
from samewise.rules.language.printer import comparison_text
from samewise.rules.language.reference import reference_page
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.sentences import comparison_sentence

RHYME = Outcome("Rhyme", "rhyme", "The last three letters are equal.")


def endings(values):
    return TextColumn.encode(pc.utf8_slice_codeunits(values.texts, -3)).codes


def rhyme(values, left, right):
    return share_part(values.fact(endings), left, right)


class Verse(Comparator):
    def similarities(self, values, left, right):
        both = values.fact(lengths)[np.stack([left, right])]
        return 100 * both.min(axis=0) / both.max(axis=0)


VERSE = Verse(
    "Verse",
    "rhyme and length",
    "Compares words as a poet would.",
    own_outcomes={RHYME: rhyme},
    takes_percent=True,
    in_scenarios=True,
)
RULES = "Match.L0={Surname.Verse[Rhyme]}"
SURNAMES = ["Barlow", "Ludlow", "Winslow", "Hart"]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    for registry in (COMPARATORS, OUTCOMES):
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    register(VERSE)


def records():
    return prepared("SURNAME GENERIC_STRING", [[surname, "X"] for surname in SURNAMES])


def clusters(settings):
    return grouping(match(records(), settings, Progress()).clusters.ids.tolist())


def only_check(rules):
    plan = parse_rules(rules).bind(records().elements.supplied)
    (check,) = [node for node in walk(*plan.levels) if isinstance(node, Check)]
    return check


def test_rule_text_is_read_written_and_said():
    comparison = only_check("Match.L0={surname.verse[rhyme, 80%]}").comparison
    assert comparison_text(comparison) == "Surname.Verse[Rhyme, 80%]"
    assert comparison_sentence(comparison) == "Surnames rhyme or are at least 80% alike"


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("Surname.Verze[Rhyme]", "Did you mean Verse"),
        ("Surname[Rhyme]", "Put Verse before the bracket"),
        ("Surname.Verse[2]", "Put Levenshtein"),
    ],
)
def test_mistakes_in_its_use_are_named(test, message):
    with pytest.raises(RuleError, match=message):
        parse_rules(f"Match.L0={{{test}}}")


@pytest.mark.parametrize(("typed", "offered"), [("Surname.", "Verse"), ("Surname.Verse[", "Rhyme")])
def test_completion_offers_it(typed, offered):
    text = "Match.L0={" + typed
    assert offered in [item.text for item in complete(text, len(text)).items]


def test_help_and_the_reference_describe_it():
    assert VERSE.help in hover(RULES, RULES.index("Verse")).text
    page = reference_page()
    assert f"| `Verse` | {VERSE.help} | `Rhyme`; `[p%]`: at least p% alike | all |" in page
    assert f"| `Rhyme` | {RHYME.help} |" in page


@pytest.mark.parametrize(("row", "sentence"), [(1, "Surnames rhyme"), (3, "Surnames do not rhyme")])
def test_an_explanation_says_what_it_found(row, sentence):
    step = Tracer(records().comparer, 0, row).step(only_check(RULES))
    assert fact(step, helps=step.holds) == sentence


@pytest.mark.parametrize(("result", "expected"), [("Rhyme", [0, 0, 0, 3]), ("100%", [0, 0, 2, 3])])
def test_rules_match_with_it(result, expected):
    settings = rule_settings(f"Match.L0={{Surname.Verse[{result}]}}", key("GENERIC_STRING"))
    assert clusters(settings) == expected


def test_a_scenario_matches_with_it():
    measure = {"field": "Surname", "algorithm": "verse"}
    scenario = {"key": {"field": "Generic_String"}, "match": measure}
    text = json.dumps({"kind": "custom", "threshold": 80, "scenarios": [scenario]})
    assert clusters(parse_scenarios(text)) == [0, 0, 0, 3]


def test_a_name_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="Two entries are named soundex"):
        register(Comparator("soundex", "another", "Clashes."))
