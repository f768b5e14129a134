"""These are the visual editor's commands on the rows of an outline.

Each is built from the basic edit operations, and also says which node to select afterwards. Each
raises EditError if it cannot be carried out. `folder` is where `@include` looks.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from samewise.rules.editing import operations
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.editing.reshaping import (
    edits_to_remove_parentheses,
    expression_at,
    expression_path,
    junction_at,
    text_after_move,
    text_after_reordering,
)
from samewise.rules.editing.text_edits import EditError, TextEdit, apply_edits, check_no_new_errors
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.syntax import (
    Expression,
    InvalidExpression,
    Junction,
    Negation,
    Never,
    NodePath,
    Operator,
    Reference,
    Statement,
    SyntaxNode,
    children,
    is_bare_junction,
    is_body_path,
)

_MOVE_PLACEHOLDER = Reference("The-part-that-moves")
_MEND_TEXT_FIRST = "Mend the problems in the text first."


class EditResult(NamedTuple):
    """This is the new text, and the path in it of the node that was made or changed."""

    text: str
    path: NodePath


class InsertionPoint(NamedTuple):
    """A part that is inserted here gets this position among the parts of `parent`."""

    parent: NodePath
    position: int


def insertion_point(row: OutlineRow) -> InsertionPoint:
    """Return where a new part goes: last in a row that takes parts, or else just after the row."""
    tree = row.file.tree
    if row.takes_parts:
        parent_path = expression_path(tree, row.inner_path)
        parent = tree.node(parent_path)
        part_count = len(parent.parts) if isinstance(parent, Junction) else 1
        return InsertionPoint(parent_path, part_count)
    if isinstance(tree.parent(row.path), Junction):
        return InsertionPoint(row.path[:-1], row.path[-1] + 1)
    # The row and the new part will make a junction of their own.
    return InsertionPoint(row.path, 1)


def add_statement(text: str, statement: Statement, folder: Path | None) -> EditResult:
    """Add a statement at its usual place in the text."""
    new_text = operations.add_statement(text, statement, folder=folder)
    statements = parse_tree(new_text).statements
    indexes = [index for index, other in enumerate(statements) if other == statement]
    if not indexes:
        # Broken text, such as an unclosed comment, has swallowed the new statement.
        raise EditError(_MEND_TEXT_FIRST)
    return EditResult(new_text, (indexes[-1],))


def add_part(text: str, point: InsertionPoint, part: Expression, folder: Path | None) -> EditResult:
    """Insert a new expression at a point."""
    _check_parsed(text, point.parent)
    new_text = operations.insert_node(text, point.parent, point.position, part, folder=folder)
    return EditResult(new_text, (*point.parent, point.position))


def move_part(text: str, path: NodePath, point: InsertionPoint, folder: Path | None) -> EditResult:
    """Move the expression at `path` to a point."""
    _check_parsed(text, path, point.parent)
    new_text = operations.move_node(text, path, point.parent, point.position, folder=folder)
    return EditResult(new_text, _path_after_move(text, path, point))


def _path_after_move(text: str, path: NodePath, point: InsertionPoint) -> NodePath:
    """Return where a moved expression ends up.

    A move also removes whatever it leaves empty, which changes paths. The simplest way to follow
    that is to make the same move with a placeholder, and then look for it.
    """
    tree = parse_tree(text)
    placeholder = TextEdit(tree.node(path).span, _MOVE_PLACEHOLDER.name)
    before = parse_tree(apply_edits(tree, [placeholder]))
    after = parse_tree(text_after_move(before, path, point.parent, point.position, Operator.ALL))
    return after.path_of(_MOVE_PLACEHOLDER) or path


def move_statement(text: str, row: OutlineRow, position: int, folder: Path | None) -> EditResult:
    """Move a statement to a position among those that it can change places with."""
    tree = parse_tree(text)
    if tree.errors:
        raise EditError(_MEND_TEXT_FIRST)

    old_order = row.peer_indexes()
    new_order = [index for index in old_order if index != row.statement_index]
    new_order.insert(position, row.statement_index)
    old_index_at = {
        new_index: old_index
        for new_index, old_index in zip(old_order, new_order, strict=True)
        if new_index != old_index
    }
    new_text = text_after_reordering(tree, old_index_at)
    check_no_new_errors(text, new_text, folder)

    final_index = old_order[new_order.index(row.statement_index)]
    return EditResult(new_text, (final_index,))


def group_rows(
    text: str,
    rows: Sequence[OutlineRow],
    operator: Operator,
    partner: Expression,
    folder: Path | None,
) -> EditResult:
    """Put rows in an all-of or any-of of their own. A single row is joined by `partner`."""
    tree = parse_tree(text)
    paths = sorted(expression_path(tree, row.path) for row in rows)
    _check_parsed(text, *paths)
    if len(paths) == 1:
        return _group_with_partner(text, paths[0], operator, partner, folder)

    new_text = operations.wrap_nodes(text, paths, operator, folder=folder)
    parent_path = paths[0][:-1]
    if len(paths) < len(children(tree.node(parent_path))):
        return EditResult(new_text, paths[0])

    # Every part was chosen, so their parent is the group. It needs parentheses to get its own row.
    if is_bare_junction(expression_at(tree, parent_path)):
        new_text = operations.wrap_nodes(new_text, [parent_path], operator, folder=folder)
    return EditResult(new_text, parent_path)


def _group_with_partner(
    text: str, path: NodePath, operator: Operator, partner: Expression, folder: Path | None
) -> EditResult:
    # A junction is put in parentheses until the partner would go beside it, and not into it. One
    # that has none yet needs two pairs.
    while _would_absorb_new_part(parse_tree(text).node(path)):
        text = operations.wrap_nodes(text, [path], operator, folder=folder)
    new_text = operations.insert_node(text, path, 1, partner, operator, folder=folder)
    return EditResult(new_text, (*path, 1))


def _would_absorb_new_part(node: SyntaxNode) -> bool:
    """Return whether a part inserted into the node would take on its operator or its groups."""
    return isinstance(node, Junction) and (len(node.parts) > 1 or bool(node.groups))


def ungroup(text: str, path: NodePath, folder: Path | None) -> EditResult:
    """Dissolve an all-of or any-of, so that its parts join the junction or the rule above it."""
    tree = parse_tree(text)
    junction = junction_at(tree, path)
    if is_body_path(path) and not junction.groups:
        return EditResult(apply_edits(tree, edits_to_remove_parentheses(junction)), path)
    return EditResult(operations.unwrap_node(text, path, folder=folder), path)


def toggle_negation(text: str, row: OutlineRow, folder: Path | None) -> EditResult:
    """Negate the row's expression, or take away the negation that it has."""
    path = expression_path(row.file.tree, row.path)
    _check_parsed(text, path)
    if isinstance(row.file.tree.node(path), Negation):
        return EditResult(operations.unwrap_node(text, path, folder=folder), path)
    return EditResult(operations.negate_node(text, path, folder=folder), path)


def parse_pasted_part(pasted: str) -> Expression:
    """Return the expression in text from the clipboard. Raise EditError if it is anything else."""
    # Only a whole statement can be parsed. The line break ends any // comment in the text.
    tree = parse_tree("@never={" + pasted + "\n}")
    match tree.statements:
        case [Never(body)] if not tree.errors:
            return body
    raise EditError("The clipboard holds no part of a rule.")


def _check_parsed(text: str, *paths: NodePath) -> None:
    """Raise EditError if any of the nodes is an expression that could not be parsed."""
    tree = parse_tree(text)
    if any(isinstance(tree.node(path), InvalidExpression) for path in paths):
        raise EditError("This part cannot be read. Mend it in the text first.")
