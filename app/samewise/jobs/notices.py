"""What the runner decided or noticed while it read and prepared the records.

A front end hears each notice as it happens, and may word or show it in its own way. `str(notice)`
is a sentence that suits any of them. Notices can quote records, so they must not be logged.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from samewise.core.tags import TaggedColumn
from samewise.core.wording import counted

if TYPE_CHECKING:
    from samewise.core.records import RejectedRow
    from samewise.io.detect.tags import ColumnGuess
    from samewise.library.targets import Target
    from samewise.standardise.learned import DateOrder

_ROWS_NAMED = 5


@dataclass(frozen=True)
class SheetChosen:
    """A workbook has several sheets, and the job did not say which to read."""

    file: str
    sheet: str
    others: tuple[str, ...]

    def __str__(self) -> str:
        return f'{self.file}: read the sheet "{self.sheet}" only.'


@dataclass(frozen=True)
class HeaderFound:
    """A file's header is not its first row. `row` is 0 if it has no header."""

    file: str
    row: int

    def __str__(self) -> str:
        if self.row:
            return f"{self.file}: the header is row {self.row}."
        return f"{self.file}: found no header."


@dataclass(frozen=True)
class ReadingNote:
    """A sentence from a file's reader, such as that it left out a row of totals."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class TagsGuessed:
    """The job gave no tags for a source. There is a guess for each of its columns."""

    source: str
    guesses: tuple[ColumnGuess, ...]

    @property
    def tags(self) -> tuple[TaggedColumn, ...]:
        """The tags that the guesses give."""
        return tuple(guess.tagged for guess in self.guesses if guess.tagged)

    def __str__(self) -> str:
        lines = [f"Tags guessed for {self.source}: {', '.join(map(str, self.tags)) or 'none'}"]
        for guess in self.guesses:
            if guess.is_doubtful:
                lines.append(f"  Check {guess.tagged or guess.column}: {guess.reason}")
        return "\n".join(lines)


@dataclass(frozen=True)
class UnreadableRows:
    """Some rows of a file could not be read. The run stops unless the job skips them."""

    source: str
    rows: tuple[RejectedRow, ...]

    def __str__(self) -> str:
        return (
            f"{counted(len(self.rows), 'row')} of {self.source} could not be read, "
            f"the first on line {self.rows[0].line}."
        )


@dataclass(frozen=True)
class TargetChosen:
    """The job named no settings. `guessed` is whether it did not say what to find either."""

    target: Target
    settings_name: str
    guessed: bool

    def __str__(self) -> str:
        if self.target.is_automated:
            return f"Finding {self.target.value}, by what is learned from the records."
        return f"Finding {self.target.value}, by the preset {self.settings_name}."


@dataclass(frozen=True)
class OwnLexiconUsed:
    """The user's library has nicknames or placeholders that differ from the built-in ones."""

    def __str__(self) -> str:
        return "Using your own nickname and placeholder tables."


@dataclass(frozen=True)
class CountryChosen:
    """The ISO code of the country for the records that state none."""

    country: str

    def __str__(self) -> str:
        return f"Records that state no country are taken as {self.country}."


@dataclass(frozen=True)
class DateOrderChosen:
    """Whether a column of dates is read with the day or the month first, and why."""

    order: DateOrder

    def __str__(self) -> str:
        order = self.order
        first = "day" if order.day_first else "month"
        reason = "its values show" if order.from_values else "is usual in the country"
        return f"{order.source}: {order.column} is read {first} first, as {reason}."


@dataclass(frozen=True)
class UnusableIds:
    """Rows, counted from 1, whose unique ID is blank or else repeated. A store leaves them out."""

    source: str
    rows: tuple[int, ...]
    blank: bool
    kept: bool

    def __str__(self) -> str:
        named = ", ".join(map(str, self.rows[:_ROWS_NAMED]))
        if len(self.rows) > _ROWS_NAMED:
            named += ", …"
        fate = "Kept" if self.kept else "Left out"
        fault = "a blank" if self.blank else "an earlier row's"
        count = counted(len(self.rows), "row")
        return f"{fate}: {count} of {self.source} with {fault} ID ({named})."


Notice: TypeAlias = (
    SheetChosen
    | HeaderFound
    | ReadingNote
    | TagsGuessed
    | UnreadableRows
    | TargetChosen
    | OwnLexiconUsed
    | CountryChosen
    | DateOrderChosen
    | UnusableIds
)
Notify: TypeAlias = Callable[[Notice], object]
