import pytest
from hypothesis import given

from rules.rule_samples import BUILT_IN_FILES, EVERYTHING, comparisons, levels, outline
from samewise.rules.comparisons import (
    AtLeast,
    AtMost,
    Comparator,
    Comparison,
    Contains,
    DelimitedField,
    Outcome,
    SubString,
)
from samewise.rules.plan import Check, walk
from samewise.rules.ruleset import parse_rules
from samewise.rules.writing import comparison_text
from samewise.standardise.vocabulary import Element, Modifier

EXACT = (Outcome.EXACT_MATCH,)


def only_comparison(text):
    (check,) = (
        node for node in walk(*parse_rules(text).bind(EVERYTHING).levels) if isinstance(node, Check)
    )
    return check.comparison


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
        ("Levenshtein[82%]", {"comparator": Comparator.LEVENSHTEIN, "results": (AtLeast(82),)}),
        (
            "Levenshtein.[2, 82.5 %]",
            {"comparator": Comparator.LEVENSHTEIN, "results": (AtMost(2), AtLeast(82.5))},
        ),
        (
            "Derived.PostcodeCompare[Part2Match]",
            {
                "modifier": Modifier.DERIVED,
                "comparator": Comparator.POSTCODE_COMPARE,
                "results": (Outcome.PART2_MATCH,),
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
                "comparator": Comparator.LEVENSHTEIN,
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
    assert levels(text) == [None, "Phone", None, None]


def test_operators_nest_in_the_order_written():
    text = "Match.L0={((Email[ExactMatch] & Date[ExactMatch]) | !(Title[NoMatch] & Phone[NoMatch])) | !!Hash[NoMatch]}"
    assert levels(text)[0] == "(((Email & Date) | !(Title & Phone)) | !!Hash)"


def test_a_reference_takes_in_the_stricter_levels_strictest_first():
    text = "Match.L2={T.L2} Match.L3={T} T.L3={Date[NoMatch]} T.L1={Email[NoMatch]} T.L0={Phone[NoMatch]}"
    assert levels(text)[2:] == ["(Phone | Email)", "(Phone | Email | Date)"]


def test_a_rule_may_build_on_its_own_stricter_level():
    text = "Match.L1={T.L1} T.L0={Phone[NoMatch]} T.L1={!T.L0 & Date[NoMatch]}"
    assert levels(text)[1] == "(Phone | (!Phone & Date))"


@pytest.mark.parametrize(
    ("line", "country"),
    [("", None), ("@default.country=AUS", "AUS"), ("@Default.Country = usa.", "USA")],
)
def test_default_country(line, country):
    assert parse_rules(f"{line}\nMatch.L0={{Phone[ExactMatch]}}").default_country == country


def test_several_nevers():
    text = "@never={Gender[NoMatch]} @never={!T.L1} Match.L0={Phone[ExactMatch]} T.L0={Date[ExactMatch]}"
    assert [outline(never) for never in parse_rules(text).bind(EVERYTHING).nevers] == [
        "Gender",
        "!Date",
    ]


@pytest.mark.parametrize(
    "path", [path for path in BUILT_IN_FILES if "_Default" in path.name], ids=lambda path: path.stem
)
def test_a_preset_and_its_flat_text_mean_the_same_and_warn_of_nothing(path):
    ruleset = parse_rules(path.read_text("utf-8"))
    flat = parse_rules(ruleset.flat_text)
    assert not flat.analysis.files.files[1:]
    assert flat.default_country == ruleset.default_country == path.name[:3]
    plans = [each.bind({Element.POSTCODE: ("",)}) for each in (ruleset, flat)]
    said = [
        [getattr(node, "comparison", type(node)) for node in walk(*plan.levels, *plan.nevers)]
        for plan in plans
    ]
    assert said[0] == said[1]
    assert plans[0].warnings == plans[1].warnings == ()
