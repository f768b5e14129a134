"""The work that is done on a run of one source's rows, with no regard to any other row."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Hashes
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, hash_texts, salt
from samewise.core.records import Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.standardise.address_columns import ParsedAddresses, parse_addresses
from samewise.standardise.column_order import Column, in_reading_order
from samewise.standardise.countries import country_code
from samewise.standardise.elements import ColumnName, LazyColumn, evaluated
from samewise.standardise.emails import every_email, standard_emails
from samewise.standardise.folding import fold, fold_text
from samewise.standardise.identifiers import clean_identifiers, standard_identifiers
from samewise.standardise.lexicon import Lexicon, PlaceholderKind
from samewise.standardise.names.companies import plain_companies
from samewise.standardise.names.parsing import parse_names
from samewise.standardise.own_words import with_address_words, with_company_words
from samewise.standardise.phones import every_phone, standard_phones
from samewise.standardise.placeholders import Screen
from samewise.standardise.texts import blanked, joined, texts_from
from samewise.standardise.vocabulary import Element, Modifier
from samewise.standardise.websites import clean_websites

# One chunk's part of a column. A column whose values are mostly distinct stays as text, to be
# encoded once when the chunks are joined.
Piece: TypeAlias = LazyColumn | pa.StringArray
# The raw columns of one group, by tag.
Fields: TypeAlias = Mapping[Tag, list[pa.StringArray]]
_GroupPieces: TypeAlias = dict[tuple[Element, Modifier], Piece]

_DIGITS_IN_A_HASH = 16


def first_column(source: Source, tag: Tag, group: str) -> str | None:
    """Return the name of the source's first column with this tag and group, or None."""
    for tagged in source.tags:
        if tagged.tag is tag and tagged.group == group:
            return tagged.column
    return None


@dataclass(frozen=True)
class Chunk:
    """A run of one source's rows."""

    source: Source
    rows: slice

    def __len__(self) -> int:
        return self.rows.stop - self.rows.start

    def cells(self, column: str) -> pa.StringArray:
        """Return the chunk's cells in one column."""
        cells = self.source.table[column].slice(self.rows.start, len(self))
        return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()

    def first_cells(self, tag: Tag, group: str) -> pa.StringArray:
        """Return the cells of the first column with this tag and group, or blanks if none has."""
        column = first_column(self.source, tag, group)
        if column is None:
            return TextColumn.blank(len(self)).decode()
        return self.cells(column)

    def groups(self) -> dict[str, dict[Tag, list[pa.StringArray]]]:
        """Return the cells of every tagged column but the ID, by group and tag."""
        columns: dict[tuple[str, Tag], list[Column]] = {}
        for tagged in self.source.tags:
            if tagged.tag is not Tag.UNIQUE_ID:
                column = Column(tagged.column, self.cells(tagged.column))
                columns.setdefault((tagged.group, tagged.tag), []).append(column)

        groups: dict[str, dict[Tag, list[pa.StringArray]]] = {}
        for (group, tag), alike in columns.items():
            groups.setdefault(group, {})[tag] = in_reading_order(tag, alike)
        return groups

    def hashes(self) -> pa.StringArray:
        """Return a hash of each row in hexadecimal digits, or "" for a row with no value.

        Blank cells do not count, and nor does the order of columns that have different tags.
        """
        totals = np.zeros(len(self), np.uint64)
        for group, fields in self.groups().items():
            for tag, columns in fields.items():
                totals += self._hash_in_order(columns, f"{tag}:{group}")
        digits = totals.astype(">u8").tobytes().hex().upper().encode()
        offsets = np.arange(len(self) + 1) * _DIGITS_IN_A_HASH
        return blanked(texts_from(offsets, digits), totals == 0)

    def _hash_in_order(self, columns: list[pa.StringArray], label: str) -> Hashes:
        hashes = np.zeros(len(self), np.uint64)
        for column in columns:
            # A blank cell hashes to 0, and leaves its row's hash as it was.
            cells = hash_texts(fold(column))
            hashes = np.where(cells, combine(hashes ^ salt(label), cells), hashes)
        return hashes


class _StatedCountries(NamedTuple):
    """What a group's country columns say."""

    codes: TextColumn
    """The alpha-3 codes, which are blank where a cell names no known country."""
    codes_or_texts: TextColumn


@dataclass(frozen=True)
class ChunkParser:
    """Parses chunks. `country` is the alpha-3 code for rows that state none."""

    country: str
    lexicon: Lexicon
    screen: Screen

    def parse(self, chunk: Chunk) -> tuple[TextColumn, dict[ColumnName, Piece]]:
        """Return each row's country, and its elements before any learning. Dates come later."""
        groups = chunk.groups()
        stated = {group: self._stated_countries(groups[group], len(chunk)) for group in groups}
        countries, addresses = self._parse_all_addresses(groups, stated, len(chunk))

        pieces: dict[ColumnName, Piece] = {}
        for group, fields in groups.items():
            in_group = stated[group].codes.or_else(addresses[group].countries)
            group_countries = in_group.or_else(countries)
            parsed = self._parse_names(fields)
            parsed |= addresses[group].columns
            parsed |= self._parse_details(fields)
            for (element, modifier), piece in parsed.items():
                pieces[ColumnName(element, modifier, group)] = piece
            pieces |= self._parse_contacts(fields, group, group_countries)
        return countries, pieces

    def _parse_all_addresses(
        self, groups: Mapping[str, Fields], stated: Mapping[str, _StatedCountries], size: int
    ) -> tuple[TextColumn, dict[str, ParsedAddresses]]:
        """Return each row's country, and the addresses of each group."""
        # A record's country is that of the first group that states one.
        known = TextColumn.blank(size)
        for group in reversed(list(groups)):
            known = stated[group].codes.or_else(known)
        home = TextColumn(np.ones(size, np.int32), pa.array(["", self.country]))

        # Failing that, it is that of the first address that shows one.
        addresses = {}
        phones = [column for fields in groups.values() for column in fields.get(Tag.PHONE, ())]
        shown = TextColumn.blank(size)
        for group, fields in groups.items():
            group_known = stated[group].codes.or_else(known)
            with_phones = {**fields, Tag.PHONE: phones}
            addresses[group] = self._parse_addresses(with_phones, stated[group], group_known, home)
            shown = shown.or_else(addresses[group].countries)
        return known.or_else(shown).or_else(home), addresses

    def _stated_countries(self, fields: Fields, size: int) -> _StatedCountries:
        if Tag.COUNTRY not in fields:
            blank = TextColumn.blank(size)
            return _StatedCountries(blank, blank)
        columns = [self.screen.raw(column, PlaceholderKind.TEXT) for column in fields[Tag.COUNTRY]]
        texts = TextColumn.encode(joined(*columns))
        codes = texts.map_each(lambda text: country_code(text) or "")
        return _StatedCountries(codes, codes.or_else(texts.map_each(fold_text)))

    def _parse_names(self, fields: Fields) -> _GroupPieces:
        name_fields = {tag: columns for tag, columns in fields.items() if tag in NAME_TAGS}
        elements: dict[Element, Piece] = {}
        if name_fields:
            elements.update(parse_names(name_fields, self.screen, self.lexicon))

        if Tag.COMPANY in fields:
            columns = [
                self.screen.folded(fold(cells), PlaceholderKind.COMPANY)
                for cells in fields[Tag.COMPANY]
            ]
            companies = plain_companies(joined(*columns))
            from_name = elements.get(Element.COMPANY)
            if isinstance(from_name, TextColumn):
                companies = TextColumn.encode(companies).or_else(from_name).decode()
            elements[Element.COMPANY] = companies
        if self.lexicon.company_words and Element.COMPANY in elements:
            names = elements[Element.COMPANY]
            plain = names if isinstance(names, pa.Array) else evaluated(names).decode()
            elements[Element.COMPANY] = with_company_words(plain, self.lexicon)
        return {(element, Modifier.DEFAULT): piece for element, piece in elements.items()}

    def _parse_addresses(
        self, fields: Fields, stated: _StatedCountries, known: TextColumn, home: TextColumn
    ) -> ParsedAddresses:
        """Parse the group's address. `known` has the country of each row that states one."""
        parsed = ParsedAddresses({}, TextColumn.blank(len(known)))
        if ADDRESS_TAGS.isdisjoint(fields):
            return parsed
        address_fields: dict[Tag, list[pa.StringArray]] = {}
        for tag, columns in fields.items():
            if tag in ADDRESS_TAGS and tag is not Tag.COUNTRY:
                address_fields[tag] = [self._address_cells(tag, column) for column in columns]

        countries = known.or_else(home)
        if address_fields:
            address_fields[Tag.PHONE] = fields[Tag.PHONE]
            parsed = parse_addresses(address_fields, countries, ~known.populated, self.country)

        pieces = parsed.columns
        from_lines = pieces.get((Element.COUNTRY, Modifier.DEFAULT))
        written = partial(_with_fallbacks, stated.codes_or_texts, from_lines)
        pieces[Element.COUNTRY, Modifier.DEFAULT] = written
        pieces[Element.COUNTRY, Modifier.DERIVED] = partial(written, parsed.countries, countries)
        return parsed

    def _address_cells(self, tag: Tag, cells: pa.StringArray) -> pa.StringArray:
        """Return the cells without placeholders, and with the user's own words replaced."""
        cells = self.screen.raw(cells, PlaceholderKind.ADDRESS)
        if tag is Tag.POSTCODE:
            return cells
        return with_address_words(cells, self.lexicon)

    def _parse_contacts(
        self, fields: Fields, group: str, countries: TextColumn
    ) -> dict[ColumnName, Piece]:
        """Parse the group's column of emails and of phones, whose cells may each hold several."""
        pieces: dict[ColumnName, Piece] = {}
        if Tag.EMAIL in fields:
            for position, emails in enumerate(every_email(fields[Tag.EMAIL][0])):
                name = ColumnName(Element.EMAIL, Modifier.STANDARD_SPELLING, group, position)
                pieces[name] = standard_emails(self.screen.folded(emails, PlaceholderKind.EMAIL))
        if Tag.PHONE in fields:
            for position, phones in enumerate(every_phone(fields[Tag.PHONE][0])):
                name = ColumnName(Element.PHONE, Modifier.STANDARD_SPELLING, group, position)
                real_phones = self.screen.folded(phones, PlaceholderKind.PHONE)
                pieces[name] = standard_phones(real_phones, countries)
        return pieces

    def _parse_details(self, fields: Fields) -> _GroupPieces:
        """Parse the group's website and the like. It has at most one column of each."""
        pieces: _GroupPieces = {}
        if Tag.WEBSITE in fields:
            websites = clean_websites(fields[Tag.WEBSITE][0])
            websites = self.screen.folded(websites, PlaceholderKind.WEBSITE)
            pieces[Element.WEBSITE, Modifier.DEFAULT] = websites
        if Tag.IDENTIFIER in fields:
            numbers = clean_identifiers(fields[Tag.IDENTIFIER][0])
            numbers = self.screen.folded(numbers, PlaceholderKind.IDENTIFIER)
            pieces[Element.IDENTIFIER, Modifier.STANDARD_SPELLING] = standard_identifiers(numbers)
        if Tag.GENERIC_STRING in fields:
            texts = self.screen.folded(fold(fields[Tag.GENERIC_STRING][0]), PlaceholderKind.TEXT)
            pieces[Element.GENERIC_STRING, Modifier.DEFAULT] = texts
        return pieces


def _with_fallbacks(column: TextColumn, *fallbacks: LazyColumn | None) -> TextColumn:
    """Fill each blank row of a column from the first fallback that has a value for it."""
    for fallback in fallbacks:
        if fallback is not None:
            column = column.or_else(evaluated(fallback))
    return column
