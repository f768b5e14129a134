"""SQLite, PostgreSQL and other databases, through SQLAlchemy."""

from __future__ import annotations

import getpass
import io
import re
import sqlite3
import ssl
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from pyarrow import csv

from samewise.core.column_types import ColumnType, Family, family_of
from samewise.core.errors import PassingError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.reading import batches
from samewise.io.typed_sources import source_of_cells
from samewise.io.typed_values import DOUBLE_DIGITS, for_database

_ROWS_AT_ONCE = 5000
_COMMITS_EACH_DROP = ("mysql", "mariadb", "oracle")
_SQLITE_TYPES = {
    "DATE": pa.date32(),
    "DATETIME": pa.timestamp("us"),
    "TIMESTAMP": pa.timestamp("us"),
    "TIME": pa.time64("us"),
}
_SQLSTATE_OF_REFUSED_LOGIN = "28"
_SQLSTATES_OF_LOST_CONNECTION = ("57P", "08")
_LOST = "The connection to the database was lost. Check the server and the network, then try again."


@contextmanager
def open_engine(address: sa.URL, *, writing: bool) -> Iterator[EngineDatabase]:
    """Open one transaction, and turn any failure into an error that shows no password."""
    engine = _engine(address, writing)
    connected = False
    try:
        with engine.connect() as connection:
            connected = True
            if engine.name == "sqlite":
                # Python's driver would start no transaction for DROP and CREATE.
                connection.exec_driver_sql("BEGIN")
            elif engine.name == "postgresql" and not writing:
                connection.exec_driver_sql("SET TRANSACTION READ ONLY")
            yield EngineDatabase(connection)
            if writing:
                connection.commit()
    except (
        sa.exc.SQLAlchemyError,
        engine.dialect.loaded_dbapi.Error,
        OSError,
        struct.error,
    ) as error:
        message = _explained(error, address, connected)
        may_pass = message == _LOST or not connected
        if address.password:
            message = message.replace(address.password, "***")
        if may_pass:
            raise PassingError(message) from None
        raise SamewiseError(message) from None
    except TypeError:
        if connected:
            raise
        raise SamewiseError(
            "The database's driver does not know an option in the address. Take it out."
        ) from None
    finally:
        engine.dispose()


def _engine(address: sa.URL, writing: bool) -> sa.Engine:
    settings: dict[str, Any] = {}
    if address.drivername == "sqlite" and not writing:
        # SQLite refuses a URI that names a host, so a Windows share goes in the path.
        uri = re.sub("^file://(?!/)", "file:////", Path(address.database or "").as_uri())
        settings["creator"] = lambda: sqlite3.connect(f"{uri}?mode=ro", uri=True)
    try:
        if address.drivername in ("postgresql", "postgres", "postgresql+pg8000"):
            settings["connect_args"] = {
                "ssl_context": _tls(address),
                "password": address.password or "",
            }
            address = address.set(
                drivername="postgresql+pg8000", username=address.username or getpass.getuser()
            )
            address = address.difference_update_query(["sslmode", "sslrootcert"])
        return sa.create_engine(address, poolclass=sa.NullPool, hide_parameters=True, **settings)
    except (ImportError, sa.exc.ArgumentError):
        raise SamewiseError(
            f'No driver for "{address.drivername}" is installed. Install one for SQLAlchemy.'
        ) from None
    except OSError:
        raise SamewiseError("The certificate file that sslrootcert names cannot be read.") from None


def _tls(address: sa.URL) -> ssl.SSLContext | bool | None:
    """Return PostgreSQL's usual `sslmode` in the form that pg8000 takes."""
    options = {key: values[0] for key, values in address.normalized_query.items()}
    mode = options.get("sslmode", "prefer")
    unverified = {"disable": False, "allow": None, "prefer": None, "require": True}
    if mode in unverified:
        return unverified[mode]
    context = ssl.create_default_context(cafile=options.get("sslrootcert"))
    context.check_hostname = mode != "verify-ca"
    return context


def _explained(error: Exception, address: sa.URL, connected: bool) -> str:
    """Return what to tell the user about a driver's error."""
    cause = getattr(error, "orig", None) or error
    sqlstate = ""
    text = str(cause)
    # pg8000 gives the fields of the server's answer, with C for its code and M for its message.
    if cause.args and isinstance(cause.args[0], dict):
        sqlstate = cause.args[0].get("C", "")
        text = cause.args[0].get("M", "")
    text = text.partition("\n")[0].rstrip(".")

    if not connected:
        if sqlstate.startswith(_SQLSTATE_OF_REFUSED_LOGIN) or "password" in text:
            return (
                "The database refused the user name or password. "
                "Give the right password in the address."
            )
        return f"The database at {address.host or address.database} cannot be opened: {text}."

    is_lost = (
        isinstance(cause, OSError | struct.error)
        or type(cause).__name__ == "InterfaceError"
        or sqlstate.startswith(_SQLSTATES_OF_LOST_CONNECTION)
        or getattr(error, "connection_invalidated", False)
    )
    if is_lost:
        return _LOST
    return f"The database was left as it was. It says: {text}."


@dataclass(frozen=True)
class EngineDatabase:
    """A connection of SQLAlchemy's as a `Database`."""

    connection: sa.Connection

    def tables(self) -> list[tuple[str | None, str]]:
        """Return the names of the tables and views."""
        inspector = sa.inspect(self.connection)
        left_out = (inspector.default_schema_name, "information_schema")
        other_schemas = [schema for schema in self.schemas() if schema not in left_out]

        tables: list[tuple[str | None, str]] = []
        for schema in [None, *other_schemas]:
            names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
            tables += [(schema, name) for name in names]
        return tables

    def schemas(self) -> list[str]:
        """Return the names of the schemas."""
        return sa.inspect(self.connection).get_schema_names()

    def quoted(self, name: tuple[str | None, str]) -> str:
        """Return a table's name as it is written in SQL."""
        return self.connection.dialect.identifier_preparer.format_table(_table(name))

    def read(self, query: str) -> Iterator[Source]:
        """Yield the query's rows in parts. The first is empty, and gives the columns."""
        options = {"no_parameters": True, "stream_results": True}
        result = self.connection.exec_driver_sql(query, execution_options=options)
        if result.returns_rows:
            names = list(result.keys())
            yield source_of_cells(names, [])
            for rows in result.partitions(_ROWS_AT_ONCE):
                yield source_of_cells(names, rows)

    def declared_types(self, name: tuple[str | None, str]) -> dict[str, ColumnType]:
        """Return the types of a table's columns of dates and times, which SQLite holds as text."""
        if self.connection.dialect.name != "sqlite":
            return {}
        declared = self.connection.exec_driver_sql(
            "SELECT name, upper(type) FROM pragma_table_info(?)", (name[1],)
        )
        return {
            column: ColumnType(frozenset([_SQLITE_TYPES[kind]]))
            for column, kind in declared
            if kind in _SQLITE_TYPES
        }

    def has(self, name: tuple[str | None, str]) -> bool:
        """Return whether there is a table of this name."""
        return sa.inspect(self.connection).has_table(name[1], name[0])

    def drop(self, name: tuple[str | None, str]) -> None:
        """Remove a table, unless that could not be rolled back."""
        if self.connection.dialect.name in _COMMITS_EACH_DROP:
            raise SamewiseError(
                "This kind of database cannot replace a table safely. Choose a new name."
            )
        _table(name).drop(self.connection)

    def create(self, name: tuple[str | None, str], table: pa.Table, progress: Progress) -> None:
        """Create a table with these rows, in the quickest way that the driver has."""
        dialect = self.connection.dialect
        is_sqlite = dialect.name == "sqlite"
        table = for_database(table, DOUBLE_DIGITS) if is_sqlite else for_database(table)

        # An INSERT's parameters are named by these keys, since a column's name may be anything.
        keys = [f"c{index}" for index in range(table.num_columns)]
        definitions = []
        for field, key in zip(table.schema, keys, strict=True):
            definitions.append(sa.Column(field.name, _type(field.type), key=key))
        target = _table(name, *definitions)
        target.create(self.connection)

        insert = target.insert()
        for batch in batches(table.rename_columns(keys), progress, _ROWS_AT_ONCE):
            if dialect.driver == "pg8000":
                self._copy(name, batch)
            elif dialect.positional:
                columns = map(_for_sqlite, batch.columns) if is_sqlite else batch.columns
                rows = list(zip(*(column.to_pylist() for column in columns), strict=True))
                self.connection.exec_driver_sql(str(insert.compile(dialect=dialect)), rows)
            else:
                self.connection.execute(insert, batch.to_pylist())

    def _copy(self, name: tuple[str | None, str], batch: pa.RecordBatch) -> None:
        """Add rows by PostgreSQL's COPY, which is many times as fast as INSERT."""
        rows = io.BytesIO()
        csv.write_csv(batch, rows, csv.WriteOptions(include_header=False))
        rows.seek(0)
        cursor: Any = self.connection.connection.cursor()
        cursor.execute(
            f"COPY {self.quoted(name)} FROM STDIN (FORMAT csv, ENCODING 'UTF8')", stream=rows
        )


def _table(name: tuple[str | None, str], *columns: sa.Column[Any]) -> sa.Table:
    return sa.Table(name[1], sa.MetaData(), *columns, schema=name[0])


def _for_sqlite(values: pa.Array) -> pa.Array:
    """Return dates, times and decimals as the text that SQLite takes, and the rest as it is."""
    kind = values.type
    if pa.types.is_timestamp(kind) and kind.tz:
        in_utc = values.cast(pa.timestamp(kind.unit)).cast(pa.string())
        texts = pc.binary_join_element_wise(in_utc, "+00:00", "")
    elif family_of(kind) in (Family.DATE, Family.TIME) or pa.types.is_decimal(kind):
        texts = values.cast(pa.string())
    else:
        return values
    return pc.replace_substring_regex(texts, r"\.0+($|[+-])", r"\1")


def _type(kind: pa.DataType) -> sa.types.TypeEngine[Any]:
    if pa.types.is_decimal(kind):
        return sa.Numeric(kind.precision, kind.scale)
    if pa.types.is_timestamp(kind):
        return sa.DateTime(timezone=bool(kind.tz))
    if pa.types.is_date(kind):
        return sa.Date()
    if pa.types.is_time(kind):
        return sa.Time()
    if pa.types.is_integer(kind):
        return sa.BigInteger()
    if pa.types.is_floating(kind):
        return sa.Double()
    if pa.types.is_boolean(kind):
        return sa.Boolean()
    return sa.UnicodeText()
