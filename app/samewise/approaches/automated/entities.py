"""Telling a file's people from its organisations, so that each row is matched as what it is."""

from __future__ import annotations

from typing import Literal, TypeAlias

from samewise.core.arrays import Bools, Ints
from samewise.matching.fields import holding, usual_fields
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

# What a row is if it names both a person and a company, or neither.
Entity: TypeAlias = Literal["person", "business"]


def are_organisations(entity: Entity, elements: Elements, rows: Ints) -> Bools:
    """Return whether each row is an organisation."""
    supplied = elements.supplied
    has_company = holding(elements, usual_fields(supplied, Element.COMPANY), rows)
    if entity == "person" and not has_company.any():
        return has_company

    person_fields = usual_fields(supplied, Element.SURNAME, Element.FORENAMES)
    has_person = holding(elements, person_fields, rows)
    if entity == "person":
        return has_company & ~has_person
    return has_company | ~has_person
