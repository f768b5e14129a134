"""A result merged up to a level: which row of each group is kept, and what it then holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from samewise.arrays import Ints
from samewise.matching.engine import Matched
from samewise.sources.records import take_rows
from samewise.workspace.export_spec import Level, Rule
from samewise.workspace.flags.passing import Flags
from samewise.workspace.golden import Merged, take_best_values, take_overrides
from samewise.workspace.lining_up import Layout
from samewise.workspace.members import Members
from samewise.workspace.name_forms import with_both_name_forms


class Merge:
    """`labels` gives each row the lowest row of its group, and `sizes` each label its number of rows."""

    def __init__(self, matched: Matched, layout: Layout, level: Level) -> None:
        self.layout = layout
        self.labels = matched.clusters.up_to(level.number)
        self.sizes = np.bincount(self.labels, minlength=len(self.labels))
        self._matched = matched

    @cached_property
    def people(self) -> Ints:
        """For each row, the lowest row of its group that is the same person."""
        return self._by_row(self._everyone, self._everyone.people)

    @cached_property
    def doors(self) -> Ints:
        """For each row, the lowest row of its group that is at the same address."""
        return self._by_row(self._everyone, self._everyone.doors(self._everyone.main_address))

    def labels_for(self, flags: Flags) -> tuple[Ints, Ints, Ints]:
        """Return the groups, people and doors by which flags pass to rows that are kept whole.

        People and doors are worked out only if a flag depends on them.
        """
        gone_away = flags.gone_away.any()
        people = self.people if gone_away or flags.deceased.any() else self.labels
        doors = self.doors if gone_away else self.labels
        return self.labels, people, doors

    def survivors(self, keep: Rule, flags: Flags) -> Ints:
        """Return, for each row, the row that is kept of its group."""
        members = self._everyone
        ranking = members.ranking(keep, flags)
        survivors = np.arange(len(self.labels))
        survivors[members.rows] = members.rows[ranking.kept][ranking.group_of]
        return survivors

    def keep_notes(self, keep: Rule, flags: Flags) -> list[str]:
        """Return sentences on the values that the rule for the kept row could not read."""
        return self._everyone.date_notes(keep, self._everyone.ranking(keep, flags))

    def members_with(self, rows: Ints) -> Members:
        """Return everyone in the groups of these rows, less the rows that are alone."""
        wanted = np.zeros(len(self.labels), bool)
        wanted[self.labels[rows]] = True
        found = np.flatnonzero((wanted & (self.sizes > 1))[self.labels])
        return Members(self.layout, self._matched, found, self.labels[found])

    def whole_rows(self, rows: Ints) -> Merged:
        """Return the rows lined up, each with both forms of its own name."""
        table = take_rows(self.layout.table, rows)
        return Merged(rows, with_both_name_forms(table, self.layout, self._matched.context))

    def kept_rows(self, kept: Ints, flags: Flags) -> Merged:
        """Return the kept rows, with the flags that pass to them."""
        merged = self.whole_rows(kept)
        flags.pass_on(merged, *self.labels_for(flags))
        return merged

    def golden(
        self,
        kept: Ints,
        keep: Rule,
        rules: Mapping[str, Rule],
        overrides: Sequence[tuple[int, str, str]],
        flags: Flags,
    ) -> Merged:
        """Return the golden records of the kept rows.

        Rules come first, then overrides, each a row, a column and a value. Flags outrank both.
        """
        members = self._everyone if len(kept) == np.count_nonzero(self.sizes) else self.members_with(kept)
        merged = Merged(kept, take_rows(self.layout.table, kept))
        take_best_values(merged, members, members.ranking(keep, flags), rules, flags)
        merged.table = with_both_name_forms(merged.table, self.layout, self._matched.context)

        people = self._by_row(members, members.people)
        doors = self._by_row(members, members.doors(members.main_address))
        if overrides:
            take_overrides(merged, self.layout, overrides, self.labels, people)
        flags.pass_on(merged, self.labels, people, doors)
        return merged

    def _by_row(self, members: Members, places: Ints) -> Ints:
        """Turn a place among the members for each member into a row for each row."""
        labels = np.arange(len(self.labels))
        labels[members.rows] = members.rows[places]
        return labels

    @cached_property
    def _everyone(self) -> Members:
        return self.members_with(np.arange(len(self.labels)))
