"""How one pair fares at every node of the rules."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from samewise.matching.comparing import Comparer, Pairs
from samewise.matching.filters import apply_filters
from samewise.rules.comparisons import Comparison, Contains, Outcome
from samewise.rules.plan import AllOf, Check, Named, Node, Not, children
from samewise.standardise.vocabulary import Element, Modifier

_PEOPLE_HAVE_SEVERAL = (Element.EMAIL, Element.PHONE)
_SELDOM_SO = frozenset({Outcome.TRANSPOSED, Outcome.INVERTED_NAME_MATCH, Outcome.DAY_MONTH_REVERSED})


@dataclass(frozen=True, eq=False)
class Step:
    """A test has the two `values` that it compared, after its filters, and no parts. One used twice is one object."""

    node: Node
    holds: bool
    values: tuple[str, str] | None
    parts: tuple[Step, ...]

    @cached_property
    def reasons(self) -> tuple[Step, ...]:
        """The fewest tests that together give this step its answer."""
        return self._fewest([part.reasons for part in self._deciding], one_will_do=not self._rests_on_every_part)

    @cached_property
    def obstacles(self) -> tuple[Step, ...]:
        """The fewest and likeliest tests that would have to answer otherwise for this step to."""
        return self._fewest([part.obstacles for part in self._deciding], one_will_do=self._rests_on_every_part)

    @property
    def distance(self) -> float:
        """How far it is from the other answer. Infinite if nothing would bring that about."""
        return _cost(self.obstacles)

    @property
    def _deciding(self) -> list[Step]:
        return [part for part in self.parts if part.holds == self.holds or isinstance(self.node, Named | Not)]

    @property
    def _rests_on_every_part(self) -> bool:
        """As a true "all" and a false "any" do, so that changing one part overturns them."""
        return isinstance(self.node, AllOf) == self.holds

    def _fewest(self, of_parts: list[tuple[Step, ...]], *, one_will_do: bool) -> tuple[Step, ...]:
        if self.values is not None:
            return (self,)
        if one_will_do:
            # A rule's main way comes first, but the loosest form of a theme comes last.
            forms = all(isinstance(part.node, Named) for part in self.parts) and not self.holds
            return min(reversed(of_parts) if forms else of_parts, key=_cost, default=(self,))
        return tuple(dict.fromkeys(test for tests in of_parts for test in tests))


def _cost(tests: tuple[Step, ...]) -> float:
    """Values that differ make the most natural account, and one value that fails several tests counts once."""
    by_element: dict[object, float] = {}
    for test in tests:
        if not isinstance(test.node, Check) or test.values is None:
            return inf
        (left, right), comparison = test.values, test.node.comparison
        cost = 1.0 + 3 * (left == right) + 3 * _SELDOM_SO.issuperset(comparison.results)
        cost += 0.5 * (comparison.element in _PEOPLE_HAVE_SEVERAL)
        by_element[comparison.element] = max(cost, by_element.get(comparison.element, 0))
    return sum(by_element.values())


class Tracer:
    def __init__(self, comparer: Comparer, left: int, right: int) -> None:
        self._comparer = comparer
        self._left, self._right = left, right
        self._steps: dict[Node, Step] = {}
        self._pair = Pairs(comparer, np.array([left]), np.array([right]))
        self._compared: dict[object, tuple[str, str]] = {}

    def step(self, node: Node) -> Step:
        if node not in self._steps:
            parts = tuple(map(self.step, children(node)))
            values = self._values(node) if isinstance(node, Check) else None
            self._steps[node] = Step(node, bool(self._pair.holds(node)[0]), values, parts)
        return self._steps[node]

    def _values(self, check: Check) -> tuple[str, str]:
        """A name is shown as it was given, not as its roots."""
        test = check.comparison
        modifier = Modifier.DEFAULT if test.modifier is Modifier.ROOT_NAME else test.modifier
        filters = tuple(one for one in test.filters if not isinstance(one, Contains))
        name = test.element, modifier, filters, check.left_group, check.right_group
        if name not in self._compared:
            whole = Check(Comparison(test.element, modifier=modifier), check.left_group, check.right_group)
            lefts, rights, values = self._comparer.operand(whole)
            left, right = lefts[[self._left]], rights[[self._right]]
            if len(values.texts) > 1:
                values, left, right = apply_filters(filters, values, left, right)
            self._compared[name] = values.texts[int(left[0])].as_py(), values.texts[int(right[0])].as_py()
        return self._compared[name]
