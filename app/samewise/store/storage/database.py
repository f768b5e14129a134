"""A store's DuckDB file: its header, its connection, and writes that are safe to copy."""

from __future__ import annotations

import json
import logging
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock, RLock
from typing import Any

import duckdb
import pyarrow as pa

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.store.errors import InUseError, NotAStoreError, WriteError
from samewise.store.storage import write_state
from samewise.store.storage.connections import Connection, connect, quoted
from samewise.store.storage.debouncer import Debouncer
from samewise.store.storage.files import (
    damaged_error,
    is_same_file,
    sync_file,
    sync_folder,
    wal_path,
    write_error,
)

# The header of a restored file has this field: the counters of the store that it replaced.
ISSUED = "issued"
# This is the only field of the header that changes while the file is open: see `ledger`.
LEDGER = "ledger"

# After this long without a change, all the changes are moved from the log to the file itself.
PAUSE_SECONDS = 0.6
# Changes that never pause are moved whenever there are this many.
MOST_WRITES_IN_A_BURST = 256
_RANDOM_ID_BYTES = 8

# The system's file locks keep other processes out of a store, but not this one.
_open_paths: set[Path] = set()
_open_paths_lock = Lock()

log = logging.getLogger(__name__)


class Database:
    """An open file, which no other process can open.

    `notices` are sentences for the user, if the file may lack some changes. After a failure the
    connection is dropped, and the next call makes a new one.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.notices: list[str] = []
        self._connection: Connection | None = None
        # The thread that ends a burst takes turns with the caller's.
        self._mutex = RLock()
        self._debouncer = Debouncer(self._end_burst, PAUSE_SECONDS)
        self._burst = ""
        self._writes_in_burst = 0
        self._last_write = ""
        if not self.path.is_file():
            raise NotFoundError(f"There is no store at {path}.")

        with _open_paths_lock:
            if any(is_same_file(other, self.path.stat()) for other in list(_open_paths)):
                raise InUseError(f"{path.name} is already open.")
            _open_paths.add(self.path)
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close the file, so that it can be opened again."""
        with self._mutex:
            self._end_burst()
            self._disconnect()
            # Even if the burst could not be ended, the other thread must not connect again.
            self._burst = ""
        _open_paths.discard(self.path)

    # Opening

    def _open(self) -> None:
        """Connect, read the header, and find out whether the file holds every change."""
        has_log = wal_path(self.path).exists()
        if has_log and write_state.has_foreign_log(self.path):
            unused_log = write_state.set_log_aside(self.path)
            self.notices.append(write_state.foreign_log_notice(self.path, unused_log))
            has_log = False

        state = self._reopen()
        was_killed_here = has_log and state.inode == str(self._file_status.st_ino)
        if was_killed_here and self._writable:
            # The file's own log has brought back all the changes.
            self._burst = state.burst
            self._end_burst()
        elif state.burst and not was_killed_here and not self.notices:
            self.notices.append(write_state.behind_notice(self.path))

    def _reopen(self) -> write_state.WriteState:
        """Connect to whatever file is at the path, read its header, and return its state."""
        self._connection = self._connect()
        self.header = self._read_header()
        state = self._read_state()
        self._last_write = state.last_write
        return state

    def _read_header(self) -> dict[str, Any]:
        if not self.query("SELECT 1 FROM duckdb_tables() WHERE table_name = 'samewise'"):
            raise NotAStoreError(f"{self.path.name} is a database, but not a Samewise store.")

        try:
            header = json.loads(self.query("SELECT header FROM samewise")[0][0])
            versions = (header["format"], header["standardiser"])
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise damaged_error(self.path) from error
        if not all(isinstance(version, int) for version in versions):
            raise damaged_error(self.path)
        return header

    def _read_state(self) -> write_state.WriteState:
        with self._reading() as connection:
            return write_state.read_state(connection)

    # Reading

    def query(self, sql: str) -> list[Any]:
        """Return the rows of a query as tuples."""
        with self._reading() as connection:
            return connection.execute(sql).fetchall()

    def query_arrow(self, sql: str) -> pa.Table:
        """Return the rows of a query as an Arrow table."""
        with self._reading() as connection:
            return connection.sql(sql).to_arrow_table()

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._mutex:
            try:
                yield self._ensure_connected()
            except duckdb.Error as error:
                self._disconnect()
                raise damaged_error(self.path) from error

    # Writing

    @property
    def writable(self) -> bool:
        """Whether the file and its folder may be changed."""
        return self._writable

    def check_writable(self) -> None:
        """Raise WriteError if the file is read-only, or is not where it was opened."""
        self._check_not_moved()
        if not self._writable:
            raise WriteError(
                f"{self.path.name} or its folder is read-only. Nothing was changed. "
                "Open a copy that is not."
            )

    def _check_not_moved(self) -> None:
        # Some systems let an open file be moved or deleted, and later writes would then be lost.
        if not is_same_file(self.path, self._file_status):
            raise WriteError(
                f"{self.path.name} was moved, replaced or deleted while it was open. "
                "Close it and open it again."
            )

    def write(self, change: Callable[[Connection], None]) -> None:
        """Call `change` within one transaction, which is durable once this returns."""
        write_id = secrets.token_hex(_RANDOM_ID_BYTES)
        with self._mutex:
            self.check_writable()
            connection = self._ensure_connected()
            try:
                self._join_burst(connection)
                connection.execute(f"BEGIN; {write_state.note_write(self._burst, write_id)}")
                change(connection)
                connection.execute("COMMIT")
            except duckdb.Error as error:
                # After a failed write, only the file can tell whether the change went in.
                if not self._was_written(write_id):
                    raise write_error(self.path, error) from error
            except BaseException:
                # Disconnecting rolls the transaction back.
                self._disconnect()
                raise
            finally:
                self._debouncer.touch()
            self._last_write = write_id

    def write_ledger(self, ledger: dict[str, Any]) -> None:
        """Replace the ledger in the header."""
        header = self.header | {LEDGER: ledger}

        def update(connection: Connection) -> None:
            connection.execute("UPDATE samewise SET header = ?", [json.dumps(header)])

        with self._mutex:
            self.write(update)
            self.header = header

    def _join_burst(self, connection: Connection) -> None:
        """Count one more write, after marking the file if the write begins a burst."""
        if not 0 < self._writes_in_burst < MOST_WRITES_IN_A_BURST:
            self._writes_in_burst = 0
            self._burst = secrets.token_hex(_RANDOM_ID_BYTES)
            connection.execute(write_state.begin_burst(self._burst, self._file_status))
        self._writes_in_burst += 1

    def _end_burst(self) -> None:
        """Move all the changes from the log to the file itself, and clear the file's mark."""
        with self._mutex:
            self._debouncer.cancel()
            if not self._burst:
                return
            self._writes_in_burst = 0
            try:
                self._ensure_connected().execute(write_state.END_BURST)
            except (duckdb.Error, SamewiseError) as error:
                # The changes are safe in the log, so the caller must not see a failure.
                self._disconnect()
                log.warning("The log was not merged into the store: %s", type(error).__name__)
            else:
                self._burst = ""

    def _was_written(self, write_id: str) -> bool:
        self._disconnect()
        self._ensure_connected(also_expected=write_id)
        return self._read_state().last_write == write_id

    # Whole files

    def write_copy(self, path: Path, **extra_header: object) -> None:
        """Copy the store to a new file, with any extra fields in its header."""
        # The copy is as private as the store. It stays writable, or Windows could not remove it.
        mode = stat.S_IMODE(self._file_status.st_mode) | stat.S_IWUSR
        path.touch(mode)
        path.chmod(mode)
        with self._mutex:
            self._end_burst()
            self.copy_bytes(path)

        with closing(connect(path, writable=True)) as copy:
            try:
                _read_everything(copy)
            except duckdb.Error as error:
                raise damaged_error(self.path) from error
            if extra_header:
                header = json.dumps(self.header | extra_header)
                copy.execute("UPDATE samewise SET header = ?", [header])
            copy.execute("CHECKPOINT")

    def copy_bytes(self, path: Path) -> None:
        """Copy the file, and its log if that could not be merged."""
        self._check_not_moved()
        # Windows lets nothing else read a file that DuckDB has open.
        if os.name == "nt":
            self._disconnect()
        try:
            shutil.copyfile(self.path, path)
            if wal_path(self.path).exists():
                shutil.copyfile(wal_path(self.path), wal_path(path))
        finally:
            # Elsewhere, closing any handle on a file gives up this process's lock on it.
            self._disconnect()
            self._ensure_connected()
        sync_file(path)

    def replace_with(self, file: Path) -> None:
        """Put another file in the place of this one, atomically, and open it."""
        with self._mutex:
            self.check_writable()
            shutil.copymode(self.path, file)

            # Windows cannot replace an open file. Disconnecting also merges the write-ahead log,
            # which must not outlive the file that it belongs to.
            self._end_burst()
            self._disconnect()
            if wal_path(self.path).exists():
                self._ensure_connected()
                raise write_error(self.path, "its write-ahead log could not be merged")
            try:
                os.replace(file, self.path)
                sync_folder(self.path)
            finally:
                self._reopen()

    # Connecting

    def _connect(self) -> Connection:
        """Return a new connection, and note which file it is to and whether that is writable."""
        self._writable = os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)
        try:
            self._file_status = self.path.stat()
            return connect(self.path, writable=self._writable)
        except OSError as error:
            raise SamewiseError(f"{self.path.name} cannot be opened: {error.strerror}.") from error

    def _ensure_connected(self, also_expected: str | None = None) -> Connection:
        """Return the connection. `also_expected` is the ID of a write that may have gone in."""
        if self._connection is None:
            self._connection = self._connect()
            # The file had no lock on it while there was no connection.
            last_write_is_ours = self._read_state().last_write in (self._last_write, also_expected)
            is_same_header = self._read_header() | {LEDGER: None} == self.header | {LEDGER: None}
            if not last_write_is_ours or not is_same_header:
                self._disconnect()
                raise InUseError(
                    f"Another program has changed {self.path.name}. Close it and open it again."
                )
        return self._connection

    def _disconnect(self) -> None:
        connection = self._connection
        self._connection = None
        if connection:
            with suppress(duckdb.Error):
                connection.close()


def create_common_tables(connection: Connection, header: dict[str, Any]) -> None:
    """Give a new file the tables that both kinds of store have."""
    connection.execute("CREATE TABLE samewise (header VARCHAR NOT NULL)")
    connection.execute("INSERT INTO samewise VALUES (?)", [json.dumps(header)])
    connection.execute(write_state.CREATE_TABLE)


def _read_everything(connection: Connection) -> None:
    """Read every column of every table, so that DuckDB checks the checksum of every block."""
    tables = connection.execute("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
    for schema_name, name in tables:
        table = f"{quoted(schema_name)}.{quoted(name)}"
        connection.execute(f"SELECT max(hash(COLUMNS(*))) FROM {table}").fetchall()
