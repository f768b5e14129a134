"""A result merged up to a level: which row of each group is kept, and what it then holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.memo import Memo
from samewise.core.records import take_rows
from samewise.export.flags.donors import RowLabels
from samewise.export.flags.passing import Flags
from samewise.export.lining_up import Layout
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.corrected import find_corrected
from samewise.export.merging.destination import Destination
from samewise.export.merging.golden import (
    take_best_values,
    take_present_addresses,
    take_typed_values,
)
from samewise.export.merging.members import Members
from samewise.export.merging.overrides import TypedValue
from samewise.export.merging.ranking import Ranking
from samewise.export.merging.titles import fill_titles
from samewise.export.name_forms import with_both_name_forms
from samewise.export.spec import Level, Rule
from samewise.matching.engine import Matched
from samewise.standardise.elements import Elements


class Merge:
    """A result's rows in groups: the parts of its clusters that hold together at one level.

    `labels` gives each row the lowest row of its group, and `sizes` gives each label its number of
    rows. The `elements` of all the records, if they are at hand, save standardising them again.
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
        self._members_up_to: Memo[int, Members] = Memo(self._members_of_first_rows)

    def labels_around(self, rows: Ints) -> RowLabels:
        """Return each row's group, person and address.

        People and addresses are worked out only in the groups of the given rows.
        """
        members = self.members_with(rows)
        return self._labels_among(members, np.ones(len(self.labels), bool))

    def survivors(self, keep: Rule, flags: Flags, limit: int | None = None) -> Ints:
        """Return, for each row, the row that is kept of its group.

        With a limit, return only enough rows to include that many kept rows and that many others.
        """
        size = len(self.labels)
        if limit is not None:
            size = self._rows_to_show(limit)
        members = self._members_up_to[size]
        ranking = members.ranking(keep, flags)
        return self._by_row(members, ranking.kept[ranking.group_of])[:size]

    def keep_notes(self, keep: Rule, flags: Flags) -> list[str]:
        """Return sentences on the values that the rule for the kept row could not read."""
        if not keep.pick.reads_column:
            return []
        ranking = self._everyone.ranking(keep, flags)
        return self._everyone.rule_notes(keep, ranking)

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
        flags.pass_on(merged, self._labels_among(members, flags.personal))
        return merged

    def golden(
        self,
        kept: Ints,
        keep: Rule,
        rules: Mapping[str, Rule],
        typed: Sequence[TypedValue],
        flags: Flags,
    ) -> MergedRows:
        """Return the golden records of the kept rows.

        Rules come first, then the values that the user typed. Flags outrank both.
        """
        members = self.members_with(kept)
        return self.golden_of(kept, members, members.ranking(keep, flags), rules, typed, flags)

    def golden_of(
        self,
        kept: Ints,
        members: Members,
        ranking: Ranking,
        rules: Mapping[str, Rule],
        typed: Sequence[TypedValue],
        flags: Flags,
        destination: Destination | None = None,
    ) -> MergedRows:
        """Return the golden records of the kept rows, given their groups' ranked members."""
        merged = MergedRows(kept, take_rows(self.layout.table, kept))
        corrected = find_corrected(self._matched, members)
        take_best_values(merged, members, ranking, rules, flags, corrected, destination)
        merged.table = with_both_name_forms(merged.table, self.layout, self._matched.context)
        fill_titles(merged, members, ranking, corrected)

        labels = self._labels_among(members, flags.personal)
        if typed:
            people = self._by_row(members, members.matched_people(flags))
            take_typed_values(merged, self.layout, typed, labels.groups, people)
        flags.pass_on(merged, labels)
        return merged

    def _rows_to_show(self, limit: int) -> int:
        """Return how many rows from the top surely hold `limit` kept rows and `limit` others."""
        # Whichever row a group keeps, that row has come by the time that the group ends. And each
        # row after the first of its group means one more row that is not kept.
        rows = np.arange(len(self.labels))
        last_rows = np.zeros_like(rows)
        np.maximum.at(last_rows, self.labels, rows)
        group_ends = np.flatnonzero(last_rows[self.labels] == rows)
        repeats = np.flatnonzero(self.labels != rows)
        if min(len(group_ends), len(repeats)) < limit:
            return len(rows)
        needed = np.concatenate([group_ends[:limit], repeats[:limit]])
        return int(needed.max(initial=-1)) + 1

    def _members_of_first_rows(self, size: int) -> Members:
        return self.members_with(np.arange(size))

    def _members_of(self, wanted_labels: Bools) -> Members:
        rows = np.flatnonzero((wanted_labels & (self.sizes > 1))[self.labels])
        return Members(self.layout, self._matched, rows, self.labels[rows], self._elements)

    def _labels_among(self, members: Members, flagged: Bools) -> RowLabels:
        """Return each row's group, person and address. A row that is no member stands alone."""
        if not len(members.rows):
            alone = np.arange(len(self.labels))
            return RowLabels(self.labels, alone, alone, alone)
        return RowLabels(
            self.labels,
            self._by_row(members, members.people),
            self._by_row(members, members.sure_people(flagged)),
            self._by_row(members, members.addresses(self.layout.main_address)),
        )

    def _by_row(self, members: Members, places: Ints) -> Ints:
        """Turn labels that are places among the members into labels that are rows.

        The result has a label for every row. One that is no member is labelled with itself.
        """
        labels = np.arange(len(self.labels))
        labels[members.rows] = members.rows[places]
        return labels

    @cached_property
    def _everyone(self) -> Members:
        return self._members_of(self.sizes > 0)
