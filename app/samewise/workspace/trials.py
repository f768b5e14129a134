"""Settings tried on records that are standardised once, however often the settings change."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from threading import Lock
from typing import TypeVar

import numpy as np

from samewise.arrays import Ints
from samewise.matching.blocking import Blocking
from samewise.matching.clustering import Decisions, partition
from samewise.matching.engine import Found, find_matches
from samewise.matching.fields import Field, tagged_fields
from samewise.matching.forms import Forms
from samewise.matching.links import Links, components
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Judge, Settings
from samewise.matching.splitting import Splitter
from samewise.progress import Progress
from samewise.rules.keys import Key

_KEPT = 2
Name = TypeVar("Name")
Kept = TypeVar("Kept")


@dataclass(frozen=True, eq=False)
class Trial:
    """`clusters` gives each record the lowest row of its cluster. `unaided` gives the same for the records that are
    in a decision, as the settings alone would have it."""

    prepared: Prepared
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
    def copies(self) -> Ints:
        """For the first copy of each form, how many records have it."""
        return np.bincount(self.forms.first_copy, minlength=len(self.forms.first_copy))

    def record_pairs(self, left: Ints, right: Ints) -> Ints:
        """A pair of forms stands for each copy of one with each copy of the other."""
        ones, others = self.copies[left], self.copies[right]
        return np.where(left == right, ones * (ones - 1) // 2, ones * others)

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
        self._blockings: dict[tuple[tuple[Key, ...], Forms, frozenset[Field]], Blocking] = {}
        self._fitted: list[tuple[Settings, Settings]] = []
        self._trials: dict[tuple[str, Forms], Trial] = {}
        self._retagged: dict[object, Trials] = {}
        self._tagging = Lock()

    def with_decisions(self, decisions: Decisions) -> Trials:
        other = Trials(self.prepared, decisions)
        other._blockings, other._fitted = dict(self._blockings), self._fitted
        return other

    def tagged_for(self, *all_settings: Settings, progress: Progress) -> Trials:
        """These, or trials of the records standardised again if the settings read columns that are not tagged yet."""
        records = reduce(lambda tagged, settings: settings.tagging(tagged), all_settings, self.prepared.records)
        if records is self.prepared.records:
            return self
        tags = tuple(source.tags for source in records.sources)
        with self._tagging:
            trials = self._retagged.pop(tags, None)
            trials = trials or Trials(Prepared.within(self.prepared.context, records, progress), self.decisions)
            self._retagged = _with_latest(self._retagged, tags, trials)
        return trials

    def fitted(self, settings: Settings, progress: Progress) -> Settings:
        if known := next((fitted for given, fitted in self._fitted if given == settings), None):
            return known
        if (fitted := settings.fitted(self.prepared, progress)) is not settings:
            self._fitted = [(settings, fitted), *self._fitted][:_KEPT]
        return fitted

    def blocking(self, keys: tuple[Key, ...], forms: Forms, progress: Progress, judge: Judge | None = None) -> Blocking:
        """Blocks are split by what the judge compares, or with none by all that is tagged."""
        elements = self.prepared.elements
        compared = judge.compared if judge else tagged_fields(elements.supplied)
        splitter = Splitter(elements, compared, forms.fingerprints)
        with progress.stage("Blocking"):
            blocking = self._kept_blocking(keys, forms, compared)
            blocking = blocking or Blocking(elements, keys, forms.rows, progress, splitter)
        self._blockings = _with_latest(self._blockings, (keys, forms, compared), blocking)
        return blocking

    def _kept_blocking(self, keys: tuple[Key, ...], forms: Forms, compared: frozenset[Field]) -> Blocking | None:
        """Take a kept blocking that fits. What is compared matters only to split blocks."""
        for name, blocking in self._blockings.items():
            any_split = any(key.split_pairs for key in blocking.statistics)
            if name[:2] == (keys, forms) and (name[2] == compared or not any_split):
                return self._blockings.pop(name)
        return None

    def run(self, *all_settings: Settings, progress: Progress) -> list[Trial]:
        """Trials that are run together agree on which records are copies, so they can be compared."""
        if (tagged := self.tagged_for(*all_settings, progress=progress)) is not self:
            return tagged.run(*all_settings, progress=progress)
        fitted = [self.fitted(settings, progress) for settings in all_settings]
        judges = [settings.judge(self.prepared.elements.supplied) for settings in fitted]
        forms = self.prepared.forms(*judges, progress=progress)
        return [self._trial(settings, judge, forms, progress) for settings, judge in zip(fitted, judges, strict=True)]

    def _trial(self, settings: Settings, judge: Judge, forms: Forms, progress: Progress) -> Trial:
        name = repr(settings.to_json() | {"name": ""}), forms
        blocking = self.blocking(judge.keys, forms, progress, judge)
        if not (trial := self._trials.pop(name, None)):
            found = find_matches(self.prepared, judge, forms, progress, blocking=blocking)
            with progress.stage("Clustering"):
                clusters = unaided = self._clusters(judge, forms, found.matches, self.decisions, progress)
                if len(decided := np.concatenate([self.decisions.same.ravel(), self.decisions.different.ravel()])):
                    matches = found.matches.matches()
                    sets = components(len(clusters), matches.left, matches.right)
                    near = matches.take(np.isin(sets[matches.left], sets[forms.first_copy[decided]]))
                    unaided = self._clusters(judge, forms, near, Decisions(), progress)
            trial = Trial(self.prepared, settings, judge, forms, blocking, found, clusters, unaided)
        self._trials = _with_latest(self._trials, name, trial)
        return trial

    def _clusters(self, judge: Judge, forms: Forms, matches: Links, decisions: Decisions, progress: Progress) -> Ints:
        comparer, unique_ids = self.prepared.comparer, self.prepared.unique_ids
        return partition(comparer, judge.never, forms, matches, decisions, unique_ids, progress).clusters


def _with_latest(kept: dict[Name, Kept], name: Name, latest: Kept) -> dict[Name, Kept]:
    return dict([*kept.items(), (name, latest)][-_KEPT:])
