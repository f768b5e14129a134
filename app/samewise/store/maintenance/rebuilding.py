"""Work out afresh everything that follows from a store's records, decisions and settings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import Blocking, Blocks, KeyStatistics
from samewise.matching.clustering.links import Links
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
from samewise.store.maintenance.cluster_ids import name_clusters
from samewise.store.reading import LoadedRecords, Numbering
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

NO_IDS = np.empty(0, np.int64)


def rematch(
    transaction: Transaction,
    progress: Progress,
    edited: Ints = NO_IDS,
    cluster_ids: Rows | None = None,
) -> Effect:
    """With the setup that the draft now has. `cluster_ids` are earlier facts of the same clusters, to go back to."""
    config = StoreConfig(transaction.all)
    loaded = LoadedRecords(transaction, config)
    with progress.stage("Standardising"):
        prepared = loaded.prepared(progress)
    return rebuild(transaction, prepared, loaded, config.compiled, progress, edited, cluster_ids)


def rebuild(
    transaction: Transaction,
    prepared: Prepared,
    numbering: Numbering,
    compiled: CompiledRulesets,
    progress: Progress,
    edited: Ints = NO_IDS,
    cluster_ids: Rows | None = None,
) -> Effect:
    before = transaction.all(schema.METADATA)

    def name(after: Rows) -> None:
        if cluster_ids is None:
            name_clusters(transaction, before, after, edited)
        else:
            after["cluster"], after["was_cluster_id"] = (
                cluster_ids["cluster"],
                cluster_ids["was_cluster_id"],
            )

    return Effect(before, derive(transaction, prepared, numbering, compiled, name, progress)[1])


def derive(
    transaction: Transaction,
    prepared: Prepared,
    numbering: Numbering,
    compiled: CompiledRulesets,
    name: Callable[[Rows], None],
    progress: Progress,
) -> tuple[Matched, Rows]:
    """Replace the derived tables. `name` gives the clusters among the new facts their IDs.

    Returns the result with the cluster IDs of a build, and the facts.
    """
    judge = compiled.judge
    with progress.stage("Finding copies"):
        forms = prepared.copy_groups(*compiled.judges, progress=progress)
    with progress.stage("Blocking"):
        if compiled.clustering:
            own = block(prepared, judge, forms, progress, keep_blocks=True)
        else:
            own = Blocking(prepared.elements, judge.keys, forms.rows, progress, keep_blocks=True)
        others = Blocking(
            prepared.elements,
            compiled.keys[len(judge.keys) :],
            forms.rows,
            progress,
            keep_blocks=True,
        )
    matches, statistics = Links.concat([]), own.statistics
    decisions = transaction.all(schema.DECISIONS) if compiled.clustering else schema.DECISION.empty
    if compiled.clustering:
        found = find_matches(prepared, judge, forms, progress, blocking=own)
        matches, statistics = found.matches, found.key_statistics
    with progress.stage("Clustering"):
        metadata = initial_metadata(prepared, numbering.ids, forms)
        metadata["keyless"] = keyless = ~own.has_key[forms.first_copy]
        clusters = cluster_records(
            metadata,
            prepared,
            judge,
            forms,
            matches,
            active_decisions(decisions, numbering),
            progress,
        )
        metadata = metadata.take(np.argsort(numbering.ids, kind="stable"))
        name(metadata)

    form_of_row = forms.fingerprints.view(np.int64)
    counts = [len(source) for source in prepared.records.sources]
    transaction.rebuilt |= {
        schema.METADATA: lambda: [metadata],
        schema.KEYS: partial(_key_rows, [*own.blocks, *others.blocks], form_of_row),
        schema.MATCHES: lambda: [sorted_by_key(match_rows(matches, form_of_row))],
        schema.TALLIES: partial(_tallies, counts, [*statistics, *others.statistics]),
        **{schema.index_table(field): partial(_index, metadata, field) for field in schema.INDEXED},
    }
    settings = compiled.rulesets[0].settings
    matched = Matched(
        prepared.records,
        settings,
        prepared.context,
        judge,
        clusters,
        statistics,
        np.flatnonzero(keyless),
    )
    return matched, metadata


def _key_rows(blocks: Sequence[Blocks], form_of_row: Ints) -> Iterator[Rows]:
    for slot, (rows, hashes) in enumerate(blocks):
        yield schema.PAIR.rows(block_ids(slot, hashes), item=form_of_row.take(rows))


def _index(metadata: Rows, field: str) -> list[Rows]:
    return [sorted_by_key(index_rows(metadata, field))]


def _tallies(record_counts: Sequence[int], statistics: Sequence[KeyStatistics]) -> list[Rows]:
    rows = [(schema.RECORD_COUNTS, *source) for source in enumerate(record_counts)]
    for slot, key in enumerate(statistics):
        rows += [
            (slot, schema.ONLY_ITS_MATCHES, key.matches_only_here),
            (slot, schema.WITHOUT_KEY, key.without_key),
        ]
        rows.append((slot, schema.SPLIT_PAIRS, key.split_pairs))
        rows += [
            (slot, *size) for size in zip(key.sizes.tolist(), key.counts.tolist(), strict=True)
        ]
    return [np.array([row for row in rows if row[2]], schema.COUNT.dtype)]


def key_statistics(
    transaction: Transaction, compiled: CompiledRulesets
) -> tuple[KeyStatistics, ...]:
    """For each slot. The matches that only one key found are as of the last time that all records were matched."""
    tallies = np.sort(transaction.all(schema.TALLIES), order=["key", "item"])
    statistics = []
    for slot, key in enumerate(compiled.keys):
        own = tallies[tallies["key"] == slot]
        blocks = own[own["item"] > 0]
        counts = dict(own[["item", "count"]].tolist())
        statistics.append(
            KeyStatistics(
                key,
                blocks["item"],
                blocks["count"],
                without_key=counts.get(schema.WITHOUT_KEY, 0),
                matches_only_here=counts.get(schema.ONLY_ITS_MATCHES, 0),
                split_pairs=counts.get(schema.SPLIT_PAIRS, 0),
            )
        )
    return tuple(statistics)
