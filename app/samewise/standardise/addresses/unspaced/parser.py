"""Parses the addresses of a country whose script needs no spaces."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.standardise.addresses.fields import (
    COMMA,
    AddressFields,
    join_cells,
    join_to_column,
    line_columns,
)
from samewise.standardise.addresses.modifiers import AddressColumns
from samewise.standardise.addresses.postal_data import postal_data
from samewise.standardise.addresses.postcodes import without_separators
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.unspaced.parts import Reader
from samewise.standardise.addresses.unspaced.readers import without_thai_label
from samewise.standardise.elements import evaluated
from samewise.standardise.folding import fold
from samewise.standardise.texts import SPACE, to_bools
from samewise.standardise.vocabulary import Element, Modifier

_UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]"
# Folding removes this character from any text, so it can stand between a line and its town.
_BEFORE_TOWN = "\x1f"
_LONGEST_LINE = 300
_HOUSE_NUMBER = (Element.MINORSTREET_NUMBER, Modifier.DEFAULT)


@dataclass(frozen=True, eq=False, kw_only=True)
class UnspacedProfile:
    """How a country writes its addresses, in its own script and in Latin letters."""

    alpha2: str
    read: Reader
    in_latin_letters: Profile


class UnspacedParser:
    """Turns the address columns of rows from one such country into elements."""

    def __init__(self, profile: UnspacedProfile) -> None:
        self._read = profile.read
        self._provinces: dict[str, str] = {}
        for region in postal_data(profile.alpha2).regions:
            self._provinces |= dict.fromkeys(region.names, region.names[0])

    def parse(self, fields: AddressFields, size: int) -> AddressColumns:
        """Return the elements that any of the `size` rows has, with their modifiers."""
        lines = join_to_column(line_columns(fields), COMMA, size).map(fold)
        towns = join_to_column(fields.get(Tag.LOCALITY, ()), SPACE, size).map(fold)
        addresses = TextColumn.encode(join_cells([lines.decode(), towns.decode()], _BEFORE_TOWN))

        readings = []
        for address in addresses.values.to_pylist():
            line, _, town = address.partition(_BEFORE_TOWN)
            readings.append(self._read(line[:_LONGEST_LINE], town))
        plain = {
            element: addresses.with_values([parts.get(element, "") for parts in readings])
            for element in set().union(*readings)
        }

        blank = TextColumn.blank(size)
        provinces = join_to_column(fields.get(Tag.PROVINCE, ()), SPACE, size).map(fold)
        postcodes = join_to_column(fields.get(Tag.POSTCODE, ()), SPACE, size).map(fold)
        postcodes = postcodes.map_each(lambda postcode: postcode.lstrip("〒 "))
        plain[Element.LOCALITY] = plain.get(Element.LOCALITY, blank).or_else(towns)
        plain[Element.PROVINCE] = provinces.or_else(plain.get(Element.PROVINCE, blank))
        plain[Element.POSTCODE] = postcodes.or_else(plain.get(Element.POSTCODE, blank))
        return self._with_modifiers(plain)

    def _with_modifiers(self, plain: dict[Element, TextColumn]) -> AddressColumns:
        spellings: dict[Element, Callable[[str], str]] = {
            Element.MINORSTREET_DESCRIPTION: lambda name: name.replace(" ", ""),
            Element.SUBBUILDING_DESCRIPTION: lambda floor: f"FLOOR {floor}",
            Element.PROVINCE: self._usual_province,
            # Many a town has the name of its province, which is known in Latin letters too.
            Element.LOCALITY: self._usual_province,
        }
        columns: AddressColumns = {}
        for element, column in plain.items():
            columns[element, Modifier.DEFAULT] = column
            if element in spellings:
                standard = partial(column.map_each, spellings[element])
                columns[element, Modifier.STANDARD_SPELLING] = standard
                columns[element, Modifier.STANDARD_ABBREVIATION] = standard

        compact = partial(plain[Element.POSTCODE].map, without_separators)
        columns[Element.POSTCODE, Modifier.STANDARD_SPELLING] = compact
        provinces = columns[Element.PROVINCE, Modifier.STANDARD_ABBREVIATION]
        columns[Element.PROVINCE, Modifier.DERIVED] = provinces
        return columns

    def _usual_province(self, name: str) -> str:
        """Return a province's name in Latin letters, as an address in those letters has it."""
        name = without_thai_label(name)
        return self._provinces.get(name, name)


def in_own_script(fields: AddressFields, size: int) -> Bools:
    """Mark the rows whose lines, or else whose towns, are in a script that needs no spaces."""
    lines = join_to_column(line_columns(fields), COMMA, size)
    texts = lines.or_else(join_to_column(fields.get(Tag.LOCALITY, ()), SPACE, size))
    return to_bools(pc.match_substring_regex(texts.values, _UNSPACED_LETTER)).take(texts.codes)


def with_block_numbers(columns: AddressColumns) -> AddressColumns:
    """Return the columns with 1.2.3 as the standard spelling of 1-2-3, which is no range."""
    if _HOUSE_NUMBER not in columns:
        return columns

    def standard_numbers() -> TextColumn:
        numbers = evaluated(columns[_HOUSE_NUMBER])
        return numbers.map(lambda texts: pc.replace_substring(texts, "-", "."))

    return columns | {(Element.MINORSTREET_NUMBER, Modifier.STANDARD_SPELLING): standard_numbers}
