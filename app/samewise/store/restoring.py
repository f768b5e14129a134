"""Putting a backup in a store's place, without undoing its encryption or reusing its IDs."""

from __future__ import annotations

import json
import mmap
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.store.backups import back_up, backups_beside, list_backups, new_backup_path, new_entry
from samewise.store.errors import DamagedError, NotAStoreError, PlainBackupError, WrongKeyError
from samewise.store.storage import schema
from samewise.store.storage.connections import connect
from samewise.store.storage.database import ISSUED, LEDGER, Database
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import part_file, publish, wal_path
from samewise.store.storage.ledger import (
    Counter,
    Ledger,
    copies_for_path,
    copies_for_store,
    highest,
    ledger_in_file,
    read_ledger,
    save_copy,
)
from samewise.store.storage.table_file import Storage, open_database

# A store that cannot be read may have issued IDs on another computer, so this many are skipped.
_IDS_SKIPPED = 1_000_000
# The header of an encrypted store has these bytes, which can outlast damage to the rest.
_SIGN_OF_ENCRYPTION = b'"lock": {"salt": '


@dataclass(frozen=True)
class Restored:
    """A restore that was made. `previous` is a backup of what it replaced, if there was a file."""

    previous: Path | None
    has_other_passphrase: bool = False
    was_encrypted_anew: bool = False

    def __str__(self) -> str:
        sentences = ["Restored."]
        if self.previous:
            sentences.append(f"What was there is kept as {self.previous.name}.")
        if self.was_encrypted_anew:
            sentences.append("The backup is not encrypted, but the store still is.")
        if self.has_other_passphrase:
            sentences.append("The store has the passphrase that it had when the backup was made.")
        return " ".join(sentences)


def restore(
    backup: Path,
    path: Path,
    passphrase: Callable[[], str] = lambda: "",
    new_passphrase: Callable[[], str] = lambda: "",
) -> Restored:
    """Put a backup in the place of a store that is closed, damaged or gone.

    A plain backup of an encrypted store is encrypted with the store's `passphrase` or, if that is
    blank, with `new_passphrase`. If both are blank, this raises PlainBackupError.
    """
    path = path.resolve()
    with closing(open_database(backup)) as source:
        database = _open_if_readable(path)
        if database is None:
            return _restore_unreadable(source, path, lambda: passphrase() or new_passphrase())

        with closing(database):
            cipher = _present_cipher(database, source, passphrase)
            storage = None
            if cipher or not database.header.get("lock"):
                with suppress(DamagedError):
                    storage = Storage(database, cipher)
            elif not source.header.get("lock"):
                cipher = _new_cipher(source, path, new_passphrase())
            return restore_open(source, database, storage, cipher)


def restore_open(
    source: Database, database: Database, storage: Storage | None, cipher: Cipher | None
) -> Restored:
    """Replace an open store with a backup. A locked store has no `storage`.

    `cipher` is needed if the store is encrypted and the backup is not.
    """
    database.check_writable()
    path = database.path
    old_lock = database.header.get("lock")
    new_lock = source.header.get("lock")
    if old_lock and not new_lock and not cipher:
        raise _plain_backup_error(source, path)

    issued = _issued_by(database, storage)
    # The backup is checked before anything is kept or changed.
    with _copy_beside(source, path, issued, cipher) as file:
        previous = _keep_open_store(database)
        ledger = _ledger_after(read_ledger(database), source, issued)
        _write_ledger(file, ledger)
        database.replace_with(file)
    save_copy(path, ledger)

    has_other_passphrase = bool(new_lock) and new_lock != old_lock
    return Restored(previous, has_other_passphrase, bool(old_lock) and not new_lock)


def latest_backup(path: Path) -> Path | None:
    """Return the latest backup that can be found of a store that will not open."""
    path = path.resolve()
    ledgers = copies_for_path(path) or [Ledger("")]
    for backup in reversed(list_backups(path, ledgers[-1])):
        # Logs that were set aside are listed too, and so are the copies of damaged stores.
        with suppress(SamewiseError), closing(open_database(backup.path)):
            return backup.path
    return None


def _restore_unreadable(source: Database, path: Path, passphrase: Callable[[], str]) -> Restored:
    """Put a backup in the place of a store that is damaged or gone."""
    ledger = _recovered_ledger(source, path)
    cipher = None
    if ledger.encrypted and not source.header.get("lock"):
        cipher = _new_cipher(source, path, passphrase())

    issued = _skipping(ledger.reserved)
    with _copy_beside(source, path, issued, cipher) as file:
        previous = None
        if path.exists():
            previous = _keep_bytes(path)
            ledger = ledger.with_backups(new_entry(previous, previous, path, ledger.encrypted))
        ledger = _ledger_after(ledger, source, issued)
        _write_ledger(file, ledger)

        if previous:
            wal_path(path).unlink(missing_ok=True)
            shutil.copymode(path, file)
            file.replace(path)
        else:
            publish(file, path)
    save_copy(path, ledger)
    return Restored(previous, was_encrypted_anew=cipher is not None)


def _open_if_readable(path: Path) -> Database | None:
    if path.exists():
        with suppress(DamagedError, NotAStoreError):
            return open_database(path)
    return None


# Encryption


def _present_cipher(
    database: Database, source: Database, passphrase: Callable[[], str]
) -> Cipher | None:
    """Return the store's cipher, or None if it has none or its passphrase is not known."""
    wrapped_key = database.header.get("lock")
    typed = passphrase() if wrapped_key else ""
    if not wrapped_key or not typed:
        return None
    try:
        return Cipher.unlock(typed, wrapped_key)
    except (WrongKeyError, DamagedError):
        # An encrypted backup has a passphrase of its own, which this may be.
        if source.header.get("lock"):
            return None
        raise


def _new_cipher(source: Database, path: Path, passphrase: str) -> Cipher:
    if not passphrase:
        raise _plain_backup_error(source, path)
    return Cipher.create(passphrase)


def _plain_backup_error(source: Database, path: Path) -> PlainBackupError:
    return PlainBackupError(
        f"{source.path.name} was made before the store was encrypted. A passphrase is needed, so "
        f"that {path.name} stays encrypted. Nothing was changed."
    )


def _looks_encrypted(path: Path) -> bool:
    """Return whether the bytes of a damaged file show that it was encrypted."""
    with (
        suppress(OSError, ValueError),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents,
    ):
        return contents.find(_SIGN_OF_ENCRYPTION) >= 0
    return False


# IDs and the ledger


def _issued_by(database: Database, storage: Storage | None) -> Sequence[Counter]:
    """Return counters that are at or above every ID that a store has issued."""
    if storage:
        with suppress(DamagedError):
            return storage.issued()

    reserved = read_ledger(database).reserved
    known = highest([*reserved, *database.header.get(ISSUED, ())])
    # A store of the first format has reserved nothing.
    return known if reserved else _skipping(known)


def _skipping(counters: Sequence[Counter]) -> Sequence[Counter]:
    known = highest([(schema.INTERNAL_IDS, 0, 0), *counters])
    return [(key, item, last + _IDS_SKIPPED) for key, item, last in known]


def _recovered_ledger(source: Database, path: Path) -> Ledger:
    """Piece together the ledger of a store that cannot be read."""
    ledger = ledger_in_file(source)
    others = copies_for_store(ledger.store)
    if path.exists():
        others += copies_for_path(path)[-1:]
        others.append(Ledger("", encrypted=_looks_encrypted(path)))
    for backup in backups_beside(path):
        with suppress(SamewiseError), closing(open_database(backup)) as database:
            others.append(ledger_in_file(database))

    for other in others:
        ledger = ledger.merged(other)
    return ledger


def _ledger_after(ledger: Ledger, source: Database, issued: Sequence[Counter]) -> Ledger:
    """Return the ledger that the restored store is to have."""
    of_backup = ledger_in_file(source)
    if of_backup.store != ledger.store:
        # Another store's backups are not this one's to remove.
        of_backup = replace(of_backup, backups=())
    return ledger.merged(of_backup).reserving(issued)


def _write_ledger(file: Path, ledger: Ledger) -> None:
    with closing(connect(file, writable=True)) as connection:
        (header,) = connection.execute("SELECT header FROM samewise").fetchall()[0]
        new_header = json.loads(header) | {LEDGER: ledger.to_json()}
        connection.execute("UPDATE samewise SET header = ?", [json.dumps(new_header)])
        connection.execute("CHECKPOINT")


# Files


@contextmanager
def _copy_beside(
    source: Database, path: Path, issued: Sequence[Counter], cipher: Cipher | None
) -> Iterator[Path]:
    """Yield a temporary copy of a backup, which is encrypted if it is plain and has a cipher."""
    header = {ISSUED: highest([*source.header.get(ISSUED, ()), *issued])}
    with part_file(path) as file:
        if cipher and not source.header.get("lock"):
            Storage(source, None).write_encrypted_copy(file, cipher, **header)
        else:
            source.write_copy(file, **header)
        yield file


def _keep_open_store(database: Database) -> Path:
    """Back up the store that is about to be replaced, even if parts of it are damaged."""
    with suppress(DamagedError):
        return back_up(database)

    previous = new_backup_path(database.path)
    with part_file(previous) as file:
        database.copy_bytes(file)
        shutil.copymode(database.path, file)
        ledger = read_ledger(database)
        entry = new_entry(previous, file, database.path, ledger.encrypted)
        save_copy(database.path, ledger.with_backups(entry))
        publish(file, previous)
    return previous


def _keep_bytes(path: Path) -> Path:
    """Copy a file that cannot be opened, with its log, under the name of a backup."""
    previous = new_backup_path(path)
    shutil.copy(path, previous)
    with suppress(FileNotFoundError):
        shutil.copy(wal_path(path), wal_path(previous))
    return previous
