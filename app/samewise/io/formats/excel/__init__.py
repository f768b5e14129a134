"""Excel and OpenDocument workbooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from samewise.io.formats.file_format import FileFormat, ReadRequest, WriteRequest

if TYPE_CHECKING:
    from samewise.io.reading import Preview

_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def _read(request: ReadRequest) -> Preview:
    from samewise.io.formats.excel.reading import read_workbook

    return read_workbook(request.path, request.options, request.progress, request.rows)


def _write(request: WriteRequest) -> None:
    from samewise.io.formats.excel.writing import write_xlsx

    write_xlsx(request.path, request.tables, request.progress)


FORMAT = FileFormat(
    name="Excel",
    suffixes=(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    signatures=(_ZIP_SIGNATURE, _XLS_SIGNATURE),
    read=_read,
    write=_write,
    output_suffixes=(".xlsx",),
    has_sheets=True,
)
