"""What a refresh would do to a store, and what a screening found, as tables to show and to export."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Ints
from samewise.sources.records import Records, Source, take_rows
from samewise.store.refreshing import Refresh
from samewise.store.results import Moves, Screening
from samewise.store.snapshots import Snapshot
from samewise.workspace.names import unused_name
from samewise.workspace.tables import input_table, with_columns

Keep: TypeAlias = Literal["all", "matched", "unmatched"]


@dataclass(frozen=True)
class RefreshTables:
    """`records` has a table for each kind of change. Regrouped records are as they were, but in another cluster."""

    records: dict[str, pa.Table]
    moves: pa.Table
    rejected: pa.Table
    with_new_id: int

    @staticmethod
    def of(before: Snapshot, file: Source, preview: Refresh) -> RefreshTables:
        """`before` is the snapshot of the revision that was previewed."""
        place = [source.name for source in before.records.sources].index(preview.source)
        stored, start = before.records.sources[place], before.records.starts[place]
        given = _as_stored(file, stored, preview)
        own_rows = pc.index_in(given[stored.id_column], stored.unique_ids()).fill_null(-1).to_numpy()
        known = np.flatnonzero(own_rows >= 0)
        written = np.zeros(len(before.records) + 1, bool)
        written[before.rows_of(preview.pending.records)] = True
        changed = known[written[start + own_rows[known]]]
        missing = start + np.delete(np.arange(len(stored)), own_rows[known])
        old = before.clusters.ids
        new, of_added = _cluster_ids_after(before, preview)
        regrouped = np.flatnonzero((old != new) & ~written[:-1])
        was, now = take_rows(stored.table, own_rows[changed]), take_rows(given, changed)
        edited = start + own_rows[changed]

        def described(table: pa.Table, old: Ints, new: Ints, **more: object) -> pa.Table:
            return _led_by(table, {"old_cluster_id": _ids(old), "new_cluster_id": _ids(new), **more})

        records = {
            "Added": described(take_rows(given, np.flatnonzero(own_rows < 0)), of_added * 0, of_added),
            "Changed": described(now, old[edited], new[edited], what_changed=_differences(was, now)),
            "Deleted" if preview.deleted else "Missing": described(
                take_rows(stored.table, missing - start), old[missing], new[missing]
            ),
            "Regrouped": described(input_table(before.records.take(regrouped)), old[regrouped], new[regrouped]),
        }
        with_new_id = int(((old != new) & (new > 0)).sum())
        return RefreshTables(records, moves_table(preview.change.moves), _rejected(preview), with_new_id)

    @property
    def tabs(self) -> dict[str, pa.Table]:
        return {**self.records, "Cluster IDs": self.moves, "Rejected": self.rejected}

    @property
    def sheets(self) -> dict[str, pa.Table]:
        """With all the records in one."""
        names = list(
            dict.fromkeys(
                name for one in (self.records["Changed"], *self.records.values()) for name in one.column_names
            )
        )
        change = unused_name("change", names)
        parts = [one.append_column(change, [pa.repeat(kind.lower(), len(one))]) for kind, one in self.records.items()]
        records = pa.concat_tables(parts, promote_options="default").select([change, *names])
        return {"Records": records, "Cluster IDs": self.moves} | ({"Rejected": self.rejected} if self.rejected else {})


def moves_table(moves: Moves) -> pa.Table:
    return pa.table({"old_cluster_id": _ids(moves.old), "new_cluster_id": _ids(moves.new), "records": moves.records})


def screened_table(records: Records, found: Screening, several_sources: bool, keep: Keep) -> pa.Table:
    """Each row that is kept, and then its best match. Unmatched rows that are kept alone stay as they came."""
    added: dict[str, object] = {}
    if keep != "unmatched":
        added |= {"match_level": found.level, "matches": found.matches, "matched_id": found.unique_ids}
        added |= {"matched_source": found.sources} if several_sources else {}
        added |= {"matched_cluster_id": _ids(found.cluster_ids)}
    added |= {"incomplete": found.incomplete} if found.incomplete.any() else {}
    table = with_columns(input_table(records), added)
    return table if keep == "all" else table.filter((found.matches > 0) == (keep == "matched"))


def _ids(cluster_ids: Ints) -> pa.Array:
    return pa.array(cluster_ids, pa.int64(), mask=cluster_ids == 0)


def _led_by(table: pa.Table, columns: dict[str, object]) -> pa.Table:
    """A column of the table whose name is taken gets a number."""
    return with_columns(pa.table(columns), {name: table[name].combine_chunks() for name in table.column_names})


def _as_stored(file: Source, stored: Source, preview: Refresh) -> pa.Table:
    """The rows and columns of the file that the refresh takes, under the store's names."""
    used = {name.strip().casefold(): name for name in file.table.column_names if name not in preview.ignored_columns}
    names = [name for name in stored.table.column_names if name not in preview.absent_columns]
    given = [name if name in file.table.column_names else used[name.strip().casefold()] for name in names]
    table = file.table.select(given).rename_columns(names)
    rejected = [one.row - 1 for one in preview.rejected]
    return take_rows(table, np.delete(np.arange(len(table)), rejected)) if rejected else table


def _cluster_ids_after(before: Snapshot, preview: Refresh) -> tuple[Ints, Ints]:
    """For each row that there was, 0 if it is deleted; and for the added records, in the file's order."""
    effect, ids = preview.pending.effect, before.clusters.ids.copy()
    rows = before.rows_of(effect.after["key"])
    ids[before.rows_of(effect.before["key"])] = 0
    ids[rows[rows >= 0]] = effect.after["cluster"][rows >= 0]
    added = effect.after[rows < 0]
    return ids, added["cluster"][np.argsort(added["key"])]


def _differences(was: pa.Table, now: pa.Table) -> pa.Array:
    def shown(values: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.if_else(pc.equal(values, ""), "(blank)", values)

    words = pa.repeat("", len(now))
    for name in now.column_names:
        longer = pc.binary_join_element_wise(words, f"; {name}: ", shown(was[name]), " → ", shown(now[name]), "")
        words = pc.if_else(pc.equal(was[name], now[name]), words, longer)
    return pc.utf8_slice_codeunits(words, len("; "))


def _rejected(preview: Refresh) -> pa.Table:
    places = [f"Line {one.line}" for one in preview.unreadable] + [f"Row {one.row}" for one in preview.rejected]
    causes = [one.cause for one in preview.unreadable] + [one.cause for one in preview.rejected]
    return pa.table({"where": pa.array(places, pa.string()), "cause": pa.array(causes, pa.string())})
