"""Choosing the rows of each kind of export."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints, starts_run
from samewise.core.records import Records, take_rows
from samewise.core.wording import counted
from samewise.export.lining_up import Layout
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.overrides import TypedValue
from samewise.export.result_columns import RECORDS_MERGED, SOURCE_COLUMN, ResultColumns
from samewise.export.sheets import Draft, LazyColumn, OfferedColumns
from samewise.export.spec import Column, Export
from samewise.export.tables import input_table
from samewise.matching.clustering.links import Links
from samewise.matching.engine import Matched
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements

# Merging, flags and screening are slow to import, so only the exports that use them import them.
if TYPE_CHECKING:
    from samewise.export.flags.passing import Flags
    from samewise.export.merging.merge import Merge
    from samewise.export.screened_lists import ScreenedList
    from samewise.export.tidying.tidier import Tidier


class Drafts:
    """Drafts each kind of export from one result.

    Each method takes the slice of rows that is `shown`, which for a preview is the first few.
    """

    def __init__(self, matched: Matched, elements: Elements | None) -> None:
        self._matched = matched
        self._columns = ResultColumns(matched, elements)

    def all_rows(self, export: Export, shown: slice) -> Draft:
        """Draft every input row, in its order."""
        size = len(self._matched.clusters)
        columns = self._input_columns(export, self._input[shown], np.arange(size)[shown])
        return Draft("Records", size, columns)

    def duplicates(self, export: Export, shown: slice) -> Draft:
        """Draft the rows that have a match, cluster by cluster."""
        clusters = self._matched.clusters
        rows = np.flatnonzero(clusters.status < NO_MATCH)
        rows = rows[np.argsort(clusters.ids[rows], kind="stable")]
        columns = self._input_columns(export, take_rows(self._input, rows[shown]), rows[shown])
        return Draft("Duplicates", len(rows), columns)

    def one_a_cluster(self, export: Export, merge: Merge, flags: Flags, shown: slice) -> Draft:
        """Draft the kept row of each group, with the other rows on the second sheet."""
        survivors = merge.survivors(export.keep, flags, shown.stop)
        merged = merge.kept_rows(_kept(survivors)[shown], export.keep, flags)
        return Draft(
            "Kept",
            merge.group_count,
            self._merged_columns(export, merge, merged),
            second_sheet=partial(self._merged_away_sheet, export, merge, survivors, shown),
            flag_columns=flags.columns,
            notes=self._merge_notes(export, merge, flags, merged),
        )

    def golden(
        self,
        export: Export,
        merge: Merge,
        flags: Flags,
        typed: Sequence[TypedValue],
        shown: slice,
    ) -> Draft:
        """Draft the golden record of each group, with the table of IDs on the second sheet."""
        survivors = merge.survivors(export.keep, flags, shown.stop)
        merged = merge.golden(_kept(survivors)[shown], export.keep, export.rules, typed, flags)

        def id_sheet(_: Sequence[Column]) -> tuple[int, pa.Table]:
            columns = self._id_columns(survivors, shown)
            return len(merge.labels), columns.table(map(Column, columns.usual))

        return Draft(
            "Golden records",
            merge.group_count,
            self._merged_columns(export, merge, merged, RECORDS_MERGED),
            second_sheet=id_sheet,
            flag_columns=flags.columns,
            notes=self._merge_notes(export, merge, flags, merged),
        )

    def id_table(self, export: Export, merge: Merge, flags: Flags, shown: slice) -> Draft:
        """Draft the table that leads from each row's ID to that of the row which is kept for it."""
        survivors = merge.survivors(export.keep, flags, shown.stop)
        notes = tuple(merge.keep_notes(export.keep, flags))
        return Draft("IDs", len(merge.labels), self._id_columns(survivors, shown), notes=notes)

    def pairs(self, export: Export, layout: Layout, shown: slice) -> Draft:
        """Draft a row for each pair of records that matched."""
        size = len(self.pair_links)
        links = self.pair_links.take(np.arange(size)[shown])
        columns = self._columns.of_pairs(links, layout.table)
        if export.tidying:
            for side, rows in (("left_", links.left), ("right_", links.right)):
                columns = self._tidier(export, layout, _whole(layout, rows)).lined_up(columns, side)
        return Draft("Pairs", size, columns)

    def screened(
        self, export: Export, screened: ScreenedList, kept: MergedRows, flags: Flags, shown: slice
    ) -> Draft:
        """Draft the rows that screening leaves, with those that it removes on the second sheet.

        `kept` and `flags` are those of the screened list's own layout, which numbers its rows apart
        from the do-not-contact rows. `screened.rows` turns those numbers into the result's.
        """
        usual = _source_column_if_needed(screened.layout.records)
        rows = MergedRows(kept.kept[shown], kept.table[shown])
        columns = self._columns.of_records(rows.table, screened.rows[rows.kept], usual)
        return Draft(
            "Kept",
            len(kept.kept),
            self._tidied(export, columns, screened.layout, rows),
            second_sheet=partial(self._screened_out_sheet, export, screened, shown),
            flag_columns=flags.columns,
            notes=screened.notes,
        )

    @cached_property
    def pair_links(self) -> Links:
        """The best link of each pair that matched, cluster by cluster."""
        ids = self._matched.clusters.ids
        links = self._matched.clusters.links.within(ids)
        lower = np.minimum(links.left, links.right)
        higher = np.maximum(links.left, links.right)
        links = links.between(lower, higher)

        # The sort puts the links of one pair together, with the surest level first.
        links = links.take(np.lexsort((links.level, links.right, links.left, ids[links.left])))
        return links.take(starts_run(links.left) | starts_run(links.right))

    @cached_property
    def _input(self) -> pa.Table:
        return input_table(self._matched.records)

    def _id_columns(self, survivors: Ints, shown: slice) -> OfferedColumns:
        return self._columns.of_ids(np.arange(len(survivors))[shown], survivors[shown])

    def _input_columns(self, export: Export, table: pa.Table, rows: Ints) -> OfferedColumns:
        """Offer the columns of rows in which each source keeps its own names for them."""
        records = self._matched.records
        columns = self._columns.of_records(table, rows, _source_column_if_needed(records))
        if not export.tidying:
            return columns
        layout = Layout(records)
        return self._tidier(export, layout, _whole(layout, rows)).as_input(columns, table)

    def _tidied(
        self, export: Export, columns: OfferedColumns, layout: Layout, rows: MergedRows
    ) -> OfferedColumns:
        if not export.tidying:
            return columns
        return self._tidier(export, layout, rows).lined_up(columns)

    def _tidier(self, export: Export, layout: Layout, rows: MergedRows) -> Tidier:
        from samewise.export.tidying.tidier import Tidier

        return Tidier(export, layout, rows, self._matched.context)

    def _merged_columns(
        self, export: Export, merge: Merge, merged: MergedRows, *usual: str
    ) -> OfferedColumns:
        sizes = {RECORDS_MERGED: lambda: merge.sizes[merge.labels[merged.kept]]}
        source = _source_column_if_needed(self._matched.records)
        columns = self._columns.of_records(merged.table, merged.kept, [*source, *usual], sizes)
        return self._tidied(export, columns, merge.layout, merged)

    def _merged_away_sheet(
        self, export: Export, merge: Merge, survivors: Ints, shown: slice, chosen: Sequence[Column]
    ) -> tuple[int, pa.Table]:
        """Return the number of rows that are not kept, and those rows with their survivors' IDs."""
        rows = np.flatnonzero(survivors != np.arange(len(survivors)))[shown]
        sizes = {RECORDS_MERGED: lambda: np.zeros(len(rows), np.int64)}
        removed = merge.whole_rows(rows)
        columns = self._columns.of_records(removed.table, rows, more=sizes)
        columns = self._tidied(export, columns, merge.layout, removed)
        table = columns.table(chosen, self._columns.naming("surviving", survivors[rows]))
        return len(merge.labels) - merge.group_count, table

    def _screened_out_sheet(
        self, export: Export, screened: ScreenedList, shown: slice, chosen: Sequence[Column]
    ) -> tuple[int, pa.Table]:
        """Return the number of rows that screening removes, and those rows with the reasons."""
        removed = screened.removed[shown]
        rows = _whole(screened.layout, removed)
        columns = self._columns.of_records(rows.table, screened.rows[removed])
        columns = self._tidied(export, columns, screened.layout, rows)
        reasons: dict[str, LazyColumn] = {
            name: partial(pa.array, values) for name, values in screened.why(removed).items()
        }
        return len(screened.removed), columns.table(chosen, reasons)

    def _merge_notes(
        self, export: Export, merge: Merge, flags: Flags, merged: MergedRows
    ) -> tuple[str, ...]:
        from samewise.export.do_not_contact import named_do_not_contact

        notes = list(dict.fromkeys([*merge.keep_notes(export.keep, flags), *merged.notes]))

        cluster_count = int(np.count_nonzero(np.bincount(self._matched.clusters.ids)))
        left_apart = merge.group_count - cluster_count
        if left_apart:
            notes.append(f"{counted(left_apart, 'row')} with only a weaker match stayed apart.")

        do_not_contact = named_do_not_contact(self._matched.records)
        if do_not_contact:
            notes.append(
                f"The rows of {do_not_contact} are merged in too. "
                "To take those people out instead, screen the list, or make a mailing list."
            )
        return tuple(notes)


def _whole(layout: Layout, rows: Ints) -> MergedRows:
    """Return some rows lined up, with all their own values."""
    return MergedRows(rows, take_rows(layout.table, rows))


def _kept(survivors: Ints) -> Ints:
    """Return the rows that are their own survivors."""
    return np.flatnonzero(survivors == np.arange(len(survivors)))


def _source_column_if_needed(records: Records) -> list[str]:
    """Return the name of the column of sources, unless there is only one source."""
    if len(records.sources) > 1:
        return [SOURCE_COLUMN]
    return []
