"""Blocks of records that share a key, the pairs that they propose, and what each key costs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Hashes, Ints, run_lengths, spread, starts_run
from samewise.errors import TooLargeError
from samewise.hashing import mix
from samewise.matching.keying import Keyer
from samewise.matching.splitting import Parts, Splitter
from samewise.progress import Progress
from samewise.rules.keys import Key
from samewise.standardise.elements import Elements

MOST_PAIRS = 1_000_000_000
MOST_KEYS = 255
LARGEST_BLOCKS_KEPT = 20
_PAIRS_A_BATCH = 800_000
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
    """Records that standardise alike count once throughout. `counts[i]` blocks have the size `sizes[i]`.

    The sizes are those before any splitting. `split_pairs` are the pairs that split blocks propose.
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
        return int(self.counts[~self._within_limit].sum())

    @property
    def skipped_blocks(self) -> int:
        """The number of blocks in which nothing was compared."""
        return 0 if self.key.split_large_blocks else self.oversized_blocks

    @property
    def pairs(self) -> int:
        sizes = self.sizes.astype(np.int64)
        return int((sizes * (sizes - 1) // 2 * self.counts)[self._within_limit].sum()) + self.split_pairs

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
        order, hashes = sorted_hashes(hashes)
        rows = rows.take(order)
        fresh = starts_run(hashes) | starts_run(rows)
        return Blocks(rows, hashes) if fresh.all() else Blocks(rows[fresh], hashes[fresh])


class CandidatePairs(NamedTuple):
    """Distinct pairs of rows, the lower on the left; the first key to propose each, and whether no other did."""

    left: Ints
    right: Ints
    key: Ints
    only_key: Bools


def hash_order(hashes: Hashes) -> Ints:
    return sorted_hashes(hashes)[0]


def sorted_hashes(hashes: Hashes) -> tuple[Ints, Hashes]:
    """A stable argsort and its result. Sorting the high bits with the place below them is several times as fast."""
    places = np.uint64((1 << len(hashes).bit_length()) - 1)
    packed = hashes & ~places
    packed |= np.arange(len(hashes), dtype=np.uint32)
    packed.sort()
    packed &= places
    order = packed.view(np.int64)
    ordered = hashes.take(order)
    if (ordered[1:] < ordered[:-1]).any():
        mended = np.argsort(ordered, kind="stable")
        moved = np.flatnonzero(mended != np.arange(len(mended), dtype=np.int32))
        order[moved], ordered[moved] = order[mended[moved]], ordered[mended[moved]]
    return order, ordered


class Blocking:
    """The blocks of all keys. Pairs are made a batch at a time, so memory does not follow their number.

    With no `splitter`, as when the blocks only serve searches, no oversized block proposes pairs.
    """

    def __init__(
        self,
        elements: Elements,
        keys: Sequence[Key],
        rows: Ints,
        progress: Progress,
        splitter: Splitter | None = None,
        *,
        keep_blocks: bool = False,
    ) -> None:
        if len(keys) > MOST_KEYS:
            raise TooLargeError(f"There are {len(keys)} blocking keys, and the limit is {MOST_KEYS}.")
        if len(elements) >> _ROW_BITS:
            raise TooLargeError(f"One job can hold at most {(1 << _ROW_BITS) - 1:,} records.")
        keyer, rows = Keyer(elements), rows.astype(np.int32)
        self.has_key = np.zeros(len(elements), bool)

        def block(key: Key) -> tuple[KeyStatistics, list[_Members], Blocks | None]:
            keyed, hashes = keyer.hashes(key, rows)
            self.has_key[keyed] = True
            without_key = len(rows) - int(np.count_nonzero(starts_run(keyed)))
            progress.check()
            keyed, hashes = Blocks.sort(keyed, hashes)
            blocks = Blocks(keyed.astype(np.int64), hashes) if keep_blocks else None
            first = starts_run(hashes)
            del hashes
            # Most blocks hold one record, and are only counted.
            shared = np.flatnonzero(~(first & np.roll(first, -1)))
            starts = np.flatnonzero(first.take(shared))
            sizes, alone, keyed = run_lengths(starts, len(shared)), len(keyed) - len(shared), keyed.take(shared)
            useful = sizes <= key.max_block_size
            members = [_Members.of(keyed[useful.repeat(sizes)], sizes[useful])]
            statistics = _statistics(key, keyed, starts, sizes, alone, without_key)
            if splitter and key.split_large_blocks and not useful.all():
                labels = mix(starts[~useful].astype(np.uint64)).repeat(sizes[~useful])
                parts = splitter.split(labels, keyed[~useful.repeat(sizes)], key.max_block_size)
                members.append(_Members.of_parts(parts))
                statistics = replace(statistics, split_pairs=parts.count_pairs())
            return statistics, members, blocks

        blocked = progress.map(block, keys, threads=len(rows) > 10_000)
        self.statistics = tuple(statistics for statistics, _, _ in blocked)
        self.blocks = [blocks for _, _, blocks in blocked if blocks]
        self._members: list[tuple[int, _Members]] = []
        for place, (_, own_members, _) in enumerate(blocked):
            self._members += [(place, members) for members in own_members]

    def batches(self) -> list[range]:
        """Work for `pairs`, as ranges of the lower row. Refuses keys that would propose too many."""
        if (total := sum(key.pairs for key in self.statistics)) > MOST_PAIRS:
            worst = max(self.statistics, key=lambda key: key.pairs)
            raise TooLargeError(
                f"The keys would propose {total:,} pairs, and the limit is {MOST_PAIRS:,}. The key "
                f'"{worst.key.description}" alone proposes {worst.pairs:,}: add a part to it or lower its maxBlockSize.'
            )
        if not total:
            return []
        edges = np.unique(np.linspace(0, len(self.has_key), 50 * (total // _PAIRS_A_BATCH) + 2).astype(np.int32))
        before = np.add.reduce([members.pairs_before(edges) for _, members in self._members])
        cuts = edges[starts_run(before // _PAIRS_A_BATCH)]
        return [range(*ends) for ends in pairwise([*cuts.tolist(), len(self.has_key)]) if ends[0] < ends[1]]

    def pairs(self, batch: range) -> CandidatePairs:
        packed = np.concatenate([members.packed_pairs(batch, key) for key, members in self._members])
        packed.sort()
        starts = starts_run(packed >> _KEY_BITS)
        first = packed[starts]
        only_key = first == packed[np.roll(starts, -1)]
        right = first >> _KEY_BITS & (1 << _ROW_BITS) - 1
        return CandidatePairs(first >> _ROW_BITS + _KEY_BITS, right, first & (1 << _KEY_BITS) - 1, only_key)


class _Members(NamedTuple):
    """The rows of one key's useful blocks, block by block. An anchor is one that has later rows in its block.

    Anchors come in row order, each with its row, the place in `rows` just before those later rows,
    and their number.
    """

    rows: Ints
    anchor_rows: Ints
    anchor_places: Ints
    later: Ints

    @staticmethod
    def of(rows: Ints, sizes: Ints) -> _Members:
        later = later_in_run(sizes)
        packed = np.flatnonzero(later)
        packed |= rows.take(packed).astype(np.int64) << 32
        packed.sort()
        places = packed.astype(np.int32)
        return _Members(rows, (packed >> 32).astype(np.int32), places, later.take(places))

    @staticmethod
    def of_parts(parts: Parts) -> _Members:
        """Pair each hub with the later rows of its part, and each other row with the later hubs."""
        size = len(parts.members)
        places = np.arange(size)
        later = later_in_run(parts.sizes)

        # The hubs are listed again after all the rows, so that a part's hubs stand together.
        rows = np.concatenate([parts.members, parts.members[parts.is_hub]])
        hubs_so_far = parts.is_hub.cumsum()
        later_hubs = hubs_so_far.take(places + later) - hubs_so_far
        places = np.where(parts.is_hub, places, size + hubs_so_far - 1)
        later = np.where(parts.is_hub, later, later_hubs)

        anchors = np.argsort(parts.members, kind="stable")
        return _Members(rows, parts.members.take(anchors), places.take(anchors), later.take(anchors))

    def pairs_before(self, rows: Ints) -> Ints:
        return np.append(0, self.later.cumsum())[np.searchsorted(self.anchor_rows, rows)]

    def packed_pairs(self, batch: range, key: int) -> Ints:
        chosen = slice(*np.searchsorted(self.anchor_rows, np.array([batch.start, batch.stop], np.int32)))
        later = self.later[chosen]
        packed = self.rows.take(spread(self.anchor_places[chosen] + 1, later)).astype(np.int64)
        packed <<= _KEY_BITS
        packed |= (self.anchor_rows[chosen].astype(np.int64) << _ROW_BITS + _KEY_BITS | key).repeat(later)
        return packed


def later_in_run(sizes: Ints) -> Ints:
    """For each member of runs of these sizes, how many follow it in its run."""
    return (-spread(1 - sizes, sizes)).astype(np.int32)


def _statistics(key: Key, rows: Ints, starts: Ints, sizes: Ints, alone: int, without_key: int) -> KeyStatistics:
    histogram = np.bincount(sizes, minlength=2)
    histogram[1] = alone
    present = np.flatnonzero(histogram)
    at_least = histogram[::-1].cumsum()[::-1]
    smallest_kept = max(2, int((at_least >= LARGEST_BLOCKS_KEPT).sum()) - 1)
    large = np.flatnonzero(sizes >= smallest_kept)
    large = large[np.argsort(-sizes[large], kind="stable")[:LARGEST_BLOCKS_KEPT]]
    largest = tuple(rows[starts[block] : starts[block] + sizes[block]].copy() for block in large)
    return KeyStatistics(key, present, histogram[present], without_key, largest)
