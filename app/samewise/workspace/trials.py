"""Settings tried on records that are standardised once, however often the settings change."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.arrays import Ints
from samewise.matching.blocking import Blocking
from samewise.matching.clustering import Decisions, partition
from samewise.matching.comparing import Pairs
from samewise.matching.engine import Found, find_matches
from samewise.matching.forms import Forms
from samewise.matching.links import Links, components
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Judge, RuleSettings, Settings
from samewise.progress import Progress
from samewise.rules.keys import Key
from samewise.rules.syntax import Address

PAIRS_SAMPLED = 250_000
_BATCHES_SAMPLED = 3
_KEPT = 2


@dataclass(frozen=True, eq=False)
class Trial:
    """`clusters` gives each record the lowest row of its cluster. `unaided` gives the same for the records that are
    in a decision, as the settings alone would have it."""

    settings: Settings
    judge: Judge
    forms: Forms
    blocking: Blocking
    found: Found
    clusters: Ints
    unaided: Ints

    @cached_property
    def matches(self) -> Links:
        """In the order of `pair_numbers`."""
        matches = self.found.matches.matches()
        return matches.take(np.argsort(pair_numbers(matches), kind="stable"))

    @cached_property
    def cluster_count(self) -> int:
        """Of clusters of several records."""
        return int((np.bincount(self.clusters) > 1).sum())


def pair_numbers(links: Links) -> Ints:
    return links.left.astype(np.int64) << 32 | links.right


class Trials:
    """The last two trials and sets of blocks are kept: those of the settings in use and of the latest edit.

    One thread at a time may call `run` and `blocking`.
    """

    def __init__(self, prepared: Prepared, decisions: Decisions | None = None) -> None:
        self.prepared, self.decisions = prepared, decisions or Decisions()
        self._blockings: dict[tuple[tuple[Key, ...], Forms], Blocking] = {}
        self._fitted: list[tuple[Settings, Settings]] = []
        self._trials: dict[tuple[str, Forms], Trial] = {}

    def with_decisions(self, decisions: Decisions) -> Trials:
        other = Trials(self.prepared, decisions)
        other._blockings, other._fitted = dict(self._blockings), self._fitted
        return other

    def fitted(self, settings: Settings, progress: Progress) -> Settings:
        if known := next((fitted for given, fitted in self._fitted if given == settings), None):
            return known
        if (fitted := settings.fitted(self.prepared, progress)) is not settings:
            self._fitted = [(settings, fitted), *self._fitted][:_KEPT]
        return fitted

    def blocking(self, keys: tuple[Key, ...], forms: Forms, progress: Progress) -> Blocking:
        with progress.stage("Blocking"):
            blocking = self._blockings.pop((keys, forms), None)
            blocking = blocking or Blocking(self.prepared.elements, keys, forms.rows, progress)
        self._blockings = dict([*self._blockings.items(), ((keys, forms), blocking)][-_KEPT:])
        return blocking

    def run(self, *all_settings: Settings, progress: Progress) -> list[Trial]:
        """Trials that are run together agree on which records are copies, so they can be compared."""
        fitted = [self.fitted(settings, progress) for settings in all_settings]
        judges = [settings.judge(self.prepared.elements.supplied) for settings in fitted]
        forms = self.prepared.forms(*judges, progress=progress)
        return [self._trial(settings, judge, forms, progress) for settings, judge in zip(fitted, judges, strict=True)]

    def node_counts(self, settings: RuleSettings, trial: Trial, progress: Progress) -> dict[Address, int]:
        """For how many of the compared pairs each node of the rules holds. Past PAIRS_SAMPLED it is an estimate."""
        blocking = trial.blocking
        batches, random = blocking.batches(), np.random.default_rng(0)
        chosen = batches[:: -(-len(batches) // _BATCHES_SAMPLED) or 1]
        drawn = [np.stack(blocking.pairs(batch)[:2]) for batch in chosen]
        ends = np.concatenate([np.empty((2, 0), np.int64), *drawn], axis=1)
        total = ends.shape[1] * len(batches) / max(len(chosen), 1)
        sample = np.sort(random.choice(ends.shape[1], min(ends.shape[1], PAIRS_SAMPLED), replace=False))
        pairs = Pairs(self.prepared.comparer, *ends[:, sample])
        counts = {}
        for address, nodes in settings.ruleset.bind_traced(self.prepared.elements.supplied)[1].items():
            progress.check()
            holding = np.logical_or.reduce([pairs.holds(node) for node in nodes])
            count = int(holding.sum())
            counts[address] = count if total == len(pairs) else round(float(f"{count * total / len(pairs):.3g}"))
        return counts

    def _trial(self, settings: Settings, judge: Judge, forms: Forms, progress: Progress) -> Trial:
        name = repr(settings.to_json() | {"name": ""}), forms
        blocking = self.blocking(judge.keys, forms, progress)
        if not (trial := self._trials.pop(name, None)):
            found = find_matches(self.prepared, judge, forms, progress, blocking=blocking)
            with progress.stage("Clustering"):
                clusters = unaided = self._clusters(judge, forms, found.matches, self.decisions, progress)
                if len(decided := np.concatenate([self.decisions.same.ravel(), self.decisions.different.ravel()])):
                    matches = found.matches.matches()
                    sets = components(len(clusters), matches.left, matches.right)
                    near = matches.take(np.isin(sets[matches.left], sets[forms.first_copy[decided]]))
                    unaided = self._clusters(judge, forms, near, Decisions(), progress)
            trial = Trial(settings, judge, forms, blocking, found, clusters, unaided)
        self._trials = dict([*self._trials.items(), (name, trial)][-_KEPT:])
        return trial

    def _clusters(self, judge: Judge, forms: Forms, matches: Links, decisions: Decisions, progress: Progress) -> Ints:
        comparer, unique_ids = self.prepared.comparer, self.prepared.unique_ids
        return partition(comparer, judge.never, forms, matches, decisions, unique_ids, progress).clusters
