"""Blocks of records that share a key, the pairs that they propose, and what each key costs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Hashes, Ints, run_lengths, spread, starts_run
from samewise.errors import TooLargeError
from samewise.matching.keying import Keyer
from samewise.progress import Progress
from samewise.rules.keys import Key
from samewise.standardise.elements import Elements

MOST_PAIRS = 1_000_000_000
MOST_KEYS = 255
LARGEST_BLOCKS_KEPT = 20
_PAIRS_A_BATCH = 400_000
_KEY_BITS, _ROW_BITS = 8, 27


@dataclass(frozen=True)
class BlockSizes:
    blocks: int
    minimum: int
    maximum: int
    mean: float
    median: float
    standard_deviation: float

    @staticmethod
    def of(sizes: Ints, counts: Ints) -> BlockSizes:
        """Of `counts[i]` blocks of `sizes[i]` records each, the sizes ascending."""
        if not (blocks := int(counts.sum())):
            return BlockSizes(0, 0, 0, 0, 0, 0)
        mean = float(np.average(sizes, weights=counts))
        middle = sizes[np.searchsorted(counts.cumsum(), [(blocks - 1) // 2, blocks // 2], "right")]
        deviation = float(np.sqrt(np.average((sizes - mean) ** 2, weights=counts)))
        return BlockSizes(blocks, int(sizes[0]), int(sizes[-1]), mean, float(middle.mean()), deviation)


@dataclass(frozen=True, eq=False)
class KeyStatistics:
    """Records that standardise alike count once throughout. `counts[i]` blocks have the size `sizes[i]`."""

    key: Key
    sizes: Ints
    counts: Ints
    without_key: int = 0
    largest: tuple[Ints, ...] = ()
    matches_only_here: int = 0

    @property
    def _within_limit(self) -> Bools:
        return self.sizes <= self.key.max_block_size

    @property
    def skipped_blocks(self) -> int:
        return int(self.counts[~self._within_limit].sum())

    @property
    def pairs(self) -> int:
        sizes = self.sizes.astype(np.int64)
        return int((sizes * (sizes - 1) // 2 * self.counts)[self._within_limit].sum())

    @property
    def excluding_skipped(self) -> BlockSizes:
        return BlockSizes.of(self.sizes[self._within_limit], self.counts[self._within_limit])

    @property
    def including_skipped(self) -> BlockSizes:
        return BlockSizes.of(self.sizes, self.counts)


class Blocks(NamedTuple):
    """One key's entries, ordered by hash and then row, each once."""

    rows: Ints
    hashes: Hashes

    @staticmethod
    def sort(rows: Ints, hashes: Hashes) -> Blocks:
        """The rows must ascend."""
        order = hash_order(hashes)
        rows, hashes = rows.take(order), hashes.take(order)
        fresh = starts_run(hashes) | starts_run(rows)
        return Blocks(rows, hashes) if fresh.all() else Blocks(rows[fresh], hashes[fresh])


class CandidatePairs(NamedTuple):
    """Distinct pairs of rows, the lower on the left; the first key to propose each, and whether no other did."""

    left: Ints
    right: Ints
    key: Ints
    only_key: Bools


def hash_order(hashes: Hashes) -> Ints:
    """A stable argsort. Sorting the high bits with the place packed below them is several times as fast."""
    places = np.uint64((1 << len(hashes).bit_length()) - 1)
    packed = hashes & ~places
    packed |= np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    packed &= places
    order = packed.view(np.int64)
    ordered = hashes.take(order)
    return order.take(np.argsort(ordered, kind="stable")) if (ordered[1:] < ordered[:-1]).any() else order


class Blocking:
    """The blocks of all keys. Pairs are made a batch at a time, so memory does not follow their number."""

    def __init__(
        self, elements: Elements, keys: Sequence[Key], rows: Ints, progress: Progress, *, keep_blocks: bool = False
    ) -> None:
        if len(keys) > MOST_KEYS:
            raise TooLargeError(f"There are {len(keys)} blocking keys, and the limit is {MOST_KEYS}.")
        if len(elements) >> _ROW_BITS:
            raise TooLargeError(f"One job can hold at most {(1 << _ROW_BITS) - 1:,} records.")
        keyer = Keyer(elements)
        self.has_key = np.zeros(len(elements), bool)

        def block(key: Key) -> tuple[KeyStatistics, Ints, Ints, Blocks | None]:
            keyed, hashes = keyer.hashes(key, rows)
            self.has_key[keyed] = True
            blocks = Blocks.sort(keyed, hashes)
            starts = np.flatnonzero(starts_run(blocks.hashes))
            sizes = run_lengths(starts, len(blocks.rows))
            statistics = _statistics(key, blocks.rows, starts, sizes, len(rows) - int(starts_run(keyed).sum()))
            useful = np.flatnonzero((sizes > 1) & (sizes <= key.max_block_size))
            members = blocks.rows.take(spread(starts[useful], sizes[useful])).astype(np.int32)
            return statistics, members, later_in_run(sizes[useful]), blocks if keep_blocks else None

        blocked = progress.map(block, keys, threads=len(rows) > 10_000)
        nothing = [np.empty(0, np.int32)]
        self.statistics = tuple(one[0] for one in blocked)
        self.blocks = [one[3] for one in blocked if one[3]]
        self._members = np.concatenate(nothing + [one[1] for one in blocked])
        self._later = np.concatenate(nothing + [one[2] for one in blocked])
        self._key_of_member = np.arange(len(keys), dtype=np.uint8).repeat([len(one[1]) for one in blocked])

    def batches(self) -> list[Ints]:
        """Work for `pairs`. No pair comes in two batches. Refuses keys that would propose too many."""
        if (total := sum(key.pairs for key in self.statistics)) > MOST_PAIRS:
            worst = max(self.statistics, key=lambda key: key.pairs)
            raise TooLargeError(
                f"The keys would propose {total:,} pairs, and the limit is {MOST_PAIRS:,}. The key "
                f'"{worst.key.description}" alone proposes {worst.pairs:,}: add a part to it or lower its maxBlockSize.'
            )
        packed = np.flatnonzero(self._later)
        packed |= self._members.take(packed).astype(np.int64) << 32
        packed.sort()
        anchors = packed.astype(np.int32)
        cuts = np.searchsorted(self._later.take(anchors).cumsum(), np.arange(_PAIRS_A_BATCH, total, _PAIRS_A_BATCH))
        row_starts = np.searchsorted(packed, packed[cuts] >> 32 << 32)
        return [batch for batch in np.split(anchors, row_starts) if len(batch)]

    def pairs(self, batch: Ints) -> CandidatePairs:
        later = self._later.take(batch)
        left_and_key = self._members.take(batch).astype(np.int64) << _ROW_BITS + _KEY_BITS
        left_and_key |= self._key_of_member.take(batch)
        packed = self._members.take(spread(batch + 1, later)).astype(np.int64) << _KEY_BITS
        packed |= left_and_key.repeat(later)
        packed.sort()
        firsts = np.flatnonzero(starts_run(packed >> _KEY_BITS))
        first = packed.take(firsts)
        only_key = first == packed.take(firsts + run_lengths(firsts, len(packed)) - 1)
        right = first >> _KEY_BITS & (1 << _ROW_BITS) - 1
        return CandidatePairs(first >> _ROW_BITS + _KEY_BITS, right, first & (1 << _KEY_BITS) - 1, only_key)


def later_in_run(sizes: Ints) -> Ints:
    """For each member of runs of these sizes, how many follow it in its run."""
    return (-spread(1 - sizes, sizes)).astype(np.int32)


def _statistics(key: Key, rows: Ints, starts: Ints, sizes: Ints, without_key: int) -> KeyStatistics:
    histogram = np.bincount(sizes)
    present = np.flatnonzero(histogram)
    at_least = histogram[::-1].cumsum()[::-1]
    smallest_kept = max(2, int((at_least >= LARGEST_BLOCKS_KEPT).sum()) - 1)
    large = np.flatnonzero(sizes >= smallest_kept)
    large = large[np.argsort(-sizes[large], kind="stable")[:LARGEST_BLOCKS_KEPT]]
    largest = tuple(rows[starts[block] : starts[block] + sizes[block]].copy() for block in large)
    return KeyStatistics(key, present, histogram[present], without_key, largest)
