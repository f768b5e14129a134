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

from samewise.errors import PassingError, SamewiseError
from samewise.progress import Progress
from samewise.sources.cells import distinct_names
from samewise.sources.writers import write_delimited, write_parquet
from samewise.sources.xlsx_writing import write_xlsx

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
WRITABLE_SUFFIXES = (*_SEPARATORS, ".xlsx", ".parquet")
_PAUSES_BEFORE_RETRYING = (0.02, 0.1, 0.4)


def write_file(
    path: Path,
    sheets: Mapping[str, pa.Table],
    *,
    inputs: Sequence[Path] = (),
    exact: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    """In the format that the suffix names. Where it holds one table, later sheets go to files such as out-Sheet.csv."""
    progress = progress or Progress()
    suffix = path.suffix.lower()
    check_output(path, inputs)
    later = distinct_names(re.sub(r"[^\w-]+", "-", name).strip("-") for name in list(sheets)[1:])
    paths = [path] if suffix == ".xlsx" else [path, *(path.with_stem(f"{path.stem}-{name}") for name in later)]
    for target in paths[1:]:
        check_output(target, inputs)
    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(target)) for target in paths]
        if suffix == ".xlsx":
            write_xlsx(drafts[0], sheets, progress)
        else:
            for draft, table in zip(drafts, sheets.values(), strict=True):
                if suffix == ".parquet":
                    write_parquet(draft, table, progress)
                else:
                    write_delimited(draft, table, _SEPARATORS[suffix], exact, progress)
        progress.check()
        if len(paths) > 1:
            # One of them may have been opened meanwhile, and the others must not be replaced without it.
            for target in paths:
                check_output(target, inputs)
    return paths


def check_output(path: Path, inputs: Sequence[Path] = (), suffixes: Sequence[str] = WRITABLE_SUFFIXES) -> None:
    """Refuses at once a file that could not be written after a long run."""
    if path.suffix.lower() not in suffixes:
        raise SamewiseError(f"{path.name} names no format that can be written. End it in {' or '.join(suffixes)}.")
    with _explaining(path):
        target = path.resolve()
        if target.exists():
            if any(source.exists() and target.samefile(source) for source in inputs):
                raise SamewiseError(f"{path.name} is an input, and would be overwritten. Choose another name.")
            if not target.is_file():
                raise SamewiseError(f"{path} is a folder or a device. Give the name of a file.")
            if not os.access(target, os.W_OK):
                raise SamewiseError(f"{path.name} is read-only. Choose another name.")
            # Windows refuses this while Excel has the file open.
            target.open("r+b").close()
        _new_draft(target).unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block ends well."""
    with _explaining(path):
        target = path.resolve()
        draft = _new_draft(target)
        try:
            if target.is_file():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            _rename(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()


def _rename(draft: Path, target: Path) -> None:
    """On Windows a virus scanner or the search indexer holds a new file for a moment, which bars renaming it."""
    for seconds in _PAUSES_BEFORE_RETRYING:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(seconds)
    return os.replace(draft, target)


def _new_draft(target: Path) -> Path:
    draft = target.with_name(f".samewise-{secrets.token_hex(6)}.part")
    draft.touch(exist_ok=False)
    return draft


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PassingError(f"{path.name} was not written. {_cause(path, error)}") from error


def _cause(path: Path, error: OSError) -> str:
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
