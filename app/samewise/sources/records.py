"""Loaded records: text tables with their tags."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.arrays import Ints
from samewise.errors import SamewiseError
from samewise.sources.column_types import ColumnType
from samewise.tags import ONE_A_GROUP_TAGS, Tag, TaggedColumn


@dataclass(frozen=True)
class RejectedRow:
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
        cells = zip(*rows, strict=True) if rows else [()] * len(columns)
        return Source(name, pa.Table.from_arrays([pa.array(column, pa.string()) for column in cells], list(columns)))

    def __len__(self) -> int:
        return self.table.num_rows

    @property
    def id_column(self) -> str | None:
        return next((tagged.column for tagged in self.tags if tagged.tag is Tag.UNIQUE_ID), None)

    def unique_ids(self) -> pa.ChunkedArray:
        """With no ID column, the row number serves."""
        if self.id_column is not None:
            return self.table[self.id_column]
        return pa.chunked_array([pa.array(np.arange(1, len(self) + 1)).cast(pa.string())])

    def tagged(self, tags: Iterable[TaggedColumn]) -> Source:
        """With these tags, checked and in column order. A second phone, email, date or string gets its own group."""
        names = self.table.column_names
        tags = list(tags)
        if missing := [tagged.column for tagged in tags if tagged.column not in names]:
            raise SamewiseError(f'{self.name} has no column "{missing[0]}". Its columns are: {", ".join(names)}.')
        if sum(tagged.tag is Tag.UNIQUE_ID for tagged in tags) > 1:
            raise SamewiseError(f"Only one column of {self.name} can be the unique ID.")
        checked: list[TaggedColumn] = []
        for tagged in sorted(tags, key=lambda tagged: names.index(tagged.column)):
            taken = any((tagged.tag, tagged.group) == (earlier.tag, earlier.group) for earlier in checked)
            checked.append(replace(tagged, group=tagged.column) if taken and tagged.tag in ONE_A_GROUP_TAGS else tagged)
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
        """The first row of each source, then the total."""
        return np.cumsum([0, *map(len, self.sources)])

    def source_of(self, rows: Ints) -> Ints:
        """For each row, the place of its source in `sources`."""
        return np.searchsorted(self.starts, rows, "right") - 1

    def unique_ids(self) -> pa.ChunkedArray:
        return pa.chunked_array([piece for source in self.sources for piece in source.unique_ids().chunks], pa.string())

    def take(self, rows: Ints) -> Records:
        """The given rows, which must ascend. Every source stays, even with no rows."""
        places = self.source_of(rows)
        return Records(tuple(source.take(rows[places == i] - self.starts[i]) for i, source in enumerate(self.sources)))


def take_rows(table: pa.Table, rows: Ints) -> pa.Table:
    """`Table.take`, without its copy of every chunk of every column into one."""
    batches = table.to_batches()
    if len(batches) < 2 or not len(rows):
        return table.take(rows) if len(rows) else table.slice(0, 0)
    starts = np.cumsum([0, *(batch.num_rows for batch in batches)])
    order = np.argsort(rows, kind="stable")
    ordered = rows[order]
    cuts = np.searchsorted(ordered, starts)
    taken = pa.Table.from_batches(
        [batches[i].take(ordered[cuts[i] : cuts[i + 1]] - starts[i]) for i in np.flatnonzero(np.diff(cuts))]
    )
    return taken if np.array_equal(ordered, rows) else taken.take(np.argsort(order))
