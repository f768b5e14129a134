"""Making the pairs of records that blocks propose for comparison.

A pair is packed into one integer: from the highest bits down, its left row, its right row and the
index of the key that proposed it. One sort then brings together all the proposals of a pair.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints, spread, starts_run
from samewise.matching.blocking.splitting import Parts

_KEY_BITS = 8
_ROW_BITS = 27
_LEFT_SHIFT = _ROW_BITS + _KEY_BITS
_KEY_MASK = (1 << _KEY_BITS) - 1
_ROW_MASK = (1 << _ROW_BITS) - 1

MOST_RECORDS = _ROW_MASK


class CandidatePairs(NamedTuple):
    """Distinct pairs of rows, each with its lower row on the left.

    `key` is the index of the first key that proposed a pair. `only_key` says that no other did.
    """

    left: Ints
    right: Ints
    key: Ints
    only_key: Bools

    @staticmethod
    def unpack(packed: Ints) -> CandidatePairs:
        """Return the distinct pairs among packed pairs, which are sorted in place."""
        packed.sort()
        is_first_proposal = starts_run(packed >> _KEY_BITS)
        first = packed[is_first_proposal]
        # Moved back by one, the mask marks the last proposal of each pair.
        only_key = first == packed[np.roll(is_first_proposal, -1)]
        right = (first >> _KEY_BITS) & _ROW_MASK
        return CandidatePairs(first >> _LEFT_SHIFT, right, first & _KEY_MASK, only_key)


class PairIndex(NamedTuple):
    """An index of one key's blocks, which gives the pairs for any range of left rows.

    `members` lists the rows of the blocks, block by block. The other arrays have an entry for each
    row that is on the left in a block, in row order. The partners of `left_rows[i]` are the
    `partner_counts[i]` members that come after `members[partners_after[i]]`.
    """

    members: Ints
    left_rows: Ints
    partners_after: Ints
    partner_counts: Ints

    @staticmethod
    def of_blocks(members: Ints, sizes: Ints) -> PairIndex:
        """Pair each member of blocks of these sizes with the later members of its block."""
        later_members = later_in_run(sizes)

        # Put each row in the bits above its position, so that a plain sort orders both by row.
        packed = np.flatnonzero(later_members)
        packed |= members.take(packed).astype(np.int64) << 32
        packed.sort()
        positions = packed.astype(np.int32)
        left_rows = (packed >> 32).astype(np.int32)
        return PairIndex(members, left_rows, positions, later_members.take(positions))

    @staticmethod
    def of_parts(parts: Parts) -> PairIndex:
        """Pair each hub with the later rows of its part, and each other row with the later hubs."""
        size = len(parts.members)
        positions = np.arange(size)
        counts = later_in_run(parts.sizes)

        # The hubs are listed again after all the rows, so that a part's hubs stand together.
        members = np.concatenate([parts.members, parts.members[parts.is_hub]])
        hubs_so_far = parts.is_hub.cumsum()
        later_hubs = hubs_so_far.take(positions + counts) - hubs_so_far
        positions = np.where(parts.is_hub, positions, size + hubs_so_far - 1)
        counts = np.where(parts.is_hub, counts, later_hubs)

        order = np.argsort(parts.members, kind="stable")
        left_rows = parts.members.take(order)
        return PairIndex(members, left_rows, positions.take(order), counts.take(order))

    def pairs_before(self, rows: Ints) -> Ints:
        """Return, for each given row, the number of pairs whose left row is lower."""
        running_total = np.append(0, self.partner_counts.cumsum())
        return running_total[np.searchsorted(self.left_rows, rows)]

    def packed_pairs(self, batch: range, key_index: int) -> Ints:
        """Return the packed pairs whose left row is in the batch."""
        # With bounds of another type, numpy would convert all the rows before it searched them.
        bounds = np.array([batch.start, batch.stop], np.int32)
        start, stop = np.searchsorted(self.left_rows, bounds)
        counts = self.partner_counts[start:stop]

        first_partners = self.partners_after[start:stop] + 1
        packed = self.members.take(spread(first_partners, counts)).astype(np.int64)
        packed <<= _KEY_BITS
        left_and_key = (self.left_rows[start:stop].astype(np.int64) << _LEFT_SHIFT) | key_index
        packed |= left_and_key.repeat(counts)
        return packed


def later_in_run(sizes: Ints) -> Ints:
    """Return, for each member of runs of these sizes, how many follow it in its run.

    Sizes [3, 2] give [2, 1, 0, 1, 0].
    """
    # Count up to 0 in each run, then change the sign.
    return (-spread(1 - sizes, sizes)).astype(np.int32)
