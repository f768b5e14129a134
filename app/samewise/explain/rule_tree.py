"""The rule tree of an explanation as plain facts, each for the match or against it.

Negations are worked into the facts beneath them. A theme that is written at several levels, or is
tried in several groups, appears once, in the version that came nearest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from samewise.explain.explanation import Explanation
from samewise.explain.findings import fact, quoted_pair, telling
from samewise.explain.theme_sentences import theme_fact
from samewise.matching.comparing.tracing import Step
from samewise.matching.evidence import Evidence
from samewise.rules.language.plan import LEVEL_NAMES, AllOf, AnyOf, Check, Named, Not, walk
from samewise.rules.language.registry import ELEMENTS, MATCH
from samewise.rules.language.sentences import plan_sentence
from samewise.standardise.vocabulary import Element

_MATCH_TITLE = "A match at level"
_NO_MATCH_TITLE = "No match at level"
_ANY_TITLE = "Any one of these"
_ALL_TITLE = "All of these"
_ELEMENT_ORDER = {entry.name: index for index, entry in enumerate(ELEMENTS)}


@dataclass(frozen=True, eq=False)
class Point:
    """One line of the tree."""

    text: str
    # Whether it counts for the match. It is None for a heading.
    helps: bool | None
    # The values that were compared.
    note: str = ""
    # The test as it is written.
    rule: str = ""
    # A line that decides the answer is shown open.
    decides: bool = False
    find_parts: Callable[[], Iterable[Point]] | None = None

    @cached_property
    def parts(self) -> tuple[Point, ...]:
        """The lines below, worked out on demand. Tests that found the same appear once."""
        if not self.find_parts:
            return ()
        distinct_parts: dict[object, Point] = {}
        for part in self.find_parts():
            if part.find_parts:
                distinct_parts[part] = part
            else:
                distinct_parts[part.text, part.helps, part.note] = part
        return tuple(distinct_parts.values())


def rule_tree(explanation: Explanation) -> list[Point]:
    """Return the Match rules or scenarios, strictest first, after any @never that parts the two.

    If the approach has no rules, return the factors of the score.
    """
    evidence = explanation.evidence
    if evidence and not explanation.steps:
        return [Point(factor.text, factor.helps, factor.note) for factor in evidence.factors()]

    builder = _TreeBuilder(explanation.steps)
    points = []
    if explanation.never:
        never = builder.open_point(explanation.never, wanted=False)
        points.append(replace(never, text=f"Never together (@never): {never.text}"))

    first_met = next((step for step in explanation.steps if step.holds), None)
    nearest_unmet = None if explanation.never else explanation.nearest_unmet
    for step in explanation.steps:
        if step in (first_met, nearest_unmet):
            point = builder.open_point(step, wanted=True)
        else:
            point = builder.point(step, wanted=True)
        if evidence:
            point = _with_heading(point, step, evidence)
        points.append(point)
    return points


def tree_lines(points: Sequence[Point], *, whole: bool) -> Iterator[str]:
    """Yield, as indented text, what decided the answer.

    If `whole` is set, also yield the parts of each theme, where it first appears.
    """
    expanded: set[str] = set()

    def lines(points: Sequence[Point], depth: int) -> Iterator[str]:
        for point in points:
            is_heading = point.helps is None
            if is_heading and not whole:
                continue
            yield "  " * depth + _line(point)

            is_theme = not is_heading and point.text not in (_ANY_TITLE, _ALL_TITLE)
            is_repeat = is_theme and point.text + point.note in expanded
            if point.decides:
                yield from lines(point.parts, depth + 1)
            elif whole and not is_repeat:
                expanded.add(point.text + point.note)
                yield from lines(point.parts, depth + 1)

    return lines(points, 0)


def _line(point: Point) -> str:
    line = point.text
    if point.helps is not None:
        mark = "[+]" if point.helps else "[-]"
        line = f"{mark} {line}"
    if point.note:
        line += f" ({point.note})"
    return line


class _Body(NamedTuple):
    """The test, "all" or "any" that lies inside a step's names and negations."""

    # What the outermost name has to say, or "".
    title: str
    step: Step
    wanted: bool

    @property
    def helps(self) -> bool:
        return self.step.holds == self.wanted

    @property
    def needs_all(self) -> bool:
        """Whether every part must help. Under a negation, "all" and "any" change places."""
        return isinstance(self.step.node, AllOf) == self.wanted


class _TreeBuilder:
    """Turns steps into points. A step counts for the match if its answer is the `wanted` one."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._levels_by_name: dict[str, set[int]] = defaultdict(set)
        for node in walk(*(step.node for step in steps)):
            if isinstance(node, Named):
                self._levels_by_name[node.name].add(node.level)

    def point(self, step: Step, wanted: bool) -> Point:
        """Return a closed line, whose parts are all those of the step."""
        helps = step.holds == wanted
        body = self._body(step, wanted)
        is_match_rule = body.title.startswith((_MATCH_TITLE, _NO_MATCH_TITLE))

        if body.step.values is not None:
            point = _test_point(body.step, helps)
            if is_match_rule:
                return replace(point, text=f"{body.title}: {point.text}")
            return point
        if not body.step.parts:
            return Point(body.title or "This can never hold", helps)

        needs = _ALL_TITLE if body.needs_all else _ANY_TITLE
        is_helpful_theme = helps and body.title and not is_match_rule
        return Point(
            body.title or needs,
            helps,
            note=_values_compared(step.reasons) if is_helpful_theme else "",
            rule=f"Needs {needs.lower()}",
            find_parts=partial(self._all_parts, body.step, body.wanted),
        )

    def open_point(self, step: Step, wanted: bool) -> Point:
        """Return an open line, with the themes that decided it and then the whole rule, closed."""
        point = self.point(step, wanted)
        if not point.find_parts:
            return point
        body = self._body(step, wanted)
        whole_rule = Point("The whole rule", None, rule=point.rule, find_parts=point.find_parts)

        def find_parts() -> list[Point]:
            return [*self._deciding_parts(body), whole_rule]

        return replace(point, decides=True, find_parts=find_parts)

    def _all_parts(self, step: Step, wanted: bool) -> Iterator[Point]:
        """Yield a line for each part, flattening "all" within "all" and "any" within "any"."""
        for part in step.parts:
            if type(part.node) is type(step.node) and not _is_one_theme(part):
                yield from self._all_parts(part, wanted)
            else:
                yield self.point(part, wanted)

    def _deciding_parts(self, body: _Body) -> Iterator[Point]:
        """Yield the parts that decide. A theme in the way opens at the tests that must change."""
        deciding = [part for part in body.step.parts if part.holds == body.step.holds]
        if not body.needs_all:
            if body.helps:
                deciding = deciding[:1]
            else:
                deciding = [min(deciding, key=lambda part: part.distance)]

        for part in deciding:
            inner = self._body(part, body.wanted)
            if inner.step.parts and not inner.title:
                yield from self._deciding_parts(inner)
            elif inner.step.parts and not body.helps:
                point = self.point(part, body.wanted)
                yield replace(point, decides=True, find_parts=partial(_obstacle_points, part))
            else:
                yield self.point(part, body.wanted)

    def _body(self, step: Step, wanted: bool) -> _Body:
        """Go down through names, negations and the versions of one theme."""
        title = ""
        while True:
            if isinstance(step.node, Not):
                wanted = not wanted
                step = step.parts[0]
            elif isinstance(step.node, Named):
                title = title or self._title(step.node, step.holds)
                step = step.parts[0]
            elif not _is_one_theme(step):
                return _Body(title, step, wanted)
            elif step.holds:
                step = next(part for part in step.parts if part.holds)
            else:
                versions = [part.node for part in step.parts if isinstance(part.node, Named)]
                loosest = max(versions, key=lambda version: version.level)
                title = title or self._title(loosest, holds=False)
                step = min(reversed(step.parts), key=lambda part: part.distance)

    def _title(self, node: Named, holds: bool) -> str:
        level = LEVEL_NAMES[node.level]
        if node.name.casefold() == MATCH.casefold():
            return f"{_MATCH_TITLE if holds else _NO_MATCH_TITLE} {level}"
        has_several_levels = len(self._levels_by_name[node.name]) > 1
        return theme_fact(node, holds, level if has_several_levels else "")


def _with_heading(point: Point, step: Step, evidence: Evidence) -> Point:
    """Return a top line under the heading that the approach gives to its rule, if it gives one."""
    assert isinstance(step.node, Named)
    heading = evidence.rule_heading(step.node.name, step.holds)
    if not heading:
        return point
    if point.find_parts:
        return replace(point, text=heading, note="")
    return replace(point, text=f"{heading}: {point.text}")


def _test_point(test: Step, helps: bool) -> Point:
    assert test.values is not None
    note = quoted_pair(test.values) if any(test.values) else ""
    return Point(fact(test, helps=helps), helps, note, plan_sentence(test.node))


def _obstacle_points(step: Step) -> list[Point]:
    return [_test_point(test, helps=False) for test in telling(step.obstacles)]


def _is_one_theme(step: Step) -> bool:
    """Return whether a step only chooses among the levels or groups of one named rule."""
    names = {part.node.name if isinstance(part.node, Named) else None for part in step.parts}
    return isinstance(step.node, AnyOf) and len(names) == 1 and None not in names


def _values_compared(tests: Iterable[Step]) -> str:
    """Return each record's values in their natural order, or "" if the tests read none."""
    values_by_element: dict[Element, list[tuple[str, str]]] = defaultdict(list)
    for test in tests:
        if isinstance(test.node, Check) and test.values and any(test.values):
            values_by_element[test.node.comparison.element].append(test.values)
    values_by_element.pop(Element.GENDER, None)
    if not values_by_element:
        return ""

    # Where tests read different parts of one value, the longest is shown.
    pairs = [
        max(values_by_element[element], key=lambda values: len("".join(values)))
        for element in sorted(values_by_element, key=lambda element: _ELEMENT_ORDER[element])
    ]
    left_text = " ".join(left for left, _ in pairs if left)
    right_text = " ".join(right for _, right in pairs if right)
    return quoted_pair((left_text, right_text))
