"""`store.backups`: making, listing, removing and restoring backups."""

from __future__ import annotations

from pathlib import Path

from samewise.core.progress import Progress
from samewise.store import backups
from samewise.store.results import Change
from samewise.store.shared_state import SharedState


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

    def paths(self) -> list[Path]:
        """Return the backups that lie beside the store, the oldest first."""
        return backups.backups_of(self._shared.database.path)

    def remove_all(self) -> list[Path]:
        """Delete the backups that lie beside the store, and return their paths.

        Until then, each still holds any record that was erased after it was made.
        """
        return backups.remove_backups(self._shared.database.path)

    def restore(self, backup: Path, progress: Progress | None = None) -> Path:
        """Replace the store with a backup, and return a new backup of the store as it was.

        If the backup is encrypted, the store is then locked. For a store that will not open, use
        `samewise.store.backups.restore`.
        """
        shared = self._shared
        with shared.exclusively():
            storage = None if shared.locked else shared.storage
            previous = backups.restore_open(backup, shared.database, storage)
            shared.lock()
            shared.announce(Change("restore"))
            if not shared.encrypted:
                shared.unlock(None, progress or Progress())
            return previous
