"""The way into the standardiser: records go in, and their elements come out."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Hashes
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import ADDRESS_TAGS, DATE_TAGS, NAME_TAGS, Tag
from samewise.standardise.chunk import Chunk
from samewise.standardise.details import Details
from samewise.standardise.elements import ColumnName, Elements, Supplied
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon, PlaceholderKind
from samewise.standardise.modifiers import postcode_towns, with_modifiers
from samewise.standardise.parsing import ParsedRecords, column_from_chunks
from samewise.standardise.placeholders import Placeholder, commonest_first
from samewise.standardise.sharing import find_shared
from samewise.standardise.towns import PostcodeTowns
from samewise.standardise.vocabulary import (
    ADDRESS_ELEMENTS,
    ALTERNATIVE_SEPARATOR,
    EMAIL_ELEMENTS,
    PERSON_ELEMENTS,
    Element,
    Modifier,
)

# Raise it whenever the same record would give other elements, so that stores are keyed again.
STANDARDISER_VERSION = 3

# A damaged phone column alone can hold thousands of listed placeholders.
_MOST_LISTED_PLACEHOLDERS = 200
_ELEMENTS_OF_TAG: dict[Tag, tuple[Element, ...]] = {
    **dict.fromkeys(NAME_TAGS, PERSON_ELEMENTS),
    **dict.fromkeys(ADDRESS_TAGS, ADDRESS_ELEMENTS),
    Tag.UNIQUE_ID: (),
    Tag.COMPANY: (Element.COMPANY, Element.LEGAL_FORM),
    Tag.EMAIL: EMAIL_ELEMENTS,
    Tag.PHONE: (Element.PHONE,),
    **dict.fromkeys(DATE_TAGS, (Element.DATE,)),
    Tag.SEX: (Element.SEX, Element.GENDER),
    Tag.WEBSITE: (Element.WEBSITE, Element.WEBSITE_HOST),
    Tag.IDENTIFIER: (Element.IDENTIFIER,),
    Tag.GENERIC_STRING: (Element.GENERIC_STRING,),
}


def standardise(
    records: Records,
    country: str,
    lexicon: Lexicon,
    learned: Learned | None = None,
    progress: Progress | None = None,
) -> tuple[Elements, Learned]:
    """Return the elements of every row, and what was learned from the rows or given as `learned`.

    `country` is the alpha-3 code for rows that state none. Given `learned`, a row's elements depend
    only on that, on the row and on its source's tags, and never on other rows.
    """
    learning = learned is None
    known = learned or Learned()
    parsed = ParsedRecords(
        records, country, lexicon, known, progress or Progress(), learning=learning
    )
    supplied = supplied_by(records)

    details = Details(parsed, country, lexicon, known.today)
    details.blank_listed()
    if learning:
        date_orders = tuple(sorted(parsed.date_orders))
        placeholders = _learn_placeholders(parsed, supplied, details)
        sex_codes = tuple(sorted(parsed.sex_codes))
        known = replace(
            known, date_orders=date_orders, placeholders=placeholders, sex_codes=sex_codes
        )

    columns = parsed.columns | details.without_shared(known)
    columns[ColumnName(Element.HASH)] = partial(column_from_chunks, parsed.chunks, Chunk.hashes)
    elements = Elements(parsed.countries, supplied, columns)
    if learning:
        known = replace(known, find_towns=lambda: _all_postcode_towns(elements).commonest())
    return with_modifiers(elements, columns, lexicon, known), known


def forgetting(learned: Learned, remaining: Records, country: str, lexicon: Lexicon) -> Learned:
    """Return `learned` without the towns and placeholders that no remaining record gives.

    A remaining record with no town may lose its derived one, but keeps its other elements.
    """
    kept_towns, kept_values = _towns_and_placeholders(remaining, learned, country, lexicon)

    towns = learned.towns.select(np.isin(learned.towns.pairs(), kept_towns))
    placeholders = tuple(
        placeholder
        for placeholder in learned.placeholders
        if (placeholder.kind, placeholder.value) in kept_values
    )
    return replace(learned, placeholders=placeholders, find_towns=lambda: towns)


def supplied_by(records: Records) -> Supplied:
    """Return, for each element that the records' tags can yield, the groups that can yield it."""
    # The inner dictionaries serve as sets that keep their order.
    groups: dict[Element, dict[str, None]] = {Element.HASH: {"": None}}
    for source in records.sources:
        yields = [(_ELEMENTS_OF_TAG[tagged.tag], tagged.group) for tagged in source.tags]
        for elements, group in dict.fromkeys(yields):
            for element in elements:
                groups.setdefault(element, {})[group] = None
    return {element: tuple(groups[element]) for element in groups}


def element_table(elements: Elements, modifiers: bool = False) -> pa.Table:
    """Return a table of the elements, with headers such as SURNAME and SURNAME:Spouse.

    With `modifiers` it also has a column such as SURNAME.STANDARDSPELLING for each modifier that
    has a value in some row. Root names have " | " between them.
    The second email of a cell is in EMAIL_2, and so on.
    """
    groups = {"": None}
    for supplying_groups in elements.supplied.values():
        groups |= dict.fromkeys(supplying_groups)

    table = {}
    for group in groups:
        for element in Element:
            if group and group not in elements.supplied.get(element, ()):
                continue
            name = ColumnName(element, group=group)
            table[_header(name)] = elements.own(name).decode()
            if modifiers:
                table |= _modifier_columns(elements, name)

    for name in elements.further_names:
        if modifiers or name.modifier is Modifier.DEFAULT:
            table[_header(name)] = elements.own(name).decode()
    return pa.table(table)


def _modifier_columns(elements: Elements, plain: ColumnName) -> dict[str, pa.StringArray]:
    """Return, by header, the columns of an element's modifiers that have a value in some row."""
    columns = {}
    for modifier in Modifier:
        if modifier is Modifier.DEFAULT:
            continue
        name = plain._replace(modifier=modifier)
        column = elements.own(name)
        if modifier is Modifier.ROOT_NAME:
            column = column.map(
                lambda roots: pc.replace_substring(roots, ALTERNATIVE_SEPARATOR, " | ")
            )
        if column.populated.any():
            columns[_header(name)] = column.decode()
    return columns


def _header(name: ColumnName) -> str:
    header = name.element.name
    if name.position:
        header += f"_{name.position + 1}"
    if name.modifier is not Modifier.DEFAULT:
        header += f".{name.modifier.upper()}"
    if name.group:
        header += f":{name.group}"
    return header


def _learn_placeholders(
    parsed: ParsedRecords, supplied: Supplied, details: Details
) -> tuple[Placeholder, ...]:
    """Return the widely shared values and the commonest listed ones, with the commonest first."""
    elements = Elements(parsed.countries, supplied, parsed.columns)
    shared = find_shared(elements, details.columns.values())
    listed = commonest_first(parsed.screen.met())[:_MOST_LISTED_PLACEHOLDERS]
    return tuple(commonest_first(shared + listed))


def _all_postcode_towns(elements: Elements) -> PostcodeTowns:
    groups = elements.supplied.get(Element.POSTCODE, ())
    return PostcodeTowns.concat(postcode_towns(elements, group) for group in groups)


def _towns_and_placeholders(
    records: Records, learned: Learned, country: str, lexicon: Lexicon
) -> tuple[Hashes, set[tuple[PlaceholderKind, str]]]:
    """Return the hashed pairs of postcode and town, and the placeholders, that the records give."""
    parsed = ParsedRecords(records, country, lexicon, learned, Progress(), learning=False)
    placeholders = {(placeholder.kind, placeholder.value) for placeholder in parsed.screen.met()}
    placeholders |= Details(parsed, country, lexicon, learned.today).placeholders_held(learned)
    elements = Elements(parsed.countries, supplied_by(records), parsed.columns)
    return _all_postcode_towns(elements).pairs(), placeholders
