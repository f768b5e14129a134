"""Parses the addresses of one country."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools
from samewise.columns import TextColumn
from samewise.standardise import address_mending as mending
from samewise.standardise import postcodes
from samewise.standardise.address_classes import Classifier
from samewise.standardise.address_profiles import Profile
from samewise.standardise.address_rules import ELEMENT_OF_ROLE, Rules
from samewise.standardise.address_spelling import Spelling
from samewise.standardise.address_words import WordLists
from samewise.standardise.countries import country_code
from samewise.standardise.elements import LazyColumn
from samewise.standardise.folding import fold
from samewise.standardise.texts import bytes_of, rewrite, rows_holding
from samewise.standardise.tokens import MOST_TOKENS, Patterns, map_marked, places_in
from samewise.standardise.vocabulary import Element, Modifier
from samewise.tags import Tag

Fields: TypeAlias = Mapping[Tag, Sequence[pa.StringArray]]
Columns: TypeAlias = dict[tuple[Element, Modifier], LazyColumn]

_NUMBERS = [element for element in ELEMENT_OF_ROLE.values() if element.endswith("_Number")]
_COMMA, _SPACE = pa.scalar(","), pa.scalar(" ")
_IS_ODD_IN_NAME = np.array([not (byte > 0x7F or chr(byte).isalpha() or chr(byte) in " -") for byte in range(256)])


class AddressParser:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._lists = lists = WordLists(profile.name)
        self._classifier = Classifier(profile, lists)
        self._spelling = Spelling(lists)
        self._endings = Patterns(Rules(profile.ending_rules).resolve)
        self._streets = Patterns(Rules(profile.street_rules).resolve)
        types = lists.short_forms("street types", "street or building types", "highways")
        self._long_types = [name for name in types if len(name) > 4]
        self._home_country = frozenset(lists.words("home country"))
        # A county in the town column is no town, but there are towns named after states.
        provinces = {name for name in lists.words("provinces") if profile.has_counties or len(name) < 4}
        provinces -= set(lists.words("towns"))
        self._provinces = pa.array(provinces, pa.string())
        self._not_towns = pa.array(provinces | self._home_country, pa.string())

    def parse(self, fields: Fields, size: int) -> Columns:
        town, province, postcode = (
            _column(fields.get(tag, ()), separator, size)
            for tag, separator in ((Tag.LOCALITY, _COMMA), (Tag.PROVINCE, _SPACE), (Tag.POSTCODE, _SPACE))
        )
        postcode = postcode.map(self._shape_postcodes)

        # A value that is more than one name, or is in the wrong column, is parsed as the end of the address.
        province_name = province.map(self._names).map_each(lambda name: "" if name in self._home_country else name)
        town_name = town.map(self._names)
        town_name = town_name.keep(~self._end_in_province(town_name) | province_name.populated)
        spilt = [town.keep(~town_name.populated), province.keep(~province_name.populated)]
        if (is_worded := _without_digits(postcode)).any():
            spilt.insert(0, postcode.keep(is_worded))
            postcode = postcode.keep(~is_worded)

        lines = [*fields.get(Tag.PREMISE_AND_STREET, ()), *fields.get(Tag.ADDRESS, ())]
        if any(column.codes.any() for column in spilt):
            lines += [column.decode() for column in spilt]
        plain = self._parse_lines(_joined(lines, _COMMA), town_name, postcode.populated) if lines else {}
        given = {Element.LOCALITY: town_name, Element.PROVINCE: province_name, Element.POSTCODE: postcode}
        for element, column in given.items():
            plain[element] = column.or_else(plain.get(element, TextColumn.blank(size)))
        mending.drop_repeats(plain, self._spelling.names[0])
        return self._with_modifiers({element: column for element, column in plain.items() if column.codes.any()})

    def _end_in_province(self, towns: TextColumn) -> Bools:
        """For each row: KENT, or DAYTON OH."""
        parts = pc.split_pattern(towns.values, " ", max_splits=1, reverse=True)
        last = (places_in(parts.values, self._provinces) >= 0).take(parts.offsets.to_numpy()[1:] - 1)
        return (last | (places_in(towns.values, self._not_towns) >= 0)).take(towns.codes)

    def _names(self, texts: pa.StringArray) -> pa.StringArray:
        """Each as the tokens of a line would give it, or blank if it is more than one place's name."""
        folded = fold(texts)
        offsets, data = bytes_of(folded)
        return map_marked(folded, rows_holding(offsets, _IS_ODD_IN_NAME.take(data)), self._name)

    def _name(self, text: str) -> str:
        text = text.strip(", ")
        if re.search(r"[,;]|\d\d\d|[A-Z]\d", text):
            return ""
        return " ".join(filter(None, map(self._classifier.tidy, text.split(" ", MOST_TOKENS))))

    def _shape_postcodes(self, texts: pa.StringArray) -> pa.StringArray:
        return postcodes.without_zeros(self._profile.postcode_shapes(fold(texts)))

    def _parse_lines(self, lines: pa.StringArray, town: TextColumn, has_postcode: Bools) -> mending.Plain:
        tokens = self._classifier.split(lines)
        ending, street = self._classifier.classes(tokens, town)
        notes = town.populated.view(np.uint8) + np.uint8(ord("0"))
        roles = self._endings.roles(tokens, ending, notes + 2 * has_postcode.view(np.uint8))
        is_claimed = roles - np.uint8(ord("A")) < 26
        roles = self._streets.roles(tokens, np.where(is_claimed, roles, street), notes)

        present = roles.tobytes()
        plain = {
            element: tokens.gather(roles == ord(role))
            for role, element in ELEMENT_OF_ROLE.items()
            if ord(role) in present
        }
        for element in plain.keys() & _NUMBERS:
            plain[element] = mending.close_up_numbers(plain[element])
        if Element.POSTCODE in plain:
            plain[Element.POSTCODE] = plain[Element.POSTCODE].map(self._shape_postcodes)
        if Element.COUNTRY in plain:
            plain[Element.COUNTRY] = plain[Element.COUNTRY].map_each(lambda name: country_code(name) or name)
        if self._profile.letters_are_doors:
            mending.move_letters_to_doors(plain)
        mending.keep_directions_in_names(plain)
        mending.find_misspelt_types(plain, self._long_types)
        return plain

    def _with_modifiers(self, plain: mending.Plain) -> Columns:
        columns: Columns = {}
        for element, column in plain.items():
            columns[element, Modifier.DEFAULT] = column
            if forms := self._spelling.forms(element):
                columns[element, Modifier.STANDARD_SPELLING] = partial(forms[0], column)
                columns[element, Modifier.STANDARD_ABBREVIATION] = partial(forms[1], column)
        postcode, province = plain.get(Element.POSTCODE), plain.get(Element.PROVINCE)
        if postcode is not None:
            columns[Element.POSTCODE, Modifier.STANDARD_SPELLING] = partial(postcode.map, self._spell_postcodes)
        if province is not None or (postcode is not None and self._province_of_start):
            columns[Element.PROVINCE, Modifier.DERIVED] = partial(self._derive_province, province, postcode)
        return columns

    def _spell_postcodes(self, texts: pa.StringArray) -> pa.StringArray:
        compact = postcodes.without_separators(self._profile.lost_zeros.apply(texts))
        if longest := self._profile.longest_postcode:
            is_long = pc.binary_length(compact).to_numpy() > longest
            return rewrite(compact, is_long, lambda long: pc.utf8_slice_codeunits(long, 0, longest))
        return compact

    @cached_property
    def _province_of_start(self) -> dict[str, str]:
        ranges = (re.split("[ -]", entry) for entry in self._lists.words("postcode starts"))
        return {f"{start:0{len(low)}}": name for name, low, high in ranges for start in range(int(low), int(high) + 1)}

    def _derive_province(self, province: TextColumn | None, postcode: TextColumn | None) -> TextColumn:
        """The stated province, or else the postcode's, abbreviated so that the two compare."""
        found = [] if province is None else [self._spelling.provinces[1](province)]
        if postcode is not None and (table := self._province_of_start):
            length = len(next(iter(table)))
            starts = postcode.map(lambda texts: pc.utf8_slice_codeunits(self._spell_postcodes(texts), 0, length))
            found.append(starts.map_each(lambda start: table.get(start, "")))
        return found[0].or_else(found[-1])


def _without_digits(column: TextColumn) -> Bools:
    offsets, data = bytes_of(column.values)
    is_digit = np.append(data - np.uint8(ord("0")) < 10, False)
    return ~np.logical_or.reduceat(is_digit, offsets[:-1]).take(column.codes) & column.populated


def _joined(columns: Sequence[pa.StringArray], separator: pa.StringScalar) -> pa.StringArray:
    filled = [column.fill_null("") if column.null_count else column for column in columns]
    return filled[0] if len(filled) == 1 else pc.binary_join_element_wise(*filled, separator)


def _column(columns: Sequence[pa.StringArray], separator: pa.StringScalar, size: int) -> TextColumn:
    return TextColumn.encode(_joined(columns, separator)) if columns else TextColumn.blank(size)
