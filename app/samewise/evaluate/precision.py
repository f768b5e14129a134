"""The precision of a result, measured from a reviewer's answers about a random sample of pairs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.wording import counted

if TYPE_CHECKING:
    from samewise.store.store import Store

# A store keeps its latest check under these names. Neither holds anything about a record.
CHECK_KEY = "accuracy check"
ANSWERS_KEY = "accuracy answers"

# This many standard deviations of a normal distribution cover 95% of it.
_Z_95 = 1.96


class SampleAnswer(StrEnum):
    """What the reviewer said about one pair of the sample."""

    SAME = "same"
    DIFFERENT = "different"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class AccuracyCheck:
    """A sample of the pairs that one result joined, and the answers about it so far."""

    drawn_on: date
    settings_name: str
    joined_pairs: int
    """All the pairs of records that shared a cluster when the sample was drawn."""
    size: int
    false_share: float | None
    """The share of wrong joins that the settings estimated without any answers, if they do."""
    same: int = 0
    different: int = 0
    skipped: int = 0

    @staticmethod
    def load(store: Store) -> AccuracyCheck | None:
        """Return the store's latest check, or None if its accuracy has never been checked."""
        saved = store.values.get(CHECK_KEY)
        if not saved:
            return None
        answers = list(store.values.get(ANSWERS_KEY).values())
        return AccuracyCheck(
            drawn_on=date.fromisoformat(saved["drawn_on"]),
            settings_name=saved["settings_name"],
            joined_pairs=saved["joined_pairs"],
            size=saved["size"],
            false_share=saved.get("false_share"),
            same=answers.count(SampleAnswer.SAME),
            different=answers.count(SampleAnswer.DIFFERENT),
            skipped=answers.count(SampleAnswer.SKIPPED),
        )

    @property
    def answered(self) -> int:
        """The number of pairs that were judged to be the same or different."""
        return self.same + self.different

    @property
    def precision(self) -> float:
        """The share of the answered pairs that were rightly joined. Some must be answered."""
        return self.same / self.answered

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of the precision, or None if every joined pair was answered."""
        if self.answered == self.joined_pairs:
            return None
        return wilson_interval(self.same, self.answered)

    def sentences(self) -> list[str]:
        """Return what was measured, how far to trust it, and which result it describes."""
        sentences = [self._finding()]
        if self.skipped:
            sentences.append(f"The figure leaves out {counted(self.skipped, 'skipped pair')}.")
        if self.false_share is not None:
            sentences.append(estimate_sentence(self.false_share))

        day = f"{self.drawn_on.day} {self.drawn_on:%B %Y}"
        sentences.append(
            f"The measurement is of the result as it stood on {day}, with {self.settings_name}, "
            "before these answers or any later change corrected it. "
            "It says nothing of duplicates that were missed."
        )
        return sentences

    def _finding(self) -> str:
        pairs = counted(self.answered, "pair")
        if self.interval is None:
            return f"A reviewer checked every joined pair, and confirmed {self.same} of {pairs}."
        low, high = self.interval
        return (
            f"A reviewer confirmed {self.same} of {pairs}, drawn at random from the "
            f"{self.joined_pairs:,} that shared a cluster. With 95% confidence, the share of all "
            f"those that were rightly joined is {whole_percent(low)} to {whole_percent(high)}."
        )


def estimate_sentence(false_share: float) -> str:
    """Return a sentence on the precision that settings estimate for themselves."""
    return (
        "Without any answers, the model estimates that "
        f"{whole_percent(1 - false_share)} of its matches are right."
    )


def whole_percent(share: float) -> str:
    """Return a share as a whole percentage. Only a share of exactly 1 is called 100%."""
    text = f"{share:.0%}"
    if text == "100%" and share < 1:
        return "over 99%"
    return text


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval of a proportion, which is sound even at 0 and at 1."""
    share = successes / trials
    correction = _Z_95**2 / trials
    centre = (share + correction / 2) / (1 + correction)
    spread = math.sqrt(share * (1 - share) / trials + correction / (4 * trials))
    margin = _Z_95 * spread / (1 + correction)

    # At either end the bound is exact, which floating point might just miss.
    low = centre - margin if successes else 0.0
    high = centre + margin if successes < trials else 1.0
    return low, high


def count_joined_pairs(cluster_ids: Ints) -> int:
    """Return the number of pairs of records that share a cluster."""
    return int(_pairs_by_cluster(cluster_ids).sum())


def sample_joined_pairs(cluster_ids: Ints, size: int, seed: int) -> list[tuple[int, int]]:
    """Return up to `size` different pairs of rows that share a cluster, in a random order.

    Every such pair is equally likely, so a large cluster is drawn from in proportion to the
    pairs that it would spoil. The pairs are numbered, and never listed.
    """
    pairs_by_cluster = _pairs_by_cluster(cluster_ids)
    total = int(pairs_by_cluster.sum())
    ends = np.cumsum(pairs_by_cluster)
    numbers = np.random.default_rng(seed).choice(total, min(size, total), replace=False)

    pairs = []
    for number in numbers.tolist():
        cluster_id = int(np.searchsorted(ends, number, side="right"))
        first_number = int(ends[cluster_id] - pairs_by_cluster[cluster_id])
        earlier, later = _nth_pair(number - first_number)
        members = np.flatnonzero(cluster_ids == cluster_id)
        pairs.append((int(members[earlier]), int(members[later])))
    return pairs


def _pairs_by_cluster(cluster_ids: Ints) -> Ints:
    sizes = np.bincount(cluster_ids)
    return sizes * (sizes - 1) // 2


def _nth_pair(index: int) -> tuple[int, int]:
    """Return the pair at an index of the sequence (0, 1), (0, 2), (1, 2), (0, 3) and so on."""
    later = (1 + math.isqrt(1 + 8 * index)) // 2
    return index - later * (later - 1) // 2, later
