from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.rule_samples import EVERYTHING, cursor, levels, problems
from samewise.rules import limits
from samewise.rules.completion import complete
from samewise.rules.highlighting import highlight_line
from samewise.rules.hover import hover
from samewise.rules.navigation import definition_at
from samewise.rules.parsing import parse_tree
from samewise.rules.problems import MOST_PROBLEMS, RuleError, line_and_column
from samewise.rules.ruleset import parse_rules
from samewise.rules.syntax import ElementTest, InvalidExpression, InvalidStatement, Rule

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
    (problem,) = problems(text)
    assert cause in problem.cause
    assert (problem.span.start, problem.nearest) == (position, nearest)


def test_many_problems_are_reported_at_once_and_none_follows_from_another():
    found = problems(
        "Match.L0={A & B & Fone[NoMatch]}\r\nA.L0={Date[\r\n  B.L0={Dates[NoMatch] & Nobody}"
    )
    assert [(problem.line, problem.column) for problem in found] == [
        (1, 19),
        (2, 11),
        (3, 9),
        (3, 26),
    ]
    assert len(problems("Match.L0={" + " & ".join(["Nobody"] * 500) + "}")) == MOST_PROBLEMS


def test_the_tree_survives_broken_text():
    tree = parse_tree("A.L0={Fone[NoMatch] & Date[NoMatch]}\nwhat\nB.L0={(\nC.L0={Date[NoMatch]}")
    first, stray, second, third = tree.statements
    assert [type(part) for part in first.body.parts] == [InvalidExpression, ElementTest]
    assert (stray, second) == (InvalidStatement("what"), Rule("B", "L0", InvalidExpression("{(")))
    assert third.body == first.body.parts[1]


def chain(length, backwards=False):
    rules = [f"T{number}.L0={{T{number + 1}}}" for number in range(length)] + [
        f"T{length}.L0={{Phone[NoMatch]}}"
    ]
    return "\n".join([*(reversed(rules) if backwards else rules), "Match.L0={T0}"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Match.L0={" + "(" * 5000, "20 deep"),
        ("Match.L0={" + "!" * 5000 + "A}", "20 deep"),
        ("Match.L0={" + "!(A & " * 11, "20 deep"),
        (chain(1100), "60 deep"),
        (chain(100, backwards=True), "60 deep"),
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
    assert cause in problems(text)[0].cause


def test_the_deepest_rules_allowed_work():
    assert levels(chain(limits.MOST_DEPTH - 2))[0] == "Phone"
    depth = limits.MOST_BRACKET_DEPTH
    assert levels("Match.L0={" + "(" * depth + "Phone[NoMatch]" + ")" * depth + "}")[0] == "Phone"


def test_threads_can_parse_at_once():
    texts = [
        f"Match.L0={{{' & '.join(f'Date.DateCompare[{n}, {m}]' for m in range(20))}}}"
        for n in range(16)
    ]
    with ThreadPoolExecutor(8) as pool:
        assert [found[0].count("Date") for found in pool.map(levels, texts)] == [20] * 16


SOUND = """@default.country=GBR
define Sure as L0. /* a
note */ @never={!#[*].Tel.L1}
Match.Sure={(Surname | #[""].Tel.L1) & Email.DelimitedField["@",0].SubString[0,-1].Levenshtein[1, 90%]} // why
Surname.L0={RootName[ExactMatch]}
Tel.L1={Phone.Contains.[NoMatch]}
"""
PIECES = [
    *'{}[]().,&|!#@="\\*%-\n\r 1',
    "/*",
    "*/",
    "//",
    "define ",
    "L1",
    "Match",
    "@include ",
    "#A.",
    "İ",
    "\ud800",
    "",
]


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(SOUND)),
            st.integers(0, 9),
            st.sampled_from(PIECES) | st.text(max_size=3),
        ),
        max_size=4,
    )
)
def test_damaged_text_gives_only_located_errors_and_upsets_no_tool(damage):
    text = SOUND
    for position, length, piece in damage:
        text = text[:position] + piece + text[position + length :]
    try:
        parse_rules(text).bind(EVERYTHING)
    except RuleError as error:
        assert str(error).encode()
        for problem in error.problems:
            assert 0 <= problem.span.start <= problem.span.end <= len(text)
            assert (problem.line, problem.column) == line_and_column(text, problem.span.start)
    for position in (min(position + len(piece), len(text)) for position, _, piece in damage):
        assert 0 <= complete(text, position, groups=["A"]).span.start <= position
        hover(text, position)
        definition_at(text, position)
    for line in text.splitlines():
        assert all(0 <= start < end <= len(line) for (start, end), _ in highlight_line(line)[0])
