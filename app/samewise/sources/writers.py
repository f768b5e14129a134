"""The formats of output files."""

from __future__ import annotations

import codecs
import errno
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.errors import SamewiseError
from samewise.progress import Progress
from samewise.sources.cells import array_text, distinct_names
from samewise.sources.reading import batches, cancellable, in_order

EXCEL_ROWS = 1_048_576
EXCEL_CELL = 32_767
_EXCEL_SHEET_NAME = 31
_EXCEL_EXACT_BELOW = 10**15
_WINDOWS_DISK_FULL = 112
_BYTES_AT_ONCE = 12 << 20
_FEWEST_ROWS_AT_ONCE = 1024
_XML_BYTES_A_CELL = 80
_XML_BYTES_IN_MEMORY = 32 << 20
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@])"
_PHONE_OR_NUMBER = r"(?i)^ *[+-](?:[\d ().,/-]*(?:(?:x|ext\.?) *\d+)?|[\d.]+e[+-]?\d+) *$"
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@ \t\r\n\f"))


def write_parquet(path: Path, table: pa.Table, progress: Progress) -> None:
    from pyarrow.parquet import ParquetWriter

    with path.open("wb") as file, ParquetWriter(file, table.schema) as writer:
        for batch in batches(table, progress):
            writer.write_batch(batch)


def write_delimited(path: Path, table: pa.Table, separator: str, exact: bool, progress: Progress) -> None:
    """Arrow's own writer quotes every text cell, and Excel needs the byte order mark to read UTF-8."""
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        file.write(_lines([pa.array([name], pa.string()) for name in table.column_names], separator, exact))
        rows = max(_BYTES_AT_ONCE * len(table) // max(table.get_total_buffer_size(), 1), _FEWEST_ROWS_AT_ONCE)
        file.writelines(in_order(lambda batch: _lines(batch.columns, separator, exact), batches(table, progress, rows)))


def _lines(columns: list[pa.Array], separator: str, exact: bool) -> memoryview:
    cells = [_quoted(texts if exact else _defused(texts), separator) for texts in map(array_text, columns)]
    if len(cells) == 1:
        cells[0] = pc.if_else(pc.equal(cells[0], ""), '""', cells[0])
    cells[-1] = pc.binary_join_element_wise(cells[-1], "\r\n", "")
    return _bytes(pc.binary_join_element_wise(*cells, separator))[0]


def _bytes(texts: pa.StringArray) -> tuple[memoryview, np.typing.NDArray[np.int32]]:
    """All the texts end to end, and where each starts and ends."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, 4 * texts.offset)
    return memoryview(data or b"")[offsets[0] : offsets[-1]], offsets - offsets[0]


def _defused(texts: pa.StringArray) -> pa.StringArray:
    """With an apostrophe before each cell that a spreadsheet would run."""
    data, offsets = _bytes(texts)
    if not len(data):
        return texts
    first_bytes = np.frombuffer(data, np.uint8).take(offsets[:-1], mode="clip")
    risky = _MAY_START_FORMULA.take(first_bytes)
    if risky.any():
        suspects = texts.filter(risky)
        harmless = pc.match_substring_regex(suspects, _PHONE_OR_NUMBER)
        risky[risky] = np.asarray(pc.and_not(pc.match_substring_regex(suspects, _FORMULA), harmless))
    if not risky.any():
        return texts
    return pc.replace_with_mask(texts, risky, pc.binary_join_element_wise("'", texts.filter(risky), ""))


def _quoted(texts: pa.StringArray, separator: str) -> pa.StringArray:
    view, offsets = _bytes(texts)
    data = bytes(view)
    needy = np.zeros(len(texts), bool)
    for mark in f'{separator}"\r\n'.encode():
        if mark in data:
            needy[np.searchsorted(offsets, np.flatnonzero(np.frombuffer(data, np.uint8) == mark), "right") - 1] = True
    if b'"' in data:
        texts = pc.replace_substring(texts, '"', '""')
    if not needy.any():
        return texts
    return pc.replace_with_mask(texts, needy, pc.binary_join_element_wise('"', texts.filter(needy), '"', ""))


def write_xlsx(path: Path, sheets: Mapping[str, pa.Table], progress: Progress) -> None:
    pages: dict[str, pa.Table] = {}
    for name, table in sheets.items():
        table = _for_excel(table, progress)
        for start in range(0, len(table) or 1, EXCEL_ROWS - 1):
            pages[_sheet_name(name, pages)] = table.slice(start, EXCEL_ROWS - 1)
    path.write_bytes(cancellable(lambda: _workbook(pages, progress), progress))


def _workbook(pages: Mapping[str, pa.Table], progress: Progress) -> bytes:
    from rustpy_xlsxwriter import write_worksheets

    stopped: list[BaseException] = []

    def feed(table: pa.Table) -> Iterator[pa.RecordBatch]:
        # Small batches let other threads run. The library would turn a Cancel into an error of its own.
        try:
            yield from batches(table, progress, 20_000 // table.num_columns + 1)
        except (Exception, KeyboardInterrupt) as error:
            stopped.append(error)
            raise

    content = io.BytesIO()
    try:
        write_worksheets(
            [(name, pa.RecordBatchReader.from_batches(table.schema, feed(table))) for name, table in pages.items()],
            content,
            freeze_panes={"general": {"row": 1}},
            bold_headers=True,
            dedupe_strings=dict.fromkeys(pages, _builds_in_memory(pages)),
            column_widths={name: _widths(table) for name, table in pages.items()},
        )
    except BaseException as error:
        if stopped:
            raise stopped[0] from None
        # Rust reports a fault of its temporary file as text.
        if found := re.search(r"(?:os error|Os \{ code:) (\d+)", str(error)):
            number = errno.ENOSPC if int(found[1]) == _WINDOWS_DISK_FULL else int(found[1])
            raise OSError(number, os.strerror(number)) from error
        raise
    return content.getvalue()


def _builds_in_memory(pages: Mapping[str, pa.Table]) -> bool:
    """Else the library spools the sheets through the temporary folder, and panics if it cannot write there."""
    size = sum(2 * table.nbytes + _XML_BYTES_A_CELL * len(table) * table.num_columns for table in pages.values())
    # Python's own choice passes over a folder that is full or read-only. Rust's does not.
    folder = tempfile.gettempdir() if os.name == "nt" else os.environ.get("TMPDIR", "/tmp")
    return size < _XML_BYTES_IN_MEMORY or not os.access(folder, os.W_OK) or shutil.disk_usage(folder).free < size


def _for_excel(table: pa.Table, progress: Progress) -> pa.Table:
    """Text stays text. Numbers that Samewise worked out stay numbers, unless Excel would round them."""
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        progress.check()
        if pa.types.is_integer(column.type) and (pc.max(pc.abs(column)).as_py() or 0) < _EXCEL_EXACT_BELOW:
            columns.append(column.cast(pa.int64()))
        elif pa.types.is_floating(column.type):
            columns.append(column.cast(pa.float64()))
        else:
            columns.append(pa.chunked_array(list(map(array_text, column.chunks)), pa.string()))
            _check_lengths(name, columns[-1])
    return pa.Table.from_arrays(columns, distinct_names(table.column_names))


def _check_lengths(name: str, texts: pa.ChunkedArray) -> None:
    for row in np.flatnonzero(pc.binary_length(texts).to_numpy() > EXCEL_CELL):
        if len(texts[row].as_py().encode("utf-16-le")) > 2 * EXCEL_CELL:
            raise SamewiseError(
                f'Row {row + 1} of "{name}" is longer than the {EXCEL_CELL:,} characters that an Excel cell holds. '
                "Leave that column out, or write CSV or Parquet."
            )


def _sheet_name(wanted: str, taken: Mapping[str, pa.Table]) -> str:
    plain = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)[:_EXCEL_SHEET_NAME].strip(" '") or "Sheet"
    used = {"history", *map(str.casefold, taken)}
    names = (plain if number == 1 else f"{plain[: _EXCEL_SHEET_NAME - 5]} ({number})" for number in count(1))
    return next(name for name in names if name.casefold() not in used)


def _widths(table: pa.Table) -> list[float]:
    top = table.slice(0, 200).to_pydict()
    return [min(max(len(str(cell)) for cell in [name, *cells]) + 2, 50) for name, cells in top.items()]
