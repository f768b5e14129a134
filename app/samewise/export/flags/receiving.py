"""Writing flags into one field of the kept rows, in that field's own words.

A "giver" is a column whose rows state a flag. A "receiver" is one of the columns that make up the
field, and supplies the words in which the flag is written.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.export.flags.bits import BITS_TYPE, FlagBits, has_any
from samewise.export.flags.columns import BETWEEN_PARTS, PlacedColumn, bits_by_row
from samewise.export.flags.dates import are_dates
from samewise.export.flags.donors import Donors
from samewise.export.lining_up import Field, Layout
from samewise.export.merged_rows import COMBINED, OPTED_OUT, OVERRIDDEN, MergedRows
from samewise.standardise.texts import to_bools


class ReceivingField:
    """This is one field of the kept rows, while it receives flags from all the flag columns."""

    def __init__(
        self,
        layout: Layout,
        field: Field,
        columns: Sequence[PlacedColumn],
        merged: MergedRows,
        donors: Donors,
    ) -> None:
        self._layout = layout
        self._field = field
        self._merged = merged
        self._donors = donors
        self._all_columns = columns
        self._receivers = {placed.source: placed for placed in columns if placed.field is field}

    def take_back_borrowed_values(self) -> None:
        """Restore the kept row's own value where a rule took a flag, or another person's value."""
        kept = self._merged.kept
        labels = self._donors.labels
        origins = self._merged.origins(self._field.name)
        current = self.current_bits()

        is_borrowed = (origins >= 0) & (origins != kept)
        lenders = np.where(is_borrowed, origins, kept)
        is_anothers = labels.sure_people[lenders] != labels.sure_people[kept]
        is_wrong = is_borrowed & ((current != 0) | is_anothers)

        if any(receiver.column.holds_lists for receiver in self._receivers.values()):
            # A list may gather everyone's items, but not another person's death or move.
            gained = current & ~self._bits_by_row[kept]
            is_wrong |= (origins == COMBINED) & has_any(gained, FlagBits.PERSONAL)
        elif self._receivers:
            is_wrong |= origins == COMBINED
        self._copy_cells(np.flatnonzero(is_wrong), kept)

        self._clear_stale_gone_away(is_typed=origins == OVERRIDDEN)

    def receive_flags(self) -> None:
        """Write each flag that is due and not yet stated, preferring this field's own rows."""
        current = self.current_bits()
        others = [placed for placed in self._all_columns if placed.field is not self._field]
        for giver in [*self._receivers.values(), *others]:
            for bit in self._bits_taken_from(giver):
                self._receive_bit(giver, bit, current)
                for word in giver.column.subjects_named(bit):
                    self._append_word(giver, bit, word)

    def current_bits(self) -> Ints:
        """Return what each kept row states in this field. A cell is read as its source means it."""
        origins = self._merged.origins(self._field.name)
        bits = self._bits_by_row[np.maximum(origins, 0)]

        # A cell that came from no single row has to be read afresh.
        composed = np.flatnonzero(origins < 0)
        bits[composed] = self._read(self._merged.table[self._field.name].take(composed))
        return bits

    def _clear_stale_gone_away(self, is_typed: Bools) -> None:
        """Remove a "gone away" that is about an address which the kept row no longer has."""
        kept = self._merged.kept
        labels = self._donors.labels
        address_rows = self._donors.address_rows

        is_stale = labels.addresses[address_rows] != labels.addresses[kept]
        is_stale &= ~is_typed & has_any(self.current_bits(), FlagBits.GONE_AWAY)

        # The row that gave the new address gives this cell too, unless it is someone else's.
        same_person = labels.sure_people[address_rows] == labels.sure_people[kept]
        self._copy_cells(np.flatnonzero(is_stale & same_person), address_rows)
        emptied = np.flatnonzero(is_stale & ~same_person)
        self._merged.put(self._field.name, emptied, pa.repeat("", len(emptied)), OPTED_OUT)

    def _bits_taken_from(self, giver: PlacedColumn) -> FlagBits:
        """Return those of a column's bits that belong in this field."""
        if giver.field is self._field:
            return giver.column.possible_bits

        accepted = FlagBits.NONE
        for receiver in self._receivers.values():
            header = receiver.column.header
            if header.records_an_event or header.is_free_text:
                return FlagBits.NONE
            # A source that has the register's column has already said who is on the register.
            if header.is_register and giver.source in self._receivers:
                return FlagBits.NONE
            accepted |= receiver.column.possible_bits
        return giver.column.possible_bits & accepted & ~FlagBits.OWN_COLUMN_ONLY

    def _receive_bit(self, giver: PlacedColumn, bit: FlagBits, current: Ints) -> None:
        """Pass one bit from a column to the kept rows that lack it, and update `current`."""
        rows = self._rows_that_give(giver, bit)
        if not len(rows):
            return

        places, first_donors = self._donors.find(bit, rows + giver.start)
        is_lacking = ~has_any(current[places], bit)
        places = places[is_lacking]
        rows = rows[first_donors[is_lacking]]

        for receiver, chosen in self._by_receiver(places, giver):
            texts = self._wording(receiver, giver, bit, rows[chosen])
            self._write(receiver, bit, places[chosen], texts, current)

    def _append_word(self, giver: PlacedColumn, bit: FlagBits, word: str) -> None:
        """Add a word to the cells that are due it, but that have its bit from another word.

        "No raffles" and "No events" raise the same bit, yet neither stands for the other.
        """
        rows = giver.column.rows_with(word)
        if not len(rows):
            return

        places, _ = self._donors.find(bit, rows + giver.start)
        texts = self._merged.table[self._field.name].take(places).combine_chunks()
        lacking = np.flatnonzero(~to_bools(pc.match_substring(texts, word, ignore_case=True)))
        joined = pc.binary_join_element_wise(texts.take(lacking), word, BETWEEN_PARTS)
        self._merged.put(self._field.name, places[lacking], joined, OPTED_OUT)

    def _rows_that_give(self, giver: PlacedColumn, bit: FlagBits) -> Ints:
        """Return the rows of a column's source that give this field a bit, broadest first."""
        bits = giver.column.bits
        rows = giver.column.flagged_rows
        rows = rows[has_any(bits[rows], bit)]

        receiver = self._receivers.get(giver.source)
        if giver.field is self._field or receiver is None:
            return rows

        # These rows have a cell in this field too, and a kept row's own cells stay as they are.
        rows = rows[~self._donors.is_kept[rows + giver.start]]
        if bit & FlagBits.PERSONAL:
            return rows if giver.column.is_same_person_as(receiver.column) else rows[:0]

        # An opt-out stands in for the row's cell only if that is empty, and if it covers as much.
        needed = receiver.column.possible_bits & (FlagBits.ANY_CONTACT | FlagBits.SHARING)
        covers_field = ~has_any(~bits[rows], needed)
        return rows[covers_field & ~receiver.column.answered[rows]]

    def _by_receiver(self, places: Ints, giver: PlacedColumn) -> list[tuple[PlacedColumn, Bools]]:
        """Divide kept rows by the column whose words they use: their own source's if possible."""
        fallback = giver.source if giver.field is self._field else next(iter(self._receivers))
        sources = self._donors.kept_sources[places]
        sources = np.where(np.isin(sources, list(self._receivers)), sources, fallback)
        return [
            (receiver, sources == source)
            for source, receiver in self._receivers.items()
            if source in sources
        ]

    def _wording(
        self, receiver: PlacedColumn, giver: PlacedColumn, bit: FlagBits, rows: Ints
    ) -> pa.StringArray:
        """Return the receiver's words for what each row states, or null where it has none."""
        wanted = bit if bit & FlagBits.PERSONAL else FlagBits.ANY_OPT_OUT & ~FlagBits.PERSONAL
        quoted = giver.column.quote(rows, wanted)
        if receiver is giver:
            return quoted

        distinct_bits, codes = np.unique(giver.column.bits[rows], return_inverse=True)
        words = [self._word(receiver, giver, bit, FlagBits(int(bits))) for bits in distinct_bits]
        texts = pa.array(words, pa.string()).take(codes)

        # A date is copied as it is, except that the date of a burial is no date of death.
        if receiver.column.holds_dates and not giver.column.header.records_an_event:
            texts = pc.if_else(are_dates(quoted), quoted, texts)
        if giver.field is self._field:
            # No other field holds this flag, so another source's words are better than none.
            texts = pc.coalesce(texts, quoted)
        return texts

    def _word(
        self, receiver: PlacedColumn, giver: PlacedColumn, bit: FlagBits, stated: FlagBits
    ) -> str | None:
        """Return the receiver's word for a bit, or None if it says too much and is not needed.

        An opt-out from email reaches "Do not contact" only where that is its source's one way to
        record it. An email list has no need to record an opt-out from another channel.
        """
        says_too_much = (
            giver.field is not self._field
            and bit not in FlagBits.PERSONAL
            and FlagBits.ANY_CONTACT in receiver.column.possible_bits
            and FlagBits.ANY_CONTACT not in stated
        )
        if says_too_much and receiver.column.is_in_email_list and FlagBits.EMAIL not in stated:
            return None
        if says_too_much and self._has_narrower_column(receiver.source, bit):
            return None
        return receiver.column.word_for(bit, stated)

    def _has_narrower_column(self, source: int, bit: FlagBits) -> bool:
        """Return whether a source can record an opt-out from one channel without the others."""
        for placed in self._all_columns:
            possible = placed.column.possible_bits
            if placed.source != source or placed.column.header.records_an_event:
                continue
            if bit in possible and FlagBits.ANY_CONTACT not in possible:
                return True
        return False

    def _write(
        self,
        receiver: PlacedColumn,
        bit: FlagBits,
        places: Ints,
        texts: pa.StringArray,
        current: Ints,
    ) -> None:
        """Write the texts that are not null at their places, and update `current`."""
        has_words = np.flatnonzero(texts.is_valid())
        places = places[has_words]
        texts = texts.take(has_words)
        written = self._read(texts) | bit

        # A cell keeps what the new words do not say: a flag of another kind, or a list's items.
        old_texts = self._merged.table[self._field.name].take(places).combine_chunks()
        keeps_old = has_any(current[places], ~written)
        if receiver.column.holds_lists:
            keeps_old |= pc.utf8_length(pc.utf8_trim_whitespace(old_texts)).to_numpy() > 0
        joined = pc.binary_join_element_wise(old_texts, texts, BETWEEN_PARTS)

        self._merged.put(self._field.name, places, pc.if_else(keeps_old, joined, texts), OPTED_OUT)
        current[places] |= written

    @cached_property
    def _bits_by_row(self) -> Ints:
        return bits_by_row(self._layout, list(self._receivers.values()))

    def _read(self, texts: pa.Array | pa.ChunkedArray) -> Ints:
        """Return the bits that each text states in any of this field's columns."""
        cells = TextColumn.encode(texts)
        bits = np.zeros(len(cells), BITS_TYPE)
        for receiver in self._receivers.values():
            bits |= receiver.column.read(cells)
        return bits

    def _copy_cells(self, places: Ints, rows: Ints) -> None:
        """At each of the places, put the cell of the row that `rows` has for that place."""
        if len(places):
            cells = self._layout.table[self._field.name].take(rows[places]).combine_chunks()
            self._merged.put(self._field.name, places, cells, rows[places])
