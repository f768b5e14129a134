"""Germany. Its towns and other words are in continental/DEU.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="DE",
    word_files=("german", "DEU"),
    street_rules=styles.SLASH_IN_NUMBER,
    postcode_spans_towns=True,
    postcode_digits=5,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Germany|Deutschland",
        Tag.POSTCODE: r"(?:DE?-)?\d{5}",
        Tag.PHONE: r"(\+|00)49.*|01[5-7]\d{8,9}",
        Tag.EMAIL: r".*\.de",
    },
    languages=(languages.GERMAN,),
    unmistakable_postcode=r"DE?-\d{5}",
)

COUNTRY = Country(
    code="DEU",
    names=(
        "Germany",
        "Deutschland",
        "Allemagne",
        "Alemania",
        "Germania",
        "Duitsland",
        "Alemanha",
        "BRD",
    ),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="49",
    postcode_digits=5,
)
