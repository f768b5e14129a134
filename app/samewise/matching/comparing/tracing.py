"""How one pair fares at every node of the rules, and which tests decide the answer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import inf

import numpy as np

from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.comparing.filters import apply_filters
from samewise.rules.comparators.results import Outcome
from samewise.rules.language.comparisons import Comparison, Contains, Filter
from samewise.rules.language.plan import AllOf, Check, Named, Node, Not, children
from samewise.standardise.vocabulary import Element, Modifier

# A test costs 1 as the reason for an answer, and more if it makes a less natural reason.
_EQUAL_VALUES_COST = 3
_RARE_OUTCOME_COST = 3
_CONTACT_DETAIL_COST = 0.5
# One person may have several of these, so a difference says less.
_CONTACT_DETAILS = (Element.EMAIL, Element.PHONE, Element.WEBSITE_HOST, Element.IDENTIFIER)


@dataclass(frozen=True, eq=False)
class Step:
    """The answer of one node. A node that is used in several places has one step.

    A test has no parts, and has the two `values` that it compared, after its filters.
    """

    node: Node
    holds: bool
    values: tuple[str, str] | None
    parts: tuple[Step, ...]

    @cached_property
    def reasons(self) -> tuple[Step, ...]:
        """The fewest tests that together give this step its answer."""
        tests_by_part = [part.reasons for part in self._deciding_parts]
        return self._fewest_tests(tests_by_part, any_part_will_do=not self._rests_on_every_part)

    @cached_property
    def obstacles(self) -> tuple[Step, ...]:
        """The fewest and likeliest tests that would have to change for the answer to change."""
        tests_by_part = [part.obstacles for part in self._deciding_parts]
        return self._fewest_tests(tests_by_part, any_part_will_do=self._rests_on_every_part)

    @property
    def distance(self) -> float:
        """How far the step is from the other answer, which is infinite if it cannot change."""
        return _cost(self.obstacles)

    @property
    def _deciding_parts(self) -> list[Step]:
        if isinstance(self.node, Named | Not):
            return list(self.parts)
        return [part for part in self.parts if part.holds == self.holds]

    @property
    def _rests_on_every_part(self) -> bool:
        """Whether a change in any one part changes the answer: a true "all" or a false "any"."""
        return isinstance(self.node, AllOf) == self.holds

    def _fewest_tests(
        self, tests_by_part: list[tuple[Step, ...]], *, any_part_will_do: bool
    ) -> tuple[Step, ...]:
        """Return the tests of the cheapest part if any will do, and otherwise those of all."""
        if self.values is not None:
            return (self,)
        if not any_part_will_do:
            return tuple(dict.fromkeys(chain.from_iterable(tests_by_part)))

        # Of parts that cost the same, the first wins, since a rule gives its main way first. The
        # levels of a failed theme are taken from the end, where the loosest is.
        if not self.holds and all(isinstance(part.node, Named) for part in self.parts):
            tests_by_part = tests_by_part[::-1]
        return min(tests_by_part, key=_cost, default=(self,))


def _cost(tests: tuple[Step, ...]) -> float:
    """Return how unnatural these tests are as a reason. Each element counts once, at its worst."""
    cost_by_element: dict[Element, float] = {}
    for test in tests:
        if not isinstance(test.node, Check) or test.values is None:
            return inf
        comparison = test.node.comparison
        cost = _cost_of_test(comparison, *test.values)
        cost_by_element[comparison.element] = max(cost, cost_by_element.get(comparison.element, 0))
    return sum(cost_by_element.values())


def _cost_of_test(comparison: Comparison, left: str, right: str) -> float:
    cost = 1.0
    if left == right:
        cost += _EQUAL_VALUES_COST
    if all(isinstance(result, Outcome) and result.is_rare for result in comparison.results):
        cost += _RARE_OUTCOME_COST
    if comparison.element in _CONTACT_DETAILS:
        cost += _CONTACT_DETAIL_COST
    return cost


def shown_comparison(comparison: Comparison) -> Comparison:
    """Return a plain comparison of the values that are shown. A name is not shown as its roots."""
    modifier = comparison.modifier
    if modifier is Modifier.ROOT_NAME:
        modifier = Modifier.DEFAULT
    filters = tuple(part for part in comparison.filters if not isinstance(part, Contains))
    return Comparison(comparison.element, modifier=modifier, filters=filters)


class Tracer:
    """Works out the steps of one pair of rows, each only once."""

    def __init__(self, comparer: Comparer, left: int, right: int) -> None:
        self._comparer = comparer
        self._pair = Pairs(comparer, np.array([left]), np.array([right]))
        self._steps: dict[Node, Step] = {}
        self._known_values: dict[object, tuple[str, str]] = {}

    def step(self, node: Node) -> Step:
        """Return the pair's answer at a node, with the steps of all the nodes below it."""
        if node not in self._steps:
            parts = tuple(self.step(child) for child in children(node))
            values = self._values(node) if isinstance(node, Check) else None
            holds = bool(self._pair.holds(node)[0])
            self._steps[node] = Step(node, holds, values, parts)
        return self._steps[node]

    def _values(self, check: Check) -> tuple[str, str]:
        """Return the values to show for a test."""
        comparison = shown_comparison(check.comparison)
        modifier = comparison.modifier
        filters = comparison.filters
        groups = (check.left_group, check.right_group)

        cache_key = (comparison.element, modifier, filters, groups)
        if cache_key not in self._known_values:
            unfiltered = Check(Comparison(comparison.element, modifier=modifier), *groups)
            self._known_values[cache_key] = self._filtered_values(unfiltered, filters)
        return self._known_values[cache_key]

    def _filtered_values(self, check: Check, filters: tuple[Filter, ...]) -> tuple[str, str]:
        values = self._comparer.operand(check).values
        codes = self._comparer.telling_codes(check, self._pair.left[0], self._pair.right[0])
        left, right = (np.array([code], np.int32) for code in codes)
        # A column whose only value is the blank has nothing to filter.
        if len(values.texts) > 1:
            values, left, right = apply_filters(filters, values, left, right)
        return values.texts[int(left[0])].as_py(), values.texts[int(right[0])].as_py()
