"""`store.records`: reading, adding, updating, deleting and erasing records."""

from __future__ import annotations

from collections.abc import Iterable

from samewise.core.progress import Progress
from samewise.store import reading
from samewise.store.maintenance import editing
from samewise.store.maintenance.carrying import FlagReader
from samewise.store.results import Change, Record
from samewise.store.shared_state import SharedState


class StoreRecords:
    """The records of a store.

    A record is named by its unique ID, with the name of its `source` if the store has several.
    It also has an internal ID, a number that the store gave it. Naming a record that is not in
    the store raises NotFoundError.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def get(self, unique_id: str, source: str | None = None) -> Record:
        """Return the record that has this unique ID."""
        with self._shared.transaction() as (transaction, config):
            internal_id = reading.internal_id(transaction, config, source, unique_id)
            return self.by_internal_ids([internal_id])[0]

    def by_internal_ids(self, internal_ids: Iterable[int]) -> list[Record]:
        """Return the records that have these internal IDs, in the order given."""
        ids = [int(internal_id) for internal_id in internal_ids]
        with self._shared.transaction() as (transaction, config):
            found = reading.records(
                transaction, config, reading.existing_metadata(transaction, ids)
            )
        return [found[internal_id] for internal_id in ids]

    def put(self, values: editing.Values, source: str | None = None) -> Change:
        """Add a record, or update the one that has its unique ID, and return what changed.

        `values` holds any columns by name, or all the tagged columns in order. An update leaves
        the other columns alone. If the source's IDs are row numbers, a blank ID adds a row.
        """
        with self._shared.transaction() as (transaction, config):
            pending = editing.put(transaction, config, config.source_index(source), values)
            return self._shared.commit_undoably(pending)

    def delete(
        self, unique_id: str, source: str | None = None, *, flag_reader: FlagReader | None = None
    ) -> Change:
        """Delete a record and the decisions about it, and return what changed.

        With a `flag_reader`, the flags that only this record holds are carried to a remaining
        record of the same person.
        """
        with self._shared.transaction() as (transaction, config):
            internal_id = reading.internal_id(transaction, config, source, unique_id)
            index = config.source_index(source)
            pending = editing.delete(transaction, config, index, internal_id, flag_reader)
            return self._shared.commit_undoably(pending)

    def erase(
        self,
        internal_ids: Iterable[int],
        progress: Progress | None = None,
        *,
        flag_reader: FlagReader | None = None,
    ) -> Change:
        """Delete records so that no trace of them stays in the file, and return what changed.

        They also leave the history, the learned tables and the file's free space, as do records
        that were deleted earlier. Their values are blanked in the notes about other records.
        Neither this change nor any before it can be undone. Backups still hold the records: see
        `store.backups.remove_all`. `flag_reader` is as for `delete`.

        With no IDs, this clears away only the records that were deleted earlier, and also forgets
        that users deleted them, so that a refresh may bring them back.
        """
        progress = progress or Progress()
        with self._shared.transaction() as (transaction, config):
            asked = [int(internal_id) for internal_id in internal_ids]
            ids = reading.existing_metadata(transaction, asked)["key"].copy()
            pending = editing.erase(transaction, config, ids, flag_reader, progress).summarised()
            self._shared.commit(pending, progress)
            self._shared.forget_changes()
            return pending.change
