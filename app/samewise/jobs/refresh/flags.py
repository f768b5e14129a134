"""Reading a store's flags as an export would, so that deleting a record loses none of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Ints
from samewise.core.records import Records, take_rows
from samewise.core.wording import listed
from samewise.export.flags.bits import FlagBits
from samewise.export.flags.donors import RowLabels
from samewise.export.flags.guessing import guess_flags
from samewise.export.flags.names import without_death_notes
from samewise.export.flags.passing import Flags
from samewise.export.lining_up import Layout
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.addresses import label_addresses
from samewise.export.merging.namesakes import read_traits
from samewise.export.merging.people import People
from samewise.export.spec import Flag
from samewise.matching.prepared import Context, Prepared
from samewise.standardise.vocabulary import Element, Modifier
from samewise.store.flag_transfers import Fate, FlagTransfer, NamedRecord
from samewise.store.maintenance.carrying import ClustersOfDeleted, Successors

_FLAG_NAMES = {
    FlagBits.ANY_OPT_OUT: "opt-out",
    FlagBits.DECEASED: "death",
    FlagBits.GONE_AWAY: "gone away",
}


class StoreFlagReader:
    """Tells a store which flags to carry from the records that it deletes.

    `stated` are flags that the user has named, which correct those that are guessed.
    """

    def __init__(self, stated: Sequence[Flag] = ()) -> None:
        self._stated = stated

    def flagged(self, records: Records) -> Bools:
        """Return whether each record has any flag."""
        return Flags(Layout(records), self._flags_of(records)).bits > 0

    def transfers(self, found: ClustersOfDeleted, context: Context) -> list[FlagTransfer]:
        """Return what can be done for the flags that only deleted records hold."""
        return list(_Clusters(found, context, self._flags_of(found.loaded.records)).transfers())

    def successors(self, found: ClustersOfDeleted, context: Context) -> dict[int, Successors]:
        """Return what remains of each deleted record's person, by the record's internal ID."""
        return _Clusters(found, context, self._flags_of(found.loaded.records)).successors()

    def _flags_of(self, records: Records) -> list[Flag]:
        columns = {source.name: source.table.column_names for source in records.sources}
        stated = [flag for flag in self._stated if flag.column in columns.get(flag.source, ())]
        settings = guess_flags(records).corrected(stated)

        # A value that cannot be read may be a flag, so it is carried too, for an export to ask.
        unread = [
            Flag(column.source, column.column, column.values, column.kind)
            for column in settings.unread
        ]
        return [*settings.flags, *unread]


class _Clusters:
    """Some whole clusters, of which some records are deleted. Records are named by their rows."""

    def __init__(self, found: ClustersOfDeleted, context: Context, flags: Sequence[Flag]) -> None:
        records = found.loaded.records
        ids = found.loaded.ids
        clusters = found.clusters
        is_deleted = found.is_deleted

        self._records = records
        self._flags = flags
        self._ids = ids
        self._unique_ids = self._records.unique_ids()
        self._sources = self._records.source_of(np.arange(len(ids)))
        self._clusters = clusters
        self._is_deleted = is_deleted
        self._layout = Layout(self._records)
        self._bits = Flags(self._layout, flags).bits

        plainly_named, _ = without_death_notes(records)
        elements = Prepared.within(context, plainly_named).elements
        people = People(elements, read_traits(records), clusters, context.lexicon)
        self._people = people.probable
        self._sure_people = people.sure

        address = self._layout.main_address
        address_group = address.fields[0].group if address else ""
        self._addresses = label_addresses(elements, clusters, address_group)
        self._forenames = elements.column(Element.FORENAMES, Modifier.STANDARD_SPELLING)

        self._remaining: dict[int, list[int]] = {}
        for row in np.flatnonzero(~is_deleted).tolist():
            self._remaining.setdefault(int(clusters[row]), []).append(row)

    def transfers(self) -> Iterator[FlagTransfer]:
        """Yield what becomes of each flag that only a deleted record holds."""
        # Each of these is by deleted row: the row that is to get its flags, and which flags.
        receivers = {}
        due = {}
        for row in np.flatnonzero(self._is_deleted & (self._bits > 0)).tolist():
            remaining = self._remaining.get(int(self._clusters[row]))
            if not remaining:
                continue

            same_person = self._same_person(row, remaining)
            if same_person:
                receivers[row] = min(same_person, key=lambda other: self._distance(row, other))
                due[row] = self._due(row, receivers[row], same_person)
                continue

            lost = self._only_held_by(row, remaining) & ~FlagBits.GONE_AWAY
            if lost:
                yield self._transfer(lost, row, remaining[0], Fate.OTHER_PERSON)

        yield from self._carry({row: receivers[row] for row in due if due[row]}, due)

    def successors(self) -> dict[int, Successors]:
        """Return what remains of each deleted record's person, by the record's internal ID."""
        not_carried = {
            transfer.deleted.internal_id
            for transfer in self.transfers()
            if transfer.fate is not Fate.CARRIED
        }

        successors = {}
        for row in np.flatnonzero(self._is_deleted).tolist():
            same_person = self._same_person(row, self._remaining.get(int(self._clusters[row]), []))
            if not same_person:
                continue

            record = int(self._ids[row])
            receiver = min(same_person, key=lambda other: self._distance(row, other))
            never_due = self._only_held_by(row, same_person) & ~self._due(
                row, receiver, same_person
            )
            keep_flags = bool(self._bits[row]) and not never_due and record not in not_carried
            cells = {
                self._named(other): _cells(self._records, other)
                for other in same_person
                if self._sure_people[other] == self._sure_people[row]
            }
            successors[record] = Successors(cells, keep_flags)
        return successors

    def _same_person(self, row: int, remaining: list[int]) -> list[int]:
        """Return those of the remaining records of a cluster that are of this record's person."""
        probable = [other for other in remaining if self._people[other] == self._people[row]]
        if probable or not self._forenames.populated[row]:
            return probable

        # Within a cluster, the same forename is most likely one person with a changed surname.
        forenames = self._forenames.codes
        return [other for other in remaining if forenames[other] == forenames[row]]

    def _distance(self, row: int, other: int) -> tuple[bool, bool, bool, int]:
        """Return a key that sorts a person's records by how well they can take a row's flags."""
        in_another_source = self._sources[other] != self._sources[row]
        is_unsure = self._sure_people[other] != self._sure_people[row]
        at_another_address = self._addresses[other] != self._addresses[row]
        return in_another_source, is_unsure, at_another_address, int(self._ids[other])

    def _only_held_by(self, row: int, others: list[int]) -> FlagBits:
        """Return the flags that a record states and none of the others does."""
        held_by_others = np.bitwise_or.reduce(self._bits[others])
        return FlagBits(int(self._bits[row] & ~held_by_others))

    def _due(self, row: int, receiver: int, same_person: list[int]) -> FlagBits:
        """Return the flags of a deleted record that its person's remaining record should get."""
        due = self._only_held_by(row, same_person)
        # These bits mean something else in each column, so another record's may not cover them.
        due |= FlagBits(int(self._bits[row])) & FlagBits.OWN_COLUMN_ONLY
        if self._addresses[row] != self._addresses[receiver]:
            due &= ~FlagBits.GONE_AWAY
        return due

    def _carry(self, receivers: dict[int, int], due: dict[int, FlagBits]) -> Iterator[FlagTransfer]:
        """Yield the transfers of the flags that are due from each deleted row to its receiver."""
        if not receivers:
            return
        kept = np.unique(list(receivers.values()))
        before = self._records.take(kept)
        after = self._with_flags(kept, receivers)
        bits_after = Flags(Layout(after), self._flags).bits

        for row, receiver in receivers.items():
            index = int(kept.searchsorted(receiver))
            stated = FlagBits(int(bits_after[index]))
            carried = due[row] & stated
            doubtful = due[row] & ~stated & self._needing_more_certainty(row, receiver)
            unwritten = due[row] & ~stated & ~doubtful

            cells = _changed_cells(before, after, index)
            if carried and cells:
                transfer = self._transfer(carried, row, receiver, Fate.CARRIED)
                yield replace(transfer, cells=cells)
            if doubtful:
                yield self._transfer(doubtful, row, receiver, Fate.OTHER_PERSON)
            if unwritten:
                yield self._transfer(unwritten, row, receiver, Fate.NO_COLUMN)

    def _needing_more_certainty(self, row: int, receiver: int) -> FlagBits:
        """Return the flags that may not pass, as the two records may be of different people."""
        if self._people[row] != self._people[receiver]:
            return FlagBits.PERSONAL
        if self._sure_people[row] != self._sure_people[receiver]:
            return FlagBits.DECEASED | FlagBits.GONE_AWAY
        return FlagBits.NONE

    def _with_flags(self, kept: Ints, receivers: dict[int, int]) -> Records:
        """Return the `kept` rows with the flags passed to them, each in its own source's words."""
        # Each receiver makes a group with the rows that give to it. All other rows stand alone.
        groups = np.arange(len(self._ids))
        groups[list(receivers)] = list(receivers.values())
        merged = MergedRows(kept, take_rows(self._layout.table, kept))
        labels = RowLabels(groups, self._people, self._sure_people, self._addresses)
        Flags(self._layout, self._flags).pass_on(merged, labels)

        records = self._records.take(kept)
        sources = []
        for source, start in zip(records.sources, records.starts.tolist(), strict=False):
            columns = {}
            for name in source.table.column_names:
                field = self._layout.field_of(source.name, name)
                columns[name] = merged.table[field.name].slice(start, len(source))
            sources.append(replace(source, table=pa.table(columns)))
        return Records(tuple(sources))

    def _transfer(self, bits: FlagBits, row: int, receiver: int, fate: Fate) -> FlagTransfer:
        names = [name for kind, name in _FLAG_NAMES.items() if bits & kind]
        return FlagTransfer(listed(names, "and"), self._named(row), self._named(receiver), fate)

    def _named(self, row: int) -> NamedRecord:
        source = self._records.sources[self._sources[row]]
        return NamedRecord(source.name, self._unique_ids[row].as_py(), int(self._ids[row]))


def _changed_cells(before: Records, after: Records, row: int) -> dict[str, str]:
    """Return the cells of one row that differ between two versions of some records."""
    old = _cells(before, row)
    return {column: value for column, value in _cells(after, row).items() if value != old[column]}


def _cells(records: Records, row: int) -> dict[str, str]:
    """Return the values of one row, by column."""
    index = int(records.source_of(np.array([row]))[0])
    source_row = row - int(records.starts[index])
    cells: dict[str, str] = records.sources[index].table.slice(source_row, 1).to_pylist()[0]
    return cells
