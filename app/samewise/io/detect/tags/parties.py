"""Reads whom a header is about: the row's own person, or a party such as a joint tenant."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from samewise.core import word_lists
from samewise.core.caches import personal_cache
from samewise.core.headers import header_list, header_words
from samewise.core.tags import Tag

_PARTIES = "guessing/parties"


def party_list(key: str) -> frozenset[str]:
    """Return the words for one kind of party, such as "staff"."""
    return word_lists.expanded(_PARTIES, key)


def party_pattern(key: str) -> str:
    """Return a regular expression for any of the words for one kind of party."""
    return word_lists.pattern(_PARTIES, key)


ROLE = party_pattern("roles")
# The words for anyone who is not the row's own person, unless the row's name is called so too.
RELATIVE = f"{party_pattern('relatives')}|{party_pattern('animals')}"
_KINDS_OF_PEOPLE = ("relatives", "roles", "staff", "officers", "contacts")
_NUMBER_OF_ORDINAL = {
    "second": "2", "secondary": "2", "2 nd": "2", "co": "2", "other": "2", "additional": "2",
    "third": "3", "3 rd": "3", "fourth": "4", "4 th": "4",
}  # fmt: skip
_ORDINAL = "|".join(_NUMBER_OF_ORDINAL)
_NAMED_RELATIVE = re.compile(rf"\b(?:(?P<ordinal>{_ORDINAL}) )?(?P<noun>{RELATIVE})s?\b")
_NAMED_ROLE = re.compile(
    rf"\b(?:(?P<ordinal>{_ORDINAL}) ?)?(?:(?:account|card|policy) )?(?P<noun>{ROLE})\b"
)
# A person has only one of each of these, so a number after it counts people and not values.
SINGLE_DETAIL = "name|forename|surname|title|dob|birth|birth ?date|age|sex|gender"
_NUMBER_OF_RELATIVE = re.compile(rf"\b(?:{RELATIVE}|{ROLE}|contact|{SINGLE_DETAIL}) ([2-9])\b")
_NUMBER_OF_ROLE = re.compile(rf"\b(?:{ROLE}) ([2-9])\b")
_LATER_NUMBER = re.compile(rf"\b(?:[2-6]|{_ORDINAL})\b")


def names_a_person(words: Iterable[str]) -> bool:
    """Return whether any of a header's words is a word for a person."""
    return any(word in party_list(key) for word in words for key in _KINDS_OF_PEOPLE)


def may_be_anothers(owner: tuple[str, ...]) -> bool:
    """Return whether the owner of a name may be someone other than the row's own person.

    A relative is, and so may an owner that no list has. "Tenant" and "Billing" are the row's own.
    """
    if party_words(" ".join(owner)):
        return True
    is_known = names_a_person(owner) or not header_list("prefixes").isdisjoint(owner)
    return bool(owner) and not is_known


def is_secondary(words: Iterable[str]) -> bool:
    """Return whether a header's words make it a relative's, or a second choice such as "Old"."""
    marks = party_list("relatives") | header_list("second_choices")
    return not marks.isdisjoint(words)


def party_words(header: str) -> tuple[str, ...]:
    """Return the words of a header that call its column another's than the row's own."""
    others = party_list("relatives") | party_list("animals")
    others |= party_list("staff") | party_list("officers")
    return tuple(word for word in header_words(header) if word in others)


@personal_cache(4096)
def named_party(header: str) -> str:
    """Return the party that a header names, such as "spouse" or "tenant 2", or "" if none."""
    words = " ".join(header_words(header))
    relative = _NAMED_RELATIVE.search(words)
    if relative:
        number = _number(relative, _NUMBER_OF_RELATIVE)
        return f"{relative['noun']} {number}".strip()

    for role in _NAMED_ROLE.finditer(words):
        number = _number(role, _NUMBER_OF_ROLE)
        if number:
            return f"{role['noun']} {number}"
    return ""


def own_party(name_tags: Mapping[str, Tag]) -> str:
    """Return the party that the rows are about, given the tag of each header of a name.

    That is usually "". But if the only name is "Child Name", "Child DOB" is the row's own.
    """
    parties = {header: named_party(header) for header in name_tags}
    plain_tags = {tag for header, tag in name_tags.items() if not parties[header]}
    if Tag.NAME in plain_tags or {Tag.FORENAMES, Tag.SURNAME} <= plain_tags:
        return ""
    return next(filter(None, parties.values()), "")


def other_party(header: str, own: str) -> str:
    """Return the party that a header names, or "" if that is none or the row's `own`."""
    party = named_party(header)
    return "" if party == own else party


def names_a_later_one(header: str) -> bool:
    """Return whether a header calls its column a second or later one, as "DOB 2" does."""
    return _LATER_NUMBER.search(" ".join(header_words(header))) is not None


def _number(party: re.Match[str], numbered: re.Pattern[str]) -> str:
    """Return which of several a party is, or "" for the first or only one."""
    if party["ordinal"]:
        return _NUMBER_OF_ORDINAL[party["ordinal"]]
    found = numbered.search(party.string)
    return found[1] if found else ""
