"""The keys table, which is an inverted index from blocks to groups of copies.

A block's ID holds its slot in the top byte and the top 56 bits of its hash below that. So blocks
sort by slot, and then by hash.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, run_lengths, spread, starts_run
from samewise.core.errors import TooLargeError
from samewise.core.hash_sorting import sorted_hashes
from samewise.matching.blocking.blocks import MOST_PAIRS
from samewise.store.storage import schema
from samewise.store.storage.arrays import runs_of
from samewise.store.storage.transaction import Transaction

_PAIRS_A_BATCH = 400_000

_SLOT_BITS = 8
_SLOT_MASK = (1 << _SLOT_BITS) - 1
_HASH_BITS = 64 - _SLOT_BITS
# A block's ID is signed, so its top byte holds the slot less this.
_SLOT_OFFSET = 128
_SIGN_BIT = np.uint64(1 << 63)

# Sorting one array of integers is much faster than sorting by several arrays. So an entry is
# packed as (owner, block), and a pair as (owner, group, slot), from the high bits to the low.
_BLOCK_BITS = 32
_GROUP_BITS = 28
_GROUP_MASK = (1 << _GROUP_BITS) - 1
_OWNER_SHIFT = _GROUP_BITS + _SLOT_BITS


def block_ids(slot: int, hashes: Hashes) -> Ints:
    """Return the IDs of the blocks that have these hashes under one slot's key."""
    shortened_hashes = (hashes >> np.uint64(_SLOT_BITS)).view(np.int64)
    return shortened_hashes + ((slot - _SLOT_OFFSET) << _HASH_BITS)


def slots_of(blocks: Ints) -> Ints:
    """Return the slot of each of these block IDs."""
    return (blocks >> _HASH_BITS) + _SLOT_OFFSET


class BlockEntries(NamedTuple):
    """Says that the row or group `owners[i]` is in the block `blocks[i]`."""

    owners: Ints
    blocks: Ints

    def take(self, selection: Ints | Bools) -> BlockEntries:
        """Return the entries that some indices, or a mask, pick."""
        return BlockEntries(self.owners[selection], self.blocks[selection])


class CandidatePairs:
    """Pairs the owners of some entries, which must be rows, with the stored groups in their blocks.

    `limits` has the largest block that is used, for each slot. `groups` are all the stored groups
    in the pairs, in ascending order. `overfull` are the owners that are in a larger block, and
    `overfull_slots` has the slot of each such block.

    There can be very many pairs, so they are made only when `pairs` is asked for a batch of them.
    """

    def __init__(self, transaction: Transaction, entries: BlockEntries, limits: Ints) -> None:
        # Sort the entries by block.
        order, sorted_blocks = _sort_signed_hashes(entries.blocks)
        owners = entries.owners.take(order)
        owner_starts = np.flatnonzero(starts_run(sorted_blocks))
        owner_counts = run_lengths(owner_starts, len(sorted_blocks))
        blocks = sorted_blocks.take(owner_starts)

        # The stored members of each block are one run of the rows that are found.
        stored = transaction.find(schema.KEYS, blocks)
        starts, sizes = runs_of(schema.PAIR.numbers(stored, "key"), blocks)
        slots = slots_of(blocks)
        within_limit = sizes <= limits[slots]
        self.overfull = distinct(owners[~within_limit.repeat(owner_counts)])
        self.overfull_slots = slots[~within_limit]

        usable = np.flatnonzero(within_limit & (sizes > 0))
        usable_rows = spread(starts[usable], sizes[usable])
        self.groups, self._group_index_of_row = _number_groups(stored["item"], usable_rows)

        # Keep the entries of the usable blocks, by owner, each with its block's run and slot.
        usable_entries = spread(owner_starts[usable], owner_counts[usable])
        self._owners, block_of_entry = _sort_by_owner(
            owners.take(usable_entries), usable.repeat(owner_counts[usable])
        )
        self._starts = starts.take(block_of_entry)
        self._sizes = sizes.take(block_of_entry)
        self._slots = slots.astype(np.uint8).take(block_of_entry)

        total = self._sizes.sum()
        if total > MOST_PAIRS:
            raise TooLargeError(
                f"That would compare {total:,} pairs, and the limit is {MOST_PAIRS:,}. "
                "Split the file."
            )

    def batches(self) -> list[Ints]:
        """Divide the work into one or more batches for `pairs`. No owner is in two of them."""
        batch_of_entry = self._sizes.cumsum() // _PAIRS_A_BATCH
        last_entries = np.flatnonzero(np.diff(batch_of_entry))
        # Each cut moves back to the first entry of its owner.
        cuts = distinct(np.searchsorted(self._owners, self._owners[last_entries]))
        return np.split(np.arange(len(self._owners)), cuts)

    def pairs(self, batch: Ints) -> tuple[Ints, Ints, Ints]:
        """Return each pair of a batch once, as three arrays.

        They hold the owner, the index in `groups`, and the first slot that proposes the pair.
        """
        sizes = self._sizes[batch]
        stored_rows = spread(self._starts[batch], sizes)
        owners_and_slots = (self._owners[batch] << _OWNER_SHIFT) | self._slots[batch]
        packed = self._group_index_of_row.take(stored_rows).astype(np.int64) << _SLOT_BITS
        packed |= owners_and_slots.repeat(sizes)

        # Sorting brings the repeats of a pair together, with the lowest slot first.
        packed.sort()
        packed = packed[starts_run(packed >> _SLOT_BITS)]

        owners = packed >> _OWNER_SHIFT
        group_indices = (packed >> _SLOT_BITS) & _GROUP_MASK
        slots = packed & _SLOT_MASK
        return owners, group_indices, slots


def _number_groups(group_of_row: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Return the distinct groups of some rows in order, and the index among them for every row.

    This is `np.unique` with `return_inverse`, but faster. The other rows get the index 0.
    """
    order, sorted_groups = _sort_signed_hashes(group_of_row[rows])
    is_first = starts_run(sorted_groups)
    group_index_of_row = np.zeros(len(group_of_row), np.int32)
    group_index_of_row[rows.take(order)] = is_first.cumsum(dtype=np.int32) - 1
    return sorted_groups[is_first], group_index_of_row


def _sort_by_owner(owners: Ints, block_indices: Ints) -> tuple[Ints, Ints]:
    """Return both arrays, sorted together by owner and then by block."""
    packed = owners.astype(np.int64) << _BLOCK_BITS
    packed |= block_indices
    packed.sort()
    # Casting to 32 bits keeps the low half.
    return packed >> _BLOCK_BITS, packed.astype(np.int32)


def _sort_signed_hashes(hashes: Ints) -> tuple[Ints, Ints]:
    """Return the order that sorts a store's hashes, which are signed, and the sorted hashes."""
    # With the sign bit flipped, unsigned order is the same as signed order.
    order, ordered = sorted_hashes(hashes.view(np.uint64) ^ _SIGN_BIT)
    ordered ^= _SIGN_BIT
    return order, ordered.view(np.int64)
