"""The DuckDB file: a header, pages that never change, and a journal. DuckDB sees them only as bytes."""

from __future__ import annotations

import glob
import json
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.progress import chunks
from samewise.store.errors import (
    DamagedError,
    InUseError,
    NewerStoreError,
    NotAStoreError,
    WriteError,
)

_CONFIGURATION: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
    "threads": 1,
    "checkpoint_threshold": "1TB",
}
# The storage version is fixed so that this release can read the header of any later store, and refuse it by name.
# DuckDB reads whole blocks, and small ones make a scattered page cheap.
_NEW_FILE = "TYPE duckdb, BLOCK_SIZE 16384, ROW_GROUP_SIZE 2048, STORAGE_VERSION 'v1.4.0', RECOVERY_MODE no_wal_writes"
_TABLES = """
    CREATE TABLE samewise (header VARCHAR NOT NULL);
    CREATE TABLE pages (number BIGINT NOT NULL, content BLOB NOT NULL USING COMPRESSION uncompressed);
    CREATE TABLE journal (
        first BIGINT NOT NULL, last BIGINT NOT NULL, content BLOB NOT NULL USING COMPRESSION uncompressed
    )
"""
_PAGES_AT_ONCE = 2048
_CACHE = "1GB"
# Planning takes longer than reading a few pages does. These are enough for DuckDB to use the index.
_OPTIMISERS = {"expression_rewriter", "filter_pushdown", "unused_columns"}

# The system's file locks keep other processes out, but not this one.
_open_here: set[Path] = set()
_opening = Lock()


class JournalEntry(NamedTuple):
    """The changes numbered from `first` to `last`."""

    first: int
    last: int
    content: bytes


class Database:
    """An open file, which no other process can open. One thread at a time may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._last_change = 0
        if not self.path.is_file():
            raise NotFoundError(f"There is no store at {path}.")
        with _opening:
            if any(_is_file(other, self.path.stat()) for other in list(_open_here)):
                raise InUseError(f"{path.name} is already open.")
            self._connection: duckdb.DuckDBPyConnection | None = self._attach()
            _open_here.add(self.path)
        try:
            self.header = self._read_header()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._disconnect()
        _open_here.discard(self.path)

    def pages(self, numbers: Sequence[int]) -> dict[int, bytes]:
        """Those of these ascending numbers that exist."""
        whole_range = numbers[-1] - numbers[0] < len(numbers)
        which = (
            f"BETWEEN {numbers[0]} AND {numbers[-1]}"
            if whole_range
            else f"IN ({','.join(map(str, numbers))})"
        )
        return dict(self._read(f"SELECT number, content FROM pages WHERE number {which}"))

    def journal(self, since: int = 0) -> list[JournalEntry]:
        entries = sorted(
            JournalEntry(*row)
            for row in self._read(f"SELECT * FROM journal WHERE first >= {since}")
        )
        self._last_change = entries[-1].last if entries else max(since - 1, 0)
        return entries

    def append(self, entry: JournalEntry) -> None:
        """Durable once it returns. An entry of several changes takes the place of their own entries."""
        self.check_writable()
        connection = self._connected()
        self._last_change = entry.last
        try:
            if entry.first == entry.last:
                connection.execute("INSERT INTO journal VALUES (?, ?, ?)", entry)
            else:
                connection.execute(f"BEGIN; DELETE FROM journal WHERE first >= {entry.first}")
                connection.execute("INSERT INTO journal VALUES (?, ?, ?)", entry).execute(
                    "COMMIT; CHECKPOINT"
                )
        except duckdb.Error as error:
            # After a failed write only the file can tell whether the entry went in.
            self._disconnect()
            if entry not in self.journal(entry.first):
                raise write_error(self.path, error) from error

    def check_writable(self) -> None:
        """Some systems let an open file be moved or deleted, and what was written to it then would be lost."""
        name = self.path.name
        if not _is_file(self.path, self._file):
            raise WriteError(
                f"{name} was moved, replaced or deleted while it was open. Close it and open it again."
            )
        if not self._writable:
            raise WriteError(
                f"{name} or its folder is read-only. Nothing was changed. Open a copy that is not."
            )

    def write_copy(self, path: Path, **more_header: object) -> None:
        """Through DuckDB, since closing any other handle on the file would give up its lock."""
        count = self._read("SELECT max(number) + 1 FROM pages")[0][0] or 0
        groups = (self.pages(range(count)[group]) for group in chunks(count, _PAGES_AT_ONCE))
        pages = (page for group in groups for page in group.items())
        write_database(path, self.header | more_header, pages, self.journal())
        # As private as the store. Windows could not remove a read-only copy.
        path.chmod(stat.S_IMODE(self._file.st_mode) | stat.S_IWUSR)

    def replace_with(self, file: Path) -> None:
        self.check_writable()
        shutil.copymode(self.path, file)
        # Windows cannot replace an open file, and a write-ahead log must not outlive the file that it belongs to.
        self._disconnect()
        try:
            if wal_path(self.path).exists():
                raise write_error(self.path, "its write-ahead log could not be merged")
            os.replace(file, self.path)
            _sync_folder(self.path)
        finally:
            self.header = self._read_header()

    def _read(self, query: str) -> list[Any]:
        try:
            return self._connected().execute(query).fetchall()
        except duckdb.Error as error:
            self._disconnect()
            raise damaged(self.path) from error

    def _connected(self) -> duckdb.DuckDBPyConnection:
        if self._connection is None:
            self._connection = self._attach()
            if self._read_header() != self.header or self._has_changes_after(self._last_change):
                self._disconnect()
                raise InUseError(
                    f"Another program has changed {self.path.name}. Close it and open it again."
                )
        return self._connection

    def _has_changes_after(self, change: int) -> bool:
        return bool(self._read(f"SELECT 1 FROM journal WHERE last > {change} LIMIT 1"))

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(duckdb.Error):
                connection.close()

    def _read_header(self) -> dict[str, Any]:
        self._connection = self._connection or self._attach()
        if not self._read("SELECT 1 FROM duckdb_tables() WHERE table_name = 'samewise'"):
            raise NotAStoreError(f"{self.path.name} is a database, but not a Samewise store.")
        try:
            header = json.loads(self._read("SELECT header FROM samewise")[0][0])
            if isinstance(header["format"], int) and isinstance(header["standardiser"], int):
                return header
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise damaged(self.path) from error
        raise damaged(self.path)

    def _attach(self) -> duckdb.DuckDBPyConnection:
        self._writable = os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)
        try:
            self._file = self.path.stat()
            connection = _connect(
                self.path, "TYPE duckdb, ROW_GROUP_SIZE 2048" + ", READ_ONLY" * (not self._writable)
            )
        except OSError as error:
            raise SamewiseError(f"{self.path.name} cannot be opened: {error.strerror}.") from error
        except duckdb.Error as error:
            raise _opening_error(self.path, str(error)) from error
        optimisers = {
            name
            for (name,) in connection.execute("SELECT name FROM duckdb_optimizers()").fetchall()
        }
        connection.execute(f"SET disabled_optimizers = '{','.join(optimisers - _OPTIMISERS)}'")
        # A file from elsewhere could hold views that read other files.
        return connection.execute(
            f"SET memory_limit = '{_CACHE}'; SET enable_external_access = false"
        )


def write_database(
    path: Path,
    header: dict[str, Any],
    pages: Iterable[tuple[int, bytes]],
    journal: Sequence[JournalEntry] = (),
) -> None:
    with _connect(path, _NEW_FILE) as connection:
        connection.execute(_TABLES).execute("INSERT INTO samewise VALUES (?)", [json.dumps(header)])
        pages = iter(pages)
        while group := list(islice(pages, _PAGES_AT_ONCE)):
            numbers, contents = zip(*group, strict=True)
            table = pa.table(
                [pa.array(numbers, pa.int64()), pa.array(contents, pa.binary())],
                ["number", "content"],
            )
            connection.from_arrow(table).insert_into("pages")
        for entry in journal:
            connection.execute("INSERT INTO journal VALUES (?, ?, ?)", entry)
        connection.execute("CREATE INDEX page_numbers ON pages (number); CHECKPOINT")


@contextmanager
def part_file(path: Path) -> Iterator[Path]:
    """A name beside `path` to write under. Whatever still has that name afterwards is removed."""
    part = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        yield part
    except (duckdb.Error, OSError) as error:
        raise write_error(path, error) from error
    finally:
        for file in (part, wal_path(part)):
            with suppress(OSError):
                file.unlink()


def remove_part_files(path: Path) -> None:
    """What a killed process left of this store or its backups."""
    name, stem = glob.escape(path.name), glob.escape(path.stem)
    for pattern in (
        f".{name}.????????.part*",
        f".{stem}.????-??-??T*.samewise-backup.????????.part*",
    ):
        for part in path.parent.glob(pattern):
            with suppress(OSError):
                part.unlink()


def check_unused(path: Path) -> None:
    if os.path.lexists(path):
        raise SamewiseError(
            f"{path} already exists, and is never overwritten. Choose another name."
        )
    if not path.parent.is_dir():
        raise SamewiseError(f"There is no folder {path.parent}. Make it, or choose another.")


def publish(part: Path, path: Path) -> None:
    """Give a finished file a name that is not in use."""
    check_unused(path)
    wal_path(path).unlink(missing_ok=True)
    try:
        os.link(part, path)
    except OSError:
        # Some file systems have no links.
        check_unused(path)
        part.rename(path)
    _sync_folder(path)


def wal_path(path: Path) -> Path:
    return path.with_name(path.name + ".wal")


def damaged(path: Path) -> DamagedError:
    return DamagedError(f"{path.name} is damaged. Restore a backup of it.")


def write_error(path: Path, cause: object) -> WriteError:
    reason = getattr(cause, "strerror", None) or str(cause).splitlines()[0].rpartition(": ")[
        2
    ].rstrip(".")
    advice = "Nothing was changed. See that the disk has room and may be written, and try again."
    return WriteError(f"{path.name} could not be written ({reason}). {advice}")


def _is_file(path: Path, file: os.stat_result) -> bool:
    """Names do not tell: a file may have several, and most Macs take no notice of their case."""
    try:
        return os.path.samestat(path.stat(), file)
    except OSError:
        return False


def _connect(path: Path, options: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=_CONFIGURATION)
    quoted = str(path.absolute()).replace("'", "''")
    try:
        return connection.execute(f"ATTACH '{quoted}' AS store ({options}); USE store")
    except duckdb.Error:
        connection.close()
        raise


def _opening_error(path: Path, message: str) -> SamewiseError:
    if any(sign in message for sign in ("not set lock", "already open in", "another process")):
        return InUseError(f"{path.name} is open in another program. Close it there, and try again.")
    if "not a valid DuckDB" in message:
        return NotAStoreError(f"{path.name} is not a Samewise store.")
    if "version number" in message:
        return NewerStoreError(
            f"{path.name} was written by a later version of Samewise. Upgrade to open it."
        )
    if "WAL does not match" in message:
        log = wal_path(path).name
        return DamagedError(
            f"{log} belongs to another copy of {path.name}. Put that copy back, or move {log} away."
        )
    if "Cannot open file" in message:
        return SamewiseError(f"{path.name} cannot be opened: {message.rpartition(': ')[2]}.")
    return damaged(path)


def _sync_folder(path: Path) -> None:
    """Make a new name last through a power cut. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
