"""Reading a file of any format into a source."""

from __future__ import annotations

import stat
import zlib
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import pyarrow as pa

from samewise.core.errors import NotFoundError, SamewiseError, TooLargeError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.bundles import is_bundle, read_bundle
from samewise.io.decoding import text_start
from samewise.io.detect.charsets import detect_encoding, encoding_notes
from samewise.io.detect.other_formats import (
    looks_binary,
    refuse_binary_formats,
    refuse_text_formats,
)
from samewise.io.detect.totals import without_totals_row
from samewise.io.formats import registry
from samewise.io.formats.file_format import ReadRequest
from samewise.io.reading import Preview, ReadOptions, UnreadableError

__all__ = [
    "READABLE_SUFFIXES",
    "Preview",
    "ReadOptions",
    "options_of_each_table",
    "preview_file",
    "read_file",
    "read_whole",
]

READABLE_SUFFIXES = registry.readable_suffixes()
_SIGNATURE_BYTES = 512
_DAMAGED = "is damaged or incomplete. Save or copy it again."


def read_file(
    path: Path, options: ReadOptions | None = None, progress: Progress | None = None
) -> Source:
    """Return the file's rows as a source that is named after it and has no tags yet."""
    return read_whole(path, options or ReadOptions(), progress or Progress()).source


def read_whole(path: Path, options: ReadOptions, progress: Progress) -> Preview:
    """Return all of the file's rows, the options that were used and the names of its sheets."""
    whole = _read(path, options, progress, None)
    pa.default_memory_pool().release_unused()
    return whole


def preview_file(path: Path, options: ReadOptions | None = None, rows: int = 100) -> Preview:
    """Return the file's first rows, the options that were used and the names of its sheets."""
    preview = _read(path, options or ReadOptions(), Progress(), rows)
    first_rows = preview.source.table.slice(0, rows)
    return replace(preview, source=replace(preview.source, table=first_rows))


def _read(path: Path, options: ReadOptions, progress: Progress, rows: int | None) -> Preview:
    """Read the file, turning every failure into an error that names it and the cause."""
    unpacked = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    try:
        if is_bundle(path):
            preview = _read_bundle(ReadRequest(path, options, progress, rows))
        else:
            preview = _read_one(ReadRequest(path, options, progress, rows), unpacked.suffix.lower())
    except UnreadableError as error:
        raise SamewiseError(f"{path.name} {error}") from None
    except TooLargeError as error:
        raise TooLargeError(f"{path.name} is too large. {error}") from None
    except (FileNotFoundError, NotADirectoryError):
        raise NotFoundError(f"There is no file {path}. Check its name and folder.") from None
    except PermissionError:
        raise SamewiseError(
            f"{path.name} is open in another program, or you may not read it."
        ) from None
    except (
        OSError,
        ValueError,
        EOFError,
        SyntaxError,
        BadZipFile,
        zlib.error,
        NotImplementedError,
    ):
        raise SamewiseError(f"{path.name} {_DAMAGED}") from None
    # A file's name need not be valid Unicode, but a source's goes into stores and outputs.
    name = unpacked.stem
    if is_bundle(path) and len(preview.sheets) > 1:
        name = Path(preview.options.sheet or name).stem
    name = name.encode(errors="replace").decode()
    return replace(preview, source=replace(preview.source, name=name))


def _read_one(request: ReadRequest, suffix: str) -> Preview:
    _check_is_file(request.path)
    preview = _read_format(request, suffix)
    if not preview.source.table.num_columns:
        raise UnreadableError("is empty. Export it again, or choose another file.")
    return _with_notes(preview, request.path.name, whole=request.rows is None)


def _read_bundle(request: ReadRequest) -> Preview:
    def read_member(file: Path, rows: int | None) -> Preview:
        return _read(file, replace(request.options, sheet=None), request.progress, rows)

    return read_bundle(request.path, request.options, request.rows, read_member)


def options_of_each_table(path: Path, options: ReadOptions) -> list[ReadOptions]:
    """Return how to read each table of a folder or an archive, or else just the given options."""
    if options.sheet or not is_bundle(path):
        return [options]
    names = preview_file(path, options, rows=1).sheets
    return [replace(options, sheet=name) for name in names] if len(names) > 1 else [options]


def _check_is_file(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        raise
    except OSError as error:
        raise UnreadableError(
            f"cannot be opened: {error.strerror}. Check its name and folder."
        ) from None
    if not stat.S_ISREG(mode):
        raise UnreadableError(
            "is a pipe or a device, which cannot be read twice. Save it as a file first."
        )


def _read_format(request: ReadRequest, suffix: str) -> Preview:
    """Read the file in the format that its content shows, whatever its suffix says."""
    with request.path.open("rb") as file:
        start = file.read(_SIGNATURE_BYTES)
    binary_format = registry.binary_format(start)
    if binary_format:
        return binary_format.read(request)

    refuse_binary_formats(start)
    if start and registry.is_binary_suffix(suffix):
        _check_is_text_table(start.decode("utf-8-sig", errors="replace"))
        raise UnreadableError(
            f"is damaged, or is not really a {suffix} file. Save or copy it again."
        )
    return _read_text(request, suffix)


def _read_text(request: ReadRequest, suffix: str) -> Preview:
    """Find the encoding of a text file, then its format, and read it."""
    encoding = request.options.encoding
    if not encoding:
        encoding = detect_encoding(request.path, request.progress, whole=request.rows is None)
    options = replace(request.options, encoding=encoding)

    start = text_start(request.path, encoding)
    text_format = registry.text_format(start, suffix)
    # A format that recognises the text may be one that would otherwise be refused by name.
    if not (text_format.recognises_text and text_format.recognises_text(start)):
        _check_is_text_table(start)
    return text_format.read(replace(request, options=options))


def _check_is_text_table(start: str) -> None:
    """Refuse a file that starts like a format which cannot be read, or that is not text."""
    refuse_text_formats(start)
    if looks_binary(start):
        raise UnreadableError(f"is not a table. Save it as {registry.format_names()}.")


def _with_notes(preview: Preview, file_name: str, *, whole: bool) -> Preview:
    """Return the preview without a row of totals, and with notes on how the file was read."""
    source = preview.source
    if whole and preview.options.header_row is not None:
        source = without_totals_row(source, file_name)
    notes = encoding_notes(file_name, preview.options.encoding, source.table)
    return replace(preview, source=replace(source, notes=(*notes, *source.notes)))
