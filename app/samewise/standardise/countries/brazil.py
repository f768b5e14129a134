"""Brazil. Its towns and other words are in continental/BRA.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postcodes import Repair
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="BR",
    word_files=("portuguese", "BRA"),
    street_rules=styles.WITH_DISTRICTS,
    postcode_repairs=(
        Repair(
            r"99\.?999\W*999", r"^(\d\d)\.?(\d{3})\W*", r"\1\2-", example=("01.310100", "01310-100")
        ),
    ),
    postcode_digits=8,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Brazil|Brasil",
        Tag.POSTCODE: r"\d\d\.?\d{3}-?\d{3}",
        Tag.PHONE: r"(\+|00)55.*|[1-9]{2}9\d{8}",
        Tag.EMAIL: r".*\.br",
    },
    languages=(languages.PORTUGUESE,),
    unmistakable_postcode=r"\d\d\.?\d{3}-\d{3}",
)

COUNTRY = Country(
    code="BRA",
    names=("Brazil", "Brasil", "Brasilien", "Brésil", "Brasile"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="55",
)
