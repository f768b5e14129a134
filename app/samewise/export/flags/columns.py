"""One source's column of flags: what its cells state, and its own words for each flag."""

from __future__ import annotations

import re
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
from samewise.export.flags.bits import BITS_OF_KIND, BITS_TYPE, FlagBits
from samewise.export.flags.dates import are_dates, are_null_dates, lowered
from samewise.export.flags.email_lists import is_email_list, speaks_of_subscribing
from samewise.export.flags.headers import Header
from samewise.export.flags.names import NOTED_IN_NAME, noted_deaths
from samewise.export.flags.parties import Parties
from samewise.export.flags.permissions import header_above
from samewise.export.flags.subjects import channels_in, is_about_contact, known_subject, subject_of
from samewise.export.flags.values import (
    NO_WORDS,
    NOTHING_WORDS,
    YES_WORDS,
    answer_of,
    are_clear,
    kind_stated_by,
    parts_of,
)
from samewise.export.flags.words import plain_words
from samewise.export.lining_up import Field, Layout
from samewise.export.spec import ANY_DATE, ANYTHING, Flag, FlagKind
from samewise.standardise.texts import to_bools

BETWEEN_PARTS = "; "
_MAY_HAVE_PARTS = r"[;,|\n]| [-/–] "
# A value names its own subject in "Opted out of pension" and "No raffles".
_NAMES_A_SUBJECT = re.compile(r"\bout of\b|^(?:no|stop|do not) ")


class FlagColumn:
    """This reads a column under its flags, which all name that column and each have a kind."""

    def __init__(self, source: Source, flags: Sequence[Flag]) -> None:
        self._source = source
        self._name = flags[0].column
        self.header = header_above(self._name, [value for flag in flags for value in flag.values])

        # These hold the bits that are raised by each word, and by each special value.
        self._words: dict[str, FlagBits] = {}
        self._anything = FlagBits.NONE
        self._any_date = FlagBits.NONE
        self._noted_in_name = FlagBits.NONE
        for flag in flags:
            for value in flag.values:
                self._add_value(flag.kind, value)

        # A word may be one item of a cell's list, but a yes or a no must fill its cell.
        self._parts = {word.lower(): bits for word, bits in self._words.items()}
        self._whole_cells = dict(self._parts)
        for answers in (YES_WORDS, NO_WORDS):
            for word in answers & self._parts.keys():
                # One word for yes, or for no, stands for all the others.
                synonyms = dict.fromkeys(answers, self._parts.pop(word))
                self._whole_cells = synonyms | self._whole_cells

    @property
    def is_name(self) -> bool:
        """Whether the column is part of a name, in which deaths are noted."""
        return bool(self._noted_in_name)

    @cached_property
    def is_in_email_list(self) -> bool:
        """Whether the column's source is used only to send email."""
        return is_email_list(self._source)

    @cached_property
    def bits(self) -> Ints:
        """The `FlagBits` that each row states."""
        bits = np.zeros(len(self._source), BITS_TYPE)
        if self._noted_in_name:
            bits[noted_deaths(self._source, self._name)] = self._noted_in_name
        if self._words or self._anything or self._any_date:
            bits |= self.read(self._cells)
        return bits

    @cached_property
    def flagged_rows(self) -> Ints:
        """The rows that state anything, those with a general opt-out before those with less."""
        rows = np.flatnonzero(self.bits)
        return rows[np.argsort(-self.bits[rows], kind="stable")]

    @cached_property
    def answered(self) -> Bools:
        """Whether each row says anything in this column."""
        says_nothing = to_bools(pc.is_in(lowered(self._cells.values), pa.array(NOTHING_WORDS)))
        return ~says_nothing[self._cells.codes]

    @cached_property
    def possible_bits(self) -> FlagBits:
        """All the bits that this column has a way to state."""
        possible = self._anything | self._any_date | self._noted_in_name
        for bits in self._words.values():
            possible |= bits
        return possible

    @cached_property
    def holds_dates(self) -> bool:
        """Whether a flag in this column is a date."""
        if not self._anything:
            return bool(self._any_date)
        values = self._cells.values
        return self.header.is_dated or bool(np.any(are_dates(values) | are_null_dates(values)))

    @cached_property
    def holds_lists(self) -> bool:
        """Whether a cell may hold other things beside a flag, as notes and tags do."""
        if self.header.kind:
            return False
        if self.header.is_list:
            return True

        values = self._cells.values
        lists = values.filter(pc.match_substring_regex(values, "[;|]"))
        items = parts_of(BETWEEN_PARTS.join(lists.to_pylist()))
        return any(item.lower() not in self._parts for item in items)

    def read(self, cells: TextColumn) -> Ints:
        """Return the bits that each of some cells would state in this column."""
        texts = lowered(cells.values)

        # A text that is no flag's value is sent one place past the last, where it finds a 0.
        places = pc.index_in(texts, pa.array(self._whole_cells, pa.string()))
        places = places.fill_null(len(self._whole_cells))
        bits = np.array([*self._whole_cells.values(), 0], BITS_TYPE)[places.to_numpy()]

        if self._parts:
            lists = np.flatnonzero(to_bools(pc.match_substring_regex(texts, _MAY_HAVE_PARTS)))
            for place, text in zip(lists, texts.take(lists).to_pylist(), strict=True):
                for part in parts_of(text):
                    bits[place] |= self._parts.get(part, 0)
        if self._any_date:
            bits[are_dates(texts, expected=self.header.is_dated)] |= self._any_date
        if self._anything:
            bits[(bits == 0) & ~are_clear(texts)] = self._anything
        return bits[cells.codes]

    def quote(self, rows: Ints, wanted: FlagBits) -> pa.StringArray:
        """Return the cells of some rows, each cut down to the parts that state the wanted bits."""

        def states_wanted(part: str) -> bool:
            return bool(self._parts.get(part.lower(), FlagBits.NONE) & wanted)

        def cut_down(text: str) -> str:
            return BETWEEN_PARTS.join(filter(states_wanted, parts_of(text))) or text

        if not self._parts:
            return self._source.table[self._name].take(rows).combine_chunks()
        cells = self._cells.take(rows)
        return pa.array(map(cut_down, cells.values.to_pylist()), pa.string()).take(cells.codes)

    def word_for(self, bit: FlagBits, stated: FlagBits) -> str | None:
        """Return this column's word for one of the `stated` bits, or None if it has none.

        The best word says least that was not stated, and then most that was. A word with a date
        in it is about one person, and serves for nobody else.
        """

        def drawbacks(word: str) -> tuple[int, int, bool]:
            bits = self._words[word]
            return len(bits & ~stated), -len(bits), not word

        words = [word for word, bits in self._words.items() if bits & bit and not _has_date(word)]
        if words:
            return min(words, key=drawbacks)
        if self._anything & bit and not self.holds_dates:
            return "Y"
        return None

    def subjects_named(self, bit: FlagBits) -> list[str]:
        """Return the words for a bit that each name their own subject, as "No raffles" does."""
        if bit not in FlagBits.OWN_COLUMN_ONLY or bit in self.header.scope:
            return []
        return [word for word, bits in self._words.items() if bit in bits and _names_subject(word)]

    def is_same_person_as(self, other: FlagColumn) -> bool:
        """Return whether this and another column of its source plainly describe one person."""
        if self.is_name:
            return True
        return Parties(self._source).are_one_persons(self._name, other._name)

    def rows_with(self, word: str) -> Ints:
        """Return the flagged rows whose cells hold a word."""
        has_word = to_bools(pc.match_substring(self._cells.values, word, ignore_case=True))
        return self.flagged_rows[has_word[self._cells.codes[self.flagged_rows]]]

    @cached_property
    def _cells(self) -> TextColumn:
        return TextColumn.encode(self._source.table[self._name])

    def _add_value(self, kind: FlagKind | None, value: str) -> None:
        if value == ANYTHING:
            self._anything |= self._bits_of(kind, "")
        elif value == ANY_DATE:
            self._any_date |= self._bits_of(kind, "")
        elif value == NOTED_IN_NAME:
            self._noted_in_name |= self._bits_of(kind, "")
        else:
            self._words[value.strip()] = self._bits_of(kind, value)

    def _bits_of(self, kind: FlagKind | None, value: str) -> FlagBits:
        """Return the bits that a value raises. To leave an email list refuses only email."""
        bits = _bits_meant(self.header, kind, value)
        words = f"{self.header.words} {plain_words(value)}"
        if bits == FlagBits.ANY_CONTACT and speaks_of_subscribing(words) and self.is_in_email_list:
            return FlagBits.EMAIL
        return bits


def _bits_meant(header: Header, kind: FlagKind | None, value: str) -> FlagBits:
    """Return the bits that a flag's value raises under a header."""
    if kind in (FlagKind.DECEASED, FlagKind.GONE_AWAY):
        return BITS_OF_KIND[kind]
    # An answer names no channel of its own. In "Yes - by phone", that is how the answer came.
    if header.scope & FlagBits.OWN_COLUMN_ONLY or answer_of(value):
        return header.scope

    words = plain_words(value)
    subject = FlagBits.NONE
    if kind_stated_by(value, terse=True):
        subject = _subject_of_status(header, words)
    return subject or channels_in(words) or header.scope


def _subject_of_status(header: Header, words: str) -> FlagBits:
    """Return the bit for what a value such as "Opted out" refuses, or NONE if that is contact."""
    if _names_subject(words):
        return subject_of(words)
    if is_about_contact(words):
        return known_subject(header.words)
    return subject_of(header.words)


def _names_subject(value: str) -> bool:
    return bool(_NAMES_A_SUBJECT.search(plain_words(value)))


def _has_date(word: str) -> bool:
    """Return whether a status word carries a date, as "Deceased 2019" does."""
    has_letters = any(letter.isalpha() for letter in word)
    digits = sum(letter.isdigit() for letter in word)
    return has_letters and digits > 1 and " " in word


@dataclass(frozen=True, eq=False)
class PlacedColumn:
    """This is a flag column with its place in a layout.

    `source` is the index of its source, and `start` is that source's first row in the layout.
    """

    column: FlagColumn
    field: Field
    source: int
    start: int


def place_column(layout: Layout, flags: Sequence[Flag]) -> PlacedColumn:
    """Find the column that some flags name, and read it."""
    source_name = flags[0].source
    column_name = flags[0].column
    for index, source in enumerate(layout.records.sources):
        if source.name == source_name and column_name in source.table.column_names:
            field = layout.field_of(source_name, column_name)
            start = int(layout.records.starts[index])
            return PlacedColumn(FlagColumn(source, flags), field, index, start)

    raise SamewiseError(
        f'The flag column "{column_name}" of {source_name} is missing, so opt-outs could be lost. '
        "Restore the column, or confirm the flag columns again."
    )


def bits_by_row(layout: Layout, columns: Sequence[PlacedColumn]) -> Ints:
    """Return the bits that each row of the layout states in any of the columns."""
    bits = np.zeros(len(layout.records), BITS_TYPE)
    for placed in columns:
        end = placed.start + len(placed.column.bits)
        bits[placed.start : end] |= placed.column.bits
    return bits
