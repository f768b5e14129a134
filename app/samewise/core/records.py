"""Loaded records: tables of text, with the tags that say what their columns hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.core.column_types import ColumnType
from samewise.core.errors import SamewiseError
from samewise.core.tags import ONE_A_GROUP_TAGS, Tag, TaggedColumn


@dataclass(frozen=True)
class RejectedRow:
    """A row that could not be read: its line number, the reason, and its text."""

    line: int
    cause: str
    text: str


@dataclass(frozen=True, eq=False)
class Source:
    """One table of text. Its columns have distinct names, and a blank is "", never null.

    `types` describes the columns that held numbers, dates, times or booleans. `notes` are sentences
    that tell the user how the file was read. They can quote a value, so they must not be logged.
    """

    name: str
    table: pa.Table
    tags: tuple[TaggedColumn, ...] = ()
    rejected: tuple[RejectedRow, ...] = ()
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @staticmethod
    def of_rows(name: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Source:
        """Return an untagged source with these column names and rows of text."""
        cells_by_column = zip(*rows, strict=True) if rows else [()] * len(columns)
        arrays = [pa.array(cells, pa.string()) for cells in cells_by_column]
        return Source(name, pa.Table.from_arrays(arrays, list(columns)))

    def __len__(self) -> int:
        return self.table.num_rows

    @property
    def id_column(self) -> str | None:
        """The name of the column that is tagged as the unique ID, if any is."""
        return next((tagged.column for tagged in self.tags if tagged.tag is Tag.UNIQUE_ID), None)

    def unique_ids(self) -> pa.ChunkedArray:
        """Return the ID column, or the row numbers from 1 as text if there is none."""
        if self.id_column is not None:
            return self.table[self.id_column]
        return pa.chunked_array([pa.array(np.arange(1, len(self) + 1)).cast(pa.string())])

    def tagged(self, tags: Iterable[TaggedColumn]) -> Source:
        """Return the source with these tags, checked and put in the order of the columns.

        A group holds only one phone, email, date or string. A second gets a group of its own,
        which is named after its column.
        """
        names = self.table.column_names
        tags = list(tags)
        for tagged in tags:
            if tagged.column not in names:
                raise SamewiseError(
                    f'{self.name} has no column "{tagged.column}". '
                    f"Its columns are: {', '.join(names)}."
                )
        if sum(tagged.tag is Tag.UNIQUE_ID for tagged in tags) > 1:
            raise SamewiseError(f"Only one column of {self.name} can be the unique ID.")

        checked = []
        taken = set()
        for tagged in sorted(tags, key=lambda tagged: names.index(tagged.column)):
            if tagged.tag in ONE_A_GROUP_TAGS and (tagged.tag, tagged.group) in taken:
                tagged = replace(tagged, group=tagged.column)
            taken.add((tagged.tag, tagged.group))
            checked.append(tagged)
        return replace(self, tags=tuple(checked))

    def take(self, rows: Ints) -> Source:
        """Return the source with only the given rows, and none rejected."""
        types = {name: column_type.take(rows) for name, column_type in self.types.items()}
        return replace(self, table=take_rows(self.table, rows), rejected=(), types=types)


@dataclass(frozen=True, eq=False)
class Records:
    """The sources of one job. Rows are numbered from 0 through all of them, in order."""

    sources: tuple[Source, ...]

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def starts(self) -> Ints:
        """The first row of each source, followed by the total number of rows."""
        return np.cumsum([0, *map(len, self.sources)])

    def source_of(self, rows: Ints) -> Ints:
        """Return the index in `sources` of each row's source."""
        return np.searchsorted(self.starts, rows, "right") - 1

    def unique_ids(self) -> pa.ChunkedArray:
        """Return the unique ID of every record. Records of different sources may share an ID."""
        chunks = []
        for source in self.sources:
            chunks += source.unique_ids().chunks
        return pa.chunked_array(chunks, pa.string())

    def take(self, rows: Ints) -> Records:
        """Return only the given rows, which must ascend. Every source stays, even if empty."""
        source_of_row = self.source_of(rows)
        sources = []
        for index, source in enumerate(self.sources):
            sources.append(source.take(rows[source_of_row == index] - self.starts[index]))
        return Records(tuple(sources))


def take_rows(table: pa.Table, rows: Ints) -> pa.Table:
    """Return the given rows of a table, in the given order.

    Arrow's own `Table.take` first copies all the chunks of each column into one, which this avoids.
    """
    if not len(rows):
        return table.slice(0, 0)
    batches = table.to_batches()
    if len(batches) < 2:
        return table.take(rows)

    # Sort the rows, so that those of batch i lie between `cuts[i]` and `cuts[i + 1]`.
    starts = np.cumsum([0, *(batch.num_rows for batch in batches)])
    order = np.argsort(rows, kind="stable")
    ordered = rows[order]
    cuts = np.searchsorted(ordered, starts)
    pieces = []
    for index in np.flatnonzero(np.diff(cuts)):
        rows_in_batch = ordered[cuts[index] : cuts[index + 1]] - starts[index]
        pieces.append(batches[index].take(rows_in_batch))

    taken = pa.Table.from_batches(pieces)
    if np.array_equal(ordered, rows):
        return taken
    # Sorting an order inverts it, which puts the rows back as they were asked for.
    return taken.take(np.argsort(order))
