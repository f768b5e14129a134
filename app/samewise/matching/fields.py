"""Fields and their standardised values. A field is an element in a group: the billing postcode."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, salt
from samewise.standardise.elements import Elements, Supplied
from samewise.standardise.vocabulary import Element, Modifier

Field: TypeAlias = tuple[Element, str]

DOOR_NUMBERS = (
    Element.MINORSTREET_NUMBER,
    Element.BUILDING_NUMBER,
    Element.SUBBUILDING_NUMBER,
    Element.POBOX_NUMBER,
)
# These are worked out from other elements, so they tell nothing more about a record.
DERIVED_ELEMENTS = {
    Element.FULL_NAME,
    Element.GENDER,
    Element.EMAIL_LOCAL,
    Element.EMAIL_DOMAIN,
    Element.WEBSITE_HOST,
    Element.LEGAL_FORM,
}


def tagged_fields(supplied: Supplied) -> frozenset[Field]:
    """Return the fields that together hold all that the tagged columns say."""
    fields: set[Field] = set()
    for element, groups in supplied.items():
        if element not in DERIVED_ELEMENTS and element is not Element.HASH:
            fields.update((element, group) for group in groups)
    return frozenset(fields)


def usual_fields(supplied: Supplied, *wanted: Element) -> list[Field]:
    """Return each wanted element that is supplied, in the default group or else in its first."""
    fields = []
    for element in wanted:
        groups = supplied.get(element, ())
        if groups:
            fields.append((element, "" if "" in groups else groups[0]))
    return fields


def own_fields(supplied: Supplied, element: Element) -> list[Field]:
    """Return the element in its usual group, if records can have it.

    A record can have a company without a column for it, since a column of names can hold firms.
    """
    if element is Element.COMPANY and element not in supplied:
        return [(element, group) for _, group in usual_fields(supplied, Element.SURNAME)]
    return usual_fields(supplied, element)


def holding(elements: Elements, fields: Iterable[Field], rows: Ints) -> Bools:
    """Return whether each row has a value in any of the fields."""
    found = np.zeros(len(rows), bool)
    for field in fields:
        column = standardised(elements, field)
        if not column.is_blank:
            found |= column.codes[rows] != 0
    return found


def standardised(elements: Elements, field: Field) -> TextColumn:
    """Return the field's column in its standard spelling, in which RD is ROAD."""
    element, group = field
    return elements.column(element, Modifier.STANDARD_SPELLING, group)


def hash_fields(elements: Elements, fields: Iterable[Field], rows: Ints) -> Hashes:
    """Return a hash for each row that is the same for rows that are equal in these fields.

    It does not depend on the order of the fields, or on the other rows.
    """
    total = np.zeros(len(rows), np.uint64)
    for field in fields:
        column = standardised(elements, field).take(rows)
        hashes = combine(salt(" ".join(field)), column.hashes)
        total += hashes.take(column.codes)
    return total
