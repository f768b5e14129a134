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
