"""DuckDB files, reached through DuckDB's own Arrow interface: no SQLAlchemy dialect supports DuckDB 2."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa

from samewise.core.column_types import ColumnType
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.reading import CHUNK_ROWS, batches
from samewise.io.typed_sources import source_of_table
from samewise.io.typed_values import for_database


@contextmanager
def open_duckdb(path: Path, *, writing: bool) -> Iterator[DuckDatabase]:
    """With no way to fetch an extension or to reach another file."""
    closed = ("autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access")
    try:
        with duckdb.connect(
            path, read_only=not writing, config=dict.fromkeys(closed, False)
        ) as connection:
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
    connection: duckdb.DuckDBPyConnection

    def tables(self) -> list[tuple[str | None, str]]:
        return self.connection.sql(
            "SELECT nullif(table_schema, 'main'), table_name FROM information_schema.tables"
        ).fetchall()

    def schemas(self) -> list[str]:
        return [
            name
            for (name,) in self.connection.sql(
                "SELECT schema_name FROM duckdb_schemas()"
            ).fetchall()
        ]

    def quoted(self, name: tuple[str | None, str]) -> str:
        return ".".join('"{}"'.format(part.replace('"', '""')) for part in name if part)

    def read(self, query: str) -> Iterator[Source]:
        if (relation := self.connection.sql(query)) is None:
            return
        # Arrow's 38 digits do not hold every 128-bit integer, and its intervals have no text form.
        spelled = ("hugeint", "uhugeint", "interval", "bignum")
        casts = [
            f"#{at}::VARCHAR" if kind.id in spelled else f"#{at}"
            for at, kind in enumerate(relation.types, 1)
        ]
        with relation.project(", ".join(casts)).to_arrow_reader(CHUNK_ROWS) as reader:
            yield source_of_table(reader.schema.empty_table().rename_columns(relation.columns))
            for batch in reader:
                yield source_of_table(
                    pa.Table.from_batches([batch]).rename_columns(relation.columns)
                )

    def declared_types(self, name: tuple[str | None, str]) -> dict[str, ColumnType]:
        """Return nothing, since the rows that are read carry all their types."""
        return {}

    def has(self, name: tuple[str | None, str]) -> bool:
        wanted = (name[0] or "main", name[1].lower())
        return any((schema or "main", table.lower()) == wanted for schema, table in self.tables())

    def drop(self, name: tuple[str | None, str]) -> None:
        self.connection.execute(f"DROP TABLE {self.quoted(name)}")

    def create(self, name: tuple[str | None, str], table: pa.Table, progress: Progress) -> None:
        table = for_database(table)
        self.connection.register("samewise rows", table.schema.empty_table())
        self.connection.execute(f'CREATE TABLE {self.quoted(name)} AS FROM "samewise rows"')
        for batch in batches(table, progress):
            self.connection.register("samewise rows", pa.Table.from_batches([batch]))
            self.connection.execute(f'INSERT INTO {self.quoted(name)} FROM "samewise rows"')
