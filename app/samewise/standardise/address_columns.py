"""Turns address columns into elements, reading each row by the profile of its own country."""

from __future__ import annotations

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn, share_values
from samewise.standardise.addresses.continental.parser import ContinentalParser
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.fields import AddressFields
from samewise.standardise.addresses.modifiers import AddressColumns
from samewise.standardise.addresses.parser import AddressParser
from samewise.standardise.addresses.unspaced.parser import (
    UnspacedParser,
    UnspacedProfile,
    in_own_script,
    with_block_numbers,
)
from samewise.standardise.countries.codes import country_code, names_in_addresses
from samewise.standardise.countries.elsewhere import AnyProfile
from samewise.standardise.countries.recognising import recognise_foreign
from samewise.standardise.countries.registry import address_profile
from samewise.standardise.elements import evaluated
from samewise.standardise.vocabulary import Element, Modifier

_COUNTRY = (Element.COUNTRY, Modifier.DEFAULT)


class _ParsedRows(NamedTuple):
    """Some rows of a table, and the elements that they were parsed into."""

    rows: Ints | slice
    columns: AddressColumns


class ParsedAddresses(NamedTuple):
    """One group's address elements, less those that no row has."""

    columns: AddressColumns
    countries: TextColumn
    """The country that each address names or is plainly in, or a blank if it shows none."""


def parse_addresses(
    fields: AddressFields, countries: TextColumn, is_assumed: Bools, home: str
) -> ParsedAddresses:
    """Return the elements of one group's raw address columns. A row's depend on that row alone.

    `countries` holds each row's alpha-3 code, but an address that ends in another country is read
    as that country's. So is one that is plainly foreign, if its row is only assumed to be at home.
    """
    size = len(countries)
    if not size:
        return ParsedAddresses({}, countries)
    columns = _parse_by_country(fields, countries)

    named = evaluated(columns.get(_COUNTRY, TextColumn.blank(size)))
    found = named.or_else(recognise_foreign(fields, columns, is_assumed & ~named.populated, home))
    if found.is_blank:
        return ParsedAddresses(columns, found)

    found, assumed = share_values([found, countries])
    abroad = np.flatnonzero(found.populated & (found.codes != assumed.codes))
    if not len(abroad):
        return ParsedAddresses(columns, found)

    reparsed = _parse_by_country(_take_rows(fields, abroad), found.take(abroad))
    merged = _merge(size, [_ParsedRows(slice(None), columns), _ParsedRows(abroad, reparsed)])
    if _COUNTRY in merged:
        merged[_COUNTRY] = named.or_else(evaluated(merged[_COUNTRY]))
    return ParsedAddresses(merged, found)


def _parse_by_country(fields: AddressFields, countries: TextColumn) -> AddressColumns:
    """Parse each row by the profile of its country."""
    if (countries.codes == countries.codes[0]).all():
        return _parse(address_profile(countries[0]), fields, len(countries))

    parts = []
    for code in np.flatnonzero(np.bincount(countries.codes)):
        rows = np.flatnonzero(countries.codes == code)
        profile = address_profile(countries[rows[0]])
        parts.append(_ParsedRows(rows, _parse(profile, _take_rows(fields, rows), len(rows))))
    return _merge(len(countries), parts)


def _parse(profile: AnyProfile, fields: AddressFields, size: int) -> AddressColumns:
    if not isinstance(profile, UnspacedProfile):
        return _parser(profile).parse(fields, size)

    # Such a country's addresses are in its own script or in Latin letters, row by row.
    is_own_script = in_own_script(fields, size)
    parts = []
    for rows, script_profile in (
        (np.flatnonzero(is_own_script), profile),
        (np.flatnonzero(~is_own_script), profile.in_latin_letters),
    ):
        if len(rows):
            columns = _parser(script_profile).parse(_take_rows(fields, rows), len(rows))
            parts.append(_ParsedRows(rows, columns))
    return with_block_numbers(_merge(size, parts))


@cache
def _parser(profile: AnyProfile) -> AddressParser | ContinentalParser | UnspacedParser:
    if isinstance(profile, UnspacedProfile):
        return UnspacedParser(profile)
    if isinstance(profile, ContinentalProfile):
        return ContinentalParser(profile, names_in_addresses(), country_code)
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
