"""Choosing the fields that people are compared on, from the columns that are tagged."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product

from samewise.approaches.automated.checks import Checks, Groups, all_of, any_of
from samewise.approaches.automated.people.fields import Field, FieldComparison, FieldRole, Pairing
from samewise.approaches.automated.people.levels.addresses import (
    place_comparison,
    street_comparison,
)
from samewise.approaches.automated.people.levels.names import NameLevels
from samewise.approaches.automated.people.levels.others import (
    company_comparison,
    date_comparison,
    email_comparison,
    identifier_comparison,
    other_name_comparison,
    phone_comparison,
    text_comparison,
)
from samewise.approaches.automated.people.name_rarity import first_name_share, middle_name_share
from samewise.approaches.automated.people.presets import Presets
from samewise.matching.fields import usual_fields
from samewise.rules.language.plan import Node, Not
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element


def fields_of(supplied: Supplied, presets: Presets) -> tuple[Field, ...]:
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

    for group in supplied.get(Element.IDENTIFIER, ()):
        add(_label("Identifier", group), FieldRole.IDENTIFIER, (group,), identifier_comparison)
    emails = partial(email_comparison, _colleagues_at_a_desk(supplied, presets))
    add("Email", FieldRole.CONTACT, supplied.get(Element.EMAIL, ()), emails)
    add("Phone", FieldRole.CONTACT, supplied.get(Element.PHONE, ()), phone_comparison)

    birth_groups = _main_group(supplied, Element.DATE)
    add("Date of birth", FieldRole.BIRTH_DATE, birth_groups, date_comparison)
    for group in supplied.get(Element.DATE, ()):
        if group not in birth_groups:
            add(_label("Date", group), FieldRole.OTHER, (group,), date_comparison)
    for name, element in (("Website", Element.WEBSITE), ("Text", Element.GENERIC_STRING)):
        for group in supplied.get(element, ()):
            add(_label(name, group), FieldRole.OTHER, (group,), partial(text_comparison, element))

    # One group has the person's own name. Another, such as a spouse's, is only a further detail.
    for group in _main_group(supplied, Element.SURNAME):
        fields += _name_fields(group, presets)
        for other in supplied[Element.SURNAME]:
            if other != group:
                add(_label("Name", other), FieldRole.OTHER, (other,), other_name_comparison)

    address_groups = supplied.get(Element.POSTCODE, ())
    add("Address", FieldRole.ADDRESS, address_groups, street_comparison, place_comparison)
    add("Company", FieldRole.COMPANY, supplied.get(Element.COMPANY, ()), company_comparison)
    return tuple(fields)


def _colleagues_at_a_desk(supplied: Supplied, presets: Presets) -> Node:
    """Return a rule that the email is one such as info@, and that no surname vouches for it."""
    # Reading a mailbox is slow, and the surnames spare most pairs that.
    same_surname = [
        Checks((group, group), Element.SURNAME).alike(75)
        for group in _main_group(supplied, Element.SURNAME)
    ]
    return all_of(Not(any_of(*same_surname)), presets.theme("DeskMailbox"))


def _name_fields(group: str, presets: Presets) -> list[Field]:
    names = NameLevels(group, presets)
    parts = (
        ("Title and suffix", FieldRole.TITLE, names.title(), None),
        ("Middle name", FieldRole.MIDDLE_NAME, names.middle_names(), middle_name_share),
        ("Surname", FieldRole.SURNAME, names.surname(), None),
        ("Forename", FieldRole.FORENAME, names.forename(), first_name_share),
    )
    return [
        Field(label, role, (Pairing(group, group, (comparison,)),), share_of_values)
        for label, role, comparison, share_of_values in parts
    ]


def _main_group(supplied: Supplied, element: Element) -> tuple[str, ...]:
    """Return just the element's default group, or else its first, or none if it is not supplied."""
    return tuple(group for _, group in usual_fields(supplied, element))


def _label(name: str, group: str) -> str:
    return f"{name} ({group})" if group else name
