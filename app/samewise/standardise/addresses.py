"""Address columns to address elements, each row by the profile of its country."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from samewise.arrays import Ints
from samewise.columns import TextColumn, share_values
from samewise.standardise.address_parser import AddressParser, Columns, Fields
from samewise.standardise.address_profiles import GENERIC, PROFILES, Profile
from samewise.standardise.elements import LazyColumn
from samewise.standardise.vocabulary import Element, Modifier

_DISTINCT_PROFILES = [GENERIC, *dict.fromkeys(PROFILES.values())]
_PLACE_OF_PROFILE = {code: _DISTINCT_PROFILES.index(profile) for code, profile in PROFILES.items()}


def parse_addresses(fields: Fields, countries: TextColumn) -> Columns:
    """The elements of one group's raw address columns, less those that no row has.

    `countries` holds each row's alpha-3 code; an address that ends in another country is read as that country's. A
    row's result depends on that row alone.
    """
    if not len(countries):
        return {}
    profiles = _profiles(countries)
    columns = _parse(fields, profiles)
    if (Element.COUNTRY, Modifier.DEFAULT) not in columns:
        return columns
    named = _worked_out(columns[Element.COUNTRY, Modifier.DEFAULT])
    abroad = np.flatnonzero(named.populated & (_profiles(named) != profiles))
    if not len(abroad):
        return columns
    again = _parse(_take(fields, abroad), _profiles(named).take(abroad))
    merged = _merge(len(countries), [(slice(None), columns), (abroad, again)])
    return merged | {(Element.COUNTRY, Modifier.DEFAULT): named}


def _profiles(countries: TextColumn) -> Ints:
    places = [_PLACE_OF_PROFILE.get(code, 0) for code in countries.values.to_pylist()]
    return np.array(places, np.int8).take(countries.codes)


def _parse(fields: Fields, profiles: Ints) -> Columns:
    if profiles.min() == profiles.max():
        return _parser(_DISTINCT_PROFILES[profiles[0]]).parse(fields, len(profiles))
    groups = [np.flatnonzero(profiles == place) for place in np.unique(profiles)]
    return _merge(len(profiles), [(rows, _parse(_take(fields, rows), profiles.take(rows))) for rows in groups])


@cache
def _parser(profile: Profile) -> AddressParser:
    return AddressParser(profile)


def _take(fields: Fields, rows: Ints) -> Fields:
    return {tag: [column.take(rows) for column in columns] for tag, columns in fields.items()}


def _merge(size: int, parts: list[tuple[Ints | slice, Columns]]) -> Columns:
    """Each part's columns at its rows. A later part replaces an earlier."""
    names = dict.fromkeys(name for _, columns in parts for name in columns)
    return {name: partial(_place, size, [(rows, columns.get(name)) for rows, columns in parts]) for name in names}


def _place(size: int, parts: list[tuple[Ints | slice, LazyColumn | None]]) -> TextColumn:
    shared = iter(share_values([_worked_out(column) for _, column in parts if column is not None]))
    codes = np.zeros(size, np.int32)
    for rows, column in parts:
        if column is None:
            codes[rows] = 0
        else:
            placed = next(shared)
            codes[rows] = placed.codes
    return TextColumn(codes, placed.values)


def _worked_out(column: LazyColumn) -> TextColumn:
    return column if isinstance(column, TextColumn) else column()
