"""Spain. Its towns and other words are in continental/ESP.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postcodes import Repair
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="ES",
    word_files=("spanish", "ESP"),
    street_rules=styles.FLOOR_AND_DOOR,
    postcode_repairs=(Repair(r"9{1,2}\.999", r"\.", r"", example=("28.013", "28013")),),
    postcode_spans_towns=True,
    dash_before_flat=True,
    postcode_digits=5,
)

_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Spain|España",
        Tag.POSTCODE: r"[0-5]\d{4}",
        Tag.PHONE: r"(\+|00)34.*|[69]\d{8}",
        Tag.EMAIL: r".*\.es",
    },
    languages=(languages.SPANISH,),
)

COUNTRY = Country(
    code="ESP",
    names=("Spain", "España", "Espanya", "Spanien", "Espagne", "Spagna", "Spanje", "Espanha"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="34",
    postcode_digits=5,
)
