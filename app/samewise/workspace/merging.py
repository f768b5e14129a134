"""A result merged up to a level: which row of each group is kept, and what it then holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from samewise.arrays import Ints
from samewise.matching.engine import Matched
from samewise.sources.records import take_rows
from samewise.workspace.export_spec import Level, Rule
from samewise.workspace.golden import Merged, take_best_values, take_overrides
from samewise.workspace.lining_up import Layout
from samewise.workspace.members import Members
from samewise.workspace.name_forms import with_both_name_forms
from samewise.workspace.opt_outs import OptOuts


class Merge:
    """`labels` gives each row the lowest row of its group, and `sizes` each label the number of its rows."""

    def __init__(self, matched: Matched, layout: Layout, level: Level) -> None:
        self.layout, self._context = layout, matched.context
        self.labels = matched.clusters.up_to(level.number)
        self.sizes = np.bincount(self.labels, minlength=len(self.labels))

    def survivors(self, keep: Rule) -> Ints:
        """For each row, the row that is kept of its group."""
        members, ranking = self._everyone, self._everyone.ranking(keep)
        survivors = np.arange(len(self.labels))
        survivors[members.rows[ranking.order]] = members.rows[ranking.order[ranking.starts]].repeat(ranking.sizes)
        return survivors

    def members_with(self, rows: Ints) -> Members:
        """Everyone in the groups of these rows, less the rows that are alone."""
        wanted = np.zeros(len(self.labels), bool)
        wanted[self.labels[rows]] = True
        found = np.flatnonzero((wanted & (self.sizes > 1))[self.labels])
        return Members(self.layout, self._context, found, self.labels[found])

    def kept_rows(self, kept: Ints, opt_outs: OptOuts) -> Merged:
        merged = Merged(kept, take_rows(self.layout.table, kept))
        merged.table = with_both_name_forms(merged.table, self.layout, self._context)
        opt_outs.pass_on(merged, self.labels)
        return merged

    def golden(
        self,
        kept: Ints,
        keep: Rule,
        rules: Mapping[str, Rule],
        overrides: Sequence[tuple[int, str, str]],
        opt_outs: OptOuts,
    ) -> Merged:
        """Rules first, then overrides, each a row, a column and a value. Opt-outs outrank both."""
        members = self._everyone if len(kept) == np.count_nonzero(self.sizes) else self.members_with(kept)
        merged = Merged(kept, take_rows(self.layout.table, kept))
        take_best_values(merged, members, members.ranking(keep), rules)
        merged.table = with_both_name_forms(merged.table, self.layout, self._context)
        if overrides:
            kept_of = np.full(len(self.labels), -1)
            kept_of[self.labels[kept]] = kept
            moved = [(int(kept_of[self.labels[row]]), column, value) for row, column, value in overrides]
            take_overrides(merged, self.layout, [override for override in moved if override[0] >= 0])
        opt_outs.pass_on(merged, self.labels)
        return merged

    @cached_property
    def people(self) -> Ints:
        """For each row, the lowest row of its group that is the same person."""
        return self._by_row(self._everyone.people)

    @cached_property
    def doors(self) -> Ints:
        """For each row, the lowest row of its group that is at the same address."""
        return self._by_row(self._everyone.doors)

    def _by_row(self, places: Ints) -> Ints:
        labels = np.arange(len(self.labels))
        labels[self._everyone.rows] = self._everyone.rows[places]
        return labels

    @cached_property
    def _everyone(self) -> Members:
        return self.members_with(np.arange(len(self.labels)))
