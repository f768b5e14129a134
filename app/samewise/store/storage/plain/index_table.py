"""An index of a plain store, whose DuckDB table is never altered: see `index_changes`."""

from __future__ import annotations

from collections.abc import Iterator

from samewise.core.arrays import Ints
from samewise.store.storage.arrays import indices_of
from samewise.store.storage.database import Database
from samewise.store.storage.plain.sql_tables import SqlTable
from samewise.store.storage.rows import Rows, RowType

# A program that has looked in an index this often will probably go on, so the index is then read
# into memory, unless it has more than this many rows.
LOOK_UPS_BEFORE_LOADING = 25
_MOST_ROWS_LOADED = 1_500_000


class IndexTable:
    """The `SavedRows` of an index."""

    def __init__(self, database: Database, name: str, row_type: RowType) -> None:
        self._table = SqlTable(database, name, row_type)
        self._row_type = row_type
        self._look_ups = 0
        self._loaded: tuple[Ints, Rows] | None = None

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these distinct, ascending keys."""
        self._look_ups += 1
        if self._look_ups == LOOK_UPS_BEFORE_LOADING and self._table.count() <= _MOST_ROWS_LOADED:
            (rows,) = self._table.parts()
            self._loaded = (self._row_type.numbers(rows, "key"), rows)

        if self._loaded is None:
            return self._table.find(keys)
        all_keys, rows = self._loaded
        return rows.take(indices_of(all_keys, keys))

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows."""
        return self._table.parts()
