"""Finds meanings for the columns whose headers say nothing true, from how their values look."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from samewise.core.headers import Meaning, Part, header_words, names_something_else
from samewise.core.tags import NAME_TAGS, Tag
from samewise.io.detect.tags import name_lists, shapes
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.identifiers import are_card_numbers, identifier_kind
from samewise.io.detect.tags.parties import party_list, party_words
from samewise.io.detect.tags.shapes import has_share, share

_UNNAMED = re.compile(r"(column|col|field|var|unnamed|[a-z])?[\W_]*\d*", re.IGNORECASE)
_VALUES_TESTED = 60
# A list of choices, such as "Museum" and "Art Gallery", may look like any of these.
_TAGS_OF_FREE_TEXT = (Tag.NAME, Tag.COMPANY)
_LEAST_VARIETY = 0.25
_BESIDE_A_PERSON = "Its header is not known, but it seems to hold the names of organisations."
# The rows' own firms and official numbers differ between most rows.
_LEAST_OWN_VARIETY = 0.5
# These headers have other meanings, which are not matched: "Title" may hold a job.
_LOOSE_PARTS = (Part.TITLE, Part.SUFFIX, Part.REGION, Part.CATEGORY, Part.IDENTIFIER, Part.WEBSITE)


def _is_written_as_phone(value: str) -> bool:
    """Return whether a value is a phone that could not be an ordinary number."""
    is_plain_number = re.fullmatch(r"[1-9]\d*|\d+\.\d+|\d{1,3}(\.\d{3})+", value) is not None
    return shapes.is_phone(value) and not is_plain_number


# Each part, with a test and the share of the values that must pass it. The first to fit wins.
_SHAPE_TESTS = (
    (Part.EMAIL, shapes.is_email, 0.6),
    (Part.WEBSITE, shapes.is_plainly_website, 0.6),
    (Part.POSTCODE, shapes.is_postcode, 0.6),
    (Part.PHONE, _is_written_as_phone, 0.6),
    (Part.TITLE, shapes.is_title, 0.7),
    (Part.PROVINCE, shapes.is_state, 0.8),
    (Part.COUNTRY, shapes.is_country, 0.7),
    (Part.ADDRESS, shapes.is_street, 0.4),
)


def is_nameless(column: str) -> bool:
    """Return whether a column has no header, or one such as "Field 7" that says nothing."""
    return _UNNAMED.fullmatch(column) is not None


def open_columns(draft: Draft) -> list[str]:
    """Return the columns that have values and no meaning yet, and that may hold anything."""
    found = []
    for column, header in draft.headers.items():
        if draft.tag_of(column) or column in draft.left_out or not draft.sample.values[column]:
            continue
        if header is None:
            # A fax number looks like a phone, even under a header such as "FAXTELE".
            is_fax = "fax" in column.casefold() or column.casefold().endswith("fx")
            is_open = not (is_fax or names_something_else(column))
        else:
            is_open = header.tag is not Tag.UNIQUE_ID and header.part not in _LOOSE_PARTS
        if is_open:
            found.append(column)
    return found


def recognise_values(draft: Draft) -> None:
    """Give a meaning to each open column whose values show one by themselves.

    Under a header that is not understood, they count only if no known header supplies the same
    tag, since the header may well say that they are someone else's. But a relative's name is no
    name of the row, and a person's name is no company.
    """
    supplied = {meaning.tag for meaning in draft.meanings.values()}
    if Tag.NAME in supplied or {Tag.FORENAMES, Tag.SURNAME} <= supplied:
        supplied |= NAME_TAGS | {Tag.COMPANY}
    elif supplied & NAME_TAGS - {Tag.TITLE}:
        supplied |= {Tag.NAME, Tag.COMPANY}
    if not draft.own_names():
        supplied.discard(Tag.NAME)

    for column in open_columns(draft):
        meaning = meaning_by_shape(draft.sample.values[column])
        if meaning is None:
            continue
        if meaning.tag in _TAGS_OF_FREE_TEXT and _is_list_of_choices(draft, column):
            continue
        is_new = meaning.tag not in supplied or meaning.tag is Tag.IDENTIFIER
        if is_new or is_nameless(column):
            doubt = _contradiction(draft.headers[column], meaning)
            draft.assign(column, replace(meaning, owner=party_words(column)), doubt)
        elif meaning.tag is Tag.COMPANY and _are_own_firms(draft, column):
            draft.assign(column, meaning, _BESIDE_A_PERSON)


def _contradiction(header: Meaning | None, meaning: Meaning) -> str:
    """Return how a header disagrees with what its column's values show, or "" if it does not."""
    if header is None or header.tag is meaning.tag:
        return ""
    return (
        f"Its header suggests {header.tag}, but its values look more like {meaning.tag}. "
        f"If the header is right, tag it {header.tag}."
    )


def _are_own_firms(draft: Draft, column: str) -> bool:
    """Return whether a column that looks like firms is the rows' company, beside a person."""
    if draft.with_tags([Tag.COMPANY]) or party_words(column):
        return False
    contacts = party_list("contacts")
    if all(contacts.intersection(header_words(name)) for name in draft.own_names()):
        return True
    is_plain = has_share(shapes.is_plainly_organisation, draft.sample.values[column], 0.5)
    return is_plain and draft.sample.variety(column) >= _LEAST_OWN_VARIETY


def _is_list_of_choices(draft: Draft, column: str) -> bool:
    """Return whether a column has few different values, which are not plainly anyone's names."""
    values = draft.sample.values[column]
    if len(set(values)) >= _LEAST_VARIETY * len(draft.sample.table):
        return False
    return not (
        has_share(shapes.has_forename, values, 0.8) or has_share(shapes.has_legal_form, values, 0.5)
    )


def recognise_identifiers(draft: Draft) -> None:
    """Find official numbers under any header. The first column stays the row's ID."""
    for column in draft.sample.columns[1:]:
        header = draft.headers[column]
        is_called_id = header is not None and header.tag is Tag.UNIQUE_ID
        is_varied = draft.sample.variety(column) >= _LEAST_OWN_VARIETY
        if draft.tag_of(column) is None and (is_called_id or is_varied):
            kind = identifier_kind(draft.sample.values[column][:_VALUES_TESTED])
            if kind:
                draft.assign(column, Meaning(Part.IDENTIFIER, party_words(column), kind=kind))


def meaning_by_shape(values: Sequence[str]) -> Meaning | None:
    """Return the meaning that some values show with no help from a header or another column."""
    values = values[:_VALUES_TESTED]
    if are_card_numbers(values):
        return None
    kind = identifier_kind(values)
    if kind:
        return Meaning(Part.IDENTIFIER, kind=kind)
    if _are_sexes(values):
        return Meaning(Part.SEX)

    for part, test, least_share in _SHAPE_TESTS:
        if has_share(test, values, least_share):
            return Meaning(part)
    if has_share(shapes.is_prose, values, 0.3):
        return None

    firms = share(shapes.is_organisation, values)
    if firms >= 0.25 and name_lists.are_organisations(values):
        return Meaning(Part.COMPANY)
    if has_share(shapes.is_street_name, values, 0.6):
        return Meaning(Part.STREET)
    people = name_lists.share_of_people(values)
    if people >= 0.2 and people + firms >= 0.5:
        is_forename = has_share(shapes.are_all_forenames, values, 0.6)
        return Meaning(Part.FIRST if is_forename else Part.NAME)
    if has_share(shapes.is_forename, values, 0.45):
        return Meaning(Part.FIRST)
    return None


def _are_sexes(values: Sequence[str]) -> bool:
    """Return whether the values are two words for sexes, with few others such as U for unknown."""
    words = {value.casefold() for value in values if shapes.is_sex(value)}
    return len(words) > 1 and has_share(shapes.is_sex, values, 0.85)


def recognise_bare_contacts(draft: Draft) -> None:
    """Find the emails and phones of a file that holds nothing else, as a TPS list does.

    In any other file, a column of bare numbers is more likely to hold IDs.
    """
    for column, values in draft.sample.values.items():
        emails = share(shapes.is_email, values)
        phones = share(shapes.is_phone, values)
        are_other_numbers = "id" in header_words(column) or are_card_numbers(values)
        if emails + phones > 0.6 and not are_other_numbers:
            draft.assign(column, Meaning(Part.EMAIL if emails > phones else Part.PHONE))
