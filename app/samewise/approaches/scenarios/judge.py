"""What the two kinds of scenario share: a pair has the score of its best scenario, or else 0."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from samewise.approaches.scenarios.checks import conflict_node
from samewise.approaches.scenarios.evidence import ScenarioEvidence
from samewise.approaches.scenarios.model import Conflict, Scenario, Subject, group_read
from samewise.core.arrays import Floats, Ints
from samewise.core.errors import SamewiseError
from samewise.core.wording import shown
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.identity import BANDS, EXACT, IDENTICAL, TOP_SCORE, Identity, levels_of
from samewise.matching.judge import Judge, Verdicts
from samewise.standardise.elements import Supplied

# A pair under the threshold is kept as a near miss down to this score.
_LOWEST_NEAR_MISS = 50.0


class ScenarioJudge(Judge):
    """Scores pairs by scenarios, which are known by their index.

    Identical records that no scenario finds Exact match under the last of `scenario_names`.
    """

    threshold: float
    lowest_kept: float
    # A subclass sets this once it knows which fields it compares.
    _identity: Identity

    def __init__(
        self,
        scenarios: Sequence[Scenario],
        conflicts: Sequence[Conflict],
        threshold: float,
        supplied: Supplied,
    ) -> None:
        self.threshold = threshold
        self.lowest_kept = min(threshold, _LOWEST_NEAR_MISS)
        self.scenario_names = (*(scenario.name for scenario in scenarios), IDENTICAL)

        # These are the indexes of the scenarios for which the records have enough columns.
        self._usable: list[int] = []
        for index, scenario in enumerate(scenarios):
            required = self._required_subjects(index)
            missing = [subject for subject in required if group_read(subject, supplied) is None]
            if missing:
                self.warnings += (_unusable_warning(scenario, missing[0]),)
            else:
                self._usable.append(index)
        if not self._usable:
            raise SamewiseError(f"{self.warnings[0]} Tag a column for it, or change the scenario.")

        for conflict in conflicts:
            if group_read(conflict.subject, supplied) is None:
                label = shown(conflict.subject.label)
                self.warnings += (f"No tagged column supplies {label}, so it keeps nobody apart.",)
            else:
                self.nevers += (conflict_node(conflict, supplied),)

    def verdicts(self, pairs: Pairs) -> Verdicts:
        """Give each pair the score of its best scenario. Of equal ones, the first counts."""
        best_scores = np.zeros(len(pairs), np.float32)
        best_scenarios = np.zeros(len(pairs), np.int8)
        for index in self._usable:
            improvable = np.flatnonzero(best_scores < TOP_SCORE)
            passing, scores = self._scores(index, pairs, improvable)
            scores = np.round(scores, 2).astype(np.float32)
            better = (scores > best_scores.take(passing)) & (scores >= self.lowest_kept)
            best_scores[passing[better]] = scores[better]
            best_scenarios[passing[better]] = index

        exact = self._identity.exact(pairs, best_scores)
        only_identical = exact & (best_scores < np.float32(BANDS[EXACT]))
        best_scenarios[only_identical] = len(self.scenario_names) - 1
        best_scores[exact] = TOP_SCORE
        return Verdicts(levels_of(best_scores, exact, self.threshold), best_scores, best_scenarios)

    def evidence(self, pair: Pairs) -> ScenarioEvidence:
        """Return how one pair fares in its best scenario, preferring one that it passes."""
        candidates = [self._evidence(index, pair) for index in self._usable]
        best = min(candidates, key=lambda evidence: (bool(evidence.failure), -evidence.score))
        falls_short = bool(best.failure) or best.score < BANDS[EXACT]
        if falls_short and self._identity.identical(pair):
            return ScenarioEvidence(IDENTICAL, TOP_SCORE, self.threshold, identical=True)
        return best

    @abstractmethod
    def _required_subjects(self, index: int) -> Iterable[Subject]:
        """Return what the records must supply for a scenario to match anything."""

    @abstractmethod
    def _scores(self, index: int, pairs: Pairs, among: Ints) -> tuple[Ints, Floats]:
        """Return those of the pairs at `among` that pass a scenario, and their scores."""

    @abstractmethod
    def _evidence(self, index: int, pair: Pairs) -> ScenarioEvidence:
        """Return how one pair fares in a scenario."""


def _unusable_warning(scenario: Scenario, missing: Subject) -> str:
    return (
        f"The scenario {shown(scenario.name)} needs {shown(missing.label)}, "
        "which no tagged column supplies, so it matches nothing."
    )
