"""A store's tables in its file, whichever `Backend` holds them.

A small change is saved in the open file. A large one writes the whole file again.
"""

from __future__ import annotations

import logging
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from samewise import __version__
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.standardise import pipeline
from samewise.store.errors import NewerStoreError
from samewise.store.storage import schema
from samewise.store.storage.backend import Backend
from samewise.store.storage.database import ISSUED, LEDGER, Database
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import damaged_error, part_file, publish
from samewise.store.storage.ledger import Counter, Ledger, ledger_in_file, read_ledger, save_copy
from samewise.store.storage.plain.backend import PlainBackend, write_plain_file
from samewise.store.storage.rows import Rows
from samewise.store.storage.sealed.backend import SealedBackend, write_sealed_file
from samewise.store.storage.tables import Table
from samewise.store.storage.transaction import Transaction

# Until this format, plain stores were laid out like encrypted ones.
_FIRST_FORMAT_OF_PLAIN_TABLES = 2
_FILE_ID_BYTES = 16
# The counters whose numbers name records and clusters.
_ID_COUNTERS = [schema.INTERNAL_IDS, schema.ROW_NUMBERS]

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
        self._saved_ledger: Ledger
        self._load()

    def read(self, name: str) -> Rows:
        """Return all the rows of a table, in key order."""
        return Transaction(self.tables).all(name)

    def issued(self) -> list[Counter]:
        """Return the rows of the counters whose numbers name records and clusters."""
        return _issued(Transaction(self.tables))

    def forget(self) -> None:
        """Drop the key and everything that was read. The storage cannot be used again."""
        self.tables = {}
        self.cipher = None
        self._backend.forget()

    def commit(self, transaction: Transaction, progress: Progress) -> None:
        """Save all of a transaction or none of it. It must be based on the present tables."""
        if transaction.rebuilt or transaction.reshaped:
            self.rewrite(transaction, self.cipher, progress)
        elif transaction.edits:
            self._reserve_ids(transaction)
            self._backend.save(transaction)
            self._take_tables()
            self._compact()

    def rewrite(self, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
        """Replace the file with a new one that has every table in order, and no free space."""
        self.database.check_writable()
        ledger = _new_ledger(read_ledger(self.database), transaction, cipher)
        with part_file(self.database.path) as file:
            _write_file(file, transaction, cipher, ledger, progress)
            self.database.replace_with(file)
        save_copy(self.database.path, ledger)
        self.cipher = cipher
        self._load()

    def write_encrypted_copy(self, file: Path, cipher: Cipher, **extra_header: object) -> None:
        """Write the tables to a new encrypted file. That of an old store still needs upgrading."""
        old_header = self.database.header
        versions = {name: old_header.get(name) for name in ("format", "standardiser", "written_by")}
        header = _new_header(cipher) | versions | extra_header
        write_sealed_file(file, header, Transaction(self.tables), cipher, Progress())

    def _reserve_ids(self, transaction: Transaction) -> None:
        """Make the ledger cover the IDs that a transaction issues, before anyone can see them."""
        counters = [edit.added for edit in transaction.edits if edit.table == schema.COUNTERS]
        issued = [row for rows in counters for row in rows.tolist() if row[0] in _ID_COUNTERS]
        if self._saved_ledger.reserving(issued).reserved != self._saved_ledger.reserved:
            ledger = read_ledger(self.database).reserving(issued)
            self.database.write_ledger(ledger.to_json())
            save_copy(self.database.path, ledger)
            self._saved_ledger = ledger

    def _load(self) -> None:
        self._saved_ledger = ledger_in_file(self.database)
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
    ledger = _new_ledger(Ledger(secrets.token_hex(_FILE_ID_BYTES)), transaction, cipher)
    with part_file(path) as file:
        _write_file(file, transaction, cipher, ledger, progress)
        publish(file, path)
    save_copy(path, ledger)


def _issued(transaction: Transaction) -> list[Counter]:
    return transaction.find(schema.COUNTERS, _ID_COUNTERS).tolist()


def _new_ledger(ledger: Ledger, transaction: Transaction, cipher: Cipher | None) -> Ledger:
    """Return the ledger of the file that a transaction is about to be written to."""
    return replace(ledger.reserving(_issued(transaction)), encrypted=cipher is not None)


def _new_header(cipher: Cipher | None) -> dict[str, Any]:
    return {
        "format": schema.FORMAT,
        "standardiser": pipeline.STANDARDISER_VERSION,
        "written_by": __version__,
        # Every writing of a store gets its own ID, which the encryption of each page depends on.
        "file": secrets.token_hex(_FILE_ID_BYTES),
        "lock": cipher.wrapped_key if cipher else None,
    }


def _write_file(
    file: Path, transaction: Transaction, cipher: Cipher | None, ledger: Ledger, progress: Progress
) -> None:
    header = _new_header(cipher) | {LEDGER: ledger.to_json()}
    with progress.stage("Saving"):
        if cipher:
            write_sealed_file(file, header, transaction, cipher, progress)
        else:
            write_plain_file(file, header, transaction, progress)
