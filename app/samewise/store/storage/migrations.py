"""How each earlier format laid out its tables, and how they become those of the next.

To change the format, raise `schema.FORMAT`, add the `Migration` from the format before, and add
test fixtures of the new one.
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
    """The step from one format to the next.

    `row_types` has the old row type of each table that the next format changed or dropped.
    `tables` has, for each table that changes, a function that makes all of its new rows from the
    old tables.

    A table that has a new row type and no such function starts empty. That will do for the derived
    tables other than the metadata, since all the records are matched again after a migration.
    """

    row_types: Mapping[str, RowType] = field(default_factory=dict)
    tables: Mapping[str, Callable[[Transaction], Rows]] = field(default_factory=dict)


# Each migration is listed under the format that it starts from.
MIGRATIONS: dict[int, Migration] = {
    # Format 2 holds the same tables in another way. Those that it adds start empty.
    1: Migration(),
}


def row_types(file_format: int, widths: list[int]) -> dict[str, RowType]:
    """Return every table's row type in a format, for sources with these numbers of columns."""
    # Work backwards from the current format.
    types = schema.row_types(widths)
    for earlier_format in reversed(range(file_format, schema.FORMAT)):
        types.update(MIGRATIONS[earlier_format].row_types)
    return types


def migrate(tables: Mapping[str, Table], file_format: int) -> Mapping[str, Table]:
    """Return the tables of a file in this format, converted to the current format."""
    for earlier_format in range(file_format, schema.FORMAT):
        tables = _migrate_one_step(tables, earlier_format)
    return tables


def _migrate_one_step(old_tables: Mapping[str, Table], old_format: int) -> dict[str, Table]:
    migration = MIGRATIONS[old_format]
    old = Transaction(old_tables)

    tables = {}
    for name, row_type in row_types(old_format + 1, source_widths(old_tables)).items():
        if name in migration.tables:
            rows = migration.tables[name](old)
            # Merging a single layer puts it in key order.
            layer = Layer.merge([Layer.of(row_type, rows)])
            tables[name] = Table(row_type).with_layer(layer)
        elif name in migration.row_types:
            tables[name] = Table(row_type)
        else:
            tables[name] = old.table(name)
    return tables


def source_widths(tables: Mapping[str, Table]) -> list[int]:
    """Return each source's number of columns."""
    widths: list[int] = []
    while schema.records_table(len(widths)) in tables:
        fields = tables[schema.records_table(len(widths))].row_type.names
        # One field is the internal ID.
        widths.append(len(fields) - 1)
    return widths
