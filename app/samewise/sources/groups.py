"""Putting guessed columns into groups: whose name, which address, which phone."""

from __future__ import annotations

import re
from collections import Counter

from samewise.sources.headers import Meaning
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, ONE_A_GROUP_TAGS, Tag, TaggedColumn

OTHER_PEOPLE = re.compile(
    "spouse|partner|wife|husband|parent|mother|father|guardian|child|kin|emergency|assistant|referrer|doctor|gp|owner"
)
_SECOND_CHOICE = re.compile("second|secondary|other|alt|alternate|alternative|previous|former|old|native|preferred")


def grouped_tags(meanings: dict[str, Meaning]) -> list[TaggedColumn]:
    return [
        *_grouped({name: meaning for name, meaning in meanings.items() if meaning.tag in NAME_TAGS}),
        *_grouped({name: meaning for name, meaning in meanings.items() if meaning.tag in ADDRESS_TAGS}),
        *_one_a_group(meanings),
    ]


def _grouped(meanings: dict[str, Meaning]) -> list[TaggedColumn]:
    """The columns of names, or of addresses, with a group for each owner."""
    groups: dict[str, str] = {}
    seen: Counter[tuple[str, str, str]] = Counter()
    for name, meaning in meanings.items():
        owner, is_line = " ".join(meaning.owner).title(), meaning.tag is Tag.ADDRESS
        is_copy = re.search(r" \(\d+\)$", name) is not None
        number = meaning.number[:-1] if is_copy else meaning.number
        seen[owner, meaning.part, number] += 1
        if is_copy and (not is_line or _follows_a_town(name, meanings)):
            number = str(seen[owner, meaning.part, number])
        elif leading := re.match(r"address\W*(\d)[\W_]+\D", name, re.IGNORECASE):
            number = leading[1]
        elif is_line or not _has_numbered_twin(meaning, meanings):
            number = ""
        kind = "Name" if meaning.tag in NAME_TAGS else "Address"
        groups[name] = owner if number in ("", "1") else f"{owner or kind} {number}"
    main = _main_group(groups, meanings)
    return [TaggedColumn(name, meanings[name].tag, "" if group == main else group) for name, group in groups.items()]


def _follows_a_town(name: str, meanings: dict[str, Meaning]) -> bool:
    return any(meanings[column].tag is not Tag.ADDRESS for column in list(meanings)[: list(meanings).index(name)])


def _has_numbered_twin(meaning: Meaning, meanings: dict[str, Meaning]) -> bool:
    """A second surname is a second person's, but a second forename beside one surname is a middle name."""
    anchor = {Tag.FORENAMES: Tag.SURNAME, Tag.LOCALITY: Tag.POSTCODE}.get(meaning.tag, meaning.tag)
    twins = [other for other in meanings.values() if (other.tag, other.owner) == (anchor, meaning.owner)]
    return len({other.number for other in twins}) > 1 and meaning.part != "name"


def _main_group(groups: dict[str, str], meanings: dict[str, Meaning]) -> str:
    """The owner whose columns go in the default group: one that completes it, or the only one."""
    owners = [group for group in dict.fromkeys(groups.values()) if group and not _is_secondary(group)]
    plain = {meanings[name].tag for name, group in groups.items() if not group}
    if len(owners) == 1 and plain.isdisjoint(meanings[name].tag for name in groups if groups[name] == owners[0]):
        return owners[0]
    return ""


def _is_secondary(owner: str) -> bool:
    return any(OTHER_PEOPLE.fullmatch(word) or _SECOND_CHOICE.fullmatch(word) for word in owner.lower().split())


def _one_a_group(meanings: dict[str, Meaning]) -> list[TaggedColumn]:
    """Phones, emails, birth dates and companies. Another person's phone or email would join two people."""
    owners = [meaning.owner for meaning in meanings.values() if meaning.tag in NAME_TAGS]
    subject = min(owners, key=len, default=())
    tags: list[TaggedColumn] = []
    for name, meaning in sorted(meanings.items(), key=lambda item: _is_secondary(" ".join(item[1].owner))):
        is_anothers = any(OTHER_PEOPLE.fullmatch(word) for word in meaning.owner if word not in subject)
        if (meaning.tag in ONE_A_GROUP_TAGS or meaning.tag is Tag.COMPANY) and not is_anothers:
            tags.append(TaggedColumn(name, meaning.tag, name if any(tag.tag is meaning.tag for tag in tags) else ""))
    return tags
