"""What is known of the countries that have no module. A country's own module overrules this."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TypeAlias

import iso3166
import pyarrow as pa

from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postal_data import PostalData, postal_data
from samewise.standardise.addresses.postcodes import SPREADSHEET_DECIMAL, Repairs
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets, units
from samewise.standardise.addresses.rules.terms import AMERICAN_STREET_TERMS
from samewise.standardise.addresses.splitting import Rewrite
from samewise.standardise.addresses.unspaced import readers
from samewise.standardise.addresses.unspaced.parser import UnspacedProfile
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.united_kingdom import INWARD_SHAPE, OUTWARD_SHAPE
from samewise.standardise.tokens import shapes

AnyProfile: TypeAlias = Profile | ContinentalProfile | UnspacedProfile

_POSTCODE_SHAPES = (
    "9{4,7}",
    "9{2,5}-9{3,4}",
    OUTWARD_SHAPE + INWARD_SHAPE,
)

# This reads an address in the English way, with the postcodes and regions of no one country.
ADDRESSES = Profile(
    word_file=WORD_FOLDER / "generic.txt",
    postcode_classes={
        "|".join(_POSTCODE_SHAPES): EndingClass.POSTCODE,
        OUTWARD_SHAPE: EndingClass.OUTWARD,
        INWARD_SHAPE: EndingClass.INWARD,
        "999": EndingClass.NEAR_POSTCODE,
    },
    ending_rules=endings.ending_rules(postcodes.ANY_POSTCODE, [endings.STATE_AFTER_ANY_TOWN]),
    street_terms=AMERICAN_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        *units.FLATS_AND_FLOORS,
        *streets.AMERICAN_SURE_STREETS,
        streets.NUMBER_AFTER_STREET,
        *streets.AMERICAN_OTHER_STREETS,
        *places.BUILDINGS,
        places.WHOLE_TOWN,
        *places.PLACES,
    ],
    repair_postcodes=Repairs(SPREADSHEET_DECIMAL),
)

# The countries that write as some continental ones do: their codes, words and street rules.
_CONTINENTAL_FAMILIES = (
    ("LIE", "german", styles.FLAT_AFTER_SLASH),
    (
        "LUX MCO GLP GUF MTQ MYT NCL PYF REU MAR DZA TUN SEN CIV CMR MDG HTI",
        "french",
        styles.NUMBER_FIRST,
    ),
    ("SUR ABW CUW", "dutch", styles.FLAT_AFTER_SLASH),
    ("AND ARG", "spanish", styles.FLOOR_AND_DOOR),
    (
        "BOL CHL COL CRI CUB DOM ECU GTM HND NIC PAN PER PRY SLV URY VEN",
        "spanish",
        styles.WITH_DISTRICTS,
    ),
    ("SMR VAT", "italian", styles.SLASH_IN_NUMBER),
    ("AGO CPV MOZ", "portuguese", styles.FLOOR_AND_DOOR),
    ("DNK FRO GRL", "northern", styles.FLOOR_AND_DOOR),
    ("FIN ISL NOR SWE", "northern", styles.FLAT_AFTER_SLASH),
    ("CZE SVK", "eastern", styles.SLASH_IN_NUMBER),
    (
        "BGR BIH BLR GRC HRV HUN KAZ MDA MKD MNE POL ROU RUS SRB SVN TUR UKR",
        "eastern",
        styles.FLAT_AFTER_SLASH,
    ),
    ("IDN VNM", "other", styles.WITH_DISTRICTS),
)
_UNSPACED_READERS = {
    "JPN": readers.read_japanese,
    "CHN": readers.read_chinese,
    "HKG": readers.read_chinese,
    "MAC": readers.read_chinese,
    "TWN": readers.read_chinese,
    "KOR": readers.read_korean,
    "THA": readers.read_thai,
}
# What plainly shows one of these countries in a folded address. The first that matches wins.
SIGNS = {
    "THA": "[ก-ฮ]{2}",
    "KOR": "[가-힣]{2}",
    "JPN": (
        r"[ぁ-んァ-ン〒]|丁目|番地|[都府県].*[市区町村].*\d"
        r"|[一-龥]\d+-\d+-\d|[一-龥].* \d{3}-?\d{4}$"
    ),
    "TWN": "[路街巷].*號",
    "CHN": "[省市区].*[路街道].*号",
    "POL": r"(?:^|, ?)(?:UL|AL|ULICA)[. ].*\b\d\d-\d{3}\b",
    "SWE": r"(?:GATAN|VAGEN) \d.*\b\d{3} ?\d\d\b",
    "DNK": r"[A-Z](?:GADE|VEJ) \d.*\b\d{4}\b",
    "NOR": r"[A-Z](?:VEIEN|VEGEN|GATA) \d.*\b\d{4}\b",
    "FIN": r"[A-Z](?:KATU|NTIE|KUJA) \d.*\b\d{5}\b",
    "TUR": r"\b(?:MAH\.|MAHALLESI|CADDESI|SOKAK)",
}
_CHOME = Rewrite(r"(\d)[ -]?CH[OŌō]ME[ -]+(\d)", r"\1-\2", example=("1 CHOME-2-3", "1-2-3"))
_SHORTEST_REGION = 3

MONTH_FIRST_COUNTRIES = frozenset({"PHL", "FSM", "MHL"})


@cache
def address_profile(code: str) -> AnyProfile:
    """Return the profile for a country that has no module, with the postal library's facts."""
    if code not in iso3166.countries_by_alpha3:
        return ADDRESSES
    alpha2 = iso3166.countries_by_alpha3[code].alpha2
    data = postal_data(alpha2)
    if code in _UNSPACED_READERS:
        in_latin_letters = replace(_english_profile(data), rewrites=[_CHOME])
        read = _UNSPACED_READERS[code]
        return UnspacedProfile(alpha2=alpha2, read=read, in_latin_letters=in_latin_letters)

    for codes, word_file, rules in _CONTINENTAL_FAMILIES:
        if code in codes.split():
            return ContinentalProfile(alpha2=alpha2, word_files=(word_file,), street_rules=rules)
    if data.postcode_before_town:
        rules = styles.WITH_DISTRICTS
        return ContinentalProfile(alpha2=alpha2, word_files=("other",), street_rules=rules)
    return _english_profile(data)


def _english_profile(data: PostalData) -> Profile:
    """Return the general profile, with a country's own regions and shapes of postcode."""
    if not data.regions and not data.example_postcodes:
        return ADDRESSES

    postcode_classes = dict(ADDRESSES.postcode_classes)
    example_shapes = shapes(pa.array(data.example_postcodes, pa.string())).values.to_pylist()[1:]
    if example_shapes and not any(" " in shape for shape in example_shapes):
        # The dash in a postcode may be left out.
        pattern = "|".join(example_shapes).replace("-", "-?")
        postcode_classes = {pattern: EndingClass.POSTCODE, "9{3,7}": EndingClass.NEAR_POSTCODE}

    provinces = []
    for region in data.regions:
        names = [name for name in region.names if len(name) >= _SHORTEST_REGION]
        if names:
            provinces.append(names)
    return replace(ADDRESSES, postcode_classes=postcode_classes, more_provinces=provinces)
