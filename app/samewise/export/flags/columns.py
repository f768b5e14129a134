"""One source's column of flags: what its cells state, and its own words for each fact."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.export.flags import values as vocabulary
from samewise.export.flags.facts import FACTS_OF_KIND, Fact, channels_in, plain_words
from samewise.export.flags.headers import read_header
from samewise.export.flags.values import NO_WORDS, NOTHING_WORDS, YES_WORDS, parts_of
from samewise.export.lining_up import Field, Layout
from samewise.export.spec import ANY_DATE, ANYTHING, Flag, FlagKind
from samewise.standardise.texts import to_bools

BETWEEN_PARTS = "; "
_MAY_HAVE_PARTS = r"[;,|\n]| [-/–] "


class FlagColumn:
    """A column read under its flags, which all name that column and each have a kind."""

    def __init__(self, source: Source, flags: Sequence[Flag]) -> None:
        self.header = read_header(flags[0].column)
        self.cells = TextColumn.encode(source.table[flags[0].column])
        self._words: dict[str, Fact] = {}
        self._anything = Fact.NONE
        self._any_date = Fact.NONE
        for flag in flags:
            for value in flag.values:
                if value == ANYTHING:
                    self._anything |= self._facts_meant(flag.kind, "")
                elif value == ANY_DATE:
                    self._any_date |= self._facts_meant(flag.kind, "")
                else:
                    self._words[value.strip()] = self._facts_meant(flag.kind, value)

        self._parts = {word.lower(): facts for word, facts in self._words.items()}
        self._wholes = dict(self._parts)
        for answers in (YES_WORDS, NO_WORDS):
            for word in answers & self._parts.keys():
                self._wholes = dict.fromkeys(answers, self._parts.pop(word)) | self._wholes

    @cached_property
    def facts(self) -> Ints:
        """The facts that each row states."""
        return self.read(self.cells)

    @cached_property
    def flagged_rows(self) -> Ints:
        """The rows that state anything, those with a general opt-out before those with less."""
        rows = np.flatnonzero(self.facts)
        return rows[np.argsort(-self.facts[rows], kind="stable")]

    @cached_property
    def answered(self) -> Bools:
        """Whether each row says anything in this column."""
        nothing = pc.is_in(vocabulary.lowered(self.cells.values), pa.array(NOTHING_WORDS))
        return ~to_bools(nothing)[self.cells.codes]

    @cached_property
    def capacity(self) -> Fact:
        """All the facts that this column has a way to state."""
        capacity = self._anything | self._any_date
        for facts in self._words.values():
            capacity |= facts
        return capacity

    @cached_property
    def holds_dates(self) -> bool:
        """Whether a flag in this column is a date."""
        if not self._anything:
            return bool(self._any_date)
        dates = vocabulary.are_dates(self.cells.values) | vocabulary.are_null_dates(
            self.cells.values
        )
        return self.header.is_dated or bool(dates.any())

    @cached_property
    def holds_lists(self) -> bool:
        """Whether a cell may hold other things beside a flag, as notes and tags do."""
        if self.header.kind:
            return False
        if self.header.is_list:
            return True
        lists = self.cells.values.filter(pc.match_substring_regex(self.cells.values, "[;|]"))
        items = parts_of(BETWEEN_PARTS.join(lists.to_pylist()))
        return any(item.lower() not in self._parts for item in items)

    def read(self, cells: TextColumn) -> Ints:
        """Return the facts that each of some cells would state in this column."""
        texts = vocabulary.lowered(cells.values)
        # A text that is no flag's value finds the 0 at the end.
        places = pc.index_in(texts, pa.array(self._wholes, pa.string())).fill_null(
            len(self._wholes)
        )
        facts = np.array([*self._wholes.values(), 0], np.int16)[places.to_numpy()]

        if self._parts:
            listing = np.flatnonzero(to_bools(pc.match_substring_regex(texts, _MAY_HAVE_PARTS)))
            for place, text in zip(listing, texts.take(listing).to_pylist(), strict=True):
                for part in parts_of(text):
                    facts[place] |= self._parts.get(part, 0)
        if self._any_date:
            facts[vocabulary.are_dates(texts, promised=self.header.is_dated)] |= self._any_date
        if self._anything:
            facts[(facts == 0) & ~vocabulary.are_clear(texts)] = self._anything
        return facts[cells.codes]

    def quoted(self, rows: Ints, kind: Fact) -> pa.StringArray:
        """Return the cells of some rows, each cut down to the parts that state one kind of flag."""

        def cut_down(text: str) -> str:
            parts = [
                part for part in parts_of(text) if self._parts.get(part.lower(), Fact.NONE) & kind
            ]
            return BETWEEN_PARTS.join(parts) or text

        cells = self.cells.take(rows)
        if not self._parts:
            return cells.decode()
        return pa.array(map(cut_down, cells.values.to_pylist()), pa.string()).take(cells.codes)

    def word_for(self, fact: Fact, stated: Fact) -> str | None:
        """Return this column's word for one of the `stated` facts, or None if it has none.

        The best word says least that was not stated, and then most that was. A word with a date
        in it is about one person, and serves for nobody else.
        """
        words = [
            word for word, facts in self._words.items() if facts & fact and not _has_date(word)
        ]
        if words:
            return min(
                words,
                key=lambda word: (
                    len(self._words[word] & ~stated),
                    -len(self._words[word]),
                    not word,
                ),
            )
        if self._anything & fact and not self.holds_dates:
            return "Y"
        return None

    def _facts_meant(self, kind: FlagKind | None, value: str) -> Fact:
        if kind in (FlagKind.DECEASED, FlagKind.GONE_AWAY):
            return FACTS_OF_KIND[kind]
        # In "Yes - by phone", the channel is how the answer came.
        if vocabulary.answer_of(value):
            return self.header.channels
        return channels_in(plain_words(value)) or self.header.channels


def _has_date(word: str) -> bool:
    """Tell whether a status word carries a date, as "Deceased 2019" does."""
    return any(map(str.isalpha, word)) and sum(map(str.isdigit, word)) > 1 and " " in word


@dataclass(frozen=True, eq=False)
class PlacedColumn:
    """A flag column, with its field and the place and first row of its source."""

    column: FlagColumn
    field: Field
    source: int
    start: int


def place_column(layout: Layout, flags: Sequence[Flag]) -> PlacedColumn:
    """Find the column that some flags name, and read it."""
    name = flags[0].column
    for place, source in enumerate(layout.records.sources):
        if source.name == flags[0].source and name in source.table.column_names:
            start = int(layout.records.starts[place])
            return PlacedColumn(
                FlagColumn(source, flags), layout.field_of(source.name, name), place, start
            )
    raise SamewiseError(
        f'The flag column "{name}" of {flags[0].source} is missing, so opt-outs could be lost. '
        "Restore the column, or confirm the flag columns again."
    )


def facts_by_row(layout: Layout, columns: Sequence[PlacedColumn]) -> Ints:
    """Return what each row of the layout states in any of the columns."""
    facts = np.zeros(len(layout.records), np.int16)
    for placed in columns:
        facts[placed.start : placed.start + len(placed.column.facts)] |= placed.column.facts
    return facts
