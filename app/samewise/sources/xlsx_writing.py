"""Writing tables as the sheets of an xlsx workbook.

The libraries that give each cell its own type call Python once a cell, and the fast ones cannot
mix types in a column. So Arrow builds the XML, a column at a time.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import count
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.errors import SamewiseError
from samewise.progress import Progress
from samewise.sources.cells import array_text, distinct_names
from samewise.sources.column_types import ColumnType
from samewise.sources.reading import in_order
from samewise.sources.writers import text_bytes
from samewise.sources.xlsx_cells import Style, cells_xml, text_contents

EXCEL_ROWS = 1_048_576
EXCEL_CELL = 32_767
_SHEET_NAME_LENGTH = 31
_CELLS_AT_ONCE = 1 << 16
_ROWS_MEASURED = 200
_WIDEST_COLUMN = 50
_MOST_XML_BYTES_A_CELL = 100
_MOST_XML_BYTES_A_BYTE = len("_x000D_")

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)
# The cellXfs are in the order of `Style`.
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}">'
    '<numFmts count="3"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>'
    '<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/>'
    '<numFmt numFmtId="166" formatCode="hh:mm:ss"/></numFmts>'
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="6"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>'
    '<xf numFmtId="1" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="166" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


@dataclass(frozen=True)
class _Sheet:
    """The `rows` of a table of text that go on one sheet, with the type of each column."""

    table: pa.Table
    types: list[ColumnType]
    rows: range


def write_xlsx(path: Path, tables: Mapping[str, pa.Table], progress: Progress) -> None:
    """Write each table as a sheet of its name. Rows past Excel's limit go on in further sheets."""
    sheets: dict[str, _Sheet] = {}
    for name, table in tables.items():
        texts = _as_text(table, progress)
        types = [ColumnType.of_field(field) for field in table.schema]
        for start in range(0, len(table) or 1, EXCEL_ROWS - 1):
            rows = range(start, min(start + EXCEL_ROWS - 1, len(table)))
            sheets[_sheet_name(name, sheets)] = _Sheet(texts, types, rows)

    with path.open("wb") as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for part, xml in _workbook_parts(list(sheets)).items():
            archive.writestr(part, _DECLARATION + xml)
        for number, sheet in enumerate(sheets.values(), 1):
            _write_sheet(archive, f"xl/worksheets/sheet{number}.xml", sheet, progress)


def _workbook_parts(names: list[str]) -> dict[str, str]:
    """Return the XML of every part of the archive but the sheets themselves."""
    sheet_parts = [f"worksheets/sheet{number}.xml" for number in range(1, len(names) + 1)]
    kinds = dict.fromkeys(sheet_parts, "worksheet") | {"styles.xml": "styles"}
    overrides = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_CONTENT_TYPE}.{kind}+xml"/>'
        for part, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
    )
    listed = "".join(
        f'<sheet name="{escape(name)}" sheetId="{number}" r:id="rId{number}"/>' for number, name in enumerate(names, 1)
    )
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_PACKAGE}/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
            f"<bookViews><workbookView/></bookViews><sheets>{listed}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(kinds),
        "xl/styles.xml": _STYLES,
    }


def _relationships(kinds: Mapping[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{part}"/>'
        for number, (part, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'


def _write_sheet(archive: ZipFile, part: str, sheet: _Sheet, progress: Progress) -> None:
    width = sheet.table.num_columns
    step = _CELLS_AT_ONCE // width + 1
    batches = [sheet.rows[start : start + step] for start in range(0, len(sheet.rows), step)]
    most_bytes = _MOST_XML_BYTES_A_BYTE * sheet.table.nbytes + _MOST_XML_BYTES_A_CELL * width * len(sheet.rows)

    with archive.open(part, "w", force_zip64=most_bytes > ZIP64_LIMIT) as stream:
        stream.write(_sheet_start(sheet).encode())
        for rows, xml in zip(batches, in_order(partial(_rows_xml, sheet), batches), strict=True):
            stream.write(xml)
            progress.advance(rows.stop / len(sheet.table))
        stream.write(b"</sheetData></worksheet>")


def _sheet_start(sheet: _Sheet) -> str:
    """Return a sheet's XML as far as the end of its header row."""
    names = sheet.table.column_names
    widths = ""
    for number, (name, cells) in enumerate(sheet.table.slice(sheet.rows.start, _ROWS_MEASURED).to_pydict().items(), 1):
        width = min(max(map(len, [name, *cells])) + 2, _WIDEST_COLUMN)
        widths += f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
    header = "".join(
        f'<c r="{_column_letters(place)}1" s="{Style.HEADER.value}"{content}</c>'
        for place, content in enumerate(text_contents(pa.array(names, pa.string())).to_pylist())
    )
    last_cell = f"{_column_letters(len(names) - 1)}{len(sheet.rows) + 1}"
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><dimension ref="A1:{last_cell}"/>{_FROZEN_HEADER}'
        f'<cols>{widths}</cols><sheetData><row r="1">{header}</row>'
    )


def _rows_xml(sheet: _Sheet, rows: range) -> memoryview:
    table_rows = np.arange(rows.start, rows.stop)
    # A sheet's rows are counted from 1, and the first is the header.
    numbers = pa.array(table_rows - sheet.rows.start + 2).cast(pa.string())
    cells = []
    for place, column_type in enumerate(sheet.types):
        texts = sheet.table.column(place).slice(rows.start, len(rows)).combine_chunks()
        references = pc.binary_join_element_wise(_column_letters(place), numbers, "")
        cells.append(cells_xml(texts, column_type.take(table_rows), references))
    return text_bytes(pc.binary_join_element_wise('<row r="', numbers, '">', *cells, "</row>", ""))[0]


def _column_letters(place: int) -> str:
    """Return the name of a column that is counted from 0: A to Z, then AA and so on."""
    higher, last = divmod(place, len(ascii_uppercase))
    return (_column_letters(higher - 1) if higher else "") + ascii_uppercase[last]


def _as_text(table: pa.Table, progress: Progress) -> pa.Table:
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        progress.check()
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


def _sheet_name(wanted: str, taken: Iterable[str]) -> str:
    """Return a name that Excel allows, and that no other sheet has."""
    plain = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)[:_SHEET_NAME_LENGTH].strip(" '") or "Sheet"
    used = {"history", *map(str.casefold, taken)}
    names = (plain if number == 1 else f"{plain[: _SHEET_NAME_LENGTH - 5]} ({number})" for number in count(1))
    return next(name for name in names if name.casefold() not in used)
