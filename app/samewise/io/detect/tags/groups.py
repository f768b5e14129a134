"""Puts guessed columns into groups, which say whose name, which address or which phone each is."""

from __future__ import annotations

import re
from collections import Counter

from samewise.core.headers import Meaning, Part
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.io.detect.tags.details import detail_tags
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.parties import is_secondary, named_party, other_party

# A reader adds a count to a header that it has met before: "Street (2)".
_REPEATED_HEADER = re.compile(r" \(\d+\)$")
# In "Address 2: Street 1" the first number is that of the address.
_NUMBERED_ADDRESS = re.compile(r"address\W*(\d)[\W_]+\D", re.IGNORECASE)
# A second forename, surname or town makes a second group only beside a second of these.
_TAG_THAT_SHOWS_A_GROUP = {
    Tag.FORENAMES: Tag.SURNAME,
    Tag.SURNAME: Tag.FORENAMES,
    Tag.LOCALITY: Tag.POSTCODE,
}


def grouped_tags(draft: Draft, subject: tuple[str, ...]) -> list[TaggedColumn]:
    """Return a tag and a group for the columns. `subject` is the owner of the rows' own name."""
    meanings = draft.meanings
    names = {column: meanings[column] for column in draft.with_tags(NAME_TAGS)}
    addresses = {column: meanings[column] for column in draft.with_tags(ADDRESS_TAGS)}
    own_names = [column for column in names if names[column].owner == subject]
    party = min(map(named_party, own_names), key=len, default="")
    of_others = {column for column in meanings if other_party(column, party)}

    name_groups = _group_by_owner(names, "Name", of_others)
    own_groups = [name_groups[column] for column in own_names if column not in of_others]
    if own_groups and own_groups[0]:
        name_groups = _as_default(own_groups[0], name_groups, names)

    address_groups = _group_by_owner(addresses, "Address", of_others)
    address_groups = _with_strays_joined(address_groups, addresses, of_others)
    own_addresses = {name: group for name, group in address_groups.items() if name not in of_others}
    main_group = _main_group(own_addresses, addresses)
    if main_group:
        address_groups = _as_default(main_group, address_groups, addresses)

    groups = name_groups | address_groups
    tags = [TaggedColumn(column, meanings[column].tag, group) for column, group in groups.items()]
    return tags + detail_tags(draft, subject, of_others)


def _as_default(main: str, groups: dict[str, str], meanings: dict[str, Meaning]) -> dict[str, str]:
    """Return the groups with one made the default. What it would clash with there moves out."""
    main_tags = {meanings[column].tag for column, group in groups.items() if group == main}
    renamed = {}
    for column, group in groups.items():
        if group == main:
            renamed[column] = ""
        elif not group and meanings[column].tag in main_tags:
            renamed[column] = column
        else:
            renamed[column] = group
    return renamed


def _with_strays_joined(
    groups: dict[str, str], meanings: dict[str, Meaning], of_others: set[str]
) -> dict[str, str]:
    """Return the groups with any stray town or postcode joined to the street that lacks one.

    "Site Address" and "Physical City" are one address, though their headers differ.
    """
    tags_of_group: dict[str, set[Tag]] = {}
    for column, group in groups.items():
        if column not in of_others and not is_secondary(group.lower().split()):
            tags_of_group.setdefault(group, set()).add(meanings[column].tag)
    with_street = [group for group, tags in tags_of_group.items() if Tag.ADDRESS in tags]
    if len(with_street) != 1:
        return groups

    main_tags = tags_of_group[with_street[0]]
    strays = set()
    for group, tags in tags_of_group.items():
        if tags.isdisjoint(main_tags):
            strays.add(group)
            main_tags |= tags
    return {name: with_street[0] if group in strays else group for name, group in groups.items()}


def _group_by_owner(
    meanings: dict[str, Meaning], label: str, of_others: set[str]
) -> dict[str, str]:
    """Return the group of each column of a name, or of an address.

    `label` names a group that has only a number. The columns in `of_others` are another party's,
    and never go in the default group.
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
    return groups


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
    if meaning.tag is Tag.ADDRESS or meaning.part in (Part.NAME, Part.ONE_SURNAME):
        return ""
    tag = _TAG_THAT_SHOWS_A_GROUP.get(meaning.tag, meaning.tag)
    numbers = {
        other.number
        for other in meanings.values()
        if other.tag is tag and other.owner == meaning.owner
    }
    return own_number if len(numbers) > 1 else ""


def _main_group(groups: dict[str, str], meanings: dict[str, Meaning]) -> str:
    """Return the address whose columns go in the default group, or "".

    It must be the only group that is not secondary, and have no tag that the default group has.
    """
    candidates = {
        group for group in groups.values() if group and not is_secondary(group.lower().split())
    }
    if len(candidates) != 1:
        return ""
    candidate = candidates.pop()
    default_tags = {meanings[column].tag for column, group in groups.items() if not group}
    own_tags = {meanings[column].tag for column, group in groups.items() if group == candidate}
    return candidate if default_tags.isdisjoint(own_tags) else ""
