"""An edit operation changes only its own text, and refuses to break the rules."""

import pytest

from samewise.rules.comparators.forenames import FORENAME_COMPARE, INITIAL_VS_FULL_NAME
from samewise.rules.comparators.results import AtLeast, AtMost
from samewise.rules.comparators.similarity import JARO_WINKLER, LEVENSHTEIN
from samewise.rules.editing import operations
from samewise.rules.editing.choices import revise_comparison
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.comparisons import Comparison, SubString
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.syntax import (
    Alias,
    ElementTest,
    Include,
    Negation,
    Never,
    Operator,
    Reference,
    Rule,
)
from samewise.standardise.vocabulary import Element, Modifier

ANY = Operator.ANY
DATE = ElementTest(Comparison(Element.DATE))
LEAVES = "\nA.L0={Phone[NoMatch]}\nB.L0={A}\nC.L0={A}\n"


def test_a_ruleset_is_built_from_nothing():
    text = operations.add_statement("", Rule("Tel", "L0", ElementTest(Comparison(Element.PHONE))))
    text = operations.add_statement(text, Alias("Sure", "L0"))
    text = operations.add_statement(text, Rule("Match", "Sure", Reference("Tel")))
    text = operations.insert_node(text, (2,), 1, DATE)
    text = operations.set_groups(text, (2, 0, 0), ["Home", "Work, old"])
    last_digits = revise_comparison(Comparison(Element.PHONE), filters=[SubString(-6, 0)])
    text = operations.set_comparison(text, (1, 0), last_digits)
    text = operations.add_statement(text, Never(Negation(DATE)))
    text = operations.add_statement(text, Rule("Tel", "L2", DATE))
    text = operations.set_rule_head(text, (2,), "L1", "Home")
    text = operations.set_default_country(text, "usa")
    text = operations.set_default_country(text, "AUS")
    text = operations.add_statement(text, Include("common/names.rules"))
    assert text.splitlines() == [
        "define Sure as L0",
        "@default.country=AUS",
        '@include "common/names.rules"',
        "Tel.L0 = {Phone.SubString[-6,0].[ExactMatch]}",
        "#Home.Tel.L1 = {Date[ExactMatch]}",
        'Match.Sure = {#[Home, "Work, old"].Tel & Date[ExactMatch]}',
        "@never = {!Date[ExactMatch]}",
    ]
    assert parse_rules(operations.set_default_country(text, None)).default_country is None


@pytest.mark.parametrize(
    ("before", "edit", "arguments", "after"),
    [
        ("A  &B", operations.insert_node, [(0, 0), 1, Reference("C")], "A & C  &B"),
        (
            "A // a\n  & B",
            operations.insert_node,
            [(0, 0), 1, Reference("C")],
            "A // a\n  & C\n  & B",
        ),
        ("A & B", operations.insert_node, [(0, 0, 1), 0, Reference("C"), ANY], "A & (C | B)"),
        ("A // a\n  & B & C", operations.remove_nodes, [[(0, 0, 1)]], "A // a\n   & C"),
        ("A & (B | !C)", operations.remove_nodes, [[(0, 0, 1, 1, 0)]], "A & B"),
        (
            "A & B . /* b */ L0 & C",
            operations.move_node,
            [(0, 0, 1), (0, 0), 0],
            "B . /* b */ L0 & A & C",
        ),
        ("A & B & C", operations.wrap_nodes, [[(0, 0, 0), (0, 0, 2)], ANY], "(A | C) & B"),
        ("A&B", operations.negate_node, [(0, 0)], "!(A&B)"),
        ("A & ( B|C )", operations.unwrap_node, [(0, 0, 1)], "A & B&C"),
        ("A /* & */ & B", operations.set_operator, [(0, 0), ANY], "A /* & */ | B"),
        ("#[x].A & B", operations.set_groups, [(0, 0, 0), []], "A & B"),
    ],
)
def test_an_edit_touches_only_its_own_text(before, edit, arguments, after):
    assert edit(f"Match.L0={{{before}}}{LEAVES}", *arguments) == f"Match.L0={{{after}}}{LEAVES}"


def test_statements_come_and_go_with_their_lines():
    text = "// top\r\nMatch.L0={Date[NoMatch]} /* one\r\ntwo */\r\n\r\n// end"
    grown = operations.add_statement(text, Rule("Match", "L1", DATE))
    assert grown == text.replace("*/", "*/\r\nMatch.L1 = {Date[ExactMatch]}")
    assert operations.remove_nodes(grown, [(1,)]) == text


@pytest.mark.parametrize(
    ("edit", "arguments", "cause"),
    [
        (operations.remove_nodes, [[(1,)]], "no rule named"),
        (operations.remove_nodes, [[(0,)]], "no Match rule"),
        (operations.remove_nodes, [[(9,)]], "no longer there"),
        (operations.insert_node, [(1,), 0, Reference("B")], "cycle"),
        (operations.add_statement, [Rule("A", "Exact", DATE)], "defined twice"),
        (operations.move_node, [(0, 0), (0, 0, 1), 0], "into itself"),
        (operations.unwrap_node, [(0, 0)], "no all-of or any-of above"),
    ],
)
def test_an_edit_that_would_break_the_rules_is_refused(edit, arguments, cause):
    with pytest.raises(EditError, match=cause):
        edit(f"Match.L0={{A & B}}{LEAVES}", *arguments)


def test_sound_rules_can_be_edited_beside_a_broken_one():
    text = operations.negate_node("Half.L0={(\nMatch.L0={Date[NoMatch]}", (1, 0))
    assert text == "Half.L0={(\nMatch.L0={!Date[NoMatch]}"
    assert operations.replace_node(text, (0, 0), DATE).startswith(
        "Half.L0={Date[ExactMatch]}\nMatch"
    )


def test_a_changed_choice_resets_those_that_no_longer_fit():
    typo = revise_comparison(Comparison(Element.FORENAMES), comparator=LEVENSHTEIN)
    assert typo.results == (AtMost(1),)
    assert revise_comparison(typo, comparator=JARO_WINKLER).results == (AtLeast(85),)
    initial = revise_comparison(typo, comparator=FORENAME_COMPARE, modifier=Modifier.ROOT_NAME)
    assert initial.results == (INITIAL_VS_FULL_NAME,)
    assert revise_comparison(initial, element=Element.DATE) == Comparison(Element.DATE)
