"""The DuckDB file: a header, pages that never change, and a journal of the changes since.

DuckDB sees the pages and the journal's entries only as bytes.
"""

from __future__ import annotations

import json
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.progress import chunks
from samewise.store.errors import InUseError, NotAStoreError, WriteError
from samewise.store.storage.connections import connect, connect_to_new_file
from samewise.store.storage.files import (
    damaged_error,
    is_same_file,
    sync_folder,
    wal_path,
    write_error,
)

_CREATE_TABLES = """
    CREATE TABLE samewise (header VARCHAR NOT NULL);
    CREATE TABLE pages (
        number BIGINT NOT NULL,
        content BLOB NOT NULL USING COMPRESSION uncompressed
    );
    CREATE TABLE journal (
        first BIGINT NOT NULL,
        last BIGINT NOT NULL,
        content BLOB NOT NULL USING COMPRESSION uncompressed
    )
"""
_INSERT_ENTRY = "INSERT INTO journal VALUES (?, ?, ?)"
_PAGES_AT_ONCE = 2048

# The system's file locks keep other processes out of a store, but not this one.
_open_paths: set[Path] = set()
_open_paths_lock = Lock()


class JournalEntry(NamedTuple):
    """The changes that are numbered from `first` to `last`. Numbers start at 1."""

    first: int
    last: int
    content: bytes


class Database:
    """An open file, which no other process can open. One thread at a time may use it.

    After a failure the connection is dropped, and the next call makes a new one.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._last_change = 0
        if not self.path.is_file():
            raise NotFoundError(f"There is no store at {path}.")

        with _open_paths_lock:
            if any(is_same_file(other, self.path.stat()) for other in list(_open_paths)):
                raise InUseError(f"{path.name} is already open.")
            self._connection: duckdb.DuckDBPyConnection | None = self._connect()
            _open_paths.add(self.path)

        try:
            self.header = self._read_header()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close the file, so that it can be opened again."""
        self._disconnect()
        _open_paths.discard(self.path)

    # Reading

    def pages(self, numbers: Sequence[int]) -> dict[int, bytes]:
        """Return the pages that have these ascending numbers, leaving out any that is missing."""
        is_whole_range = numbers[-1] - numbers[0] < len(numbers)
        if is_whole_range:
            condition = f"BETWEEN {numbers[0]} AND {numbers[-1]}"
        else:
            condition = f"IN ({','.join(map(str, numbers))})"
        return dict(self._query(f"SELECT number, content FROM pages WHERE number {condition}"))

    def journal(self, since: int = 0) -> list[JournalEntry]:
        """Return the journal's entries in order, starting from the change numbered `since`."""
        rows = self._query(f"SELECT * FROM journal WHERE first >= {since}")
        entries = sorted(JournalEntry(*row) for row in rows)
        if entries:
            self._last_change = entries[-1].last
        else:
            self._last_change = max(since - 1, 0)
        return entries

    def _read_header(self) -> dict[str, Any]:
        if self._connection is None:
            self._connection = self._connect()
        if not self._query("SELECT 1 FROM duckdb_tables() WHERE table_name = 'samewise'"):
            raise NotAStoreError(f"{self.path.name} is a database, but not a Samewise store.")

        try:
            header = json.loads(self._query("SELECT header FROM samewise")[0][0])
            versions = (header["format"], header["standardiser"])
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise damaged_error(self.path) from error
        if not all(isinstance(version, int) for version in versions):
            raise damaged_error(self.path)
        return header

    def _query(self, sql: str) -> list[Any]:
        try:
            return self._ensure_connected().execute(sql).fetchall()
        except duckdb.Error as error:
            self._disconnect()
            raise damaged_error(self.path) from error

    # Writing

    def check_writable(self) -> None:
        """Raise WriteError if the file is read-only, or is not where it was opened."""
        name = self.path.name
        # Some systems let an open file be moved or deleted, and later writes would then be lost.
        if not is_same_file(self.path, self._file_status):
            raise WriteError(
                f"{name} was moved, replaced or deleted while it was open. "
                "Close it and open it again."
            )
        if not self._writable:
            raise WriteError(
                f"{name} or its folder is read-only. Nothing was changed. Open a copy that is not."
            )

    def append(self, entry: JournalEntry) -> None:
        """Add an entry to the journal. It is durable once this returns.

        An entry of several changes replaces the separate entries of those changes.
        """
        self.check_writable()
        connection = self._ensure_connected()
        self._last_change = entry.last
        try:
            if entry.first == entry.last:
                connection.execute(_INSERT_ENTRY, entry)
            else:
                connection.execute(f"BEGIN; DELETE FROM journal WHERE first >= {entry.first}")
                connection.execute(_INSERT_ENTRY, entry)
                connection.execute("COMMIT; CHECKPOINT")
        except duckdb.Error as error:
            # After a failed write, only the file can tell whether the entry went in.
            self._disconnect()
            if entry not in self.journal(entry.first):
                raise write_error(self.path, error) from error

    def write_copy(self, path: Path, **extra_header: object) -> None:
        """Copy the store to a new file, with any extra fields in its header."""
        # The copy goes through DuckDB, since closing any other handle on the file would give up
        # this process's lock on it.
        write_database(path, self.header | extra_header, self._all_pages(), self.journal())

        # The copy is as private as the store. It stays writable, or Windows could not remove it.
        path.chmod(stat.S_IMODE(self._file_status.st_mode) | stat.S_IWUSR)

    def _all_pages(self) -> Iterator[tuple[int, bytes]]:
        page_count = self._query("SELECT max(number) + 1 FROM pages")[0][0] or 0
        numbers = range(page_count)
        for group in chunks(page_count, _PAGES_AT_ONCE):
            yield from self.pages(numbers[group]).items()

    def replace_with(self, file: Path) -> None:
        """Put another file in the place of this one, atomically, and open it."""
        self.check_writable()
        shutil.copymode(self.path, file)

        # Windows cannot replace an open file. Disconnecting also merges the write-ahead log, which
        # must not outlive the file that it belongs to.
        self._disconnect()
        try:
            if wal_path(self.path).exists():
                raise write_error(self.path, "its write-ahead log could not be merged")
            os.replace(file, self.path)
            sync_folder(self.path)
        finally:
            self.header = self._read_header()

    # Connecting

    def _connect(self) -> duckdb.DuckDBPyConnection:
        """Return a new connection, and note which file it is to and whether that is writable."""
        self._writable = os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)
        try:
            self._file_status = self.path.stat()
            return connect(self.path, writable=self._writable)
        except OSError as error:
            raise SamewiseError(f"{self.path.name} cannot be opened: {error.strerror}.") from error

    def _ensure_connected(self) -> duckdb.DuckDBPyConnection:
        if self._connection is None:
            self._connection = self._connect()
            # The file had no lock on it while there was no connection.
            if self._was_changed_elsewhere():
                self._disconnect()
                raise InUseError(
                    f"Another program has changed {self.path.name}. Close it and open it again."
                )
        return self._connection

    def _was_changed_elsewhere(self) -> bool:
        if self._read_header() != self.header:
            return True
        return bool(self._query(f"SELECT 1 FROM journal WHERE last > {self._last_change} LIMIT 1"))

    def _disconnect(self) -> None:
        connection = self._connection
        self._connection = None
        if connection:
            with suppress(duckdb.Error):
                connection.close()


def write_database(
    path: Path,
    header: dict[str, Any],
    pages: Iterable[tuple[int, bytes]],
    journal: Sequence[JournalEntry] = (),
) -> None:
    """Write a new file. Each page is given as its number and its content."""
    with connect_to_new_file(path) as connection:
        connection.execute(_CREATE_TABLES)
        connection.execute("INSERT INTO samewise VALUES (?)", [json.dumps(header)])

        pages = iter(pages)
        while group := list(islice(pages, _PAGES_AT_ONCE)):
            numbers, contents = zip(*group, strict=True)
            columns = {
                "number": pa.array(numbers, pa.int64()),
                "content": pa.array(contents, pa.binary()),
            }
            connection.from_arrow(pa.table(columns)).insert_into("pages")

        for entry in journal:
            connection.execute(_INSERT_ENTRY, entry)
        connection.execute("CREATE INDEX page_numbers ON pages (number); CHECKPOINT")
