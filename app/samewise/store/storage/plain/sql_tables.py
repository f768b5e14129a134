"""One of a store's tables as an ordinary DuckDB table, with a column for each field.

A new file has the rows in key order, and later rows are appended. DuckDB knows the lowest and the
highest key of each row group (a zone map), so a look-up reads only a few groups.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.store.storage.arrays import indices_of, is_in, union
from samewise.store.storage.connections import INTERNAL, Connection, quoted
from samewise.store.storage.database import Database
from samewise.store.storage.rows import NumpyRowType, Rows, RowType
from samewise.store.storage.tables import Layer

_SQL_TYPES = {
    pa.bool_(): "BOOLEAN",
    pa.int8(): "TINYINT",
    pa.int16(): "SMALLINT",
    pa.int64(): "BIGINT",
    pa.float32(): "FLOAT",
    # Naming the method saves trying them all, and this one is the best for names and addresses.
    pa.string(): "VARCHAR USING COMPRESSION fsst",
    pa.binary(): "BLOB",
    pa.list_(pa.int64()): "BIGINT[]",
}

# Up to this many keys are listed in a query. For more, it is quicker to read the whole table.
MOST_KEYS_LISTED = 2_000
# Up to this many rows are spelt out in a statement. More are handed over as an Arrow table.
MOST_ROWS_LISTED = 100
# One change asks for the same few rows many times, so up to this many rows and keys are kept.
_MOST_CACHED = 4_096
_NO_KEYS = np.empty(0, np.int64)


class RowChange(NamedTuple):
    """The rows to delete from one DuckDB table, and those to insert then."""

    table: SqlTable
    deleted: Rows
    inserted: Rows


def sql_name(table: str) -> str:
    """Return the full name in DuckDB of one of the store's tables."""
    return f"{INTERNAL}.{quoted(table.replace(' ', '_'))}"


def create_table(
    connection: Connection, table: str, row_type: RowType, parts: Iterable[Rows]
) -> int:
    """Create a table in a new file and fill it. Return its number of rows."""
    columns = [f"{quoted(field.name)} {_SQL_TYPES[field.type]}" for field in row_type.schema]
    connection.execute(f"CREATE TABLE {sql_name(table)} ({', '.join(columns)})")

    row_count = 0
    for rows in parts:
        if len(rows):
            connection.from_arrow(row_type.to_arrow(rows)).insert_into(sql_name(table))
            row_count += len(rows)
    return row_count


class SqlTable:
    """The `SavedRows` of one table."""

    def __init__(self, database: Database, name: str, row_type: RowType) -> None:
        self._database = database
        self._name = sql_name(name)
        self._row_type = row_type
        self._primary_key = [field for field in ("key", "item") if field in row_type.names]
        self.clear_cache()

    # Reading

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these distinct, ascending keys."""
        if len(keys) > MOST_KEYS_LISTED:
            return self._with_keys(self._select(), keys)

        missing = keys[~is_in(keys, self._cached_keys)]
        if len(missing):
            fetched = self._select(f"WHERE key IN ({_listed(missing.tolist())})")
            self._cached_rows = self._in_key_order(
                self._row_type.concat([self._cached_rows, fetched])
            )
            self._cached_keys = union(self._cached_keys, missing)

        found = self._with_keys(self._cached_rows, keys)
        if len(self._cached_rows) + len(self._cached_keys) > _MOST_CACHED:
            self.clear_cache()
        return found

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows, as one part."""
        yield self._select()

    def clear_cache(self) -> None:
        """Forget the rows that have been read."""
        self._cached_keys = _NO_KEYS
        self._cached_rows = self._row_type.empty

    def _select(self, condition: str = "") -> Rows:
        table = self._database.query_arrow(f"SELECT * FROM {self._name} {condition}")
        return self._in_key_order(self._row_type.from_arrow(table))

    def _in_key_order(self, rows: Rows) -> Rows:
        keys = self._row_type.numbers(rows, "key")
        if (keys[1:] >= keys[:-1]).all():
            return rows
        return rows.take(np.argsort(keys, kind="stable"))

    def _with_keys(self, rows: Rows, keys: Ints) -> Rows:
        return rows.take(indices_of(self._row_type.numbers(rows, "key"), keys))

    # Writing

    def plan(self, layer: Layer) -> list[RowChange]:
        """Return what has to be deleted and inserted to apply a layer."""
        stored = self.find(union(layer.keys))
        inserted = layer.rows.take(np.flatnonzero(layer.alive))
        return [RowChange(self, stored.take(layer.replaced_among(stored)), inserted)]

    def delete(self, connection: Connection, rows: Rows) -> None:
        """Delete the rows that have the same primary keys as these."""
        primary_keys = {name: self._row_type.numbers(rows, name) for name in self._primary_key}
        if len(rows) > MOST_ROWS_LISTED:
            connection.register("deleted", pa.table(primary_keys))
            same_row = " AND ".join(f"stored.{name} = deleted.{name}" for name in primary_keys)
            connection.execute(f"DELETE FROM {self._name} AS stored USING deleted WHERE {same_row}")
            connection.unregister("deleted")
        elif len(rows):
            # DuckDB uses its indexes and zone maps only for a condition as simple as this first.
            condition = f"key IN ({_listed(primary_keys['key'].tolist())})"
            if "item" in primary_keys:
                pairs = zip(*(column.tolist() for column in primary_keys.values()), strict=True)
                alternatives = (f"key = {key} AND item = {item}" for key, item in pairs)
                condition += f" AND ({' OR '.join(alternatives)})"
            connection.execute(f"DELETE FROM {self._name} WHERE {condition}")

    def insert(self, connection: Connection, rows: Rows) -> None:
        """Append rows to the table."""
        if not len(rows):
            return
        if isinstance(self._row_type, NumpyRowType) and len(rows) <= MOST_ROWS_LISTED:
            # Python writes a tuple of numbers just as SQL does.
            connection.execute(f"INSERT INTO {self._name} VALUES {_listed(rows.tolist())}")
        else:
            connection.from_arrow(self._row_type.to_arrow(rows)).insert_into(self._name)


def _listed(values: Iterable[object]) -> str:
    return ",".join(map(str, values))
