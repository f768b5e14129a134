"""The work that is done on a run of one source's rows, with no regard to any other row."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from samewise.columns import TextColumn
from samewise.hashing import combine, hash_texts, salt
from samewise.sources.records import Source
from samewise.standardise.addresses import parse_addresses
from samewise.standardise.companies import plain_companies
from samewise.standardise.countries import country_code
from samewise.standardise.elements import ColumnName, LazyColumn
from samewise.standardise.emails import clean_emails, standard_emails
from samewise.standardise.folding import fold, fold_text
from samewise.standardise.lexicon import Kind, Lexicon
from samewise.standardise.names import parse_names
from samewise.standardise.phones import clean_phones, standard_phones
from samewise.standardise.placeholders import Screen
from samewise.standardise.texts import blanked, joined
from samewise.standardise.tokens import texts_from
from samewise.standardise.vocabulary import Element, Modifier
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag

# A column whose values are mostly distinct stays as text, to be encoded once when the chunks are joined.
Piece: TypeAlias = LazyColumn | pa.StringArray
Fields: TypeAlias = Mapping[Tag, list[pa.StringArray]]


@dataclass(frozen=True)
class Chunk:
    source: Source
    rows: slice

    def __len__(self) -> int:
        return self.rows.stop - self.rows.start

    def cells(self, column: str) -> pa.StringArray:
        cells = self.source.table[column].slice(self.rows.start, len(self))
        return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()

    def first_cells(self, tag: Tag, group: str) -> pa.StringArray:
        """Those of the group's column with this tag; blank if it has none."""
        column = next((t.column for t in self.source.tags if (t.tag, t.group) == (tag, group)), None)
        return TextColumn.blank(len(self)).decode() if column is None else self.cells(column)

    def groups(self) -> dict[str, dict[Tag, list[pa.StringArray]]]:
        """The tagged columns but the ID."""
        groups: dict[str, dict[Tag, list[pa.StringArray]]] = {}
        for tagged in self.source.tags:
            if tagged.tag is not Tag.UNIQUE_ID:
                groups.setdefault(tagged.group, {}).setdefault(tagged.tag, []).append(self.cells(tagged.column))
        return groups

    def hashes(self) -> pa.StringArray:
        """Sixteen hexadecimal digits for each row. Blank cells, and the order of different tags, do not count."""
        total = np.zeros(len(self), np.uint64)
        for group, fields in self.groups().items():
            for tag, columns in fields.items():
                chain = np.zeros(len(self), np.uint64)
                for column in columns:
                    cells = hash_texts(fold(column))
                    chain = np.where(cells, combine(chain ^ salt(f"{tag}:{group}"), cells), chain)
                total += chain
        digits = total.astype(">u8").tobytes().hex().upper().encode()
        return blanked(texts_from(np.arange(len(self) + 1) * 16, digits), total == 0)


@dataclass(frozen=True)
class ChunkParser:
    country: str
    lexicon: Lexicon
    screen: Screen

    def parse(self, chunk: Chunk) -> tuple[TextColumn, dict[ColumnName, Piece]]:
        """Each row's country, and its elements before anything learned is applied. Dates are not among them."""
        groups = chunk.groups()
        stated = {group: self._stated_countries(fields) for group, fields in groups.items() if Tag.COUNTRY in fields}
        countries = TextColumn(np.ones(len(chunk), np.int32), pa.array(["", self.country]))
        for _, codes in reversed(stated.values()):
            countries = codes.or_else(countries)
        pieces: dict[ColumnName, Piece] = {}
        for group, fields in groups.items():
            written, codes = stated.get(group, (TextColumn.blank(len(chunk)),) * 2)
            local = codes.or_else(countries)
            parsed = self._names(fields) | self._addresses(fields, written, local) | self._details(fields, local)
            pieces |= {ColumnName(element, modifier, group): piece for (element, modifier), piece in parsed.items()}
        return countries, pieces

    def _stated_countries(self, fields: Fields) -> tuple[TextColumn, TextColumn]:
        """The code or else the folded text; and the code alone."""
        texts = TextColumn.encode(joined(*(self.screen.raw(column, Kind.TEXT) for column in fields[Tag.COUNTRY])))
        codes = texts.map_each(lambda text: country_code(text) or "")
        return codes.or_else(texts.map_each(fold_text)), codes

    def _names(self, fields: Fields) -> dict[tuple[Element, Modifier], Piece]:
        named = {tag: columns for tag, columns in fields.items() if tag in NAME_TAGS}
        parsed: dict[Element, Piece] = dict(parse_names(named, self.screen, self.lexicon)) if named else {}
        if Tag.COMPANY in fields:
            columns = [self.screen.folded(fold(column), Kind.COMPANY) for column in fields[Tag.COMPANY]]
            companies = plain_companies(joined(*columns))
            in_name = parsed.get(Element.COMPANY)
            if isinstance(in_name, TextColumn):
                companies = TextColumn.encode(companies).or_else(in_name).decode()
            parsed[Element.COMPANY] = companies
        return {(element, Modifier.DEFAULT): piece for element, piece in parsed.items()}

    def _addresses(
        self, fields: Fields, written: TextColumn, countries: TextColumn
    ) -> dict[tuple[Element, Modifier], Piece]:
        if ADDRESS_TAGS.isdisjoint(fields):
            return {}
        lines: Fields = {
            tag: [self.screen.raw(column, Kind.ADDRESS) for column in columns]
            for tag, columns in fields.items()
            if tag in ADDRESS_TAGS and tag is not Tag.COUNTRY
        }
        parsed: dict[tuple[Element, Modifier], Piece] = dict(parse_addresses(lines, countries)) if lines else {}
        in_line = parsed.get((Element.COUNTRY, Modifier.DEFAULT))
        parsed[Element.COUNTRY, Modifier.DEFAULT] = partial(_first_of, written, in_line)
        parsed[Element.COUNTRY, Modifier.DERIVED] = partial(_first_of, written, in_line, countries)
        return parsed

    def _details(self, fields: Fields, countries: TextColumn) -> dict[tuple[Element, Modifier], Piece]:
        parsed: dict[tuple[Element, Modifier], Piece] = {}
        if Tag.EMAIL in fields:
            emails = self.screen.folded(clean_emails(fields[Tag.EMAIL][0]), Kind.EMAIL)
            parsed[Element.EMAIL, Modifier.STANDARD_SPELLING] = standard_emails(emails)
        if Tag.PHONE in fields:
            phones = self.screen.folded(clean_phones(fields[Tag.PHONE][0]), Kind.PHONE)
            parsed[Element.PHONE, Modifier.STANDARD_SPELLING] = standard_phones(phones, countries)
        if Tag.GENERIC_STRING in fields:
            texts = self.screen.folded(fold(fields[Tag.GENERIC_STRING][0]), Kind.TEXT)
            parsed[Element.GENERIC_STRING, Modifier.DEFAULT] = texts
        return parsed


def _first_of(column: TextColumn, *fallbacks: LazyColumn | None) -> TextColumn:
    for fallback in fallbacks:
        if fallback is not None:
            column = column.or_else(fallback if isinstance(fallback, TextColumn) else fallback())
    return column
