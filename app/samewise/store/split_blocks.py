"""The parts of a store's split blocks. They are not stored, but worked out from the records."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Hashes, Ints, distinct
from samewise.core.hashing import combine
from samewise.matching.blocking.splitting import Parts, split, split_hashes
from samewise.standardise.elements import Elements
from samewise.store.block_index import BlockEntries, slots_of
from samewise.store.compiled_rulesets import CompiledRulesets
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, runs_of, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction


class Resplit(NamedTuple):
    """What a change did to split blocks.

    `groups` include one end of every pair that the change added or took away. `more_pairs` says,
    for each slot, by how much its number of pairs grew.
    """

    groups: Ints
    more_pairs: dict[int, int]


class SplitBlocks:
    """Splits the clustering ruleset's oversized blocks during one change to a store.

    `load` takes stored groups of copies, and returns standardised records and each group's row.
    """

    def __init__(
        self,
        transaction: Transaction,
        compiled: CompiledRulesets,
        load: Callable[[Ints], tuple[Elements, Ints]],
    ) -> None:
        self._transaction = transaction
        self._compiled = compiled
        self._load = load
        # Most changes meet no split block, so remembered records are hashed only when one does.
        self._unhashed_records: list[tuple[Elements, Ints]] = []
        # Side by side, the matrices of hashes have a column for each of the hashed groups.
        self._hashed_groups: Ints = np.empty(0, np.int64)
        self._hashes: list[Hashes] = []

    def remember(self, elements: Elements, groups: Ints) -> None:
        """Keep records that may leave the store, with the group of each."""
        self._unhashed_records.append((elements, groups))

    def resplit(self, before: Rows, blocks: Ints) -> Resplit:
        """Compare the parts of some blocks with those that their earlier rows of keys gave."""
        after = self._transaction.find(schema.KEYS, blocks)
        self._ensure_hashed(union(before["item"], after["item"]))

        groups: list[Ints] = [np.empty(0, np.int64)]
        more_pairs = {}
        for slot in distinct(slots_of(blocks)).tolist():
            old = self._parts(before, slot)
            new = self._parts(after, slot)
            groups += [_differently_placed(old, new), _differently_placed(new, old)]
            more_pairs[slot] = self._count_pairs(after, slot) - self._count_pairs(before, slot)
        return Resplit(union(*groups), more_pairs)

    def pairs(self, entries: BlockEntries) -> Ints:
        """Return the pairs that split blocks propose for the groups that own these entries.

        The result has a column for each pair: the owner, the other group and the slot.
        """
        no_pairs = np.empty((3, 0), np.int64)
        if not len(entries.blocks):
            return no_pairs

        rows = self._in_oversized_blocks(self._transaction.find(schema.KEYS, entries.blocks))
        self._ensure_hashed(distinct(rows["item"]))

        pairs = [no_pairs]
        for slot in distinct(slots_of(rows["key"])).tolist():
            parts = self._parts(rows, slot)
            owners, partners = parts.partners(is_in(parts.members, entries.owners))
            pairs.append(np.stack([owners, partners, np.full(len(owners), slot)]))
        return np.hstack(pairs)

    def _in_oversized_blocks(self, rows: Rows) -> Rows:
        """Return those of these rows of keys whose blocks have to be split."""
        keys = schema.PAIR.numbers(rows, "key")
        blocks = distinct(keys)
        slots = slots_of(blocks)
        _, sizes = runs_of(keys, blocks)
        is_split = (sizes > self._compiled.limits[slots]) & self._compiled.splits[slots]
        return rows[is_in(keys, blocks[is_split])]

    def _count_pairs(self, rows: Rows, slot: int) -> int:
        return self._parts(self._in_oversized_blocks(rows), slot).count_pairs()

    def _parts(self, rows: Rows, slot: int) -> Parts:
        """Split the blocks of one slot among these rows of keys. Their groups must be hashed."""
        rows = rows[slots_of(rows["key"]) == slot]
        blocks = schema.PAIR.numbers(rows, "key").view(np.uint64)
        groups = schema.PAIR.numbers(rows, "item")

        # The hashed groups are in no order, so they are searched through the order that sorts them.
        order = np.argsort(self._hashed_groups)
        columns = order.take(self._hashed_groups.searchsorted(groups, sorter=order))
        hashes = np.hstack(self._hashes).take(columns, axis=1)

        limit = int(self._compiled.limits[slot])
        return split(blocks, groups, groups.view(np.uint64), hashes, limit)

    def _ensure_hashed(self, groups: Ints) -> None:
        """Work out the hashes that these groups are split by, unless they are known."""
        if not len(groups):
            return

        while self._unhashed_records:
            elements, remembered_groups = self._unhashed_records.pop()
            self._hash(remembered_groups, elements, np.arange(len(remembered_groups)))

        unknown = groups[~is_in(groups, self._hashed_groups)]
        if len(unknown):
            elements, rows = self._load(unknown)
            self._hash(unknown, elements, rows)

    def _hash(self, groups: Ints, elements: Elements, rows: Ints) -> None:
        self._hashed_groups = np.append(self._hashed_groups, groups)
        self._hashes.append(split_hashes(elements, self._compiled.judge.compared, rows))


def _differently_placed(parts: Parts, others: Parts) -> Ints:
    """Return the members that are in a part, or are a hub of one, here but not in the others."""
    return parts.members[~is_in(_hash_memberships(parts), _hash_memberships(others))]


def _hash_memberships(parts: Parts) -> Hashes:
    """Return a hash of each member together with its part and whether it is a hub there."""
    hashes = combine(parts.labels, parts.members.view(np.uint64))
    return combine(hashes, parts.is_hub.astype(np.uint64))
