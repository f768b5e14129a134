"""The matching engine, which goes from standardised records to clusters.

`match` runs all the stages: finding copies, blocking, comparing and clustering. Callers that need
only some of them, such as a store, call the stages themselves.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Floats, Ints, distinct
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.blocking.blocks import Blocking, Blocks
from samewise.matching.blocking.key_statistics import KeyStatistics
from samewise.matching.blocking.keying import Keyer
from samewise.matching.blocking.splitting import BlockSplitter
from samewise.matching.clustering.clusters import Clusters, record_links
from samewise.matching.clustering.linkage import split_loose_clusters
from samewise.matching.clustering.links import Links
from samewise.matching.clustering.procedure import Decisions, Partition, partition
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.copies import CopyGroups
from samewise.matching.judge import Judge
from samewise.matching.prepared import Context, Prepared
from samewise.matching.rule_constants import check_constants
from samewise.matching.settings import Settings
from samewise.rules.language.plan import NO_MATCH

_NO_KEY = -1
_RECORDS_WORTH_RELEASING_MEMORY = 500_000


@dataclass(frozen=True, eq=False)
class FoundMatches:
    """The result of blocking and comparing.

    `matches` holds the matches and near misses between first copies. A link from a first copy to
    itself says how its copies compare with each other. `keyless` has the rows with no key at all.
    `blocks` holds each key's blocks, if they were asked for.
    """

    matches: Links
    key_statistics: tuple[KeyStatistics, ...]
    keyless: Ints
    blocks: list[Blocks]


@dataclass(frozen=True, eq=False)
class Matched:
    """Records and their clusters, from a run or a store, ready to browse, explain or export."""

    records: Records
    settings: Settings
    context: Context
    judge: Judge
    clusters: Clusters
    key_statistics: tuple[KeyStatistics, ...]
    keyless: Ints


def match(
    prepared: Prepared, settings: Settings, progress: Progress, decisions: Decisions | None = None
) -> Matched:
    """Find the clusters of the records. Settings that learn from the data do so first."""
    prepared = prepared.retagged(settings.tagging(prepared.records), progress)
    settings = settings.fitted(prepared, progress)
    judge = settings.judge(prepared.elements.supplied)
    check_constants(judge, prepared)

    with progress.stage("Finding copies"):
        copies = prepared.copy_groups(judge, progress=progress)
    _release_memory(prepared)

    found = find_matches(prepared, judge, copies, progress)
    _release_memory(prepared)

    with progress.stage("Clustering"):
        decisions = decisions or Decisions()
        clusters = cluster(prepared, judge, copies, found.matches, decisions, progress)
    return Matched(
        records=prepared.records,
        settings=settings,
        context=prepared.context,
        judge=judge,
        clusters=clusters,
        key_statistics=found.key_statistics,
        keyless=found.keyless,
    )


def block(
    prepared: Prepared,
    judge: Judge,
    copies: CopyGroups,
    progress: Progress,
    *,
    keep_blocks: bool = False,
) -> Blocking:
    """Put the first of each group of copies into the blocks of the judge's keys."""
    elements = prepared.elements
    splitter = BlockSplitter(elements, judge.compared, copies.fingerprints)
    return Blocking(elements, judge.keys, copies.rows, progress, splitter, keep_blocks=keep_blocks)


def find_matches(
    prepared: Prepared,
    judge: Judge,
    copies: CopyGroups,
    progress: Progress,
    *,
    keep_blocks: bool = False,
    blocking: Blocking | None = None,
) -> FoundMatches:
    """Block the records, and compare the pairs that the blocks propose.

    To save time, pass a `blocking` that was made before for the same judge and copies.
    """
    with progress.stage("Blocking"):
        blocking = blocking or block(prepared, judge, copies, progress, keep_blocks=keep_blocks)
        batches = blocking.batches()
        _release_memory(prepared)

    def compare_batch(batch: range) -> tuple[Links, Ints]:
        """Return the batch's links, and for each key the matches that it alone proposed."""
        pairs = blocking.pairs(batch)
        links, kept = compare(prepared.comparer, judge, pairs.left, pairs.right, pairs.key)
        sole_keys = links.key[pairs.only_key[kept] & (links.level < NO_MATCH)]
        return links, np.bincount(sole_keys, minlength=len(judge.keys))

    with progress.stage("Comparing"):
        if len(batches) > 1:
            prepared.comparer.get_ready([*judge.nodes, *judge.nevers], progress)
        results = progress.map(compare_batch, batches)
        between_groups = [links for links, _ in results]
        within_groups = _compare_copies(prepared, judge, copies)
        matches = Links.concat([*between_groups, within_groups])

    key_statistics = []
    for key_index, statistics in enumerate(blocking.statistics):
        only_here = sum(int(counts[key_index]) for _, counts in results)
        key_statistics.append(replace(statistics, matches_only_here=only_here))
    keyless = np.flatnonzero(~blocking.has_key[copies.first_copy])
    return FoundMatches(matches, tuple(key_statistics), keyless, blocking.blocks)


def compare(
    comparer: Comparer, judge: Judge, left: Ints, right: Ints, key: Ints
) -> tuple[Links, Ints]:
    """Judge pairs of rows. Return the matches and near misses, and their indices among the pairs.

    `key` has the index of the key that proposed each pair.
    """
    level, score, scenario = judge.verdicts(Pairs(comparer, left, right))
    kept = np.flatnonzero((level < NO_MATCH) | (score > 0))
    links = Links(left[kept], right[kept], level[kept], score[kept], key[kept], scenario[kept])
    return links, kept


def cluster(
    prepared: Prepared,
    judge: Judge,
    copies: CopyGroups,
    matches: Links,
    decisions: Decisions,
    progress: Progress,
) -> Clusters:
    """Cluster the records by their matches and the reviewers' decisions.

    The records may be part of a larger set, but must then be whole connected components of its
    matches and "same" decisions.
    """
    partitioned = divide(prepared, judge, copies, matches, decisions, progress)
    return Clusters.describe(partitioned, copies.first_copy, matches, decisions.same)


def divide(
    prepared: Prepared,
    judge: Judge,
    copies: CopyGroups,
    matches: Links,
    decisions: Decisions,
    progress: Progress,
) -> Partition:
    """Return who is with whom, without describing the clusters."""
    partitioned = partition(
        prepared.comparer, judge.never, copies, matches, decisions, prepared.unique_ids, progress
    )
    if not judge.linkage:
        return partitioned

    def score(left: Ints, right: Ints) -> Floats:
        return judge.verdicts(Pairs(prepared.comparer, left, right)).score

    whole = partitioned.clusters
    links = record_links(whole, copies.first_copy, matches.matches()).within(whole)
    split = split_loose_clusters(
        whole, prepared.records, copies, links, decisions.same, judge.linkage, score, progress
    )
    return replace(partitioned, clusters=split)


def _compare_copies(prepared: Prepared, judge: Judge, copies: CopyGroups) -> Links:
    """Compare each record that has later copies with itself, which tells whether they match.

    Copies are compared if they have any key at all, however large its block is.
    """
    rows = distinct(copies.first_copy[copies.later_copies])
    key = _first_keys(prepared, judge, rows)
    has_key = key != _NO_KEY
    rows = rows[has_key]
    links, _ = compare(prepared.comparer, judge, rows, rows, key[has_key])
    return links


def _first_keys(prepared: Prepared, judge: Judge, rows: Ints) -> Ints:
    """Return the index of the first key that each row has a value for, or _NO_KEY."""
    first = np.full(len(rows), _NO_KEY, np.int16)
    keyer = Keyer(prepared.elements.take(rows))
    for key_index, key in enumerate(judge.keys):
        keyless = np.flatnonzero(first == _NO_KEY)
        if len(keyless):
            keyed, _ = keyer.hashes(key, keyless)
            first[keyed] = key_index
    return first


def _release_memory(prepared: Prepared) -> None:
    """Give unused memory back to the system between the stages of a large job.

    Arrow's allocator keeps what finished threads used, which later threads may never reuse.
    """
    if len(prepared.records) > _RECORDS_WORTH_RELEASING_MEMORY:
        pa.default_memory_pool().release_unused()
