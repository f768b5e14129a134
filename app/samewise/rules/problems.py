"""Faults in rule text and key files, each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from samewise.errors import SamewiseError
from samewise.wording import nearest

MOST_PROBLEMS = 100
_MOST_SHOWN = 10
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class Span(NamedTuple):
    """The characters `text[start:end]`."""

    start: int = 0
    end: int = 0

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def touches(self, position: int) -> bool:
        """A cursor just after the last character counts."""
        return self.start <= position <= self.end


@dataclass(frozen=True)
class Problem:
    """Lines and columns count from 1. `included` is true if the place is in an included file.

    `nearest` is the valid name most like the wrong one that was `written`.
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
        return f"{self.cause} Did you mean {self.nearest}?" if self.nearest else self.cause

    def __str__(self) -> str:
        place = f"{self.file}, line" if self.file else "Line"
        return f"{place} {self.line}, column {self.column}: {self.message}"


class RuleError(SamewiseError):
    """Rule text or a key file that cannot be used."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = list(problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:_MOST_SHOWN]]
        return "\n".join([*lines, "More problems follow these."] if len(self.problems) > _MOST_SHOWN else lines)


class FaultError(Exception):
    """A problem that is not yet placed in a file. `written` is a wrong name, and `valid` the names it might be."""

    def __init__(self, span: Span, cause: str, written: str = "", valid: Iterable[str] = ()) -> None:
        self.span, self.cause, self.written, self.valid = span, cause, written, tuple(valid)

    def placed(self, text: str, file: str = "", *, included: bool = False) -> Problem:
        line, column = line_and_column(text, self.span.start)
        meant = nearest(self.written, self.valid)
        return Problem(file, line, column, self.span, self.cause, meant, included, self.written)


def line_and_column(text: str, position: int) -> tuple[int, int]:
    lines = _LINE_BREAK.split(text[:position].removeprefix("\ufeff"))
    return len(lines), len(lines[-1]) + 1
