"""One column's values, while the user says what each of them means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set
from functools import cached_property

import pyarrow as pa

from samewise.core.records import Source
from samewise.export.flags.bits import BITS_OF_KIND
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.dates import are_dates
from samewise.export.flags.guessing import counted_values
from samewise.export.flags.headers import read_header
from samewise.export.flags.settings import FlagSettings
from samewise.export.flags.values import NO_WORDS, YES_WORDS, parts_of
from samewise.export.spec import ANY_DATE, ANYTHING, Flag, FlagKind

_MOST_VALUES_LISTED = 60


class ColumnEditor:
    """This holds the meanings of a column's values, starting from the settings in force.

    `unanswered` lists the values whose meaning the user still has to give.
    """

    def __init__(self, source: Source, column: str, settings: FlagSettings) -> None:
        self.source = source
        self.column = column
        self.changed = False

        self._kinds: dict[str, FlagKind | None] = {}
        for flag in settings.flags:
            if flag.source == source.name and flag.column == column:
                self._kinds |= dict.fromkeys(flag.values, flag.kind)

        self.unanswered: list[str] = []
        for unread in settings.unread:
            if unread.source == source.name and unread.column == column:
                self.unanswered = list(unread.values[:_MOST_VALUES_LISTED])

    @cached_property
    def counts(self) -> dict[str, int | None]:
        """The values to list, each with its number of rows if it is among the common ones."""
        common = self._common_values()
        listed = [*self.unanswered, *common, *self._kinds, ANYTHING]
        return {value: common.get(value) for value in listed}

    def flags(self) -> list[Flag]:
        """Return the column's flags, one for each kind that it holds."""
        flags = []
        for kind in FlagKind:
            values = [value for value, meaning in self._kinds.items() if meaning is kind]
            if values:
                # A blank goes last, since the first value is the one that is written.
                values.sort(key=lambda value: not value)
                flags.append(Flag(self.source.name, self.column, tuple(values), kind))
        return flags

    def statements(self) -> list[Flag]:
        """Return flags for an export that set the guesses aside and state these meanings."""
        no_guesses = Flag(self.source.name, self.column, ())
        return [no_guesses, *self.flags()]

    def meanings(self) -> dict[str, FlagKind | None]:
        """Return the kind of flag that each listed value raises, as an export will read it."""
        meanings = {value: self._kinds.get(value) for value in self.counts}
        flags = self.flags()
        if not flags:
            return meanings

        # A value may raise a flag without being named, as "TRUE" does once "Y" has been.
        listed = Source.of_rows(self.source.name, [self.column], [[value] for value in meanings])
        for value, bits in zip(self.counts, FlagColumn(listed, flags).bits.tolist(), strict=True):
            if meanings[value] is None and value != ANYTHING:
                meanings[value] = _kind_of(bits)
        return meanings

    def choose(self, value: str, kind: FlagKind | None) -> None:
        """Give a value a meaning, which the other words for the same answer then share."""
        synonyms = _synonyms(value)
        for other in self._kinds:
            if other.lower() in synonyms:
                self._kinds[other] = kind
        self._kinds[value] = kind

        if value == ANYTHING:
            self.unanswered = []
        else:
            self.unanswered = [other for other in self.unanswered if other.lower() not in synonyms]
        self.changed = True

    def clear(self) -> None:
        """Say that the column holds no flags."""
        self._kinds = {}
        self.unanswered = []
        self.changed = True

    def _common_values(self) -> Counter[str]:
        """Count the commonest values. All dates count as one, and a list counts for each item."""
        header = read_header(self.column)
        distinct, counts = counted_values(self.source, self.column)
        is_date = are_dates(distinct, expected=header.is_dated)

        common: Counter[str] = Counter()
        if is_date.any():
            common[ANY_DATE] = int(counts.to_numpy()[is_date].sum())

        values = distinct.filter(pa.array(~is_date))[:_MOST_VALUES_LISTED].to_pylist()
        value_counts = counts.to_numpy()[~is_date][:_MOST_VALUES_LISTED].tolist()
        for value, count in zip(values, value_counts, strict=True):
            if header.kind or not value:
                common[value] += count
            else:
                common.update(dict.fromkeys(parts_of(value), count))
        return common


def _kind_of(bits: int) -> FlagKind | None:
    for kind in FlagKind:
        if bits & BITS_OF_KIND[kind]:
            return kind
    return None


def _synonyms(value: str) -> Set[str]:
    """Return, in lower case, the value and any other words that give the same answer."""
    for words in (YES_WORDS, NO_WORDS):
        if value.lower() in words:
            return words
    return {value.lower()}
