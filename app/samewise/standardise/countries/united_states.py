"""The United States. Its states, their ZIP codes, its cities and other words are in USA.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.block_numbers import BLOCK_NUMBERS
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.postcodes import (
    SPREADSHEET_DECIMAL,
    STATE_BEFORE_POSTCODE,
    Repair,
    Repairs,
    as_digits,
)
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets, units
from samewise.standardise.addresses.rules.terms import AMERICAN_STREET_TERMS
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.country import Clues, Country

_REPAIRS = Repairs(
    # Anything but one dash before the extension.
    Repair(
        r"9{5}(?:|[ +.]|-? ?- ?)9{4}(?<!9-9999)",
        r"^(\d{5})\D*",
        r"\1-",
        example=("60614 2210", "60614-2210"),
    ),
    Repair(r"9{5}-", "-", "", example=("60614-", "60614")),
    # One letter among the first five characters.
    Repair(
        r"(?=9*A9*(?:-9{4})?$)[9A]{5}(?:-9{4})?", "[OIL]", as_digits, example=("6O614", "60614")
    ),
    STATE_BEFORE_POSTCODE,
    SPREADSHEET_DECIMAL,
)
_LOST_ZEROS = Repairs(
    Repair(r"9{4}(?:-9{4})?|9{8}", "^", "0", example=("2139", "02139")),
    Repair(r"9{3}(?:-9{4})?|9{7}", "^", "00", example=("501", "00501")),
)

_ADDRESSES = Profile(
    word_file=WORD_FOLDER / "USA.txt",
    postcode_classes={
        r"9{5}(?:-?9{4,5}|-)?": EndingClass.POSTCODE,
        r"9{4,10}|(?=.{8,12}$)9+[-A]+9+": EndingClass.NEAR_POSTCODE,
        # An ordinal such as 21ST must not be taken for a damaged ZIP code.
        r"9+AA": EndingClass.INWARD,
    },
    ending_rules=endings.ending_rules(postcodes.NUMERIC_POSTCODE, [endings.STATE_AFTER_ANY_TOWN]),
    street_terms=AMERICAN_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        *units.FLATS_AND_FLOORS,
        *streets.TOWN_BEFORE_STATE,
        streets.BLOCK_AND_HOUSE_APART,
        *streets.AMERICAN_STREETS,
        *places.BUILDINGS,
        places.WHOLE_TOWN,
        *places.PLACES,
    ],
    repair_postcodes=_REPAIRS,
    restore_zeros=_LOST_ZEROS,
    longest_postcode=9,
    short_postcode=5,
    modifiers=[BLOCK_NUMBERS],
)

_STATES = (
    "AL|AK|AZ|AR|CA|CO|CT|DE|DC|FL|GA|HI|ID|IL|IN|IA|KS|KY|LA|ME|MD|MA|MI|MN|MS|MO|MT|NE|NV|NH|NJ"
    "|NM|NY|NC|ND|OH|OK|OR|PA|PR|RI|SC|SD|TN|TX|UT|VT|VA|WA|WV|WI|WY"
    "|Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Georgia"
    "|Hawaii|Idaho|Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts"
    "|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New Hampshire|New Jersey"
    "|New Mexico|New York|(?:North|South) (?:Carolina|Dakota)|Ohio|Oklahoma|Oregon|Pennsylvania"
    "|Rhode Island|Tennessee|Texas|Utah|Vermont|(?:West )?Virginia|Washington|Wisconsin|Wyoming"
)
_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: r"U\.?S\.?(?:A\.?)?|United States(?: of America)?",
        Tag.POSTCODE: r"\d{5}(-?\d{4})?",
        Tag.PROVINCE: _STATES,
        Tag.PHONE: r"(\+?1)?[2-9]\d\d[2-9]\d{6}",
        Tag.ADDRESS: rf".*\b({_STATES})\W+\d{{5}}(-\d{{4}})?\b\D*",
    },
    unmistakable_postcode=r"\d{5}-\d{4}",
    states=_STATES,
)

COUNTRY = Country(
    code="USA",
    names=("United States", "America", "US of A"),
    address_abbreviations=("USA",),
    territories=("ASM", "GUM", "MNP", "PRI", "VIR"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    day_first=False,
    calling_code="1",
    postcode_digits=5,
    presets="USA",
)
