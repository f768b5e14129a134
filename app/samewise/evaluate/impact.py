"""What a change of settings does to the matches, the clusters and the reviewers' decisions."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct, find, starts_run
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.trials import Trial, Trials, pair_numbers
from samewise.matching.clustering.links import Links
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.settings import Settings
from samewise.rules.language.plan import LEVEL_NAMES, NO_MATCH

MOST_CASES = 200
VERDICTS = (*LEVEL_NAMES, "No match")


class Change(StrEnum):
    """A kind of difference between two trials."""

    GAINED = "Pairs gained"
    LOST = "Pairs lost"
    REGRADED = "Pairs at another level"
    MERGED = "Clusters merged"
    SPLIT = "Clusters split"
    CONTRADICTED = "Decisions contradicted"


class Case(NamedTuple):
    """One example of a change, and its description. The first two rows show the change."""

    rows: tuple[int, ...]
    what: str


class ChangeTally(NamedTuple):
    """How often one kind of change happens, and a limited number of examples."""

    total: int
    cases: list[Case]


@dataclass(frozen=True, eq=False)
class Impact:
    """The differences between two trials.

    A merge counts once, as the cluster that it makes, and a split as the cluster that it breaks.
    """

    before: Trial
    after: Trial
    effects: dict[Change, ChangeTally]

    @property
    def changes_anything(self) -> bool:
        """Whether any kind of change happens."""
        return any(effect.total for effect in self.effects.values())


def impact(trials: Trials, current: Settings, edited: Settings, progress: Progress) -> Impact:
    """Run both settings, and return what the edited ones change."""
    before, after = trials.run(current, edited, progress=progress)
    old = _joining_matches(before, progress)
    new = _joining_matches(after, progress)
    earlier_levels = _levels_in(old, asked=new)
    later_levels = _levels_in(new, asked=old)
    progress.check()

    gained = earlier_levels == NO_MATCH
    lost = later_levels == NO_MATCH
    regraded = ~gained & (earlier_levels != new.level)
    effects = {
        Change.GAINED: _pair_effect(after, new, gained, earlier_levels, new.level),
        Change.LOST: _pair_effect(after, old, lost, old.level, later_levels),
        Change.REGRADED: _pair_effect(after, new, regraded, earlier_levels, new.level),
        Change.MERGED: _cluster_effect(after.clusters, before.clusters, "from"),
        Change.SPLIT: _cluster_effect(before.clusters, after.clusters, "into"),
        Change.CONTRADICTED: _contradicted(trials.decisions, before.unaided, after.unaided),
    }
    return Impact(before, after, effects)


def _joining_matches(trial: Trial, progress: Progress) -> Links:
    """Return the matches without those that a @never overrules, which join nothing."""
    never = trial.judge.never
    if never is None:
        return trial.matches
    matches = trial.matches.within(trial.unaided_clusters(progress))

    # A link from a record to itself stands for its copies, which a @never can keep apart too.
    is_barred = matches.left == matches.right
    rows = matches.left[is_barred]
    is_barred[is_barred.copy()] = Pairs(trial.prepared.comparer, rows, rows).holds(never)
    return matches.take(~is_barred)


def _levels_in(known: Links, asked: Links) -> Ints:
    """Return the level that each asked pair has among the known links, or else NO_MATCH."""
    indexes, is_known = find(pair_numbers(known), pair_numbers(asked))
    levels = np.full(len(asked), NO_MATCH, np.int8)
    levels[is_known] = known.level[indexes[is_known]]
    return levels


def _sample(items: Ints) -> Ints:
    """Return as many items as may be shown, evenly spaced."""
    count = min(len(items), MOST_CASES)
    return items[np.linspace(0, len(items) - 1, count).astype(np.intp)]


def _pair_effect(
    trial: Trial, links: Links, changed: Bools, old_levels: Ints, new_levels: Ints
) -> ChangeTally:
    """Count and sample the pairs of records for which the changed links stand."""
    indexes = np.flatnonzero(changed)
    total = int(trial.record_pairs(links.left[indexes], links.right[indexes]).sum())

    cases = []
    for index in _sample(indexes):
        left = int(links.left[index])
        right = int(links.right[index])
        if right == left:
            # A link from a record to itself stands for the pairs among its copies.
            right = int(trial.another_copy[left])
        description = f"{VERDICTS[old_levels[index]]} → {VERDICTS[new_levels[index]]}"
        cases.append(Case((left, right), description))
    return ChangeTally(total, cases)


def _cluster_effect(wholes: Ints, parts: Ints, preposition: str) -> ChangeTally:
    """Count and sample the clusters in `wholes` whose records are in several of `parts`."""
    # A cluster's ID is its lowest row, so this compares each record's part with that row's.
    divided = distinct(wholes[parts != parts[wholes]])
    is_shown = np.zeros(len(wholes), bool)
    is_shown[_sample(divided)] = True

    # Sort the records by whole and then by part, and cut where each whole starts.
    rows = np.flatnonzero(is_shown[wholes])
    rows = rows[np.lexsort((parts[rows], wholes[rows]))]
    starts = np.flatnonzero(starts_run(wholes[rows]))

    cases = []
    for members in np.split(rows, starts)[1:]:
        # One record of each part goes first, so that the first two show the change.
        is_first = starts_run(parts[members])
        ordered = (*members[is_first].tolist(), *members[~is_first].tolist())
        description = f"{counted(len(members), 'record')} {preposition} {is_first.sum()} clusters"
        cases.append(Case(ordered, description))
    return ChangeTally(len(divided), cases)


def _contradicted(decisions: Decisions, before: Ints, after: Ints) -> ChangeTally:
    """Count the decisions that the current settings agree with, and the edited ones do not."""
    same = decisions.same
    different = decisions.different
    parted = same[_are_together(same, before) & ~_are_together(same, after)]
    joined = different[~_are_together(different, before) & _are_together(different, after)]

    cases = [Case(tuple(pair), "Decided the same") for pair in parted.tolist()]
    cases += [Case(tuple(pair), "Decided different") for pair in joined.tolist()]
    return ChangeTally(len(cases), cases[:MOST_CASES])


def _are_together(pairs: Ints, clusters: Ints) -> Bools:
    return clusters[pairs[:, 0]] == clusters[pairs[:, 1]]
