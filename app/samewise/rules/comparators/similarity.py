"""These comparators measure how alike two texts are, with RapidFuzz."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, DamerauLevenshtein, JaroWinkler, Levenshtein

from samewise.core.arrays import Bools, Floats, Hashes, Ints
from samewise.core.wording import counted
from samewise.rules.comparators.base import ROUNDING_ERROR, Comparator
from samewise.rules.comparators.results import AtLeast, Outcome, Result
from samewise.rules.comparators.values import MAX_FUZZY_LENGTH, Values, are_short_enough, lengths
from samewise.standardise.vocabulary import PERSON_ELEMENTS, Element

# The 64 ASCII characters from the space on, which include the digits and capitals, get a bit each.
# Other bytes get none, so that one edit changes at most two bits of a text's set.
_CHARACTER_BITS = np.zeros(256, np.uint64)
_CHARACTER_BITS[ord(" ") : ord(" ") + 64] = [1 << bit for bit in range(64)]
_TEXTS_PER_BATCH = 1 << 15


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Similarity(Comparator):
    """This kind of comparator takes a percentage, which a RapidFuzz scorer measures."""

    takes_percent: bool = True
    in_scenarios: bool = True
    scorer: Callable[..., float]
    # The scorer's answer times this is a percentage.
    scale: int = 100
    # These words follow "are at least 80% alike".
    measure_words: str
    # Whether explanations say only "in spelling", because the exact measure would not help.
    explained_as_spelling: bool = False

    def similarities(self, values: Values, left: Ints, right: Ints) -> Floats:
        """Return the highest percentage that holds for each pair."""
        percents = super().similarities(values, left, right)
        tried = np.flatnonzero((left != right) & are_short_enough(values, left, right))
        if len(tried):
            scores = _scores(self.scorer, values, left[tried], right[tried], dtype=np.float64)
            percents[tried] = scores * self.scale
        return percents

    def phrase(self, result: Result, element: Element) -> str:
        """Return what the result asks, and for a percentage also how it is measured."""
        phrase = super().phrase(result, element)
        if isinstance(result, AtLeast):
            return f"{phrase} {self.measure_words}"
        return phrase

    def finding(self, result: Result, element: Element, holds: bool) -> str:
        """Return what an explanation says, in Levenshtein's words for any measure of spelling."""
        if self.explained_as_spelling and not isinstance(result, Outcome):
            return LEVENSHTEIN.finding(result, element, holds)
        return super().finding(result, element, holds)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EditDistance(Similarity):
    """This kind of comparator counts edits. It takes their number as well as a percentage."""

    counts: str = "edits"
    distance: Callable[..., int]
    # This is the quickest function that agrees with `distance` up to one edit.
    one_edit_distance: Callable[..., int]
    # These words follow "differ by at most 2 letters".
    count_words: str = ""

    def are_within(self, count: int, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether each pair is at most `count` edits apart."""
        most_edits = min(count, MAX_FUZZY_LENGTH)
        return self._are_near(values, left, right, lambda longer: np.minimum(longer, most_edits))

    def are_alike(self, percent: float, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether the edits of each pair leave `percent` of the longer value unchanged."""

        def allowed_edits(longer: Ints) -> Ints:
            return (longer * (100 - percent) / 100 + ROUNDING_ERROR).astype(np.int32)

        return self._are_near(values, left, right, allowed_edits)

    def count_phrase(self, count: int, element: Element) -> str:
        """Return a phrase that counts letters for a person's name, and otherwise characters."""
        unit = "letter" if element in PERSON_ELEMENTS else "character"
        return f"differ by at most {counted(count, unit)}{self.count_words}"

    def _are_near(
        self, values: Values, left: Ints, right: Ints, allowed_edits: Callable[[Ints], Ints]
    ) -> Bools:
        """Return whether each pair is within the edits allowed for its longer value's length."""
        length = values.fact(lengths)
        left_length = length.take(left)
        right_length = length.take(right)
        longer = np.maximum(left_length, right_length)
        allowed = allowed_edits(longer)

        # Two cheap bounds rule out most pairs. One edit changes the length by one at most, and
        # the set of characters by two at most.
        sets = values.fact(_character_sets)
        unshared_characters = np.bitwise_count(sets.take(left) ^ sets.take(right))
        near = longer <= MAX_FUZZY_LENGTH
        near &= abs(left_length - right_length) <= allowed
        near &= unshared_characters <= 2 * allowed

        tried = np.flatnonzero(near)
        if len(tried):
            cutoff = int(allowed[tried].max())
            distance = self.distance if cutoff > 1 else self.one_edit_distance
            edits = _scores(distance, values, left[tried], right[tried], score_cutoff=cutoff)
            near[tried] = edits <= allowed[tried]
        return near


def _scores(scorer: Any, values: Values, left: Ints, right: Ints, **options: Any) -> Floats:
    """Return the scorer's answer for each pair of texts."""
    return process.cpdist(values.strings(left), values.strings(right), scorer=scorer, **options)


def _character_sets(values: Values) -> Hashes:
    """Return for each value a 64-bit set of the characters that occur in it."""
    sets = np.empty(len(values.texts), np.uint64)
    for start in range(0, len(sets), _TEXTS_PER_BATCH):
        # `reduceat` mishandles an empty text, so each gets a line break, which has no bit.
        batch = values.texts[start : start + _TEXTS_PER_BATCH]
        texts = pc.binary_join_element_wise(batch, "\n", "")

        # Arrow keeps the bytes of all the texts in one buffer, and where each starts in another.
        _, offset_buffer, byte_buffer = texts.buffers()
        offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1)
        bits = _CHARACTER_BITS.take(np.frombuffer(byte_buffer, np.uint8, offsets[-1]))
        sets[start : start + len(texts)] = np.bitwise_or.reduceat(bits, offsets[:-1])
    return sets


LEVENSHTEIN = EditDistance(
    "Levenshtein",
    "spelling",
    "Counts the letters added, dropped or changed. "
    "The percentage is 100 x (1 - edits / longer length).",
    scorer=Levenshtein.normalized_similarity,
    distance=Levenshtein.distance,
    one_edit_distance=Levenshtein.distance,
    measure_words="in spelling",
)
DAMERAU_LEVENSHTEIN = EditDistance(
    "DamerauLevenshtein",
    "spelling with swaps",
    "As Levenshtein, but two neighbouring letters swapped are one edit.",
    scorer=DamerauLevenshtein.normalized_similarity,
    distance=DamerauLevenshtein.distance,
    one_edit_distance=OSA.distance,  # This is the optimal string alignment distance.
    measure_words="in spelling, a swap counting as one change",
    count_words=", a swap counting as one",
    explained_as_spelling=True,
)
JARO_WINKLER = Similarity(
    "JaroWinkler",
    "Jaro-Winkler likeness",
    "A likeness that favours a shared start.",
    scorer=JaroWinkler.similarity,
    measure_words="by Jaro-Winkler",
    explained_as_spelling=True,
)
TOKEN_SET = Similarity(
    "TokenSet",
    "words in any order",
    "A likeness of words, whatever their order.",
    scorer=fuzz.token_set_ratio,
    scale=1,
    measure_words="in their words",
)
