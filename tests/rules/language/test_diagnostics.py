"""Each error in rule text is reported once, at its place, which ‸ marks."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.rule_samples import cursor, errors_in, level_summaries
from samewise.rules.language import limits
from samewise.rules.language.diagnostics import MOST_PROBLEMS
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.syntax import ElementTest, InvalidExpression, InvalidStatement, Rule

TEL = "\nTel.L1={Phone[ExactMatch]}"
GOOD = "Match.L1={Tel}" + TEL + "\n"


@pytest.mark.parametrize(
    ("marked", "cause", "nearest"),
    [
        ("Match.L0={‸Surnme[ExactMatch]}", "not an element", "Surname"),
        (
            "Match.L0={Surname.‸Levenstein[1]}",
            "not a modifier, a filter or a comparator",
            "Levenshtein",
        ),
        ("Match.L0={Surname[‸ExactMtch]}", "not a result", "ExactMatch"),
        ("Match.L0={Postcode[‸Part1Match]}", "Put PostcodeCompare before", None),
        ("Match.L0={Surname.JaroWinkler[‸2]}", "not a result of JaroWinkler", None),
        ("Match.L0={Surname.Levenshtein[‸101%]}", "0% to 100%", None),
        ("Match.L0={Surname.Levenshtein[‸" + "9" * 5000 + "]}", "not a whole number", None),
        ("Match.L0={Surname.‸DateCompare[YearMatch]}", "compares Date", None),
        ("Match.L0={Surname.‸Levenshtein}", "ends with its results", None),
        ("Match.L0={Surname.Derived.‸RootName[NoMatch]}", "one modifier", None),
        ("Match.L0={Surname.‸SubString[1].[NoMatch]}", "takes two values", None),
        ('Match.L0={Surname.DelimitedField[‸"(?<=a)",0].[NoMatch]}', "RE2", None),
        ('Match.L0={Surname.DelimitedField[‸"|",0].[NoMatch]}', "matches empty text", None),
        ('Match.L0={Surname.DelimitedField[‸"-,0].[NoMatch]}', "never closed", None),
        ("Match.L0={‸[ExactMatch]}", "names its element", None),
        ("Match.L0={‸Surname.L0}", "has no rule of its own", None),
        ("Match.L1={‸Tell}" + TEL, "no rule named", "Tel"),
        ("Match.L0={‸Tel.L0}" + TEL, "not defined at L0 or any stricter level", None),
        ("Match.L1={Tel.‸Clsoe}" + TEL, "not a level", "Close"),
        ("Match.L1={Tel & Tel ‸| Tel}" + TEL, "cannot be mixed", None),
        ("Match.L1={Tel ‸Tel}" + TEL, "Expected", None),
        ("Match.L1={(Tel‸}" + TEL, '")"', None),
        ("Match.L1={Te‸l" + TEL, "ends too soon", None),
        ("Match.L1={‸#[*, A].Tel}" + TEL, "stands alone", None),
        ("Match.L1={‸#[B].T} #A.T.L0={Phone[NoMatch]}", "only for other groups", None),
        ("Match.L0={A} A.L0={B} B.L0={‸A}", "A.L0 > B.L0 > A.L0", None),
        (GOOD + "‸tel.Close={Date[NoMatch]}", "defined twice: it is also on line 2", None),
        (GOOD + "@never={‸Tel}", "needs a level", None),
        (GOOD + "‸@nevre={Tel.L1}", "not a directive", "@never"),
        (GOOD + "‸Other={Tel.L1}", "needs a level", None),
        (GOOD + "‸@default.country=UK", "three letters", "GBR"),
        (GOOD + "‸@default.country=GBRR", "three letters", "GBR"),
        (GOOD + "@default.country=GBR\r\n‸@default.country=USA", "already GBR", None),
        (GOOD + "define Sure as ‸L4", "An alias stands for", None),
        (GOOD + "define Sure as L0\rdefine ‸sure as L1", "already stands for L0", None),
        (GOOD + "‸/* unfinished", "lacks its */", None),
        (GOOD + "‸}", "cannot start a statement", None),
        ("‸" + TEL, "no Match rule", None),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_problem_has_its_place_cause_and_suggestion(marked, cause, nearest):
    text, position = cursor(marked)
    (error,) = errors_in(text)
    assert cause in error.cause
    assert (error.span.start, error.nearest) == (position, nearest)


def test_many_problems_are_reported_at_once_and_none_follows_from_another():
    found = errors_in(
        "Match.L0={A & B & Fone[NoMatch]}\r\nA.L0={Date[\r\n  B.L0={Dates[NoMatch] & Nobody}"
    )
    assert [(error.line, error.column) for error in found] == [
        (1, 19),
        (2, 11),
        (3, 9),
        (3, 26),
    ]
    assert len(errors_in("Match.L0={" + " & ".join(["Nobody"] * 500) + "}")) == MOST_PROBLEMS


def test_the_tree_survives_broken_text():
    tree = parse_tree("A.L0={Fone[NoMatch] & Date[NoMatch]}\nwhat\nB.L0={(\nC.L0={Date[NoMatch]}")
    first, stray, second, third = tree.statements
    assert [type(part) for part in first.body.parts] == [InvalidExpression, ElementTest]
    assert (stray, second) == (InvalidStatement("what"), Rule("B", "L0", InvalidExpression("{(")))
    assert third.body == first.body.parts[1]


def chain_of_references(length, backwards=False):
    """Return rules in which Match uses T0, T0 uses T1, and so on. The last holds a test."""
    rules = [f"T{number}.L0={{T{number + 1}}}" for number in range(length)]
    rules.append(f"T{length}.L0={{Phone[NoMatch]}}")
    if backwards:
        rules.reverse()
    return "\n".join([*rules, "Match.L0={T0}"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Match.L0={" + "(" * 5000, "20 deep"),
        ("Match.L0={" + "!" * 5000 + "A}", "20 deep"),
        ("Match.L0={" + "!(A & " * 11, "20 deep"),
        (chain_of_references(1100), "60 deep"),
        (chain_of_references(100, backwards=True), "60 deep"),
        ("Match.L0={" + "A&" * 50_000 + "A}", "operators, dots and brackets"),
        ("x" * (limits.MOST_CHARACTERS + 1), "longer than the limit"),
        (
            "Match.L0={T}" + "".join(f"#G{number}.T.L0={{Date[NoMatch]}}" for number in range(101)),
            "definitions at most",
        ),
    ],
    ids=lambda value: value[:16],
)
def test_limits(text, cause):
    assert cause in errors_in(text)[0].cause


def test_the_deepest_rules_allowed_work():
    assert level_summaries(chain_of_references(limits.MOST_DEPTH - 2))[0] == "Phone"
    depth = limits.MOST_BRACKET_DEPTH
    assert (
        level_summaries("Match.L0={" + "(" * depth + "Phone[NoMatch]" + ")" * depth + "}")[0]
        == "Phone"
    )


def test_threads_can_parse_at_once():
    texts = []
    for text_number in range(16):
        tests = [f"Date.DateCompare[{text_number}, {days}]" for days in range(20)]
        texts.append("Match.L0={" + " & ".join(tests) + "}")

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(level_summaries, texts))
    assert [summaries[0].count("Date") for summaries in results] == [20] * 16
