"""Connections to DuckDB, set up for a store's file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import duckdb

from samewise.core.errors import SamewiseError
from samewise.store.errors import DamagedError, InUseError, NewerStoreError, NotAStoreError
from samewise.store.storage.files import damaged_error, wal_path

_CONFIGURATION: dict[str, Any] = {
    # Nothing is ever downloaded, and nothing is spilled to temporary files.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
    "threads": 1,
    # The store says when to checkpoint, so that no small change pays for it unexpectedly.
    "checkpoint_threshold": "1TB",
}
_FILE_OPTIONS = ("TYPE duckdb", "ROW_GROUP_SIZE 2048")
_NEW_FILE_OPTIONS = (
    *_FILE_OPTIONS,
    # DuckDB reads whole blocks, and small ones make a scattered page cheap.
    "BLOCK_SIZE 16384",
    # This is fixed, so that any release can read the header of a later store and refuse it by name.
    "STORAGE_VERSION 'v1.4.0'",
    # A new file is thrown away unless it is finished, so it needs no write-ahead log.
    "RECOVERY_MODE no_wal_writes",
)
_MEMORY_LIMIT = "1GB"
# Planning takes longer than reading a few pages does. These are enough for DuckDB to use the index.
_OPTIMISERS = {"expression_rewriter", "filter_pushdown", "unused_columns"}
# DuckDB words this error differently on each system.
_IN_USE_PHRASES = ("not set lock", "already open in", "another process")


def connect_to_new_file(path: Path) -> duckdb.DuckDBPyConnection:
    """Create an empty database file, and return a connection to it."""
    return _attach(path, _NEW_FILE_OPTIONS)


def connect(path: Path, *, writable: bool) -> duckdb.DuckDBPyConnection:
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
    connection.execute(f"SET disabled_optimizers = '{disabled}'")

    # External access is turned off because a file from elsewhere could hold views that read
    # other files.
    connection.execute(f"SET memory_limit = '{_MEMORY_LIMIT}'; SET enable_external_access = false")
    return connection


def _attach(path: Path, options: tuple[str, ...]) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=_CONFIGURATION)
    quoted_path = str(path.absolute()).replace("'", "''")
    try:
        connection.execute(f"ATTACH '{quoted_path}' AS store ({', '.join(options)}); USE store")
    except duckdb.Error:
        connection.close()
        raise
    return connection


def _opening_error(path: Path, message: str) -> SamewiseError:
    """Turn DuckDB's message about a file that it cannot open into an error for the user."""
    name = path.name
    if any(phrase in message for phrase in _IN_USE_PHRASES):
        return InUseError(f"{name} is open in another program. Close it there, and try again.")
    if "not a valid DuckDB" in message:
        return NotAStoreError(f"{name} is not a Samewise store.")
    if "version number" in message:
        return NewerStoreError(
            f"{name} was written by a later version of Samewise. Upgrade to open it."
        )
    if "WAL does not match" in message:
        log = wal_path(path).name
        return DamagedError(
            f"{log} belongs to another copy of {name}. Put that copy back, or move {log} away."
        )
    if "Cannot open file" in message:
        reason = message.rpartition(": ")[2]
        return SamewiseError(f"{name} cannot be opened: {reason}.")
    return damaged_error(path)
