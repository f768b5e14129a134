"""Australia. Its states, their postcodes, its cities and other words are in AUS.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.postcodes import FOUR_DIGIT_REPAIRS, FOUR_DIGITS_WITH_ZERO
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets, units
from samewise.standardise.addresses.rules.terms import BRITISH_STREET_TERMS
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = Profile(
    word_file=WORD_FOLDER / "AUS.txt",
    postcode_classes={r"9{4}": EndingClass.POSTCODE, r"9{3,5}": EndingClass.NEAR_POSTCODE},
    ending_rules=endings.ending_rules(postcodes.NUMERIC_POSTCODE),
    street_terms=BRITISH_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        units.UNIT_BEFORE_SLASH,
        *units.FLATS_AND_FLOORS,
        *streets.TOWN_BEFORE_STATE,
        *streets.BRITISH_STREETS,
        *places.BUILDINGS,
        places.WHOLE_TOWN,
        *places.PLACES,
    ],
    repair_postcodes=FOUR_DIGIT_REPAIRS,
    restore_zeros=FOUR_DIGITS_WITH_ZERO,
)

_STATES = (
    "NSW|VIC|QLD|SA|WA|TAS|NT|ACT|New South Wales|Victoria|Queensland|(?:South|Western) Australia"
    "|Tasmania|Northern Territory|Australian Capital Territory"
)
_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "AUS?|Australia",
        Tag.POSTCODE: r"\d{4}",
        Tag.PROVINCE: _STATES,
        Tag.PHONE: r"\+?61\d{9,10}|0[23478]\d{8}",
        Tag.ADDRESS: rf".*\b({_STATES})\W+\d{{4}}\b\D*",
        Tag.EMAIL: r".*\.au",
    },
    states=_STATES,
)

COUNTRY = Country(
    code="AUS",
    names=("Australia", "Aust", "Commonwealth of Australia"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="61",
    phone_without_zero=r"^[23478]\d{8}$",
    postcode_digits=4,
    presets="AUS",
)
