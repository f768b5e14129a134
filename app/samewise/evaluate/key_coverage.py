"""Ways to meet a Match rule under which no key is sure to bring the two records together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from samewise.core.progress import Progress
from samewise.core.wording import listed
from samewise.evaluate.agreements import Agreement, Fact, Way, WayFinder, implies, parts_of
from samewise.matching.settings import Settings
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.plan import LEVEL_NAMES, Plan
from samewise.rules.language.registry import ELEMENTS
from samewise.rules.language.sentences import group_name
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

_CONSEQUENCES = {
    Agreement.FREE: (
        "but every key needs something else to agree, so such pairs may never be compared"
    ),
    Agreement.UNLESS_BLANK: "but every key needs something that may then be blank",
    Agreement.ALIKE: "but a difference in spelling may then give the two records different keys",
}


@dataclass(frozen=True)
class Gap:
    """A way to match at `level` for which no key is sure to propose the pair."""

    level: int
    # The labels of the elements in which such a pair agrees.
    agreeing: tuple[str, ...]
    # How far the parts of the best key are sure to agree.
    assured: Agreement
    # A key that would close the gap, if there is one.
    key: Key | None

    @property
    def serious(self) -> bool:
        """Whether every key has a part that such a pair need not agree in at all."""
        return self.assured is Agreement.FREE

    def __str__(self) -> str:
        grounds = "with nothing in common"
        if self.agreeing:
            grounds = f"on {listed(self.agreeing, 'and')}"
        consequence = _CONSEQUENCES[self.assured]
        return f"Records can match as {LEVEL_NAMES[self.level]} {grounds}, {consequence}."


class _UncoveredWay(NamedTuple):
    """A way to match, with those of its facts that make values at least alike."""

    level: int
    assured: Agreement
    facts: list[Fact]
    elements: frozenset[Element]


def gaps_in(
    settings: Settings, supplied: Supplied | None, progress: Progress | None = None
) -> list[Gap]:
    """Return the gaps between the written rules and their keys, the most serious first.

    With no data, every element is taken to be in every group that the settings name.
    """
    rules = settings.written_rules
    if rules is None:
        return []
    supplied = supplied or dict.fromkeys(Element, ("", *settings.named_groups()))
    finder = WayFinder(supplied, progress or Progress())
    ways = _uncovered_ways(rules.bind(supplied), settings.written_keys, finder)

    # A way is reported only if no equally serious way needs just some of its elements.
    reported: list[_UncoveredWay] = []
    for way in sorted(ways, key=lambda way: len(way.elements)):
        if not any(_stands_for(earlier, way) for earlier in reported):
            reported.append(way)

    gaps = [_gap(way, ways, supplied) for way in reported]
    return sorted(gaps, key=lambda gap: (gap.assured, gap.level))


def _uncovered_ways(plan: Plan, keys: Sequence[Key], finder: WayFinder) -> list[_UncoveredWay]:
    """Return the ways to match under which no key is sure to be equal."""
    ways_by_level = [finder.ways_of(node, True) if node else [] for node in plan.levels]
    key_needs: list[tuple[Agreement, Way]] = []
    for agreement in (Agreement.UNLESS_BLANK, Agreement.ALIKE, Agreement.EQUAL):
        for key in keys:
            key_needs += [(agreement, need) for need in finder.needs_of(key, agreement)]

    uncovered = []
    for level, ways in enumerate(ways_by_level):
        for way in ways:
            met = [agreement for agreement, need in key_needs if implies(way, need)]
            assured = max(met, default=Agreement.FREE)
            if assured is not Agreement.EQUAL:
                facts = [fact for fact in finder.facts_of(way) if fact.agreement >= Agreement.ALIKE]
                uncovered.append(_UncoveredWay(level, assured, facts, _elements_of(facts)))
    return uncovered


def _stands_for(way: _UncoveredWay, other: _UncoveredWay) -> bool:
    return way.assured is other.assured and way.elements <= other.elements


def _gap(way: _UncoveredWay, all_ways: list[_UncoveredWay], supplied: Supplied) -> Gap:
    """Describe a way, with a key that if possible serves every way that it stands for."""
    variants = [other for other in all_ways if _stands_for(way, other)]
    equal_by_variant = [_elements_of(_equalities(variant.facts)) for variant in variants]
    equalities = _equalities(way.facts)
    key_elements = frozenset.intersection(*equal_by_variant) or _elements_of(equalities)

    labels = tuple(_label(element, way.facts) for element in _in_order(way.elements))
    return Gap(way.level, labels, way.assured, _closing_key(key_elements, equalities, supplied))


def _equalities(facts: list[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.agreement is Agreement.EQUAL]


def _elements_of(facts: list[Fact]) -> frozenset[Element]:
    """Return the elements of some facts, with the two parts of an email joined into one."""
    elements = frozenset(fact.element for fact in facts)
    email_parts = frozenset(parts_of(Element.EMAIL))
    if email_parts <= elements:
        return (elements - email_parts) | {Element.EMAIL}
    return elements


def _in_order(elements: frozenset[Element]) -> list[Element]:
    return [element for element in Element if element in elements]


def _facts_about(element: Element, facts: list[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.element in parts_of(element)]


def _label(element: Element, facts: list[Fact]) -> str:
    """Return an element's label, with its groups unless they are the default."""
    label = ELEMENTS[element].label
    fact = _facts_about(element, facts)[0]
    if fact.left_group or fact.right_group:
        groups = dict.fromkeys((fact.left_group, fact.right_group))
        label += f" ({' against '.join(group_name(group) for group in groups)})"
    return label


def _closing_key(
    elements: frozenset[Element], equalities: list[Fact], supplied: Supplied
) -> Key | None:
    """Return a key on these elements, each under a modifier that is sure to make it equal."""
    parts = []
    for element in _in_order(elements):
        equal_under = [fact.modifier for fact in _facts_about(element, equalities)]
        modifiers = () if Modifier.DEFAULT in equal_under else (equal_under[0],)
        groups = (ALL_GROUPS,) if len(supplied.get(element, ())) > 1 else ()
        parts.append(KeyPart(element, groups, modifiers))

    if not parts:
        return None
    description = "".join(part.element.replace("_", "") for part in parts)
    return Key(description, tuple(parts))
