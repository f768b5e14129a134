"""Parquet files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from samewise.io.formats.file_format import FileFormat, ReadRequest, WriteRequest

if TYPE_CHECKING:
    from samewise.io.reading import Preview


def _read(request: ReadRequest) -> Preview:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    from samewise.io.limits import check_columns
    from samewise.io.reading import CHUNK_ROWS, Preview, ReadOptions
    from samewise.io.typed_sources import joined, source_of_table

    with request.path.open("rb") as stream, ParquetFile(stream) as file:
        check_columns(file.metadata.num_columns)
        # The empty first part gives a file without rows its columns.
        parts = [source_of_table(file.schema_arrow.empty_table())]
        for batch in file.iter_batches(request.rows or CHUNK_ROWS):
            parts.append(source_of_table(pa.Table.from_batches([batch])))
            request.progress.advance(sum(map(len, parts)) / file.metadata.num_rows)
            if request.rows is not None:
                break
    return Preview(joined(request.path.stem, parts), ReadOptions())


def _write(request: WriteRequest) -> None:
    from pyarrow.parquet import ParquetWriter

    from samewise.io.reading import batches
    from samewise.io.typed_values import with_types

    table = with_types(request.table)
    with request.path.open("wb") as file, ParquetWriter(file, table.schema) as writer:
        for batch in batches(table, request.progress):
            writer.write_batch(batch)


FORMAT = FileFormat(
    name="Parquet",
    suffixes=(".parquet",),
    signatures=(b"PAR1",),
    read=_read,
    write=_write,
    output_suffixes=(".parquet",),
)
