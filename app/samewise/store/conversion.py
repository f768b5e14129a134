"""The engine's findings as rows of a store's tables, and back."""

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


@dataclass(frozen=True, eq=False)
class Effect:
    """The facts of all the records that a change may have touched: whole connected sets, by internal ID.

    `suspended` are rows of decisions.
    """

    before: Rows
    after: Rows
    crossings: tuple[Crossing, ...] = ()
    suspended: Rows = field(default_factory=lambda: schema.DECISION.empty)


NO_EFFECT = Effect(schema.METADATA_ROW.empty, schema.METADATA_ROW.empty)


def initial_metadata(prepared: Prepared, ids: Ints, forms: CopyGroups) -> Rows:
    """What can be said of each record without the others, except whether it has a key."""
    sources = prepared.records.sources
    hashes = np.concatenate(
        [unique_id_hashes(place, source.unique_ids()) for place, source in enumerate(sources)]
    )
    places = np.arange(len(sources)).repeat([len(source) for source in sources])
    return schema.METADATA_ROW.rows(
        ids, unique_id=hashes, form=forms.fingerprints.view(np.int64), source=places
    )


def cluster_records(
    metadata: Rows,
    prepared: Prepared,
    judge: Judge,
    forms: CopyGroups,
    matches: Links,
    decided: Decisions,
    progress: Progress,
) -> Clusters:
    """Cluster the records, and fill in their facts. `cluster` is left as the cluster's lowest row, counted from 1."""
    clusters = cluster(prepared, judge, forms, matches, decided, progress)
    made = matches.matches()
    sets = connect(components(len(metadata), made.left, made.right), *decided.same.T)
    sets = connect(sets, forms.later_copies, forms.first_copy[forms.later_copies])
    lowest = metadata["key"].copy()
    np.minimum.at(lowest, sets, lowest.copy())
    metadata["set"], metadata["cluster"] = lowest[sets], clusters.ids
    for name in ("status", "best_level", "ambiguous", "manual"):
        metadata[name] = getattr(clusters, name)
    return clusters


def match_rows(links: Links, forms: Ints) -> Rows:
    """Each link under both of its forms. `forms` has the form of each row."""
    links = Links.concat(
        [links, links.between(links.right, links.left).take(links.left != links.right)]
    )
    return schema.MATCH.rows(
        forms[links.left],
        item=forms[links.right],
        score=links.score,
        slot=links.key,
        level=links.level,
        scenario=links.scenario,
    )


def reversed_matches(matches: Rows) -> Rows:
    """The same matches, under their other forms."""
    turned = matches.copy()
    turned["key"], turned["item"] = matches["item"], matches["key"]
    return turned


def stored_links(matches: Rows, forms: CopyGroups) -> Links:
    """Each stored match once, between first copies, if both its forms are among these."""
    matches = matches[matches["key"] <= matches["item"]]
    firsts = forms.rows
    fingerprints = forms.fingerprints.view(np.int64)[firsts]
    order = np.argsort(fingerprints)
    (left, has_left), (right, has_right) = (
        find(fingerprints[order], matches[end]) for end in ("key", "item")
    )
    matches, left, right = (values[has_left & has_right] for values in (matches, left, right))
    left, right = firsts[order[left]], firsts[order[right]]
    rest = (matches[name] for name in ("level", "score", "slot", "scenario"))
    return Links(np.minimum(left, right), np.maximum(left, right), *rest)


def active_decisions(decisions: Rows, numbering: Numbering) -> Decisions:
    """Stored decisions as pairs of rows, less those that are suspended or reach beyond these records."""
    ends = np.stack(
        [numbering.rows_of(decisions[end].to_numpy()) for end in ("key", "item")], axis=1
    )
    same, suspended = (
        decisions[name].to_numpy(zero_copy_only=False) for name in ("same", "suspended")
    )
    usable = np.flatnonzero(~suspended & (ends >= 0).all(axis=1))
    pairs = np.sort(ends[usable], axis=1).astype(np.int32)
    order = np.lexsort(pairs.T[::-1])
    once = order[starts_run(pairs[order, 0]) | starts_run(pairs[order, 1])]
    return Decisions(pairs[once][same[usable][once]], pairs[once][~same[usable][once]])


def index_rows(metadata: Rows, name: str) -> Rows:
    return schema.PAIR.rows(metadata[name], item=metadata["key"])


def sorted_by_key(rows: Rows) -> Rows:
    return rows.take(np.argsort(np.ascontiguousarray(rows["key"])))
