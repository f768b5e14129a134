"""Settings tried on records that are standardised once, however often the settings change."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import NamedTuple, TypeVar

import numpy as np

from samewise.core.arrays import Bools, Ints, find
from samewise.core.progress import Progress
from samewise.evaluate.labels import packed
from samewise.explain.chains import strictest_chain
from samewise.matching.blocking.blocks import Blocking
from samewise.matching.blocking.splitting import BlockSplitter
from samewise.matching.clustering.links import Links, components
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.copies import CopyGroups
from samewise.matching.engine import FoundMatches, divide, find_matches
from samewise.matching.fields import Field, tagged_fields
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.matching.rule_constants import check_constants
from samewise.matching.settings import Settings
from samewise.rules.keys.model import Key

# There is room for the settings in use and for the latest edit.
_CACHE_SIZE = 2

CacheKey = TypeVar("CacheKey")
Cached = TypeVar("Cached")


@dataclass(frozen=True, eq=False)
class Trial:
    """The result of one set of settings, with the stages that led to it."""

    prepared: Prepared
    settings: Settings
    judge: Judge
    copy_groups: CopyGroups
    blocking: Blocking
    found: FoundMatches
    # For each record, the lowest row of its cluster.
    clusters: Ints
    # The same as it would be with no decisions. It is right only for records that are in one.
    unaided: Ints
    # This is empty until `unaided_clusters` has worked them out.
    _all_unaided: list[Ints] = field(default_factory=list)

    @cached_property
    def matches(self) -> Links:
        """The matches between first copies, in the order of `pair_numbers`."""
        matches = self.found.matches.matches()
        return matches.take(np.argsort(pair_numbers(matches), kind="stable"))

    @cached_property
    def copies(self) -> Ints:
        """For each first copy, how many records it stands for, including itself."""
        return np.bincount(self.copy_groups.first_copy, minlength=len(self.copy_groups.first_copy))

    @cached_property
    def another_copy(self) -> Ints:
        """For each first copy that has later copies, the row of one of them."""
        later_copies = self.copy_groups.later_copies
        another_copy = np.zeros(len(self.copy_groups.first_copy), np.int32)
        another_copy[self.copy_groups.first_copy[later_copies]] = later_copies
        return another_copy

    @cached_property
    def cluster_count(self) -> int:
        """The number of clusters that have several records."""
        return int((np.bincount(self.clusters) > 1).sum())

    def unaided_clusters(self, progress: Progress) -> Ints:
        """Return every record's cluster as it would be with no decisions."""
        if self.unaided is self.clusters:
            return self.clusters
        if not self._all_unaided:
            partitioned = divide(
                self.prepared, self.judge, self.copy_groups, self.matches, Decisions(), progress
            )
            self._all_unaided.append(partitioned.clusters)
        return self._all_unaided[0]

    def are_linked(self, left: Ints, right: Ints) -> Bools:
        """Return whether each pair of records was compared, and found to match."""
        first_copy = self.copy_groups.first_copy
        return find(pair_numbers(self.matches), packed(first_copy[left], first_copy[right]))[1]

    def chain_between(self, left: int, right: int) -> list[int]:
        """Return the records through which a chain of matches joins two, in order."""
        first_copy = self.copy_groups.first_copy
        cluster = self.clusters[[left, right]]
        links = self.matches.take(np.isin(self.clusters[self.matches.left], cluster))
        chain = strictest_chain(links, int(first_copy[left]), int(first_copy[right]))
        return [link.right for link in chain[:-1]]

    def record_pairs(self, left: Ints, right: Ints) -> Ints:
        """Return how many pairs of records each pair of first copies stands for."""
        left_copies = self.copies[left]
        pairs_among_copies = left_copies * (left_copies - 1) // 2
        return np.where(left == right, pairs_among_copies, left_copies * self.copies[right])


def pair_numbers(links: Links) -> Ints:
    """Return each link's two rows packed into one number, by which links can be sorted."""
    return packed(links.left, links.right)


class _BlockingInputs(NamedTuple):
    keys: tuple[Key, ...]
    copy_groups: CopyGroups
    compared: frozenset[Field]


class Trials:
    """Runs settings on some records, and caches the latest results of each stage.

    One thread at a time may call `run` and `blocking`.
    """

    def __init__(self, prepared: Prepared, decisions: Decisions | None = None) -> None:
        self.prepared = prepared
        self.decisions = decisions or Decisions()
        self._blockings: dict[_BlockingInputs, Blocking] = {}
        # Each entry holds the settings as they were given, and as they were fitted.
        self._fitted: list[tuple[Settings, Settings]] = []
        self._trials: dict[tuple[str, CopyGroups], Trial] = {}
        self._retagged: dict[object, Trials] = {}
        self._retagging_lock = Lock()

    def with_decisions(self, decisions: Decisions) -> Trials:
        """Return trials under other decisions, keeping all that does not depend on them."""
        other = Trials(self.prepared, decisions)
        other._blockings = dict(self._blockings)
        other._fitted = self._fitted
        return other

    def tagged_for(self, *all_settings: Settings, progress: Progress) -> Trials:
        """Return these trials, or new ones if the settings read columns that are not yet tagged."""
        records = self.prepared.records
        for settings in all_settings:
            records = settings.tagging(records)
        if records is self.prepared.records:
            return self

        tags = tuple(source.tags for source in records.sources)
        with self._retagging_lock:
            trials = self._retagged.pop(tags, None)
            if trials is None:
                prepared = Prepared.within(self.prepared.context, records, progress)
                trials = Trials(prepared, self.decisions)
            self._retagged = _with_latest(self._retagged, tags, trials)
        return trials

    def fitted(self, settings: Settings, progress: Progress) -> Settings:
        """Return the settings with whatever they learn from the records."""
        for given, fitted in self._fitted:
            if given == settings:
                return fitted
        fitted = settings.fitted(self.prepared, progress)
        if fitted is not settings:
            self._fitted = [(settings, fitted), *self._fitted][:_CACHE_SIZE]
        return fitted

    def blocking(
        self,
        keys: tuple[Key, ...],
        copy_groups: CopyGroups,
        progress: Progress,
        judge: Judge | None = None,
    ) -> Blocking:
        """Return the blocks of some keys.

        Large blocks are split by what the judge compares or, with no judge, by all that is tagged.
        """
        elements = self.prepared.elements
        compared = judge.compared if judge else tagged_fields(elements.supplied)
        inputs = _BlockingInputs(keys, copy_groups, compared)
        with progress.stage("Blocking"):
            blocking = self._take_cached_blocking(inputs)
            if blocking is None:
                splitter = BlockSplitter(elements, compared, copy_groups.fingerprints)
                blocking = Blocking(elements, keys, copy_groups.rows, progress, splitter)
        self._blockings = _with_latest(self._blockings, inputs, blocking)
        return blocking

    def run(self, *all_settings: Settings, progress: Progress) -> list[Trial]:
        """Return a trial of each of the settings.

        Trials that are run together agree on which records are copies, so they can be compared.
        """
        retagged = self.tagged_for(*all_settings, progress=progress)
        if retagged is not self:
            return retagged.run(*all_settings, progress=progress)

        fitted = [self.fitted(settings, progress) for settings in all_settings]
        judges = [settings.judge(self.prepared.elements.supplied) for settings in fitted]
        for judge in judges:
            check_constants(judge, self.prepared)

        copy_groups = self.prepared.copy_groups(*judges, progress=progress)
        return [
            self._trial(settings, judge, copy_groups, progress)
            for settings, judge in zip(fitted, judges, strict=True)
        ]

    def _take_cached_blocking(self, wanted: _BlockingInputs) -> Blocking | None:
        """Remove and return a blocking that fits. What is compared matters only to split blocks."""
        for inputs, blocking in self._blockings.items():
            same_blocks = inputs.keys == wanted.keys and inputs.copy_groups == wanted.copy_groups
            any_split = any(statistics.split_pairs for statistics in blocking.statistics)
            if same_blocks and (inputs.compared == wanted.compared or not any_split):
                return self._blockings.pop(inputs)
        return None

    def _trial(
        self, settings: Settings, judge: Judge, copy_groups: CopyGroups, progress: Progress
    ) -> Trial:
        # Settings that differ only in name give the same trial.
        cache_key = (repr(settings.to_json() | {"name": ""}), copy_groups)
        blocking = self.blocking(judge.keys, copy_groups, progress, judge)
        trial = self._trials.pop(cache_key, None)
        if trial is None:
            found = find_matches(self.prepared, judge, copy_groups, progress, blocking=blocking)
            with progress.stage("Clustering"):
                clusters = self._clusters(
                    judge, copy_groups, found.matches, self.decisions, progress
                )
                unaided = clusters
                if len(self.decisions.same) or len(self.decisions.different):
                    near = self._matches_near_decisions(copy_groups, found.matches.matches())
                    unaided = self._clusters(judge, copy_groups, near, Decisions(), progress)
            trial = Trial(
                self.prepared, settings, judge, copy_groups, blocking, found, clusters, unaided
            )
        self._trials = _with_latest(self._trials, cache_key, trial)
        return trial

    def _matches_near_decisions(self, copy_groups: CopyGroups, matches: Links) -> Links:
        """Return the matches of each connected component that has a record in a decision."""
        decided = np.concatenate([self.decisions.same.ravel(), self.decisions.different.ravel()])
        component = components(len(copy_groups.first_copy), matches.left, matches.right)
        return matches.take(
            np.isin(component[matches.left], component[copy_groups.first_copy[decided]])
        )

    def _clusters(
        self,
        judge: Judge,
        copy_groups: CopyGroups,
        matches: Links,
        decisions: Decisions,
        progress: Progress,
    ) -> Ints:
        return divide(self.prepared, judge, copy_groups, matches, decisions, progress).clusters


def _with_latest(
    cache: dict[CacheKey, Cached], key: CacheKey, value: Cached
) -> dict[CacheKey, Cached]:
    """Return a copy of a cache with a new entry, and without the oldest if it is full."""
    entries = [*cache.items(), (key, value)]
    return dict(entries[-_CACHE_SIZE:])
