"""The steps that the parsers share: split rows into tokens, classify them, and give them roles.

    tokens = Tokens.split(folded)
    classes = classifier.classify(tokens.words).take(tokens.codes)
    roles = resolver.roles(tokens, classes)
    surnames = tokens.gather(roles == ord(Role.SURNAME))

A class and a role are each held as one ASCII character. Python runs once for each distinct shape of
word and each distinct row of classes, and never for each row.
"""

from __future__ import annotations

import string
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Ints, starts_run
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn
from samewise.standardise.texts import BLANK, SPACE, bytes_of, rewrite, texts_from

# One class or one role for each token.
Letters: TypeAlias = NDArray[np.uint8]

MOST_TOKENS = 48

_ANSWERS_REMEMBERED = 1 << 16
_LONGEST_SHAPE = 32
_LETTER_BYTES = string.ascii_letters.encode() + bytes(range(128, 256))
_SHAPE_OF_BYTE = bytes.maketrans(
    string.digits.encode() + _LETTER_BYTES, b"9" * len(string.digits) + b"A" * len(_LETTER_BYTES)
)

# `places_in` uses a dictionary for a list that is this many times longer than the texts it is
# given, up to the length below. The dictionaries are kept by the `id` of their lists.
_LIST_TO_TEXTS_RATIO = 4
_LONGEST_REMEMBERED_LIST = 20_000
_dictionary_of_list: dict[int, dict[str, int]] = {}


@dataclass(eq=False)
class Tokens:
    """The tokens of some rows of text.

    Token `i` is `words[codes[i]]`, and row `r` has the tokens from `offsets[r]` up to
    `offsets[r + 1]`. The words are distinct. The first is the blank, which no token uses.
    """

    words: pa.StringArray
    codes: NDArray[np.int32]
    offsets: NDArray[np.int32]

    @staticmethod
    def split(texts: pa.StringArray, limit: int = MOST_TOKENS) -> Tokens:
        """Split at white space. What a row has past the limit stays in its last token."""
        lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(texts), max_splits=limit - 1)
        pieces = TextColumn.encode(lists.values)
        return Tokens(pieces.values, pieces.codes, lists.offsets.to_numpy()).keep(pieces.populated)

    def __len__(self) -> int:
        """Return the number of rows."""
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
        """Return only the marked tokens."""
        dropped = np.flatnonzero(~wanted)
        if not len(dropped):
            return self
        dropped_before = dropped.searchsorted(self.offsets).astype(np.int32)
        return Tokens(self.words, self.codes[wanted], self.offsets - dropped_before)

    def rewrite(self, replacements: pa.StringArray, limit: int = 8) -> Tokens:
        """Replace each word by the text at its index, which has from 0 to `limit` words."""
        pieces = Tokens.split(replacements, limit)
        if (pieces.counts[1:] == 1).all():
            # The blank word has no piece, so the piece of word `w` is at `w - 1`.
            return Tokens(pieces.words, pieces.codes.take(self.codes - 1), self.offsets)
        lists = pa.ListArray.from_arrays(pieces.offsets, pieces.codes).take(self.codes)
        offsets = lists.offsets.to_numpy().take(self.offsets)
        return Tokens(pieces.words, lists.values.to_numpy(), offsets)

    def gather(self, wanted: Bools) -> TextColumn:
        """Return, for each row, its marked tokens with spaces between them."""
        positions = np.flatnonzero(wanted)
        if not len(positions):
            return TextColumn.blank(len(self))
        rows = self.rows.take(positions)
        codes = self.codes.take(positions)
        is_first = starts_run(rows)
        is_alone = is_first.copy()
        is_alone[:-1] &= is_first[1:]

        # Most rows have one marked token. Their words need only new codes, and no joining.
        lone_codes = codes[is_alone]
        is_used = np.zeros(len(self.words), bool)
        is_used[0] = True
        is_used[lone_codes] = True
        values = self.words.take(np.flatnonzero(is_used))
        new_codes = is_used.cumsum(dtype=np.int32) - 1
        row_codes = np.zeros(len(self), np.int32)
        row_codes[rows[is_alone]] = new_codes.take(lone_codes)
        if len(lone_codes) == len(codes):
            return TextColumn(row_codes, values)

        # The other rows' words are joined. They are encoded last, so the lone words keep their
        # codes.
        others = np.flatnonzero(~is_alone)
        starts = np.flatnonzero(is_first.take(others))
        offsets = np.append(starts, len(others)).astype(np.int32)
        lists = pa.ListArray.from_arrays(offsets, self.words.take(codes.take(others)))
        merged = TextColumn.encode(pa.chunked_array([values[1:], pc.binary_join(lists, SPACE)]))
        row_codes[rows.take(others.take(starts))] = merged.codes[len(values) - 1 :]
        return TextColumn(row_codes, merged.values)


class WordClassifier:
    """Gives a word its listed class, or else the class of its shape (see `shapes`)."""

    def __init__(self, listed: Mapping[str, str], class_of_shape: Callable[[str], str]) -> None:
        self._words = pa.array(list(listed), pa.string())
        # The added zero is what an unlisted word, at index -1, finds.
        self._classes = np.frombuffer("".join(listed.values()).encode() + b"\0", np.uint8)
        self._class_of_shape = personal_cache(_ANSWERS_REMEMBERED)(
            lambda shape: ord(class_of_shape(shape))
        )

    def classify(self, words: pa.StringArray) -> Letters:
        """Return the class of each word."""
        listed = self._classes.take(places_in(words, self._words))
        return np.where(listed, listed, by_shape(words, self._class_of_shape).astype(np.uint8))


class RoleResolver:
    """Gives tokens their roles, by a function from a row's classes to its roles.

    The function is called once for each distinct row of classes, and its answers are remembered.
    """

    def __init__(self, resolve: Callable[[str], str]) -> None:
        self._resolve = personal_cache(_ANSWERS_REMEMBERED)(resolve)

    def roles(self, tokens: Tokens, classes: Letters, notes: Letters | None = None) -> Letters:
        """Return the role of each token, given the class of each token.

        `notes` has one character for each row. The function finds it after the row's classes, and
        must give it no role.
        """
        rows = texts_from(tokens.offsets, classes)
        if notes is not None:
            note_texts = texts_from(np.arange(len(notes) + 1), notes)
            rows = pc.binary_join_element_wise(rows, note_texts, BLANK)
        encoded = rows.dictionary_encode()
        resolved = pa.array(map(self._resolve, encoded.dictionary.to_pylist()), pa.string())
        _, roles = bytes_of(resolved.take(encoded.indices))
        return roles


def shapes(texts: pa.StringArray) -> TextColumn:
    """Return each text with 9 for a digit and A for a letter, so that NG1 is AA9.

    A character outside ASCII gives an A for each of its bytes.
    """
    offsets, data = bytes_of(texts)
    return TextColumn.encode(texts_from(offsets, data.tobytes().translate(_SHAPE_OF_BYTE)))


def by_shape(texts: pa.StringArray, function: Callable[[str], int]) -> Ints:
    """Return the function's result for each text's shape. It sees only the start of a long one."""
    column = shapes(texts)
    results = [function(shape[:_LONGEST_SHAPE]) for shape in column.values.to_pylist()]
    return np.array(results).take(column.codes)


def places_in(texts: pa.StringArray, listed: pa.StringArray) -> Ints:
    """Return the index of each text in `listed`, or -1. `listed` must not hold a text twice."""
    if len(texts) * _LIST_TO_TEXTS_RATIO > len(listed) or len(listed) > _LONGEST_REMEMBERED_LIST:
        return pc.index_in(texts, value_set=listed).fill_null(-1).to_numpy()

    # Arrow would hash the whole list again for each call on one record.
    indexes = _dictionary_of_list.get(id(listed))
    if indexes is None:
        indexes = {text: index for index, text in enumerate(listed.to_pylist())}
        _dictionary_of_list[id(listed)] = indexes
        weakref.finalize(listed, _dictionary_of_list.pop, id(listed), None)
    return np.array([indexes.get(text, -1) for text in texts.to_pylist()], np.int32)


def replace_listed(
    texts: pa.StringArray, listed: pa.StringArray, replacements: pa.StringArray
) -> pa.StringArray:
    """Return the texts, with each that is in `listed` changed to the replacement at its index."""
    indexes = places_in(texts, listed)
    is_listed = indexes >= 0
    return rewrite(texts, is_listed, lambda _listed: replacements.take(indexes[is_listed]))
