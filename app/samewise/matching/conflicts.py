"""Which records of one connected set meet a @never, as bit masks."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from threading import Lock

import numpy as np

from samewise.arrays import Bools, Hashes, Ints, run_lengths, spread, starts_run
from samewise.errors import TooLargeError
from samewise.hashing import combine, mix
from samewise.matching.blocking import later_in_run, sorted_hashes
from samewise.matching.comparing import Comparer, Pairs, columns_read
from samewise.progress import Progress, chunks
from samewise.rules.plan import Node

MOST_CONFLICT_CHECKS = 2_000_000_000
_PAIRS_A_BATCH = 200_000
_ROWS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Conflicts:
    """Records of one set that the @never rules cannot tell apart are of one kind, and each kind has a bit.

    Two clusters conflict if the bits that one has meet the bits that the other bars. Only the records of sets with a
    conflict are listed.
    """

    has: dict[int, int]
    bars: dict[int, int]


def find_conflicts(comparer: Comparer, never: Node, rows: Ints, sets: Ints, progress: Progress) -> Conflicts:
    """Among the given rows, each of the connected set at its place in `sets`."""
    sets, rows = np.divmod(np.sort(sets.astype(np.int64) << 32 | rows), 1 << 32)
    columns = [column for name in columns_read(never) if not (column := comparer.elements.column(*name)).is_blank]

    def sign(some: slice) -> Hashes:
        codes = (column.codes.take(rows[some]).astype(np.uint64) for column in columns)
        return reduce(combine, codes, mix(sets[some].astype(np.uint64)))

    by_signature, signatures = sorted_hashes(np.concatenate(progress.map(sign, chunks(len(rows) + 1, _ROWS_AT_ONCE))))
    starts = np.flatnonzero(starts_run(signatures))
    first_alike = np.empty(len(rows), np.intp)
    first_alike[by_signature] = by_signature[starts].repeat(run_lengths(starts, len(rows)))
    is_first = first_alike == np.arange(len(rows))
    kind_of_row = (is_first.cumsum() - 1)[first_alike]
    kinds = _Kinds(rows[is_first], sets[is_first], np.bincount(kind_of_row) > 1)
    bits = kinds.barred_bits(comparer, never, progress)

    barring = np.bitwise_or.reduceat(bits, kinds.offsets) != 0 if len(rows) else np.zeros(0, bool)
    listed = np.isin(sets, kinds.sets[barring])
    data = bits.tobytes()
    has, bars = {}, {}
    of_listed = kind_of_row[listed]
    facts = (rows[listed], kinds.bit[of_listed], kinds.offsets[of_listed], kinds.widths[of_listed])
    masks: dict[int, tuple[int, int]] = {}
    for row, bit, offset, width in zip(*(fact.tolist() for fact in facts), strict=True):
        if offset not in masks:
            masks[offset] = 1 << bit, int.from_bytes(data[offset : offset + width], "little")
        has[row], bars[row] = masks[offset]
    return Conflicts(has, bars)


class _Kinds:
    """One row of each kind, set by set, and the place of its mask in a buffer of bytes."""

    def __init__(self, rows: Ints, sets: Ints, repeated: Bools) -> None:
        self.rows, self.sets, self.repeated = rows, sets, repeated
        sizes = run_lengths(np.flatnonzero(starts_run(sets)), len(sets))
        self.bit = spread(np.zeros_like(sizes), sizes)
        self.widths = ((sizes + 7) // 8).repeat(sizes)
        self.offsets = self.widths.cumsum() - self.widths
        self.partners = later_in_run(sizes) + repeated
        if self.partners.sum() > MOST_CONFLICT_CHECKS:
            raise TooLargeError(
                f"The rules chain {sizes.max():,} different records into one set, too many to check against @never. "
                "Make the loosest Match rule stricter."
            )

    def barred_bits(self, comparer: Comparer, never: Node, progress: Progress) -> np.typing.NDArray[np.uint8]:
        bits = np.zeros(self.widths.sum(), np.uint8)

        def judge(kinds: Ints) -> None:
            left = kinds.repeat(self.partners[kinds])
            right = spread(kinds + ~self.repeated[kinds], self.partners[kinds])
            met = Pairs(comparer, self.rows.take(left), self.rows.take(right)).holds(never)
            left, right = left[met], right[met]
            holder, barred = np.append(left, right[left != right]), np.append(right, left[left != right])
            bit = self.bit[barred]
            with lock:
                np.add.at(bits, self.offsets[holder] + (bit >> 3), (1 << (bit & 7)).astype(np.uint8))

        lock = Lock()
        ends = self.partners.cumsum()
        cuts = np.searchsorted(ends, np.arange(_PAIRS_A_BATCH, ends[-1] if len(ends) else 0, _PAIRS_A_BATCH))
        progress.map(judge, np.split(np.arange(len(ends)), cuts))
        return bits
