"""This comparator weighs each word by its rarity, so that a shared HOSPITAL counts for little.

The likeness is Dice's coefficient, with each word weighed by its inverse document frequency.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from samewise.core.arrays import Floats, Hashes, Ints
from samewise.core.hashing import hash_texts
from samewise.core.progress import chunks
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.company_words import names_of, unmatched_words
from samewise.rules.comparators.results import AtLeast, Result
from samewise.rules.comparators.values import Values, are_short_enough
from samewise.standardise.vocabulary import Element

_PAIRS_AT_ONCE = 50_000


class WordCounts(Protocol):
    """This table says how many different values hold each word."""

    @property
    def populated(self) -> int:
        """Return the sum of the counts of all the words."""

    def of(self, hashes: Hashes) -> Ints:
        """Return the count of each of these words, which is at least 1."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WeightedWords(Comparator):
    """The engine uses a copy of this comparator that has the counts of the element's words."""

    # Without counts, every word weighs the same.
    word_counts: WordCounts | None = None

    def similarities(self, values: Values, left: Ints, right: Ints) -> Floats:
        """Return the percentage of each pair's weight that is in words which both values have."""
        percents = super().similarities(values, left, right)
        tried = np.flatnonzero((left != right) & are_short_enough(values, left, right))
        for chunk in chunks(len(tried), _PAIRS_AT_ONCE):
            pairs = tried[chunk]
            percents[pairs] = 100 * self._shared_weight(values, left[pairs], right[pairs])
        return percents

    def phrase(self, result: Result, element: Element) -> str:
        """Return what the result asks, and for a percentage also how it is measured."""
        phrase = super().phrase(result, element)
        if isinstance(result, AtLeast):
            return f"{phrase} in their words, rare ones counting most"
        return phrase

    def _shared_weight(self, values: Values, left: Ints, right: Ints) -> Floats:
        token_weights, value_weights = values.fact(_weights, self)
        total = value_weights[left] + value_weights[right]
        shared = total.copy()
        for words in unmatched_words(values.fact(names_of), left, right):
            shared -= np.bincount(words.pairs, token_weights[words.tokens], len(left))
        return np.divide(shared.clip(min=0), total, out=np.zeros(len(left)), where=total > 0)


def _weights(values: Values, comparator: WeightedWords) -> tuple[Floats, Floats]:
    """Return the weight of each word of each value, and the total weight of each value."""
    tokens = values.fact(names_of).tokens
    word_weights = np.ones(len(tokens.words))
    counts = comparator.word_counts
    if counts and counts.populated:
        word_weights = np.log1p(counts.populated / counts.of(hash_texts(tokens.words)))
    token_weights = word_weights.take(tokens.codes)
    return token_weights, np.bincount(tokens.rows, token_weights, len(tokens)).astype(float)


WEIGHTED_WORDS = WeightedWords(
    "WeightedWords",
    "words, weighted by rarity",
    "A likeness of words in any order, allowing for slips. "
    "The fewer of the file's values hold a word, the more it counts.",
    takes_percent=True,
    in_scenarios=True,
)
