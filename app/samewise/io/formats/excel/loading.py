"""Opening a workbook safely, and choosing the sheet that holds its table."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree

import python_calamine as calamine

from samewise.core.errors import TooLargeError
from samewise.core.progress import Progress
from samewise.io.cells import cell_text
from samewise.io.detect.layout import known_headers
from samewise.io.formats.excel.padded_numbers import PaddedCells, padded_cells
from samewise.io.formats.excel.sheet_sizes import SheetSizes, check_open_document, xml_blocks
from samewise.io.limits import MAX_CELLS, most_cells, most_unpacked_bytes
from samewise.io.reading import UnreadableError

_COVER_ROWS = 30
_BYTES_THAT_NAME_THE_FORMAT = 200
_OTHER_DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
}
_WORKBOOK = "xl/workbook.xml"
_WORKBOOK_LINKS = "xl/_rels/workbook.xml.rels"
_FORMULA_WITHOUT_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


@dataclass(frozen=True)
class LoadedSheet:
    """One sheet, with the names of all the workbook's sheets.

    `merged_from_above` gives, for each row, the columns in which a merged cell goes on from above.
    """

    sheet: calamine.CalamineSheet
    sheet_names: tuple[str, ...]
    merged_from_above: dict[int, list[int]]
    padded_cells: PaddedCells = field(default_factory=dict)


def load_sheet(path: Path, wanted: str | None, progress: Progress, *, whole: bool) -> LoadedSheet:
    """Return the wanted sheet, or else the first with a table. Refuse one too large to hold.

    If the `whole` sheet is to be read, every formula in it must have a saved result.
    """
    if not zipfile.is_zipfile(path):
        return _load(path, wanted, check_size=lambda _: None)

    with zipfile.ZipFile(path) as archive:
        file_bytes = path.stat().st_size
        _check_archive(archive, file_bytes)
        parts = _sheet_parts(archive)

        # For a large file, calamine's own limit on cells is enough.
        sizes = None
        cell_limit = most_cells(file_bytes)
        if cell_limit < MAX_CELLS:
            if "content.xml" in archive.namelist():
                check_open_document(archive, cell_limit, progress)
            sizes = SheetSizes(archive, cell_limit, progress)

        def check_size(name: str) -> None:
            if sizes and name in parts:
                sizes.check(parts[name])

        loaded = _load(path, wanted, check_size)
        part = parts.get(loaded.sheet.name)
        if not part:
            return loaded
        if whole:
            _check_formulas(archive, part, progress)
        return replace(loaded, padded_cells=padded_cells(archive, part, progress))


def _check_archive(archive: zipfile.ZipFile, file_bytes: int) -> None:
    """Refuse an archive that unpacks to too much, or that is no workbook."""
    most = most_unpacked_bytes(file_bytes)
    if sum(part.file_size for part in archive.infolist()) > most:
        raise TooLargeError(f"The workbook unpacks to more than {most >> 20:,} MB. Save it as CSV.")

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


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the part of an xlsx archive that holds each sheet, by the sheet's name."""
    names = set(archive.namelist())
    if not names >= {_WORKBOOK, _WORKBOOK_LINKS}:
        return {}

    targets = {}
    for link in ElementTree.fromstring(archive.read(_WORKBOOK_LINKS)):
        targets[link.get("Id")] = "xl/" + link.get("Target", "").removeprefix("/xl/")

    parts = {}
    for sheet in ElementTree.fromstring(archive.read(_WORKBOOK)).iterfind(".//{*}sheet"):
        for attribute, link_id in sheet.items():
            if attribute.endswith("}id") and targets.get(link_id) in names:
                parts[sheet.get("name", "")] = targets[link_id]
    return parts


def _check_formulas(archive: zipfile.ZipFile, part: str, progress: Progress) -> None:
    """Refuse a formula that was saved without its result, since it would be read as a blank."""
    for block in xml_blocks(archive, part, progress):
        for found in _FORMULA_WITHOUT_RESULT.finditer(block):
            cell = block[block.rfind(b"<c ", 0, found.start()) : found.start()]
            # The result of a formula that gives text may really be empty.
            if cell and b't="str"' not in cell:
                raise UnreadableError(
                    "has formulas with no saved result. Open it in a spreadsheet and save it."
                )


def _load(path: Path, wanted: str | None, check_size: Callable[[str], None]) -> LoadedSheet:
    # Given a path, calamine would trust its suffix.
    content = path.read_bytes()
    names_open_document = b"opendocument" in content[:_BYTES_THAT_NAME_THE_FORMAT]
    is_ods = names_open_document or path.suffix.lower() == ".ods"

    with calamine.load_workbook(io.BytesIO(content)) as book:
        names = []
        visible = []
        for metadata in book.sheets_metadata:
            if metadata.typ == calamine.SheetTypeEnum.WorkSheet:
                names.append(metadata.name)
                if metadata.visible == calamine.SheetVisibleEnum.Visible:
                    visible.append(metadata.name)

        if wanted is None:
            choices = visible or names
        elif wanted in names:
            choices = [wanted]
        else:
            raise UnreadableError(f'has no sheet "{wanted}". Its sheets are: {", ".join(names)}.')

        def read(name: str) -> calamine.CalamineSheet:
            check_size(name)
            return book.get_sheet_by_name(name, load_merged_cells=not is_ods)

        sheet = _first_table(map(read, choices))

    merged = {} if is_ods else _merged_from_above(sheet)
    return LoadedSheet(sheet, tuple(names), merged)


def _merged_from_above(sheet: calamine.CalamineSheet) -> dict[int, list[int]]:
    columns_by_row: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if left <= sheet.total_width:
            for row in range(top + 1, min(bottom, sheet.total_height) + 1):
                columns_by_row.setdefault(row, []).append(left)
    return columns_by_row


def _first_table(sheets: Iterator[calamine.CalamineSheet]) -> calamine.CalamineSheet:
    """Return the first sheet that is neither empty nor a short cover without contact details."""
    covers = []
    for sheet in sheets:
        if not sheet.height:
            continue
        if sheet.height > _COVER_ROWS or _has_known_headers(sheet):
            return sheet
        covers.append(sheet)

    if not covers:
        raise UnreadableError(
            "has no rows in the sheet that was read. Choose another sheet or file."
        )
    return max(covers, key=lambda sheet: sheet.height * sheet.width)


def _has_known_headers(sheet: calamine.CalamineSheet) -> bool:
    return any(known_headers(list(map(cell_text, row))) > 1 for row in sheet.to_python())
