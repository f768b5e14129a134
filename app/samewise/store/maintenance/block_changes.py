"""What happens to the blocks of a store when some groups leave them and others enter."""

from __future__ import annotations

from collections import Counter

import numpy as np

from samewise.core.arrays import Ints, starts_run
from samewise.store.block_index import slots_of
from samewise.store.compiled_rulesets import CompiledRulesets
from samewise.store.maintenance.tallies import TallyName
from samewise.store.results import Crossing
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, runs_of, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

_SLOT_BITS = 8


class BlockChanges:
    """The blocks that a change to the table of keys affects. Make this before that change.

    `removed` and `added` are rows of that table, each a block and a group, sorted by group and then
    by block.
    """

    def __init__(
        self, transaction: Transaction, compiled: CompiledRulesets, removed: Rows, added: Rows
    ) -> None:
        self._compiled = compiled
        self._removed = removed
        self._added = added
        self._blocks = union(removed["key"], added["key"])
        self._slots = slots_of(self._blocks)
        self._limits = compiled.limits[self._slots]
        self._rows_before = transaction.find(schema.KEYS, self._blocks)

        keys_before = schema.PAIR.numbers(self._rows_before, "key")
        _, self._sizes_before = runs_of(keys_before, self._blocks)
        self._sizes_after = self._sizes_before - self._count(removed) + self._count(added)

        was_over = self._sizes_before > self._limits
        is_over = self._sizes_after > self._limits
        # The limits of keys that only serve searches have no effect on clusters.
        is_main_key = self._slots < len(compiled.judge.keys)
        self._has_crossed = (was_over != is_over) & is_main_key
        self._is_split = (was_over | is_over) & compiled.splits[self._slots]

    @property
    def crossed_blocks(self) -> Ints:
        """The blocks that go over their limits, or come back within them."""
        return self._blocks[self._has_crossed]

    @property
    def split_blocks(self) -> Ints:
        """The blocks that are compared part by part, before the change or after it."""
        return self._blocks[self._is_split]

    def rows_before(self, blocks: Ints) -> Rows:
        """Return the rows that some of the blocks had in the table of keys."""
        return self._rows_before[is_in(self._rows_before["key"], blocks)]

    def crossings(self) -> tuple[Crossing, ...]:
        """Return a description of each of the `crossed_blocks` that a user should know of."""
        crossings = []
        for index in np.flatnonzero(self._has_crossed):
            key = self._compiled.keys[self._slots[index]]
            # Such a key is meant to leave out the block of a value that has become common.
            if key.for_rare_values:
                continue
            crossing = Crossing(
                key.description,
                key.max_block_size,
                int(self._sizes_before[index]),
                int(self._sizes_after[index]),
                key.split_large_blocks,
            )
            crossings.append(crossing)
        return tuple(crossings)

    def tally_changes(self, more_groups: int) -> dict[TallyName, int]:
        """Return what to add to each tally, given how many more groups the store has."""
        changes = self._blocks_by_size(self._sizes_after)
        changes.subtract(self._blocks_by_size(self._sizes_before))

        # Groups without a key are all the groups, less those that have it.
        keyed_removed = self._groups_by_slot(self._removed)
        keyed_added = self._groups_by_slot(self._added)
        for slot, more_keyed in enumerate((keyed_added - keyed_removed).tolist()):
            changes[slot, schema.WITHOUT_KEY] = more_groups - more_keyed
        return changes

    def _count(self, rows: Rows) -> Ints:
        """Return how many of the rows are in each of the blocks."""
        return np.bincount(self._blocks.searchsorted(rows["key"]), minlength=len(self._blocks))

    def _blocks_by_size(self, sizes: Ints) -> Counter[TallyName]:
        """Count the blocks of each slot and size, leaving out those that are empty."""
        # With the size and the slot in one number, one pass counts the pairs.
        packed = (sizes << _SLOT_BITS | self._slots)[sizes > 0]
        pairs, counts = np.unique(packed, return_counts=True)

        blocks: Counter[TallyName] = Counter()
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            size, slot = divmod(pair, 1 << _SLOT_BITS)
            blocks[slot, size] = count
        return blocks

    def _groups_by_slot(self, rows: Rows) -> Ints:
        """Return how many different groups the rows have in each slot."""
        # A group can be in several blocks of one slot, and those rows stand together.
        slots = slots_of(rows["key"])
        is_first = starts_run(slots) | starts_run(rows["item"])
        return np.bincount(slots[is_first], minlength=len(self._compiled.keys))
