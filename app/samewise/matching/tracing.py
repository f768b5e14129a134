"""How one pair fares at every node of the rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from samewise.matching.comparing import Comparer, Pairs
from samewise.rules.plan import AllOf, Check, Named, Node, Not, children
from samewise.rules.sentences import plan_sentence
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR


@dataclass(frozen=True, eq=False)
class Step:
    """A test has the two `values` that it compared, and no parts. A step that is used twice is one object."""

    node: Node
    holds: bool
    values: tuple[str, str] | None
    parts: tuple[Step, ...]

    @property
    def sentence(self) -> str:
        return plan_sentence(self.node)

    def reasons(self) -> list[Step]:
        """The fewest tests that together give this step its answer."""
        return list(_fewest(self, {}, flip=False))

    def obstacles(self) -> list[Step] | None:
        """The fewest tests that would have to answer otherwise for this step to. None if nothing would do."""
        tests = _fewest(self, {}, flip=True)
        return None if _IMPOSSIBLE in tests else list(tests)


_IMPOSSIBLE = Step(AllOf(()), True, None, ())


class Tracer:
    def __init__(self, comparer: Comparer, left: int, right: int) -> None:
        self._elements = comparer.elements
        self._rows = left, right
        self._pair = Pairs(comparer, np.array([left]), np.array([right]))
        self._steps: dict[Node, Step] = {}

    def step(self, node: Node) -> Step:
        if node not in self._steps:
            values = tuple(self._values(node)) if isinstance(node, Check) else None
            parts = tuple(map(self.step, children(node)))
            self._steps[node] = Step(node, bool(self._pair.holds(node)[0]), values, parts)  # type: ignore[arg-type]
        return self._steps[node]

    def _values(self, check: Check) -> Iterator[str]:
        for group, row in zip((check.left_group, check.right_group), self._rows, strict=True):
            value = self._elements.column(check.comparison.element, check.comparison.modifier, group)[row]
            yield value.replace(ALTERNATIVE_SEPARATOR, " or ")


def _fewest(step: Step, known: dict[Step, dict[Step, None]], *, flip: bool) -> dict[Step, None]:
    if step not in known:
        if isinstance(step.node, Check):
            tests = {step: None}
        elif isinstance(step.node, Named | Not):
            tests = _fewest(step.parts[0], known, flip=flip)
        else:
            deciding = [_fewest(part, known, flip=flip) for part in step.parts if part.holds == step.holds]
            # A true "all" and a false "any" rest on every part, so changing one overturns them; the others on one.
            rests_on_every_part = isinstance(step.node, AllOf) == step.holds
            if rests_on_every_part == flip:
                tests = min(deciding, key=lambda found: (_IMPOSSIBLE in found, len(found)), default={_IMPOSSIBLE: None})
            else:
                tests = {test: None for found in deciding for test in found}
        known[step] = tests
    return known[step]
