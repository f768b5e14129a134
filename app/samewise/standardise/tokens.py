"""Parsing by pattern: split rows into tokens, classify each distinct word, resolve each distinct row of classes.

    tokens = Tokens.split(folded)
    classes = lexicon.classify(tokens.words).take(tokens.codes)
    roles = patterns.roles(tokens, classes)
    surnames = tokens.gather(roles == ord("S"))

A class and a role are each one ASCII character. Python runs once for each distinct shape and pattern, not each row.
"""

from __future__ import annotations

import string
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.arrays import Bools, Ints, starts_run
from samewise.columns import TextColumn
from samewise.standardise.texts import bytes_of, rewrite

Letters: TypeAlias = NDArray[np.uint8]

MOST_TOKENS = 48
_LONGEST_SHAPE = 32
_FEW_BESIDE_A_LIST, _LONGEST_REMEMBERED_LIST = 4, 20_000
_places_in_list: dict[int, dict[str, int]] = {}
_REMEMBERED = 1 << 16
_SPACE, _NOTHING = pa.scalar(" "), pa.scalar("")
_SHAPE_OF_BYTE = bytes.maketrans(
    (string.digits + string.ascii_letters).encode() + bytes(range(128, 256)), b"9" * 10 + b"A" * (52 + 128)
)


@dataclass(eq=False)
class Tokens:
    """Token `i` is `words[codes[i]]`, and row `r` has the tokens from `offsets[r]` up to `offsets[r + 1]`.

    `words` are distinct. The first is the blank, which no token uses.
    """

    words: pa.StringArray
    codes: NDArray[np.int32]
    offsets: NDArray[np.int32]

    @staticmethod
    def split(texts: pa.StringArray, limit: int = MOST_TOKENS) -> Tokens:
        """Split at white space. What a row has past the limit stays in its last token, spaces and all."""
        lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(texts), max_splits=limit - 1)
        pieces = TextColumn.encode(lists.values)
        return Tokens(pieces.values, pieces.codes, lists.offsets.to_numpy()).keep(pieces.populated)

    def __len__(self) -> int:
        """The number of rows."""
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> NDArray[np.int32]:
        """The number of tokens in each row."""
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """The row of each token."""
        return np.arange(len(self), dtype=np.int32).repeat(self.counts)

    def keep(self, wanted: Bools) -> Tokens:
        """Only the marked tokens."""
        dropped = np.flatnonzero(~wanted)
        if not len(dropped):
            return self
        offsets = self.offsets - dropped.searchsorted(self.offsets).astype(np.int32)
        return Tokens(self.words, self.codes[wanted], offsets)

    def rewrite(self, replacements: pa.StringArray, limit: int = 8) -> Tokens:
        """Each word replaced by the text at its place in `replacements`: no word, one, or up to `limit`."""
        pieces = Tokens.split(replacements, limit)
        if (pieces.counts[1:] == 1).all():
            return Tokens(pieces.words, pieces.codes.take(self.codes - 1), self.offsets)
        lists = pa.ListArray.from_arrays(pieces.offsets, pieces.codes).take(self.codes)
        return Tokens(pieces.words, lists.values.to_numpy(), lists.offsets.to_numpy().take(self.offsets))

    def gather(self, wanted: Bools) -> TextColumn:
        """For each row, its marked tokens with spaces between them."""
        places = np.flatnonzero(wanted)
        if not len(places):
            return TextColumn.blank(len(self))
        rows, codes = self.rows.take(places), self.codes.take(places)
        first = starts_run(rows)
        alone = first.copy()
        alone[:-1] &= first[1:]

        lone_codes = codes[alone]
        used = np.zeros(len(self.words), bool)
        used[0] = used[lone_codes] = True
        values = self.words.take(np.flatnonzero(used))
        gathered = np.zeros(len(self), np.int32)
        gathered[rows[alone]] = (used.cumsum(dtype=np.int32) - 1).take(lone_codes)
        if len(lone_codes) == len(codes):
            return TextColumn(gathered, values)

        several = np.flatnonzero(~alone)
        starts = np.flatnonzero(first.take(several))
        bounds = np.append(starts, len(several)).astype(np.int32)
        joined = pc.binary_join(pa.ListArray.from_arrays(bounds, self.words.take(codes.take(several))), _SPACE)
        merged = TextColumn.encode(pa.chunked_array([values[1:], joined]))
        gathered[rows.take(several.take(starts))] = merged.codes[len(values) - 1 :]
        return TextColumn(gathered, merged.values)


def shapes(texts: pa.StringArray) -> TextColumn:
    """Each text with 9 for a digit and A for a letter, or for each byte of one outside ASCII: NG1 is AA9."""
    offsets, data = bytes_of(texts)
    return TextColumn.encode(texts_from(offsets, data.tobytes().translate(_SHAPE_OF_BYTE)))


def by_shape(texts: pa.StringArray, judge: Callable[[str], int]) -> Ints:
    """For each text, what `judge` says of its shape. It sees only the start of a long one."""
    found = shapes(texts)
    return np.array([judge(shape[:_LONGEST_SHAPE]) for shape in found.values.to_pylist()]).take(found.codes)


def map_marked(texts: pa.StringArray, marked: Bools, function: Callable[[str], str]) -> pa.StringArray:
    """A Python function applied to the marked texts alone."""
    return rewrite(texts, marked, lambda some: pa.array(map(function, some.to_pylist()), pa.string()))


class Lexicon:
    """Gives a word its listed class, or else the class of its shape (see `shapes`)."""

    def __init__(self, listed: Mapping[str, str], class_of_shape: Callable[[str], str]) -> None:
        self._words = pa.array(list(listed), pa.string())
        self._classes = np.frombuffer("".join(listed.values()).encode() + b"\0", np.uint8)
        self._of_shape = lru_cache(_REMEMBERED)(lambda shape: ord(class_of_shape(shape)))

    def classify(self, words: pa.StringArray) -> Letters:
        listed = self._classes.take(places_in(words, self._words))
        return np.where(listed, listed, by_shape(words, self._of_shape).astype(np.uint8))


def places_in(texts: pa.StringArray, listed: pa.StringArray) -> Ints:
    """Where each text stands in `listed`, or -1. `listed` must not hold a text twice."""
    if len(texts) * _FEW_BESIDE_A_LIST > len(listed) or len(listed) > _LONGEST_REMEMBERED_LIST:
        return pc.index_in(texts, value_set=listed).fill_null(-1).to_numpy()
    # Arrow would hash the whole list again for each call on one record.
    if (places := _places_in_list.get(id(listed))) is None:
        places = _places_in_list[id(listed)] = {text: place for place, text in enumerate(listed.to_pylist())}
        weakref.finalize(listed, _places_in_list.pop, id(listed), None)
    return np.array([places.get(text, -1) for text in texts.to_pylist()], np.int32)


class Patterns:
    """Remembers what `resolve` answers: given a row's classes, a role for each of them."""

    def __init__(self, resolve: Callable[[str], str]) -> None:
        self._resolve = lru_cache(_REMEMBERED)(resolve)

    def roles(self, tokens: Tokens, classes: Letters, notes: Letters | None = None) -> Letters:
        """The role of each token, given the class of each token.

        `notes` has a letter for each row, which `resolve` finds after the row's classes and gives no role.
        """
        rows = texts_from(tokens.offsets, classes)
        if notes is not None:
            rows = pc.binary_join_element_wise(rows, texts_from(np.arange(len(notes) + 1), notes), _NOTHING)
        patterns = rows.dictionary_encode()
        resolved = pa.array(map(self._resolve, patterns.dictionary.to_pylist()), pa.string())
        return bytes_of(resolved.take(patterns.indices))[1]


def texts_from(offsets: Ints, data: Letters | bytes) -> pa.StringArray:
    """The reverse of `bytes_of`."""
    bounds = pa.py_buffer(offsets.astype(np.int32, copy=False))
    return pa.StringArray.from_buffers(len(offsets) - 1, bounds, pa.py_buffer(data))
