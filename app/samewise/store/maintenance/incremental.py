"""Keep the derived tables true after a small change, looking only at what it can affect.

Matches are between forms. They change only for a form that comes or goes, for the forms of a
block that crosses its limit, and for those whose place in a split block changes. Clustering never
looks beyond a connected set, so only the sets that those touch are clustered again.
"""

from __future__ import annotations

from collections import Counter

import numpy as np

from samewise.core.arrays import Ints, distinct, find, starts_run
from samewise.core.progress import Progress
from samewise.matching.clustering.links import Links
from samewise.matching.copies import CopyGroups
from samewise.matching.engine import compare
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements
from samewise.store.block_index import BlockEntries, CandidatePairs, slots_of
from samewise.store.config import StoreConfig
from samewise.store.conversion import (
    Effect,
    active_decisions,
    cluster_records,
    index_rows,
    match_rows,
    reversed_matches,
    sorted_by_key,
    stored_links,
)
from samewise.store.maintenance.cluster_ids import name_clusters
from samewise.store.maintenance.rebuilding import NO_IDS
from samewise.store.reading import LoadedRecords, first_copies
from samewise.store.results import Crossing
from samewise.store.split_blocks import SplitBlocks
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, runs_of, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# Standardising this many records that may not be needed costs less than a second call would.
_WORTH_LOADING_AHEAD = 300


class Upkeep:
    def __init__(self, transaction: Transaction, config: StoreConfig, progress: Progress) -> None:
        self._transaction, self._config, self._progress = transaction, config, progress
        self._compiled = config.compiled
        self._own_slots = len(self._compiled.judge.keys)
        self._touched = self._left = NO_IDS
        self._arrived = schema.METADATA_ROW.empty
        self._crossings: tuple[Crossing, ...] = ()
        self._loaded: tuple[LoadedRecords, Prepared] | None = None
        # Forms: those that records left or came to, that went, and that are paired otherwise.
        self._changed = self._gone = self._crossed = NO_IDS
        self._born_entries = self._entries = BlockEntries(NO_IDS, NO_IDS)
        self._split_blocks = SplitBlocks(transaction, self._compiled, self._load_forms)

    def touch(self, ids: Ints) -> None:
        """Have these records' sets clustered again."""
        self._touched = union(self._touched, ids)

    def tally(self, differences: dict[tuple[int, int], int]) -> None:
        if differences := {name: by for name, by in differences.items() if by}:
            stored = self._transaction.find(
                schema.TALLIES, [key for key, _ in differences]
            ).tolist()
            old = {(key, item): count for key, item, count in stored if (key, item) in differences}
            new = {name: old.get(name, 0) + by for name, by in differences.items()}
            rows = (
                [(*name, count) for name, count in counts.items() if count > 0]
                for counts in (old, new)
            )
            self._transaction.change(
                schema.TALLIES, *(np.array(own, schema.COUNT.dtype) for own in rows)
            )

    def rekey(self, elements: Elements, metadata: Rows, old_ids: Ints) -> None:
        """Move records between forms, and the forms that come or go in and out of their blocks.

        `elements` and `facts` are of the old versions of the records `old_ids`, and then of the new versions.
        """
        transaction, compiled = self._transaction, self._compiled
        left = transaction.find(schema.METADATA, old_ids)
        metadata["form"][: len(left)] = left["form"]
        entries = compiled.entries(elements, np.arange(len(metadata)), range(len(compiled.keys)))
        metadata["keyless"] = True
        metadata["keyless"][entries.owners[slots_of(entries.blocks) < self._own_slots]] = False
        self._left, self._arrived = old_ids, metadata[len(left) :]

        self._changed = distinct(metadata["form"])
        had = first_copies(transaction, self._changed)[1] > 0
        transaction.change_differing(
            schema.index_table("form"), index_rows(left, "form"), index_rows(self._arrived, "form")
        )
        members = transaction.find(schema.index_table("form"), self._changed)
        has = is_in(self._changed, members["key"])
        self.touch(union(metadata["key"], members["item"]))
        self._gone, born = self._changed[had & ~has], self._changed[has & ~had]

        pairs = schema.PAIR.rows(entries.blocks, item=metadata["form"][entries.owners])
        pairs = pairs[np.lexsort((pairs["key"], pairs["item"]))]
        pairs = pairs[starts_run(pairs["key"]) | starts_run(pairs["item"])]
        removed, added = pairs[is_in(pairs["item"], self._gone)], pairs[is_in(pairs["item"], born)]
        self._entries = BlockEntries(pairs["item"], pairs["key"]).take(
            slots_of(pairs["key"]) < self._own_slots
        )
        self._born_entries = self._entries.take(is_in(self._entries.owners, born))
        self._split_blocks.remember(elements, metadata["form"])
        self._resize_blocks(removed, added, len(born) - len(self._gone))

    def compare(self) -> None:
        """Make again every match of the forms that came or whose blocks crossed, and drop those of forms that went."""
        transaction, compiled = self._transaction, self._compiled
        if not compiled.clustering:
            return
        entries = BlockEntries(*map(np.append, self._born_entries, self._crossed_entries()))
        redone = distinct(entries.owners)
        proposals = CandidatePairs(
            transaction,
            BlockEntries(redone.searchsorted(entries.owners), entries.blocks),
            compiled.limits,
        )
        split_pairs = self._split_blocks.pairs(
            entries.take(is_in(entries.owners, redone[proposals.overfull]))
        )
        forms = union(redone, proposals.forms, self._changed, split_pairs[1])
        ids, copies = first_copies(transaction, forms)
        stored = transaction.find(schema.MATCHES, union(redone, self._changed))
        to_itself, copied = stored["key"] == stored["item"], forms[copies > 1]

        batches = []
        for owners, places, slots in map(proposals.pairs, proposals.batches()):
            batches.append(
                _one_way(np.stack([redone[owners], proposals.forms[places], slots]), redone)
            )
        if split_pairs.size:
            batches = _each_pair_once([*batches, _one_way(split_pairs, redone)])
        # Copies meet under the first key that they have, and a form's entries are in the order of their slots.
        firsts = self._entries.take(starts_run(self._entries.owners))
        own, blocks = firsts.take(
            is_in(firsts.owners, copied) & ~is_in(firsts.owners, stored["key"][to_itself])
        )
        batches[0] = np.hstack([batches[0], [own, own, slots_of(blocks)]])
        made = self._matches(batches, forms[ids > 0], ids[ids > 0])

        dropped = np.where(
            to_itself,
            ~is_in(stored["key"], copied),
            is_in(stored["key"], union(redone, self._gone)),
        )
        old = schema.MATCH.concat([stored[dropped], reversed_matches(stored[dropped & ~to_itself])])
        differences = schema.MATCH.concat(transaction.change_differing(schema.MATCHES, old, made))
        joining = (differences["level"] < NO_MATCH) | is_in(differences["key"], redone)
        self.touch(transaction.records_with("form", differences["key"][joining]))

    def recluster(self, edited: Ints) -> Effect:
        transaction, compiled, arrived = self._transaction, self._compiled, self._arrived
        before = transaction.find(schema.METADATA, self._sets_of(self._touched))
        known = sorted_by_key(
            schema.METADATA_ROW.concat([before[~is_in(before["key"], self._left)], arrived])
        )
        decisions = transaction.find(schema.DECISIONS, known["key"] if compiled.clustering else [])
        # A record that was decided different from one outside these sets still counts as being in a decision.
        loaded, prepared = self._load(union(known["key"], decisions["item"].to_numpy()))
        rows = loaded.rows_of(known["key"])
        metadata = schema.METADATA_ROW.rows(loaded.ids, form=loaded.ids)
        metadata[rows] = known
        forms = CopyGroups.of(np.ascontiguousarray(metadata["form"]).view(np.uint64))
        matches = stored_links(transaction.find(schema.MATCHES, known["form"]), forms)
        decided = active_decisions(decisions, loaded)
        cluster_records(metadata, prepared, compiled.judge, forms, matches, decided, self._progress)
        after = metadata[rows]
        name_clusters(transaction, before, after, edited)
        old, new = transaction.change_differing(schema.METADATA, before, after)
        for field in schema.INDEXED:
            if field != "form":
                transaction.change_differing(
                    schema.index_table(field), index_rows(old, field), index_rows(new, field)
                )
        return Effect(before, after, self._crossings)

    def _resize_blocks(self, removed: Rows, added: Rows, more_forms: int) -> None:
        blocks = union(removed["key"], added["key"])
        stored = self._transaction.find(schema.KEYS, blocks)
        self._transaction.change(schema.KEYS, removed, added)
        before = runs_of(schema.PAIR.numbers(stored, "key"), blocks)[1]
        lost, gained = (
            np.bincount(blocks.searchsorted(rows["key"]), minlength=len(blocks))
            for rows in (removed, added)
        )
        after, slots = before - lost + gained, slots_of(blocks)

        tallies = Counter(
            {(slot, schema.WITHOUT_KEY): more_forms for slot in range(len(self._compiled.keys))}
        )
        for sign, sizes, rows in ((-1, before, removed), (1, after, added)):
            names, counts = np.unique((sizes << 8 | slots)[sizes > 0], return_counts=True)
            tallies.update(
                {
                    (n & 255, n >> 8): sign * c
                    for n, c in zip(names.tolist(), counts.tolist(), strict=True)
                }
            )
            own = slots_of(rows["key"])
            keyed = np.bincount(own[starts_run(own) | starts_run(rows["item"])]).tolist()
            tallies.update(
                {(slot, schema.WITHOUT_KEY): -sign * count for slot, count in enumerate(keyed)}
            )
        self.tally(tallies)

        limits = self._compiled.limits[slots]
        crossed = np.flatnonzero(
            ((before > limits) != (after > limits)) & (slots < self._own_slots)
        )
        crossings = []
        for place in crossed:
            key = self._compiled.keys[slots[place]]
            sizes_seen = int(before[place]), int(after[place])
            crossings.append(
                Crossing(key.description, key.max_block_size, *sizes_seen, key.split_large_blocks)
            )
        self._crossings = tuple(crossings)
        forms = distinct(stored["item"][is_in(stored["key"], blocks[crossed])])

        split = (np.maximum(before, after) > limits) & self._compiled.splits[slots]
        if split.any():
            resplit = self._split_blocks.resplit(
                stored[is_in(stored["key"], blocks[split])], blocks[split]
            )
            self.tally(
                {(slot, schema.SPLIT_PAIRS): more for slot, more in resplit.more_pairs.items()}
            )
            forms = union(forms, resplit.forms[~is_in(resplit.forms, added["item"])])
        self._crossed = forms[~is_in(forms, self._gone)]

    def _crossed_entries(self) -> BlockEntries:
        if not len(self._crossed):
            return BlockEntries(NO_IDS, NO_IDS)
        elements, rows = self._load_forms(self._crossed)
        places, blocks = self._compiled.entries(
            elements.take(rows), np.arange(len(rows)), range(self._own_slots)
        )
        return BlockEntries(self._crossed[places], blocks)

    def _matches(self, batches: list[Ints], forms: Ints, ids: Ints) -> Rows:
        """A batch has a column for each pair: two forms and a slot. `ids` has a record of each of these forms."""
        if not any(batch.size for batch in batches):
            return schema.MATCH.empty
        loaded, prepared = self._load(self._with_likely_sets(ids))
        rows = loaded.rows_of(ids)

        def judged(batch: Ints) -> Links:
            (left, _), (right, exists) = find(forms, batch[0]), find(forms, batch[1])
            ends = rows[left[exists]], rows[right[exists]]
            return compare(prepared.comparer, self._compiled.judge, *ends, batch[2][exists])[0]

        form_of_row = np.zeros(len(loaded.ids), np.int64)
        form_of_row[rows] = forms
        return match_rows(Links.concat(self._progress.map(judged, batches)), form_of_row)

    def _sets_of(self, ids: Ints) -> Ints:
        """The records that were in one connected set with any of these before the change."""
        return self._transaction.records_with(
            "set", self._transaction.find(schema.METADATA, ids)["set"]
        )

    def _with_likely_sets(self, ids: Ints) -> Ints:
        """With the records that clustering may go on to need, if they are few."""
        if len(ids) > _WORTH_LOADING_AHEAD:
            return ids
        ahead = union(ids, self._touched, self._sets_of(union(ids, self._touched)))
        return ahead if len(ahead) <= _WORTH_LOADING_AHEAD else ids

    def _load_forms(self, forms: Ints) -> tuple[Elements, Ints]:
        """Return standardised records, and the row among them of each of these ascending forms."""
        ids = first_copies(self._transaction, forms)[0]
        loaded, prepared = self._load(ids)
        return prepared.elements, loaded.rows_of(ids)

    def _load(self, ids: Ints) -> tuple[LoadedRecords, Prepared]:
        """These records, and perhaps others."""
        if self._loaded is None or (self._loaded[0].rows_of(ids) < 0).any():
            loaded = LoadedRecords(self._transaction, self._config, ids)
            self._loaded = loaded, loaded.prepared(self._progress)
        return self._loaded


def _one_way(pairs: Ints, redone: Ints) -> Ints:
    """Drop the second finding of each pair whose forms are both redone."""
    left, right, _ = pairs
    return pairs[:, (left < right) | ~is_in(right, redone)]


def _each_pair_once(batches: list[Ints]) -> list[Ints]:
    """Keep each pair under the first slot that proposes it, in as many batches as before."""
    pairs = np.hstack(batches)
    pairs = pairs[:, np.lexsort(pairs[::-1])]
    pairs = pairs[:, starts_run(pairs[0]) | starts_run(pairs[1])]
    return np.array_split(pairs, len(batches), axis=1)
