"""Recognises the addresses that are plainly not in the country that was assumed for them.

Each country scores points for what an address has of its own: a street in its language, a postcode
of its form, one of its cities, a phone with its calling code. Another country wins only with enough
points, and with more than the home country has.
So Rue Royale stays in New Orleans.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.continental.words import city_names
from samewise.standardise.addresses.fields import COMMA, AddressFields, join_cells, line_columns
from samewise.standardise.addresses.modifiers import AddressColumns
from samewise.standardise.countries import elsewhere
from samewise.standardise.countries.country import Country
from samewise.standardise.countries.registry import COUNTRIES, find_country
from samewise.standardise.elements import evaluated
from samewise.standardise.folding import fold
from samewise.standardise.texts import to_bools
from samewise.standardise.tokens import by_shape
from samewise.standardise.vocabulary import Element, Modifier

# The points for each kind of evidence.
_SURE_ENDING = 5
_STREET = 3
_LIKELY_ENDING = 2
_BORROWED_STREET = 2
_CITY = 2
_PHONE = 2
_POSTCODE = 1
_POSTCODE_BEFORE_TOWN = 1
_FOREIGN_POSTCODE = 1
_ENOUGH_POINTS = 4

_PLACE_TAGS = (Tag.LOCALITY, Tag.PROVINCE, Tag.POSTCODE)
_DIGITS_AS_ONES = str.maketrans("9", "1")
_ENGLISH_START = r"(?:(?:^|, )\d[\w/-]* [A-Z\d]|\bBOX \d)"
# In APT B2 1ST, the end has the form of a British postcode.
_ENDS_IN_ORDINAL = r"\b(?:1ST|2ND|3RD|\dTH)$"
# Up to this many texts, Python is quicker than Arrow, which compiles a pattern for each call.
_FEW = 16


def recognise_foreign(
    fields: AddressFields, at_home: AddressColumns, is_assumed: Bools, home: str
) -> TextColumn:
    """Return the country of each marked row that is plainly abroad, or else a blank.

    `at_home` holds the elements that the rows gave when they were read as the home country's.
    `fields` may have the records' phones beside their addresses.
    """
    size = len(is_assumed)
    home_country = find_country(home)
    if home_country is None or not is_assumed.any():
        return TextColumn.blank(size)
    rows = np.flatnonzero(is_assumed & ~_plainly_at_home(at_home, home_country, size))
    if not len(rows):
        return TextColumn.blank(size)

    texts = _address_texts(fields, rows)
    has_sign = _found(texts, _any_sign(home))
    if not has_sign.any():
        return TextColumn.blank(size)

    rows = rows[has_sign]
    phones = [column.take(rows) for column in fields.get(Tag.PHONE, ())]
    no_phones = TextColumn.blank(len(rows)).decode()
    search = _Search(texts.filter(has_sign), join_cells([no_phones, *phones], COMMA))
    found = _recognise(search, home)
    codes = np.zeros(size, np.int32)
    codes[rows] = found.codes
    return TextColumn(codes, found.values)


def _address_texts(fields: AddressFields, rows: Ints) -> pa.StringArray:
    """Return the whole address of each of the rows as one folded text, without empty parts."""
    columns = line_columns(fields)
    for tag in _PLACE_TAGS:
        columns += fields.get(tag, ())
    texts = join_cells([column.take(rows) for column in columns], pa.scalar(", "))
    # Folding would make the British postcode NO12 3OF of Nº12 3ºF.
    return fold(pc.replace_substring(pc.ascii_trim(texts, ", "), "º", "°"))


def _recognise(search: _Search, home: str) -> TextColumn:
    """Return the country that each folded address is plainly in, or a blank if it is at home."""
    at_home = _home_patterns(home)
    lacks_home_postcode = ~search.found(rf"[ ,]{at_home.postcode}\b")

    codes = ["", *_patterns_by_code()]
    winners = np.zeros(len(search.texts), np.int32)
    most_points = np.maximum(_points(search, at_home, lacks_home_postcode), _ENOUGH_POINTS - 1)
    for index, patterns in enumerate(_patterns_by_code().values(), start=1):
        points = _points(search, patterns, lacks_home_postcode)
        winners[points > most_points] = index
        most_points = np.maximum(points, most_points)

    for code, sign in elsewhere.SIGNS.items():
        winners[search.found(sign) & (most_points < _SURE_ENDING) & (winners == 0)] = len(codes)
        codes.append(code)
    return TextColumn(winners, pa.array(codes))


def _plainly_at_home(columns: AddressColumns, home: Country, size: int) -> Bools:
    """Mark the rows that need no closer look. In a list from one country, that is nearly all."""

    def column_of(element: Element) -> TextColumn:
        return evaluated(columns.get((element, Modifier.DEFAULT), TextColumn.blank(size)))

    postcodes = column_of(Element.POSTCODE)
    pattern = re.compile(_patterns_by_code()[home.code].postcode)
    fits = by_shape(postcodes.values, lambda shape: _fits(pattern, shape)).astype(bool)
    has_own_postcode = fits.take(postcodes.codes)
    if not pattern.fullmatch("1111") and not pattern.fullmatch("11111"):
        return has_own_postcode

    # Many countries have four or five digits, so a street type or a province must agree.
    has_type = column_of(Element.MINORSTREET_TYPE).populated
    return has_own_postcode & (has_type | column_of(Element.PROVINCE).populated)


def _fits(pattern: re.Pattern[str], shape: str) -> bool:
    return pattern.fullmatch(shape.translate(_DIGITS_AS_ONES)) is not None


class _Patterns(NamedTuple):
    """The regular expressions for one country's evidence. One that is "" is never sought."""

    country: Country
    postcode: str
    ending: str
    """A postcode that could be no other country's, or a state and a postcode, at the end."""
    streets: dict[str, int]
    """The points for a street in each of its languages."""


@cache
def _patterns_by_code() -> dict[str, _Patterns]:
    return {country.code: _patterns(country) for country in COUNTRIES}


def _home_patterns(home: str) -> _Patterns:
    """Return the home country's patterns. At home, a postcode may be cut to four digits.

    It may have lost its zero, or be the first part of a Dutch or Portuguese one.
    """
    patterns = _patterns_by_code()[home]
    if not patterns.country.postcode_digits and not patterns.streets:
        return patterns
    return patterns._replace(postcode=rf"(?:{patterns.postcode}|\d{{4}})")


def _patterns(country: Country) -> _Patterns:
    clues = country.clues
    postcode = f"(?:{clues.by_tag[Tag.POSTCODE]})"

    endings = []
    if clues.unmistakable_postcode:
        # On the continent, the town may follow the postcode.
        town = r"(?: [A-Z][A-Z' -]+)?" if clues.languages else ""
        endings.append(rf"[A-Z\d],? (?:{clues.unmistakable_postcode}){town}$")
    if clues.states:
        # Without an English street or box, the MI of RHO, MI, 20017 is not Michigan.
        endings.append(rf"{_ENGLISH_START}.*\b(?i:{clues.states})\W+{postcode}$")

    streets = {}
    for language in clues.languages:
        streets[language.street] = _BORROWED_STREET if language.borrowed_by_english else _STREET
    return _Patterns(country, postcode, "|".join(endings), streets)


@cache
def _any_sign(home: str) -> str:
    """Return a pattern that is found in every address that could be recognised as foreign."""
    signs = dict.fromkeys(elsewhere.SIGNS.values())
    for code, patterns in _patterns_by_code().items():
        if code != home:
            signs |= dict.fromkeys([patterns.ending, *patterns.streets])
    return "|".join(filter(None, signs))


@cache
def city_pattern(country: Country) -> str:
    """Return a pattern for one of a continental country's cities, at the end of a part."""
    if not isinstance(country.addresses, ContinentalProfile):
        return ""
    names = "|".join(name.replace(" ", "[ -]") for name in city_names(country.addresses))
    return rf"(?:^|[\d,] ?|- )(?:{names})(?:$|,| \d| -|/| CEDEX| \(?[A-Z][A-Z]\b)"


class _Search:
    """Some addresses and their phones, in which each pattern is sought once."""

    def __init__(self, texts: pa.StringArray, phones: pa.StringArray) -> None:
        self.texts = texts
        self.phones = phones
        self._found: dict[str, Bools] = {}

    def found(self, pattern: str) -> Bools:
        if pattern not in self._found:
            self._found[pattern] = _found(self.texts, pattern)
        return self._found[pattern]


def _points(search: _Search, patterns: _Patterns, lacks_home_postcode: Bools) -> Ints:
    """Return the points that each address scores for one country."""
    points = np.zeros(len(search.texts), np.int32)
    for street, street_points in patterns.streets.items():
        points[search.found(street) & (points < street_points)] = street_points

    # A plain postcode counts only beside a street in the country's language.
    rows = np.flatnonzero(points)
    if len(rows):
        texts = search.texts.take(rows)
        # The postcode is the last number, which a house number such as 12345 RUE HAUTE is not.
        last_number = rf"[A-Z].*[ ,]{patterns.postcode}\b"
        is_house_number = _found(texts, rf"\b{patterns.postcode},? (?:RUE|BD|CHEMIN|AV|CALLE|VIA)")
        has_postcode = _found(texts, rf"{last_number}\D*\d?\d?$") & ~is_house_number
        points[rows[has_postcode]] += _POSTCODE
        points[rows[has_postcode & lacks_home_postcode[rows]]] += _FOREIGN_POSTCODE
        is_before_town = has_postcode & _found(texts, last_number + " [A-Z][A-Z' -]{2}")
        points[rows[is_before_town]] += _POSTCODE_BEFORE_TOWN

    if patterns.ending:
        has_ending = search.found(patterns.ending) & ~search.found(_ENDS_IN_ORDINAL)
        # A continental postcode is less sure: 1200 SW MAIN could be a Dutch one and its town.
        points[has_ending] += _LIKELY_ENDING if patterns.streets else _SURE_ENDING

    rows = np.flatnonzero(points)
    if len(rows) and patterns.streets:
        points[rows[_found(search.texts.take(rows), city_pattern(patterns.country))]] += _CITY
        calling_code = rf",\W*(?:\+|00) ?{patterns.country.calling_code}"
        points[rows[_found(search.phones.take(rows), calling_code)]] += _PHONE
    return points


def _found(texts: pa.StringArray, pattern: str) -> Bools:
    """Mark the texts in which the pattern is found."""
    if len(texts) > _FEW:
        return to_bools(pc.match_substring_regex(texts, pattern))
    # Arrow's classes, such as \\b and \\d, are ASCII ones.
    compiled = re.compile(pattern, re.ASCII)
    return np.array([compiled.search(text) is not None for text in texts.to_pylist()], bool)
