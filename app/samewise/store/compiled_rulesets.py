"""A store's rulesets, compiled for its columns, with one list of all their blocking keys."""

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
    """The rulesets of a store, with the clustering one first, and a judge for each.

    `keys` are the blocking keys of them all, and a key's index there is called its slot. The keys
    of the first ruleset have the first slots, in their own order. `slots` lists each ruleset's
    slots. For each slot, `limits` has the largest block that is compared whole, and `splits` says
    whether a larger one is split rather than skipped.
    """

    def __init__(self, rulesets: Sequence[StoreRuleset], supplied: Supplied) -> None:
        self.rulesets = check_and_order(rulesets)
        self.supplied = supplied
        self.clustering = self.rulesets[0].clustering
        self.judges = [ruleset.settings.judge(supplied) for ruleset in self.rulesets]
        self.judge = self.judges[0]
        self.reads_hash = any(judge.reads_hash for judge in self.judges)

        self.keys = self._all_keys()
        self.slots = [self._slots_of_keys(judge.keys) for judge in self.judges]
        self.limits = np.array([key.max_block_size for key in self.keys], np.int64)

        # Only clustering splits blocks. A search compares its query with the whole block.
        self.splits = np.zeros(len(self.keys), bool)
        if self.clustering:
            for slot, key in enumerate(self.judge.keys):
                self.splits[slot] = key.split_large_blocks

    def _all_keys(self) -> tuple[Key, ...]:
        """Return the keys of the first ruleset, followed by each other key once."""
        keys = list(self.judge.keys)
        for judge in self.judges[1:]:
            for key in judge.keys:
                if key not in keys:
                    keys.append(key)

        if len(keys) > MOST_KEYS:
            raise TooLargeError(
                f"The rulesets have {len(keys)} blocking keys, and the limit is {MOST_KEYS}."
            )
        return tuple(keys)

    def _slots_of_keys(self, keys: Iterable[Key]) -> list[int]:
        return sorted({self.keys.index(key) for key in keys})

    def index_of(self, name: str) -> int:
        """Return the index of the ruleset that has this name in any case."""
        for index, ruleset in enumerate(self.rulesets):
            if ruleset.name.casefold() == name.casefold():
                return index

        names = ", ".join(ruleset.name for ruleset in self.rulesets)
        raise NotFoundError(f'The store has no ruleset "{name}". It has: {names}.')

    def copy_groups(self, elements: Elements, progress: Progress | None = None) -> CopyGroups:
        """Group standardised records into the copies that none of the rulesets can tell apart."""
        return CopyGroups.of(
            fingerprints(elements, progress or Progress(), with_hash=self.reads_hash)
        )

    def entries(self, elements: Elements, rows: Ints, slots: Iterable[int]) -> BlockEntries:
        """Return the blocks that these ascending rows are in, slot by slot.

        A row may be listed twice for one block.
        """
        keyer = Keyer(elements)
        # The empty arrays give the result its types even if there are no slots.
        owners = [rows[:0]]
        blocks = [np.empty(0, np.int64)]
        for slot in slots:
            keyed_rows, hashes = keyer.hashes(self.keys[slot], rows)
            owners.append(keyed_rows)
            blocks.append(block_ids(slot, hashes))
        return BlockEntries(np.concatenate(owners), np.concatenate(blocks))


def check_and_order(rulesets: Sequence[StoreRuleset]) -> tuple[StoreRuleset, ...]:
    """Return the rulesets with the clustering one first, if they can be those of one store."""
    if not rulesets:
        raise SamewiseError("A store needs at least one ruleset.")

    clustering = [ruleset for ruleset in rulesets if ruleset.clustering]
    search_only = [ruleset for ruleset in rulesets if not ruleset.clustering]
    if len(clustering) > 1:
        raise SamewiseError("Only one ruleset of a store can cluster. Make the others search-only.")

    names = [ruleset.name.casefold() for ruleset in rulesets]
    for ruleset in reversed(rulesets):
        if names.count(ruleset.name.casefold()) > 1:
            raise SamewiseError(f'Two rulesets are named "{ruleset.name}". Rename one.')
    return (*clustering, *search_only)
