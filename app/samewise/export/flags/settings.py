"""The flags in force for an export: the guesses, with the user's corrections."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from samewise.core.errors import SamewiseError
from samewise.export.flags.bits import FlagBits
from samewise.export.flags.headers import read_header
from samewise.export.flags.permissions import header_above
from samewise.export.flags.values import NO_WORDS, YES_WORDS, kind_stated_by
from samewise.export.spec import ANYTHING, Flag, FlagKind

KIND_TITLES = {
    FlagKind.OPT_OUT: "Opt-outs",
    FlagKind.DECEASED: "Deceased",
    FlagKind.GONE_AWAY: "Gone away",
}
_KIND_PHRASES = {
    FlagKind.OPT_OUT: "an opt-out",
    FlagKind.DECEASED: "a death",
    FlagKind.GONE_AWAY: '"gone away"',
}
_SPECIAL_VALUE_NAMES = {ANYTHING: "anything but blank or No", "": "blank"}
_ANSWERS = YES_WORDS | NO_WORDS
_MOST_VALUES_NAMED = 6
_LONGEST_VALUE_NAMED = 40


@dataclass(frozen=True)
class UnreadColumn:
    """This is a column whose header names a flag, with the values whose meaning is not known."""

    source: str
    column: str
    values: tuple[str, ...]

    @property
    def kind(self) -> FlagKind:
        """The kind of flag that the header names."""
        return _kind_of_header(self.column)

    def problem(self) -> str:
        """Return a sentence that names the column and the values that cannot be read."""
        first_values = self.values[:_MOST_VALUES_NAMED]
        named = ", ".join(f'"{value[:_LONGEST_VALUE_NAMED]}"' for value in first_values)
        if len(self.values) > _MOST_VALUES_NAMED:
            named += " and others"
        return (
            f'The column "{self.column}" of {self.source} looks like a flag, '
            f"but the meaning of these values is not clear: {named}."
        )

    def remedy(self) -> str:
        """Return sentences on how to explain the column, on the command line and in a job."""
        entry = {
            "source": self.source,
            "column": self.column,
            "values": ["VALUE"],
            "kind": self.kind,
        }
        entry_text = json.dumps(entry, ensure_ascii=False)
        return (
            f'Give --{self.kind} "{self.column}=VALUE" for each value that means '
            f"{_KIND_PHRASES[self.kind]}, "
            f'or --opt-out "{self.column}=" if the column holds no flags. '
            f'In a job, add {entry_text} to the "opt_outs" of the export.'
        )


@dataclass(frozen=True)
class FlagSettings:
    """These are flags, each with a kind and values, and the columns still to be explained."""

    flags: tuple[Flag, ...] = ()
    unread: tuple[UnreadColumn, ...] = ()
    others_deaths: tuple[tuple[str, str], ...] = ()
    """The source and name of each column of deaths that was taken to be about a pet or the like."""

    def corrected(self, stated: Sequence[Flag], left_out: Collection[str] = ()) -> FlagSettings:
        """Return these guesses as the user's statements change them, without the sources left out.

        Guesses about other columns still count, so that a column that is new to a saved job is
        not missed.
        """
        columns = dict.fromkeys((flag.source, flag.column) for flag in (*self.flags, *stated))
        unread = {(column.source, column.column): column for column in self.unread}

        flags: list[Flag] = []
        for column in columns:
            guesses = [flag for flag in self.flags if (flag.source, flag.column) == column]
            statements = [flag for flag in stated if (flag.source, flag.column) == column]
            if statements:
                was_unread = unread.pop(column, None) is not None
                flags += _corrected_column(guesses, statements, was_unread=was_unread)
            else:
                flags += guesses

        return FlagSettings(
            tuple(flag for flag in flags if flag.source not in left_out),
            tuple(column for column in unread.values() if column.source not in left_out),
            tuple(
                (source, column)
                for source, column in self.others_deaths
                if source not in left_out and (source, column) not in columns
            ),
        )

    def lines(self) -> list[str]:
        """Return a line for each kind of flag, which names its columns and their values."""
        lines = []
        for kind, title in KIND_TITLES.items():
            described = [_describe_flag(flag) for flag in self.flags if flag.kind is kind]
            listing = ", ".join(dict.fromkeys(described)) or "none found"
            lines.append(f"{title}: {listing}")
        return lines + self.others_deaths_lines()

    def others_deaths_lines(self) -> list[str]:
        """Return a sentence for each column of deaths that was not counted as the rows' own."""
        return [
            f'"{column}" seems to be about an animal or someone else, so it is not counted.'
            for column in dict.fromkeys(column for _, column in self.others_deaths)
        ]

    def check_readable(self) -> None:
        """Refuse to go on while a column that looks like a flag cannot be read."""
        if not self.unread:
            return
        lines = [f"{column.problem()} {column.remedy()}" for column in self.unread]
        lines.append("The export was not written, so that no flag is lost.")
        raise SamewiseError("\n".join(lines))


def describe_values(values: Sequence[str]) -> str:
    """Return a flag's values as words for the user."""
    names = [_SPECIAL_VALUE_NAMES.get(value, value) for value in values[:_MOST_VALUES_NAMED]]
    if len(values) > _MOST_VALUES_NAMED:
        names.append(f"{len(values) - _MOST_VALUES_NAMED} more")
    return " or ".join(names)


def _describe_flag(flag: Flag) -> str:
    description = f"{flag.column}={describe_values(flag.values)}"
    scope = header_above(flag.column, flag.values).scope
    if flag.kind is FlagKind.OPT_OUT and scope & FlagBits.OWN_COLUMN_ONLY:
        description += " (this column only)"
    return description


def _corrected_column(
    guesses: Sequence[Flag], statements: Sequence[Flag], *, was_unread: bool
) -> list[Flag]:
    """Return one column's flags. Stated values replace the guessed ones of their own kind.

    In a column that could not be read, they answer a question, and so add to what was understood.
    """
    stated = _stated_kinds(statements)
    replaced_kinds = _kinds_denied(statements)
    if ANYTHING in stated:
        replaced_kinds.add(_kind_of_header(statements[0].column))
    if not was_unread:
        replaced_kinds.update(stated.values())

    overruled = {value.strip().lower() for value in stated}
    if overruled & _ANSWERS:
        # A stated yes or no overrules the guess at which of the two raises the flag.
        overruled |= _ANSWERS

    flags = []
    for kind in FlagKind:
        values = [value for value, stated_kind in stated.items() if stated_kind is kind]
        for guess in guesses:
            if guess.kind is kind and kind not in replaced_kinds:
                values += [value for value in guess.values if value.lower() not in overruled]
        if values:
            flags.append(replace(statements[0], values=tuple(values), kind=kind))
    return flags


def _stated_kinds(statements: Sequence[Flag]) -> dict[str, FlagKind]:
    """Return the kind of each stated value: its flag's, or else its own, or else its header's."""
    kinds = {}
    for flag in statements:
        for value in flag.values:
            kind = flag.kind or kind_stated_by(value, terse=True)
            kinds[value] = kind or _kind_of_header(flag.column)
    return kinds


def _kinds_denied(statements: Sequence[Flag]) -> set[FlagKind]:
    """Return the kinds that the column is said not to hold, by statements that have no values."""
    denied: set[FlagKind] = set()
    for flag in statements:
        if flag.values:
            continue
        if flag.kind is None:
            return set(FlagKind)
        denied.add(flag.kind)
    return denied


def _kind_of_header(column: str) -> FlagKind:
    return read_header(column).kind or FlagKind.OPT_OUT
