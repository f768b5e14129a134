"""Writing tables as the sheets of an xlsx workbook."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.column_types import ColumnType
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.io.cells import array_text, distinct_names
from samewise.io.formats.excel.cells import (
    DATE_AND_TIME_FORMAT,
    DATE_FORMAT,
    TIME_FORMAT,
    CellColumn,
)
from samewise.io.reading import cancellable

EXCEL_ROWS = 1_048_576
EXCEL_CELL = 32_767
_SHEET_NAME_LENGTH = 31
_ROOM_FOR_A_NUMBER = len(" (99)")
_CELLS_AT_ONCE = 1 << 14
_ROWS_MEASURED = 200
_WIDEST_COLUMN = 50
_WHITE = "#FFFFFF"


@dataclass(frozen=True)
class _Sheet:
    """The `rows` of a table's named columns that go on one sheet."""

    columns: dict[str, CellColumn]
    rows: range

    def records(self, progress: Progress) -> Iterator[dict[str, object]]:
        """Yield each row by column name. The library takes the header from the first."""
        if not self.rows:
            yield dict.fromkeys(self.columns)
        step = _CELLS_AT_ONCE // len(self.columns) + 1
        for start in self.rows[::step]:
            stop = min(start + step, self.rows.stop)
            values = [column.values(start, stop) for column in self.columns.values()]
            for row in zip(*values, strict=True):
                yield dict(zip(self.columns, row, strict=True))
            progress.advance((stop - self.rows.start) / len(self.rows))

    def widths(self) -> list[float]:
        """Return a width for each column that fits its name and its first cells."""
        widths: list[float] = []
        for name, column in self.columns.items():
            texts = column.texts.slice(self.rows.start, _ROWS_MEASURED).to_pylist()
            longest = max(map(len, [name, column.number_format() or "", *texts]))
            widths.append(min(longest + 2, _WIDEST_COLUMN))
        return widths


def write_xlsx(path: Path, tables: Mapping[str, pa.Table], progress: Progress) -> None:
    """Write each table as a sheet of its name. Rows past Excel's limit go on in further sheets."""
    sheets: dict[str, _Sheet] = {}
    for name, table in tables.items():
        columns = _cell_columns(table, progress)
        for start in range(0, len(table) or 1, EXCEL_ROWS - 1):
            rows = range(start, min(start + EXCEL_ROWS - 1, len(table)))
            sheets[_sheet_name(name, sheets)] = _Sheet(columns, rows)
    path.write_bytes(cancellable(lambda: _workbook(sheets, progress), progress))


def _workbook(sheets: Mapping[str, _Sheet], progress: Progress) -> bytes:
    """Return the content of the file. It is built in memory, so the library meets no full disk."""
    from rustpy_xlsxwriter import Format, write_worksheets

    formats: dict[str, dict[str, Format]] = {name: {} for name in sheets}
    bands = {}
    date_format = DATE_FORMAT
    for name, sheet in sheets.items():
        for header, column in sheet.columns.items():
            number_format = column.number_format()
            if number_format:
                formats[name][header] = Format().set_num_format(number_format)
            if column.needs_several_formats:
                # Only on a banded sheet does the library format dates by cell, not by column.
                bands[name] = _WHITE
                if column.has_dates_with_times:
                    date_format = DATE_AND_TIME_FORMAT

    content = io.BytesIO()
    write_worksheets(
        [(name, sheet.records(progress)) for name, sheet in sheets.items()],
        content,
        freeze_panes={"general": {"row": 1}},
        bold_headers=True,
        column_widths={name: sheet.widths() for name, sheet in sheets.items()},
        column_formats=dict(formats),
        banded_rows=bands,
        datetime_format=f"[<1]{TIME_FORMAT};{date_format}",
        # Without this, the library passes each sheet through a temporary file.
        dedupe_strings=dict.fromkeys(sheets, True),
    )
    return content.getvalue()


def _cell_columns(table: pa.Table, progress: Progress) -> dict[str, CellColumn]:
    columns = {}
    names = distinct_names(table.column_names)
    for name, field, column in zip(names, table.schema, table.columns, strict=True):
        progress.check()
        texts = pa.chunked_array(list(map(array_text, column.chunks)), pa.string())
        _check_lengths(name, texts)
        columns[name] = CellColumn.of(texts.combine_chunks(), ColumnType.of_field(field))
    return columns


def _check_lengths(name: str, texts: pa.ChunkedArray) -> None:
    """Refuse a cell that is too long. Excel counts UTF-16 units, never more than UTF-8 bytes."""
    for row in np.flatnonzero(pc.binary_length(texts).to_numpy() > EXCEL_CELL):
        if len(texts[row].as_py().encode("utf-16-le")) > 2 * EXCEL_CELL:
            raise SamewiseError(
                f'Row {row + 1} of "{name}" is longer than the {EXCEL_CELL:,} characters '
                "that an Excel cell holds. Leave that column out, or write CSV or Parquet."
            )


def _sheet_name(wanted: str, taken: Iterable[str]) -> str:
    """Return a name that Excel allows, and that no other sheet has."""
    allowed = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)
    plain = allowed[:_SHEET_NAME_LENGTH].strip(" '") or "Sheet"
    # Excel keeps the name History for itself.
    used = {"history", *map(str.casefold, taken)}

    name = plain
    number = 1
    while name.casefold() in used:
        number += 1
        name = f"{plain[: _SHEET_NAME_LENGTH - _ROOM_FOR_A_NUMBER]} ({number})"
    return name
