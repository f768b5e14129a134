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
from samewise.matching.copies import Forms
from samewise.matching.engine import compare
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements
from samewise.store.facts import (
    Effect,
    by_key,
    in_force,
    index_rows,
    links_of,
    match_rows,
    settle,
    turned_round,
)
from samewise.store.maintenance.cluster_ids import name_clusters
from samewise.store.maintenance.rebuilding import NO_IDS
from samewise.store.reading import Loaded, first_copies
from samewise.store.results import Crossing
from samewise.store.rulebook import Entries, Proposals, slots_in
from samewise.store.setup import Setup
from samewise.store.split_blocks import SplitBlocks
from samewise.store.storage import schema
from samewise.store.storage.draft import Draft, among, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.tables import runs_of

# Standardising this many records that may not be needed costs less than a second call would.
_WORTH_LOADING_AHEAD = 300


class Upkeep:
    def __init__(self, draft: Draft, setup: Setup, progress: Progress) -> None:
        self._draft, self._setup, self._progress = draft, setup, progress
        self._rulebook = setup.rulebook
        self._own_slots = len(self._rulebook.judge.keys)
        self._touched = self._left = NO_IDS
        self._arrived = schema.FACT.empty
        self._crossings: tuple[Crossing, ...] = ()
        self._loaded: tuple[Loaded, Prepared] | None = None
        # Forms: those that records left or came to, that went, and that are paired otherwise.
        self._changed = self._gone = self._crossed = NO_IDS
        self._born_entries = self._entries = Entries(NO_IDS, NO_IDS)
        self._split_blocks = SplitBlocks(draft, self._rulebook, self._load_forms)

    def touch(self, ids: Ints) -> None:
        """Have these records' sets clustered again."""
        self._touched = union(self._touched, ids)

    def tally(self, differences: dict[tuple[int, int], int]) -> None:
        if differences := {name: by for name, by in differences.items() if by}:
            stored = self._draft.find(schema.TALLIES, [key for key, _ in differences]).tolist()
            old = {(key, item): count for key, item, count in stored if (key, item) in differences}
            new = {name: old.get(name, 0) + by for name, by in differences.items()}
            rows = (
                [(*name, count) for name, count in counts.items() if count > 0]
                for counts in (old, new)
            )
            self._draft.change(schema.TALLIES, *(np.array(own, schema.COUNT.dtype) for own in rows))

    def rekey(self, elements: Elements, facts: Rows, old_ids: Ints) -> None:
        """Move records between forms, and the forms that come or go in and out of their blocks.

        `elements` and `facts` are of the old versions of the records `old_ids`, and then of the new versions.
        """
        draft, rulebook = self._draft, self._rulebook
        left = draft.find(schema.FACTS, old_ids)
        facts["form"][: len(left)] = left["form"]
        entries = rulebook.entries(elements, np.arange(len(facts)), range(len(rulebook.keys)))
        facts["keyless"] = True
        facts["keyless"][entries.owners[slots_in(entries.blocks) < self._own_slots]] = False
        self._left, self._arrived = old_ids, facts[len(left) :]

        self._changed = distinct(facts["form"])
        had = first_copies(draft, self._changed)[1] > 0
        draft.change_differing(
            schema.index_table("form"), index_rows(left, "form"), index_rows(self._arrived, "form")
        )
        members = draft.find(schema.index_table("form"), self._changed)
        has = among(self._changed, members["key"])
        self.touch(union(facts["key"], members["item"]))
        self._gone, born = self._changed[had & ~has], self._changed[has & ~had]

        pairs = schema.PAIR.rows(entries.blocks, item=facts["form"][entries.owners])
        pairs = pairs[np.lexsort((pairs["key"], pairs["item"]))]
        pairs = pairs[starts_run(pairs["key"]) | starts_run(pairs["item"])]
        removed, added = pairs[among(pairs["item"], self._gone)], pairs[among(pairs["item"], born)]
        self._entries = Entries(pairs["item"], pairs["key"]).take(
            slots_in(pairs["key"]) < self._own_slots
        )
        self._born_entries = self._entries.take(among(self._entries.owners, born))
        self._split_blocks.remember(elements, facts["form"])
        self._resize_blocks(removed, added, len(born) - len(self._gone))

    def compare(self) -> None:
        """Make again every match of the forms that came or whose blocks crossed, and drop those of forms that went."""
        draft, rulebook = self._draft, self._rulebook
        if not rulebook.clustering:
            return
        entries = Entries(*map(np.append, self._born_entries, self._crossed_entries()))
        redone = distinct(entries.owners)
        proposals = Proposals(
            draft, Entries(redone.searchsorted(entries.owners), entries.blocks), rulebook.limits
        )
        split_pairs = self._split_blocks.pairs(
            entries.take(among(entries.owners, redone[proposals.overfull]))
        )
        forms = union(redone, proposals.forms, self._changed, split_pairs[1])
        ids, copies = first_copies(draft, forms)
        stored = draft.find(schema.MATCHES, union(redone, self._changed))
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
            among(firsts.owners, copied) & ~among(firsts.owners, stored["key"][to_itself])
        )
        batches[0] = np.hstack([batches[0], [own, own, slots_in(blocks)]])
        made = self._matches(batches, forms[ids > 0], ids[ids > 0])

        dropped = np.where(
            to_itself,
            ~among(stored["key"], copied),
            among(stored["key"], union(redone, self._gone)),
        )
        old = schema.MATCH.concat([stored[dropped], turned_round(stored[dropped & ~to_itself])])
        differences = schema.MATCH.concat(draft.change_differing(schema.MATCHES, old, made))
        joining = (differences["level"] < NO_MATCH) | among(differences["key"], redone)
        self.touch(draft.records_with("form", differences["key"][joining]))

    def recluster(self, edited: Ints) -> Effect:
        draft, rulebook, arrived = self._draft, self._rulebook, self._arrived
        before = draft.find(schema.FACTS, self._sets_of(self._touched))
        known = by_key(schema.FACT.concat([before[~among(before["key"], self._left)], arrived]))
        decisions = draft.find(schema.DECISIONS, known["key"] if rulebook.clustering else [])
        # A record that was decided different from one outside these sets still counts as being in a decision.
        loaded, prepared = self._load(union(known["key"], decisions["item"].to_numpy()))
        rows = loaded.rows_of(known["key"])
        facts = schema.FACT.rows(loaded.ids, form=loaded.ids)
        facts[rows] = known
        forms = Forms.of(np.ascontiguousarray(facts["form"]).view(np.uint64))
        matches = links_of(draft.find(schema.MATCHES, known["form"]), forms)
        decided = in_force(decisions, loaded)
        settle(facts, prepared, rulebook.judge, forms, matches, decided, self._progress)
        after = facts[rows]
        name_clusters(draft, before, after, edited)
        old, new = draft.change_differing(schema.FACTS, before, after)
        for field in schema.INDEXED:
            if field != "form":
                draft.change_differing(
                    schema.index_table(field), index_rows(old, field), index_rows(new, field)
                )
        return Effect(before, after, self._crossings)

    def _resize_blocks(self, removed: Rows, added: Rows, more_forms: int) -> None:
        blocks = union(removed["key"], added["key"])
        stored = self._draft.find(schema.KEYS, blocks)
        self._draft.change(schema.KEYS, removed, added)
        before = runs_of(schema.PAIR.numbers(stored, "key"), blocks)[1]
        lost, gained = (
            np.bincount(blocks.searchsorted(rows["key"]), minlength=len(blocks))
            for rows in (removed, added)
        )
        after, slots = before - lost + gained, slots_in(blocks)

        tallies = Counter(
            {(slot, schema.WITHOUT_KEY): more_forms for slot in range(len(self._rulebook.keys))}
        )
        for sign, sizes, rows in ((-1, before, removed), (1, after, added)):
            names, counts = np.unique((sizes << 8 | slots)[sizes > 0], return_counts=True)
            tallies.update(
                {
                    (n & 255, n >> 8): sign * c
                    for n, c in zip(names.tolist(), counts.tolist(), strict=True)
                }
            )
            own = slots_in(rows["key"])
            keyed = np.bincount(own[starts_run(own) | starts_run(rows["item"])]).tolist()
            tallies.update(
                {(slot, schema.WITHOUT_KEY): -sign * count for slot, count in enumerate(keyed)}
            )
        self.tally(tallies)

        limits = self._rulebook.limits[slots]
        crossed = np.flatnonzero(
            ((before > limits) != (after > limits)) & (slots < self._own_slots)
        )
        crossings = []
        for place in crossed:
            key = self._rulebook.keys[slots[place]]
            sizes_seen = int(before[place]), int(after[place])
            crossings.append(
                Crossing(key.description, key.max_block_size, *sizes_seen, key.split_large_blocks)
            )
        self._crossings = tuple(crossings)
        forms = distinct(stored["item"][among(stored["key"], blocks[crossed])])

        split = (np.maximum(before, after) > limits) & self._rulebook.splits[slots]
        if split.any():
            resplit = self._split_blocks.resplit(
                stored[among(stored["key"], blocks[split])], blocks[split]
            )
            self.tally(
                {(slot, schema.SPLIT_PAIRS): more for slot, more in resplit.more_pairs.items()}
            )
            forms = union(forms, resplit.forms[~among(resplit.forms, added["item"])])
        self._crossed = forms[~among(forms, self._gone)]

    def _crossed_entries(self) -> Entries:
        if not len(self._crossed):
            return Entries(NO_IDS, NO_IDS)
        elements, rows = self._load_forms(self._crossed)
        places, blocks = self._rulebook.entries(
            elements.take(rows), np.arange(len(rows)), range(self._own_slots)
        )
        return Entries(self._crossed[places], blocks)

    def _matches(self, batches: list[Ints], forms: Ints, ids: Ints) -> Rows:
        """A batch has a column for each pair: two forms and a slot. `ids` has a record of each of these forms."""
        if not any(batch.size for batch in batches):
            return schema.MATCH.empty
        loaded, prepared = self._load(self._with_likely_sets(ids))
        rows = loaded.rows_of(ids)

        def judged(batch: Ints) -> Links:
            (left, _), (right, exists) = find(forms, batch[0]), find(forms, batch[1])
            ends = rows[left[exists]], rows[right[exists]]
            return compare(prepared.comparer, self._rulebook.judge, *ends, batch[2][exists])[0]

        form_of_row = np.zeros(len(loaded.ids), np.int64)
        form_of_row[rows] = forms
        return match_rows(Links.concat(self._progress.map(judged, batches)), form_of_row)

    def _sets_of(self, ids: Ints) -> Ints:
        """The records that were in one connected set with any of these before the change."""
        return self._draft.records_with("set", self._draft.find(schema.FACTS, ids)["set"])

    def _with_likely_sets(self, ids: Ints) -> Ints:
        """With the records that clustering may go on to need, if they are few."""
        if len(ids) > _WORTH_LOADING_AHEAD:
            return ids
        ahead = union(ids, self._touched, self._sets_of(union(ids, self._touched)))
        return ahead if len(ahead) <= _WORTH_LOADING_AHEAD else ids

    def _load_forms(self, forms: Ints) -> tuple[Elements, Ints]:
        """Return standardised records, and the row among them of each of these ascending forms."""
        ids = first_copies(self._draft, forms)[0]
        loaded, prepared = self._load(ids)
        return prepared.elements, loaded.rows_of(ids)

    def _load(self, ids: Ints) -> tuple[Loaded, Prepared]:
        """These records, and perhaps others."""
        if self._loaded is None or (self._loaded[0].rows_of(ids) < 0).any():
            loaded = Loaded(self._draft, self._setup, ids)
            self._loaded = loaded, loaded.prepared(self._progress)
        return self._loaded


def _one_way(pairs: Ints, redone: Ints) -> Ints:
    """Drop the second finding of each pair whose forms are both redone."""
    left, right, _ = pairs
    return pairs[:, (left < right) | ~among(right, redone)]


def _each_pair_once(batches: list[Ints]) -> list[Ints]:
    """Keep each pair under the first slot that proposes it, in as many batches as before."""
    pairs = np.hstack(batches)
    pairs = pairs[:, np.lexsort(pairs[::-1])]
    pairs = pairs[:, starts_run(pairs[0]) | starts_run(pairs[1])]
    return np.array_split(pairs, len(batches), axis=1)
