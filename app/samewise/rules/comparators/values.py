"""Comparators work on codes, each of which stands for one distinct value of a column.

A fact is something that is worked out once for every distinct value, such as its length. This
module has the facts and the array helpers that several comparators use.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Ints, distinct
from samewise.core.columns import TextColumn
from samewise.core.memo import Memo
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.lexicon import Lexicon

Fact = TypeVar("Fact")

# Similarity costs the product of two lengths, so longer values are alike only if they are equal.
MAX_FUZZY_LENGTH = 1000
# Facts about all of a column's values are worth keeping unless they far outnumber the pairs.
_FEW_VALUES = 10_000
_VALUES_PER_RARE_PAIR = 8
# For so few values, as in a search, a call to Arrow costs more than converting them all once.
_VALUES_KEPT_AS_STRINGS = 200


class Values:
    """This holds the distinct texts of a column, by code. Code 0 is the blank."""

    def __init__(self, texts: pa.StringArray, lexicon: Lexicon) -> None:
        self.texts = texts
        self.lexicon = lexicon
        self._facts: Memo[tuple[Any, ...], Any] = Memo(self._compute_fact)

    def fact(self, function: Callable[..., Fact], *arguments: object) -> Fact:
        """Return `function(self, *arguments)`, which is computed only the first time."""
        return self._facts[function, *arguments]

    def strings(self, codes: Ints) -> NDArray[np.object_]:
        """Return the text of each code as a Python string."""
        if len(self.texts) <= _VALUES_KEPT_AS_STRINGS:
            return self.fact(_all_strings).take(codes)
        return self.texts.take(codes).to_numpy(zero_copy_only=False)

    def _compute_fact(self, call: tuple[Any, ...]) -> Any:
        function, *arguments = call
        return function(self, *arguments)


class Words(NamedTuple):
    """These are the words of each value. A word has a code of its own, in `all.texts`."""

    all: Alternatives
    # These two are indexed by the code of a value, and give the code of a word, or 0.
    first: Ints
    second: Ints
    # These two are indexed by the code of a word.
    lengths: Ints
    initials: Ints


def _all_strings(values: Values) -> NDArray[np.object_]:
    return values.texts.to_numpy(zero_copy_only=False)


def lengths(values: Values) -> Ints:
    """Return the number of characters in each value."""
    return pc.utf8_length(values.texts).to_numpy()


def words(values: Values) -> Words:
    """Return each value split at its spaces."""
    split = Alternatives.split(values.texts, " ")
    initials = TextColumn.encode(pc.utf8_slice_codeunits(split.texts.values, 0, 1)).codes
    return Words(split, split.nth(0), split.nth(1), split.texts.lengths(), initials)


def parse_numbers(digits: pa.StringArray, *, missing: int) -> Ints:
    """Return texts of digits as numbers, with `missing` for each that is blank or null."""
    nullable = pc.if_else(pc.equal(digits, ""), None, digits)
    return nullable.cast(pa.int64()).fill_null(missing).to_numpy()


def share_part(part: Ints, left: Ints, right: Ints) -> Bools:
    """Return whether both values of each pair have a part, such as a year, and it is equal.

    `part` gives that part for each code, or 0 if the value lacks it.
    """
    left_part = part.take(left)
    return (left_part == part.take(right)) & (left_part != 0)


def share_an_alternative(alternatives: Alternatives, left: Ints, right: Ints) -> Bools:
    """Return whether the two values of each pair have an alternative in common, blanks aside."""
    pair_indexes, left_texts, right_texts = alternatives.pairings(left, right)
    return any_by_pair(pair_indexes, (left_texts == right_texts) & (left_texts != 0), len(left))


def are_short_enough(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether both values of each pair are short enough for a costly comparison."""
    length = values.fact(lengths)
    return np.maximum(length.take(left), length.take(right)) <= MAX_FUZZY_LENGTH


def drop_unused_values(values: Values, left: Ints, right: Ints) -> tuple[Values, Ints, Ints]:
    """Return only the blank and the values that the pairs use, with the pairs' new codes."""
    used = distinct(np.concatenate([[0], left, right]))
    used_values = Values(values.texts.take(used), values.lexicon)
    return used_values, used.searchsorted(left), used.searchsorted(right)


def ask_only(
    chosen: Bools,
    predicate: Callable[[Values, Ints, Ints], Bools],
    values: Values,
    left: Ints,
    right: Ints,
) -> Bools:
    """Return a costly predicate's answers for the chosen pairs, and False for the others.

    If they are few, it is shown only their values, so that it works out no facts about the rest.
    """
    answers = np.zeros(len(left), bool)
    tried = np.flatnonzero(chosen)
    if not len(tried):
        return answers
    left = left.take(tried)
    right = right.take(tried)
    if len(values.texts) > _VALUES_PER_RARE_PAIR * len(tried) + _FEW_VALUES:
        values, left, right = drop_unused_values(values, left, right)
    answers[tried] = predicate(values, left, right)
    return answers


def any_by_pair(pair_indexes: Ints, answers: Bools, pair_count: int) -> Bools:
    """Return whether any answer is true for each pair, given the pair that each answer is about."""
    any_true = np.zeros(pair_count, bool)
    any_true[pair_indexes[answers]] = True
    return any_true
