"""What must be known of a store even when it is locked or damaged, or has been restored.

The ledger is a field of the file's header, and is never encrypted. The user's Samewise folder has
a copy, for when the file cannot be read or written. A ledger only ever grows, so any two versions
of one can be merged.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from samewise.core.errors import SamewiseError
from samewise.core.home import home_location
from samewise.io.text_files import write_text
from samewise.store.storage import schema
from samewise.store.storage.database import LEDGER, Database

# A row of the table of counters: its key, its item and the last number.
Counter: TypeAlias = tuple[int, int, int]

# IDs are reserved this many at a time, so that few changes have to write the ledger.
_IDS_RESERVED_AT_ONCE = 1000
_HASH_BYTES = 8
_SIGNS_OF_DAMAGE = (KeyError, OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class BackupEntry:
    """A backup that was made of the store while that was at `store_path`.

    The `digest` of its bytes tells it from any other file that comes to have its name.
    """

    path: str
    store_path: str
    digest: str
    encrypted: bool
    user: str
    time: str
    removed: bool = False


@dataclass(frozen=True)
class Ledger:
    """A store's lasting random ID, its backups, and counters that no issued ID is above."""

    store: str
    encrypted: bool = False
    reserved: tuple[Counter, ...] = ()
    backups: tuple[BackupEntry, ...] = ()

    @staticmethod
    def from_json(saved: dict[str, Any]) -> Ledger:
        """Read back what `to_json` gave."""
        reserved = tuple((int(key), int(item), int(last)) for key, item, last in saved["reserved"])
        backups = tuple(BackupEntry(**entry) for entry in saved["backups"])
        return Ledger(str(saved["store"]), bool(saved["encrypted"]), reserved, backups)

    def to_json(self) -> dict[str, Any]:
        """Return the ledger as the header holds it. That of an encrypted store names no user."""
        if not self.encrypted:
            return asdict(self)
        anonymous = tuple(replace(entry, user="") for entry in self.backups)
        return asdict(replace(self, backups=anonymous))

    def merged(self, other: Ledger) -> Ledger:
        """Return this store's ledger with all that another one knows."""
        entries: dict[tuple[str, str, str], BackupEntry] = {}
        for entry in (*self.backups, *other.backups):
            identity = (entry.path, entry.time, entry.digest)
            if entry.removed or identity not in entries:
                entries[identity] = entry
        return Ledger(
            self.store,
            self.encrypted or other.encrypted,
            highest([*self.reserved, *other.reserved]),
            tuple(entries.values()),
        )

    def with_backups(self, *entries: BackupEntry) -> Ledger:
        """Return the ledger with these backups added, or marked as removed."""
        return self.merged(Ledger(self.store, backups=entries))

    def reserving(self, issued: Iterable[Counter]) -> Ledger:
        """Return the ledger with its counters at or above these."""
        # Negating twice makes the floor division round up.
        rounded = [
            (key, item, -(-last // _IDS_RESERVED_AT_ONCE) * _IDS_RESERVED_AT_ONCE)
            for key, item, last in issued
        ]
        return replace(self, reserved=highest([*self.reserved, *rounded]))


def highest(counters: Iterable[Sequence[int]]) -> tuple[Counter, ...]:
    """Return each counter once, with the highest of its numbers."""
    last_of: dict[tuple[int, int], int] = {}
    for key, item, last in counters:
        last_of[key, item] = max(last, last_of.get((key, item), 0))
    return tuple((key, item, last) for (key, item), last in sorted(last_of.items()))


def ledger_in_file(database: Database) -> Ledger:
    """Return the ledger in a file's header. A file that has none is known by its own ID."""
    header = database.header
    ledger = Ledger(str(header.get("file")))
    with suppress(*_SIGNS_OF_DAMAGE):
        ledger = Ledger.from_json(header[LEDGER])
    return replace(ledger, encrypted=bool(header.get("lock")))


def read_ledger(database: Database) -> Ledger:
    """Return a store's ledger, with anything that only the user's copy has."""
    ledger = ledger_in_file(database)
    for copy in _read_copies(_copy_name(database.path, ledger.store)):
        ledger = ledger.merged(replace(copy, encrypted=False))
    return ledger


def save_ledger(database: Database, ledger: Ledger) -> None:
    """Save a ledger in the store's file if that may be changed, and in the user's folder."""
    # An earlier version must still be able to read its own format. And a write would clear the
    # mark on a copy that may be behind.
    is_current = database.header["format"] == schema.FORMAT
    if is_current and database.writable and not database.notices:
        database.write_ledger(ledger.to_json())
    save_copy(database.path, ledger)


def save_copy(path: Path, ledger: Ledger) -> None:
    """Copy the ledger of the store at this path to the user's folder, if there is one."""
    with suppress(OSError, SamewiseError):
        _copies_folder().mkdir(parents=True, exist_ok=True)
        write_text(_copies_folder() / _copy_name(path, ledger.store), json.dumps(ledger.to_json()))


def copies_for_path(path: Path) -> list[Ledger]:
    """Return the user's copies for all the stores that have had this path, the latest last."""
    return _read_copies(f"{_hash(path.resolve())}-*.json")


def copies_for_store(store: str) -> list[Ledger]:
    """Return the user's copies for all the paths that a store has had, the latest last."""
    return _read_copies(f"*-{_hash(store)}.json")


def _read_copies(pattern: str) -> list[Ledger]:
    ledgers = []
    with suppress(OSError):
        for file in sorted(_copies_folder().glob(pattern), key=os.path.getmtime):
            with suppress(OSError, *_SIGNS_OF_DAMAGE):
                ledgers.append(Ledger.from_json(json.loads(file.read_bytes())))
    return ledgers


def _copies_folder() -> Path:
    return home_location() / "ledgers"


def _copy_name(path: Path, store: str) -> str:
    return f"{_hash(path.resolve())}-{_hash(store)}.json"


def _hash(name: Path | str) -> str:
    return hashlib.blake2b(os.fsencode(name), digest_size=_HASH_BYTES).hexdigest()
