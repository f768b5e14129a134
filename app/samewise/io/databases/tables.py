"""Database tables as sources and as output. A database is named by its URL."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from samewise.core.column_types import ColumnType
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.cells import distinct_names
from samewise.io.databases.passwords import parse_url, with_password
from samewise.io.reading import cancellable
from samewise.io.typed_sources import joined

# A table's schema, or None for the default one, and its own name.
TableName = tuple[str | None, str]

_MOST_TABLES_NAMED = 30


class Database(Protocol):
    """One transaction on a database."""

    def tables(self) -> list[TableName]:
        """Return the names of the tables and views."""

    def schemas(self) -> list[str]:
        """Return the names of the schemas."""

    def quoted(self, name: TableName) -> str:
        """Return a table's name as it is written in SQL."""

    def read(self, query: str) -> Iterator[Source]:
        """Yield the query's rows in parts, or nothing if it gives no table."""

    def declared_types(self, name: TableName) -> dict[str, ColumnType]:
        """Return the types of a table's columns that the rows themselves do not show."""

    def has(self, name: TableName) -> bool:
        """Return whether there is a table of this name."""

    def drop(self, name: TableName) -> None:
        """Remove a table."""

    def create(self, name: TableName, table: pa.Table, progress: Progress) -> None:
        """Create a table with these rows."""


def list_tables(url: str) -> list[str]:
    """Return the tables and views. Those outside the default schema are named "schema.table"."""
    with _open(url, writing=False) as database:
        return sorted(map(_shown, database.tables()), key=str.casefold)


def read_table(
    url: str, table: str, progress: Progress | None = None, *, rows: int | None = None
) -> Source:
    """Return a table as a source, or only its first `rows` for a preview."""
    return _read(url, table, None, progress or Progress(), rows)


def read_query(
    url: str,
    query: str,
    name: str = "query",
    progress: Progress | None = None,
    *,
    rows: int | None = None,
) -> Source:
    """Return a query's rows as a source. Nothing that the query does is committed."""
    return _read(url, name, query, progress or Progress(), rows)


def _read(url: str, name: str, query: str | None, progress: Progress, rows: int | None) -> Source:
    def work() -> Source:
        parts = []
        with _open(url, writing=False) as database:
            statement = query or ""
            declared = {}
            if query is None:
                table = _existing(database, name)
                statement = f"SELECT * FROM {database.quoted(table)}"
                declared = database.declared_types(table)
            for part in database.read(statement):
                progress.check()
                parts.append(part)
                if rows is not None and sum(map(len, parts)) >= rows:
                    break
        if not parts:
            raise SamewiseError("The query gives no table. Write one SELECT statement.")
        source = joined(name, parts)
        return dataclasses.replace(
            source, table=source.table.slice(0, rows), types={**declared, **source.types}
        )

    return cancellable(work, progress)


def write_tables(
    url: str,
    tables: Mapping[str, pa.Table],
    *,
    replace: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write the tables in one transaction, so that a failure or Cancel changes nothing."""
    progress = progress or Progress()
    with _open(url, writing=True) as database:
        targets = [_target(database, name) for name in tables]
        for name, target in zip(tables, targets, strict=True):
            if database.has(target):
                if not replace:
                    raise _taken(name)
                database.drop(target)
        for target, table in zip(targets, tables.values(), strict=True):
            database.create(
                target, table.rename_columns(distinct_names(table.column_names)), progress
            )
        progress.check()


def check_tables(url: str, names: Sequence[str], *, replace: bool) -> None:
    """Refuse at once a database that cannot be reached, or a name that is taken."""
    # A database file that is not there yet has no tables.
    with suppress(NotFoundError), _open(url, writing=False) as database:
        for name in names:
            if not replace and database.has(_target(database, name)):
                raise _taken(name)


def _taken(name: str) -> SamewiseError:
    return SamewiseError(
        f'The database already has a table "{name}". Choose another name, or replace it.'
    )


def _target(database: Database, name: str) -> TableName:
    """Return the table that a name means. A dot parts it only after the name of a schema."""
    schema, _, rest = name.partition(".")
    if rest and schema in database.schemas():
        return schema, rest
    return None, name


def _shown(name: TableName) -> str:
    return ".".join(filter(None, name))


def _existing(database: Database, wanted: str) -> TableName:
    """Return the table of this name, or else the only one that differs from it in case alone."""
    names = {_shown(name): name for name in database.tables()}
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    if wanted not in names and len(alike) != 1:
        tables = ", ".join(list(names)[:_MOST_TABLES_NAMED])
        raise NotFoundError(f'The database has no table "{wanted}". Its tables are: {tables}.')
    return names.get(wanted) or names[alike[0]]


@contextmanager
def _open(url: str, *, writing: bool) -> Iterator[Database]:
    """Open a transaction, which is committed only if it is for `writing` and nothing fails."""
    address = parse_url(url)
    backend = address.get_backend_name()
    path = Path(address.database or "").absolute()
    with ExitStack() as stack:
        if backend in ("sqlite", "duckdb"):
            is_new = writing and not os.path.lexists(path) and os.path.isdir(path.parent)
            if address.database in (None, "", ":memory:") or not (is_new or os.path.isfile(path)):
                raise NotFoundError(
                    f"There is no database file {path}. "
                    f"Write its address as {backend}:///folder/file."
                )
            if is_new:
                stack.enter_context(_removed_on_failure(path))
            address = address.set(database=str(path))
        if backend == "duckdb":
            from samewise.io.databases.duckdb_files import open_duckdb

            yield stack.enter_context(open_duckdb(path, writing=writing))
        else:
            from samewise.io.databases.sqlalchemy_engines import open_engine

            yield stack.enter_context(open_engine(with_password(address), writing=writing))


@contextmanager
def _removed_on_failure(new_file: Path) -> Iterator[None]:
    try:
        yield
    except BaseException:
        for ending in ("", "-journal", ".wal"):
            with suppress(OSError):
                os.unlink(f"{new_file}{ending}")
        raise
