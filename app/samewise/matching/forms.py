"""Records that standardise alike are copies of one form, and are keyed and compared once."""

from __future__ import annotations

from dataclasses import dataclass
from threading import Lock

import numpy as np

from samewise.arrays import Hashes, Ints, run_lengths, starts_run
from samewise.columns import TextColumn
from samewise.hashing import combine, salt
from samewise.matching.blocking import sorted_hashes
from samewise.progress import Progress, chunks
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

_ROWS_AT_ONCE = 1 << 16
_FOLLOW_FROM_OTHERS = {Element.FULL_NAME, Element.GENDER, Element.EMAIL_LOCAL, Element.EMAIL_DOMAIN}


@dataclass(frozen=True, eq=False)
class Forms:
    """For each record: a stable hash of its standardised content, and the lowest row that has the same."""

    fingerprints: Hashes
    first_copy: Ints

    @staticmethod
    def of(fingerprints: Hashes) -> Forms:
        order, ordered = sorted_hashes(fingerprints)
        starts = np.flatnonzero(starts_run(ordered))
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
    named = [(element, group) for element, groups in elements.supplied.items() for group in groups]
    total = _salted("", elements.countries).take(elements.countries.codes)
    lock = Lock()

    def add(name: tuple[Element, str]) -> None:
        if name[0] not in left_out and not (column := elements.column(name[0], group=name[1])).is_blank:
            hashes = _salted(" ".join(name), column)
            for some in chunks(len(total), _ROWS_AT_ONCE):
                taken = hashes.take(column.codes[some])
                with lock:
                    total[some] += taken

    progress.map(add, named, threads=len(elements) > 10_000)
    return total


def _salted(label: str, column: TextColumn) -> Hashes:
    """A blank adds nothing, so that a blank column equals an absent one."""
    hashes = combine(salt(label), column.hashes)
    hashes[0] = 0
    return hashes
