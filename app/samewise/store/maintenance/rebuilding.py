"""Working out afresh all that follows from a store's records, decisions and settings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import Blocking, Blocks
from samewise.matching.clustering.links import Links
from samewise.matching.copies import CopyGroups
from samewise.matching.engine import Matched, block, find_matches
from samewise.matching.prepared import Prepared
from samewise.store.block_index import block_ids
from samewise.store.compiled_rulesets import CompiledRulesets
from samewise.store.config import StoreConfig
from samewise.store.conversion import (
    Effect,
    active_decisions,
    cluster_records,
    index_rows,
    initial_metadata,
    match_rows,
    sorted_by_key,
)
from samewise.store.maintenance.cluster_ids import assign_cluster_ids
from samewise.store.maintenance.tallies import tally_rows
from samewise.store.reading import LoadedRecords, Numbering
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

NO_IDS = np.empty(0, np.int64)


def rematch(
    transaction: Transaction,
    progress: Progress,
    edited: Ints = NO_IDS,
    earlier_metadata: Rows | None = None,
) -> Effect:
    """Standardise and match all the records again, under the transaction's own configuration.

    The last two arguments are as for `rebuild`.
    """
    config = StoreConfig(transaction.all)
    loaded = LoadedRecords(transaction, config)
    with progress.stage("Standardising"):
        prepared = loaded.prepared(progress)
    return rebuild(
        transaction, prepared, loaded, config.compiled, progress, edited, earlier_metadata
    )


def rebuild(
    transaction: Transaction,
    prepared: Prepared,
    numbering: Numbering,
    compiled: CompiledRulesets,
    progress: Progress,
    edited: Ints = NO_IDS,
    earlier_metadata: Rows | None = None,
) -> Effect:
    """Match all the prepared records again, and keep the cluster IDs as far as possible.

    `edited` are the internal IDs of the records whose tagged values have changed. An undo gives
    the `earlier_metadata` of the same records and clusters, whose cluster IDs are then restored.
    """
    before = transaction.all(schema.METADATA)

    def assign_ids(after: Rows) -> None:
        if earlier_metadata is None:
            assign_cluster_ids(transaction, before, after, edited)
        else:
            after["cluster"] = earlier_metadata["cluster"]
            after["was_cluster_id"] = earlier_metadata["was_cluster_id"]

    _, after = derive_tables(transaction, prepared, numbering, compiled, assign_ids, progress)
    return Effect(before, after)


def derive_tables(
    transaction: Transaction,
    prepared: Prepared,
    numbering: Numbering,
    compiled: CompiledRulesets,
    assign_ids: Callable[[Rows], None],
    progress: Progress,
) -> tuple[Matched, Rows]:
    """Match the records, and replace the metadata, keys, matches, tallies and indexes.

    `assign_ids` writes the cluster IDs into the new metadata. Return the result, which has the
    cluster IDs that a new store would have, and that metadata.
    """
    judge = compiled.judge
    with progress.stage("Finding copies"):
        groups = prepared.copy_groups(*compiled.judges, progress=progress)
    with progress.stage("Blocking"):
        main_blocking, search_blocking = _block(prepared, compiled, groups, progress)

    if compiled.clustering:
        found = find_matches(prepared, judge, groups, progress, blocking=main_blocking)
        matches = found.matches
        statistics = found.key_statistics
        decisions = transaction.all(schema.DECISIONS)
    else:
        matches = Links.concat([])
        statistics = main_blocking.statistics
        decisions = schema.DECISION.empty

    with progress.stage("Clustering"):
        keyless = ~main_blocking.has_key[groups.first_copy]
        metadata = initial_metadata(prepared, numbering.ids, groups)
        metadata["keyless"] = keyless
        decided = active_decisions(decisions, numbering)
        clusters = cluster_records(metadata, prepared, judge, groups, matches, decided, progress)
        metadata = metadata.take(np.argsort(numbering.ids, kind="stable"))
        assign_ids(metadata)

    # The tables are given as functions, so that each takes up memory only while it is written.
    group_of_row = groups.fingerprints.view(np.int64)
    all_blocks = [*main_blocking.blocks, *search_blocking.blocks]
    all_statistics = [*statistics, *search_blocking.statistics]
    record_counts = [len(source) for source in prepared.records.sources]
    rebuilt = transaction.rebuilt
    rebuilt[schema.METADATA] = lambda: [metadata]
    rebuilt[schema.KEYS] = partial(_key_rows, all_blocks, group_of_row)
    rebuilt[schema.MATCHES] = lambda: [sorted_by_key(match_rows(matches, group_of_row))]
    rebuilt[schema.TALLIES] = lambda: [tally_rows(record_counts, all_statistics)]
    for field in schema.INDEXED:
        rebuilt[schema.index_table(field)] = partial(_index, metadata, field)

    matched = Matched(
        prepared.records,
        compiled.rulesets[0].settings,
        prepared.context,
        judge,
        clusters,
        statistics,
        np.flatnonzero(keyless),
    )
    return matched, metadata


def _block(
    prepared: Prepared, compiled: CompiledRulesets, groups: CopyGroups, progress: Progress
) -> tuple[Blocking, Blocking]:
    """Return the blocks of the first ruleset's keys, and those of the keys that only others use."""
    judge = compiled.judge
    elements = prepared.elements
    if compiled.clustering:
        main = block(prepared, judge, groups, progress, keep_blocks=True)
    else:
        main = Blocking(elements, judge.keys, groups.rows, progress, keep_blocks=True)

    other_keys = compiled.keys[len(judge.keys) :]
    return main, Blocking(elements, other_keys, groups.rows, progress, keep_blocks=True)


def _key_rows(blocks: Sequence[Blocks], group_of_row: Ints) -> Iterator[Rows]:
    """Yield the table of keys slot by slot. Each row holds a block and a group that is in it."""
    for slot, (rows, hashes) in enumerate(blocks):
        yield schema.PAIR.rows(block_ids(slot, hashes), item=group_of_row.take(rows))


def _index(metadata: Rows, field: str) -> list[Rows]:
    return [sorted_by_key(index_rows(metadata, field))]
