"""The rules by which an entry's address or postcode removes a row, whatever the settings are."""

from __future__ import annotations

from functools import cache

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.shipped import RESOURCES
from samewise.rules.keys.model import ALL_GROUPS, Algorithm, Key, KeyPart
from samewise.rules.language.ruleset import parse_rules
from samewise.standardise.vocabulary import Element, Modifier

# Each of these says what a postcode proves. Australia's takes it as one piece, which suits the rest.
_POSTCODE_RULES = {"GBR": "gbr", "USA": "usa"}
_USUAL_POSTCODE_RULES = "aus"

_EVERY_GROUP = (ALL_GROUPS,)
_STANDARD = (Modifier.STANDARD_SPELLING,)

# Five characters, so that a ZIP meets its ZIP+4.
_POSTCODE = KeyPart(Element.POSTCODE, _EVERY_GROUP, _STANDARD, Algorithm.NO_CHANGE, truncate_to=5)
_TOWN = KeyPart(Element.LOCALITY, _EVERY_GROUP, (Modifier.DERIVED,), truncate_to=5)
_STREET = KeyPart(Element.MINORSTREET_DESCRIPTION, _EVERY_GROUP, _STANDARD, truncate_to=5)
_NUMBER = KeyPart(Element.MINORSTREET_NUMBER, _EVERY_GROUP, _STANDARD)
_BUILDING = KeyPart(Element.BUILDING_DESCRIPTION, _EVERY_GROUP, _STANDARD, truncate_to=8)
_BOX = KeyPart(Element.POBOX_NUMBER, _EVERY_GROUP)
_SURNAME = KeyPart(Element.SURNAME, (), _STANDARD)
_COMPANY = KeyPart(Element.COMPANY, (), _STANDARD, Algorithm.NO_CHANGE)

_KEYS = (
    Key("Number and postcode", (_NUMBER, _POSTCODE)),
    Key("Number, street and town", (_NUMBER, _STREET, _TOWN)),
    Key("Number, street and surname", (_NUMBER, _STREET, _SURNAME)),
    Key("Building and postcode", (_BUILDING, _POSTCODE)),
    Key("Building and town", (_BUILDING, _TOWN)),
    Key("Box and postcode", (_BOX, _POSTCODE)),
    Key("Box and town", (_BOX, _TOWN)),
    Key("Surname and postcode", (_SURNAME, _POSTCODE)),
    Key("Company and postcode", (_COMPANY, _POSTCODE)),
)


@cache
def address_settings(country: str) -> RuleSettings:
    """Return the keys and rules for a country. A pair's level stands for its reason."""
    postcode_rules = _POSTCODE_RULES.get(country, _USUAL_POSTCODE_RULES)
    rules = f'@include "common/{postcode_rules}.rules"\n' + (
        RESOURCES / "screening.rules"
    ).read_text("utf-8")
    return RuleSettings("Screening", _KEYS, parse_rules(rules))
