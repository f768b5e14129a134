"""Switching a rule, or one part of a rule, off and on again.

What is switched off stays in its place as a comment, such as `/* off: | Phone[ExactMatch] */`, so
the text is still plain rules that any version of Samewise reads.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from samewise.rules.editing.text_edits import EditError, check_no_new_errors
from samewise.rules.language.diagnostics import Span
from samewise.rules.language.lexer import comment_spans
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.syntax import Junction, NodePath, SyntaxTree, is_statement_path

_OPENING = "/* off: "
_CLOSING = " */"
# A "*/" inside would end the comment, so it gains a backslash, as does one that has some already.
_TO_ESCAPE = re.compile(r"\*(\\*)/")
_ESCAPED = re.compile(r"\*\\(\\*)/")


class SwitchedOff(NamedTuple):
    """The span of a comment that holds something switched off, and the text that it stands for."""

    span: Span
    text: str

    @property
    def caption(self) -> str:
        """The text on one line, without the operator that joined it to its neighbour."""
        return " ".join(self.text.split()).strip("&| ")


def switch_off(text: str, path: NodePath, *, folder: Path | None = None) -> str:
    """Switch off a statement or a part. A part that stands alone takes what holds it along."""
    span = _span_to_switch_off(parse_tree(text), path)
    escaped = _TO_ESCAPE.sub(r"*\\\1/", span.of(text))
    new_text = text[: span.start] + _OPENING + escaped + _CLOSING + text[span.end :]
    try:
        check_no_new_errors(text, new_text, folder)
    except EditError:
        raise EditError(
            "The other rules need this one. Switch off the parts that use it, "
            "or one of its own parts."
        ) from None
    return new_text


def switched_off(text: str) -> list[SwitchedOff]:
    """Return all that is switched off, in the order of the text."""
    found = []
    for span in comment_spans(text):
        comment = span.of(text)
        if comment.startswith(_OPENING) and comment.endswith(_CLOSING):
            escaped = comment.removeprefix(_OPENING).removesuffix(_CLOSING)
            found.append(SwitchedOff(span, _ESCAPED.sub(r"*\1/", escaped)))
    return found


def switch_on(text: str, item: SwitchedOff, *, folder: Path | None = None) -> str:
    """Switch something on again. Raise EditError if it does not fit the rules around it."""
    if item not in switched_off(text):
        raise EditError("The rules have changed. Choose it again.")
    new_text = text[: item.span.start] + item.text + text[item.span.end :]
    check_no_new_errors(text, new_text, folder)
    return new_text


def _span_to_switch_off(tree: SyntaxTree, path: NodePath) -> Span:
    """Return the span of a statement, or that of a part together with one operator beside it."""
    while not is_statement_path(path):
        parent = tree.parent(path)
        if isinstance(parent, Junction) and len(parent.parts) > 1:
            index = path[-1]
            part = parent.parts[index].span
            if index == 0:
                return Span(part.start, parent.operator_spans[0].end)
            return Span(parent.operator_spans[index - 1].start, part.end)
        path = path[:-1]
    return tree.node(path).span
