"""Pairwise precision, recall and F1, measured against labels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.wording import counted
from samewise.evaluate.labels import Labels


@dataclass(frozen=True)
class Accuracy:
    """Accuracy counts the labelled pairs that were rightly joined, wrongly joined and missed."""

    right: int
    wrong: int
    missed: int
    # This says in words what the counts rest on, such as "12 decisions".
    labels: str

    @property
    def precision(self) -> str:
        """Return the share of the joined pairs that are right, as text."""
        return _percentage(self.right, self.right + self.wrong)

    @property
    def recall(self) -> str:
        """Return the share of the true pairs that were joined, as text."""
        return _percentage(self.right, self.right + self.missed)

    @property
    def f1(self) -> str:
        """Return the harmonic mean of precision and recall, as text."""
        return _percentage(2 * self.right, 2 * self.right + self.wrong + self.missed)

    def __str__(self) -> str:
        return (
            f"Precision {self.precision}, recall {self.recall}, F1 {self.f1}, from {self.labels}: "
            f"{counted(self.right, 'pair')} rightly joined, {self.wrong:,} wrongly joined, "
            f"{self.missed:,} missed."
        )


def measure(labels: Labels, clusters: Ints) -> Accuracy:
    """Measure clusters against labels. The clusters must have been formed without their help."""
    right, wrong, missed = _count_by_entity(labels.entities, clusters)

    # A labelled pair is counted by its own label, in place of whatever its records' labels gave.
    pairs = labels.labelled_pairs
    joined = clusters[pairs.left] == clusters[pairs.right]
    by_entity = labels.answers_by_entity(pairs.left, pairs.right)
    right += int((pairs.same & joined).sum() - (by_entity.same & joined).sum())
    wrong += int((~pairs.same & joined).sum() - (by_entity.different & joined).sum())
    missed += int((pairs.same & ~joined).sum() - (by_entity.same & ~joined).sum())
    return Accuracy(right, wrong, missed, str(labels))


def f1_score(right: float, wrong: float, missed: float) -> float:
    """Return the harmonic mean of precision and recall, or 0 if no pair is rightly joined."""
    if not right:
        return 0.0
    return 2 * right / (2 * right + wrong + missed)


def _count_by_entity(entities: Ints, clusters: Ints) -> tuple[int, int, int]:
    """Count the pairs of labelled records that are rightly joined, wrongly joined and missed."""
    labelled = np.flatnonzero(entities)
    entities = entities[labelled].astype(np.int64)
    clusters = clusters[labelled]

    # Pack each record's label and cluster into one number, to count the records that share both.
    _, shared_sizes = np.unique((entities << 32) | clusters, return_counts=True)
    right = _count_pairs_within(shared_sizes)
    wrong = _count_pairs_within(np.bincount(clusters)) - right
    missed = _count_pairs_within(np.bincount(entities)) - right
    return right, wrong, missed


def _count_pairs_within(sizes: Ints) -> int:
    """Count the pairs within groups of these sizes."""
    return int((sizes * (sizes - 1) // 2).sum())


def _percentage(part: int, whole: int) -> str:
    """Return a share as text. It is rounded down, so that 100% means that there is no error."""
    if not whole:
        return "unknown"
    thousandths = part * 1000 // whole
    return f"{thousandths / 10:.1f}%"
