"""Reads what a column's header says that the column holds. The words are in resources/guessing."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from samewise.core import word_lists
from samewise.core.caches import personal_cache
from samewise.core.tags import Tag


class Part(StrEnum):
    """What a header calls its column. This is finer than a tag."""

    ID = "id"
    NUMBER = "number"
    IDENTIFIER = "identifier"
    EMAIL = "email"
    PHONE = "phone"
    MOBILE = "mobile"
    WEBSITE = "website"
    BIRTH = "birth"
    BIRTH_YEAR = "birth_year"
    BIRTH_MONTH = "birth_month"
    BIRTH_DAY = "birth_day"
    BIRTH_PLACE = "birth_place"
    AGE = "age"
    SEX = "sex"
    OCCUPATION = "occupation"
    CATEGORY = "category"
    OFFICER = "officer"
    TRAIT = "trait"  # anything else that stays true of a person, such as a nationality
    TITLE = "title"
    FIRST = "first"
    MIDDLE = "middle"
    INITIALS = "initials"
    PARTICLE = "particle"
    LAST = "last"
    ONE_SURNAME = "one_surname"
    SUFFIX = "suffix"
    NAME = "name"
    PERSON = "person"  # a word such as "Contact", which may head a name, a phone or an email
    COMPANY = "company"
    EMPLOYER = "employer"
    FLAT = "flat"
    HOUSE_NAME = "house_name"
    HOUSE_NUMBER = "house_number"
    HOUSE_LETTER = "house_letter"
    STREET = "street"
    ADDRESS = "address"
    TOWN = "town"
    COUNTY = "county"
    PROVINCE = "province"
    REGION = "region"  # a word such as "District", which may or may not head provinces
    POSTCODE = "postcode"
    COUNTRY = "country"


_PARTS_OF_TAG = {
    Tag.UNIQUE_ID: (Part.ID, Part.NUMBER),
    Tag.IDENTIFIER: (Part.IDENTIFIER,),
    Tag.EMAIL: (Part.EMAIL,),
    Tag.PHONE: (Part.PHONE, Part.MOBILE),
    Tag.WEBSITE: (Part.WEBSITE,),
    Tag.DATE: (Part.BIRTH,),
    Tag.DATE_YEAR: (Part.BIRTH_YEAR,),
    Tag.DATE_MONTH: (Part.BIRTH_MONTH,),
    Tag.DATE_DAY: (Part.BIRTH_DAY,),
    Tag.SEX: (Part.SEX,),
    Tag.GENERIC_STRING: (
        Part.BIRTH_PLACE,
        Part.AGE,
        Part.OCCUPATION,
        Part.CATEGORY,
        Part.OFFICER,
        Part.TRAIT,
    ),
    Tag.TITLE: (Part.TITLE,),
    Tag.FORENAMES: (Part.FIRST, Part.MIDDLE, Part.INITIALS),
    Tag.SURNAME: (Part.PARTICLE, Part.LAST, Part.ONE_SURNAME, Part.SUFFIX),
    Tag.NAME: (Part.NAME, Part.PERSON),
    Tag.COMPANY: (Part.COMPANY, Part.EMPLOYER),
    Tag.ADDRESS: (
        Part.FLAT,
        Part.HOUSE_NAME,
        Part.HOUSE_NUMBER,
        Part.HOUSE_LETTER,
        Part.STREET,
        Part.ADDRESS,
    ),
    Tag.LOCALITY: (Part.TOWN,),
    Tag.PROVINCE: (Part.COUNTY, Part.PROVINCE, Part.REGION),
    Tag.POSTCODE: (Part.POSTCODE,),
    Tag.COUNTRY: (Part.COUNTRY,),
}
_TAG_OF_PART = {part: tag for tag, parts in _PARTS_OF_TAG.items() for part in parts}


@dataclass(frozen=True)
class Meaning:
    """What a column holds, and whose it is.

    "Billing Address Line 2" is the part ADDRESS of the owner ("billing",), with the number "2".
    """

    part: Part
    owner: tuple[str, ...] = ()
    number: str = ""
    kind: str = ""
    """Which identifier the column holds, such as "Passport", or which officer."""

    @property
    def tag(self) -> Tag:
        """The tag that suits the part."""
        return _TAG_OF_PART[self.part]


class _Entry(NamedTuple):
    """What the word lists say of a run of words."""

    part: Part
    kind: str
    must_stand_alone: bool


class _Run(NamedTuple):
    """A run of a header's words that names a part. The best run is the greatest."""

    strength: int
    letters: int
    start: int
    end: int
    part: Part
    kind: str


# These name a column only when no stronger part does: "Business Phone" is a phone, and "City Name"
# is a town.
_STRENGTH_OF_WEAK_PART = {
    Part.PERSON: 0,
    Part.NUMBER: 1,
    Part.ID: 1,
    Part.NAME: 2,
    Part.COMPANY: 3,
    Part.EMPLOYER: 3,
    Part.ADDRESS: 4,
    Part.STREET: 4,
    Part.REGION: 4,
}
_FULL_STRENGTH = 5

_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_DATE_FORMAT = re.compile(r"\b(dd|mm|yy|yyyy)+\b")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
# Salesforce puts a package's name before each of its fields, as in "npe01__HomeEmail__c".
_PACKAGE_PREFIX = re.compile(r"^[^\W_]+__(?=\w+__c$)")
# Unicode does not take these letters apart into a plain one and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i"})
_STANDARD_WORDS = {
    "one": "1",
    "two": "2",
    "three": "3",
    "four": "4",
    "nm": "name",
    "cd": "code",
    "sp": "spouse",
}
_WORDS_FOR_A_COMPANY = ("company", "organisation", "organization")
_LONGEST_HEADER = 200
_MOST_WORDS = 7
_MOST_OWNER_WORDS = 2


def plain_letters(text: str) -> str:
    """Return a text in small letters and without accents, as the word lists are written."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(character for character in decomposed if not unicodedata.combining(character))
    return letters.translate(_PLAIN_LETTERS)


def header_list(key: str) -> frozenset[str]:
    """Return one of the lists of words that stand beside the name of a part."""
    return word_lists.expanded("guessing/header_words", key)


@personal_cache(4096)
def header_words(header: str) -> list[str]:
    """Return a header's words and numbers, in small letters and without accents."""
    text = _PACKAGE_PREFIX.sub("", header[:_LONGEST_HEADER])
    text = plain_letters(_CAMEL_CASE_BREAK.sub(" ", text.replace("#", " no ").replace("º", "o")))
    words = []
    for word in _WORD_OR_NUMBER.findall(_DATE_FORMAT.sub("", text)):
        words += _without_prefix(_STANDARD_WORDS.get(word, word))
    return words


def _without_prefix(word: str) -> list[str]:
    """Return a word such as "billingcity" as two words, and any other as it is."""
    if word not in _entries():
        for prefix in header_list("prefixes"):
            if word.startswith(prefix) and word[len(prefix) :] in _entries():
                return [prefix, word[len(prefix) :]]
    return [word]


@cache
def _entries() -> dict[str, _Entry]:
    """Return what each run of words means, by the words joined without spaces."""
    blocks = [
        ("guessing/headers", key, Part(key), "") for key in word_lists.keys("guessing/headers")
    ]
    for kind in word_lists.keys("guessing/identifiers"):
        blocks.append(("guessing/identifiers", kind, Part.IDENTIFIER, kind))

    entries: dict[str, _Entry] = {}
    for file, key, part, kind in blocks:
        for word in word_lists.expanded(file, key):
            # A word that two parts list belongs to the earlier.
            entries.setdefault(word.lstrip("^"), _Entry(part, kind, word.startswith("^")))
    return entries


@personal_cache(4096)
def read_header(header: str) -> Meaning | None:
    """Return what a header says that its column holds, or None if that is nothing to match on."""
    words_and_numbers = header_words(header)
    words = [word for word in words_and_numbers if not word.isdigit()]
    number = "".join(word for word in words_and_numbers if word.isdigit())
    run = _best_run(words) if len(words) <= _MOST_WORDS else None
    if run is None:
        return None

    id_part = _id_part(run.part, words[-1])
    if id_part:
        return Meaning(id_part, tuple(words[:-1]), number)

    other_words = words[: run.start] + words[run.end :]
    other_words = [word for word in other_words if not _is_link(word, words)]
    if _is_about_something_else(words, run, other_words):
        return None
    owner = tuple(word for word in dict.fromkeys(other_words) if _names_an_owner(word, run.part))
    if len(owner) > _MOST_OWNER_WORDS or (owner and run.part is Part.PERSON):
        return None
    return Meaning(run.part, owner, number, run.kind)


def names_something_else(header: str) -> bool:
    """Return whether a header has a word such as Status or Notes, which nobody is matched on."""
    return not header_list("other_things").isdisjoint(header_words(header))


def _is_link(word: str, words: list[str]) -> bool:
    """Return whether a word joins two others, as in "Nom de la rue" but not in "LA Name"."""
    return word in header_list("links") and word in words[1:-1]


def _names_an_owner(word: str, part: Part) -> bool:
    """Return whether a word says whose a part is. One that says the part again does not."""
    entry = _entries().get(word)
    if entry and _TAG_OF_PART[entry.part] is _TAG_OF_PART[part]:
        return False
    return word not in header_list("fillers")


def _best_run(words: list[str]) -> _Run | None:
    """Return the run that names the strongest part. Of equals the longest wins, then the last."""
    runs = []
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            joined = "".join(words[start:end])
            entry = _entries().get(joined)
            if entry is None or (entry.must_stand_alone and end - start < len(words)):
                continue
            strength = _STRENGTH_OF_WEAK_PART.get(entry.part, _FULL_STRENGTH)
            runs.append(_Run(strength, len(joined), start, end, entry.part, entry.kind))
    if not runs:
        return None

    best = max(runs)
    for run in runs:
        # "Default Address Company" holds a company, and "District Address" an address.
        is_last = run.end == len(words)
        if is_last and best.part is Part.ADDRESS and words[-1] in _WORDS_FOR_A_COMPANY:
            return run
        if is_last and best.part is Part.REGION and _TAG_OF_PART[run.part] is Tag.ADDRESS:
            return run
        # "Nom et prénom" holds more than the part that a run inside it names.
        if run.start <= best.start and run.end >= best.end and run.letters > best.letters:
            return run
    return best


def _id_part(part: Part, last_word: str) -> Part | None:
    """Return ID or NUMBER if a header names a row's ID, as "Address ID" does, or else None."""
    if part is Part.IDENTIFIER:
        return None
    if part is Part.NUMBER:
        return Part.NUMBER
    if part is Part.ID or last_word in ("id", "ref", "key"):
        return Part.ID
    if part is Part.COMPANY and last_word in ("no", "nr", "num", "number", "code"):
        return Part.NUMBER
    return None


def _is_about_something_else(words: list[str], run: _Run, other_words: list[str]) -> bool:
    unrelated = header_list("other_things").intersection(other_words)
    if run.part is Part.WEBSITE:
        unrelated -= {"url", "web", "website", "domain"}
    if unrelated or words == ["user", "name"]:
        return True
    if run.part in (Part.TITLE, Part.SUFFIX) and header_list("not_people") & set(other_words):
        return True
    if run.part is Part.NAME and header_list("areas").intersection(other_words):
        return True
    if run.part is Part.POSTCODE and "suffix" in other_words:
        return True
    # "Spouse First" is a name, but "First Language" is not.
    is_bare_first_or_last = words[run.start : run.end] in (["first"], ["last"])
    return is_bare_first_or_last and run.end < len(words) and "name" not in other_words
