"""Data frames as Arrow tables, and the metadata that brings their types back in `to_pandas`."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import pyarrow as pa

from samewise.python_api.values import any_value_text


class PandasType(NamedTuple):
    """The name of a column's dtype in pandas, and the type that the column has in Arrow."""

    dtype: str
    arrow_type: pa.DataType


def frame_as_arrow(frame: Any) -> pa.Table:
    """Return a pandas data frame's columns without its index. NaN becomes null."""
    names = [str(name) for name in frame.columns]
    columns = []
    dtypes = {}
    for name, (_, series) in zip(names, frame.items(), strict=True):
        try:
            columns.append(_series_as_arrow(series))
        except (pa.ArrowException, OverflowError):
            # An Arrow column has one type, so one that mixes numbers and text becomes text.
            texts = [any_value_text(value) for value in series]
            columns.append(pa.array(texts, pa.string(), mask=series.isna().to_numpy()))
            continue
        if _is_restorable(series.dtype):
            dtypes[name] = str(series.dtype)
    return _with_dtypes(pa.Table.from_arrays(columns, names), dtypes)


def _series_as_arrow(series: Any) -> pa.Array | pa.ChunkedArray:
    column = pa.array(series, from_pandas=True)
    is_categorical = pa.types.is_dictionary(column.type)
    if is_categorical and isinstance(column.type.value_type, pa.BaseExtensionType):
        # Arrow cannot give categories of intervals or periods back to pandas, so they are labels.
        return pa.array(series.cat.rename_categories(str), from_pandas=True)
    return column


def _is_restorable(dtype: Any) -> bool:
    """Return whether `to_pandas` needs a dtype's name, and could find the dtype by it."""
    if not hasattr(dtype, "__from_arrow__"):
        return False
    try:
        sys.modules["pandas"].api.types.pandas_dtype(str(dtype))
    except (TypeError, NotImplementedError):
        return False
    return True


def pandas_types(table: pa.Table) -> dict[str, PandasType]:
    """Return the dtypes that a table's metadata records, by the names of their columns."""
    entries = (table.schema.pandas_metadata or {}).get("columns", [])
    dtypes = {entry.get("field_name"): entry["numpy_type"] for entry in entries}
    return {
        field.name: PandasType(dtypes[field.name], field.type)
        for field in table.schema
        if field.name in dtypes
    }


def for_pandas(table: pa.Table, input_types: Mapping[str, PandasType]) -> pa.Table:
    """Return the table with the metadata from which `to_pandas` takes each column's dtype.

    A column has the dtype that it had in the input, if that still fits. Otherwise, integers and
    booleans with missing values get nullable dtypes, where pandas would make floats and objects.
    """
    dtypes = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        input_type = input_types.get(name)
        if input_type and _are_alike(input_type.arrow_type, column.type):
            dtypes[name] = input_type.dtype

        # The plain dtypes of numpy, such as "int64", are spelled as Arrow's types are.
        is_plain = dtypes.get(name) in (None, "object", str(column.type))
        if is_plain and column.null_count and _nullable_dtype(column.type):
            dtypes[name] = _nullable_dtype(column.type)
    return _with_dtypes(table, dtypes)


def _are_alike(first: pa.DataType, second: pa.DataType) -> bool:
    return first == second or {first, second} == {pa.string(), pa.large_string()}


def _nullable_dtype(kind: pa.DataType) -> str:
    """Return the name of pandas' nullable dtype for integers or booleans, or else ""."""
    if pa.types.is_boolean(kind):
        return "boolean"
    if pa.types.is_signed_integer(kind):
        return f"Int{kind.bit_width}"
    if pa.types.is_unsigned_integer(kind):
        return f"UInt{kind.bit_width}"
    return ""


def _with_dtypes(table: pa.Table, dtypes: Mapping[str, str]) -> pa.Table:
    """Return the table with metadata as pandas' developer guide describes it for Parquet."""
    entries = [
        {
            "name": name,
            "field_name": name,
            "pandas_type": "object",
            "numpy_type": dtype,
            "metadata": None,
        }
        for name, dtype in dtypes.items()
        # Arrow finds a dtype by the column's name, so columns that share a name can have none.
        if table.column_names.count(name) == 1
    ]
    description = {"index_columns": [], "column_indexes": [], "columns": entries}
    metadata = {**(table.schema.metadata or {}), b"pandas": json.dumps(description)}
    return table.replace_schema_metadata(metadata)
