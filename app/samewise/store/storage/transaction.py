"""A change in the making. It reads as if it had been made, and touches nothing until it is committed."""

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


@dataclass(frozen=True, eq=False)
class Edit:
    """`removed` holds whole rows, among them any that `added` replaces, so that the edit can be turned round."""

    table: str
    row_type: RowType
    removed: Rows
    added: Rows

    @cached_property
    def layer(self) -> Layer:
        return Layer.merge(
            [Layer.of(self.row_type, self.removed, False), Layer.of(self.row_type, self.added)]
        )

    def reversed(self) -> Edit:
        return Edit(self.table, self.row_type, self.added, self.removed)


class Transaction:
    """`rebuilt` gives tables that were made afresh, as parts in key order. Those cannot be read through the draft."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self.base_tables = tables
        self.tables = dict(tables)
        self.edits: list[Edit] = []
        self.rebuilt: dict[str, Callable[[], Iterable[Rows]]] = {}
        self._unread: dict[str, list[Edit]] = {}

    def copy(self) -> Transaction:
        copy = Transaction(self.base_tables)
        copy.tables = {name: self.table(name) for name in self.tables}
        copy.edits, copy.rebuilt = list(self.edits), dict(self.rebuilt)
        return copy

    def readable(self, names: Iterable[str]) -> Transaction:
        """Return a draft in which these tables can be read even if they were rebuilt."""
        tables = {name: self.table(name) for name in self.tables}
        for name in self.rebuilt.keys() & names:
            row_type = tables[name].row_type
            tables[name] = Table(row_type).with_layer(
                Layer.of(row_type, row_type.concat(list(self.rebuilt[name]())))
            )
        return Transaction(tables)

    def onto(self, tables: Mapping[str, Table]) -> Transaction:
        """A copy that begins from these tables. What it edits must be the same in them as where this one began."""
        if tables is self.base_tables:
            return self.copy()
        transaction = Transaction(tables)
        transaction.rebuilt = dict(self.rebuilt)
        for edit in self.edits:
            transaction.apply(edit)
        return transaction

    def table(self, name: str) -> Table:
        for edit in self._unread.pop(name, ()):
            self.tables[name] = self.tables[name].with_layer(edit.layer)
        return self.tables[name]

    def find(self, name: str, keys: Ints | list[int]) -> Rows:
        return self.table(name).find(np.asarray(keys, np.int64))

    def all(self, name: str) -> Rows:
        table = self.table(name)
        return table.row_type.concat(list(table.parts()))

    def records_with(self, field: str, values: Ints | list[int]) -> Ints:
        """The internal IDs, ascending, of the records that have any of these values of an indexed fact."""
        return np.sort(self.find(schema.index_table(field), values)["item"])

    def apply(self, edit: Edit) -> None:
        if len(edit.removed) or len(edit.added):
            self.edits.append(edit)
            self._unread.setdefault(edit.table, []).append(edit)

    def change(self, name: str, removed: Rows | None = None, added: Rows | None = None) -> None:
        row_type = self.tables[name].row_type
        self.apply(
            Edit(
                name,
                row_type,
                *(row_type.empty if rows is None else rows for rows in (removed, added)),
            )
        )

    def change_differing(self, name: str, old: Rows, new: Rows) -> tuple[Rows, Rows]:
        """For rows of numbers. Leaves out those that are in both, and returns the rest."""
        digests = _digests(self.tables[name].row_type.concat([old, new]))
        of_old, of_new = digests[: len(old)], digests[len(old) :]
        old, new = old[~is_in(of_old, of_new)], new[~is_in(of_new, of_old)]
        self.change(name, old, new)
        return old, new

    def counter(self, key: int, item: int = 0) -> int:
        rows = self.find(schema.COUNTERS, [key])
        return int(rows["count"][rows["item"] == item].sum())

    def set_counter(self, key: int, item: int, last: int) -> None:
        self.change(schema.COUNTERS, added=schema.COUNT.rows([key], item=item, count=last))

    def next_numbers(self, key: int, by: int, item: int = 0) -> Ints:
        """The next numbers of a counter."""
        last = self.counter(key, item) if by else 0
        if by:
            self.set_counter(key, item, last + by)
        return np.arange(last + 1, last + by + 1)


def _digests(rows: Rows) -> Hashes:
    digests = np.zeros(len(rows), np.uint64)
    for words in rows.view(np.uint64).reshape(len(rows), rows.itemsize // 8).T:
        digests = combine(digests, words)
    return digests
