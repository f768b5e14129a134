"""A result merged up to a level: which row of each group is kept, and what it then holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.memo import Memo
from samewise.core.records import take_rows
from samewise.export.flags.passing import Flags
from samewise.export.lining_up import Layout
from samewise.export.merging.golden import take_best_values, take_overrides, take_present_addresses
from samewise.export.merging.members import Members
from samewise.export.merging.merged_rows import MergedRows
from samewise.export.name_forms import with_both_name_forms
from samewise.export.spec import Level, Pick, Rule
from samewise.matching.engine import Matched
from samewise.standardise.elements import Elements


class Merge:
    """`labels` gives each row the lowest row of its group, and `sizes` each label its number of rows.

    `elements` are those of all the records, if they are at hand.
    """

    def __init__(
        self, matched: Matched, layout: Layout, level: Level, elements: Elements | None = None
    ) -> None:
        self.layout = layout
        self.labels = matched.clusters.up_to(level.number)
        self.sizes = np.bincount(self.labels, minlength=len(self.labels))
        self.group_count = int(np.count_nonzero(self.sizes))
        self._matched = matched
        self._elements = elements
        self._leading: Memo[int, Members] = Memo(self._members_of_first_rows)

    def labels_around(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """Return each row's group, person and door, the last two only in the groups of these rows."""
        return self._labels_among(self.members_with(rows))

    def survivors(self, keep: Rule, flags: Flags, limit: int | None = None) -> Ints:
        """Return, for each row, the row that is kept of its group.

        With a limit, it stops once it has that many rows that are kept and that many that are not.
        """
        size = len(self.labels) if limit is None else self._rows_to_show(limit)
        members = self._leading[size]
        ranking = members.ranking(keep, flags)
        return self._by_row(members, ranking.kept[ranking.group_of])[:size]

    def keep_notes(self, keep: Rule, flags: Flags) -> list[str]:
        """Return sentences on the values that the rule for the kept row could not read."""
        if keep.pick is not Pick.NEWEST:
            return []
        return self._everyone.date_notes(keep, self._everyone.ranking(keep, flags))

    def members_with(self, rows: Ints) -> Members:
        """Return everyone in the groups of these rows, less the rows that are alone."""
        wanted = np.zeros(len(self.labels), bool)
        wanted[self.labels[rows]] = True
        if np.count_nonzero(wanted) == self.group_count:
            return self._everyone
        return self._members_of(wanted)

    def whole_rows(self, rows: Ints) -> MergedRows:
        """Return the rows lined up, each with both forms of its own name."""
        table = take_rows(self.layout.table, rows)
        return MergedRows(rows, with_both_name_forms(table, self.layout, self._matched.context))

    def kept_rows(self, kept: Ints, keep: Rule, flags: Flags) -> MergedRows:
        """Return the kept rows, each at its person's present address, with the flags that pass."""
        merged = self.whole_rows(kept)
        members = self.members_with(kept).flagged(flags)
        if flags.gone_away[members.rows].any():
            take_present_addresses(merged, members, members.ranking(keep, flags), flags)
        flags.pass_on(merged, *self._labels_among(members))
        return merged

    def golden(
        self,
        kept: Ints,
        keep: Rule,
        rules: Mapping[str, Rule],
        overrides: Sequence[tuple[int, str, str]],
        flags: Flags,
    ) -> MergedRows:
        """Return the golden records of the kept rows.

        Rules come first, then overrides, each a row, a column and a value. Flags outrank both.
        """
        members = self.members_with(kept)
        merged = MergedRows(kept, take_rows(self.layout.table, kept))
        take_best_values(merged, members, members.ranking(keep, flags), rules, flags)
        merged.table = with_both_name_forms(merged.table, self.layout, self._matched.context)

        groups, people, doors = self._labels_among(members)
        if overrides:
            take_overrides(merged, self.layout, overrides, groups, people)
        flags.pass_on(merged, groups, people, doors)
        return merged

    def _rows_to_show(self, limit: int) -> int:
        """Return how many leading rows hold `limit` kept and `limit` other rows, whichever are kept."""
        rows = np.arange(len(self.labels))
        last_rows = np.zeros_like(rows)
        np.maximum.at(last_rows, self.labels, rows)
        group_ends = np.flatnonzero(last_rows[self.labels] == rows)
        repeats = np.flatnonzero(self.labels != rows)
        if min(len(group_ends), len(repeats)) < limit:
            return len(rows)
        return int(np.concatenate([group_ends[:limit], repeats[:limit]]).max(initial=-1)) + 1

    def _members_of_first_rows(self, size: int) -> Members:
        return self.members_with(np.arange(size))

    def _members_of(self, wanted_labels: Bools) -> Members:
        rows = np.flatnonzero((wanted_labels & (self.sizes > 1))[self.labels])
        return Members(self.layout, self._matched, rows, self.labels[rows], self._elements)

    def _labels_among(self, members: Members) -> tuple[Ints, Ints, Ints]:
        """Return each row's group, person and door. Each row but the members stands alone in the last two."""
        if not len(members.rows):
            alone = np.arange(len(self.labels))
            return self.labels, alone, alone
        doors = members.doors(self.layout.main_address)
        return self.labels, self._by_row(members, members.people), self._by_row(members, doors)

    def _by_row(self, members: Members, places: Ints) -> Ints:
        """Turn a place among the members for each member into a row for each row."""
        labels = np.arange(len(self.labels))
        labels[members.rows] = members.rows[places]
        return labels

    @cached_property
    def _everyone(self) -> Members:
        return self._members_of(self.sizes > 0)
