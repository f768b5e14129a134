"""Parses addresses by a continental profile."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn, share_values
from samewise.core.tags import Tag
from samewise.standardise.addresses.continental.classifying import Classifier
from samewise.standardise.addresses.continental.endings import ENDING_RULES, ENDING_TERMS
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.continental.spelling import Spelling
from samewise.standardise.addresses.continental.splitting import Splitter
from samewise.standardise.addresses.continental.terms import STREET_TERMS
from samewise.standardise.addresses.continental.words import word_lists
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.addresses.fields import (
    COMMA,
    AddressFields,
    join_cells,
    join_to_column,
    line_columns,
)
from samewise.standardise.addresses.gathering import gather_elements
from samewise.standardise.addresses.grammar import Grammar, Rule, column_notes
from samewise.standardise.addresses.modifiers import AddressColumns
from samewise.standardise.addresses.postal_data import postal_data
from samewise.standardise.addresses.postcodes import (
    SPREADSHEET_DECIMAL,
    Repair,
    Repairs,
    without_separators,
    without_zeros,
)
from samewise.standardise.folding import fold, fold_text
from samewise.standardise.notation import Vocabulary
from samewise.standardise.texts import SPACE, are_capitals, rewrite, to_bools
from samewise.standardise.tokens import RoleResolver
from samewise.standardise.vocabulary import Element, Modifier

_SPELLINGS_REMEMBERED = 1 << 16
_STREET = Element.MINORSTREET_DESCRIPTION
_TYPE = Element.MINORSTREET_TYPE
_WITHOUT_PREFIX = Repairs(
    Repair(r"A(?:\.?A){0,2}\W*9[^A]*(?:AA)?", r"^\D+", "", example=("D-24103", "24103"))
)
# The first digits of a postcode, which give its province.
_REGION_DIGITS = 3
# A town's column that has a postcode holds more than a town.
_MORE_THAN_A_TOWN = r"\d{4}|\d\d-\d{3}|\d{3} \d\d"
# A postcode's column that has no digit, or a word after its digits, holds more than a postcode.
_MORE_THAN_A_POSTCODE = r"^\D*$|\d\W+\pL{3}"
# This is the end of HALLE (SAALE), or of GOTHA, THURINGEN.
_QUALIFIER = re.compile(r"[(,;].*", re.DOTALL)
_POSTAL_DISTRICT = re.compile(r"(?: CEDEX)?(?: \d+°?(?: E)?(?: ARRONDISSEMENT)?)?$")


class ContinentalParser:
    """Turns the address columns of rows from one continental country into elements.

    Its arguments are those of `AddressParser`.
    """

    def __init__(
        self,
        profile: ContinentalProfile,
        country_names: Iterable[str],
        country_code: Callable[[str], str | None],
    ) -> None:
        lists = word_lists(profile)
        self._profile = profile
        self._country_code = country_code
        code_of_name = _codes_of_names(tuple(country_names), country_code)
        home = country_code(profile.alpha2)
        home_names = {name for name, code in code_of_name.items() if code == home}
        self._classifier = Classifier(profile, lists, code_of_name, home_names)
        self._splitter = Splitter(profile, lists, self._classifier.listed)
        self._endings = _resolver(tuple(ENDING_RULES), ENDING_TERMS)
        self._streets = _resolver(tuple(profile.street_rules), STREET_TERMS)
        self._repairs = Repairs(*profile.postcode_repairs, SPREADSHEET_DECIMAL)

        self._spelling = Spelling(lists)
        remembered = personal_cache(_SPELLINGS_REMEMBERED)
        self._spell_street = remembered(self._spelling.street)
        self._spell_town = remembered(self._spelling.town)

        self._cities = frozenset(map(self._spelling.town, lists.words("cities")))
        self._types = lists.long_forms("district labels") | lists.long_forms("street types")
        self._endings_of_names = lists.long_forms("street endings")
        self._short_types = lists.short_forms("street endings", "street types")
        self._unit_types = lists.long_forms("units")
        self._provinces = lists.long_forms("provinces")
        self._province_codes = _shortest_forms(self._provinces)
        self._wider_than_provinces = home_names.union(lists.words("regions"))

    def parse(self, fields: AddressFields, size: int) -> AddressColumns:
        """Return the elements that any of the `size` rows has, with their modifiers."""
        given, misplaced = self._read_place_columns(fields, size)
        lines = line_columns(fields)
        lines += [column.decode() for column in misplaced if column.codes.any()]

        plain: PlainElements = {}
        if lines:
            has_town = given[Element.LOCALITY].populated
            has_postcode = given[Element.POSTCODE].populated
            plain = self._parse_lines(join_cells(lines, COMMA), has_town, has_postcode)
            self._correct(plain)
        for element, column in given.items():
            plain[element] = column.or_else(plain.get(element, TextColumn.blank(size)))

        plain[Element.PROVINCE] = plain[Element.PROVINCE].map_each(self._blank_if_region)
        self._drop_repeated_towns(plain)
        filled = {element: column for element, column in plain.items() if column.codes.any()}
        return self._with_modifiers(filled)

    def _read_place_columns(
        self, fields: AddressFields, size: int
    ) -> tuple[PlainElements, list[TextColumn]]:
        """Return what the place columns give, and the values to read as the end of the lines."""
        towns = join_to_column(fields.get(Tag.LOCALITY, ()), COMMA, size)
        provinces = join_to_column(fields.get(Tag.PROVINCE, ()), SPACE, size)
        postcodes = join_to_column(fields.get(Tag.POSTCODE, ()), SPACE, size)

        is_more_than_town = _matches(towns, _MORE_THAN_A_TOWN)
        is_more_than_postcode = _matches(postcodes, _MORE_THAN_A_POSTCODE)
        given = {
            Element.LOCALITY: towns.keep(~is_more_than_town).map_each(self._place_name),
            Element.PROVINCE: provinces.map_each(self._place_name),
            Element.POSTCODE: postcodes.keep(~is_more_than_postcode).map(self._repair_postcodes),
        }
        return given, [postcodes.keep(is_more_than_postcode), towns.keep(is_more_than_town)]

    def _place_name(self, text: str) -> str:
        """Return a name as a line's tokens would give it, without the CEDEX 8 of PARIS CEDEX 8."""
        unqualified = _QUALIFIER.sub("", text.strip("(, "))
        words = " ".join(map(self._splitter.tidy, unqualified.split())).split()
        name = " ".join(word for word in words if word not in ("-", "/"))
        return _POSTAL_DISTRICT.sub("", name, count=1)

    def _blank_if_region(self, name: str) -> str:
        """Blank a region or a country, which would seem to contradict a province within it."""
        return "" if name in self._wider_than_provinces and name not in self._provinces else name

    def _repair_postcodes(self, texts: pa.StringArray) -> pa.StringArray:
        return without_zeros(self._repairs(_WITHOUT_PREFIX(fold(texts))))

    def _parse_lines(
        self, lines: pa.StringArray, has_town: Bools, has_postcode: Bools
    ) -> PlainElements:
        """Run both passes of rules, and gather the tokens of each role into its element."""
        tokens = self._splitter.split(lines)
        place_classes, word_classes = self._classifier.classify(tokens)

        roles = self._endings.roles(tokens, place_classes, column_notes(has_town, has_postcode))
        roles_or_classes = np.where(are_capitals(roles), roles, word_classes)
        roles = self._streets.roles(tokens, roles_or_classes, column_notes(has_town))
        return gather_elements(tokens, roles)

    def _correct(self, plain: PlainElements) -> None:
        """Put the elements that came from the lines into their usual forms."""
        corrections: dict[Element, Callable[[str], str]] = {
            Element.MINORSTREET_NUMBER: self._spelling.house_number,
            Element.SUBBUILDING_NUMBER: self._spelling.door,
            Element.BUILDING_NUMBER: self._spelling.door,
            Element.POBOX_NUMBER: lambda digits: digits.replace(" ", "").lstrip("0"),
            Element.COUNTRY: lambda name: self._country_code(name) or name,
        }
        for element in plain.keys() & corrections.keys():
            plain[element] = plain[element].map_each(corrections[element])
        if Element.POSTCODE in plain:
            plain[Element.POSTCODE] = plain[Element.POSTCODE].map(self._repair_postcodes)
        if _STREET in plain and self._endings_of_names:
            self._split_off_types(plain)

    def _split_off_types(self, plain: PlainElements) -> None:
        """Take the type from the end of each name that has none before it."""
        streets = plain[_STREET]
        types = plain.get(_TYPE, TextColumn.blank(len(streets)))
        untyped = streets.keep(~types.populated)
        plain[_STREET] = untyped.map_each(self._spelling.stem).or_else(streets)
        # The long form is taken at once, since PL is PLATZ after a name and PLACE before one.
        endings = untyped.map_each(self._spelling.ending)
        plain[_TYPE] = types.or_else(endings.map_each(self._endings_of_names.__getitem__))

    def _drop_repeated_towns(self, plain: PlainElements) -> None:
        """Drop what was taken for a district or a part of the door, if it is the town again."""
        for element in plain.keys() & {Element.DEPENDENTLOCALITY, Element.SUBBUILDING_DESCRIPTION}:
            names, towns = share_values([plain[element], plain[Element.LOCALITY]])
            plain[element] = plain[element].keep(names.codes != towns.codes)

    def _with_modifiers(self, plain: PlainElements) -> AddressColumns:
        """Return the plain elements, with a function for each of their modifiers."""
        long_type = _looked_up(self._types)
        short_type = _looked_up(self._short_types)
        spellings = {
            _STREET: self._spell_street,
            _TYPE: long_type,
            Element.BUILDING_DESCRIPTION: self._spelling.name,
            Element.BUILDING_TYPE: lambda _label: "BUILDING",
            Element.SUBBUILDING_TYPE: _looked_up(self._unit_types),
            Element.SUBBUILDING_DESCRIPTION: self._spelling.part,
            Element.POBOX_DESCRIPTION: lambda _label: "PO BOX",
            Element.DEPENDENTLOCALITY: self._spell_town,
            Element.LOCALITY: self._spell_town,
            Element.PROVINCE: _looked_up(self._provinces),
        }
        abbreviations = spellings | {
            _TYPE: lambda text: short_type(long_type(text)),
            Element.PROVINCE: _looked_up(self._province_codes),
        }

        columns: AddressColumns = {}
        for element, column in plain.items():
            columns[element, Modifier.DEFAULT] = column
            if element in spellings:
                spell_out = partial(column.map_each, spellings[element])
                abbreviate = partial(column.map_each, abbreviations[element])
                columns[element, Modifier.STANDARD_SPELLING] = spell_out
                columns[element, Modifier.STANDARD_ABBREVIATION] = abbreviate

        if Element.POSTCODE in plain:
            standard = partial(plain[Element.POSTCODE].map, self._standard_postcodes)
            columns[Element.POSTCODE, Modifier.STANDARD_SPELLING] = standard
        if plain.keys() & {Element.POSTCODE, Element.PROVINCE}:
            columns[Element.PROVINCE, Modifier.DERIVED] = partial(self._derive_provinces, plain)
        if plain.keys() & {Element.LOCALITY, Element.DEPENDENTLOCALITY}:
            columns[Element.DEPENDENTLOCALITY, Modifier.DERIVED] = partial(self._suburbs, plain)
        return columns

    def _suburbs(self, plain: PlainElements) -> TextColumn:
        """Return the district, or else the town if it may share its postcode with another."""
        blank = TextColumn.blank(len(next(iter(plain.values()))))
        districts = plain.get(Element.DEPENDENTLOCALITY, blank).map_each(self._spell_town)
        if not self._profile.postcode_spans_towns:
            return districts
        towns = plain.get(Element.LOCALITY, blank).map_each(self._spell_town)
        return districts.or_else(towns.map_each(lambda town: "" if town in self._cities else town))

    def _standard_postcodes(self, postcodes: pa.StringArray) -> pa.StringArray:
        """Return the postcodes without separators, and with a lost zero put back."""
        compact = without_separators(postcodes)
        digits = self._profile.postcode_digits
        if digits is None:
            return compact
        # Those of Rome start with two zeros.
        too_short = rf"^\d{{{digits - 2},{digits - 1}}}$"
        has_lost_zero = to_bools(pc.match_substring_regex(compact, too_short))
        return rewrite(compact, has_lost_zero, lambda short: pc.utf8_lpad(short, digits, "0"))

    def _derive_provinces(self, plain: PlainElements) -> TextColumn:
        """Return the stated province, or else the postcode's, abbreviated so that they compare."""
        blank = TextColumn.blank(len(next(iter(plain.values()))))
        provinces = plain.get(Element.PROVINCE, blank)
        data = postal_data(self._profile.alpha2)

        def province_of(postcode: str) -> str:
            region = data.region_of(postcode)
            return region.names[0] if region else ""

        if data.regions:
            postcodes = plain.get(Element.POSTCODE, blank).map(self._standard_postcodes)
            starts = postcodes.map(lambda texts: pc.utf8_slice_codeunits(texts, 0, _REGION_DIGITS))
            provinces = provinces.or_else(starts.map_each(province_of))
        return provinces.map_each(_looked_up(self._province_codes))


@cache
def _codes_of_names(
    names: tuple[str, ...], country_code: Callable[[str], str | None]
) -> dict[str, str | None]:
    """Return the code for each name of a country, with the name as its tokens give it."""
    return {fold_text(name).replace("-", " "): country_code(name) for name in names}


@cache
def _resolver(rules: tuple[Rule, ...], terms: Vocabulary) -> RoleResolver:
    """Return the resolver for some rules, which all the countries that use them share."""
    return RoleResolver(Grammar(rules, terms).resolve)


def _matches(column: TextColumn, pattern: str) -> Bools:
    return to_bools(pc.match_substring_regex(column.values, pattern)).take(column.codes)


def _looked_up(forms: Mapping[str, str]) -> Callable[[str], str]:
    return lambda text: forms.get(text, text)


def _shortest_forms(long_forms: Mapping[str, str]) -> dict[str, str]:
    """Return, for each form of a name, the shortest form of that name."""
    shortest: dict[str, str] = {}
    for form in sorted(long_forms, key=len):
        shortest.setdefault(long_forms[form], form)
    return {form: shortest[long_form] for form, long_form in long_forms.items()}
