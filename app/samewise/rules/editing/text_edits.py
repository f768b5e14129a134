"""Text edits replace spans of rule text, without losing any comment."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from samewise.core.errors import SamewiseError
from samewise.rules.language.checking import Analysis
from samewise.rules.language.diagnostics import Diagnostic, Span
from samewise.rules.language.syntax import SyntaxTree

_LINE_BREAK_AND_INDENT = re.compile(r"(?:\r\n|\r|\n)[ \t]*")


class EditError(SamewiseError):
    """An edit cannot be made. The text is as it was."""


class TextEdit(NamedTuple):
    """A text edit replaces a span with new text. With no text, it deletes the span.

    Comments in the span are kept, and follow the new text. The exception is those within
    `moved_span`, which the caller has copied to another place.
    """

    span: Span
    text: str = ""
    moved_span: Span | None = None


def insert_at(position: int, text: str) -> TextEdit:
    """Return the edit that inserts text at a position."""
    return TextEdit(Span(position, position), text)


def surround(span: Span, opening: str, closing: str) -> list[TextEdit]:
    """Return the edits that put one text before a span, and another after it."""
    return [insert_at(span.start, opening), insert_at(span.end, closing)]


def apply_edits(tree: SyntaxTree, edits: Iterable[TextEdit]) -> str:
    """Return the tree's text with the edits made. They must not overlap."""
    pieces = []
    copied_to = 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        pieces.append(tree.text[copied_to : edit.span.start])
        pieces.append(edit.text)
        for comment in tree.comments_in(edit.span):
            if edit.moved_span is None or not edit.moved_span.covers(comment.start):
                pieces.append(_comment_with_spacing(tree.text, comment, edit.span))
        copied_to = edit.span.end
    pieces.append(tree.text[copied_to:])
    return "".join(pieces)


def apply_checked(tree: SyntaxTree, edits: Iterable[TextEdit], folder: Path | None) -> str:
    """Return the tree's text with the edits made. Raise EditError if they bring a new error."""
    new_text = apply_edits(tree, edits)
    check_no_new_errors(tree.text, new_text, folder)
    return new_text


def check_no_new_errors(old_text: str, new_text: str, folder: Path | None) -> None:
    """Raise EditError if the new text has an error that the old text lacks."""
    new_errors = Analysis(new_text, folder).diagnostics
    if not new_errors:
        return

    old_errors = Analysis(old_text, folder).diagnostics
    old_counts = Counter(_cause_without_line(error) for error in old_errors)
    for error in new_errors:
        cause = _cause_without_line(error)
        if old_counts[cause] == 0:
            raise EditError(f"That change would break the rules. {error.message}")
        old_counts[cause] -= 1


def _cause_without_line(diagnostic: Diagnostic) -> str:
    """Return the cause without its line numbers, which an edit above them would change."""
    return re.sub(r"line \d+", "", diagnostic.cause)


def _comment_with_spacing(text: str, comment: Span, replaced: Span) -> str:
    """Return a comment that lies in a replaced span, with the white space that it needs."""
    before = text[replaced.start : comment.start]
    leading_space = before[len(before.rstrip()) :]
    kept = leading_space + comment.of(text)

    # Without its line break, a // comment would swallow the text after the span.
    if text.startswith("//", comment.start):
        line_break = _LINE_BREAK_AND_INDENT.match(text, comment.end, replaced.end)
        if line_break:
            kept += line_break[0]
    return kept
