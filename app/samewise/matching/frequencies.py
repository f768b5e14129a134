"""How many records held each value when the frequencies were learned."""

from __future__ import annotations

from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from samewise.arrays import Hashes, Ints, find
from samewise.columns import share_values
from samewise.matching.blocking import hash_order, sorted_hashes
from samewise.matching.floods import surplus_rows
from samewise.matching.forms import fingerprints
from samewise.matching.memo import Memo
from samewise.progress import Progress
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier

_CAPPED = "capped "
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
        # In order, each search starts near where the last one ended.
        order, ordered = sorted_hashes(hashes)
        places, found = find(self.hashes, ordered)
        held = np.ones(len(hashes), np.int32)
        held[order[found]] = self.records[places[found]]
        return held


_NOTHING = Counts(np.empty(0, np.uint64), np.empty(0, np.int32), 0)


class _Counted(NamedTuple):
    element: Element
    modifier: Modifier
    capped: bool = False


class Frequencies:
    """Counts an element when first asked, until it is saved; after that it is fixed."""

    def __init__(self, elements: Elements | None = None) -> None:
        self._elements = elements
        self._tables: dict[_Counted, Counts] = {}
        self._counted: Memo[_Counted, Counts] = Memo(self._count)
        self._surplus: Memo[None, Ints] = Memo(self._surplus_copies)

    def counts(self, element: Element, modifier: Modifier, *, capped: bool = False) -> Counts:
        """Over all groups. Saved frequencies that lack the modifier answer with the standard spelling's.

        If `capped`, only the first few records of a flood count, so that it cannot look like a crowd.
        """
        name = _Counted(element, modifier, capped)
        if self._elements is not None:
            name = name._replace(capped=capped and len(self._surplus[None]) > 0)
            self._tables[name] = self._counted[name]
        choices = name, _Counted(element, modifier), _Counted(element, Modifier.STANDARD_SPELLING)
        return next((self._tables[choice] for choice in choices if choice in self._tables), _NOTHING)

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
        arrays: dict[str, Any] = {
            f"{name.element} {name.modifier} {_CAPPED * name.capped}{field}": np.asarray(value)
            for name, table in self._tables.items()
            if table.populated
            for field, value in table._asdict().items()
        }
        np.savez(saved := BytesIO(), allow_pickle=False, **arrays)
        return saved.getvalue()

    @staticmethod
    def from_bytes(saved: bytes) -> Frequencies:
        frequencies = Frequencies()
        with np.load(BytesIO(saved)) as arrays:
            for label in {name.rpartition(" ")[0] for name in arrays}:
                element, modifier, *capped = label.split()
                hashes, records, populated = (arrays[f"{label} {field}"] for field in Counts._fields)
                name = _Counted(Element(element), Modifier(modifier), bool(capped))
                frequencies._tables[name] = Counts(hashes, records, int(populated))
        return frequencies

    def _surplus_copies(self, _: None) -> Ints:
        assert self._elements is not None
        rows = np.arange(len(self._elements), dtype=np.int32)
        return surplus_rows(self._elements, fingerprints(self._elements, Progress()), rows)

    def _held(self, name: _Counted) -> tuple[Hashes, Ints]:
        assert self._elements is not None
        groups = self._elements.supplied.get(name.element) or ("",)
        columns = share_values([self._elements.column(name.element, name.modifier, group) for group in groups])
        if columns[0].is_blank:
            return _NOTHING.hashes, _NOTHING.records
        counted = [np.delete(column.codes, self._surplus[None]) if name.capped else column.codes for column in columns]
        held = np.add.reduce([np.bincount(codes, minlength=len(columns[0].values)) for codes in counted])
        return columns[0].hashes[1:], held[1:].astype(np.int32)

    def _count(self, name: _Counted) -> Counts:
        hashes, held = self._held(name)
        several = np.flatnonzero(held > 1)
        several = several[hash_order(hashes[several])]
        return Counts(hashes[several], held[several], int(held.sum()))
