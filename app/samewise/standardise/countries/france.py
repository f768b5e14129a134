"""France. Its towns and other words are in continental/FRA.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postcodes import Repair
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="FR",
    word_files=("french", "FRA"),
    street_rules=styles.NUMBER_FIRST,
    postcode_repairs=(Repair(r"99 999", r" ", r"", example=("44 000", "44000")),),
    postcode_spans_towns=True,
    postcode_digits=5,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "France|Frankreich",
        Tag.POSTCODE: r"(?:FR?-)?\d{5}",
        Tag.PHONE: r"(\+|00)33.*|0[1-9]\d{8}",
        Tag.EMAIL: r".*\.fr",
    },
    languages=(languages.FRENCH,),
    unmistakable_postcode=r"FR?-\d{5}",
)

COUNTRY = Country(
    code="FRA",
    names=("France", "Frankreich", "Francia", "Frankrijk", "França"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="33",
    phone_without_zero=r"^[1-9]\d{8}$",
    postcode_digits=5,
)
