"""Records that standardise alike are copies of one form, and are keyed and compared once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.arrays import Hashes, Ints, run_lengths, starts_run
from samewise.columns import TextColumn
from samewise.hashing import combine, salt
from samewise.matching.blocking import hash_order
from samewise.progress import Progress
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

_FOLLOW_FROM_OTHERS = {Element.FULL_NAME, Element.GENDER, Element.EMAIL_LOCAL, Element.EMAIL_DOMAIN}


@dataclass(frozen=True, eq=False)
class Forms:
    """For each record: a stable hash of its standardised content, and the lowest row that has the same."""

    fingerprints: Hashes
    first_copy: Ints

    @staticmethod
    def of(fingerprints: Hashes) -> Forms:
        order = hash_order(fingerprints)
        starts = np.flatnonzero(starts_run(fingerprints.take(order)))
        first_copy = np.empty(len(order), np.int32)
        first_copy[order] = order.take(starts).repeat(run_lengths(starts, len(order)))
        return Forms(fingerprints, first_copy)

    @property
    def rows(self) -> Ints:
        """The first copy of each form."""
        return np.flatnonzero(self.first_copy == np.arange(len(self.first_copy)))

    @property
    def later_copies(self) -> Ints:
        return np.flatnonzero(self.first_copy != np.arange(len(self.first_copy)))


def fingerprints(elements: Elements, progress: Progress, *, with_hash: bool = False) -> Hashes:
    """The Hash element tells apart records that are otherwise alike, so it counts only for settings that read it."""
    left_out = _FOLLOW_FROM_OTHERS if with_hash else _FOLLOW_FROM_OTHERS | {Element.HASH}
    columns = {"": elements.countries}
    for element, groups in elements.supplied.items():
        for group in groups if element not in left_out else ():
            if not (column := elements.column(element, group=group)).is_blank:
                columns[f"{element} {group}"] = column

    def salted(named: tuple[str, TextColumn]) -> Hashes:
        hashes = combine(salt(named[0]), named[1].hashes)
        hashes[0] = 0
        return hashes

    total = np.zeros(len(elements), np.uint64)
    salted_values = progress.map(salted, list(columns.items()), threads=len(elements) > 10_000)
    for column, hashes in zip(columns.values(), salted_values, strict=True):
        total += hashes.take(column.codes)
    return total
