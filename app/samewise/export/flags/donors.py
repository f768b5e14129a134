"""Which rows of a group may give each flag to its kept row. Such a row is called a donor."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Ints, find
from samewise.export.flags.bits import FlagBits
from samewise.export.lining_up import Layout
from samewise.export.merged_rows import MergedRows

_LABEL_BITS = 32


@dataclass(frozen=True, eq=False)
class RowLabels:
    """These arrays give each row a label, which it shares with the rows that are like it.

    Within a group, `people` are equal for rows that are probably of one person, `sure_people` for
    rows that surely are, and `addresses` for rows at one address.
    """

    groups: Ints
    people: Ints
    sure_people: Ints
    addresses: Ints

    def take(self, rows: Ints) -> RowLabels:
        """Return the labels of some of the rows."""
        return RowLabels(
            self.groups[rows], self.people[rows], self.sure_people[rows], self.addresses[rows]
        )


class Donors:
    """This pairs the kept rows with the rows that may give them a flag."""

    def __init__(
        self, layout: Layout, merged: MergedRows, labels: RowLabels, may_give: Bools | None = None
    ) -> None:
        self.labels = labels
        self._may_give = np.ones(len(labels.groups), bool) if may_give is None else may_give
        self._kept = merged.kept
        self.kept_sources = layout.records.source_of(merged.kept)
        self.is_kept = np.zeros(len(labels.groups), bool)
        self.is_kept[merged.kept] = True

        # A kept row may have taken its address from another member.
        self.address_rows = merged.kept
        if layout.main_address is not None:
            origins = merged.origins(layout.main_address.name)
            self.address_rows = np.where(origins >= 0, origins, merged.kept)

    def find(self, bit: FlagBits, rows: Ints) -> tuple[Ints, Ints]:
        """Find the kept rows to which any of `rows` may give a bit.

        Return their places among the kept rows, and the place in `rows` of each one's first donor.
        """
        allowed = np.flatnonzero(self._may_give[rows])
        rows = rows[allowed]

        # A donor must agree with a kept row in each of these labels. Each array holds the labels
        # of `rows` and then those of the kept rows, so that both are numbered alike.
        both = np.concatenate([rows, self._kept])
        must_agree = []
        if bit is FlagBits.OTHER_SUBJECT:
            must_agree.append(self.labels.people[both])
        if bit in (FlagBits.DECEASED, FlagBits.GONE_AWAY):
            must_agree.append(self.labels.sure_people[both])
        if bit is FlagBits.GONE_AWAY:
            must_agree.append(self.labels.addresses[np.concatenate([rows, self.address_rows])])

        keys = self.labels.groups[both].astype(np.int64)
        for labels in must_agree:
            # Renumbering the keys from 0 leaves room for one more label in their low bits.
            _, renumbered = np.unique(keys, return_inverse=True)
            keys = (renumbered << _LABEL_BITS) | (labels - labels.min())

        donor_keys, first_donors = np.unique(keys[: len(rows)], return_index=True)
        places, has_donor = find(donor_keys, keys[len(rows) :])
        return np.flatnonzero(has_donor), allowed[first_donors[places[has_donor]]]
