"""The modifiers of address elements: standard forms, and the province that a postcode implies."""

from __future__ import annotations

import re
from functools import cached_property, partial
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.addresses.postcodes import without_separators
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.spelling import Spelling
from samewise.standardise.addresses.word_lists import WordLists
from samewise.standardise.elements import LazyColumn
from samewise.standardise.texts import rewrite
from samewise.standardise.vocabulary import Element, Modifier

AddressColumns: TypeAlias = dict[tuple[Element, Modifier], LazyColumn]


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

        postcodes = plain.get(Element.POSTCODE)
        provinces = plain.get(Element.PROVINCE)
        if postcodes is not None:
            standard = partial(postcodes.map, self._standard_postcodes)
            columns[Element.POSTCODE, Modifier.STANDARD_SPELLING] = standard

        derived = (Element.PROVINCE, Modifier.DERIVED)
        if postcodes is not None and self._province_of_prefix:
            columns[derived] = partial(self._derive_provinces, provinces, postcodes)
        elif provinces is not None:
            columns[derived] = partial(self._spelling.provinces.abbreviate, provinces)
        return columns

    def _standard_postcodes(self, postcodes: pa.StringArray) -> pa.StringArray:
        if self._profile.restore_zeros:
            postcodes = self._profile.restore_zeros(postcodes)
        compact = without_separators(postcodes)

        longest = self._profile.longest_postcode
        if longest is None:
            return compact
        is_too_long = pc.binary_length(compact).to_numpy() > longest
        return rewrite(compact, is_too_long, lambda long: pc.utf8_slice_codeunits(long, 0, longest))

    @cached_property
    def _province_of_prefix(self) -> dict[str, str]:
        """The province for the first digits of each postcode, from entries such as MA 010-027."""
        provinces = {}
        for entry in self._lists.words("postcode starts"):
            province, lowest, highest = re.split("[ -]", entry)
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
