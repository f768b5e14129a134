"""The weakest ways in which a node of the rules can hold, and what a key needs.

A way is a set of facts, each of which says how far one element must agree. The ways of a node are
its disjunctive normal form. A way is held as the bits of an integer, one bit for each fact.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import reduce
from itertools import product
from operator import and_
from typing import NamedTuple, TypeAlias

from samewise.core.progress import Progress
from samewise.matching.blocking.keying import key_variants
from samewise.rules.comparators.forenames import ANY_NAME_MATCH
from samewise.rules.comparators.results import Constant, Outcome, Result, is_disagreement
from samewise.rules.comparators.transposed_names import TRANSPOSED, TRANSPOSED_NAME_COMPARE
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import AllOf, Check, Named, Node, Not
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

Way: TypeAlias = int

# Past this many ways for one node, those with the fewest facts are kept, so a gap may be missed.
_MOST_WAYS = 300
_NO_FACTS: Way = 0
_BLANK_OUTCOMES = (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)
_PARTS = {
    Element.FULL_NAME: (Element.FORENAMES, Element.SURNAME),
    Element.EMAIL: (Element.EMAIL_LOCAL, Element.EMAIL_DOMAIN),
    Element.WEBSITE: (Element.WEBSITE_HOST,),
}


class Agreement(IntEnum):
    """How far two values must agree. Each degree implies those before it."""

    FREE = 0
    UNLESS_BLANK = 1
    ALIKE = 2
    EQUAL = 3


class Fact(NamedTuple):
    """An element agrees so far, between the left record's group and the right's."""

    element: Element
    left_group: str
    right_group: str
    agreement: Agreement
    # Only equality depends on a modifier.
    modifier: Modifier = Modifier.DEFAULT


def parts_of(element: Element) -> tuple[Element, ...]:
    """Return the elements that make up an element, which for most is just itself."""
    return _PARTS.get(element, (element,))


def implies(way: Way, other: Way) -> bool:
    """Return whether a way has every fact of another."""
    return not other & ~way


class WayFinder:
    """Finds ways for records that supply certain groups, and gives each fact its bit."""

    def __init__(self, supplied: Supplied, progress: Progress) -> None:
        self._supplied = supplied
        self._progress = progress
        self._bits: dict[Fact, int] = {}
        self._known_ways: dict[tuple[Node, bool], list[Way]] = {}

    def facts_of(self, way: Way) -> list[Fact]:
        """Return the facts for which a way's bits stand."""
        return [fact for fact, bit in self._bits.items() if way & bit]

    def ways_of(self, node: Node, holds: bool) -> list[Way]:
        """Return the weakest ways in which a node can give this answer."""
        if (node, holds) not in self._known_ways:
            self._progress.check()
            self._known_ways[node, holds] = self._find_ways(node, holds)
        return self._known_ways[node, holds]

    def needs_of(self, key: Key, agreement: Agreement) -> Iterator[Way]:
        """Yield, for each pairing of a key's groups, the facts that make its parts agree so far."""
        variants = key_variants(key, self._supplied)
        for left_groups, right_groups in product(variants, repeat=2):
            self._progress.check()
            parts = list(zip(key.parts, left_groups, right_groups, strict=True))
            if all(self._is_supplied(part.element, left, right) for part, left, right in parts):
                facts = []
                for part, left, right in parts:
                    facts += _facts_of_key_part(part, left, right, agreement)
                yield self._way(facts)

    def _find_ways(self, node: Node, holds: bool) -> list[Way]:
        if isinstance(node, Check):
            return self._ways_of_check(node, holds)
        if isinstance(node, Named):
            return self.ways_of(node.part, holds)
        if isinstance(node, Not):
            return self.ways_of(node.part, not holds)

        # A true "all" and a false "any" need that answer from every part.
        if isinstance(node, AllOf) == holds:
            ways = [_NO_FACTS]
            for part in node.parts:
                combinations = product(ways, self.ways_of(part, holds))
                ways = _weakest(way | other for way, other in combinations)
            return ways

        ways = []
        for part in node.parts:
            ways += self.ways_of(part, holds)
        return _weakest(ways)

    def _ways_of_check(self, check: Check, holds: bool) -> list[Way]:
        element = check.comparison.element
        results = list(check.comparison.results)
        if not self._is_supplied(element, check.left_group, check.right_group):
            results = [result for result in results if result in _BLANK_OUTCOMES]

        if not holds:
            if Outcome.NO_MATCH in results:
                return [self._way(_facts_of_check(check, element, Agreement.UNLESS_BLANK))]
            return [_NO_FACTS]
        if not results:
            return []
        # Any one result will do, so only the facts that they all share are certain.
        return [reduce(and_, (self._way_of_result(check, result) for result in results))]

    def _way_of_result(self, check: Check, result: Result) -> Way:
        comparison = check.comparison
        swaps_names = comparison.comparator is TRANSPOSED_NAME_COMPARE
        if swaps_names and result is ANY_NAME_MATCH:
            return _NO_FACTS

        element = Element.FULL_NAME if result is TRANSPOSED else comparison.element
        agreement = _agreement(comparison, result)
        facts = _facts_of_check(check, element, agreement)
        if element is Element.HASH and agreement is Agreement.EQUAL:
            # Equal hashes mean that no two values of the records differ.
            for other, groups in self._supplied.items():
                for group in groups:
                    other_check = Check(Comparison(other), group, group)
                    facts += _facts_of_check(other_check, other, Agreement.UNLESS_BLANK)
        return self._way(facts)

    def _is_supplied(self, element: Element, left_group: str, right_group: str) -> bool:
        groups = self._supplied.get(element, ())
        return left_group in groups and right_group in groups

    def _way(self, facts: Iterable[Fact]) -> Way:
        """Return the way that has these facts, giving the next free bit to any that is new."""
        way = _NO_FACTS
        for fact in facts:
            way |= self._bits.setdefault(fact, 1 << len(self._bits))
        return way


def _facts_of_key_part(part: KeyPart, left: str, right: str, agreement: Agreement) -> list[Fact]:
    modifier = Modifier.DEFAULT
    if part.modifiers and agreement is Agreement.EQUAL:
        modifier = part.modifiers[0]
    return [Fact(element, left, right, agreement, modifier) for element in parts_of(part.element)]


def _facts_of_check(check: Check, element: Element, agreement: Agreement) -> list[Fact]:
    """Return all that follows if an element agrees so far, in the groups that a test reads."""
    groups = (check.left_group, check.right_group)
    modifiers = [check.comparison.modifier]
    if check.comparison.modifier is Modifier.DEFAULT:
        # Plain values that are equal are equal under every modifier.
        modifiers = list(Modifier)

    facts = []
    for part in parts_of(element):
        for weaker in (Agreement.UNLESS_BLANK, Agreement.ALIKE):
            if weaker <= agreement:
                facts.append(Fact(part, *groups, weaker))
        if agreement is Agreement.EQUAL:
            facts += [Fact(part, *groups, agreement, modifier) for modifier in modifiers]
    return facts


def _agreement(comparison: Comparison, result: Result) -> Agreement:
    """Return how far two values must agree for a comparison to give this result."""
    if result in _BLANK_OUTCOMES:
        return Agreement.UNLESS_BLANK
    if is_disagreement(result):
        return Agreement.FREE
    if comparison.comparator.implies_equal_text(result) and not comparison.filters:
        return Agreement.EQUAL
    if isinstance(result, Constant):
        return Agreement.FREE
    return Agreement.ALIKE


def _weakest(ways: Iterable[Way]) -> list[Way]:
    """Return the ways, fewest facts first, without those that demand all that another does."""
    kept: list[Way] = []
    for way in sorted(set(ways), key=lambda way: (way.bit_count(), way)):
        # This is `implies`, written out because it runs for every pair of ways.
        if all(weaker & ~way for weaker in kept):
            kept.append(way)
            if len(kept) == _MOST_WAYS:
                break
    return kept
