"""Changes to records and decisions, and what follows from them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints
from samewise.matching.comparing import Pairs
from samewise.matching.prepared import Prepared
from samewise.progress import Progress
from samewise.rules.plan import NO_MATCH
from samewise.sources.records import Records
from samewise.store import schema
from samewise.store.draft import Draft, among, union
from samewise.store.facts import Effect, own_facts
from samewise.store.reading import record_counts
from samewise.store.rebuilding import NOBODY, rematch
from samewise.store.setup import Setup
from samewise.store.shapes import Rows
from samewise.store.upkeep import Upkeep

# Past this share of the store, and this many records, matching everything again is quicker.
SHARE_WORTH_REBUILDING, FEWEST_WORTH_REBUILDING = 0.05, 5_000


def change_records(draft: Draft, setup: Setup, source: int, old: Rows, new: Rows, progress: Progress) -> Effect:
    """Rows of one source, each by ascending internal ID. One that is only in `old` is deleted, only in `new` added."""
    draft.change(schema.records_table(source), old, new)
    old_ids, new_ids = old["key"].to_numpy(), new["key"].to_numpy()
    edited = _edited(setup, source, old, new)
    deleted, added = old_ids[~among(old_ids, new_ids)], new_ids[~among(new_ids, old_ids)]
    old, new = old.filter(among(old_ids, union(deleted, edited))), new.filter(among(new_ids, union(added, edited)))
    if not len(old) and not len(new):
        facts = draft.find(schema.FACTS, draft.records_with("set", draft.find(schema.FACTS, new_ids)["set"]))
        return Effect(facts, facts)
    partners = remove_decisions(draft, draft.find(schema.DECISIONS, deleted))
    if max(len(old), len(new)) > max(
        FEWEST_WORTH_REBUILDING, SHARE_WORTH_REBUILDING * sum(record_counts(draft, setup))
    ):
        decided = draft.find(schema.DECISIONS, edited)["key"].to_numpy()
        old, new = (rows.filter(among(rows["key"].to_numpy(), decided)) for rows in (old, new))
        suspended = _Versions(setup, source, old, new, progress).suspend_decisions(draft)
        return replace(rematch(draft, progress, edited), suspended=suspended)

    with progress.stage("Standardising"):
        versions = _Versions(setup, source, old, new, progress)
    suspended = versions.suspend_decisions(draft)
    upkeep = Upkeep(draft, setup, progress)
    with progress.stage("Blocking"):
        upkeep.rekey(versions.prepared.elements, versions.facts, versions.old_ids)
    upkeep.tally({(schema.RECORD_COUNTS, source): len(added) - len(deleted)})
    upkeep.touch(union(partners, suspended["item"].to_numpy()))
    with progress.stage("Comparing"):
        upkeep.compare()
    with progress.stage("Clustering"):
        return replace(upkeep.recluster(edited), suspended=suspended)


def recluster(draft: Draft, setup: Setup, decided: Ints) -> Effect:
    """After a change to the decisions about these records."""
    upkeep = Upkeep(draft, setup, Progress())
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


def _edited(setup: Setup, source: int, old: Rows, new: Rows) -> Ints:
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
