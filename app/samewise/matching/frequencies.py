"""Term frequencies: how many records hold each value, which tells a rare name from a common one."""

from __future__ import annotations

from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from samewise.core.arrays import Hashes, Ints, find
from samewise.core.columns import share_values
from samewise.core.hash_sorting import hash_order, sorted_hashes
from samewise.core.memo import Memo
from samewise.core.progress import Progress
from samewise.matching.copies import fingerprints
from samewise.matching.floods import surplus_rows
from samewise.matching.tallies import TALLIES, Tally
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier

# These repeat other elements, and would cost more to count than all the rest.
_SAVED_ONLY_IF_USED = {Element.HASH, Element.FULL_NAME, Element.EMAIL_LOCAL}


class Counts(NamedTuple):
    """The frequency table of one element. It lists only the values that several records hold.

    `records[i]` records hold the value with the hash `hashes[i]`, and the hashes ascend.
    `populated` is the number of records that hold any value.
    """

    hashes: Hashes
    records: Ints
    populated: int

    def of(self, hashes: Hashes) -> Ints:
        """Return how many records hold each of these values, or 1 for one that is not listed."""
        if not len(self.hashes):
            return np.ones(len(hashes), np.int32)
        # Sorted values are found faster, since each search ends near where the last one did.
        order, ordered = sorted_hashes(hashes)
        indices, found = find(self.hashes, ordered)
        counts = np.ones(len(hashes), np.int32)
        counts[order[found]] = self.records[indices[found]]
        return counts


_NO_COUNTS = Counts(np.empty(0, np.uint64), np.empty(0, np.int32), 0)


class _TableName(NamedTuple):
    """What a frequency table counts. A capped table counts only a few records of each flood."""

    element: Element
    modifier: Modifier
    capped: bool = False

    @property
    def label(self) -> str:
        """The name under which the table is saved."""
        label = f"{self.element} {self.modifier}"
        return f"{label} capped" if self.capped else label


_Name: TypeAlias = _TableName | Tally


def _parse_label(label: str) -> _Name:
    if label in TALLIES:
        return TALLIES[label]
    element, modifier, *rest = label.split()
    return _TableName(Element(element), Modifier(modifier), capped=bool(rest))


class Frequencies:
    """The frequency tables of a set of records.

    Given the records' elements, it counts each table when that is first asked for. Frequencies
    that were loaded from bytes have no records, and hold only the tables that were saved.
    """

    def __init__(self, elements: Elements | None = None) -> None:
        self._elements = elements
        self._tables: dict[_Name, Counts] = {}
        self._counted: Memo[_Name, Counts] = Memo(self._make_table)
        self._surplus_rows: Memo[None, Ints] = Memo(self._find_surplus_rows)

    def counts(self, element: Element, modifier: Modifier, *, capped: bool = False) -> Counts:
        """Return the frequency table of an element, over all its groups.

        If `capped`, only the first few records of a flood count, so that they cannot make their
        values look common. If the table was not saved, the uncapped one is returned, or else that
        of the standard spelling.
        """
        name = _TableName(element, modifier, capped)
        uncapped = _TableName(element, modifier)
        if self._elements is not None and name not in self._tables:
            if capped and not len(self._surplus_rows[None]):
                name = uncapped
            if name not in self._tables:
                self._tables[name] = self._counted[name]

        for choice in (name, uncapped, _TableName(element, Modifier.STANDARD_SPELLING)):
            if choice in self._tables:
                return self._tables[choice]
        return _NO_COUNTS

    def tally(self, tally: Tally) -> Counts:
        """Return the table of a tally, which is empty if it was not saved."""
        if self._elements is not None and tally not in self._tables:
            self._tables[tally] = self._counted[tally]
        return self._tables.get(tally, _NO_COUNTS)

    def completed_from(self, elements: Elements) -> Frequencies:
        """Return frequencies that have these tables, and count any others from some records."""
        completed = Frequencies(elements)
        completed._tables = dict(self._tables)
        return completed

    def limited_to(self, remaining: Elements) -> Frequencies:
        """Return the tables that are in use, with no count above that of the remaining records.

        So a value that they do not hold leaves every table, whenever its own records went.
        """
        limited = Frequencies()
        recounted = Frequencies(remaining)
        for name, table in self._tables.items():
            present = recounted._make_table(name)
            records = np.minimum(table.records, present.of(table.hashes))
            repeated = records > 1
            populated = min(table.populated, present.populated)
            limited._tables[name] = Counts(table.hashes[repeated], records[repeated], populated)
        return limited

    def to_bytes(self) -> bytes:
        """Return the tables that have been used, in numpy's .npz format.

        The table of each element's standard spelling is added, for rules that are written later.
        """
        if self._elements is not None:
            for element in self._elements.supplied:
                if element not in _SAVED_ONLY_IF_USED:
                    self.counts(element, Modifier.STANDARD_SPELLING)

        arrays: dict[str, Any] = {}
        for name, table in self._tables.items():
            if table.populated:
                for field, value in table._asdict().items():
                    arrays[f"{name.label} {field}"] = np.asarray(value)
        saved = BytesIO()
        np.savez(saved, allow_pickle=False, **arrays)
        return saved.getvalue()

    @staticmethod
    def from_bytes(saved: bytes) -> Frequencies:
        """Load the tables that `to_bytes` saved."""
        frequencies = Frequencies()
        with np.load(BytesIO(saved)) as arrays:
            labels = {array_name.rpartition(" ")[0] for array_name in arrays}
            for label in labels:
                frequencies._tables[_parse_label(label)] = Counts(
                    hashes=arrays[f"{label} hashes"],
                    records=arrays[f"{label} records"],
                    populated=int(arrays[f"{label} populated"]),
                )
        return frequencies

    def _find_surplus_rows(self, _: None) -> Ints:
        """Return the rows that capped tables leave out."""
        assert self._elements is not None
        rows = np.arange(len(self._elements), dtype=np.int32)
        return surplus_rows(self._elements, fingerprints(self._elements, Progress()), rows)

    def _make_table(self, name: _Name) -> Counts:
        hashes, counts = self._count_values(name)
        repeated = np.flatnonzero(counts > 1)
        repeated = repeated[hash_order(hashes[repeated])]
        return Counts(hashes[repeated], counts[repeated], int(counts.sum()))

    def _count_values(self, name: _Name) -> tuple[Hashes, Ints]:
        """Return the hash of each distinct value, and the number of records that hold it."""
        elements = self._elements
        assert elements is not None
        if isinstance(name, Tally):
            return name.counter(elements)

        groups = elements.supplied.get(name.element) or ("",)
        columns = []
        for group in groups:
            columns.append(elements.column(name.element, name.modifier, group))
            columns += elements.further(name.element, name.modifier, group)
        columns = share_values(columns)
        if columns[0].is_blank:
            return _NO_COUNTS.hashes, _NO_COUNTS.records

        counts = np.zeros(len(columns[0].values), np.int32)
        for column in columns:
            codes = column.codes
            if name.capped:
                codes = np.delete(codes, self._surplus_rows[None])
            counts += np.bincount(codes, minlength=len(counts))
        # The first value is the blank.
        return columns[0].hashes[1:], counts[1:]
