"""What becomes of the corrections of the records that a refresh would delete.

A record with a flag that a user set is kept, unless its person's remaining records keep the flag:
the file may be incomplete, and the next one would bring the record back without it. Any other
correction passes to the person's remaining records that hold the very value that was corrected.
Each is reported as a conflict, and so is every correction that is lost.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from samewise.core.progress import Progress
from samewise.store.config import StoreConfig
from samewise.store.flag_transfers import NamedRecord
from samewise.store.maintenance import corrections
from samewise.store.maintenance.carrying import CellsByRecord, Successors, find_successors
from samewise.store.maintenance.corrections import Conflict, Correction
from samewise.store.maintenance.operations import RowChanges
from samewise.store.maintenance.record_rows import Cells, cells_of
from samewise.store.maintenance.reformatting import is_rounded
from samewise.store.maintenance.refreshing import RefreshOptions
from samewise.store.storage.transaction import Transaction


@dataclass(frozen=True)
class _CorrectedRecord:
    """A record that the file lacks. `values` has only those that a user has set."""

    name: NamedRecord
    values: Cells
    correction: Correction


class MissingCorrections:
    """Decides the fate of the corrections of the records that some changes would delete.

    `kept_ids` are the records that must stay, and `carried` has the values that others get.
    The records in `already_kept` stay for another reason, so they lose nothing.
    """

    def __init__(
        self,
        transaction: Transaction,
        config: StoreConfig,
        changes: Sequence[RowChanges],
        already_kept: set[int],
        options: RefreshOptions,
        progress: Progress,
    ) -> None:
        self.kept_ids: set[int] = set()
        self.carried: CellsByRecord = {}
        self.conflicts: list[Conflict] = []
        self._transaction = transaction
        self._config = config
        self._options = options

        records = [
            record
            for change in changes
            for record in self._corrected_records(change)
            if record.name.internal_id not in already_kept
        ]
        if options.overwrite_corrections:
            for record in records:
                self.conflicts += [_conflict(record, column) for column in record.values]
            return

        ids = np.sort(np.array([record.name.internal_id for record in records], np.int64))
        found = find_successors(transaction, config, changes, ids, options.flag_reader, progress)
        for record in records:
            self._decide(record, found.get(record.name.internal_id, Successors()))

    def _corrected_records(self, change: RowChanges) -> Iterator[_CorrectedRecord]:
        """Yield those of one source's deleted records in which a user has set values."""
        layout = self._config.layouts[change.source]
        deleted = change.only(change.deleted_ids)
        unique_ids = self._config.source(change.source, deleted.old).unique_ids()
        found = corrections.find_corrections(self._transaction, change.source, unique_ids)

        deleted_ids = deleted.old_ids
        for record, correction in sorted(found.items()):
            cells = cells_of(layout, deleted.old.slice(int(deleted_ids.searchsorted(record)), 1))
            name = NamedRecord(layout.name, cells[layout.id_column], record)
            values = {column: cells[column] for column in correction.originals}
            yield _CorrectedRecord(name, values, correction)

    def _decide(self, record: _CorrectedRecord, successors: Successors) -> None:
        flag_columns = [
            column
            for column, value in record.values.items()
            if self._options.raises_flag(record.name.source, column, value)
        ]
        if flag_columns and not successors.keep_flags:
            self.kept_ids.add(record.name.internal_id)
            for column in flag_columns:
                self.conflicts.append(replace(_conflict(record, column), correction_holds=True))
            return

        # Flags are carried, and reported, along with those that came from the source.
        for column in record.values:
            if column not in flag_columns:
                self._carry(record, column, successors)

    def _carry(self, record: _CorrectedRecord, column: str, successors: Successors) -> None:
        """Give one corrected value to the remaining records that need it, or report its loss."""
        value = record.values[column]
        receivers = []
        is_held_already = False
        for other, cells in successors.records.items():
            current = self.carried.get(other, {}).get(column, cells.get(column))
            if current == value:
                is_held_already = True
            elif current is not None and self._has_same_mistake(record, column, other, current):
                self.carried.setdefault(other, {})[column] = value
                receivers.append(other.unique_id)

        if receivers or not is_held_already:
            self.conflicts.append(replace(_conflict(record, column), carried_to=tuple(receivers)))

    def _has_same_mistake(
        self, record: _CorrectedRecord, column: str, other: NamedRecord, value: str
    ) -> bool:
        """Return whether another record's value is the corrected one, and may be replaced."""
        # A number in scientific notation could be any of many.
        if other.source != record.name.source or is_rounded(value):
            return False
        if not corrections.is_original(record.correction, record.name.unique_id, column, value):
            return False
        # Clearing a flag on one record is no reason to clear it on another.
        if self._options.raises_flag(other.source, column, value):
            return False

        source = self._config.source_index(other.source)
        unique_ids = pa.chunked_array([[other.unique_id]], pa.string())
        found = corrections.find_corrections(self._transaction, source, unique_ids)
        is_set_by_hand = any(column in correction.originals for correction in found.values())
        return not is_set_by_hand


def _conflict(record: _CorrectedRecord, column: str) -> Conflict:
    """Return the conflict in which one corrected value is lost."""
    name = record.name
    value = record.values[column]
    return Conflict(name.source, name.unique_id, column, value, "", row_is_missing=True)
