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
from samewise.jobs.refresh.wording import holder_words
from samewise.store.maintenance.corrections import Conflict
from samewise.store.maintenance.refreshing import Refresh, SourceRefresh
from samewise.store.results import Moves
from samewise.store.snapshots import Snapshot
from samewise.store.storage.arrays import is_in


@dataclass(frozen=True)
class RefreshTables:
    """`records` has a table for each kind of change. Regrouped records are as they were, but in another cluster."""

    records: dict[str, pa.Table]
    conflicts: pa.Table
    moves: pa.Table
    rejected: pa.Table

    @staticmethod
    def of(before: Snapshot, preview: Refresh) -> RefreshTables:
        """Describe a refresh. `before` is the snapshot of the revision that was previewed."""
        describer = _Describer(before, preview)
        parts: dict[str, list[pa.Table]] = {}
        for source in preview.sources:
            for kind, table in describer.tables_of(source).items():
                parts.setdefault(kind, []).append(table)

        records = {
            kind: pa.concat_tables(tables, promote_options="default")
            for kind, tables in parts.items()
        }
        records["Regrouped"] = describer.regrouped()
        several = len(preview.sources) > 1
        conflicts = _conflicts_table(preview.conflicts, several)
        return RefreshTables(
            records, conflicts, moves_table(preview.change.moves), _rejected_table(preview, several)
        )

    @property
    def tabs(self) -> dict[str, pa.Table]:
        """The tables that the window shows. Any conflicts come first."""
        conflicts = {"Conflicts": self.conflicts} if len(self.conflicts) else {}
        return {**conflicts, **self.records, "Cluster IDs": self.moves, "Rejected": self.rejected}

    @property
    def sheets(self) -> dict[str, pa.Table]:
        """The tables to export, with all the records in one."""
        names: dict[str, None] = {}
        for table in (self.records["Changed"], *self.records.values()):
            names |= dict.fromkeys(table.column_names)
        change = unused_name("change", names)
        parts = [
            table.append_column(change, [pa.repeat(kind.lower(), len(table))])
            for kind, table in self.records.items()
        ]
        records = pa.concat_tables(parts, promote_options="default").select([change, *names])
        # Empty sheets are written too, so that none is left over from an earlier run as a CSV file.
        return {
            "Records": records,
            "Cluster IDs": self.moves,
            "Conflicts": self.conflicts,
            "Rejected": self.rejected,
        }


def moves_table(moves: Moves) -> pa.Table:
    """Return how many records go from each old cluster ID to each new one."""
    return pa.table(
        {
            "old_cluster_id": _ids(moves.old),
            "new_cluster_id": _ids(moves.new),
            "records": moves.records,
        }
    )


class _Describer:
    """Makes tables of records, each led by their cluster IDs before and after a refresh."""

    def __init__(self, before: Snapshot, preview: Refresh) -> None:
        self._before = before
        self._preview = preview
        self._effect = preview.pending.effect

    def tables_of(self, source: SourceRefresh) -> dict[str, pa.Table]:
        """Return the records of one source that are added, changed and missing."""
        records = self._before.records
        place = source.rows.source
        stored = records.sources[place].table

        def as_stored(ids: Ints) -> pa.Table:
            return take_rows(stored, self._before.rows_of(ids) - records.starts[place])

        written_ids = source.rows.new["key"].to_numpy()
        written = (
            pa.Table.from_batches([source.rows.new])
            .remove_column(0)
            .rename_columns(stored.column_names)
        )
        changed_ids = written_ids[: source.updated]
        changed = written[: source.updated]
        differences = _differences(as_stored(changed_ids), changed)
        lacking = "Deleted" if source.deleted else "Missing"
        return {
            "Added": self._described(
                written[source.updated :], written_ids[source.updated :], source
            ),
            "Changed": self._described(changed, changed_ids, source, what_changed=differences),
            lacking: self._described(as_stored(source.missing_ids), source.missing_ids, source),
        }

    def regrouped(self) -> pa.Table:
        """Return the records that stay as they are but get another cluster ID."""
        ids = self._effect.after["key"]
        ids = ids[~is_in(ids, self._preview.pending.records)]
        rows = np.sort(
            self._before.rows_of(ids[self._old_clusters(ids) != self._new_clusters(ids)])
        )
        return self._described(
            input_table(self._before.records.take(rows)), self._before.internal_ids[rows]
        )

    def _described(
        self, table: pa.Table, ids: Ints, source: SourceRefresh | None = None, **more: object
    ) -> pa.Table:
        leading: dict[str, object] = {
            "old_cluster_id": _ids(self._old_clusters(ids)),
            "new_cluster_id": _ids(self._new_clusters(ids)),
        }
        if len(self._preview.sources) > 1:
            names = pa.array([own.name for own in self._before.records.sources])
            if source:
                leading["source"] = pa.repeat(source.name, len(ids))
            else:
                leading["source"] = names.take(
                    self._before.records.source_of(self._before.rows_of(ids))
                )
        # A column of the table whose name is taken gets a number.
        cells = {name: table[name].combine_chunks() for name in table.column_names}
        return with_columns(pa.table(leading | more), cells)

    def _old_clusters(self, ids: Ints) -> Ints:
        """Return each record's cluster ID before the refresh, or 0 if it is added."""
        rows = self._before.rows_of(ids)
        clusters = np.zeros(len(ids), np.int64)
        clusters[rows >= 0] = self._before.clusters.ids[rows[rows >= 0]]
        return clusters

    def _new_clusters(self, ids: Ints) -> Ints:
        """Return each record's cluster ID after the refresh, or 0 if it is deleted."""
        clusters = self._old_clusters(ids)
        clusters[is_in(ids, self._effect.before["key"])] = 0
        places, found = find(self._effect.after["key"], ids)
        clusters[found] = self._effect.after["cluster"][places[found]]
        return clusters


def _ids(cluster_ids: Ints) -> pa.Array:
    return pa.array(cluster_ids, pa.int64(), mask=cluster_ids == 0)


def _differences(old: pa.Table, new: pa.Table) -> pa.Array:
    """Return for each row a text such as "Town: Bangor → Ely; Phone: (blank) → 01353 123456"."""

    def shown(values: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.if_else(pc.equal(values, ""), "(blank)", values)

    words = pa.repeat("", len(new))
    for name in new.column_names:
        longer = pc.binary_join_element_wise(
            words, f"; {name}: ", shown(old[name]), " → ", shown(new[name]), ""
        )
        words = pc.if_else(pc.equal(old[name], new[name]), words, longer)
    return pc.utf8_slice_codeunits(words, len("; "))


def _conflicts_table(conflicts: Sequence[Conflict], with_source: bool) -> pa.Table:
    rows = []
    for conflict in conflicts:
        values = (
            (conflict.corrected, conflict.incoming)
            if conflict.column
            else ("(deleted)", "(the whole row)")
        )
        rows.append(
            (conflict.source, conflict.unique_id, conflict.column, *values, holder_words(conflict))
        )
    return _text_table(
        ("source", "id", "column", "corrected_value", "file_value", "holds"), rows, with_source
    )


def _rejected_table(preview: Refresh, with_source: bool) -> pa.Table:
    rows = []
    for source in preview.sources:
        rows += [(source.name, f"Line {row.line}", row.cause) for row in source.unreadable]
        rows += [
            (source.name, f"Row {rejection.row}", rejection.cause) for rejection in source.rejected
        ]
    return _text_table(("source", "where", "cause"), rows, with_source)


def _text_table(names: Sequence[str], rows: Sequence[Sequence[str]], with_source: bool) -> pa.Table:
    """Return a table of these rows, whose first cell names a source."""
    table = Source.of_rows("", names, rows).table
    return table if with_source else table.remove_column(0)
