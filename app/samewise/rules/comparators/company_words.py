"""This module lines up the words of two organisations' names, for arrays of pairs at once.

A word is unmatched if the other name has nothing like it: not the word, a slip for it, its start,
or its letters run together with a neighbour's.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from samewise.core import word_lists
from samewise.core.arrays import Bools, Hashes, Ints, find, spread
from samewise.core.columns import TextColumn
from samewise.rules.comparators.values import Values, any_by_pair
from samewise.standardise.names.companies import WordRole, word_roles
from samewise.standardise.texts import LAST_ASCII, bytes_of, rewrite, rows_holding, to_bools
from samewise.standardise.tokens import Letters, Tokens

# The shortest words that may hold one slip, and two.
_LENGTH_FOR_ONE_SLIP = 4
_LENGTH_FOR_TWO_SLIPS = 10
# A shorter start of a word, but for an initial, is as likely to be a word of its own.
_SHORTEST_ABBREVIATION = 4
# A run of one of the scripts that put no spaces between words.
_UNSPACED_RUN = r"([\p{Han}\p{Hiragana}]+|[\p{Katakana}ー]+|\p{Thai}+|\p{Hangul}+)"

_Texts = NDArray[np.str_]


class Names(NamedTuple):
    """These are the words of each value, less those that only join others."""

    tokens: Tokens
    # These are indexed by token.
    roles: Letters
    # The code of the word that a token makes with the next one, or 0 if no name has that word.
    joined_to_next: Ints
    # These are indexed by the code of a word.
    words: _Texts
    lengths: Ints
    first_letters: Ints
    last_letters: Ints
    is_number: Bools
    is_unspaced: Bools
    # These are indexed by the code of a value.
    run_together: _Texts
    run_together_codes: Ints
    word_sums: Hashes


class Words(NamedTuple):
    """These are the words on one side of some pairs, with the pair that each is in."""

    pairs: Ints
    tokens: Ints

    def keep(self, wanted: Bools) -> Words:
        """Return only the marked words."""
        return Words(self.pairs[wanted], self.tokens[wanted])


def split_names(standard: pa.StringArray) -> tuple[Tokens, Letters]:
    """Return the words of some names, less those that only join others, and the role of each."""
    offsets, data = bytes_of(standard)
    texts = rewrite(standard, rows_holding(offsets, data > LAST_ASCII), _split_scripts)
    tokens = Tokens.split(texts)
    roles = word_roles(tokens)
    is_word = roles != ord(WordRole.CONNECTIVE)
    tokens = tokens.keep(is_word)

    # Spellings that come to the same word get one code.
    merged = TextColumn.encode(_loosely_spelt(tokens.words))
    return Tokens(merged.values, merged.codes.take(tokens.codes), tokens.offsets), roles[is_word]


def names_of(values: Values) -> Names:
    """Return the words of every value."""
    tokens, roles = split_names(values.texts)
    merged = TextColumn(tokens.codes, tokens.words)
    every_word = np.ones(len(tokens.codes), bool)
    run_together = tokens.gather(every_word).map(_without_spaces)

    # Adding hashes gives a total that does not depend on the order of the words.
    word_sums = np.zeros(len(tokens), np.uint64)
    np.add.at(word_sums, tokens.rows, merged.hashes.take(tokens.codes))
    return Names(
        tokens=tokens,
        roles=roles,
        joined_to_next=_joined_to_next(tokens),
        words=_as_numpy(merged.values),
        lengths=merged.lengths(),
        first_letters=TextColumn.encode(pc.utf8_slice_codeunits(merged.values, 0, 1)).codes,
        last_letters=TextColumn.encode(pc.utf8_slice_codeunits(merged.values, -1)).codes,
        is_number=to_bools(pc.match_substring_regex(merged.values, _number_pattern())),
        is_unspaced=to_bools(pc.match_substring_regex(merged.values, _UNSPACED_RUN)),
        run_together=_as_numpy(run_together.decode()),
        run_together_codes=run_together.codes,
        word_sums=word_sums,
    )


def _joined_to_next(tokens: Tokens) -> Ints:
    has_next = np.flatnonzero(tokens.rows[1:] == tokens.rows[:-1])
    words = tokens.words.take(tokens.codes[has_next])
    next_words = tokens.words.take(tokens.codes[has_next + 1])
    joins = pc.binary_join_element_wise(words, next_words, "")
    codes = np.zeros(len(tokens.codes), np.int32)
    codes[has_next] = pc.index_in(joins, value_set=tokens.words).fill_null(0).to_numpy()
    return codes


def _split_scripts(texts: pa.StringArray) -> pa.StringArray:
    """Put spaces where the script changes, which is all that shows where such a word ends."""
    return pc.replace_substring_regex(texts, _UNSPACED_RUN, r" \1 ")


def _loosely_spelt(words: pa.StringArray) -> pa.StringArray:
    """Return the words with MUELLER as MULLER, and without the S of a plural or a possessive."""
    words = pc.replace_substring_regex(words, "([AOU])E+", r"\1")
    words = pc.replace_substring_regex(words, "^(SAINTE?|STE)$", "ST")
    return pc.replace_substring_regex(words, "(...[^S])S$", r"\1")


def _without_spaces(texts: pa.StringArray) -> pa.StringArray:
    # The space between two numbers stays, or 1 12 would be 11 2.
    kept_apart = pc.replace_substring_regex(texts, r"(\d) (\d)", r"\1-\2")
    return pc.replace_substring(kept_apart, " ", "")


def _as_numpy(texts: pa.StringArray) -> _Texts:
    return texts.to_numpy(zero_copy_only=False).astype(np.dtypes.StringDType())


@cache
def _number_pattern() -> str:
    """Return a pattern for the words that tell neighbours apart, and so are never slips."""
    labels = word_lists.words("names/companies", "never_slips")
    return rf"\d|^(?:{'|'.join(labels)})$"


def unmatched_words(names: Names, left: Ints, right: Ints) -> tuple[Words, Words]:
    """Return the unmatched words of the left names and of the right names."""
    left_words = not_found_in(names, left, right)
    right_words = not_found_in(names, right, left)

    # Every remaining left word meets every remaining right word of its pair.
    counts = np.bincount(right_words.pairs, minlength=len(left))
    starts = np.cumsum(counts) - counts
    left_places = np.arange(len(left_words.pairs)).repeat(counts[left_words.pairs])
    right_places = spread(starts[left_words.pairs], counts[left_words.pairs])
    codes = names.tokens.codes
    are_alike = _are_alike(
        names, codes[left_words.tokens[left_places]], codes[right_words.tokens[right_places]]
    )
    return (
        left_words.keep(~any_by_pair(left_places, are_alike, len(left_words.pairs))),
        right_words.keep(~any_by_pair(right_places, are_alike, len(right_words.pairs))),
    )


def share_a_word(names: Names, left: Ints, right: Ints) -> Bools:
    """Return whether a distinctive word of either name, other than an initial, is in the other."""
    shared = np.zeros(len(left), bool)
    for codes, other_codes in ((left, right), (right, left)):
        words = _words_of(names, codes)
        words = words.keep(_are_found(names, words, other_codes))
        is_telling = names.roles[words.tokens] == ord(WordRole.DISTINCTIVE)
        is_telling &= names.lengths[names.tokens.codes[words.tokens]] > 1
        shared |= any_by_pair(words.pairs, is_telling, len(left))
    return shared


def _words_of(names: Names, codes: Ints) -> Words:
    counts = names.tokens.counts[codes]
    pairs = np.arange(len(codes)).repeat(counts)
    return Words(pairs, spread(names.tokens.offsets[codes], counts))


def not_found_in(names: Names, codes: Ints, other_codes: Ints) -> Words:
    """Return the words of each name that the other lacks, with no allowance for slips."""
    words = _words_of(names, codes)
    return words.keep(~_are_found(names, words, other_codes))


def _are_found(names: Names, words: Words, other_codes: Ints) -> Bools:
    """Mark the words that the other name of their pair holds, whole or run together."""
    others = _words_of(names, other_codes)

    # A pair and a word make one number, so that one search serves all the pairs.
    def numbered(side: Words, word_codes: Ints) -> Ints:
        return side.pairs.astype(np.int64) * len(names.words) + word_codes[side.tokens]

    other_words = np.sort(numbered(others, names.tokens.codes))
    other_joins = numbered(others, names.joined_to_next)
    other_forms = np.sort(np.append(other_words, other_joins))
    _, is_found = find(other_forms, numbered(words, names.tokens.codes))
    # WAL and MART are both found in WALMART.
    _, is_join_found = find(other_words, numbered(words, names.joined_to_next))
    is_found |= is_join_found
    is_found[1:] |= is_join_found[:-1]

    # Where a script has no spaces, a word may be anywhere in the other name.
    word_codes = names.tokens.codes[words.tokens]
    tried = np.flatnonzero(names.is_unspaced[word_codes] & ~is_found)
    other_names = names.run_together[other_codes[words.pairs[tried]]]
    is_found[tried] = np.strings.find(other_names, names.words[word_codes[tried]]) >= 0
    return is_found


def _are_alike(names: Names, left: Ints, right: Ints) -> Bools:
    """Return whether one of each two words is the start of the other, or a slip for it."""
    # Such words begin or end with the same letter, which few others do.
    begin_alike = names.first_letters[left] == names.first_letters[right]
    tried = np.flatnonzero(begin_alike | (names.last_letters[left] == names.last_letters[right]))
    are_alike = np.zeros(len(left), bool)
    are_alike[tried] = _are_spelt_alike(names, left[tried], right[tried])
    return are_alike


def _are_spelt_alike(names: Names, left: Ints, right: Ints) -> Bools:
    left_words = names.words[left]
    right_words = names.words[right]
    are_alike = np.strings.startswith(left_words, right_words)
    are_alike |= np.strings.startswith(right_words, left_words)
    shorter = np.minimum(names.lengths[left], names.lengths[right])
    are_alike &= (shorter == 1) | (shorter >= _SHORTEST_ABBREVIATION)

    longer = np.maximum(names.lengths[left], names.lengths[right])
    allowed = np.digitize(longer, (_LENGTH_FOR_ONE_SLIP, _LENGTH_FOR_TWO_SLIPS))
    # One character of such a script is a whole syllable or word.
    allowed -= names.is_unspaced[left]
    # Two letters more make another word, as BASEBALL becomes BASKETBALL.
    tried = np.flatnonzero(abs(names.lengths[left] - names.lengths[right]) <= 1)
    if len(tried):
        edits = process.cpdist(
            left_words[tried].tolist(),
            right_words[tried].tolist(),
            scorer=DamerauLevenshtein.distance,
            score_cutoff=2,
        )
        are_alike[tried] |= edits <= allowed[tried]
    return are_alike & ~names.is_number[left] & ~names.is_number[right]
