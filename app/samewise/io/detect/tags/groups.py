"""Puts guessed columns into groups, which say whose name, which address or which phone each is."""

from __future__ import annotations

import re
from collections import Counter

from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, ONE_A_GROUP_TAGS, Tag, TaggedColumn
from samewise.io.detect.tags.headers import Meaning, Part
from samewise.io.detect.tags.parties import (
    ROLE,
    named_party,
    names_a_later_one,
    other_party,
    own_party,
)

OTHER_PEOPLE = re.compile(
    "spouse|partner|wife|husband|parent|mother|father|guardian|child|kin|emergency|assistant"
    "|referrer|doctor|gp|owner"
)
_SECOND_CHOICE = re.compile(
    "second|secondary|other|alt|alternate|alternative|previous|former|old|native|preferred"
)
# A reader adds a count to a header that it has met before: "Street (2)".
_REPEATED_HEADER = re.compile(r" \(\d+\)$")
# In "Address 2: Street 1" the first number is that of the address.
_NUMBERED_ADDRESS = re.compile(r"address\W*(\d)[\W_]+\D", re.IGNORECASE)
# A second forename or town belongs to a second group only if there is also a second of these.
_TAG_THAT_SHOWS_A_GROUP = {Tag.FORENAMES: Tag.SURNAME, Tag.LOCALITY: Tag.POSTCODE}


def grouped_tags(meanings: dict[str, Meaning]) -> list[TaggedColumn]:
    """Return a tag and a group for the columns. Those of other people's details are left out."""
    names = {column: meaning for column, meaning in meanings.items() if meaning.tag in NAME_TAGS}
    addresses = {
        column: meaning for column, meaning in meanings.items() if meaning.tag in ADDRESS_TAGS
    }
    party = _own_party(names)
    of_others = {column for column in meanings if other_party(column, party)}

    name_tags = _group_by_owner(names, "Name", of_others)
    left_out = _birth_dates_of_others(meanings, name_tags)
    if names:
        left_out |= {column for column in of_others if meanings[column].tag in ONE_A_GROUP_TAGS}
    else:
        left_out |= {column for column in of_others if meanings[column].tag is Tag.DATE}
    remaining = {column: meaning for column, meaning in meanings.items() if column not in left_out}
    return [
        *name_tags,
        *_group_by_owner(addresses, "Address", of_others),
        *_group_details(remaining),
    ]


def _own_party(names: dict[str, Meaning]) -> str:
    """Return the party that the rows are about. A name such as "Teacher Name" does not decide."""
    deciding = {}
    for column, meaning in names.items():
        is_plain = not meaning.owner or re.fullmatch(ROLE, meaning.owner[-1])
        if is_plain or named_party(column):
            deciding[column] = meaning.tag
    return own_party(deciding)


def _birth_dates_of_others(meanings: dict[str, Meaning], name_tags: list[TaggedColumn]) -> set[str]:
    """Return the columns such as "DOB 2", and "Lodger DOB" if "Lodger Name" is a second name."""
    main_owners = {meanings[tagged.column].owner for tagged in name_tags if not tagged.group}
    second_owners = set()
    if () in main_owners:
        second_owners = {meanings[tagged.column].owner for tagged in name_tags} - main_owners
    return {
        column
        for column, meaning in meanings.items()
        if meaning.tag is Tag.DATE
        and meaning.part is Part.BIRTH
        and (meaning.owner in second_owners or names_a_later_one(column))
    }


def _group_by_owner(
    meanings: dict[str, Meaning], label: str, of_others: set[str]
) -> list[TaggedColumn]:
    """Group the columns of names, or of addresses. `label` names a group that has only a number.

    The columns in `of_others` are another party's, and never go in the default group.
    """
    groups = {}
    times_seen: Counter[tuple[str, str, str]] = Counter()
    for column, meaning in meanings.items():
        owner = " ".join(meaning.owner).title()
        is_repeated = _REPEATED_HEADER.search(column) is not None
        own_number = meaning.number[:-1] if is_repeated else meaning.number
        times_seen[owner, meaning.part, own_number] += 1

        # A repeated address line is only the next line, unless the first address is over.
        if is_repeated and (meaning.tag is not Tag.ADDRESS or _follows_a_place(column, meanings)):
            number = str(times_seen[owner, meaning.part, own_number])
        else:
            number = _group_number(column, own_number, meanings)
        groups[column] = owner if number in ("", "1") else f"{owner or label} {number}"

        # The owner alone does not tell "Tenant 2 Name" from "Tenant 1 Name".
        party = named_party(column)
        if column in of_others and (party[-1].isdigit() or not groups[column]):
            groups[column] = party.title()

    own_groups = {column: group for column, group in groups.items() if column not in of_others}
    main_group = _main_group(own_groups, meanings)
    return [
        TaggedColumn(column, meanings[column].tag, "" if group == main_group else group)
        for column, group in groups.items()
    ]


def _follows_a_place(column: str, meanings: dict[str, Meaning]) -> bool:
    """Return whether a town, province, postcode or country comes before this address column."""
    columns = list(meanings)
    earlier_columns = columns[: columns.index(column)]
    return any(meanings[earlier].tag is not Tag.ADDRESS for earlier in earlier_columns)


def _group_number(column: str, own_number: str, meanings: dict[str, Meaning]) -> str:
    """Return the number in a header if it numbers a group, or "" if it numbers a line or a word."""
    numbered_address = _NUMBERED_ADDRESS.match(column)
    if numbered_address:
        return numbered_address[1]

    meaning = meanings[column]
    if meaning.tag is Tag.ADDRESS or meaning.part is Part.NAME:
        return ""
    tag = _TAG_THAT_SHOWS_A_GROUP.get(meaning.tag, meaning.tag)
    numbers = {
        other.number
        for other in meanings.values()
        if other.tag is tag and other.owner == meaning.owner
    }
    return own_number if len(numbers) > 1 else ""


def _main_group(groups: dict[str, str], meanings: dict[str, Meaning]) -> str:
    """Return the group whose columns go in the default group, or "".

    It must be the only group that is not secondary, and have no tag that the default group has.
    """
    candidates = {group for group in groups.values() if group and not _is_secondary(group)}
    if len(candidates) != 1:
        return ""
    candidate = candidates.pop()
    default_tags = {meanings[column].tag for column, group in groups.items() if not group}
    own_tags = {meanings[column].tag for column, group in groups.items() if group == candidate}
    if {Tag.FORENAMES, Tag.SURNAME} <= default_tags:
        # These make a whole name already.
        default_tags.add(Tag.NAME)
    return candidate if default_tags.isdisjoint(own_tags) else ""


def _is_secondary(owner: str) -> bool:
    words = owner.lower().split()
    return any(OTHER_PEOPLE.fullmatch(word) or _SECOND_CHOICE.fullmatch(word) for word in words)


def _group_details(meanings: dict[str, Meaning]) -> list[TaggedColumn]:
    """Give each phone, email, birth date and company after the first of its tag its own group.

    Another person's details are left out, since they would join two people.
    """
    name_owners = [meaning.owner for meaning in meanings.values() if meaning.tag in NAME_TAGS]
    # If the only name is "Parent Name", the records are about parents.
    subject = min(name_owners, key=len, default=())

    tags = []
    tags_seen = set()
    for column in sorted(
        meanings, key=lambda column: _is_secondary(" ".join(meanings[column].owner))
    ):
        meaning = meanings[column]
        if meaning.tag not in ONE_A_GROUP_TAGS and meaning.tag is not Tag.COMPANY:
            continue
        if any(OTHER_PEOPLE.fullmatch(word) for word in meaning.owner if word not in subject):
            continue
        group = column if meaning.tag in tags_seen else ""
        tags.append(TaggedColumn(column, meaning.tag, group))
        tags_seen.add(meaning.tag)
    return tags
