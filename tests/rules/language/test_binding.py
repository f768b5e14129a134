"""Binding resolves references and groups against the data, and warns of what that lacks."""

import pytest

from rules.rule_samples import EVERYTHING, level_summaries, plan_summary
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.plan import Check, Named, walk
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.syntax import Address
from samewise.standardise.vocabulary import Element

SUPPLIED = {
    Element.SURNAME: ("Spouse", ""),
    Element.PHONE: ("Home", "Work"),
    Element.EMAIL: ("Work", "E-mail [2], old"),
    Element.POSTCODE: ("Post to",),
}
TEL = " Tel.L0={Phone[ExactMatch]}"
CROSSED = "(Phone<Home:Home> | Phone<Work:Work> | Phone<Home:Work> | Phone<Work:Home>)"


@pytest.mark.parametrize(
    ("expression", "bound"),
    [
        ("Surname[ExactMatch]", "Surname"),
        ("Tel", "Phone<Home:Home>"),
        ("#[work].Tel.L0", "Phone<Work:Work>"),
        ("#Work.Tel", "Phone<Work:Work>"),
        ("#[Home,Work].Tel.L0", CROSSED),
        ("#[*].Tel", CROSSED),
        ("#[*].Date[ExactMatch]", "Date"),
        ("#[ post to ].Postcode[ExactMatch]", "Postcode<Post to:Post to>"),
        ('#["E-mail [2], old"].Email[ExactMatch]', "Email<E-mail [2], old:E-mail [2], old>"),
        (
            '#[Spouse].(Surname[NoMatch] & #[""].Surname[NoMatch])',
            "(Surname<Spouse:Spouse> & Surname)",
        ),
        ("#[*].(Postcode[NoMatch] & #Home.Tel)", "(Postcode<Post to:Post to> & Phone<Home:Home>)"),
        ("!#[*].Tel", "!" + CROSSED),
    ],
)
def test_groups(expression, bound):
    assert level_summaries(f"Match.L0={{{expression}}}{TEL}", SUPPLIED)[0] == bound


def test_a_whole_theme_is_judged_on_one_pairing():
    bound = level_summaries(
        "Match.L0={#[Home,Work].T} T.L0={Phone[NoMatch] & Email[NoMatch]}", SUPPLIED
    )[0]
    pairings = ["Home:Home", "Work:Work", "Home:Work", "Work:Home"]
    alternatives = [f"(Phone<{pairing}> & Email<{pairing}>)" for pairing in pairings]
    assert bound == "(" + " | ".join(alternatives) + ")"


@pytest.mark.parametrize(
    ("rules", "bound"),
    [
        ("Match.L0={T} #Work.T.L0={Phone[NoMatch]}", "Phone<Work:Work>"),
        (
            "Match.L0={T} #Work.T.L0={Email[NoMatch]} #[Home].T.L0={Tel}",
            "(Email<Work:Work> | Phone<Home:Home>)",
        ),
        ("Match.L0={Tel} #Work.Tel.L0={Email[NoMatch]}", "Phone<Home:Home>"),
        ("Match.L0={#[Work].Tel} #Work.Tel.L0={Email[NoMatch]}", "Email<Work:Work>"),
        (
            "Match.L0={#[Home,Work].Tel} #Work.Tel.L0={Email[NoMatch]}",
            CROSSED.replace("Phone<Work:Work>", "Email<Work:Work>"),
        ),
        ("#Work.Match.L0={Tel}", "Phone<Work:Work>"),
    ],
)
def test_rules_defined_for_a_group(rules, bound):
    assert level_summaries(rules + TEL, SUPPLIED)[0] == bound


def test_an_unknown_group_is_located_with_the_nearest():
    ruleset = parse_rules(f"Match.L0={{Tel &\n #[Hme].Tel}}{TEL}", name="mine.rules")
    with pytest.raises(
        RuleError,
        match=r'mine.rules, line 2, column 2: No column is in the group "Hme".*mean Home\?',
    ):
        ruleset.bind(SUPPLIED)


def test_unused_rules_are_not_bound():
    plan = parse_rules(f"Match.L0={{Tel}}{TEL} Spare.L0={{#[Nowhere].Date[NoMatch]}}").bind(
        SUPPLIED
    )
    assert [node.name for node in walk(*plan.levels) if isinstance(node, Named)] == ["Match", "Tel"]
    assert not plan.warnings


def test_equal_parts_are_one_object_and_a_plan_is_made_once():
    ruleset = parse_rules(
        "Match.L0={Phone[NoMatch] & Date[NoMatch]} Match.L1={(phone.[NoMatch] & Date[NoMatch])}"
    )
    plan = ruleset.bind(EVERYTHING)
    assert plan.levels[0].part is plan.levels[1].part
    assert ruleset.bind(dict(EVERYTHING)) is plan
    assert ruleset.bind(SUPPLIED) is not plan


@pytest.mark.parametrize(
    ("expression", "warned"),
    [
        (
            "Date[ExactMatch] | Date[NoMatch] | Title[NoMatch]",
            ["needs Date, which no column supplies", "needs Title"],
        ),
        (
            "#[Home].Email[ExactMatch]",
            ['needs Email, which no column in the group "Home" supplies'],
        ),
        ("Date[ExactMatch, NonePopulated]", []),
        ("Date[ExactMatch] | Date[NonePopulated]", []),
        ("!Date[NoMatch]", []),
    ],
)
def test_elements_that_no_column_supplies(expression, warned):
    warnings = parse_rules(f"Match.L0={{{expression}}}").bind(SUPPLIED).warnings
    assert len(warnings) == len(warned)
    for words, warning in zip(warned, warnings, strict=True):
        assert words in warning


def test_the_trace_ties_syntax_to_the_plan():
    ruleset = parse_rules(f"Match.L0={{Surname[NoMatch] & #[*].Tel}}{TEL} Spare.L0={{Tel}}")
    binding = ruleset.binding(SUPPLIED)
    plan = binding.plan
    trace = binding.trace
    assert trace[Address("", (0,))] == (plan.levels[0],)
    assert [plan_summary(node) for node in trace[Address("", (0, 0, 1))]] == [CROSSED]
    assert [type(node) for node in trace[Address("", (1, 0))]] == [Check] * 4
    assert Address("", (2,)) not in trace
    assert set().union(*trace.values()) == set(walk(*plan.levels))


def test_too_many_pairings_are_refused():
    ruleset = parse_rules(f"Match.L0={{#[*].Tel}}{TEL}")
    many_groups = tuple(str(number) for number in range(300))
    with pytest.raises(RuleError, match="Compare fewer groups"):
        ruleset.bind({Element.PHONE: many_groups})
