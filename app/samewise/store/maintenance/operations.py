"""Changing records and decisions, and updating the matches and clusters that follow from them."""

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
from samewise.store.maintenance.incremental import IncrementalUpdate
from samewise.store.maintenance.rebuilding import NO_IDS, rematch
from samewise.store.maintenance.tallies import add_to_tallies
from samewise.store.reading import record_counts
from samewise.store.results import Layout
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# Once a change is over both this share of the store and this many records, it is quicker to match
# everything again.
SHARE_WORTH_REBUILDING = 0.05
FEWEST_WORTH_REBUILDING = 5_000


@dataclass(frozen=True, eq=False)
class RowChanges:
    """The old and new versions of some rows of one source, each by ascending internal ID.

    `source` is the index of that source. A row that is only in `old` is deleted, and one that is
    only in `new` is added.
    """

    source: int
    old: Rows
    new: Rows

    @property
    def old_ids(self) -> Ints:
        """The internal IDs of the records that are updated or deleted."""
        return self.old["key"].to_numpy()

    @property
    def new_ids(self) -> Ints:
        """The internal IDs of the records that are updated or added."""
        return self.new["key"].to_numpy()

    @property
    def deleted_ids(self) -> Ints:
        """The internal IDs of the records that are deleted."""
        return self.old_ids[~is_in(self.old_ids, self.new_ids)]

    @property
    def added_ids(self) -> Ints:
        """The internal IDs of the records that are added."""
        return self.new_ids[~is_in(self.new_ids, self.old_ids)]

    def only(self, ids: Ints) -> RowChanges:
        """Return the changes to these records alone."""
        old = self.old.filter(is_in(self.old_ids, ids))
        new = self.new.filter(is_in(self.new_ids, ids))
        return RowChanges(self.source, old, new)

    def without(self, ids: Ints) -> RowChanges:
        """Return the changes to all records but these."""
        old = self.old.filter(~is_in(self.old_ids, ids))
        new = self.new.filter(~is_in(self.new_ids, ids))
        return RowChanges(self.source, old, new)


def change_records(
    transaction: Transaction, config: StoreConfig, changes: Sequence[RowChanges], progress: Progress
) -> Effect:
    """Change records, and update their matches and clusters. No source may be given twice."""
    edited = NO_IDS
    deleted = NO_IDS
    added = NO_IDS
    for change in changes:
        transaction.change(schema.records_table(change.source), change.old, change.new)
        edited = union(edited, _edited_ids(config.layouts[change.source], change))
        deleted = union(deleted, change.deleted_ids)
        added = union(added, change.added_ids)

    to_match = union(edited, deleted, added)
    if not len(to_match):
        return _unchanged_sets(transaction, union(*(change.new_ids for change in changes)))
    former_partners = remove_decisions_about(transaction, deleted)

    size = len(edited) + max(len(deleted), len(added))
    if _is_worth_rebuilding(size, sum(record_counts(transaction, config))):
        decided = transaction.find(schema.DECISIONS, edited)["key"].to_numpy()
        versions = _Versions(config, [change.only(decided) for change in changes], progress)
        suspended = versions.suspend_decisions(transaction)
        return replace(rematch(transaction, progress, edited), suspended=suspended)

    with progress.stage("Standardising"):
        versions = _Versions(config, [change.only(to_match) for change in changes], progress)
    suspended = versions.suspend_decisions(transaction)
    _count_records(transaction, changes)

    update = IncrementalUpdate(transaction, config, progress)
    update.mark_for_reclustering(union(former_partners, suspended["item"].to_numpy()))
    with progress.stage("Blocking"):
        update.rekey(versions.elements, versions.metadata, versions.old_ids)
    with progress.stage("Comparing"):
        update.compare()
    with progress.stage("Clustering"):
        return replace(update.recluster(edited), suspended=suspended)


def recluster(transaction: Transaction, config: StoreConfig, ids: Ints) -> Effect:
    """Update the clusters after a change to the decisions about these records."""
    update = IncrementalUpdate(transaction, config, Progress())
    update.mark_for_reclustering(ids)
    return update.recluster(edited=NO_IDS)


def remove_decisions_about(transaction: Transaction, ids: Ints) -> Ints:
    """Remove all the decisions about these records. Return the records at their other ends."""
    decisions = transaction.find(schema.DECISIONS, ids)
    transaction.change(schema.DECISIONS, removed=both_ways(decisions))
    return decisions["item"].to_numpy()


def both_ways(decisions: Rows) -> Rows:
    """Return the decisions and their mirror images, as each is stored under both its records."""
    if not len(decisions):
        return decisions
    first, second, *others = schema.DECISION.names
    mirrored = decisions.select([second, first, *others]).rename_columns(schema.DECISION.names)
    return schema.DECISION.concat([decisions, mirrored])


def differing_rows(first: Rows, second: Rows) -> Bools:
    """Return which rows differ in any column, between two tables or batches of the same shape."""
    differs = np.zeros(len(first), bool)
    for left, right in zip(first.columns, second.columns, strict=True):
        differs |= pc.not_equal(left, right).to_numpy(zero_copy_only=False)
    return differs


def _edited_ids(layout: Layout, change: RowChanges) -> Ints:
    """Return the internal IDs of the updated records in which a tagged value changes."""
    ids, old_rows, new_rows = np.intersect1d(
        change.old_ids, change.new_ids, assume_unique=True, return_indices=True
    )
    if not len(ids):
        return ids

    # The first column of a stored row is its internal ID.
    tagged = [1 + layout.columns.index(column) for column in layout.tagged_columns]
    old = change.old.select(tagged).take(old_rows)
    new = change.new.select(tagged).take(new_rows)
    return ids[differing_rows(old, new)]


def _unchanged_sets(transaction: Transaction, ids: Ints) -> Effect:
    """Return the effect of a change that leaves the clusters of these records as they are."""
    sets = transaction.find(schema.METADATA, ids)["set"]
    metadata = transaction.find(schema.METADATA, transaction.records_with("set", sets))
    return Effect(metadata, metadata)


def _is_worth_rebuilding(changed_records: int, stored_records: int) -> bool:
    return changed_records > max(FEWEST_WORTH_REBUILDING, SHARE_WORTH_REBUILDING * stored_records)


def _count_records(transaction: Transaction, changes: Sequence[RowChanges]) -> None:
    """Update the tally of each source's records."""
    growth = {}
    for change in changes:
        growth[schema.RECORD_COUNTS, change.source] = len(change.new) - len(change.old)
    add_to_tallies(transaction, growth)


class _Versions:
    """The old and new versions of some records, standardised together.

    `elements` and `metadata` hold the old versions, sorted by internal ID, and then the new ones.
    """

    def __init__(
        self, config: StoreConfig, changes: Sequence[RowChanges], progress: Progress
    ) -> None:
        self._judge = config.compiled.judge
        sources = [config.source(index) for index in range(len(config.layouts))]
        id_parts = []
        is_new_parts = []
        for change in sorted(changes, key=lambda change: change.source):
            sources[change.source] = config.source(change.source, change.old, change.new)
            id_parts += [change.old_ids, change.new_ids]
            is_new_parts += [np.zeros(len(change.old), bool), np.ones(len(change.new), bool)]
        self._prepared = Prepared.within(config.context, Records(tuple(sources)), progress)

        ids = np.concatenate(id_parts)
        is_new = np.concatenate(is_new_parts)
        self.old_ids = np.sort(ids[~is_new])
        self.new_ids = np.sort(ids[is_new])

        # The prepared rows come source by source. This gives the row of each version in turn.
        self._prepared_rows = np.lexsort((ids, is_new))
        groups = config.compiled.copy_groups(self._prepared.elements)
        self.elements = self._prepared.elements.take(self._prepared_rows)
        self.metadata = initial_metadata(self._prepared, ids, groups)[self._prepared_rows]

    def suspend_decisions(self, transaction: Transaction) -> Rows:
        """Suspend and return the decisions about records that may have become someone else."""
        updated = self.old_ids[is_in(self.old_ids, self.new_ids)]
        decisions = transaction.find(schema.DECISIONS, updated)
        if not len(decisions):
            return decisions

        is_active = ~decisions["suspended"].to_numpy(zero_copy_only=False)
        doubted = decisions.filter(is_active & self._is_someone_else(decisions["key"].to_numpy()))
        suspended = schema.DECISION.rows([row | {"suspended": True} for row in doubted.to_pylist()])
        transaction.change(schema.DECISIONS, both_ways(doubted), both_ways(suspended))
        return suspended

    def _is_someone_else(self, ids: Ints) -> Bools:
        """Return for each of these updated records whether it fails to match its old version."""
        old = self.old_ids.searchsorted(ids)
        new = len(self.old_ids) + self.new_ids.searchsorted(ids)
        pairs = Pairs(self._prepared.comparer, self._prepared_rows[old], self._prepared_rows[new])
        fails = self._judge.verdicts(pairs).level == NO_MATCH
        if self._judge.never:
            fails |= pairs.holds(self._judge.never)

        # A sparse record may not even match itself, so an exact copy is never doubted.
        return fails & (self.metadata["form"][old] != self.metadata["form"][new])
