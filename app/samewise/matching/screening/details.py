"""Details, such as an email or a phone number, that rule out every row that has them."""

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
from samewise.matching.prepared import Prepared
from samewise.standardise.learned import Learned
from samewise.standardise.pipeline import standardise
from samewise.standardise.vocabulary import Element, Modifier

_EMAIL = r"""[^\s<>,;:"()\[\]|/@]+@[^\s<>,;:"'()\[\]|/@&]+"""
_LONGEST_CELL = 2000

_FEWEST_PHONE_DIGITS = 6
_MOST_PHONE_DIGITS = 15
# Two numbers in one cell have at least this many digits between them.
_DIGITS_OF_TWO_PHONES = 14
# A slash before this many digits stands inside a number, as in 030/1234567.
_DIGITS_BEFORE_A_SEPARATING_SLASH = 7
# By how a number starts, the digits after which a space may start the next one.
_WHOLE_PHONE_DIGITS = {"+": 11, "00": 13, "": 10}
_LONGEST_CALLING_CODE = 3


class Found(NamedTuple):
    """Texts that were found in cells, each with the position of its cell."""

    cells: Ints
    texts: pa.StringArray


class Held(NamedTuple):
    """The record in `rows[i]` holds the value whose hash is `hashes[i]`."""

    rows: Ints
    hashes: Hashes


def _whole_cells(cells: pa.StringArray) -> Found:
    return _matching(cells, r"\S")


def _emails_in(cells: pa.StringArray) -> Found:
    return _with_parts(_matching(cells, "@"), "(?s)@.*@", re.compile(_EMAIL).findall)


def _phones_in(cells: pa.StringArray) -> Found:
    numeric = _matching(cells, rf"\d(?:\W*\d){{{_FEWEST_PHONE_DIGITS - 1}}}")
    if pc.any(pc.match_substring(numeric.texts, "@")).as_py():
        numeric = Found(numeric.cells, pc.replace_substring_regex(numeric.texts, _EMAIL, ""))
    return _with_parts(numeric, rf"(?:\d\D*){{{_DIGITS_OF_TWO_PHONES}}}", _split_phones)


def _matching(cells: pa.StringArray, pattern: str) -> Found:
    positions = np.flatnonzero(pc.match_substring_regex(cells, pattern))
    return Found(positions, cells.take(positions))


def _with_parts(found: Found, several: str, split: Callable[[str], list[str]]) -> Found:
    """Return the texts, followed by the parts of those that match the pattern `several`."""
    crowded = _matching(found.texts, several)
    distinct = TextColumn.encode(crowded.texts)
    parts = [split(text[:_LONGEST_CELL]) for text in distinct.values.to_pylist()]
    lists = pa.array(parts, pa.list_(pa.string()))

    offsets = lists.offsets.to_numpy()
    counts = np.diff(offsets)[distinct.codes]
    texts = lists.values.take(spread(offsets[distinct.codes], counts))
    cells = found.cells[crowded.cells].repeat(counts)
    return Found(np.concatenate([found.cells, cells]), pa.concat_arrays([found.texts, texts]))


def _split_phones(cell: str) -> list[str]:
    """Return each number of a cell, whether words, punctuation or only spaces part them."""
    numbers: list[str] = []
    for run in re.findall(r"\+?[\d ()./-]+", cell):
        for piece in _regrouped(run.split("/"), lambda _: _DIGITS_BEFORE_A_SEPARATING_SLASH):
            if _count_digits(piece) > _MOST_PHONE_DIGITS:
                numbers.extend(_regrouped(piece.split(), _digits_of_whole_phone))
            else:
                numbers.append(piece)
    return numbers


def _regrouped(pieces: list[str], digits_wanted: Callable[[str], int]) -> Iterator[str]:
    """Join neighbouring pieces until each text has the digits that it should have."""
    text = ""
    for piece in pieces:
        text = f"{text} {piece}".strip()
        if _count_digits(text) >= digits_wanted(text):
            yield text
            text = ""
    yield text


def _digits_of_whole_phone(text: str) -> int:
    return next(digits for start, digits in _WHOLE_PHONE_DIGITS.items() if text.startswith(start))


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _national_numbers(phones: pa.StringArray) -> Hashes:
    """Return each standardised phone as a number without its calling code, or 0 if it is none.

    A list seldom says which country its numbers are from, so the code may be a wrong guess.
    """
    dialled = _matching(phones, rf"^\+?\d{{{_FEWEST_PHONE_DIGITS},{_MOST_PHONE_DIGITS}}}$")
    digits = pc.ascii_ltrim(dialled.texts, "+")
    numbers = digits.cast(pa.int64()).to_numpy()
    lengths = pc.binary_length(digits).to_numpy().astype(np.int64)

    leading_digits = numbers // 10 ** (lengths - _LONGEST_CALLING_CODE)
    code_lengths = np.where(
        pc.starts_with(dialled.texts, "+"), _calling_code_lengths()[leading_digits], 0
    )
    national = np.zeros(len(phones), np.uint64)
    national[dialled.cells] = numbers % 10 ** (lengths - code_lengths)
    return national


@cache
def _calling_code_lengths() -> Ints:
    """Return, for the first three digits of an international number, the length of its code."""
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    lengths = np.zeros(10**_LONGEST_CALLING_CODE, np.int64)
    for code in COUNTRY_CODE_TO_REGION_CODE:
        length = len(str(code))
        scale = 10 ** (_LONGEST_CALLING_CODE - length)
        lengths[code * scale : (code + 1) * scale] = length
    return lengths


@dataclass(frozen=True)
class Detail:
    """One kind of detail, and how to read it.

    `find` picks the values out of cells. `identify` gives standardised values that mean the same
    one number, and the others 0. The columns tagged `also_in` are searched too.
    """

    noun: str
    tag: Tag
    element: Element
    find: Callable[[pa.StringArray], Found] = _whole_cells
    identify: Callable[[pa.StringArray], Hashes] = hash_texts
    also_in: tuple[Tag, ...] = ()

    def held_by(self, prepared: Prepared) -> Held:
        """Return every value of this kind that the records hold, but for listed placeholders."""
        rows, texts = self._written_values(prepared.records)
        table = pa.table(
            {"value": texts, "country": prepared.elements.countries.take(rows).decode()}
        )
        tags = (TaggedColumn("value", self.tag), TaggedColumn("country", Tag.COUNTRY))

        # With nothing learned, no value is blanked for being shared by many people.
        context = prepared.context
        values = Records((Source(self.noun, table, tags),))
        elements, _ = standardise(values, context.country, context.lexicon, Learned())
        column = elements.column(self.element, Modifier.STANDARD_SPELLING)

        identities = self.identify(column.values)[column.codes]
        usable = identities != 0
        return Held(rows[usable], combine(salt(self.noun), identities[usable]))

    def _written_values(self, records: Records) -> tuple[Ints, pa.ChunkedArray]:
        rows: list[Ints] = [np.empty(0, np.intp)]
        texts = []
        for start, source in zip(records.starts, records.sources, strict=False):
            for tagged in source.tags:
                if tagged.tag is self.tag or tagged.tag in self.also_in:
                    found = self.find(source.table[tagged.column].combine_chunks())
                    rows.append(start + found.cells)
                    texts.append(found.texts)
        return np.concatenate(rows), pa.chunked_array(texts, pa.string())


# One "contact" column often holds both emails and phones, and can have only one tag.
DETAILS = (
    Detail("email address", Tag.EMAIL, Element.EMAIL, _emails_in, also_in=(Tag.PHONE,)),
    Detail(
        "phone number",
        Tag.PHONE,
        Element.PHONE,
        _phones_in,
        _national_numbers,
        also_in=(Tag.EMAIL,),
    ),
)
