"""The tables and files that a caller gives, as the sources of a job."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.io.cells import cell_text
from samewise.io.reading import ReadOptions
from samewise.io.typed_sources import joined, source_of_table
from samewise.jobs.model import JobSource, MemorySource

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
Tables: TypeAlias = Table | Sequence[Table]


@dataclass(frozen=True)
class Input:
    """A source of a job. `original` is the caller's own table in Arrow, or None for a file."""

    job_source: JobSource
    original: pa.Table | None = None


def inputs_of(tables: Tables) -> list[Input]:
    """Return an input for one table or file, or one for each of a list of them."""
    if not isinstance(tables, list | tuple):
        return [input_of(tables)]
    if not tables:
        raise SamewiseError("The list of tables is empty. Give at least one table or file.")
    return [input_of(table) for table in tables]


def input_of(table: object, name: str = "table") -> Input:
    """Return the input for a table, which is given this name, or for a file, which has its own."""
    if isinstance(table, str | os.PathLike):
        table = File(table)
    if isinstance(table, File):
        options = ReadOptions(table.sheet, table.separator, table.encoding, table.header_row)
        return Input(JobSource(file=str(absolute_path(table.path)), options=options))

    original = _as_arrow(table)
    if not original.num_columns:
        raise SamewiseError("The table has no columns.")
    return Input(MemorySource(source=joined(name, [source_of_table(original)])), original)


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


def take_or_null(column: pa.ChunkedArray, rows: pa.Array) -> pa.ChunkedArray:
    """Return a column's values at some rows, with a null wherever the row is null."""
    if pa.types.is_string_view(column.type):
        # Arrow cannot take from string views.
        return column.cast(pa.large_string()).take(rows).cast(column.type)
    return column.take(rows)


def value_text(value: object) -> str:
    """Return one value as the text that it would have in a table. A missing value is blank."""
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return ""
    if isinstance(value, pa.Scalar):
        value = value.as_py()
    elif isinstance(value, np.number | np.bool_):
        value = value.item()
    return cell_text(value)


def _as_arrow(table: Any) -> pa.Table:
    # A caller who has a data frame has imported its library, so neither is imported here.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(table, pandas.DataFrame):
        return _pandas_as_arrow(table)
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


def _pandas_as_arrow(frame: Any) -> pa.Table:
    """Return a data frame's columns without its index. NaN becomes null."""
    columns = []
    for _, series in frame.items():
        try:
            columns.append(pa.array(series, from_pandas=True))
        except (pa.ArrowException, OverflowError):
            # An Arrow column has one type, so one that mixes numbers and text becomes text.
            texts = series.map(value_text).tolist()
            columns.append(pa.array(texts, pa.string(), mask=series.isna().to_numpy()))
    return pa.Table.from_arrays(columns, [str(name) for name in frame.columns])
