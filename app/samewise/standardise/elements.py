"""Standardised records, held as a column for each element, modifier and group."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from threading import Lock
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.columns import TextColumn
from samewise.core.hashing import hash_texts
from samewise.standardise.vocabulary import Element, Modifier

# A column, or a function that works it out.
LazyColumn: TypeAlias = TextColumn | Callable[[], TextColumn]
# For each element, the groups whose tags can yield it, in column order.
Supplied: TypeAlias = Mapping[Element, tuple[str, ...]]

# These have a value wherever the plain column has one, so they never need it as a fallback.
_NEVER_NEED_FALLBACK = frozenset(
    {
        (Element.EMAIL, Modifier.STANDARD_SPELLING),
        (Element.PHONE, Modifier.STANDARD_SPELLING),
        (Element.IDENTIFIER, Modifier.STANDARD_SPELLING),
    }
)


class ColumnName(NamedTuple):
    """What identifies one column of standardised records."""

    element: Element
    modifier: Modifier = Modifier.DEFAULT
    group: str = ""
    position: int = 0
    """This counts the values of a cell that holds several emails or phones."""


class UnencodedColumn:
    """A lazy column whose rows can be hashed without the cost of finding its distinct values.

    `find_texts` gives the texts of the rows in pieces. A row that is not `kept` is blank.
    """

    def __init__(self, find_texts: Callable[[], list[pa.StringArray]], kept: Bools) -> None:
        self._find_texts = find_texts
        self._kept = kept
        self._column: TextColumn | None = None
        self._hashes: Hashes | None = None
        self._lock = Lock()

    def __call__(self) -> TextColumn:
        """Return the column, which is worked out only the first time."""
        with self._lock:
            if self._column is None:
                texts = pa.chunked_array(self._find_texts(), pa.string())
                self._column = TextColumn.encode(texts).keep(self._kept)
            return self._column

    def row_hashes(self) -> Hashes:
        """Return the hash of each row's text, which is 0 for a blank."""
        if self._column is not None:
            return self._column.hashes.take(self._column.codes)
        with self._lock:
            if self._hashes is None:
                pieces = map(hash_texts, self._find_texts())
                self._hashes = np.concatenate([np.empty(0, np.uint64), *pieces])
                self._hashes[~self._kept] = 0
            return self._hashes


def evaluated(column: LazyColumn) -> TextColumn:
    """Return the column, working it out if it is given as a function."""
    return column if isinstance(column, TextColumn) else column()


class Elements:
    """The standardised columns of some records. Threads may share them.

    A column that few settings read is given as a function, and worked out when it is first asked
    for. `countries` holds each record's ISO 3166 alpha-3 code, whether the record states it or not.
    """

    def __init__(
        self, countries: TextColumn, supplied: Supplied, columns: Mapping[ColumnName, LazyColumn]
    ) -> None:
        self.countries = countries
        self.supplied = supplied
        self._own = dict(columns)
        self._with_fallback: dict[ColumnName, TextColumn] = {}
        self._blank = TextColumn.blank(len(countries))
        self._locks: dict[tuple[str, ColumnName], Lock] = {}

    def __len__(self) -> int:
        return len(self.countries)

    @property
    def column_names(self) -> list[ColumnName]:
        """The names of the columns that can hold a value."""
        return list(self._own)

    @property
    def further_names(self) -> list[ColumnName]:
        """The names of the columns that hold the second and later values of cells."""
        return [name for name in self._own if name.position]

    def own(self, name: ColumnName) -> TextColumn:
        """Return a column that is blank wherever its modifier has no value of its own."""
        column = self._own.get(name, self._blank)
        if isinstance(column, TextColumn):
            return column
        with self._locks.setdefault(("own", name), Lock()):
            # Another thread may have worked it out while this one waited.
            column = evaluated(self._own[name])
            self._own[name] = column
            return column

    def unencoded(self, name: ColumnName) -> UnencodedColumn | None:
        """Return a column if it is still held as an `UnencodedColumn`, or else None."""
        column = self._own.get(name)
        return column if isinstance(column, UnencodedColumn) else None

    def column(
        self, element: Element, modifier: Modifier = Modifier.DEFAULT, group: str = ""
    ) -> TextColumn:
        """Return a column that has the plain value wherever its modifier has none."""
        name = ColumnName(element, modifier, group)
        if modifier is Modifier.DEFAULT:
            return self.own(name)
        if (element, modifier) in _NEVER_NEED_FALLBACK and name in self._own:
            return self.own(name)
        with self._locks.setdefault(("fallback", name), Lock()):
            if name not in self._with_fallback:
                modified = self.own(name)
                self._with_fallback[name] = modified.or_else(self.column(element, group=group))
            return self._with_fallback[name]

    def further(self, element: Element, modifier: Modifier, group: str) -> list[TextColumn]:
        """Return a column for the second value of each cell, and so on, if any cell has one."""
        if modifier is not Modifier.STANDARD_SPELLING:
            modifier = Modifier.DEFAULT
        columns: list[TextColumn] = []
        name = ColumnName(element, modifier, group, position=1)
        while name in self._own:
            columns.append(self.own(name))
            name = name._replace(position=name.position + 1)
        return columns

    def take(self, rows: Ints) -> Elements:
        """Return the elements of the given rows, in that order."""

        def take_column(name: ColumnName) -> TextColumn:
            return self.own(name).take(rows)

        columns = {name: partial(take_column, name) for name in self._own}
        return Elements(self.countries.take(rows), self.supplied, columns)

    @staticmethod
    def concat(parts: Sequence[Elements]) -> Elements:
        """Return the rows of all the parts, one part after another."""
        if len(parts) == 1:
            return parts[0]

        def concat_column(name: ColumnName) -> TextColumn:
            return TextColumn.concat([part.own(name) for part in parts])

        supplied: dict[Element, tuple[str, ...]] = {}
        names: dict[ColumnName, LazyColumn] = {}
        for part in parts:
            for element, groups in part.supplied.items():
                supplied[element] = tuple(dict.fromkeys(supplied.get(element, ()) + groups))
            names |= part._own
        columns = {name: partial(concat_column, name) for name in names}
        return Elements(TextColumn.concat([part.countries for part in parts]), supplied, columns)
