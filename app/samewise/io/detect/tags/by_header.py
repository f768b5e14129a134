"""Checks what each header says against its column's values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from samewise.core.headers import Meaning, Part
from samewise.core.tags import DATE_PART_TAGS, Tag
from samewise.io.detect.tags import name_lists, shapes
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.identifiers import are_card_numbers, identifier_kind
from samewise.io.detect.tags.parties import is_secondary, names_a_person
from samewise.io.detect.tags.shapes import has_share, share

_GENERATIONS = ("jr", "sr", "jnr", "snr", "ii", "iii")
# A value of this many characters or digits is too short for a date or a phone.
_TOO_SHORT = 4
_LONGEST_DATE_PART = len("September")
_VAGUE_PARTS = (Part.PERSON, Part.REGION)
# These are tagged only for what their values add, so an empty one is not.
_OPTIONAL_TAGS = (Tag.GENERIC_STRING, Tag.WEBSITE, Tag.IDENTIFIER)
# No name, town or the like is any of these.
_NEVER_WORDS = (shapes.is_email, shapes.is_date, shapes.is_phone, shapes.is_postcode)


def confirm_headers(draft: Draft) -> None:
    """Give each column its header's meaning, as the values correct it, if they bear it out.

    An empty column is taken at its header's word, unless that is vague. IDs are chosen elsewhere.
    """
    for column, header in draft.headers.items():
        if header is None or header.tag is Tag.UNIQUE_ID:
            continue
        values = draft.sample.values[column]
        if not values:
            if header.part not in _VAGUE_PARTS and header.tag not in _OPTIONAL_TAGS:
                draft.assign(column, header)
            continue

        corrected = _corrected(header, values)
        if corrected:
            draft.assign(column, corrected)
        elif _values_fit(header, values):
            draft.assign(column, header)


def _corrected(header: Meaning, values: Sequence[str]) -> Meaning | None:
    """Return another meaning for a vague header, such as Contact, if the values show one."""
    is_name = header.tag is Tag.NAME
    if (is_name or header.part is Part.ADDRESS) and has_share(shapes.is_email, values, 0.51):
        return replace(header, part=Part.EMAIL)
    if header.part is Part.PERSON and has_share(shapes.is_phone, values, 0.51):
        return replace(header, part=Part.PHONE)
    # "ST" is a state, but "ST1" is a street.
    if header.part is Part.REGION and (header.number or has_share(shapes.is_street, values, 0.4)):
        return replace(header, part=Part.ADDRESS) if header.number in ("", "1", "2") else None
    if header.part is Part.BIRTH and has_share(shapes.is_day_or_month, values, 0.9):
        return replace(header, part=Part.BIRTH_DAY)
    if header.part is Part.BIRTH and has_share(shapes.is_year, values, 0.9):
        return replace(header, part=Part.BIRTH_YEAR)
    if header.part is Part.TITLE and has_share(shapes.is_full_name, values, 0.5):
        return None
    if not is_name:
        return None

    if name_lists.are_organisations(values) and not has_share(shapes.is_prose, values, 0.3):
        return replace(header, part=Part.COMPANY)
    # Whole names under "Name 2" are a second person's, and not the rest of the first one's.
    is_later_name = header.number not in ("", "1") and not header.owner
    if is_later_name and has_share(shapes.is_full_name, values, 0.31):
        return replace(header, owner=("name", header.number), number="")
    return None


def _values_fit(header: Meaning, values: Sequence[str]) -> bool:
    """Return whether enough of the values look as the header says that they should."""
    if header.tag is Tag.EMAIL:
        return any("@" in value for value in values)
    if has_share(shapes.is_email, values, 0.6):
        return False

    if header.tag is Tag.PHONE:
        return _may_be_phones(values)
    if header.tag is Tag.DATE:
        return share(_may_be_date, values) > 0.2
    if header.tag in DATE_PART_TAGS or header.part is Part.AGE:
        return has_share(_may_be_date_part, values, 0.5)
    if header.tag is Tag.SEX:
        return has_share(shapes.is_sex, values, 0.5) or has_share(_is_short_code, values, 0.9)
    if header.tag is Tag.WEBSITE:
        return has_share(shapes.is_website, values, 0.4)
    if header.tag is Tag.IDENTIFIER:
        return has_share(_may_be_identifier, values, 0.5)
    if header.tag in (Tag.ADDRESS, Tag.POSTCODE):
        return _may_be_in_an_address(header, values)
    return _may_be_words(header, values)


def _may_be_phones(values: Sequence[str]) -> bool:
    if identifier_kind(values) == "SSN" or are_card_numbers(values):
        return False
    return share(_may_be_phone, values) > 0.2


def _may_be_in_an_address(header: Meaning, values: Sequence[str]) -> bool:
    if header.part in (Part.FLAT, Part.HOUSE_NUMBER, Part.HOUSE_LETTER):
        return not has_share(shapes.is_date, values, 0.8)
    if header.tag is Tag.POSTCODE:
        is_other = has_share(shapes.is_wordy, values, 0.9) or has_share(
            shapes.is_street, values, 0.6
        )
        if is_other:
            return False
    elif has_share(shapes.is_phone, values, 0.8):
        return False
    return share(shapes.is_flag, values) + share(shapes.is_date, values) < 0.8


def _may_be_words(header: Meaning, values: Sequence[str]) -> bool:
    """Return whether the values can be a name, a place or anything else in words."""
    if header.part is Part.PERSON:
        return name_lists.share_of_people(values) > 0.2
    if header.part is Part.NAME and header.owner:
        # "Spouse Name" is surely a person's, but "Scheme Name" must show that it is.
        is_persons = names_a_person(header.owner) or is_secondary(header.owner)
        if is_persons:
            return share(shapes.is_wordy, values) > 0.2
        return name_lists.share_of_people(values) > 0.4
    if header.part is Part.COMPANY and header.owner and not is_secondary(header.owner):
        # "Shipping Company" holds companies, but "School Phase" does not.
        is_text = has_share(shapes.is_prose, values, 0.3) or has_share(_is_link, values, 0.8)
        return name_lists.are_organisations(values) and not is_text
    if header.part is Part.REGION:
        return share(shapes.is_state, values) + share(shapes.is_county, values) > 0.3
    if header.part is Part.TITLE:
        return share(shapes.is_title, values) > 0.4
    if header.part is Part.SUFFIX:
        return share(_is_generation, values) > 0.2
    if header.part is Part.CATEGORY:
        return not has_share(shapes.is_flag, values, 0.8)

    if share(_has_letter, values) < 0.5 or any(
        has_share(test, values, 0.8) for test in _NEVER_WORDS
    ):
        return False
    is_name = header.tag in (Tag.NAME, Tag.COMPANY)
    if is_name and (has_share(shapes.is_code, values, 0.8) or has_share(_is_link, values, 0.8)):
        return False
    if header.tag is not Tag.COMPANY and has_share(shapes.is_numbered_street, values, 0.8):
        return False
    # Initials such as F and T look like flags.
    return header.tag is Tag.FORENAMES or share(shapes.is_flag, values) < 0.8


def _is_link(value: str) -> bool:
    return value.startswith(("http://", "https://"))


def _is_generation(value: str) -> bool:
    return value.lower().strip(".") in _GENERATIONS


def _is_short_code(value: str) -> bool:
    return len(value) == 1


def _may_be_phone(value: str) -> bool:
    return sum(map(str.isdigit, value)) > _TOO_SHORT and not shapes.is_date(value)


def _may_be_date(value: str) -> bool:
    if shapes.is_date(value):
        return True
    is_other = shapes.is_phone(value) or shapes.is_street(value) or shapes.is_postcode(value)
    return len(value) >= _TOO_SHORT and any(map(str.isdigit, value)) and not is_other


def _may_be_date_part(value: str) -> bool:
    return len(value) <= _LONGEST_DATE_PART


def _may_be_identifier(value: str) -> bool:
    """Return whether a value is long enough for an identifier, and is no amount such as 19.99."""
    is_amount = shapes.is_number(value) and value[-3:-2] in (".", ",") and len(value) < 10
    return sum(map(str.isdigit, value)) > _TOO_SHORT and not is_amount and not shapes.is_date(value)


def _has_letter(value: str) -> bool:
    return any(map(str.isalpha, value))
