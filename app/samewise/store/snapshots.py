"""Snapshots: a store's contents as one result in memory, to browse, explain and export."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.hashing import mix
from samewise.core.records import Records
from samewise.matching.clustering.clusters import Clusters, record_links
from samewise.matching.clustering.links import Links
from samewise.matching.copies import CopyGroups
from samewise.matching.engine import Matched
from samewise.store.config import StoreConfig
from samewise.store.conversion import (
    CLUSTER_FIELDS,
    active_decisions,
    reversed_matches,
    stored_links,
)
from samewise.store.maintenance.corrections import correction_rows
from samewise.store.maintenance.seniority import Seniority
from samewise.store.maintenance.tallies import key_statistics
from samewise.store.reading import LoadedRecords, Numbering
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# Each update cuts a source's columns into more chunks. Past this many, they are read afresh.
_MAX_CHUNKS = 2_000
_NO_REVISION = 0
# This stands for the row of a record that a snapshot does not have.
_NO_ROW = -1


@dataclass(frozen=True, eq=False)
class Snapshot(Matched):
    """A store at one revision. It never changes: `Store.snapshot` returns the next one.

    The rows come source by source, and in the order of internal IDs within each source.
    """

    numbering: Numbering
    revision: int
    seniority: Seniority
    corrections: Rows
    """What users have changed by hand, which is parsed only for a golden record."""
    ticks: Rows
    """The clusters that were ticked as checked, including those that have changed since."""

    @cached_property
    def checked(self) -> Bools:
        """Whether each row is in a cluster that was ticked, and still has the same records."""
        if not len(self.ticks):
            return np.zeros(len(self.clusters), bool)
        cluster_ids = self.clusters.ids
        ticked_ids = self.ticks["key"].to_numpy()
        members = self.ticks["records"]
        rows = self.rows_of(members.flatten().to_numpy())
        tick_of_member = pc.list_parent_indices(members).to_numpy()

        has_left = (rows == _NO_ROW) | (cluster_ids[rows] != ticked_ids[tick_of_member])
        sizes = np.bincount(cluster_ids, minlength=ticked_ids.max() + 1)
        holds = sizes[ticked_ids] == np.bincount(tick_of_member)
        holds[tick_of_member[has_left]] = False
        return np.isin(cluster_ids, ticked_ids[holds])

    @property
    def internal_ids(self) -> Ints:
        """The internal ID of each row."""
        return self.numbering.ids

    def rows_of(self, internal_ids: Ints | list[int]) -> Ints:
        """Return the row of each internal ID, or -1 for a record that is not here."""
        return self.numbering.rows_of(np.asarray(internal_ids, np.int64))


class _Contents(NamedTuple):
    """The parts of a snapshot that have an entry for each row, or that refer to rows."""

    records: Records
    numbering: Numbering
    clusters: Clusters
    keyless: Ints


def take_snapshot(transaction: Transaction, config: StoreConfig, revision: int) -> Snapshot:
    """Read the whole store into a snapshot."""
    loaded = LoadedRecords(transaction, config)
    # The table is in order of internal ID, so a stable sort by source gives the order of the rows.
    metadata = transaction.all(schema.METADATA)
    metadata = metadata.take(np.argsort(metadata["source"], kind="stable"))

    matches = transaction.all(schema.MATCHES)
    links = _links_among(config, metadata, matches, transaction.all(schema.DECISIONS))
    # Nothing else needs the matches, and they can be large.
    del matches
    arrays = {name: metadata[field].copy() for name, field in CLUSTER_FIELDS.items()}

    # Each page was read as a chunk of its own, and so many would slow whatever reads the columns.
    sources = tuple(
        replace(source, table=source.table.combine_chunks()) for source in loaded.records.sources
    )
    contents = _Contents(
        Records(sources),
        Numbering(loaded.ids),
        Clusters(**arrays, links=links),
        keyless=np.flatnonzero(metadata["keyless"]),
    )
    return _make_snapshot(transaction, config, contents, revision)


def preview_snapshot(transaction: Transaction) -> Snapshot:
    """Return the store as a transaction would leave it. No later snapshot builds on this one."""
    readable = transaction.readable([schema.METADATA, schema.MATCHES, schema.TALLIES])
    return take_snapshot(readable, StoreConfig(readable.all), _NO_REVISION)


def update_snapshot(
    transaction: Transaction,
    config: StoreConfig,
    earlier: Snapshot,
    touched: Ints,
    rewritten: Ints,
    revision: int,
) -> Snapshot:
    """Return a snapshot that is made from an earlier one by reading only what has changed.

    `touched` are the internal IDs of the whole connected sets whose clusters may have changed.
    `rewritten` are those of them that were added, updated or deleted. Both are in ascending order.
    """
    chunk_count = max(source.table.column(0).num_chunks for source in earlier.records.sources)
    if chunk_count + len(rewritten) > _MAX_CHUNKS:
        return take_snapshot(transaction, config, revision)

    contents = _without_stale_results(earlier, touched)
    if len(rewritten):
        fresh = LoadedRecords(transaction, config, rewritten)
        contents = _with_fresh_records(contents, fresh, rewritten)
    contents = _with_fresh_results(transaction, config, contents, touched)
    return _make_snapshot(transaction, config, contents, revision)


def _make_snapshot(
    transaction: Transaction, config: StoreConfig, contents: _Contents, revision: int
) -> Snapshot:
    compiled = config.compiled
    # A snapshot describes the first ruleset only, whose keys have the first slots.
    statistics = key_statistics(transaction, compiled)[: len(compiled.judge.keys)]
    return Snapshot(
        records=contents.records,
        settings=compiled.rulesets[0].settings,
        context=config.context,
        judge=compiled.judge,
        clusters=contents.clusters,
        key_statistics=statistics,
        keyless=contents.keyless,
        numbering=contents.numbering,
        revision=revision,
        seniority=Seniority.read(transaction, contents.numbering.ids),
        corrections=correction_rows(transaction),
        ticks=transaction.all(schema.CHECKED),
    )


# The three steps of an update


def _without_stale_results(earlier: Snapshot, touched: Ints) -> _Contents:
    """Return a snapshot's contents with the touched records left out of `links` and `keyless`."""
    rows = earlier.rows_of(touched)
    is_stale = np.zeros(len(earlier.records), bool)
    is_stale[rows[rows != _NO_ROW]] = True

    links = earlier.clusters.links
    has_stale_end = is_stale.take(links.left) | is_stale.take(links.right)
    clusters = replace(earlier.clusters, links=links.take(~has_stale_end))
    keyless = earlier.keyless[~is_stale[earlier.keyless]]
    return _Contents(earlier.records, earlier.numbering, clusters, keyless)


def _with_fresh_records(contents: _Contents, fresh: LoadedRecords, rewritten: Ints) -> _Contents:
    """Put in the fresh versions of the rewritten records, and renumber the rows if they move."""
    records, ids, old_rows = _splice_records(contents, fresh, rewritten)
    if np.array_equal(ids, contents.numbering.ids):
        return contents._replace(records=records)

    # A rewritten record has the old row -1, which indexes the last entry. So each array here is
    # given one spare entry at its end.
    arrays = {}
    for name in CLUSTER_FIELDS:
        values = getattr(contents.clusters, name)
        arrays[name] = np.append(values, values.dtype.type(0)).take(old_rows)
    new_rows = np.zeros(len(contents.records) + 1, np.int32)
    new_rows[old_rows] = np.arange(len(ids), dtype=np.int32)

    links = contents.clusters.links
    links = links.between(new_rows.take(links.left), new_rows.take(links.right))
    clusters = Clusters(**arrays, links=links)
    return _Contents(records, Numbering(ids), clusters, new_rows[contents.keyless])


def _with_fresh_results(
    transaction: Transaction, config: StoreConfig, contents: _Contents, touched: Ints
) -> _Contents:
    """Read the clusters and links of the touched records from the store."""
    metadata = transaction.find(schema.METADATA, touched)
    rows = contents.numbering.rows_of(metadata["key"])

    arrays = {}
    for name, field in CLUSTER_FIELDS.items():
        # The earlier snapshot may share this array, and must not change.
        values = getattr(contents.clusters, name).copy()
        values[rows] = metadata[field]
        arrays[name] = values

    fresh_links = _links_touching(transaction, config, metadata, contents.numbering)
    links = Links.concat([contents.clusters.links, fresh_links])
    keyless = union(contents.keyless, rows[metadata["keyless"]])
    return contents._replace(clusters=Clusters(**arrays, links=links), keyless=keyless)


def _splice_records(
    contents: _Contents, fresh: LoadedRecords, rewritten: Ints
) -> tuple[Records, Ints, Ints]:
    """Replace the rewritten records with their fresh versions. A deleted record has none.

    Return the records, the internal ID of each row, and each row's old row or -1 if it is fresh.
    """
    sources = []
    ids = []
    old_rows = []
    for index, old_source in enumerate(contents.records.sources):
        fresh_source = fresh.records.sources[index]
        old_start = contents.records.starts[index]
        old_ids = contents.numbering.ids[old_start : old_start + len(old_source)]
        fresh_start = fresh.records.starts[index]
        fresh_ids = fresh.ids[fresh_start : fresh_start + len(fresh_source)]

        # Slices of an Arrow table share its memory, so no record is copied.
        tables = []
        for kept, inserted in _splice_plan(old_ids, fresh_ids, rewritten):
            tables += [old_source.table[kept], fresh_source.table[inserted]]
            ids += [old_ids[kept], fresh_ids[inserted]]
            old_rows.append(np.arange(old_start + kept.start, old_start + kept.stop))
            old_rows.append(np.full(inserted.stop - inserted.start, _NO_ROW))

        # Empty slices would count as chunks, but a source with no rows needs one for its schema.
        non_empty = [table for table in tables if len(table)]
        sources.append(replace(old_source, table=pa.concat_tables(non_empty or tables[:1])))
    return Records(tuple(sources)), np.concatenate(ids), np.concatenate(old_rows)


def _splice_plan(old_ids: Ints, fresh_ids: Ints, rewritten: Ints) -> list[tuple[slice, slice]]:
    """Return steps that each keep a slice of one source's old rows, then insert its fresh rows."""
    plan = []
    start = 0
    for internal_id in rewritten.tolist():
        old_version = _slice_of(old_ids, internal_id)
        plan.append((slice(start, old_version.start), _slice_of(fresh_ids, internal_id)))
        start = old_version.stop
    plan.append((slice(start, len(old_ids)), slice(0, 0)))
    return plan


def _slice_of(ids: Ints, internal_id: int) -> slice:
    """Return where an ID is in a sorted array, or an empty slice at where it would be."""
    return slice(int(ids.searchsorted(internal_id)), int(ids.searchsorted(internal_id, "right")))


# Links


def _links_among(config: StoreConfig, metadata: Rows, matches: Rows, decisions: Rows) -> Links:
    """Return the links between these records, which are named by their index in `metadata`."""
    groups = CopyGroups.of(np.ascontiguousarray(metadata["form"]).view(np.uint64))
    # Treating the mixed cluster IDs as fingerprints finds each cluster's first row without a sort.
    cluster_hashes = mix(np.ascontiguousarray(metadata["cluster"]).view(np.uint64))
    first_row_of_cluster = CopyGroups.of(cluster_hashes).first_copy
    links = record_links(first_row_of_cluster, groups.first_copy, stored_links(matches, groups))

    if not config.compiled.clustering:
        decisions = schema.DECISION.empty
    decided = active_decisions(decisions, Numbering(metadata["key"].copy()))
    return Links.concat([Links.manual(decided.same), links])


def _links_touching(
    transaction: Transaction, config: StoreConfig, metadata: Rows, numbering: Numbering
) -> Links:
    """Return the links within whole connected sets, and their near misses with other records."""
    matches = transaction.find(schema.MATCHES, metadata["form"])
    outward = matches[~is_in(matches["item"], metadata["form"])]
    matches = schema.MATCH.concat([matches, reversed_matches(outward)])
    decisions = transaction.find(schema.DECISIONS, metadata["key"])

    outside_ids = transaction.records_with("form", outward["item"])
    outside = transaction.find(schema.METADATA, outside_ids)
    involved = schema.METADATA_ROW.concat([metadata, outside])

    # Links go to first copies, so the records must be in the same order as in the snapshot.
    rows = numbering.rows_of(involved["key"])
    order = np.argsort(rows)
    rows = rows[order]
    links = _links_among(config, involved[order], matches, decisions)
    return links.between(rows[links.left], rows[links.right])
