"""What users changed by hand, remembered so that a refresh does not take it back.

A correction is a three-way merge's base: it tells what the source said before the user's change.
It holds only digests of that, so a value that was overwritten or deleted is not kept. Corrections
are rows of the `values` table, each under the hash of its record's source and unique ID.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.records import take_rows
from samewise.store import reading
from samewise.store.results import Layout
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

Cells: TypeAlias = Mapping[str, str]
# Given a source's name, a column and a value, it tells whether the value raises a flag: an
# opt-out, a death or "gone away".
FlagTest: TypeAlias = Callable[[str, str, str], bool]

_ENTRY = "correction"
_DIGEST_BYTES = 8


@dataclass(frozen=True)
class Correction:
    """How one record differs from its source because of a user.

    `originals` has the digest of the source's value for each corrected column. `deleted_row` is the
    digest of the source's whole row if the user deleted it. `added` is true if the user typed the
    record in.
    """

    originals: dict[str, str] = field(default_factory=dict)
    deleted_row: str = ""
    added: bool = False


@dataclass(frozen=True)
class Conflict:
    """A value that both a user and the source have changed, each in another way.

    With a blank `column`, the user deleted the record and its row has changed since.
    """

    source: str
    unique_id: str
    column: str
    corrected: str
    incoming: str
    correction_holds: bool = False


def note_put(
    transaction: Transaction, place: int, layout: Layout, record: int, old: Cells | None, new: Cells
) -> None:
    """Remember that a user added the record, or changed it from `old` to `new`."""
    if layout.numbered:
        return
    unique_id = new[layout.id_column]
    key = _key(place, unique_id)
    correction = _find(transaction, key)

    if old is None:
        correction = Correction(deleted_row=correction.deleted_row, added=True)
    elif not correction.added:
        originals = _source_digests(unique_id, old, correction)
        current = _digests(unique_id, new)
        correction = Correction(
            {name: digest for name, digest in originals.items() if digest != current[name]}
        )
    _save(transaction, {key: (correction, [record])})


def note_deletion(transaction: Transaction, place: int, layout: Layout, old: Cells) -> None:
    """Remember that a user deleted the record."""
    if layout.numbered:
        return
    unique_id = old[layout.id_column]
    key = _key(place, unique_id)
    correction = _find(transaction, key)

    deleted_row = correction.deleted_row
    if not correction.added:
        deleted_row = _row_digest(_source_digests(unique_id, old, correction))
    _save(transaction, {key: (Correction(deleted_row=deleted_row), [])})


def forget_deletions(transaction: Transaction) -> None:
    """Forget which records users deleted, so that nothing at all remains of those."""
    rows = _all_rows(transaction)
    transaction.change(
        schema.VALUES, rows.filter(pc.equal(pc.list_value_length(rows["records"]), 0))
    )


class Reconciling:
    """The three-way merge of one source's corrections with a new file.

    Call `merge`, then `added_by_hand` and `forget` as needed, and last `save`. With `overwrite`
    the file wins everywhere.
    """

    def __init__(
        self,
        transaction: Transaction,
        place: int,
        layout: Layout,
        *,
        overwrite: bool,
        raises_flag: FlagTest,
    ) -> None:
        self.conflicts: list[Conflict] = []
        self.kept_values = 0
        self.kept_deletions = 0
        self._transaction = transaction
        self._place = place
        self._layout = layout
        self._overwrite = overwrite
        self._raises_flag = raises_flag
        rows = _all_rows(transaction)
        self._keys = rows["key"].to_numpy()
        self._saved = dict(zip(self._keys.tolist(), rows["json"].to_pylist(), strict=True))
        self._changes: dict[int, tuple[Correction, list[int]]] = {}

    def merge(self, file: pa.Table, stored: pa.Table, internal_ids: Ints) -> pa.Table:
        """Return the file's rows with the corrections that hold, less the rows that stay deleted.

        Both tables have the store's names for their columns. `internal_ids` are those of `stored`.
        """
        id_column = self._layout.id_column
        rows, keys = self._corrected(file[id_column])
        if not len(rows):
            return file
        incoming_rows = take_rows(file, rows)
        stored_places = pc.index_in(incoming_rows[id_column], stored[id_column])
        pairs = zip(incoming_rows.to_pylist(), stored.take(stored_places).to_pylist(), strict=True)

        merged = []
        wanted = np.ones(len(file), bool)
        for row, key, place, (incoming, current) in zip(
            rows, keys, stored_places.to_pylist(), pairs, strict=True
        ):
            if place is None:
                wanted[row] = not self._stays_deleted(key, incoming)
                merged.append(incoming)
            else:
                merged.append(self._merge_record(key, int(internal_ids[place]), incoming, current))

        # The merged rows go after the file's, and are then taken in place of those that they replace.
        order = np.arange(len(file))
        order[rows] = len(file) + np.arange(len(rows))
        return take_rows(
            pa.concat_tables([file, pa.Table.from_pylist(merged, file.schema)]), order[wanted]
        )

    def added_by_hand(self, unique_ids: pa.ChunkedArray) -> Ints:
        """Return the places of those of these records that a user added and no file has held."""
        if self._overwrite:
            return np.empty(0, np.int64)
        rows, keys = self._corrected(unique_ids)
        return rows[np.array([self._correction(key).added for key in keys], bool)]

    def forget(self, unique_ids: pa.ChunkedArray) -> None:
        """Drop the corrections of records that the refresh deletes."""
        for key in self._corrected(unique_ids)[1]:
            self._changes[key] = (Correction(), [])

    def save(self) -> None:
        """Put the corrections that have changed into the draft."""
        _save(self._transaction, self._changes)

    def _corrected(self, unique_ids: pa.ChunkedArray) -> tuple[Ints, list[int]]:
        """Return the places of the IDs that have a correction, and the keys of those corrections."""
        if not self._saved:
            return np.empty(0, np.int64), []
        keys = reading.unique_id_hashes(self._place, unique_ids)
        rows = np.flatnonzero(is_in(keys, self._keys))
        return rows, keys[rows].tolist()

    def _correction(self, key: int) -> Correction:
        return Correction(**json.loads(self._saved[key]))

    def _stays_deleted(self, key: int, incoming: Cells) -> bool:
        """A file that lacks columns cannot show that the row has changed, so the deletion holds."""
        deleted_row = self._correction(key).deleted_row
        unique_id = incoming[self._layout.id_column]
        partial = len(incoming) < len(self._layout.columns)
        unchanged = partial or deleted_row == _row_digest(_digests(unique_id, incoming))
        if deleted_row and unchanged and not self._overwrite:
            self.kept_deletions += 1
            return True

        if deleted_row:
            self.conflicts.append(Conflict(self._layout.name, unique_id, "", "", ""))
        self._changes[key] = (Correction(), [])
        return False

    def _merge_record(self, key: int, record: int, incoming: Cells, current: Cells) -> Cells:
        """Return the incoming row with those of the record's corrections that hold."""
        unique_id = incoming[self._layout.id_column]
        digests = _digests(unique_id, incoming)
        originals = self._originals(self._correction(key), digests, current)

        merged = dict(incoming)
        remaining = {
            column: digest for column, digest in originals.items() if column not in incoming
        }
        for column, value in incoming.items():
            if column not in originals or value == current[column]:
                continue
            holds = originals[column] == digests[column] and not self._overwrite
            if not holds:
                conflict = self._settle(
                    Conflict(self._layout.name, unique_id, column, current[column], value)
                )
                self.conflicts.append(conflict)
                holds = conflict.correction_holds
            if holds:
                self.kept_values += 1
                merged[column] = current[column]
                remaining[column] = digests[column]

        self._changes[key] = (Correction(remaining), [record])
        return merged

    def _originals(self, correction: Correction, incoming_digests: Cells, current: Cells) -> Cells:
        """Return the digest of what the source last said in each column that the user has set."""
        if not correction.added:
            return correction.originals
        if correction.deleted_row == _row_digest(incoming_digests):
            # The user deleted this very row and typed it in again, which corrects it.
            return incoming_digests
        # The file's row may be another person's who was given the same ID, so the two are not
        # blended: no digest is blank, and so every typed value that differs is a conflict.
        return {column: "" for column in incoming_digests if current[column]}

    def _settle(self, conflict: Conflict) -> Conflict:
        """The source's newer value wins a conflict, unless that would lose a flag."""
        if self._overwrite:
            return conflict
        flagged = self._raises_flag(conflict.source, conflict.column, conflict.corrected)
        still_flagged = self._raises_flag(conflict.source, conflict.column, conflict.incoming)
        return replace(conflict, correction_holds=flagged and not still_flagged)


def _key(place: int, unique_id: str) -> int:
    return int(reading.unique_id_hashes(place, pa.chunked_array([[unique_id]], pa.string()))[0])


def _all_rows(transaction: Transaction) -> Rows:
    rows = transaction.all(schema.VALUES)
    return rows.filter(pc.equal(rows["entry"], _ENTRY))


def _find(transaction: Transaction, key: int) -> Correction:
    rows = transaction.find(schema.VALUES, [key])
    return Correction(**json.loads(rows["json"][0].as_py())) if len(rows) else Correction()


def _save(
    transaction: Transaction, corrections: Mapping[int, tuple[Correction, list[int]]]
) -> None:
    """Write corrections by key, each tied to its record so that erasure takes it. Empty ones go."""
    old_rows = {
        row["key"]: row for row in transaction.find(schema.VALUES, list(corrections)).to_pylist()
    }
    removed = []
    added = []
    for key, (correction, records) in corrections.items():
        new_row = None
        if correction != Correction():
            text = json.dumps(asdict(correction), sort_keys=True)
            new_row = {"key": key, "item": 0, "entry": _ENTRY, "json": text, "records": records}
        if new_row == old_rows.get(key):
            continue
        if key in old_rows:
            removed.append(old_rows[key])
        if new_row:
            added.append(new_row)
    transaction.change(schema.VALUES, schema.VALUE.rows(removed), schema.VALUE.rows(added))


def _source_digests(unique_id: str, cells: Cells, correction: Correction) -> dict[str, str]:
    """Return the digest of what the source said in each column of a stored record."""
    return _digests(unique_id, cells) | correction.originals


def _digests(unique_id: str, cells: Cells) -> dict[str, str]:
    return {column: _digest([unique_id, column, value]) for column, value in cells.items()}


def _row_digest(digests: Cells) -> str:
    return _digest(sorted(digests.items()))


def _digest(content: object) -> str:
    return hashlib.blake2b(json.dumps(content).encode(), digest_size=_DIGEST_BYTES).hexdigest()
