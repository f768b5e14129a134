"""The rule tree of an explanation as plain facts, each for the match or against it.

Negations are worked into the facts beneath them, and a theme that is written at several levels or tried in several
groups stands once, in the form that came nearest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from samewise.matching.evidence import Evidence
from samewise.matching.explanation import Explanation
from samewise.matching.tracing import Step
from samewise.rules.plan import LEVEL_NAMES, AllOf, AnyOf, Check, Named, Not, walk
from samewise.rules.registry import ELEMENTS, MATCH
from samewise.rules.sentences import plan_sentence
from samewise.standardise.vocabulary import Element
from samewise.workspace.explaining_words import fact, quoted_pair, telling, theme_fact

_MATCH_TITLES = ("A match at level", "No match at level")
_JUNCTIONS = ("Any one of these", "All of these")
_PLACES = {entry.name: place for place, entry in enumerate(ELEMENTS)}


@dataclass(frozen=True, eq=False)
class Point:
    """One line. `note` gives the values compared and `rule` the test as it is written. A heading `helps` neither way.

    A line that `decides` the answer is shown open. Its `parts` are worked out when they are first asked for.
    """

    text: str
    helps: bool | None
    note: str = ""
    rule: str = ""
    decides: bool = False
    find_parts: Callable[[], Iterable[Point]] | None = None

    @cached_property
    def parts(self) -> tuple[Point, ...]:
        """Tests that found the same stand once."""
        found = self.find_parts() if self.find_parts else ()
        return tuple({one if one.find_parts else (one.text, one.helps, one.note): one for one in found}.values())


def rule_tree(found: Explanation) -> list[Point]:
    """The Match rules or scenarios, strictest first, after the @never that parts the two if there is one."""
    if found.evidence and not found.steps:
        return [Point(*factor) for factor in found.evidence.factors()]
    teller = _Teller(found.steps)
    met = next((step for step in found.steps if step.holds), None)
    unmet = None if found.never else found.nearest_unmet
    points = [teller.opened(step, True) if step in (met, unmet) else teller.point(step, True) for step in found.steps]
    if found.evidence:
        points = [_headed(point, step, found.evidence) for point, step in zip(points, found.steps, strict=True)]
    if found.never:
        never = teller.opened(found.never, False)
        points.insert(0, replace(never, text=f"Never together (@never): {never.text}"))
    return points


def tree_lines(points: Sequence[Point], *, whole: bool, depth: int = 0, shown: set[str] | None = None) -> Iterator[str]:
    """As indented text: what decided the answer or, if `whole`, also the parts of each theme where it first stands."""
    shown = set() if shown is None else shown
    for point in points:
        if point.helps is None and not whole:
            continue
        mark = "" if point.helps is None else "[+] " if point.helps else "[-] "
        yield f"{'  ' * depth}{mark}{point.text}{f' ({point.note})' if point.note else ''}"
        again = point.text + point.note in shown and point.text not in _JUNCTIONS and point.helps is not None
        if point.decides or (whole and not again):
            if not point.decides:
                shown.add(point.text + point.note)
            yield from tree_lines(point.parts, whole=whole, depth=depth + 1, shown=shown)


class _Teller:
    """Throughout, a step counts for the match if its answer is the one `wanted`."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._levels = defaultdict(set)
        for node in walk(*(step.node for step in steps)):
            if isinstance(node, Named):
                self._levels[node.name].add(node.level)

    def point(self, step: Step, wanted: bool) -> Point:
        helps = step.holds == wanted
        title, body, wanted = self._unwrapped(step, wanted)
        is_match_rule = title.startswith(_MATCH_TITLES)
        if body.values is not None:
            return replace(_leaf(body, helps), text=f"{title}: " * is_match_rule + fact(body, helps=helps))
        if not body.parts:
            return Point(title or "This can never hold", helps)
        needs = _JUNCTIONS[_needs_all(body, wanted)]
        note = _values_compared(step.reasons) if helps and title and not is_match_rule else ""
        parts = partial(self._parts, body, wanted)
        return Point(title or needs, helps, note, f"Needs {needs.lower()}", find_parts=parts)

    def opened(self, step: Step, wanted: bool) -> Point:
        """With only the themes that decided it, and then the whole rule, folded."""
        point = self.point(step, wanted)
        if not point.find_parts:
            return point
        _, body, wanted = self._unwrapped(step, wanted)
        whole = Point("The whole rule", None, rule=point.rule, find_parts=point.find_parts)
        return replace(point, decides=True, find_parts=lambda: (*self._deciders(body, wanted), whole))

    def _parts(self, body: Step, wanted: bool) -> Iterator[Point]:
        for part in body.parts:
            if type(part.node) is type(body.node) and not _is_one_theme(part):
                yield from self._parts(part, wanted)
            else:
                yield self.point(part, wanted)

    def _deciders(self, body: Step, wanted: bool) -> Iterator[Point]:
        """A theme that is in the way is opened straight to the tests that would have to change."""
        helps = body.holds == wanted
        deciding = [part for part in body.parts if part.holds == body.holds]
        if not _needs_all(body, wanted):
            deciding = deciding[:1] if helps else [min(deciding, key=lambda part: part.distance)]
        for part in deciding:
            title, inner, inner_wanted = self._unwrapped(part, wanted)
            if inner.parts and not title:
                yield from self._deciders(inner, inner_wanted)
            elif inner.parts and not helps:
                tests = partial(map, partial(_leaf, helps=False), telling(part.obstacles))
                yield replace(self.point(part, wanted), decides=True, find_parts=tests)
            else:
                yield self.point(part, wanted)

    def _unwrapped(self, step: Step, wanted: bool) -> tuple[str, Step, bool]:
        """Past names and negations to a test, an "all" or an "any"; and what the outermost name has to say."""
        title = ""
        while True:
            if isinstance(step.node, Not):
                wanted, step = not wanted, step.parts[0]
            elif isinstance(step.node, Named):
                title, step = title or self._title(step.node, step.holds), step.parts[0]
            elif not _is_one_theme(step):
                return title, step, wanted
            elif step.holds:
                step = next(part for part in step.parts if part.holds)
            else:
                forms = (part.node for part in step.parts if isinstance(part.node, Named))
                title = title or self._title(max(forms, key=lambda form: form.level), False)
                step = min(reversed(step.parts), key=lambda part: part.distance)

    def _title(self, node: Named, holds: bool) -> str:
        level = LEVEL_NAMES[node.level]
        if node.name.casefold() == MATCH.casefold():
            return f"{_MATCH_TITLES[not holds]} {level}"
        return theme_fact(node.name, holds, level * (len(self._levels[node.name]) > 1))


def _headed(point: Point, step: Step, evidence: Evidence) -> Point:
    assert isinstance(step.node, Named)
    title = evidence.rule_heading(step.node.name, step.holds)
    return replace(point, text=title, note="") if point.find_parts else replace(point, text=f"{title}: {point.text}")


def _leaf(test: Step, helps: bool) -> Point:
    assert test.values is not None
    note = quoted_pair(test.values) if any(test.values) else ""
    return Point(fact(test, helps=helps), helps, note, plan_sentence(test.node))


def _needs_all(body: Step, wanted: bool) -> bool:
    return isinstance(body.node, AllOf) == wanted


def _is_one_theme(step: Step) -> bool:
    names = {part.node.name if isinstance(part.node, Named) else None for part in step.parts}
    return isinstance(step.node, AnyOf) and len(names) == 1 and None not in names


def _values_compared(tests: Iterable[Step]) -> str:
    """Each record's values in their natural order, the longest where several parts of one were read."""
    by_element: dict[Element, tuple[str, str]] = {}
    for test in tests:
        if isinstance(test.node, Check) and test.values and any(test.values):
            known = by_element.setdefault(test.node.comparison.element, test.values)
            by_element[test.node.comparison.element] = max(known, test.values, key=lambda pair: len("".join(pair)))
    by_element.pop(Element.GENDER, None)
    pairs = [by_element[element] for element in sorted(by_element, key=_PLACES.__getitem__)]
    left, right = (" ".join(filter(None, (pair[side] for pair in pairs))) for side in (0, 1))
    return quoted_pair((left, right)) if pairs else ""
