"""One of a store's tables as an ordinary DuckDB table, with a column for each field.

A new file has the rows in key order, and later rows are appended. DuckDB knows the lowest and the
highest key of each row group (a zone map), so a look-up reads only a few groups.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints, distinct
from samewise.store.storage import schema
from samewise.store.storage.arrays import indices_of
from samewise.store.storage.connections import INTERNAL, Connection, literal, quoted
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

# Up to this many keys or rows pass through Python as tuples. That has a far lower fixed cost than
# Arrow, which is used for more.
MOST_AS_TUPLES = 200
_MOST_BYTES_AS_SQL = 100_000
_MOST_ROWS_AS_VALUES = 6
# Up to this many keys are listed in a query, or more if the table has an ART index. Without one,
# DuckDB compares each row that it reads with every key in the list.
MOST_KEYS_LISTED = 64
_MOST_KEYS_LISTED_FOR_AN_INDEX = 2_000
# Up to this many keys are joined with the table. For more, the whole table is read.
MOST_KEYS_JOINED = 100_000
# The cache is emptied once about this many keys and rows have gone into it.
_MOST_CACHED = 20_000
_LOWEST_KEY = int(np.iinfo(np.int64).min)

# A look-up reads a whole row group for each key, but smaller groups take longer to choose among.
ROWS_IN_A_GROUP = 8192
_ROWS_IN_A_BATCH = 4 * ROWS_IN_A_GROUP
_ROWS_INSERTED_AT_ONCE = 16 * _ROWS_IN_A_BATCH

_Tuples: TypeAlias = list[tuple[Any, ...]]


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
    for rows in _in_large_tables(row_type, parts):
        # Given many batches, DuckDB compresses them on all cores, and keeps their order.
        batches = rows.combine_chunks().to_batches(_ROWS_IN_A_BATCH)
        connection.from_arrow(pa.Table.from_batches(batches)).insert_into(sql_name(table))
        row_count += len(rows)

    if _has_art_index(table):
        connection.execute(f"CREATE INDEX {quoted(f'{table} by key')} ON {sql_name(table)} (key)")
    return row_count


def _has_art_index(table: str) -> bool:
    """Return whether a table is so wide that fetching single rows beats reading row groups."""
    return table == schema.METADATA or table.startswith(schema.RECORDS)


def _in_large_tables(row_type: RowType, parts: Iterable[Rows]) -> Iterator[pa.Table]:
    """Yield the rows of the parts as Arrow tables that are worth a statement each."""
    waiting = row_type.to_arrow(row_type.empty)
    for rows in parts:
        waiting = pa.concat_tables([waiting, row_type.to_arrow(rows)])
        while len(waiting) >= _ROWS_INSERTED_AT_ONCE:
            yield waiting[:_ROWS_INSERTED_AT_ONCE]
            waiting = waiting[_ROWS_INSERTED_AT_ONCE:]
    if len(waiting):
        yield waiting


class SqlTable:
    """The `SavedRows` of one table.

    Even the simplest query costs a third of a millisecond, and one change asks for the same few
    rows many times. So the rows of each key that is looked up are kept, in a write-through cache.
    """

    def __init__(self, database: Database, name: str, row_type: RowType) -> None:
        self._database = database
        self._name = sql_name(name)
        self._row_type = row_type
        self._has_art_index = _has_art_index(name)
        self._primary_key = [field for field in ("key", "item") if field in row_type.names]
        self._cache: dict[int, _Tuples] = {}
        self._cache_size = 0
        self._highest_key: int | None = None

    # Reading

    def count(self) -> int:
        """Return the number of rows."""
        return self._database.query(f"SELECT count(*) FROM {self._name}")[0][0]

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these distinct, ascending keys."""
        if len(keys) <= MOST_AS_TUPLES:
            return self._row_type.from_tuples(self._find_tuples(keys.tolist()))
        if len(keys) <= MOST_KEYS_JOINED:
            return self._select(f"WHERE {self._has_key(keys.tolist())}")

        rows = self._select()
        return rows.take(indices_of(self._row_type.numbers(rows, "key"), keys))

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows, as one part."""
        yield self._select()

    def _has_key(self, keys: list[int]) -> str:
        """Return the quickest SQL condition that picks the rows with these keys."""
        most_listed = _MOST_KEYS_LISTED_FOR_AN_INDEX if self._has_art_index else MOST_KEYS_LISTED
        # DuckDB uses its indexes and zone maps only for a condition as simple as this.
        if len(keys) <= most_listed:
            return f"key IN ({','.join(map(str, keys))})"
        return f"key IN (SELECT {_unnested(keys, 'BIGINT')})"

    def _select(self, condition: str = "") -> Rows:
        """Return the rows that meet a condition, in key order."""
        table = self._database.query_arrow(f"SELECT * FROM {self._name} {condition}")
        rows = self._row_type.from_arrow(table)
        keys = self._row_type.numbers(rows, "key")
        if (keys[1:] >= keys[:-1]).all():
            return rows
        return rows.take(np.argsort(keys, kind="stable"))

    def _find_tuples(self, keys: list[int]) -> _Tuples:
        if self._cache_size > _MOST_CACHED:
            self._clear_cache()

        missing = [key for key in keys if key not in self._cache]
        if missing:
            fetched = self._fetch_tuples(missing)
            self._cache.update({key: [] for key in missing})
            self._cache_size += len(missing)
            self._add_to_cache(fetched)
        return [row for key in keys for row in self._cache[key]]

    def _fetch_tuples(self, keys: list[int]) -> _Tuples:
        # The key of a new record or event is higher than any other, so it needs no query.
        if self._highest_key is not None and keys[0] > self._highest_key:
            return []
        rows = self._database.query(f"SELECT * FROM {self._name} WHERE {self._has_key(keys)}")

        if not rows and self._highest_key is None:
            ((highest,),) = self._database.query(f"SELECT max(key) FROM {self._name}")
            self._highest_key = _LOWEST_KEY - 1 if highest is None else highest
        return rows

    def _add_to_cache(self, rows: _Tuples) -> None:
        for row in rows:
            if row[0] in self._cache:
                self._cache[row[0]].append(row)
        self._cache_size += len(rows)

    def _clear_cache(self) -> None:
        self._cache = {}
        self._cache_size = 0

    # Writing

    def plan(self, layer: Layer) -> RowChange:
        """Return what has to be deleted and inserted to apply a layer."""
        stored = self.find(distinct(layer.keys))
        inserted = layer.rows.take(np.flatnonzero(layer.alive))
        return RowChange(self, stored.take(layer.replaced_among(stored)), inserted)

    def delete(self, connection: Connection, rows: Rows) -> None:
        """Delete the rows that have the same primary keys as these."""
        primary_keys = {name: self._row_type.numbers(rows, name) for name in self._primary_key}
        if len(rows) > MOST_AS_TUPLES:
            connection.register("deleted", pa.table(primary_keys))
            same_row = " AND ".join(f"stored.{name} = deleted.{name}" for name in primary_keys)
            connection.execute(f"DELETE FROM {self._name} AS stored USING deleted WHERE {same_row}")
            connection.unregister("deleted")
        elif len(rows):
            connection.execute(f"DELETE FROM {self._name} WHERE {self._is_one_of(primary_keys)}")

    def _is_one_of(self, primary_keys: dict[str, Ints]) -> str:
        """Return the SQL condition that picks the rows that have these primary keys."""
        keys = primary_keys["key"].tolist()
        condition = self._has_key(sorted(set(keys)))
        if "item" not in primary_keys:
            return condition

        # One search of a text is much quicker to plan than a comparison for each row.
        items = primary_keys["item"].tolist()
        pairs = "".join(f"({key} {item})" for key, item in zip(keys, items, strict=True))
        is_listed_pair = f"contains('{pairs}', concat('(', key, ' ', item, ')'))"
        # Unlike AND, CASE is sure to spare the other rows that search.
        return f"{condition} AND CASE WHEN {condition} THEN {is_listed_pair} END"

    def insert(self, connection: Connection, rows: Rows) -> None:
        """Append rows to the table."""
        if len(rows) > MOST_AS_TUPLES or rows.nbytes > _MOST_BYTES_AS_SQL:
            connection.from_arrow(self._row_type.to_arrow(rows)).insert_into(self._name)
        elif len(rows) > _MOST_ROWS_AS_VALUES and isinstance(self._row_type, NumpyRowType):
            columns = (
                _unnested(rows[field.name].tolist(), _SQL_TYPES[field.type])
                for field in self._row_type.schema
            )
            connection.execute(f"INSERT INTO {self._name} SELECT {', '.join(columns)}")
        elif len(rows):
            values = (f"({','.join(map(literal, row))})" for row in self._row_type.to_tuples(rows))
            connection.execute(f"INSERT INTO {self._name} VALUES {','.join(values)}")

    def note_saved(self, deleted: Rows, inserted: Rows) -> None:
        """Make a change to the cache, once it has been committed."""
        if self._highest_key is not None and len(inserted):
            highest_inserted = int(self._row_type.numbers(inserted, "key").max())
            self._highest_key = max(self._highest_key, highest_inserted)

        if max(len(deleted), len(inserted)) > MOST_AS_TUPLES:
            self._clear_cache()
            return

        width = len(self._primary_key)
        gone = {row[:width] for row in self._row_type.to_tuples(deleted)}
        for key in self._cache.keys() & {primary_key[0] for primary_key in gone}:
            self._cache[key] = [row for row in self._cache[key] if row[:width] not in gone]
        self._add_to_cache(self._row_type.to_tuples(inserted))


def _unnested(numbers: list[Any], sql_type: str) -> str:
    """Return the SQL for a column of these numbers."""
    # DuckDB reads a list from one text much faster than it parses as many numbers in SQL.
    return f"unnest(CAST('{numbers}' AS {sql_type}[]))"
