"""Parses whole records into elements: first chunks of rows in parallel, and then joins them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.core.progress import Progress, chunks
from samewise.core.records import Records, Source
from samewise.core.tags import DATE_PART_TAGS, DATE_TAGS, Tag
from samewise.standardise.chunk import Chunk, ChunkParser, Piece, first_column
from samewise.standardise.countries.registry import day_first_in
from samewise.standardise.dates import date_texts, dates_from_parts, day_first_by_values, iso_date
from samewise.standardise.elements import ColumnName, Elements, LazyColumn
from samewise.standardise.learned import DateOrder, Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.modifiers import derived_gender
from samewise.standardise.placeholders import Screen
from samewise.standardise.sexes import SexCodes, find_codes, sex_texts
from samewise.standardise.vocabulary import Element

ROWS_AT_ONCE = 1 << 17


class ParsedRecords:
    """The columns that the parsers give, less the placeholders that are listed as they stand.

    With `learning`, the order of day and month in each date column is found from its values, and
    noted in `date_orders`; so are the `sex_codes`. Otherwise `learned` gives them.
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
        self.sex_codes: list[SexCodes] = []
        self.columns: dict[ColumnName, LazyColumn] = {}
        self.chunks: list[Chunk] = []
        for source in records.sources:
            self.chunks += [Chunk(source, rows) for rows in chunks(len(source), ROWS_AT_ONCE)]

        threads = len(records) > ROWS_AT_ONCE // 8
        parser = ChunkParser(country, lexicon, self.screen)
        parsed = progress.map(parser.parse, self.chunks, threads=threads)
        self.countries = TextColumn.concat([countries for countries, _ in parsed])

        tasks = self._plan_joins([pieces for _, pieces in parsed])
        for group in _groups_with(records, DATE_TAGS):
            tasks[ColumnName(Element.DATE, group=group)] = partial(self._parse_dates, group)
        self._run(tasks, progress, threads)
        for group in _groups_with(records, {Tag.SEX}):
            self.columns[ColumnName(Element.SEX, group=group)] = self._parse_sexes(group)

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
            from_parts = _dates_from_parts(source, group, self._learned.today)
            if column is None:
                parts.append(from_parts)
                continue
            texts = date_texts(source.table[column])
            day_first = self._is_day_first(source, column, group, texts)
            as_iso = partial(iso_date, day_first=day_first, today=self._learned.today)
            parts.append(texts.map_each(as_iso).or_else(from_parts))
        return TextColumn.concat(parts)

    def _parse_sexes(self, group: str) -> TextColumn:
        parts = []
        for source, start in zip(self._records.sources, self._records.starts, strict=False):
            column = first_column(source, Tag.SEX, group)
            if column is None:
                parts.append(TextColumn.blank(len(source)))
                continue
            texts = sex_texts(source.table[column])
            if self._learning:
                implied = partial(self._sexes_of_names, group, start + np.arange(len(source)))
                codes = SexCodes(source.name, column, *find_codes(texts, implied))
                self.sex_codes.append(codes)
            else:
                codes = self._learned.sex_codes_of(source.name, column)
            parts.append(texts.map_each(codes.read))
        return TextColumn.concat(parts)

    def _sexes_of_names(self, group: str, rows: Ints) -> TextColumn:
        return derived_gender(Elements(self.countries, {}, self.columns).take(rows), group)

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


def _dates_from_parts(source: Source, group: str, today: str) -> TextColumn:
    """Return the dates that the group's columns of years, months and days give."""
    if first_column(source, Tag.DATE_YEAR, group) is None:
        return TextColumn.blank(len(source))
    whole = Chunk(source, slice(0, len(source)))
    years, months, days = (whole.first_cells(tag, group) for tag in DATE_PART_TAGS)
    return dates_from_parts(years, months, days, today)


def _groups_with(records: Records, tags: Collection[Tag]) -> set[str]:
    groups: set[str] = set()
    for source in records.sources:
        groups.update(tagged.group for tagged in source.tags if tagged.tag in tags)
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
