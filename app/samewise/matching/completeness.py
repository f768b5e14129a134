"""What records really hold once placeholders are set aside, and how complete that makes them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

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
from samewise.standardise.lexicon import Kind
from samewise.standardise.placeholders import Screen, among
from samewise.standardise.texts import blanked, each_distinct, joined, rewrite, to_bools

Part = tuple[Tag | None, pa.StringArray]
_Column = tuple[Source, str, Tag | None, str]
LAST_PHONE_DIGITS = 9
WORTH_THREADS = 20_000
_KINDS: dict[Tag | None, Kind] = {
    **dict.fromkeys(NAME_TAGS, Kind.NAME),
    **dict.fromkeys(ADDRESS_TAGS, Kind.ADDRESS),
    Tag.COMPANY: Kind.COMPANY,
    Tag.EMAIL: Kind.EMAIL,
    Tag.PHONE: Kind.PHONE,
    Tag.DATE: Kind.DATE,
}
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
        for start, given, source in zip(
            self.records.starts, self._given.sources, self.records.sources, strict=False
        ):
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
        tags: dict[str, tuple[Tag | None, str]]
        tags = {tagged.column: (tagged.tag, tagged.group) for tagged in reversed(source.tags)}
        names = [name for name in source.table.column_names if name != source.id_column]
        keys: list[_Column] = [(source, name, *tags.get(name, (None, ""))) for name in names]
        columns = Progress().map(self._texts.__getitem__, keys, threads=len(source) > WORTH_THREADS)

        usable, tagged_cells, cells, length = np.zeros((4, len(source)), np.int64)
        units: dict[tuple[bool, str], list[Part]] = {}
        for (_, _, tag, group), texts in zip(keys, columns, strict=True):
            cells += filled(texts)
            if tag:
                tagged_cells += filled(texts)
                length += pc.binary_length(texts).to_numpy()
            if tag in NAME_TAGS | ADDRESS_TAGS:
                units.setdefault((tag in NAME_TAGS, group.casefold()), []).append((tag, texts))
        for parts in units.values():
            usable += essentials(parts)

        # Each count has its own bits, so a later one only breaks ties.
        return usable << 52 | tagged_cells << 36 | cells << 20 | np.minimum(length, (1 << 20) - 1)

    def _read(self, key: _Column) -> pa.StringArray:
        source, column, tag, group = key
        kind = _KINDS.get(tag, Kind.TEXT)
        learned = self._context.learned
        lexicon = self._context.lexicon
        if kind is Kind.DATE:
            day_first = learned.day_first(source.name, column, group, self._context.country)
            read_date = partial(iso_date, day_first=day_first, today=learned.today)
            texts = date_texts(source.table[column]).map_each(read_date).decode()
        else:
            texts = fold(source.table[column].combine_chunks())

        shared = tuple(
            value for value in learned.shared_values(kind) if value not in lexicon.not_placeholders
        )
        compared = texts
        if kind is Kind.PHONE:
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
    """Mark the rows with a value in any part. A title alone is no name, nor a country an address."""
    telling = [part for part in parts if part[0] not in (Tag.TITLE, Tag.COUNTRY)] or parts
    return np.any([filled(texts) for _, texts in telling], axis=0)


def in_reading_order(parts: Sequence[Part]) -> pa.StringArray:
    """Return the parts of each row's name or address as one text."""
    order = [None, Tag.TITLE, *Tag]
    return joined(*(texts for _, texts in sorted(parts, key=lambda part: order.index(part[0]))))


def essentials(parts: Sequence[Part]) -> Ints:
    """Count a name, and more than an initial; or an address, its house number and its postcode."""
    score = has_value(parts).astype(np.int64)
    if parts[0][0] in NAME_TAGS:
        initial_only = to_bools(
            pc.match_substring_regex(in_reading_order(parts), _STARTS_WITH_INITIAL)
        )
        score[(score > 0) & ~initial_only] += 1
    elif parts[0][0] in ADDRESS_TAGS:
        for tags in ((Tag.POSTCODE,), (Tag.ADDRESS, Tag.PREMISE_AND_STREET)):
            numbered = [
                to_bools(pc.match_substring_regex(texts, r"\d"))
                for tag, texts in parts
                if tag in tags
            ]
            score += np.any(numbered, axis=0)
    return score


def without_mojibake(texts: pa.StringArray) -> pa.StringArray:
    """Return the texts with any UTF-8 that was read as Windows-1252 put right, as RenÃ© is René."""
    suspect = ~to_bools(pc.string_is_ascii(texts))
    if suspect.any():
        suspect[suspect.copy()] = to_bools(
            pc.match_substring_regex(texts.filter(suspect), _MOJIBAKE)
        )
    return rewrite(texts, suspect, each_distinct(_decoded_again))


def _decoded_again(text: str) -> str:
    for encoding in ("cp1252", "latin-1"):
        with suppress(UnicodeError):
            return text.encode(encoding).decode("utf-8")
    return text


def _repaired(source: Source) -> Source:
    columns = [without_mojibake(column.combine_chunks()) for column in source.table.columns]
    return replace(source, table=pa.table(columns, source.table.column_names))
