"""How common the forenames are that two records agree on, word by word.

Words are counted by the different full names that hold them, so that a person with many records
does not make their own name look common.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.hashing import hash_texts
from samewise.matching.comparing.evaluation import Comparer, Operand
from samewise.matching.frequencies import Frequencies
from samewise.matching.tallies import NAMES_BY_FIRST_NAME, NAMES_BY_FORENAMES, NAMES_BY_MIDDLE_NAME
from samewise.rules.comparators.values import Values, words
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import Check
from samewise.standardise.vocabulary import Element, Modifier

# About this share of names have any given initial.
_SHARE_OF_AN_INITIAL = 1 / 15
# The words of one name tend to come from one language, so each but the rarest is damped by this
# power.
_POWER_FOR_FURTHER_WORDS = 0.7
# This is the shape of a gamma prior on how much oftener two names go together than by chance.
_PAIRING_PRIOR = 1.0


class _Shares(NamedTuple):
    """For each value of the forenames, how common its parts are.

    `first` and `middle` are the shares of names that have its first name and its middle names.
    `seen` is the number of names that have all its forenames, and `expected` is how many would if
    first and middle names were independent.
    """

    first: Floats
    middle: Floats
    seen: Ints
    expected: Floats


def first_name_share(comparer: Comparer, group: str, left: Ints, right: Ints) -> Floats:
    """Return the share of names that start with the commoner of each pair's first names."""
    forenames = _operand(comparer, Element.FORENAMES, group)
    shares = forenames.values.fact(_find_shares, comparer.frequencies).first
    return np.maximum(shares.take(forenames.left[left]), shares.take(forenames.right[right]))


def middle_name_share(comparer: Comparer, group: str, left: Ints, right: Ints) -> Floats:
    """Return the share of names that have the commoner of each pair's middle names.

    Where all the forenames are the same, it is the share among the names with that first name. So
    Aparecida counts for little after Maria, in a file where the two often go together.
    """
    forenames = _operand(comparer, Element.FORENAMES, group)
    shares = forenames.values.fact(_find_shares, comparer.frequencies)
    left_codes = forenames.left[left]
    right_codes = forenames.right[right]
    commoner = np.maximum(shares.middle.take(left_codes), shares.middle.take(right_codes))

    # The pair's own names are left out of the count: one if their surnames agree, or else two.
    surnames = _operand(comparer, Element.SURNAME, group)
    own_names = np.where(surnames.left[left] == surnames.right[right], 1, 2)
    others = np.maximum(shares.seen.take(left_codes) - own_names, 0)
    lift = (_PAIRING_PRIOR + others) / (_PAIRING_PRIOR + shares.expected.take(left_codes))
    return np.where(left_codes == right_codes, commoner * lift, commoner)


def _operand(comparer: Comparer, element: Element, group: str) -> Operand:
    comparison = Comparison(element, modifier=Modifier.STANDARD_SPELLING)
    return comparer.operand(Check(comparison, group, group))


def _find_shares(values: Values, frequencies: Frequencies) -> _Shares:
    names = values.fact(words)
    word_hashes = hash_texts(names.all.texts.values)
    first_names = frequencies.tally(NAMES_BY_FIRST_NAME)
    middle_names = frequencies.tally(NAMES_BY_MIDDLE_NAME)
    first_counts = first_names.of(word_hashes).take(names.first)

    word_shares = middle_names.of(word_hashes) / max(middle_names.populated, 1)
    word_shares[names.lengths == 1] = _SHARE_OF_AN_INITIAL
    # These logs are of every word of every value in turn. A first name is given 0, for no effect.
    logs = np.log(word_shares).take(names.all.texts.codes)
    logs[names.all.starts] = 0
    rarest = np.minimum.reduceat(logs, names.all.starts)
    further = np.add.reduceat(logs, names.all.starts) - rarest
    middle = np.exp(rarest + _POWER_FOR_FURTHER_WORDS * further)

    name_count = max(first_names.populated, 1)
    share_with_middle_name = min(middle_names.populated / name_count, 1)
    return _Shares(
        first=first_counts / name_count,
        middle=middle,
        seen=frequencies.tally(NAMES_BY_FORENAMES).of(hash_texts(values.texts)),
        expected=first_counts * share_with_middle_name * middle,
    )
