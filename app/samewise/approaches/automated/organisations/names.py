"""How closely the names of two organisations agree, each word weighed by its rarity in the file.

This is the soft TF-IDF of Cohen, Ravikumar and Fienberg, "A Comparison of String Distance Metrics
for Name-Matching Tasks" (2003), except that what each name lacks of the other is kept apart.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samewise.approaches.automated.checks import Checks
from samewise.core.arrays import Bools, Floats, Hashes, Ints, spread
from samewise.core.hashing import hash_texts
from samewise.core.progress import chunks
from samewise.matching.comparing.evaluation import Comparer, Operand, Pairs
from samewise.matching.fields import usual_fields
from samewise.matching.frequencies import Frequencies
from samewise.matching.tallies import COMPANIES_BY_WORD
from samewise.rules.comparators.companies import (
    ACRONYM,
    COMPANY_COMPARE,
    DIFFERENT_WORDS,
    RELATED_BODY,
    SAME_WORDS,
)
from samewise.rules.comparators.company_words import Words, names_of, split_names, unmatched_words
from samewise.rules.comparators.values import Values
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import Check, Node
from samewise.standardise.names.companies import WordRole
from samewise.standardise.vocabulary import Element, Modifier

_PAIRS_AT_ONCE = 50_000
# A small file says little about which words are common. So it is taken to have this many more
# names, of which the given share hold each listed word such as HOSPITAL, and none any other.
_PRIOR_NAMES = 1000
_PRIOR_SHARE_OF_LISTED_WORD = 0.05
_WORDS_PER_NAME = 3
_UNSPACED_WORD_LENGTH = 5
_MOST_WORDS_IN_A_RUN = 3
# A word that fewer than one name in 2 ** this holds is rare.
_RARE_BITS = 7.0
# A name that weighs less than one rare word and one common one could be anybody's.
_DISTINCTIVE_BITS = 12.0
# Two organisations in one town may both be named after it, so its name weighs only this much.
_TOWN_BITS = 3.0
# The share of a name's weight that the other must have, to have most of it.
_MOST = 0.55
_ALIKE_PERCENT = 75
_TELLING_ROLES = [ord(WordRole.DISTINCTIVE), ord(WordRole.SUPPORTERS)]


class NameLevel(IntEnum):
    """The comparison levels for names. Saved models hold their numbers."""

    BLANK = 0
    SAME = 1
    SLIP = 2
    MOSTLY_WITHIN = 3
    WITHIN = 4
    OTHER_KIND = 5
    MOST_WORDS = 6
    RARE_WORD = 7
    COMMON_WORDS = 8
    DIFFERENT = 9
    RELATED_BODY = 10


NAME_LABELS = {
    NameLevel.BLANK: "Not given",
    NameLevel.SAME: "The same",
    NameLevel.SLIP: "The same but for a slip or a common word",
    NameLevel.MOSTLY_WITHIN: "One is most of the other, or its initials",
    NameLevel.WITHIN: "One is part of the other",
    NameLevel.OTHER_KIND: "The same but for the kind of organisation",
    NameLevel.MOST_WORDS: "Most words agree, but each has a word of its own",
    NameLevel.RARE_WORD: "A rare word agrees",
    NameLevel.COMMON_WORDS: "Only common words agree",
    NameLevel.DIFFERENT: "Different",
    NameLevel.RELATED_BODY: "Another branch, department or related body",
}


class NameOutcomes(NamedTuple):
    """For each pair, its level, and whether the words that agree are too common to name anyone."""

    levels: Ints
    commonplace: Bools


class _WordWeights(NamedTuple):
    """For each token of a column's names: its hash, its weight in bits, and what kind it is."""

    hashes: Hashes
    bits: Floats
    is_telling: Bools
    is_mark: Bools


class _Overlap(NamedTuple):
    """What the other name of each pair has, and lacks, of one name."""

    found_bits: Floats
    lacking_bits: Floats
    has_rare_word: Bools
    lacks_telling_word: Bools
    lacks_mark: Bools


def compare_names(pairs: Pairs, group: str) -> NameOutcomes:
    """Compare the organisations' names in this group, for each pair."""
    operand = _operand(pairs.comparer, Element.COMPANY, group)
    left = operand.left[pairs.left]
    right = operand.right[pairs.right]

    levels = np.full(len(pairs), NameLevel.BLANK, np.int8)
    commonplace = np.zeros(len(pairs), bool)
    given = np.flatnonzero((left != 0) & (right != 0))
    for chunk in chunks(len(given), _PAIRS_AT_ONCE):
        chosen = given[chunk]
        some = Pairs(pairs.comparer, pairs.left.take(chosen), pairs.right.take(chosen))
        codes = (left.take(chosen), right.take(chosen))
        unmatched = unmatched_words(operand.values.fact(names_of), *codes)
        left_overlap, right_overlap = (
            _overlap(some, operand.values, *side) for side in zip(codes, unmatched, strict=True)
        )
        levels[chosen], commonplace[chosen] = _levels(some, group, left_overlap, right_overlap)
    return NameOutcomes(levels, commonplace)


def _levels(pairs: Pairs, group: str, left: _Overlap, right: _Overlap) -> NameOutcomes:
    # A slip makes a word rare by accident, so the lighter spelling of what agrees counts.
    found_bits = np.minimum(left.found_bits, right.found_bits)
    lacking_bits = np.maximum(left.lacking_bits, right.lacking_bits)
    lower_share = found_bits / np.maximum(found_bits + lacking_bits, 1)
    mean_share = found_bits / np.maximum(
        found_bits + (left.lacking_bits + right.lacking_bits) / 2, 1
    )

    overlaps = found_bits > 0
    shares_rare_word = left.has_rare_word & right.has_rare_word
    one_is_within = overlaps & ~(left.lacks_telling_word & right.lacks_telling_word)
    both_are_within = overlaps & ~left.lacks_telling_word & ~right.lacks_telling_word
    both_lack_words = (left.lacking_bits > 0) & (right.lacking_bits > 0)

    def holds(rule: Node, among: Bools) -> Bools:
        answers = np.zeros(len(pairs), bool)
        answers[among] = pairs.holds(rule, np.flatnonzero(among))
        return answers

    name = Checks((group, group), Element.COMPANY)
    everywhere = np.ones(len(pairs), bool)
    may_be_named_alike = one_is_within | shares_rare_word | (mean_share >= _MOST)
    is_related = holds(name.check(COMPANY_COMPARE, RELATED_BODY), may_be_named_alike)
    is_related |= overlaps & left.lacks_mark & right.lacks_mark
    # A school is not the hospital that has its name.
    are_other_trades = holds(name.check(COMPANY_COMPARE, DIFFERENT_WORDS), both_are_within)
    both_are_within &= ~are_other_trades
    one_is_within &= ~are_other_trades

    # A pair has the first of these levels whose condition it meets.
    conditions = {
        NameLevel.SAME: holds(name.check(COMPANY_COMPARE, SAME_WORDS), everywhere),
        NameLevel.RELATED_BODY: is_related,
        NameLevel.OTHER_KIND: both_are_within & both_lack_words,
        NameLevel.SLIP: holds(name.alike(_ALIKE_PERCENT), both_are_within),
        NameLevel.MOSTLY_WITHIN: (one_is_within & (lower_share >= _MOST))
        | holds(name.check(COMPANY_COMPARE, ACRONYM), everywhere),
        NameLevel.WITHIN: one_is_within & shares_rare_word,
        NameLevel.MOST_WORDS: mean_share >= _MOST,
        NameLevel.RARE_WORD: shares_rare_word,
        NameLevel.COMMON_WORDS: overlaps,
    }
    levels = np.select(list(conditions.values()), list(conditions), NameLevel.DIFFERENT)
    return NameOutcomes(levels, found_bits < _DISTINCTIVE_BITS)


def _overlap(pairs: Pairs, values: Values, codes: Ints, unmatched: Words) -> _Overlap:
    """Weigh the words of one name of each pair. `unmatched` are those that the other name lacks."""
    tokens = values.fact(names_of).tokens
    weights = values.fact(_weigh_words, pairs.comparer.frequencies)
    counts = tokens.counts.take(codes)
    every = Words(np.arange(len(codes)).repeat(counts), spread(tokens.offsets.take(codes), counts))

    def totals(words: Words) -> list[NDArray[Any]]:
        """Return, for each pair, the words' bits, and how many are rare, telling and marks."""
        in_town = _is_in_town(pairs, words, weights.hashes.take(words.tokens))
        bits = weights.bits.take(words.tokens)
        bits[in_town] = np.minimum(bits[in_town], _TOWN_BITS)
        amounts = (
            bits,
            bits >= _RARE_BITS,
            weights.is_telling.take(words.tokens),
            weights.is_mark.take(words.tokens),
        )
        return [np.bincount(words.pairs, amount, minlength=len(codes)) for amount in amounts]

    all_bits, all_rare, _, _ = totals(every)
    bits, rare, telling, marks = totals(unmatched)
    return _Overlap(all_bits - bits, bits, all_rare > rare, telling > 0, marks > 0)


def _weigh_words(values: Values, frequencies: Frequencies) -> _WordWeights:
    """Give each word its inverse document frequency, counted over the file's different names."""
    names = values.fact(names_of)
    codes = names.tokens.codes
    hashes = hash_texts(names.tokens.words)
    counts = frequencies.tally(COMPANIES_BY_WORD)

    is_telling = np.isin(names.roles, _TELLING_ROLES)
    prior_holders = np.where(is_telling, 0, _PRIOR_NAMES * _PRIOR_SHARE_OF_LISTED_WORD)
    holders = counts.of(hashes).take(codes) + prior_holders
    shares = holders / (counts.populated / _WORDS_PER_NAME + _PRIOR_NAMES)
    bits = np.maximum(-np.log2(shares), 1)
    # In a script without spaces, what stands for one word is often several.
    word_counts = np.where(names.is_unspaced, names.lengths / _UNSPACED_WORD_LENGTH, 1)
    bits *= np.clip(word_counts, 1, _MOST_WORDS_IN_A_RUN).take(codes)
    # Sixteenths of a bit add up exactly, in any order.
    bits = np.round(bits * 16) / 16

    # A number or a single letter marks a branch, as in Store 12 and Ward B.
    is_mark = names.is_number | (names.lengths == 1)
    return _WordWeights(hashes.take(codes), bits, is_telling, is_mark.take(codes))


def _is_in_town(pairs: Pairs, words: Words, hashes: Hashes) -> Bools:
    """Return whether each word begins or ends the name of either town of its pair."""
    in_town = np.zeros(len(hashes), bool)
    for _, group in usual_fields(pairs.comparer.elements.supplied, Element.LOCALITY):
        operand = _operand(pairs.comparer, Element.LOCALITY, group)
        for rows in (pairs.left, pairs.right):
            towns = operand.left[rows].take(words.pairs)
            for town_hashes in operand.values.fact(_end_words):
                in_town |= town_hashes.take(towns) == hashes
    return in_town


def _end_words(values: Values) -> tuple[Hashes, Hashes]:
    """Return the hashes of the first and of the last word of each value."""
    tokens, _ = split_names(values.texts)
    # The added hash is what a blank reads.
    hashes = np.append(hash_texts(tokens.words).take(tokens.codes), np.uint64(0))
    is_blank = tokens.counts == 0
    first = np.where(is_blank, -1, tokens.offsets[:-1])
    last = np.where(is_blank, -1, tokens.offsets[1:] - 1)
    return hashes.take(first), hashes.take(last)


def _operand(comparer: Comparer, element: Element, group: str) -> Operand:
    comparison = Comparison(element, modifier=Modifier.STANDARD_SPELLING)
    return comparer.operand(Check(comparison, group, group))
