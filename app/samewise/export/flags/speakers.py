"""Which rows of a group may give each fact to its kept row."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Ints, find
from samewise.export.flags.facts import Fact
from samewise.export.lining_up import Layout
from samewise.export.merging.merged_rows import MergedRows


class Speakers:
    """Which rows speak for each kept row about each fact."""

    def __init__(
        self, layout: Layout, merged: MergedRows, groups: Ints, people: Ints, doors: Ints
    ) -> None:
        self.merged = merged
        self.people = people
        self.doors = doors
        self._groups = groups
        self.kept_sources = layout.records.source_of(merged.kept)
        self.is_kept = np.zeros(len(groups), bool)
        self.is_kept[merged.kept] = True

        # A kept row may have taken its address from another member.
        self.address_rows = merged.kept
        address = layout.main_address
        if address is not None:
            origins = merged.origins(address.name)
            self.address_rows = np.where(origins >= 0, origins, merged.kept)

    def find(self, fact: Fact, rows: Ints) -> tuple[Ints, Ints]:
        """Return the places of the kept rows that any of `rows` speaks for, and of the first to."""
        kept = self.merged.kept
        labels = [np.concatenate([self._groups[rows], self._groups[kept]])]
        if fact & Fact.ABOUT_ONE_PERSON:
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
