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
from samewise.store.storage.plain.key_table import KeyTable, create_key_table
from samewise.store.storage.plain.sql_tables import RowChange, SqlTable, create_table, sql_name
from samewise.store.storage.plain.views import create_views
from samewise.store.storage.rows import Rows
from samewise.store.storage.tables import Layer, Table
from samewise.store.storage.transaction import Transaction

# Appended rows are out of key order, so every look-up reads them. The file is written afresh once
# there are more than this many...
FEWEST_APPENDED_ROWS_SORTED = 300_000
# ...and the file was written with less than this many times as many.
_SORTED_TO_APPENDED_RATIO = 32

# DuckDB packs 64-bit integers only in blocks of at least this size.
_BLOCK_BYTES = 64 * 1024
# A look-up reads a whole row group for each key, but smaller groups take longer to choose among.
_ROWS_IN_A_GROUP = 8192


class PlainBackend:
    """The `Backend` of a file of ordinary tables."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._key_table = KeyTable(database)
        self._saved: dict[str, SqlTable | KeyTable] = {}
        self._appended_rows: int | None = None

        try:
            row_types = migrations.row_types(database.header["format"], database.header["widths"])
            self._sorted_rows = int(database.header["rows"])
        except (ArithmeticError, KeyError, TypeError, ValueError) as error:
            raise damaged_error(database.path) from error

        self.tables: dict[str, Table] = {}
        absent = _tables_of_later_formats(database, row_types)
        for name, row_type in row_types.items():
            if name in absent:
                self.tables[name] = Table(row_type)
                continue
            if name == schema.KEYS:
                self._saved[name] = self._key_table
            else:
                self._saved[name] = SqlTable(database, name, row_type)
            self.tables[name] = Table(row_type, self._saved[name])

    def save(self, transaction: Transaction) -> None:
        """Delete and insert the rows that the transaction changes."""
        layers_by_table = defaultdict(list)
        for edit in transaction.edits:
            layers_by_table[edit.table].append(edit.layer)

        changes: list[RowChange] = []
        for name, layers in layers_by_table.items():
            changes += self._saved[name].plan(Layer.merge(layers))

        def apply(connection: Connection) -> None:
            for table, deleted, inserted in changes:
                table.clear_cache()
                table.delete(connection, deleted)
                table.insert(connection, inserted)

        self._database.write(apply)
        if schema.KEYS in layers_by_table:
            self._key_table.note_saved()
        if self._appended_rows is not None:
            self._appended_rows += sum(len(change.inserted) for change in changes)

    def asks_for_rewrite(self) -> bool:
        """Return whether enough rows are out of order to slow the look-ups."""
        if self._appended_rows is None:
            # DuckDB's estimate counts deleted rows too.
            ((all_rows,),) = self._database.query(
                f"SELECT sum(estimated_size) FROM duckdb_tables() WHERE schema_name = '{INTERNAL}'"
            )
            self._appended_rows = all_rows - self._sorted_rows

        limit = max(FEWEST_APPENDED_ROWS_SORTED, self._sorted_rows // _SORTED_TO_APPENDED_RATIO)
        if self._appended_rows <= limit:
            return False
        self._appended_rows //= 2
        return True

    def forget(self) -> None:
        """Drop the tables, and with them the rows that were read."""
        self.tables = {}
        self._saved = {}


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

    with connect_to_new_file(path, _BLOCK_BYTES, _ROWS_IN_A_GROUP) as connection:
        row_count = 0
        for tables_done, (name, table) in enumerate(tables.items()):
            parts = parts_of(name, tables_done)
            if name == schema.KEYS:
                row_count += create_key_table(connection, parts, metadata["form"])
            else:
                row_count += create_table(connection, name, table.row_type, parts)

        # These tables are wide, so it pays to fetch single rows rather than read row groups.
        for name in (schema.METADATA, *map(schema.records_table, range(len(widths)))):
            connection.execute(f"CREATE INDEX {quoted(f'{name} by key')} ON {sql_name(name)} (key)")

        create_views(connection, transaction.all(schema.SETTINGS))
        create_common_tables(connection, header | {"widths": widths, "rows": row_count})
        connection.execute("CHECKPOINT")
