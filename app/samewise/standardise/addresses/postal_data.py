"""Each country's postcode pattern, regions and order of parts, from google-i18n-address."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from samewise.standardise.folding import fold_text

# This pattern matches no text at all.
NO_POSTCODE = r"[^\s\S]"
_FIELDS_WITH_NAMES = ("lname", "name", "key")


class Region(NamedTuple):
    """A state, province or prefecture."""

    names: tuple[str, ...]
    """Its names and its postal code, folded and without stops. The usual name is first."""
    postcode_start: str
    """A regular expression for how its postcodes start, or "" if that is not known."""


class PostalData(NamedTuple):
    """What the library knows of one country."""

    postcode: str
    """A regular expression for a whole postcode."""
    example_postcodes: tuple[str, ...]
    postcode_before_town: bool
    regions: tuple[Region, ...]

    def region_of(self, postcode: str) -> Region | None:
        """Return the region that a postcode lies in, or None if it may lie in none or several."""
        regions = [
            region
            for region in self.regions
            if region.postcode_start and re.match(region.postcode_start, postcode)
        ]
        return regions[0] if len(regions) == 1 else None


@cache
def postal_data(alpha2: str) -> PostalData:
    """Return the data for the country with this two-letter code. Only its own file is read."""
    from i18naddress import load_validation_data

    try:
        records = load_validation_data(alpha2)
    except ValueError:
        return PostalData(NO_POSTCODE, example_postcodes=(), postcode_before_town=False, regions=())

    country = records[alpha2]
    keys = filter(None, country.get("sub_keys", "").split("~"))
    regions = tuple(_region(records, f"{alpha2}/{key}") for key in keys)
    # In a layout, %Z stands for the postcode and %C for the town.
    postcode_before_town = re.search("%Z.*%C", country.get("fmt", "")) is not None
    examples = tuple(filter(None, country.get("zipex", "").split(",")))
    return PostalData(country.get("zip", NO_POSTCODE), examples, postcode_before_town, regions)


def _region(records: dict[str, dict[str, str]], path: str) -> Region:
    """Return the region at a path such as ES/B, with its names in all the country's languages."""
    translations = [record for key, record in records.items() if key.partition("--")[0] == path]
    translations.sort(key=lambda record: "--" in record["id"])

    names = []
    for record in translations:
        names += [record[field] for field in _FIELDS_WITH_NAMES if field in record]
    plain_names = [" ".join(re.split("[ -]+", fold_text(name).replace(".", ""))) for name in names]
    return Region(tuple(dict.fromkeys(plain_names)), translations[0].get("zip", ""))
