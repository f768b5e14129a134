"""CSV, TSV and other delimited text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from samewise.io.formats.file_format import FileFormat, ReadRequest, WriteRequest

if TYPE_CHECKING:
    from samewise.io.reading import Preview

_OUTPUT_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


def _read(request: ReadRequest) -> Preview:
    from samewise.io.formats.delimited.reading import read_delimited

    return read_delimited(request.path, request.options, request.progress, request.rows)


def _write(request: WriteRequest) -> None:
    from samewise.io.formats.delimited.writing import write_delimited

    separator = _OUTPUT_SEPARATORS[request.suffix]
    write_delimited(request.path, request.table, separator, request.exact, request.progress)


FORMAT = FileFormat(
    name="CSV",
    # Many programs give the suffix .xls to tab-separated text.
    suffixes=(".csv", ".tsv", ".txt", ".xls"),
    read=_read,
    write=_write,
    output_suffixes=tuple(_OUTPUT_SEPARATORS),
)
