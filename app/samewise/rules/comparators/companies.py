"""This comparator reads the standard spellings of organisations' names word by word."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.arrays import Bools, Ints
from samewise.rules.comparators.acronyms import is_acronym
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.company_words import (
    Names,
    Words,
    names_of,
    not_found_in,
    share_a_word,
    unmatched_words,
)
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import Values, any_by_pair, share_part
from samewise.standardise.names.companies import WordRole
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element

SAME_WORDS = Outcome(
    "SameWords",
    "have the same words",
    "They differ only in spacing, word order, joining words, plurals or written-out umlauts.",
)
WORDS_CONTAINED = Outcome(
    "WordsContained",
    "agree in every distinctive word of one",
    "Each distinctive word of one name is in the other, allowing for slips.",
    denial="each have a distinctive word that the other lacks",
)
WORDS_INCLUDED = Outcome(
    "WordsIncluded",
    "share every distinctive word of one",
    "As WordsContained, but with no slips, initials or shortened words.",
    denial="each have a distinctive word that the other lacks or spells otherwise",
)
ACRONYM = Outcome(
    "Acronym",
    "are a name and its initials",
    "GVMC, or GV Medical Center, and Granite Valley Medical Center.",
    is_rare=True,
)
DIFFERENT_WORDS = Outcome(
    "DifferentWords",
    "each have a distinctive word that the other lacks",
    "Thornby Cricket Club and Thornby Tennis Club.",
    denial="have no conflicting words",
    is_disagreement=True,
)
RELATED_BODY = Outcome(
    "RelatedBody",
    "name two related bodies",
    "One is a department or branch of the other, its Friends, or a later one of a series.",
    is_disagreement=True,
)


def _count_role(names: Names, words: Words, role: WordRole, pair_count: int) -> Ints:
    """Return how many of the words in each pair have a role."""
    return np.bincount(words.pairs[names.roles[words.tokens] == ord(role)], minlength=pair_count)


def _has_role(values: Values, role: WordRole) -> Bools:
    names = values.fact(names_of)
    return any_by_pair(names.tokens.rows, names.roles == ord(role), len(names.tokens))


def _same_words(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(names_of)
    same_letters = share_part(names.run_together_codes, left, right)
    return same_letters | (names.word_sums[left] == names.word_sums[right])


def _are_other_trades(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether one name is only a hospital's or the like, and the other only a school's."""
    is_medical = values.fact(_has_role, WordRole.MEDICAL)
    is_educational = values.fact(_has_role, WordRole.EDUCATIONAL)
    only_medical = is_medical & ~is_educational
    only_educational = is_educational & ~is_medical
    return (only_medical[left] & only_educational[right]) | (
        only_educational[left] & only_medical[right]
    )


def _words_contained(values: Values, left: Ints, right: Ints) -> Bools:
    return _is_one_within(values, left, right, unmatched_words(values.fact(names_of), left, right))


def _words_included(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(names_of)
    sides = (not_found_in(names, left, right), not_found_in(names, right, left))
    return _is_one_within(values, left, right, sides)


def _is_one_within(values: Values, left: Ints, right: Ints, sides: tuple[Words, Words]) -> Bools:
    """Return whether either name has no distinctive word among its side's unmatched ones."""
    names = values.fact(names_of)
    contained = np.zeros(len(left), bool)
    for unmatched in sides:
        contained |= _count_role(names, unmatched, WordRole.DISTINCTIVE, len(left)) == 0
    # Initials and likenesses alone show too little.
    contained[contained] = share_a_word(names, left[contained], right[contained])
    return (contained & ~_are_other_trades(values, left, right)) | _same_words(values, left, right)


def _different_words(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(names_of)
    differ = np.ones(len(left), bool)
    for unmatched in unmatched_words(names, left, right):
        differ &= _count_role(names, unmatched, WordRole.DISTINCTIVE, len(left)) > 0
    differ |= _are_other_trades(values, left, right)
    return differ & ~_same_words(values, left, right) & ~is_acronym(values, left, right)


def _are_related_bodies(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(names_of)
    is_later = values.fact(_is_later_in_series)
    is_unit = values.fact(_has_role, WordRole.UNIT)
    is_supporter = values.fact(_has_role, WordRole.SUPPORTERS)
    is_marked = is_later | is_unit | is_supporter
    tried = np.flatnonzero(is_marked[left] | is_marked[right])
    left_codes = left[tried]
    right_codes = right[tried]

    related = np.zeros(len(left), bool)
    sides = zip(
        (left_codes, right_codes), unmatched_words(names, left_codes, right_codes), strict=True
    )
    for codes, unmatched in sides:
        supporters, units, distinctive = (
            _count_role(names, unmatched, role, len(tried)) > 0
            for role in (WordRole.SUPPORTERS, WordRole.UNIT, WordRole.DISTINCTIVE)
        )
        is_number = names.is_number[names.tokens.codes[unmatched.tokens]]
        has_number = any_by_pair(unmatched.pairs, is_number, len(tried))
        # POLICE DEPARTMENT is the POLICE, so a unit needs a word that says which part it is.
        related[tried] |= supporters | (units & distinctive) | (is_later[codes] & has_number)
    return related & ~is_acronym(values, left, right)


def _is_later_in_series(values: Values) -> Bools:
    """Return whether each name has a number from 2 to 39 after a word such as FUND."""
    series = "|".join(word_lists.words("names/companies", "series"))
    return to_bools(pc.match_substring_regex(values.texts, rf"\b(?:{series}) ([2-9]|[1-3]\d)\b"))


COMPANY_COMPARE = Comparator(
    "CompanyCompare",
    "words of a company's name",
    "Compares the names of organisations word by word. Use it on the standard spelling.",
    own_outcomes={
        SAME_WORDS: _same_words,
        WORDS_CONTAINED: _words_contained,
        WORDS_INCLUDED: _words_included,
        ACRONYM: is_acronym,
        DIFFERENT_WORDS: _different_words,
        RELATED_BODY: _are_related_bodies,
    },
    elements=(Element.COMPANY, Element.GENERIC_STRING),
)
