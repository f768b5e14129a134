"""Italy. Its towns and other words are in continental/ITA.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="IT",
    word_files=("italian", "ITA"),
    street_rules=styles.SLASH_IN_NUMBER,
    postcode_spans_towns=True,
    postcode_digits=5,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Italy|Italia",
        Tag.POSTCODE: r"(?:IT?-)?\d{5}",
        Tag.PHONE: r"(\+|00)39.*|3[2-9]\d{8}",
        Tag.EMAIL: r".*\.it",
    },
    languages=(languages.ITALIAN,),
    unmistakable_postcode=r"IT?-\d{5}",
)

COUNTRY = Country(
    code="ITA",
    names=("Italy", "Italia", "Italien", "Italie"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="39",
    postcode_digits=5,
)
