"""Canada, in English and French. Its provinces, cities and other words are in CAN.txt."""

from __future__ import annotations

import re

from samewise.core.tags import Tag
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.grammar import Rule
from samewise.standardise.addresses.postcodes import (
    DIGITS_TO_LETTERS,
    LETTERS_TO_DIGITS,
    Repair,
    Repairs,
)
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets, units
from samewise.standardise.addresses.rules.terms import CANADIAN_STREET_TERMS
from samewise.standardise.addresses.splitting import Rewrite
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.country import Clues, Country

_POSTCODE = r"[ABCEGHJ-NPRSTVXY]\d[A-Z][ -]?\d[A-Z]\d"

_REWRITES = [
    # A dash before a number makes no range. It follows a unit, or a house on a numbered street.
    Rewrite(
        r"(\d|\d[A-Z]|\b[A-Z]|BSMT) ?- ?(\d+[A-Z]{0,2})\b",
        r"\1 - \2",
        example=("604-85 LAUREL AVE", "604 - 85 LAUREL AVE"),
    ),
    Rewrite(
        r"\b(\d+) ?(?:[Ii]?[EÈèÉé]ME|I?[EÈè]RE|ER|RE)\b",
        r"\1E",
        example=("12IÈME AVENUE", "12E AVENUE"),
    ),
    Rewrite(r"\bC\.? ?P\.? ?(\d)", r"CP \1", example=("C. P. 40", "CP 40")),
    Rewrite(r"\b(?:R\.? ?R\.?|ROUTE RURALE) ?#? ?(\d)", r"RR \1", example=("R. R. #2", "RR 2")),
    Rewrite(r"\b(PH)-?(\d)", r"UNIT \1\2", example=("PH2 - 85 ELM", "UNIT PH2 - 85 ELM")),
]

_QUEBEC_AS_PROVINCE = Rule(
    "Quebec after an unlisted town",
    """
        comma [other_word short_word name_prefix direction]+ comma?
        PROVINCE:(province_or_town) not_before(rest_of_name) no_free_token_left
        """,
    example="150 rue Principale, Granby [PROVINCE: Quebec]",
    needs="province_or_town",
    unless="PROVINCE town_column",
)

_STREET_TERMS = CANADIAN_STREET_TERMS.with_terms(
    {
        "french_house": "NUMBER:(house_numbers letter?) [comma unit_role]*",
        # An English street may start with a type too, as AVENUE ROAD and DR PENFIELD AVE do.
        "leading_type": """
            TYPE:([street_type highway])
            not_before(sure_type any_direction? segment_end)
            not_before([other_word st]* other_word sure_type any_direction? segment_end)
            not_before(street_type any_direction? other_word)
        """,
        "french_name": "[free except any_direction] free*? not_after(joining_word)",
    }
)

_UNIT_BEFORE_DASH = Rule(
    "unit before a dash and the house number",
    """
    (
        UNIT_TYPE:(unit+) IGNORED:(number_sign?) UNIT_NUMBER:([with_digits letter])
        | segment_start IGNORED:(number_sign?)
            UNIT_NUMBER:([with_digits letter short_direction] (dash numeral)?)
        | PART:(named_part)
    )
    IGNORED:(dash) numeral comma? free
    # In 9750 - 74 AVENUE the second number is the street, but not in 4 - 74 AVENUE DU PARC.
    not_before(
        after(sure_type) any_direction?
        (segment_end | other_word+ town_is_due not_before(any* TOWN))
    )
    """,
    example="[UNIT_NUMBER: 604] [IGNORED: -] 85 Laurel Ave",
    needs="dash",
)

_STREETS = [
    Rule(
        "numbered street, perhaps with a letter or a French ordinal",
        """
        french_house IGNORED:(dash?) STREET:(numeral | number letter) TYPE:(sure_type)
        POSTDIRECTION:(direction_after_street) not_before(joining_word)
        """,
        example="[NUMBER: 9750] [IGNORED: -] [STREET: 74A] [TYPE: Avenue] [POSTDIRECTION: NW]",
        needs="sure_type",
        unless="STREET",
    ),
    Rule(
        "type, name and town with nothing between them",
        """
        french_house leading_type STREET:(french_name) POSTDIRECTION:(any_direction?)
        TOWN:([name_prefix st unit]? other_word) town_is_due
        """,
        example="[NUMBER: 150] [TYPE: rue] [STREET: Principale] [TOWN: Granby] QC",
        needs="ending_role",
        unless="STREET TOWN town_column",
    ),
    Rule(
        "house, type and name",
        """
        french_house leading_type STREET:(french_name) POSTDIRECTION:(any_direction?)
        (segment_end | after(other_word) before(with_digits))
        """,
        example="[NUMBER: 150] [TYPE: boul] [STREET: Rene-Levesque] [POSTDIRECTION: Ouest]",
        needs="street_type highway",
        unless="STREET",
    ),
]

_UNNUMBERED_FRENCH_STREET = Rule(
    "type and name, with no house",
    """
    segment_start not_before(highway) leading_type STREET:(french_name)
    POSTDIRECTION:(any_direction?) segment_end not_before(any* numeral word+ any_type)
    """,
    example="[TYPE: Chemin] [STREET: du Lac], Magog",
    needs="street_type",
    unless="STREET",
)

_FRENCH_FLOOR = Rule(
    "floor after its French ordinal",
    "PART:(compound_number floor) segment_end",
    example="150 rue Peel, [PART: 2e etage]",
    needs="floor",
)


def _in_standard_form(match: re.Match[str]) -> str:
    """Return a postcode with its space, its letters and digits told apart by their places."""
    characters = re.sub(r"\W", "", match[0])
    letters = characters[::2].translate(DIGITS_TO_LETTERS)
    digits = characters[1::2].translate(LETTERS_TO_DIGITS)
    mended = "".join(letter + digit for letter, digit in zip(letters, digits, strict=True))
    if not re.fullmatch(_POSTCODE, mended):
        return match[0]
    return f"{mended[:3]} {mended[3:]}"


_ADDRESSES = Profile(
    word_file=WORD_FOLDER / "CAN.txt",
    rewrites=_REWRITES,
    postcode_classes={
        "A9A-?9A9": EndingClass.POSTCODE,
        "A9A": EndingClass.OUTWARD,
        "9A9": EndingClass.INWARD,
        r"(?=.*9)A[9A]A-?[9A]{2,4}": EndingClass.NEAR_POSTCODE,
    },
    ending_rules=endings.ending_rules(postcodes.TWO_PART_POSTCODE, [_QUEBEC_AS_PROVINCE]),
    street_terms=_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        _UNIT_BEFORE_DASH,
        _FRENCH_FLOOR,
        *units.FLATS_AND_FLOORS,
        *_STREETS,
        *streets.TOWN_BEFORE_STATE,
        *streets.AMERICAN_SURE_STREETS,
        _UNNUMBERED_FRENCH_STREET,
        *streets.AMERICAN_OTHER_STREETS,
        *places.BUILDINGS,
        places.WHOLE_TOWN,
        *places.PLACES,
    ],
    repair_postcodes=Repairs(
        Repair(
            r"(?!A9A 9A9)[9A]{3}[-. ]{0,3}[9A]{3}",
            "^[A-Z0-9]{3}[-. ]*[A-Z0-9]{3}$",
            _in_standard_form,
            example=("KOK2EO", "K0K 2E0"),
        ),
    ),
)

_PROVINCES = (
    "AB|BC|MB|NB|NL|NS|NU|ON|PE|QC|SK|YT|Alberta|British Columbia|Manitoba|New Brunswick|Nunavut"
    "|Newfoundland(?: and Labrador)?|Nova Scotia|Northwest Territories|Ontario|Qu[eé]bec|Yukon"
    "|Prince Edward Island|Saskatchewan"
)
_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "CAN|Canada",
        Tag.POSTCODE: _POSTCODE,
        Tag.PROVINCE: _PROVINCES,
        Tag.ADDRESS: rf".*\b{_POSTCODE}\b.*",
        Tag.EMAIL: r".*\.ca",
    },
    unmistakable_postcode=_POSTCODE,
    states=_PROVINCES,
)

COUNTRY = Country(
    code="CAN",
    names=("Canada",),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="1",
    presets="GBR",
)
