"""The changes to a plain store's indexes since its file was written.

One change to a record alters dozens of index rows, in six tables. Deleting and inserting them all
would take longer than the rest of the write, and would leave those tables out of key order. So
they are never altered. Their changes are appended to one further table, and are held in memory as
layers on top of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from samewise.store.storage import schema
from samewise.store.storage.rows import NumpyRowType, Rows
from samewise.store.storage.tables import Layer

TABLE = "index changes"
# The file names each of these by its place here.
INDEXES = (schema.KEYS, schema.TALLIES, *map(schema.index_table, schema.INDEXED))
# The key is that place. A row that is not `alive` removes an earlier one. Only tallies have counts.
ROW = NumpyRowType(key="i8", row_key="i8", item="i8", count="i8", alive="b1")


def encode(layers: Mapping[str, Layer]) -> Rows:
    """Return the rows that record a layer for each of some indexes, given by their names."""
    parts = []
    for name, layer in layers.items():
        places = np.full(len(layer), INDEXES.index(name))
        rows = ROW.rows(places, row_key=layer.keys, item=layer.rows["item"], alive=layer.alive)
        if name == schema.TALLIES:
            rows["count"] = layer.rows["count"]
        parts.append(rows)
    return ROW.concat(parts)


def decode(changes: Rows) -> Iterator[tuple[str, Layer]]:
    """Yield the name and the layer of each index that has changes, which come oldest first."""
    for place, name in enumerate(INDEXES):
        stored = changes[changes["key"] == place]
        if not len(stored):
            continue

        row_type = schema.COUNT if name == schema.TALLIES else schema.PAIR
        rows = row_type.rows(stored["row_key"], item=stored["item"])
        if name == schema.TALLIES:
            rows["count"] = stored["count"]
        # Merging a single layer keeps the newest version of each row, and puts them in key order.
        yield name, Layer.merge([Layer(row_type, rows, stored["alive"])])
