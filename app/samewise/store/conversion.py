"""Turns the matching engine's results into rows of a store's tables, and back.

The engine names records by their row in a batch. A store names them by internal ID, and keeps
matches between groups of copies: see `storage.schema`.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from samewise.core.arrays import Ints, find, starts_run
from samewise.core.progress import Progress
from samewise.matching.clustering.clusters import Clusters
from samewise.matching.clustering.links import Links, components, connect
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.copies import CopyGroups
from samewise.matching.engine import cluster
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.store.reading import Numbering, unique_id_hashes
from samewise.store.results import Crossing
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows

# Each array of the engine's Clusters, with the field of the metadata that stores it.
CLUSTER_FIELDS = {
    "ids": "cluster",
    "status": "status",
    "best_level": "best_level",
    "ambiguous": "ambiguous",
    "manual": "manual",
}


@dataclass(frozen=True, eq=False)
class Effect:
    """The metadata of all the records that a change may have touched, before it and after it.

    Both hold whole connected sets, in the order of internal IDs. `suspended` are the rows of the
    decisions that the change suspended.
    """

    before: Rows
    after: Rows
    crossings: tuple[Crossing, ...] = ()
    suspended: Rows = field(default_factory=lambda: schema.DECISION.empty)


NO_EFFECT = Effect(schema.METADATA_ROW.empty, schema.METADATA_ROW.empty)


def initial_metadata(prepared: Prepared, ids: Ints, groups: CopyGroups) -> Rows:
    """Return rows of metadata that have each record's internal ID, unique ID, group and source."""
    sources = prepared.records.sources
    hashes = [unique_id_hashes(index, source.unique_ids()) for index, source in enumerate(sources)]
    source_sizes = [len(source) for source in sources]
    return schema.METADATA_ROW.rows(
        ids,
        unique_id=np.concatenate(hashes),
        form=groups.fingerprints.view(np.int64),
        source=np.arange(len(sources)).repeat(source_sizes),
    )


def cluster_records(
    metadata: Rows,
    prepared: Prepared,
    judge: Judge,
    groups: CopyGroups,
    matches: Links,
    decided: Decisions,
    progress: Progress,
) -> Clusters:
    """Cluster the records, fill in their sets and clusters in `metadata`, and return the clusters.

    The "cluster" field gets the engine's label, which is the cluster's lowest row counted from 1.
    The caller must replace that with a lasting cluster ID.
    """
    clusters = cluster(prepared, judge, groups, matches, decided, progress)
    for name, metadata_field in CLUSTER_FIELDS.items():
        metadata[metadata_field] = getattr(clusters, name)
    metadata["set"] = _connected_sets(metadata["key"], groups, matches, decided)
    return clusters


def _connected_sets(ids: Ints, groups: CopyGroups, links: Links, decided: Decisions) -> Ints:
    """Return, for each record, the lowest internal ID in its connected set."""
    matches = links.matches()
    roots = components(len(ids), matches.left, matches.right)
    roots = connect(roots, decided.same[:, 0], decided.same[:, 1])
    later_copies = groups.later_copies
    roots = connect(roots, later_copies, groups.first_copy[later_copies])

    # Each set has one row as its root. Gather the lowest ID there, then hand it to every member.
    lowest_ids = ids.copy()
    np.minimum.at(lowest_ids, roots, np.ascontiguousarray(ids))
    return lowest_ids[roots]


def match_rows(links: Links, groups: Ints) -> Rows:
    """Return rows that store each link under both of its groups. `groups` has each row's group."""
    reversed_links = links.between(links.right, links.left)
    # A link from a group to itself, which joins its copies, is stored only once.
    both_ways = Links.concat([links, reversed_links.take(links.left != links.right)])
    return schema.MATCH.rows(
        groups[both_ways.left],
        item=groups[both_ways.right],
        score=both_ways.score,
        slot=both_ways.key,
        level=both_ways.level,
        scenario=both_ways.scenario,
    )


def reversed_matches(matches: Rows) -> Rows:
    """Return the same matches as they are stored under their other groups."""
    swapped = matches.copy()
    swapped["key"] = matches["item"]
    swapped["item"] = matches["key"]
    return swapped


def stored_links(matches: Rows, groups: CopyGroups) -> Links:
    """Return each stored match once, as a link between first copies, if both groups are here."""
    matches = matches[matches["key"] <= matches["item"]]

    # Sort the groups, so that both ends of each match can be found by binary search.
    first_copies = groups.rows
    fingerprints = groups.fingerprints.view(np.int64)[first_copies]
    order = np.argsort(fingerprints)
    first_copies = first_copies[order]
    fingerprints = fingerprints[order]

    key_indices, has_key = find(fingerprints, matches["key"])
    item_indices, has_item = find(fingerprints, matches["item"])
    has_both = has_key & has_item
    key_rows = first_copies[key_indices[has_both]]
    item_rows = first_copies[item_indices[has_both]]
    matches = matches[has_both]
    return Links(
        left=np.minimum(key_rows, item_rows),
        right=np.maximum(key_rows, item_rows),
        level=matches["level"],
        score=matches["score"],
        key=matches["slot"],
        scenario=matches["scenario"],
    )


def active_decisions(decisions: Rows, numbering: Numbering) -> Decisions:
    """Return stored decisions as pairs of rows, if both records are here and none is suspended."""
    key_rows = numbering.rows_of(decisions["key"].to_numpy())
    item_rows = numbering.rows_of(decisions["item"].to_numpy())
    # Arrow packs booleans into bits, so numpy needs a copy of them.
    same = decisions["same"].to_numpy(zero_copy_only=False)
    suspended = decisions["suspended"].to_numpy(zero_copy_only=False)

    active = ~suspended & (key_rows >= 0) & (item_rows >= 0)
    lower = np.minimum(key_rows, item_rows)[active]
    higher = np.maximum(key_rows, item_rows)[active]
    same = same[active]

    # A decision is stored under both of its records. Sort the pairs, and keep the first of each.
    order = np.lexsort((higher, lower))
    kept = order[starts_run(lower[order]) | starts_run(higher[order])]
    pairs = np.stack([lower[kept], higher[kept]], axis=1).astype(np.int32)
    is_same = same[kept]
    return Decisions(pairs[is_same], pairs[~is_same])


def index_rows(metadata: Rows, name: str) -> Rows:
    """Return the rows that these records have in the index of one field of the metadata."""
    return schema.PAIR.rows(metadata[name], item=metadata["key"])


def sorted_by_key(rows: Rows) -> Rows:
    """Return rows of numbers in key order."""
    # A field of a structured array is strided, and numpy sorts a contiguous copy faster.
    keys = np.ascontiguousarray(rows["key"])
    return rows.take(np.argsort(keys))
