"""Bring a store up to date with some changed records or decisions, looking only at what they can affect.

Matches are between forms. They change only for a form that comes or goes, and for the forms of a block that crosses
its limit. Clustering never looks beyond a connected set, so only the sets that those touch are clustered again.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints, distinct, starts_run
from samewise.matching.comparing import Pairs
from samewise.matching.engine import compare
from samewise.matching.forms import Forms
from samewise.matching.links import Links
from samewise.matching.prepared import Prepared
from samewise.progress import Progress
from samewise.rules.plan import NO_MATCH
from samewise.sources.records import Records
from samewise.store import schema
from samewise.store.cluster_ids import name_clusters
from samewise.store.draft import Draft, among, union
from samewise.store.facts import Effect, by_key, in_force, index_rows, links_of, match_rows, own_facts, settle
from samewise.store.reading import Loaded, first_copies, record_counts
from samewise.store.rebuilding import NOBODY, rematch
from samewise.store.results import Crossing
from samewise.store.rulebook import Entries, Proposals, slots_in
from samewise.store.setup import Setup
from samewise.store.shapes import Rows
from samewise.store.tables import runs_of

# Past this share of the store, and this many records, matching everything again is quicker.
SHARE_WORTH_REBUILDING, FEWEST_WORTH_REBUILDING = 0.05, 5_000
# Standardising this many records that may not be needed costs less than a second call would.
_WORTH_LOADING_AHEAD = 300


def change_records(draft: Draft, setup: Setup, source: int, old: Rows, new: Rows, progress: Progress) -> Effect:
    """Rows of one source, each by ascending internal ID. One that is only in `old` is deleted, only in `new` added."""
    draft.change(schema.records_table(source), old, new)
    old_ids, new_ids = old["key"].to_numpy(), new["key"].to_numpy()
    retagged = _retagged(setup, source, old, new)
    deleted, added = old_ids[~among(old_ids, new_ids)], new_ids[~among(new_ids, old_ids)]
    old, new = old.filter(among(old_ids, union(deleted, retagged))), new.filter(among(new_ids, union(added, retagged)))
    if not len(old) and not len(new):
        facts = draft.find(schema.FACTS, draft.records_with("set", draft.find(schema.FACTS, new_ids)["set"]))
        return Effect(facts, facts)
    partners = remove_decisions(draft, draft.find(schema.DECISIONS, deleted))
    if max(len(old), len(new)) > max(
        FEWEST_WORTH_REBUILDING, SHARE_WORTH_REBUILDING * sum(record_counts(draft, setup))
    ):
        decided = draft.find(schema.DECISIONS, retagged)["key"].to_numpy()
        old, new = (rows.filter(among(rows["key"].to_numpy(), decided)) for rows in (old, new))
        suspended = _Versions(setup, source, old, new, progress).suspend_decisions(draft)
        return replace(rematch(draft, progress, retagged), suspended=suspended)

    with progress.stage("Standardising"):
        versions = _Versions(setup, source, old, new, progress)
    suspended = versions.suspend_decisions(draft)
    upkeep = _Upkeep(draft, setup, progress)
    with progress.stage("Blocking"):
        upkeep.rekey(versions)
    upkeep.tally({(schema.RECORD_COUNTS, source): len(added) - len(deleted)})
    upkeep.touch(union(partners, suspended["item"].to_numpy()))
    with progress.stage("Comparing"):
        upkeep.compare()
    with progress.stage("Clustering"):
        return replace(upkeep.recluster(retagged), suspended=suspended)


def recluster(draft: Draft, setup: Setup, decided: Ints) -> Effect:
    """After a change to the decisions about these records."""
    upkeep = _Upkeep(draft, setup, Progress())
    upkeep.touch(decided)
    return upkeep.recluster(NOBODY)


def remove_decisions(draft: Draft, decisions: Rows) -> Ints:
    """Returns the records at their other ends."""
    draft.change(schema.DECISIONS, both_ways(decisions))
    return decisions["item"].to_numpy()


def both_ways(decisions: Rows) -> Rows:
    """A decision is stored under each of its records."""
    names = schema.DECISION.names
    if not len(decisions):
        return decisions
    return schema.DECISION.concat([decisions, decisions.select([1, 0, *range(2, len(names))]).rename_columns(names)])


def _retagged(setup: Setup, source: int, old: Rows, new: Rows) -> Ints:
    """The records in both whose tagged values differ."""
    ids, in_old, in_new = np.intersect1d(old["key"].to_numpy(), new["key"].to_numpy(), True, return_indices=True)
    layout = setup.layouts[source]
    tagged = [1 + layout.columns.index(column) for column in layout.tagged_columns]
    return ids[differing(old.select(tagged).take(in_old), new.select(tagged).take(in_new))] if len(ids) else ids


def differing(ones: Rows, others: Rows) -> Bools:
    """For each row of two batches or tables of one size."""
    found = np.zeros(len(ones), bool)
    for one, other in zip(ones.columns, others.columns, strict=True):
        found |= pc.not_equal(one, other).to_numpy(zero_copy_only=False)
    return found


class _Versions:
    """The old versions of some records and then the new, standardised together."""

    def __init__(self, setup: Setup, source: int, old: Rows, new: Rows, progress: Progress) -> None:
        self._judge = setup.rulebook.judge
        sources = (setup.source(place, *((old, new) if place == source else ())) for place in range(len(setup.layouts)))
        self.prepared = Prepared.within(setup.context, Records(tuple(sources)), progress)
        self.old_ids, self.new_ids = old["key"].to_numpy(), new["key"].to_numpy()
        forms = setup.rulebook.forms(self.prepared.elements)
        self.facts = own_facts(self.prepared, np.concatenate([self.old_ids, self.new_ids]), forms)

    def suspend_decisions(self, draft: Draft) -> Rows:
        """Those of the records that no longer match their former selves."""
        decisions = draft.find(schema.DECISIONS, self.old_ids[among(self.old_ids, self.new_ids)])
        if not len(decisions):
            return decisions
        ids = decisions["key"].to_numpy()
        old, new = self.old_ids.searchsorted(ids), self.new_ids.searchsorted(ids) + len(self.old_ids)
        pairs, never = Pairs(self.prepared.comparer, old, new), self._judge.never
        estranged = (self._judge.verdicts(pairs).level == NO_MATCH) | (pairs.holds(never) if never else False)
        estranged &= self.facts["form"][old] != self.facts["form"][new]
        active = decisions.filter(estranged & ~decisions["suspended"].to_numpy(zero_copy_only=False))
        suspended = schema.DECISION.rows([row | {"suspended": True} for row in active.to_pylist()])
        draft.change(schema.DECISIONS, both_ways(active), both_ways(suspended))
        return suspended


class _Upkeep:
    def __init__(self, draft: Draft, setup: Setup, progress: Progress) -> None:
        self._draft, self._setup, self._progress = draft, setup, progress
        self._rulebook = setup.rulebook
        self._own_slots = len(self._rulebook.judge.keys)
        self._touched = self._left = NOBODY
        self._arrived = schema.FACT.empty
        self._crossings: tuple[Crossing, ...] = ()
        self._loaded: tuple[Loaded, Prepared] | None = None
        # Forms: those that records left or came to, that went, and that are in a block that crossed its limit.
        self._changed = self._gone = self._crossed = NOBODY
        self._born_entries = self._entries = Entries(NOBODY, NOBODY)

    def touch(self, ids: Ints) -> None:
        """Have these records' sets clustered again."""
        self._touched = union(self._touched, ids)

    def tally(self, differences: dict[tuple[int, int], int]) -> None:
        if differences := {name: by for name, by in differences.items() if by}:
            stored = self._draft.find(schema.TALLIES, [key for key, _ in differences]).tolist()
            old = {(key, item): count for key, item, count in stored if (key, item) in differences}
            new = {name: old.get(name, 0) + by for name, by in differences.items()}
            rows = ([(*name, count) for name, count in counts.items() if count > 0] for counts in (old, new))
            self._draft.change(schema.TALLIES, *(np.array(own, schema.COUNT.dtype) for own in rows))

    def rekey(self, versions: _Versions) -> None:
        """Move the records between forms, and the forms that come or go in and out of their blocks."""
        draft, facts, rulebook = self._draft, versions.facts, self._rulebook
        left = draft.find(schema.FACTS, versions.old_ids)
        facts["form"][: len(left)] = left["form"]
        entries = rulebook.entries(versions.prepared.elements, np.arange(len(facts)), range(len(rulebook.keys)))
        facts["keyless"] = True
        facts["keyless"][entries.owners[slots_in(entries.blocks) < self._own_slots]] = False
        self._left, self._arrived = versions.old_ids, facts[len(left) :]

        self._changed = distinct(facts["form"])
        had = first_copies(draft, self._changed)[1] > 0
        draft.change_differing(schema.index_table("form"), index_rows(left, "form"), index_rows(self._arrived, "form"))
        members = draft.find(schema.index_table("form"), self._changed)
        has = among(self._changed, members["key"])
        self.touch(union(facts["key"], members["item"]))
        self._gone, born = self._changed[had & ~has], self._changed[has & ~had]

        pairs = schema.PAIR.rows(entries.blocks, item=facts["form"][entries.owners])
        pairs = pairs[np.lexsort((pairs["key"], pairs["item"]))]
        pairs = pairs[starts_run(pairs["key"]) | starts_run(pairs["item"])]
        removed, added = pairs[among(pairs["item"], self._gone)], pairs[among(pairs["item"], born)]
        self._entries = Entries(pairs["item"], pairs["key"]).take(slots_in(pairs["key"]) < self._own_slots)
        self._born_entries = self._entries.take(among(self._entries.owners, born))
        self._resize_blocks(removed, added, len(born) - len(self._gone))

    def compare(self) -> None:
        """Make again every match of the forms that came or whose blocks crossed, and drop those of forms that went."""
        draft, rulebook = self._draft, self._rulebook
        if not rulebook.clustering:
            return
        entries = self._born_entries
        if len(self._crossed):
            loaded, prepared = self._load(first_copies(draft, self._crossed)[0])
            rows, blocks = rulebook.entries(prepared.elements, np.arange(len(loaded.ids)), range(self._own_slots))
            forms = rulebook.forms(prepared.elements).fingerprints.view(np.int64)[rows]
            entries = Entries(np.append(entries.owners, forms), np.append(entries.blocks, blocks))
        redone = distinct(entries.owners)
        proposals = Proposals(draft, Entries(redone.searchsorted(entries.owners), entries.blocks), rulebook.limits)
        forms = union(redone, proposals.forms, self._changed)
        ids, copies = first_copies(draft, forms)

        stored = draft.find(schema.MATCHES, union(redone, self._changed))
        to_itself = stored["key"] == stored["item"]
        copied = forms[copies > 1]
        dropped = np.where(to_itself, ~among(stored["key"], copied), among(stored["key"], union(redone, self._gone)))
        # Copies meet under the first key that they have, and a form's entries are in the order of their slots.
        firsts = self._entries.take(starts_run(self._entries.owners))
        firsts = firsts.take(among(firsts.owners, copied) & ~among(firsts.owners, stored["key"][to_itself]))

        def pairs_of_forms(batch: Ints | None) -> tuple[Ints, Ints, Ints]:
            if batch is None:
                return firsts.owners, firsts.owners, slots_in(firsts.blocks)
            owners, places, slots = proposals.pairs(batch)
            left, right = redone[owners], proposals.forms[places]
            once = (left < right) | ~among(right, redone)
            return left[once], right[once], slots[once]

        batches = [pairs_of_forms(batch) for batch in proposals.batches()]
        batches[0] = tuple(map(np.append, batches[0], pairs_of_forms(None)))  # type: ignore[assignment]
        made = schema.MATCH.empty
        if any(len(batch[0]) for batch in batches):
            loaded, prepared = self._load(self._with_likely_sets(ids[ids > 0]))
            row_of_form = loaded.rows_of(ids)
            form_of_row = np.zeros(len(loaded.ids), np.int64)
            form_of_row[row_of_form[ids > 0]] = forms[ids > 0]

            def judged(batch: tuple[Ints, Ints, Ints]) -> Links:
                left, right = (row_of_form[forms.searchsorted(ends)] for ends in batch[:2])
                return compare(
                    prepared.comparer, rulebook.judge, *(one[right >= 0] for one in (left, right, batch[2]))
                )[0]

            made = match_rows(Links.concat(self._progress.map(judged, batches)), form_of_row)
        old = stored[dropped]
        turned = old[~to_itself[dropped]]
        turned["key"], turned["item"] = turned["item"].copy(), turned["key"].copy()
        differences = schema.MATCH.concat(
            draft.change_differing(schema.MATCHES, schema.MATCH.concat([old, turned]), made)
        )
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
                draft.change_differing(schema.index_table(field), index_rows(old, field), index_rows(new, field))
        return Effect(before, after, self._crossings)

    def _resize_blocks(self, removed: Rows, added: Rows, more_forms: int) -> None:
        blocks = union(removed["key"], added["key"])
        stored = self._draft.find(schema.KEYS, blocks)
        self._draft.change(schema.KEYS, removed, added)
        before = runs_of(schema.PAIR.numbers(stored, "key"), blocks)[1]
        lost, gained = (
            np.bincount(blocks.searchsorted(rows["key"]), minlength=len(blocks)) for rows in (removed, added)
        )
        after, slots = before - lost + gained, slots_in(blocks)

        tallies = Counter({(slot, schema.WITHOUT_KEY): more_forms for slot in range(len(self._rulebook.keys))})
        for sign, sizes, rows in ((-1, before, removed), (1, after, added)):
            names, counts = np.unique((sizes << 8 | slots)[sizes > 0], return_counts=True)
            tallies.update({(n & 255, n >> 8): sign * c for n, c in zip(names.tolist(), counts.tolist(), strict=True)})
            own = slots_in(rows["key"])
            keyed = np.bincount(own[starts_run(own) | starts_run(rows["item"])]).tolist()
            tallies.update({(slot, schema.WITHOUT_KEY): -sign * count for slot, count in enumerate(keyed)})
        self.tally(tallies)

        limits = self._rulebook.limits[slots]
        crossed = np.flatnonzero(((before > limits) != (after > limits)) & (slots < self._own_slots))
        self._crossings = tuple(
            Crossing(self._rulebook.keys[slots[one]].description, int(limits[one]), int(before[one]), int(after[one]))
            for one in crossed
        )
        forms = distinct(stored["item"][among(stored["key"], blocks[crossed])])
        self._crossed = forms[~among(forms, self._gone)]

    def _sets_of(self, ids: Ints) -> Ints:
        """The records that were in one connected set with any of these before the change."""
        return self._draft.records_with("set", self._draft.find(schema.FACTS, ids)["set"])

    def _with_likely_sets(self, ids: Ints) -> Ints:
        """With the records that clustering may go on to need, if they are few."""
        if len(ids) > _WORTH_LOADING_AHEAD:
            return ids
        ahead = union(ids, self._touched, self._sets_of(union(ids, self._touched)))
        return ahead if len(ahead) <= _WORTH_LOADING_AHEAD else ids

    def _load(self, ids: Ints) -> tuple[Loaded, Prepared]:
        """These records, and perhaps others."""
        if self._loaded is None or (self._loaded[0].rows_of(ids) < 0).any():
            loaded = Loaded(self._draft, self._setup, ids)
            self._loaded = loaded, loaded.prepared(self._progress)
        return self._loaded
