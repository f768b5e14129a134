"""Telling a file's people from its organisations, so that each row is matched as what it is."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.matching.fields import holding, own_fields
from samewise.rules.text_codes import simplified
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier

# What a row is if it names both a person and a company, or neither.
Entity: TypeAlias = Literal["person", "business"]


def are_organisations(entity: Entity, elements: Elements, rows: Ints) -> Bools:
    """Return whether each row is an organisation."""
    supplied = elements.supplied
    has_company = holding(elements, own_fields(supplied, Element.COMPANY), rows)
    if entity == "person" and not has_company.any():
        return has_company

    has_person = holding(elements, own_fields(supplied, Element.FORENAMES), rows)
    # A firm that stands in a column of names is read as a surname too.
    doubtful = np.flatnonzero(~has_person & has_company)
    surnames = _letters(elements, Element.SURNAME, Modifier.DEFAULT, rows[doubtful])
    companies = _letters(elements, Element.COMPANY, Modifier.DEFAULT, rows[doubtful])
    has_person |= holding(elements, own_fields(supplied, Element.SURNAME), rows)
    # Whatever its name, a row with a birth date is a person.
    is_born = holding(elements, own_fields(supplied, Element.DATE), rows[doubtful])
    has_person[doubtful[(surnames == companies) & ~is_born]] = False

    if entity == "person":
        return has_company & ~has_person
    return has_company | ~has_person


def are_firms_read_as_people(elements: Elements, people: Ints, firms: Ints) -> Bools:
    """Return whether each person's name is no more than that firm's without its legal form.

    Larkmoor Tools passes for a person until Larkmoor Tools Inc turns up. Jane Smith is still a
    person beside Jane Smith Ltd, since Jane is a known forename.
    """
    names = _letters(elements, Element.FULL_NAME, Modifier.DEFAULT, people)
    companies = _letters(elements, Element.COMPANY, Modifier.STANDARD_SPELLING, firms)
    has_known_forename = _letters(elements, Element.GENDER, Modifier.DERIVED, people) != 0
    return (names == companies) & (names != 0) & ~has_known_forename


def _letters(elements: Elements, element: Element, modifier: Modifier, rows: Ints) -> Hashes:
    """Return a hash of the letters and digits of each row's value, or 0 for a blank."""
    for _, group in own_fields(elements.supplied, element):
        if len(rows):
            column = elements.column(element, modifier, group).take(rows).map(simplified)
            return column.hashes.take(column.codes)
    return np.zeros(len(rows), np.uint64)
