"""The rules by which an entry's address or postcode removes a row, whatever the settings are."""

from __future__ import annotations

from functools import cache

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.shipped import RESOURCES
from samewise.rules.keys.model import ALL_GROUPS, Algorithm, Key, KeyPart
from samewise.rules.language.ruleset import parse_rules
from samewise.standardise.vocabulary import Element, Modifier

_EVERY_GROUP = (ALL_GROUPS,)
_STANDARD = (Modifier.STANDARD_SPELLING,)

# Five characters, so that a ZIP meets its ZIP+4.
POSTCODE = KeyPart(Element.POSTCODE, _EVERY_GROUP, _STANDARD, Algorithm.NO_CHANGE, truncate_to=5)
_TOWN = KeyPart(Element.LOCALITY, _EVERY_GROUP, (Modifier.DERIVED,), truncate_to=5)
STREET = KeyPart(Element.MINORSTREET_DESCRIPTION, _EVERY_GROUP, _STANDARD, truncate_to=5)
NUMBER = KeyPart(Element.MINORSTREET_NUMBER, _EVERY_GROUP, _STANDARD)
BUILDING = KeyPart(Element.BUILDING_DESCRIPTION, _EVERY_GROUP, _STANDARD, truncate_to=8)
BOX = KeyPart(Element.POBOX_NUMBER, _EVERY_GROUP)
_SURNAME = KeyPart(Element.SURNAME, (), _STANDARD)
_COMPANY = KeyPart(Element.COMPANY, (), _STANDARD, Algorithm.NO_CHANGE)

# The shortlist relies on each key having a postcode, a building, a box, or a street and a number.
_KEYS = (
    Key("Number and postcode", (NUMBER, POSTCODE)),
    Key("Number, street and town", (NUMBER, STREET, _TOWN)),
    Key("Number, street and surname", (NUMBER, STREET, _SURNAME)),
    Key("Building and postcode", (BUILDING, POSTCODE)),
    Key("Building and town", (BUILDING, _TOWN)),
    Key("Box and postcode", (BOX, POSTCODE)),
    Key("Box and town", (BOX, _TOWN)),
    Key("Surname and postcode", (_SURNAME, POSTCODE)),
    Key("Company and postcode", (_COMPANY, POSTCODE)),
)


@cache
def address_settings() -> RuleSettings:
    """Return the keys and rules. A pair's level stands for its reason."""
    screening_rules = (RESOURCES / "screening.rules").read_text("utf-8")
    rules = f'@include "common/postcodes.rules"\n{screening_rules}'
    return RuleSettings("Screening", _KEYS, parse_rules(rules))
