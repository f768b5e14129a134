"""Turning text back into the numbers, dates, times and booleans that it was read from.

A value gets a type only if that type holds it exactly. Otherwise it stays text.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.column_types import ColumnType, Family, family_of
from samewise.io.cells import array_text

DOUBLE_DIGITS = 15
"""Any decimal number of this many significant digits survives being held as a double."""

_DECIMAL_DIGITS = 38
_OFFSET = r":\d\d(?:\.\d+)?[+-]\d\d:\d\d$"
_INEXACT = (pa.ArrowInvalid, pa.ArrowNotImplementedError)


def with_types(table: pa.Table) -> pa.Table:
    """Return the table with each text column in its recorded type, if all its cells fit."""
    columns = []
    for field, column in zip(table.schema, table.columns, strict=True):
        if pa.types.is_string(field.type):
            column = _typed_column(column, ColumnType.of_field(field))
        columns.append(column)
    return pa.Table.from_arrays(columns, table.column_names)


def _typed_column(column: pa.ChunkedArray, column_type: ColumnType) -> pa.ChunkedArray | pa.Array:
    if not column_type.types or len(column_type.text_rows):
        return column
    texts = column.combine_chunks().fill_null("")
    blank = np.asarray(pc.equal(texts, ""))
    for family in Family:
        if family in column_type.families and (family.matches(texts) | blank).all():
            types = {kind for kind in column_type.types if family_of(kind) is family}
            values = pc.if_else(blank, None, texts)
            for kind in _types_to_try(values, types, family):
                with suppress(*_INEXACT):
                    return _parse(values, kind)
    return column


def _types_to_try(
    texts: pa.Array, types: set[pa.DataType], family: Family
) -> Iterator[pa.DataType]:
    """Yield the input's own type, and then wider ones for sums, edits and sources that differ."""
    if len(types) == 1 and not any(map(pa.types.is_floating, types)):
        yield from types
    if family is Family.NUMBER:
        yield from _number_types(texts, types)
    elif family is Family.TIME:
        yield from (pa.time64("us"), pa.time64("ns"))
    elif family is Family.DATE:
        zones = {getattr(kind, "tz", None) for kind in types}
        if len(zones) > 1 and pc.all(pc.match_substring_regex(texts, _OFFSET)).as_py():
            # A column has only one zone, and UTC holds the instants of any.
            zones = {"UTC"}
        if len(zones) == 1:
            yield from (pa.timestamp(unit, *zones) for unit in ("us", "ns"))


def _number_types(texts: pa.Array, types: set[pa.DataType]) -> Iterator[pa.DataType]:
    if all(map(pa.types.is_integer, types)):
        yield pa.int64()
    if any(map(pa.types.is_floating, types)):
        if types == {pa.float32()} and _prints_alike(texts, pa.float32()).all():
            yield pa.float32()
        if any(map(pa.types.is_decimal, types)):
            exact = _prints_alike(texts, pa.float64())
        else:
            exact = fits_a_double(texts)
        if exact.all():
            yield pa.float64()
    most_places = pc.max(decimal_places(texts)).as_py() or 0
    yield pa.decimal128(_DECIMAL_DIGITS, min(most_places, _DECIMAL_DIGITS))


def decimal_places(numbers: pa.Array) -> pa.Array:
    """Return how many digits each number has after its decimal point."""
    return pc.binary_length(pc.replace_substring_regex(numbers, r"^[^.]*\.?|[eE].*", ""))


def significant_digits(numbers: pa.Array) -> pa.Array:
    """Return each number's digits, without its exponent and its leading and trailing zeros."""
    return pc.ascii_trim(pc.replace_substring_regex(numbers, r"[-.]|[eE].*", ""), "0")


def fits_a_double(numbers: pa.Array) -> Bools:
    """Return which numbers of a floating-point column fit a double: all but long integers."""
    fits = np.array(pc.less_equal(pc.binary_length(numbers), DOUBLE_DIGITS).fill_null(True))
    long_numbers = numbers.filter(~fits)
    has_fraction = np.asarray(pc.match_substring(long_numbers, "."))
    fits[~fits] = has_fraction | _prints_alike(long_numbers, pa.float64())
    return fits


def _prints_alike(numbers: pa.Array, kind: pa.DataType) -> Bools:
    """Mark the numbers that keep all their digits when they are held in a type and printed."""
    printed = array_text(numbers.cast(kind))
    is_alike = pc.equal(significant_digits(numbers), significant_digits(printed))
    return np.asarray(is_alike.fill_null(True))


def _parse(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """Return the texts in the given type. Arrow raises an error if one would be rounded."""
    if pa.types.is_time(kind):
        return parse_times(texts).cast(kind)
    if not (pa.types.is_timestamp(kind) and kind.tz):
        return texts.cast(kind)

    has_offset = pc.match_substring_regex(texts, _OFFSET)
    local_times = pc.if_else(has_offset, None, texts).cast(pa.timestamp(kind.unit))
    instants = pc.if_else(has_offset, texts, None).cast(kind)
    return pc.coalesce(instants, pc.assume_timezone(local_times, kind.tz, ambiguous="earliest"))


def parse_times(texts: pa.Array) -> pa.Array:
    """Return times of day as such. Arrow parses them only as part of a timestamp."""
    on_any_day = pc.binary_join_element_wise("1970-01-01 ", texts, "")
    return on_any_day.cast(pa.timestamp("ns")).cast(pa.time64("ns"))


def for_database(table: pa.Table, most_digits: int = _DECIMAL_DIGITS) -> pa.Table:
    """Return the table in types that databases have. A column that they would round stays text.

    `most_digits` is the number of significant digits that the database keeps of a decimal.
    """
    columns = []
    for given, typed in zip(table.columns, with_types(table).columns, strict=True):
        try:
            columns.append(_database_column(typed, most_digits))
        except _INEXACT:
            columns.append(given.cast(pa.string()))
    return pa.Table.from_arrays(columns, table.column_names)


def _database_column(column: pa.ChunkedArray, most_digits: int) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_timestamp(kind):
        return column.cast(pa.timestamp("us", kind.tz))
    if pa.types.is_time(kind):
        return column.cast(pa.time64("us"))
    if pa.types.is_uint64(kind):
        return column.cast(pa.int64())
    if pa.types.is_float32(kind):
        # By way of text, so that 1.1 does not become 1.100000023841858.
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_decimal(kind):
        texts = column.cast(pa.string())
        longest = pc.max(pc.binary_length(significant_digits(texts))).as_py() or 0
        if longest > most_digits:
            raise pa.ArrowInvalid("The database would round a decimal.")
        return column.cast(pa.decimal128(min(kind.precision, _DECIMAL_DIGITS), kind.scale))
    return column
