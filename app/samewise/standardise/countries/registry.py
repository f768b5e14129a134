"""The countries that have a module, and the facts for any country's code."""

from __future__ import annotations

from samewise.standardise.countries import (
    australia,
    austria,
    belgium,
    brazil,
    canada,
    elsewhere,
    france,
    germany,
    ireland,
    italy,
    mexico,
    netherlands,
    new_zealand,
    portugal,
    spain,
    switzerland,
    united_kingdom,
    united_states,
)
from samewise.standardise.countries.country import Country
from samewise.standardise.countries.elsewhere import AnyProfile

# Where the clues in a file suit several countries equally, the earliest of them is guessed.
COUNTRIES = [
    united_kingdom.COUNTRY,
    united_states.COUNTRY,
    australia.COUNTRY,
    canada.COUNTRY,
    ireland.COUNTRY,
    new_zealand.COUNTRY,
    germany.COUNTRY,
    france.COUNTRY,
    spain.COUNTRY,
    italy.COUNTRY,
    netherlands.COUNTRY,
    austria.COUNTRY,
    belgium.COUNTRY,
    switzerland.COUNTRY,
    portugal.COUNTRY,
    brazil.COUNTRY,
    mexico.COUNTRY,
]

# The country of records that state none and give no clue.
DEFAULT_COUNTRY = united_kingdom.COUNTRY.code
# Australia's presets take a postcode as one piece, which is safe in any country.
_GENERAL_PRESETS = australia.COUNTRY.code


def find_country(code: str | None) -> Country | None:
    """Return the country with this alpha-3 code, or None if it has no module."""
    for country in COUNTRIES:
        if country.code == code:
            return country
    return None


def address_profile(code: str) -> AnyProfile:
    """Return the profile by which addresses are read in the country or territory."""
    country = _country_or_parent(code)
    return country.addresses if country else elsewhere.address_profile(code)


def day_first_in(code: str) -> bool:
    """Return whether the country or territory writes the day before the month."""
    country = _country_or_parent(code)
    return country.day_first if country else code not in elsewhere.MONTH_FIRST_COUNTRIES


def preset_country(code: str | None) -> str:
    """Return the code of the country whose preset files serve this one, or the default country."""
    country = _country_or_parent(code or DEFAULT_COUNTRY)
    if country and country.presets:
        return country.presets
    return _GENERAL_PRESETS


def _country_or_parent(code: str) -> Country | None:
    for country in COUNTRIES:
        if code == country.code or code in country.territories:
            return country
    return None
