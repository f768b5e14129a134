"""Finding, for many pairs at once, the test that stands between each pair and a match.

A pair can fail many tests. The one that is blamed lies on the way of matching that the pair comes
nearest to: the way that needs the fewest elements to change. `matching.comparing.tracing` answers
the same question in full for a single pair.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.progress import Progress
from samewise.evaluate.phrases import BLANK_OUTCOMES
from samewise.matching.comparing.evaluation import Pairs
from samewise.rules.comparators.results import Outcome
from samewise.rules.language.binding import Step
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import Check, Named, Not
from samewise.standardise.vocabulary import Element

NO_TEST = -1
# A test is a less natural thing to blame if its values are blank or equal, or if it seldom holds.
_ONE_BLANK_PENALTY = 1.5
_EQUAL_VALUES_PENALTY = 3.0
_RARE_OUTCOME_PENALTY = 3.0
# That streets differ says more than that they are not blank.
_WANTS_BLANKS_PENALTY = 0.5
_ELEMENT_BITS = {element: np.uint64(1 << bit) for bit, element in enumerate(Element)}


class _Distance(NamedTuple):
    """How far each pair is from giving a step the wanted answer.

    `elements` has a bit for each element that must change, and `penalty` is that of the least
    natural test among them. `blamed` is the index of a test, or NO_TEST.
    """

    elements: NDArray[np.uint64]
    penalty: Floats
    blamed: Ints

    @property
    def cost(self) -> Floats:
        cost: Floats = np.bitwise_count(self.elements) + self.penalty
        return cost


def is_test(step: Step) -> bool:
    """Return whether a step is a single test, with nothing below it."""
    return isinstance(step.node, Check) and not step.parts


def is_negation(step: Step) -> bool:
    """Return whether a step is a "!" itself, and does not merely pass on the answer of one."""
    return isinstance(step.node, Not) and step.parts[0].node is step.node.part


def blame_tests(match: Step, pairs: Pairs, progress: Progress) -> tuple[list[Step], Ints]:
    """Return some tests, and for each unmatched pair the index of the one to blame, or NO_TEST."""
    search = _Search(pairs, progress)
    blamed = search.distance(match, True).blamed
    return search.tests, blamed


class _Search:
    """Works out distances from the tests upwards, each only once."""

    def __init__(self, pairs: Pairs, progress: Progress) -> None:
        self._pairs = pairs
        self._progress = progress
        self.tests: list[Step] = []
        self.distance = cache(self._distance)
        self._value_penalty = cache(self._penalty_of_values)

    def _distance(self, step: Step, wanted: bool) -> _Distance:
        if is_test(step):
            return self._distance_of_test(step, wanted)
        if is_negation(step):
            return self.distance(step.parts[0], not wanted)
        if not step.parts:
            return self._uniform(np.inf if wanted else 0.0)

        distances = []
        for part in step.parts:
            # A test that names groups has a step for each pairing, below the one with its address.
            has_no_address = is_test(part) and part.address is None
            addressed = replace(part, address=step.address) if has_no_address else part
            distances.append(self.distance(addressed, wanted))
        if step.needs_all == wanted:
            return _of_all(distances)
        # Of levels that are equally near, the loosest is the one to mend, and that is the last.
        if all(isinstance(part.node, Named) for part in step.parts):
            distances.reverse()
        return _nearest(distances)

    def _uniform(self, penalty: float) -> _Distance:
        size = len(self._pairs)
        return _Distance(
            np.zeros(size, np.uint64),
            np.full(size, penalty, np.float32),
            np.full(size, NO_TEST, np.int32),
        )

    def _distance_of_test(self, step: Step, wanted: bool) -> _Distance:
        self._progress.check()
        check = step.node
        assert isinstance(check, Check)
        comparison = check.comparison
        penalty = self._value_penalty(comparison.element, check.left_group, check.right_group)
        if all(isinstance(result, Outcome) and result.is_rare for result in comparison.results):
            penalty = penalty + np.float32(_RARE_OUTCOME_PENALTY)
        if wanted and set(comparison.results).issubset(BLANK_OUTCOMES):
            penalty = penalty + np.float32(_WANTS_BLANKS_PENALTY)

        in_the_way: Bools = self._pairs.holds(check) != wanted
        self.tests.append(step)
        return _Distance(
            np.where(in_the_way, _ELEMENT_BITS[comparison.element], np.uint64(0)),
            np.where(in_the_way, penalty, np.float32(0)),
            np.where(in_the_way, np.int32(len(self.tests) - 1), np.int32(NO_TEST)),
        )

    def _penalty_of_values(self, element: Element, left_group: str, right_group: str) -> Floats:
        def holds(*outcomes: Outcome) -> Bools:
            return self._pairs.holds(Check(Comparison(element, outcomes), left_group, right_group))

        penalty = np.zeros(len(self._pairs), np.float32)
        penalty[holds(Outcome.ONE_POPULATED)] = _ONE_BLANK_PENALTY
        penalty[holds(Outcome.EXACT_MATCH, Outcome.NONE_POPULATED)] = _EQUAL_VALUES_PENALTY
        return penalty


def _of_all(distances: list[_Distance]) -> _Distance:
    """Return the distance when every part must give the answer. The first in the way is blamed."""
    elements, penalty, blamed = distances[0]
    for distance in distances[1:]:
        elements = elements | distance.elements
        penalty = np.maximum(penalty, distance.penalty)
        blamed = np.where(blamed == NO_TEST, distance.blamed, blamed)
    return _Distance(elements, penalty, blamed)


def _nearest(distances: list[_Distance]) -> _Distance:
    """Return the distance when any one part will do. The first of equals is taken."""
    nearest = distances[0]
    for distance in distances[1:]:
        is_nearer = distance.cost < nearest.cost
        if is_nearer.any():
            nearest = _Distance(
                np.where(is_nearer, distance.elements, nearest.elements),
                np.where(is_nearer, distance.penalty, nearest.penalty),
                np.where(is_nearer, distance.blamed, nearest.blamed),
            )
    return nearest
