"""Changes to stretches of rule text that lose no comment and bring no new problem."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from samewise.errors import SamewiseError
from samewise.rules.checking import Analysis
from samewise.rules.problems import Problem, Span
from samewise.rules.syntax import Tree

_REST_OF_LINE = re.compile(r"(?:\r\n|\r|\n)[ \t]*")


class EditError(SamewiseError):
    """An edit that cannot be made. The text is as it was."""


class Splice(NamedTuple):
    """New text for a span. Comments in the span are kept, unless they have been `carried` elsewhere."""

    span: Span
    text: str = ""
    carried: Span | None = None


def inserted(position: int, text: str) -> Splice:
    return Splice(Span(position, position), text)


def spliced(tree: Tree, splices: Iterable[Splice]) -> str:
    text, pieces, done = tree.text, [], 0
    for span, new, carried in sorted(splices, key=lambda splice: splice.span):
        pieces += [text[done : span.start], new]
        for comment in tree.comments_in(span):
            if not carried or not carried.start <= comment.start < carried.end:
                before = text[span.start : comment.start]
                pieces += [before[len(before.rstrip()) :], comment.of(text)]
                if text.startswith("//", comment.start) and (rest := _REST_OF_LINE.match(text, comment.end, span.end)):
                    pieces.append(rest[0])
        done = span.end
    return "".join(pieces) + text[done:]


def checked(before: str, after: str, folder: Path | None) -> str:
    """`after`, unless it has a problem that `before` lacks."""

    def kind(problem: Problem) -> str:
        return re.sub(r"line \d+", "", problem.cause)

    problems = Analysis(after, folder).problems
    allowed = Counter(map(kind, Analysis(before, folder).problems if problems else ()))
    for problem in problems:
        allowed[kind(problem)] -= 1
        if allowed[kind(problem)] < 0:
            raise EditError(f"That change would break the rules. {problem.message}")
    return after
