"""Typed values as the text that a person would have typed."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.io.limits import MAX_ROW_BYTES, check_columns, check_row_bytes
from samewise.io.reading import CHUNK_ROWS
from samewise.io.time_texts import durations_text, interval_text, timedelta_text, timestamps_text

# A whole number below this fits a 64-bit integer.
_WHOLE_BELOW = 1e18


def cell_text(value: object) -> str:
    """Return one Python value as text. A missing value or NaN is blank."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return _float_text(value)
        case Decimal():
            return format(value, "f")
        case datetime() if value.time() == time() and value.tzinfo is None:
            return value.date().isoformat()
        case timedelta():
            return timedelta_text(value)
        case pa.MonthDayNano():
            return interval_text(value)
        case bytes() | memoryview():
            return bytes(value).decode(errors="backslashreplace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=cell_text)
    return str(value)


def _float_text(number: float) -> str:
    if math.isnan(number):
        return ""
    if number.is_integer() and abs(number) < _WHOLE_BELOW:
        return str(int(number))
    return repr(number)


def cells_text(values: Sequence[object]) -> pa.StringArray:
    """Return one column of Python values, whose types may be mixed, as text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds in ({str}, {float}, {date}):
        return array_text(pa.array(values))
    return pa.array(list(map(cell_text, values)), pa.string())


def array_text(values: pa.Array) -> pa.StringArray:
    """Return what `cell_text` would give for each value of an array."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        return array_text(values.dictionary_decode())

    if pa.types.is_string(kind):
        texts = values
    elif pa.types.is_floating(kind):
        texts = _floats_text(values)
    elif pa.types.is_timestamp(kind):
        texts = timestamps_text(values)
    elif pa.types.is_duration(kind):
        texts = durations_text(values)
    elif _needs_python(kind):
        texts = pa.array(list(map(cell_text, values.to_pylist())), pa.string())
    else:
        texts = values.cast(pa.string())

    if texts.null_count:
        return texts.fill_null("")
    return texts


def _needs_python(kind: pa.DataType) -> bool:
    """Return whether Arrow cannot be relied on to cast a type to text."""
    is_extension = isinstance(kind, pa.BaseExtensionType)
    is_binary = "binary" in str(kind)
    return is_extension or is_binary or pa.types.is_nested(kind) or pa.types.is_interval(kind)


def _floats_text(values: pa.Array) -> pa.StringArray:
    """Return whole numbers as plain digits, which Arrow would print with an exponent."""
    numbers = values.cast(pa.float64())
    is_small = pc.less(pc.abs(numbers), _WHOLE_BELOW)
    is_whole = pc.and_(pc.equal(pc.floor(numbers), numbers), is_small)
    # The others become 0 here only so that the cast cannot fail.
    digits = pc.if_else(is_whole, numbers, 0).cast(pa.int64()).cast(pa.string())
    others = pc.if_else(pc.is_nan(numbers), "", values.cast(pa.string()))
    return pc.if_else(is_whole, digits, others)


def flattened(table: pa.Table) -> pa.Table:
    """Return the table with the fields of each struct as columns such as "address.city"."""
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def table_text(table: pa.Table) -> pa.Table:
    """Return every column as text. A struct's fields become columns such as "address.city"."""
    table = flattened(table)
    check_columns(table.num_columns)
    columns = [
        pa.chunked_array(list(map(array_text, column.chunks)), pa.string())
        for column in table.columns
    ]
    for column in columns:
        if column.get_total_buffer_size() > MAX_ROW_BYTES:
            check_row_bytes(pc.max(pc.binary_length(column)).as_py())
    return pa.Table.from_arrays(columns, distinct_names(table.column_names))


def in_chunks(parts: Sequence[pa.Table]) -> pa.Table:
    """Return many small tables as one, in chunks of the usual size."""
    whole = pa.concat_tables(parts)
    starts = range(0, len(whole) or 1, CHUNK_ROWS)
    return pa.concat_tables([whole.slice(start, CHUNK_ROWS).combine_chunks() for start in starts])


def distinct_names(headers: Iterable[str]) -> list[str]:
    """Return a name for each column that differs from the others even if case is ignored.

    A missing header becomes "Column 3", and a repeated one "Phone (2)".
    """
    wanted = [header.strip() or f"Column {place}" for place, header in enumerate(headers, 1)]
    reserved = {name.casefold() for name in wanted}
    uses: dict[str, int] = {}
    names = []
    for name in wanted:
        key = name.casefold()
        uses[key] = uses.get(key, 0) + 1
        # A later column may really be called "Phone (2)".
        while uses[key] > 1 and f"{key} ({uses[key]})" in reserved:
            uses[key] += 1
        if uses[key] > 1:
            name = f"{name} ({uses[key]})"
        names.append(name)
    return names


def is_blank(texts: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Mark the texts that are empty or only spaces."""
    return pc.or_(pc.equal(texts, ""), pc.utf8_is_space(texts))


def blank_rows(table: pa.Table) -> Bools:
    """Return which rows have nothing but blanks."""
    blank = np.ones(len(table), bool)
    for column in table.columns:
        blank &= np.asarray(is_blank(column))
        if not blank.any():
            break
    return blank


def without_blank_rows(table: pa.Table) -> pa.Table:
    """Return the table without the rows that have nothing but blanks."""
    blank = blank_rows(table)
    return table.filter(~blank) if blank.any() else table
