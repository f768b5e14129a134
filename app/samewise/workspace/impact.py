"""What a change of settings does to the matches, the clusters and the reviewers' decisions."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Ints, distinct, find, starts_run
from samewise.matching.clustering import Decisions
from samewise.matching.links import Links
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH
from samewise.wording import counted
from samewise.workspace.trials import Trial, Trials, pair_numbers

MOST_CASES = 200
VERDICTS = (*LEVEL_NAMES, "No match")


class Change(StrEnum):
    GAINED = "Pairs gained"
    LOST = "Pairs lost"
    REGRADED = "Pairs at another level"
    MERGED = "Clusters merged"
    SPLIT = "Clusters split"
    CONTRADICTED = "Decisions contradicted"


class Case(NamedTuple):
    """The first two rows are a pair that shows the change."""

    rows: tuple[int, ...]
    what: str


class Effect(NamedTuple):
    total: int
    cases: list[Case]


@dataclass(frozen=True, eq=False)
class Impact:
    """A merge counts once, as the cluster that it makes, and a split as the cluster that it breaks."""

    before: Trial
    after: Trial
    effects: dict[Change, Effect]

    @property
    def changes_anything(self) -> bool:
        return any(effect.total for effect in self.effects.values())


def impact(trials: Trials, current: Settings, edited: Settings, progress: Progress) -> Impact:
    before, after = trials.run(current, edited, progress=progress)
    old, new = before.matches, after.matches
    old_level_of_new, new_level_of_old = _levels_in(old, new), _levels_in(new, old)
    copies = _Copies(after)
    regraded = (old_level_of_new != new.level) & (old_level_of_new < NO_MATCH)
    progress.check()
    effects = {
        Change.GAINED: copies.effect(new, old_level_of_new == NO_MATCH, old_level_of_new, new.level),
        Change.LOST: copies.effect(old, new_level_of_old == NO_MATCH, old.level, new_level_of_old),
        Change.REGRADED: copies.effect(new, regraded, old_level_of_new, new.level),
        Change.MERGED: _spanning(after.clusters, before.clusters, "{} from {} clusters"),
        Change.SPLIT: _spanning(before.clusters, after.clusters, "{} into {} clusters"),
        Change.CONTRADICTED: _contradicted(trials.decisions, before.unaided, after.unaided),
    }
    return Impact(before, after, effects)


def _levels_in(known: Links, asked: Links) -> Ints:
    places, found = find(pair_numbers(known), pair_numbers(asked))
    levels = np.full(len(asked), NO_MATCH, np.int8)
    levels[found] = known.level[places[found]]
    return levels


def _spread_over(places: Ints) -> Ints:
    return places[np.linspace(0, len(places) - 1, min(len(places), MOST_CASES)).astype(np.intp)]


class _Copies:
    """Turns matches between forms into pairs of records."""

    def __init__(self, trial: Trial) -> None:
        self._trial, forms = trial, trial.forms
        later = forms.later_copies
        self._another = np.zeros(len(forms.first_copy), np.int32)
        self._another[forms.first_copy[later]] = later

    def effect(self, links: Links, chosen: Bools, before: Ints, after: Ints) -> Effect:
        places = np.flatnonzero(chosen)
        count = int(self._trial.record_pairs(links.left[places], links.right[places]).sum())
        shown = _spread_over(places)
        left, right = links.left[shown], links.right[shown]
        columns = left, np.where(left == right, self._another[left], right), before[shown], after[shown]
        cases = zip(*(column.tolist() for column in columns), strict=True)
        return Effect(count, [Case((a, b), f"{VERDICTS[was]} → {VERDICTS[now]}") for a, b, was, now in cases])


def _spanning(wholes: Ints, parts: Ints, wording: str) -> Effect:
    """The clusters of one grouping whose records are in several of the other."""
    spanning = distinct(wholes[parts != parts[wholes]])
    is_shown = np.zeros(len(wholes), bool)
    is_shown[_spread_over(spanning)] = True
    rows = np.flatnonzero(is_shown[wholes])
    rows = rows[np.lexsort((parts[rows], wholes[rows]))]
    cases = []
    for members in np.split(rows, np.flatnonzero(starts_run(wholes[rows])))[1:]:
        leads = starts_run(parts[members])
        what = wording.format(counted(len(members), "record"), int(leads.sum()))
        cases.append(Case((*members[leads].tolist(), *members[~leads].tolist()), what))
    return Effect(len(spanning), cases)


def _contradicted(decisions: Decisions, before: Ints, after: Ints) -> Effect:
    """Those that the settings in use agree with, and the edited ones do not."""
    cases = []
    for pairs, same, what in ((decisions.same, True, "the same"), (decisions.different, False, "different")):
        agreed, agrees = ((clusters[pairs[:, 0]] == clusters[pairs[:, 1]]) == same for clusters in (before, after))
        cases += [Case(tuple(pair), f"Decided {what}") for pair in pairs[agreed & ~agrees].tolist()]
    return Effect(len(cases), cases[:MOST_CASES])
