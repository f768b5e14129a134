"""Standardised records: a column for each element, modifier and group."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from threading import Lock
from typing import NamedTuple, TypeAlias

from samewise.arrays import Ints
from samewise.columns import TextColumn
from samewise.standardise.vocabulary import Element, Modifier

LazyColumn: TypeAlias = TextColumn | Callable[[], TextColumn]
Supplied: TypeAlias = Mapping[Element, tuple[str, ...]]

# These have a value wherever the plain column has one, so that column need not be worked out for their sake.
_COMPLETE = frozenset(
    {
        (Element.EMAIL, Modifier.STANDARD_SPELLING),
        (Element.PHONE, Modifier.STANDARD_SPELLING),
    }
)


class ColumnName(NamedTuple):
    element: Element
    modifier: Modifier = Modifier.DEFAULT
    group: str = ""


class Elements:
    """A column that few settings read is given as a function, and worked out when it is first asked for.

    `supplied` names, for each element, the groups whose tags can yield it, in column order. `countries` holds each
    record's country as an ISO 3166 alpha-3 code, whether the record states it or not.
    """

    def __init__(self, countries: TextColumn, supplied: Supplied, columns: Mapping[ColumnName, LazyColumn]) -> None:
        self.countries = countries
        self.supplied = supplied
        self._own = dict(columns)
        self._with_fallback: dict[ColumnName, TextColumn] = {}
        self._blank = TextColumn.blank(len(countries))
        self._locks: dict[tuple[str, ColumnName], Lock] = {}

    def __len__(self) -> int:
        return len(self.countries)

    def own(self, name: ColumnName) -> TextColumn:
        """The column, blank where its modifier has no value."""
        column = self._own.get(name, self._blank)
        if isinstance(column, TextColumn):
            return column
        with self._locks.setdefault(("own", name), Lock()):
            column = self._own[name]
            self._own[name] = column = column if isinstance(column, TextColumn) else column()
            return column

    def column(self, element: Element, modifier: Modifier = Modifier.DEFAULT, group: str = "") -> TextColumn:
        """The column, with the plain value where its modifier has none."""
        name = ColumnName(element, modifier, group)
        if modifier is Modifier.DEFAULT or ((element, modifier) in _COMPLETE and name in self._own):
            return self.own(name)
        with self._locks.setdefault(("fallback", name), Lock()):
            if name not in self._with_fallback:
                self._with_fallback[name] = self.own(name).or_else(self.column(element, group=group))
            return self._with_fallback[name]

    def take(self, rows: Ints) -> Elements:
        def taken(name: ColumnName) -> TextColumn:
            return self.own(name).take(rows)

        return Elements(self.countries.take(rows), self.supplied, {name: partial(taken, name) for name in self._own})

    @staticmethod
    def concat(parts: Sequence[Elements]) -> Elements:
        if len(parts) == 1:
            return parts[0]

        def joined(name: ColumnName) -> TextColumn:
            return TextColumn.concat([part.own(name) for part in parts])

        supplied: dict[Element, tuple[str, ...]] = {}
        for part in parts:
            for element, groups in part.supplied.items():
                supplied[element] = tuple(dict.fromkeys(supplied.get(element, ()) + groups))
        columns = {name: partial(joined, name) for part in parts for name in part._own}
        return Elements(TextColumn.concat([part.countries for part in parts]), supplied, columns)
