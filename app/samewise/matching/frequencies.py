"""How many records held each value when the frequencies were learned."""

from __future__ import annotations

from io import BytesIO
from typing import NamedTuple

import numpy as np

from samewise.arrays import Hashes, Ints, find
from samewise.columns import share_values
from samewise.matching.blocking import hash_order
from samewise.matching.memo import Memo
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier

# These repeat other elements, and would cost more to count than all the rest.
_SAVED_ONLY_IF_USED = {Element.HASH, Element.FULL_NAME, Element.EMAIL_LOCAL}


class Counts(NamedTuple):
    """The values that several records hold, by ascending hash, and how many records have any value."""

    hashes: Hashes
    records: Ints
    populated: int

    def of(self, hashes: Hashes) -> Ints:
        """A value that was not seen counts as held by one record."""
        if not len(self.hashes):
            return np.ones(len(hashes), np.int32)
        places, found = find(self.hashes, hashes)
        return np.where(found, self.records[places], 1)


_NOTHING = Counts(np.empty(0, np.uint64), np.empty(0, np.int32), 0)


class Frequencies:
    """Counts an element when first asked, until it is saved; after that it is fixed."""

    def __init__(self, elements: Elements | None = None) -> None:
        self._elements = elements
        self._tables: dict[tuple[Element, Modifier], Counts] = {}
        self._counted: Memo[tuple[Element, Modifier], Counts] = Memo(self._count)

    def counts(self, element: Element, modifier: Modifier) -> Counts:
        """Over all groups. Saved frequencies that lack the modifier answer with the standard spelling's."""
        if self._elements is not None:
            self._tables[element, modifier] = self._counted[element, modifier]
        standard = self._tables.get((element, Modifier.STANDARD_SPELLING), _NOTHING)
        return self._tables.get((element, modifier), standard)

    def forgetting(self, erased: Elements) -> Frequencies:
        """Saved frequencies, less the given records."""
        left, gone = Frequencies(), Frequencies(erased)
        for name, table in self._tables.items():
            theirs, held = gone._held(name)
            places, found = find(table.hashes, theirs)
            records = table.records.copy()
            records[places[found]] -= held[found]
            several = records > 1
            left._tables[name] = Counts(table.hashes[several], records[several], max(0, table.populated - held.sum()))
        return left

    def to_bytes(self) -> bytes:
        """What has been used, and the standard spelling of each element for rules that come later."""
        for element in self._elements.supplied if self._elements is not None else ():
            if element not in _SAVED_ONLY_IF_USED:
                self.counts(element, Modifier.STANDARD_SPELLING)
        arrays = {
            f"{element} {modifier} {field}": np.asarray(value)
            for (element, modifier), table in self._tables.items()
            if table.populated
            for field, value in table._asdict().items()
        }
        np.savez(saved := BytesIO(), allow_pickle=False, **arrays)
        return saved.getvalue()

    @staticmethod
    def from_bytes(saved: bytes) -> Frequencies:
        frequencies = Frequencies()
        with np.load(BytesIO(saved)) as arrays:
            for element, modifier in {tuple(name.split()[:2]) for name in arrays}:
                hashes, records, populated = (arrays[f"{element} {modifier} {field}"] for field in Counts._fields)
                frequencies._tables[Element(element), Modifier(modifier)] = Counts(hashes, records, int(populated))
        return frequencies

    def _held(self, name: tuple[Element, Modifier]) -> tuple[Hashes, Ints]:
        assert self._elements is not None
        groups = self._elements.supplied.get(name[0]) or ("",)
        columns = share_values([self._elements.column(*name, group) for group in groups])
        if columns[0].is_blank:
            return _NOTHING.hashes, _NOTHING.records
        held = np.add.reduce([np.bincount(column.codes, minlength=len(column.values)) for column in columns])
        return columns[0].hashes[1:], held[1:].astype(np.int32)

    def _count(self, name: tuple[Element, Modifier]) -> Counts:
        hashes, held = self._held(name)
        several = np.flatnonzero(held > 1)
        several = several[hash_order(hashes[several])]
        return Counts(hashes[several], held[several], int(held.sum()))
