"""These are the basic operations of the visual editor. Each takes rule text and returns new text.

An operation touches only the text of what it changes, and keeps every comment. It raises EditError
if it would bring a new error, as removing a rule that another one uses would. `folder` is where
`@include` looks.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from samewise.rules.editing.reshaping import (
    edits_to_insert,
    edits_to_remove,
    edits_to_remove_parentheses,
    end_of_line,
    expression_at,
    expression_path,
    implied_element_at,
    junction_at,
    node_at,
    text_after_move,
)
from samewise.rules.editing.text_edits import (
    EditError,
    TextEdit,
    apply_checked,
    apply_edits,
    check_no_new_errors,
    insert_at,
    surround,
)
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.diagnostics import BYTE_ORDER_MARK, Span
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.printer import (
    comparison_text,
    expression_text,
    groups_text,
    rule_head_text,
    statement_text,
)
from samewise.rules.language.syntax import (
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
    SyntaxTree,
    ancestor_paths,
    is_bare_junction,
    is_body_path,
    is_statement_path,
)

# These statements belong at the top of a file.
_HEADER_STATEMENTS = (DefaultCountry, Include, Alias)
_REMOVAL_PLACEHOLDER = Reference("The-part-that-goes")


def add_statement(text: str, statement: Statement, *, folder: Path | None = None) -> str:
    """Add a statement after the last one like it.

    If there is none, an alias, an include or a country goes at the top, and a rule at the end.
    """
    tree = parse_tree(text)
    line_break = tree.line_break
    new_text = statement_text(statement, line_break)

    related = [other for other in tree.statements if _belong_together(other, statement)]
    if related:
        edit = insert_at(end_of_line(tree, related[-1].span.end), line_break + new_text)
    elif isinstance(statement, _HEADER_STATEMENTS):
        top = len(BYTE_ORDER_MARK) if text.startswith(BYTE_ORDER_MARK) else 0
        edit = insert_at(top, new_text + line_break)
    elif text and not text.endswith("\n"):
        edit = insert_at(len(text), line_break + new_text + line_break)
    else:
        edit = insert_at(len(text), new_text + line_break)
    return apply_checked(tree, [edit], folder)


def set_default_country(text: str, code: str | None, *, folder: Path | None = None) -> str:
    """Set the default country, or remove it if `code` is None."""
    tree = parse_tree(text)
    existing = {
        index: statement
        for index, statement in enumerate(tree.statements)
        if isinstance(statement, DefaultCountry)
    }
    if code is None:
        edits = []
        for index in existing:
            edits += edits_to_remove(tree, (index,))
        return apply_checked(tree, edits, folder)

    country = DefaultCountry(code.upper())
    if not existing:
        return add_statement(text, country, folder=folder)
    edits = [TextEdit(statement.span, statement_text(country)) for statement in existing.values()]
    return apply_checked(tree, edits, folder)


def set_rule_head(
    text: str, path: NodePath, level: str, group: str | None, *, folder: Path | None = None
) -> str:
    """Set the level that a rule defines, and the one group that it is for, if any."""
    tree = parse_tree(text)
    rule = node_at(tree, path)
    if not isinstance(rule, Rule):
        raise EditError("Only a rule has a level.")
    head_span = Span(rule.span.start, rule.level_span.end)
    new_head = rule_head_text(replace(rule, level=level, group=group))
    return apply_checked(tree, [TextEdit(head_span, new_head)], folder)


def insert_node(
    text: str,
    parent: NodePath,
    index: int,
    node: Expression,
    operator: Operator = Operator.ALL,
    *,
    folder: Path | None = None,
) -> str:
    """Make `node` the part at `index` of an expression, or of a rule's body.

    Unless the parent is already a junction of several parts, it becomes one, with `operator`.
    """
    tree = parse_tree(text)
    parent = expression_path(tree, parent)
    new_text = expression_text(node, implied_element_at(tree, parent), nested=True)
    return apply_checked(tree, edits_to_insert(tree, parent, index, new_text, operator), folder)


def remove_nodes(text: str, paths: Sequence[NodePath], *, folder: Path | None = None) -> str:
    """Remove statements or parts, and whatever that leaves empty.

    Only the final text is checked, so a rule can be removed together with its uses.
    """
    tree = parse_tree(text)
    targets = {path[:1] if _includes_braces(tree, path) else path for path in paths}
    outermost = [path for path in targets if targets.isdisjoint(ancestor_paths(path))]

    # Removing a part can change the paths of the others. So each is first replaced by a
    # placeholder, and the placeholders are then found and removed one at a time.
    edits = []
    for path in outermost:
        if is_statement_path(path):
            edits += edits_to_remove(tree, path)
        else:
            edits.append(TextEdit(tree.node(path).span, _REMOVAL_PLACEHOLDER.name))
    tree = parse_tree(apply_edits(tree, edits))
    while placeholder_path := tree.path_of(_REMOVAL_PLACEHOLDER):
        tree = parse_tree(apply_edits(tree, edits_to_remove(tree, placeholder_path)))

    check_no_new_errors(text, tree.text, folder)
    return tree.text


def replace_node(text: str, path: NodePath, node: SyntaxNode, *, folder: Path | None = None) -> str:
    """Replace a statement by a statement, or an expression by an expression."""
    tree = parse_tree(text)
    old_node = node_at(tree, path)
    if isinstance(old_node, Expression) != isinstance(node, Expression):
        raise EditError("A statement and a part of an expression cannot take each other's place.")

    if isinstance(node, Expression):
        implied = implied_element_at(tree, path)
        new_text = expression_text(node, implied, nested=not is_body_path(path))
        if _includes_braces(tree, path):
            new_text = "{" + new_text + "}"
    else:
        new_text = statement_text(node, tree.line_break)
    return apply_checked(tree, [TextEdit(old_node.span, new_text)], folder)


def move_node(
    text: str,
    path: NodePath,
    parent: NodePath,
    index: int,
    operator: Operator = Operator.ALL,
    *,
    folder: Path | None = None,
) -> str:
    """Move an expression to the place that `parent` and `index` name before the move.

    They and `operator` mean the same as for `insert_node`.
    """
    new_text = text_after_move(parse_tree(text), path, parent, index, operator)
    check_no_new_errors(text, new_text, folder)
    return new_text


def wrap_nodes(
    text: str, paths: Sequence[NodePath], operator: Operator, *, folder: Path | None = None
) -> str:
    """Put parts of one junction in a junction of their own, where the first of them stood."""
    tree = parse_tree(text)
    first_path, *other_paths = sorted(set(paths))
    first_node = expression_at(tree, first_path)
    parent_path = first_path[:-1]
    if any(path[:-1] != parent_path for path in other_paths):
        raise EditError("Only parts of the same all-of or any-of can be wrapped together.")
    if not other_paths:
        return apply_checked(tree, surround(first_node.span, "(", ")"), folder)

    # Bring the other parts up behind the first, so that they all stand together.
    first = first_path[-1]
    for index, path in enumerate(other_paths, start=first + 1):
        if path[-1] != index:
            tree = parse_tree(text_after_move(tree, path, parent_path, index, operator))
    last = first + len(other_paths)

    junction = junction_at(tree, parent_path)
    edits = [TextEdit(span, operator) for span in junction.operator_spans[first:last]]
    wraps_every_part = first == 0 and last == len(junction.parts) - 1
    if not wraps_every_part:
        wrapped = Span(junction.parts[first].span.start, junction.parts[last].span.end)
        edits += surround(wrapped, "(", ")")

    new_text = apply_edits(tree, edits)
    check_no_new_errors(text, new_text, folder)
    return new_text


def negate_node(text: str, path: NodePath, *, folder: Path | None = None) -> str:
    """Put a "!" before an expression."""
    tree = parse_tree(text)
    node = expression_at(tree, path)
    if is_bare_junction(node):
        return apply_checked(tree, surround(node.span, "!(", ")"), folder)
    return apply_checked(tree, [insert_at(node.span.start, "!")], folder)


def unwrap_node(text: str, path: NodePath, *, folder: Path | None = None) -> str:
    """Take away a "!", or dissolve a junction so that its parts join the junction above it."""
    tree = parse_tree(text)
    node = expression_at(tree, path)
    if isinstance(node, Negation):
        sign = Span(node.span.start, node.part.span.start)
        return apply_checked(tree, [TextEdit(sign)], folder)

    junction = junction_at(tree, path)
    parent = tree.parent(path)
    if junction.groups:
        raise EditError("This has groups, which would be lost. Clear them first.")
    if len(junction.parts) > 1 and not isinstance(parent, Junction):
        raise EditError("There is no all-of or any-of above this to take its parts.")

    edits = edits_to_remove_parentheses(junction)
    if isinstance(parent, Junction) and len(parent.parts) > 1:
        edits += [TextEdit(span, parent.operator) for span in junction.operator_spans]
    return apply_checked(tree, edits, folder)


def set_operator(
    text: str, path: NodePath, operator: Operator, *, folder: Path | None = None
) -> str:
    """Make a junction an all-of or an any-of."""
    tree = parse_tree(text)
    edits = [TextEdit(span, operator) for span in junction_at(tree, path).operator_spans]
    return apply_checked(tree, edits, folder)


def set_groups(
    text: str, path: NodePath, groups: Sequence[str], *, folder: Path | None = None
) -> str:
    """Set the groups of an expression. An empty list clears them, and `["*"]` means all."""
    tree = parse_tree(text)
    node = expression_at(tree, path)
    prefix = groups_text(groups)
    if node.groups:
        edits = [TextEdit(node.groups_span, prefix)]
    elif groups and (is_bare_junction(node) or isinstance(node, Negation)):
        edits = surround(node.span, prefix + "(", ")")
    else:
        edits = [insert_at(node.span.start, prefix)]
    return apply_checked(tree, edits, folder)


def set_comparison(
    text: str, path: NodePath, comparison: Comparison, *, folder: Path | None = None
) -> str:
    """Change the comparison of a test, and keep its groups."""
    tree = parse_tree(text)
    node = node_at(tree, path)
    if not isinstance(node, ElementTest):
        raise EditError("Only a test has an element and a comparator.")
    if comparison == node.comparison:
        return text
    new_text = comparison_text(comparison, implied_element_at(tree, path))
    return apply_checked(tree, [TextEdit(node.inner_span, new_text)], folder)


def _includes_braces(tree: SyntaxTree, path: NodePath) -> bool:
    """Return whether a node's span takes in its rule's curly brackets, as a broken body's does."""
    return node_at(tree, path).span.end == tree.statements[path[0]].span.end


def _belong_together(first: Statement, second: Statement) -> bool:
    if isinstance(first, Rule) and isinstance(second, Rule):
        return first.name.casefold() == second.name.casefold()
    if isinstance(first, _HEADER_STATEMENTS):
        return isinstance(second, _HEADER_STATEMENTS)
    return type(first) is type(second)
