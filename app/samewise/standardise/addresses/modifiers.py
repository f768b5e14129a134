"""The modifiers of address elements: their standard forms, and what other elements imply."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.addresses.postcodes import without_separators
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.spelling import Spelling
from samewise.standardise.addresses.word_lists import WordLists
from samewise.standardise.elements import LazyColumn
from samewise.standardise.texts import joined, rewrite, to_bools
from samewise.standardise.tokens import places_in
from samewise.standardise.vocabulary import Element, Modifier

AddressColumns: TypeAlias = dict[tuple[Element, Modifier], LazyColumn]

_NAME_AND_STREET = (
    Element.BUILDING_DESCRIPTION,
    Element.BUILDING_TYPE,
    Element.MINORSTREET_DESCRIPTION,
)


class AddressModifiers:
    """Works out modifiers by one profile's words and postcodes."""

    def __init__(self, profile: Profile, lists: WordLists, spelling: Spelling) -> None:
        self._profile = profile
        self._lists = lists
        self._spelling = spelling

    def columns(self, plain: PlainElements) -> AddressColumns:
        """Return the plain elements, with a function for each of their modifiers."""
        columns: AddressColumns = {}
        for element, column in plain.items():
            columns[element, Modifier.DEFAULT] = column
            speller = self._spelling.speller_for(element)
            if speller:
                spell_out, abbreviate = speller
                columns[element, Modifier.STANDARD_SPELLING] = partial(spell_out, column)
                columns[element, Modifier.STANDARD_ABBREVIATION] = partial(abbreviate, column)

        for extra in self._profile.modifiers:
            if extra.source in plain:
                columns[extra.element, extra.modifier] = partial(extra.derive, plain)
        if Element.MINORSTREET_DESCRIPTION in plain:
            name = (Element.BUILDING_DESCRIPTION, Modifier.DERIVED)
            columns[name] = partial(self._names_with_streets, plain)
        if plain.keys() & {Element.DEPENDENTLOCALITY, Element.LOCALITY}:
            columns[Element.DEPENDENTLOCALITY, Modifier.DERIVED] = partial(self._suburbs, plain)

        postcodes = plain.get(Element.POSTCODE)
        provinces = plain.get(Element.PROVINCE)
        if postcodes is not None:
            standard = partial(postcodes.map, self._standard_postcodes)
            columns[Element.POSTCODE, Modifier.STANDARD_SPELLING] = standard
        if postcodes is not None and self._profile.short_postcode:
            short = partial(postcodes.map, self._short_postcodes)
            columns[Element.POSTCODE, Modifier.STANDARD_ABBREVIATION] = short

        derived = (Element.PROVINCE, Modifier.DERIVED)
        if postcodes is not None and self._province_of_prefix:
            columns[derived] = partial(self._derive_provinces, provinces, postcodes)
        elif provinces is not None:
            columns[derived] = partial(self._spelling.provinces.abbreviate, provinces)
        return columns

    def _names_with_streets(self, plain: PlainElements) -> TextColumn:
        """Return the house's name and the street's as one text, where a house has no number.

        Nothing shows where the name ends in BRAESIDE KIRKTON ROAD, so this is the form in which it
        equals BRAESIDE, KIRKTON ROAD.
        """
        streets = plain[Element.MINORSTREET_DESCRIPTION]
        blank = TextColumn.blank(len(streets))
        is_unnumbered = streets.populated & ~plain.get(Element.MINORSTREET_NUMBER, blank).populated
        rows = np.flatnonzero(is_unnumbered)
        parts = [plain.get(element, blank).take(rows).decode() for element in _NAME_AND_STREET]
        names = self._spelling.names.spell_out(TextColumn.encode(joined(*parts)))
        # One word is only a street.
        names = names.keep(to_bools(pc.match_substring(names.values, " ")).take(names.codes))

        codes = np.zeros(len(streets), np.int32)
        codes[rows] = names.codes
        return TextColumn(codes, names.values)

    def _suburbs(self, plain: PlainElements) -> TextColumn:
        """Return the district, or else the town if it is not one of the country's listed cities.

        A country lists its cities only if a suburb may stand in the place of the town.
        """
        spell_out = self._spelling.names.spell_out
        size = len(next(iter(plain.values())))
        districts = spell_out(plain.get(Element.DEPENDENTLOCALITY, TextColumn.blank(size)))
        if not len(self._cities) or Element.LOCALITY not in plain:
            return districts
        towns = spell_out(plain[Element.LOCALITY])
        return self._without_cities(districts).or_else(self._without_cities(towns))

    def _without_cities(self, places: TextColumn) -> TextColumn:
        is_suburb = places_in(places.values, self._cities) < 0
        return places.keep(is_suburb.take(places.codes))

    @cached_property
    def _cities(self) -> pa.StringArray:
        cities = TextColumn.encode(self._lists.words("cities"))
        return self._spelling.names.spell_out(cities).values[1:]

    def _standard_postcodes(self, postcodes: pa.StringArray) -> pa.StringArray:
        if self._profile.restore_zeros:
            postcodes = self._profile.restore_zeros(postcodes)
        compact = without_separators(postcodes)

        longest = self._profile.longest_postcode
        if longest is None:
            return compact
        is_too_long = pc.binary_length(compact).to_numpy() > longest
        return rewrite(compact, is_too_long, lambda long: pc.utf8_slice_codeunits(long, 0, longest))

    def _short_postcodes(self, postcodes: pa.StringArray) -> pa.StringArray:
        standard = self._standard_postcodes(postcodes)
        return pc.utf8_slice_codeunits(standard, 0, self._profile.short_postcode)

    @cached_property
    def _province_of_prefix(self) -> dict[str, str]:
        """The province for the start of each postcode, from entries like MA 010-027 or QC H."""
        provinces = {}
        for entry in self._lists.words("postcode starts"):
            province, starts = entry.split()
            lowest, _, highest = starts.partition("-")
            if not highest:
                provinces[lowest] = province
                continue
            for prefix in range(int(lowest), int(highest) + 1):
                provinces[str(prefix).zfill(len(lowest))] = province
        return provinces

    def _derive_provinces(self, stated: TextColumn | None, postcodes: TextColumn) -> TextColumn:
        """Return the stated province, or else the postcode's, abbreviated so that they compare."""
        province_of_prefix = self._province_of_prefix
        prefix_length = len(next(iter(province_of_prefix)))

        def prefixes(texts: pa.StringArray) -> pa.StringArray:
            return pc.utf8_slice_codeunits(self._standard_postcodes(texts), 0, prefix_length)

        implied = postcodes.map(prefixes).map_each(lambda start: province_of_prefix.get(start, ""))
        if stated is None:
            return implied
        return self._spelling.provinces.abbreviate(stated).or_else(implied)
