"""Each way of writing a rule gives the plan that the manual describes."""

import pytest
from hypothesis import given

from rules.rule_samples import (
    BUILT_IN_FILES,
    EVERYTHING,
    comparisons,
    level_summaries,
    plan_summary,
)
from samewise.rules.comparators.postcodes import PART2_MATCH, POSTCODE_COMPARE
from samewise.rules.comparators.results import AtLeast, AtMost, Outcome
from samewise.rules.comparators.similarity import LEVENSHTEIN
from samewise.rules.language.comparisons import Comparison, Contains, DelimitedField, SubString
from samewise.rules.language.plan import Check, walk
from samewise.rules.language.printer import comparison_text
from samewise.rules.language.ruleset import parse_rules
from samewise.standardise.vocabulary import Element, Modifier

PRESETS = [path for path in BUILT_IN_FILES if "_Default" in path.name]


def only_comparison(text):
    """Return the comparison of rules that hold exactly one test."""
    plan = parse_rules(text).bind(EVERYTHING)
    (check,) = [node for node in walk(*plan.levels) if isinstance(node, Check)]
    return check.comparison


def plan_contents(plan):
    """Return the comparison or else the class of each node, so that plans can be compared."""
    nodes = walk(*plan.levels, *plan.nevers)
    return [node.comparison if isinstance(node, Check) else type(node) for node in nodes]


@pytest.mark.parametrize(
    ("written", "meaning"),
    [
        ("[ExactMatch]", {}),
        ("Postcode[ExactMatch]", {}),
        ("postcode.[ EXACTMATCH ]", {}),
        ("Default.ExactString[ExactMatch]", {}),
        ("[NoMatch,OnePopulated]", {"results": (Outcome.NO_MATCH, Outcome.ONE_POPULATED)}),
        ("StandardSpelling[ExactMatch]", {"modifier": Modifier.STANDARD_SPELLING}),
        ("StandardSpelling.[ExactMatch]", {"modifier": Modifier.STANDARD_SPELLING}),
        ("Postcode.RootName[ExactMatch]", {"modifier": Modifier.ROOT_NAME}),
        ("Levenshtein[82%]", {"comparator": LEVENSHTEIN, "results": (AtLeast(82),)}),
        (
            "Levenshtein.[2, 82.5 %]",
            {"comparator": LEVENSHTEIN, "results": (AtMost(2), AtLeast(82.5))},
        ),
        (
            "Derived.PostcodeCompare[Part2Match]",
            {
                "modifier": Modifier.DERIVED,
                "comparator": POSTCODE_COMPARE,
                "results": (PART2_MATCH,),
            },
        ),
        ("SubString[0,4].[ExactMatch]", {"filters": (SubString(0, 4),)}),
        ("SubString[-3,-1][ExactMatch]", {"filters": (SubString(-3, -1),)}),
        ("Contains.[ExactMatch]", {"filters": (Contains(),)}),
        ("Contains[ExactMatch]", {"filters": (Contains(),)}),
        (r'DelimitedField["\\.",2].[ExactMatch]', {"filters": (DelimitedField(r"\.", 2),)}),
        (r'DelimitedField["\.",-1].[ExactMatch]', {"filters": (DelimitedField(r"\.", -1),)}),
        ('DelimitedField["//|}=",0].[ExactMatch]', {"filters": (DelimitedField("//|}=", 0),)}),
        (
            'Postcode.DelimitedField[" ",1].SubString[1,0].Levenshtein[1]',
            {
                "filters": (DelimitedField(" ", 1), SubString(1, 0)),
                "comparator": LEVENSHTEIN,
                "results": (AtMost(1),),
            },
        ),
    ],
)
def test_each_form_of_test(written, meaning):
    text = f"Match.L0={{Postcode.L0}} Postcode.L0={{{written}}}"
    assert only_comparison(text) == Comparison(Element.POSTCODE, **meaning)


@given(comparisons())
def test_a_comparison_is_read_as_it_was_written(comparison):
    assert only_comparison(f"Match.L0={{{comparison_text(comparison)}}}") == comparison


@pytest.mark.parametrize(
    "text",
    [
        "Match.L1={Phone[ExactMatch]}",
        "match.l1 = { phone[exactmatch] }.",
        "Match.Close={Phone[ExactMatch]}",
        "define Fair as L1\nMatch.Fair={Phone[ExactMatch]}",
        "DEFINE Fair AS l1. Match.FAIR={Phone[ExactMatch]}",
        "define Close as L1.Match.Close={Phone[ExactMatch]}",
        "define as as L1\ndefine as as L1\nMatch.as={Phone[ExactMatch]}",
        "/*\r\n* Levels\r\n*/\r\nMatch.L1={Phone /* } */ [ExactMatch] // Match.L0={\r\n}\r\n",
        "\ufeffMatch.L1\u00a0=\u00a0{Phone[ExactMatch]}",
        "Match.L1\n=\n{\n(Phone[ExactMatch])\n}",
        "Match.L1={Tel_2-b.L1} Tel_2-b.L1={Phone[ExactMatch]}",
        "TelMatch.L1={Phone[ExactMatch]} Match.L1={TelMatch.L1}",
        "Match.L1={define} define.L1={Phone} Phone.L0={[ExactMatch]}",
    ],
)
def test_spellings_of_one_ruleset(text):
    assert level_summaries(text) == [None, "Phone", None, None]


def test_operators_nest_in_the_order_written():
    text = (
        "Match.L0={((Email[ExactMatch] & Date[ExactMatch]) | !(Title[NoMatch] & Phone[NoMatch]))"
        " | !!Hash[NoMatch]}"
    )
    assert level_summaries(text)[0] == "(((Email & Date) | !(Title & Phone)) | !!Hash)"


def test_a_reference_takes_in_the_stricter_levels_strictest_first():
    text = (
        "Match.L2={T.L2} Match.L3={T} "
        "T.L3={Date[NoMatch]} T.L1={Email[NoMatch]} T.L0={Phone[NoMatch]}"
    )
    assert level_summaries(text)[2:] == ["(Phone | Email)", "(Phone | Email | Date)"]


def test_a_rule_may_build_on_its_own_stricter_level():
    text = "Match.L1={T.L1} T.L0={Phone[NoMatch]} T.L1={!T.L0 & Date[NoMatch]}"
    assert level_summaries(text)[1] == "(Phone | (!Phone & Date))"


@pytest.mark.parametrize(
    ("line", "country"),
    [("", None), ("@default.country=AUS", "AUS"), ("@Default.Country = usa.", "USA")],
)
def test_default_country(line, country):
    assert parse_rules(f"{line}\nMatch.L0={{Phone[ExactMatch]}}").default_country == country


def test_several_nevers():
    text = (
        "@never={Gender[NoMatch]} @never={!T.L1} "
        "Match.L0={Phone[ExactMatch]} T.L0={Date[ExactMatch]}"
    )
    plan = parse_rules(text).bind(EVERYTHING)
    assert [plan_summary(never) for never in plan.nevers] == ["Gender", "!Date"]


@pytest.mark.parametrize("path", PRESETS, ids=lambda path: path.stem)
def test_a_preset_and_its_flat_text_mean_the_same_and_warn_of_nothing(path):
    ruleset = parse_rules(path.read_text("utf-8"))
    flat = parse_rules(ruleset.flat_text)
    assert flat.analysis.files.files == [flat.analysis.files.root]
    assert flat.default_country == ruleset.default_country == path.name[:3]

    only_postcodes = {Element.POSTCODE: ("",)}
    plan = ruleset.bind(only_postcodes)
    flat_plan = flat.bind(only_postcodes)
    assert plan_contents(plan) == plan_contents(flat_plan)
    assert plan.warnings == flat_plan.warnings == ()
