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

    `forms` include an end of every pair that it added or took away. `more_pairs` is by slot.
    """

    forms: Ints
    more_pairs: dict[int, int]


class SplitBlocks:
    """Splits the clustering ruleset's oversized blocks during one change to a store.

    `load` returns standardised records, and the row of each stored form that is asked for.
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
        self._records: list[tuple[Elements, Ints]] = []
        self._forms: Ints = np.empty(0, np.int64)
        self._hashes: list[Hashes] = []

    def remember(self, elements: Elements, forms: Ints) -> None:
        """Keep records that may leave the store, with the form of each."""
        self._records.append((elements, forms))

    def resplit(self, before: Rows, blocks: Ints) -> Resplit:
        """Compare the parts of some blocks with those that their earlier rows of keys gave."""
        after = self._transaction.find(schema.KEYS, blocks)
        self._learn(union(before["item"], after["item"]))

        forms = [blocks[:0]]
        more_pairs = {}
        for slot in distinct(slots_of(blocks)).tolist():
            old = self._parts(before, slot)
            new = self._parts(after, slot)
            forms += [_differently_placed(old, new), _differently_placed(new, old)]
            more_pairs[slot] = self._count_pairs(after, slot) - self._count_pairs(before, slot)
        return Resplit(union(*forms), more_pairs)

    def pairs(self, entries: BlockEntries) -> Ints:
        """Return the pairs that split blocks propose for the forms that own these entries.

        The result has a column for each pair: the owner, the other form and the slot.
        """
        pairs = [np.empty((3, 0), np.int64)]
        if not len(entries.blocks):
            return pairs[0]
        rows = self._transaction.find(schema.KEYS, entries.blocks)
        rows = rows[is_in(rows["key"], self._oversized(rows))]
        self._learn(distinct(rows["item"]))

        for slot in distinct(slots_of(rows["key"])).tolist():
            parts = self._parts(rows, slot)
            left, right = parts.partners(is_in(parts.members, entries.owners))
            pairs.append(np.stack([left, right, np.full(len(left), slot)]))
        return np.hstack(pairs)

    def _oversized(self, rows: Rows) -> Ints:
        """Return the blocks among these rows of keys that have to be split."""
        keys = schema.PAIR.numbers(rows, "key")
        blocks = distinct(keys)
        slots = slots_of(blocks)
        sizes = runs_of(keys, blocks)[1]
        return blocks[(sizes > self._compiled.limits[slots]) & self._compiled.splits[slots]]

    def _count_pairs(self, rows: Rows, slot: int) -> int:
        return self._parts(rows[is_in(rows["key"], self._oversized(rows))], slot).count_pairs()

    def _parts(self, rows: Rows, slot: int) -> Parts:
        rows = rows[slots_of(rows["key"]) == slot]
        blocks = np.ascontiguousarray(rows["key"]).view(np.uint64)
        forms = np.ascontiguousarray(rows["item"])
        order = np.argsort(self._forms)
        places = order.take(self._forms.searchsorted(forms, sorter=order))
        hashes = np.hstack(self._hashes).take(places, axis=1)
        return split(blocks, forms, forms.view(np.uint64), hashes, int(self._compiled.limits[slot]))

    def _learn(self, forms: Ints) -> None:
        """Work out the hashes that these forms are split by, unless they are known."""
        if not len(forms):
            return
        while self._records:
            elements, own_forms = self._records.pop()
            self._add(own_forms, elements, np.arange(len(own_forms)))
        unknown = forms[~is_in(forms, self._forms)]
        if len(unknown):
            self._add(unknown, *self._load(unknown))

    def _add(self, forms: Ints, elements: Elements, rows: Ints) -> None:
        self._forms = np.append(self._forms, forms)
        self._hashes.append(split_hashes(elements, self._compiled.judge.compared, rows))


def _differently_placed(parts: Parts, others: Parts) -> Ints:
    """Return the members that are in a part, or are a hub of one, here but not in the others."""
    return parts.members[~is_in(_placings(parts), _placings(others))]


def _placings(parts: Parts) -> Hashes:
    return combine(
        combine(parts.labels, parts.members.view(np.uint64)), parts.is_hub.astype(np.uint64)
    )
