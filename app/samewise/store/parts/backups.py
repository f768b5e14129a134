"""`store.backups`: making, listing, removing and restoring backups."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from samewise.core.progress import Progress
from samewise.store import backups
from samewise.store.backups import Backup
from samewise.store.restoring import Restored, restore_open
from samewise.store.results import Change
from samewise.store.shared_state import SharedState
from samewise.store.storage.ledger import read_ledger
from samewise.store.storage.table_file import open_database


class StoreBackups:
    """The backups of a store. All of this works while the store is locked."""

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def create(self, path: Path | None = None) -> Path:
        """Copy the store to one file, beside it unless a path is given, and return that path.

        The backup of an encrypted store keeps the passphrase that the store has at the time.
        """
        with self._shared.exclusively():
            return backups.back_up(self._shared.database, path)

    def all(self) -> list[Backup]:
        """Return every backup that has been made and not removed, the oldest first."""
        database = self._shared.database
        return backups.list_backups(database.path, read_ledger(database))

    def paths(self) -> list[Path]:
        """Return the paths of `all` the backups."""
        return [backup.path for backup in self.all()]

    def remove_all(self) -> list[Backup]:
        """Delete every backup that can be deleted. Return them all, with what became of each.

        Until then, each still holds any record that was erased after it was made.
        """
        with self._shared.exclusively():
            return backups.remove_backups(self._shared.database)

    def restore(self, backup: Path, progress: Progress | None = None) -> Restored:
        """Replace the store with a backup, after making a backup of the store as it is.

        An encrypted store stays encrypted, so a plain backup raises PlainBackupError while it is
        locked. A backup with another passphrase leaves it locked. For a store that will not open,
        use `samewise.store.restoring.restore`.
        """
        shared = self._shared
        with shared.exclusively(), closing(open_database(backup)) as source:
            storage = None if shared.locked else shared.storage
            cipher = storage.cipher if storage else None
            restored = restore_open(source, shared.database, storage, cipher)
            shared.lock()
            shared.announce(Change("restore"))
            if storage and not restored.has_other_passphrase:
                shared.unlock(cipher, progress or Progress())
            return restored
