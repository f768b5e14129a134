"""This comparator reads each value as a list of forenames and initials."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators import name_words
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.name_words import DIFFERENT_NAMES, SPELLING_VARIANT, UNLIKELY_SLIP
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import (
    Values,
    any_by_pair,
    are_short_enough,
    ask_only,
    lengths,
    share_part,
    words,
)
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.names.forenames import PATRONYMIC_ENDINGS, forename_parts
from samewise.standardise.vocabulary import Element

INITIAL_VS_FULL_NAME = Outcome(
    "InitialVsFullName",
    "agree as an initial and a full name",
    "One is the initial of the other: J and John.",
    denial="are not a name and its initial",
)
FIRST_NAME_MATCH = Outcome(
    "FirstNameMatch", "share their first name", "The first names agree: Ann Marie and Ann."
)
INVERTED_NAME_MATCH = Outcome(
    "InvertedNameMatch",
    "are in reverse order",
    "The same names in another order: Ann Marie and Marie Ann.",
    is_rare=True,
)
ANY_NAME_MATCH = Outcome(
    "AnyNameMatch",
    "have a name in common",
    "Some name is in both: Ann Marie and Marie.",
    denial="have no name in common",
)
DIFFERENT_MIDDLE_NAMES = Outcome(
    "DifferentMiddleNames",
    "have different middle names",
    "Both have a later name or initial, and those differ: Maria del Carmen and Maria del Pilar.",
    denial="have no middle names that differ",
    is_disagreement=True,
)

# Patronymics end alike, so only what comes before the ending tells them apart.
_PATRONYMIC_ENDING = f"(...)(?:{'|'.join(PATRONYMIC_ENDINGS)})$"


class _Parts(NamedTuple):
    """These are the first three names in each value, as codes of `words`, or 0 for none."""

    words: Values
    first: Ints
    second: Ints
    third: Ints


def _parts(values: Values) -> _Parts:
    split = Alternatives.split(forename_parts(values.texts), " ")
    part_values = Values(split.texts.values, values.lexicon)
    return _Parts(part_values, split.nth(0), split.nth(1), split.nth(2))


def _stems(words: Values) -> tuple[Ints, Values]:
    """Return a code for each word without the ending of a patronymic, and those stems."""
    stems = TextColumn.encode(pc.replace_substring_regex(words.texts, _PATRONYMIC_ENDING, r"\1"))
    return stems.codes, Values(stems.values, words.lexicon)


def _initial_vs_full_name(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(words)
    left_name = names.first.take(left)
    right_name = names.first.take(right)
    left_is_initial = names.lengths.take(left_name) == 1
    right_is_initial = names.lengths.take(right_name) == 1
    return share_part(names.initials, left_name, right_name) & (left_is_initial != right_is_initial)


def _first_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    return share_part(values.fact(_parts).first, left, right)


def _inverted_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(_parts)
    inverted = names.first.take(left) == names.second.take(right)
    inverted &= names.second.take(left) == names.first.take(right)

    # WEI MING and MING WEI are two names, each of two syllables.
    tried = np.flatnonzero(inverted & (names.third.take(left) == names.third.take(right)))
    inverted[tried] = ~name_words.are_chinese_or_korean(
        names.words, names.first[left[tried]], names.second[left[tried]]
    )
    return inverted


def _any_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether each pair has a word in common that is longer than an initial."""
    names = values.fact(words)
    tried = np.flatnonzero(are_short_enough(values, left, right))
    pair_indexes, left_name, right_name = names.all.pairings(left[tried], right[tried])
    is_shared = (left_name == right_name) & (names.lengths[left_name] > 1)
    return any_by_pair(tried[pair_indexes], is_shared, len(left))


def _different_names(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the first names of each pair are two names."""
    parts = values.fact(_parts)
    different = name_words.are_two_forenames(
        parts.words, parts.first.take(left), parts.first.take(right)
    )
    return different & ~_are_run_together(values, left, right)


def _spelling_variant(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the first names of each pair are spellings of one name."""
    parts = values.fact(_parts)
    left_name = parts.first.take(left)
    right_name = parts.first.take(right)
    is_variant = name_words.share_a_key(parts.words, left_name, right_name)
    in_two_scripts = name_words.differ_in_script(values, left, right)
    is_variant |= ask_only(
        in_two_scripts, name_words.have_near_keys, parts.words, left_name, right_name
    )

    tried = np.flatnonzero(is_variant)
    is_variant[tried] = ~name_words.are_two_forenames(
        parts.words, left_name[tried], right_name[tried]
    )
    return is_variant | _are_run_together(values, left, right)


def _are_run_together(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether one name is the other's two, as ANNMARIE is ANN MARIE. PAULA is not PAUL A."""
    second_lengths = values.fact(_second_lengths)
    left_length = second_lengths.take(left)
    right_length = second_lengths.take(right)
    may_be = (np.minimum(left_length, right_length) == 0) & (left_length + right_length > 1)

    tried = np.flatnonzero(may_be)
    if not len(tried):
        return may_be
    may_be[tried] = name_words.may_share_a_key(values, left[tried], right[tried])
    return ask_only(may_be, name_words.share_a_key, values, left, right)


def _second_lengths(values: Values) -> Ints:
    parts = values.fact(_parts)
    return parts.words.fact(lengths).take(parts.second)


def _unlikely_slip(values: Values, left: Ints, right: Ints) -> Bools:
    parts = values.fact(_parts)
    left = parts.first.take(left)
    right = parts.first.take(right)
    unlikely = name_words.differ_by_unlikely_letter(parts.words, left, right)
    tried = np.flatnonzero(unlikely)
    unlikely[tried] = ~name_words.share_a_root(parts.words, left[tried], right[tried])
    return unlikely


def _different_middle_names(values: Values, left: Ints, right: Ints) -> Bools:
    parts = values.fact(_parts)
    different = (left != right) & (parts.second.take(left) != 0) & (parts.second.take(right) != 0)
    tried = np.flatnonzero(different)
    left = left[tried]
    right = right[tried]

    def clash(left_names: Ints, right_names: Ints) -> Bools:
        return _names_clash(parts.words, left_names.take(left), right_names.take(right))

    def fit(left_names: Ints, right_names: Ints) -> Bools:
        both_given = (left_names.take(left) != 0) & (right_names.take(right) != 0)
        return both_given & ~clash(left_names, right_names)

    # One record may leave out a middle name, or have its first two names the other way round.
    one_has_third = (parts.third.take(left) == 0) != (parts.third.take(right) == 0)
    is_left_out = one_has_third & (fit(parts.second, parts.third) | fit(parts.third, parts.second))
    is_inverted = _inverted_name_match(values, left, right)

    second_differs = clash(parts.second, parts.second) & ~is_left_out & ~is_inverted
    different[tried] = second_differs | clash(parts.third, parts.third)
    return different


def _names_clash(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether both of each pair are given, and cannot be one name or its initial."""
    clash = (left != right) & (left != 0) & (right != 0)
    word_lengths = words.fact(lengths)
    has_initial = np.minimum(word_lengths.take(left), word_lengths.take(right)) == 1

    initials = np.flatnonzero(clash & has_initial)
    full = np.flatnonzero(clash & ~has_initial)
    clash[initials] = ~name_words.share_an_initial(words, left[initials], right[initials])
    if not len(full):
        return clash

    left = left[full]
    right = right[full]
    codes, stems = words.fact(_stems)
    are_unlike = name_words.are_unlike(stems, codes.take(left), codes.take(right))
    are_unlike &= ~name_words.share_a_root(words, left, right)
    clash[full] = are_unlike | name_words.are_two_forenames(words, left, right)
    return clash


FORENAME_COMPARE = Comparator(
    "ForenameCompare",
    "forenames and initials",
    "Compares lists of forenames and initials.",
    own_outcomes={
        INITIAL_VS_FULL_NAME: _initial_vs_full_name,
        FIRST_NAME_MATCH: _first_name_match,
        INVERTED_NAME_MATCH: _inverted_name_match,
        ANY_NAME_MATCH: _any_name_match,
        SPELLING_VARIANT: _spelling_variant,
        DIFFERENT_NAMES: _different_names,
        UNLIKELY_SLIP: _unlikely_slip,
        DIFFERENT_MIDDLE_NAMES: _different_middle_names,
    },
    elements=(
        Element.FORENAMES,
        Element.SURNAME,
        Element.FULL_NAME,
        Element.JOINT_NAME,
        Element.GENERIC_STRING,
    ),
)
