"""Blocking keys that propose the matches of an entity scenario.

What must be equal goes into every key, and loses nothing. What may differ offers several handles, of which a slip
spoils only some. A key takes just enough handles to keep its blocks small.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

from samewise.rules.key_vocabulary import ALL_GROUPS, Algorithm
from samewise.rules.keys import DEFAULT_BLOCK_LIMIT, Key, KeyPart
from samewise.rules.limits import MOST_KEY_PARTS, MOST_KEYS
from samewise.rules.registry import ALGORITHMS, ELEMENTS
from samewise.rules.scenario_themes import preset_keys, topic
from samewise.rules.scenarios import (
    Condition,
    Entity,
    EntityKind,
    EntityScenario,
    KeyPiece,
    Value,
    group_read,
)
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import ADDRESS_ELEMENTS, Element, Modifier

# A key's strength is in bits: roughly, it splits a file into two to that power of blocks.
_STRONG, _FAIR = 17, 11
_WEAK_BLOCK_LIMIT = 1000
_MOST_KEYS_A_SCENARIO = 24
_MOST_COMBINED = 3
# The judge adds up to this many keys, for identical records.
_IDENTITY_KEYS = 2
# Nothing is known of a generic string, which may be an account number or a yes and a no.
_STRENGTHS = {
    Element.EMAIL: 24,
    Element.PHONE: 24,
    Element.HASH: 24,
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
}
# How many of the first and the last characters make a handle, and its strength.
_ENDS = {
    Element.PHONE: (8, 4, 12),
    Element.EMAIL: (8, 14, 9),
    Element.DATE: (4, 4, 6),
    Element.POSTCODE: (3, 3, 7),
}
_USUAL_ENDS = (4, 4, 8)
_SPELT, _ROOT = (Modifier.STANDARD_SPELLING,), (Modifier.ROOT_NAME,)
_CONTACTS = (Element.EMAIL, Element.PHONE)


class _Handle(NamedTuple):
    parts: tuple[KeyPart, ...]
    strength: int

    def with_(self, *others: _Handle) -> _Handle:
        parts = dict.fromkeys(part for handle in (self, *others) for part in handle.parts)
        return _Handle(
            tuple(parts)[:MOST_KEY_PARTS], sum(handle.strength for handle in (self, *others))
        )


def derived_keys(
    scenarios: Sequence[EntityScenario], country: str, supplied: Supplied
) -> tuple[Key, ...]:
    keys: dict[frozenset[KeyPart], Key] = {}
    descriptions: set[str] = set()
    for scenario in scenarios:
        most = min(_MOST_KEYS_A_SCENARIO, (MOST_KEYS - _IDENTITY_KEYS) // len(scenarios))
        for key in islice(_scenario_keys(scenario, country, supplied), most):
            if frozenset(key.parts) not in keys:
                description, number = key.description, 1
                while description in descriptions:
                    number += 1
                    description = f"{key.description} {number}"
                descriptions.add(description)
                keys[frozenset(key.parts)] = replace(key, description=description)
    return tuple(keys.values())


def _scenario_keys(scenario: EntityScenario, country: str, supplied: Supplied) -> Iterator[Key]:
    equal, choices, address = _Handle((), 0), [], None
    for condition in scenario.conditions:
        if topic(condition.subject) is EntityKind.ADDRESS:
            address = condition
        elif len(handles := list(_handles(condition, supplied))) == 1:
            equal = equal.with_(*handles)
        else:
            choices.append(handles)
    if equal.strength >= _STRONG:
        yield _key(equal)
        return
    strong = sorted(_strong_enough(equal, choices), key=lambda handle: len(handle.parts))
    if address:
        yield from _address_keys(scenario, address, country, supplied)
        yield from (
            _key(handle)
            for handle in strong
            if any(part.element in _CONTACTS for part in handle.parts)
        )
        return
    if not strong:
        yield from (
            _key(equal.with_(*chosen), _WEAK_BLOCK_LIMIT)
            for chosen in product(*choices[:_MOST_COMBINED])
        )
    # No handle on a name survives a swap of forename and surname, so the rest gets a key if it may be enough.
    nameless = equal.with_(
        *(handles[0] for handles in choices if handles[0].parts[0].element is not Element.SURNAME)
    )
    if nameless.strength >= _FAIR or any(part.element not in _STRENGTHS for part in nameless.parts):
        yield _key(nameless)
    if choices and any(part.element not in _STRENGTHS for part in equal.parts):
        yield _key(equal)
    yield from map(_key, strong)


def _strong_enough(equal: _Handle, choices: list[list[_Handle]]) -> Iterator[_Handle]:
    """Each way to take handles from different conditions, with none to spare."""
    strongest = sorted(choices, key=lambda handles: -handles[0].strength)[: _MOST_COMBINED + 1]
    found: list[set[KeyPart]] = []
    for size in range(1, _MOST_COMBINED + 1):
        ways = (
            equal.with_(*chosen)
            for some in combinations(strongest, size)
            for chosen in product(*some)
        )
        for handle in sorted(ways, key=lambda handle: len(handle.parts)):
            if handle.strength >= _STRONG and not any(
                parts <= set(handle.parts) for parts in found
            ):
                found.append(set(handle.parts))
                yield handle


def _address_keys(
    scenario: EntityScenario, address: Condition, country: str, supplied: Supplied
) -> Iterator[Key]:
    """The keys of the preset that is most like the scenario."""
    kinds = {EntityKind.PERSON: "Individual", Element.SURNAME: "Household"}
    kinds |= dict.fromkeys((EntityKind.BUSINESS, Element.COMPANY), "Business")
    named = next((subject for subject in scenario.subjects() if topic(subject) in kinds), None)
    for key in preset_keys(country, kinds[topic(named)] if named else "Location"):
        if all(part.element not in _CONTACTS for part in key.parts):
            subjects = [
                address.subject if part.element in ADDRESS_ELEMENTS else named for part in key.parts
            ]
            parts = (
                replace(part, groups=(group_read(subject, supplied) or "",))
                if subject and subject.group
                else part
                for part, subject in zip(key.parts, subjects, strict=True)
            )
            yield replace(key, parts=tuple(parts))


def _handles(condition: Condition, supplied: Supplied) -> Iterator[_Handle]:
    """The strongest first. There is only one if every matching pair shares it."""
    subject, exact = condition.subject, not condition.strictness
    group = group_read(subject, supplied) or ""
    if topic(subject) is EntityKind.PERSON:
        yield from _name_handles(group, condition.strictness)
    elif topic(subject) is EntityKind.CONTACT:
        groups = (group if subject.group else ALL_GROUPS,)
        for element in (one for one in _CONTACTS if one in supplied):
            whole = KeyPart(element, groups, _SPELT, Algorithm.NO_CHANGE)
            yield _Handle((whole,), _STRENGTHS[element])
            yield from () if exact or element is Element.EMAIL else _ends(whole)
    elif isinstance(subject, Entity) or subject.element is Element.COMPANY:
        whole = KeyPart(Element.COMPANY, (group,), _SPELT)
        yield _Handle((whole,), _STRENGTHS[Element.COMPANY])
        if not exact:
            distinctive = replace(whole, modifiers=(Modifier.STANDARD_ABBREVIATION,))
            yield _Handle((replace(distinctive, truncate_to=6),), 13)
            yield _Handle((replace(distinctive, algorithm=Algorithm.END_SUBSTRING, length=6),), 12)
            yield _Handle(
                (replace(distinctive, algorithm=Algorithm.DOUBLE_METAPHONE_FIRST_WORD),), 9
            )
    else:
        yield from _value_handles(subject, group, condition.strictness)


def _value_handles(subject: Value, group: str, strictness: int) -> Iterator[_Handle]:
    whole = KeyPiece(subject, Algorithm.NO_CHANGE).part(group)
    yield _Handle((whole,), _STRENGTHS.get(subject.element, 0))
    if strictness:
        yield from _ends(whole)
        if subject.element is Element.FORENAMES:
            yield _Handle(
                (KeyPart(subject.element, (group,), _ROOT, Algorithm.DOUBLE_METAPHONE_FIRST_WORD),),
                7,
            )
            yield from [_Handle((replace(whole, algorithm=Algorithm.INITIAL),), 4)] * (
                strictness > 1
            )


def _ends(whole: KeyPart) -> Iterator[_Handle]:
    first, last, strength = _ENDS.get(whole.element, _USUAL_ENDS)
    yield _Handle((replace(whole, algorithm=Algorithm.START_SUBSTRING, length=first),), strength)
    yield _Handle((replace(whole, algorithm=Algorithm.END_SUBSTRING, length=last),), strength)


def _name_handles(group: str, strictness: int) -> Iterator[_Handle]:
    surname = KeyPart(Element.SURNAME, (group,), _SPELT, Algorithm.DOUBLE_METAPHONE)
    forename = KeyPart(Element.FORENAMES, (group,), _ROOT, Algorithm.DOUBLE_METAPHONE_FIRST_WORD)
    initial = replace(forename, algorithm=Algorithm.INITIAL)
    if not strictness:
        yield _Handle((surname, forename), 16)
        yield _Handle((surname,), 9)
        return
    yield _Handle((surname, initial), 13)
    yield _Handle((forename, replace(surname, algorithm=Algorithm.START_SUBSTRING, length=2)), 13)
    yield _Handle((forename, replace(surname, algorithm=Algorithm.END_SUBSTRING, length=2)), 12)
    yield from [_Handle((surname,), 9)] * (strictness == 3)


def _key(handle: _Handle, limit: int = DEFAULT_BLOCK_LIMIT) -> Key:
    description = " + ".join(map(_described, handle.parts))
    return Key(
        description[0].upper() + description[1:],
        handle.parts,
        max_block_size=limit,
        split_large_blocks=True,
    )


def _described(part: KeyPart) -> str:
    name = (
        part.groups[0]
        if part.element is Element.GENERIC_STRING and part.groups[0]
        else ELEMENTS[part.element].label
    )
    if part.length or part.truncate_to:
        end = "last" if part.algorithm is Algorithm.END_SUBSTRING else "first"
        return f"{name} ({end} {part.length or part.truncate_to})"
    plain = part.algorithm in (Algorithm.NO_CHANGE, Algorithm.SIMPLIFIED_STRING)
    return name if plain else f"{name} ({ALGORITHMS[part.algorithm].label.split()[0]})"
