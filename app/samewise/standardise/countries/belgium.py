"""Belgium. Its towns and other words are in continental/BEL.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="BE",
    word_files=("german", "french", "dutch", "BEL"),
    street_rules=styles.FLAT_AFTER_SLASH,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Belgium|Belgique",
        Tag.POSTCODE: r"(?:BE?-)?\d{4}",
        Tag.PHONE: r"(\+|00)32.*|04[5-9]\d{7}",
        Tag.EMAIL: r".*\.be",
    },
    languages=(languages.FRENCH, languages.DUTCH, languages.GERMAN),
    unmistakable_postcode=r"BE?-\d{4}",
)

COUNTRY = Country(
    code="BEL",
    names=("Belgium", "Belgique", "België", "Belgien", "Bélgica", "Belgio"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="32",
)
