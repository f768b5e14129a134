"""Screened lists as tables: a result's sources against each other, or a file against a store."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.wording import counted, listed
from samewise.export.lining_up import Layout
from samewise.export.tables import input_table, with_columns
from samewise.matching.clustering.links import MANUAL
from samewise.matching.engine import Matched
from samewise.screening.engine import check_each_source_usable, screen
from samewise.screening.results import Screened
from samewise.store.results import Screening

Keep: TypeAlias = Literal["all", "matched", "unmatched"]

_DO_NOT_CONTACT_NAME = re.compile(
    r"""
      do.?not.?(?:contact|mail|e.?mail|call) | suppress | opt(?:ed)?.?out | unsub
    | exclu(?:de|sion) | b(?:lack|lock).?list | deceased | gone.?away
    | (?<![a-z]) (?:dnc|dnm|stop|c?[tm]ps) (?![a-z])  # These count only as whole words.
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, eq=False)
class ScreenedList:
    """A result's own list, screened against its do-not-contact sources.

    `rows` gives the result's row for each row of the list, whose columns `layout` lines up.
    """

    rows: Ints
    layout: Layout
    found: Screened

    @staticmethod
    def of(matched: Matched, against: str, progress: Progress) -> ScreenedList:
        """Screen every source of a result but its do-not-contact ones."""
        records = matched.records
        names = do_not_contact_sources(records, against)
        rows = Records(tuple(source for source in records.sources if source.name not in names))
        entries = Records(tuple(source for source in records.sources if source.name in names))
        holds_entries = [source.name in names for source in records.sources]
        is_entry = np.repeat(holds_entries, np.diff(records.starts))

        context = matched.context
        found = screen(
            rows,
            entries,
            matched.settings,
            context.country,
            context.lexicon,
            progress,
            decided_same=_decided_same(matched, is_entry),
        )
        check_each_source_usable(found)
        return ScreenedList(np.flatnonzero(~is_entry), Layout(rows), found)

    @property
    def kept(self) -> Ints:
        """Return the positions in the list of the rows that no entry matches."""
        return np.flatnonzero(~self.found.removed)

    @property
    def removed(self) -> Ints:
        """Return the positions in the list of the rows that an entry matches."""
        return np.flatnonzero(self.found.removed)

    def why(self, removed: Ints) -> dict[str, pa.Array]:
        """Return the columns that say which entry removed each of these rows, and why."""
        columns = {
            "matched_source": self.found.sources,
            "matched_id": self.found.unique_ids,
            "matched_level": pa.array(self.found.level),
            "reason": self.found.explanations,
        }
        return {name: values.take(removed) for name, values in columns.items()}

    @property
    def notes(self) -> tuple[str, ...]:
        """Return how many rows were removed, and then any warnings."""
        against = listed([source.name for source in self.found.entries.sources], "and")
        entries = counted(len(self.found.entries), "entry", "entries")
        rows = counted(len(self.rows), "row")
        summary = f"The {entries} of {against} removed {len(self.removed):,} of {rows}."
        return (summary, *self.found.warnings())


def named_do_not_contact(records: Records) -> str | None:
    """Return the last source whose name says that it is a do-not-contact list, if it has others."""
    names = _named_do_not_contact(records)
    if not names or len(records.sources) < 2:
        return None
    return names[-1]


def do_not_contact_sources(records: Records, against: str) -> set[str]:
    """Return `against` and any other source named as a do-not-contact list, if a list remains."""
    names = [source.name for source in records.sources]
    if len(names) < 2:
        raise SamewiseError(
            "Screening needs two sources: the list and the do-not-contact file. Add the other."
        )
    if against not in names:
        raise SamewiseError(
            f'There is no source "{against}" to screen against. They are: {", ".join(names)}.'
        )
    chosen = {against, *_named_do_not_contact(records)}
    return chosen if len(chosen) < len(names) else {against}


def screened_table(found: Screening, keep: Keep, *, stored_entries: bool = True) -> pa.Table:
    """Return the rows to keep, each with its best match. Unmatched rows alone stay as they came."""
    added: dict[str, object] = {}
    if keep != "unmatched":
        added["match_level"] = found.level
        added["matches"] = found.matches
        added["matched_id"] = found.unique_ids
        if len(found.entries.sources) > 1:
            added["matched_source"] = found.sources
        if stored_entries:
            added["matched_cluster_id"] = pa.array(found.cluster_ids, mask=~found.removed)
    if found.incomplete.any():
        added["incomplete"] = found.incomplete
    if keep != "unmatched":
        added["reason"] = found.explanations

    table = with_columns(input_table(found.rows), added)
    if keep == "all":
        return table
    if keep == "matched":
        return table.filter(found.removed)
    return table.filter(~found.removed)


def _named_do_not_contact(records: Records) -> list[str]:
    return [source.name for source in records.sources if _DO_NOT_CONTACT_NAME.search(source.name)]


def _decided_same(matched: Matched, is_entry: Bools) -> Ints:
    """Return each row and entry that a reviewer joined, as positions in their own lists."""
    links = matched.clusters.links
    decided = links.take(links.key == MANUAL).both_ways()
    across = decided.take(~is_entry[decided.left] & is_entry[decided.right])
    rows = np.flatnonzero(~is_entry).searchsorted(across.left)
    entries = np.flatnonzero(is_entry).searchsorted(across.right)
    return np.column_stack([rows, entries])
