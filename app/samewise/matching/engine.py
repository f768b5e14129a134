"""The whole path from records to clusters, and its stages for those who need only some."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from samewise.arrays import Ints, distinct
from samewise.matching.blocking import Blocking, Blocks, KeyStatistics
from samewise.matching.clustering import Decisions, partition
from samewise.matching.clusters import Clusters
from samewise.matching.comparing import Comparer, Pairs
from samewise.matching.forms import Forms
from samewise.matching.keying import Keyer
from samewise.matching.links import Links
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import Judge, Settings
from samewise.matching.splitting import Splitter
from samewise.progress import Progress
from samewise.rules.plan import NO_MATCH
from samewise.sources.records import Records


@dataclass(frozen=True, eq=False)
class Found:
    """Matches and near misses between first copies, and from one to itself where it has copies.

    `keyless` are the rows with no key at all. `blocks` holds each key's entries, if they were asked for.
    """

    matches: Links
    key_statistics: tuple[KeyStatistics, ...]
    keyless: Ints
    blocks: list[Blocks]


@dataclass(frozen=True, eq=False)
class Matched:
    """Records and their clusters, from a run or from a store: what is browsed, explained and exported."""

    records: Records
    settings: Settings
    context: Context
    judge: Judge
    clusters: Clusters
    key_statistics: tuple[KeyStatistics, ...]
    keyless: Ints


def match(prepared: Prepared, settings: Settings, progress: Progress, decisions: Decisions | None = None) -> Matched:
    prepared = prepared.tagged_for(settings, progress)
    settings = settings.fitted(prepared, progress)
    judge = settings.judge(prepared.elements.supplied)
    with progress.stage("Finding copies"):
        forms = prepared.forms(judge, progress=progress)
    give_back_memory(len(prepared.records))
    found = find_matches(prepared, judge, forms, progress)
    give_back_memory(len(prepared.records))
    with progress.stage("Clustering"):
        clusters = cluster(prepared, judge, forms, found.matches, decisions or Decisions(), progress)
    return Matched(prepared.records, settings, prepared.context, judge, clusters, found.key_statistics, found.keyless)


def block(prepared: Prepared, judge: Judge, forms: Forms, progress: Progress, *, keep_blocks: bool = False) -> Blocking:
    """Put the first copy of each form into the blocks of the judge's keys."""
    splitter = Splitter(prepared.elements, judge.compared, forms.fingerprints)
    return Blocking(prepared.elements, judge.keys, forms.rows, progress, splitter, keep_blocks=keep_blocks)


def find_matches(
    prepared: Prepared,
    judge: Judge,
    forms: Forms,
    progress: Progress,
    *,
    keep_blocks: bool = False,
    blocking: Blocking | None = None,
) -> Found:
    """`blocking` saves time if it was made before, for the same judge and forms."""
    with progress.stage("Blocking"):
        blocking = blocking or block(prepared, judge, forms, progress, keep_blocks=keep_blocks)
        batches = blocking.batches()
        give_back_memory(len(prepared.records))

    def compare_batch(batch: range) -> tuple[Links, Ints]:
        pairs = blocking.pairs(batch)
        links, kept = compare(prepared.comparer, judge, pairs.left, pairs.right, pairs.key)
        only_here = links.key[pairs.only_key[kept] & (links.level < NO_MATCH)]
        return links, np.bincount(only_here, minlength=len(judge.keys))

    with progress.stage("Comparing"):
        if len(batches) > 1:
            prepared.comparer.get_ready([*judge.nodes, *judge.nevers], progress)
        compared = progress.map(compare_batch, batches)
        copied = distinct(forms.first_copy[forms.later_copies])
        matches = Links.concat([*(links for links, _ in compared), compare_copies(prepared, judge, copied)])
    statistics = tuple(
        replace(key, matches_only_here=sum(int(only_here[place]) for _, only_here in compared))
        for place, key in enumerate(blocking.statistics)
    )
    return Found(matches, statistics, np.flatnonzero(~blocking.has_key[forms.first_copy]), blocking.blocks)


def give_back_memory(records: int) -> None:
    """The allocator keeps what ended threads used, which the next stage's threads may never reuse."""
    if records > 500_000:
        pa.default_memory_pool().release_unused()


def compare(comparer: Comparer, judge: Judge, left: Ints, right: Ints, key: Ints) -> tuple[Links, Ints]:
    """The matches and near misses among these pairs, and their places among them."""
    level, score, scenario = judge.verdicts(Pairs(comparer, left, right))
    kept = np.flatnonzero((level < NO_MATCH) | (score > 0))
    return Links(left[kept], right[kept], level[kept], score[kept], key[kept], scenario[kept]), kept


def compare_copies(prepared: Prepared, judge: Judge, rows: Ints) -> Links:
    """Each of these ascending rows against itself. Copies meet under any key that they have, however full its block."""
    key = first_keys(prepared, judge, rows)
    keyed = rows[key >= 0]
    return compare(prepared.comparer, judge, keyed, keyed, key[key >= 0])[0]


def first_keys(prepared: Prepared, judge: Judge, rows: Ints) -> Ints:
    """For each row, the place of the first key that it has, or -1."""
    first = np.full(len(rows), -1, np.int16)
    keyer = Keyer(prepared.elements.take(rows))
    for place, key in enumerate(judge.keys):
        if len(keyless := np.flatnonzero(first < 0)):
            first[keyer.hashes(key, keyless)[0]] = place
    return first


def cluster(
    prepared: Prepared, judge: Judge, forms: Forms, matches: Links, decisions: Decisions, progress: Progress
) -> Clusters:
    """The records must be whole connected sets of matches and "same" decisions, or all there are."""
    settled = partition(prepared.comparer, judge.never, forms, matches, decisions, prepared.unique_ids, progress)
    return Clusters.describe(settled, forms.first_copy, matches, decisions.same)
