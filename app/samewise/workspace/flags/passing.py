"""Giving the flags of a cluster to the row that is kept.

An opt-out passes from any member, a death only from a record of the same person, and "gone away"
only from a record of the same person at the same address.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints, find
from samewise.columns import TextColumn
from samewise.errors import SamewiseError
from samewise.workspace.export_spec import Flag
from samewise.workspace.flags.columns import BETWEEN_PARTS, FlagColumn
from samewise.workspace.flags.facts import Fact
from samewise.workspace.flags.headers import Certainty, read_header
from samewise.workspace.flags.values import are_dates
from samewise.workspace.golden import COMBINED, OPTED_OUT, OVERRIDDEN, Merged
from samewise.workspace.lining_up import Field, Layout

_ABOUT_ONE_PERSON = Fact.DECEASED | Fact.GONE_AWAY


@dataclass(frozen=True, eq=False)
class _Placed:
    """A flag column, with its field and the place and first row of its source."""

    column: FlagColumn
    field: Field
    source: int
    start: int


class Flags:
    """What the rows of a layout state under the flags in force, each of which has its kind."""

    def __init__(self, layout: Layout, flags: Sequence[Flag]) -> None:
        self._layout = layout
        by_column: dict[tuple[str, str], list[Flag]] = {}
        for flag in flags:
            by_column.setdefault((flag.source, flag.column), []).append(flag)
        self._placed = [_place(layout, column_flags) for column_flags in by_column.values()]

    @cached_property
    def facts(self) -> Ints:
        """All the facts that each row states, as the bits of `Fact`."""
        return _facts_by_row(self._layout, self._placed)

    @property
    def deceased(self) -> Bools:
        """Whether each row says that its person has died."""
        return self.facts & Fact.DECEASED > 0

    @property
    def gone_away(self) -> Bools:
        """Whether each row says that its person has left its address."""
        return self.facts & Fact.GONE_AWAY > 0

    @property
    def columns(self) -> list[str]:
        """The fields in which someone is flagged."""
        return list(dict.fromkeys(placed.field.name for placed in self._placed if placed.column.facts.any()))

    @cached_property
    def personal_columns(self) -> frozenset[str]:
        """The fields that hold a flag or a consent, or tell more about one."""
        names = {placed.field.name for placed in self._placed}
        for field in self._layout.fields:
            header = read_header(field.name)
            names_a_flag = header.kind is not None and header.certainty is Certainty.SURE
            if field.tag is None and (names_a_flag or header.is_detail):
                names.add(field.name)
        return frozenset(names)

    def pass_on(self, merged: Merged, groups: Ints, people: Ints, doors: Ints) -> None:
        """Give each kept row the flags that are due to it, and take back any that are not.

        The labels are by row. Within a group, `people` are equal for the records of one person,
        and `doors` for the records at one address.
        """
        if not self._placed:
            return
        members = _Members(self._layout, merged, groups, people, doors)
        for field in self._layout.fields:
            if field.name in self.personal_columns:
                target = _Target(self._layout, field, self._placed, members)
                target.take_back_borrowed_values()
                target.receive_flags()


class _Members:
    """Which rows speak for each kept row about each fact."""

    def __init__(self, layout: Layout, merged: Merged, groups: Ints, people: Ints, doors: Ints) -> None:
        self.merged = merged
        self.people = people
        self.doors = doors
        self._groups = groups
        self.kept_sources = layout.records.source_of(merged.kept)
        self.is_kept = np.zeros(len(groups), bool)
        self.is_kept[merged.kept] = True

        # A golden record may have taken its address from a member other than the kept row.
        self.address_rows = merged.kept
        address = next((unit for unit in layout.units if unit.is_address), None)
        if address is not None:
            origins = merged.origins(address.name)
            self.address_rows = np.where(origins >= 0, origins, merged.kept)

    def speakers(self, fact: Fact, rows: Ints) -> tuple[Ints, Ints]:
        """Return the places of the kept rows that any of `rows` speaks for, and of the first to."""
        kept = self.merged.kept
        labels = [np.concatenate([self._groups[rows], self._groups[kept]])]
        if fact & _ABOUT_ONE_PERSON:
            labels.append(np.concatenate([self.people[rows], self.people[kept]]))
        if fact is Fact.GONE_AWAY:
            labels.append(np.concatenate([self.doors[rows], self.doors[self.address_rows]]))

        keys = labels[0].astype(np.int64)
        for label in labels[1:]:
            # Renumbering from 0 leaves room for one more label in the low bits.
            keys = np.unique(keys, return_inverse=True)[1] << 32 | (label - label.min())
        spoken, firsts = np.unique(keys[: len(rows)], return_index=True)
        at, found = find(spoken, keys[len(rows) :])
        return np.flatnonzero(found), firsts[at[found]]


class _Target:
    """One field of the kept rows, while it receives flags."""

    def __init__(self, layout: Layout, field: Field, placed: Sequence[_Placed], members: _Members) -> None:
        self._layout = layout
        self._field = field
        self._members = members
        self._merged = members.merged
        self._everywhere = placed
        self._own = {column.source: column for column in placed if column.field is field}

    def take_back_borrowed_values(self) -> None:
        """Restore the kept row's own value where a rule took a flag, or another person's value."""
        kept = self._merged.kept
        people = self._members.people
        doors = self._members.doors
        origins = self._merged.origins(self._field.name)
        held = self._held_facts()

        borrowed = (origins >= 0) & (origins != kept)
        wrong = borrowed & ((held > 0) | (people[np.maximum(origins, 0)] != people[kept]))
        if any(placed.column.holds_lists for placed in self._own.values()):
            wrong |= (origins == COMBINED) & (held & _ABOUT_ONE_PERSON & ~self._stated[kept] > 0)
        elif self._own:
            wrong |= origins == COMBINED
        self._copy_cells(np.flatnonzero(wrong), kept)

        # The kept row's "gone away" is about an address that its golden record does not have.
        address_rows = self._members.address_rows
        moved = (doors[address_rows] != doors[kept]) & (origins != OVERRIDDEN)
        moved &= self._held_facts() & Fact.GONE_AWAY > 0
        same_person = people[address_rows] == people[kept]
        self._copy_cells(np.flatnonzero(moved & same_person), address_rows)
        emptied = np.flatnonzero(moved & ~same_person)
        self._merged.put(self._field.name, emptied, pa.repeat("", len(emptied)), OPTED_OUT)

    def receive_flags(self) -> None:
        """Write each fact that is due and not yet stated, preferring this field's own rows."""
        held = self._held_facts()
        givers = [*self._own.values(), *(placed for placed in self._everywhere if placed.field is not self._field)]
        for giver in givers:
            rows = self._rows_that_give(giver)
            for fact in self._facts_taken_from(giver):
                stating = rows[giver.column.facts[rows] & fact > 0]
                if not len(stating):
                    continue
                places, speakers = self._members.speakers(fact, stating + giver.start)
                lacking = held[places] & fact == 0
                for receiver, chosen in self._by_receiver(places[lacking], giver):
                    self._write(
                        receiver, giver, fact, places[lacking][chosen], stating[speakers[lacking]][chosen], held
                    )

    def _facts_taken_from(self, giver: _Placed) -> Fact:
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

    def _rows_that_give(self, giver: _Placed) -> Ints:
        """Return the rows of a column's source that may speak for this field, broadest first."""
        facts = giver.column.facts
        gives = facts > 0
        beside = self._own.get(giver.source)
        if giver.field is not self._field and beside:
            # These rows have this field too. A kept row's own cells stay as they are, and an
            # opt-out speaks for the field only if it covers it and the row left the field empty.
            covers = beside.column.capacity & Fact.ANY_OPT_OUT & ~facts == 0
            gives &= (facts & _ABOUT_ONE_PERSON > 0) | (covers & ~beside.column.answered)
            gives &= ~self._members.is_kept[giver.start : giver.start + len(facts)]
        rows = np.flatnonzero(gives)
        return rows[np.argsort(-facts[rows], kind="stable")]

    def _by_receiver(self, places: Ints, giver: _Placed) -> list[tuple[_Placed, Bools]]:
        """Divide kept rows by the column whose words they use: their own source's, if it has one."""
        sources = self._members.kept_sources[places]
        fallback = giver if giver.field is self._field else next(iter(self._own.values()))
        sources = np.where(np.isin(sources, list(self._own)), sources, fallback.source)
        return [(placed, sources == source) for source, placed in self._own.items() if source in sources]

    def _write(self, receiver: _Placed, giver: _Placed, fact: Fact, places: Ints, rows: Ints, held: Ints) -> None:
        """Write one fact of the giver's rows at the places of their kept rows, and update `held`."""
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

    def _wording(self, receiver: _Placed, giver: _Placed, fact: Fact, rows: Ints) -> pa.StringArray:
        """Return the receiver's words for what each row states, or null where it has none."""
        kind = fact if fact & _ABOUT_ONE_PERSON else Fact.ANY_OPT_OUT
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

    def _word(self, receiver: _Placed, giver: _Placed, fact: Fact, stated: Fact) -> str | None:
        """Return the receiver's word for a fact, unless it says too much and is not needed.

        An opt-out from email reaches "Do not contact" only where that is its source's one way to
        record it.
        """
        word = receiver.column.word_for(fact, stated)
        is_general = Fact.ANY_CONTACT in receiver.column.capacity
        if giver.field is self._field or not is_general or Fact.ANY_CONTACT in stated or fact & _ABOUT_ONE_PERSON:
            return word
        for placed in self._everywhere:
            capacity = placed.column.capacity
            if placed.source == receiver.source and fact in capacity and Fact.ANY_CONTACT not in capacity:
                return None
        return word

    @cached_property
    def _stated(self) -> Ints:
        return _facts_by_row(self._layout, list(self._own.values()))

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


def _place(layout: Layout, flags: Sequence[Flag]) -> _Placed:
    """Find the column that some flags name, and read it."""
    name = flags[0].column
    for place, source in enumerate(layout.records.sources):
        if source.name == flags[0].source and name in source.table.column_names:
            start = int(layout.records.starts[place])
            return _Placed(FlagColumn(source, flags), layout.field_of(source.name, name), place, start)
    raise SamewiseError(
        f'The flag column "{name}" of {flags[0].source} is missing, so opt-outs could be lost. '
        "Restore the column, or confirm the flag columns again."
    )


def _facts_by_row(layout: Layout, columns: Sequence[_Placed]) -> Ints:
    facts = np.zeros(len(layout.records), np.int16)
    for placed in columns:
        facts[placed.start : placed.start + len(placed.column.facts)] |= placed.column.facts
    return facts
