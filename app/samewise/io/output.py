"""Writing tables to files: whole or not at all, and never over an input."""

from __future__ import annotations

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pyarrow as pa

from samewise.core.errors import PassingError, SamewiseError
from samewise.core.part_files import cleared_if_killed
from samewise.core.progress import Progress
from samewise.io.cells import distinct_names
from samewise.io.formats.file_format import WriteRequest
from samewise.io.formats.registry import output_formats

_PAUSES_BEFORE_RETRYING = (0.02, 0.1, 0.4)
_DRAFT_TOKEN_BYTES = 6
# No export leaves its draft untouched for as long as a day.
_SECONDS_UNTIL_STALE = 24 * 60 * 60


def write_file(
    path: Path,
    sheets: Mapping[str, pa.Table],
    *,
    inputs: Sequence[Path] = (),
    exact: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    """Write the sheets in the format that the suffix names, and return the files written.

    In a format without sheets, each later sheet goes to a file of its own, such as out-Sheet.csv.
    """
    progress = progress or Progress()
    check_output(path, inputs)
    suffix = path.suffix.lower()
    file_format = output_formats()[suffix]
    assert file_format.write, "a format with output suffixes has a writer"

    contents = {path: sheets}
    if not file_format.has_sheets:
        contents = _file_for_each_sheet(path, sheets)
    paths = list(contents)
    for target in paths[1:]:
        check_output(target, inputs)

    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(target)) for target in paths]
        for draft, tables in zip(drafts, contents.values(), strict=True):
            file_format.write(WriteRequest(draft, suffix, tables, exact, progress))
        progress.check()
        if len(paths) > 1:
            # If one has been opened meanwhile, the others must not be replaced without it.
            for target in paths:
                check_output(target, inputs)
    return paths


def _file_for_each_sheet(
    path: Path, sheets: Mapping[str, pa.Table]
) -> dict[Path, Mapping[str, pa.Table]]:
    """Return the first sheet under `path`, and each later one under a path with its name added."""
    later_names = list(sheets)[1:]
    endings = distinct_names(re.sub(r"[^\w-]+", "-", name).strip("-") for name in later_names)
    paths = [path, *(path.with_stem(f"{path.stem}-{ending}") for ending in endings)]
    return {target: {name: sheets[name]} for target, name in zip(paths, sheets, strict=True)}


def check_output(path: Path, inputs: Sequence[Path] = (), suffixes: Sequence[str] = ()) -> None:
    """Refuse a file that cannot be written, so that a long run need not end in that error.

    The name must end in one of the `suffixes`, which by default are those of all writable formats.
    """
    suffixes = suffixes or list(output_formats())
    if path.suffix.lower() not in suffixes:
        choices = " or ".join(suffixes)
        raise SamewiseError(
            f"{path.name} names no format that can be written. End it in {choices}."
        )
    with _explaining_errors(path):
        target = path.resolve()
        if any(source.is_dir() and target.parent == source.resolve() for source in inputs):
            raise SamewiseError(
                f"{path.name} would be written into a folder of inputs, and be read as one of them "
                "next time. Choose another folder."
            )
        if target.exists():
            if any(source.exists() and target.samefile(source) for source in inputs):
                raise SamewiseError(
                    f"{path.name} is an input, and would be overwritten. Choose another name."
                )
            if not target.is_file():
                raise SamewiseError(f"{path} is a folder or a device. Give the name of a file.")
            if not os.access(target, os.W_OK):
                raise SamewiseError(f"{path.name} is read-only. Choose another name.")
            # Windows refuses this while Excel has the file open.
            target.open("r+b").close()
        _remove_stale_drafts(target.parent)
        with _new_draft(target):
            pass


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft file to write, which replaces `path` only if the block raises no error."""
    with _explaining_errors(path):
        target = path.resolve()
        with _new_draft(target) as draft:
            if target.is_file():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            _rename(draft, target)


def _rename(draft: Path, target: Path) -> None:
    """Rename the draft, retrying because on Windows a virus scanner may hold it for a moment."""
    for seconds in _PAUSES_BEFORE_RETRYING:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(seconds)
    return os.replace(draft, target)


@contextmanager
def _new_draft(target: Path) -> Iterator[Path]:
    """Yield a new empty file beside the target, and afterwards remove it if it is still there."""
    draft = target.with_name(f".samewise-{secrets.token_hex(_DRAFT_TOKEN_BYTES)}.part")
    with cleared_if_killed(draft):
        try:
            draft.touch(exist_ok=False)
            yield draft
        finally:
            with suppress(OSError):
                draft.unlink()


def _remove_stale_drafts(folder: Path) -> None:
    """Remove the old drafts that other users, computers or versions have left in a folder."""
    # A byte of the token is two hexadecimal digits.
    for draft in folder.glob(f".samewise-{'??' * _DRAFT_TOKEN_BYTES}.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _SECONDS_UNTIL_STALE:
                draft.unlink()


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PassingError(f"{path.name} was not written. {_cause(path, error)}") from error


def _cause(path: Path, error: OSError) -> str:
    """Return sentences that say why the file could not be written, and what to do."""
    folder = path.absolute().parent
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The disk is full. Free some space or choose another disk, then try again."
    if isinstance(error, FileNotFoundError | NotADirectoryError) and not os.path.isdir(folder):
        return f"There is no folder {folder}. Create it or choose another."
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        about_the_file = error.filename2 or Path(error.filename or "").suffix != ".part"
        if about_the_file and os.access(folder, os.W_OK | os.X_OK):
            return "It is open in another program, such as Excel. Close it there, then try again."
        return f"The folder {folder} is read-only. Choose another."
    return f"The system says: {error.strerror or error}. Choose another name or folder."
