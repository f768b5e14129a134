"""Groups of copies: records that are equal once standardised, and are keyed and compared once."""

from __future__ import annotations

from dataclasses import dataclass
from threading import Lock

import numpy as np

from samewise.core.arrays import Hashes, Ints
from samewise.core.columns import TextColumn
from samewise.core.hash_sorting import first_occurrences
from samewise.core.hashing import combine, salt
from samewise.core.progress import Progress, chunks
from samewise.matching.fields import DERIVED_ELEMENTS, Field
from samewise.standardise.elements import ColumnName, Elements
from samewise.standardise.vocabulary import Element, Modifier

_ROWS_AT_ONCE = 1 << 16
_ROWS_WORTH_THREADS = 10_000


@dataclass(frozen=True, eq=False)
class CopyGroups:
    """The groups of copies among some records. Each array has an entry for each record.

    A fingerprint is a stable hash of a record's standardised content. `first_copy` is the lowest
    row with the same fingerprint, so a record without copies is its own first copy.
    """

    fingerprints: Hashes
    first_copy: Ints

    @staticmethod
    def of(fingerprints: Hashes) -> CopyGroups:
        """Group the records that have equal fingerprints."""
        return CopyGroups(fingerprints, first_occurrences(fingerprints))

    @property
    def rows(self) -> Ints:
        """The first row of each group, in ascending order."""
        return np.flatnonzero(self.first_copy == np.arange(len(self.first_copy)))

    @property
    def later_copies(self) -> Ints:
        """The rows that are copies of an earlier row, in ascending order."""
        return np.flatnonzero(self.first_copy != np.arange(len(self.first_copy)))


def fingerprints(elements: Elements, progress: Progress, *, with_hash: bool = False) -> Hashes:
    """Return a stable hash of each record's country and standardised content.

    The Hash element tells apart records that are otherwise equal, so it is left out unless
    `with_hash` says that the settings read it.
    """
    fields: list[Field] = []
    for element, groups in elements.supplied.items():
        if element not in DERIVED_ELEMENTS and (with_hash or element is not Element.HASH):
            fields += [(element, group) for group in groups]

    # The hashes of the fields are added up, so the order in which threads finish does not matter.
    total = _hash_values("", elements.countries).take(elements.countries.codes)
    lock = Lock()

    def add_field(field: Field) -> None:
        element, group = field
        label = " ".join(field)
        unencoded = elements.unencoded(ColumnName(element, group=group))
        if unencoded:
            add_rows(label, unencoded.row_hashes())
        else:
            add_column(label, elements.column(element, group=group))
        for position, column in enumerate(elements.further(element, Modifier.DEFAULT, group), 1):
            add_column(f"{label} {position}", column)

    def add_rows(label: str, text_hashes: Hashes) -> None:
        for chunk in chunks(len(total), _ROWS_AT_ONCE):
            row_hashes = combine(salt(label), text_hashes[chunk])
            row_hashes[text_hashes[chunk] == 0] = 0
            with lock:
                total[chunk] += row_hashes

    def add_column(label: str, column: TextColumn) -> None:
        if column.is_blank:
            return
        value_hashes = _hash_values(label, column)
        for chunk in chunks(len(total), _ROWS_AT_ONCE):
            row_hashes = value_hashes.take(column.codes[chunk])
            with lock:
                total[chunk] += row_hashes

    progress.map(add_field, fields, threads=len(elements) > _ROWS_WORTH_THREADS)
    return total


def _hash_values(label: str, column: TextColumn) -> Hashes:
    """Return a hash of the label with each distinct value of the column."""
    hashes = combine(salt(label), column.hashes)
    # The blank value adds nothing to a fingerprint, so that a blank column equals an absent one.
    hashes[0] = 0
    return hashes
