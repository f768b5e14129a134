"""A trial's accuracy, with its wrong and its missed pairs in groups by cause."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.evaluate.accuracy import Accuracy, measure
from samewise.evaluate.errors.causes import Cause, CausedPairs, CauseFinder
from samewise.evaluate.errors.pairs import RowPairs, missed_pairs, wrong_pairs
from samewise.evaluate.labels import Labels
from samewise.evaluate.trials import Trial

# With more wrong or missed pairs than this, the causes are found for an even sample of them.
MOST_PAIRS_EXAMINED = 20_000


@dataclass(frozen=True, eq=False)
class ErrorGroup:
    """The pairs that have one cause. If they are a sample, `count` is an estimate of them all."""

    cause: Cause
    count: int
    pairs: RowPairs

    @property
    def count_text(self) -> str:
        """The count, with "about" before it if it is an estimate."""
        return f"{self.count:,}" if self.count == self.pairs.size else f"about {self.count:,}"


@dataclass(frozen=True, eq=False)
class ErrorReport:
    """The errors of a trial. The groups come largest first, and add up to the accuracy's counts.

    `clusters` are those that were measured, which no review decision helped to form.
    """

    trial: Trial
    labels: Labels
    clusters: Ints
    accuracy: Accuracy
    wrong: list[ErrorGroup]
    missed: list[ErrorGroup]


def find_errors(
    trial: Trial, labels: Labels, progress: Progress, *, limit: int = MOST_PAIRS_EXAMINED
) -> ErrorReport:
    """Measure a trial against labels, and find the cause of each error."""
    clusters = trial.unaided_clusters(progress)
    accuracy = measure(labels, clusters)
    finder = CauseFinder(trial, clusters, progress)
    wrong = _grouped(finder.of_wrong(wrong_pairs(labels, clusters, limit)), accuracy.wrong)
    missed = _grouped(finder.of_missed(missed_pairs(labels, clusters, limit)), accuracy.missed)
    return ErrorReport(trial, labels, clusters, accuracy, wrong, missed)


def _grouped(caused_pairs: CausedPairs, total: int) -> list[ErrorGroup]:
    """Gather the pairs of each cause, and share the total among the causes by their sizes."""
    pieces: dict[Cause, list[RowPairs]] = defaultdict(list)
    for cause, pairs in caused_pairs:
        if pairs.size:
            pieces[cause].append(pairs)
    pairs_of = {cause: RowPairs.concat(parts) for cause, parts in pieces.items()}
    causes = sorted(pairs_of, key=lambda cause: -pairs_of[cause].size)
    if not causes:
        return []

    # Rounding the running total, and not each share, makes the shares add up exactly.
    sizes_so_far = np.cumsum([0] + [pairs_of[cause].size for cause in causes]).tolist()
    counts = np.diff([size * total // sizes_so_far[-1] for size in sizes_so_far]).tolist()
    counts.sort(reverse=True)
    return [
        ErrorGroup(cause, count, pairs_of[cause])
        for cause, count in zip(causes, counts, strict=True)
    ]
