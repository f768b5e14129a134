"""A store's rulesets, fitted to its columns. Each of their keys has a slot, which leads its entries in the store."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import NotFoundError, SamewiseError, TooLargeError
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import MOST_KEYS
from samewise.matching.blocking.keying import Keyer
from samewise.matching.copies import CopyGroups, fingerprints
from samewise.rules.keys.model import Key
from samewise.standardise.elements import Elements, Supplied
from samewise.store.block_index import BlockEntries, block_ids
from samewise.store.results import StoreRuleset


class CompiledRulesets:
    """The clustering ruleset comes first. The keys of the first have the first slots, in their order."""

    def __init__(self, rulesets: Sequence[StoreRuleset], supplied: Supplied) -> None:
        self.rulesets = in_order(rulesets)
        self.supplied = supplied
        self.clustering = self.rulesets[0].clustering
        self.judges = [ruleset.settings.judge(supplied) for ruleset in self.rulesets]
        self.judge = self.judges[0]
        others = dict.fromkeys(
            key for judge in self.judges for key in judge.keys if key not in self.judge.keys
        )
        self.keys: tuple[Key, ...] = (*self.judge.keys, *others)
        if len(self.keys) > MOST_KEYS:
            raise TooLargeError(
                f"The rulesets have {len(self.keys)} blocking keys, and the limit is {MOST_KEYS}."
            )
        self.slots = [sorted({self.keys.index(key) for key in judge.keys}) for judge in self.judges]
        self.reads_hash = any(judge.reads_hash for judge in self.judges)
        self.limits = np.array([key.max_block_size for key in self.keys], np.int64)
        # Only clustering splits blocks. A search compares its query with the whole block.
        self.splits = np.zeros(len(self.keys), bool)
        if self.clustering:
            self.splits[: len(self.judge.keys)] = [
                key.split_large_blocks for key in self.judge.keys
            ]

    def index_of(self, name: str) -> int:
        names = [ruleset.name for ruleset in self.rulesets]
        if (
            place := next(
                (i for i, known in enumerate(names) if known.casefold() == name.casefold()), None
            )
        ) is None:
            raise NotFoundError(f'The store has no ruleset "{name}". It has: {", ".join(names)}.')
        return place

    def forms(self, elements: Elements, progress: Progress | None = None) -> CopyGroups:
        return CopyGroups.of(
            fingerprints(elements, progress or Progress(), with_hash=self.reads_hash)
        )

    def entries(self, elements: Elements, rows: Ints, slots: Iterable[int]) -> BlockEntries:
        """Of the given ascending rows, slot by slot. A row may be in one block twice."""
        keyer = Keyer(elements)
        owners, blocks = [rows[:0]], [np.empty(0, np.int64)]
        for slot in slots:
            keyed, hashes = keyer.hashes(self.keys[slot], rows)
            owners.append(keyed)
            blocks.append(block_ids(slot, hashes))
        return BlockEntries(np.concatenate(owners), np.concatenate(blocks))


def in_order(rulesets: Sequence[StoreRuleset]) -> tuple[StoreRuleset, ...]:
    if not rulesets:
        raise SamewiseError("A store needs at least one ruleset.")
    if sum(ruleset.clustering for ruleset in rulesets) > 1:
        raise SamewiseError("Only one ruleset of a store can cluster. Make the others search-only.")
    names = [ruleset.name.casefold() for ruleset in rulesets]
    if repeated := [
        ruleset.name for ruleset in rulesets if names.count(ruleset.name.casefold()) > 1
    ]:
        raise SamewiseError(f'Two rulesets are named "{repeated[-1]}". Rename one.')
    return tuple(sorted(rulesets, key=lambda ruleset: not ruleset.clustering))
