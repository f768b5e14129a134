"""Switzerland. Its towns and other words are in continental/CHE.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="CH",
    word_files=("italian", "french", "german", "CHE"),
    street_rules=styles.FLAT_AFTER_SLASH,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Switzerland|Schweiz",
        Tag.POSTCODE: r"(?:CH-)?\d{4}",
        Tag.PHONE: r"(\+|00)41.*|07[5-9]\d{7}",
        # The Swiss never write ß.
        Tag.ADDRESS: r".*(?-i:trasse)\b.*",
        Tag.EMAIL: r".*\.ch",
    },
    languages=(
        languages.ITALIAN,
        languages.FRENCH,
        languages.GERMAN,
    ),
    unmistakable_postcode=r"CH-\d{4}",
)

COUNTRY = Country(
    code="CHE",
    names=("Switzerland", "Schweiz", "Suisse", "Svizzera", "Suiza", "Suíça", "Zwitserland"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="41",
)
