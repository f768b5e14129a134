"""Writing files safely: each is written under a temporary name, and renamed once it is whole."""

from __future__ import annotations

import glob
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from samewise.core.errors import SamewiseError
from samewise.core.part_files import clear_abandoned_parts, cleared_if_killed
from samewise.store.errors import DamagedError, WriteError

_TOKEN_BYTES = 4


@contextmanager
def part_file(path: Path) -> Iterator[Path]:
    """Yield a temporary name beside `path`, and afterwards remove any file that still has it.

    A failure to write is raised as WriteError.
    """
    part = path.with_name(f".{path.name}.{secrets.token_hex(_TOKEN_BYTES)}.part")
    with cleared_if_killed(part):
        try:
            yield part
        except (duckdb.Error, OSError) as error:
            raise write_error(path, error) from error
        finally:
            for file in (part, wal_path(part)):
                with suppress(OSError):
                    file.unlink()


def remove_part_files(path: Path) -> None:
    """Remove the unfinished copies of a store, or of its backups, that a killed process left."""
    clear_abandoned_parts()

    # Another user's process left no note here, so its files are found by their names.
    store_name = glob.escape(path.name)
    backup_name = f"{glob.escape(path.stem)}.????-??-??T*.samewise-backup"
    # A byte of the token is two hexadecimal digits.
    token = "??" * _TOKEN_BYTES

    for name in (store_name, backup_name):
        for part in path.parent.glob(f".{name}.{token}.part*"):
            with suppress(OSError):
                part.unlink()


def check_unused(path: Path) -> None:
    """Raise an error unless the path is free and its folder exists."""
    if os.path.lexists(path):
        raise SamewiseError(
            f"{path} already exists, and is never overwritten. Choose another name."
        )
    if not path.parent.is_dir():
        raise SamewiseError(f"There is no folder {path.parent}. Make it, or choose another.")


def publish(part: Path, path: Path) -> None:
    """Give a finished part file its real name, which must not be in use."""
    check_unused(path)
    # DuckDB would try to replay a write-ahead log that an earlier file of this name left behind.
    wal_path(path).unlink(missing_ok=True)
    try:
        # Unlike renaming, linking fails if another process has just taken the name.
        os.link(part, path)
    except OSError:
        # Some file systems have no links.
        check_unused(path)
        part.rename(path)
    sync_folder(path)


def sync_file(path: Path) -> None:
    """Make a file's contents last through a power cut."""
    with path.open("rb+") as file:
        _sync(file.fileno())


def sync_folder(path: Path) -> None:
    """Make a file's new name last through a power cut."""
    # Windows cannot open a folder, and has no need to.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # Only this empties the drive's own cache. Some file systems refuse it.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def wal_path(path: Path) -> Path:
    """Return the path of the write-ahead log that DuckDB keeps for a file."""
    return path.with_name(path.name + ".wal")


def is_same_file(path: Path, status: os.stat_result) -> bool:
    """Return whether a path leads to the file that has this status.

    Comparing names would not tell: a file may have several, and most Macs ignore their case.
    """
    try:
        return os.path.samestat(path.stat(), status)
    except OSError:
        return False


def damaged_error(path: Path) -> DamagedError:
    """Return the error for a store that cannot be read."""
    return DamagedError(
        f"{path.name} is damaged. Restore a backup of it or, if it was copied while it was being "
        "changed, copy it again."
    )


def write_error(path: Path, cause: Exception | str) -> WriteError:
    """Return the error for a file that could not be written."""
    reason = getattr(cause, "strerror", None)
    if not reason:
        # The first line of DuckDB's message ends with the system's reason, after a colon.
        first_line = str(cause).splitlines()[0]
        reason = first_line.rpartition(": ")[2].rstrip(".")
    return WriteError(
        f"{path.name} could not be written ({reason}). Nothing was changed. "
        "See that the disk has room and may be written, and try again."
    )
