"""Ireland. Its counties, towns and other words are in IRL.txt.

An Eircode starts with a routing key, which in Dublin is the postal district. So an address in
Dublin 5 that has no Eircode gets the postcode D05, which fits every Eircode of that district.
"""

from __future__ import annotations

import re

import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.standardise.addresses import corrections
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.addresses.grammar import Rule
from samewise.standardise.addresses.postcodes import Repair, Repairs
from samewise.standardise.addresses.profile import CountryModifier, Profile
from samewise.standardise.addresses.rules import endings, places, streets, units
from samewise.standardise.addresses.rules.terms import CANADIAN_STREET_TERMS
from samewise.standardise.addresses.splitting import Rewrite
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.country import Clues, Country
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier

# An Eircode has only letters that cannot be mistaken for a digit or for one another.
_LETTER = "[ACDEFHKNPRTVWXY]"
_ROUTING_KEY = rf"{_LETTER}\d\d|D6W"
_EIRCODE = rf"(?:{_ROUTING_KEY}) ?{_LETTER}(?:{_LETTER}|\d){{3}}"
_COUNTIES = (
    "CARLOW|CAVAN|CLARE|CORK|DONEGAL|DUBLIN|GALWAY|KERRY|KILDARE|KILKENNY|LAOIS|LEITRIM|LIMERICK"
    "|LONGFORD|LOUTH|MAYO|MEATH|MONAGHAN|OFFALY|ROSCOMMON|SLIGO|TIPPERARY|WATERFORD|WESTMEATH"
    "|WEXFORD|WICKLOW"
)
_DISTRICT = r"(6W|[012]?\d)"

_REWRITES = [
    # Alone, an Eircode's second part would be a word if it has no digit.
    Rewrite(rf"\b({_ROUTING_KEY}) ({_LETTER}{{4}})\b", r"\1\2", example=("V94 TCFN", "V94TCFN")),
    Rewrite(
        rf"\b(?:CO|COUNTY)\b\.? *({_COUNTIES})\b",
        r", CO \1",
        example=("MALLOW CO.CORK", "MALLOW , CO CORK"),
    ),
    Rewrite(
        rf"\b({_COUNTIES}) (?:CITY|TOWN)\b\.?( *,|$| +\w?\d)",
        r"\1\2",
        example=("CORK CITY, T12 X2K4", "CORK, T12 X2K4"),
    ),
    Rewrite(r"\bB(?:H)?AILE [AÁá]THA CLIATH\b", "DUBLIN", example=("BAILE ÁTHA CLIATH", "DUBLIN")),
    Rewrite(
        rf"\bDUBLIN[ -]*{_DISTRICT}\b",
        r"DUBLIN D\1",
        example=("DUBLIN 6W", "DUBLIN D6W"),
    ),
    Rewrite(
        rf"(^|,) *D\.? ?{_DISTRICT}\.? *($|, *(?:IRELAND|D\d|$))",
        r"\1 DUBLIN D\2\3",
        example=("RAHENY, D.5", "RAHENY, DUBLIN D5"),
    ),
    Rewrite(r"\bDUBLIN *, *DUBLIN\b", "DUBLIN", example=("DUBLIN, DUBLIN D5", "DUBLIN D5")),
]

_POSTCODE_RULES = [
    Rule(
        "Eircode anywhere",
        "not_after(label) POSTCODE:(outward inward | postcode)",
        example="14 Rowan Park, Ennis, [POSTCODE: V95 X2K4], Co Clare",
        needs="outward postcode",
    ),
    Rule(
        "Dublin district, or a routing key alone",
        """
        [known_town any_province rest_of_name] POSTCODE:(outward)
        | [comma word street_type] POSTCODE:(outward) no_free_token_left
        """,
        example="3 Main Street, Dublin [POSTCODE: D05]",
        needs="outward",
        unless="POSTCODE",
    ),
    Rule(
        "Dublin district beside an Eircode",
        "[known_town any_province rest_of_name] comma? IGNORED:(outward)",
        example="3 Main Street, Dublin [IGNORED: D05], D05 X2K4",
        needs="outward",
        repeat=True,
    ),
    Rule(
        "damaged Eircode at the end",
        """
        [comma known_town any_province rest_of_name]
        POSTCODE:(near_postcode | code [inward code]) no_free_token_left
        """,
        example="14 Rowan Park, Ennis, [POSTCODE: V95X2K]",
        needs="near_postcode code",
        unless="POSTCODE postcode_column",
    ),
]

_COUNTY_AFTER_DISTRICT = Rule(
    "county after a Dublin district",
    "province_or_town [POSTCODE IGNORED] comma? PROVINCE:(province_or_town) no_free_token_left",
    example="3 Main Street, Dublin D05, [PROVINCE: Dublin]",
    needs="province_or_town",
    unless="PROVINCE",
)

_UPPER_FLOOR = Rule(
    "upper or lower floor",
    "PART:(direction position? floor) UNIT_TYPE:(unit?)",
    example="[PART: Upper Floor], 3 Main Street",
    needs="floor",
)


def _as_routing_key(match: re.Match[str]) -> str:
    return "D" + match[1].zfill(len("05"))


def _in_standard_form(match: re.Match[str]) -> str:
    """Return an Eircode with its space. It never has an O or an I, so those are digits."""
    return f"{match[1]} {match[2]}".translate(str.maketrans("OI", "01"))


def _whole_eircodes(plain: PlainElements) -> TextColumn:
    """Return each postcode that is a whole Eircode, and a blank for any other."""
    postcodes = plain[Element.POSTCODE]
    is_whole = to_bools(pc.match_substring_regex(postcodes.values, f"^{_EIRCODE}$"))
    return postcodes.keep(is_whole.take(postcodes.codes))


# Every door has an Eircode of its own, which in a townland is the only number that it has.
_EIRCODE_AS_NUMBER = CountryModifier(
    Element.BUILDING_NUMBER, Modifier.DERIVED, source=Element.POSTCODE, derive=_whole_eircodes
)

_ADDRESSES = Profile(
    word_file=WORD_FOLDER / "IRL.txt",
    rewrites=_REWRITES,
    postcode_classes={
        "A9[9A]-?A[9A]{3}|AA9A[9A]{3}": EndingClass.POSTCODE,
        "A9[9A]?": EndingClass.OUTWARD,
        "(?=.*9)A[9A]{3}": EndingClass.INWARD,
        "A9[9A]{4,6}": EndingClass.NEAR_POSTCODE,
    },
    ending_rules=[
        *endings.ending_rules(_POSTCODE_RULES, [_COUNTY_AFTER_DISTRICT]),
        endings.TOWN_AFTER_DIRECTION,
    ],
    # UPPER and LOWER are directions here, and these terms keep them out of the street's name.
    street_terms=CANADIAN_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        units.FLAT_OF_COURT,
        _UPPER_FLOOR,
        *units.FLATS_AND_FLOORS,
        *units.NUMBERED_FLATS,
        *streets.BRITISH_STREETS,
        *places.BUILDINGS,
        places.TOWN_BETWEEN_COMMAS,
        *places.PLACES,
    ],
    repair_postcodes=Repairs(
        Repair(
            r"(?:A{6}[ -]?|A\.? ?)?9[9A]?",
            rf"^(?:DUBLIN|D)?[-. ]*{_DISTRICT}$",
            _as_routing_key,
            example=("DUBLIN 5", "D05"),
        ),
        Repair(
            r"(?=.*9)A[9A]{2}[- ]{0,3}[9A]{4}",
            r"^(\w{3})\W*(\w{4})$",
            _in_standard_form,
            example=("DO5-X2K4", "D05 X2K4"),
        ),
    ),
    provinces_are_counties=True,
    corrections=[corrections.join_flat_letters_to_numbers, corrections.put_directions_last],
    modifiers=[_EIRCODE_AS_NUMBER],
)

_COUNTY = rf"(?:Co\.?|County) *(?:{_COUNTIES})"
_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "IE|IRL|(?:Republic of )?Ireland|[EÉé]ire",
        Tag.POSTCODE: rf"{_EIRCODE}|Dublin {_DISTRICT}",
        Tag.PROVINCE: _COUNTY,
        Tag.PHONE: r"(\+|00)353.*|08[35679]\d{7}",
        Tag.ADDRESS: rf".*\b({_EIRCODE}|{_COUNTY}|Dublin {_DISTRICT})\b.*",
        Tag.EMAIL: r".*\.ie",
    },
    unmistakable_postcode=_EIRCODE,
    counties=rf"{_COUNTY}|{_COUNTIES}",
)

COUNTRY = Country(
    code="IRL",
    names=("Ireland", "Republic of Ireland", "Eire", "ROI"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="353",
    phone_without_zero=r"^(?:8[35679]|1)\d{7}$",
    presets="GBR",
)
