"""A store's tables in its file, whichever `Backend` holds them.

A small change is saved in the open file. A large one writes the whole file again.
"""

from __future__ import annotations

import logging
import secrets
from pathlib import Path

from samewise import __version__
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.standardise import pipeline
from samewise.store.errors import NewerStoreError
from samewise.store.storage import schema
from samewise.store.storage.backend import Backend
from samewise.store.storage.database import ISSUED, Database
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import damaged_error, part_file, publish
from samewise.store.storage.plain.backend import PlainBackend, write_plain_file
from samewise.store.storage.rows import Rows
from samewise.store.storage.sealed.backend import SealedBackend, write_sealed_file
from samewise.store.storage.tables import Table
from samewise.store.storage.transaction import Transaction

# Until this format, plain stores were laid out like encrypted ones.
_FIRST_FORMAT_OF_PLAIN_TABLES = 2
_FILE_ID_BYTES = 16

log = logging.getLogger(__name__)


class Storage:
    """The tables of an open file. A plain store has no cipher.

    A transaction may be read only until another is committed, since a plain store's tables are
    changed in place. `Transaction.onto` carries its edits over to the later tables.
    """

    def __init__(self, database: Database, cipher: Cipher | None) -> None:
        self.database = database
        self.cipher = cipher
        self.tables: dict[str, Table] = {}
        self._load()

    def read(self, name: str) -> Rows:
        """Return all the rows of a table, in key order."""
        return Transaction(self.tables).all(name)

    def issued(self) -> list[tuple[int, int, int]]:
        """Return the rows of the counters whose numbers name records and clusters."""
        keys = [schema.INTERNAL_IDS, schema.ROW_NUMBERS]
        return Transaction(self.tables).find(schema.COUNTERS, keys).tolist()

    def forget(self) -> None:
        """Drop the key and everything that was read. The storage cannot be used again."""
        self.tables = {}
        self.cipher = None
        self._backend.forget()

    def commit(self, transaction: Transaction, progress: Progress) -> None:
        """Save all of a transaction or none of it. It must be based on the present tables."""
        if transaction.rebuilt:
            self.rewrite(transaction, self.cipher, progress)
        elif transaction.edits:
            self._backend.save(transaction)
            self._take_tables()
            self._compact()

    def rewrite(self, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
        """Replace the file with a new one that has every table in order, and no free space."""
        self.database.check_writable()
        with part_file(self.database.path) as file:
            _write_file(file, transaction, cipher, progress)
            self.database.replace_with(file)
        self.cipher = cipher
        self._load()

    def _load(self) -> None:
        self._backend = _open_backend(self.database, self.cipher)
        self._take_tables()

    def _take_tables(self) -> None:
        """Take the backend's tables, with the counters past any that a restore passed on."""
        self.tables = dict(self._backend.tables)
        transaction = Transaction(self.tables)
        try:
            for key, item, last in self.database.header.get(ISSUED, ()):
                if last > transaction.counter(key, item):
                    transaction.set_counter(key, item, last)
        except (OverflowError, TypeError, ValueError) as error:
            raise damaged_error(self.database.path) from error
        self.tables[schema.COUNTERS] = transaction.table(schema.COUNTERS)

    def _compact(self) -> None:
        """Keep the file quick to read, by writing it afresh once it has had many changes."""
        try:
            if self._backend.asks_for_rewrite():
                self.rewrite(Transaction(self.tables), self.cipher, Progress())
        except SamewiseError as error:
            # The change is safe already, so the caller must not see a failure.
            log.warning("The store was not compacted: %s", error)


def _open_backend(database: Database, cipher: Cipher | None) -> Backend:
    if cipher or database.header["format"] < _FIRST_FORMAT_OF_PLAIN_TABLES:
        return SealedBackend(database, cipher)
    return PlainBackend(database)


def open_database(path: Path) -> Database:
    """Open a store's file, or raise NewerStoreError if a later version wrote it."""
    database = Database(path)
    file_format = database.header["format"]
    standardiser = database.header["standardiser"]
    if file_format > schema.FORMAT or standardiser > pipeline.STANDARDISER_VERSION:
        database.close()
        raise NewerStoreError(
            f"{path.name} was written by Samewise {database.header.get('written_by')} "
            f"(store format {file_format}, standardiser {standardiser}), "
            "which is later than this one. Upgrade to open it."
        )
    return database


def create(path: Path, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
    """Write a transaction's tables as a new store. The path must not be in use."""
    with part_file(path) as file:
        _write_file(file, transaction, cipher, progress)
        publish(file, path)


def _write_file(
    file: Path, transaction: Transaction, cipher: Cipher | None, progress: Progress
) -> None:
    header = {
        "format": schema.FORMAT,
        "standardiser": pipeline.STANDARDISER_VERSION,
        "written_by": __version__,
        # Every writing of a store gets its own ID, which the encryption of each page depends on.
        "file": secrets.token_hex(_FILE_ID_BYTES),
        "lock": cipher.wrapped_key if cipher else None,
    }
    with progress.stage("Saving"):
        if cipher:
            write_sealed_file(file, header, transaction, cipher, progress)
        else:
            write_plain_file(file, header, transaction, progress)
