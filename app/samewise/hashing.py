"""64-bit hashes of whole arrays that are the same in every run, version and system. Stores depend on that."""

from __future__ import annotations

from functools import lru_cache
from hashlib import blake2b

import numpy as np
import pyarrow as pa

from samewise.arrays import Hashes

_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_SCRAMBLE = [(np.uint64(30), np.uint64(0xBF58476D1CE4E5B9)), (np.uint64(27), np.uint64(0x94D049BB133111EB))]
_TEXTS_AT_ONCE = 1 << 15


def mix(values: Hashes) -> Hashes:
    """The SplitMix64 finaliser: one to one, and each input bit flips half of the output bits."""
    mixed = values.copy()
    for shift, factor in _SCRAMBLE:
        mixed ^= mixed >> shift
        mixed *= factor
    mixed ^= mixed >> np.uint64(31)
    return mixed


def combine(first: Hashes | np.uint64, second: Hashes) -> Hashes:
    """The hash of an ordered pair of hashes."""
    return mix(np.multiply(first, _ODD) + second)


@lru_cache(maxsize=4096)
def salt(label: str) -> np.uint64:
    """A hash that tells one use of a value from another."""
    return np.uint64(int.from_bytes(blake2b(label.encode(), digest_size=8).digest(), "little"))


def hash_texts(texts: pa.StringArray) -> Hashes:
    """A hash for each text; 0 for the empty one."""
    hashes = np.empty(len(texts), np.uint64)
    if len(texts):
        _, offset_buffer, data = texts.buffers()
        offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, 4 * texts.offset)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            end = start + _TEXTS_AT_ONCE
            hashes[start:end] = _hash_slices(memoryview(data or b""), offsets[start : end + 1])
    return hashes


def _hash_slices(data: memoryview, offsets: np.typing.NDArray[np.int32]) -> Hashes:
    padded = b"".join((data[offsets[0] : offsets[-1]], bytes(8)))
    word_at = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    lengths = (offsets[1:] - offsets[:-1]).astype(np.int64)
    counts = np.maximum((lengths + 7) >> 3, 1)
    ends = counts.cumsum()
    firsts = ends - counts
    position = np.arange(ends[-1]) - firsts.repeat(counts)
    words = word_at[(offsets[:-1] - offsets[0]).repeat(counts) + (position << 3)]
    words[ends - 1] &= _FIRST_BYTES[lengths - ((counts - 1) << 3)]
    sums = np.add.reduceat(combine(position.view(np.uint64), words), firsts)
    return combine(lengths.view(np.uint64), sums)
