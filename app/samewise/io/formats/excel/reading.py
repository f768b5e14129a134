"""Reading a sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from samewise.core.column_types import Family
from samewise.core.errors import TooLargeError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.cells import blank_rows, cell_text
from samewise.io.detect.layout import (
    MOST_TOP_LINES,
    TOP_ROWS,
    filled,
    find_header,
    named,
)
from samewise.io.formats.excel.loading import LoadedSheet, load_sheet
from samewise.io.formats.excel.padded_numbers import padded
from samewise.io.limits import check_columns
from samewise.io.reading import Preview, ReadOptions, UnreadableError, cancellable
from samewise.io.typed_sources import joined, source_of_cells

_CELLS_AT_ONCE = 1 << 16
_SHORT_INTEGER = r"^-?\d{1,15}$"


def read_workbook(
    path: Path, options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    """Read the sheet that the options name, or else the first one that holds a table."""
    loaded = _load(path, options.sheet, progress, whole=rows is None)
    sheet = loaded.sheet
    check_columns(sheet.width)

    lines = _rows(loaded)
    top = _top(lines, options.header_row or 0)
    texts = {number: list(map(cell_text, row)) for number, row in enumerate(top, 1)}
    header_row = options.header_row
    if header_row is None:
        header_row = find_header(texts)
    if header_row and header_row not in texts:
        raise UnreadableError(f"has no row {header_row} in that sheet. Choose another header row.")

    parts = _parts(chain(top[header_row:], lines), sheet, progress, rows)
    source = named(joined(path.stem, parts), texts.get(header_row, []))
    used = ReadOptions(sheet=sheet.name, header_row=header_row)
    return Preview(_with_integers(source), used, loaded.sheet_names)


def _load(path: Path, wanted: str | None, progress: Progress, *, whole: bool) -> LoadedSheet:
    """Load a sheet in a way that can be cancelled, and turn calamine's errors into ours."""
    try:
        return cancellable(lambda: load_sheet(path, wanted, progress, whole=whole), progress)
    except calamine.PasswordError:
        raise UnreadableError("is protected by a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        # Calamine has no class of error for a sheet that is too large.
        if "limit exceeded" in str(error):
            raise TooLargeError(
                "The sheet spans more than 100 million cells. Delete the stray ones."
            ) from None
        raise ValueError from error


def _rows(loaded: LoadedSheet) -> Iterator[list[Any]]:
    """Yield the rows from the sheet's first, each from the first column that is in use.

    A merged cell serves each row that it spans.
    """
    sheet = loaded.sheet
    merges = loaded.merged_from_above
    first_column = sheet.start[1] if sheet.start else 0
    above: list[Any] = []
    lines: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, line in enumerate(lines):
        row = line[-sheet.width :]
        for column, display_format in loaded.padded_cells.get(number, ()):
            position = column - first_column
            if 0 <= position < len(row):
                row[position] = padded(row[position], display_format)

        if merges and any(cell != "" for cell in row):
            for column in merges.get(number, ()):
                position = column - first_column
                if 0 <= position < len(row):
                    row[position] = above[position]
            above = row
        elif not above:
            above = row
        yield row


def _top(lines: Iterator[list[Any]], header_row: int) -> list[list[Any]]:
    """Take enough rows to find the header in."""
    top = []
    rows_wanted = TOP_ROWS + header_row
    for row in islice(lines, MOST_TOP_LINES + header_row):
        top.append(row)
        if filled(list(map(cell_text, row))):
            rows_wanted -= 1
        if not rows_wanted:
            break
    return top


def _parts(
    lines: Iterator[list[Any]], sheet: calamine.CalamineSheet, progress: Progress, rows: int | None
) -> list[Source]:
    """Return the rows that are not blank, in parts whose columns are named by their places."""
    names = [str(place) for place in range(sheet.width)]
    parts = [source_of_cells(names, [])]
    count = 0
    while rows is None or count < rows:
        cells = list(islice(lines, _CELLS_AT_ONCE // sheet.width))
        if not cells:
            break
        part = source_of_cells(names, cells)
        blank = blank_rows(part.table)
        if blank.any():
            part = part.take(np.flatnonzero(~blank))
        parts.append(part)
        count += len(part)
        progress.advance(min(count / sheet.height, 1))
    return parts


def _with_integers(source: Source) -> Source:
    """Return the source with its columns of whole numbers as integers. A sheet has doubles."""
    types = dict(source.types)
    for name, column_type in source.types.items():
        if pa.float64() in column_type.types:
            texts = source.table[name]
            numbers = texts.filter(Family.NUMBER.matches(texts))
            if pc.all(pc.match_substring_regex(numbers, _SHORT_INTEGER), min_count=0).as_py():
                other_types = column_type.types - {pa.float64()}
                types[name] = replace(column_type, types=other_types | {pa.int64()})
    return replace(source, types=types)
