"""Shorthand for writing the rules of comparison levels."""

from __future__ import annotations

from typing import TypeAlias

from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.forenames import ANY_NAME_MATCH, FORENAME_COMPARE
from samewise.rules.comparators.results import AtLeast, AtMost, Outcome, Result
from samewise.rules.comparators.similarity import DAMERAU_LEVENSHTEIN, TOKEN_SET
from samewise.rules.language.comparisons import Comparison, DelimitedField, Filter
from samewise.rules.language.plan import AllOf, AnyOf, Check, Named, Node
from samewise.standardise.vocabulary import Element, Modifier

# The group that is read in the left record, and the one that is read in the right.
Groups: TypeAlias = tuple[str, str]

FIRST_WORD = DelimitedField(" ", 0)


class Checks:
    """Builds rules that compare one element of two records.

    `same` and `differs` hold only if both records have a value. `one_given` holds if just one of
    them has, and `blank` if either has none.
    """

    def __init__(
        self,
        groups: Groups,
        element: Element,
        *filters: Filter,
        modifier: Modifier = Modifier.STANDARD_SPELLING,
    ) -> None:
        self._groups = groups
        self._element = element
        self._filters = filters
        self._modifier = modifier
        self.same = self.check(EXACT_STRING, Outcome.EXACT_MATCH)
        self.differs = self.check(EXACT_STRING, Outcome.NO_MATCH)
        self.one_given = self.check(EXACT_STRING, Outcome.ONE_POPULATED)
        self.blank = self.check(EXACT_STRING, Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)

    def check(self, comparator: Comparator, *results: Result) -> Node:
        """Return a rule that holds if the comparator gives any of the results."""
        comparison = Comparison(self._element, results, comparator, self._modifier, self._filters)
        return Check(comparison, *self._groups)

    def part(self, *filters: Filter) -> Checks:
        """Return the checks of the part of the value that the filters keep."""
        all_filters = (*self._filters, *filters)
        return Checks(self._groups, self._element, *all_filters, modifier=self._modifier)

    def edits(self, most: int) -> Node:
        """Return a rule that the Damerau-Levenshtein distance is at most this many edits."""
        return self.check(DAMERAU_LEVENSHTEIN, AtMost(most))

    def alike(self, percent: int) -> Node:
        """Return a rule that the Damerau-Levenshtein similarity is at least this percentage."""
        return self.check(DAMERAU_LEVENSHTEIN, AtLeast(percent))

    def words_within(self, percent: int = 100) -> Node:
        """Return a rule that the token set similarity is at least this percentage.

        At 100, all the words of one value are among those of the other.
        """
        return self.check(TOKEN_SET, AtLeast(percent))

    def shares_a_word(self) -> Node:
        """Return a rule that the two values have a word in common."""
        return self.check(FORENAME_COMPARE, ANY_NAME_MATCH)


def all_of(*parts: Node) -> Node:
    """Return a rule that holds if every part does."""
    return AllOf(parts)


def any_of(*parts: Node) -> Node:
    """Return a rule that holds if at least one part does."""
    return AnyOf(parts)


def named(name: str, node: Node) -> Node:
    """Name a rule, so that it is worked out once for a pair however many levels use it."""
    return Named(name, 0, node)
