"""Countries by ISO 3166 code, by name and by the other names that people give them."""

from __future__ import annotations

import re
from functools import cache

import iso3166

from samewise.standardise.countries.everyday_names import EVERYDAY_NAMES
from samewise.standardise.countries.registry import COUNTRIES
from samewise.standardise.folding import fold_text


def country_code(text: str) -> str | None:
    """Return the alpha-3 code of the country that the text names by code or name, or None."""
    return _code_of_key().get(_lookup_key(text))


def alpha2(code: str) -> str:
    """Return the alpha-2 code for an alpha-3 code, or "" if there is none."""
    country = iso3166.countries_by_alpha3.get(code)
    return country.alpha2 if country else ""


@cache
def country_names() -> dict[str, str]:
    """Return each alpha-3 code with the country's everyday name, in order of name."""
    shown_names = {code: names[0] for code, names in _all_names().items()}
    return dict(sorted(shown_names.items(), key=lambda item: fold_text(item[1])))


def names_in_addresses() -> list[str]:
    """Return every name by which the end of an address may give its country."""
    found = []
    for names in _all_names().values():
        # No address has an ISO name such as "Korea, Republic of".
        found += [name for name in names if "," not in name]
    for country in COUNTRIES:
        found += country.address_abbreviations
    return found


@cache
def _all_names() -> dict[str, list[str]]:
    """Return each alpha-3 code with the country's everyday names, and then its ISO name."""
    everyday = EVERYDAY_NAMES | {country.code: country.names for country in COUNTRIES}
    return {
        country.alpha3: [*everyday.get(country.alpha3, ()), country.name]
        for country in iso3166.countries
    }


@cache
def _code_of_key() -> dict[str, str]:
    codes = {}
    for code, names in _all_names().items():
        for name in (code, alpha2(code), *names):
            codes[_lookup_key(name)] = code
    return codes


def _lookup_key(text: str) -> str:
    """Return a name without what varies between its spellings: spaces, punctuation, THE and AND."""
    words = re.findall(r"\w+", fold_text(text))
    # Alone, AND is the code of Andorra and ST that of São Tomé.
    if len(words) == 1:
        return words[0]
    kept = [word for word in words if word not in ("THE", "AND")]
    return "".join("SAINT" if word == "ST" else word for word in kept)
