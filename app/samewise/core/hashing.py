"""Stable 64-bit hashes of whole arrays.

Stores keep these hashes on disk, so they must be the same in every run, version and system.
"""

from __future__ import annotations

from hashlib import blake2b

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Hashes
from samewise.core.caches import personal_cache

# 2**64 divided by the golden ratio, the usual multiplier for spreading hashes.
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
# Entry n is the mask that keeps the first n bytes of a little-endian word.
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_SPLITMIX_STEPS = [
    (np.uint64(30), np.uint64(0xBF58476D1CE4E5B9)),
    (np.uint64(27), np.uint64(0x94D049BB133111EB)),
]
_TEXTS_AT_ONCE = 1 << 15


def mix(values: Hashes) -> Hashes:
    """Scramble each value with the SplitMix64 finaliser. Different values stay different."""
    mixed = values.copy()
    for shift, factor in _SPLITMIX_STEPS:
        mixed ^= mixed >> shift
        mixed *= factor
    mixed ^= mixed >> np.uint64(31)
    return mixed


def combine(first: Hashes | np.uint64, second: Hashes) -> Hashes:
    """Return the hash of each ordered pair of hashes."""
    return mix(np.multiply(first, _GOLDEN_RATIO) + second)


@personal_cache(4096)
def salt(label: str) -> np.uint64:
    """Return the hash of a label, to combine with values so that their uses hash differently."""
    return np.uint64(int.from_bytes(blake2b(label.encode(), digest_size=8).digest(), "little"))


def hash_texts(texts: pa.StringArray) -> Hashes:
    """Return a hash for each text. The empty text has the hash 0."""
    hashes = np.empty(len(texts), np.uint64)
    if len(texts):
        # Arrow keeps all the texts in one buffer of bytes, with the offset of each in another.
        _, offset_buffer, data = texts.buffers()
        offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, 4 * texts.offset)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            end = start + _TEXTS_AT_ONCE
            hashes[start:end] = _hash_slices(memoryview(data or b""), offsets[start : end + 1])
    return hashes


def _hash_slices(data: memoryview, offsets: np.typing.NDArray[np.int32]) -> Hashes:
    """Hash the stretches of `data` between neighbouring offsets, eight bytes (a word) at a time."""
    # With a stride of one byte, entry i of this view is the word that starts at byte i.
    padded = b"".join((data[offsets[0] : offsets[-1]], bytes(8)))
    word_at = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))

    # List the words of all the texts, one text after another. An empty text has one word.
    lengths = (offsets[1:] - offsets[:-1]).astype(np.int64)
    word_counts = np.maximum((lengths + 7) >> 3, 1)
    ends = word_counts.cumsum()
    starts = ends - word_counts
    index_in_text = np.arange(ends[-1]) - starts.repeat(word_counts)
    text_starts = (offsets[:-1] - offsets[0]).repeat(word_counts)
    words = word_at[text_starts + (index_in_text << 3)]

    # The last word of a text may run on into the next text, so those bytes are cleared.
    bytes_in_last_word = lengths - ((word_counts - 1) << 3)
    words[ends - 1] &= _FIRST_BYTES[bytes_in_last_word]

    # Hash each word with its index, and add up the hashes of each text.
    sums = np.add.reduceat(combine(index_in_text.view(np.uint64), words), starts)
    return combine(lengths.view(np.uint64), sums)
