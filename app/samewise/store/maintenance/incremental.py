"""Updating the derived tables after a small change, looking only at what it can affect.

Matches are between groups of copies. They change only for a group that comes or goes, for the
groups of a block that crosses its limit, and for those whose place in a split block changes.
Clustering never looks beyond a connected set, so only the sets that those touch are reclustered.
"""

from __future__ import annotations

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
from samewise.store.maintenance.block_changes import BlockChanges
from samewise.store.maintenance.cluster_ids import assign_cluster_ids
from samewise.store.maintenance.rebuilding import NO_IDS
from samewise.store.maintenance.tallies import add_to_tallies
from samewise.store.reading import LoadedRecords, first_copies
from samewise.store.results import Crossing
from samewise.store.split_blocks import SplitBlocks
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# Standardising this many records that may not be needed costs less than a second call would.
_WORTH_LOADING_AHEAD = 300
_NO_ENTRIES = BlockEntries(NO_IDS, NO_IDS)


class IncrementalUpdate:
    """One update of the derived tables.

    If records have changed, call `rekey`, `compare` and `recluster`, in that order. If only
    decisions have, call `mark_for_reclustering` and `recluster`.

    A batch of pairs is an array with a column for each pair: a group, another group and a slot.
    """

    def __init__(self, transaction: Transaction, config: StoreConfig, progress: Progress) -> None:
        self._transaction = transaction
        self._config = config
        self._progress = progress
        self._compiled = config.compiled
        # The slots below this number hold the keys of the first ruleset.
        self._main_slots = len(self._compiled.judge.keys)
        self._split_blocks = SplitBlocks(transaction, self._compiled, self._load_groups)
        self._loaded: tuple[LoadedRecords, Prepared] | None = None

        # The records whose sets are to be clustered again.
        self._marked_ids = NO_IDS
        # The records that were updated or deleted, and the metadata of those updated or added.
        self._old_ids = NO_IDS
        self._new_metadata = schema.METADATA_ROW.empty
        # The groups that gained or lost a record, and those of them that lost their last.
        self._changed_groups = NO_IDS
        self._vanished_groups = NO_IDS
        # Groups that stay, but meet other candidates as a block crossed its limit or was split.
        self._displaced_groups = NO_IDS
        # The first ruleset's blocks for all the changed groups, and for those new to the store.
        self._changed_entries = _NO_ENTRIES
        self._new_entries = _NO_ENTRIES
        self._crossings: tuple[Crossing, ...] = ()

    def mark_for_reclustering(self, ids: Ints) -> None:
        """Have the sets of these records clustered again."""
        self._marked_ids = union(self._marked_ids, ids)

    # Step 1: blocking

    def rekey(self, elements: Elements, metadata: Rows, old_ids: Ints) -> None:
        """Move records between groups, and move the groups that come or go in or out of blocks.

        `elements` and `metadata` hold the old versions of the records `old_ids`, and after those
        the new versions of all the records that are updated or added.
        """
        old_metadata = self._transaction.find(schema.METADATA, old_ids)
        metadata["form"][: len(old_metadata)] = old_metadata["form"]

        all_slots = range(len(self._compiled.keys))
        entries = self._compiled.entries(elements, np.arange(len(metadata)), all_slots)
        keyed_rows = entries.owners[slots_of(entries.blocks) < self._main_slots]
        metadata["keyless"] = True
        metadata["keyless"][keyed_rows] = False

        self._old_ids = old_ids
        self._new_metadata = metadata[len(old_metadata) :]
        self._changed_groups = distinct(metadata["form"])
        self.mark_for_reclustering(metadata["key"])
        new_groups = self._update_group_index(old_metadata)

        key_rows = _distinct_key_rows(entries.blocks, metadata["form"][entries.owners])
        main_rows = key_rows[slots_of(key_rows["key"]) < self._main_slots]
        self._changed_entries = BlockEntries(main_rows["item"], main_rows["key"])
        self._new_entries = self._changed_entries.take(is_in(main_rows["item"], new_groups))

        self._split_blocks.remember(elements, metadata["form"])
        self._update_blocks(key_rows, new_groups)

    def _update_group_index(self, old_metadata: Rows) -> Ints:
        """Put each record under its new group. Return the groups that are new to the store."""
        table = schema.index_table("form")
        changed = self._changed_groups
        _, copies_before = first_copies(self._transaction, changed)
        existed = copies_before > 0

        old_rows = index_rows(old_metadata, "form")
        self._transaction.change_differing(table, old_rows, index_rows(self._new_metadata, "form"))
        members = self._transaction.find(table, changed)
        self.mark_for_reclustering(members["item"])

        exists = is_in(changed, members["key"])
        self._vanished_groups = changed[existed & ~exists]
        return changed[exists & ~existed]

    def _update_blocks(self, key_rows: Rows, new_groups: Ints) -> None:
        """Update the tables of keys and tallies, and find the groups that this displaces."""
        transaction = self._transaction
        removed = key_rows[is_in(key_rows["item"], self._vanished_groups)]
        added = key_rows[is_in(key_rows["item"], new_groups)]
        blocks = BlockChanges(transaction, self._compiled, removed, added)
        transaction.change(schema.KEYS, removed, added)
        more_groups = len(new_groups) - len(self._vanished_groups)
        add_to_tallies(transaction, blocks.tally_changes(more_groups))

        self._crossings = blocks.crossings()
        displaced = distinct(blocks.rows_before(blocks.crossed_blocks)["item"])

        split = blocks.split_blocks
        if len(split):
            resplit = self._split_blocks.resplit(blocks.rows_before(split), split)
            more_pairs = resplit.more_pairs.items()
            add_to_tallies(transaction, {(slot, schema.SPLIT_PAIRS): n for slot, n in more_pairs})
            displaced = union(displaced, resplit.groups[~is_in(resplit.groups, added["item"])])
        self._displaced_groups = displaced[~is_in(displaced, self._vanished_groups)]

    # Step 2: comparing

    def compare(self) -> None:
        """Find the matches of the new and displaced groups, and drop those of vanished groups."""
        if not self._compiled.clustering:
            return

        entries = self._entries_to_compare()
        compared = distinct(entries.owners)
        batches, partners = self._candidate_batches(entries, compared)

        groups = union(compared, partners, self._changed_groups)
        ids, copies = first_copies(self._transaction, groups)
        copied_groups = groups[copies > 1]
        stored = self._transaction.find(schema.MATCHES, union(compared, self._changed_groups))
        batches[0] = np.hstack([batches[0], self._pairs_of_copies(copied_groups, stored)])

        # A vanished group has no record left, and so its ID is 0.
        new_matches = self._find_matches(batches, groups[ids > 0], ids[ids > 0])
        old_matches = self._outdated_matches(stored, compared, copied_groups)
        differing = self._transaction.change_differing(schema.MATCHES, old_matches, new_matches)

        # A near miss joins nothing, so it is no reason to cluster its other end again.
        changed = schema.MATCH.concat(differing)
        matters = (changed["level"] < NO_MATCH) | is_in(changed["key"], compared)
        self.mark_for_reclustering(self._transaction.records_with("form", changed["key"][matters]))

    def _entries_to_compare(self) -> BlockEntries:
        """Return the first ruleset's blocks for the new groups and the displaced groups."""
        if not len(self._displaced_groups):
            return self._new_entries

        elements, rows = self._load_groups(self._displaced_groups)
        displaced = self._compiled.entries(
            elements.take(rows), np.arange(len(rows)), range(self._main_slots)
        )
        return BlockEntries(
            np.append(self._new_entries.owners, self._displaced_groups[displaced.owners]),
            np.append(self._new_entries.blocks, displaced.blocks),
        )

    def _candidate_batches(self, entries: BlockEntries, compared: Ints) -> tuple[list[Ints], Ints]:
        """Return at least one batch of pairs for the `compared` groups, and their other groups."""
        # CandidatePairs needs small numbers for owners, so it is given their places in `compared`.
        numbered = BlockEntries(compared.searchsorted(entries.owners), entries.blocks)
        candidates = CandidatePairs(self._transaction, numbered, self._compiled.limits)
        batches = []
        for batch in candidates.batches():
            owners, partners, slots = candidates.pairs(batch)
            pairs = np.stack([compared[owners], candidates.groups[partners], slots])
            batches.append(_without_mirror_images(pairs, compared))

        in_large_blocks = entries.take(is_in(entries.owners, compared[candidates.overfull]))
        split_pairs = self._split_blocks.pairs(in_large_blocks)
        if split_pairs.size:
            batches = _each_pair_once([*batches, _without_mirror_images(split_pairs, compared)])
        return batches, np.append(candidates.groups, split_pairs[1])

    def _pairs_of_copies(self, copied_groups: Ints, stored: Rows) -> Ints:
        """Pair with itself each changed group that has copies, unless that match is stored."""
        # Copies meet under the first key that they have, and a group's entries are sorted by slot.
        first_entries = self._changed_entries.take(starts_run(self._changed_entries.owners))
        already_matched = stored["key"][stored["key"] == stored["item"]]
        owners = first_entries.owners
        wanted = is_in(owners, copied_groups) & ~is_in(owners, already_matched)
        groups, blocks = first_entries.take(wanted)
        return np.stack([groups, groups, slots_of(blocks)])

    def _outdated_matches(self, stored: Rows, compared: Ints, copied_groups: Ints) -> Rows:
        """Return the stored matches that go unless found again, each under both its groups."""
        is_with_itself = stored["key"] == stored["item"]
        is_outdated = np.where(
            is_with_itself,
            ~is_in(stored["key"], copied_groups),
            is_in(stored["key"], union(compared, self._vanished_groups)),
        )
        mirror_images = reversed_matches(stored[is_outdated & ~is_with_itself])
        return schema.MATCH.concat([stored[is_outdated], mirror_images])

    def _find_matches(self, batches: list[Ints], groups: Ints, ids: Ints) -> Rows:
        """Compare the pairs, and return their matches. `ids` has a record of each of `groups`."""
        if not any(batch.size for batch in batches):
            return schema.MATCH.empty
        loaded, prepared = self._load(self._with_likely_sets(ids))
        row_of_group = loaded.rows_of(ids)

        def compare_batch(batch: Ints) -> Links:
            left_groups, right_groups, slots = batch
            left, _ = find(groups, left_groups)
            right, exists = find(groups, right_groups)
            left_rows = row_of_group[left[exists]]
            right_rows = row_of_group[right[exists]]
            judge = self._compiled.judge
            return compare(prepared.comparer, judge, left_rows, right_rows, slots[exists])[0]

        links = Links.concat(self._progress.map(compare_batch, batches))
        group_of_row = np.zeros(len(loaded.ids), np.int64)
        group_of_row[row_of_group] = groups
        return match_rows(links, group_of_row)

    # Step 3: clustering

    def recluster(self, edited: Ints) -> Effect:
        """Cluster the marked sets again. `edited` are the records whose tagged values changed."""
        before = self._transaction.find(schema.METADATA, self._sets_of(self._marked_ids))
        staying = before[~is_in(before["key"], self._old_ids)]
        members = sorted_by_key(schema.METADATA_ROW.concat([staying, self._new_metadata]))
        after = self._cluster(members)
        assign_cluster_ids(self._transaction, before, after, edited)

        old, new = self._transaction.change_differing(schema.METADATA, before, after)
        for field in schema.INDEXED:
            # The index of groups was updated by `rekey`.
            if field != "form":
                table = schema.index_table(field)
                old_rows = index_rows(old, field)
                self._transaction.change_differing(table, old_rows, index_rows(new, field))
        return Effect(before, after, self._crossings)

    def _cluster(self, members: Rows) -> Rows:
        """Return the metadata of some whole sets with their new clusters, which have no IDs yet."""
        decisions = schema.DECISION.empty
        if self._compiled.clustering:
            decisions = self._transaction.find(schema.DECISIONS, members["key"])

        # A decision of "different" counts even if its other record is outside these sets. So that
        # record is loaded too, and stands alone with its own ID for a fingerprint.
        loaded, prepared = self._load(union(members["key"], decisions["item"].to_numpy()))
        metadata = schema.METADATA_ROW.rows(loaded.ids, form=loaded.ids)
        rows = loaded.rows_of(members["key"])
        metadata[rows] = members

        groups = CopyGroups.of(np.ascontiguousarray(metadata["form"]).view(np.uint64))
        matches = stored_links(self._transaction.find(schema.MATCHES, members["form"]), groups)
        decided = active_decisions(decisions, loaded)
        judge = self._compiled.judge
        cluster_records(metadata, prepared, judge, groups, matches, decided, self._progress)
        return metadata[rows]

    # Loading records

    def _sets_of(self, ids: Ints) -> Ints:
        """Return the records that were in one set with any of these before the change."""
        sets = self._transaction.find(schema.METADATA, ids)["set"]
        return self._transaction.records_with("set", sets)

    def _with_likely_sets(self, ids: Ints) -> Ints:
        """Return the IDs together with those that clustering may need later, if they are few."""
        if len(ids) > _WORTH_LOADING_AHEAD:
            return ids
        certain = union(ids, self._marked_ids)
        likely = union(certain, self._sets_of(certain))
        return likely if len(likely) <= _WORTH_LOADING_AHEAD else ids

    def _load_groups(self, groups: Ints) -> tuple[Elements, Ints]:
        """Return standardised records, and the row among them of each of these ascending groups."""
        ids, _ = first_copies(self._transaction, groups)
        loaded, prepared = self._load(ids)
        return prepared.elements, loaded.rows_of(ids)

    def _load(self, ids: Ints) -> tuple[LoadedRecords, Prepared]:
        """Return standardised records that include these. The last load is reused if it does."""
        if self._loaded is not None:
            loaded, prepared = self._loaded
            if (loaded.rows_of(ids) >= 0).all():
                return loaded, prepared

        loaded = LoadedRecords(self._transaction, self._config, ids)
        self._loaded = (loaded, loaded.prepared(self._progress))
        return self._loaded


def _distinct_key_rows(blocks: Ints, groups: Ints) -> Rows:
    """Return rows for the table of keys, each once, sorted by group and then by block."""
    rows = schema.PAIR.rows(blocks, item=groups)
    rows = rows[np.lexsort((rows["key"], rows["item"]))]
    return rows[starts_run(rows["key"]) | starts_run(rows["item"])]


def _without_mirror_images(pairs: Ints, compared: Ints) -> Ints:
    """Keep one of the two ways in which a pair is found when both its groups are compared."""
    left, right, _ = pairs
    return pairs[:, (left < right) | ~is_in(right, compared)]


def _each_pair_once(batches: list[Ints]) -> list[Ints]:
    """Keep each pair under the first slot that proposes it, in as many batches as before."""
    pairs = np.hstack(batches)
    left, right, slots = pairs
    pairs = pairs[:, np.lexsort((slots, right, left))]
    is_first = starts_run(pairs[0]) | starts_run(pairs[1])
    return np.array_split(pairs[:, is_first], len(batches), axis=1)
