"""Parses whole records into elements: first chunks of rows in parallel, and then joins them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import pyarrow as pa

from samewise.core.columns import TextColumn
from samewise.core.progress import Progress, chunks
from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.standardise.chunk import Chunk, ChunkParser, Piece, first_column
from samewise.standardise.countries.registry import day_first_in
from samewise.standardise.dates import date_texts, day_first_by_values, iso_date
from samewise.standardise.elements import ColumnName, LazyColumn
from samewise.standardise.learned import DateOrder, Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.placeholders import Screen
from samewise.standardise.vocabulary import Element

ROWS_AT_ONCE = 1 << 17


class ParsedRecords:
    """The columns that the parsers give, less the placeholders that are listed as they stand.

    With `learning`, the order of day and month in each date column is found from its values, and
    noted in `date_orders`. Otherwise `learned` gives it.
    """

    def __init__(
        self,
        records: Records,
        country: str,
        lexicon: Lexicon,
        learned: Learned,
        progress: Progress,
        *,
        learning: bool,
    ) -> None:
        self._records = records
        self._country = country
        self._learned = learned
        self._learning = learning
        self.screen = Screen(lexicon)
        self.date_orders: list[DateOrder] = []
        self.columns: dict[ColumnName, LazyColumn] = {}
        self.chunks: list[Chunk] = []
        for source in records.sources:
            self.chunks += [Chunk(source, rows) for rows in chunks(len(source), ROWS_AT_ONCE)]

        threads = len(records) > ROWS_AT_ONCE // 8
        parser = ChunkParser(country, lexicon, self.screen)
        parsed = progress.map(parser.parse, self.chunks, threads=threads)
        self.countries = TextColumn.concat([countries for countries, _ in parsed])

        tasks = self._plan_joins([pieces for _, pieces in parsed])
        for group in _date_groups(records):
            tasks[ColumnName(Element.DATE, group=group)] = partial(self._parse_dates, group)
        self._run(tasks, progress, threads)

    def _plan_joins(
        self, pieces_of_chunks: list[dict[ColumnName, Piece]]
    ) -> dict[ColumnName, Callable[[], TextColumn]]:
        """Store the columns that need no joining yet, and return a task for each of the others."""
        names: dict[ColumnName, None] = {}
        for chunk_pieces in pieces_of_chunks:
            names |= dict.fromkeys(chunk_pieces)

        tasks: dict[ColumnName, Callable[[], TextColumn]] = {}
        for name in names:
            # Taking the pieces out lets them be freed as soon as they are joined.
            pieces = [chunk_pieces.pop(name, None) for chunk_pieces in pieces_of_chunks]
            if len(pieces) == 1 and not isinstance(pieces[0], pa.Array):
                self.columns[name] = pieces[0]
            elif any(map(callable, pieces)):
                self.columns[name] = partial(_join_pieces, self.chunks, pieces)
            else:
                tasks[name] = partial(_join_pieces, self.chunks, pieces)
        return tasks

    def _run(
        self, tasks: dict[ColumnName, Callable[[], TextColumn]], progress: Progress, threads: bool
    ) -> None:
        def run_task(name: ColumnName) -> None:
            progress.check()
            self.columns[name] = tasks.pop(name)()

        # The slowest tasks were planned last. They go first, so that the cores finish together.
        Progress().map(run_task, list(reversed(tasks)), threads=threads)
        if threads:
            # Arrow would keep the threads' working memory, which the later stages cannot use.
            pa.default_memory_pool().release_unused()

    def _parse_dates(self, group: str) -> TextColumn:
        parts = []
        for source in self._records.sources:
            column = first_column(source, Tag.DATE, group)
            if column is None:
                parts.append(TextColumn.blank(len(source)))
                continue
            texts = date_texts(source.table[column])
            day_first = self._is_day_first(source, column, group, texts)
            as_iso = partial(iso_date, day_first=day_first, today=self._learned.today)
            parts.append(texts.map_each(as_iso))
        return TextColumn.concat(parts)

    def _is_day_first(self, source: Source, column: str, group: str, texts: TextColumn) -> bool:
        if not self._learning:
            return self._learned.day_first(source.name, column, group, self._country)
        by_values = day_first_by_values(texts.values)
        day_first = day_first_in(self._country) if by_values is None else by_values
        order = DateOrder(source.name, column, group, day_first, from_values=by_values is not None)
        self.date_orders.append(order)
        return day_first


def column_from_chunks(
    parts: Sequence[Chunk], texts_of: Callable[[Chunk], pa.StringArray]
) -> TextColumn:
    """Return one column of the texts that a function gives for each chunk."""
    return TextColumn.encode(pa.chunked_array(Progress().map(texts_of, parts), pa.string()))


def _date_groups(records: Records) -> set[str]:
    groups: set[str] = set()
    for source in records.sources:
        groups.update(tagged.group for tagged in source.tags if tagged.tag is Tag.DATE)
    return groups


def _join_pieces(parts: Sequence[Chunk], pieces: Sequence[Piece | None]) -> TextColumn:
    """Join each chunk's piece of a column. A chunk that has no piece gives blanks."""

    def evaluate(index: int) -> TextColumn | pa.StringArray:
        piece = pieces[index]
        if piece is None:
            return TextColumn.blank(len(parts[index]))
        return piece() if callable(piece) else piece

    threads = any(map(callable, pieces)) and sum(map(len, parts)) > ROWS_AT_ONCE
    columns = Progress().map(evaluate, range(len(pieces)), threads=threads)
    if all(isinstance(column, TextColumn) for column in columns):
        return TextColumn.concat(columns)
    texts = [column.decode() if isinstance(column, TextColumn) else column for column in columns]
    return TextColumn.encode(pa.chunked_array(texts))
