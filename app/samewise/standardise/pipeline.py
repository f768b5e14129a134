"""Records in, elements out."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Hashes
from samewise.columns import TextColumn
from samewise.progress import Progress
from samewise.sources.records import Records
from samewise.standardise.chunk import Chunk
from samewise.standardise.dates import day_first_in, iso_date
from samewise.standardise.elements import ColumnName, Elements, Supplied
from samewise.standardise.emails import clean_emails, standard_emails
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Kind, Lexicon
from samewise.standardise.modifiers import places, with_modifiers
from samewise.standardise.parsing import Parsing, from_chunks
from samewise.standardise.phones import clean_phones, standard_phones
from samewise.standardise.placeholders import Placeholder, among, commonest_first, listed_values, widely_shared
from samewise.standardise.towns import Places
from samewise.standardise.vocabulary import (
    ADDRESS_ELEMENTS,
    ALTERNATIVE_SEPARATOR,
    EMAIL_ELEMENTS,
    PERSON_ELEMENTS,
    Element,
    Modifier,
)
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag

# Raise it whenever the same record would give other elements, so that stores are keyed again.
STANDARDISER_VERSION = 2

# A damaged phone column alone can hold thousands of listed placeholders.
_MOST_LISTED = 200
_SUPPLIES: dict[Tag, tuple[Element, ...]] = {
    **dict.fromkeys(NAME_TAGS, PERSON_ELEMENTS),
    **dict.fromkeys(ADDRESS_TAGS, ADDRESS_ELEMENTS),
    Tag.UNIQUE_ID: (),
    Tag.COMPANY: (Element.COMPANY,),
    Tag.EMAIL: EMAIL_ELEMENTS,
    Tag.PHONE: (Element.PHONE,),
    Tag.DATE: (Element.DATE,),
    Tag.GENERIC_STRING: (Element.GENERIC_STRING,),
}
_SHAREABLE = {
    (Element.EMAIL, Modifier.STANDARD_SPELLING): Kind.EMAIL,
    (Element.PHONE, Modifier.STANDARD_SPELLING): Kind.PHONE,
    (Element.DATE, Modifier.DEFAULT): Kind.DATE,
}
_CLEANERS = {Kind.EMAIL: (Tag.EMAIL, clean_emails), Kind.PHONE: (Tag.PHONE, clean_phones)}


def standardise(
    records: Records, country: str, lexicon: Lexicon, learned: Learned | None = None, progress: Progress | None = None
) -> tuple[Elements, Learned]:
    """The elements of every row, and what was learned from the rows or given as `learned`.

    Given `learned`, a row's elements depend on that, on the row and on its source's tags, and never on other rows.
    `country` is the alpha-3 code for rows that state none.
    """
    known = learned or Learned()
    parsing = Parsing(records, country, lexicon, known, learned is None, progress or Progress())
    supplied = supplied_by(records)
    columns = parsing.columns
    details = _shareable(parsing)

    def placeholders_in(column: TextColumn, kind: Kind, values: tuple[str, ...]) -> Bools:
        overruled = _as_standard(lexicon.not_placeholders, kind, country, known.today)
        return among(column.values, tuple(value for value in values if value not in overruled) if overruled else values)

    for name, (kind, column) in details.items():
        if listed := listed_values(lexicon, kind) if kind is Kind.DATE else lexicon.placeholders:
            found = placeholders_in(column, kind, _as_standard(listed, kind, country, known.today))
            details[name] = kind, parsing.screen.without(column, kind, found)
    if learned is None:
        shared = _find_shared(Elements(parsing.countries, supplied, columns), details)
        every = commonest_first([*shared, *commonest_first(parsing.screen.met())[:_MOST_LISTED]])
        known = replace(known, date_orders=tuple(sorted(parsing.date_orders)), placeholders=tuple(every))

    for name, (kind, column) in details.items():
        if values := known.shared_values(kind):
            column = column.keep(~placeholders_in(column, kind, values).take(column.codes))
        columns[name] = column
        if kind in _CLEANERS:
            plain = partial(_as_written, parsing.chunks, kind, name.group, column)
            columns[name._replace(modifier=Modifier.DEFAULT)] = plain
    columns[ColumnName(Element.HASH)] = partial(from_chunks, parsing.chunks, Chunk.hashes)
    parsed = Elements(parsing.countries, supplied, columns)
    if learned is None:
        known = replace(known, find_towns=lambda: _all_places(parsed).commonest())
    return with_modifiers(parsed, columns, lexicon, known), known


def forgetting(learned: Learned, erased: Records, remaining: Records, country: str, lexicon: Lexicon) -> Learned:
    """`learned` without the towns that no remaining record gives, or the placeholders that only erased ones gave.

    A remaining record with no town may lose its derived one. Its other elements stay as they were.
    """
    _, gone_values = _evidence(erased, learned, country, lexicon)
    kept_towns, kept_values = _evidence(remaining, learned, country, lexicon)
    towns = learned.towns.select(np.isin(learned.towns.pairs(), kept_towns))
    forgotten = gone_values - kept_values
    placeholders = tuple(found for found in learned.placeholders if (found.kind, found.value) not in forgotten)
    return replace(learned, placeholders=placeholders, find_towns=lambda: towns)


def element_table(elements: Elements, modifiers: bool = False) -> pa.Table:
    """A column for each element: SURNAME, then SURNAME:Spouse for another group, and SURNAME.STANDARDSPELLING.

    A modifier's column is there only if some row has a value for it. Root names have " | " between them.
    """
    groups = dict.fromkeys(["", *(group for groups in elements.supplied.values() for group in groups)])
    table = {}
    for group in groups:
        for element in Element:
            if group and group not in elements.supplied.get(element, ()):
                continue
            for modifier in Modifier if modifiers else [Modifier.DEFAULT]:
                column = elements.own(ColumnName(element, modifier, group))
                plain = modifier is Modifier.DEFAULT
                if modifier is Modifier.ROOT_NAME:
                    column = column.map(lambda roots: pc.replace_substring(roots, ALTERNATIVE_SEPARATOR, " | "))
                if plain or column.populated.any():
                    label = element.name if plain else f"{element.name}.{modifier.upper()}"
                    table[f"{label}:{group}" if group else label] = column.decode()
    return pa.table(table)


def supplied_by(records: Records) -> Supplied:
    groups: dict[Element, dict[str, None]] = {Element.HASH: {"": None}}
    for source in records.sources:
        for elements, group in dict.fromkeys((_SUPPLIES[tagged.tag], tagged.group) for tagged in source.tags):
            for element in elements:
                groups.setdefault(element, {})[group] = None
    return {element: tuple(found) for element, found in groups.items()}


def _shareable(parsing: Parsing) -> dict[ColumnName, tuple[Kind, TextColumn]]:
    return {
        name: (_SHAREABLE[name[:2]], column)
        for name, column in parsing.columns.items()
        if name[:2] in _SHAREABLE and isinstance(column, TextColumn)
    }


def _find_shared(elements: Elements, details: dict[ColumnName, tuple[Kind, TextColumn]]) -> list[Placeholder]:
    """People differ if their surnames do, so a family is one. A firm's staff may share its phone and email."""
    if not details:
        return []
    surnames, companies = (
        elements.column(element, group=elements.supplied.get(element, ("",))[0])
        for element in (Element.SURNAME, Element.COMPANY)
    )
    counts: Counter[tuple[Kind, str]] = Counter()
    for kind, column in details.values():
        first, second = (surnames, companies) if kind is Kind.DATE else (companies, surnames)
        owners = np.where(first.populated, first.codes + len(second.values), second.codes)
        counts.update({(kind, value): records for value, records in widely_shared(kind, column, owners).items()})
    return [Placeholder(kind, value, records, shared=True) for (kind, value), records in counts.items()]


@lru_cache(32)
def _as_standard(values: tuple[str, ...], kind: Kind, country: str, today: str) -> tuple[str, ...]:
    """The user's entries in the form that the column has, so that 07700 900000 means +447700900000 too."""
    texts = pa.array(values, pa.string())
    if kind is Kind.EMAIL:
        return tuple(standard_emails(clean_emails(texts)).to_pylist())
    if kind is Kind.PHONE:
        return tuple(standard_phones(clean_phones(texts), TextColumn.encode([country] * len(values))).to_pylist())
    return tuple(iso_date(value, day_first_in(country), today) for value in values)


def _as_written(parts: list[Chunk], kind: Kind, group: str, standard: TextColumn) -> TextColumn:
    tag, clean = _CLEANERS[kind]
    return from_chunks(parts, lambda chunk: clean(chunk.first_cells(tag, group))).keep(standard.populated)


def _all_places(elements: Elements) -> Places:
    return Places.concat(places(elements, group) for group in elements.supplied.get(Element.POSTCODE, ()))


def _evidence(
    records: Records, learned: Learned, country: str, lexicon: Lexicon
) -> tuple[Hashes, set[tuple[Kind, str]]]:
    """The pairs of postcode and town, and the placeholders, that the records give."""
    parsing = Parsing(records, country, lexicon, learned, False, Progress())
    held = {(found.kind, found.value) for found in parsing.screen.met()}
    for kind, column in _shareable(parsing).values():
        wanted = among(column.values, tuple(found.value for found in learned.placeholders if found.kind is kind))
        held.update((kind, column.values[code].as_py()) for code in np.unique(column.codes[wanted[column.codes]]))
    return _all_places(Elements(parsing.countries, supplied_by(records), parsing.columns)).pairs(), held
