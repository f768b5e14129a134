"""This module derives the blocking keys that find the matches of entity scenarios.

A fragment is one or more key parts that come from one condition. A condition that needs equal
values has a single fragment, which goes into every key and loses no match. A looser condition has
several, such as the start and the end of a value, so that one typing error spoils only some.

A fragment's strength is in bits: it splits a file into roughly two to that power of blocks. Each
key takes just enough fragments to keep its blocks small.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

from samewise.approaches.scenarios.model import (
    MOST_OWN_KEYS,
    Condition,
    Entity,
    EntityKind,
    EntityScenario,
    KeyPiece,
    Subject,
    Value,
    group_read,
)
from samewise.approaches.scenarios.themes import topic
from samewise.rules.keys.model import DEFAULT_BLOCK_LIMIT, Key, KeyPart
from samewise.rules.language.key_vocabulary import ALL_GROUPS, Algorithm
from samewise.rules.language.limits import MOST_KEY_PARTS
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.registry import ALGORITHMS, ELEMENTS
from samewise.rules.presets import preset_keys
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import ADDRESS_ELEMENTS, Element, Modifier

_EXACT = LEVEL_NAMES.index("Exact")
_PROBABLE = LEVEL_NAMES.index("Probable")
_POSSIBLE = LEVEL_NAMES.index("Possible")

# A strong key needs nothing more. A fair one is worth having where no other would find the pair.
_STRONG = 17
_FAIR = 11
# A scenario that has no strong key must put up with larger blocks.
_WEAK_BLOCK_LIMIT = 1000
_MAX_KEYS_PER_SCENARIO = 24
_MAX_COMBINED_CONDITIONS = 3

# This is the strength of each element's whole value. That of the others is unknown: a generic
# string may be an account number, or only a yes and a no.
_STRENGTHS = {
    Element.EMAIL: 24,
    Element.PHONE: 24,
    Element.HASH: 24,
    Element.IDENTIFIER: 24,
    Element.WEBSITE: 18,
    Element.WEBSITE_HOST: 17,
    Element.EMAIL_LOCAL: 17,
    Element.FULL_NAME: 16,
    Element.COMPANY: 16,
    Element.DATE: 14,
    Element.POSTCODE: 11,
    Element.SURNAME: 9,
    Element.MINORSTREET_DESCRIPTION: 9,
    Element.FORENAMES: 7,
    Element.LOCALITY: 6,
    Element.MINORSTREET_NUMBER: 5,
    Element.SEX: 1,
}


class _Ends(NamedTuple):
    """This says how many of a value's first and last characters make a fragment."""

    first: int
    last: int
    strength: int


_DEFAULT_ENDS = _Ends(first=4, last=4, strength=8)
_ENDS = {
    Element.PHONE: _Ends(first=8, last=4, strength=12),
    Element.EMAIL: _Ends(first=8, last=14, strength=9),
    Element.DATE: _Ends(first=4, last=4, strength=6),
    Element.POSTCODE: _Ends(first=3, last=3, strength=7),
}
# A scenario that has an address borrows the keys of a preset, chosen by the name that it compares.
_PRESET_KINDS: dict[EntityKind | Element, str] = {
    EntityKind.PERSON: "Individual",
    Element.SURNAME: "Household",
    EntityKind.BUSINESS: "Business",
    Element.COMPANY: "Business",
}
_STANDARD_SPELLING = (Modifier.STANDARD_SPELLING,)
_CONTACT_ELEMENTS = (Element.EMAIL, Element.PHONE)


class _Fragment(NamedTuple):
    """These key parts are used together, and have this strength."""

    parts: tuple[KeyPart, ...]
    strength: int

    def joined(self, *others: _Fragment) -> _Fragment:
        """Return a fragment that has the parts of this one and the others, each part once."""
        parts = list(self.parts)
        strength = self.strength
        for other in others:
            parts += other.parts
            strength += other.strength
        distinct_parts = tuple(dict.fromkeys(parts))
        return _Fragment(distinct_parts[:MOST_KEY_PARTS], strength)

    def may_be_stronger(self) -> bool:
        """Return whether it reads an element whose strength is unknown."""
        return any(part.element not in _STRENGTHS for part in self.parts)


def derived_keys(
    scenarios: Sequence[EntityScenario], country: str, supplied: Supplied
) -> tuple[Key, ...]:
    """Return the keys for all the scenarios. No two have the same parts or description."""
    keys: dict[frozenset[KeyPart], Key] = {}
    descriptions: set[str] = set()
    for scenario in scenarios:
        limit = min(_MAX_KEYS_PER_SCENARIO, MOST_OWN_KEYS // len(scenarios))
        for key in islice(_scenario_keys(scenario, country, supplied), limit):
            parts = frozenset(key.parts)
            if parts not in keys:
                description = _unused_description(key.description, descriptions)
                descriptions.add(description)
                keys[parts] = replace(key, description=description)
    return tuple(keys.values())


def _unused_description(wanted: str, used: set[str]) -> str:
    description = wanted
    number = 1
    while description in used:
        number += 1
        description = f"{wanted} {number}"
    return description


def _scenario_keys(scenario: EntityScenario, country: str, supplied: Supplied) -> Iterator[Key]:
    """Yield the keys for one scenario, the most useful first."""
    address = None
    # Every matching pair shares `required`. `choices` has the fragments of each looser condition.
    required = _Fragment((), 0)
    choices = []
    for condition in scenario.conditions:
        if topic(condition.subject) is EntityKind.ADDRESS:
            address = condition.subject
            continue
        fragments = list(_fragments(condition, supplied))
        if len(fragments) == 1:
            required = required.joined(*fragments)
        else:
            choices.append(fragments)

    if required.strength >= _STRONG:
        yield _key(required)
        return

    strong = sorted(_strong_combinations(required, choices), key=_part_count)
    if address:
        yield from _address_keys(scenario, address, country, supplied)
        for fragment in strong:
            if _reads_contact_details(fragment.parts):
                yield _key(fragment)
        return

    if not strong:
        for chosen in product(*choices[:_MAX_COMBINED_CONDITIONS]):
            yield _key(required.joined(*chosen), _WEAK_BLOCK_LIMIT)

    nameless = _without_name(required, choices)
    if nameless.strength >= _FAIR or nameless.may_be_stronger():
        yield _key(nameless)
    if choices and required.may_be_stronger():
        yield _key(required)
    for fragment in strong:
        yield _key(fragment)


def _without_name(required: _Fragment, choices: list[list[_Fragment]]) -> _Fragment:
    """Return the strongest fragments of all the conditions but the name, joined.

    No fragment of a name survives a swap of forename and surname, so such pairs need this key.
    """
    strongest = [fragments[0] for fragments in choices]
    others = [
        fragment for fragment in strongest if fragment.parts[0].element is not Element.SURNAME
    ]
    return required.joined(*others)


def _strong_combinations(
    required: _Fragment, choices: list[list[_Fragment]]
) -> Iterator[_Fragment]:
    """Yield each strong way to join fragments of different conditions, with none to spare."""
    by_strength = sorted(choices, key=lambda fragments: -fragments[0].strength)
    strongest = by_strength[: _MAX_COMBINED_CONDITIONS + 1]

    yielded: list[set[KeyPart]] = []
    for size in range(1, _MAX_COMBINED_CONDITIONS + 1):
        candidates = []
        for conditions in combinations(strongest, size):
            candidates += [required.joined(*chosen) for chosen in product(*conditions)]

        for candidate in sorted(candidates, key=_part_count):
            parts = set(candidate.parts)
            if candidate.strength >= _STRONG and not any(earlier <= parts for earlier in yielded):
                yielded.append(parts)
                yield candidate


def _part_count(fragment: _Fragment) -> int:
    return len(fragment.parts)


def _reads_contact_details(parts: Sequence[KeyPart]) -> bool:
    return any(part.element in _CONTACT_ELEMENTS for part in parts)


def _address_keys(
    scenario: EntityScenario, address: Subject, country: str, supplied: Supplied
) -> Iterator[Key]:
    """Yield the keys of the preset that is most like the scenario, in the scenario's groups."""
    names = [subject for subject in scenario.subjects() if topic(subject) in _PRESET_KINDS]
    name = names[0] if names else None
    kind = _PRESET_KINDS[topic(name)] if name else "Location"

    for key in preset_keys(country, kind):
        if _reads_contact_details(key.parts):
            continue
        parts = []
        for part in key.parts:
            subject = address if part.element in ADDRESS_ELEMENTS else name
            if subject and subject.group:
                part = replace(part, groups=(group_read(subject, supplied) or "",))
            parts.append(part)
        yield replace(key, parts=tuple(parts))


def _fragments(condition: Condition, supplied: Supplied) -> Iterator[_Fragment]:
    """Yield a condition's fragments, strongest first. A lone one is shared by every match."""
    subject = condition.subject
    group = group_read(subject, supplied) or ""
    if topic(subject) is EntityKind.PERSON:
        return _name_fragments(group, condition.strictness)
    if topic(subject) is EntityKind.CONTACT:
        contact_group = group if subject.group else ALL_GROUPS
        return _contact_fragments(contact_group, condition.strictness, supplied)
    if isinstance(subject, Entity) or subject.element is Element.COMPANY:
        return _company_fragments(group, condition.strictness)
    return _value_fragments(subject, group, condition.strictness)


def _name_fragments(group: str, strictness: int) -> Iterator[_Fragment]:
    surname = KeyPart(Element.SURNAME, (group,), _STANDARD_SPELLING, Algorithm.DOUBLE_METAPHONE)
    forename = _forename_sound(group)
    if strictness == _EXACT:
        yield _Fragment((surname, forename), strength=16)
        yield _Fragment((surname,), strength=9)
        return

    yield _Fragment((surname, replace(forename, algorithm=Algorithm.INITIAL)), strength=13)
    yield _Fragment((forename, _first_characters(surname, 2)), strength=13)
    yield _Fragment((forename, _last_characters(surname, 2)), strength=12)
    if strictness == _POSSIBLE:
        yield _Fragment((surname,), strength=9)


def _contact_fragments(group: str, strictness: int, supplied: Supplied) -> Iterator[_Fragment]:
    for element in _CONTACT_ELEMENTS:
        if element not in supplied:
            continue
        whole = KeyPart(element, (group,), _STANDARD_SPELLING, Algorithm.NO_CHANGE)
        yield _Fragment((whole,), _STRENGTHS[element])
        # A phone number may have a wrong digit, but an email must be the same at every level.
        if strictness != _EXACT and element is Element.PHONE:
            yield from _end_fragments(whole)


def _company_fragments(group: str, strictness: int) -> Iterator[_Fragment]:
    whole = KeyPart(Element.COMPANY, (group,), _STANDARD_SPELLING)
    yield _Fragment((whole,), _STRENGTHS[Element.COMPANY])
    if strictness == _EXACT:
        return

    distinctive_words = replace(whole, modifiers=(Modifier.STANDARD_ABBREVIATION,))
    first_word = replace(distinctive_words, algorithm=Algorithm.DOUBLE_METAPHONE_FIRST_WORD)
    yield _Fragment((replace(distinctive_words, truncate_to=6),), strength=13)
    yield _Fragment((_last_characters(distinctive_words, 6),), strength=12)
    yield _Fragment((first_word,), strength=9)


def _value_fragments(subject: Value, group: str, strictness: int) -> Iterator[_Fragment]:
    whole = KeyPiece(subject, Algorithm.NO_CHANGE).part(group)
    yield _Fragment((whole,), _STRENGTHS.get(subject.element, 0))
    if strictness == _EXACT:
        return

    yield from _end_fragments(whole)
    if subject.element is Element.FORENAMES:
        yield _Fragment((_forename_sound(group),), strength=7)
        if strictness >= _PROBABLE:
            yield _Fragment((replace(whole, algorithm=Algorithm.INITIAL),), strength=4)


def _end_fragments(whole: KeyPart) -> Iterator[_Fragment]:
    ends = _ENDS.get(whole.element, _DEFAULT_ENDS)
    yield _Fragment((_first_characters(whole, ends.first),), ends.strength)
    yield _Fragment((_last_characters(whole, ends.last),), ends.strength)


def _forename_sound(group: str) -> KeyPart:
    modifiers = (Modifier.ROOT_NAME,)
    return KeyPart(Element.FORENAMES, (group,), modifiers, Algorithm.DOUBLE_METAPHONE_FIRST_WORD)


def _first_characters(part: KeyPart, length: int) -> KeyPart:
    return replace(part, algorithm=Algorithm.START_SUBSTRING, length=length)


def _last_characters(part: KeyPart, length: int) -> KeyPart:
    return replace(part, algorithm=Algorithm.END_SUBSTRING, length=length)


def _key(fragment: _Fragment, block_limit: int = DEFAULT_BLOCK_LIMIT) -> Key:
    description = " + ".join(_describe_part(part) for part in fragment.parts)
    description = description[0].upper() + description[1:]
    return Key(description, fragment.parts, max_block_size=block_limit, split_large_blocks=True)


def _describe_part(part: KeyPart) -> str:
    """Return a few words such as "surname (first 2)" or "forenames (sound)"."""
    name = ELEMENTS[part.element].label
    if part.element is Element.GENERIC_STRING and part.groups[0]:
        name = part.groups[0]

    length = part.length or part.truncate_to
    if length:
        end = "last" if part.algorithm is Algorithm.END_SUBSTRING else "first"
        return f"{name} ({end} {length})"
    if part.algorithm in (Algorithm.NO_CHANGE, Algorithm.SIMPLIFIED_STRING):
        return name
    first_word_of_label = ALGORITHMS[part.algorithm].label.split()[0]
    return f"{name} ({first_word_of_label})"
