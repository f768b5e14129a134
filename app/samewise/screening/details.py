"""Details, such as an email or an identifier, that rule out every row that has them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Hashes, Ints, spread
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, hash_texts, salt
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.prepared import Context, Prepared
from samewise.standardise.learned import Learned
from samewise.standardise.phones import split_phones
from samewise.standardise.pipeline import standardise
from samewise.standardise.vocabulary import Element, Modifier

_EMAIL = r"""[^\s<>,;:"()\[\]|/@]+@[^\s<>,;:"'()\[\]|/@&]+"""
_LONGEST_CELL = 2000

_FEWEST_PHONE_DIGITS = 6
_MOST_PHONE_DIGITS = 15
# Two numbers in one cell have at least this many digits between them.
_DIGITS_OF_TWO_PHONES = 14
_LONGEST_CALLING_CODE = 3


class CellTexts(NamedTuple):
    """Texts that were found in cells, each with the position of its cell."""

    cells: Ints
    texts: pa.StringArray


class DetailValues(NamedTuple):
    """The record in `rows[i]` holds the value whose hash is `hashes[i]`."""

    rows: Ints
    hashes: Hashes


def _emails_in(cells: pa.StringArray) -> CellTexts:
    """Return the cells that hold an address, and then each address of those that hold several."""
    return _with_parts(_matching(cells, "@"), "(?s)@.*@", re.compile(_EMAIL).findall)


def _phones_in(cells: pa.StringArray) -> CellTexts:
    """Return the cells that hold a number, and then each number of those that hold several."""
    numeric = _matching(cells, rf"\d(?:\W*\d){{{_FEWEST_PHONE_DIGITS - 1}}}")
    if pc.any(pc.match_substring(numeric.texts, "@")).as_py():
        # The digits of an email address are no phone number.
        without_emails = pc.replace_substring_regex(numeric.texts, _EMAIL, "")
        numeric = CellTexts(numeric.cells, without_emails)
    return _with_parts(numeric, rf"(?:\d\D*){{{_DIGITS_OF_TWO_PHONES}}}", split_phones)


def _identifiers_in(cells: pa.StringArray) -> CellTexts:
    return _matching(cells, r"\d")


def _matching(cells: pa.StringArray, pattern: str) -> CellTexts:
    positions = np.flatnonzero(pc.match_substring_regex(cells, pattern))
    return CellTexts(positions, cells.take(positions))


def _with_parts(found: CellTexts, several: str, split: Callable[[str], list[str]]) -> CellTexts:
    """Return the texts, followed by the parts of those that match the pattern `several`."""
    crowded = _matching(found.texts, several)
    distinct = TextColumn.encode(crowded.texts)
    parts = [split(text[:_LONGEST_CELL]) for text in distinct.values.to_pylist()]
    lists = pa.array(parts, pa.list_(pa.string()))

    # Each distinct text was split once. Its parts are repeated for every cell that has that text.
    offsets = lists.offsets.to_numpy()
    counts = np.diff(offsets)[distinct.codes]
    texts = lists.values.take(spread(offsets[distinct.codes], counts))
    cells = found.cells[crowded.cells].repeat(counts)
    return CellTexts(np.concatenate([found.cells, cells]), pa.concat_arrays([found.texts, texts]))


def _national_numbers(phones: pa.StringArray) -> Hashes:
    """Return each standardised phone as a number without its calling code, or 0 if it is none.

    A list seldom says which country its numbers are from, so the code may be a wrong guess.
    """
    dialled = _matching(phones, rf"^\+?\d{{{_FEWEST_PHONE_DIGITS},{_MOST_PHONE_DIGITS}}}$")
    digits = pc.ascii_ltrim(dialled.texts, "+")
    numbers = digits.cast(pa.int64()).to_numpy()
    lengths = pc.binary_length(digits).to_numpy().astype(np.int64)

    # Dividing by a power of ten keeps the first digits, and the remainder keeps the last ones.
    leading_digits = numbers // 10 ** (lengths - _LONGEST_CALLING_CODE)
    has_code = pc.starts_with(dialled.texts, "+")
    code_lengths = np.where(has_code, _calling_code_lengths()[leading_digits], 0)
    national = np.zeros(len(phones), np.uint64)
    national[dialled.cells] = numbers % 10 ** (lengths - code_lengths)
    return national


@cache
def _calling_code_lengths() -> Ints:
    """Return, for the first three digits of an international number, the length of its code."""
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    lengths = np.zeros(10**_LONGEST_CALLING_CODE, np.int64)
    for code in COUNTRY_CODE_TO_REGION_CODE:
        # The code 44 fills the places from 440 to 449.
        length = len(str(code))
        scale = 10 ** (_LONGEST_CALLING_CODE - length)
        lengths[code * scale : (code + 1) * scale] = length
    return lengths


@dataclass(frozen=True)
class Detail:
    """One kind of detail, and how to read it.

    `find` picks the values out of cells. `identify` gives the same number to standardised values
    that mean the same, and 0 to those that mean nothing. Columns tagged `also_in` are searched too.
    If the detail `has_kinds`, equal values count only if their columns are in the same group.
    """

    noun: str
    tag: Tag
    also_in: Tag | None
    element: Element
    find: Callable[[pa.StringArray], CellTexts]
    identify: Callable[[pa.StringArray], Hashes]
    has_kinds: bool = False

    def cells(self, source: Source, kind: str | None = None) -> Iterator[pa.StringArray]:
        """Yield each column of text that may hold the source's values, or those of one kind."""
        for tagged in source.tags:
            if tagged.tag in (self.tag, self.also_in) and kind in (None, tagged.group.casefold()):
                yield source.table[tagged.column].combine_chunks()

    def kinds(self, records: Records) -> set[str]:
        """Return the groups of the records' columns that have this detail's tag."""
        kinds: set[str] = set()
        for source in records.sources:
            kinds.update(
                tagged.group.casefold() for tagged in source.tags if tagged.tag is self.tag
            )
        return kinds

    def values_in(self, prepared: Prepared) -> DetailValues:
        """Return every value of this detail that the records hold, but for listed placeholders."""
        if not self.has_kinds:
            return self._values_of_kind(prepared, None)
        parts = [DetailValues(np.empty(0, np.intp), np.empty(0, np.uint64))]
        parts += [
            self._values_of_kind(prepared, kind) for kind in sorted(self.kinds(prepared.records))
        ]
        return DetailValues(*map(np.concatenate, zip(*parts, strict=True)))

    def _values_of_kind(self, prepared: Prepared, kind: str | None) -> DetailValues:
        countries = prepared.elements.countries
        rows, column = self._standardised(prepared.records, countries, prepared.context, kind)
        identities = self.identify(column.values)[column.codes]
        is_usable = identities != 0
        return DetailValues(
            rows[is_usable], combine(salt(self.noun + (kind or "")), identities[is_usable])
        )

    def standard_texts(self, prepared: Prepared) -> list[str]:
        """Return the distinct values of this kind that the records hold, in standard form."""
        countries = prepared.elements.countries
        _, column = self._standardised(prepared.records, countries, prepared.context)
        codes = np.unique(column.codes)
        is_usable = self.identify(column.values)[codes] != 0
        return column.values.take(codes[is_usable]).to_pylist()

    def rows_with_any(self, records: Records, context: Context) -> Ints:
        """Return the records that hold a value, without standardising the rest of them."""
        unstated_countries = TextColumn.blank(len(records))
        rows, column = self._standardised(records, unstated_countries, context)
        return rows[self.identify(column.values)[column.codes] != 0]

    def _standardised(
        self, records: Records, countries: TextColumn, context: Context, kind: str | None = None
    ) -> tuple[Ints, TextColumn]:
        """Return the record and the standard form of each value that is written in the records."""
        rows, texts = self._written_values(records, kind)
        table = pa.table({"value": texts, "country": countries.take(rows).decode()})
        tags = (TaggedColumn("value", self.tag), TaggedColumn("country", Tag.COUNTRY))
        values = Records((Source(self.noun, table, tags),))

        # With nothing learned, no value is blanked for being shared by many people.
        elements, _ = standardise(values, context.country, context.lexicon, Learned())
        return rows, elements.column(self.element, Modifier.STANDARD_SPELLING)

    def _written_values(self, records: Records, kind: str | None) -> tuple[Ints, pa.ChunkedArray]:
        rows: list[Ints] = [np.empty(0, np.intp)]
        texts = []
        for start, source in zip(records.starts, records.sources, strict=False):
            for cells in self.cells(source, kind):
                found = self.find(cells)
                rows.append(start + found.cells)
                texts.append(found.texts)
        return np.concatenate(rows), pa.chunked_array(texts, pa.string())


# One "contact" column often holds both emails and phones, and can have only one tag.
EMAIL = Detail(
    noun="email address",
    tag=Tag.EMAIL,
    also_in=Tag.PHONE,
    element=Element.EMAIL,
    find=_emails_in,
    identify=hash_texts,
)
PHONE = Detail(
    noun="phone number",
    tag=Tag.PHONE,
    also_in=Tag.EMAIL,
    element=Element.PHONE,
    find=_phones_in,
    identify=_national_numbers,
)
IDENTIFIER = Detail(
    noun="identifier",
    tag=Tag.IDENTIFIER,
    also_in=None,
    element=Element.IDENTIFIER,
    find=_identifiers_in,
    identify=hash_texts,
    has_kinds=True,
)
DETAILS = (EMAIL, PHONE, IDENTIFIER)
