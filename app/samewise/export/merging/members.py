"""The records of the groups that are being merged, and which of each group's is kept."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Ints
from samewise.core.errors import SamewiseError
from samewise.core.memo import Memo
from samewise.core.progress import Done, Item, Progress
from samewise.core.records import Records, take_rows
from samewise.core.tags import Tag
from samewise.core.wording import counted
from samewise.export.flags.names import without_death_notes
from samewise.export.flags.passing import Flags
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.merging.absence import Absence, find_absence
from samewise.export.merging.addresses import label_addresses
from samewise.export.merging.moments import DAY, Moments, read_moments
from samewise.export.merging.namesakes import read_traits
from samewise.export.merging.ordering import (
    amount_scores,
    decimal_marks,
    lowest_id_scores,
    unreadable_amounts,
)
from samewise.export.merging.people import People
from samewise.export.merging.ranking import Ranking
from samewise.export.spec import KEEP_PICKS, Pick, Rule
from samewise.matching import completeness
from samewise.matching.completeness import WORTH_THREADS, Part, RealValues, in_reading_order
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import Elements

if TYPE_CHECKING:
    from samewise.store.maintenance.seniority import Seniority

_MOST_VALUES_NAMED = 10
_LONGEST_VALUE_NAMED = 40


class Members:
    """These are the rows of some whole groups. `rows` ascend, and `groups` labels each of them.

    A member's "place" is its index in `rows`. The `elements` of all the records, if they are at
    hand, save standardising the members again.
    """

    def __init__(
        self,
        layout: Layout,
        matched: Matched,
        rows: Ints,
        groups: Ints,
        elements: Elements | None = None,
    ) -> None:
        self.layout = layout
        self.rows = rows
        self.groups = groups
        self._matched = matched
        self._context = matched.context
        self._all_elements = elements
        # Only the snapshot of a store remembers which rows have survived before.
        self._seniority: Seniority | None = getattr(matched, "seniority", None)
        self._records = _in_one_chunk(layout.records.take(rows))
        self._values = RealValues(self._records, matched.context)

        self._cells: Memo[Field, pa.StringArray] = Memo(self._written_cells)
        self._real_texts: Memo[Field, pa.StringArray] = Memo(self._without_placeholders)
        self._unit_texts: Memo[Unit, pa.StringArray] = Memo(self._unit_text)
        self._addresses: Memo[str, Ints] = Memo(self._label_addresses)
        self._moments: Memo[Field, Moments] = Memo(self._read_moments)
        self._amounts: Memo[Field, Ints] = Memo(self._read_amounts)
        self._flagged: Memo[Flags, Members] = Memo(self._flagged_groups)
        self._absence: Memo[Flags | None, Absence] = Memo(self._find_absence)
        self._rankings: Memo[tuple[Rule, Flags | None], Ranking] = Memo(self._rank)

    def map(self, work: Callable[[Item], Done], items: Sequence[Item]) -> list[Done]:
        """Do the work for each item, on every core if there are enough members to make that pay."""
        return Progress().map(work, items, threads=len(self.rows) > WORTH_THREADS)

    @cached_property
    def elements(self) -> Elements:
        """The members, standardised without any mojibake, or any note of a death in a name."""
        records, is_changed = without_death_notes(self._values.records)
        if self._all_elements is None:
            return Prepared.within(self._context, records).elements

        elements = self._all_elements.take(self.rows)
        is_changed[self._values.repaired_rows] = True
        changed = np.flatnonzero(is_changed)
        if not len(changed):
            return elements

        # The changed rows are put after the others, then taken in place of those they replace.
        replacements = Prepared.within(self._context, records.take(changed)).elements
        order = np.arange(len(self.rows))
        order[changed] = len(self.rows) + np.arange(len(changed))
        return Elements.concat([elements, replacements]).take(order)

    @property
    def people(self) -> Ints:
        """For each member, the place of the first member of its group that is the same person."""
        return self._people.probable

    def matched_people(self, flags: Flags) -> Ints:
        """Return `people`, but with each group whole that the model for people joined.

        The records still decide where they plainly contradict the model, and wherever someone has
        a personal flag, so that nobody takes the name of one who has died.
        """
        if self._matched.settings.learned_entity != "person":
            return self.people
        is_doubtful = np.isin(self.groups, self.groups[self._people.contradicted])
        is_doubtful |= self._in_group_with(flags.personal)
        _, firsts, numbers = np.unique(self.groups, return_index=True, return_inverse=True)
        return np.where(is_doubtful, self.people, firsts[numbers])

    def sure_people(self, flagged: Bools) -> Ints:
        """Return `people`, but in some groups joining only the rows that are surely one person.

        Those are the groups with a `flagged` row. That mask covers all rows, not only the members.
        """
        labels = self.people.copy()
        has_flag = self._in_group_with(flagged)
        if has_flag.any():
            labels[has_flag] = self._people.sure[has_flag]
        return labels

    def addresses(self, address: Unit | None) -> Ints:
        """Return for each member the place of the first member of its group at the same address."""
        tag_group = address.fields[0].group if address else ""
        return self._addresses[tag_group]

    def cells(self, field: Field) -> pa.StringArray:
        """Return a field as it was written."""
        return self._cells[field]

    def parts(self, unit: Unit) -> list[Part]:
        """Return each field's tag with its folded values, blank in place of placeholders."""
        return [(field.tag, self._real_texts[field]) for field in unit.fields]

    def text(self, unit: Unit) -> pa.StringArray:
        """Return the unit's parts as one text for each member."""
        return self._unit_texts[unit]

    def has_value(self, unit: Unit) -> Bools:
        """Mark the members that have a real value for the unit."""
        return completeness.has_value(self.parts(unit))

    def flagged(self, flags: Flags) -> Members:
        """Return the groups in which someone has a personal flag, such as a death."""
        return self._flagged[flags]

    def gone_away(self, flags: Flags) -> Bools:
        """Mark the members whose person, by any of their rows, has left that member's address."""
        return self._absence[flags].gone_away

    def ranking(self, keep: Rule, flags: Flags | None = None) -> Ranking:
        """Return each group in order of preference. Living, present people come before the rule."""
        return self._rankings[keep, flags]

    def record_score(self, rule: Rule) -> Ints:
        """Return a score that is higher for the member whose whole record the rule prefers."""
        if self._compares_dates(rule):
            instants = self._moments[self.layout.field(rule.by)].instants
            if rule.pick is Pick.OLDEST:
                # A row with no date has the instant 0, and must not pass for the oldest.
                return np.where(instants > 0, instants.max(initial=0) + 1 - instants, 0)
            return instants
        if rule.pick is Pick.GREATEST:
            return self._amounts[self.layout.field(rule.by)]
        if rule.pick is Pick.LOWEST_ID:
            return lowest_id_scores(self.layout.records.unique_ids().take(self.rows))
        if rule.pick is Pick.SOURCE:
            return self.is_from_source(rule.by).astype(np.int64)
        if rule.pick is Pick.FIRST:
            return len(self.layout.records) - self.rows.astype(np.int64)
        return np.zeros(len(self.rows), np.int64)

    def rule_notes(self, rule: Rule, ranking: Ranking) -> list[str]:
        """Return sentences on the dates or the amounts that a rule could not be sure of."""
        if not rule.pick.reads_column or not len(self.rows):
            return []
        field = self.layout.field(rule.by)
        if not self._compares_dates(rule):
            unreadable = unreadable_amounts(self.cells(field), self._amounts[field])
            fault = "could not be read as a number, and counted as least"
            return self.fault_notes(field, unreadable, fault)
        moments = self._moments[field]

        # A missing time zone matters only within a day of the newest time that has one.
        newest_zoned = ranking.first(ranking.highest(moments.zoned, moments.instants))
        rivals = newest_zoned[ranking.group_of]
        is_close = np.abs(moments.instants - moments.instants[rivals]) < DAY
        lacks_zone = is_close & moments.zoned[rivals] & ~moments.zoned

        guessed_order = (
            f"had to be read with day and month in the order usual in {self._context.country}, "
            "as the column does not show it"
        )
        last = "newest" if rule.pick is Pick.OLDEST else "oldest"
        faults = [
            (moments.unreadable, f"could not be read as a date, and counted as {last}"),
            (moments.guessed, guessed_order),
            (lacks_zone, "had no time zone, unlike a close rival, and counted as UTC"),
        ]
        notes = []
        for has_fault, fault in faults:
            notes += self.fault_notes(field, np.flatnonzero(has_fault), fault)
        return notes

    def fault_notes(self, field: Field, places: Ints, fault: str) -> list[str]:
        """Return one sentence that names these members' values, or none if there are no members."""
        if not len(places):
            return []
        first_places = np.sort(places)[:_MOST_VALUES_NAMED].tolist()
        named = [self._describe_cell(field, place) for place in first_places]
        if len(places) > len(named):
            named.append(f"and {len(places) - len(named):,} more")

        values = counted(len(places), "value")
        return [f'{values} in the column "{field.name}" {fault}: {", ".join(named)}.']

    def _describe_cell(self, field: Field, place: int) -> str:
        """Return a member's value, with its row, its source and any ID."""
        records = self.layout.records
        index = int(records.source_of(self.rows[place : place + 1])[0])
        source = records.sources[index]
        row = int(self.rows[place] - records.starts[index])

        value = " ".join(self.cells(field)[place].as_py().split())
        description = f'"{value[:_LONGEST_VALUE_NAMED]}" in row {row + 1:,} of {source.name}'
        if source.id_column:
            description += f" (ID {source.table[source.id_column][row].as_py()})"
        return description

    def _compares_dates(self, rule: Rule) -> bool:
        if rule.pick is Pick.GREATEST:
            return self.layout.field(rule.by) in self.layout.date_fields
        return rule.pick.reads_column

    def _read_amounts(self, field: Field) -> Ints:
        sources = self.layout.records.source_of(self.rows)
        return amount_scores(self.cells(field), sources, decimal_marks(self.layout, field))

    def is_from_source(self, name: str) -> Bools:
        """Mark the members that are from the source of this name."""
        records = self.layout.records
        names = [source.name for source in records.sources]
        if name not in names:
            raise SamewiseError(
                f'There is no source "{name}" to prefer. The sources are: {", ".join(names)}.'
            )
        return records.source_of(self.rows) == names.index(name)

    def _rank(self, key: tuple[Rule, Flags | None]) -> Ranking:
        keep, flags = key
        if keep.pick not in KEEP_PICKS:
            raise SamewiseError(
                f'"{keep.pick}" cannot choose the row to keep. Use one of: {", ".join(KEEP_PICKS)}.'
            )

        absence = self._absence[flags]
        if keep.pick is Pick.STABLE and self._seniority:
            by_rule = self._seniority.ranks(self.rows, self._completeness, absence.gone_away)
        else:
            by_rule = -self.record_score(keep)

        # np.lexsort sorts by its last key first.
        keys = (-self._completeness, absence.gone_away, by_rule, absence.ranks, self.groups)
        return Ranking.of_sorted(np.lexsort(keys), self.groups)

    def _find_absence(self, flags: Flags | None) -> Absence:
        absence = Absence.of_nobody(len(self.rows))
        if flags is None or not flags.personal[self.rows].any():
            return absence

        # Only the few groups with a flag need to be divided into people and addresses.
        flagged = self.flagged(flags)
        found = find_absence(
            flagged._people,
            flagged.groups,
            flagged.addresses(self.layout.main_address),
            flags.deceased[flagged.rows],
            flags.gone_away[flagged.rows],
        )
        places = np.searchsorted(self.rows, flagged.rows)
        absence.gone_away[places] = found.gone_away
        absence.ranks[places] = found.ranks
        return absence

    def _in_group_with(self, marked_rows: Bools) -> Bools:
        return np.isin(self.groups, self.groups[marked_rows[self.rows]])

    def _flagged_groups(self, flags: Flags) -> Members:
        chosen = self._in_group_with(flags.personal)
        return Members(
            self.layout, self._matched, self.rows[chosen], self.groups[chosen], self._all_elements
        )

    @cached_property
    def _people(self) -> People:
        traits = read_traits(self._records)
        return People(self.elements, traits, self.groups, self._context.lexicon)

    @cached_property
    def _completeness(self) -> Ints:
        return self._values.completeness()

    def _unit_text(self, unit: Unit) -> pa.StringArray:
        return in_reading_order(self.parts(unit))

    def _label_addresses(self, tag_group: str) -> Ints:
        return label_addresses(self.elements, self.groups, tag_group)

    def _written_cells(self, field: Field) -> pa.StringArray:
        if field.tag is Tag.UNIQUE_ID:
            # A source without IDs has row numbers, which only the whole layout knows.
            return take_rows(self.layout.table.select([field.name]), self.rows)[0].combine_chunks()

        parts = []
        for source in self._records.sources:
            if source.name in field.columns:
                parts += source.table[field.columns[source.name]].chunks
            else:
                parts.append(pa.repeat("", len(source)))
        if len(parts) == 1:
            return parts[0]
        return pa.chunked_array(parts, pa.string()).combine_chunks()

    def _without_placeholders(self, field: Field) -> pa.StringArray:
        parts = []
        for source in self._values.records.sources:
            column = field.columns.get(source.name)
            if column is None:
                parts.append(pa.repeat("", len(source)))
            else:
                parts.append(self._values.texts(source, column, field.tag, field.group))
        return pa.concat_arrays(parts)

    def _read_moments(self, field: Field) -> Moments:
        """Read a field as times. Each source's whole column shows how that source writes them."""
        records = self.layout.records
        bounds = np.searchsorted(self.rows, records.starts)
        parts = []
        for source, start, end in zip(records.sources, bounds[:-1], bounds[1:], strict=True):
            cells = self.cells(field)[start:end]
            whole_column = pa.chunked_array([cells])
            if source.name in field.columns:
                whole_column = source.table[field.columns[source.name]]
            parts.append(read_moments(cells, whole_column, self._context))

        # Join each of the arrays in a Moments, source after source.
        return Moments(*map(np.concatenate, zip(*parts, strict=True)))


def _in_one_chunk(records: Records) -> Records:
    """Return the records with each column in one piece, so that later steps need not copy it."""
    sources = [replace(source, table=source.table.combine_chunks()) for source in records.sources]
    return Records(tuple(sources))
