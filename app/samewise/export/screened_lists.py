"""Screened lists as tables: a result's sources against each other, or a file against a store."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, take_rows
from samewise.core.wording import counted, listed
from samewise.export.do_not_contact import Why, recognised_sources, roles_sentence
from samewise.export.flags.guessing import guess_flags
from samewise.export.flags.passing import Flags
from samewise.export.lining_up import Layout
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.merge import Merge
from samewise.export.spec import Export, Level
from samewise.export.tables import input_table, replaced, with_columns
from samewise.matching.clustering.links import MANUAL
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.screening.duplicates import ListDuplicates
from samewise.screening.engine import check_each_source_usable, screen
from samewise.screening.results import Screened
from samewise.standardise.elements import Elements
from samewise.store.results import Screening

Keep: TypeAlias = Literal["all", "matched", "unmatched"]


@dataclass(frozen=True, eq=False)
class ScreenedList:
    """A result's own list, screened against its do-not-contact sources.

    `rows` gives the result's row for each row of the list, whose columns `layout` lines up.
    """

    rows: Ints
    layout: Layout
    found: Screened
    duplicates: ListDuplicates
    do_not_contact: Mapping[str, Why]

    @staticmethod
    def of(matched: Matched, do_not_contact: Mapping[str, Why], progress: Progress) -> ScreenedList:
        """Screen every source of a result but its do-not-contact ones."""
        records = matched.records
        names = do_not_contact.keys()
        rows = Records(tuple(source for source in records.sources if source.name not in names))
        entries = Records(tuple(source for source in records.sources if source.name in names))
        is_entry = _rows_of(records, entries)

        context = matched.context
        found = screen_sources(matched, rows, entries, progress)

        joined = _decided_same(matched, ~is_entry, ~is_entry)
        # Each pair is there both ways round.
        decisions = Decisions(same=joined[joined[:, 0] < joined[:, 1]])
        duplicates = ListDuplicates(
            rows, matched.settings, context.country, context.lexicon, decisions
        )
        list_rows = np.flatnonzero(~is_entry)
        return ScreenedList(list_rows, Layout(rows), found, duplicates, do_not_contact)

    def kept_rows(self, flags: Flags, level: Level, progress: Progress) -> MergedRows:
        """Return the rows that no entry matches, with the flags of their removed duplicates."""
        return _kept_rows(self.found, self.duplicates, self.layout, flags, level, progress)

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
        """Return what each source was used as, how many rows were removed, and any warnings."""
        against = listed([source.name for source in self.found.entries.sources], "and")
        entries = counted(len(self.found.entries), "entry", "entries")
        rows = counted(len(self.rows), "row")
        summary = f"The {entries} of {against} removed {len(self.removed):,} of {rows}."
        roles = roles_sentence(self.found.rows, self.found.entries, self.do_not_contact)
        return (roles, summary, *self.found.warnings())


def screen_sources(
    matched: Matched,
    rows: Records,
    entries: Records,
    progress: Progress,
    elements: Elements | None = None,
) -> Screened:
    """Screen some of a result's sources against others of them.

    The `elements` of a result that has just been matched save learning from its records again.
    """
    records = matched.records
    context = matched.context
    decided_same = _decided_same(matched, _rows_of(records, rows), _rows_of(records, entries))
    found = screen(
        rows,
        entries,
        matched.settings,
        context.country,
        context.lexicon,
        progress,
        decided_same=decided_same,
        learned_from=None if elements is None else Prepared(records, elements, context),
    )
    check_each_source_usable(found)
    return found


def _rows_of(records: Records, part: Records) -> Bools:
    """Mark the rows of the sources that a part of the records has."""
    names = {source.name for source in part.sources}
    return np.repeat([source.name in names for source in records.sources], np.diff(records.starts))


def screened_table(
    found: Screening, keep: Keep, *, stored_entries: bool = True, progress: Progress | None = None
) -> pa.Table:
    """Return the rows to keep, each with its best match.

    Unmatched rows alone get no columns about matches, and take the flags of removed duplicates.
    """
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

    table = input_table(found.rows)
    if keep == "unmatched":
        table = _with_flags_of_removed(table, found, progress or Progress())
    table = with_columns(table, added)
    if keep == "all":
        return table
    if keep == "matched":
        return table.filter(found.removed)
    return table.filter(~found.removed)


def check_all_are_lists(records: Records) -> None:
    """Refuse to write a do-not-contact file's rows among the clean rows of other files."""
    if len(records.sources) < 2:
        return
    recognised = list(recognised_sources(records, guess_flags(records).flags))
    if recognised and len(recognised) < len(records.sources):
        raise SamewiseError(
            f"The people in {listed(recognised, 'and')} seem to be ones not to contact, but would "
            "be written with the clean rows. Add them to the store, or screen each file by itself."
        )


def _kept_rows(
    found: Screened,
    duplicates: ListDuplicates,
    layout: Layout,
    flags: Flags,
    level: Level,
    progress: Progress,
) -> MergedRows:
    """Return the rows that stay, with the flags of their duplicates that were removed.

    The flags of a row that stays are not lost, and so do not pass.
    """
    kept = np.flatnonzero(~found.removed)
    merged = MergedRows(kept, take_rows(layout.table, kept))
    if len(kept) and flags.bits[found.removed].any():
        merge = Merge(duplicates.matched(progress), layout, level)
        labels = merge.labels_around(np.flatnonzero(flags.personal))
        flags.pass_on(merged, labels, may_give=found.removed)
    return merged


def _with_flags_of_removed(table: pa.Table, found: Screening, progress: Progress) -> pa.Table:
    """Return the list's input table, with the flags that its kept rows take from removed ones."""
    if not found.removed.any():
        return table
    layout = Layout(found.rows)
    flags = Flags(layout, guess_flags(found.rows).flags)
    merged = _kept_rows(found, found.duplicates, layout, flags, Export.level, progress)

    sources = found.rows.source_of(merged.kept)
    for field in layout.fields:
        is_changed = merged.origins(field.name) != merged.kept
        # A row whose source lacks the field takes the flag in another source's column.
        first_column = next(iter(field.columns.values()))
        for index in np.unique(sources[is_changed]):
            places = np.flatnonzero(is_changed & (sources == index))
            column = field.columns.get(found.rows.sources[index].name, first_column)
            values = merged.table[field.name].take(places).combine_chunks()
            table = replaced(table, column, merged.kept[places], values)
    return table


def _decided_same(matched: Matched, is_left: Bools, is_right: Bools) -> Ints:
    """Return the pairs that a reviewer joined, as positions among the left and the right rows."""
    links = matched.clusters.links
    decided = links.take(links.key == MANUAL).both_ways()
    between = decided.take(is_left[decided.left] & is_right[decided.right])
    left = np.flatnonzero(is_left).searchsorted(between.left)
    right = np.flatnonzero(is_right).searchsorted(between.right)
    return np.column_stack([left, right])
