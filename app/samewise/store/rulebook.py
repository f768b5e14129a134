"""A store's rulesets, fitted to its columns. Each of their keys has a slot, which leads its entries in the store."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, run_lengths, spread, starts_run
from samewise.core.errors import NotFoundError, SamewiseError, TooLargeError
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import MOST_KEYS, MOST_PAIRS, sorted_hashes
from samewise.matching.blocking.keying import Keyer
from samewise.matching.copies import Forms, fingerprints
from samewise.matching.prepared import reads_hash
from samewise.rules.keys.model import Key
from samewise.standardise.elements import Elements, Supplied
from samewise.store.results import StoreRuleset
from samewise.store.storage import schema
from samewise.store.storage.draft import Draft
from samewise.store.storage.tables import runs_of

_PAIRS_A_BATCH = 400_000
_SIGN = np.uint64(1 << 63)


class Entries(NamedTuple):
    """Record or form `owners[i]` is in the block `blocks[i]`."""

    owners: Ints
    blocks: Ints

    def take(self, places: Ints | Bools) -> Entries:
        return Entries(self.owners[places], self.blocks[places])


class Rulebook:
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
        self.reads_hash = any(map(reads_hash, self.judges))
        self.limits = np.array([key.max_block_size for key in self.keys], np.int64)
        # Only clustering splits blocks. A search compares its query with the whole block.
        self.splits = np.zeros(len(self.keys), bool)
        if self.clustering:
            self.splits[: len(self.judge.keys)] = [
                key.split_large_blocks for key in self.judge.keys
            ]

    def place_of(self, name: str) -> int:
        names = [ruleset.name for ruleset in self.rulesets]
        if (
            place := next(
                (i for i, known in enumerate(names) if known.casefold() == name.casefold()), None
            )
        ) is None:
            raise NotFoundError(f'The store has no ruleset "{name}". It has: {", ".join(names)}.')
        return place

    def forms(self, elements: Elements, progress: Progress | None = None) -> Forms:
        return Forms.of(fingerprints(elements, progress or Progress(), with_hash=self.reads_hash))

    def entries(self, elements: Elements, rows: Ints, slots: Iterable[int]) -> Entries:
        """Of the given ascending rows, slot by slot. A row may be in one block twice."""
        keyer = Keyer(elements)
        owners, blocks = [rows[:0]], [np.empty(0, np.int64)]
        for slot in slots:
            keyed, hashes = keyer.hashes(self.keys[slot], rows)
            owners.append(keyed)
            blocks.append(block_ids(slot, hashes))
        return Entries(np.concatenate(owners), np.concatenate(blocks))


class Proposals:
    """The stored forms that share a block with some entries' owners, where the block is within its slot's limit.

    `forms` are those forms, ascending, and `overfull` the owners that are in a larger block.
    """

    def __init__(self, draft: Draft, entries: Entries, limits: Ints) -> None:
        order, blocks = _sorted(entries.blocks)
        owners, fresh = entries.owners.take(order), np.flatnonzero(starts_run(blocks))
        entrants, blocks = run_lengths(fresh, len(blocks)), blocks.take(fresh)
        stored = draft.find(schema.KEYS, blocks)
        starts, sizes = runs_of(schema.PAIR.numbers(stored, "key"), blocks)
        slots = slots_in(blocks)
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


def slots_in(blocks: Ints) -> Ints:
    return (blocks >> 56) + 128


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
