"""This module turns the conditions of entity scenarios into plan nodes.

A theme is a named rule of a preset, such as Name or Address. Scenarios borrow the presets' themes
and @never rules, so that they judge a name or an address just as the presets do.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from samewise.approaches.scenarios.model import (
    Condition,
    Entity,
    EntityKind,
    EntityScenario,
    Subject,
    Value,
    group_read,
)
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.forenames import (
    FIRST_NAME_MATCH,
    FORENAME_COMPARE,
    INITIAL_VS_FULL_NAME,
)
from samewise.rules.comparators.results import AtLeast, AtMost, Outcome, Result
from samewise.rules.comparators.similarity import DAMERAU_LEVENSHTEIN, TOKEN_SET
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import NO_MATCH, AllOf, AnyOf, Check, Named, Node, Not, Plan, walk
from samewise.rules.presets import preset_rules, themes_named
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import ADDRESS_ELEMENTS, PERSON_ELEMENTS, Element, Modifier

Topic: TypeAlias = EntityKind | Element
"""A topic is what a condition is about, whatever its group."""

Ladder: TypeAlias = tuple[Node, ...]
"""A ladder has a node for each level, which holds at that level or a stricter one."""


class _Borrowed(NamedTuple):
    """These themes of a preset judge one topic. Any one of them is enough."""

    preset: str
    themes: tuple[str, ...]


_BORROWED: dict[Topic, _Borrowed] = {
    EntityKind.PERSON: _Borrowed("Contact", ("Name",)),
    EntityKind.ADDRESS: _Borrowed(
        "Contact", ("Address", "EqualNumberedDoor", "SameStreetDoor", "SamePostcode")
    ),
    EntityKind.CONTACT: _Borrowed("Contact", ("Reachable",)),
    EntityKind.BUSINESS: _Borrowed("Business", ("Organisation",)),
    Element.SURNAME: _Borrowed("Contact", ("LastName",)),
    Element.COMPANY: _Borrowed("Business", ("Organisation",)),
    Element.DATE: _Borrowed("Contact", ("Birthday",)),
    Element.POSTCODE: _Borrowed("Contact", ("PostalArea",)),
}

# These say in plain words what each level after Exact lets through.
_BUSINESS_ALLOWANCES = (
    "a small slip",
    "extra or reordered words",
    "only the distinctive words in common",
)
_USUAL_ALLOWANCES = ("one slip", "two slips", "70% alike, or extra or reordered words")
_ALLOWANCES: dict[Topic, tuple[str, ...]] = {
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

_NAME_TOPICS = {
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


def topic(subject: Subject) -> Topic:
    """Return the kind of an entity, or the element of a field or column."""
    return subject.kind if isinstance(subject, Entity) else subject.element


def topics(scenario: EntityScenario) -> set[Topic]:
    """Return the topics of all the scenario's conditions."""
    return {topic(subject) for subject in scenario.subjects()}


def allowances(subject: Subject) -> tuple[str, ...]:
    """Return in words what each level accepts that the stricter ones do not.

    The list may stop short. The levels past its end accept nothing more.
    """
    return ("the same once standardised", *_ALLOWANCES.get(topic(subject), _USUAL_ALLOWANCES))


class Themes:
    """This builds the nodes of scenarios, for records of one country that supply certain groups."""

    def __init__(self, country: str, supplied: Supplied) -> None:
        self._country = country
        self._supplied = supplied
        self._ladders: dict[tuple[Subject, bool], Ladder] = {}

    def ladder(self, condition: Condition, scenario: EntityScenario) -> Ladder:
        """Return the condition's node for each level, from Exact down to its strictness."""
        subject = condition.subject
        # An address is judged more strictly where no name supports it: 4 and 4A are two doors.
        is_address_alone = topic(subject) is EntityKind.ADDRESS and not _compares_a_name(scenario)
        cache_key = (subject, is_address_alone)
        if cache_key not in self._ladders:
            nodes_by_level = self._nodes_by_level(subject, is_address_alone)
            self._ladders[cache_key] = _build_ladder(subject.label, nodes_by_level)
        return self._ladders[cache_key][: condition.strictness + 1]

    def holding(self, scenario: EntityScenario, level: int = NO_MATCH) -> Node:
        """Return a node that holds if all of the scenario does, at this level or a stricter one."""
        parts = []
        for condition in scenario.conditions:
            loosest_level = min(level, condition.strictness)
            parts.append(self.ladder(condition, scenario)[loosest_level])
        return AllOf(tuple(parts))

    def nevers(self, scenarios: Sequence[EntityScenario]) -> Iterator[Node]:
        """Yield those of the presets' @never rules that no scenario is meant to overrule."""
        for subject in scenarios[0].subjects():
            if not all(subject in scenario.subjects() for scenario in scenarios):
                continue
            if topic(subject) is EntityKind.BUSINESS:
                yield from self._preset_nevers("Business", subject, [Element.COMPANY])
            elif topic(subject) is EntityKind.ADDRESS:
                has_name = any(_compares_a_name(scenario) for scenario in scenarios)
                kind = "Individual" if has_name else "Location"
                yield from self._preset_nevers(kind, subject, ADDRESS_ELEMENTS)
        yield from self._nevers_for_relatives(scenarios)

    def _nevers_for_relatives(self, scenarios: Sequence[EntityScenario]) -> Iterator[Node]:
        """Yield the @never rules that keep two members of one family apart."""
        person = _main_person(scenarios)
        if person is None:
            return
        nameless = [scenario for scenario in scenarios if person not in scenario.subjects()]
        if any(topics(scenario) <= _SHARED_BY_RELATIVES for scenario in nameless):
            return  # That scenario is meant to join relatives, as one for households is.

        elements = list(PERSON_ELEMENTS)
        if any(topics(scenario) & {EntityKind.CONTACT, Element.DATE} for scenario in scenarios):
            elements.append(Element.DATE)

        # A pair that meets a scenario without the name is a match, whatever the names are.
        exceptions = tuple(Not(self.holding(scenario)) for scenario in nameless)
        for never in self._preset_nevers("Contact", person, elements):
            yield AllOf((never, *exceptions)) if exceptions else never

    def _preset_nevers(
        self, kind: str, subject: Subject, elements: Iterable[Element]
    ) -> Iterator[Node]:
        """Yield the @never rules of a preset that read only the given elements."""
        allowed = set(elements)
        for never in self._preset_plan(kind, subject).nevers:
            checks = [node for node in walk(never) if isinstance(node, Check)]
            if all(check.comparison.element in allowed for check in checks):
                yield never

    def _preset_plan(self, kind: str, subject: Subject) -> Plan:
        """Return a preset's rules, bound so that they read the subject's group."""
        rules = preset_rules(self._country, kind)
        if isinstance(subject, Entity) and not subject.group:
            return rules.bind(self._supplied)

        # Rules that are shown only one of an element's groups read that group.
        group = group_read(subject, self._supplied) or ""
        shown = dict(self._supplied)
        for element, groups in self._supplied.items():
            if group in groups:
                shown[element] = (group,)
        if topic(subject) is EntityKind.CONTACT:
            shown |= dict.fromkeys(subject.elements, (group,))
        return rules.bind(shown)

    def _nodes_by_level(self, subject: Subject, is_address_alone: bool) -> list[list[Node]]:
        """Return for each level the ways to agree that it adds to the stricter levels."""
        if is_address_alone:
            match_rules = self._preset_plan("Location", subject).levels
            return [[rule] if rule else [] for rule in match_rules]

        borrowed = _BORROWED.get(topic(subject))
        if borrowed is None:
            assert not isinstance(subject, Entity)
            return _spelling_levels(subject, group_read(subject, self._supplied) or "")

        nodes_by_level: list[list[Node]] = [[] for _ in range(NO_MATCH)]
        for theme in themes_named(self._preset_plan(borrowed.preset, subject), borrowed.themes):
            nodes_by_level[theme.level].append(theme)
        return nodes_by_level


def _compares_a_name(scenario: EntityScenario) -> bool:
    return not topics(scenario).isdisjoint(_NAME_TOPICS)


def _main_person(scenarios: Sequence[EntityScenario]) -> Subject | None:
    """Return the name of the person whom a record is about, or None if no name is compared.

    A spouse's name may be compared too. The one whose group sorts first is the main one.
    """
    people = []
    for scenario in scenarios:
        people += [
            subject for subject in scenario.subjects() if topic(subject) is EntityKind.PERSON
        ]
    return min(people, key=lambda person: person.group, default=None)


def _build_ladder(name: str, nodes_by_level: list[list[Node]]) -> Ladder:
    """Return a node for each level, which holds if the level before does or one of its own does."""
    ladder: list[Node] = []
    for level, added in enumerate(nodes_by_level):
        if not ladder:
            ladder.append(Named(name, level, AnyOf(tuple(added))))
        elif added:
            ladder.append(Named(name, level, AnyOf((ladder[-1], *added))))
        else:
            ladder.append(ladder[-1])
    return tuple(ladder)


def _spelling_levels(subject: Value, group: str) -> list[list[Node]]:
    """Return what each level adds, for a field that no preset has a theme for."""

    def check(
        comparator: Comparator, result: Result, modifier: Modifier = subject.modifier
    ) -> Check:
        return Check(Comparison(subject.element, (result,), comparator, modifier), group, group)

    # This keeps one edit from joining short values such as "AB" and "AC".
    mostly_alike = check(DAMERAU_LEVENSHTEIN, AtLeast(75))

    exact: list[Node] = [check(EXACT_STRING, Outcome.EXACT_MATCH)]
    close: list[Node] = [AllOf((check(DAMERAU_LEVENSHTEIN, AtMost(1)), mostly_alike))]
    probable: list[Node] = [AllOf((check(DAMERAU_LEVENSHTEIN, AtMost(2)), mostly_alike))]
    possible: list[Node] = [check(DAMERAU_LEVENSHTEIN, AtLeast(70)), check(TOKEN_SET, AtLeast(100))]
    if subject.element is Element.FORENAMES:
        close.append(check(FORENAME_COMPARE, FIRST_NAME_MATCH, Modifier.ROOT_NAME))
        probable.append(check(FORENAME_COMPARE, INITIAL_VS_FULL_NAME, Modifier.ROOT_NAME))
    return [exact, close, probable, possible]
