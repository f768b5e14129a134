"""The index of blocks, and the pairs that it proposes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, run_lengths, spread, starts_run
from samewise.core.errors import TooLargeError
from samewise.matching.blocking.blocks import MOST_PAIRS, sorted_hashes
from samewise.store.storage import schema
from samewise.store.storage.arrays import runs_of
from samewise.store.storage.transaction import Transaction

_PAIRS_A_BATCH = 400_000
_SIGN = np.uint64(1 << 63)


class BlockEntries(NamedTuple):
    """Record or form `owners[i]` is in the block `blocks[i]`."""

    owners: Ints
    blocks: Ints

    def take(self, places: Ints | Bools) -> BlockEntries:
        return BlockEntries(self.owners[places], self.blocks[places])


class CandidatePairs:
    """The stored forms that share a block with some entries' owners, where the block is within its slot's limit.

    `forms` are those forms, ascending, and `overfull` the owners that are in a larger block.
    """

    def __init__(self, transaction: Transaction, entries: BlockEntries, limits: Ints) -> None:
        order, blocks = _sorted(entries.blocks)
        owners, fresh = entries.owners.take(order), np.flatnonzero(starts_run(blocks))
        entrants, blocks = run_lengths(fresh, len(blocks)), blocks.take(fresh)
        stored = transaction.find(schema.KEYS, blocks)
        starts, sizes = runs_of(schema.PAIR.numbers(stored, "key"), blocks)
        slots = slots_of(blocks)
        within = sizes <= limits[slots]
        self.overfull = distinct(owners[~within.repeat(entrants)])
        usable = np.flatnonzero(within & (sizes > 0))

        used = spread(starts[usable], sizes[usable])
        order, forms = _sorted(stored["item"][used])
        is_new = starts_run(forms)
        self.forms, self._form_places = forms[is_new], np.zeros(len(stored), np.int32)
        self._form_places[used.take(order)] = is_new.cumsum(dtype=np.int32) - 1

        packed = owners.take(spread(fresh[usable], entrants[usable])).astype(np.int64) << 32
        packed |= usable.repeat(entrants[usable])
        packed.sort()
        usable = packed.astype(np.int32)
        self._owners, self._starts = packed >> 32, starts.take(usable)
        self._sizes, self._slots = sizes.take(usable), slots.astype(np.uint8).take(usable)
        if (total := self._sizes.sum()) > MOST_PAIRS:
            raise TooLargeError(
                f"That would compare {total:,} pairs, and the limit is {MOST_PAIRS:,}. Split the file."
            )

    def batches(self) -> list[Ints]:
        """Work for `pairs`; at least one batch. No owner is in two."""
        cuts = np.flatnonzero(np.diff(self._sizes.cumsum() // _PAIRS_A_BATCH))
        return np.split(
            np.arange(len(self._owners)),
            distinct(np.searchsorted(self._owners, self._owners[cuts])),
        )

    def pairs(self, batch: Ints) -> tuple[Ints, Ints, Ints]:
        """Each pair once: the owner, which must be a row; the place in `forms`; and the first slot to propose it."""
        sizes = self._sizes[batch]
        packed = self._form_places.take(spread(self._starts[batch], sizes)).astype(np.int64) << 8
        packed |= (self._owners[batch] << 36 | self._slots[batch]).repeat(sizes)
        packed.sort()
        packed = packed[starts_run(packed >> 8)]
        return packed >> 36, packed >> 8 & (1 << 28) - 1, packed & 255


def _sorted(hashes: Ints) -> tuple[Ints, Ints]:
    """`sorted_hashes` for those of a store, which are signed."""
    order, ordered = sorted_hashes(hashes.view(np.uint64) ^ _SIGN)
    ordered ^= _SIGN
    return order, ordered.view(np.int64)


def block_ids(slot: int, hashes: Hashes) -> Ints:
    """The slot in the top byte and the hash below it, so that blocks sort by slot and then by hash."""
    return (hashes >> np.uint64(8)).view(np.int64) + (slot - 128 << 56)


def slots_of(blocks: Ints) -> Ints:
    return (blocks >> 56) + 128
