"""Checks what a header says against the column's values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from samewise.core.tags import Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.groups import OTHER_PEOPLE
from samewise.io.detect.tags.headers import Meaning, Part
from samewise.io.detect.tags.shapes import share

_GENERATIONS = ("jr", "sr", "jnr", "snr", "ii", "iii")
# A value of this many characters or digits is too short for a date or a phone.
_TOO_SHORT = 4


def confirmed_meaning(header: Meaning, values: Sequence[str]) -> Meaning | None:
    """Return the header's meaning as the values correct it, or None if they do not bear it out.

    An empty column is taken at its header's word, unless that is vague. IDs are chosen elsewhere.
    """
    if header.tag is Tag.UNIQUE_ID:
        return None
    if not values:
        return None if header.part in (Part.PERSON, Part.REGION) else header

    corrected = _corrected(header, values)
    if corrected:
        return corrected
    return header if _values_fit(header, values) else None


def _corrected(header: Meaning, values: Sequence[str]) -> Meaning | None:
    """Return another meaning for a vague header, such as Contact, if the values show one."""
    is_name = header.part in (Part.NAME, Part.PERSON)
    if (is_name or header.part is Part.ADDRESS) and share(shapes.is_email, values) > 0.5:
        return replace(header, tag=Tag.EMAIL, part=Part.EMAIL)
    if header.part is Part.PERSON and share(shapes.is_phone, values) > 0.5:
        return replace(header, tag=Tag.PHONE, part=Part.PHONE)
    if not is_name:
        return None

    organisations = share(shapes.is_organisation, values)
    if organisations > 0.25 and organisations > share(shapes.is_full_name, values):
        return replace(header, tag=Tag.COMPANY, part=Part.COMPANY)

    # Whole names under "Name 2" are a second person's, and not the rest of the first one's.
    is_later_name = header.number not in ("", "1") and not header.owner
    if is_later_name and share(shapes.is_full_name, values) > 0.3:
        return replace(header, owner=("name", header.number), number="")
    return None


def _values_fit(header: Meaning, values: Sequence[str]) -> bool:
    """Return whether enough of the values look as the header says that they should."""
    if header.part is Part.PERSON or (header.part is Part.NAME and header.owner):
        # "Spouse Name" is surely a person's, but "Scheme Name" must show that it is.
        owner_is_person = OTHER_PEOPLE.search(" ".join(header.owner))
        return share(shapes.is_wordy if owner_is_person else shapes.is_full_name, values) > 0.2
    if header.part is Part.REGION:
        return share(shapes.is_state, values) + share(shapes.is_county, values) > 0.3
    if header.part is Part.TITLE:
        return share(shapes.is_title, values) > 0.4
    if header.part is Part.SUFFIX:
        return share(_is_generation, values) > 0.2
    if header.part is Part.PREMISE:
        return True

    if header.tag is Tag.EMAIL:
        return any("@" in value for value in values)
    if header.tag is Tag.PHONE:
        return share(_may_be_phone, values) > 0.2
    if header.tag is Tag.DATE:
        return share(_may_be_date, values) > 0.2
    if header.tag in (Tag.ADDRESS, Tag.POSTCODE):
        return share(shapes.is_flag, values) + share(shapes.is_date, values) < 0.8

    if share(_has_letter, values) < 0.5:
        return False
    # Initials such as F and T look like flags.
    return header.tag is Tag.FORENAMES or share(shapes.is_flag, values) < 0.8


def _is_generation(value: str) -> bool:
    return value.lower().strip(".") in _GENERATIONS


def _may_be_phone(value: str) -> bool:
    return sum(map(str.isdigit, value)) > _TOO_SHORT and not shapes.is_date(value)


def _may_be_date(value: str) -> bool:
    return len(value) > _TOO_SHORT and any(map(str.isdigit, value))


def _has_letter(value: str) -> bool:
    return any(map(str.isalpha, value))
