"""Names and addresses, split into their parts or joined into one column."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.export.lining_up import Field, Unit
from samewise.export.name_forms import split_names
from samewise.export.tidying.spelling import WrittenWords
from samewise.matching.prepared import Context
from samewise.standardise.countries import country_names
from samewise.standardise.countries.codes import names_in_addresses
from samewise.standardise.elements import Elements
from samewise.standardise.folding import fold
from samewise.standardise.texts import BLANK, joined, to_bools
from samewise.standardise.vocabulary import Element

Cells: TypeAlias = Mapping[str, pa.StringArray]
"""The columns of a lined-up table, by the names of their fields."""

_NAME_PARTS = {Tag.TITLE: "title", Tag.FORENAMES: "forenames", Tag.SURNAME: "surname"}
_LINE_TAGS = (Tag.ADDRESS, Tag.PREMISE_AND_STREET)
# The parts that follow the street, each with the name of its column and its element.
_LAST_PARTS = {
    Tag.LOCALITY: ("town", Element.LOCALITY),
    Tag.PROVINCE: ("region", Element.PROVINCE),
    Tag.POSTCODE: ("postcode", Element.POSTCODE),
    Tag.COUNTRY: ("country", Element.COUNTRY),
}


def whole_name(cells: Cells, name: Unit) -> pa.StringArray:
    """Return each row's name as one text. One that is there whole and in parts is given once."""
    titles = _joined(cells, name, Tag.TITLE)
    whole = _joined(cells, name, Tag.NAME)
    parts = joined(_joined(cells, name, Tag.FORENAMES), _joined(cells, name, Tag.SURNAME))
    if all(field.tag is Tag.NAME for field in name.fields):
        return whole

    has_whole = pc.not_equal(whole, "")
    if pc.any(has_whole).as_py():
        first_words = pc.list_element(pc.split_pattern(fold(whole), " ", max_splits=1), 0)
        repeats_title = pc.equal(pc.utf8_rtrim(first_words, "."), pc.utf8_rtrim(fold(titles), "."))
        titles = pc.if_else(repeats_title, BLANK, titles)
    return joined(titles, pc.if_else(has_whole, whole, parts))


def name_parts(cells: Cells, name: Unit, context: Context) -> dict[str, pa.StringArray]:
    """Return each row's title, forenames, surname and partner. Any parts that it has are kept."""
    split = split_names(whole_name(cells, name), context)
    given = {tag: _joined(cells, name, tag) for tag in _NAME_PARTS}
    is_split = pc.and_(pc.not_equal(given[Tag.FORENAMES], ""), pc.not_equal(given[Tag.SURNAME], ""))
    parts = {
        heading: pc.if_else(is_split, given[tag], split[tag])
        for tag, heading in _NAME_PARTS.items()
    }
    # A surname column that holds both people is kept as it is.
    has_partner = pc.match_substring_regex(parts["surname"], r"&|(?i)\band\b")
    return {**parts, "partner": pc.if_else(has_partner, BLANK, split[Tag.NAME])}


def whole_address(cells: Cells, address: Unit) -> pa.StringArray:
    """Return each row's address on one line, with commas between the parts that it has."""
    fields = _tagged(address, *_LINE_TAGS)
    for tag in _LAST_PARTS:
        fields += _tagged(address, tag)
    return _with_commas([cells[field.name] for field in fields])


def address_parts(cells: Cells, address: Unit, elements: Elements) -> dict[str, pa.StringArray]:
    """Return each row's street address, house number, town, region, postcode and country.

    The street address is all that the lines hold before the other parts, so no word is lost.
    """
    group = address.fields[0].group
    rows = np.arange(len(elements))
    blanks = pa.repeat(BLANK, len(rows))
    lines = _with_commas([blanks, *(cells[field.name] for field in _tagged(address, *_LINE_TAGS))])
    written = WrittenWords(lines)

    parts = {}
    is_last_part = np.zeros(len(written.tokens.codes), bool)
    for tag, (heading, element) in _LAST_PARTS.items():
        given = _with_commas([blanks, *(cells[field.name] for field in _tagged(address, tag))])
        is_missing = to_bools(pc.equal(given, ""))
        parsed = elements.column(element, group=group).keep(is_missing)
        if tag is Tag.COUNTRY:
            found = parsed.map_each(lambda code: country_names().get(code, code)).decode()
            is_last_part |= _name_a_country(written) & parsed.populated[written.tokens.rows]
        elif tag is Tag.POSTCODE:
            found = parsed.decode()
            unspaced = parsed.map(lambda texts: pc.replace_substring(texts, " ", ""))
            is_last_part |= written.are_in(parsed) | written.are_in(unspaced)
        else:
            found = written.spelt(parsed, rows)
            is_last_part |= written.are_in(parsed)
        parts[heading] = pc.if_else(is_missing, found, given)

    number = elements.column(Element.MINORSTREET_NUMBER, group=group)
    number = number.or_else(elements.column(Element.BUILDING_NUMBER, group=group))
    street = _before_last_parts(written, is_last_part)
    return {"street_address": street, "house_number": number.decode(), **parts}


def _before_last_parts(written: WrittenWords, is_last_part: Bools) -> pa.StringArray:
    """Return each row up to its last word that is in no other part, as "4 Leeds Road" is."""
    tokens = written.tokens
    positions = np.arange(len(tokens.codes))
    last_of_street = np.full(len(tokens), -1)
    np.maximum.at(last_of_street, tokens.rows[~is_last_part], positions[~is_last_part])
    street: TextColumn = tokens.gather(positions <= last_of_street[tokens.rows])
    return pc.utf8_rtrim(street.decode(), ", ")


def _name_a_country(written: WrittenWords) -> Bools:
    """Mark the tokens that are words of any country's name."""
    words = pc.replace_substring_regex(fold(written.tokens.words), "[.,]", "")
    return to_bools(pc.is_in(words, _country_words()))[written.tokens.codes]


@cache
def _country_words() -> pa.StringArray:
    return fold(pa.array(" ".join(names_in_addresses()).split()))


def _tagged(unit: Unit, *tags: Tag) -> list[Field]:
    return [field for field in unit.fields if field.tag in tags]


def _joined(cells: Cells, unit: Unit, tag: Tag) -> pa.StringArray:
    """Return the unit's columns that have one tag, with spaces between them."""
    columns = [pc.utf8_trim_whitespace(cells[field.name]) for field in _tagged(unit, tag)]
    if not columns:
        return pa.repeat(BLANK, len(cells[unit.name]))
    return joined(*columns)


def _with_commas(columns: Sequence[pa.StringArray]) -> pa.StringArray:
    """Return each row's texts and lines that are not blank, with commas between them."""
    text = pc.utf8_trim(columns[0], ", \r\n")
    for column in columns[1:]:
        text = pc.binary_join_element_wise(text, pc.utf8_trim(column, ", \r\n"), ", ")
        text = pc.utf8_trim(text, ", ")
    return pc.replace_substring_regex(text, r",? *[\r\n]+ *", ", ")
