"""The conditions of entity scenarios as plan nodes. They are the presets' own themes and @never rules, bound afresh."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TypeAlias

from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.forenames import (
    FIRST_NAME_MATCH,
    FORENAME_COMPARE,
    INITIAL_VS_FULL_NAME,
)
from samewise.rules.comparators.results import AtLeast, AtMost, Outcome, Result
from samewise.rules.comparators.similarity import DAMERAU_LEVENSHTEIN, TOKEN_SET
from samewise.rules.comparisons import Comparison
from samewise.rules.key_files import parse_keys
from samewise.rules.keys import Key
from samewise.rules.plan import NO_MATCH, AllOf, AnyOf, Check, Named, Node, Not, Plan, walk
from samewise.rules.ruleset import Ruleset, parse_rules
from samewise.rules.scenarios import (
    Condition,
    Entity,
    EntityKind,
    EntityScenario,
    Subject,
    Value,
    group_read,
)
from samewise.shipped import RULESETS
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import ADDRESS_ELEMENTS, PERSON_ELEMENTS, Element, Modifier

Ladder: TypeAlias = tuple[Node, ...]
"""For each level, the node that holds at that level or a stricter one."""

_THEMES: dict[EntityKind | Element, tuple[str, tuple[str, ...]]] = {
    EntityKind.PERSON: ("Contact", ("Name",)),
    EntityKind.ADDRESS: (
        "Contact",
        ("Address", "EqualNumberedDoor", "SameStreetDoor", "SamePostcode"),
    ),
    EntityKind.CONTACT: ("Contact", ("Reachable",)),
    EntityKind.BUSINESS: ("Business", ("Organisation",)),
    Element.SURNAME: ("Contact", ("LastName",)),
    Element.COMPANY: ("Business", ("Organisation",)),
    Element.DATE: ("Contact", ("Birthday",)),
    Element.POSTCODE: ("Contact", ("PostalArea",)),
}
_BUSINESS_ALLOWANCES = (
    "a small slip",
    "extra or reordered words",
    "only the distinctive words in common",
)
_USUAL_ALLOWANCES = ("one slip", "two slips", "70% alike, or extra or reordered words")
_ALLOWANCES: dict[EntityKind | Element, tuple[str, ...]] = {
    EntityKind.PERSON: (
        "a nickname, a small slip or swapped names",
        "an initial, or half of a double surname",
        "a title in place of a forename",
    ),
    EntityKind.ADDRESS: (
        "a small slip",
        "a missing number, or a partial or missing postcode",
        "little more than the street and the town",
    ),
    EntityKind.CONTACT: ("one wrong digit in a phone number",),
    EntityKind.BUSINESS: _BUSINESS_ALLOWANCES,
    Element.COMPANY: _BUSINESS_ALLOWANCES,
    Element.FORENAMES: (
        "one slip, a nickname or a middle name",
        "two slips or an initial",
        _USUAL_ALLOWANCES[2],
    ),
    Element.SURNAME: ("a small slip", "half of a double surname"),
    Element.DATE: (
        "one wrong digit, or day and month swapped",
        "one wrong part, or a partial date",
    ),
    Element.POSTCODE: ("a ZIP code without its +4", "a missing second part"),
}
_NAMING = {
    EntityKind.PERSON,
    EntityKind.BUSINESS,
    Element.SURNAME,
    Element.FULL_NAME,
    Element.COMPANY,
}
_SHARED_BY_RELATIVES = {
    EntityKind.BUSINESS,
    Element.SURNAME,
    Element.COMPANY,
    EntityKind.ADDRESS,
    *ADDRESS_ELEMENTS,
}


def topic(subject: Subject) -> EntityKind | Element:
    return subject.kind if isinstance(subject, Entity) else subject.element


def topics(scenario: EntityScenario) -> set[EntityKind | Element]:
    return set(map(topic, scenario.subjects()))


def _preset_text(country: str, kind: str, suffix: str) -> str:
    """Other countries get the Australian files, which take a postcode as one piece."""
    own = RULESETS / f"{country}_{kind}_Default{suffix}"
    return (own if own.is_file() else RULESETS / f"AUS_{kind}_Default{suffix}").read_text("utf-8")


@cache
def _preset_rules(country: str, kind: str) -> Ruleset:
    return parse_rules(_preset_text(country, kind, ".rules"))


@cache
def preset_keys(country: str, kind: str) -> tuple[Key, ...]:
    return parse_keys(_preset_text(country, kind, ".json"))


def desk_mailbox(supplied: Supplied) -> Node:
    """Return the presets' test for an email that is a desk's, such as info@, in any group."""
    nodes = walk(*_preset_rules("", "Contact").bind(supplied).levels)
    return AnyOf(
        tuple(node for node in nodes if isinstance(node, Named) and node.name == "DeskMailbox")
    )


class Themes:
    """For records of one country that supply certain groups."""

    def __init__(self, country: str, supplied: Supplied) -> None:
        self._country, self._supplied = country, supplied
        self._ladders: dict[tuple[Subject, bool], Ladder] = {}

    def ladder(self, condition: Condition, scenario: EntityScenario) -> Ladder:
        """Down to the condition's strictness."""
        subject = condition.subject
        # With no name to vouch for them, 4 and 4A are two doors.
        name = (
            subject,
            topic(subject) is EntityKind.ADDRESS and topics(scenario).isdisjoint(_NAMING),
        )
        if name not in self._ladders:
            self._ladders[name] = _cumulative(subject.label, self._rungs(*name))
        return self._ladders[name][: condition.strictness + 1]

    def holding(self, scenario: EntityScenario, level: int = NO_MATCH) -> Node:
        """All of the scenario holds, at this level or a stricter one."""
        return AllOf(
            tuple(self.ladder(one, scenario)[: level + 1][-1] for one in scenario.conditions)
        )

    def nevers(self, scenarios: Sequence[EntityScenario]) -> Iterator[Node]:
        """Those of the presets' @never rules that no scenario is meant to cross."""
        in_all = set.intersection(*(set(scenario.subjects()) for scenario in scenarios))
        for subject in (
            one for one in scenarios[0].subjects() if one in in_all and isinstance(one, Entity)
        ):
            if subject.kind is EntityKind.BUSINESS:
                yield from self._nevers("Business", subject, [Element.COMPANY])
            elif subject.kind is EntityKind.ADDRESS:
                named = any(not topics(scenario).isdisjoint(_NAMING) for scenario in scenarios)
                yield from self._nevers(
                    "Individual" if named else "Location", subject, ADDRESS_ELEMENTS
                )
        yield from self._relatives(scenarios)

    def _relatives(self, scenarios: Sequence[EntityScenario]) -> Iterator[Node]:
        people = {
            one
            for scenario in scenarios
            for one in scenario.subjects()
            if topic(one) is EntityKind.PERSON
        }
        if not people:
            return
        # A spouse's name may be in a scenario too, but the record is about the first person.
        person = min(people, key=lambda one: one.group)
        others = [scenario for scenario in scenarios if person not in scenario.subjects()]
        if any(topics(scenario) <= _SHARED_BY_RELATIVES for scenario in others):
            return
        elements = list(PERSON_ELEMENTS)
        if any(topics(scenario) & {EntityKind.CONTACT, Element.DATE} for scenario in scenarios):
            elements.append(Element.DATE)
        unless = tuple(Not(self.holding(scenario)) for scenario in others)
        yield from (
            AllOf((never, *unless)) if unless else never
            for never in self._nevers("Contact", person, elements)
        )

    def _nevers(self, kind: str, subject: Subject, elements: Iterable[Element]) -> Iterator[Node]:
        allowed = set(elements)
        for never in self._plan(kind, subject).nevers:
            if all(
                node.comparison.element in allowed
                for node in walk(never)
                if isinstance(node, Check)
            ):
                yield never

    def _plan(self, kind: str, subject: Subject) -> Plan:
        """Rules that are shown only one of an element's groups read that group."""
        supplied = self._supplied
        if subject.group or not isinstance(subject, Entity):
            group = group_read(subject, supplied) or ""
            supplied = {
                element: (group,) if group in groups else groups
                for element, groups in supplied.items()
            }
            if topic(subject) is EntityKind.CONTACT:
                supplied |= dict.fromkeys(subject.elements, (group,))
        return _preset_rules(self._country, kind).bind(supplied)

    def _rungs(self, subject: Subject, bare_address: bool) -> list[list[Node]]:
        """What each level adds."""
        if bare_address:
            return [[node] if node else [] for node in self._plan("Location", subject).levels]
        if topic(subject) not in _THEMES:
            assert not isinstance(subject, Entity)
            return _spellings(subject, group_read(subject, self._supplied) or "")
        kind, names = _THEMES[topic(subject)]
        found = [
            node for node in walk(*self._plan(kind, subject).levels) if isinstance(node, Named)
        ]
        return [
            [node for node in found if node.name in names and node.level == level]
            for level in range(NO_MATCH)
        ]


def allowances(subject: Subject) -> tuple[str, ...]:
    """What each strictness accepts besides all that the stricter ones do. No level past these accepts more."""
    return ("the same once standardised", *_ALLOWANCES.get(topic(subject), _USUAL_ALLOWANCES))


def _cumulative(name: str, rungs: list[list[Node]]) -> Ladder:
    ladder: list[Node] = []
    for level, added in enumerate(rungs):
        ladder.append(
            Named(name, level, AnyOf((*ladder[-1:], *added))) if added or not ladder else ladder[-1]
        )
    return tuple(ladder)


def _spellings(subject: Value, group: str) -> list[list[Node]]:
    def check(result: Result, comparator: Comparator = DAMERAU_LEVENSHTEIN) -> Check:
        return Check(
            Comparison(subject.element, (result,), comparator, subject.modifier), group, group
        )

    mostly = check(AtLeast(75))
    rungs: list[list[Node]] = [
        [check(Outcome.EXACT_MATCH, EXACT_STRING)],
        [AllOf((check(AtMost(1)), mostly))],
        [AllOf((check(AtMost(2)), mostly))],
        [check(AtLeast(70)), check(AtLeast(100), TOKEN_SET)],
    ]
    if subject.element is Element.FORENAMES:
        for level, outcome in ((1, FIRST_NAME_MATCH), (2, INITIAL_VS_FULL_NAME)):
            comparison = Comparison(
                subject.element, (outcome,), FORENAME_COMPARE, Modifier.ROOT_NAME
            )
            rungs[level].append(Check(comparison, group, group))
    return rungs
