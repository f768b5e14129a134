"""Reading a file of any format into a source."""

from __future__ import annotations

import stat
import zlib
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import pyarrow as pa

from samewise.errors import NotFoundError, SamewiseError, TooLargeError
from samewise.progress import Progress
from samewise.sources.charsets import detect_encoding, encoding_notes
from samewise.sources.decoding import text_start
from samewise.sources.delimited import read_delimited
from samewise.sources.json_documents import read_json, starts_as_json
from samewise.sources.limits import check_columns
from samewise.sources.other_formats import refuse_binary_formats, refuse_text_formats
from samewise.sources.reading import CHUNK_ROWS, Preview, ReadOptions, UnreadableError
from samewise.sources.records import Source
from samewise.sources.totals import without_totals_row
from samewise.sources.typed_sources import joined, source_of_table

__all__ = ["READABLE_SUFFIXES", "Preview", "ReadOptions", "preview_file", "read_file", "read_whole"]

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# Not .xls: many programs give that name to tab-separated text.
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet")
READABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".xls", *_BINARY_SUFFIXES, *_JSON_SUFFIXES)
_SIGNATURE_BYTES = 512
_DAMAGED = "is damaged or incomplete. Save or copy it again."


def read_file(path: Path, options: ReadOptions | None = None, progress: Progress | None = None) -> Source:
    """Untagged, and named after the file."""
    return read_whole(path, options or ReadOptions(), progress or Progress()).source


def read_whole(path: Path, options: ReadOptions, progress: Progress) -> Preview:
    """All the rows, with what `preview_file` tells."""
    whole = _read(path, options, progress, None)
    pa.default_memory_pool().release_unused()
    return whole


def preview_file(path: Path, options: ReadOptions | None = None, rows: int = 100) -> Preview:
    """The first rows, the options as they were settled and the names of the sheets."""
    preview = _read(path, options or ReadOptions(), Progress(), rows)
    return replace(preview, source=replace(preview.source, table=preview.source.table.slice(0, rows)))


def _read(path: Path, options: ReadOptions, progress: Progress, rows: int | None) -> Preview:
    unpacked = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    try:
        _check_is_file(path)
        preview = _read_format(path, unpacked.suffix.lower(), options, progress, rows)
        if not preview.source.table.num_columns:
            raise UnreadableError("is empty. Export it again, or choose another file.")
        preview = _with_notes(preview, path.name, whole=rows is None)
    except UnreadableError as error:
        raise SamewiseError(f"{path.name} {error}") from None
    except TooLargeError as error:
        raise TooLargeError(f"{path.name} is too large. {error}") from None
    except (FileNotFoundError, NotADirectoryError):
        raise NotFoundError(f"There is no file {path}. Check its name and folder.") from None
    except PermissionError:
        raise SamewiseError(f"{path.name} is open in another program, or you may not read it.") from None
    except (OSError, ValueError, EOFError, SyntaxError, BadZipFile, zlib.error, pa.ArrowNotImplementedError):
        raise SamewiseError(f"{path.name} {_DAMAGED}") from None
    # A file's name need not be valid Unicode, but a source's goes into stores and outputs.
    return replace(preview, source=replace(preview.source, name=unpacked.stem.encode(errors="replace").decode()))


def _check_is_file(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        raise
    except OSError as error:
        raise UnreadableError(f"cannot be opened: {error.strerror}. Check its name and folder.") from None
    if stat.S_ISDIR(mode):
        raise UnreadableError("is a folder. Choose a file inside it.")
    if not stat.S_ISREG(mode):
        raise UnreadableError("is a pipe or a device, which cannot be read twice. Save it as a file first.")


def _read_format(path: Path, suffix: str, options: ReadOptions, progress: Progress, rows: int | None) -> Preview:
    """The content says more than the suffix."""
    with path.open("rb") as file:
        start = file.read(_SIGNATURE_BYTES)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from samewise.sources.workbooks import read_workbook

        return read_workbook(path, options, progress, rows)
    if start.startswith(b"PAR1"):
        return _read_parquet(path, progress, rows)
    refuse_binary_formats(start)
    if start and suffix in _BINARY_SUFFIXES:
        refuse_text_formats(start.decode("utf-8-sig", errors="replace"))
        raise UnreadableError(f"is damaged, or is not really a {suffix} file. Save or copy it again.")
    return _read_text(path, suffix, options, progress, rows)


def _read_text(path: Path, suffix: str, options: ReadOptions, progress: Progress, rows: int | None) -> Preview:
    encoding = options.encoding or detect_encoding(path, progress, whole=rows is None)
    options = replace(options, encoding=encoding)
    start = text_start(path, encoding)
    refuse_text_formats(start)
    if suffix in _JSON_SUFFIXES or starts_as_json(start):
        return read_json(path, start, options, progress, rows)
    return read_delimited(path, options, progress, rows)


def _with_notes(preview: Preview, file_name: str, *, whole: bool) -> Preview:
    """Return the preview without a row of totals, and with notes on how the file was read."""
    source = preview.source
    if whole and preview.options.header_row is not None:
        source = without_totals_row(source, file_name)
    notes = encoding_notes(file_name, preview.options.encoding, source.table)
    return replace(preview, source=replace(source, notes=(*notes, *source.notes)))


def _read_parquet(path: Path, progress: Progress, rows: int | None) -> Preview:
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as stream, ParquetFile(stream) as file:
        check_columns(file.metadata.num_columns)
        parts = [source_of_table(file.schema_arrow.empty_table())]
        for batch in file.iter_batches(rows or CHUNK_ROWS):
            parts.append(source_of_table(pa.Table.from_batches([batch])))
            progress.advance(sum(map(len, parts)) / file.metadata.num_rows)
            if rows is not None:
                break
    return Preview(joined(path.stem, parts), ReadOptions())
