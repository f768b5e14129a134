"""This comparator compares identifiers only if they are of one kind, which is their group."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.rules.comparators.records import RecordComparator, RecordPairs
from samewise.rules.comparators.results import Outcome, Result
from samewise.rules.comparators.similarity import DAMERAU_LEVENSHTEIN
from samewise.rules.comparators.values import Values
from samewise.standardise.vocabulary import Element

SAME_NUMBER = Outcome(
    "SameNumber",
    "are of one kind and the same",
    "The identifiers are in one group, and are equal.",
    denial="differ, or are of two kinds",
)
OTHER_NUMBER = Outcome(
    "OtherNumber",
    "are of one kind but differ",
    "The identifiers are in one group, and differ.",
    denial="do not conflict",
    is_disagreement=True,
)
FAR_NUMBER = Outcome(
    "FarNumber",
    "are of one kind but differ by more than a slip",
    "The identifiers are in one group, and one wrong or swapped character does not explain them.",
    denial="differ by a slip at most",
    is_disagreement=True,
)


class IdentifierComparator(RecordComparator):
    """Under `#[*]` it tries each kind with itself, so a passport never meets a VAT number."""

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether the result holds. Its own outcomes never do across two groups."""
        if (
            result in self.own_outcomes
            and pairs.left.group.casefold() != pairs.right.group.casefold()
        ):
            return np.zeros(len(pairs.left.rows), bool)
        return pairs.compare_values(result)


def _are_equal(values: Values, left: Ints, right: Ints) -> Bools:
    return left == right


def _differ(values: Values, left: Ints, right: Ints) -> Bools:
    return left != right


def _are_far_apart(values: Values, left: Ints, right: Ints) -> Bools:
    differ: Bools = left != right
    differ[differ] = ~DAMERAU_LEVENSHTEIN.are_within(1, values, left[differ], right[differ])
    return differ


IDENTIFIER_COMPARE = IdentifierComparator(
    "IdentifierCompare",
    "identifiers of one kind",
    "Compares identifiers that are in the same group, and never two of different kinds.",
    own_outcomes={SAME_NUMBER: _are_equal, OTHER_NUMBER: _differ, FAR_NUMBER: _are_far_apart},
    elements=(Element.IDENTIFIER,),
)
