"""Takes the placeholders out of the details of records: emails, phones, dates and the like.

A detail has many spellings, so it is checked against placeholders once it is in standard form.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn
from samewise.core.progress import Progress
from samewise.core.tags import Tag
from samewise.standardise.chunk import Chunk
from samewise.standardise.countries.registry import day_first_in
from samewise.standardise.dates import iso_date
from samewise.standardise.elements import ColumnName, LazyColumn, UnencodedColumn
from samewise.standardise.emails import clean_emails, every_email, standard_emails
from samewise.standardise.identifiers import clean_identifiers, standard_identifiers
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon, PlaceholderKind
from samewise.standardise.parsing import ParsedRecords
from samewise.standardise.phones import clean_phones, every_phone, standard_phones
from samewise.standardise.placeholders import among, listed_values
from samewise.standardise.vocabulary import Element, Modifier
from samewise.standardise.websites import clean_websites

_KIND_OF_COLUMN = {
    (Element.EMAIL, Modifier.STANDARD_SPELLING): PlaceholderKind.EMAIL,
    (Element.PHONE, Modifier.STANDARD_SPELLING): PlaceholderKind.PHONE,
    (Element.DATE, Modifier.DEFAULT): PlaceholderKind.DATE,
    (Element.WEBSITE, Modifier.DEFAULT): PlaceholderKind.WEBSITE,
    (Element.IDENTIFIER, Modifier.STANDARD_SPELLING): PlaceholderKind.IDENTIFIER,
}
# A cleaner gives a column for each position in a cell.
_TAG_AND_CLEANER: dict[
    PlaceholderKind, tuple[Tag, Callable[[pa.StringArray], list[pa.StringArray]]]
] = {
    PlaceholderKind.EMAIL: (Tag.EMAIL, every_email),
    PlaceholderKind.PHONE: (Tag.PHONE, every_phone),
    PlaceholderKind.IDENTIFIER: (Tag.IDENTIFIER, lambda cells: [clean_identifiers(cells)]),
}


class Details:
    """The standard forms of the details of some parsed records."""

    def __init__(self, parsed: ParsedRecords, country: str, lexicon: Lexicon, today: str) -> None:
        self._parsed = parsed
        self._country = country
        self._lexicon = lexicon
        self._today = today
        self.columns: dict[ColumnName, tuple[PlaceholderKind, TextColumn]] = {}
        for name, column in parsed.columns.items():
            kind = _KIND_OF_COLUMN.get((name.element, name.modifier))
            if kind and isinstance(column, TextColumn):
                self.columns[name] = (kind, column)

    def blank_listed(self) -> None:
        """Blank the listed placeholders in any spelling, and count them as met."""
        for name, (kind, column) in self.columns.items():
            # All but dates were checked against the built-in lists as they were parsed.
            listed = self._lexicon.placeholders
            if kind is PlaceholderKind.DATE:
                listed = listed_values(self._lexicon, kind)
            if listed:
                is_listed = self._mark_values(column, kind, self._standard_forms(listed, kind))
                self.columns[name] = (kind, self._parsed.screen.without(column, kind, is_listed))

    def without_shared(self, learned: Learned) -> dict[ColumnName, LazyColumn]:
        """Return the columns less the widely shared values, with their plain forms too."""
        columns: dict[ColumnName, LazyColumn] = {}
        for name, (kind, column) in self.columns.items():
            shared = learned.shared_values(kind)
            if shared:
                column = column.keep(~self._mark_values(column, kind, shared).take(column.codes))
            columns[name] = column
            if kind in _TAG_AND_CLEANER:
                find_texts = partial(_as_written, self._parsed.chunks, kind, name)
                as_written = UnencodedColumn(find_texts, kept=column.populated)
                columns[name._replace(modifier=Modifier.DEFAULT)] = as_written
        return columns

    def placeholders_held(self, learned: Learned) -> set[tuple[PlaceholderKind, str]]:
        """Return the learned placeholders that some record has among its details."""
        held = set()
        for kind, column in self.columns.values():
            values = [found.value for found in learned.placeholders if found.kind is kind]
            is_placeholder = among(column.values, tuple(values))
            for code in np.unique(column.codes[is_placeholder[column.codes]]):
                held.add((kind, column.values[code].as_py()))
        return held

    def _mark_values(
        self, column: TextColumn, kind: PlaceholderKind, placeholders: tuple[str, ...]
    ) -> Bools:
        """Mark the column's values that are among the placeholders and are not overruled."""
        overruled = self._standard_forms(self._lexicon.not_placeholders, kind)
        if overruled:
            placeholders = tuple(value for value in placeholders if value not in overruled)
        return among(column.values, placeholders)

    def _standard_forms(self, values: tuple[str, ...], kind: PlaceholderKind) -> tuple[str, ...]:
        return _in_standard_form(values, kind, self._country, self._today)


@personal_cache(32)
def _in_standard_form(
    values: tuple[str, ...], kind: PlaceholderKind, country: str, today: str
) -> tuple[str, ...]:
    """Return listed values as a column holds them, so that 07700 900000 means +447700900000."""
    texts = pa.array(values, pa.string())
    if kind is PlaceholderKind.EMAIL:
        return tuple(standard_emails(clean_emails(texts)).to_pylist())
    if kind is PlaceholderKind.PHONE:
        countries = TextColumn.encode([country] * len(values))
        return tuple(standard_phones(clean_phones(texts), countries).to_pylist())
    if kind is PlaceholderKind.WEBSITE:
        return tuple(clean_websites(texts).to_pylist())
    if kind is PlaceholderKind.IDENTIFIER:
        return tuple(standard_identifiers(clean_identifiers(texts)).to_pylist())
    return tuple(iso_date(value, day_first_in(country), today) for value in values)


def _as_written(
    parts: list[Chunk], kind: PlaceholderKind, name: ColumnName
) -> list[pa.StringArray]:
    """Return the cleaned details of each chunk."""
    tag, clean = _TAG_AND_CLEANER[kind]

    def cleaned(chunk: Chunk) -> pa.StringArray:
        columns = clean(chunk.first_cells(tag, name.group))
        if name.position < len(columns):
            return columns[name.position]
        return TextColumn.blank(len(chunk)).decode()

    return Progress().map(cleaned, parts)
