"""One column's values, while the user says what each of them means."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

import pyarrow as pa

from samewise.core.records import Source
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.facts import FACTS_OF_KIND
from samewise.export.flags.guessing import counted_values
from samewise.export.flags.headers import read_header
from samewise.export.flags.settings import FlagSettings
from samewise.export.flags.values import NO_WORDS, YES_WORDS, are_dates, parts_of
from samewise.export.spec import ANY_DATE, ANYTHING, Flag, FlagKind

_MOST_VALUES_LISTED = 60


class ColumnEditor:
    """The meanings of a column's values, starting from the settings in force."""

    def __init__(self, source: Source, column: str, settings: FlagSettings) -> None:
        self.source = source
        self.column = column
        self.changed = False
        self.unanswered: list[str] = []
        self._kinds: dict[str, FlagKind | None] = {}
        for flag in settings.flags:
            if (flag.source, flag.column) == (source.name, column):
                self._kinds |= dict.fromkeys(flag.values, flag.kind)
        for unread in settings.unread:
            if (unread.source, unread.column) == (source.name, column):
                self.unanswered = list(unread.values[:_MOST_VALUES_LISTED])

    @cached_property
    def counts(self) -> dict[str, int | None]:
        """The values to list, each with its number of rows if it is among the common ones."""
        header = read_header(self.column)
        distinct, counts = counted_values(self.source, self.column)
        dated = are_dates(distinct, promised=header.is_dated)
        found: Counter[str] = Counter()
        if dated.any():
            found[ANY_DATE] = int(counts.to_numpy()[dated].sum())

        others = distinct.filter(pa.array(~dated))[:_MOST_VALUES_LISTED].to_pylist()
        other_counts = counts.to_numpy()[~dated][:_MOST_VALUES_LISTED].tolist()
        for value, count in zip(others, other_counts, strict=True):
            parts = [value] if header.kind or not value else parts_of(value)
            found.update(dict.fromkeys(parts, count))
        return {
            value: found.get(value) for value in (*self.unanswered, *found, *self._kinds, ANYTHING)
        }

    def flags(self) -> list[Flag]:
        """Return the column's flags, one for each kind that it holds."""
        flags = []
        for kind in FlagKind:
            values = [value for value, meant in self._kinds.items() if meant is kind]
            if values:
                # A blank goes last, since the first value is the one that is written.
                values.sort(key=lambda value: not value)
                flags.append(Flag(self.source.name, self.column, tuple(values), kind))
        return flags

    def statements(self) -> list[Flag]:
        """Return flags for an export that set the guesses aside and state these meanings."""
        return [Flag(self.source.name, self.column, ()), *self.flags()]

    def meanings(self) -> dict[str, FlagKind | None]:
        """Return the kind of flag that each listed value raises, as an export will read it."""
        meanings = {value: self._kinds.get(value) for value in self.counts}
        flags = self.flags()
        if not flags:
            return meanings

        listed = Source.of_rows(self.source.name, [self.column], [[value] for value in meanings])
        for value, facts in zip(self.counts, FlagColumn(listed, flags).facts.tolist(), strict=True):
            if meanings[value] is None and value != ANYTHING:
                meanings[value] = next(
                    (kind for kind in FlagKind if facts & FACTS_OF_KIND[kind]), None
                )
        return meanings

    def choose(self, value: str, kind: FlagKind | None) -> None:
        """Give a value a meaning, which the other words for the same answer then share."""
        alike = next(
            (words for words in (YES_WORDS, NO_WORDS) if value.lower() in words), {value.lower()}
        )
        for other in self._kinds:
            if other.lower() in alike:
                self._kinds[other] = kind
        self._kinds[value] = kind
        self.unanswered = [
            other for other in self.unanswered if other.lower() not in alike and value != ANYTHING
        ]
        self.changed = True

    def clear(self) -> None:
        """Say that the column holds no flags."""
        self._kinds = {}
        self.unanswered = []
        self.changed = True
