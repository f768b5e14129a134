"""What a column's header says that it holds."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from samewise.tags import Tag


@dataclass(frozen=True)
class Meaning:
    """For example, "Billing Address Line 2" is the part "address" of the owner ("billing",), with the number "2"."""

    tag: Tag
    part: str
    owner: tuple[str, ...]
    number: str


# Each pattern is tried on runs of the header's words, joined without spaces. The longest run wins, then the last.
_PARTS = {
    "id": (Tag.UNIQUE_ID, "id|uid|uuid|guid|urn|pk|key|identifier|ref|reference|recid|rowid|recordid|customerid"),
    "number": (Tag.UNIQUE_ID, "no|num|nr|number|code"),
    "email": (Tag.EMAIL, "e?mail|e?mailaddr(ess)?|courriel"),
    "phone": (Tag.PHONE, "(tele?)?phone(no|num|number)?|tel(no)?|ph|telefon|landline|contact(no|number)|msisdn"),
    "mobile": (Tag.PHONE, "(mob|mobile|cell|cellular)(phone|tel)?(no|num|number)?"),
    "birth": (Tag.DATE, "dob|(date|dt)(of)?birth|birth(date|day|dt)?|bdate|born|geburtsdatum|datedenaissance"),
    "title": (Tag.TITLE, "title|salutation|honorific|(name)?prefix"),
    "first": (Tag.FORENAMES, "(first|given|christian|fore|f)(names?|nm)|first|given|prenom|vorname"),
    "middle": (Tag.FORENAMES, "(middle|mid|m|second|other)(names?|initials?)|middle|mi"),
    "initials": (Tag.FORENAMES, "(first)?initials?"),
    "last": (Tag.SURNAME, "(last|family|sur|l)(name|nm)|last|nom|nachname"),
    "suffix": (Tag.SURNAME, "(name)?suffix"),
    "company": (
        Tag.COMPANY,
        "(company|organi[sz]ation|org|business|firm|employer|institution|school|hospital|practice|charity|supplier"
        "|vendor|facility)(name)?|(account|trading|site|store|establishment)name|firma",
    ),
    "name": (Tag.NAME, "(full|contact|customer|display|person|per)?name|addressee|recipient"),
    "person": (Tag.NAME, "contact|customer|client|person|member|patient|donor|supporter"),
    "premise": (
        Tag.ADDRESS,
        "(house|building|flat|unit|apt|apartment|suite|street|door)(name|no|num|number)+|house|building|flat|apt"
        "|apartment|suite|unit|premises?|pobox|postofficebox",
    ),
    "address": (
        Tag.ADDRESS,
        "(street)?(address|addr|add)(line|ln)?|street(name|line|type|suffix)?|line|road|thoroughfare|adresse|strasse",
    ),
    "town": (Tag.LOCALITY, "(post|postal)?town|city|towncity|citytown|suburb|locality|village|ville|ort|stadt"),
    "province": (Tag.PROVINCE, "county|state|province|state(or)?province|countystate|statecounty|prov"),
    "region": (Tag.PROVINCE, "region|st|district"),
    "postcode": (
        Tag.POSTCODE,
        "(zip(or)?)?(post|postal|p)(code|cd)|zip(code|cd)?|postal|pc|eircode|plz|codepostal|postleitzahl",
    ),
    "country": (Tag.COUNTRY, "country(region)?|ctry|pays"),
}
_PATTERN = re.compile("|".join(f"(?P<{part}>{pattern})" for part, (_, pattern) in _PARTS.items()))
# These name a column only when no other word does: "Business Phone" is a phone and "City Name" a town.
_WEAK = {"person": 0, "number": 1, "id": 1, "name": 2, "company": 3, "address": 4, "region": 4}
_FILLER = re.compile(
    "name|address|addr|line|full|complete|concat|code|no|num|number|value|text|of|or|and|the|your|s|c|primary|main"
    "|contact|customer|cust|client|person|member|patient|donor|supporter|constituent|lead|user|street|legal|current"
    "|to|pre|post|directional|district|plus|generational|default|formatted|required|optional"
)
_ABOUT_SOMETHING_ELSE = re.compile(
    "type|status|opt|optin|optout|consent|permission|preference|pref|verified|valid|validated|bounced?|flag|count|score"
    "|source|format|label|domain|ext|extension|fax|ip|mac|url|web|website|date|time|updated?|modified|created|changed"
    "|sent|opened|not|dnc|is|has|ok|allow|allowed|marketing|subscribed|notes?|job|position|size|price|cost|amount|total"
    "|year|month|age|place|birth|passport|license|licence|tax|national|product|item|file|campaign|manager|rep|agent|by"
    "|method|latitude|longitude|lat|lon|lng|accuracy|order|purchase|login|activity|seen|visit|gift|donation|payment"
    "|contacted|maiden|nick|area|category|id|key|ref|sales|department|event|card|bank|pet|test|dialling|dialing|last"
)
_HAS_NO_TITLE = re.compile("address|street|number|phone|company|organi[sz]ation|business")
_SECOND_WORD = re.compile(r"(billing|shipping|mailing|delivery|spouse|home|work|other|cust(?>omer|))(?=[a-z]{2})")
_DATE_FORMAT = re.compile(r"\b(dd|mm|yy|yyyy)+\b")
_SPELLED_OUT = {"one": "1", "two": "2", "three": "3", "four": "4", "nm": "name", "cd": "code"}


def header_words(header: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", header[:200]) if not unicodedata.combining(c))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain.replace("#", " no "))
    words = re.findall(r"[^\W\d_]+|\d+", _SECOND_WORD.sub(r"\1 ", _DATE_FORMAT.sub("", spaced.casefold())))
    return [_SPELLED_OUT.get(word, word) for word in words]


@lru_cache(maxsize=4096)
def read_header(header: str) -> Meaning | None:
    every = header_words(header)
    words = [word for word in every if not word.isdigit()]
    if len(words) > 7:
        return None
    runs = [
        (_WEAK.get(found.lastgroup, 5), len(found[0]), start, end, found.lastgroup)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        if (found := _PATTERN.fullmatch("".join(words[start:end]))) and found.lastgroup
    ]
    if not runs:
        return None
    *_, start, end, part = max(runs)
    if part == "address" and words[-1] in ("company", "organisation", "organization"):
        start, end, part = len(words) - 1, len(words), "company"
    rest = words[:start] + words[end:]
    number = "".join(word for word in every if word.isdigit())
    if part in ("id", "number") or words[-1] in ("id", "ref", "key"):
        return Meaning(Tag.UNIQUE_ID, "number" if part == "number" else "id", tuple(words[:-1]), number)
    if part == "company" and words[-1] in ("no", "num", "number", "code"):
        return Meaning(Tag.UNIQUE_ID, "number", tuple(words[:-1]), number)
    if any(map(_ABOUT_SOMETHING_ELSE.fullmatch, rest)) or words == ["user", "name"]:
        return None
    owner = tuple(word for word in rest if not _FILLER.fullmatch(word))
    if len(owner) > 2 or (owner and part in ("person", "region")):
        return None
    if part in ("title", "suffix") and any(map(_HAS_NO_TITLE.fullmatch, rest)):
        return None
    if words[start:end] in (["first"], ["last"]) and rest and "name" not in rest and end < len(words):
        return None
    return Meaning(_PARTS[part][0], part, owner, number)
