"""DuckDB files, reached through DuckDB's Arrow interface. No SQLAlchemy dialect has DuckDB 2."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from samewise.core.column_types import ColumnType
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.reading import CHUNK_ROWS, batches
from samewise.io.typed_sources import source_of_table
from samewise.io.typed_values import for_database

# Arrow's 38 digits do not hold every 128-bit integer, and its intervals have no text form.
_READ_AS_TEXT = ("hugeint", "uhugeint", "interval", "bignum")


@contextmanager
def open_duckdb(path: Path, *, writing: bool) -> Iterator[DuckDatabase]:
    """Open a file in one transaction, with no way to fetch an extension or reach another file."""
    closed = ("autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access")
    config: dict[str, Any] = dict.fromkeys(closed, False)
    try:
        with duckdb.connect(path, read_only=not writing, config=config) as connection:
            connection.begin()
            yield DuckDatabase(connection)
            if writing:
                connection.commit()
    except duckdb.Error as error:
        raise SamewiseError(
            f"{path.name} was left as it was. DuckDB says: {str(error).splitlines()[0]}"
        ) from None


@dataclass(frozen=True)
class DuckDatabase:
    """A DuckDB file as a `Database`."""

    connection: duckdb.DuckDBPyConnection

    def tables(self) -> list[tuple[str | None, str]]:
        """Return the names of the tables and views."""
        query = "SELECT nullif(table_schema, 'main'), table_name FROM information_schema.tables"
        return self.connection.sql(query).fetchall()

    def schemas(self) -> list[str]:
        """Return the names of the schemas."""
        rows = self.connection.sql("SELECT schema_name FROM duckdb_schemas()").fetchall()
        return [name for (name,) in rows]

    def quoted(self, name: tuple[str | None, str]) -> str:
        """Return a table's name as it is written in SQL."""
        escaped = [part.replace('"', '""') for part in name if part]
        return ".".join(f'"{part}"' for part in escaped)

    def read(self, query: str) -> Iterator[Source]:
        """Yield the query's rows in parts. The first is empty, and gives the columns."""
        relation = self.connection.sql(query)
        if relation is None:
            return

        # Columns are chosen by position, since two may have one name.
        casts = []
        for position, kind in enumerate(relation.types, 1):
            cast = "::VARCHAR" if kind.id in _READ_AS_TEXT else ""
            casts.append(f"#{position}{cast}")

        with relation.project(", ".join(casts)).to_arrow_reader(CHUNK_ROWS) as reader:
            yield source_of_table(reader.schema.empty_table().rename_columns(relation.columns))
            for batch in reader:
                table = pa.Table.from_batches([batch])
                yield source_of_table(table.rename_columns(relation.columns))

    def declared_types(self, name: tuple[str | None, str]) -> dict[str, ColumnType]:
        """Return nothing, since the rows that are read carry all their types."""
        return {}

    def has(self, name: tuple[str | None, str]) -> bool:
        """Return whether there is a table of this name, in capitals or not."""
        wanted_schema, wanted_table = name
        wanted = (wanted_schema or "main", wanted_table.lower())
        return any((schema or "main", table.lower()) == wanted for schema, table in self.tables())

    def drop(self, name: tuple[str | None, str]) -> None:
        """Remove a table."""
        self.connection.execute(f"DROP TABLE {self.quoted(name)}")

    def create(self, name: tuple[str | None, str], table: pa.Table, progress: Progress) -> None:
        """Create a table with these rows."""
        table = for_database(table)
        self.connection.register("samewise rows", table.schema.empty_table())
        self.connection.execute(f'CREATE TABLE {self.quoted(name)} AS FROM "samewise rows"')
        for batch in batches(table, progress):
            self.connection.register("samewise rows", pa.Table.from_batches([batch]))
            self.connection.execute(f'INSERT INTO {self.quoted(name)} FROM "samewise rows"')
