"""Transactions: changes to a store's tables that have not yet been written to its file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.core.arrays import Hashes, Ints
from samewise.core.hashing import combine
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in
from samewise.store.storage.rows import Rows, RowType
from samewise.store.storage.tables import Layer, Table

_WORD_BYTES = 8


@dataclass(frozen=True, eq=False)
class Edit:
    """Rows that are removed from one table, and rows that are then added to it.

    So that the edit can be reversed, `removed` holds whole rows, including any that `added`
    replaces.
    """

    table: str
    row_type: RowType
    removed: Rows
    added: Rows

    @cached_property
    def layer(self) -> Layer:
        """The edit as a layer to put on its table."""
        tombstones = Layer.of(self.row_type, self.removed, alive=False)
        additions = Layer.of(self.row_type, self.added)
        return Layer.merge([tombstones, additions])

    def reversed(self) -> Edit:
        """Return the edit that undoes this one."""
        return Edit(self.table, self.row_type, removed=self.added, added=self.removed)


class Transaction:
    """A view of a store's tables that shows its own edits. Only `Storage.commit` saves them.

    A table can also be replaced whole, by putting in `rebuilt` a function that returns its rows as
    parts in key order. Those rows are made only when they are saved, so reading the table through
    the transaction does not show them: see `readable`.

    `reshaped` has tables that are new or have other fields, with the settings that describe them.
    They count as base tables, so undoing the edits leaves them in place.
    """

    def __init__(
        self, tables: Mapping[str, Table], reshaped: Mapping[str, Table] | None = None
    ) -> None:
        self.reshaped = reshaped or {}
        self.base_tables = {**tables, **reshaped} if reshaped else tables
        self.tables = dict(self.base_tables)
        self.edits: list[Edit] = []
        self.rebuilt: dict[str, Callable[[], Iterable[Rows]]] = {}
        # An edit becomes a layer of its table only when that table is next read.
        self._deferred_edits: dict[str, list[Edit]] = {}

    # Copying

    def copy(self) -> Transaction:
        """Return a transaction with the same edits, which can be changed independently."""
        copy = Transaction(self.base_tables, self.reshaped)
        copy.tables = self.edited_tables()
        copy.edits = list(self.edits)
        copy.rebuilt = dict(self.rebuilt)
        return copy

    def onto(self, tables: Mapping[str, Table]) -> Transaction:
        """Return a copy that makes the same edits to other tables.

        The rows that it edits must be the same in those tables as in its base tables.
        """
        if tables is self.base_tables:
            return self.copy()

        rebased = Transaction(tables, self.reshaped)
        rebased.rebuilt = dict(self.rebuilt)
        for edit in self.edits:
            rebased.apply(edit)
        return rebased

    def readable(self, names: Iterable[str]) -> Transaction:
        """Return a transaction in which these tables can be read even if they were rebuilt."""
        tables = self.edited_tables()
        for name in self.rebuilt.keys() & names:
            row_type = tables[name].row_type
            rows = row_type.concat(list(self.rebuilt[name]()))
            tables[name] = Table(row_type).with_layer(Layer.of(row_type, rows))
        return Transaction(tables)

    # Reading

    def table(self, name: str) -> Table:
        """Return a table with all the edits that have been made to it."""
        for edit in self._deferred_edits.pop(name, ()):
            self.tables[name] = self.tables[name].with_layer(edit.layer)
        return self.tables[name]

    def edited_tables(self) -> dict[str, Table]:
        """Return every table, by name, with all the edits that have been made to it."""
        return {name: self.table(name) for name in self.tables}

    def find(self, name: str, keys: Ints | list[int]) -> Rows:
        """Return the rows of a table that have any of these keys, in key order."""
        return self.table(name).find(np.asarray(keys, np.int64))

    def all(self, name: str) -> Rows:
        """Return all the rows of a table, in key order."""
        table = self.table(name)
        return table.row_type.concat(list(table.parts()))

    def parts_to_save(self, name: str) -> Iterable[Rows]:
        """Return all the rows of a table in key order, in parts, even if it has been rebuilt."""
        make_parts = self.rebuilt.get(name, self.table(name).parts)
        return make_parts()

    def records_with(self, field: str, values: Ints | list[int]) -> Ints:
        """Return the sorted internal IDs of the records with these values in an indexed field."""
        index_rows = self.find(schema.index_table(field), values)
        return np.sort(index_rows["item"])

    # Editing

    def apply(self, edit: Edit) -> None:
        """Add an edit to the transaction, unless it is empty."""
        if len(edit.removed) or len(edit.added):
            self.edits.append(edit)
            self._deferred_edits.setdefault(edit.table, []).append(edit)

    def change(self, name: str, removed: Rows | None = None, added: Rows | None = None) -> None:
        """Remove some rows from a table, and then add some."""
        row_type = self.tables[name].row_type
        if removed is None:
            removed = row_type.empty
        if added is None:
            added = row_type.empty
        self.apply(Edit(name, row_type, removed, added))

    def change_differing(self, name: str, old: Rows, new: Rows) -> tuple[Rows, Rows]:
        """Replace old rows of numbers with new ones, leaving alone those that are in both.

        Return the rows that were removed and those that were added.
        """
        hashes = _hash_rows(self.tables[name].row_type.concat([old, new]))
        old_hashes = hashes[: len(old)]
        new_hashes = hashes[len(old) :]

        removed = old[~is_in(old_hashes, new_hashes)]
        added = new[~is_in(new_hashes, old_hashes)]
        self.change(name, removed, added)
        return removed, added

    # Counters

    def counter(self, key: int, item: int = 0) -> int:
        """Return the last number that a counter issued, or 0 if it has issued none."""
        rows = self.find(schema.COUNTERS, [key])
        return int(rows["count"][rows["item"] == item].sum())

    def set_counter(self, key: int, item: int, last: int) -> None:
        """Set the last number that a counter issued."""
        self.change(schema.COUNTERS, added=schema.COUNT.rows([key], item=item, count=last))

    def next_numbers(self, key: int, count: int, item: int = 0) -> Ints:
        """Issue the next `count` numbers of a counter, and return them."""
        if not count:
            return np.empty(0, np.int64)
        last = self.counter(key, item)
        self.set_counter(key, item, last + count)
        return np.arange(last + 1, last + count + 1)


def _hash_rows(rows: Rows) -> Hashes:
    """Return a hash of all the fields of each row of numbers."""
    # Every row type is a whole number of 64-bit words, so the rows can be read as a matrix of them.
    words = rows.view(np.uint64).reshape(len(rows), rows.itemsize // _WORD_BYTES)
    hashes = np.zeros(len(rows), np.uint64)
    for column in words.T:
        hashes = combine(hashes, column)
    return hashes
