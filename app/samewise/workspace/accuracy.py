"""Precision and recall over pairs of records, against reviewers' decisions or a column that holds the truth."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from samewise.arrays import Ints
from samewise.columns import TextColumn
from samewise.matching.clustering import Decisions
from samewise.sources.records import Records
from samewise.wording import counted
from samewise.workspace.names import no_such_column
from samewise.workspace.tables import input_table


@dataclass(frozen=True)
class Accuracy:
    """Of the labelled pairs: those rightly joined, wrongly joined and missed. `labels` says how many there are."""

    right: int
    wrong: int
    missed: int
    labels: str

    @property
    def precision(self) -> str:
        return _share(self.right, self.right + self.wrong)

    @property
    def recall(self) -> str:
        return _share(self.right, self.right + self.missed)

    def __str__(self) -> str:
        return (
            f"Precision {self.precision}, recall {self.recall}, from {self.labels}: "
            f"{counted(self.right, 'pair')} rightly joined, {self.wrong:,} wrongly joined, {self.missed:,} missed."
        )


def against_decisions(decisions: Decisions, clusters: Ints) -> Accuracy:
    """The clusters must have been formed without the decisions."""
    same, different = decisions.same, decisions.different
    right, wrong = (int((clusters[pairs[:, 0]] == clusters[pairs[:, 1]]).sum()) for pairs in (same, different))
    return Accuracy(right, wrong, len(same) - right, counted(len(same) + len(different), "decision"))


def truth_labels(records: Records, column: str) -> Ints:
    """Records with one label are one entity. A blank is 0, and is no label."""
    if column not in (table := input_table(records)).column_names:
        raise no_such_column(column, table.column_names)
    return TextColumn.encode(pc.utf8_trim_whitespace(table[column])).codes


def against_truth(labels: Ints, clusters: Ints) -> Accuracy:
    labelled = np.flatnonzero(labels)
    labels, clusters = labels[labelled].astype(np.int64), clusters[labelled]
    right = _pairs(np.unique(labels << 32 | clusters, return_counts=True)[1])
    joined, true = _pairs(np.bincount(clusters)), _pairs(np.bincount(labels))
    return Accuracy(right, joined - right, true - right, counted(len(labelled), "labelled record"))


def _pairs(sizes: Ints) -> int:
    return int((sizes * (sizes - 1) // 2).sum())


def _share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means no error."""
    return f"{part * 1000 // whole / 10:.1f}%" if whole else "unknown"
