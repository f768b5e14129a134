"""Which columns describe one subordinate thing, such as a person's pet, order or guardian.

The headers decide. Those that begin with the same noun make a set: "Last Gift Date" and "Last Gift
Amount". For the commonest things, a header with no such noun can join it too: "Breed" or "Expiry".
The columns about one second party, such as a joint tenant, make a set whether tagged or not.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from samewise.core.tags import Tag
from samewise.export.lining_up import Unit
from samewise.io.detect.tags.parties import SINGLE_DETAIL, party_pattern


class _Thing(NamedTuple):
    """The words in the headers of one kind of thing. Each is a regular expression."""

    nouns: str
    signs: str
    """Headers that belong to such a thing, even if no other header names it."""
    details: str
    """Headers that belong to it only if a noun or a sign shows that the file has one."""


_THINGS = (
    _Thing(
        party_pattern("animals"),
        party_pattern("signs_of_animals"),
        "name|patient( .*)?|sex|weight|colou?r|neutered|chip|vaccinat(ed|ion)"
        "|age|dob|birth|death|died|deceased",
    ),
    _Thing(
        "order|invoice|gift|donation|payment|transaction|purchase|booking|receipt",
        "(product|item)( .*)?|sku|amount",
        "date|quantity|qty|(unit )?price|total|currency|description|fund|appeal|campaign",
    ),
    _Thing(
        "account|acct|card|policy|loan|subscription",
        "barcode",
        "type|balance|open(ed)?|issued?|expir(y|es|ation)|renewal|premium|cover|sort code",
    ),
    _Thing(
        "vehicle|car",
        "vin|make|mileage|(number |licen[cs]e )?plate",
        "reg(istration)?|model|year|colou?r|fuel|mot",
    ),
    _Thing(party_pattern("relatives"), "relationship", "relation"),
)
# These may follow a sign or a detail, as in "Expiry Date" and "Weight (kg)".
_ENDINGS = "( (date|due|name|no|num|number|id|code|kg|lbs?|gbp|usd|eur))?"

# These say which of several is meant, so "First Gift" and "Last Gift" are two things.
_QUALIFIERS = "first|last|latest|most recent|next|previous|largest|average|total|lifetime"
_LEADING_NOUN = re.compile(rf"(({_QUALIFIERS}) )?\w+")
# A header that starts with one of these is about the person or the row, or starts with no noun.
_NOT_SUBORDINATE = re.compile(
    r"(customer|client|contact|member|patient|patron|donor|supporter|constituent|student|employee"
    r"|staff|user|person|lead|record|row|date|year|number|num|no|is|has|do|can|opt|total|lifetime"
    r"|annual|average|avg|ytd|preferred|primary|secondary|current|other|home|work|email|phone|sms"
    r"|marketing|custom|field|column|unnamed|notes?)\b"
    r"|.*\b(gift aid|manager|owner|count)\b"
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9])")
_NUMBERED_DETAIL = re.compile(rf"(.* )?({SINGLE_DETAIL}) (?P<number>\d)")
_TAGS_OF_ANYTHING = (Tag.UNIQUE_ID, Tag.GENERIC_STRING, Tag.DATE)


def column_sets(units: Sequence[Unit]) -> list[list[Unit]]:
    """Return each set of two or more units that describe one thing."""
    # If the only name is "Child Name", the child is the person, and not something of theirs.
    names = [unit for unit in units if unit.is_name]
    person = min(names, key=_distance_from_person, default=None)
    headers = {
        place: _words_of(unit.name)
        for place, unit in enumerate(units)
        if unit != person and _may_join(unit)
    }

    # Columns with the same subject make a set. A column is known by its place among the units.
    subjects = {
        place: _subject(header)
        for place, header in headers.items()
        if header and not _NOT_SUBORDINATE.match(header)
    }
    parties = _second_parties(units, person)
    subjects |= parties

    owners = [_owners(thing, headers, subjects) for thing in _THINGS]
    for place, header in headers.items():
        choices: dict[int, str] = {}
        for thing, thing_owners in zip(_THINGS, owners, strict=True):
            if re.fullmatch(f"({thing.signs}|{thing.details}){_ENDINGS}", header):
                choices |= thing_owners
        if choices and place not in parties:
            _, nearest = min((abs(owner - place), owner) for owner in choices)
            subjects[place] = choices[nearest]

    sets: dict[str, list[Unit]] = {}
    for place in sorted(subjects):
        sets.setdefault(subjects[place], []).append(units[place])
    return [column_set for column_set in sets.values() if len(column_set) > 1]


def _distance_from_person(name: Unit) -> tuple[bool, bool]:
    """Return a key that is lowest for the name of the row's own person."""
    return bool(name.fields[0].party), bool(name.fields[0].group)


def _second_parties(units: Sequence[Unit], person: Unit | None) -> dict[int, str]:
    """Return the place of each unit that is about a second party, with a label for that party."""
    party_of_group = {}
    for unit in units:
        first = unit.fields[0]
        if unit.is_name and unit != person and first.group:
            group = _words_of(first.group)
            party_of_group[group] = first.party or group

    parties = {}
    for place, unit in enumerate(units):
        party = _party_of(unit, party_of_group)
        if party and unit != person:
            parties[place] = party
    return parties


def _party_of(unit: Unit, party_of_group: dict[str, str]) -> str:
    """Return the second party that a unit's group or header shows it to be about, or ""."""
    first = unit.fields[0]
    group = _words_of(first.group)
    if group in party_of_group:
        return party_of_group[group]
    # The row's own ID and main address stay its own, whatever they are called.
    if unit.tag is Tag.UNIQUE_ID or (unit.is_address and not group):
        return ""

    header = _words_of(unit.name)
    is_about_person = _NOT_SUBORDINATE.match(header)
    if first.party and (first.party[-1].isdigit() or not is_about_person):
        return first.party

    # "DOB 2" goes with "Surname 2", and "Lodger Phone" with "Lodger Name".
    numbered = _NUMBERED_DETAIL.fullmatch(header)
    if numbered:
        endings = [name for name in party_of_group if name.endswith(f" {numbered['number']}")]
        return party_of_group[endings[0]] if endings else ""
    prefixes = [name for name in party_of_group if f"{header} ".startswith(f"{name} ")]
    if prefixes and not is_about_person:
        return party_of_group[max(prefixes, key=len)]
    return ""


def _may_join(unit: Unit) -> bool:
    """Return whether a unit is untagged, or is tagged but not the person's, as "Order No" is."""
    if unit.tag is None:
        return True
    if unit.is_address or not (unit.tag in _TAGS_OF_ANYTHING or unit.fields[0].group):
        return False
    header = _words_of(unit.name)
    return any(re.search(rf"\b({thing.nouns}|{thing.signs})\b", header) for thing in _THINGS)


def _subject(header: str) -> str:
    """Return what a header is about: "last gift", or "child 2" for "Child Name 2"."""
    nouns = "|".join(thing.nouns for thing in _THINGS)
    found = re.match(rf".*?\b({nouns})\b", header) or _LEADING_NOUN.match(header)
    if not found:
        return header
    return " ".join([found[0], *re.findall(r"\d+", header)])


def _owners(thing: _Thing, headers: dict[int, str], subjects: dict[int, str]) -> dict[int, str]:
    """Return the place and subject of each column that a thing's signs and details can join."""
    is_named = re.compile(rf"(?!({_QUALIFIERS})\b).*\b({thing.nouns})")
    named = {place: subject for place, subject in subjects.items() if is_named.fullmatch(subject)}
    if named:
        return named
    is_sign = re.compile(f"({thing.signs}){_ENDINGS}")
    return {place: thing.nouns for place, header in headers.items() if is_sign.fullmatch(header)}


def _words_of(header: str) -> str:
    """Return a header in lower case, so that "PetName" and "Name of pet" are both "pet name"."""
    words = _WORD_BREAK.sub(" ", header).strip().casefold()
    return re.sub(r"(.+?) of (.+?)( \d+)?$", r"\2 \1\3", words)
