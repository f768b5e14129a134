"""The tables and files that a caller gives, as the sources of a job."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.io.cells import flattened
from samewise.io.reading import ReadOptions
from samewise.io.typed_sources import joined, source_of_table
from samewise.jobs.model import JobSource, MemorySource
from samewise.python_api.arguments import checked
from samewise.python_api.pandas_frames import frame_as_arrow

FilePath: TypeAlias = str | os.PathLike[str]


class ArrowStream(Protocol):
    """A table that can hand itself to Arrow, as those of pandas, Polars, Arrow and DuckDB can."""

    def __arrow_c_stream__(self) -> object: ...


@dataclass(frozen=True)
class File:
    """A file, with how to read it. Whatever is left as None is detected.

    `header_row` is counted from 1, and 0 means that the file has no header.
    """

    path: FilePath
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None


Table: TypeAlias = FilePath | File | ArrowStream
Tables: TypeAlias = Table | Sequence[Table] | Mapping[str, Table]


class OriginalColumn(NamedTuple):
    """A column of a caller's table, and the same column as the text that is matched."""

    values: pa.ChunkedArray
    texts: pa.ChunkedArray


@dataclass(frozen=True)
class Input:
    """A source of a job. `original` is the caller's own table in Arrow, or None for a file."""

    job_source: JobSource
    original: pa.Table | None = None
    columns: Mapping[str, OriginalColumn] = field(default_factory=dict)
    """The original's columns, by the names that they have in exports."""


def inputs_of(tables: Tables) -> list[Input]:
    """Return an input for one table or file, or one for each in a list or a dict of them."""
    if isinstance(tables, Mapping):
        inputs = [_named_input(table, str(name)) for name, table in tables.items()]
    elif isinstance(tables, list | tuple):
        inputs = [input_of(table) for table in tables]
    else:
        inputs = [input_of(tables)]

    if not inputs:
        raise SamewiseError(f"The {type(tables).__name__} is empty. Give a table or a file.")
    return inputs


def input_of(table: object, name: str = "table") -> Input:
    """Return the input for a table, which is given this name, or for a file, which has its own."""
    if isinstance(table, str | os.PathLike):
        table = File(table)
    if isinstance(table, File):
        return Input(_file_source(**vars(table)))

    original = _as_arrow(table)
    if not original.num_columns:
        raise SamewiseError("The table has no columns.")

    source = joined(name, [source_of_table(original)])
    columns = map(OriginalColumn, flattened(original).columns, source.table.columns)
    columns_by_name = dict(zip(source.table.column_names, columns, strict=True))
    return Input(MemorySource(source=source), original, columns_by_name)


def _named_input(table: object, name: str) -> Input:
    given = input_of(table, name)
    return replace(given, job_source=replace(given.job_source, name=name))


@checked
def _file_source(
    path: FilePath,
    sheet: str | None,
    separator: str | None,
    encoding: str | None,
    header_row: int | None,
) -> JobSource:
    options = ReadOptions(sheet, separator, encoding, header_row)
    return JobSource(file=str(absolute_path(path)), options=options)


def rows_to_add(table: object) -> Source:
    """Return the rows of a pandas, Polars or Arrow table as text."""
    if not hasattr(table, "__arrow_c_stream__") and not hasattr(table, "columns"):
        raise SamewiseError(
            f"A {type(table).__name__} cannot be added. "
            "Give one row as a dict or a pandas Series, or a pandas, Polars or Arrow table."
        )
    return replace(source_of_table(_as_arrow(table)), name="table")


def absolute_path(path: FilePath) -> Path:
    """Return a path that still means the same file after a change of the working folder."""
    return Path(path).expanduser().absolute()


def stacked_originals(inputs: Sequence[Input]) -> pa.Table | None:
    """Return the caller's tables as one, or None if one is a file or their types do not agree."""
    originals = [given.original for given in inputs]
    if any(original is None for original in originals):
        return None
    if len(originals) == 1:
        return originals[0]
    try:
        return pa.concat_tables(originals, promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError):
        return None


def take_or_null(column: pa.ChunkedArray, rows: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    """Return a column's values at some rows, with a null wherever the row is null."""
    if pa.types.is_string_view(column.type):
        # Arrow cannot take from string views.
        return column.cast(pa.large_string()).take(rows).cast(column.type)
    return column.take(rows)


def _as_arrow(table: Any) -> pa.Table:
    # A caller who has a data frame has imported its library, so neither is imported here.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(table, pandas.DataFrame):
        return frame_as_arrow(table)
    polars = sys.modules.get("polars")
    if polars and isinstance(table, polars.DataFrame):
        return table.to_arrow()
    if hasattr(table, "__arrow_c_stream__"):
        try:
            return pa.table(table)
        except pa.ArrowInvalid:
            # A single column offers a stream too.
            pass
    raise SamewiseError(
        f"A {type(table).__name__} cannot be matched. "
        "Give the path of a file, or a pandas, Polars or Arrow table."
    )
