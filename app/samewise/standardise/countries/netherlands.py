"""The Netherlands. Its towns and other words are in continental/NLD.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postcodes import Repair
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="NL",
    word_files=("dutch", "NLD"),
    street_rules=styles.FLAT_AFTER_SLASH,
    postcode_repairs=(Repair(r"9999-?AA", r"^(....)-?", r"\1 ", example=("1015CJ", "1015 CJ")),),
    dash_before_flat=True,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Netherlands|Nederland",
        Tag.POSTCODE: r"\d{4} ?[A-Z]{2}",
        Tag.PHONE: r"(\+|00)31.*|06\d{8}",
        Tag.EMAIL: r".*\.nl",
    },
    languages=(languages.DUTCH,),
    unmistakable_postcode=r"[1-9]\d{3} [A-Z]{2}",
)

COUNTRY = Country(
    code="NLD",
    names=(
        "Netherlands",
        "Nederland",
        "Holland",
        "Niederlande",
        "Pays-Bas",
        "Países Bajos",
        "Paesi Bassi",
    ),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="31",
    phone_without_zero=r"^[1-7]\d{8}$",
)
