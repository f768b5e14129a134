"""Text columns held as integer codes, so that work is done once for each distinct value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.hashing import hash_texts

_ONLY_BLANK = pa.array([""], pa.string())
# Up to this many texts, as in a search, calling Arrow costs more than a dictionary does.
_FEW = 48


@dataclass(eq=False)
class TextColumn:
    """A dictionary-encoded column of text, in which row `i` holds `values[codes[i]]`.

    The values are distinct and never null. Code 0 is always the blank. A value need not be used
    by any row.
    """

    codes: NDArray[np.int32]
    values: pa.StringArray
    _hashes: Hashes | None = None

    @staticmethod
    def encode(texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> TextColumn:
        """Return the texts as a column. A null counts as blank."""
        if len(texts) <= _FEW:
            return TextColumn._encode_in_python(texts)
        if isinstance(texts, pa.ChunkedArray):
            pieces = texts.chunks
        elif isinstance(texts, pa.Array):
            pieces = [texts]
        else:
            pieces = [pa.array(texts, pa.string())]
        pieces = [piece.fill_null("") if piece.null_count else piece for piece in pieces]

        # A blank is put in front so that it gets code 0. Its row is dropped again afterwards.
        encoded = pa.chunked_array([_ONLY_BLANK, *pieces]).dictionary_encode().chunks
        codes = np.concatenate([piece.indices.to_numpy() for piece in encoded])[1:]
        return TextColumn(codes, encoded[-1].dictionary)

    @staticmethod
    def _encode_in_python(texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> TextColumn:
        if not isinstance(texts, Sequence):
            texts = texts.to_pylist()
        code_of = {"": 0}
        codes = np.array([code_of.setdefault(text or "", len(code_of)) for text in texts], np.int32)
        if len(code_of) == 1:
            return TextColumn(codes, _ONLY_BLANK)
        return TextColumn(codes, pa.array(list(code_of), pa.string()))

    @staticmethod
    def blank(size: int) -> TextColumn:
        """Return a column of blanks, which takes no memory whatever its size."""
        # With a stride of 0, every row reads the same four zero bytes.
        return TextColumn(np.ndarray(size, np.int32, bytes(4), strides=(0,)), _ONLY_BLANK)

    @staticmethod
    def concat(parts: Sequence[TextColumn]) -> TextColumn:
        """Return one column that holds the rows of all the parts, in order."""
        if all(part.is_blank for part in parts):
            return TextColumn.blank(sum(map(len, parts)))
        if len(parts) == 1:
            return parts[0]
        parts = share_values(parts)
        return TextColumn(np.concatenate([part.codes for part in parts]), parts[0].values)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]].as_py()

    @property
    def is_blank(self) -> bool:
        """Return whether the blank is the only value. A column with unused values gives False."""
        return len(self.values) == 1

    @property
    def populated(self) -> Bools:
        """Return a mask of the rows that are not blank."""
        return self.codes != 0

    @property
    def hashes(self) -> Hashes:
        """Return a stable hash for each of `values`."""
        if self._hashes is None:
            self._hashes = hash_texts(self.values)
        return self._hashes

    def decode(self) -> pa.StringArray:
        """Return the text of every row as an Arrow array."""
        return self.values.take(np.ascontiguousarray(self.codes))

    def to_list(self) -> list[str]:
        """Return the text of every row as a Python list."""
        return self.decode().to_pylist()

    def take(self, rows: Ints) -> TextColumn:
        """Return the given rows, with only the values that they use."""
        if self.is_blank:
            return TextColumn.blank(len(rows))
        codes = self.codes[rows]
        # Encoding the codes themselves renumbers them. The leading 0 keeps the blank at code 0.
        used = pa.array(np.concatenate([np.zeros(1, np.int32), codes])).dictionary_encode()
        return TextColumn(used.indices.to_numpy()[1:], self.values.take(used.dictionary))

    def with_values(self, replacements: pa.StringArray | Sequence[str]) -> TextColumn:
        """Return the column with each value replaced by the text at its index in `replacements`."""
        if replacements is self.values:
            return self
        merged = TextColumn.encode(replacements)
        if merged.is_blank:
            return TextColumn.blank(len(self))
        if len(merged.values) == len(self.values) and not merged.codes[0]:
            # No two values have become equal, so the codes stay as they are.
            return TextColumn(self.codes, merged.values)
        return TextColumn(merged.codes.take(self.codes), merged.values)

    def map(self, kernel: Callable[[pa.StringArray], pa.StringArray]) -> TextColumn:
        """Apply an Arrow function to the distinct values. It must leave a blank as it is."""
        if self.is_blank:
            return self
        return self.with_values(kernel(self.values))

    def map_each(self, function: Callable[[str], str]) -> TextColumn:
        """Apply a Python function once to each distinct value, other than the blank."""
        if self.is_blank:
            return self
        texts = self.values.to_pylist()[1:]
        return self.with_values(["", *map(function, texts)])

    def keep(self, rows: Bools) -> TextColumn:
        """Return the column with a blank in every row that the mask does not mark."""
        if self.is_blank:
            return self
        # Multiplying by the mask gives code 0 where it is false, and is faster than `np.where`.
        return TextColumn(self.codes * rows, self.values, self._hashes)

    def or_else(self, fallback: TextColumn) -> TextColumn:
        """Return the column with its blanks filled from the same rows of `fallback`."""
        if self.is_blank:
            return fallback
        if fallback.is_blank or not (fallback.populated & ~self.populated).any():
            return self
        mine, theirs = share_values([self, fallback])
        return TextColumn(np.where(mine.codes != 0, mine.codes, theirs.codes), mine.values)

    def lengths(self) -> Ints:
        """Return the number of characters in each of `values`."""
        return pc.utf8_length(self.values).to_numpy()


def share_values(columns: Sequence[TextColumn]) -> list[TextColumn]:
    """Return the columns encoded over one list of values, so that their codes can be compared."""
    if all(column.values is columns[0].values for column in columns):
        return list(columns)
    merged = TextColumn.encode(pa.chunked_array([column.values for column in columns]))

    # The first column's values come first in the merged list, so its codes stay as they are.
    shared = [TextColumn(columns[0].codes, merged.values)]
    start = len(columns[0].values)
    for column in columns[1:]:
        new_codes = merged.codes[start : start + len(column.values)]
        shared.append(TextColumn(new_codes.take(column.codes), merged.values))
        start += len(column.values)
    return shared
