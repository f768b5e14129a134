"""The table of keys, which is the largest by far, stored in about half of the space.

Each of its rows names a group by its fingerprint, which is random and so cannot be compressed. The
file has a small number in its place, and a second table gives the fingerprint of each number. This
is dictionary encoding.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from samewise.core.arrays import Hashes, Ints, distinct
from samewise.core.hash_sorting import sorted_hashes
from samewise.store.storage import schema
from samewise.store.storage.connections import Connection
from samewise.store.storage.database import Database
from samewise.store.storage.files import damaged_error
from samewise.store.storage.plain.index_table import IndexTable
from samewise.store.storage.plain.sql_tables import SqlTable, create_table
from samewise.store.storage.rows import Rows

# Its keys are the numbers, which count from 0 without a gap, and its items are the fingerprints.
_GROUPS = "groups"


def create_key_table(connection: Connection, parts: Iterable[Rows], metadata: Rows) -> int:
    """Create both tables in a new file, given all the metadata. Return their number of rows."""
    dictionary = distinct(schema.METADATA_ROW.numbers(metadata, "form").view(np.uint64))
    groups = schema.PAIR.rows(np.arange(len(dictionary)), item=dictionary.view(np.int64))
    encoded = (_encoded(rows, dictionary) for rows in parts)

    group_count = create_table(connection, _GROUPS, schema.PAIR, [groups])
    return group_count + create_table(connection, schema.KEYS, schema.PAIR, encoded)


def _encoded(rows: Rows, dictionary: Hashes) -> Rows:
    """Return the rows with each fingerprint replaced by its index in a sorted array of them."""
    # Binary search is several times as fast when the wanted values are in order too.
    order, fingerprints = sorted_hashes(schema.PAIR.numbers(rows, "item").view(np.uint64))
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = dictionary.searchsorted(fingerprints)
    return schema.PAIR.rows(rows["key"], item=numbers)


class KeyTable:
    """The `SavedRows` of the table of keys."""

    def __init__(self, database: Database) -> None:
        self._path = database.path
        self._keys = IndexTable(database, schema.KEYS, schema.PAIR)
        self._groups = SqlTable(database, _GROUPS, schema.PAIR)

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these distinct, ascending keys."""
        return self._decoded(self._keys.find(keys))

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows."""
        return map(self._decoded, self._keys.parts())

    @cached_property
    def _fingerprints(self) -> Ints:
        (groups,) = self._groups.parts()
        return schema.PAIR.numbers(groups, "item")

    def _decoded(self, rows: Rows) -> Rows:
        try:
            return schema.PAIR.rows(rows["key"], item=self._fingerprints.take(rows["item"]))
        except IndexError as error:
            raise damaged_error(self._path) from error
