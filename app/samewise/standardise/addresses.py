"""Address columns to address elements, each row by the profile of its country."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from samewise.arrays import Ints
from samewise.columns import TextColumn
from samewise.standardise.address_parser import AddressParser, Columns, Fields
from samewise.standardise.address_profiles import GENERIC, PROFILES, Profile
from samewise.standardise.elements import LazyColumn

_ALL_PROFILES = [GENERIC, *PROFILES.values()]
_PLACE_OF_PROFILE = {code: place for place, code in enumerate(PROFILES, 1)}


def parse_addresses(fields: Fields, countries: TextColumn) -> Columns:
    """The elements of one group's raw address columns, less those that no row has.

    `countries` holds each row's alpha-3 code. A row's result depends on that row alone.
    """
    if not len(countries):
        return {}
    profiles = np.array([_PLACE_OF_PROFILE.get(code, 0) for code in countries.values.to_pylist()], np.int8)
    profiles = profiles.take(countries.codes)
    if profiles.min() == profiles.max():
        return _parser(_ALL_PROFILES[profiles[0]]).parse(fields, len(countries))

    parts = []
    for place in np.unique(profiles):
        rows = np.flatnonzero(profiles == place)
        taken = {tag: [column.take(rows) for column in columns] for tag, columns in fields.items()}
        parts.append((rows, _parser(_ALL_PROFILES[place]).parse(taken, len(rows))))
    names = dict.fromkeys(name for _, columns in parts for name in columns)
    return {
        name: partial(
            _interleave, len(countries), [(rows, columns[name]) for rows, columns in parts if name in columns]
        )
        for name in names
    }


@cache
def _parser(profile: Profile) -> AddressParser:
    return AddressParser(profile)


def _interleave(size: int, parts: list[tuple[Ints, LazyColumn]]) -> TextColumn:
    joined = TextColumn.concat([column if isinstance(column, TextColumn) else column() for _, column in parts])
    codes = np.zeros(size, np.int32)
    codes[np.concatenate([rows for rows, _ in parts])] = joined.codes
    return TextColumn(codes, joined.values)
