from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.rule_samples import BUILT_IN_FILES, comparisons, expressions, groups, levels, operators
from samewise.rules import editing
from samewise.rules.choices import revise_comparison
from samewise.rules.comparisons import AtLeast, AtMost, Comparator, Comparison, Outcome, SubString
from samewise.rules.formatting import format_rules
from samewise.rules.parsing import parse_tree
from samewise.rules.ruleset import parse_rules
from samewise.rules.splicing import EditError
from samewise.rules.syntax import (
    Alias,
    ElementTest,
    Include,
    Junction,
    Negation,
    Never,
    Operator,
    Reference,
    Rule,
    children,
)
from samewise.standardise.vocabulary import Element, Modifier

ALL, ANY = Operator
DATE = ElementTest(Comparison(Element.DATE))
LEAVES = "\nA.L0={Phone[NoMatch]}\nB.L0={A}\nC.L0={A}\n"


def test_a_ruleset_is_built_from_nothing():
    text = editing.add_statement("", Rule("Tel", "L0", ElementTest(Comparison(Element.PHONE))))
    text = editing.add_statement(text, Alias("Sure", "L0"))
    text = editing.add_statement(text, Rule("Match", "Sure", Reference("Tel")))
    text = editing.insert_node(text, (2,), 1, DATE)
    text = editing.set_groups(text, (2, 0, 0), ["Home", "Work, old"])
    text = editing.set_comparison(
        text, (1, 0), revise_comparison(Comparison(Element.PHONE), filters=[SubString(-6, 0)])
    )
    text = editing.add_statement(text, Never(Negation(DATE)))
    text = editing.add_statement(text, Rule("Tel", "L2", DATE))
    text = editing.set_rule_head(text, (2,), "L1", "Home")
    text = editing.set_default_country(editing.set_default_country(text, "usa"), "AUS")
    text = editing.add_statement(text, Include("common/names.rules"))
    assert text.splitlines() == [
        "define Sure as L0",
        "@default.country=AUS",
        '@include "common/names.rules"',
        "Tel.L0 = {Phone.SubString[-6,0].[ExactMatch]}",
        "#Home.Tel.L1 = {Date[ExactMatch]}",
        'Match.Sure = {#[Home, "Work, old"].Tel & Date[ExactMatch]}',
        "@never = {!Date[ExactMatch]}",
    ]
    assert parse_rules(editing.set_default_country(text, None)).default_country is None


@pytest.mark.parametrize(
    ("before", "edit", "arguments", "after"),
    [
        ("A  &B", editing.insert_node, [(0, 0), 1, Reference("C")], "A & C  &B"),
        ("A // a\n  & B", editing.insert_node, [(0, 0), 1, Reference("C")], "A // a\n  & C\n  & B"),
        ("A & B", editing.insert_node, [(0, 0, 1), 0, Reference("C"), ANY], "A & (C | B)"),
        ("A // a\n  & B & C", editing.remove_nodes, [[(0, 0, 1)]], "A // a\n   & C"),
        ("A & (B | !C)", editing.remove_nodes, [[(0, 0, 1, 1, 0)]], "A & B"),
        (
            "A & B . /* b */ L0 & C",
            editing.move_node,
            [(0, 0, 1), (0, 0), 0],
            "B . /* b */ L0 & A & C",
        ),
        ("A & B & C", editing.wrap_nodes, [[(0, 0, 0), (0, 0, 2)], ANY], "(A | C) & B"),
        ("A&B", editing.negate_node, [(0, 0)], "!(A&B)"),
        ("A & ( B|C )", editing.unwrap_node, [(0, 0, 1)], "A & B&C"),
        ("A /* & */ & B", editing.set_operator, [(0, 0), ANY], "A /* & */ | B"),
        ("#[x].A & B", editing.set_groups, [(0, 0, 0), []], "A & B"),
    ],
)
def test_an_edit_touches_only_its_own_text(before, edit, arguments, after):
    assert edit(f"Match.L0={{{before}}}{LEAVES}", *arguments) == f"Match.L0={{{after}}}{LEAVES}"


def test_statements_come_and_go_with_their_lines():
    text = "// top\r\nMatch.L0={Date[NoMatch]} /* one\r\ntwo */\r\n\r\n// end"
    grown = editing.add_statement(text, Rule("Match", "L1", DATE))
    assert grown == text.replace("*/", "*/\r\nMatch.L1 = {Date[ExactMatch]}")
    assert editing.remove_nodes(grown, [(1,)]) == text


@pytest.mark.parametrize(
    ("edit", "arguments", "cause"),
    [
        (editing.remove_nodes, [[(1,)]], "no rule named"),
        (editing.remove_nodes, [[(0,)]], "no Match rule"),
        (editing.remove_nodes, [[(9,)]], "no longer there"),
        (editing.insert_node, [(1,), 0, Reference("B")], "cycle"),
        (editing.add_statement, [Rule("A", "Exact", DATE)], "defined twice"),
        (editing.move_node, [(0, 0), (0, 0, 1), 0], "into itself"),
        (editing.unwrap_node, [(0, 0)], "no all-of or any-of above"),
    ],
)
def test_an_edit_that_would_break_the_rules_is_refused(edit, arguments, cause):
    with pytest.raises(EditError, match=cause):
        edit(f"Match.L0={{A & B}}{LEAVES}", *arguments)


def test_sound_rules_can_be_edited_beside_a_broken_one():
    text = editing.negate_node("Half.L0={(\nMatch.L0={Date[NoMatch]}", (1, 0))
    assert text == "Half.L0={(\nMatch.L0={!Date[NoMatch]}"
    assert editing.replace_node(text, (0, 0), DATE).startswith("Half.L0={Date[ExactMatch]}\nMatch")


def test_a_changed_choice_resets_those_that_no_longer_fit():
    typo = revise_comparison(Comparison(Element.FORENAMES), comparator=Comparator.LEVENSHTEIN)
    assert typo.results == (AtMost(1),)
    assert revise_comparison(typo, comparator=Comparator.JARO_WINKLER).results == (AtLeast(85),)
    initial = revise_comparison(
        typo, comparator=Comparator.FORENAME_COMPARE, modifier=Modifier.ROOT_NAME
    )
    assert initial.results == (Outcome.INITIAL_VS_FULL_NAME,)
    assert revise_comparison(initial, element=Element.DATE) == Comparison(Element.DATE)


class Model:
    """The obvious tree: plain lists, edited in place."""

    def __init__(self, node, parent=None):
        self.node, self.parent = node, parent
        self.parts = [Model(child, self) for child in children(node)]

    def everything(self, path):
        yield path, self
        for index, part in enumerate(self.parts):
            yield from part.everything((*path, index))

    def swap_for(self, other):
        self.parent.parts[self.parent.parts.index(self)], other.parent = other, self.parent

    def wrapped_in(self, node):
        self.swap_for(wrapper := Model(node))
        wrapper.parts, self.parent = [self], wrapper
        return wrapper

    def insert(self, index, other, operator):
        holder = (
            self if isinstance(self.node, Junction) else self.wrapped_in(Junction(operator, ()))
        )
        if len(holder.parts) == 1:
            holder.node = replace(holder.node, operator=operator)
        holder.parts.insert(index, other)
        other.parent = holder

    def remove(self):
        if self.parent:
            self.parent.parts.remove(self)
            if not self.parent.parts:
                self.parent.remove()

    def meaning(self, groups=()):
        """Parentheses round one part say nothing, and the innermost groups win."""
        node, parts = self.node, [part.meaning() for part in self.parts]
        groups = getattr(node, "groups", ()) or groups
        if isinstance(node, Junction):
            return (
                self.parts[0].meaning(groups) if len(parts) == 1 else (node.operator, groups, parts)
            )
        return (type(node), groups, parts) if parts else replace(node, groups=groups)


def edit_both(draw, text, models):
    places = [
        place for index, model in enumerate(models[1:], 1) for place in model.everything((index,))
    ]
    choice = st.sampled_from([(path, model) for path, model in places if model.parent])
    (path, model), operator, index = draw(choice), draw(operators), draw(st.integers(0, 3))
    node, siblings = model.node, model.parent.parts
    action = draw(
        st.sampled_from(
            ["move", "insert", "remove", "replace", "wrap", "negate", "unwrap", "groups", "set"]
        )
    )
    if action == "insert":
        model.insert(index, Model(new := draw(expressions)), operator)
        return editing.insert_node(text, path, index, new, operator)
    if action == "remove":
        model.remove()
        return editing.remove_nodes(text, [path])
    if action == "replace":
        model.swap_for(Model(new := draw(expressions)))
        return editing.replace_node(text, path, new)
    if action == "move":
        target_path, target = draw(choice)
        text = editing.move_node(text, path, target_path, index, operator)
        copy = Model(node)
        target.insert(index, copy, operator)
        model.remove()
        return text
    if action == "wrap":
        chosen = sorted({path[-1], index % len(siblings)})
        other, wrapper = (
            siblings[chosen[-1]],
            siblings[chosen[0]].wrapped_in(Junction(operator, ())),
        )
        if len(chosen) == 2:
            siblings.remove(other)
            wrapper.insert(1, other, operator)
        return editing.wrap_nodes(text, [(*path[:-1], each) for each in chosen], operator)
    if action == "negate":
        model.wrapped_in(Negation(DATE))
        return editing.negate_node(text, path)
    if action == "unwrap":
        text = editing.unwrap_node(text, path)
        if len(siblings) > 1 or len(model.parts) == 1:
            siblings[path[-1] : path[-1] + 1] = model.parts
        return text
    if action == "groups":
        model.node = replace(node, groups=draw(groups))
        return editing.set_groups(text, path, model.node.groups)
    if isinstance(node, ElementTest):
        model.node = replace(node, comparison=draw(comparisons()))
        return editing.set_comparison(text, path, model.node.comparison)
    text = editing.set_operator(text, path, operator)
    model.node = replace(node, operator=operator)
    return text


START = """Leaf.L0 = { Phone [exactmatch] }  // 1
/* 2 */ Match.L0={ /* 3 */ Leaf.L0 // 4
    & ( Date[NoMatch] /* 5 */| ! /* 6 */ #[Home] . ( Leaf. /* 7 */ L1 ) ) // 8
    & Email[NoMatch] // 9
}
Surname.L1={[ExactMatch]|(// 10
 RootName.Levenshtein[1]&Leaf.L0 // 11
)} @never={Gender[NoMatch]} // 12
Match.L3={#[*].(Leaf.L0|Title[NoMatch])}"""


def comments(text):
    return sorted(comment.of(text) for comment in parse_tree(text).comments)


@settings(max_examples=150)
@given(st.data())
def test_random_edits_give_valid_text_that_means_what_the_tree_says(data):
    text = START
    for _ in range(5):
        statements = parse_tree(text).statements
        models = [Model(statement) for statement in statements]
        try:
            edited = edit_both(data.draw, text, models)
        except EditError as error:
            assert "break the rules" not in str(error) or "no Match rule" in str(error)
            continue
        after = parse_rules(edited).analysis.tree.statements
        assert [Model(each).meaning() for each in after] == [
            model.meaning() for model in models if model.parts
        ]
        assert comments(edited) == comments(START)
        assert edited.startswith(START.partition("Match")[0].rstrip())
        text = edited
    assert_formats(text)


def assert_formats(text):
    tidy = format_rules(text)
    assert format_rules(tidy) == tidy
    assert parse_tree(tidy).statements == parse_tree(text).statements
    assert comments(tidy) == comments(text)


@pytest.mark.parametrize("path", BUILT_IN_FILES, ids=lambda path: path.stem)
def test_a_built_in_file_goes_to_a_tree_and_back_unchanged(path):
    text = path.read_text("utf-8")
    tree = parse_tree(text)
    assert not tree.errors
    inner = {
        comment for statement in tree.statements for comment in tree.comments_in(statement.span)
    }
    spans = sorted({*(statement.span for statement in tree.statements), *tree.comments} - inner)
    gaps = [text[before.end : after.start] for before, after in pairwise(spans)]
    assert not "".join(gaps).strip()
    assert (
        "".join(span.of(text) + gap for span, gap in zip(spans, [*gaps, ""], strict=True))
        == text.strip()
    )
    assert_formats(text)


def test_format():
    tests = [f"surname.levenshtein[{count}]" for count in range(6)]
    text = f"\n\nDEFINE x as l0. match.x={{ t&date[nomatch] }} // why  \n\n\n\nt.L0={{{'|'.join(tests)}}}"
    assert format_rules(text).splitlines() == [
        "define x as L0",
        "match.x = {t & Date[NoMatch]}  // why",
        "",
        "t.L0 = {",
        "    Surname.Levenshtein[0]",
        *(f"    | Surname.Levenshtein[{count}]" for count in range(1, 6)),
        "}",
    ]
    assert levels(format_rules(text)) == levels(text)
