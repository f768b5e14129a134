"""The splices that add, remove and move the nodes of a tree."""

from __future__ import annotations

import re
from collections.abc import Mapping

from samewise.rules import lexicon
from samewise.rules.parsing import parse_tree
from samewise.rules.problems import Span
from samewise.rules.splicing import EditError, Splice, inserted, spliced
from samewise.rules.syntax import (
    Expression,
    Junction,
    Never,
    NodePath,
    Operator,
    Rule,
    SyntaxNode,
    Tree,
)
from samewise.rules.writing import (
    element_of,
    expression_text,
)
from samewise.standardise.vocabulary import Element


def node_at(tree: Tree, path: NodePath) -> SyntaxNode:
    try:
        return tree.at(path)
    except IndexError:
        raise EditError("That part of the rules is no longer there.") from None


def expression_at(tree: Tree, path: NodePath) -> Expression:
    if not isinstance(node := node_at(tree, path), Expression):
        raise EditError("Choose a part of a rule, not a whole statement.")
    return node


def junction_at(tree: Tree, path: NodePath) -> Junction:
    if not isinstance(node := node_at(tree, path), Junction):
        raise EditError("Choose an all-of or an any-of.")
    return node


def expression_path(tree: Tree, path: NodePath) -> NodePath:
    return (*path, 0) if isinstance(node_at(tree, path), Rule | Never) else path


def own_element(tree: Tree, path: NodePath) -> Element | None:
    return element_of(tree.statements[path[0]])


def is_bare(node: Expression) -> bool:
    """A junction that fills a rule's curly brackets has no parentheses."""
    return isinstance(node, Junction) and node.span == node.core


def enclosure(span: Span, opening: str, closing: str) -> list[Splice]:
    return [inserted(span.start, opening), inserted(span.end, closing)]


def without_parentheses(node: Junction) -> list[Splice]:
    return [Splice(Span(node.span.start, node.core.start)), Splice(Span(node.core.end, node.span.end))]


def insertion(tree: Tree, path: NodePath, index: int, written: str, operator: Operator) -> list[Splice]:
    parent = expression_at(tree, path)
    parts = parent.parts if isinstance(parent, Junction) else (parent,)
    gap = " "
    if isinstance(parent, Junction) and len(parts) > 1:
        operator = parent.operator
        margin = re.search(r"\r?\n[ \t]*\Z", tree.text[parts[0].span.end : parent.operator_spans[0].start])
        gap = margin[0] if margin else gap
    if index <= 0:
        splice = inserted(parts[0].span.start, f"{written}{gap}{operator} ")
    else:
        end = parts[min(index, len(parts)) - 1].span.end
        splice = inserted(end if gap == " " else end_of_line(tree, end), f"{gap}{operator} {written}")
    if isinstance(parent, Junction) or len(path) == 2:
        return [splice]
    return [inserted(parent.span.start, "("), splice, inserted(parent.span.end, ")")]


def removal(tree: Tree, path: NodePath, carried: Span | None = None) -> list[Splice]:
    node = node_at(tree, path)
    if len(path) == 1:
        return [statement_removal(tree, node.span)._replace(carried=carried)]
    parent, index = tree.at(path[:-1]), path[-1]
    if not isinstance(parent, Junction) or len(parent.parts) == 1:
        return removal(tree, path[:-1], carried)
    if index:
        span = Span(parent.parts[index - 1].span.end, node.span.end)
    else:
        span = Span(node.span.start, parent.parts[1].span.start)
    needless = len(parent.parts) == 2 and not parent.groups
    return [Splice(span, "", carried), *(without_parentheses(parent) if needless else [])]


def moved(tree: Tree, path: NodePath, parent: NodePath, index: int, operator: Operator) -> str:
    node, parent = expression_at(tree, path), expression_path(tree, parent)
    if parent[: len(path)] == path:
        raise EditError("A part cannot be moved into itself.")
    element = own_element(tree, parent)
    as_written = own_element(tree, path) in (None, element)
    written = f"({node.span.of(tree.text)})" if is_bare(node) else node.span.of(tree.text)
    written = written if as_written else expression_text(node, element, nested=True)
    grown = parse_tree(spliced(tree, insertion(tree, parent, index, written, operator)))
    if path[: len(parent)] == parent:
        step, *below = path[len(parent) :] if isinstance(tree.at(parent), Junction) else (0, *path[len(parent) :])
        path = (*parent, step + (index <= step), *below)
    return spliced(grown, removal(grown, path, node_at(grown, path).span if as_written else None))


def reordered(tree: Tree, arrivals: Mapping[int, int]) -> str:
    """`arrivals` gives the statement that comes to each place. It brings its own comments."""
    splices = []
    for place, index in arrivals.items():
        room, written = _with_own_comments(tree, place), _with_own_comments(tree, index).of(tree.text)
        # Only a line break ends a // comment, and keeps a comment with the statement that it is about.
        if tree.text[room.end : room.end + 1] not in ("", "\r", "\n"):
            written += tree.line_break
        splices.append(Splice(room, written, carried=room))
    return spliced(tree, splices)


def _with_own_comments(tree: Tree, index: int) -> Span:
    """With those that finish its line and those on the lines just above, but not those that open the file."""
    text, span = tree.text, tree.statements[index].span
    earlier = end_of_line(tree, tree.statements[index - 1].span.end) if index else 0
    start = span.start
    for comment in reversed(tree.comments_in(Span(earlier, span.start))):
        if text.count("\n", comment.end, start) > 1:
            break
        start = comment.start
    opens_file = not text[:start].removeprefix("\ufeff").strip()
    return Span(span.start if opens_file else start, end_of_line(tree, span.end))


def statement_removal(tree: Tree, span: Span) -> Splice:
    """With its line, if nothing else is on it."""
    start = len(tree.text[: span.start].rstrip(" \t"))
    rest = re.compile(r"[ \t]*(?:\r\n|\r|\n|\Z)").match(tree.text, span.end)
    alone = tree.text[start - 1 : start] in ("", "\r", "\n") and not tree.comments_in(span)
    return Splice(Span(start, rest.end()) if rest and alone else span)


def end_of_line(tree: Tree, position: int) -> int:
    """Past any comments that finish the line, or the same place if more follows on it."""
    rest = re.compile(rf"(?>(?:[ \t]*+(?>{lexicon.COMMENT}))*)[ \t]*+(?=[\r\n]|\Z)").match(tree.text, position)
    return rest.end() if rest else position
