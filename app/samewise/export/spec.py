"""What an export contains and where it goes.

None of this is personal data, so a saved job can keep it as JSON.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from samewise.core.errors import SamewiseError


class ExportKind(StrEnum):
    """The tables that can be exported from a result."""

    ALL_ROWS = "all-rows"
    ONE_A_CLUSTER = "one-a-cluster"
    DUPLICATES = "duplicates"
    GOLDEN = "golden"
    ID_TABLE = "id-table"
    PAIRS = "pairs"
    SCREENED = "screened"
    LOAD_BACK = "load-back"
    MAILING = "mailing"

    @property
    def drops_rows(self) -> bool:
        """Whether rows are left out, so that their flags must pass to the rows that are kept."""
        if self.screens:
            return True
        return self in (ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN, ExportKind.LOAD_BACK)

    @property
    def screens(self) -> bool:
        """Whether the people in do-not-contact sources are left out."""
        return self in (ExportKind.SCREENED, ExportKind.MAILING)

    @property
    def can_be_tidied(self) -> bool:
        """Whether the records' own columns are written, for anything but their own system."""
        return self not in (ExportKind.ID_TABLE, ExportKind.LOAD_BACK)

    @property
    def merges(self) -> bool:
        """Whether one row of each group of duplicates is chosen to survive."""
        return self in (
            ExportKind.ONE_A_CLUSTER,
            ExportKind.GOLDEN,
            ExportKind.ID_TABLE,
            ExportKind.LOAD_BACK,
            ExportKind.MAILING,
        )


SECOND_SHEETS = {
    ExportKind.ONE_A_CLUSTER: "Removed",
    ExportKind.GOLDEN: "IDs",
    ExportKind.SCREENED: "Removed",
    ExportKind.MAILING: "Removed",
}


NESTED_IDS = ("household_id", "address_id")
"""The optional columns that say in which household, and at which address, each cluster is."""


class Level(StrEnum):
    """The match levels, from the surest to the least sure."""

    EXACT = "exact"
    CLOSE = "close"
    PROBABLE = "probable"
    POSSIBLE = "possible"

    @property
    def number(self) -> int:
        """The level as `match_status` shows it, from 0 for Exact to 3 for Possible."""
        return list(Level).index(self)


class Pick(StrEnum):
    """The ways to choose the row that is kept, or a value of a golden record."""

    KEPT_ROW = "kept-row"
    STABLE = "stable"
    """The most complete row, except that a store keeps the surviving row that it has."""
    MOST_COMPLETE = "most-complete"
    MOST_FREQUENT = "most-frequent"
    NEWEST = "newest"
    OLDEST = "oldest"
    GREATEST = "greatest"
    LOWEST_ID = "lowest-id"
    SOURCE = "source"
    FIRST = "first"
    SUM = "sum"
    ALL_VALUES = "all-values"

    @property
    def combines(self) -> bool:
        """Whether the value is made from those of several rows."""
        return self in (Pick.SUM, Pick.ALL_VALUES)

    @property
    def reads_column(self) -> bool:
        """Whether rows are compared by the dates or the amounts in a column that the rule names."""
        return self in (Pick.NEWEST, Pick.OLDEST, Pick.GREATEST)


# The picks that can choose a whole row.
KEEP_PICKS = (
    Pick.STABLE,
    Pick.MOST_COMPLETE,
    Pick.FIRST,
    Pick.NEWEST,
    Pick.OLDEST,
    Pick.GREATEST,
    Pick.LOWEST_ID,
    Pick.SOURCE,
)
# What must follow the name of each rule that needs more.
_RULE_ARGUMENTS = {
    Pick.NEWEST: "column",
    Pick.OLDEST: "column",
    Pick.GREATEST: "column",
    Pick.SOURCE: "name",
}


@dataclass(frozen=True)
class Rule:
    """How to choose among rows. `by` names the column, or the preferred source."""

    pick: Pick
    by: str = ""

    @staticmethod
    def parse(text: str) -> Rule:
        """Read a rule as users write it, such as "first" or "newest:COLUMN"."""
        name, _, by = text.partition(":")
        if name not in list(Pick):
            raise SamewiseError(f'"{name}" is not a rule. Give one of: {", ".join(Pick)}.')

        pick = Pick(name)
        if pick in _RULE_ARGUMENTS and not by:
            argument = _RULE_ARGUMENTS[pick]
            raise SamewiseError(f'"{pick}" needs a {argument}. Write "{pick}:{argument.upper()}".')
        return Rule(pick, by)


class FlagKind(StrEnum):
    """The three things that a flag can state. None turns into another."""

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
class Exclusion:
    """A mailing list leaves out the rows that have this value in this column."""

    column: str
    value: str


class Tidy(StrEnum):
    """The ways in which an export can tidy its columns."""

    CASE = "case"
    POSTCODES = "postcodes"
    PHONES = "phones"
    DATES = "dates"
    SPLIT_NAMES = "split-names"
    JOIN_NAMES = "join-names"
    SPLIT_ADDRESSES = "split-addresses"
    JOIN_ADDRESSES = "join-addresses"

    @staticmethod
    def parse(texts: Sequence[str]) -> tuple[Tidy, ...]:
        """Read choices as users write them. Commas may part them, and "none" stands for none."""
        names = [name.strip() for text in texts for name in text.split(",")]
        for name in names:
            if name not in (*Tidy, "none"):
                raise SamewiseError(
                    f'"{name}" is not a way to tidy. Give any of: {", ".join(Tidy)}; or none.'
                )
        return tuple(way for way in Tidy if way in names)


@dataclass(frozen=True)
class Column:
    """A column to write. It keeps its name unless it is given a `heading`."""

    name: str
    heading: str = ""


@dataclass(frozen=True)
class Export:
    """One export: its kind, its columns, how its rows are merged, and where it is written."""

    kind: ExportKind = ExportKind.ALL_ROWS
    level: Level = Level.PROBABLE
    """The weakest level at which rows are merged."""
    columns: tuple[Column, ...] | None = None
    """If this is None, the kind's usual columns are written, and then those in `also`."""
    also: tuple[str, ...] = ()
    opt_outs: tuple[Flag, ...] = ()
    """These add to the guessed flags and correct them. One with no values clears its column."""
    keep: Rule = Rule(Pick.STABLE)
    rules: dict[str, Rule] = field(default_factory=dict)
    """The rule for each column of a golden record that does not follow the usual one."""
    line_up: dict[str, str] = field(default_factory=dict)
    """Each key is a column to be joined to its value, which is a column of another source."""
    against: str | tuple[str, ...] = ""
    """The do-not-contact source, or several. Any others that look like one are used too."""
    other_details: bool = False
    """Whether a file to load back keeps the other emails and phones, in extra columns."""
    second_sheet: bool = True
    file: str = ""
    exact: bool = False
    """Whether a CSV file keeps the cells that a spreadsheet would run as formulas."""
    database: str = ""
    table: str = ""
    replace: bool = False
    """Whether a database table of the same name may be replaced."""
    leave_out: tuple[Exclusion, ...] = ()
    personal_opt_outs: bool = False
    """Whether a mailing list still writes to the others of a household in which one opted out."""
    tidy: tuple[Tidy, ...] | None = None
    """If this is None, a mailing list has its case and postcodes tidied, and other kinds none."""
    tidy_beside: bool = False
    """Whether tidied columns are written beside the originals, and not in their place."""
    level_words: bool = False
    """Whether match levels are written as words, such as Close, and not as numbers."""

    @property
    def tidying(self) -> tuple[Tidy, ...]:
        """The ways in which the columns are tidied, whether chosen or usual for the kind."""
        if self.tidy is None and self.kind is ExportKind.MAILING:
            return (Tidy.CASE, Tidy.POSTCODES)
        return self.tidy or ()

    @property
    def against_names(self) -> tuple[str, ...]:
        """The sources that `against` names, whether none, one or several."""
        names = (self.against,) if isinstance(self.against, str) else self.against
        return tuple(name for name in names if name)

    @property
    def has_nested_ids(self) -> bool:
        """Whether the ID of the household or of the address is written."""
        names = [column.name for column in self.columns] if self.columns else self.also
        return any(name in NESTED_IDS for name in names)

    def with_nested_ids(self, wanted: bool) -> Export:
        """Return the export with the IDs of the household and the address, or without them."""
        added = NESTED_IDS if wanted else ()
        also = [name for name in self.also if name not in NESTED_IDS]
        if self.columns is None:
            return replace(self, also=(*also, *added))
        columns = [column for column in self.columns if column.name not in NESTED_IDS]
        return replace(self, also=tuple(also), columns=(*columns, *map(Column, added)))

    def screening_against(self, names: Sequence[str]) -> Export:
        """Return the export with these do-not-contact sources. A job saves one as plain text."""
        if len(names) > 1:
            return replace(self, against=tuple(names))
        return replace(self, against=names[0] if names else "")


@dataclass(frozen=True)
class Report:
    """An .html or .pdf file. With `samples` it shows some clusters, and so holds personal data."""

    file: str
    samples: bool = False
