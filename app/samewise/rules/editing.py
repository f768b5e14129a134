"""The visual editor's edits, each from text to text.

An edit touches only the text of what it changes and keeps every comment. One that would bring a new problem, such as
removing a rule that another uses, raises EditError. `folder` is where `@include` looks.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from samewise.rules.comparisons import AtLeast, AtMost, Comparator, Comparison, Filter, Outcome, Result
from samewise.rules.parsing import parse_tree
from samewise.rules.problems import Span
from samewise.rules.registry import COMPARATORS, ELEMENTS
from samewise.rules.reshaping import (
    enclosure,
    end_of_line,
    expression_at,
    expression_path,
    insertion,
    is_bare,
    junction_at,
    moved,
    node_at,
    own_element,
    removal,
    statement_removal,
    without_parentheses,
)
from samewise.rules.splicing import EditError, Splice, checked, inserted, spliced
from samewise.rules.syntax import (
    Alias,
    DefaultCountry,
    ElementTest,
    Expression,
    Include,
    Junction,
    Negation,
    NodePath,
    Operator,
    Reference,
    Rule,
    Statement,
    SyntaxNode,
    Term,
)
from samewise.rules.writing import (
    comparison_text,
    expression_text,
    groups_text,
    head_text,
    statement_text,
)
from samewise.standardise.vocabulary import Element, Modifier

_HEADINGS = (DefaultCountry, Include, Alias)
USUAL_PERCENT = 85
_DOOMED = Reference("The-part-that-goes")


def add_statement(text: str, statement: Statement, *, folder: Path | None = None) -> str:
    """A rule goes after its other levels or at the end; an alias, include or country goes with those at the top."""
    tree = parse_tree(text)
    line_break = tree.line_break
    new = statement_text(statement).replace("\n", line_break)
    if kin := [other for other in tree.statements if _belong_together(other, statement)]:
        splice = inserted(end_of_line(tree, kin[-1].span.end), line_break + new)
    elif isinstance(statement, _HEADINGS):
        splice = inserted(int(text.startswith("\ufeff")), new + line_break)
    else:
        splice = inserted(len(text), line_break * (text[-1:] not in ("", "\n")) + new + line_break)
    return checked(text, spliced(tree, [splice]), folder)


def set_default_country(text: str, code: str | None, *, folder: Path | None = None) -> str:
    """None removes it."""
    tree = parse_tree(text)
    present = [statement for statement in tree.statements if isinstance(statement, DefaultCountry)]
    if code is None:
        return checked(text, spliced(tree, [statement_removal(tree, each.span) for each in present]), folder)
    country = DefaultCountry(code.upper())
    if not present:
        return add_statement(text, country, folder=folder)
    return checked(text, spliced(tree, [Splice(each.span, statement_text(country)) for each in present]), folder)


def set_rule_head(text: str, path: NodePath, level: str, group: str | None, *, folder: Path | None = None) -> str:
    """The level that a rule defines, and the one group that it is for. `navigation.rename` changes its name."""
    tree = parse_tree(text)
    rule = node_at(tree, path)
    if not isinstance(rule, Rule):
        raise EditError("Only a rule has a level.")
    splice = Splice(Span(rule.span.start, rule.level_span.end), head_text(replace(rule, level=level, group=group)))
    return checked(text, spliced(tree, [splice]), folder)


def insert_node(
    text: str,
    parent: NodePath,
    index: int,
    node: Expression,
    operator: Operator = Operator.ALL,
    *,
    folder: Path | None = None,
) -> str:
    """Makes `node` part `index` of a junction, or of a rule's expression.

    Anything but a junction of several parts is first made one, with `operator`.
    """
    tree = parse_tree(text)
    parent = expression_path(tree, parent)
    written = expression_text(node, own_element(tree, parent), nested=True)
    return checked(text, spliced(tree, insertion(tree, parent, index, written, operator)), folder)


def remove_nodes(text: str, paths: Sequence[NodePath], *, folder: Path | None = None) -> str:
    """Statements or parts, with whatever that leaves empty. Judged together, so a rule can go with its users."""
    tree = parse_tree(text)
    # An unreadable expression takes in its curly brackets, so its whole statement goes.
    paths = [path[:1] if node_at(tree, path).span.end == tree.at(path[:1]).span.end else path for path in paths]
    outermost = {path for path in paths if not any(path[:length] in paths for length in range(1, len(path)))}
    marks = [Splice(node_at(tree, path).span, _DOOMED.name) for path in outermost if len(path) > 1]
    marks += [statement_removal(tree, node_at(tree, path).span) for path in outermost if len(path) == 1]
    tree = parse_tree(spliced(tree, marks))
    # Each removal can change the paths of the others, so they are found by their marks.
    while path := next((path for path, node in tree.walk() if node == _DOOMED), None):
        tree = parse_tree(spliced(tree, removal(tree, path)))
    return checked(text, tree.text, folder)


def replace_node(text: str, path: NodePath, node: SyntaxNode, *, folder: Path | None = None) -> str:
    """A statement by a statement, or an expression by an expression."""
    tree = parse_tree(text)
    old = node_at(tree, path)
    if isinstance(old, Term) != isinstance(node, Term):
        raise EditError("A statement and a part of an expression cannot take each other's place.")
    if isinstance(node, Expression):
        written = expression_text(node, own_element(tree, path), nested=len(path) > 2)
        if old.span.end == tree.at(path[:1]).span.end:  # An unreadable expression takes in its curly brackets.
            written = f"{{{written}}}"
    else:
        written = statement_text(node).replace("\n", tree.line_break)
    return checked(text, spliced(tree, [Splice(old.span, written)]), folder)


def move_node(
    text: str,
    path: NodePath,
    parent: NodePath,
    index: int,
    operator: Operator = Operator.ALL,
    *,
    folder: Path | None = None,
) -> str:
    """As a drag: `parent` and `index` are as for `insert_node`, and name the place before the node has left."""
    return checked(text, moved(parse_tree(text), path, parent, index, operator), folder)


def wrap_nodes(text: str, paths: Sequence[NodePath], operator: Operator, *, folder: Path | None = None) -> str:
    """Parts of one junction become a junction of their own, where the first of them stood."""
    tree = parse_tree(text)
    first, *others = sorted(set(paths))
    node, parent = expression_at(tree, first), first[:-1]
    if any(other[:-1] != parent for other in others):
        raise EditError("Only parts of the same all-of or any-of can be wrapped together.")
    if not others:
        return checked(text, spliced(tree, enclosure(node.span, "(", ")")), folder)
    for count, other in enumerate(others, 1):
        if other[-1] != first[-1] + count:
            tree = parse_tree(moved(tree, other, parent, first[-1] + count, operator))
    junction, start, last = junction_at(tree, parent), first[-1], first[-1] + len(others)
    splices = [Splice(span, operator) for span in junction.operator_spans[start:last]]
    if len(others) + 1 < len(junction.parts):
        splices += enclosure(Span(junction.parts[start].span.start, junction.parts[last].span.end), "(", ")")
    return checked(text, spliced(tree, splices), folder)


def negate_node(text: str, path: NodePath, *, folder: Path | None = None) -> str:
    """Wraps a node in "not"."""
    tree = parse_tree(text)
    node = expression_at(tree, path)
    splices = enclosure(node.span, "!(", ")") if is_bare(node) else [inserted(node.span.start, "!")]
    return checked(text, spliced(tree, splices), folder)


def unwrap_node(text: str, path: NodePath, *, folder: Path | None = None) -> str:
    """Takes away a "not", or a junction, whose parts then belong to the junction above it."""
    tree = parse_tree(text)
    node, parent = expression_at(tree, path), tree.at(path[:-1])
    if isinstance(node, Negation):
        return checked(text, spliced(tree, [Splice(Span(node.span.start, node.part.span.start))]), folder)
    node = junction_at(tree, path)
    if node.groups:
        raise EditError("This has groups, which would be lost. Clear them first.")
    if len(node.parts) > 1 and not isinstance(parent, Junction):
        raise EditError("There is no all-of or any-of above this to take its parts.")
    splices = without_parentheses(node)
    if isinstance(parent, Junction) and len(parent.parts) > 1:
        splices += [Splice(span, parent.operator) for span in node.operator_spans]
    return checked(text, spliced(tree, splices), folder)


def set_operator(text: str, path: NodePath, operator: Operator, *, folder: Path | None = None) -> str:
    """Switches between all-of and any-of."""
    tree = parse_tree(text)
    splices = [Splice(span, operator) for span in junction_at(tree, path).operator_spans]
    return checked(text, spliced(tree, splices), folder)


def set_groups(text: str, path: NodePath, groups: Sequence[str], *, folder: Path | None = None) -> str:
    """No groups clears them, and `["*"]` is all."""
    tree = parse_tree(text)
    node, written = expression_at(tree, path), groups_text(groups)
    if node.groups:
        splices = [Splice(node.groups_span, written)]
    elif groups and (is_bare(node) or isinstance(node, Negation)):
        splices = enclosure(node.span, written + "(", ")")
    else:
        splices = [inserted(node.span.start, written)]
    return checked(text, spliced(tree, splices), folder)


def set_comparison(text: str, path: NodePath, comparison: Comparison, *, folder: Path | None = None) -> str:
    """Changes a test and keeps its groups. `revised` gives the comparison for one changed choice."""
    tree = parse_tree(text)
    node = node_at(tree, path)
    if not isinstance(node, ElementTest):
        raise EditError("Only a test has an element and a comparator.")
    if comparison == node.comparison:
        return text
    splice = Splice(node.core, comparison_text(comparison, own_element(tree, path)))
    return checked(text, spliced(tree, [splice]), folder)


def revised(
    comparison: Comparison,
    *,
    element: Element | None = None,
    modifier: Modifier | None = None,
    filters: Sequence[Filter] | None = None,
    comparator: Comparator | None = None,
    results: Sequence[Result] | None = None,
) -> Comparison:
    """The given choices changed, and any others that no longer fit them put back to a usual value."""
    entry = ELEMENTS[element or comparison.element]
    if modifier is None:
        modifier = comparison.modifier if not element or comparison.modifier in entry.modifiers else Modifier.DEFAULT
    comparator = comparator or comparison.comparator
    chosen = COMPARATORS[comparator if comparator in entry.comparators else Comparator.EXACT_STRING]
    usual: Result = chosen.outcomes[0]
    if not chosen.own_outcomes and (chosen.counts or chosen.takes_percent):
        usual = AtMost(1) if chosen.counts else AtLeast(USUAL_PERCENT)
    if results is None:
        untouched = comparison.results == (Outcome.EXACT_MATCH,) and chosen.name is not comparison.comparator
        results = () if untouched else comparison.results
    kept = tuple(filter(chosen.takes, results)) or (usual,)
    return Comparison(
        entry.name, kept, chosen.name, modifier, tuple(comparison.filters if filters is None else filters)
    )


def _belong_together(one: Statement, other: Statement) -> bool:
    if isinstance(one, Rule) and isinstance(other, Rule):
        return one.name.casefold() == other.name.casefold()
    return type(one) is type(other) or (isinstance(one, _HEADINGS) and isinstance(other, _HEADINGS))
