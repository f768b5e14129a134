"""Choosing the edits to suggest, and measuring each on labels that it was not chosen from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.arrays import Ints
from samewise.core.errors import TooLargeError
from samewise.core.progress import Progress
from samewise.core.wording import counted, listed
from samewise.evaluate.accuracy import Accuracy, f1_score, measure
from samewise.evaluate.labels import HELD_OUT_ONE_IN, Labels
from samewise.evaluate.suggestions.additions import propose_additions, worth
from samewise.evaluate.suggestions.changes import propose_changes
from samewise.evaluate.suggestions.edits import Edit, EditKind
from samewise.evaluate.suggestions.estimates import Estimator, Proposal
from samewise.evaluate.suggestions.table import build_table
from samewise.evaluate.trials import Trials
from samewise.matching.clustering.procedure import Decisions
from samewise.rules.editing.text_edits import EditError

MOST_SUGGESTIONS = 5
NO_SUGGESTIONS = "No small edit gains on the held-out labels."
_MOST_SHOWN_OF_A_KIND = 2
# The edits that are run in full hold about this many records between them, within the two limits.
_RECORDS_TRIED = 500_000
_FEWEST_TRIED = 5
_MOST_TRIED = 16
_SMALLEST_GAIN = 0.0005
# However few records have labels, a false pair counts as no more than this many.
_LARGEST_WRONG_WEIGHT = 10.0
_CHOOSING_SHARE = 1 - 1 / HELD_OUT_ONE_IN


@dataclass(frozen=True, eq=False)
class Suggestion:
    """An edit, and its effect on the held-out labels, which played no part in finding it.

    `found` is the change in the pairs that are rightly joined, and `wrong` in those wrongly joined.
    `clusters` are those of all the records once the edit is made.
    """

    edit: Edit
    found: int
    wrong: int
    f1_gain: float
    clusters: Ints

    @property
    def effect(self) -> str:
        """The gain and the loss in a sentence."""
        changes = []
        if self.found >= 0:
            changes.append(f"finds {counted(self.found, 'more true pair')}")
        else:
            changes.append(f"loses {counted(-self.found, 'true pair')}")
        if self.wrong >= 0:
            changes.append(f"joins {counted(self.wrong, 'more wrong pair')}")
        else:
            changes.append(f"separates {counted(-self.wrong, 'wrong pair')}")
        return f"F1 {self.f1_gain * 100:+.1f} points: it {listed(changes, 'and')}."


class _Scorer:
    """Measures clusters on the labels that edits are chosen from, and on the others.

    A false pair is seen only if both its records have labels, and a true pair if its one entity
    has. So when a share of the entities is labelled, each false pair that is seen stands for more.
    """

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.choosing = labels.without_held_out()
        self.choosing_weight = 1.0
        self._held_out_weight = 1.0
        if labels.entities.any():
            labelled_share = np.count_nonzero(labels.entities) / len(labels.entities)
            self.choosing_weight = min(1 / labelled_share, _LARGEST_WRONG_WEIGHT) / _CHOOSING_SHARE
            # The held-out false pairs include those with one record on each side.
            self._held_out_weight = (1 - _CHOOSING_SHARE) / (1 - _CHOOSING_SHARE**2)

    def choosing_f1(self, clusters: Ints) -> float:
        """Return the F1 on the labels that edits are chosen from."""
        counts = measure(self.choosing, clusters)
        return f1_score(counts.right, counts.wrong * self.choosing_weight, counts.missed)

    def suggestion(self, edit: Edit, before: Ints, after: Ints) -> Suggestion:
        """Return an edit with its effect on the held-out labels."""
        old = self._held_out(before)
        new = self._held_out(after)
        gain = self._held_out_f1(new) - self._held_out_f1(old)
        return Suggestion(edit, new.right - old.right, new.wrong - old.wrong, gain, after)

    def _held_out(self, clusters: Ints) -> Accuracy:
        whole = measure(self.labels, clusters)
        part = measure(self.choosing, clusters)
        return Accuracy(
            whole.right - part.right, whole.wrong - part.wrong, whole.missed - part.missed, ""
        )

    def _held_out_f1(self, counts: Accuracy) -> float:
        return f1_score(counts.right, counts.wrong * self._held_out_weight, counts.missed)


def suggest_edits(
    trials: Trials, settings: RuleSettings, labels: Labels, progress: Progress
) -> list[Suggestion]:
    """Return the few edits that gain most, the best first.

    They are found and ranked on two thirds of the labels, and measured on the rest. One that gains
    nothing there is left out. This may run while another thread uses `trials`.
    """
    trials = trials.with_decisions(Decisions())
    scorer = _Scorer(labels)
    (before,) = trials.run(settings, progress=progress)
    table = build_table(before, scorer.choosing, scorer.choosing_weight, progress)
    if not table.true_pairs and not table.losses.any():
        return []

    estimator = Estimator(settings.ruleset, trials.prepared, table, progress)
    proposals = [*propose_changes(estimator), *propose_additions(estimator)]
    trial_count = _RECORDS_TRIED // max(len(before.clusters), 1)
    trial_count = min(max(trial_count, _FEWEST_TRIED), _MOST_TRIED)

    worth_of: dict[Suggestion, float] = {}
    f1_before = scorer.choosing_f1(before.clusters)
    for proposal in _shortlist(proposals, trial_count):
        try:
            (after,) = trials.run(proposal.edit.applied_to(settings), progress=progress)
        except (TooLargeError, EditError):
            continue  # An edit that floods the engine, or that breaks the rules, is no use.
        gain = scorer.choosing_f1(after.clusters) - f1_before
        suggestion = scorer.suggestion(proposal.edit, before.clusters, after.clusters)
        if gain >= _SMALLEST_GAIN and suggestion.f1_gain >= _SMALLEST_GAIN:
            # The run knows about chains, and the estimate about strangers, so both count.
            worth_of[suggestion] = worth((gain + proposal.gain) / 2, proposal.length)

    best_first = sorted(worth_of, key=lambda suggestion: -worth_of[suggestion])
    return list(_varied(best_first))[:MOST_SUGGESTIONS]


def _shortlist(proposals: list[Proposal], count: int) -> list[Proposal]:
    """Return the best proposals that differ in effect. Each repeat of a kind counts for less."""
    best_first = sorted(proposals, key=lambda proposal: -worth(proposal.gain, proposal.length))
    by_effect: dict[bytes, Proposal] = {}
    for proposal in best_first:
        if proposal.gain >= _SMALLEST_GAIN:
            by_effect.setdefault(np.packbits(proposal.joined).tobytes(), proposal)

    repeats: Counter[EditKind] = Counter()
    ranked = []
    for proposal in by_effect.values():
        repeats[proposal.edit.kind] += 1
        ranked.append((proposal.gain / repeats[proposal.edit.kind] ** 2, proposal))
    ranked.sort(key=lambda entry: -entry[0])
    return [proposal for _, proposal in ranked[:count]]


def _varied(suggestions: list[Suggestion]) -> Iterator[Suggestion]:
    """Yield the suggestions, but few of one kind, and none with the same effect as an earlier."""
    shown: list[Suggestion] = []
    for suggestion in suggestions:
        of_its_kind = [other for other in shown if other.edit.kind is suggestion.edit.kind]
        is_repeat = any(np.array_equal(other.clusters, suggestion.clusters) for other in shown)
        if len(of_its_kind) < _MOST_SHOWN_OF_A_KIND and not is_repeat:
            shown.append(suggestion)
            yield suggestion
