"""Scenarios say what a match is without any rule text.

Everything in a scenario must hold, and any one scenario is enough for a match. An entity scenario
lists conditions, such as "the person's name and the address agree". A custom scenario has a key,
which finds the pairs to compare, and measures, which score them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from samewise.core.errors import SamewiseError
from samewise.core.wording import capital, did_you_mean, shown
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.registry import scenario_comparators
from samewise.rules.keys.model import DEFAULT_BLOCK_LIMIT, KeyPart
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.language.limits import MOST_KEYS
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.registry import ELEMENTS
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

MOST_SCENARIOS = 20
MOST_CONDITIONS = 20
# The judge adds up to two keys of its own, for identical records.
MOST_OWN_KEYS = MOST_KEYS - 2
LONGEST_NAME = 200
HEAVIEST_WEIGHT = 1000

# The score that a pair needs in order to match, for each kind of scenario.
DEFAULT_THRESHOLDS = {"entity": 70.0, "custom": 80.0}

# A piece of a key has a length but no start, so it cannot take characters from the middle.
KEY_ALGORITHMS = tuple(
    algorithm for algorithm in Algorithm if algorithm is not Algorithm.MIDDLE_SUBSTRING
)
NEEDING_LENGTH = (Algorithm.START_SUBSTRING, Algorithm.END_SUBSTRING)


class EntityKind(StrEnum):
    """These are the things that Samewise knows how to compare as a whole."""

    PERSON = "person"
    ADDRESS = "address"
    CONTACT = "contact"
    BUSINESS = "business"


class Blank(StrEnum):
    """This says what a field counts as when either record lacks it."""

    DIFFERENT = "different"
    IGNORED = "ignored"
    SAME = "same"


_ENTITY_LABELS = {
    EntityKind.PERSON: "Person's name",
    EntityKind.ADDRESS: "Address",
    EntityKind.CONTACT: "Email or phone",
    EntityKind.BUSINESS: "Business name",
}
_ENTITY_ELEMENTS = {
    EntityKind.PERSON: (Element.SURNAME,),
    EntityKind.ADDRESS: (Element.POSTCODE,),
    EntityKind.CONTACT: (Element.EMAIL, Element.PHONE),
    EntityKind.BUSINESS: (Element.COMPANY,),
}


@dataclass(frozen=True)
class Entity:
    """An entity is a whole name, address or set of contact details.

    With no group, a name is read in its first group. Addresses, emails and phone numbers are
    compared across all of theirs.
    """

    kind: EntityKind
    group: str = ""

    @property
    def label(self) -> str:
        """Return what the editor and messages call it."""
        return _label_with_group(_ENTITY_LABELS[self.kind], self.group)

    @property
    def elements(self) -> tuple[Element, ...]:
        """Return the elements of which the records need at least one to have this entity."""
        return _ENTITY_ELEMENTS[self.kind]


@dataclass(frozen=True)
class Field:
    """A field is one standardised element. With no group, it is read in its first group."""

    element: Element
    group: str = ""

    @property
    def label(self) -> str:
        """Return what the editor and messages call it."""
        return _label_with_group(capital(ELEMENTS[self.element].label), self.group)

    @property
    def elements(self) -> tuple[Element, ...]:
        """Return its one element, in the form that every subject offers."""
        return (self.element,)

    @property
    def modifier(self) -> Modifier:
        """Return the modifier to read it with: the standard spelling, if the element has one."""
        if Modifier.STANDARD_SPELLING in ELEMENTS[self.element].modifiers:
            return Modifier.STANDARD_SPELLING
        return Modifier.DEFAULT


@dataclass(frozen=True)
class Column:
    """This is a column's own text, whatever its tag.

    The engine reads it as a generic string in a group of its own.
    """

    name: str

    element = Element.GENERIC_STRING
    elements = (Element.GENERIC_STRING,)
    modifier = Modifier.DEFAULT

    @property
    def label(self) -> str:
        """Return what the editor and messages call it."""
        return self.name

    @property
    def group(self) -> str:
        """Return the name of the group that holds only this column."""
        return f"{self.name} column"


Value: TypeAlias = Field | Column
"""This is a subject that has a single text in each record, so that a key or measure can read it."""

Subject: TypeAlias = Entity | Value
"""A subject is anything that a scenario can compare."""


@dataclass(frozen=True)
class Condition:
    """A condition needs a subject to agree. `strictness` is the loosest level that will do."""

    subject: Subject
    strictness: int


@dataclass(frozen=True)
class EntityScenario:
    """A pair meets an entity scenario if it meets all of its conditions."""

    name: str
    conditions: tuple[Condition, ...]

    def subjects(self) -> Iterator[Subject]:
        """Yield the subject of each condition."""
        for condition in self.conditions:
            yield condition.subject


@dataclass(frozen=True)
class KeyPiece:
    """This is one piece of a custom scenario's key.

    `length` is how many characters count: the last ones for END_SUBSTRING, else the first ones.
    """

    subject: Value
    algorithm: Algorithm = Algorithm.SIMPLIFIED_STRING
    length: int | None = None

    def part(self, group: str) -> KeyPart:
        """Return the engine's key part for this piece, read in the given group."""
        modifier = self.subject.modifier
        modifiers = () if modifier is Modifier.DEFAULT else (modifier,)
        element = self.subject.element
        if self.algorithm in NEEDING_LENGTH:
            return KeyPart(element, (group,), modifiers, self.algorithm, length=self.length)
        return KeyPart(element, (group,), modifiers, self.algorithm, truncate_to=self.length)


@dataclass(frozen=True)
class Measure:
    """A measure scores how alike one subject is in two records.

    The best of its algorithms counts. A pair whose similarity here is below `threshold` fails the
    scenario.
    """

    subject: Value
    algorithms: tuple[Comparator, ...] = (EXACT_STRING,)
    threshold: float = 0
    weight: float = 1
    blank: Blank = Blank.DIFFERENT


@dataclass(frozen=True)
class Conflict:
    """A conflict is the `@never` of scenarios.

    Two records never share a cluster if both have the subject, and none of the algorithms finds
    them as alike as `threshold`.
    """

    subject: Value
    algorithms: tuple[Comparator, ...] = (EXACT_STRING,)
    threshold: float = 100


@dataclass(frozen=True)
class CustomScenario:
    """A custom scenario scores the pairs that share its key, by its weighted measures."""

    name: str
    key: tuple[KeyPiece, ...]
    measures: tuple[Measure, ...]
    max_block_size: int = DEFAULT_BLOCK_LIMIT

    def subjects(self) -> Iterator[Subject]:
        """Yield the subject of each piece of the key, then of each measure."""
        for piece in self.key:
            yield piece.subject
        for measure in self.measures:
            yield measure.subject


Scenario: TypeAlias = EntityScenario | CustomScenario


def usual_strictness(subject: Subject) -> int:
    """Return the level that a new condition starts with.

    Names and addresses vary, so they start at Probable. The rest start at Exact, because a slip in
    one of them is often someone else's value.
    """
    if isinstance(subject, Entity) and subject.kind is not EntityKind.CONTACT:
        return LEVEL_NAMES.index("Probable")
    return LEVEL_NAMES.index("Exact")


def algorithms_for(subject: Value) -> list[Comparator]:
    """Return the algorithms that can compare a subject."""
    suitable = ELEMENTS[subject.element].comparators
    return [comparator for comparator in scenario_comparators() if comparator in suitable]


def supplied_groups(subject: Subject, supplied: Supplied) -> list[str]:
    """Return each group in which the records supply one of the subject's elements."""
    groups: list[str] = []
    for element in subject.elements:
        groups += supplied.get(element, ())
    return list(dict.fromkeys(groups))


def group_read(subject: Subject, supplied: Supplied) -> str | None:
    """Return the group in which to read a subject, spelt as the records spell it.

    A subject that names no group gets the default group, or else its first, or None if no column
    supplies it. Raise SamewiseError if it names a group that the records lack.
    """
    groups = supplied_groups(subject, supplied)
    if subject.group in groups:
        return subject.group
    if not subject.group:
        return groups[0] if groups else None
    for group in groups:
        if group.casefold() == subject.group.casefold():
            return group

    if isinstance(subject, Column):
        raise SamewiseError(
            f"The scenarios use the column {shown(subject.name)}, which these records do not offer."
        )
    hint = did_you_mean(subject.group, groups)
    raise SamewiseError(
        f"The scenarios use {shown(subject.label)}, but no such column has that group.{hint}"
    )


def _label_with_group(label: str, group: str) -> str:
    return f"{label} ({group})" if group else label
