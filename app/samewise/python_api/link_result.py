"""What `link` returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from samewise.core.naming import unused_name
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.wording import counted
from samewise.export.tables import input_table
from samewise.io.typed_values import with_types
from samewise.jobs.linking.best_matches import NO_ROW
from samewise.jobs.linking.linked import MATCH_STATUS, MATCHED_ID, OTHER_ONLY_SHEET, Overlap
from samewise.jobs.model import Link
from samewise.jobs.outcome import Outcome
from samewise.python_api.arguments import checked
from samewise.python_api.original_types import input_pandas_types, with_original_types
from samewise.python_api.pandas_frames import for_pandas
from samewise.python_api.results import input_files, typed_columns, typed_table
from samewise.python_api.tables import FilePath, Input, absolute_path, take_or_null


class LinkResult:
    """The rows of one table, each with its best match in another table or in a store."""

    def __init__(self, outcome: Outcome, inputs: Sequence[Input], store: str) -> None:
        assert outcome.linked
        self._linked = outcome.linked
        self._sources = outcome.matched.records.sources
        self._inputs = inputs
        self._store = store
        self.notes: list[str] = [str(notice) for notice in outcome.notices]
        """Sentences on what was guessed, chosen or noticed."""
        self.overlap: Overlap = outcome.linked.overlap
        """How many rows each side has, and how many of them matched."""

    def __repr__(self) -> str:
        return f"<samewise.LinkResult: {counted(self.overlap.list_rows, 'row')}>"

    @cached_property
    def table(self) -> pa.Table:
        """Every row in order, then `matched_id`, `match_status` and the columns brought over.

        A row with no match has nulls in those, and the status 4.
        """
        table = typed_table(self._inputs[0], self._sources[0])
        types = input_pandas_types(self._inputs[:1])
        other_types = input_pandas_types(self._inputs[1:])
        added = self._added_from_store() if self._store else self._added_from_table()
        for name, column in added:
            heading = unused_name(name, table.column_names)
            table = table.append_column(heading, column)
            if name in other_types and name in self._linked.bring:
                types[heading] = other_types[name]
        return for_pandas(table, types)

    @cached_property
    def unmatched(self) -> pa.Table:
        """The rows of the first table that matched nothing."""
        rows = np.flatnonzero(self._linked.best.rows == NO_ROW)
        return _some_rows(self._inputs[0], self._sources[0], rows)

    @cached_property
    def other_unmatched(self) -> pa.Table:
        """The rows of the other table, or the store's records, that matched nothing."""
        if self._store:
            return with_types(self._linked.sheets[OTHER_ONLY_SHEET])
        rows = np.flatnonzero(~self._linked.best.other_matched)
        return _some_rows(self._inputs[1], self._sources[1], rows)

    @checked
    def write(self, path: FilePath, *, exact: bool = False, unmatched: bool = False) -> list[Path]:
        """Write the table as `Result.write` does, and return the files written.

        With `unmatched`, the rows of each side that matched nothing go on further sheets.
        """
        inputs = input_files(self._inputs)
        if self._store:
            inputs.append(Path(self._store))
        link = Link(file=str(absolute_path(path)), exact=exact, unmatched=unmatched)
        return list(self._linked.write(link, inputs, Progress()).files)

    def _added_from_table(self) -> list[tuple[str, pa.Array | pa.ChunkedArray]]:
        """Return the added columns, in the types that the caller's other table has."""
        other_input = self._inputs[1]
        other = self._sources[1]
        if other.id_column is None:
            other_ids = pa.chunked_array([np.arange(1, len(other) + 1)])
        else:
            ids_only = replace(other, table=other.table.select([other.id_column]))
            id_table = input_table(Records((ids_only,)))
            other_ids = with_original_types(id_table, [other_input]).column(0)

        best = self._linked.best
        rows = pa.array(best.rows, mask=best.rows == NO_ROW)
        columns = typed_columns(other_input, other)
        added = [(MATCHED_ID, take_or_null(other_ids, rows)), (MATCH_STATUS, pa.array(best.levels))]
        return added + [(name, take_or_null(columns[name], rows)) for name in self._linked.bring]

    def _added_from_store(self) -> list[tuple[str, pa.Array | pa.ChunkedArray]]:
        """Return the added columns, in the types that the store's sources had."""
        best = self._linked.best
        # Taking a null row gives a null, so this turns the blanks of unmatched rows into nulls.
        rows = pa.array(np.arange(len(best.rows)), mask=best.rows == NO_ROW)
        table = with_types(self._linked.added)
        added = []
        for name, column in zip(table.column_names, table.columns, strict=True):
            added.append((name, column if name == MATCH_STATUS else column.take(rows)))
        return added


def _some_rows(given: Input, source: Source, rows: np.ndarray) -> pa.Table:
    """Return some rows of an input, in its own types."""
    table = typed_table(given, source)
    columns = [take_or_null(column, pa.array(rows)) for column in table.columns]
    taken = pa.Table.from_arrays(columns, table.column_names)
    return for_pandas(taken, input_pandas_types([given]))
