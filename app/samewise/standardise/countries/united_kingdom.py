"""The United Kingdom. Its counties, post towns and other words are in GBR.txt."""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa

from samewise.core.tags import Tag
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.corrections import join_flat_letters_to_numbers
from samewise.standardise.addresses.postcodes import (
    DIGITS_TO_LETTERS,
    LETTERS_TO_DIGITS,
    Repair,
    Repairs,
    as_digits,
)
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets, units
from samewise.standardise.addresses.rules.terms import BRITISH_STREET_TERMS
from samewise.standardise.addresses.tenements import standardise_tenement_flats
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.country import Clues, Country
from samewise.standardise.texts import bytes_of, each_distinct, rewrite

# The shapes of a postcode's two parts, with 9 for a digit and A for a letter.
OUTWARD_SHAPE = "AA?9[9A]?"
INWARD_SHAPE = "9AA"
_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? *\d[A-Z]{2}"

_WITH_LOOKALIKES = r"^([A-Z58][A-Z]?|[A-Z]0(?=\d))(\d[A-Z\d]?) ?([\dOILSB])([A-Z58]{2})$"


def _without_lookalikes(match: re.Match[str]) -> str:
    """Return a postcode in which each character's position has told an O from a 0, and so on."""
    area, district, sector, unit = match.groups()
    outward = area.translate(DIGITS_TO_LETTERS) + district
    inward = sector.translate(LETTERS_TO_DIGITS) + unit.translate(DIGITS_TO_LETTERS)
    return f"{outward} {inward}"


REPAIRS = Repairs(
    # Anything but one space between the parts.
    Repair(
        rf"{OUTWARD_SHAPE}(?:[-.,/]? ?|- | - )9AA(?<! 9AA)|{OUTWARD_SHAPE}[-.,/ ]{{2,}}9AA",
        r"^([A-Z0-9]+)\W*(\d..)$",
        r"\1 \2",
        example=("NG1-1AS", "NG1 1AS"),
    ),
    Repair(rf"{OUTWARD_SHAPE} 9 AA", r" (..)$", r"\1", example=("NG1 1 AS", "NG1 1AS")),
    # About the right length, but with a letter or a digit out of place.
    Repair(
        rf"(?!{OUTWARD_SHAPE} 9AA)(?=.*9)[9A]{{2,4}} ?[9A]{{3}}",
        _WITH_LOOKALIKES,
        _without_lookalikes,
        example=("NG1 IA5", "NG1 1AS"),
    ),
)


def _repair_postcodes(texts: pa.StringArray) -> pa.StringArray:
    """Apply the repairs, then mend the outward codes that have a right shape but cannot be."""
    postcodes = REPAIRS(texts)
    offsets, data = bytes_of(postcodes)
    rows = np.flatnonzero(offsets[1:] - offsets[:-1] >= len("Y01 1AA"))
    second = data[offsets[rows] + 1]
    last_of_outward = data[offsets[1:][rows] - len("O 1AA")]

    is_suspect = np.zeros(len(postcodes), bool)
    ends_in_lookalike = (last_of_outward == ord("O")) | (last_of_outward == ord("I"))
    is_suspect[rows] = (second == ord("0")) | ends_in_lookalike
    return rewrite(postcodes, is_suspect, each_distinct(_repair_outward_code))


def _repair_outward_code(postcode: str) -> str:
    """Return Y01 as YO1 and LS1O as LS10: no district starts with a 0, or ends in an O or an I."""
    postcode = re.sub(r"(?<=^[A-Z])0(?=\d)", "O", postcode)
    return re.sub(r"(?<=[A-Z]\d)[OI](?= \d)|(?<=^[A-Z]{2})[OI](?= \d)", as_digits, postcode)


_ADDRESSES = Profile(
    word_file=WORD_FOLDER / "GBR.txt",
    postcode_classes={
        f"{OUTWARD_SHAPE}-?{INWARD_SHAPE}": EndingClass.POSTCODE,
        OUTWARD_SHAPE: EndingClass.OUTWARD,
        INWARD_SHAPE: EndingClass.INWARD,
        # Five to eight characters, with a digit and two letters among them.
        r"(?=.*9)(?=.*A.*A)[9A]{5,8}": EndingClass.NEAR_POSTCODE,
    },
    ending_rules=[*endings.ending_rules(postcodes.TWO_PART_POSTCODE), endings.TOWN_AFTER_DIRECTION],
    street_terms=BRITISH_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        units.FLAT_OF_COURT,
        *units.FLATS_AND_FLOORS,
        *units.TENEMENT_FLATS,
        *units.NUMBERED_FLATS,
        *streets.BRITISH_STREETS,
        *places.BUILDINGS,
        places.TOWN_BETWEEN_COMMAS,
        *places.PLACES,
    ],
    repair_postcodes=_repair_postcodes,
    provinces_are_counties=True,
    corrections=[join_flat_letters_to_numbers, standardise_tenement_flats],
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: (
            r"GBR?|U\.?K\.?|United Kingdom|Great Britain|England|Scotland|Wales|Northern Ireland"
        ),
        Tag.POSTCODE: _POSTCODE,
        # New Hampshire is in America.
        Tag.PROVINCE: r"(?!new ).*shire|kent|essex|surrey|devon|greater london",
        Tag.PHONE: r"(\+|00)44.*|0[1237]\d{9}",
        Tag.ADDRESS: rf".*\b{_POSTCODE}\b.*",
        Tag.EMAIL: r".*\.uk",
    },
    unmistakable_postcode=_POSTCODE,
    counties=(
        r".*shire|county .+|greater .+|(east|west) (sussex|midlands)"
        r"|kent|essex|surrey|devon|norfolk"
    ),
)

COUNTRY = Country(
    code="GBR",
    names=(
        "United Kingdom",
        "UK",
        "Great Britain",
        "Britain",
        "England",
        "Scotland",
        "Wales",
        "Cymru",
        "Northern Ireland",
        "N Ireland",
    ),
    territories=("GGY", "IMN", "JEY"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="44",
    phone_without_zero=r"^[12378]\d{9}$",
    presets="GBR",
)
