"""Connections to DuckDB, set up for a store's file."""

from __future__ import annotations

from pathlib import Path
from typing import Any, TypeAlias

import duckdb

from samewise.core.errors import SamewiseError
from samewise.store.errors import (
    ForeignLogError,
    InUseError,
    NewerStoreError,
    NoLocksError,
    NotAStoreError,
)
from samewise.store.storage.files import damaged_error, wal_path

Connection: TypeAlias = duckdb.DuckDBPyConnection

# The schema of the tables that are not meant for users.
INTERNAL = "samewise_internal"

_CONFIGURATION: dict[str, Any] = {
    # Nothing is ever downloaded, and nothing is spilled to temporary files.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
    # On macOS an ordinary fsync leaves the data in the drive's cache. Elsewhere this is the same.
    "fsync_mode": "FULL",
    # The store says when to checkpoint, so that no small change pays for it unexpectedly.
    "checkpoint_threshold": "1TB",
}
_FILE_OPTIONS = ("TYPE duckdb", "ROW_GROUP_SIZE 2048")
_NEW_FILE_OPTIONS = (
    "TYPE duckdb",
    # This is fixed, so that any release can read the header of a later store and refuse it by name.
    "STORAGE_VERSION 'v1.2.0'",
    # A new file is thrown away unless it is finished, so it needs no write-ahead log.
    "RECOVERY_MODE no_wal_writes",
)
_MEMORY_LIMIT = "1GB"
# Planning takes longer than reading a few rows does. These are enough for DuckDB to use an index.
_OPTIMISERS = {"expression_rewriter", "filter_pushdown", "unused_columns"}
# DuckDB words this error differently on each system.
_IN_USE_PHRASES = ("not set lock", "already open in", "another process")
# The lock could not even be tried. The first is DuckDB's own wording, and the others the system's.
_NO_LOCKS_PHRASES = (
    "locks are not supported",
    "No locks available",
    "not supported",
    "not implemented",
)
_FOREIGN_LOG_PHRASES = ("WAL does not match", "WAL checkpoint iteration", "replaying WAL")


def connect_to_new_file(path: Path, block_bytes: int, rows_in_a_group: int) -> Connection:
    """Create an empty database file, and return a connection to it."""
    sizes = (f"BLOCK_SIZE {block_bytes}", f"ROW_GROUP_SIZE {rows_in_a_group}")
    try:
        connection = _attach(path, (*_NEW_FILE_OPTIONS, *sizes))
    except duckdb.Error as error:
        if _lacks_locks(str(error)):
            raise _no_locks_error(path) from error
        raise
    connection.execute(f"CREATE SCHEMA {INTERNAL}")
    return connection


def connect(path: Path, *, writable: bool) -> Connection:
    """Return a connection to an existing file, or raise an error that says why there is none."""
    options: tuple[str, ...] = _FILE_OPTIONS
    if not writable:
        options += ("READ_ONLY",)
    try:
        connection = _attach(path, options)
    except duckdb.Error as error:
        raise _opening_error(path, str(error)) from error

    optimisers = connection.execute("SELECT name FROM duckdb_optimizers()").fetchall()
    disabled = ",".join(name for (name,) in optimisers if name not in _OPTIMISERS)
    # A query of a few rows is quicker without other threads.
    connection.execute(f"SET disabled_optimizers = '{disabled}'; SET threads = 1")

    # External access is turned off because a file from elsewhere could hold views that read
    # other files.
    connection.execute(f"SET memory_limit = '{_MEMORY_LIMIT}'; SET enable_external_access = false")
    return connection


def quoted(name: str) -> str:
    """Return the name of a table or a column as SQL writes it."""
    escaped = name.replace('"', '""')
    return f'"{escaped}"'


def literal(value: object) -> str:
    """Return a text, bytes, a number, a list of numbers or None as SQL writes it."""
    if isinstance(value, str):
        escaped = value.replace("'", "''").replace("\0", "' || chr(0) || '")
        return f"'{escaped}'"
    if isinstance(value, bytes):
        return f"from_hex('{value.hex()}')"
    if isinstance(value, float):
        # Without the quotes it would be read as a decimal, and could be rounded differently.
        return f"'{value}'"
    if value is None:
        return "NULL"
    return str(value)


def _attach(path: Path, options: tuple[str, ...]) -> Connection:
    connection = duckdb.connect(config=_CONFIGURATION)
    file = literal(str(path.absolute()))
    try:
        connection.execute(f"ATTACH {file} AS store ({', '.join(options)}); USE store")
    except duckdb.Error:
        connection.close()
        raise
    return connection


def _opening_error(path: Path, message: str) -> SamewiseError:
    """Turn DuckDB's message about a file that it cannot open into an error for the user."""
    name = path.name
    if _lacks_locks(message):
        return _no_locks_error(path)
    if any(phrase in message for phrase in _IN_USE_PHRASES):
        return InUseError(f"{name} is open in another program. Close it there, and try again.")
    if "not a valid DuckDB" in message:
        return NotAStoreError(f"{name} is not a Samewise store.")
    if "version number" in message:
        return NewerStoreError(
            f"{name} was written by a later version of Samewise. Upgrade to open it."
        )
    if any(phrase in message for phrase in _FOREIGN_LOG_PHRASES):
        return ForeignLogError(
            f"{wal_path(path).name} belongs to another copy of {name}. "
            "Close the store and open it again."
        )
    if "Cannot open file" in message:
        reason = message.rpartition(": ")[2]
        return SamewiseError(f"{name} cannot be opened: {reason}.")
    return damaged_error(path)


def _lacks_locks(message: str) -> bool:
    """Return whether DuckDB's message says that the file system cannot lock files."""
    # The reason follows the file's name, which could hold any words.
    reason = message.rpartition('": ')[2]
    return "not set lock" in message and any(phrase in reason for phrase in _NO_LOCKS_PHRASES)


def _no_locks_error(path: Path) -> NoLocksError:
    return NoLocksError(
        f"The drive or share that holds {path.parent} cannot lock files, so a store there could "
        "be damaged by two programs at once. Keep the store on a local disk, or turn locking on."
    )
