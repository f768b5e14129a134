"""How a file tells that it may lack changes, and that a write-ahead log is not its own.

DuckDB puts a change in the write-ahead log, and a checkpoint moves it to the file itself. Changes
come in *bursts*. Before the first change of a burst, the file itself is marked with the burst's
random ID. When the changes pause, the mark is cleared and a checkpoint is made. So a copy of the
file either has no mark and holds every change, or has a mark.
"""

from __future__ import annotations

import os
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import duckdb

from samewise.core.errors import SamewiseError
from samewise.store.errors import ForeignLogError
from samewise.store.storage.connections import INTERNAL, Connection, connect
from samewise.store.storage.files import wal_path

_TABLE = f"{INTERNAL}.write_state"
CREATE_TABLE = f"""
    CREATE TABLE {_TABLE} (burst VARCHAR, inode VARCHAR, logged_burst VARCHAR, last_write VARCHAR);
    INSERT INTO {_TABLE} VALUES ('', '', '', '')
"""
END_BURST = f"UPDATE {_TABLE} SET burst = '', inode = '', logged_burst = ''; CHECKPOINT"


class WriteState(NamedTuple):
    """The only row of the table. A field that does not apply is "".

    `inode` is that of the file in which `burst` began, which no copy shares. Each change puts its
    burst in `logged_burst`, and a random ID of its own in `last_write`.
    """

    burst: str = ""
    inode: str = ""
    logged_burst: str = ""
    last_write: str = ""


def begin_burst(burst: str, status: os.stat_result) -> str:
    """Return the SQL that marks the file that has this status."""
    return (
        f"UPDATE {_TABLE} SET burst = '{burst}', inode = '{status.st_ino}', logged_burst = ''; "
        "CHECKPOINT"
    )


def note_write(burst: str, write: str) -> str:
    """Return the SQL that goes into the transaction of each change."""
    return f"UPDATE {_TABLE} SET logged_burst = '{burst}', last_write = '{write}'"


def read_state(connection: Connection) -> WriteState:
    """Return the state of a file. One of format 1 has none, and is taken to be whole."""
    with suppress(duckdb.CatalogException):
        for row in connection.execute(f"SELECT * FROM {_TABLE}").fetchall():
            return WriteState(*row)
    return WriteState()


def has_foreign_log(path: Path) -> bool:
    """Return whether the write-ahead log beside a file was written for another copy of it."""
    try:
        # Without writing, DuckDB replays the log only in memory.
        with closing(connect(path, writable=False)) as connection:
            state = read_state(connection)
    except ForeignLogError:
        return True
    # DuckDB accepts the log of any copy that has had the same number of checkpoints.
    return state.logged_burst not in ("", state.burst)


def set_log_aside(path: Path) -> Path:
    """Rename a file's write-ahead log so that it is not replayed, and return its new path."""
    log = wal_path(path)
    names = (log.with_name(f"{log.name}.unused-{number}") for number in count(1))
    unused = next(name for name in names if not name.exists())
    try:
        return log.rename(unused)
    except OSError as error:
        raise SamewiseError(
            f"{log.name} belongs to another copy of {path.name}, and could not be moved away: "
            f"{error.strerror}. Open a copy of {path.name} alone."
        ) from error


def foreign_log_notice(path: Path, unused_log: Path) -> str:
    """Return what a user is told once a log has been set aside."""
    return (
        f"{wal_path(path).name} was not written for this copy of {path.name}, so it has been "
        f"renamed {unused_log.name}. The store may be behind: it lacks any changes in that log. "
        "If you have a later copy, use that."
    )


def behind_notice(path: Path) -> str:
    """Return what a user is told of a file that is marked, unless its own log has mended it."""
    return (
        f"{path.name} may be behind: it was copied, or parted from its log, while it was being "
        "changed. If you still have the original, copy it again. You will be told this whenever "
        "you open the store, until you change it."
    )
