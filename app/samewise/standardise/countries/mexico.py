"""Mexico. Its towns and other words are in continental/MEX.txt."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental import styles
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.countries import languages
from samewise.standardise.countries.country import Clues, Country

_ADDRESSES = ContinentalProfile(
    alpha2="MX",
    word_files=("spanish", "MEX"),
    street_rules=styles.WITH_DISTRICTS,
    dash_before_flat=True,
    postcode_digits=5,
)

_STATES = (
    "CDMX|(Ciudad|Estado) de M[eé]xico|Jalisco|Nuevo Le[oó]n|Puebla|Guanajuato|Veracruz|Yucat[aá]n"
    "|Quer[eé]taro|Chihuahua|Sonora|Sinaloa|Coahuila|Michoac[aá]n|Oaxaca|Baja California|Tamaulipas"
)
_CLUES = Clues(
    by_tag={
        Tag.COUNTRY: "Mexico|México",
        Tag.POSTCODE: r"\d{5}",
        Tag.PHONE: r"(\+|00)52.*",
        Tag.PROVINCE: _STATES,
        Tag.ADDRESS: r"(.*\W)?(Colonia|Col\.|Fracc\.?) .*|.*\bCDMX\b.*",
        Tag.EMAIL: r".*\.mx",
    },
    languages=(languages.SPANISH, languages.MEXICAN),
)

COUNTRY = Country(
    code="MEX",
    names=("Mexico", "México", "Mexiko", "Mexique", "Estados Unidos Mexicanos"),
    addresses=_ADDRESSES,
    clues=_CLUES,
    calling_code="52",
    postcode_digits=5,
)
