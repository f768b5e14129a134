"""What users changed by hand, remembered so that a refresh does not take it back.

A refresh is a three-way merge of the stored record, the file's row, and a base: what the source
said before the user's change. A correction is that base. It holds only digests, so a value that
was overwritten or deleted is not kept. Corrections are rows of the table of values, each under the
hash of its record's source and unique ID.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.records import take_rows
from samewise.store import reading
from samewise.store.maintenance.digests import (
    exact_digests,
    may_be_stored_row,
    may_be_value,
    normal_digests,
    row_digest,
)
from samewise.store.maintenance.record_rows import Cells
from samewise.store.maintenance.reformatting import is_same_value
from samewise.store.results import Layout
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# Given a source's name, a column and a value, it tells whether the value raises a flag: an
# opt-out, a death or "gone away".
FlagTest: TypeAlias = Callable[[str, str, str], bool]

_ENTRY = "correction"


@dataclass(frozen=True)
class Correction:
    """How one record differs from its source because of a user.

    `originals` has the digest of the source's value for each corrected column, and `normalised` has
    that of its normal form. `deleted_row` is the digest of the source's whole row, normalised, if
    the user deleted it. `added` is true if the user typed the record in.
    """

    originals: dict[str, str] = field(default_factory=dict)
    normalised: dict[str, str] = field(default_factory=dict)
    deleted_row: str = ""
    added: bool = False


_NO_CORRECTION = Correction()
# Corrections by key, each with the internal ID of its record, or with none if that is deleted.
_Updates: TypeAlias = dict[int, tuple[Correction, list[int]]]


@dataclass(frozen=True)
class Conflict:
    """A value that both a user and the source have changed, each in another way.

    With a blank `column`, the user deleted the record and its row has changed since. With
    `row_is_missing`, the source has deleted the record. The correction then holds if the record is
    kept, or else may be `carried_to` the same person's remaining records, named by unique ID.
    """

    source: str
    unique_id: str
    column: str
    corrected: str
    incoming: str
    correction_holds: bool = False
    row_is_missing: bool = False
    carried_to: tuple[str, ...] = ()


def note_put(
    transaction: Transaction,
    source: int,
    layout: Layout,
    record: int,
    old: Cells | None,
    new: Cells,
) -> None:
    """Remember that a user changed a record from `old` to `new`, or added it if `old` is None."""
    # A source whose IDs are row numbers cannot be refreshed.
    if layout.numbered:
        return
    unique_id = new[layout.id_column]
    key = _key(source, unique_id)
    correction = _find(transaction, key)

    if old is None:
        correction = Correction(deleted_row=correction.deleted_row, added=True)
    elif not correction.added:
        newly_set = {
            column: value
            for column, value in old.items()
            if value != new[column] and column not in correction.originals
        }
        base = _rebased(correction, unique_id, newly_set)
        current = exact_digests(unique_id, new)
        corrected = [
            column for column, digest in base.originals.items() if digest != current[column]
        ]
        correction = _only_columns(base, corrected)
    _save(transaction, {key: (correction, [record])})


def note_deletion(transaction: Transaction, source: int, layout: Layout, old: Cells) -> None:
    """Remember that a user deleted a record."""
    if layout.numbered:
        return
    unique_id = old[layout.id_column]
    key = _key(source, unique_id)
    correction = _find(transaction, key)

    deleted_row = correction.deleted_row
    if not correction.added:
        deleted_row = row_digest(normal_digests(unique_id, old) | correction.normalised)
    _save(transaction, {key: (Correction(deleted_row=deleted_row), [])})


def correction_rows(transaction: Transaction) -> Rows:
    """Return the rows of the table of values that hold corrections."""
    return _only_corrections(transaction.all(schema.VALUES))


def corrected_columns(correction_json: str, unique_id: str, cells: Cells) -> list[str]:
    """Return those columns of a record's cells in which a user has replaced the source's value."""
    originals = Correction(**json.loads(correction_json)).originals
    digests = exact_digests(unique_id, cells)
    return [
        column for column in originals if column in cells and digests[column] != originals[column]
    ]


def find_corrections(
    transaction: Transaction, source: int, unique_ids: pa.ChunkedArray
) -> dict[int, Correction]:
    """Return the corrections that any of these records have, by their internal IDs."""
    rows = transaction.find(schema.VALUES, reading.unique_id_hashes(source, unique_ids))
    return {
        record: Correction(**json.loads(row["json"]))
        for row in _only_corrections(rows).to_pylist()
        for record in row["records"]
    }


def is_original(correction: Correction, unique_id: str, column: str, value: str) -> bool:
    """Return whether this is the value that a user corrected, however it is written."""
    if column in correction.normalised:
        return may_be_value(correction.normalised[column], unique_id, column, value)
    return False


def forget_records(transaction: Transaction, source: int, unique_ids: pa.ChunkedArray) -> None:
    """Drop the corrections of records that a refresh deletes."""
    rows = transaction.find(schema.VALUES, reading.unique_id_hashes(source, unique_ids))
    transaction.change(schema.VALUES, removed=_only_corrections(rows))


def forget_deletions(transaction: Transaction) -> None:
    """Forget which records users deleted, so that nothing at all remains of those."""
    rows = correction_rows(transaction)
    has_no_record = pc.equal(pc.list_value_length(rows["records"]), 0)
    transaction.change(schema.VALUES, removed=rows.filter(has_no_record))


class CorrectionMerge:
    """The three-way merge of one source's corrections with a new file.

    With `overwrite`, the file wins everywhere. `conflicts` and the counts are filled by `merge`.
    """

    def __init__(
        self,
        transaction: Transaction,
        source: int,
        layout: Layout,
        *,
        overwrite: bool,
        raises_flag: FlagTest,
    ) -> None:
        self.conflicts: list[Conflict] = []
        self.kept_values = 0
        self.kept_deletions = 0
        self._transaction = transaction
        self._source = source
        self._layout = layout
        self._overwrite = overwrite
        self._raises_flag = raises_flag
        self._updates: _Updates = {}

        rows = correction_rows(transaction)
        self._keys = rows["key"].to_numpy()
        self._json_by_key = dict(zip(self._keys.tolist(), rows["json"].to_pylist(), strict=True))

    def merge(self, file: pa.Table, stored: pa.Table, internal_ids: Ints) -> pa.Table:
        """Return the file's rows with the corrections that hold, less the rows that stay deleted.

        Both tables have the store's names for their columns. `internal_ids` are those of `stored`.
        The corrections that the merge ends or alters are updated in the transaction.
        """
        id_column = self._layout.id_column
        rows, keys = self._with_corrections(file[id_column])
        if not len(rows):
            return file

        incoming_table = take_rows(file, rows)
        stored_rows = pc.index_in(incoming_table[id_column], stored[id_column])
        current_records = stored.take(stored_rows).to_pylist()

        merged_records: list[Cells] = []
        is_wanted = np.ones(len(file), bool)
        for index, incoming in enumerate(incoming_table.to_pylist()):
            stored_row = stored_rows[index].as_py()
            if stored_row is None:
                is_wanted[rows[index]] = not self._stays_deleted(keys[index], incoming)
                merged_records.append(incoming)
            else:
                record = int(internal_ids[stored_row])
                current = current_records[index]
                merged_records.append(self._merge_record(keys[index], record, incoming, current))
        _save(self._transaction, self._updates)

        # The merged rows are put after the file's, and then taken in place of their originals.
        both = pa.concat_tables([file, pa.Table.from_pylist(merged_records, file.schema)])
        order = np.arange(len(file))
        order[rows] = len(file) + np.arange(len(rows))
        return take_rows(both, order[is_wanted])

    def added_by_hand(self, unique_ids: pa.ChunkedArray) -> Ints:
        """Return the indices of those of these records that a user added and no file has held."""
        if self._overwrite:
            return np.empty(0, np.int64)
        rows, keys = self._with_corrections(unique_ids)
        return rows[np.array([self._correction(key).added for key in keys], bool)]

    def _with_corrections(self, unique_ids: pa.ChunkedArray) -> tuple[Ints, list[int]]:
        """Return the indices of the IDs that have a correction, and the keys of those."""
        if not len(self._keys):
            return np.empty(0, np.int64), []
        keys = reading.unique_id_hashes(self._source, unique_ids)
        rows = np.flatnonzero(is_in(keys, self._keys))
        return rows, keys[rows].tolist()

    def _correction(self, key: int) -> Correction:
        return Correction(**json.loads(self._json_by_key[key]))

    def _stays_deleted(self, key: int, incoming: Cells) -> bool:
        """Decide whether to leave out a row of the file whose record a user has deleted."""
        deleted_row = self._correction(key).deleted_row
        unique_id = incoming[self._layout.id_column]
        # A file that lacks columns cannot show that the row has changed.
        is_partial = len(incoming) < len(self._layout.columns)
        is_unchanged = is_partial or may_be_stored_row(deleted_row, self._layout, incoming)
        if deleted_row and is_unchanged and not self._overwrite:
            self.kept_deletions += 1
            return True

        if deleted_row:
            self.conflicts.append(Conflict(self._layout.name, unique_id, "", "", ""))
        self._updates[key] = (_NO_CORRECTION, [])
        return False

    def _merge_record(self, key: int, record: int, incoming: Cells, current: Cells) -> Cells:
        """Return the incoming row with those of the record's corrections that hold."""
        unique_id = incoming[self._layout.id_column]
        base = _base(self._correction(key), self._layout, incoming, current)

        merged = dict(incoming)
        # The correction of a column that the file lacks waits for a file that has it.
        still_corrected = [column for column in base.originals if column not in incoming]
        for column, value in incoming.items():
            if column not in base.originals or value == current[column]:
                continue
            holds = is_original(base, unique_id, column, value) and not self._overwrite
            if not holds and not is_same_value(current[column], value):
                conflict = Conflict(self._layout.name, unique_id, column, current[column], value)
                holds = self._would_lose_a_flag(conflict)
                self.conflicts.append(replace(conflict, correction_holds=holds))
                base = _rebased(base, unique_id, {column: value})
            if holds:
                self.kept_values += 1
                merged[column] = current[column]
                still_corrected.append(column)

        self._updates[key] = (_only_columns(base, still_corrected), [record])
        return merged

    def _would_lose_a_flag(self, conflict: Conflict) -> bool:
        """Return whether a flag is at stake, which is the one case where the file does not win."""
        if self._overwrite:
            return False
        was_flagged = self._raises_flag(conflict.source, conflict.column, conflict.corrected)
        is_flagged = self._raises_flag(conflict.source, conflict.column, conflict.incoming)
        return was_flagged and not is_flagged


def _base(correction: Correction, layout: Layout, incoming: Cells, current: Cells) -> Correction:
    """Return what the source last said in each column that the user has set."""
    if not correction.added:
        return correction
    if correction.deleted_row and may_be_stored_row(correction.deleted_row, layout, incoming):
        # The user deleted this very row and typed it in again, which corrects it.
        return _rebased(_NO_CORRECTION, incoming[layout.id_column], incoming)
    # The file's row may be another person's who was given the same ID, so the two are not
    # blended: no digest is blank, and so every typed value that differs is a conflict.
    return Correction({column: "" for column in incoming if current[column]})


def _rebased(correction: Correction, unique_id: str, source_cells: Cells) -> Correction:
    """Return the correction with these values as what the source said in their columns."""
    return Correction(
        originals=correction.originals | exact_digests(unique_id, source_cells),
        normalised=correction.normalised | normal_digests(unique_id, source_cells),
    )


def _only_columns(correction: Correction, columns: list[str]) -> Correction:
    """Return the correction of these columns alone."""
    normalised = correction.normalised
    return Correction(
        originals={column: correction.originals[column] for column in columns},
        normalised={column: normalised[column] for column in columns if column in normalised},
    )


def _key(source: int, unique_id: str) -> int:
    return int(reading.unique_id_hashes(source, pa.chunked_array([[unique_id]], pa.string()))[0])


def _only_corrections(values: Rows) -> Rows:
    return values.filter(pc.equal(values["entry"], _ENTRY))


def _find(transaction: Transaction, key: int) -> Correction:
    rows = transaction.find(schema.VALUES, [key])
    if not len(rows):
        return _NO_CORRECTION
    return Correction(**json.loads(rows["json"][0].as_py()))


def _save(transaction: Transaction, updates: _Updates) -> None:
    """Write corrections, each tied to its record so that erasure takes it. Remove empty ones."""
    stored = transaction.find(schema.VALUES, list(updates)).to_pylist()
    old_rows = {row["key"]: row for row in stored}

    removed = []
    added = []
    for key, (correction, records) in updates.items():
        old_row = old_rows.get(key)
        new_row = None
        if correction != _NO_CORRECTION:
            text = json.dumps(asdict(correction), sort_keys=True)
            new_row = {"key": key, "item": 0, "entry": _ENTRY, "json": text, "records": records}
        if new_row == old_row:
            continue
        if old_row:
            removed.append(old_row)
        if new_row:
            added.append(new_row)
    transaction.change(schema.VALUES, schema.VALUE.rows(removed), schema.VALUE.rows(added))
