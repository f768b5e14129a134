"""Making, listing and removing the backups of a store."""

from __future__ import annotations

import glob
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from os.path import isfile
from pathlib import Path

import duckdb

from samewise.core.errors import SamewiseError
from samewise.store.history import user_and_time
from samewise.store.storage.connections import connect
from samewise.store.storage.database import Database
from samewise.store.storage.files import check_unused, part_file, publish, wal_path
from samewise.store.storage.ledger import BackupEntry, Ledger, read_ledger, save_ledger

BACKUP_SUFFIX = ".samewise-backup"
# A backup's name has the time, and a number that tells apart those made in the same second.
_TIME_FORMAT = "%Y-%m-%dT%H%M%S"
_TIME_AND_NUMBER_PATTERN = "????-??-??T??????-??"
_MOST_MISSING_NAMED = 10


class BackupState(StrEnum):
    """What has become of a backup."""

    PRESENT = "present"
    MISSING = "missing"
    """It has been moved or deleted, or its drive is not connected."""
    OF_ORIGINAL = "of the original"
    """The store is a copy, and this backup was made of the store that it was copied from."""
    CHANGED = "changed"
    """Another file has its name, or it has been used as a store. Only removing finds this out."""
    PROTECTED = "protected"
    """The system would not remove it."""
    REMOVED = "removed"


_REMARKS = {
    BackupState.MISSING: "not found: if it was moved, or its drive is unplugged, it still exists",
    BackupState.OF_ORIGINAL: "made of the store that this one is a copy of",
    BackupState.CHANGED: "not removed, because the file has changed since it was made",
    BackupState.PROTECTED: "not removed, because the system refused",
    BackupState.REMOVED: "removed",
}


@dataclass(frozen=True)
class Backup:
    """A backup, or a log that was set aside. Either may hold records that the store does not.

    For a file that was found only by its name, `user` is blank. `encrypted` is None for a log, or
    for a file that cannot be read.
    """

    path: Path
    time: str
    user: str = ""
    encrypted: bool | None = None
    state: BackupState = BackupState.PRESENT

    def __str__(self) -> str:
        remarks = []
        if self.encrypted is not None:
            remarks.append("encrypted" if self.encrypted else "not encrypted")
        if self.state in _REMARKS:
            remarks.append(_REMARKS[self.state])
        return f"{self.path} ({'; '.join(remarks)})" if remarks else str(self.path)


def backup_lines(backups: Sequence[Backup]) -> list[str]:
    """Return a line for each backup. Of those that are missing, only the latest are named."""
    missing = [backup for backup in backups if backup.state is BackupState.MISSING]
    unnamed = set(missing[:-_MOST_MISSING_NAMED])
    lines = [str(backup) for backup in backups if backup not in unnamed]
    if unnamed:
        lines.append(f"And {len(unnamed):,} more that were not found.")
    return lines


def back_up(database: Database, path: Path | None = None) -> Path:
    """Copy a store to a new file, beside it unless a path is given, and return that path."""
    path = path or new_backup_path(database.path)
    check_unused(path)
    ledger = read_ledger(database)
    with part_file(path) as file:
        database.write_copy(file)
        # The entry comes first, so that a kill cannot leave a backup that is not listed.
        entry = new_entry(path, file, database.path, ledger.encrypted)
        save_ledger(database, ledger.with_backups(entry))
        publish(file, path)
    return path


def new_entry(path: Path, contents: Path, store_path: Path, encrypted: bool) -> BackupEntry:
    """Return the ledger's entry for a backup at `path` that has the bytes of `contents`."""
    stamp = user_and_time()
    return BackupEntry(
        path=str(path.resolve()),
        store_path=str(store_path),
        digest=_digest(contents),
        encrypted=encrypted,
        user=stamp["user"],
        time=stamp["time"],
    )


def new_backup_path(store_path: Path) -> Path:
    """Return an unused path for a backup beside a store."""
    time = datetime.now().strftime(_TIME_FORMAT)
    number = 1
    while True:
        backup = store_path.with_name(f"{store_path.stem}.{time}-{number:02}{BACKUP_SUFFIX}")
        if not backup.exists():
            return backup
        number += 1


def backups_beside(store_path: Path) -> list[Path]:
    """Return the backups that lie beside a store under their usual names, the oldest first."""
    pattern = f"{glob.escape(store_path.stem)}.{_TIME_AND_NUMBER_PATTERN}{BACKUP_SUFFIX}"
    return sorted(store_path.parent.glob(pattern))


def list_backups(store_path: Path, ledger: Ledger) -> list[Backup]:
    """Return all of a store's backups, wherever they went, the oldest first."""
    found = {}
    logs = list(store_path.parent.glob(f"{glob.escape(wal_path(store_path).name)}.unused-*"))
    for path in [*backups_beside(store_path), *logs]:
        modified = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        found[path] = Backup(path, modified.isoformat(timespec="seconds"))

    for entry in ledger.backups:
        if not entry.removed:
            path = _present_path(entry, store_path)
            state = _state_of(entry, path, store_path)
            found[path] = Backup(path, entry.time, entry.user, entry.encrypted, state)

    for path, backup in found.items():
        # Opening the store's own file under another name would give up its lock.
        if backup.encrypted is None and path not in logs and not path.samefile(store_path):
            found[path] = replace(backup, encrypted=_is_encrypted(path))
    return sorted(found.values(), key=lambda backup: backup.time)


def _is_encrypted(path: Path) -> bool | None:
    """Return whether a backup's header says that it is encrypted, or None if it cannot be read."""
    try:
        with connect(path, writable=False) as connection:
            (header,) = connection.execute("SELECT header FROM samewise").fetchall()[0]
        return bool(json.loads(header).get("lock"))
    except (SamewiseError, duckdb.Error, IndexError, ValueError):
        return None


def remove_backups(database: Database) -> list[Backup]:
    """Delete every backup that can be deleted. Return them all, with what became of each."""
    ledger = read_ledger(database)
    outcomes = []
    removed_entries = []
    for backup in list_backups(database.path, ledger):
        entries = [
            entry
            for entry in ledger.backups
            if not entry.removed and _present_path(entry, database.path) == backup.path
        ]
        if backup.state is BackupState.PRESENT:
            backup = replace(backup, state=_remove(backup.path, entries))
        if backup.state is BackupState.REMOVED:
            removed_entries += [replace(entry, removed=True) for entry in entries]
        outcomes.append(backup)

    if removed_entries:
        save_ledger(database, ledger.with_backups(*removed_entries))
    return outcomes


def _present_path(entry: BackupEntry, store_path: Path) -> Path:
    """Return where a backup is. One that lay beside the store may have moved along with it."""
    path = Path(entry.path)
    beside = store_path.with_name(path.name)
    was_beside = path.parent == Path(entry.store_path).parent
    if was_beside and beside != store_path and isfile(beside):
        return beside
    return path


def _state_of(entry: BackupEntry, path: Path, store_path: Path) -> BackupState:
    if not isfile(path):
        return BackupState.MISSING

    original = Path(entry.store_path)
    is_copy = isfile(original) and not original.samefile(store_path)
    # Copying a whole folder gives the copy of the store its own copies of the backups.
    if path.samefile(store_path) or (is_copy and path == Path(entry.path)):
        return BackupState.OF_ORIGINAL
    return BackupState.PRESENT


def _remove(path: Path, entries: Sequence[BackupEntry]) -> BackupState:
    """Delete a backup, unless its entries show that it is not the file that was made."""
    try:
        if entries and _digest(path) not in {entry.digest for entry in entries}:
            return BackupState.CHANGED
        wal_path(path).unlink(missing_ok=True)
        path.unlink()
    except OSError:
        return BackupState.PROTECTED
    return BackupState.REMOVED


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
