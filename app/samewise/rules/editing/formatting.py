"""The formatter tidies a whole file of rules, and keeps every comment."""

from __future__ import annotations

from samewise.rules.language.diagnostics import LINE_BREAK, RuleError, Span
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.printer import statement_text
from samewise.rules.language.syntax import SyntaxTree

# Two line breaks in a row leave one blank line.
_MAX_LINE_BREAKS = 2


def format_rules(text: str) -> str:
    """Return the text with each statement on a line of its own, evenly spaced.

    A statement with a comment inside it keeps its layout. Raise RuleError on a syntax error.
    """
    tree = parse_tree(text)
    if tree.errors:
        raise RuleError([error.placed(text) for error in tree.errors])

    items = _formatted_items(tree)
    if not items:
        return ""

    comments = set(tree.comments)
    pieces = []
    previous = None
    for span in sorted(items):
        if previous is not None:
            gap = text[previous.end : span.start]
            pieces.append(_separator(gap, tree.line_break, before_comment=span in comments))
        pieces.append(items[span])
        previous = span
    return "".join(pieces) + tree.line_break


def _formatted_items(tree: SyntaxTree) -> dict[Span, str]:
    """Return the new text of each statement, and of each comment that is outside the statements."""
    items = {comment: comment.of(tree.text).rstrip() for comment in tree.comments}
    for statement in tree.statements:
        inner_comments = tree.comments_in(statement.span)
        for comment in inner_comments:
            del items[comment]
        if inner_comments:
            items[statement.span] = statement.span.of(tree.text)
        else:
            items[statement.span] = statement_text(statement, tree.line_break)
    return items


def _separator(gap: str, line_break: str, *, before_comment: bool) -> str:
    """Return what takes the place of the white space between two items."""
    break_count = len(LINE_BREAK.findall(gap))
    if break_count:
        return line_break * min(break_count, _MAX_LINE_BREAKS)
    # A comment stays on the line that it shares. A statement gets a line of its own.
    return "  " if before_comment else line_break
