"""How each earlier format laid out its tables, and how they become those of the next.

To change the format: raise `schema.FORMAT`, add the `Migration` from the one before, and add fixtures of the new one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from samewise.store.storage import schema
from samewise.store.storage.rows import Rows, RowType
from samewise.store.storage.tables import Layer, Table
from samewise.store.storage.transaction import Transaction


@dataclass(frozen=True)
class Migration:
    """From one format to the next.

    `shapes` are the tables that this format laid out otherwise, or that the next one dropped. `tables` gives all the
    rows of each table that changes, from the tables as they were. One that has a new shape and is not given starts
    empty, which will do for the derived tables other than the facts, since all records are matched again.
    """

    row_types: Mapping[str, RowType] = field(default_factory=dict)
    tables: Mapping[str, Callable[[Transaction], Rows]] = field(default_factory=dict)


# By the format that each starts from.
MIGRATIONS: dict[int, Migration] = {}


def row_types(file_format: int, widths: list[int]) -> dict[str, RowType]:
    """Those of a file in this format, whose sources have these numbers of columns."""
    found = schema.row_types(widths)
    for earlier in reversed(range(file_format, schema.FORMAT)):
        found.update(MIGRATIONS[earlier].row_types)
    return found


def migrated(tables: Mapping[str, Table], file_format: int) -> Mapping[str, Table]:
    """The tables of a file in this format, in today's."""
    for earlier in range(file_format, schema.FORMAT):
        old, migration = Transaction(tables), MIGRATIONS[earlier]
        tables = {}
        for name, row_type in row_types(earlier + 1, widths_of(old.tables)).items():
            if convert := migration.tables.get(name):
                tables[name] = Table(row_type).with_layer(
                    Layer.merge([Layer.of(row_type, convert(old))])
                )
            else:
                tables[name] = Table(row_type) if name in migration.row_types else old.table(name)
    return tables


def widths_of(tables: Mapping[str, Table]) -> list[int]:
    """Each source's number of columns."""
    sources = (
        name for place in range(len(tables)) if (name := schema.records_table(place)) in tables
    )
    return [len(tables[name].row_type.names) - 1 for name in sources]
