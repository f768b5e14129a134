"""The records of the groups that are being merged, and which of each group's is kept."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Ints, run_lengths, starts_run
from samewise.core.errors import SamewiseError
from samewise.core.memo import Memo
from samewise.core.progress import Done, Item, Progress
from samewise.core.records import take_rows
from samewise.core.wording import counted
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.merging.doors import label_doors
from samewise.export.merging.moments import DAY, Moments, read_moments
from samewise.export.merging.people import label_people
from samewise.export.spec import KEEP_PICKS, Pick, Rule
from samewise.matching.completeness import (
    WORTH_THREADS,
    Part,
    RealValues,
    has_value,
    in_reading_order,
)
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import Elements

if TYPE_CHECKING:
    from samewise.export.flags.passing import Flags
    from samewise.store.maintenance.seniority import Seniority

_VALUES_NAMED = 10
_LONGEST_VALUE_NAMED = 40


@dataclass(frozen=True, eq=False)
class Ranking:
    """Places among the members, group after group, each group's kept row first.

    Groups ascend by their kept row. Arguments and results that are said to be for each member are
    in the members' own order.
    """

    order: Ints
    starts: Ints

    @cached_property
    def sizes(self) -> Ints:
        """The number of members in each group."""
        return run_lengths(self.starts, len(self.order))

    @cached_property
    def kept(self) -> Ints:
        """The kept member of each group."""
        return self.order[self.starts]

    @cached_property
    def group_of(self) -> Ints:
        """For each member, the place of its group."""
        places = np.empty(len(self.order), np.intp)
        places[self.order] = np.arange(len(self.starts)).repeat(self.sizes)
        return places

    def narrowed(self, candidates: Bools, *scores: Ints | Bools) -> Bools:
        """Mark each group's candidates with the highest score. Later scores break ties."""
        for score in scores:
            own = np.where(candidates, score, np.iinfo(np.int64).min)
            highest = np.maximum.reduceat(own[self.order], self.starts)
            candidates = candidates & (own == highest[self.group_of])
        return candidates

    def first(self, candidates: Bools) -> Ints:
        """Return each group's candidate nearest to the kept row, or the kept row if it has none."""
        nowhere = len(self.order)
        places = np.minimum.reduceat(
            np.where(candidates[self.order], np.arange(nowhere), nowhere), self.starts
        )
        return self.order[np.where(places < nowhere, places, self.starts)]

    def like(self, chosen: Ints, labels: Ints) -> Bools:
        """Mark the members that have the same label as the one chosen for their group."""
        return labels == labels[chosen][self.group_of]

    def of_some(self, marked: Bools) -> tuple[Ranking, Ints]:
        """Return a ranking of the marked members alone, and their places among all the members."""
        places = self.order[marked[self.order]]
        starts = np.flatnonzero(starts_run(self.group_of[places]))
        return Ranking(np.arange(len(places)), starts), places


class Members:
    """Some whole groups. `rows` ascend, and `groups` labels each.

    Given the `elements` of all the records, it need not standardise the members again.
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
        # Only the snapshot of a store has one.
        self._seniority: Seniority | None = getattr(matched, "seniority", None)
        self._values = RealValues(layout.records.take(rows), matched.context)
        self._real: Memo[Field, pa.StringArray] = Memo(self._without_placeholders)
        self._texts: Memo[Unit, pa.StringArray] = Memo(self._unit_text)
        self._doors: Memo[str, Ints] = Memo(self._label_doors)
        self._moments: Memo[Field, Moments] = Memo(self._read_moments)
        self._flagged: Memo[Flags, Members] = Memo(self._flagged_groups)
        self._rankings: Memo[tuple[Rule, Flags | None], Ranking] = Memo(self._rank)

    def each(self, work: Callable[[Item], Done], items: Sequence[Item]) -> list[Done]:
        """Do the work for each item, on every core if there are enough members to make that pay."""
        return Progress().map(work, items, threads=len(self.rows) > WORTH_THREADS)

    @cached_property
    def table(self) -> pa.Table:
        """The members' lined-up rows, as they were written."""
        return take_rows(self.layout.table, self.rows).combine_chunks()

    @cached_property
    def elements(self) -> Elements:
        """The members, standardised once any mojibake has been repaired."""
        if self._all_elements is None:
            return Prepared.within(self._context, self._values.records).elements
        elements = self._all_elements.take(self.rows)
        repaired = self._values.repaired_rows
        if not len(repaired):
            return elements

        # The repaired rows go after the others, and are then taken in place of those that they replace.
        again = Prepared.within(self._context, self._values.records.take(repaired)).elements
        order = np.arange(len(self.rows))
        order[repaired] = len(self.rows) + np.arange(len(repaired))
        return Elements.concat([elements, again]).take(order)

    @cached_property
    def people(self) -> Ints:
        """For each member, the place of the first member of its group that is the same person."""
        return label_people(self.elements, self.groups, self._context.lexicon)

    def doors(self, address: Unit | None) -> Ints:
        """Return for each member the place of the first member of its group at the same address."""
        return self._doors[address.fields[0].group if address else ""]

    def cells(self, field: Field) -> pa.StringArray:
        """Return a field as it was written."""
        return self.table[field.name].combine_chunks()

    def parts(self, unit: Unit) -> list[Part]:
        """Return each field's tag with its folded values, blank in place of placeholders."""
        return [(field.tag, self._real[field]) for field in unit.fields]

    def text(self, unit: Unit) -> pa.StringArray:
        """Return the unit's parts as one text for each member."""
        return self._texts[unit]

    def has(self, unit: Unit) -> Bools:
        """Mark the members that have a real value for the unit."""
        return has_value(self.parts(unit))

    def flagged(self, flags: Flags) -> Members:
        """Return the groups in which someone has died or gone away."""
        return self._flagged[flags]

    def gone_away(self, flags: Flags) -> Bools:
        """Mark the members whose person, by any of their rows, has left that member's address."""
        if not flags.gone_away[self.rows].any():
            return np.zeros(len(self.rows), bool)
        flagged = self.flagged(flags)
        residences = flagged.people.astype(np.int64) << 32 | flagged.doors(self.layout.main_address)
        left = np.isin(residences, residences[flags.gone_away[flagged.rows]])
        return np.isin(self.rows, flagged.rows[left])

    def ranking(self, keep: Rule, flags: Flags | None = None) -> Ranking:
        """Return each group in order of preference. Living, present people come before the rule."""
        return self._rankings[keep, flags]

    def record_score(self, rule: Rule) -> Ints:
        """Return a score that is higher for the member whose whole record the rule prefers."""
        records = self.layout.records
        if rule.pick is Pick.NEWEST:
            return self._moments[self.layout.field(rule.by)].instants
        if rule.pick is Pick.SOURCE:
            names = [source.name for source in records.sources]
            if rule.by not in names:
                raise SamewiseError(
                    f'There is no source "{rule.by}" to prefer. The sources are: {", ".join(names)}.'
                )
            return (records.source_of(self.rows) == names.index(rule.by)).astype(np.int64)
        if rule.pick is Pick.FIRST:
            return len(records) - self.rows.astype(np.int64)
        return np.zeros(len(self.rows), np.int64)

    def date_notes(self, rule: Rule, ranking: Ranking) -> list[str]:
        """Name the dates that a rule for the newest could not read, or had to assume something of."""
        if rule.pick is not Pick.NEWEST or not len(self.rows):
            return []
        field = self.layout.field(rule.by)
        moments = self._moments[field]
        newest_zoned = ranking.first(ranking.narrowed(moments.zoned, moments.instants))[
            ranking.group_of
        ]
        close = np.abs(moments.instants - moments.instants[newest_zoned]) < DAY
        unzoned = close & moments.zoned[newest_zoned] & ~moments.zoned
        order = f"with day and month in the order usual in {self._context.country}, as the column does not show it"
        return [
            *self.note(
                field,
                np.flatnonzero(moments.unreadable),
                "could not be read as a date, and counted as oldest",
            ),
            *self.note(field, np.flatnonzero(moments.guessed), f"had to be read {order}"),
            *self.note(
                field,
                np.flatnonzero(unzoned),
                "had no time zone, unlike a close rival, and counted as UTC",
            ),
        ]

    def note(self, field: Field, places: Ints, fault: str) -> list[str]:
        """Return a sentence that names these members' values and their rows; none if there are none."""
        if not len(places):
            return []
        records = self.layout.records
        named = []
        for place in np.sort(places)[:_VALUES_NAMED].tolist():
            index = int(records.source_of(self.rows[place : place + 1])[0])
            source = records.sources[index]
            row = int(self.rows[place] - records.starts[index])
            value = " ".join(self.table[field.name][place].as_py().split())[:_LONGEST_VALUE_NAMED]
            identity = (
                f" (ID {source.table[source.id_column][row].as_py()})" if source.id_column else ""
            )
            named.append(f'"{value}" in row {row + 1:,} of {source.name}{identity}')
        if len(places) > len(named):
            named.append(f"and {len(places) - len(named):,} more")
        return [
            f'{counted(len(places), "value")} in the column "{field.name}" {fault}: {", ".join(named)}.'
        ]

    @cached_property
    def _completeness(self) -> Ints:
        return self._values.completeness()

    def _unit_text(self, unit: Unit) -> pa.StringArray:
        return in_reading_order(self.parts(unit))

    def _label_doors(self, tag_group: str) -> Ints:
        return label_doors(self.elements, self.groups, tag_group)

    def _rank(self, key: tuple[Rule, Flags | None]) -> Ranking:
        keep, flags = key
        if keep.pick not in KEEP_PICKS:
            raise SamewiseError(
                f'"{keep.pick}" cannot choose the row to keep. Use one of: {", ".join(KEEP_PICKS)}.'
            )
        gone_away = self.gone_away(flags) if flags else np.zeros(len(self.rows), bool)
        if keep.pick is Pick.STABLE and self._seniority:
            by_rule = self._seniority.ranks(self.rows, self._completeness, gone_away)
        else:
            by_rule = -self.record_score(keep)
        order = np.lexsort(
            (-self._completeness, gone_away, by_rule, self._absence(flags, gone_away), self.groups)
        )

        starts = np.flatnonzero(starts_run(self.groups[order]))
        kept = order[starts].repeat(run_lengths(starts, len(order)))
        by_kept = np.argsort(kept, kind="stable")
        return Ranking(order[by_kept], np.flatnonzero(starts_run(kept[by_kept])))

    def _absence(self, flags: Flags | None, gone_away: Bools) -> Ints:
        """In a group of several people, give 2 to the rows of the dead and 1 to those who have left."""
        if not flags or not len((flagged := self.flagged(flags)).rows):
            return np.zeros(len(self.rows), np.int8)
        people = flagged.people
        dead = np.isin(people, people[flags.deceased[flagged.rows]])
        _, firsts, group_of = np.unique(flagged.groups, return_index=True, return_inverse=True)
        with_others = flagged.groups[people != people[firsts][group_of]]

        absence = gone_away.astype(np.int8)
        absence[np.isin(self.rows, flagged.rows[dead])] = 2
        absence[~np.isin(self.groups, with_others)] = 0
        return absence

    def _flagged_groups(self, flags: Flags) -> Members:
        has_flag = (flags.deceased | flags.gone_away)[self.rows]
        chosen = np.isin(self.groups, self.groups[has_flag])
        return Members(
            self.layout, self._matched, self.rows[chosen], self.groups[chosen], self._all_elements
        )

    def _without_placeholders(self, field: Field) -> pa.StringArray:
        parts = []
        for source in self._values.records.sources:
            if source.name in field.columns:
                parts.append(
                    self._values.texts(source, field.columns[source.name], field.tag, field.group)
                )
            else:
                parts.append(pa.repeat("", len(source)))
        return pa.concat_arrays(parts)

    def _read_moments(self, field: Field) -> Moments:
        records = self.layout.records
        cuts = np.searchsorted(self.rows, records.starts)
        parts = []
        for source, start, end in zip(records.sources, cuts[:-1], cuts[1:], strict=True):
            cells = self.cells(field)[start:end]
            column = field.columns.get(source.name)
            parts.append(
                read_moments(
                    cells,
                    source.table[column] if column else pa.chunked_array([cells]),
                    self._context,
                )
            )
        return Moments(*map(np.concatenate, zip(*parts, strict=True)))
