"""Folders and zip archives of files.

The files of a bundle that have the same columns are read as one table, with a last column that
names each row's file. Each such table is called after its first file, and is chosen as a workbook's
sheet is.
"""

from __future__ import annotations

import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import TypeAlias

import pyarrow as pa

from samewise.core.errors import TooLargeError
from samewise.core.naming import unused_name
from samewise.core.records import Source
from samewise.core.wording import counted, listed
from samewise.io.formats.registry import readable_suffixes
from samewise.io.limits import most_unpacked_bytes
from samewise.io.reading import Preview, ReadOptions, UnreadableError

MOST_FILES = 1000
_FILE_COLUMN = "Source file"
_MOST_NAMED = 5

# A function that reads a file, whole or just some of its rows.
Read: TypeAlias = Callable[[Path, int | None], Preview]


def is_bundle(path: Path) -> bool:
    """Return whether the path is a folder, or a zip archive."""
    return path.is_dir() or path.suffix.lower() == ".zip"


def read_bundle(path: Path, options: ReadOptions, rows: int | None, read: Read) -> Preview:
    """Read the table that `options.sheet` names, or else the only one."""
    with _files_of(path) as (files, passed_over):
        tables = _by_layout(files, read)
        wanted = options.sheet or next(iter(tables))
        names = next((names for names in tables.values() if wanted in names), None)
        if names is None or (len(tables) > 1 and not options.sheet and rows is None):
            raise UnreadableError(
                f"holds files with different columns: {_some(list(tables))}. "
                "Name one of them as the sheet, to read it and those that are like it."
            )
        sources = [read(files[name], rows).source for name in names]

    source = _stacked(sources, names)
    notes = [f"{path.name}: read {counted(len(names), 'file')} as one table."] if names[1:] else []
    if passed_over:
        notes.append(f"{path.name}: passed over {_some(passed_over)}.")
    source = replace(source, notes=(*notes, *source.notes))
    return Preview(source, replace(options, sheet=names[0]), tuple(tables))


@contextmanager
def _files_of(path: Path) -> Iterator[tuple[dict[str, Path], list[str]]]:
    """Yield the readable files by name, and the other names. An archive is unpacked meanwhile."""
    if path.is_dir():
        # The slash keeps a subfolder from being taken for a file.
        names = [f"{item.name}/" if item.is_dir() else item.name for item in path.iterdir()]
        readable, passed_over = _sort_out(names)
        yield {name: path / name for name in readable}, passed_over
        return

    # Only its owner can read a temporary folder.
    with zipfile.ZipFile(path) as archive, TemporaryDirectory(prefix="samewise-") as folder:
        members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
        readable, passed_over = _sort_out(list(members))
        _check_members([members[name] for name in readable], path.stat().st_size)

        files = {}
        for number, name in enumerate(readable):
            # A member's own folders could lead anywhere, so only the last part of its name is used.
            files[name] = Path(folder, str(number), PurePosixPath(name.replace("\\", "/")).name)
            files[name].parent.mkdir()
            with archive.open(members[name]) as packed, files[name].open("wb") as unpacked:
                copyfileobj(packed, unpacked)
        yield files, passed_over


def _sort_out(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the names of the files that can be read, and of the others, less the hidden ones."""
    suffixes = tuple(suffix for suffix in readable_suffixes() if suffix != ".zip")
    shown = sorted(name for name in names if not PurePosixPath(name).name.startswith((".", "~$")))
    readable = [name for name in shown if name.lower().endswith(suffixes)]
    if not readable:
        raise UnreadableError("holds no file that can be read. Put CSV or Excel files in it.")
    if len(readable) > MOST_FILES:
        raise TooLargeError(f"It holds more than {MOST_FILES:,} files. Join them into fewer.")
    return readable, [name for name in shown if name not in readable]


def _check_members(members: Sequence[zipfile.ZipInfo], archive_bytes: int) -> None:
    """Refuse an archive by its directory. No member is ever unpacked past its stated size."""
    most = most_unpacked_bytes(archive_bytes)
    if sum(member.file_size for member in members) > most:
        raise TooLargeError(f"It unpacks to more than {most >> 20:,} MB. Unpack it yourself.")
    # The lowest flag marks an encrypted member.
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableError("has a password. Unpack it yourself, and choose the folder.")


def _by_layout(files: dict[str, Path], read: Read) -> dict[str, list[str]]:
    """Return the names of the files that have the same columns, under the first of them."""
    by_columns: dict[frozenset[str], list[str]] = {}
    for name, file in files.items():
        columns = frozenset(read(file, 1).source.table.column_names)
        by_columns.setdefault(columns, []).append(name)
    return {names[0]: names for names in by_columns.values()}


def _stacked(sources: Sequence[Source], names: Sequence[str]) -> Source:
    """Return the sources as one. A column keeps its type only if it has that type in all."""
    first = sources[0]
    if len(sources) == 1:
        return first

    file_column = unused_name(_FILE_COLUMN, first.table.column_names, " ")
    tables = []
    rejected = []
    for source, name in zip(sources, names, strict=True):
        tables.append(source.table.append_column(file_column, pa.repeat(name, len(source))))
        rejected += [replace(row, cause=f"In {name}: {row.cause}") for row in source.rejected]

    # A preview of a file may not have seen all its columns.
    table = pa.concat_tables(tables, promote_options="default")
    table = pa.table({name: table[name].fill_null("") for name in table.column_names})
    types = {
        column: column_type
        for column, column_type in first.types.items()
        if all(source.types.get(column) == column_type for source in sources)
    }
    notes = tuple(note for source in sources for note in source.notes)
    return Source(first.name, table, rejected=tuple(rejected), types=types, notes=notes)


def _some(names: Sequence[str]) -> str:
    more = [counted(len(names) - _MOST_NAMED, "other")] if len(names) > _MOST_NAMED else []
    return listed([*names[:_MOST_NAMED], *more], "and")
