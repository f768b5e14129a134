"""Reads what a column's header says that the column holds."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from samewise.core.caches import personal_cache
from samewise.core.tags import Tag


class Part(StrEnum):
    """What a header calls its column. This is finer than a tag."""

    ID = "id"
    NUMBER = "number"
    EMAIL = "email"
    PHONE = "phone"
    MOBILE = "mobile"
    BIRTH = "birth"
    TITLE = "title"
    FIRST = "first"
    MIDDLE = "middle"
    INITIALS = "initials"
    LAST = "last"
    SUFFIX = "suffix"
    COMPANY = "company"
    NAME = "name"
    PERSON = "person"  # a word such as "Contact", which may head a name, a phone or an email
    PREMISE = "premise"
    ADDRESS = "address"
    TOWN = "town"
    PROVINCE = "province"
    REGION = "region"  # a word such as "District", which may or may not head provinces
    POSTCODE = "postcode"
    COUNTRY = "country"


@dataclass(frozen=True)
class Meaning:
    """What a column holds, and whose it is.

    "Billing Address Line 2" is the part ADDRESS of the owner ("billing",), with the number "2".
    """

    tag: Tag
    part: str
    """A `Part`, or for a column that was recognised by its values a label that no other has."""
    owner: tuple[str, ...]
    number: str


class _Run(NamedTuple):
    """A run of a header's words that names a part. The best run is the greatest."""

    strength: int
    letters: int
    start: int
    end: int
    part: Part


# Each part's tag, and a pattern for the runs of words that name it, joined without spaces.
_PARTS = {
    Part.ID: (
        Tag.UNIQUE_ID,
        "id|uid|uuid|guid|urn|pk|key|identifier|ref|reference|recid|rowid|recordid|customerid",
    ),
    Part.NUMBER: (Tag.UNIQUE_ID, "no|num|nr|number|code"),
    Part.EMAIL: (Tag.EMAIL, "e?mail|e?mailaddr(ess)?|courriel"),
    Part.PHONE: (
        Tag.PHONE,
        "(tele?)?phone(no|num|number)?|tel(no)?|ph|telefon|landline|contact(no|number)|msisdn",
    ),
    Part.MOBILE: (Tag.PHONE, "(mob|mobile|cell|cellular)(phone|tel)?(no|num|number)?"),
    Part.BIRTH: (
        Tag.DATE,
        "dob|(date|dt)(of)?birth|birth(date|day|dt)?|bdate|born|geburtsdatum|datedenaissance",
    ),
    Part.TITLE: (Tag.TITLE, "title|salutation|honorific|(name)?prefix"),
    Part.FIRST: (
        Tag.FORENAMES,
        "(first|given|christian|fore|f)(names?|nm)|first|given|prenom|vorname",
    ),
    Part.MIDDLE: (Tag.FORENAMES, "(middle|mid|m|second|other)(names?|initials?)|middle|mi"),
    Part.INITIALS: (Tag.FORENAMES, "(first)?initials?"),
    Part.LAST: (Tag.SURNAME, "(last|family|sur|l)(name|nm)|last|nom|nachname"),
    Part.SUFFIX: (Tag.SURNAME, "(name)?suffix"),
    Part.COMPANY: (
        Tag.COMPANY,
        "(company|organi[sz]ation|org|business|firm|employer|institution|school|hospital|practice"
        "|charity|supplier|vendor|facility)(name)?"
        "|(account|trading|site|store|establishment)name|firma",
    ),
    Part.NAME: (Tag.NAME, "(full|contact|customer|display|person|per)?name|addressee|recipient"),
    Part.PERSON: (Tag.NAME, "contact|customer|client|person|member|patient|donor|supporter"),
    Part.PREMISE: (
        Tag.ADDRESS,
        "(house|building|flat|unit|apt|apartment|suite|street|door)(name|no|num|number)+"
        "|house|building|flat|apt|apartment|suite|unit|premises?|pobox|postofficebox",
    ),
    Part.ADDRESS: (
        Tag.ADDRESS,
        "(street)?(address|addr|add)(line|ln)?|street(name|line|type|suffix)?"
        "|line|road|thoroughfare|adresse|strasse",
    ),
    Part.TOWN: (
        Tag.LOCALITY,
        "(post|postal)?town|city|towncity|citytown|suburb|locality|village|ville|ort|stadt",
    ),
    Part.PROVINCE: (
        Tag.PROVINCE,
        "county|state|province|state(or)?province|countystate|statecounty|prov",
    ),
    Part.REGION: (Tag.PROVINCE, "region|st|district"),
    Part.POSTCODE: (
        Tag.POSTCODE,
        "(zip(or)?)?(post|postal|p)(code|cd)|zip(code|cd)?"
        "|postal|pc|eircode|plz|codepostal|postleitzahl",
    ),
    Part.COUNTRY: (Tag.COUNTRY, "country(region)?|ctry|pays"),
}
_ANY_PART = re.compile("|".join(f"(?P<{part}>{pattern})" for part, (_, pattern) in _PARTS.items()))

# These name a column only when no stronger part does: "Business Phone" is a phone, and "City Name"
# is a town.
_STRENGTH_OF_WEAK_PART = {
    Part.PERSON: 0,
    Part.NUMBER: 1,
    Part.ID: 1,
    Part.NAME: 2,
    Part.COMPANY: 3,
    Part.ADDRESS: 4,
    Part.REGION: 4,
}
_FULL_STRENGTH = 5

# The words that say nothing about whose a column is.
_FILLER = re.compile(
    "name|address|addr|line|full|complete|concat|code|no|num|number|value|text|of|or|and|the|your"
    "|s|c|primary|main|contact|customer|cust|client|person|member|patient|donor|supporter"
    "|constituent|lead|user|street|legal|current|to|pre|post|directional|district|plus"
    "|generational|default|formatted|required|optional"
)
# The words that show a column to be about a part, and not the part itself: "Email Opt Out".
_ABOUT_SOMETHING_ELSE = re.compile(
    "type|status|opt|optin|optout|consent|permission|preference|pref|verified|valid|validated"
    "|bounced?|flag|count|score|source|format|label|domain|ext|extension|fax|ip|mac|url|web|website"
    "|date|time|updated?|modified|created|changed|sent|opened|not|dnc|is|has|ok|allow|allowed"
    "|marketing|subscribed|notes?|job|position|size|price|cost|amount|total|year|month|age|place"
    "|birth|passport|license|licence|tax|national|product|item|file|campaign|manager|rep|agent|by"
    "|method|latitude|longitude|lat|lon|lng|accuracy|order|purchase|login|activity|seen|visit|gift"
    "|donation|payment|contacted|maiden|nick|area|category|id|key|ref|sales|department|event|card"
    "|bank|pet|test|dialling|dialing|last"
)
# The things whose prefix or suffix is no part of a person's name.
_NOT_A_PERSON = re.compile("address|street|number|phone|company|organi[sz]ation|business")
_OWNER_RUN_INTO_WORD = re.compile(
    r"(billing|shipping|mailing|delivery|spouse|home|work|other|cust(?>omer|))(?=[a-z]{2})"
)
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_DATE_FORMAT = re.compile(r"\b(dd|mm|yy|yyyy)+\b")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_STANDARD_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "nm": "name", "cd": "code"}
_LONGEST_HEADER = 200
_MOST_WORDS = 7
_MOST_OWNER_WORDS = 2


def header_words(header: str) -> list[str]:
    """Return a header's words and numbers, in small letters and without accents."""
    decomposed = unicodedata.normalize("NFKD", header[:_LONGEST_HEADER])
    text = "".join(character for character in decomposed if not unicodedata.combining(character))
    text = _CAMEL_CASE_BREAK.sub(" ", text.replace("#", " no ")).casefold()
    text = _DATE_FORMAT.sub("", text)
    text = _OWNER_RUN_INTO_WORD.sub(r"\1 ", text)
    return [_STANDARD_WORDS.get(word, word) for word in _WORD_OR_NUMBER.findall(text)]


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
        return Meaning(Tag.UNIQUE_ID, id_part, tuple(words[:-1]), number)

    other_words = words[: run.start] + words[run.end :]
    if _is_about_something_else(words, run, other_words):
        return None
    owner = tuple(word for word in other_words if not _FILLER.fullmatch(word))
    if len(owner) > _MOST_OWNER_WORDS or (owner and run.part in (Part.PERSON, Part.REGION)):
        return None
    tag, _ = _PARTS[run.part]
    return Meaning(tag, run.part, owner, number)


def _best_run(words: list[str]) -> _Run | None:
    """Return the run that names the strongest part. Of equals the longest wins, then the last."""
    runs = []
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            match = _ANY_PART.fullmatch("".join(words[start:end]))
            if match and match.lastgroup:
                part = Part(match.lastgroup)
                strength = _STRENGTH_OF_WEAK_PART.get(part, _FULL_STRENGTH)
                runs.append(_Run(strength, len(match[0]), start, end, part))
    if not runs:
        return None

    best = max(runs)
    # "Default Address Company" holds the company of an address.
    if best.part is Part.ADDRESS and words[-1] in ("company", "organisation", "organization"):
        return best._replace(start=len(words) - 1, end=len(words), part=Part.COMPANY)
    return best


def _id_part(part: Part, last_word: str) -> Part | None:
    """Return ID or NUMBER if a header names an identifier, as "Address ID" does, or else None."""
    if part is Part.NUMBER:
        return Part.NUMBER
    if part is Part.ID or last_word in ("id", "ref", "key"):
        return Part.ID
    if part is Part.COMPANY and last_word in ("no", "num", "number", "code"):
        return Part.NUMBER
    return None


def _is_about_something_else(words: list[str], run: _Run, other_words: list[str]) -> bool:
    if any(map(_ABOUT_SOMETHING_ELSE.fullmatch, other_words)) or words == ["user", "name"]:
        return True
    if run.part in (Part.TITLE, Part.SUFFIX) and any(map(_NOT_A_PERSON.fullmatch, other_words)):
        return True
    # "Spouse First" is a name, but "First Language" is not.
    is_bare_first_or_last = words[run.start : run.end] in (["first"], ["last"])
    return is_bare_first_or_last and run.end < len(words) and "name" not in other_words
