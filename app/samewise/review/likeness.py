"""Describing how the two records of a pair differ, so that like cases can be answered together.

A pair's *pattern* says how it compares in each aspect, such as the forename or the address. It is
one number, with a digit for each aspect, so that many pairs can be grouped by sorting.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cpdist

from samewise.core.arrays import Ints, distinct
from samewise.core.columns import TextColumn
from samewise.core.progress import Progress
from samewise.matching.engine import Matched
from samewise.matching.fields import own_fields, standardised
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

# Two values are spellings of each other if they are at least this alike, from 0 to 1.
_LEAST_ALIKE = 0.75
_ALL_WORDS_SHARED = 100


class Likeness(IntEnum):
    """These are the ways in which two values compare. The later ones matter more."""

    ABSENT = 0
    SAME = 1
    INITIAL = 2
    SHORTER = 3
    SPELLING = 4
    DIFFERENT = 5


class _Aspect(NamedTuple):
    """An aspect is one thing that a reviewer compares. Only a name can be partly alike."""

    noun: str
    elements: tuple[Element, ...]
    is_name: bool = False


_ASPECTS = (
    _Aspect("forename", (Element.FORENAMES,), is_name=True),
    _Aspect("surname", (Element.SURNAME,), is_name=True),
    _Aspect("company name", (Element.COMPANY,), is_name=True),
    _Aspect("house number", (Element.MINORSTREET_NUMBER, Element.POBOX_NUMBER)),
    _Aspect("flat or unit", (Element.SUBBUILDING_NUMBER,)),
    _Aspect("street", (Element.MINORSTREET_DESCRIPTION,)),
    _Aspect("postcode", (Element.POSTCODE,)),
    _Aspect("email", (Element.EMAIL,)),
    _Aspect("phone", (Element.PHONE,)),
    _Aspect("date", (Element.DATE,)),
    _Aspect("website", (Element.WEBSITE_HOST,)),
    _Aspect("identifier", (Element.IDENTIFIER,)),
)
_PHRASES = {
    Likeness.INITIAL: "an initial",
    Likeness.SHORTER: "a shorter {}",
    Likeness.SPELLING: "the spelling of the {}",
    Likeness.DIFFERENT: "the {}",
}


def patterns_of(matched: Matched, left: Ints, right: Ints, progress: Progress) -> Ints:
    """Return the pattern of each pair of rows. Only those rows are standardised."""
    patterns = np.zeros(len(left), np.int64)
    if not len(left):
        return patterns

    rows = distinct(np.concatenate([left, right]))
    elements = Prepared.within(matched.context, matched.records.take(rows), progress).elements
    left = np.searchsorted(rows, left)
    right = np.searchsorted(rows, right)
    for aspect in reversed(_ASPECTS):
        patterns = patterns * len(Likeness) + _compare_aspect(elements, aspect, left, right)
    return patterns


def differences(pattern: int) -> str:
    """Return how the pairs of a pattern differ, such as "differ only by an initial"."""
    phrases = []
    for aspect, likeness in _digits(pattern):
        if likeness in _PHRASES:
            phrases.append(_PHRASES[likeness].format(aspect.noun))

    if not phrases:
        return "agree wherever both have a value"
    *others, last = phrases
    if not others:
        return f"differ only by {last}"
    return f"differ by {', '.join(others)} and {last}"


def agreements(pattern: int) -> str:
    """Return what the pairs of a pattern have in common, such as "surname, postcode"."""
    nouns = [aspect.noun for aspect, likeness in _digits(pattern) if likeness is Likeness.SAME]
    return ", ".join(nouns) or "nothing"


def _digits(pattern: int) -> Iterator[tuple[_Aspect, Likeness]]:
    for aspect in _ASPECTS:
        pattern, digit = divmod(pattern, len(Likeness))
        yield aspect, Likeness(digit)


def _compare_aspect(elements: Elements, aspect: _Aspect, left: Ints, right: Ints) -> Ints:
    """Return the likeness of each pair in the aspect's least alike element."""
    likeness = np.zeros(len(left), np.int64)
    for element in aspect.elements:
        for field in own_fields(elements.supplied, element):
            column = standardised(elements, field)
            compared = _compare_values(column, left, right, is_name=aspect.is_name)
            likeness = np.maximum(likeness, compared)
    return likeness


def _compare_values(column: TextColumn, left: Ints, right: Ints, *, is_name: bool) -> Ints:
    likeness = np.full(len(left), Likeness.DIFFERENT, np.int64)
    likeness[column.codes[left] == column.codes[right]] = Likeness.SAME
    likeness[~(column.populated[left] & column.populated[right])] = Likeness.ABSENT

    differing = np.flatnonzero(likeness == Likeness.DIFFERENT)
    if is_name and len(differing):
        likeness[differing] = _compare_names(column, left[differing], right[differing])
    return likeness


def _compare_names(column: TextColumn, left: Ints, right: Ints) -> Ints:
    """Return the likeness of some pairs of names, of which none is equal or blank."""
    left_names = column.values.take(column.codes[left]).to_pylist()
    right_names = column.values.take(column.codes[right]).to_pylist()
    lengths = column.lengths()[column.codes]
    shorter_length = np.minimum(lengths[left], lengths[right])

    is_prefix = cpdist(left_names, right_names, scorer=Prefix.similarity) == shorter_length
    # This ratio is at its highest just when one name has all the words of the other.
    shared_words = cpdist(left_names, right_names, scorer=fuzz.token_set_ratio)
    spelling = cpdist(left_names, right_names, scorer=OSA.normalized_similarity)

    # Each line overrules those before it.
    likeness = np.full(len(left), Likeness.DIFFERENT, np.int64)
    likeness[spelling >= _LEAST_ALIKE] = Likeness.SPELLING
    likeness[is_prefix | (shared_words == _ALL_WORDS_SHARED)] = Likeness.SHORTER
    likeness[is_prefix & (shorter_length == 1)] = Likeness.INITIAL
    return likeness
