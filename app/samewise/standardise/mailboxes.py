"""Whose an email address is, judging by its shape and by the names of those who give it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.arrays import Bools
from samewise.standardise.texts import to_bools

_SHORTEST_NAME = 3
_SHORTEST_NAME_INSIDE_A_WORD = 4
_SHORTEST_DESK_INSIDE_A_WORD = 6
_MOST_INITIALS = 3


class Owner(Enum):
    """Whom an address seems to belong to."""

    PERSON = auto()
    # This is a desk, a firm or a family.
    SHARED = auto()
    UNKNOWN = auto()


class Holder(NamedTuple):
    """The standardised names in a record that gives an address. Any may be blank."""

    forenames: str
    surname: str
    company: str


def owner_of(email: str, holders: Sequence[Holder]) -> Owner:
    """Return whom a standardised address seems to belong to."""
    local_part, _, domain = email.rpartition("@")
    if not local_part.isascii():
        return Owner.UNKNOWN
    words = re.findall("[A-Z]+", local_part)
    if any(_is_a_family(words, holder) for holder in holders):
        return Owner.SHARED
    if any(_has_forename_or_initials(words, holder) for holder in holders):
        return Owner.PERSON
    if _is_a_desk(words) or any(_is_the_firm(words, holder) for holder in holders):
        return Owner.SHARED
    if any(_has_name(words, holder.surname) for holder in holders):
        return Owner.PERSON

    # A firm names its people's addresses after them, or else numbers them.
    is_at_a_firm = domain.partition(".")[0] not in _listed("providers")
    are_named = any(holder.forenames and holder.surname for holder in holders)
    if is_at_a_firm and are_named and not re.search(r"\d", local_part):
        return Owner.SHARED
    return Owner.UNKNOWN


def may_be_shared(emails: pa.StringArray) -> Bools:
    """Mark the addresses that have any word of a desk or a family. This is quick, but loose."""
    words = "|".join(sorted(_listed("desks") | _listed("families")))
    pattern = (
        rf"(?:^|[^A-Z@])(?:{words})[^@]*@|(?:{_long_desks().pattern}|FAMIL|...AND...)[^@]*@|^THE"
    )
    return to_bools(pc.match_substring_regex(emails, pattern))


def _is_a_family(words: list[str], holder: Holder) -> bool:
    """Return whether the words are such as SMITHFAMILY, THESMITHS or JOHNANDMARY."""
    letters = "".join(words)
    if any(word in letters for word in _listed("families")):
        return True
    surname = re.sub("[^A-Z]", "", holder.surname)
    if surname and letters in (f"THE{surname}", f"THE{surname}S", f"THE{surname}ES"):
        return True
    forename = re.sub("[^A-Z].*", "", holder.forenames)
    if len(forename) < _SHORTEST_NAME or letters == forename + surname:
        return False
    # ANDERSON after a forename is a surname, so that is taken out first.
    rest = letters.replace(surname, "")
    has_room_for_two = len(rest) >= len(f"{forename}AND") + _SHORTEST_NAME
    return has_room_for_two and (
        rest.startswith(f"{forename}AND") or rest.endswith(f"AND{forename}")
    )


def _has_forename_or_initials(words: list[str], holder: Holder) -> bool:
    if _has_name(words, holder.forenames):
        return True
    names = re.findall("[A-Z]+", f"{holder.forenames} {holder.surname}")
    if not holder.forenames or not holder.surname or not names:
        return False
    letters = "".join(words)
    first = names[0]
    last = names[-1]
    if letters in (first[0] + last, last + first[0]):
        return True
    are_initials = 1 < len(letters) <= _MOST_INITIALS
    return are_initials and letters[0] == first[0] and letters[-1] == last[0]


def _has_name(words: list[str], names: str) -> bool:
    """Return whether any of the names is in the words, whole or cut short."""
    letters = "".join(words)
    for name in re.findall("[A-Z]{2,}", names):
        if name in words or (len(name) >= _SHORTEST_NAME_INSIDE_A_WORD and name in letters):
            return True
        # The name may be cut short, as in CHRIS, or follow an initial, as in JTHACKER.
        for word in words:
            starts = [word[skipped:] for skipped in (0, 1)]
            if any(len(start) >= _SHORTEST_NAME and name.startswith(start) for start in starts):
                return True
    return False


def _is_a_desk(words: list[str]) -> bool:
    return not _listed("desks").isdisjoint(words) or bool(_long_desks().search("".join(words)))


def _is_the_firm(words: list[str], holder: Holder) -> bool:
    letters = "".join(words)
    company = holder.company.replace(" ", "")
    if min(len(letters), len(company)) < _SHORTEST_NAME_INSIDE_A_WORD:
        return False
    return letters.startswith(company) or company.startswith(letters)


@cache
def _listed(list_name: str) -> frozenset[str]:
    return frozenset(word_lists.words("mailboxes", list_name))


@cache
def _long_desks() -> re.Pattern[str]:
    """Return a pattern for the words for desks that count inside a longer word."""
    desks = sorted(word for word in _listed("desks") if len(word) >= _SHORTEST_DESK_INSIDE_A_WORD)
    return re.compile("|".join(desks))
