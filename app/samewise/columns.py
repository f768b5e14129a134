"""Text columns held as integer codes, so that work is done once for each distinct value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.arrays import Bools, Hashes, Ints
from samewise.hashing import hash_texts

_ONLY_BLANK = pa.array([""], pa.string())
# Up to this many texts, as in a search, calling Arrow costs more than a dictionary does.
_FEW = 48


@dataclass(eq=False)
class TextColumn:
    """Row `i` holds `values[codes[i]]`. Values are distinct and never null, and code 0 is the blank.

    A value need not be used by any row.
    """

    codes: NDArray[np.int32]
    values: pa.StringArray
    _hashes: Hashes | None = None

    @staticmethod
    def encode(texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> TextColumn:
        """A null counts as blank."""
        if len(texts) <= _FEW:
            return TextColumn._of_few(texts if isinstance(texts, Sequence) else texts.to_pylist())
        if isinstance(texts, pa.ChunkedArray):
            pieces = texts.chunks
        else:
            pieces = [texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string())]
        pieces = [piece.fill_null("") if piece.null_count else piece for piece in pieces]
        encoded = pa.chunked_array([_ONLY_BLANK, *pieces]).dictionary_encode().chunks
        codes = np.concatenate([piece.indices.to_numpy() for piece in encoded])[1:]
        return TextColumn(codes, encoded[-1].dictionary)

    @staticmethod
    def _of_few(texts: Sequence[str | None]) -> TextColumn:
        seen = {"": 0}
        codes = np.array([seen.setdefault(text or "", len(seen)) for text in texts], np.int32)
        return TextColumn(codes, pa.array(list(seen), pa.string()) if len(seen) > 1 else _ONLY_BLANK)

    @staticmethod
    def blank(size: int) -> TextColumn:
        """Takes no memory, whatever the size."""
        return TextColumn(np.ndarray(size, np.int32, bytes(4), strides=(0,)), _ONLY_BLANK)

    @staticmethod
    def concat(parts: Sequence[TextColumn]) -> TextColumn:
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
        """True only if no row can have a value."""
        return len(self.values) == 1

    @property
    def populated(self) -> Bools:
        return self.codes != 0

    @property
    def hashes(self) -> Hashes:
        """A stable hash for each of `values`."""
        if self._hashes is None:
            self._hashes = hash_texts(self.values)
        return self._hashes

    def decode(self) -> pa.StringArray:
        return self.values.take(np.ascontiguousarray(self.codes))

    def to_list(self) -> list[str]:
        return self.decode().to_pylist()

    def take(self, rows: Ints) -> TextColumn:
        """The given rows, with only the values that they use."""
        if self.is_blank:
            return TextColumn.blank(len(rows))
        codes = self.codes[rows]
        used = pa.array(np.concatenate([np.zeros(1, np.int32), codes])).dictionary_encode()
        return TextColumn(used.indices.to_numpy()[1:], self.values.take(used.dictionary))

    def with_values(self, replacements: pa.StringArray | Sequence[str]) -> TextColumn:
        """Each value replaced by the text at its place in `replacements`."""
        if replacements is self.values:
            return self
        merged = TextColumn.encode(replacements)
        if merged.is_blank:
            return TextColumn.blank(len(self))
        if len(merged.values) == len(self.values) and not merged.codes[0]:
            return TextColumn(self.codes, merged.values)
        return TextColumn(merged.codes.take(self.codes), merged.values)

    def map(self, kernel: Callable[[pa.StringArray], pa.StringArray]) -> TextColumn:
        """An Arrow function applied to the distinct values. It must leave the blank blank."""
        return self if self.is_blank else self.with_values(kernel(self.values))

    def map_each(self, function: Callable[[str], str]) -> TextColumn:
        """A Python function called once for each distinct value that is not blank."""
        return self if self.is_blank else self.with_values(["", *map(function, self.values.to_pylist()[1:])])

    def keep(self, rows: Bools) -> TextColumn:
        """Blank except in the marked rows."""
        return self if self.is_blank else TextColumn(self.codes * rows, self.values, self._hashes)

    def or_else(self, fallback: TextColumn) -> TextColumn:
        """This column's value where it has one, else the fallback's."""
        if self.is_blank:
            return fallback
        if fallback.is_blank or not (fallback.populated & ~self.populated).any():
            return self
        mine, theirs = share_values([self, fallback])
        return TextColumn(np.where(mine.codes != 0, mine.codes, theirs.codes), mine.values)

    def lengths(self) -> Ints:
        """The number of characters in each of `values`."""
        return pc.utf8_length(self.values).to_numpy()


def share_values(columns: Sequence[TextColumn]) -> list[TextColumn]:
    """The same columns over one list of values, so that their codes can be compared."""
    if all(column.values is columns[0].values for column in columns):
        return list(columns)
    merged = TextColumn.encode(pa.chunked_array([column.values for column in columns]))
    shared, start = [], 0
    for column in columns:
        recode = merged.codes[start : start + len(column.values)]
        shared.append(TextColumn(recode.take(column.codes) if start else column.codes, merged.values))
        start += len(column.values)
    return shared
