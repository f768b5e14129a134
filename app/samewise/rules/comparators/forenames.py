"""This comparator reads each value as a list of forenames and initials."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import (
    Values,
    any_by_pair,
    are_short_enough,
    share_part,
    words,
)
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.names.forenames import known_forenames, root_names
from samewise.standardise.tokens import places_in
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
DIFFERENT_NAMES = Outcome(
    "DifferentNames",
    "are known to be different names",
    "Both are known names, and neither is a short form or a spelling of the other: "
    "Daniel and Danielle, or the surnames Wang and Yang.",
    denial="could be the same name",
    is_disagreement=True,
)


class _KnownNames(NamedTuple):
    """This says of each word whether it is a known name, and which names it can be short for."""

    is_known: Bools
    # For each word, this is the code in `roots` of its list of formal names.
    root_codes: Ints
    roots: Alternatives


def _known_names(values: Values) -> _KnownNames:
    texts = values.fact(words).all.texts.values
    is_known = places_in(texts, known_forenames(values.lexicon)) >= 0
    roots = TextColumn.encode(root_names(pc.if_else(is_known, texts, ""), values.lexicon))
    return _KnownNames(is_known, roots.codes, Alternatives.split(roots.values))


def _initial_vs_full_name(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(words)
    left_name = names.first.take(left)
    right_name = names.first.take(right)
    left_is_initial = names.lengths.take(left_name) == 1
    right_is_initial = names.lengths.take(right_name) == 1
    return share_part(names.initials, left_name, right_name) & (left_is_initial != right_is_initial)


def _first_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    return share_part(values.fact(words).first, left, right)


def _inverted_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(words)
    return (names.first[left] == names.second[right]) & (names.second[left] == names.first[right])


def _any_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether each pair has a word in common that is longer than an initial."""
    names = values.fact(words)
    tried = np.flatnonzero(are_short_enough(values, left, right))
    pair_indexes, left_name, right_name = names.all.pairings(left[tried], right[tried])
    is_shared = (left_name == right_name) & (names.lengths[left_name] > 1)
    return any_by_pair(tried[pair_indexes], is_shared, len(left))


def _different_names(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the first names of each pair are both known, and share no formal name."""
    first_names = values.fact(words).first
    known = values.fact(_known_names)
    left_name = first_names.take(left)
    right_name = first_names.take(right)
    different = left_name != right_name
    different &= known.is_known.take(left_name) & known.is_known.take(right_name)

    tried = np.flatnonzero(different)
    pair_indexes, left_root, right_root = known.roots.pairings(
        known.root_codes[left_name[tried]], known.root_codes[right_name[tried]]
    )
    sharing_a_root = pair_indexes[left_root == right_root]
    different[tried[sharing_a_root]] = False
    return different


FORENAME_COMPARE = Comparator(
    "ForenameCompare",
    "forenames and initials",
    "Compares lists of forenames and initials.",
    own_outcomes={
        INITIAL_VS_FULL_NAME: _initial_vs_full_name,
        FIRST_NAME_MATCH: _first_name_match,
        INVERTED_NAME_MATCH: _inverted_name_match,
        ANY_NAME_MATCH: _any_name_match,
        DIFFERENT_NAMES: _different_names,
    },
    elements=(
        Element.FORENAMES,
        Element.SURNAME,
        Element.FULL_NAME,
        Element.JOINT_NAME,
        Element.GENERIC_STRING,
    ),
)
