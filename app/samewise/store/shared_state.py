"""The state that the parts of an open store, and all the threads that use it, share."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from samewise.core.arrays import Ints
from samewise.core.caches import clear_personal_caches
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.store import history
from samewise.store.config import StoreConfig
from samewise.store.errors import BusyError, LockedError
from samewise.store.maintenance.changes import Pending, UndoStep
from samewise.store.maintenance.rebuilding import NO_IDS
from samewise.store.maintenance.seniority import with_seniority
from samewise.store.results import Change, Upgrade
from samewise.store.ruleset_versions import keep_versions
from samewise.store.snapshots import Snapshot, take_snapshot, update_snapshot
from samewise.store.storage import schema
from samewise.store.storage.arrays import union
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import remove_part_files
from samewise.store.storage.table_file import Storage, open_database
from samewise.store.storage.transaction import Transaction
from samewise.store.upgrading import upgrade

Listener = Callable[[Change], None]

BUSY_TIMEOUT_SECONDS = 15.0
_NO_TIMEOUT = -1
_REVISIONS_REMEMBERED = 2_000

# All stores in a process draw their revisions from one counter, so that a snapshot or a preview
# can never be taken for that of another store.
_revisions = count(1)
log = logging.getLogger(__name__)


class _Delta(NamedTuple):
    """The records that the change after `revision` affected, for updating a snapshot.

    `touched` are all whose clusters may have changed, and `rewritten` are those of them that were
    added, updated or deleted.
    """

    revision: int
    touched: Ints
    rewritten: Ints


class SharedState:
    """An open store's file, thread lock, decrypted contents, undo stacks and listeners.

    `revision` changes whenever the store does. The methods that read or change the store must be
    called within `exclusively` or `transaction`.
    """

    def __init__(self, path: Path) -> None:
        self.database = open_database(path)
        self.listeners: list[Listener] = []
        self.undo_stack: list[UndoStep] = []
        self.redo_stack: list[UndoStep] = []
        self.revision = next(_revisions)
        self.upgrade: Upgrade | None = None
        self._closed = False
        self._contents: tuple[Storage, StoreConfig] | None = None
        self._deltas: deque[_Delta] = deque(maxlen=_REVISIONS_REMEMBERED)
        self._mutex = RLock()
        self._mutex_depth = 0
        self._announcements: list[Change] = []
        remove_part_files(self.database.path)

    # Taking turns

    @contextmanager
    def exclusively(self, *, wait_forever: bool = False) -> Iterator[None]:
        """Keep other threads out of the store. Listeners hear of changes once it is free again.

        Unless told to `wait_forever`, this raises an error if the store stays busy or is closed.
        """
        name = self.database.path.name
        timeout = _NO_TIMEOUT if wait_forever else BUSY_TIMEOUT_SECONDS
        if not self._mutex.acquire(timeout=timeout):
            raise BusyError(f"{name} is busy with a long job. Try again when it has finished.")
        self._mutex_depth += 1
        try:
            if self._closed and not wait_forever:
                raise SamewiseError(f"{name} has been closed.")
            yield
        except UnicodeEncodeError as error:
            raise SamewiseError(
                "Some of the text is not valid Unicode: it holds half of a surrogate pair."
            ) from error
        finally:
            self._release()

    @contextmanager
    def transaction(self) -> Iterator[tuple[Transaction, StoreConfig]]:
        """Keep other threads out, and yield a new transaction with the store's configuration.

        The transaction changes nothing unless it is committed.
        """
        with self.exclusively():
            storage, config = self._unlocked_contents()
            yield Transaction(storage.tables), config

    def announce(self, change: Change) -> None:
        """Queue a change for the listeners."""
        self._announcements.append(change)

    def _release(self) -> None:
        """Release the mutex and, if this thread then no longer holds it, call the listeners."""
        self._mutex_depth -= 1
        changes = []
        if self._mutex_depth == 0:
            changes = self._announcements
            self._announcements = []
        self._mutex.release()
        for change in changes:
            self._notify(change)

    def _notify(self, change: Change) -> None:
        for listener in list(self.listeners):
            try:
                listener(change)
            except Exception as error:
                # The change is made, so the caller must not see a failure. Only the error's type
                # is logged, because its message could hold record values.
                log.error("A listener failed with %s", type(error).__name__)

    # Locking and closing

    @property
    def encrypted(self) -> bool:
        """Whether the store has a passphrase."""
        return bool(self.database.header.get("lock"))

    @property
    def locked(self) -> bool:
        """Whether the contents cannot be read."""
        return self._contents is None

    @property
    def storage(self) -> Storage:
        """The store's tables. Asking for those of a locked store raises LockedError."""
        storage, _ = self._unlocked_contents()
        return storage

    def unlock(self, cipher: Cipher | None, progress: Progress) -> None:
        """Make the contents readable, upgrading an older store. A plain store has no cipher."""
        storage = Storage(self.database, cipher)
        self.upgrade = upgrade(storage, progress) or self.upgrade
        self._contents = (storage, StoreConfig(storage.read))

    def lock(self) -> None:
        """Forget the contents and, if they were encrypted, every cached value."""
        if self._contents:
            if self.storage.cipher:
                clear_personal_caches()
            self.storage.forget()
        self._contents = None
        self.forget_changes()

    def close(self) -> None:
        """Wait for any running job, and close the file."""
        with self.exclusively(wait_forever=True):
            if not self._closed:
                self._closed = True
                self.lock()
                self.database.close()

    def _unlocked_contents(self) -> tuple[Storage, StoreConfig]:
        if self._contents is None:
            name = self.database.path.stem
            raise LockedError(f"{name} is locked. Unlock it with its passphrase.")
        return self._contents

    # Committing, undoing and redoing

    def completed(self, pending: Pending) -> Pending:
        """Return the change as it would be committed."""
        storage, config = self._unlocked_contents()
        rebased = pending.transaction.onto(storage.tables)
        if rebased.reshaped:
            config = StoreConfig(Transaction(rebased.base_tables).all)
        return with_seniority(replace(pending, transaction=rebased), config)

    def commit_undoably(self, pending: Pending, progress: Progress | None = None) -> Change:
        """Commit a change and put it on the undo stack. One that changes nothing is not logged."""
        pending = pending.summarised()
        transaction = pending.transaction
        if transaction.edits or transaction.rebuilt or transaction.reshaped:
            pending = self.completed(pending)
            self.commit(pending, progress or Progress())
            if transaction.reshaped:
                # The rows in the earlier steps do not fit the new tables.
                self.undo_stack.clear()
            if transaction.edits or transaction.rebuilt:
                self.undo_stack.append(UndoStep.of(pending, pending.change.action))
            self.redo_stack.clear()
        return pending.change

    def commit(self, pending: Pending, progress: Progress) -> None:
        """Log a change, write it to the file and announce it."""
        storage = self.storage
        transaction = pending.transaction.onto(storage.tables)
        changed_tables = {*transaction.reshaped, *(edit.table for edit in transaction.edits)}
        reconfigured = not changed_tables.isdisjoint((schema.SETTINGS, schema.LEARNED))
        if reconfigured:
            keep_versions(transaction)
        _log_change(transaction, pending)
        storage.commit(transaction, progress)

        if reconfigured or transaction.rebuilt:
            self._deltas.clear()
        else:
            self._deltas.append(self._delta_of(transaction, pending))
        if reconfigured:
            self._contents = (storage, StoreConfig(storage.read))
        self.revision = next(_revisions)
        self.announce(pending.change)

    def undo(self, progress: Progress) -> Change:
        """Reverse the latest change."""
        return self._reverse_last("undo", self.undo_stack, self.redo_stack, progress)

    def redo(self, progress: Progress) -> Change:
        """Reverse the latest undo."""
        return self._reverse_last("redo", self.redo_stack, self.undo_stack, progress)

    def _reverse_last(
        self, verb: str, stack: list[UndoStep], opposite: list[UndoStep], progress: Progress
    ) -> Change:
        """Reverse the last step of one stack, and put the reversal on the opposite stack."""
        transaction = Transaction(self.storage.tables)
        if not stack:
            raise SamewiseError(
                f"There is nothing to {verb}. Undo reaches back to when the store was opened."
            )
        step = stack[-1]
        pending = step.reversed(f"{verb} {step.action}", transaction, progress).summarised()
        self.commit(pending, progress)
        stack.pop()
        opposite.append(UndoStep.of(pending, step.action))
        return pending.change

    def forget_changes(self) -> None:
        """Forget what could be undone or redone, and what has changed since any snapshot."""
        self.undo_stack = []
        self.redo_stack = []
        self.revision = next(_revisions)
        self._deltas.clear()

    # Snapshots

    def advance_revision(self) -> None:
        """Start a new revision after a change that left the records and clusters as they were."""
        self._deltas.append(_Delta(self.revision, NO_IDS, NO_IDS))
        self.revision = next(_revisions)

    def snapshot(self, earlier: Snapshot | None) -> Snapshot:
        """Return a snapshot, made from the earlier one if all the changes since are known."""
        storage, config = self._unlocked_contents()
        transaction = Transaction(storage.tables)
        if not earlier:
            return take_snapshot(transaction, config, self.revision)
        if earlier.revision == self.revision:
            return earlier

        deltas = [delta for delta in self._deltas if delta.revision >= earlier.revision]
        if not deltas or deltas[0].revision != earlier.revision:
            return take_snapshot(transaction, config, self.revision)
        touched = union(*(delta.touched for delta in deltas))
        rewritten = union(*(delta.rewritten for delta in deltas))
        return update_snapshot(transaction, config, earlier, touched, rewritten, self.revision)

    def _delta_of(self, transaction: Transaction, pending: Pending) -> _Delta:
        record_edits = [edit for edit in transaction.edits if edit.table.startswith(schema.RECORDS)]
        written = [edit.layer.keys for edit in record_edits]
        touched = union(pending.effect.before["key"], pending.effect.after["key"], *written)
        return _Delta(self.revision, touched, union(NO_IDS, *written))


def _log_change(transaction: Transaction, pending: Pending) -> None:
    """Add a change to the history, with the IDs of its records and their clusters."""
    change = pending.change
    cluster_ids = set()
    if len(pending.records):
        cluster_ids = {cluster.id for cluster in change.before.clusters + change.after.clusters}
    record_ids = pending.records.tolist()
    history.log(transaction, change.action, change.summary, record_ids, sorted(cluster_ids))
