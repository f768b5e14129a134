"""Portugal. Its towns and other words are in continental/PRT.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postcodes import Repair
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="PT",
    word_files=("portuguese", "PRT"),
    street_rules=styles.FLOOR_AND_DOOR,
    postcode_repairs=(
        Repair(r"9999\W*999", r"^(\d{4})\W*", r"\1-", example=("1000 001", "1000-001")),
    ),
    dash_before_flat=True,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Portugal|Portogallo",
        Tag.POSTCODE: r"\d{4}-\d{3}",
        Tag.PHONE: r"(\+|00)351.*|9[1236]\d{7}",
        Tag.EMAIL: r".*\.pt",
    },
    languages=(languages.PORTUGUESE,),
    unmistakable_postcode=r"\d{4}-\d{3}",
)

COUNTRY = Country(
    code="PRT",
    names=("Portugal", "Portogallo"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="351",
)
