"""What an export hands over and where it goes. It holds no personal data, so a saved job can keep it as JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum


class ExportKind(StrEnum):
    ALL_ROWS = "all-rows"
    ONE_A_CLUSTER = "one-a-cluster"
    DUPLICATES = "duplicates"
    GOLDEN = "golden"
    ID_TABLE = "id-table"
    PAIRS = "pairs"
    SCREENED = "screened"

    @property
    def drops_rows(self) -> bool:
        return self in (ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN, ExportKind.SCREENED)

    @property
    def merges(self) -> bool:
        return self in (ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN, ExportKind.ID_TABLE)


SECOND_SHEETS = {
    ExportKind.ONE_A_CLUSTER: "Removed",
    ExportKind.GOLDEN: "IDs",
    ExportKind.SCREENED: "Removed",
}


class Level(StrEnum):
    EXACT = "exact"
    CLOSE = "close"
    PROBABLE = "probable"
    POSSIBLE = "possible"

    @property
    def number(self) -> int:
        return list(Level).index(self)


class Pick(StrEnum):
    KEPT_ROW = "kept-row"
    STABLE = "stable"
    """The most complete row, except that a store keeps the surviving row that it has."""
    MOST_COMPLETE = "most-complete"
    MOST_FREQUENT = "most-frequent"
    NEWEST = "newest"
    SOURCE = "source"
    FIRST = "first"
    SUM = "sum"
    ALL_VALUES = "all-values"

    @property
    def combines(self) -> bool:
        return self in (Pick.SUM, Pick.ALL_VALUES)


KEEP_PICKS = (Pick.STABLE, Pick.MOST_COMPLETE, Pick.FIRST, Pick.NEWEST, Pick.SOURCE)


@dataclass(frozen=True)
class Rule:
    """`by` is the date column for the newest, or the name of the preferred source."""

    pick: Pick
    by: str = ""


class FlagKind(StrEnum):
    """The three facts that a flag can state. None turns into another."""

    OPT_OUT = "opt-out"
    DECEASED = "deceased"
    GONE_AWAY = "gone-away"


ANYTHING = "*"
"""As the value of a flag, it stands for every value but a blank, a no and a null date."""
ANY_DATE = "any date"
"""As the value of a flag, it stands for every date but a null date."""


@dataclass(frozen=True)
class Flag:
    """The values that raise a flag in one column. One word for yes or for no stands for all.

    With no `kind`, each value has the kind that it or the column's header names, else opt-out.
    """

    source: str
    column: str
    values: tuple[str, ...]
    kind: FlagKind | None = None


@dataclass(frozen=True)
class Column:
    name: str
    heading: str = ""


@dataclass(frozen=True)
class Export:
    """With `columns` None, the kind's usual ones are written and then those in `also`.

    `opt_outs` add to the guessed flags of every kind and correct them: one with no values says
    that its column holds none. `line_up` sends a column to another of a different source.
    `against` is the do-not-contact source, which is guessed if blank.
    """

    kind: ExportKind = ExportKind.ALL_ROWS
    level: Level = Level.PROBABLE
    columns: tuple[Column, ...] | None = None
    also: tuple[str, ...] = ()
    opt_outs: tuple[Flag, ...] = ()
    keep: Rule = Rule(Pick.STABLE)
    rules: dict[str, Rule] = field(default_factory=dict)
    line_up: dict[str, str] = field(default_factory=dict)
    against: str = ""
    second_sheet: bool = True
    file: str = ""
    exact: bool = False
    database: str = ""
    table: str = ""
    replace: bool = False


@dataclass(frozen=True)
class Report:
    """An .html or .pdf file. With `samples` it shows some clusters, and so holds personal data."""

    file: str
    samples: bool = False
