"""Checking a model without labels, by how often it joins decoys.

A decoy has the forenames of one record, the surname of a second, the address of a third, and so on.
Decoys are as alike as strangers are, and no two are duplicates, so every match among them is false.
This is the target-decoy method of Elias and Gygi, "Target-decoy search strategy for increased
confidence in large-scale protein identifications by mass spectrometry" (2007).
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.columns import TextColumn
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import Blocking
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import ColumnName, Elements
from samewise.standardise.texts import joined
from samewise.standardise.vocabulary import Element

# There are this many decoys times the square root of the number of records, or else the fewest.
_DECOYS_PER_ROOT = 50
_FEWEST_DECOYS = 8000
# A smaller share of false matches is within the noise of the estimate.
_HARMLESS_FALSE_SHARE = 0.03
_STRICTER_THRESHOLDS = (60, 70, 80, 90, 95, 98, 99)


class WeightedScores(NamedTuple):
    """The scores of some pairs, and how many of the file's pairs each stands for."""

    scores: Floats
    weights: Floats

    def count_from(self, threshold: float) -> float:
        """Return the estimated number of the file's pairs that reach the threshold."""
        return float(self.weights[self.scores >= threshold].sum())

    def least_count_from(self, threshold: float) -> float:
        """Return that estimate less two standard errors, so that a fluke does not raise it."""
        weights = self.weights[self.scores >= threshold]
        return float(weights.sum() - 2 * np.sqrt(np.square(weights).sum()))


def score_decoys(
    prepared: Prepared,
    judge: Judge,
    shuffled_rows: Ints,
    records: int,
    kept_together: Sequence[Collection[Element]],
    progress: Progress,
) -> WeightedScores:
    """Return the scores that a file of this many records would have if they were all strangers.

    The decoys are made from the first of `shuffled_rows`. Each of `kept_together` lists elements
    that a decoy takes from one record. All the other elements come from one further record.
    """
    rows = shuffled_rows[: max(_FEWEST_DECOYS, int(_DECOYS_PER_ROOT * records**0.5))]
    decoys = _make_decoys(prepared.elements, rows, kept_together)
    comparer = Comparer(decoys, prepared.context.frequencies, prepared.context.lexicon)
    blocking = Blocking(decoys, judge.keys, np.arange(len(rows)), progress)

    found = [np.zeros(0, np.float32)]
    for batch in blocking.batches():
        progress.check()
        candidates = blocking.pairs(batch)
        scores = judge.verdicts(Pairs(comparer, candidates.left, candidates.right)).score
        found.append(scores[scores > 0])
    scores = np.concatenate(found)
    # A share of the records has the square of that share of the pairs.
    return WeightedScores(scores, np.full(len(scores), (records / max(len(rows), 1)) ** 2))


def tighten(threshold: float, found: WeightedScores, false: WeightedScores) -> float:
    """Return the threshold, or a stricter one if the matches that it gives up are too often false.

    A threshold of 75 says that one false match costs as much as three missed ones, and so on.
    """
    if false.least_count_from(threshold) <= _HARMLESS_FALSE_SHARE * found.count_from(threshold):
        return threshold
    cost_of_false_match = threshold / (100 - threshold)

    def worth(candidate: float) -> float:
        false_count = min(false.count_from(candidate), found.count_from(candidate))
        return found.count_from(candidate) - (1 + cost_of_false_match) * false_count

    stricter = [candidate for candidate in _STRICTER_THRESHOLDS if candidate > threshold]
    # Of equal candidates, `max` returns the first, which is the loosest.
    return max([threshold, *stricter], key=worth)


def _make_decoys(
    elements: Elements, rows: Ints, kept_together: Sequence[Collection[Element]]
) -> Elements:
    """Return a decoy for each of the rows, which has the rest of its parts from other rows."""
    generator = np.random.default_rng(0)
    donors: dict[Element, Ints] = {}
    for part in kept_together:
        donors |= dict.fromkeys(part, generator.permutation(rows))

    def column_of(name: ColumnName) -> TextColumn:
        if name.element is not Element.FULL_NAME:
            return elements.own(name).take(donors.get(name.element, rows))
        forenames = decoys.column(Element.FORENAMES, name.modifier, name.group)
        surnames = decoys.column(Element.SURNAME, name.modifier, name.group)
        return TextColumn.encode(joined(forenames.decode(), surnames.decode()))

    columns = {name: partial(column_of, name) for name in elements.column_names}
    decoys = Elements(elements.countries.take(rows), elements.supplied, columns)
    return decoys
