"""Operations on arrays of text that Arrow lacks, or does slowly with a regular expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.arrays import Bools, Ints

Bytes: TypeAlias = NDArray[np.uint8]
Kernel: TypeAlias = Callable[[pa.StringArray], pa.StringArray]

BLANK = pa.scalar("")
SPACE = pa.scalar(" ")


def bytes_of(texts: pa.StringArray) -> tuple[Ints, Bytes]:
    """Where each text starts, then the end; and their UTF-8, end to end."""
    if not len(texts):
        return np.zeros(1, np.int32), np.zeros(0, np.uint8)
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, 4 * texts.offset)
    used = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    return offsets - offsets[0] if offsets[0] else offsets, used


def rows_holding(offsets: Ints, marked: Bools) -> Bools:
    """True for each text with a marked byte. Quick when few are marked."""
    rows = np.zeros(len(offsets) - 1, bool)
    rows[offsets.searchsorted(marked.nonzero()[0].astype(offsets.dtype), "right") - 1] = True
    return rows


def rewrite(texts: pa.StringArray, rows: Bools, kernel: Kernel) -> pa.StringArray:
    """`kernel` applied to the marked texts alone."""
    if not rows.any():
        return texts
    mask = pa.array(rows)
    return pc.replace_with_mask(texts, mask, kernel(texts.filter(mask)))


def each_distinct(function: Callable[[str], str]) -> Kernel:
    """A kernel that calls a Python function once for each distinct text."""

    def kernel(texts: pa.StringArray) -> pa.StringArray:
        encoded = texts.dictionary_encode()
        return pa.array(map(function, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)

    return kernel


def byte_set(characters: str) -> bytes:
    """A table for `marks`."""
    return bytes(chr(code) in characters for code in range(256))


def marks(data: Bytes, table: bytes) -> Bools:
    """True for each byte that is in the set."""
    return np.frombuffer(data.tobytes().translate(table), bool)


def without_bytes(offsets: Ints, data: Bytes, dropped: Bools) -> pa.StringArray:
    """The texts less the marked bytes."""
    kept = offsets - dropped.nonzero()[0].searchsorted(offsets).astype(np.int32)
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(kept), pa.py_buffer(data[~dropped]))


def to_bools(mask: pa.BooleanArray) -> Bools:
    return mask.to_numpy(zero_copy_only=False)


def blanked(texts: pa.StringArray, rows: Bools) -> pa.StringArray:
    return pc.if_else(pa.array(rows), BLANK, texts) if rows.any() else texts


def shortened(texts: pa.StringArray, length: int) -> pa.StringArray:
    """Each text cut to a number of characters."""
    offsets, _ = bytes_of(texts)
    return rewrite(texts, offsets[1:] - offsets[:-1] > length, lambda long: pc.utf8_slice_codeunits(long, 0, length))


def joined(*columns: pa.StringArray) -> pa.StringArray:
    """For each row, its texts that are not blank, with a space between them."""
    result = columns[0]
    for column in columns[1:]:
        result = pc.ascii_trim_whitespace(pc.binary_join_element_wise(result, column, SPACE))
    return result
