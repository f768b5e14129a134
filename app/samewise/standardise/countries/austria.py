"""Austria. Its towns and other words are in continental/AUT.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="AT",
    word_files=("german", "AUT"),
    street_rules=styles.FLAT_AFTER_SLASH,
    postcode_spans_towns=True,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Austria|Österreich",
        Tag.POSTCODE: r"(?:AT?-)?\d{4}",
        Tag.PHONE: r"(\+|00)43.*|06[5-9]\d{7,9}",
        Tag.EMAIL: r".*\.at",
    },
    languages=(languages.GERMAN,),
    unmistakable_postcode=r"AT?-\d{4}",
)

COUNTRY = Country(
    code="AUT",
    names=("Austria", "Österreich", "Oesterreich", "Autriche", "Oostenrijk"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="43",
)
