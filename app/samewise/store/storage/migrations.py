"""How each earlier format laid out its tables, and how they become those of the next.

To change the format: raise `schema.FORMAT`, add the `Migration` from the one before, and add fixtures of the new one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from samewise.store.storage import schema
from samewise.store.storage.draft import Draft
from samewise.store.storage.rows import Rows, Shape
from samewise.store.storage.tables import Layer, Table


@dataclass(frozen=True)
class Migration:
    """From one format to the next.

    `shapes` are the tables that this format laid out otherwise, or that the next one dropped. `tables` gives all the
    rows of each table that changes, from the tables as they were. One that has a new shape and is not given starts
    empty, which will do for the derived tables other than the facts, since all records are matched again.
    """

    shapes: Mapping[str, Shape] = field(default_factory=dict)
    tables: Mapping[str, Callable[[Draft], Rows]] = field(default_factory=dict)


# By the format that each starts from.
MIGRATIONS: dict[int, Migration] = {}


def shapes(file_format: int, widths: list[int]) -> dict[str, Shape]:
    """Those of a file in this format, whose sources have these numbers of columns."""
    found = schema.shapes(widths)
    for earlier in reversed(range(file_format, schema.FORMAT)):
        found.update(MIGRATIONS[earlier].shapes)
    return found


def migrated(tables: Mapping[str, Table], file_format: int) -> Mapping[str, Table]:
    """The tables of a file in this format, in today's."""
    for earlier in range(file_format, schema.FORMAT):
        old, migration = Draft(tables), MIGRATIONS[earlier]
        tables = {}
        for name, shape in shapes(earlier + 1, widths_of(old.tables)).items():
            if convert := migration.tables.get(name):
                tables[name] = Table(shape).under(Layer.merge([Layer.of(shape, convert(old))]))
            else:
                tables[name] = Table(shape) if name in migration.shapes else old.table(name)
    return tables


def widths_of(tables: Mapping[str, Table]) -> list[int]:
    """Each source's number of columns."""
    sources = (
        name for place in range(len(tables)) if (name := schema.records_table(place)) in tables
    )
    return [len(tables[name].shape.names) - 1 for name in sources]
