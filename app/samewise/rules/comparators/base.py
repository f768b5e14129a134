"""This class is all that the language, the editors and the engine know of a comparator."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from samewise.core.arrays import Bools, Floats, Ints
from samewise.rules.comparators.results import (
    COMMON_OUTCOMES,
    AtLeast,
    AtMost,
    Constant,
    Outcome,
    Result,
    Tolerance,
)
from samewise.rules.comparators.values import Values
from samewise.rules.entries import Entry
from samewise.standardise.vocabulary import Element

Predicate: TypeAlias = Callable[[Values, Ints, Ints], Bools]
"""Given the codes of the left and the right values, a predicate answers for each pair.

It may be given blanks, but its answer for them is ignored.
"""

# This is the slack in comparing percentages, so that 79.999999999999 counts as 80.
ROUNDING_ERROR = 1e-9


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparator(Entry[str]):
    """A comparator has a name, the results that it takes, and a way to test and to say each.

    One that has only named outcomes is an instance of this class. One that takes a count or a
    percentage overrides the methods that test and say those.
    """

    # The outcomes that it takes besides the common four, each with the predicate that tests it.
    own_outcomes: Mapping[Outcome, Predicate] = field(default_factory=dict)
    # What a result such as `[2]` counts, in the plural, or "" if it takes no count.
    counts: str = ""
    # Where the visual editor's slider for that count ends.
    slider_maximum: int = 10
    takes_percent: bool = False
    # One that takes a tolerance or a constant overrides `holds` and `phrase`.
    takes_tolerance: bool = False
    takes_text: bool = False
    # The elements that it can compare, or None if it can compare any.
    elements: tuple[Element, ...] | None = None
    # Whether a custom scenario may use it as a measure.
    in_scenarios: bool = False
    # Whether ExactMatch means that the texts are equal. It does not where sounds are compared.
    compares_text: bool = True
    # Whether it asks how many records hold a value, so that equal values alone explain nothing.
    reads_frequencies: bool = False

    def __repr__(self) -> str:
        return f"<Comparator {self.name}>"

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Return every outcome that it takes, its own first."""
        return (*self.own_outcomes, *COMMON_OUTCOMES)

    def takes(self, result: Result) -> bool:
        """Return whether the result may follow this comparator in rule text."""
        if isinstance(result, AtMost):
            return bool(self.counts)
        if isinstance(result, AtLeast):
            return self.takes_percent
        if isinstance(result, Tolerance):
            return self.takes_tolerance
        if isinstance(result, Constant):
            return self.takes_text
        return result in self.outcomes

    def implies_equal_text(self, result: Result) -> bool:
        """Return whether the result holds only for values whose texts are equal."""
        return result is Outcome.EXACT_MATCH and self.compares_text

    # These methods test pairs of values. The engine has already dealt with blanks.

    def holds(self, result: Result, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether the result holds for each pair of codes."""
        if result is Outcome.EXACT_MATCH:
            return self.are_same(values, left, right)
        if result is Outcome.NO_MATCH:
            return ~self.are_same(values, left, right)
        if isinstance(result, Outcome):
            return self.own_outcomes[result](values, left, right)

        # Equal values meet any count or percentage, so only the others need be measured.
        holds = left == right
        unequal = (~holds).nonzero()[0]
        if len(unequal):
            left = left.take(unequal)
            right = right.take(unequal)
            if isinstance(result, AtMost):
                holds[unequal] = self.are_within(result.count, values, left, right)
            else:
                assert isinstance(result, AtLeast)
                holds[unequal] = self.are_alike(result.percent, values, left, right)
        return holds

    def are_same(self, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether ExactMatch holds for each pair."""
        return left == right

    def are_within(self, count: int, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether `[count]` holds for each pair of unequal values."""
        raise NotImplementedError

    def are_alike(self, percent: float, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether `[percent%]` holds for each pair of unequal values."""
        return self.similarities(values, left, right) >= percent - ROUNDING_ERROR

    def similarities(self, values: Values, left: Ints, right: Ints) -> Floats:
        """Return how alike each pair is, from 0 to 100. By default it is either 0 or 100."""
        return self.are_same(values, left, right).astype(float) * 100

    # These methods give words that follow the element's plural, such as "Surnames".

    def phrase(self, result: Result, element: Element) -> str:
        """Return what the result asks of two values, such as "are at least 80% alike"."""
        if isinstance(result, AtMost):
            return self.count_phrase(result.count, element)
        if isinstance(result, AtLeast):
            return f"are at least {result} alike"
        assert isinstance(result, Outcome)
        return result.label

    def count_phrase(self, count: int, element: Element) -> str:
        """Return what `[count]` asks of two values, such as "differ by at most 1 letter"."""
        raise NotImplementedError

    def finding(self, result: Result, element: Element, holds: bool) -> str:
        """Return what an explanation says of two values that met the result, or failed to."""
        phrase = self.phrase(result, element)
        if holds:
            return phrase
        if isinstance(result, Outcome) and result.denial:
            return result.denial
        return _negated(phrase)

    def whole_finding(self, results: tuple[Result, ...], holds: bool) -> str | None:
        """Return an explanation's whole sentence, or None if it starts with the element."""
        return None


def _negated(phrase: str) -> str:
    """Return the opposite of a phrase that starts with a plural verb."""
    if phrase.startswith("are at least "):
        return phrase.replace("at least", "less than", 1)
    if phrase.startswith("differ by at most "):
        return phrase.replace("at most", "more than", 1)
    if phrase.startswith("are "):
        return phrase.replace("are", "are not", 1)
    return f"do not {phrase}"
