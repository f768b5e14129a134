"""Gathers a continental country's words, from its word files and from the postal library."""

from __future__ import annotations

from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postal_data import postal_data
from samewise.standardise.addresses.word_lists import WORD_FOLDER, WordLists

_FOLDER = WORD_FOLDER / "continental"
# The library's keys for these countries' provinces are not written in addresses.
_WITHOUT_PROVINCE_CODES = ("ES",)
_LONGEST_CODE = 2


def city_names(profile: ContinentalProfile) -> list[str]:
    """Return the names of the country's larger towns. This does not load the postal library."""
    return WordLists(_FOLDER / f"{profile.word_files[-1]}.txt", shared_files=()).words("cities")


def word_lists(profile: ContinentalProfile) -> WordLists:
    """Return the profile's lists. The library's regions are added to the list "provinces"."""
    provinces = []
    for region in postal_data(profile.alpha2).regions:
        names = list(region.names)
        if profile.alpha2 in _WITHOUT_PROVINCE_CODES:
            names = [name for name in names if len(name) > _LONGEST_CODE]
        provinces.append(names)

    files = [_FOLDER / f"{name}.txt" for name in ("common", *profile.word_files)]
    return WordLists(files[-1], provinces, shared_files=files[:-1])
