"""Writing flags into one field of the kept rows, in that field's own words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.export.flags.columns import BETWEEN_PARTS, PlacedColumn, facts_by_row
from samewise.export.flags.facts import Fact
from samewise.export.flags.speakers import Speakers
from samewise.export.flags.values import are_dates
from samewise.export.lining_up import Field, Layout
from samewise.export.merging.merged_rows import COMBINED, OPTED_OUT, OVERRIDDEN


class ReceivingField:
    """One field of the kept rows, while it receives flags."""

    def __init__(
        self, layout: Layout, field: Field, placed: Sequence[PlacedColumn], speakers: Speakers
    ) -> None:
        self._layout = layout
        self._field = field
        self._speakers = speakers
        self._merged = speakers.merged
        self._everywhere = placed
        self._own = {column.source: column for column in placed if column.field is field}

    def take_back_borrowed_values(self) -> None:
        """Restore the kept row's own value where a rule took a flag, or another person's value."""
        kept = self._merged.kept
        people = self._speakers.people
        doors = self._speakers.doors
        origins = self._merged.origins(self._field.name)
        held = self._held_facts()

        borrowed = (origins >= 0) & (origins != kept)
        wrong = borrowed & ((held > 0) | (people[np.maximum(origins, 0)] != people[kept]))
        if any(placed.column.holds_lists for placed in self._own.values()):
            wrong |= (origins == COMBINED) & (
                held & Fact.ABOUT_ONE_PERSON & ~self._stated[kept] > 0
            )
        elif self._own:
            wrong |= origins == COMBINED
        self._copy_cells(np.flatnonzero(wrong), kept)

        # The kept row's "gone away" is about an address that its golden record does not have.
        address_rows = self._speakers.address_rows
        moved = (doors[address_rows] != doors[kept]) & (origins != OVERRIDDEN)
        moved &= self._held_facts() & Fact.GONE_AWAY > 0
        same_person = people[address_rows] == people[kept]
        self._copy_cells(np.flatnonzero(moved & same_person), address_rows)
        emptied = np.flatnonzero(moved & ~same_person)
        self._merged.put(self._field.name, emptied, pa.repeat("", len(emptied)), OPTED_OUT)

    def receive_flags(self) -> None:
        """Write each fact that is due and not yet stated, preferring this field's own rows."""
        held = self._held_facts()
        givers = [
            *self._own.values(),
            *(placed for placed in self._everywhere if placed.field is not self._field),
        ]
        for giver in givers:
            for fact in self._facts_taken_from(giver):
                rows = self._rows_that_give(giver, fact)
                if not len(rows):
                    continue
                places, firsts = self._speakers.find(fact, rows + giver.start)
                lacking = held[places] & fact == 0
                places = places[lacking]
                rows = rows[firsts[lacking]]
                for receiver, chosen in self._by_receiver(places, giver):
                    self._write(receiver, giver, fact, places[chosen], rows[chosen], held)

    def _facts_taken_from(self, giver: PlacedColumn) -> Fact:
        """Return the facts of a column that belong in this field."""
        offered = giver.column.capacity
        if giver.field is self._field:
            return offered

        taken = Fact.NONE
        for placed in self._own.values():
            taken |= offered & placed.column.capacity
            if placed.column.header.is_register and giver.source in self._own:
                return Fact.NONE
        return taken

    def _rows_that_give(self, giver: PlacedColumn, fact: Fact) -> Ints:
        """Return the rows of a column's source that give this field a fact, broadest first."""
        facts = giver.column.facts
        rows = giver.column.flagged_rows
        rows = rows[facts[rows] & fact > 0]
        beside = self._own.get(giver.source)
        if giver.field is self._field or beside is None:
            return rows

        # These rows have this field too. A kept row's own cells stay as they are, and an opt-out
        # speaks for the field only if it covers it and the row left the field empty.
        rows = rows[~self._speakers.is_kept[rows + giver.start]]
        if fact & Fact.ABOUT_ONE_PERSON:
            return rows
        covers = beside.column.capacity & Fact.ANY_OPT_OUT & ~facts[rows] == 0
        return rows[covers & ~beside.column.answered[rows]]

    def _by_receiver(self, places: Ints, giver: PlacedColumn) -> list[tuple[PlacedColumn, Bools]]:
        """Divide kept rows by the column whose words they use: their own source's if possible."""
        sources = self._speakers.kept_sources[places]
        fallback = giver if giver.field is self._field else next(iter(self._own.values()))
        sources = np.where(np.isin(sources, list(self._own)), sources, fallback.source)
        return [
            (placed, sources == source) for source, placed in self._own.items() if source in sources
        ]

    def _write(
        self,
        receiver: PlacedColumn,
        giver: PlacedColumn,
        fact: Fact,
        places: Ints,
        rows: Ints,
        held: Ints,
    ) -> None:
        """Write one fact of the giver's rows at their kept rows' places, and update `held`."""
        texts = self._wording(receiver, giver, fact, rows)
        worded = np.flatnonzero(texts.is_valid())
        places = places[worded]
        texts = texts.take(worded)
        written = self._read(texts) | fact

        # A cell keeps what the new words do not say: a flag of another kind, or a list's items.
        before = self._merged.table[self._field.name].take(places).combine_chunks()
        keeps = held[places] & ~written > 0
        if receiver.column.holds_lists:
            keeps |= pc.utf8_length(pc.utf8_trim_whitespace(before)).to_numpy() > 0
        texts = pc.if_else(keeps, pc.binary_join_element_wise(before, texts, BETWEEN_PARTS), texts)
        self._merged.put(self._field.name, places, texts, OPTED_OUT)
        held[places] |= written

    def _wording(
        self, receiver: PlacedColumn, giver: PlacedColumn, fact: Fact, rows: Ints
    ) -> pa.StringArray:
        """Return the receiver's words for what each row states, or null where it has none."""
        kind = fact if fact & Fact.ABOUT_ONE_PERSON else Fact.ANY_OPT_OUT
        quoted = giver.column.quoted(rows, kind)
        if receiver is giver:
            return quoted

        stated, codes = np.unique(giver.column.facts[rows], return_inverse=True)
        words = [self._word(receiver, giver, fact, Fact(int(facts))) for facts in stated]
        texts = pa.array(words, pa.string()).take(codes)
        if receiver.column.holds_dates:
            texts = pc.if_else(are_dates(quoted), quoted, texts)
        if giver.field is self._field:
            # No other field holds this flag, so foreign words are better than none.
            texts = pc.coalesce(texts, quoted)
        return texts

    def _word(
        self, receiver: PlacedColumn, giver: PlacedColumn, fact: Fact, stated: Fact
    ) -> str | None:
        """Return the receiver's word for a fact, unless it says too much and is not needed.

        An opt-out from email reaches "Do not contact" only where that is its source's one way to
        record it.
        """
        word = receiver.column.word_for(fact, stated)
        is_general = Fact.ANY_CONTACT in receiver.column.capacity
        if (
            giver.field is self._field
            or not is_general
            or Fact.ANY_CONTACT in stated
            or fact & Fact.ABOUT_ONE_PERSON
        ):
            return word
        for placed in self._everywhere:
            capacity = placed.column.capacity
            if (
                placed.source == receiver.source
                and fact in capacity
                and Fact.ANY_CONTACT not in capacity
            ):
                return None
        return word

    @cached_property
    def _stated(self) -> Ints:
        return facts_by_row(self._layout, list(self._own.values()))

    def _held_facts(self) -> Ints:
        """Return what each kept row now states here. A cell is read as its own source means it."""
        origins = self._merged.origins(self._field.name)
        held = self._stated[np.maximum(origins, 0)]
        changed = np.flatnonzero(origins < 0)
        held[changed] = self._read(self._merged.table[self._field.name].take(changed))
        return held

    def _read(self, texts: pa.Array | pa.ChunkedArray) -> Ints:
        cells = TextColumn.encode(texts)
        facts = np.zeros(len(cells), np.int16)
        for placed in self._own.values():
            facts |= placed.column.read(cells)
        return facts

    def _copy_cells(self, places: Ints, rows: Ints) -> None:
        """At each of the places, put the cell of the row that `rows` has for that place."""
        if len(places):
            cells = self._layout.table[self._field.name].take(rows[places]).combine_chunks()
            self._merged.put(self._field.name, places, cells, rows[places])
