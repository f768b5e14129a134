"""What a refresh would do to a store, as tables to show and to export."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints, find
from samewise.core.naming import unused_name
from samewise.core.records import Source, take_rows
from samewise.export.tables import input_table, with_columns
from samewise.jobs.refresh.wording import conflict_winner
from samewise.store.flag_transfers import FlagTransfer
from samewise.store.maintenance.corrections import Conflict
from samewise.store.maintenance.refreshing import Refresh, SourceRefresh
from samewise.store.results import Moves
from samewise.store.snapshots import Snapshot
from samewise.store.storage.arrays import is_in

_BETWEEN_DIFFERENCES = "; "


@dataclass(frozen=True)
class RefreshTables:
    """The tables that describe a refresh.

    `records` has one for each kind of change: Added, Changed, Deleted or Missing, and Regrouped.
    Regrouped records keep their values, but get another cluster ID. `flags` says what becomes of
    the flags that only deleted records hold.
    """

    records: dict[str, pa.Table]
    conflicts: pa.Table
    flags: pa.Table
    moves: pa.Table
    rejected: pa.Table

    @staticmethod
    def of(before: Snapshot, preview: Refresh) -> RefreshTables:
        """Describe a refresh. `before` is the snapshot of the revision that was previewed."""
        has_several_sources = len(preview.sources) > 1
        return RefreshTables(
            records=_RecordTables(before, preview).by_kind(),
            conflicts=_conflicts_table(preview.conflicts, has_several_sources),
            flags=_flags_table(preview.change.flag_transfers),
            moves=moves_table(preview.change.moves),
            rejected=_rejected_table(preview, has_several_sources),
        )

    @property
    def tabs(self) -> dict[str, pa.Table]:
        """The tables that the window shows. Any conflicts and flags come first."""
        tabs = {}
        if len(self.conflicts):
            tabs["Conflicts"] = self.conflicts
        if len(self.flags):
            tabs["Flags"] = self.flags
        return tabs | self.records | {"Cluster IDs": self.moves, "Rejected": self.rejected}

    @property
    def sheets(self) -> dict[str, pa.Table]:
        """The tables to export, with all the records in one."""
        # Empty sheets are written too, so that none is left over from an earlier run as a CSV file.
        return {
            "Records": self._all_records(),
            "Cluster IDs": self.moves,
            "Conflicts": self.conflicts,
            "Rejected": self.rejected,
            "Flags": self.flags,
        }

    def _all_records(self) -> pa.Table:
        """Return the records of every kind in one table, whose first column names the kind."""
        # The table of changed records has the most columns, and so it sets their order.
        names: dict[str, None] = {}
        for table in (self.records["Changed"], *self.records.values()):
            names |= dict.fromkeys(table.column_names)

        kind_column = unused_name("change", names)
        parts = [
            table.append_column(kind_column, [pa.repeat(kind.lower(), len(table))])
            for kind, table in self.records.items()
        ]
        return _stacked(parts).select([kind_column, *names])


def moves_table(moves: Moves) -> pa.Table:
    """Return how many records go from each old cluster ID to each new one."""
    return pa.table(
        {
            "old_cluster_id": _cluster_id_column(moves.old),
            "new_cluster_id": _cluster_id_column(moves.new),
            "records": moves.records,
        }
    )


class _RecordTables:
    """Makes tables of records, each led by their cluster IDs before and after a refresh."""

    def __init__(self, before: Snapshot, preview: Refresh) -> None:
        self._before = before
        self._preview = preview
        self._effect = preview.pending.effect

    def by_kind(self) -> dict[str, pa.Table]:
        """Return a table for each kind of change, with the records of all the sources."""
        parts: dict[str, list[pa.Table]] = {}
        for source in self._preview.sources:
            for kind, table in self._of_source(source).items():
                parts.setdefault(kind, []).append(table)

        tables = {kind: _stacked(kind_parts) for kind, kind_parts in parts.items()}
        tables["Regrouped"] = self._regrouped()
        return tables

    def _of_source(self, source: SourceRefresh) -> dict[str, pa.Table]:
        """Return the records of one source that are added, changed and missing."""
        records = self._before.records
        index = source.rows.source
        stored = records.sources[index].table
        for column in source.added_columns:
            stored = stored.append_column(column, [pa.repeat("", len(stored))])

        def as_stored(ids: Ints) -> pa.Table:
            return take_rows(stored, self._before.rows_of(ids) - records.starts[index])

        def with_leading(table: pa.Table, ids: Ints, **more: pa.Array) -> pa.Table:
            return self._with_leading_columns(table, ids, pa.repeat(source.name, len(ids)), more)

        written = pa.Table.from_batches([source.rows.new]).remove_column(0)
        written = written.rename_columns(stored.column_names)
        changed = written[: source.updated]
        changed_ids = source.rows.new_ids[: source.updated]
        differences = _differences(as_stored(changed_ids), changed)

        missing_kind = "Deleted" if source.deleted else "Missing"
        return {
            "Added": with_leading(written[source.updated :], source.rows.added_ids),
            "Changed": with_leading(changed, changed_ids, what_changed=differences),
            missing_kind: with_leading(as_stored(source.missing_ids), source.missing_ids),
        }

    def _regrouped(self) -> pa.Table:
        """Return the records that stay as they are but get another cluster ID."""
        ids = self._effect.after["key"]
        ids = ids[~is_in(ids, self._preview.pending.records)]
        ids = ids[self._old_clusters(ids) != self._new_clusters(ids)]
        rows = np.sort(self._before.rows_of(ids))

        records = self._before.records
        names = pa.array([source.name for source in records.sources])
        return self._with_leading_columns(
            input_table(records.take(rows)),
            self._before.internal_ids[rows],
            names.take(records.source_of(rows)),
            {},
        )

    def _with_leading_columns(
        self, table: pa.Table, ids: Ints, source_names: pa.Array, more: dict[str, pa.Array]
    ) -> pa.Table:
        """Return records after their cluster IDs, their sources if need be, and `more` columns."""
        leading = {
            "old_cluster_id": _cluster_id_column(self._old_clusters(ids)),
            "new_cluster_id": _cluster_id_column(self._new_clusters(ids)),
        }
        if len(self._preview.sources) > 1:
            leading["source"] = source_names

        # A column of the records whose name is taken gets a number.
        columns = {name: table[name].combine_chunks() for name in table.column_names}
        return with_columns(pa.table(leading | more), columns)

    def _old_clusters(self, ids: Ints) -> Ints:
        """Return each record's cluster ID before the refresh, or 0 if it is added."""
        rows = self._before.rows_of(ids)
        is_stored = rows >= 0
        clusters = np.zeros(len(ids), np.int64)
        clusters[is_stored] = self._before.clusters.ids[rows[is_stored]]
        return clusters

    def _new_clusters(self, ids: Ints) -> Ints:
        """Return each record's cluster ID after the refresh, or 0 if it is deleted."""
        # The effect holds only the records that the refresh may touch. The others stay put.
        clusters = self._old_clusters(ids)
        clusters[is_in(ids, self._effect.before["key"])] = 0
        rows, remains = find(self._effect.after["key"], ids)
        clusters[remains] = self._effect.after["cluster"][rows[remains]]
        return clusters


def _stacked(tables: Sequence[pa.Table]) -> pa.Table:
    """Return the rows of tables that may have different columns, as one table."""
    return pa.concat_tables(tables, promote_options="default")


def _cluster_id_column(cluster_ids: Ints) -> pa.Array:
    """Return cluster IDs as a column in which 0, for no cluster, is blank."""
    return pa.array(cluster_ids, pa.int64(), mask=cluster_ids == 0)


def _differences(old: pa.Table, new: pa.Table) -> pa.Array:
    """Return for each row a text such as "Town: Bangor → Ely; Phone: (blank) → 01353 123456"."""

    def visible(values: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.if_else(pc.equal(values, ""), "(blank)", values)

    # Each column adds its difference to the texts of the rows in which it has one.
    texts = pa.repeat("", len(new))
    for name in new.column_names:
        parts = [texts, f"{_BETWEEN_DIFFERENCES}{name}: ", visible(old[name]), " → "]
        longer = pc.binary_join_element_wise(*parts, visible(new[name]), "")
        texts = pc.if_else(pc.equal(old[name], new[name]), texts, longer)
    return pc.utf8_slice_codeunits(texts, len(_BETWEEN_DIFFERENCES))


def _conflicts_table(conflicts: Sequence[Conflict], with_source: bool) -> pa.Table:
    rows = []
    for conflict in conflicts:
        if conflict.row_is_missing:
            values = [conflict.column, conflict.corrected, "(no such row)"]
        elif conflict.column:
            values = [conflict.column, conflict.corrected, conflict.incoming]
        else:
            values = ["", "(deleted)", "(the whole row)"]
        rows.append([conflict.source, conflict.unique_id, *values, conflict_winner(conflict)])

    names = ("source", "id", "column", "corrected_value", "file_value", "holds")
    return _text_table(names, rows, with_source)


def _flags_table(transfers: Sequence[FlagTransfer]) -> pa.Table:
    rows = []
    for transfer in transfers:
        deleted = [transfer.deleted.source, transfer.deleted.unique_id]
        receiver = [transfer.receiver.source, transfer.receiver.unique_id]
        written = "; ".join(f"{column}: {value}" for column, value in transfer.cells.items())
        rows.append([*deleted, transfer.flags, transfer.fate.value, *receiver, written])

    names = ("source", "id", "flag", "outcome", "remaining_source", "remaining_id", "new_values")
    return _text_table(names, rows, with_source=True)


def _rejected_table(preview: Refresh, with_source: bool) -> pa.Table:
    rows = []
    for source in preview.sources:
        for unreadable in source.unreadable:
            rows.append((source.name, f"Line {unreadable.line}", unreadable.cause))
        for rejection in source.rejected:
            rows.append((source.name, f"Row {rejection.row}", rejection.cause))
    return _text_table(("source", "where", "cause"), rows, with_source)


def _text_table(names: Sequence[str], rows: Sequence[Sequence[str]], with_source: bool) -> pa.Table:
    """Return a table of these rows. Their first column names a source, and may be left out."""
    table = Source.of_rows("", names, rows).table
    return table if with_source else table.remove_column(0)
