"""Diagnostics say what is wrong in rule text or a key file, and where."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from samewise.core.errors import SamewiseError
from samewise.core.wording import nearest

MOST_PROBLEMS = 100
BYTE_ORDER_MARK = "\ufeff"
LINE_BREAK = re.compile(r"\r\n|\r|\n")

_MAX_IN_MESSAGE = 10


class Span(NamedTuple):
    """A span stands for the characters `text[start:end]`."""

    start: int = 0
    end: int = 0

    def of(self, text: str) -> str:
        """Return the characters of `text` that the span covers."""
        return text[self.start : self.end]

    def covers(self, position: int) -> bool:
        """Return whether the character at `position` is in the span."""
        return self.start <= position < self.end

    def touches(self, position: int) -> bool:
        """Return whether a cursor is in the span, or just after its last character."""
        return self.start <= position <= self.end

    def shifted(self, offset: int) -> Span:
        """Return the span moved `offset` characters to the right."""
        return Span(self.start + offset, self.end + offset)


@dataclass(frozen=True)
class Diagnostic:
    """A diagnostic is an error or a warning, with its place in a file.

    Lines and columns count from 1. `included` is true if the place is in an included file.
    For a misspelt name, `written` is that name and `nearest` is the valid name most like it.
    """

    file: str
    line: int
    column: int
    span: Span
    cause: str
    nearest: str | None = None
    included: bool = False
    written: str = ""

    @property
    def message(self) -> str:
        """Return the cause, followed by the suggested name if there is one."""
        if self.nearest:
            return f"{self.cause} Did you mean {self.nearest}?"
        return self.cause

    @property
    def has_span(self) -> bool:
        """Return False if it is about the whole file, as a missing Match rule is."""
        return self.span.end > 0

    def __str__(self) -> str:
        line = f"{self.file}, line {self.line}" if self.file else f"Line {self.line}"
        return f"{line}, column {self.column}: {self.message}"


class RuleError(SamewiseError):
    """Rule text or a key file cannot be used. The error holds every diagnostic that was found."""

    def __init__(self, problems: Sequence[Diagnostic]) -> None:
        super().__init__(problems)
        self.problems = list(problems)

    def __str__(self) -> str:
        lines = [str(diagnostic) for diagnostic in self.problems[:_MAX_IN_MESSAGE]]
        if len(self.problems) > _MAX_IN_MESSAGE:
            lines.append("More problems follow these.")
        return "\n".join(lines)


class SpanError(Exception):
    """This error lies at a span of some text. It does not yet know its file, line or column.

    For a misspelt name, `written` is that name and `valid` holds the names that it could be.
    """

    def __init__(
        self, span: Span, cause: str, written: str = "", valid: Iterable[str] = ()
    ) -> None:
        self.span = span
        self.cause = cause
        self.written = written
        self.valid = tuple(valid)

    def placed(self, text: str, file: str = "", *, included: bool = False) -> Diagnostic:
        """Return the diagnostic for this error, given the text and the name of its file."""
        line, column = line_and_column(text, self.span.start)
        suggestion = nearest(self.written, self.valid)
        return Diagnostic(
            file, line, column, self.span, self.cause, suggestion, included, self.written
        )


def line_and_column(text: str, position: int) -> tuple[int, int]:
    """Return the line and the column of a position in the text, both counted from 1."""
    lines = LINE_BREAK.split(text[:position].removeprefix(BYTE_ORDER_MARK))
    return len(lines), len(lines[-1]) + 1
