"""Turns address columns into elements, reading each row by the profile of its own country."""

from __future__ import annotations

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn, share_values
from samewise.standardise.addresses.modifiers import AddressColumns
from samewise.standardise.addresses.parser import AddressFields, AddressParser
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.countries.codes import country_code, names_in_addresses
from samewise.standardise.countries.registry import address_profile
from samewise.standardise.elements import evaluated
from samewise.standardise.vocabulary import Element, Modifier

_COUNTRY = (Element.COUNTRY, Modifier.DEFAULT)


class _ParsedRows(NamedTuple):
    """Some rows of a table, and the elements that they were parsed into."""

    rows: Ints | slice
    columns: AddressColumns


def parse_addresses(fields: AddressFields, countries: TextColumn) -> AddressColumns:
    """Return the elements of one group's raw address columns, less those that no row has.

    `countries` holds each row's alpha-3 code, but an address that ends in another country is read
    as that country's. A row's result depends on that row alone.
    """
    if not len(countries):
        return {}
    profiles: list[Profile] = []
    assumed = _number_profiles(countries, profiles)
    columns = _parse_by_profile(fields, assumed, profiles)
    if _COUNTRY not in columns:
        return columns

    named_countries = evaluated(columns[_COUNTRY])
    named = _number_profiles(named_countries, profiles)
    abroad = np.flatnonzero(named_countries.populated & (named != assumed))
    if not len(abroad):
        return columns

    reparsed = _parse_by_profile(_take_rows(fields, abroad), named.take(abroad), profiles)
    parts = [_ParsedRows(slice(None), columns), _ParsedRows(abroad, reparsed)]
    return _merge(len(countries), parts) | {_COUNTRY: named_countries}


def _number_profiles(countries: TextColumn, profiles: list[Profile]) -> Ints:
    """Return the index of each row's profile in `profiles`, to which any new profile is added."""
    indexes = []
    for code in countries.values.to_pylist():
        profile = address_profile(code)
        if profile not in profiles:
            profiles.append(profile)
        indexes.append(profiles.index(profile))
    return np.array(indexes, np.int16).take(countries.codes)


def _parse_by_profile(
    fields: AddressFields, indexes: Ints, profiles: list[Profile]
) -> AddressColumns:
    """Parse each row by the profile at its index."""
    if indexes.min() == indexes.max():
        return _parser(profiles[indexes[0]]).parse(fields, len(indexes))
    parts = []
    for index in np.unique(indexes):
        rows = np.flatnonzero(indexes == index)
        columns = _parser(profiles[index]).parse(_take_rows(fields, rows), len(rows))
        parts.append(_ParsedRows(rows, columns))
    return _merge(len(indexes), parts)


@cache
def _parser(profile: Profile) -> AddressParser:
    return AddressParser(profile, names_in_addresses(), country_code)


def _take_rows(fields: AddressFields, rows: Ints) -> AddressFields:
    return {tag: [column.take(rows) for column in columns] for tag, columns in fields.items()}


def _merge(size: int, parts: list[_ParsedRows]) -> AddressColumns:
    """Return whole columns that hold each part at its rows. A later part replaces an earlier."""
    merged: AddressColumns = {}
    for part in parts:
        for name in part.columns:
            merged[name] = partial(_merge_column, size, parts, name)
    return merged


def _merge_column(
    size: int, parts: list[_ParsedRows], name: tuple[Element, Modifier]
) -> TextColumn:
    pieces = share_values([evaluated(part.columns[name]) for part in parts if name in part.columns])
    remaining = iter(pieces)
    codes = np.zeros(size, np.int32)
    for part in parts:
        if name in part.columns:
            codes[part.rows] = next(remaining).codes
        else:
            codes[part.rows] = 0
    return TextColumn(codes, pieces[0].values)
