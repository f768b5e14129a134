"""New Zealand. Its regions, cities and other words are in NZL.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.corrections import join_flat_letters_to_numbers
from samewise.standardise.addresses.grammar import Rule
from samewise.standardise.addresses.postcodes import FOUR_DIGIT_REPAIRS, FOUR_DIGITS_WITH_ZERO
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets, units
from samewise.standardise.addresses.rules.terms import BRITISH_STREET_TERMS
from samewise.standardise.addresses.splitting import Rewrite
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.country import Clues, Country

_REWRITES = [
    # Before a small number, RD is a rural delivery round and not a road.
    Rewrite(
        r"\b(?:R\.? ?D\.?|RURAL DELIVERY) ?(?:NO\.? ?|# ?)?(\d\d?[A-Z]?)\b",
        r", RURAL DELIVERY \1 ,",
        example=("SMITH RD R.D.2 GORE", "SMITH RD , RURAL DELIVERY 2 , GORE"),
    ),
    # The number of a box is often written in two groups.
    Rewrite(
        r"\b(BOX|BAG) (\d{1,3})[ -]+(\d{3})\b", r"\1 \2\3", example=("BOX 12-345", "BOX 12345")
    ),
    Rewrite(r"\bS\.? ?H\.? ?(\d)", r"SH \1", example=("S.H.1", "SH 1")),
]

_CITY_AFTER_POSTCODE = Rule(
    "postcode before the city",
    "[comma word] POSTCODE:(postcode) comma? known_town rest_of_name* no_free_token_left",
    example="17 Rimu Street, Riccarton [POSTCODE: 8041], Christchurch",
    needs="postcode",
    unless="POSTCODE",
)

_ADDRESSES = Profile(
    word_file=WORD_FOLDER / "NZL.txt",
    rewrites=_REWRITES,
    postcode_classes={r"9{4}": EndingClass.POSTCODE, r"9{3,5}": EndingClass.NEAR_POSTCODE},
    ending_rules=[
        *endings.ending_rules([*postcodes.NUMERIC_POSTCODE, _CITY_AFTER_POSTCODE]),
        endings.TOWN_AFTER_DIRECTION,
    ],
    street_terms=BRITISH_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        units.UNIT_BEFORE_SLASH,
        *units.FLATS_AND_FLOORS,
        *streets.NUMBERED_HIGHWAYS,
        *streets.BRITISH_STREETS,
        *places.BUILDINGS,
        *places.PLACES,
    ],
    repair_postcodes=FOUR_DIGIT_REPAIRS,
    restore_zeros=FOUR_DIGITS_WITH_ZERO,
    corrections=[join_flat_letters_to_numbers],
)

# Other countries have a Hamilton, a Hastings and a Nelson too.
_CITIES = (
    "Auckland|Christchurch|Wellington|Dunedin|Tauranga|(?:Lower|Upper) Hutt|Porirua|Napier|Rotorua"
    "|Palmerston North|New Plymouth|Wh?anganui|Whang[aā]rei|Invercargill|Gisborne|Timaru|Taup[oō]"
)
_REGIONS = (
    "Northland|Auckland|Waikato|Bay of Plenty|Hawke'?s Bay|Taranaki|Manawat[uū].*|Wellington"
    "|Marlborough|Canterbury|Otago|Southland"
)
_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "NZL?|New Zealand|Aotearoa",
        Tag.POSTCODE: r"\d{4}",
        Tag.PROVINCE: _REGIONS,
        Tag.PHONE: r"(\+|00)64.*|0[34679]\d{7}|02[12]\d{6}",
        Tag.ADDRESS: rf"{_CITIES}|.*\b({_CITIES})\W+\d{{4}}\b\D*",
        Tag.EMAIL: r".*\.nz",
    },
    counties=_REGIONS,
)

COUNTRY = Country(
    code="NZL",
    names=("New Zealand", "Aotearoa"),
    address_abbreviations=("NZ",),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="64",
    phone_without_zero=r"^(?:[34679]\d{7}|2\d{7,9})$",
    postcode_digits=4,
    presets="AUS",
)
