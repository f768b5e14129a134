"""What records really hold once placeholders are set aside, and how complete that makes them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.memo import Memo
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.matching.prepared import Context
from samewise.standardise.dates import date_texts, iso_date
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import PLACEHOLDER_KINDS, PlaceholderKind
from samewise.standardise.placeholders import Screen, among
from samewise.standardise.texts import blanked, each_distinct, joined, rewrite, to_bools

# One column of a name or an address: its tag, and its texts.
Part: TypeAlias = tuple[Tag | None, pa.StringArray]
# A source, the name of one of its columns, and the tag and group by which that is read.
_Column: TypeAlias = tuple[Source, str, Tag | None, str]

LAST_PHONE_DIGITS = 9
WORTH_THREADS = 20_000

# Each count in a score has its own bits, so that a lower one only breaks ties.
_ESSENTIALS_SHIFT = 52
_TAGGED_CELLS_SHIFT = 36
_CELLS_SHIFT = 20
_LONGEST_COUNTED = (1 << _CELLS_SHIFT) - 1

_STARTS_WITH_INITIAL = r"^(?:(?:MRS?|MS|MISS|MX|DR|PROF|REV)\.? )?[A-Z](?:[. ]|$)"
# The first two bytes of a UTF-8 character, as Windows-1252 or Latin-1 shows them.
_MOJIBAKE = r"[Â-ï][\x{80}-\x{bf}ŒœŠšŸŽžƒˆ˜\x{2013}-\x{2122}]"


class RealValues:
    """The cells of some records, folded, and blank where they hold a placeholder.

    `records` are those given, with any mojibake repaired.
    """

    def __init__(self, records: Records, context: Context) -> None:
        self.records = Records(tuple(map(_repaired, records.sources)))
        self._given = records
        self._context = context
        self._texts: Memo[_Column, pa.StringArray] = Memo(self._read)

    def texts(self, source: Source, column: str, tag: Tag | None, group: str) -> pa.StringArray:
        """Return a column of one of `records.sources`, read as the tag says."""
        return self._texts[source, column, tag, group]

    @property
    def repaired_rows(self) -> Ints:
        """The rows that held mojibake."""
        repaired = np.zeros(len(self.records), bool)
        for index, source in enumerate(self.records.sources):
            start = self.records.starts[index]
            given = self._given.sources[index]
            for before, after in zip(given.table.columns, source.table.columns, strict=True):
                repaired[start : start + len(source)] |= pc.not_equal(before, after).to_numpy()
        return np.flatnonzero(repaired)

    def completeness(self) -> Ints:
        """Return a score for each record. Stores keep these scores, so their scale must not change.

        What makes a name and an address usable counts first, then tagged cells, then all cells,
        then length.
        """
        return np.concatenate([self._completeness(source) for source in self.records.sources])

    def _completeness(self, source: Source) -> Ints:
        # Going backwards lets the first tag of a column that has several win.
        tags: dict[str, tuple[Tag | None, str]]
        tags = {tagged.column: (tagged.tag, tagged.group) for tagged in reversed(source.tags)}
        names = [name for name in source.table.column_names if name != source.id_column]
        keys: list[_Column] = []
        for name in names:
            tag, group = tags.get(name, (None, ""))
            keys.append((source, name, tag, group))
        threads = len(source) > WORTH_THREADS
        columns = Progress().map(lambda key: self._texts[key], keys, threads=threads)

        cells = np.zeros(len(source), np.int64)
        tagged_cells = np.zeros(len(source), np.int64)
        length = np.zeros(len(source), np.int64)
        names_and_addresses: dict[tuple[bool, str], list[Part]] = {}
        for (_, _, tag, group), texts in zip(keys, columns, strict=True):
            cells += filled(texts)
            if tag:
                tagged_cells += filled(texts)
                length += pc.binary_length(texts).to_numpy()
            if tag in NAME_TAGS | ADDRESS_TAGS:
                is_name = tag in NAME_TAGS
                parts = names_and_addresses.setdefault((is_name, group.casefold()), [])
                parts.append((tag, texts))

        essential_count = np.zeros(len(source), np.int64)
        for parts in names_and_addresses.values():
            essential_count += essentials(parts)

        return (
            (essential_count << _ESSENTIALS_SHIFT)
            | (tagged_cells << _TAGGED_CELLS_SHIFT)
            | (cells << _CELLS_SHIFT)
            | np.minimum(length, _LONGEST_COUNTED)
        )

    def _read(self, key: _Column) -> pa.StringArray:
        """Return a column folded, or as ISO dates, and with its placeholders made blank."""
        source, column, tag, group = key
        kind = PLACEHOLDER_KINDS.get(tag, PlaceholderKind.TEXT)
        learned = self._context.learned
        lexicon = self._context.lexicon
        if kind is PlaceholderKind.DATE:
            day_first = learned.day_first(source.name, column, group, self._context.country)
            read_date = partial(iso_date, day_first=day_first, today=learned.today)
            texts = date_texts(source.table[column]).map_each(read_date).decode()
        else:
            texts = fold(source.table[column].combine_chunks())

        shared = tuple(
            value for value in learned.shared_values(kind) if value not in lexicon.not_placeholders
        )
        compared = texts
        if kind is PlaceholderKind.PHONE:
            # Shared phones were learned in international form, so only last digits are compared.
            for mark in " -()":
                texts = pc.replace_substring(texts, mark, "")
            compared = pc.utf8_slice_codeunits(texts, -LAST_PHONE_DIGITS)
            shared = tuple(value[-LAST_PHONE_DIGITS:] for value in shared)
        if shared:
            texts = blanked(texts, among(compared, shared))
        return Screen(lexicon).folded(texts, kind)


def filled(texts: pa.StringArray) -> Bools:
    """Mark the texts that are not blank."""
    return pc.binary_length(texts).to_numpy() > 0


def has_value(parts: Sequence[Part]) -> Bools:
    """Mark the rows that have a value in any part.

    A title alone is no name, and a country alone is no address, unless there is no other part.
    """
    columns = [texts for tag, texts in parts if tag not in (Tag.TITLE, Tag.COUNTRY)]
    if not columns:
        columns = [texts for _, texts in parts]
    return np.any([filled(texts) for texts in columns], axis=0)


def in_reading_order(parts: Sequence[Part]) -> pa.StringArray:
    """Return the parts of each row's name or address as one text."""
    order = [None, Tag.TITLE, *Tag]
    ordered = sorted(parts, key=lambda part: order.index(part[0]))
    return joined(*(texts for _, texts in ordered))


def essentials(parts: Sequence[Part]) -> Ints:
    """Return how many essentials each row's name or address has.

    Having any value is one. A name has another if it starts with more than an initial. An address
    has one for a postcode and one for a house number.
    """
    is_filled = has_value(parts)
    count = is_filled.astype(np.int64)
    first_tag, _ = parts[0]
    if first_tag in NAME_TAGS:
        has_initial = pc.match_substring_regex(in_reading_order(parts), _STARTS_WITH_INITIAL)
        count[is_filled & ~to_bools(has_initial)] += 1
    elif first_tag in ADDRESS_TAGS:
        count[_has_digit(parts, Tag.POSTCODE)] += 1
        count[_has_digit(parts, Tag.ADDRESS, Tag.PREMISE_AND_STREET)] += 1
    return count


def _has_digit(parts: Sequence[Part], *tags: Tag) -> Bools:
    """Mark the rows that have a digit in a part with one of these tags."""
    _, first_texts = parts[0]
    has_digit = np.zeros(len(first_texts), bool)
    for tag, texts in parts:
        if tag in tags:
            has_digit |= to_bools(pc.match_substring_regex(texts, r"\d"))
    return has_digit


def without_mojibake(texts: pa.StringArray) -> pa.StringArray:
    """Return the texts with any UTF-8 that was read as Windows-1252 put right: RenÃ© is René."""
    # Most texts are ASCII, and need not meet the slower regular expression.
    suspect = ~to_bools(pc.string_is_ascii(texts))
    if suspect.any():
        rows = np.flatnonzero(suspect)
        suspect[rows] = to_bools(pc.match_substring_regex(texts.take(rows), _MOJIBAKE))
    return rewrite(texts, suspect, each_distinct(_decoded_again))


def _decoded_again(text: str) -> str:
    for encoding in ("cp1252", "latin-1"):
        with suppress(UnicodeError):
            return text.encode(encoding).decode("utf-8")
    return text


def _repaired(source: Source) -> Source:
    columns = [without_mojibake(column.combine_chunks()) for column in source.table.columns]
    return replace(source, table=pa.table(columns, source.table.column_names))
