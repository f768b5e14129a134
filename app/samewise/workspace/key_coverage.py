"""Ways to satisfy a Match rule under which no key is sure to bring the two records together.

Each node of the plan is reduced to its weakest ways of holding. A way is a set of facts, each saying how far one
element must agree, and is held as the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from itertools import product
from operator import and_, or_
from typing import NamedTuple

from samewise.matching.keying import key_variants
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.rules.comparisons import Comparator, Comparison, Outcome, Result
from samewise.rules.keys import ALL_GROUPS, Key, KeyPart
from samewise.rules.plan import LEVEL_NAMES, AllOf, Check, Named, Node, Not, Plan
from samewise.rules.registry import ELEMENTS
from samewise.rules.sentences import group_name
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier
from samewise.wording import listed

MOST_WAYS = 300
"""Past this many ways for one node, those with the fewest facts are kept, so a gap may be missed."""

_BLANKS = (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)
_SOUNDS = (Comparator.SOUNDEX, Comparator.NYSIIS, Comparator.DOUBLE_METAPHONE)
_PARTS: dict[Element, tuple[Element, ...]] = {
    Element.FULL_NAME: (Element.FORENAMES, Element.SURNAME),
    Element.EMAIL: (Element.EMAIL_LOCAL, Element.EMAIL_DOMAIN),
}


class Agreement(IntEnum):
    FREE = 0
    UNLESS_BLANK = 1
    ALIKE = 2
    EQUAL = 3


_CONSEQUENCES = {
    Agreement.FREE: "but every key needs something else to agree, so such pairs may never be compared",
    Agreement.UNLESS_BLANK: "but every key needs something that may then be blank",
    Agreement.ALIKE: "but a difference in spelling may then give the two records different keys",
}


@dataclass(frozen=True)
class Gap:
    """A pair can match at `level` by `agreeing` in these, and the best of the keys has a part that is only `assured`
    so far. `key` would close the gap."""

    level: int
    agreeing: tuple[str, ...]
    assured: Agreement
    key: Key | None

    @property
    def serious(self) -> bool:
        return self.assured is Agreement.FREE

    def __str__(self) -> str:
        grounds = f"on {listed(self.agreeing, 'and')}" if self.agreeing else "with nothing in common"
        return f"Records can match as {LEVEL_NAMES[self.level]} {grounds}, {_CONSEQUENCES[self.assured]}."


class _Fact(NamedTuple):
    """EQUAL holds for one modifier."""

    element: Element
    left: str
    right: str
    agreement: Agreement
    modifier: Modifier = Modifier.DEFAULT


def gaps_in(settings: Settings, supplied: Supplied | None, progress: Progress | None = None) -> list[Gap]:
    """With no data, every element is taken to be in every group that the settings name. Other kinds of settings
    derive their own keys."""
    rules = settings.written_rules
    if rules is None:
        return []
    supplied = supplied or dict.fromkeys(Element, ("", *settings.named_groups()))
    return _gaps(rules.bind(supplied), settings.written_keys, supplied, progress or Progress())


def _gaps(plan: Plan, keys: Sequence[Key], supplied: Supplied, progress: Progress) -> list[Gap]:
    """The most serious first, and one for each set of elements that agree."""
    ways = _Ways(supplied, progress)
    by_level = [ways.of(node, True) if node else [] for node in plan.levels]
    needs = {
        agreement: [bits for key in keys for bits in ways.needs(key, agreement)] for agreement in list(Agreement)[1:]
    }
    open_ways = []
    for level, found in enumerate(by_level):
        for way in found:
            met = [agreement for agreement, of_keys in needs.items() if any(not bits & ~way for bits in of_keys)]
            if (assured := max(met, default=Agreement.FREE)) is not Agreement.EQUAL:
                facts = [fact for fact in ways.facts_of(way) if fact.agreement >= Agreement.ALIKE]
                open_ways.append((_whole({fact.element for fact in facts}), level, assured, facts))
    gaps: dict[tuple[Agreement, frozenset[Element]], Gap] = {}
    for elements, level, assured, facts in sorted(open_ways, key=lambda way: len(way[0])):
        if not any(known is assured and lesser <= elements for known, lesser in gaps):
            variants = [_equal(way[3]) for way in open_ways if way[2] is assured and elements <= way[0]]
            always_equal = frozenset.intersection(*variants) or _equal(facts)
            key = _closing_key(always_equal, facts, supplied)
            gaps[assured, elements] = Gap(level, _labels(elements, facts), assured, key)
    return sorted(gaps.values(), key=lambda gap: (gap.assured, gap.level))


class _Ways:
    def __init__(self, supplied: Supplied, progress: Progress) -> None:
        self._supplied, self._progress = supplied, progress
        self._bits: dict[_Fact, int] = {}
        self._known: dict[tuple[Node, bool], list[int]] = {}

    def facts_of(self, way: int) -> list[_Fact]:
        return [fact for fact, bit in self._bits.items() if way & bit]

    def of(self, node: Node, holds: bool) -> list[int]:
        if (node, holds) not in self._known:
            self._progress.check()
            if isinstance(node, Check):
                ways = self._of_check(node, holds)
            elif isinstance(node, Named | Not):
                ways = self.of(node.part, holds != isinstance(node, Not))
            elif isinstance(node, AllOf) == holds:
                ways = [0]
                for part in node.parts:
                    ways = _weakest(one | other for one, other in product(ways, self.of(part, holds)))
            else:
                ways = _weakest(way for part in node.parts for way in self.of(part, holds))
            self._known[node, holds] = ways
        return self._known[node, holds]

    def needs(self, key: Key, agreement: Agreement) -> Iterator[int]:
        """For each pairing of the key's groups, the facts that its parts need."""
        variants = key_variants(key, self._supplied)
        for lefts, rights in product(variants, repeat=2):
            self._progress.check()
            parts = list(zip(key.parts, lefts, rights, strict=True))
            if all(self._has(part.element, left) and self._has(part.element, right) for part, left, right in parts):
                yield reduce(or_, (self._need(part, left, right, agreement) for part, left, right in parts))

    def _need(self, part: KeyPart, left: str, right: str, agreement: Agreement) -> int:
        modifier = part.modifiers[0] if part.modifiers and agreement is Agreement.EQUAL else Modifier.DEFAULT
        elements = _PARTS.get(part.element, (part.element,))
        return reduce(or_, (self._bit(_Fact(element, left, right, agreement, modifier)) for element in elements))

    def _has(self, element: Element, group: str) -> bool:
        return group in self._supplied.get(element, ())

    def _of_check(self, check: Check, holds: bool) -> list[int]:
        comparison = check.comparison
        blank = not (
            self._has(comparison.element, check.left_group) and self._has(comparison.element, check.right_group)
        )
        results = [result for result in comparison.results if result in _BLANKS or not blank]
        if not holds:
            differ = Outcome.NO_MATCH in results
            return [self._way(check, comparison.element, Agreement.UNLESS_BLANK) if differ else 0]
        return [reduce(and_, (self._of_result(check, result) for result in results))] if results else []

    def _of_result(self, check: Check, result: Result) -> int:
        element, agreement = check.comparison.element, _agreement(check.comparison, result)
        swaps_names = check.comparison.comparator is Comparator.TRANSPOSED_NAME_COMPARE
        if swaps_names and result is Outcome.ANY_NAME_MATCH:
            return 0
        if result is Outcome.TRANSPOSED:
            element = Element.FULL_NAME
        way = self._way(check, element, agreement)
        if element is Element.HASH and agreement is Agreement.EQUAL:
            for other, groups in self._supplied.items():
                for group in groups:
                    way |= self._way(Check(Comparison(other), group, group), other, Agreement.UNLESS_BLANK)
        return way

    def _way(self, check: Check, whole: Element, agreement: Agreement) -> int:
        """Plain values that are equal are equal under every modifier."""
        modifier, groups = check.comparison.modifier, (check.left_group, check.right_group)
        facts = []
        for element in _PARTS.get(whole, (whole,)):
            weaker = (Agreement.UNLESS_BLANK, Agreement.ALIKE)
            facts += [_Fact(element, *groups, one) for one in weaker if one <= agreement]
            if agreement is Agreement.EQUAL:
                modifiers = Modifier if modifier is Modifier.DEFAULT else [modifier]
                facts += [_Fact(element, *groups, agreement, one) for one in modifiers]
        return reduce(or_, map(self._bit, facts), 0)

    def _bit(self, fact: _Fact) -> int:
        return self._bits.setdefault(fact, 1 << len(self._bits))


def _agreement(comparison: Comparison, result: Result) -> Agreement:
    if result in _BLANKS:
        return Agreement.UNLESS_BLANK
    if result in (Outcome.NO_MATCH, Outcome.DIFFERENT_NAMES):
        return Agreement.FREE
    equal = result is Outcome.EXACT_MATCH or comparison.comparator is Comparator.RARITY
    return (
        Agreement.EQUAL
        if equal and not comparison.filters and comparison.comparator not in _SOUNDS
        else Agreement.ALIKE
    )


def _weakest(ways: Iterable[int]) -> list[int]:
    """Without those that demand all that another does."""
    kept: list[int] = []
    for way in sorted(set(ways), key=lambda way: (way.bit_count(), way)):
        if all(lesser & ~way for lesser in kept):
            kept.append(way)
            if len(kept) == MOST_WAYS:
                break
    return kept


def _whole(elements: set[Element]) -> frozenset[Element]:
    parts = set(_PARTS[Element.EMAIL])
    return frozenset(elements - parts | {Element.EMAIL} if parts <= elements else elements)


def _labels(elements: frozenset[Element], facts: list[_Fact]) -> tuple[str, ...]:
    def label(element: Element) -> str:
        fact = next(fact for fact in facts if fact.element in (element, *_PARTS.get(element, ())))
        groups = " against ".join(map(group_name, dict.fromkeys((fact.left, fact.right))))
        return ELEMENTS[element].label + (f" ({groups})" if fact.left or fact.right else "")

    return tuple(label(element) for element in Element if element in elements)


def _equal(facts: list[_Fact]) -> frozenset[Element]:
    return _whole({fact.element for fact in facts if fact.agreement is Agreement.EQUAL})


def _closing_key(elements: frozenset[Element], facts: list[_Fact], supplied: Supplied) -> Key | None:
    equal, parts = [fact for fact in facts if fact.agreement is Agreement.EQUAL], []
    for element in (element for element in Element if element in elements):
        modifiers = [fact.modifier for fact in equal if fact.element in (element, *_PARTS.get(element, ()))]
        groups = (ALL_GROUPS,) if len(supplied.get(element, ())) > 1 else ()
        parts.append(KeyPart(element, groups, () if Modifier.DEFAULT in modifiers else (modifiers[0],)))
    return Key("".join(part.element.replace("_", "") for part in parts), tuple(parts)) if parts else None
