"""Parses addresses by one country's profile."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.standardise.addresses import corrections
from samewise.standardise.addresses.classes import ELEMENT_OF_ROLE
from samewise.standardise.addresses.classifying import Classifier
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.addresses.fields import (
    COMMA,
    AddressFields,
    join_cells,
    join_to_column,
    line_columns,
)
from samewise.standardise.addresses.gathering import gather_elements
from samewise.standardise.addresses.grammar import Grammar, column_notes
from samewise.standardise.addresses.modifiers import AddressColumns, AddressModifiers
from samewise.standardise.addresses.postcodes import without_zeros
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules.terms import ENDING_TERMS
from samewise.standardise.addresses.spelling import Spelling
from samewise.standardise.addresses.splitting import WordSplitter
from samewise.standardise.addresses.word_lists import WordLists
from samewise.standardise.folding import fold
from samewise.standardise.texts import (
    LAST_ASCII,
    SPACE,
    are_capitals,
    are_digits,
    bytes_of,
    map_marked,
    rows_holding,
)
from samewise.standardise.tokens import MOST_TOKENS, RoleResolver, places_in
from samewise.standardise.vocabulary import Element

_NUMBER_ELEMENTS = [element for element in ELEMENT_OF_ROLE.values() if element.endswith("_Number")]
_IS_USUAL_IN_NAME = np.array(
    [byte > LAST_ASCII or chr(byte).isalpha() or chr(byte) in " -" for byte in range(256)]
)
_IS_ODD_IN_NAME = ~_IS_USUAL_IN_NAME
_SIGN_OF_MORE_THAN_A_NAME = re.compile(r"[,;]|\d\d\d|[A-Z]\d|^RURAL DELIVERY")
# A shorter type is one slip away from too many ordinary words.
_SHORTEST_CORRECTED_TYPE = 5
# No ordinary word is one slip away from these.
_CORRECTED_ABBREVIATIONS = ("BLVD", "PKWY")
_LONGEST_PROVINCE_CODE = 3


class AddressParser:
    """Turns the address columns of rows from one country into elements.

    `country_names` are the names by which an address may end in any country, and `country_code`
    returns the code for one of them.
    """

    def __init__(
        self,
        profile: Profile,
        country_names: Iterable[str],
        country_code: Callable[[str], str | None],
    ) -> None:
        lists = WordLists(profile.word_file, profile.more_provinces)
        self._profile = profile
        self._country_code = country_code
        self._classifier = Classifier(profile, lists, country_names)
        self._splitter = WordSplitter(self._classifier.labels, profile.rewrites)
        self._endings = RoleResolver(Grammar(profile.ending_rules, ENDING_TERMS).resolve)
        self._streets = RoleResolver(Grammar(profile.street_rules, profile.street_terms).resolve)
        self._spelling = Spelling(lists)
        self._modifiers = AddressModifiers(profile, lists, self._spelling)

        types = lists.short_forms("street types", "street or building types", "highways")
        self._long_types = [name for name in types if len(name) >= _SHORTEST_CORRECTED_TYPE]
        self._long_types += _CORRECTED_ABBREVIATIONS
        self._home_country = frozenset(lists.words("home country"))

        # A county in the town column is no town, but there are towns named after states.
        provinces = set(lists.words("provinces")) - set(lists.words("towns", "cities"))
        if not profile.provinces_are_counties:
            provinces = {name for name in provinces if len(name) <= _LONGEST_PROVINCE_CODE}
        self._sure_provinces = pa.array(provinces, pa.string())
        self._never_towns = pa.array(provinces | self._home_country, pa.string())

    def parse(self, fields: AddressFields, size: int) -> AddressColumns:
        """Return the elements that any of the `size` rows has, with their modifiers."""
        given, misplaced = self._read_place_columns(fields, size)

        lines = line_columns(fields)
        if any(column.codes.any() for column in misplaced):
            lines += [column.decode() for column in misplaced]

        plain: PlainElements = {}
        if lines:
            has_postcode = given[Element.POSTCODE].populated
            plain = self._parse_lines(
                join_cells(lines, COMMA), given[Element.LOCALITY], has_postcode
            )
            self._correct(plain)
        for element, column in given.items():
            plain[element] = column.or_else(plain.get(element, TextColumn.blank(size)))
        corrections.drop_repeats(plain, self._spelling.names.spell_out)

        filled = {element: column for element, column in plain.items() if column.codes.any()}
        return self._modifiers.columns(filled)

    def _read_place_columns(
        self, fields: AddressFields, size: int
    ) -> tuple[PlainElements, list[TextColumn]]:
        """Return what the town, province and postcode columns give, and their misplaced values.

        A value is misplaced if it is more than one name, or belongs in another column. It is then
        parsed as the end of the address lines.
        """
        town_cells = join_to_column(fields.get(Tag.LOCALITY, ()), COMMA, size)
        province_cells = join_to_column(fields.get(Tag.PROVINCE, ()), SPACE, size)
        postcodes = join_to_column(fields.get(Tag.POSTCODE, ()), SPACE, size)
        postcodes = postcodes.map(self._repair_postcodes)

        provinces = province_cells.map(self._place_names).map_each(self._blank_if_home_country)
        towns = town_cells.map(self._place_names)
        towns = towns.keep(~self._ends_in_province(towns) | provinces.populated)

        misplaced = [town_cells.keep(~towns.populated), province_cells.keep(~provinces.populated)]
        lacks_digits = _lacks_digits(postcodes)
        if lacks_digits.any():
            misplaced.insert(0, postcodes.keep(lacks_digits))
            postcodes = postcodes.keep(~lacks_digits)

        given = {Element.LOCALITY: towns, Element.PROVINCE: provinces, Element.POSTCODE: postcodes}
        return given, misplaced

    def _blank_if_home_country(self, name: str) -> str:
        return "" if name in self._home_country else name

    def _ends_in_province(self, towns: TextColumn) -> Bools:
        """Mark the rows whose town is like KENT, ENGLAND or DAYTON OH."""
        parts = pc.split_pattern(towns.values, " ", max_splits=1, reverse=True)
        last_parts = parts.offsets.to_numpy()[1:] - 1
        ends_in_province = (places_in(parts.values, self._sure_provinces) >= 0).take(last_parts)
        is_no_town = places_in(towns.values, self._never_towns) >= 0
        return (ends_in_province | is_no_town).take(towns.codes)

    def _place_names(self, texts: pa.StringArray) -> pa.StringArray:
        """Return each text as a line's tokens would give it, or "" if it is more than one name."""
        folded = self._splitter.rewrite(fold(texts))
        offsets, data = bytes_of(folded)
        is_odd = rows_holding(offsets, _IS_ODD_IN_NAME.take(data))
        return map_marked(folded, is_odd, self._place_name)

    def _place_name(self, text: str) -> str:
        text = text.strip(", ")
        if _SIGN_OF_MORE_THAN_A_NAME.search(text):
            return ""
        words = map(self._splitter.tidy, text.split(" ", MOST_TOKENS))
        return " ".join(filter(None, words))

    def _repair_postcodes(self, texts: pa.StringArray) -> pa.StringArray:
        return without_zeros(self._profile.repair_postcodes(fold(texts)))

    def _parse_lines(
        self, lines: pa.StringArray, towns: TextColumn, has_postcode: Bools
    ) -> PlainElements:
        """Run both passes of rules, and gather the tokens of each role into its element."""
        tokens = self._splitter.split(lines)
        ending_classes, street_classes = self._classifier.classify(tokens, towns)
        has_town = towns.populated

        roles = self._endings.roles(tokens, ending_classes, column_notes(has_town, has_postcode))
        roles_or_classes = np.where(are_capitals(roles), roles, street_classes)
        roles = self._streets.roles(tokens, roles_or_classes, column_notes(has_town))
        return gather_elements(tokens, roles)

    def _correct(self, plain: PlainElements) -> None:
        """Put the elements that came from the lines into their usual forms."""
        for element in plain.keys() & _NUMBER_ELEMENTS:
            plain[element] = corrections.close_up_numbers(plain[element])
        if Element.POSTCODE in plain:
            plain[Element.POSTCODE] = plain[Element.POSTCODE].map(self._repair_postcodes)
        if Element.COUNTRY in plain:
            names = plain[Element.COUNTRY]
            plain[Element.COUNTRY] = names.map_each(lambda name: self._country_code(name) or name)
        for correct in self._profile.corrections:
            correct(plain)
        corrections.keep_directions_in_names(plain)
        corrections.find_misspelt_types(plain, self._long_types)


def _lacks_digits(column: TextColumn) -> Bools:
    """Mark the rows that have a value with no digit in it."""
    offsets, data = bytes_of(column.values)
    # The added byte gives `reduceat` something to read when the only value is the blank.
    is_digit = np.append(are_digits(data), False)
    has_digit = np.logical_or.reduceat(is_digit, offsets[:-1])
    return ~has_digit.take(column.codes) & column.populated
