"""Choosing the fields that the automated approach compares, from the columns that are tagged."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Literal, TypeAlias

from samewise.approaches.automated.fields import Field, FieldComparison, FieldRole, Pairing
from samewise.approaches.automated.levels.addresses import place_comparison, street_comparison
from samewise.approaches.automated.levels.checks import Groups
from samewise.approaches.automated.levels.names import (
    forename_comparison,
    middle_name_comparison,
    surname_comparison,
    title_comparison,
)
from samewise.approaches.automated.levels.others import (
    company_comparison,
    contact_comparison,
    date_comparison,
    text_comparison,
)
from samewise.matching.fields import usual_fields
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

Entity: TypeAlias = Literal["person", "business"]

# The prior share of duplicates at two addresses. A business is one organisation at one site.
_MOVING = {"person": 0.08, "business": 0.01}


def fields_of(entity: Entity, supplied: Supplied) -> tuple[Field, ...]:
    """Return the fields that the records can be compared on, the cheapest to compare first."""
    fields: list[Field] = []

    def add(
        label: str,
        role: FieldRole,
        groups: tuple[str, ...],
        *builders: Callable[[Groups], FieldComparison],
    ) -> None:
        """Add a field with a comparison from each builder, unless no group supplies it."""
        pairings = []
        for left, right in product(groups, repeat=2):
            comparisons = tuple(build((left, right)) for build in builders)
            pairings.append(Pairing(left, right, comparisons))
        if pairings:
            fields.append(Field(label, role, tuple(pairings)))

    for label, element in (("Email", Element.EMAIL), ("Phone", Element.PHONE)):
        add(
            label,
            FieldRole.CONTACT,
            supplied.get(element, ()),
            partial(contact_comparison, element),
        )

    birth_groups = _main_group(supplied, Element.DATE) if entity == "person" else ()
    add("Date of birth", FieldRole.BIRTH_DATE, birth_groups, date_comparison)
    for group in supplied.get(Element.DATE, ()):
        if group not in birth_groups:
            add(_label("Date", group), FieldRole.OTHER, (group,), date_comparison)
    for group in supplied.get(Element.GENERIC_STRING, ()):
        add(_label("Text", group), FieldRole.OTHER, (group,), text_comparison)

    # Names are read in one group only, so that a column for a spouse joins nobody.
    name_groups = _main_group(supplied, Element.SURNAME)
    if entity == "person":
        add("Title and suffix", FieldRole.TITLE, name_groups, title_comparison)
        add("Middle name", FieldRole.MIDDLE_NAME, name_groups, middle_name_comparison)
        add("Surname", FieldRole.SURNAME, name_groups, surname_comparison)
        add("Forename", FieldRole.FORENAME, name_groups, forename_comparison)
    else:
        add("Contact's surname", FieldRole.OTHER, name_groups, surname_comparison)

    street = partial(street_comparison, _MOVING[entity])
    place = partial(place_comparison, _MOVING[entity])
    add("Address", FieldRole.ADDRESS, supplied.get(Element.POSTCODE, ()), street, place)
    add("Company", FieldRole.COMPANY, _main_group(supplied, Element.COMPANY), company_comparison)
    return tuple(fields)


def _main_group(supplied: Supplied, element: Element) -> tuple[str, ...]:
    """Return just the element's default group, or else its first, or none if it is not supplied."""
    return tuple(group for _, group in usual_fields(supplied, element))


def _label(name: str, group: str) -> str:
    return f"{name} ({group})" if group else name
