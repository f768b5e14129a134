"""Reading a sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from samewise.core.column_types import Family
from samewise.core.errors import TooLargeError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.cells import blank_rows, cell_text
from samewise.io.detect.layout import TOP_ROWS, filled, find_header, known_headers, named
from samewise.io.formats.excel.padded_numbers import PaddedCells, padded, padded_cells
from samewise.io.formats.excel.sheet_sizes import SheetSizes, check_open_document, xml_blocks
from samewise.io.limits import MAX_CELLS, check_columns, most_cells, most_unpacked_bytes
from samewise.io.reading import Preview, ReadOptions, UnreadableError, cancellable
from samewise.io.typed_sources import joined, source_of_cells

_CELLS_AT_ONCE = 1 << 16
_COVER_ROWS = 30
_OTHER_DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
}
_UNWORKED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_SHORT_INTEGER = r"^-?\d{1,15}$"
_Loaded = tuple[calamine.CalamineSheet, tuple[str, ...], dict[int, list[int]]]


def read_workbook(
    path: Path, options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    try:
        loaded, paddings = cancellable(
            lambda: _checked_load(path, options.sheet, progress, rows), progress
        )
    except calamine.PasswordError:
        raise UnreadableError("is protected by a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        if "limit exceeded" in str(error):
            raise TooLargeError(
                "The sheet spans more than 100 million cells. Delete the stray ones."
            ) from None
        raise ValueError from error
    sheet, names, merges = loaded
    check_columns(sheet.width)
    lines = _rows(sheet, merges, paddings)
    top = _top(lines, options.header_row or 0)
    texts = {number: list(map(cell_text, row)) for number, row in enumerate(top, 1)}
    header_row = find_header(texts) if options.header_row is None else options.header_row
    if header_row and header_row not in texts:
        raise UnreadableError(f"has no row {header_row} in that sheet. Choose another header row.")
    parts = _parts(chain(top[header_row:], lines), sheet, progress, rows)
    source = _with_integers(named(joined(path.stem, parts), texts.get(header_row, [])))
    return Preview(source, ReadOptions(sheet=sheet.name, header_row=header_row), names)


def _checked_load(
    path: Path, wanted: str | None, progress: Progress, rows: int | None
) -> tuple[_Loaded, PaddedCells]:
    if not zipfile.is_zipfile(path):
        return _load(path, wanted, lambda _: None), {}
    with zipfile.ZipFile(path) as archive:
        size = path.stat().st_size
        if sum(part.file_size for part in archive.infolist()) > (most := most_unpacked_bytes(size)):
            raise TooLargeError(
                f"The workbook unpacks to more than {most >> 20:,} MB. Save it as CSV."
            )
        parts, cells = _sheet_parts(archive), most_cells(size)
        if cells < MAX_CELLS and "content.xml" in archive.namelist():
            check_open_document(archive, cells, progress)
        sizes = SheetSizes(archive, cells, progress) if cells < MAX_CELLS else None
        loaded = _load(
            path, wanted, lambda name: sizes.check(parts[name]) if sizes and name in parts else None
        )
        part = parts.get(loaded[0].name)
        if not part:
            return loaded, {}
        if rows is None:
            _check_formulas(archive, part, progress)
        return loaded, padded_cells(archive, part, progress)


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where an xlsx archive keeps each sheet."""
    names = set(archive.namelist())
    if "Index/Document.iwa" in names:
        raise UnreadableError(
            "is an Apple Numbers or Pages document. Export it from there as Excel or CSV."
        )
    if names.isdisjoint({"[Content_Types].xml", "content.xml"}):
        raise UnreadableError(
            "is an archive, not a table. Unpack it and choose a file from inside it."
        )
    for part, kind in _OTHER_DOCUMENTS.items():
        if part in names:
            raise UnreadableError(
                f"is not a table that can be read: it is {kind}. Copy its table into a spreadsheet."
            )
    if not names >= {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"}:
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links
    }
    return {
        sheet.get("name", ""): targets[link]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and targets.get(link) in names
    }


def _check_formulas(archive: zipfile.ZipFile, part: str, progress: Progress) -> None:
    """Some programs save a formula without its result, which would be read as a blank."""
    for block in xml_blocks(archive, part, progress):
        for found in _UNWORKED_FORMULA.finditer(block):
            cell = block[block.rfind(b"<c ", 0, found.start()) : found.start()]
            if cell and b't="str"' not in cell:
                raise UnreadableError(
                    "has formulas with no saved result. Open it in a spreadsheet and save it."
                )


def _load(path: Path, wanted: str | None, check_size: Callable[[str], None]) -> _Loaded:
    """The sheet; the names of all sheets; and for each row, the columns where a merged cell goes on from above."""
    # Given a path, calamine would trust its suffix.
    content = path.read_bytes()
    with calamine.load_workbook(io.BytesIO(content)) as book:
        is_ods = b"opendocument" in content[:200] or path.suffix.lower() == ".ods"
        sheets = [
            about for about in book.sheets_metadata if about.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        names = tuple(about.name for about in sheets)
        if wanted is not None and wanted not in names:
            raise UnreadableError(f'has no sheet "{wanted}". Its sheets are: {", ".join(names)}.')
        visible = [
            about.name for about in sheets if about.visible == calamine.SheetVisibleEnum.Visible
        ]
        choices = [wanted] if wanted is not None else visible or names

        def read(name: str) -> calamine.CalamineSheet:
            check_size(name)
            return book.get_sheet_by_name(name, load_merged_cells=not is_ods)

        sheet = _first_table(map(read, choices))
    merges: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in [] if is_ods else sheet.merged_cell_ranges:
        for row in (
            range(top + 1, min(bottom, sheet.total_height) + 1) if left <= sheet.total_width else ()
        ):
            merges.setdefault(row, []).append(left)
    return sheet, names, merges


def _first_table(sheets: Iterator[calamine.CalamineSheet]) -> calamine.CalamineSheet:
    """Passes over empty sheets, and short cover sheets that name no contact details."""
    covers = []
    for sheet in filter(lambda sheet: sheet.height, sheets):
        if sheet.height > _COVER_ROWS or any(
            known_headers(list(map(cell_text, row))) > 1 for row in sheet.to_python()
        ):
            return sheet
        covers.append(sheet)
    if not covers:
        raise UnreadableError(
            "has no rows in the sheet that was read. Choose another sheet or file."
        )
    return max(covers, key=lambda sheet: sheet.height * sheet.width)


def _rows(
    sheet: calamine.CalamineSheet, merges: dict[int, list[int]], paddings: PaddedCells
) -> Iterator[list[Any]]:
    """From the sheet's first row and its first column in use. A merged cell serves each row that it spans."""
    left = sheet.start[1] if sheet.start else 0
    above: list[Any] = []
    lines: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(lines):
        row = row[-sheet.width :]
        for column, pattern in paddings.get(number, ()):
            if 0 <= column - left < len(row):
                row[column - left] = padded(row[column - left], pattern)
        if number in merges and any(cell != "" for cell in row):
            for place in (
                column - left for column in merges[number] if 0 <= column - left < len(row)
            ):
                row[place] = above[place]
        if merges and (not above or any(cell != "" for cell in row)):
            above = row
        yield row


def _top(lines: Iterator[list[Any]], header_row: int) -> list[list[Any]]:
    top, wanted = [], TOP_ROWS + header_row
    for row in islice(lines, 100 * TOP_ROWS + header_row):
        top.append(row)
        wanted -= bool(filled(list(map(cell_text, row))))
        if not wanted:
            break
    return top


def _parts(
    lines: Iterator[list[Any]], sheet: calamine.CalamineSheet, progress: Progress, rows: int | None
) -> list[Source]:
    """Return the rows that are not blank, in parts whose columns are named by their places."""
    names = [str(place) for place in range(sheet.width)]
    parts = [source_of_cells(names, [])]
    count = 0
    while (rows is None or count < rows) and (
        cells := list(islice(lines, _CELLS_AT_ONCE // sheet.width))
    ):
        part = source_of_cells(names, cells)
        blank = blank_rows(part.table)
        parts.append(part.take(np.flatnonzero(~blank)) if blank.any() else part)
        count += len(parts[-1])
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
                types[name] = replace(
                    column_type, types=column_type.types - {pa.float64()} | {pa.int64()}
                )
    return replace(source, types=types)
