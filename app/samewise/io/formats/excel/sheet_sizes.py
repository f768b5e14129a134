"""Refusing a small workbook that would fill the memory, before calamine opens it.

Calamine holds every cell of a sheet's rectangle, blank or not, and a copy of each shared or repeated text.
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

_CELL_BYTES = 32
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3}\d{1,10})"[^>/]*>(?!</)')
_SHARED_TEXT = re.compile(rb' t="s"[^>]*><(?:\w+:)?v>(\d{1,9})<')
_SHARED = "xl/sharedStrings.xml"
_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<si/>")
_SHORT_TEXT = 500


def xml_blocks(
    archive: ZipFile, part: str, progress: Progress, tag_end: bytes = b"row>"
) -> Iterator[bytes]:
    """Cut after a tag, so that no cell is split."""
    rest = b""
    with archive.open(part) as stream:
        while block := stream.read(1 << 22):
            progress.check()
            block = rest + block
            end = found + len(tag_end) if (found := block.rfind(tag_end)) >= 0 else len(block)
            yield block[:end]
            rest = block[end:]
    yield rest


class SheetSizes:
    """Checks the sheets of an xlsx archive."""

    def __init__(self, archive: ZipFile, most_cells: int, progress: Progress) -> None:
        self._archive, self._most_cells, self._progress = archive, most_cells, progress
        blocks = (
            xml_blocks(archive, _SHARED, progress, b"si>") if _SHARED in archive.namelist() else ()
        )
        self._text_sizes = np.fromiter(
            (len(text) for block in blocks for text in _TEXT_END.split(block)[:-1]), int
        )

    def check(self, part: str) -> None:
        height = width = text = 0
        has_long_texts = self._text_sizes.max(initial=0) > _SHORT_TEXT
        for block in xml_blocks(self._archive, part, self._progress):
            if places := _FILLED_CELL.findall(block):
                cells = pa.array(places, pa.string())
                height = max(
                    height,
                    pc.max(pc.ascii_ltrim(cells, string.ascii_uppercase).cast(pa.int64())).as_py(),
                )
                width = max(
                    width,
                    *map(column_number, pc.ascii_rtrim(cells, string.digits).unique().to_pylist()),
                )
            if has_long_texts:
                text += int(
                    self._text_sizes.take(
                        list(map(int, _SHARED_TEXT.findall(block))), mode="clip"
                    ).sum()
                )
            _check(height, width, text, self._most_cells)


def column_number(letters: str) -> int:
    """Return the number of a column such as "AB", counted from 1."""
    return sum(
        26**place * (ord(letter) - ord("A") + 1) for place, letter in enumerate(reversed(letters))
    )


def check_open_document(archive: ZipFile, most_cells: int, progress: Progress) -> None:
    sizes = _OpenDocumentSizes(most_cells)
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = sizes.start, sizes.text
    try:
        for block in xml_blocks(archive, "content.xml", progress):
            parser.Parse(block)
    except expat.ExpatError as error:
        raise ValueError from error
    sizes.check()


class _OpenDocumentSizes:
    """All its sheets are loaded at once. Blank cells and rows count only where a filled one follows them."""

    def __init__(self, most_cells: int) -> None:
        self._most_cells = most_cells
        self._row = self._column = self._height = self._width = self._held = 0
        self._rows = self._copies = 1

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name in ("table:table-cell", "table:covered-table-cell"):
            columns = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self._column += columns
            self._copies = self._rows * columns
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._height, self._width = self._row, max(self._width, self._column)
                self.text(
                    attributes.get("office:string-value", "") + attributes.get("table:formula", "")
                )
        elif name == "table:table-row":
            self.check()
            self._rows = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row, self._column = self._row + self._rows, 0
        elif name == "text:s":
            self._held += self._copies * abs(int(attributes.get("text:c", 1)))
        elif name == "table:table":
            self.check()
            self._held += _CELL_BYTES * self._height * self._width
            self._row = self._height = self._width = 0

    def text(self, text: str) -> None:
        if text.strip():
            self._held += self._copies * (len(text) + _CELL_BYTES)

    def check(self) -> None:
        _check(self._height, self._width, self._held, self._most_cells)


def _check(height: int, width: int, other_bytes: int, most_cells: int) -> None:
    if height * width > most_cells:
        raise TooLargeError(
            f"A sheet reaches row {height:,} and column {width:,}, which is far more than a file of its size can fill. "
            "Delete the stray cells (Ctrl+End finds the last), or save it as CSV."
        )
    if height * width + other_bytes // _CELL_BYTES > most_cells:
        raise TooLargeError(
            "Its cells repeat far more text than a file of its size can hold. Save it as CSV."
        )
