"""Giving parsed elements, which are folded, the spelling that their rows were written in."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, find
from samewise.core.columns import TextColumn
from samewise.standardise.folding import fold
from samewise.standardise.texts import SPACE
from samewise.standardise.tokens import Tokens, places_in

_EDGES = '.,;:()"*'


class WrittenWords:
    """The words of some rows of text, each of which can be found by its row and its folded form."""

    def __init__(self, texts: pa.StringArray) -> None:
        self.tokens = Tokens.split(pc.replace_substring(texts, ",", ", "))
        self._words = pc.utf8_trim(self.tokens.words, _EDGES)
        self._folded = TextColumn.encode(fold(self._words))
        self._keys = self._key(self.tokens.rows, self._folded.codes[self.tokens.codes])

    def spelt(self, element: TextColumn, rows: Ints) -> pa.StringArray:
        """Return each value of an element in the words of the row that is given for it.

        A word that the parser made, and the row lacks, has only its first letter in capitals.
        """
        if element.is_blank:
            return element.decode()
        wanted, keys = self._keys_of(element, rows)
        words = pc.utf8_title(wanted.words).take(wanted.codes)
        if len(self._keys):
            order = np.argsort(self._keys, kind="stable")
            places, is_found = find(self._keys[order], keys)
            codes = self.tokens.codes[order[np.where(is_found, places, 0)]]
            words = pc.if_else(is_found, self._words.take(codes), words)
        return pc.binary_join(pa.ListArray.from_arrays(wanted.offsets, words), SPACE)

    def are_in(self, element: TextColumn) -> Bools:
        """Mark the tokens that are words of their own row's value of an element."""
        _, keys = self._keys_of(element, np.arange(len(element)))
        return np.isin(self._keys, keys)

    def _keys_of(self, element: TextColumn, rows: Ints) -> tuple[Tokens, Ints]:
        """Return an element's words, and a key for each that a written word may share."""
        # Each distinct value is split once, and its list of words is then taken for each row.
        distinct = Tokens.split(element.values)
        lists = pa.ListArray.from_arrays(distinct.offsets, distinct.codes)
        lists = lists.take(np.ascontiguousarray(element.codes))
        tokens = Tokens(distinct.words, lists.values.to_numpy(), lists.offsets.to_numpy())

        codes = places_in(tokens.words, self._folded.values)[tokens.codes]
        return tokens, np.where(codes < 0, -1, self._key(rows[tokens.rows], codes))

    def _key(self, rows: Ints, codes: Ints) -> Ints:
        return rows.astype(np.int64) * len(self._folded.values) + codes
