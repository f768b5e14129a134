"""Refusing a small workbook that would fill the memory, before calamine opens it.

Calamine holds every cell of a sheet's rectangle, blank or not, and a copy of each shared or
repeated text.
"""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.errors import TooLargeError
from samewise.core.progress import Progress

_BLOCK_BYTES = 1 << 22
_CELL_BYTES = 32
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3}\d{1,10})"[^>/]*>(?!</)')
_SHARED_TEXT = re.compile(rb' t="s"[^>]*><(?:\w+:)?v>(\d{1,9})<')
_SHARED = "xl/sharedStrings.xml"
_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<si/>")
_SHORT_TEXT = 500


def xml_blocks(
    archive: ZipFile, part: str, progress: Progress, tag_end: bytes = b"row>"
) -> Iterator[bytes]:
    """Yield a part of an archive in blocks that end after a tag, so that no cell is split."""
    rest = b""
    with archive.open(part) as stream:
        while block := stream.read(_BLOCK_BYTES):
            progress.check()
            block = rest + block
            last_tag = block.rfind(tag_end)
            end = last_tag + len(tag_end) if last_tag >= 0 else len(block)
            yield block[:end]
            rest = block[end:]
    yield rest


class SheetSizes:
    """Checks the sheets of an xlsx archive."""

    def __init__(self, archive: ZipFile, most_cells: int, progress: Progress) -> None:
        self._archive = archive
        self._most_cells = most_cells
        self._progress = progress
        self._text_sizes = np.fromiter(self._shared_text_sizes(), int)

    def _shared_text_sizes(self) -> Iterator[int]:
        if _SHARED in self._archive.namelist():
            for block in xml_blocks(self._archive, _SHARED, self._progress, b"si>"):
                yield from map(len, _TEXT_END.split(block)[:-1])

    def check(self, part: str) -> None:
        """Refuse the sheet in this part of the archive if it is too large to hold."""
        height = 0
        width = 0
        text_bytes = 0
        has_long_texts = self._text_sizes.max(initial=0) > _SHORT_TEXT
        for block in xml_blocks(self._archive, part, self._progress):
            references = pa.array(_FILLED_CELL.findall(block), pa.string())
            if len(references):
                # A reference such as AB12 is a column's letters and then a row's number.
                rows = pc.ascii_ltrim(references, string.ascii_uppercase).cast(pa.int64())
                columns = pc.ascii_rtrim(references, string.digits).unique().to_pylist()
                height = max(height, pc.max(rows).as_py())
                width = max(width, *map(column_number, columns))
            if has_long_texts:
                texts_used = list(map(int, _SHARED_TEXT.findall(block)))
                text_bytes += int(self._text_sizes.take(texts_used, mode="clip").sum())
            _check(height, width, text_bytes, self._most_cells)


def column_number(letters: str) -> int:
    """Return the number of a column such as "AB", counted from 1."""
    number = 0
    for letter in letters:
        number = number * len(string.ascii_uppercase) + ord(letter) - ord("A") + 1
    return number


def check_open_document(archive: ZipFile, most_cells: int, progress: Progress) -> None:
    """Refuse an OpenDocument workbook that would need more memory than so many cells."""
    sizes = _OpenDocumentSizes(most_cells)
    parser = expat.ParserCreate()
    parser.StartElementHandler = sizes.start
    parser.CharacterDataHandler = sizes.text
    try:
        for block in xml_blocks(archive, "content.xml", progress):
            parser.Parse(block)
    except expat.ExpatError as error:
        raise ValueError from error
    sizes.check()


class _OpenDocumentSizes:
    """Adds up the size of a workbook from its XML, since all its sheets are loaded at once.

    Blank cells and rows count only where a filled one follows them.
    """

    def __init__(self, most_cells: int) -> None:
        self._most_cells = most_cells
        self._row = 0
        self._column = 0
        self._height = 0
        self._width = 0
        self._bytes = 0
        # One element may stand for many rows, and one cell for many columns of each.
        self._row_repeats = 1
        self._cell_repeats = 1

    def start(self, name: str, attributes: dict[str, str]) -> None:
        """Count an element as it starts."""
        if name in ("table:table-cell", "table:covered-table-cell"):
            self._start_cell(attributes)
        elif name == "table:table-row":
            self.check()
            self._row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row += self._row_repeats
            self._column = 0
        elif name == "text:s":
            spaces = abs(int(attributes.get("text:c", 1)))
            self._bytes += self._cell_repeats * spaces
        elif name == "table:table":
            self.check()
            self._bytes += _CELL_BYTES * self._height * self._width
            self._row = 0
            self._height = 0
            self._width = 0

    def _start_cell(self, attributes: dict[str, str]) -> None:
        columns = abs(int(attributes.get("table:number-columns-repeated", 1)))
        self._column += columns
        self._cell_repeats = self._row_repeats * columns

        is_filled = any(key.startswith("office:") or key == "table:formula" for key in attributes)
        if is_filled:
            self._height = self._row
            self._width = max(self._width, self._column)
            value = attributes.get("office:string-value", "")
            self.text(value + attributes.get("table:formula", ""))

    def text(self, text: str) -> None:
        """Count some text of the current cell."""
        if text.strip():
            self._bytes += self._cell_repeats * (len(text) + _CELL_BYTES)

    def check(self) -> None:
        """Refuse the workbook if what has been counted is too much."""
        _check(self._height, self._width, self._bytes, self._most_cells)


def _check(height: int, width: int, other_bytes: int, most_cells: int) -> None:
    """Refuse a sheet whose rectangle, or that and its texts together, exceed the limit."""
    if height * width > most_cells:
        raise TooLargeError(
            f"A sheet reaches row {height:,} and column {width:,}, "
            "which is far more than a file of its size can fill. "
            "Delete the stray cells (Ctrl+End finds the last), or save it as CSV."
        )
    if height * width + other_bytes // _CELL_BYTES > most_cells:
        raise TooLargeError(
            "Its cells repeat far more text than a file of its size can hold. Save it as CSV."
        )
