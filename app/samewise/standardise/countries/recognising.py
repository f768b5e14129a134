"""Recognises the addresses that are plainly not in the country that was assumed for them.

Each country scores points for what an address has of its own: a street in its language, a postcode
of its form, one of its cities, a phone with its calling code. Another country wins only with enough
points, and with more than the home country has. So Rue Royale stays in New Orleans.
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
from samewise.standardise.addresses.postal_data import postal_data
from samewise.standardise.countries import elsewhere
from samewise.standardise.countries.codes import alpha2
from samewise.standardise.countries.country import Country
from samewise.standardise.countries.registry import COUNTRIES, address_profile, find_country
from samewise.standardise.elements import evaluated
from samewise.standardise.folding import fold
from samewise.standardise.texts import to_bools
from samewise.standardise.tokens import by_shape
from samewise.standardise.vocabulary import Element, Modifier

# The points for each kind of evidence.
_SURE_ENDING = 5
_STREET = 3
_BORROWED_STREET = 2
_LIKELY_ENDING = 2
_CITY = 2
_PHONE = 2
_POSTCODE = 1
_POSTCODE_BEFORE_TOWN = 1
_FOREIGN_POSTCODE = 1
# Another country must have more than this many points, or more still if the home has no module,
# since nothing then scores for the home.
_POINTS_TO_BEAT = 3
_POINTS_TO_BEAT_WITHOUT_MODULE = 4

_PLACE_TAGS = (Tag.LOCALITY, Tag.PROVINCE, Tag.POSTCODE)
_ENGLISH_START = r"(?:(?:^|, )\d[\w/-]* [A-Z\d]|\bBOX \d)"
# In APT B2 1ST, the end has the form of a British postcode.
_ENDS_IN_ORDINAL = r"\b(?:1ST|2ND|3RD|\dTH)$"
# Up to this many texts, Python is quicker than Arrow, which compiles a pattern for each call.
_FEW = 16


def recognise_foreign(
    fields: AddressFields, at_home: AddressColumns, is_assumed: Bools, home_code: str
) -> TextColumn:
    """Return the country of each marked row that is plainly abroad, or else a blank.

    `at_home` holds the elements that the rows gave when they were read as the home country's.
    `fields` may have the records' phones beside their addresses.
    """
    size = len(is_assumed)
    if not is_assumed.any():
        return TextColumn.blank(size)
    home = _home(home_code)
    rows = np.flatnonzero(is_assumed & ~_plainly_at_home(at_home, home, size))
    if not len(rows):
        return TextColumn.blank(size)

    texts = _address_texts(fields, rows)
    has_sign = _found(texts, home.any_foreign_sign)
    if not has_sign.any():
        return TextColumn.blank(size)

    rows = rows[has_sign]
    no_phones = TextColumn.blank(len(rows)).decode()
    phones = [column.take(rows) for column in fields.get(Tag.PHONE, ())]
    search = _Search(texts.filter(has_sign), join_cells([no_phones, *phones], COMMA))
    found = _winners(search, home)

    codes = np.zeros(size, np.int32)
    codes[rows] = found.codes
    return TextColumn(codes, found.values)


@cache
def city_pattern(country: Country) -> str:
    """Return a pattern for one of a continental country's cities, at the end of a part."""
    if not isinstance(country.addresses, ContinentalProfile):
        return ""
    names = "|".join(name.replace(" ", "[ -]") for name in city_names(country.addresses))
    return rf"(?:^|[\d,] ?|- )(?:{names})(?:$|,| \d| -|/| CEDEX| \(?[A-Z][A-Z]\b)"


class _Evidence(NamedTuple):
    """The regular expressions for what points to one country."""

    country: Country
    postcode: str
    ending: str
    """A postcode that could be no other country's, or a state and a postcode, or else ""."""
    streets: dict[str, int]
    """The points for a street in each of its languages."""


def _evidence_for(country: Country) -> _Evidence:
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
    return _Evidence(country, postcode, "|".join(endings), streets)


class _Home(NamedTuple):
    """The assumed country, and what could show that an address is in another."""

    postcode: str
    evidence: _Evidence | None
    """The evidence for it, if it has a module."""
    rivals: list[_Evidence]
    signs: dict[str, str]
    """The signs of the countries that have no module."""

    @property
    def any_foreign_sign(self) -> str:
        """A pattern that is found in every address that could be recognised as foreign."""
        patterns = dict.fromkeys(self.signs.values())
        for rival in self.rivals:
            patterns |= dict.fromkeys([rival.ending, *rival.streets])
        return "|".join(filter(None, patterns))


@cache
def _home(code: str) -> _Home:
    country = find_country(code)
    if country is None:
        # With no evidence for Argentina, nothing could tell its addresses from those of Spain.
        own_words = _word_files(code)
        rivals = [rival for rival in COUNTRIES if own_words.isdisjoint(_word_files(rival.code))]
        postcode = f"(?:{postal_data(alpha2(code)).postcode})"
        return _Home(postcode, None, list(map(_evidence_for, rivals)), signs={})

    evidence = _evidence_for(country)
    postcode = evidence.postcode
    if country.postcode_digits or evidence.streets:
        # At home, four digits may be a postcode that has lost its zero or its second part.
        evidence = evidence._replace(postcode=rf"(?:{postcode}|\d{{4}})")
    rivals = [rival for rival in COUNTRIES if rival is not country]
    return _Home(postcode, evidence, list(map(_evidence_for, rivals)), elsewhere.SIGNS)


def _word_files(code: str) -> set[str]:
    profile = address_profile(code)
    return set(profile.word_files) if isinstance(profile, ContinentalProfile) else set()


def _plainly_at_home(columns: AddressColumns, home: _Home, size: int) -> Bools:
    """Mark the rows that need no closer look. In a list from one country, that is nearly all."""

    def column_of(element: Element) -> TextColumn:
        return evaluated(columns.get((element, Modifier.DEFAULT), TextColumn.blank(size)))

    def fits(shape: str) -> bool:
        # A shape has 9 for each digit, and some postcodes cannot start with one.
        return re.fullmatch(home.postcode, shape.replace("9", "1")) is not None

    postcodes = column_of(Element.POSTCODE)
    has_own_postcode = by_shape(postcodes.values, fits).astype(bool).take(postcodes.codes)
    if not fits("9999") and not fits("99999"):
        return has_own_postcode

    # Many countries have four or five digits, so a street type or a province must agree.
    has_type = column_of(Element.MINORSTREET_TYPE).populated
    return has_own_postcode & (has_type | column_of(Element.PROVINCE).populated)


def _address_texts(fields: AddressFields, rows: Ints) -> pa.StringArray:
    """Return the whole address of each of the rows as one folded text."""
    columns = line_columns(fields)
    for tag in _PLACE_TAGS:
        columns += fields.get(tag, ())
    texts = join_cells([column.take(rows) for column in columns], pa.scalar(", "))
    # Folding would make the British postcode NO12 3OF of Nº12 3ºF.
    return fold(pc.replace_substring(pc.ascii_trim(texts, ", "), "º", "°"))


class _Search:
    """Some addresses and their phones, in which each pattern is sought once."""

    def __init__(self, texts: pa.StringArray, phones: pa.StringArray) -> None:
        self.texts = texts
        self.phones = phones
        self._found: dict[str, Bools] = {}

    def found(self, pattern: str) -> Bools:
        """Mark the addresses in which the pattern is found."""
        if pattern not in self._found:
            self._found[pattern] = _found(self.texts, pattern)
        return self._found[pattern]


def _winners(search: _Search, home: _Home) -> TextColumn:
    """Return the country that each address is plainly in, or a blank if it is at home."""
    postcode = home.evidence.postcode if home.evidence else home.postcode
    lacks_home_postcode = ~search.found(rf"[ ,]{postcode}\b")
    if home.evidence:
        home_points = _points(search, home.evidence, lacks_home_postcode)
        most_points = np.maximum(home_points, _POINTS_TO_BEAT)
    else:
        most_points = np.full(len(search.texts), _POINTS_TO_BEAT_WITHOUT_MODULE)

    codes = [""]
    winners = np.zeros(len(search.texts), np.int32)
    for rival in home.rivals:
        points = _points(search, rival, lacks_home_postcode)
        winners[points > most_points] = len(codes)
        codes.append(rival.country.code)
        most_points = np.maximum(points, most_points)

    for code, sign in home.signs.items():
        winners[search.found(sign) & (most_points < _SURE_ENDING) & (winners == 0)] = len(codes)
        codes.append(code)
    return TextColumn(winners, pa.array(codes))


def _points(search: _Search, evidence: _Evidence, lacks_home_postcode: Bools) -> Ints:
    """Return the points that each address scores for one country."""
    points = np.zeros(len(search.texts), np.int32)
    for street, street_points in evidence.streets.items():
        points[search.found(street) & (points < street_points)] = street_points

    # An ordinary postcode counts only beside a street in the country's language.
    rows = np.flatnonzero(points)
    if len(rows):
        texts = search.texts.take(rows)
        points[rows] += _postcode_points(texts, evidence.postcode, lacks_home_postcode[rows])

    if evidence.ending:
        has_ending = search.found(evidence.ending) & ~search.found(_ENDS_IN_ORDINAL)
        # A continental postcode is less sure: 1200 SW MAIN could be a Dutch one and its town.
        points[has_ending] += _LIKELY_ENDING if evidence.streets else _SURE_ENDING

    rows = np.flatnonzero(points)
    if len(rows) and evidence.streets:
        points[rows[_found(search.texts.take(rows), city_pattern(evidence.country))]] += _CITY
        calling_code = rf",\W*(?:\+|00) ?{evidence.country.calling_code}"
        points[rows[_found(search.phones.take(rows), calling_code)]] += _PHONE
    return points


def _postcode_points(texts: pa.StringArray, postcode: str, lacks_home_postcode: Bools) -> Ints:
    """Return the points that each address scores for having a postcode of this form."""
    after_words = rf"[A-Z].*[ ,]{postcode}\b"
    # The postcode is the last number, but for that of a district as in CEDEX 1.
    has_postcode = _found(texts, rf"{after_words}\D*\d?\d?$")
    has_postcode &= ~_found(texts, rf"\b{postcode},? (?:RUE|BD|CHEMIN|AV|CALLE|VIA)\b")

    points = np.zeros(len(texts), np.int32)
    points[has_postcode] += _POSTCODE
    points[has_postcode & lacks_home_postcode] += _FOREIGN_POSTCODE
    is_before_town = _found(texts, after_words + " [A-Z][A-Z' -]{2}")
    points[has_postcode & is_before_town] += _POSTCODE_BEFORE_TOWN
    return points


def _found(texts: pa.StringArray, pattern: str) -> Bools:
    """Mark the texts in which the pattern is found."""
    if len(texts) > _FEW:
        return to_bools(pc.match_substring_regex(texts, pattern))
    # Arrow's classes, such as \b and \d, are ASCII ones.
    compiled = re.compile(pattern, re.ASCII)
    return np.array([compiled.search(text) is not None for text in texts.to_pylist()], bool)
