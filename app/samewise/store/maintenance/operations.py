"""Changes to records and decisions, and what follows from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH
from samewise.store.config import StoreConfig
from samewise.store.conversion import Effect, initial_metadata
from samewise.store.maintenance.incremental import Upkeep
from samewise.store.maintenance.rebuilding import NO_IDS, rematch
from samewise.store.reading import record_counts
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# Past this share of the store, and this many records, matching everything again is quicker.
SHARE_WORTH_REBUILDING, FEWEST_WORTH_REBUILDING = 0.05, 5_000


@dataclass(frozen=True, eq=False)
class RowChanges:
    """The old and new versions of some rows of one source, each by ascending internal ID.

    A row that is only in `old` is deleted, and one that is only in `new` is added.
    """

    source: int
    old: Rows
    new: Rows

    def only(self, ids: Ints) -> RowChanges:
        """Return the changes to these records alone."""
        old = self.old.filter(is_in(self.old["key"].to_numpy(), ids))
        new = self.new.filter(is_in(self.new["key"].to_numpy(), ids))
        return RowChanges(self.source, old, new)


def change_records(
    transaction: Transaction, config: StoreConfig, changes: Sequence[RowChanges], progress: Progress
) -> Effect:
    """Change records in the draft, and their matches and clusters with them. No source comes twice."""
    for change in changes:
        transaction.change(schema.records_table(change.source), change.old, change.new)
    old_ids = union(*(change.old["key"].to_numpy() for change in changes))
    new_ids = union(*(change.new["key"].to_numpy() for change in changes))
    edited = union(*(_edited(config, change.source, change.old, change.new) for change in changes))
    deleted = old_ids[~is_in(old_ids, new_ids)]
    added = new_ids[~is_in(new_ids, old_ids)]

    rematched = union(edited, deleted, added)
    if not len(rematched):
        metadata = transaction.find(
            schema.METADATA,
            transaction.records_with("set", transaction.find(schema.METADATA, new_ids)["set"]),
        )
        return Effect(metadata, metadata)
    partners = remove_decisions(transaction, transaction.find(schema.DECISIONS, deleted))

    most_worth_keeping_up = max(
        FEWEST_WORTH_REBUILDING, SHARE_WORTH_REBUILDING * sum(record_counts(transaction, config))
    )
    if len(edited) + max(len(deleted), len(added)) > most_worth_keeping_up:
        decided = transaction.find(schema.DECISIONS, edited)["key"].to_numpy()
        suspended = _Versions(
            config, [change.only(decided) for change in changes], progress
        ).suspend_decisions(transaction)
        return replace(rematch(transaction, progress, edited), suspended=suspended)

    with progress.stage("Standardising"):
        versions = _Versions(config, [change.only(rematched) for change in changes], progress)
    suspended = versions.suspend_decisions(transaction)
    upkeep = Upkeep(transaction, config, progress)
    with progress.stage("Blocking"):
        upkeep.rekey(versions.elements, versions.metadata, versions.old_ids)
    upkeep.tally(
        {
            (schema.RECORD_COUNTS, change.source): len(change.new) - len(change.old)
            for change in changes
        }
    )
    upkeep.touch(union(partners, suspended["item"].to_numpy()))
    with progress.stage("Comparing"):
        upkeep.compare()
    with progress.stage("Clustering"):
        return replace(upkeep.recluster(edited), suspended=suspended)


def recluster(transaction: Transaction, config: StoreConfig, decided: Ints) -> Effect:
    """After a change to the decisions about these records."""
    upkeep = Upkeep(transaction, config, Progress())
    upkeep.touch(decided)
    return upkeep.recluster(NO_IDS)


def remove_decisions(transaction: Transaction, decisions: Rows) -> Ints:
    """Returns the records at their other ends."""
    transaction.change(schema.DECISIONS, both_ways(decisions))
    return decisions["item"].to_numpy()


def both_ways(decisions: Rows) -> Rows:
    """A decision is stored under each of its records."""
    names = schema.DECISION.names
    if not len(decisions):
        return decisions
    return schema.DECISION.concat(
        [decisions, decisions.select([1, 0, *range(2, len(names))]).rename_columns(names)]
    )


def _edited(config: StoreConfig, source: int, old: Rows, new: Rows) -> Ints:
    """The records in both whose tagged values differ."""
    ids, in_old, in_new = np.intersect1d(
        old["key"].to_numpy(), new["key"].to_numpy(), True, return_indices=True
    )
    layout = config.layouts[source]
    tagged = [1 + layout.columns.index(column) for column in layout.tagged_columns]
    return (
        ids[differing(old.select(tagged).take(in_old), new.select(tagged).take(in_new))]
        if len(ids)
        else ids
    )


def differing(ones: Rows, others: Rows) -> Bools:
    """For each row of two batches or tables of one size."""
    found = np.zeros(len(ones), bool)
    for one, other in zip(ones.columns, others.columns, strict=True):
        found |= pc.not_equal(one, other).to_numpy(zero_copy_only=False)
    return found


class _Versions:
    """Both versions of some records, standardised together.

    `elements` and `facts` are of the old versions by internal ID, and then of the new ones.
    """

    def __init__(
        self, config: StoreConfig, changes: Sequence[RowChanges], progress: Progress
    ) -> None:
        self._judge = config.compiled.judge
        parts = {change.source: (change.old, change.new) for change in changes}
        sources = tuple(
            config.source(place, *parts.get(place, ())) for place in range(len(config.layouts))
        )
        self._prepared = Prepared.within(config.context, Records(sources), progress)

        # The prepared rows come source by source, and `_rows` puts them in the order of the versions.
        in_source_order = [rows for place in sorted(parts) for rows in parts[place]]
        ids = np.concatenate([rows["key"].to_numpy() for rows in in_source_order])
        is_new = np.tile([False, True], len(parts)).repeat([len(rows) for rows in in_source_order])
        self._rows = np.lexsort((ids, is_new))
        self.old_ids = np.sort(ids[~is_new])
        self.new_ids = np.sort(ids[is_new])

        forms = config.compiled.forms(self._prepared.elements)
        self.elements = self._prepared.elements.take(self._rows)
        self.metadata = initial_metadata(self._prepared, ids, forms)[self._rows]

    def suspend_decisions(self, transaction: Transaction) -> Rows:
        """Those of the records that no longer match their former selves."""
        decisions = transaction.find(
            schema.DECISIONS, self.old_ids[is_in(self.old_ids, self.new_ids)]
        )
        if not len(decisions):
            return decisions
        ids = decisions["key"].to_numpy()
        old, new = (
            self.old_ids.searchsorted(ids),
            self.new_ids.searchsorted(ids) + len(self.old_ids),
        )
        pairs = Pairs(self._prepared.comparer, self._rows[old], self._rows[new])
        never = self._judge.never
        estranged = (self._judge.verdicts(pairs).level == NO_MATCH) | (
            pairs.holds(never) if never else False
        )
        estranged &= self.metadata["form"][old] != self.metadata["form"][new]
        active = decisions.filter(
            estranged & ~decisions["suspended"].to_numpy(zero_copy_only=False)
        )
        suspended = schema.DECISION.rows([row | {"suspended": True} for row in active.to_pylist()])
        transaction.change(schema.DECISIONS, both_ways(active), both_ways(suspended))
        return suspended
