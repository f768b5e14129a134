"""Number cells of an xlsx sheet that are shown with leading zeros, such as ZIP codes and phones.

Calamine gives no display formats, so they are looked up in the workbook's own XML.
"""

from __future__ import annotations

import re
from typing import TypeAlias
from xml.etree import ElementTree
from zipfile import ZipFile

from samewise.core.progress import Progress
from samewise.io.formats.excel.sheet_sizes import column_number, xml_blocks

PaddedCells: TypeAlias = dict[int, list[tuple[int, str]]]
"""For each row, the column and the display format of its padded cells. Both are counted from 0."""

_STYLES = "xl/styles.xml"
_DECORATION = re.compile(r'\[\$-\w+\]|["\\]')
_DIGITS_AND_MARKS = r"\(?0[0# ()-]*[0#]"
_PADDING_FORMAT = re.compile(
    rf"(?:\[<=(?P<limit>\d+)\](?P<short>{_DIGITS_AND_MARKS});)?"
    rf"(?P<usual>{_DIGITS_AND_MARKS})(?:;@)?"
)
_REFERENCE = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"')


def padded_cells(archive: ZipFile, part: str, progress: Progress) -> PaddedCells:
    """Return the cells of a sheet that have a format such as 00000."""
    formats = _padding_styles(archive)
    cells: PaddedCells = {}
    if not formats:
        return cells
    styled_cell = re.compile(rb'<(?:\w+:)?c\b[^>]*? s="(%b)"[^>]*(?<!/)>' % b"|".join(formats))
    for block in xml_blocks(archive, part, progress):
        for cell in styled_cell.finditer(block):
            reference = _REFERENCE.search(cell[0])
            if reference:
                row = int(reference[2]) - 1
                column = column_number(reference[1].decode()) - 1
                cells.setdefault(row, []).append((column, formats[cell[1]]))
    return cells


def _padding_styles(archive: ZipFile) -> dict[bytes, str]:
    """Return the display format of each style that pads with zeros, by the style's number."""
    if _STYLES not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read(_STYLES))
    codes = {
        element.get("numFmtId"): _DECORATION.sub("", element.get("formatCode", ""))
        for element in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    formats = [
        codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf")
    ]
    return {
        b"%d" % number: code
        for number, code in enumerate(formats)
        if _PADDING_FORMAT.fullmatch(code)
    }


def padded(value: object, display_format: str) -> object:
    """Return a whole number as it is shown if that starts with a zero, or else the value."""
    parts = _PADDING_FORMAT.fullmatch(display_format)
    if not parts or not isinstance(value, float) or not value.is_integer() or value < 0:
        return value
    pattern = parts["usual"]
    if parts["limit"] and value <= int(parts["limit"]):
        pattern = parts["short"]

    # The digits fill the pattern from the right. A 0 that is left over is shown, and a # is not.
    digits = list(str(int(value)))
    shown = []
    for mark in reversed(pattern):
        if mark in "0#" and digits:
            shown.append(digits.pop())
        elif mark != "#":
            shown.append(mark)
    text = "".join(reversed(shown))
    if digits or not text.lstrip("(").startswith("0"):
        return value
    return text
