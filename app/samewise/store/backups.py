"""Making, listing, removing and restoring the backups of a store."""

from __future__ import annotations

import glob
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.store.errors import DamagedError, NotAStoreError, WrongKeyError
from samewise.store.storage.database import ISSUED, Database
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import check_unused, part_file, publish, wal_path
from samewise.store.storage.table_file import Storage, open_database

BACKUP_SUFFIX = ".samewise-backup"
# A backup's name has the time, and a number that tells apart those made in the same second.
_TIME_FORMAT = "%Y-%m-%dT%H%M%S"
_TIME_AND_NUMBER_PATTERN = "????-??-??T??????-??"


def back_up(database: Database, path: Path | None = None) -> Path:
    """Copy a store to a new file, beside it unless a path is given, and return that path."""
    path = path or _new_backup_path(database.path)
    check_unused(path)
    with part_file(path) as file:
        database.write_copy(file)
        publish(file, path)
    return path


def backups_of(path: Path) -> list[Path]:
    """Return the backups that lie beside a store under their usual names, the oldest first."""
    pattern = f"{glob.escape(path.stem)}.{_TIME_AND_NUMBER_PATTERN}{BACKUP_SUFFIX}"
    return sorted(path.parent.glob(pattern))


def remove_backups(path: Path) -> list[Path]:
    """Delete the backups that lie beside a store, and return their paths."""
    backups = backups_of(path)
    for backup in backups:
        try:
            backup.unlink()
            wal_path(backup).unlink(missing_ok=True)
        except OSError as error:
            raise SamewiseError(f"{backup} could not be removed: {error.strerror}.") from error
    return backups


def restore_open(backup: Path, database: Database, storage: Storage | None) -> Path:
    """Replace an open store with a backup, and return a new backup of the store as it was.

    Given the store's `storage`, no ID that the store has issued will be issued again. A locked
    store has none, and can pass on only what it was told when it was last restored itself.
    """
    database.check_writable()
    issued = storage.issued() if storage else database.header.get(ISSUED, ())
    with _copy_beside(backup, database.path, issued) as file:
        previous = back_up(database)
        database.replace_with(file)
    return previous


def restore(backup: Path, path: Path, passphrase: Callable[[], str] = lambda: "") -> Path | None:
    """Put a backup in the place of a store that is closed, damaged or gone.

    Return a backup of what was there, or None if nothing was. An encrypted store can tell which
    IDs it has issued only if `passphrase` returns the right one.
    """
    if path.exists():
        # A store that cannot be read is dealt with below, as a mere file.
        with suppress(DamagedError, NotAStoreError), closing(open_database(path)) as database:
            return restore_open(backup, database, _try_to_read(database, passphrase))

    with _copy_beside(backup, path) as file:
        if not path.exists():
            publish(file, path)
            return None

        previous = _new_backup_path(path)
        shutil.copy(path, previous)
        with suppress(FileNotFoundError):
            wal_path(path).replace(wal_path(previous))
        file.replace(path)
        return previous


def _try_to_read(database: Database, passphrase: Callable[[], str]) -> Storage | None:
    """Return the tables of a store, or None if it is encrypted and the passphrase is wrong."""
    wrapped_key = database.header.get("lock")
    if not wrapped_key:
        return Storage(database, None)
    try:
        cipher = Cipher.unlock(passphrase(), wrapped_key)
    except WrongKeyError:
        return None
    return Storage(database, cipher)


@contextmanager
def _copy_beside(backup: Path, path: Path, issued: Sequence[Sequence[int]] = ()) -> Iterator[Path]:
    """Yield a temporary copy of a backup beside `path`, with these counters added to its header."""
    with part_file(path) as file:
        with closing(open_database(backup)) as source:
            all_issued = [*source.header.get(ISSUED, ()), *issued]
            source.write_copy(file, **{ISSUED: all_issued})
        yield file


def _new_backup_path(path: Path) -> Path:
    time = datetime.now().strftime(_TIME_FORMAT)
    number = 1
    while True:
        backup = path.with_name(f"{path.stem}.{time}-{number:02}{BACKUP_SUFFIX}")
        if not backup.exists():
            return backup
        number += 1
