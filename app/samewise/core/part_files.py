"""Clearing away the unfinished files of a process that was killed, since they hold records.

While a part file is being written, a note in the user's Samewise folder names it. The writer holds
a lock on the note, and the system releases that when the writer ends in any way. So a note without
a lock names a file that nobody will finish.
"""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from samewise.core.home import home_location

_NOTE_NAME_BYTES = 8


@contextmanager
def cleared_if_killed(part: Path) -> Iterator[None]:
    """Have a later run remove a part file, if this process is killed within the block."""
    clear_abandoned_parts()
    note = _notes_folder() / secrets.token_hex(_NOTE_NAME_BYTES)
    with ExitStack() as stack:
        stack.callback(_remove, note)
        # An account that has no folder of its own must still be able to write files.
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context(note.open("xb", buffering=0))
            _lock(file)
            file.write(os.fsencode(part.absolute()))
        yield


def clear_abandoned_parts() -> None:
    """Remove the part files that this user's killed processes left, wherever they are."""
    with suppress(OSError):
        for note in list(_notes_folder().iterdir()):
            with suppress(OSError, ValueError):
                _clear_if_abandoned(note)


def _clear_if_abandoned(note: Path) -> None:
    """Remove a note and its part file. Raise OSError if the writer is still at work."""
    # An empty note is so new that its writer may have yet to lock it.
    if not note.stat().st_size:
        return
    if sys.platform == "win32":
        # Windows refuses to rename a file that is open.
        note.rename(note)
    with note.open("rb+") as file:
        _lock(file)
        part = Path(os.fsdecode(file.read()))

    # The note of a file on a drive that is unplugged is kept for later.
    if part.suffix == ".part" and part.parent.is_dir():
        part.unlink(missing_ok=True)
        part.with_suffix(".part.wal").unlink(missing_ok=True)
        note.unlink()


def _lock(file: BinaryIO) -> None:
    """Lock a file until it is closed, or raise OSError. On Windows it is enough that it is open."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _notes_folder() -> Path:
    return home_location() / "unfinished"


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
