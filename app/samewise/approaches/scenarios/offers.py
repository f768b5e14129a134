"""This module says what the scenario editor offers, and what each new item starts as."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TypeVar

from samewise.approaches.scenarios.model import (
    Column,
    Condition,
    Conflict,
    CustomScenario,
    Entity,
    EntityKind,
    EntityScenario,
    Field,
    KeyPiece,
    Measure,
    Scenario,
    Subject,
    Value,
    supplied_groups,
    usual_strictness,
)
from samewise.core.records import Records
from samewise.rules.comparators.similarity import DAMERAU_LEVENSHTEIN
from samewise.standardise.elements import Supplied
from samewise.standardise.pipeline import supplied_by
from samewise.standardise.vocabulary import Element

SubjectT = TypeVar("SubjectT", bound=Subject)

_OFFERED_ELEMENTS = (
    Element.FULL_NAME,
    Element.FORENAMES,
    Element.SURNAME,
    Element.COMPANY,
    Element.POSTCODE,
    Element.MINORSTREET_NUMBER,
    Element.MINORSTREET_DESCRIPTION,
    Element.SUBBUILDING_NUMBER,
    Element.LOCALITY,
    Element.PROVINCE,
    Element.EMAIL,
    Element.EMAIL_DOMAIN,
    Element.PHONE,
    Element.DATE,
    Element.SEX,
    Element.WEBSITE_HOST,
    Element.IDENTIFIER,
)
_PREFERRED_KEY_FIELDS = (
    Field(Element.POSTCODE),
    Field(Element.DATE),
    Field(Element.EMAIL),
    Field(Element.PHONE),
)
_TELLING_FIELDS = (Field(Element.DATE), Field(Element.IDENTIFIER), Field(Element.SEX))
_DEFAULT_MEASURE_THRESHOLD = 80

# A new entity scenario pairs a name with a detail that confirms it.
_NAMES = (Entity(EntityKind.PERSON), Entity(EntityKind.BUSINESS))
_CONFIRMING_DETAILS: tuple[Subject, ...] = (
    Entity(EntityKind.ADDRESS),
    Entity(EntityKind.CONTACT),
    Field(Element.DATE),
)


class Offers:
    """This lists what scenarios can compare in some records, and suggests new items from that.

    `values` holds the fields that the records' tags supply, then their columns. `subjects` holds
    the entities, then the values. With no records, every entity and field is offered.
    """

    def __init__(self, records: Records | None) -> None:
        supplied: Supplied
        if records is None:
            supplied = dict.fromkeys(Element, ("",))
            columns = []
        else:
            supplied = supplied_by(records)
            columns = _columns(records)
        self.values: list[Value] = [*_fields(supplied), *columns]
        self.subjects: list[Subject] = [*_entities(supplied), *self.values]

    def condition(self, used: list[Subject]) -> Condition:
        """Suggest a condition, on a subject that is not yet used if there is one."""
        subject = _first_unused(self.subjects, used) or self.subjects[0]
        return Condition(subject, usual_strictness(subject))

    def piece(self, used: list[Subject]) -> KeyPiece:
        """Suggest a piece of a key, on a subject that is not yet used if there is one."""
        candidates: list[Value] = [field for field in _PREFERRED_KEY_FIELDS if field in self.values]
        candidates += self.values
        return KeyPiece(_first_unused(candidates, used) or self.values[0])

    def measure(self, used: list[Subject]) -> Measure:
        """Suggest a measure, on a subject that is not yet used if there is one."""
        subject = _first_unused(self.values, used) or self.values[0]
        return Measure(subject, (DAMERAU_LEVENSHTEIN,), _DEFAULT_MEASURE_THRESHOLD)

    def conflict(self, used: list[Subject]) -> Conflict:
        """Suggest a conflict, on a subject that is not yet used if there is one."""
        candidates: list[Value] = [field for field in _TELLING_FIELDS if field in self.values]
        candidates += self.values
        return Conflict(_first_unused(candidates, used) or self.values[0])

    def scenario(self, kind: str, earlier: list[Scenario]) -> Scenario:
        """Suggest an "entity" or a "custom" scenario, unlike the earlier ones if possible."""
        name = _unused_name(earlier)
        if kind == "custom":
            return self._custom_scenario(name, earlier)
        return self._entity_scenario(name, earlier)

    def _custom_scenario(self, name: str, earlier: list[Scenario]) -> CustomScenario:
        used_in_keys: list[Subject] = [
            scenario.key[0].subject
            for scenario in earlier
            if isinstance(scenario, CustomScenario) and scenario.key
        ]
        piece = self.piece(used_in_keys)
        return CustomScenario(name, (piece,), (self.measure([piece.subject]),))

    def _entity_scenario(self, name: str, earlier: list[Scenario]) -> EntityScenario:
        subjects = self._unused_pair(earlier) or self.subjects[:1]
        conditions = [Condition(subject, usual_strictness(subject)) for subject in subjects]
        return EntityScenario(name, tuple(conditions))

    def _unused_pair(self, earlier: list[Scenario]) -> Sequence[Subject] | None:
        """Return a name and a detail that the records have, and no earlier scenario pairs."""
        offered = set(self.subjects)
        used_sets = [set(scenario.subjects()) for scenario in earlier]
        for pair in product(_NAMES, _CONFIRMING_DETAILS):
            if set(pair) <= offered and set(pair) not in used_sets:
                return pair
        return None


def _entities(supplied: Supplied) -> list[Entity]:
    """Return each entity that is supplied, and again for each of its groups if it has several."""
    entities = []
    for kind in EntityKind:
        groups = supplied_groups(Entity(kind), supplied)
        if groups:
            entities.append(Entity(kind))
        if len(groups) > 1:
            entities += [Entity(kind, group) for group in groups if group]
    return entities


def _fields(supplied: Supplied) -> list[Field]:
    """Return each field that is supplied. It names its group only if it has several."""
    fields = []
    for element in _OFFERED_ELEMENTS:
        groups = supplied_groups(Field(element), supplied)
        if len(groups) == 1:
            fields.append(Field(element))
        else:
            fields += [Field(element, group) for group in groups]
    return fields


def _columns(records: Records) -> list[Column]:
    """Return each column of the records once. ID columns come last, as they never match."""
    names: list[str] = []
    for source in records.sources:
        names += source.table.column_names
    id_names = {source.id_column for source in records.sources}
    ids_last = sorted(dict.fromkeys(names), key=lambda name: name in id_names)
    return [Column(name) for name in ids_last]


def _first_unused(candidates: Sequence[SubjectT], used: list[Subject]) -> SubjectT | None:
    return next((subject for subject in candidates if subject not in used), None)


def _unused_name(earlier: list[Scenario]) -> str:
    """Return a name such as "Scenario 3" that no earlier scenario has."""
    taken = {scenario.name.casefold() for scenario in earlier}
    number = len(earlier) + 1
    while f"scenario {number}" in taken:
        number += 1
    return f"Scenario {number}"
