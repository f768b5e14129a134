"""Tags the guessed columns that stand by themselves, such as phones, companies and birth dates."""

from __future__ import annotations

from samewise.core.headers import Meaning, Part, read_header
from samewise.core.tags import DATE_TAGS, NAME_TAGS, ONE_A_GROUP_TAGS, Tag, TaggedColumn
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.parties import (
    is_secondary,
    names_a_later_one,
    party_list,
    party_words,
)

# A person has only one of each of these, so a second one is someone else's.
_SINGLE_TAGS = DATE_TAGS | {Tag.SEX}
_DESCRIPTIVE_TAGS = (Tag.GENERIC_STRING, Tag.IDENTIFIER)
_WAYS_TO_REACH = (Tag.PHONE, Tag.EMAIL)
# A detail that has fewer different values than this tells no two rows apart.
_FEWEST_VALUES = 2


def detail_tags(draft: Draft, subject: tuple[str, ...], of_others: set[str]) -> list[TaggedColumn]:
    """Return the tags of the details. Each after the first of its tag has a group of its own.

    Another person's details are left out, since they would join two people.
    """
    meanings = draft.meanings
    columns = draft.with_tags(ONE_A_GROUP_TAGS | {Tag.COMPANY})
    columns.sort(key=lambda column: _rank(draft, column))

    tags = []
    taken = set()
    for column in columns:
        meaning = meanings[column]
        if _is_anothers(draft, column, subject, of_others):
            draft.leave_out(column, "It is someone else's.")
            continue
        if not _adds_something(draft, column):
            draft.forget(column)
            continue

        group = _usual_group(column, meaning)
        if (meaning.tag, group) in taken:
            if meaning.tag in _SINGLE_TAGS or meaning.tag in (Tag.GENERIC_STRING, Tag.WEBSITE):
                draft.leave_out(column, "Another column gives this already.")
                continue
            group = column
        taken.add((meaning.tag, group))
        tags.append(TaggedColumn(column, meaning.tag, group))
    return tags


def _rank(draft: Draft, column: str) -> tuple[bool, ...]:
    """Return a key that sorts first the columns with most right to the default group."""
    meaning = draft.meanings[column]
    is_empty_company = meaning.tag is Tag.COMPANY and not draft.sample.values[column]
    is_other_site = meaning.tag is Tag.WEBSITE and bool(meaning.owner)
    is_employer = meaning.part is Part.EMPLOYER
    return (is_secondary(meaning.owner), is_empty_company, is_other_site, is_employer)


def _usual_group(column: str, meaning: Meaning) -> str:
    if meaning.part is Part.TRAIT:
        return meaning.kind or column
    if meaning.tag is Tag.GENERIC_STRING and not meaning.kind:
        return meaning.part.replace("_", " ").capitalize()
    return meaning.kind


def _is_anothers(draft: Draft, column: str, subject: tuple[str, ...], of_others: set[str]) -> bool:
    """Return whether a detail belongs to another party than the rows are about."""
    meanings = draft.meanings
    meaning = meanings[column]
    if meaning.part is Part.OFFICER:
        return False
    owners = {meanings[name].owner for name in draft.with_tags(NAME_TAGS)}
    if not owners and meaning.tag in _WAYS_TO_REACH and not draft.with_tags([Tag.COMPANY]):
        # A list that names nobody is about whoever its phones and emails belong to.
        return False
    if column in of_others:
        return True

    strangers = set(party_words(" ".join(meaning.owner))) - set(subject)
    if meaning.tag is Tag.COMPANY:
        # "Owner Name" may hold firms, and is then the name of the row if nothing else is.
        strangers -= party_list("roles")
        return bool(strangers) and len(draft.with_tags(NAME_TAGS | {Tag.COMPANY})) > 1
    if strangers:
        return True
    # "Lodger DOB" goes with "Lodger Name", and "DOB 2" with a second person.
    is_second_names = bool(meaning.owner) and meaning.owner in owners - {subject}
    is_later = draft.headers[column] is not None and names_a_later_one(column)
    return meaning.tag in _SINGLE_TAGS and (is_second_names or is_later)


def _adds_something(draft: Draft, column: str) -> bool:
    """Return whether a detail says something lasting about the kind of thing that the rows name."""
    meaning = draft.meanings[column]
    has_people = bool(draft.with_tags(NAME_TAGS))
    has_firms = bool(draft.with_parts(Part.COMPANY))
    if meaning.tag is Tag.SEX:
        # A school's "Gender" is that of its pupils.
        return has_people
    if meaning.tag not in _DESCRIPTIVE_TAGS:
        return True

    # "Passport Country" is no passport, and "Age Band" no age.
    known_owners = {
        draft.meanings[name].owner for name in draft.with_tags(NAME_TAGS | {Tag.COMPANY})
    }
    is_of_firm = all(read_header(word) == Meaning(Part.COMPANY) for word in meaning.owner)
    if meaning.owner not in known_owners and not is_of_firm:
        return False
    if meaning.tag is Tag.IDENTIFIER:
        return True

    if len(set(draft.sample.values[column])) < _FEWEST_VALUES:
        return False
    if meaning.part in (Part.CATEGORY, Part.OFFICER):
        return has_firms and not has_people
    if meaning.part is Part.AGE and draft.with_tags(DATE_TAGS):
        return False
    return has_people
