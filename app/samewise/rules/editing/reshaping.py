"""This module works out the text edits that add, remove and move the nodes of a syntax tree.

It looks after parentheses, operators, line breaks and comments. It does not check the result.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from samewise.rules.editing.text_edits import EditError, TextEdit, apply_edits, insert_at
from samewise.rules.language import lexer
from samewise.rules.language.diagnostics import BYTE_ORDER_MARK, Span
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.printer import expression_text, implied_element
from samewise.rules.language.syntax import (
    Expression,
    Junction,
    Never,
    NodePath,
    Operator,
    Rule,
    SyntaxNode,
    SyntaxTree,
    is_bare_junction,
    is_body_path,
    is_statement_path,
    is_within,
)
from samewise.standardise.vocabulary import Element

_FINAL_LINE_BREAK_AND_INDENT = re.compile(r"\r?\n[ \t]*\Z")
_BLANK_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n|\r|\n|\Z)")
_COMMENTS_TO_LINE_END = re.compile(rf"(?>(?:[ \t]*+(?>{lexer.COMMENT}))*)[ \t]*+(?=[\r\n]|\Z)")
# The character next to the start or the end of a line. At either end of the text there is none.
_LINE_BOUNDARIES = ("", "\r", "\n")


def node_at(tree: SyntaxTree, path: NodePath) -> SyntaxNode:
    """Return the node at a path. Raise EditError if there is none."""
    try:
        return tree.node(path)
    except IndexError:
        raise EditError("That part of the rules is no longer there.") from None


def expression_at(tree: SyntaxTree, path: NodePath) -> Expression:
    """Return the node at a path. Raise EditError unless it is an expression."""
    node = node_at(tree, path)
    if not isinstance(node, Expression):
        raise EditError("Choose a part of a rule, not a whole statement.")
    return node


def junction_at(tree: SyntaxTree, path: NodePath) -> Junction:
    """Return the node at a path. Raise EditError unless it is a junction."""
    node = node_at(tree, path)
    if not isinstance(node, Junction):
        raise EditError("Choose an all-of or an any-of.")
    return node


def expression_path(tree: SyntaxTree, path: NodePath) -> NodePath:
    """Return the path of its body for a rule or a `@never`, and any other path unchanged."""
    if isinstance(node_at(tree, path), Rule | Never):
        return (*path, 0)
    return path


def implied_element_at(tree: SyntaxTree, path: NodePath) -> Element | None:
    """Return the element that tests need not name in the statement that holds the path."""
    return implied_element(tree.statements[path[0]])


def end_of_line(tree: SyntaxTree, position: int) -> int:
    """Return the end of the line if only comments follow `position` on it, or else `position`."""
    rest = _COMMENTS_TO_LINE_END.match(tree.text, position)
    return rest.end() if rest else position


def edits_to_remove_parentheses(junction: Junction) -> list[TextEdit]:
    """Return the edits that leave only what is inside a junction's parentheses."""
    opening = Span(junction.span.start, junction.inner_span.start)
    closing = Span(junction.inner_span.end, junction.span.end)
    return [TextEdit(opening), TextEdit(closing)]


def edits_to_insert(
    tree: SyntaxTree, parent_path: NodePath, index: int, new_text: str, operator: Operator
) -> list[TextEdit]:
    """Return the edits that make `new_text` the part at `index` of an expression.

    A junction of several parts keeps its operator. Anything else is joined by `operator`.
    """
    parent = expression_at(tree, parent_path)
    parts = parent.parts if isinstance(parent, Junction) else (parent,)
    gap = " "
    if isinstance(parent, Junction) and len(parts) > 1:
        operator = parent.operator
        gap = _gap_before_operator(tree, parent)

    if index <= 0:
        edit = insert_at(parts[0].span.start, f"{new_text}{gap}{operator} ")
    else:
        part_before = parts[min(index, len(parts)) - 1]
        position = part_before.span.end
        if gap != " ":
            position = end_of_line(tree, position)  # That part keeps the comment on its line.
        edit = insert_at(position, f"{gap}{operator} {new_text}")

    if isinstance(parent, Junction) or is_body_path(parent_path):
        return [edit]
    # Edits at one position are made in the order of this list.
    return [insert_at(parent.span.start, "("), edit, insert_at(parent.span.end, ")")]


def _gap_before_operator(tree: SyntaxTree, junction: Junction) -> str:
    """Return a line break and its indent if the junction has a line for each part, else a space."""
    gap = tree.text[junction.parts[0].span.end : junction.operator_spans[0].start]
    line_break = _FINAL_LINE_BREAK_AND_INDENT.search(gap)
    return line_break[0] if line_break else " "


def edits_to_remove(
    tree: SyntaxTree, path: NodePath, moved_span: Span | None = None
) -> list[TextEdit]:
    """Return the edits that remove a node, and any node above it that would be left empty.

    Comments are kept, except those within `moved_span`, which have been copied elsewhere.
    """
    node = node_at(tree, path)
    if is_statement_path(path):
        return [TextEdit(_statement_span_to_remove(tree, node.span), "", moved_span)]

    parent = tree.parent(path)
    if not isinstance(parent, Junction) or len(parent.parts) == 1:
        return edits_to_remove(tree, path[:-1], moved_span)

    # A part takes the operator before it along. The first part takes the one after it.
    index = path[-1]
    if index > 0:
        span = Span(parent.parts[index - 1].span.end, node.span.end)
    else:
        span = Span(node.span.start, parent.parts[1].span.start)
    edits = [TextEdit(span, "", moved_span)]

    # The one part that is left needs no parentheses, unless they carry groups.
    if len(parent.parts) == 2 and not parent.groups:
        edits += edits_to_remove_parentheses(parent)
    return edits


def _statement_span_to_remove(tree: SyntaxTree, span: Span) -> Span:
    """Return a statement's whole line if nothing else is on it, or else just its own span."""
    start = len(tree.text[: span.start].rstrip(" \t"))
    starts_line = tree.text[start - 1 : start] in _LINE_BOUNDARIES
    blank_rest = _BLANK_REST_OF_LINE.match(tree.text, span.end)
    if starts_line and blank_rest and not tree.comments_in(span):
        return Span(start, blank_rest.end())
    return span


def text_after_move(
    tree: SyntaxTree, path: NodePath, parent_path: NodePath, index: int, operator: Operator
) -> str:
    """Return the text with an expression moved, by inserting a copy and removing the original."""
    node = expression_at(tree, path)
    parent_path = expression_path(tree, parent_path)
    if is_within(parent_path, path):
        raise EditError("A part cannot be moved into itself.")

    # The text is copied with its layout and comments. It must be written afresh, though, if it may
    # leave out an element that its new rule does not imply.
    new_element = implied_element_at(tree, parent_path)
    copy_verbatim = implied_element_at(tree, path) in (None, new_element)
    if not copy_verbatim:
        copy = expression_text(node, new_element, nested=True)
    elif is_bare_junction(node):
        copy = f"({node.span.of(tree.text)})"
    else:
        copy = node.span.of(tree.text)

    insertion = edits_to_insert(tree, parent_path, index, copy, operator)
    new_tree = parse_tree(apply_edits(tree, insertion))
    original_path = _path_after_insertion(tree, path, parent_path, index)
    moved_span = node_at(new_tree, original_path).span if copy_verbatim else None
    return apply_edits(new_tree, edits_to_remove(new_tree, original_path, moved_span))


def _path_after_insertion(
    tree: SyntaxTree, path: NodePath, parent_path: NodePath, index: int
) -> NodePath:
    """Return where the node at `path` will be once a part is inserted at `index` of the parent."""
    if not is_within(path, parent_path):
        return path

    relative_path = path[len(parent_path) :]
    if not isinstance(tree.node(parent_path), Junction):
        relative_path = (0, *relative_path)  # The parent becomes a part of a new junction.
    part_index = relative_path[0]
    if index <= part_index:
        part_index += 1
    return (*parent_path, part_index, *relative_path[1:])


def text_after_reordering(tree: SyntaxTree, old_index_at: Mapping[int, int]) -> str:
    """Return the text with statements reordered, each together with its own comments.

    `old_index_at` maps each index that changes to the statement that is to stand there.
    """
    edits = []
    for new_index, old_index in old_index_at.items():
        target = _span_with_own_comments(tree, new_index)
        text = _span_with_own_comments(tree, old_index).of(tree.text)
        # Only a line break ends a // comment, and keeps a comment with its own statement.
        if tree.text[target.end : target.end + 1] not in _LINE_BOUNDARIES:
            text += tree.line_break
        edits.append(TextEdit(target, text, moved_span=target))
    return apply_edits(tree, edits)


def _span_with_own_comments(tree: SyntaxTree, index: int) -> Span:
    """Return a statement's span, with the comments just above it and those that end its line."""
    span = tree.statements[index].span
    previous_end = 0
    if index > 0:
        previous_end = end_of_line(tree, tree.statements[index - 1].span.end)

    start = span.start
    for comment in reversed(tree.comments_in(Span(previous_end, span.start))):
        has_blank_line_below = tree.text.count("\n", comment.end, start) > 1
        if has_blank_line_below:
            break
        start = comment.start

    # Comments at the very top are about the whole file, so they stay there.
    if not tree.text[:start].removeprefix(BYTE_ORDER_MARK).strip():
        start = span.start
    return Span(start, end_of_line(tree, span.end))
