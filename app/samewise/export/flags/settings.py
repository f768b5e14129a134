"""The flags in force for an export: the guesses, with the user's corrections."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from samewise.core.errors import SamewiseError
from samewise.export.flags.headers import read_header
from samewise.export.flags.values import NO_WORDS, YES_WORDS, kind_stated_by
from samewise.export.spec import ANYTHING, Flag, FlagKind

KIND_TITLES = {
    FlagKind.OPT_OUT: "Opt-outs",
    FlagKind.DECEASED: "Deceased",
    FlagKind.GONE_AWAY: "Gone away",
}
_MEANINGS = {
    FlagKind.OPT_OUT: "an opt-out",
    FlagKind.DECEASED: "a death",
    FlagKind.GONE_AWAY: '"gone away"',
}
_ANSWERS = YES_WORDS | NO_WORDS
_VALUES_NAMED = 6
_LONGEST_VALUE_NAMED = 40


@dataclass(frozen=True)
class UnreadColumn:
    """A column whose header names a flag, with the values whose meaning is not known."""

    source: str
    column: str
    values: tuple[str, ...]

    @property
    def kind(self) -> FlagKind:
        """The kind of flag that the header names."""
        return read_header(self.column).kind or FlagKind.OPT_OUT

    def problem(self) -> str:
        """Return a sentence that names the column and the values that cannot be read."""
        named = ", ".join(
            f'"{value[:_LONGEST_VALUE_NAMED]}"' for value in self.values[:_VALUES_NAMED]
        )
        if len(self.values) > _VALUES_NAMED:
            named += " and others"
        return (
            f'The column "{self.column}" of {self.source} looks like a flag, '
            f"but the meaning of these values is not clear: {named}."
        )

    def remedy(self) -> str:
        """Return how to settle the column on the command line and in a job."""
        entry = {
            "source": self.source,
            "column": self.column,
            "values": ["VALUE"],
            "kind": self.kind,
        }
        return (
            f'Give --{self.kind} "{self.column}=VALUE" for each value that means {_MEANINGS[self.kind]}, '
            f'or --opt-out "{self.column}=" if the column holds no flags. '
            f'In a job, add {json.dumps(entry, ensure_ascii=False)} to the "opt_outs" of the export.'
        )


@dataclass(frozen=True)
class FlagSettings:
    """Flags, each with a kind and values, and the columns that the user has yet to explain."""

    flags: tuple[Flag, ...] = ()
    unread: tuple[UnreadColumn, ...] = ()

    def corrected(self, stated: Sequence[Flag], left_out: Collection[str] = ()) -> FlagSettings:
        """Return these guesses as the user's statements change them, less some sources'.

        Guesses about other columns still count, so that a column that is new to a saved job is
        not missed.
        """
        places = dict.fromkeys((flag.source, flag.column) for flag in (*self.flags, *stated))
        unread = {(column.source, column.column): column for column in self.unread}
        flags: list[Flag] = []
        for place in places:
            guesses = [flag for flag in self.flags if (flag.source, flag.column) == place]
            statements = [flag for flag in stated if (flag.source, flag.column) == place]
            if statements:
                was_unread = unread.pop(place, None) is not None
                flags += _corrected_column(guesses, statements, was_unread=was_unread)
            else:
                flags += guesses
        return FlagSettings(
            tuple(flag for flag in flags if flag.source not in left_out),
            tuple(column for column in unread.values() if column.source not in left_out),
        )

    def lines(self) -> list[str]:
        """Return a line for each kind of flag, which names its columns and their values."""
        lines = []
        for kind, title in KIND_TITLES.items():
            named = [
                f"{flag.column}={spelt(flag.values)}" for flag in self.flags if flag.kind is kind
            ]
            lines.append(f"{title}: {', '.join(dict.fromkeys(named)) or 'none found'}")
        return lines

    def check_readable(self) -> None:
        """Refuse to go on while a column that looks like a flag cannot be read."""
        if self.unread:
            questions = [f"{column.problem()} {column.remedy()}" for column in self.unread]
            raise SamewiseError(
                "\n".join([*questions, "The export was not written, so that no flag is lost."])
            )


def _corrected_column(
    guesses: Sequence[Flag], statements: Sequence[Flag], *, was_unread: bool
) -> list[Flag]:
    """Return one column's flags. Stated values replace the guessed ones of their own kind.

    In a column that could not be read, they answer a question, and so add to what was understood.
    """
    stated: dict[str, FlagKind] = {}
    replaced: set[FlagKind] = set()
    for flag in statements:
        if not flag.values:
            replaced.update([flag.kind] if flag.kind else FlagKind)
        for value in flag.values:
            stated[value] = flag.kind or _kind_implied(flag.column, value)

    if ANYTHING in stated:
        replaced.add(read_header(statements[0].column).kind or FlagKind.OPT_OUT)
    if not was_unread:
        replaced.update(stated.values())

    taken = {value.strip().lower() for value in stated}
    if taken & _ANSWERS:
        # A stated yes or no overrules the guess at which of the two raises the flag.
        taken |= _ANSWERS
    flags = []
    for kind in FlagKind:
        values = [value for value, stated_kind in stated.items() if stated_kind is kind]
        for guess in guesses:
            if guess.kind is kind and kind not in replaced:
                values += [value for value in guess.values if value.lower() not in taken]
        if values:
            flags.append(replace(statements[0], values=tuple(values), kind=kind))
    return flags


def _kind_implied(column: str, value: str) -> FlagKind:
    return kind_stated_by(value, terse=True) or read_header(column).kind or FlagKind.OPT_OUT


def spelt(values: Sequence[str]) -> str:
    """Return a flag's values as words for the user."""
    names = {ANYTHING: "anything but blank or No", "": "blank"}
    words = " or ".join(names.get(value, value) for value in values[:_VALUES_NAMED])
    if len(values) > _VALUES_NAMED:
        return f"{words} or {len(values) - _VALUES_NAMED} more"
    return words
