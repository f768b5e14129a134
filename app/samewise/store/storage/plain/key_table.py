"""The table of keys, which is the largest by far, stored in about half of the space.

Each of its rows names a group by its fingerprint, which is random and so cannot be compressed. The
file has a small number in its place, and a second table gives the fingerprint of each number. This
is dictionary encoding. A fingerprint may have several numbers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from samewise.core.arrays import Ints, distinct
from samewise.core.hash_sorting import sorted_hashes
from samewise.store.storage import schema
from samewise.store.storage.arrays import union
from samewise.store.storage.connections import Connection
from samewise.store.storage.database import Database
from samewise.store.storage.plain.sql_tables import RowChange, SqlTable, create_table
from samewise.store.storage.rows import Rows
from samewise.store.storage.tables import Layer

# Its keys are the numbers, which count from 0 without a gap, and its items are the fingerprints.
_GROUPS = "groups"


def create_key_table(connection: Connection, parts: Iterable[Rows], fingerprints: Ints) -> int:
    """Create both tables in a new file, and return their number of rows.

    `fingerprints` has that of every record.
    """
    dictionary = distinct(np.ascontiguousarray(fingerprints).view(np.uint64))
    groups = schema.PAIR.rows(np.arange(len(dictionary)), item=dictionary.view(np.int64))
    encoded = (_encoded(rows, groups) for rows in parts)

    group_count = create_table(connection, _GROUPS, schema.PAIR, [groups])
    return group_count + create_table(connection, schema.KEYS, schema.PAIR, encoded)


class KeyTable:
    """The `SavedRows` of the table of keys."""

    def __init__(self, database: Database) -> None:
        self._keys = SqlTable(database, schema.KEYS, schema.PAIR)
        self._groups = SqlTable(database, _GROUPS, schema.PAIR)
        self._fingerprints: Ints | None = None
        self._planned_fingerprints = np.empty(0, np.int64)

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these distinct, ascending keys."""
        return self._decoded(self._keys.find(keys))

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows."""
        return map(self._decoded, self._keys.parts())

    def plan(self, layer: Layer) -> list[RowChange]:
        """Return what has to be deleted and inserted to apply a layer."""
        stored = self._keys.find(union(layer.keys))
        deleted = stored.take(layer.replaced_among(self._decoded(stored)))

        added = layer.rows[layer.alive]
        dictionary = distinct(schema.PAIR.numbers(added, "item").view(np.uint64)).view(np.int64)
        numbers = len(self._all_fingerprints()) + np.arange(len(dictionary))
        groups = schema.PAIR.rows(numbers, item=dictionary)
        self._planned_fingerprints = dictionary
        return [
            RowChange(self._groups, schema.PAIR.empty, groups),
            RowChange(self._keys, deleted, _encoded(added, groups)),
        ]

    def note_saved(self) -> None:
        """Take in the numbers of the latest plan, once that has been saved."""
        self._fingerprints = np.append(self._all_fingerprints(), self._planned_fingerprints)

    def _all_fingerprints(self) -> Ints:
        """Return the fingerprint of every number. They are read once, and kept in memory."""
        if self._fingerprints is None:
            (groups,) = self._groups.parts()
            self._fingerprints = schema.PAIR.numbers(groups, "item")
        return self._fingerprints

    def _decoded(self, rows: Rows) -> Rows:
        return schema.PAIR.rows(rows["key"], item=self._all_fingerprints().take(rows["item"]))


def _encoded(rows: Rows, groups: Rows) -> Rows:
    """Return rows with numbers for their fingerprints. `groups` are in unsigned order of those."""
    dictionary = schema.PAIR.numbers(groups, "item").view(np.uint64)
    # Binary search is several times as fast when the wanted values are in order too.
    order, fingerprints = sorted_hashes(schema.PAIR.numbers(rows, "item").view(np.uint64))
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = groups["key"].take(dictionary.searchsorted(fingerprints))
    return schema.PAIR.rows(rows["key"], item=numbers)
