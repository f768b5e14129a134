"""What a blocking key costs: the sizes of its blocks, and the number of pairs that it proposes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.rules.keys.model import Key

LARGEST_BLOCKS_KEPT = 20


@dataclass(frozen=True)
class BlockSizes:
    """The number of a key's blocks, and summary statistics of how many records they hold."""

    blocks: int
    minimum: int
    maximum: int
    mean: float
    median: float
    standard_deviation: float

    @staticmethod
    def of(sizes: Ints, counts: Ints) -> BlockSizes:
        """Summarise a histogram in which `counts[i]` blocks have `sizes[i]`. The sizes ascend."""
        blocks = int(counts.sum())
        if not blocks:
            return BlockSizes(0, 0, 0, 0, 0, 0)

        mean = float(np.average(sizes, weights=counts))
        variance = np.average((sizes - mean) ** 2, weights=counts)
        # The running count tells which bars of the histogram hold the one or two middle blocks.
        middle_blocks = [(blocks - 1) // 2, blocks // 2]
        middle_sizes = sizes[np.searchsorted(counts.cumsum(), middle_blocks, "right")]
        return BlockSizes(
            blocks=blocks,
            minimum=int(sizes[0]),
            maximum=int(sizes[-1]),
            mean=mean,
            median=float(middle_sizes.mean()),
            standard_deviation=float(np.sqrt(variance)),
        )


@dataclass(frozen=True, eq=False)
class KeyStatistics:
    """The figures for one blocking key. A group of copies counts as one record throughout.

    Before any splitting, `counts[i]` blocks hold `sizes[i]` records each. `without_key` counts the
    records that are in no block, and `largest` has the rows of the largest blocks.
    `matches_only_here` counts the matches that no other key proposed, and `split_pairs` the pairs
    that split blocks propose.
    """

    key: Key
    sizes: Ints
    counts: Ints
    without_key: int = 0
    largest: tuple[Ints, ...] = ()
    matches_only_here: int = 0
    split_pairs: int = 0

    @property
    def _within_limit(self) -> Bools:
        return self.sizes <= self.key.max_block_size

    @property
    def oversized_blocks(self) -> int:
        """The number of blocks over the limit, whether they were split or skipped."""
        if self.key.for_rare_values:
            return 0
        return int(self.counts[~self._within_limit].sum())

    @property
    def skipped_blocks(self) -> int:
        """The number of blocks in which nothing was compared."""
        return 0 if self.key.split_large_blocks else self.oversized_blocks

    @property
    def pairs(self) -> int:
        """The number of pairs that the key proposes, counted once for each block."""
        sizes = self.sizes.astype(np.int64)
        pairs_by_size = sizes * (sizes - 1) // 2 * self.counts
        return int(pairs_by_size[self._within_limit].sum()) + self.split_pairs

    @property
    def excluding_skipped(self) -> BlockSizes:
        """The sizes of the blocks that are within the key's limit."""
        return BlockSizes.of(self.sizes[self._within_limit], self.counts[self._within_limit])

    @property
    def including_skipped(self) -> BlockSizes:
        """The sizes of all the blocks."""
        return BlockSizes.of(self.sizes, self.counts)


def measure_blocks(
    key: Key, members: Ints, starts: Ints, sizes: Ints, *, singletons: int, without_key: int
) -> KeyStatistics:
    """Return the statistics of a key's blocks.

    `members` lists the rows of the blocks with several records, block by block, and `starts` and
    `sizes` say where each block lies in it. `singletons` counts the blocks with one record.
    """
    histogram = np.bincount(sizes, minlength=2)
    histogram[1] = singletons
    present_sizes = np.flatnonzero(histogram)

    largest = []
    for block in _largest_blocks(sizes, histogram):
        # A slice would keep the whole array in memory, so it is copied.
        largest.append(members[starts[block] : starts[block] + sizes[block]].copy())
    return KeyStatistics(key, present_sizes, histogram[present_sizes], without_key, tuple(largest))


def _largest_blocks(sizes: Ints, histogram: Ints) -> Ints:
    """Return the indices of the few largest blocks, the largest first."""
    # The histogram tells how large these must be, which saves sorting all the blocks.
    blocks_of_at_least = histogram[::-1].cumsum()[::-1]
    least_size = max(2, int(np.count_nonzero(blocks_of_at_least >= LARGEST_BLOCKS_KEPT)) - 1)
    candidates = np.flatnonzero(sizes >= least_size)
    order = np.argsort(-sizes[candidates], kind="stable")
    return candidates[order[:LARGEST_BLOCKS_KEPT]]
