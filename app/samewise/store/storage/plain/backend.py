"""A plain store's file, in which a change is one ordinary DuckDB transaction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from samewise.core.progress import Progress
from samewise.store.storage import migrations, schema
from samewise.store.storage.connections import INTERNAL, Connection, connect_to_new_file, quoted
from samewise.store.storage.database import Database, create_common_tables
from samewise.store.storage.files import damaged_error
from samewise.store.storage.plain import index_changes
from samewise.store.storage.plain.index_table import IndexTable
from samewise.store.storage.plain.key_table import KeyTable, create_key_table
from samewise.store.storage.plain.sql_tables import (
    ROWS_IN_A_GROUP,
    SqlTable,
    create_table,
    sql_name,
)
from samewise.store.storage.plain.views import create_views
from samewise.store.storage.rows import Rows
from samewise.store.storage.tables import Layer, Table
from samewise.store.storage.transaction import Transaction

# The changes to the indexes are read whenever the store is opened. So the file is written afresh
# once there are more than this many...
FEWEST_INDEX_CHANGES_FOLDED = 300_000
# ...and it was written with less than this many times as many rows.
_ROWS_TO_INDEX_CHANGES_RATIO = 16

# DuckDB compresses best in large blocks. But each table takes one at least, so a small store is
# smaller with small ones.
_LARGE_BLOCK_BYTES = 256 * 1024
_SMALL_BLOCK_BYTES = 16 * 1024
_FEWEST_RECORDS_FOR_LARGE_BLOCKS = 50_000


class PlainBackend:
    """The `Backend` of a file of ordinary tables."""

    def __init__(self, database: Database) -> None:
        self._database = database
        try:
            row_types = migrations.row_types(database.header["format"], database.header["widths"])
            self._rows_written = int(database.header["rows"])
        except (ArithmeticError, KeyError, TypeError, ValueError) as error:
            raise damaged_error(database.path) from error

        absent = _tables_of_later_formats(database, row_types)
        self._sql_tables: dict[str, SqlTable] = {}
        self.tables: dict[str, Table] = {}
        for name, row_type in row_types.items():
            if name in absent:
                self.tables[name] = Table(row_type)
            elif name == schema.KEYS:
                self.tables[name] = Table(row_type, KeyTable(database))
            elif name in index_changes.INDEXES:
                self.tables[name] = Table(row_type, IndexTable(database, name, row_type))
            else:
                self._sql_tables[name] = SqlTable(database, name, row_type)
                self.tables[name] = Table(row_type, self._sql_tables[name])

        self._index_changes = SqlTable(database, index_changes.TABLE, index_changes.ROW)
        (changes,) = self._index_changes.parts()
        self._index_change_count = len(changes)
        for name, layer in index_changes.decode(changes):
            self.tables[name] = self.tables[name].with_layer(layer)

    def save(self, transaction: Transaction) -> None:
        """Delete and insert the rows that the transaction changes."""
        layers = _layers_of(transaction)
        index_layers = {name: layers.pop(name) for name in index_changes.INDEXES if name in layers}
        index_rows = index_changes.encode(index_layers)
        changes = [self._sql_tables[name].plan(layer) for name, layer in layers.items()]

        def apply(connection: Connection) -> None:
            self._index_changes.insert(connection, index_rows)
            for table, deleted, inserted in changes:
                table.delete(connection, deleted)
                table.insert(connection, inserted)

        self._database.write(apply)

        for table, deleted, inserted in changes:
            table.note_saved(deleted, inserted)
        for name in index_layers:
            self.tables[name] = transaction.table(name)
        self._index_change_count += len(index_rows)

    def asks_for_rewrite(self) -> bool:
        """Return whether the indexes have had enough changes to slow the opening of the store."""
        limit = max(FEWEST_INDEX_CHANGES_FOLDED, self._rows_written // _ROWS_TO_INDEX_CHANGES_RATIO)
        if self._index_change_count <= limit:
            return False
        self._index_change_count //= 2
        return True

    def forget(self) -> None:
        """Drop the tables, and with them the rows that were read."""
        self.tables = {}
        self._sql_tables = {}


def _layers_of(transaction: Transaction) -> dict[str, Layer]:
    """Return one layer for each table that a transaction changes."""
    layers_by_table = defaultdict(list)
    for edit in transaction.edits:
        layers_by_table[edit.table].append(edit.layer)

    merged = {}
    for name, layers in layers_by_table.items():
        merged[name] = layers[0] if len(layers) == 1 else Layer.merge(layers)
    return merged


def _tables_of_later_formats(database: Database, names: Iterable[str]) -> set[str]:
    """Return those of the named tables that a file lacks because its format is an earlier one."""
    if database.header["format"] == schema.FORMAT:
        return set()
    rows = database.query("SELECT table_name FROM duckdb_tables()")
    present = {f"{INTERNAL}.{quoted(table)}" for (table,) in rows}
    return {name for name in names if sql_name(name) not in present}


def write_plain_file(
    path: Path, header: dict[str, Any], transaction: Transaction, progress: Progress
) -> None:
    """Write a transaction's tables as a new file of ordinary tables, with the users' views."""
    tables = transaction.edited_tables()
    widths = migrations.source_widths(tables)
    metadata = schema.METADATA_ROW.concat(list(transaction.parts_to_save(schema.METADATA)))

    def parts_of(name: str, tables_done: int) -> Iterator[Rows]:
        parts: Iterable[Rows] = [metadata]
        if name != schema.METADATA:
            parts = transaction.parts_to_save(name)
        for rows in parts:
            progress.advance(tables_done / len(tables))
            yield rows

    is_large = len(metadata) >= _FEWEST_RECORDS_FOR_LARGE_BLOCKS
    block_bytes = _LARGE_BLOCK_BYTES if is_large else _SMALL_BLOCK_BYTES
    with connect_to_new_file(path, block_bytes, ROWS_IN_A_GROUP) as connection:
        row_count = 0
        for tables_done, (name, table) in enumerate(tables.items()):
            parts = parts_of(name, tables_done)
            if name == schema.KEYS:
                row_count += create_key_table(connection, parts, metadata)
            else:
                row_count += create_table(connection, name, table.row_type, parts)
        create_table(connection, index_changes.TABLE, index_changes.ROW, [])

        create_views(connection, transaction.all(schema.SETTINGS))
        create_common_tables(connection, header | {"widths": widths, "rows": row_count})
        connection.execute("CHECKPOINT")
