"""Operations on arrays of text that Arrow lacks, or does slowly with a regular expression.

Most work on an array's raw form: the UTF-8 bytes of all its texts end to end (`data`), and the
position in them at which each text starts, followed by their total length (`offsets`).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Ints

Bytes: TypeAlias = NDArray[np.uint8]
# A function that returns one text for each text that it is given.
Kernel: TypeAlias = Callable[[pa.StringArray], pa.StringArray]

BLANK = pa.scalar("")
SPACE = pa.scalar(" ")
LAST_ASCII = 0x7F
MOST_VALUES_IN_A_CELL = 8

_BYTES_IN_AN_OFFSET = 4


def bytes_of(texts: pa.StringArray) -> tuple[Ints, Bytes]:
    """Return the offsets and the data of the texts, without copying the data."""
    if not len(texts):
        return np.zeros(1, np.int32), np.zeros(0, np.uint8)
    _, offset_buffer, data_buffer = texts.buffers()
    # A slice of an array shares the buffers of the whole, and starts some way into them.
    skipped = _BYTES_IN_AN_OFFSET * texts.offset
    offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, skipped)
    data = np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]]
    if offsets[0]:
        offsets = offsets - offsets[0]
    return offsets, data


def texts_from(offsets: Ints, data: Bytes | bytes) -> pa.StringArray:
    """Return the texts that have these offsets and data. This is the reverse of `bytes_of`."""
    offset_buffer = pa.py_buffer(offsets.astype(np.int32, copy=False))
    return pa.StringArray.from_buffers(len(offsets) - 1, offset_buffer, pa.py_buffer(data))


def rows_holding(offsets: Ints, marked: Bools) -> Bools:
    """Mark each text that has a marked byte. This is quick when few bytes are marked."""
    positions = marked.nonzero()[0].astype(offsets.dtype)
    rows = np.zeros(len(offsets) - 1, bool)
    rows[offsets.searchsorted(positions, "right") - 1] = True
    return rows


def without_bytes(offsets: Ints, data: Bytes, dropped: Bools) -> pa.StringArray:
    """Return the texts less the marked bytes."""
    dropped_before = dropped.nonzero()[0].searchsorted(offsets).astype(np.int32)
    return texts_from(offsets - dropped_before, data[~dropped])


def byte_set(characters: str) -> bytes:
    """Return a set of ASCII characters as a table for `marks`, with 1 for each member."""
    return bytes(chr(code) in characters for code in range(256))


def marks(data: Bytes, table: bytes) -> Bools:
    """Mark each byte that is in a `byte_set`."""
    return np.frombuffer(data.tobytes().translate(table), bool)


def are_digits(data: Bytes) -> Bools:
    """Mark each byte that is a digit."""
    # A byte below the first digit wraps round to a large number, so one comparison does.
    return data - np.uint8(ord("0")) < 10


def are_capitals(data: Bytes) -> Bools:
    """Mark each byte that is a capital letter, in the way that `are_digits` marks digits."""
    return data - np.uint8(ord("A")) < 26


def rewrite(texts: pa.StringArray, rows: Bools, kernel: Kernel) -> pa.StringArray:
    """Return the texts with a kernel applied to the marked ones alone."""
    if not rows.any():
        return texts
    marked = rows.nonzero()[0]
    # Each new text is put after the old ones and then taken in place of its own, which is twice as
    # quick as Arrow's `replace_with_mask`.
    order = np.arange(len(texts))
    order[marked] = len(texts) + np.arange(len(marked))
    return pa.concat_arrays([texts, kernel(texts.take(marked))]).take(order)


def map_marked(
    texts: pa.StringArray, rows: Bools, function: Callable[[str], str]
) -> pa.StringArray:
    """Return the texts with a Python function applied to each marked one."""

    def kernel(marked: pa.StringArray) -> pa.StringArray:
        return pa.array(map(function, marked.to_pylist()), pa.string())

    return rewrite(texts, rows, kernel)


def each_distinct(function: Callable[[str], str]) -> Kernel:
    """Return a kernel that calls a Python function once for each distinct text."""

    def kernel(texts: pa.StringArray) -> pa.StringArray:
        encoded = texts.dictionary_encode()
        results = pa.array(map(function, encoded.dictionary.to_pylist()), pa.string())
        return results.take(encoded.indices)

    return kernel


def spread_values(
    firsts: pa.StringArray, cells: pa.StringArray, rows: Bools, split: Callable[[str], list[str]]
) -> list[pa.StringArray]:
    """Return a column for the first value of each cell, another for the second, and so on.

    Only the marked cells are split. Any but those with several values keep their text in `firsts`.
    """
    if not rows.any():
        return [firsts]
    encoded = cells.filter(pa.array(rows)).dictionary_encode()
    values = [split(cell)[:MOST_VALUES_IN_A_CELL] for cell in encoded.dictionary.to_pylist()]
    has_several = np.array([len(found) > 1 for found in values])[encoded.indices.to_numpy()]
    if not has_several.any():
        return [firsts]

    crowded = rows.copy()
    crowded[rows] = has_several
    codes = encoded.indices.filter(pa.array(has_several))
    columns = []
    for position in range(max(map(len, values))):
        texts = [found[position] if position < len(found) else "" for found in values]
        others = pa.repeat(BLANK, len(cells)) if position else firsts
        columns.append(pc.replace_with_mask(others, pa.array(crowded), pa.array(texts).take(codes)))
    return columns


def to_bools(mask: pa.BooleanArray) -> Bools:
    """Return an Arrow mask as a numpy one."""
    return mask.to_numpy(zero_copy_only=False)


def blanked(texts: pa.StringArray, rows: Bools) -> pa.StringArray:
    """Return the texts with the marked ones made blank."""
    if not rows.any():
        return texts
    return pc.if_else(pa.array(rows), BLANK, texts)


def shortened(texts: pa.StringArray, length: int) -> pa.StringArray:
    """Return each text cut to a number of characters."""
    offsets, _ = bytes_of(texts)
    may_be_long = offsets[1:] - offsets[:-1] > length
    return rewrite(texts, may_be_long, lambda long: pc.utf8_slice_codeunits(long, 0, length))


def joined(*columns: pa.StringArray) -> pa.StringArray:
    """Return, for each row, its texts that are not blank with a space between them."""
    result = columns[0]
    for column in columns[1:]:
        result = pc.ascii_trim_whitespace(pc.binary_join_element_wise(result, column, SPACE))
    return result
