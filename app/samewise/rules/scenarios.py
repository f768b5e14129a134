"""Scenarios: what a match is, said without rules. All of a scenario must hold, and any one scenario is enough."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from samewise.errors import SamewiseError
from samewise.rules.comparisons import Comparator
from samewise.rules.keys import DEFAULT_BLOCK_LIMIT, Algorithm, KeyPart
from samewise.rules.registry import ELEMENTS
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier
from samewise.wording import capital, did_you_mean, shown

MOST_SCENARIOS = 20
MOST_CONDITIONS = 20
LONGEST_NAME = 200
HEAVIEST_WEIGHT = 1000
DEFAULT_THRESHOLDS = {"entity": 70.0, "custom": 80.0}
KEY_ALGORITHMS = tuple(algorithm for algorithm in Algorithm if algorithm is not Algorithm.MIDDLE_SUBSTRING)
NEEDING_LENGTH = (Algorithm.START_SUBSTRING, Algorithm.END_SUBSTRING)
GRADED_ALGORITHMS = (
    Comparator.LEVENSHTEIN,
    Comparator.DAMERAU_LEVENSHTEIN,
    Comparator.JARO_WINKLER,
    Comparator.TOKEN_SET,
)
FIELD_ALGORITHMS = (
    Comparator.EXACT_STRING,
    *GRADED_ALGORITHMS,
    Comparator.SOUNDEX,
    Comparator.NYSIIS,
    Comparator.DOUBLE_METAPHONE,
)


class EntityKind(StrEnum):
    PERSON = "person"
    ADDRESS = "address"
    CONTACT = "contact"
    BUSINESS = "business"


class Blank(StrEnum):
    """What a field counts as when either record lacks it."""

    DIFFERENT = "different"
    IGNORED = "ignored"
    SAME = "same"


_ENTITIES = {
    EntityKind.PERSON: ("Person's name", (Element.SURNAME,)),
    EntityKind.ADDRESS: ("Address", (Element.POSTCODE,)),
    EntityKind.CONTACT: ("Email or phone", (Element.EMAIL, Element.PHONE)),
    EntityKind.BUSINESS: ("Business name", (Element.COMPANY,)),
}


@dataclass(frozen=True)
class Entity:
    """With no group, names are read in their first group, and addresses, emails and phones across all of theirs."""

    kind: EntityKind
    group: str = ""

    @property
    def label(self) -> str:
        return _with_group(_ENTITIES[self.kind][0], self.group)

    @property
    def elements(self) -> tuple[Element, ...]:
        """Records that supply any of these can have the entity."""
        return _ENTITIES[self.kind][1]


@dataclass(frozen=True)
class Field:
    """One standardised element. With no group, it is read in its first."""

    element: Element
    group: str = ""

    @property
    def label(self) -> str:
        return _with_group(capital(ELEMENTS[self.element].label), self.group)

    @property
    def elements(self) -> tuple[Element, ...]:
        return (self.element,)

    @property
    def modifier(self) -> Modifier:
        spelt = Modifier.STANDARD_SPELLING
        return spelt if spelt in ELEMENTS[self.element].modifiers else Modifier.DEFAULT


@dataclass(frozen=True)
class Column:
    """A column's own text, whatever its tag. The engine reads it as a generic string in a group of its own."""

    name: str
    element = Element.GENERIC_STRING
    elements = (Element.GENERIC_STRING,)
    modifier = Modifier.DEFAULT

    @property
    def label(self) -> str:
        return self.name

    @property
    def group(self) -> str:
        return f"{self.name} column"


Value: TypeAlias = Field | Column
Subject: TypeAlias = Entity | Value


@dataclass(frozen=True)
class Condition:
    """`strictness` is the loosest level at which the subject may agree."""

    subject: Subject
    strictness: int


@dataclass(frozen=True)
class EntityScenario:
    name: str
    conditions: tuple[Condition, ...]

    def subjects(self) -> Iterator[Subject]:
        return (condition.subject for condition in self.conditions)


@dataclass(frozen=True)
class KeyPiece:
    """`length` is how many characters count: the last for END_SUBSTRING, else the first."""

    subject: Value
    algorithm: Algorithm = Algorithm.SIMPLIFIED_STRING
    length: int | None = None

    def part(self, group: str) -> KeyPart:
        modifiers = () if self.subject.modifier is Modifier.DEFAULT else (self.subject.modifier,)
        length, cut = (self.length, None) if self.algorithm in NEEDING_LENGTH else (None, self.length)
        return KeyPart(self.subject.element, (group,), modifiers, self.algorithm, length=length, truncate_to=cut)


@dataclass(frozen=True)
class Measure:
    """A pair whose similarity here is below `threshold` fails the scenario."""

    subject: Value
    algorithm: Comparator = Comparator.EXACT_STRING
    threshold: float = 0
    weight: float = 1
    blank: Blank = Blank.DIFFERENT


@dataclass(frozen=True)
class CustomScenario:
    name: str
    key: tuple[KeyPiece, ...]
    measures: tuple[Measure, ...]
    max_block_size: int = DEFAULT_BLOCK_LIMIT

    def subjects(self) -> Iterator[Subject]:
        return (one.subject for ones in (self.key, self.measures) for one in ones)


Scenario: TypeAlias = EntityScenario | CustomScenario


def usual_strictness(subject: Subject) -> int:
    """Probable for names and addresses, which vary; Exact for the rest, where a slip is often someone else's value."""
    return 2 if isinstance(subject, Entity) and subject.kind is not EntityKind.CONTACT else 0


def group_read(subject: Subject, supplied: Supplied) -> str | None:
    """The subject's group, or its first, as the records spell it. None if no column supplies the subject."""
    groups = [group for element in subject.elements for group in supplied.get(element, ())]
    if not subject.group:
        return "" if "" in groups else next(iter(groups), None)
    alike = [group for group in groups if group.casefold() == subject.group.casefold()]
    if alike:
        return subject.group if subject.group in alike else alike[0]
    if isinstance(subject, Column):
        raise SamewiseError(f"The scenarios use the column {shown(subject.name)}, which these records do not offer.")
    hint = did_you_mean(subject.group, groups)
    raise SamewiseError(f"The scenarios use {shown(subject.label)}, but no such column has that group.{hint}")


def _with_group(label: str, group: str) -> str:
    return f"{label} ({group})" if group else label
