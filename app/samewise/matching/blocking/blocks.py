"""Blocking: records that share a key's value form a block, and only they are compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Hashes, Ints, run_lengths, starts_run
from samewise.core.errors import TooLargeError
from samewise.core.hash_sorting import hash_order, sorted_hashes
from samewise.core.hashing import mix
from samewise.core.progress import Progress
from samewise.matching.blocking.candidate_pairs import MOST_RECORDS, CandidatePairs, PairIndex
from samewise.matching.blocking.key_statistics import BlockSizes, KeyStatistics, measure_blocks
from samewise.matching.blocking.keying import Keyer
from samewise.matching.blocking.splitting import BlockSplitter
from samewise.rules.keys.model import Key
from samewise.standardise.elements import Elements

__all__ = ["BlockSizes", "KeyStatistics", "hash_order", "sorted_hashes"]

MOST_PAIRS = 1_000_000_000
MOST_KEYS = 255
_PAIRS_PER_BATCH = 800_000
# Batches can end only at certain rows. With more of those, their sizes are more even.
_POSSIBLE_ENDS_PER_BATCH = 50
_ROWS_WORTH_THREADS = 10_000


class Blocks(NamedTuple):
    """The blocks of one key, as distinct entries of a row and a hash, ordered by hash and row."""

    rows: Ints
    hashes: Hashes

    @staticmethod
    def sort(rows: Ints, hashes: Hashes) -> Blocks:
        """Sort entries into blocks, and drop repeated entries. The rows must ascend."""
        order, hashes = sorted_hashes(hashes)
        rows = rows.take(order)
        is_new = starts_run(hashes) | starts_run(rows)
        if is_new.all():
            return Blocks(rows, hashes)
        return Blocks(rows[is_new], hashes[is_new])


class _BlockedKey(NamedTuple):
    """What is kept of one key's blocks."""

    statistics: KeyStatistics
    indexes: list[PairIndex]
    blocks: Blocks | None


class Blocking:
    """The blocks that some keys make of the given rows, and the pairs that those blocks propose.

    Pairs are made a batch at a time, so memory does not grow with their number. Without a
    `splitter`, as when the blocks only serve searches, no oversized block proposes pairs.

    `has_key` says for each record whether any key has a value for it. `statistics` has an item for
    each key, as does `blocks` if `keep_blocks` is set.
    """

    def __init__(
        self,
        elements: Elements,
        keys: Sequence[Key],
        rows: Ints,
        progress: Progress,
        splitter: BlockSplitter | None = None,
        *,
        keep_blocks: bool = False,
    ) -> None:
        if len(keys) > MOST_KEYS:
            raise TooLargeError(
                f"There are {len(keys)} blocking keys, and the limit is {MOST_KEYS}."
            )
        if len(elements) > MOST_RECORDS:
            raise TooLargeError(f"One job can hold at most {MOST_RECORDS:,} records.")

        self.has_key = np.zeros(len(elements), bool)
        keyer = Keyer(elements)
        rows = rows.astype(np.int32)
        blocked_keys = progress.map(
            lambda key: self._block(key, keyer, rows, splitter, keep_blocks, progress),
            keys,
            threads=len(rows) > _ROWS_WORTH_THREADS,
        )

        self.statistics = tuple(blocked.statistics for blocked in blocked_keys)
        self.blocks = [blocked.blocks for blocked in blocked_keys if blocked.blocks]
        self._indexes: list[tuple[int, PairIndex]] = []
        for key_index, blocked in enumerate(blocked_keys):
            self._indexes += [(key_index, index) for index in blocked.indexes]

    def batches(self) -> list[range]:
        """Divide the pairs into batches of about equal size, and return each as its left rows.

        Raise TooLargeError if the keys would propose too many pairs.
        """
        total = sum(statistics.pairs for statistics in self.statistics)
        if total > MOST_PAIRS:
            worst = max(self.statistics, key=lambda statistics: statistics.pairs)
            raise TooLargeError(
                f"The keys would propose {total:,} pairs, and the limit is {MOST_PAIRS:,}. "
                f'The key "{worst.key.description}" alone proposes {worst.pairs:,}: '
                "add a part to it or lower its maxBlockSize."
            )
        if not total:
            return []

        # Count the pairs before evenly spaced rows, and start a batch wherever that count has
        # passed another multiple of the batch size.
        size = len(self.has_key)
        edge_count = _POSSIBLE_ENDS_PER_BATCH * (total // _PAIRS_PER_BATCH) + 2
        edges = np.unique(np.linspace(0, size, edge_count).astype(np.int32))
        pairs_before = np.add.reduce([index.pairs_before(edges) for _, index in self._indexes])
        starts = edges[starts_run(pairs_before // _PAIRS_PER_BATCH)].tolist()
        return [range(start, stop) for start, stop in pairwise([*starts, size]) if start < stop]

    def pairs(self, batch: range) -> CandidatePairs:
        """Return the distinct pairs whose left row is in the batch."""
        packed = np.concatenate([index.packed_pairs(batch, key) for key, index in self._indexes])
        return CandidatePairs.unpack(packed)

    def _block(
        self,
        key: Key,
        keyer: Keyer,
        rows: Ints,
        splitter: BlockSplitter | None,
        keep_blocks: bool,
        progress: Progress,
    ) -> _BlockedKey:
        """Make the blocks of one key. Names are reused here so that large arrays are freed."""
        members, hashes = keyer.hashes(key, rows)
        self.has_key[members] = True
        without_key = len(rows) - int(np.count_nonzero(starts_run(members)))
        progress.check()

        members, hashes = Blocks.sort(members, hashes)
        blocks = Blocks(members.astype(np.int64), hashes) if keep_blocks else None
        starts_block = starts_run(hashes)
        del hashes

        # Most blocks hold one record, and are only counted. Such an entry starts a block, and so
        # does the entry after it.
        in_company = np.flatnonzero(~(starts_block & np.roll(starts_block, -1)))
        singletons = len(members) - len(in_company)
        starts = np.flatnonzero(starts_block.take(in_company))
        sizes = run_lengths(starts, len(in_company))
        members = members.take(in_company)

        fits = sizes <= key.max_block_size
        indexes = [PairIndex.of_blocks(members[fits.repeat(sizes)], sizes[fits])]
        statistics = measure_blocks(
            key, members, starts, sizes, singletons=singletons, without_key=without_key
        )

        if splitter and key.split_large_blocks and not fits.all():
            # Any hash that tells the blocks apart will do as a label.
            labels = mix(starts[~fits].astype(np.uint64)).repeat(sizes[~fits])
            parts = splitter.split(labels, members[~fits.repeat(sizes)], key.max_block_size)
            indexes.append(PairIndex.of_parts(parts))
            statistics = replace(statistics, split_pairs=parts.count_pairs())
        return _BlockedKey(statistics, indexes, blocks)
