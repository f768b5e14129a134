"""What an editor offers to build scenarios from, and the scenarios that it starts with."""

from __future__ import annotations

from collections.abc import Iterator

from samewise.rules.comparisons import Comparator
from samewise.rules.scenarios import (
    Column,
    Condition,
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
    usual_strictness,
)
from samewise.sources.records import Records
from samewise.standardise.pipeline import supplied_by
from samewise.standardise.vocabulary import Element

_FIELDS = (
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
)
_USUAL_LIKENESS = 80
_LIKELY_KEYS = tuple(map(Field, (Element.POSTCODE, Element.DATE, Element.EMAIL, Element.PHONE)))


class Offers:
    """The entities and fields that the records' tags supply, and their columns. With no records, any that might be."""

    def __init__(self, records: Records | None) -> None:
        self._supplied = supplied_by(records) if records is not None else dict.fromkeys(Element, ("",))
        sources = records.sources if records is not None else ()
        names = dict.fromkeys(name for source in sources for name in source.table.column_names)
        ids = {source.id_column for source in sources}
        columns = [Column(name) for name in sorted(names, key=lambda name: name in ids)]
        self.values: list[Value] = [field for element in _FIELDS for field in self._fields(element)]
        self.values += columns
        self.subjects: list[Subject] = [entity for kind in EntityKind for entity in self._entities(kind)]
        self.subjects += self.values

    def _groups(self, subject: Subject) -> list[str]:
        return list(dict.fromkeys(group for element in subject.elements for group in self._supplied.get(element, ())))

    def _entities(self, kind: EntityKind) -> Iterator[Entity]:
        groups = self._groups(Entity(kind))
        return (
            Entity(kind, group) for group in (dict.fromkeys(["", *groups]) if len(groups) > 1 else [""] * len(groups))
        )

    def _fields(self, element: Element) -> Iterator[Field]:
        groups = self._groups(Field(element))
        return (Field(element, group if len(groups) > 1 else "") for group in groups)

    def condition(self, used: list[Subject]) -> Condition:
        subject = next((one for one in self.subjects if one not in used), self.subjects[0])
        return Condition(subject, usual_strictness(subject))

    def piece(self, used: list[Subject]) -> KeyPiece:
        likely = [one for one in _LIKELY_KEYS if one in self.values]
        return KeyPiece(next((one for one in (*likely, *self.values) if one not in used), self.values[0]))

    def measure(self, used: list[Subject]) -> Measure:
        subject = next((one for one in self.values if one not in used), self.values[0])
        return Measure(subject, Comparator.DAMERAU_LEVENSHTEIN, _USUAL_LIKENESS)

    def scenario(self, kind: str, earlier: list[Scenario]) -> Scenario:
        """One that suits the records, and is not among the earlier ones if that can be helped."""
        names = {scenario.name.casefold() for scenario in earlier}
        name = next(f"Scenario {n}" for n in range(len(earlier) + 1, 99) if f"scenario {n}" not in names)
        if kind == "custom":
            piece = self.piece([one.key[0].subject for one in earlier if isinstance(one, CustomScenario) and one.key])
            return CustomScenario(name, (piece,), (self.measure([piece.subject]),))
        taken = [set(scenario.subjects()) for scenario in earlier]
        pairs = (
            (who, where)
            for who in (Entity(EntityKind.PERSON), Entity(EntityKind.BUSINESS))
            for where in (Entity(EntityKind.ADDRESS), Entity(EntityKind.CONTACT), Field(Element.DATE))
        )
        usable = (pair for pair in pairs if set(pair) <= set(self.subjects) and set(pair) not in taken)

        chosen = next(usable, self.subjects[:1])
        return EntityScenario(name, tuple(Condition(one, usual_strictness(one)) for one in chosen))
