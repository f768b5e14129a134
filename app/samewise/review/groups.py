"""Grouping the questions whose pairs differ in the same way, so that one answer serves for all."""

from __future__ import annotations

from dataclasses import dataclass
from math import lgamma

import numpy as np

from samewise.core.arrays import Floats, Ints, find, run_lengths, starts_run
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.matching.engine import Matched
from samewise.review.likeness import agreements, differences, patterns_of
from samewise.review.questions import Questions

# The scores of a group's pairs say about as much of the share that is wrong as would this many
# answers. Like cases tend to be wrong together, so it is a small number.
_ANSWERS_THAT_SCORES_ARE_WORTH = 4
# The shares of wrong pairs over which the gain of an answer is averaged. At less than a half, the
# answer changes nothing.
_SHARE_STEP = 0.01
_SHARES_WRONG = np.arange(0.5 + _SHARE_STEP / 2, 1, _SHARE_STEP)
_LEAST_DOUBT = 0.001


@dataclass(frozen=True, eq=False)
class Group:
    """A group holds two or more questions with one pattern, in the order of asking."""

    pattern: int
    # This says whether the two records of each pair are in one cluster.
    joined: bool
    questions: Questions
    # This is the number of wrong pairs of records that one answer to all is expected to mend.
    gain: float

    def __len__(self) -> int:
        return len(self.questions)

    @property
    def title(self) -> str:
        """The group in words, such as "214 pairs differ only by an initial"."""
        return f"{counted(len(self), 'pair')} {differences(self.pattern)}"

    @property
    def shared(self) -> str:
        """What the two records of each pair have in common."""
        return agreements(self.pattern)


class Grouper:
    """A grouper groups questions about one set of records, and remembers each pair's pattern."""

    def __init__(self) -> None:
        # These are parallel, and in ascending order of the codes.
        self._codes: Ints = np.empty(0, np.int64)
        self._patterns: Ints = np.empty(0, np.int64)

    def groups(self, matched: Matched, questions: Questions, progress: Progress) -> list[Group]:
        """Return the groups among some questions, led by those expected to mend most errors."""
        cluster_ids = matched.clusters.ids
        patterns = self._patterns_of(matched, questions, progress)
        joined = cluster_ids[questions.left] == cluster_ids[questions.right]

        # lexsort is stable, so each group's questions keep their order.
        order = np.lexsort((joined, patterns))
        starts = np.flatnonzero(starts_run(patterns[order]) | starts_run(joined[order]))
        sizes = run_lengths(starts, len(order))

        groups = []
        for start, size in zip(starts[sizes > 1], sizes[sizes > 1], strict=True):
            members = questions.take(order[start : start + size])
            first = order[start]
            groups.append(Group(int(patterns[first]), bool(joined[first]), members, _gain(members)))
        return sorted(groups, key=lambda group: (group.gain, len(group)), reverse=True)

    def _patterns_of(self, matched: Matched, questions: Questions, progress: Progress) -> Ints:
        _, is_known = find(self._codes, questions.codes)
        new = questions.take(~is_known)
        if len(new):
            codes = np.concatenate([self._codes, new.codes])
            new_patterns = patterns_of(matched, new.left, new.right, progress)
            order = np.argsort(codes)
            self._patterns = np.concatenate([self._patterns, new_patterns])[order]
            self._codes = codes[order]
        return self._patterns[np.searchsorted(self._codes, questions.codes)]


def _gain(questions: Questions) -> float:
    """Return how many wrong pairs of records one answer to all the questions is expected to mend.

    The answer follows the majority. If a share s of the pairs is wrong, and s is over a half, it
    mends s and spoils 1 - s of what is at stake. The share is taken to have a beta distribution.
    """
    stake = float(questions.stake.sum())
    if not stake:
        return 0.0
    doubt = np.clip(questions.gain.sum() / stake, _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    density = _beta_density(_SHARES_WRONG, float(doubt))
    return stake * float(np.sum((2 * _SHARES_WRONG - 1) * density)) * _SHARE_STEP


def _beta_density(shares: Floats, mean: float) -> Floats:
    alpha = mean * _ANSWERS_THAT_SCORES_ARE_WORTH
    beta = _ANSWERS_THAT_SCORES_ARE_WORTH - alpha
    scale = np.exp(lgamma(alpha + beta) - lgamma(alpha) - lgamma(beta))
    return np.asarray(scale * shares ** (alpha - 1) * (1 - shares) ** (beta - 1))
