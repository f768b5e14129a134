"""Backups, and bringing an older store up to date."""

from __future__ import annotations

import glob
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.standardise import pipeline
from samewise.store import history
from samewise.store.errors import DamagedError, NewerStoreError, NotAStoreError, WrongKeyError
from samewise.store.maintenance.rebuilding import rematch
from samewise.store.storage import migrations, schema
from samewise.store.storage.database import Database, check_unused, part_file, publish, wal_path
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.table_file import ISSUED, Storage
from samewise.store.storage.transaction import Transaction

BACKUP_SUFFIX = ".samewise-backup"


def open_database(path: Path) -> Database:
    database = Database(path)
    header = database.header
    if header["format"] > schema.FORMAT or header["standardiser"] > pipeline.STANDARDISER_VERSION:
        database.close()
        raise NewerStoreError(
            f"{path.name} was written by Samewise {header.get('written_by')} (store format {header['format']}, "
            f"standardiser {header['standardiser']}), which is later than this one. Upgrade to open it."
        )
    return database


def upgrade(storage: Storage, progress: Progress) -> None:
    """If an earlier version wrote the store: back it up, and match it again, keeping its cluster IDs."""
    header = storage.database.header
    if (header["format"], header["standardiser"]) != (schema.FORMAT, pipeline.STANDARDISER_VERSION):
        storage.database.check_writable()
        transaction = Transaction(migrations.migrated(storage.tables, header["format"]))
        rematch(transaction, progress)
        history.log(transaction, "upgrade")
        back_up(storage.database)
        storage.commit(transaction, progress)


def back_up(database: Database, path: Path | None = None) -> Path:
    path = path or _backup_name(database.path)
    check_unused(path)
    with part_file(path) as file:
        database.write_copy(file)
        publish(file, path)
    return path


def backups_of(path: Path) -> list[Path]:
    """Those beside the store, under the names that it gives them; the oldest first."""
    return sorted(path.parent.glob(f"{glob.escape(path.stem)}.????-??-??T??????-??{BACKUP_SUFFIX}"))


def remove_backups(path: Path) -> list[Path]:
    for backup in (found := backups_of(path)):
        try:
            backup.unlink()
            wal_path(backup).unlink(missing_ok=True)
        except OSError as error:
            raise SamewiseError(f"{backup} could not be removed: {error.strerror}.") from error
    return found


def restore_open(backup: Path, database: Database, storage: Storage | None) -> Path:
    """Returns a backup of what was there. If its `storage` can be read, no ID that it issued is issued again."""
    database.check_writable()
    issued = storage.issued() if storage else database.header.get(ISSUED, ())
    with _copy_beside(backup, database.path, issued) as file:
        kept = back_up(database)
        database.replace_with(file)
    return kept


def restore(backup: Path, path: Path, passphrase: Callable[[], str] = lambda: "") -> Path | None:
    """Put a backup in the place of a store that is closed, damaged or gone. Returns a backup of what was there.

    An encrypted store tells which IDs it has issued only if `passphrase` gives the right one.
    """
    if path.exists():
        with suppress(DamagedError, NotAStoreError), closing(open_database(path)) as database:
            return restore_open(backup, database, _readable(database, passphrase))
    with _copy_beside(backup, path) as file:
        kept = _backup_name(path) if path.exists() else None
        if kept:
            shutil.copy(path, kept)
            with suppress(FileNotFoundError):
                wal_path(path).replace(wal_path(kept))
            file.replace(path)
        else:
            publish(file, path)
    return kept


def _readable(database: Database, passphrase: Callable[[], str]) -> Storage | None:
    lock = database.header.get("lock")
    try:
        return Storage(database, Cipher.unlock(passphrase(), lock) if lock else None)
    except WrongKeyError:
        return None


@contextmanager
def _copy_beside(backup: Path, path: Path, issued: Sequence[Sequence[int]] = ()) -> Iterator[Path]:
    with part_file(path) as file:
        with closing(open_database(backup)) as source:
            source.write_copy(file, **{ISSUED: [*source.header.get(ISSUED, ()), *issued]})
        yield file


def _backup_name(path: Path) -> Path:
    names = (
        f"{path.stem}.{datetime.now():%Y-%m-%dT%H%M%S}-{number:02}{BACKUP_SUFFIX}"
        for number in count(1)
    )
    return next(name for name in map(path.with_name, names) if not name.exists())
