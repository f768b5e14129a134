"""The parts that a report is made of, which the HTML and the PDF writer both know how to draw."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, TypeAlias

TEXT_COLOUR = "#1c2330"
MUTED_COLOUR = "#5b6577"
LINE_COLOUR = "#d9dee7"
PANEL_COLOUR = "#f3f5f9"
ACCENT_COLOUR = "#2f62d6"


@dataclass(frozen=True)
class Figures:
    """A row of headline numbers. Each is given as the number and its caption."""

    kind: ClassVar[str] = "figures"
    figures: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Bar:
    """One bar of a chart. `share` is its length from 0 to 1, and `figure` the text at its end."""

    label: str
    share: float
    figure: str
    colour: str = ACCENT_COLOUR


@dataclass(frozen=True)
class Chart:
    """A chart of horizontal bars."""

    kind: ClassVar[str] = "chart"
    bars: tuple[Bar, ...]


@dataclass(frozen=True)
class Grid:
    """A table. With `numbers`, the columns after the first are aligned to the right."""

    kind: ClassVar[str] = "grid"
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numbers: bool = False


# A string is a paragraph.
Part: TypeAlias = str | Figures | Chart | Grid


@dataclass(frozen=True)
class Section:
    """Some parts under a heading, which may be blank."""

    heading: str
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Content:
    """A whole report."""

    title: str
    subtitle: str
    sections: tuple[Section, ...]
    footer: str
