"""A sheet for each source, with its own IDs and columns, that says what to merge and to change.

A record is merged only into one of its own source. So a group that spans several sources has a
survivor in each, and each survivor has a golden record of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, distinct
from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.naming import unused_name
from samewise.core.records import Source, take_rows
from samewise.core.wording import counted
from samewise.export.flags.passing import Flags
from samewise.export.input_types import InputTypes, typed_table
from samewise.export.load_back.other_details import other_details
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.destination import Destination
from samewise.export.merging.merge import Merge
from samewise.export.merging.overrides import TypedValue
from samewise.export.sheets import Tables
from samewise.export.spec import Export
from samewise.io.detect.tags import id_problems

ACTION = "action"
MERGE_INTO = "merge_into"
CLEARED = "cleared_columns"
_ROW_NUMBER = "row"
_SEPARATOR = "; "


def load_back_tables(
    export: Export, merge: Merge, flags: Flags, typed: Sequence[TypedValue]
) -> Tables:
    """Return the whole sheet of each source, under the source's name."""
    sources = merge.layout.records.sources
    if export.columns or export.also:
        raise SamewiseError("A file to load back has the columns that change. Choose no others.")
    if export.database and len(sources) > 1:
        raise SamewiseError(
            "A file to load back has a sheet for each source, so write it to a file."
        )

    sheets = {}
    notes = []
    for index, source in enumerate(sources):
        plan = _SourceMerger(export, merge, flags, typed, index).plan()
        sheets[source.name] = _sheet(plan, InputTypes(merge.layout.records))
        notes += plan.notes
    notes.append("A blank cell means no change.")
    sizes = {name: len(sheet) for name, sheet in sheets.items()}
    return Tables(sheets, sizes, offered=(), usual=(), notes=tuple(dict.fromkeys(notes)))


@dataclass(frozen=True)
class _Plan:
    """What is to be done in one source. Rows are numbered through all the sources.

    Each of the `merged` rows goes `into` another. `old` and `new` have the source's columns, and
    they and the `extra` columns have a cell for each of the `survivors`.
    """

    source: Source
    merged: Ints
    into: Ints
    survivors: Ints
    old: pa.Table
    new: pa.Table
    extra: dict[str, pa.StringArray]
    notes: list[str]


class _SourceMerger:
    """Chooses the survivors of one source, and works out their golden records."""

    def __init__(
        self, export: Export, merge: Merge, flags: Flags, typed: Sequence[TypedValue], index: int
    ) -> None:
        self._export = export
        self._merge = merge
        self._flags = flags
        self._typed = typed
        records = merge.layout.records
        self._source = records.sources[index]
        self._start = int(records.starts[index])
        self._rows = np.arange(self._start, records.starts[index + 1])

    def plan(self) -> _Plan:
        """Return what is to be done in the source."""
        export = self._export
        merge = self._merge
        is_loadable = np.zeros(len(merge.labels), bool)
        is_loadable[self._rows] = self._has_usable_id()

        members = merge.members_with(np.flatnonzero(is_loadable))
        is_own = is_loadable[members.rows]
        ranking = members.ranking(export.keep, self._flags).preferring(is_own)
        # A record with no duplicate can still change, by a value that the user typed.
        typed_rows = np.array([value.row for value in self._typed], np.intp)
        alone = typed_rows[is_loadable[typed_rows] & (merge.sizes[merge.labels[typed_rows]] == 1)]
        survivors = distinct(np.concatenate([members.rows[ranking.kept], alone]))

        destination = Destination(self._source.name, members)
        golden = merge.golden_of(
            survivors, members, ranking, export.rules, self._typed, self._flags, destination
        )
        extra = {}
        if export.other_details and len(members.rows):
            extra = other_details(members, ranking, golden, self._source.name, is_own)

        into = members.rows[ranking.kept[ranking.group_of]]
        merged, into = self._without_repeats(members.rows[is_own], into[is_own])
        notes = [*members.rule_notes(export.keep, ranking), *golden.notes]
        notes += self._id_notes(is_loadable)
        old = take_rows(self._source.table, survivors - self._start)
        new = self._in_own_columns(golden)
        return _Plan(self._source, merged, into, survivors, old, new, extra, notes)

    def _has_usable_id(self) -> Bools:
        """Mark the source's rows whose ID is not blank, and is in no other group."""
        is_usable = np.ones(len(self._source), bool)
        problems = id_problems(self._source)
        if not problems:
            return is_usable

        codes = TextColumn.encode(self._source.unique_ids()).codes
        groups = self._merge.labels[self._rows]
        # Of several groups for one ID, one is written last, and the others then differ from it.
        group_of_id = np.zeros(codes.max() + 1, groups.dtype)
        group_of_id[codes] = groups
        is_usable = ~np.isin(codes, codes[group_of_id[codes] != groups])
        is_usable[problems.blank] = False
        return is_usable

    def _without_repeats(self, rows: Ints, into: Ints) -> tuple[Ints, Ints]:
        """Return the merges, less any of an ID into itself and any that is listed already."""
        ids = self._source.unique_ids()
        both = np.concatenate([rows, into]) - self._start
        codes, into_codes = np.split(TextColumn.encode(ids.take(both)).codes, 2)
        _, firsts = np.unique(codes, return_index=True)
        firsts = firsts[codes[firsts] != into_codes[firsts]]
        return rows[firsts], into[firsts]

    def _in_own_columns(self, golden: MergedRows) -> pa.Table:
        """Return the golden records under the source's names for its columns, but for the ID."""
        columns = {}
        for name in self._source.table.column_names:
            if name != self._source.id_column:
                field = self._merge.layout.field_of(self._source.name, name)
                columns[name] = golden.table[field.name]
        return pa.table(columns)

    def _id_notes(self, is_loadable: Bools) -> list[str]:
        name = self._source.name
        if self._source.id_column is None:
            return [f"{name} has no ID column, so its records are named by their row numbers."]

        has_duplicate = self._merge.sizes[self._merge.labels[self._rows]] > 1
        left_out = int(np.count_nonzero(has_duplicate & ~is_loadable[self._rows]))
        if not left_out:
            return []
        duplicates = counted(left_out, "duplicate")
        return [f"Left out {duplicates} in {name} with a blank ID, or one that others share."]


def _sheet(plan: _Plan, types: InputTypes) -> pa.Table:
    """Return a row for each survivor that changes, followed by those that merge into it."""
    is_changed = {
        name: np.asarray(pc.not_equal(plan.old[name], plan.new[name]))
        for name in plan.new.column_names
    }
    is_changed = {name: mask for name, mask in is_changed.items() if mask.any()}
    has_extra = [np.asarray(pc.not_equal(cells, "")) for cells in plan.extra.values()]
    nothing = np.zeros(len(plan.survivors), bool)
    updated = np.flatnonzero(np.any([nothing, *is_changed.values(), *has_extra], axis=0))

    rows = np.concatenate([plan.survivors[updated], plan.merged])
    survivors = np.concatenate([plan.survivors[updated], plan.into])
    is_merge = rows != survivors
    order = np.lexsort((rows, is_merge, survivors))
    rows = rows[order]
    is_merge = is_merge[order]
    # This is each row's place among the survivors. It is null for a merge, which has no values.
    places = pa.array(np.searchsorted(plan.survivors, rows), mask=is_merge)

    def in_rows(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
        return cells.take(places).fill_null("")

    columns: dict[str, object] = {plan.source.id_column or _ROW_NUMBER: types.ids(rows)}

    def add(name: str, column: object) -> None:
        columns[unused_name(name, [*columns, *is_changed])] = column

    add(ACTION, pa.array(["update", "merge"]).take(is_merge.astype(np.int8)))
    add(MERGE_INTO, types.ids(survivors[order], shown=is_merge))
    for name, mask in is_changed.items():
        cells = in_rows(pc.if_else(mask, plan.new[name], ""))
        columns[name] = types.column(pa.table({name: cells}), name, rows)
    cleared = _cleared_columns(plan, is_changed)
    if cleared is not None:
        add(CLEARED, in_rows(cleared))
    for name, cells in plan.extra.items():
        add(name, in_rows(cells))
    return typed_table(columns)


def _cleared_columns(plan: _Plan, is_changed: dict[str, Bools]) -> pa.StringArray | None:
    """List for each survivor the columns that become blank, or return None if none does."""
    names = []
    for name, mask in is_changed.items():
        is_cleared = mask & np.asarray(pc.equal(plan.new[name], ""))
        if is_cleared.any():
            names.append(pc.if_else(is_cleared, name + _SEPARATOR, ""))
    if not names:
        return None
    joined = pc.binary_join_element_wise(*names, "")
    return pc.replace_substring_regex(joined, f"{_SEPARATOR}$", "")
