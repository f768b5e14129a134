"""A change in the making. It reads as if it had been made, and touches nothing until it is committed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, find
from samewise.core.hashing import combine
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows, Shape
from samewise.store.storage.tables import Layer, Table


@dataclass(frozen=True, eq=False)
class Edit:
    """`removed` holds whole rows, among them any that `added` replaces, so that the edit can be turned round."""

    table: str
    shape: Shape
    removed: Rows
    added: Rows

    @cached_property
    def layer(self) -> Layer:
        return Layer.merge(
            [Layer.of(self.shape, self.removed, False), Layer.of(self.shape, self.added)]
        )

    def reversed(self) -> Edit:
        return Edit(self.table, self.shape, self.added, self.removed)


class Draft:
    """`rebuilt` gives tables that were made afresh, as parts in key order. Those cannot be read through the draft."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self.begun_from = tables
        self.tables = dict(tables)
        self.edits: list[Edit] = []
        self.rebuilt: dict[str, Callable[[], Iterable[Rows]]] = {}
        self._unread: dict[str, list[Edit]] = {}

    def copy(self) -> Draft:
        copy = Draft(self.begun_from)
        copy.tables = {name: self.table(name) for name in self.tables}
        copy.edits, copy.rebuilt = list(self.edits), dict(self.rebuilt)
        return copy

    def readable(self, names: Iterable[str]) -> Draft:
        """Return a draft in which these tables can be read even if they were rebuilt."""
        tables = {name: self.table(name) for name in self.tables}
        for name in self.rebuilt.keys() & names:
            shape = tables[name].shape
            tables[name] = Table(shape).under(
                Layer.of(shape, shape.concat(list(self.rebuilt[name]())))
            )
        return Draft(tables)

    def onto(self, tables: Mapping[str, Table]) -> Draft:
        """A copy that begins from these tables. What it edits must be the same in them as where this one began."""
        if tables is self.begun_from:
            return self.copy()
        draft = Draft(tables)
        draft.rebuilt = dict(self.rebuilt)
        for edit in self.edits:
            draft.apply(edit)
        return draft

    def table(self, name: str) -> Table:
        for edit in self._unread.pop(name, ()):
            self.tables[name] = self.tables[name].under(edit.layer)
        return self.tables[name]

    def find(self, name: str, keys: Ints | list[int]) -> Rows:
        return self.table(name).find(np.asarray(keys, np.int64))

    def all(self, name: str) -> Rows:
        table = self.table(name)
        return table.shape.concat(list(table.parts()))

    def records_with(self, field: str, values: Ints | list[int]) -> Ints:
        """The internal IDs, ascending, of the records that have any of these values of an indexed fact."""
        return np.sort(self.find(schema.index_table(field), values)["item"])

    def apply(self, edit: Edit) -> None:
        if len(edit.removed) or len(edit.added):
            self.edits.append(edit)
            self._unread.setdefault(edit.table, []).append(edit)

    def change(self, name: str, removed: Rows | None = None, added: Rows | None = None) -> None:
        shape = self.tables[name].shape
        self.apply(
            Edit(name, shape, *(shape.empty if rows is None else rows for rows in (removed, added)))
        )

    def change_differing(self, name: str, old: Rows, new: Rows) -> tuple[Rows, Rows]:
        """For rows of numbers. Leaves out those that are in both, and returns the rest."""
        digests = _digests(self.tables[name].shape.concat([old, new]))
        of_old, of_new = digests[: len(old)], digests[len(old) :]
        old, new = old[~among(of_old, of_new)], new[~among(of_new, of_old)]
        self.change(name, old, new)
        return old, new

    def counter(self, key: int, item: int = 0) -> int:
        rows = self.find(schema.COUNTERS, [key])
        return int(rows["count"][rows["item"] == item].sum())

    def set_counter(self, key: int, item: int, last: int) -> None:
        self.change(schema.COUNTERS, added=schema.COUNT.rows([key], item=item, count=last))

    def count_on(self, key: int, by: int, item: int = 0) -> Ints:
        """The next numbers of a counter."""
        last = self.counter(key, item) if by else 0
        if by:
            self.set_counter(key, item, last + by)
        return np.arange(last + 1, last + by + 1)


def among(values: Ints | Hashes, others: Ints | Hashes) -> Bools:
    """`np.isin`, at a fraction of its fixed cost."""
    return find(np.sort(others), values)[1]


def union(*parts: Ints) -> Ints:
    return distinct(np.concatenate(parts))


def _digests(rows: Rows) -> Hashes:
    digests = np.zeros(len(rows), np.uint64)
    for words in rows.view(np.uint64).reshape(len(rows), rows.itemsize // 8).T:
        digests = combine(digests, words)
    return digests
