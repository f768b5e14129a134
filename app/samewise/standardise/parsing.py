"""Whole records parsed into elements: chunks in parallel, then joined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import pyarrow as pa

from samewise.columns import TextColumn
from samewise.progress import Progress, chunks
from samewise.sources.records import Records
from samewise.standardise.chunk import Chunk, ChunkParser, Piece
from samewise.standardise.dates import date_texts, day_first_by_values, day_first_in, iso_date
from samewise.standardise.elements import ColumnName, LazyColumn
from samewise.standardise.learned import DateOrder, Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.placeholders import Screen
from samewise.standardise.vocabulary import Element
from samewise.tags import Tag

ROWS_AT_ONCE = 1 << 17


class Parsing:
    """The columns that the parsers give, less the placeholders that can be told before standardising.

    With `learning`, each date column's order is settled from its values; otherwise `learned` gives it.
    """

    def __init__(
        self, records: Records, country: str, lexicon: Lexicon, learned: Learned, learning: bool, progress: Progress
    ) -> None:
        self.screen = Screen(lexicon)
        self.date_orders: list[DateOrder] = []
        self.chunks = [Chunk(source, rows) for source in records.sources for rows in chunks(len(source), ROWS_AT_ONCE)]
        self._records, self._country, self._learned, self._learning = records, country, learned, learning
        threads = len(records) > ROWS_AT_ONCE // 8

        parsed = progress.map(ChunkParser(country, lexicon, self.screen).parse, self.chunks, threads=threads)
        self.countries = TextColumn.concat([countries for countries, _ in parsed])
        self.columns: dict[ColumnName, LazyColumn] = {}
        jobs: dict[ColumnName, Callable[[], TextColumn]] = {}
        for name in dict.fromkeys(name for _, pieces in parsed for name in pieces):
            found = [pieces.pop(name, None) for _, pieces in parsed]
            if len(found) == 1 and not isinstance(found[0], pa.Array):
                self.columns[name] = found[0]
            elif any(map(callable, found)):
                self.columns[name] = partial(_join, self.chunks, found)
            else:
                jobs[name] = partial(_join, self.chunks, found)
        for group in {tagged.group for source in records.sources for tagged in source.tags if tagged.tag is Tag.DATE}:
            jobs[ColumnName(Element.DATE, group=group)] = partial(self._dates, group)

        def run(name: ColumnName) -> None:
            progress.check()
            self.columns[name] = jobs.pop(name)()

        # The slowest, which come last, go first, so that the cores finish together.
        Progress().map(run, list(reversed(jobs)), threads=threads)
        if threads:
            # Arrow would keep the threads' working memory, which the later stages cannot use.
            pa.default_memory_pool().release_unused()

    def _dates(self, group: str) -> TextColumn:
        parts = []
        for source in self._records.sources:
            column = next((t.column for t in source.tags if (t.tag, t.group) == (Tag.DATE, group)), None)
            if column is None:
                parts.append(TextColumn.blank(len(source)))
                continue
            texts = date_texts(source.table[column])
            if self._learning:
                told = day_first_by_values(texts.values)
                day_first = day_first_in(self._country) if told is None else told
                self.date_orders.append(DateOrder(source.name, column, group, day_first, told is not None))
            else:
                day_first = self._learned.day_first(source.name, column, group, self._country)
            parts.append(texts.map_each(partial(iso_date, day_first=day_first, today=self._learned.today)))
        return TextColumn.concat(parts)


def from_chunks(parts: Sequence[Chunk], texts_of: Callable[[Chunk], pa.StringArray]) -> TextColumn:
    return TextColumn.encode(pa.chunked_array(Progress().map(texts_of, parts), pa.string()))


def _join(parts: Sequence[Chunk], pieces: Sequence[Piece | None]) -> TextColumn:
    def worked_out(place: int) -> TextColumn | pa.StringArray:
        piece = pieces[place]
        return TextColumn.blank(len(parts[place])) if piece is None else piece() if callable(piece) else piece

    threads = any(map(callable, pieces)) and sum(map(len, parts)) > ROWS_AT_ONCE
    columns = Progress().map(worked_out, range(len(pieces)), threads=threads)
    if all(isinstance(column, TextColumn) for column in columns):
        return TextColumn.concat(columns)
    return TextColumn.encode(pa.chunked_array([c.decode() if isinstance(c, TextColumn) else c for c in columns]))
