"""Pairwise precision and recall, against reviewers' decisions or a column of true labels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.core.naming import no_such_column
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.export.tables import input_table
from samewise.matching.clustering.procedure import Decisions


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

    def __str__(self) -> str:
        return (
            f"Precision {self.precision}, recall {self.recall}, from {self.labels}: "
            f"{counted(self.right, 'pair')} rightly joined, {self.wrong:,} wrongly joined, "
            f"{self.missed:,} missed."
        )


def against_decisions(decisions: Decisions, clusters: Ints) -> Accuracy:
    """Measure clusters against decisions. The clusters must have been formed without them."""
    right = _count_joined(decisions.same, clusters)
    wrong = _count_joined(decisions.different, clusters)
    missed = len(decisions.same) - right
    decision_count = len(decisions.same) + len(decisions.different)
    return Accuracy(right, wrong, missed, counted(decision_count, "decision"))


def truth_labels(records: Records, column: str) -> Ints:
    """Return a number for each record's value in a column. A blank gives 0, which is no label."""
    table = input_table(records)
    if column not in table.column_names:
        raise no_such_column(column, table.column_names)
    return TextColumn.encode(pc.utf8_trim_whitespace(table[column])).codes


def against_truth(labels: Ints, clusters: Ints) -> Accuracy:
    """Measure clusters against true labels. Records with the same label belong together."""
    labelled = np.flatnonzero(labels)
    labels = labels[labelled].astype(np.int64)
    clusters = clusters[labelled]

    # Pack each record's label and cluster into one number, to count the records that share both.
    _, shared_sizes = np.unique((labels << 32) | clusters, return_counts=True)
    right = _count_pairs_within(shared_sizes)
    wrong = _count_pairs_within(np.bincount(clusters)) - right
    missed = _count_pairs_within(np.bincount(labels)) - right
    return Accuracy(right, wrong, missed, counted(len(labelled), "labelled record"))


def _count_joined(pairs: Ints, clusters: Ints) -> int:
    """Count the pairs of rows that are in one cluster."""
    return int((clusters[pairs[:, 0]] == clusters[pairs[:, 1]]).sum())


def _count_pairs_within(sizes: Ints) -> int:
    """Count the pairs within groups of these sizes."""
    return int((sizes * (sizes - 1) // 2).sum())


def _percentage(part: int, whole: int) -> str:
    """Return a share as text. It is rounded down, so that 100% means that there is no error."""
    if not whole:
        return "unknown"
    thousandths = part * 1000 // whole
    return f"{thousandths / 10:.1f}%"
