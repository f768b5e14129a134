"""Scores from entity scenarios, whose conditions are tested by the themes of the presets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from samewise.approaches.scenarios.evidence import FieldFinding, ScenarioEvidence
from samewise.approaches.scenarios.judge import ScenarioJudge
from samewise.approaches.scenarios.keys import derived_keys
from samewise.approaches.scenarios.model import Condition, Conflict, EntityScenario, Subject
from samewise.approaches.scenarios.themes import Themes
from samewise.core.arrays import Floats, Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.identity import BANDS, TOP_SCORE, Identity
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import LEVEL_NAMES, NO_MATCH, Named
from samewise.standardise.elements import Supplied

_LOOSEST_LEVEL = NO_MATCH - 1
_LOWEST_SCORE = 70
# The scores of each level run from its floor up towards its ceiling.
_FLOORS = np.array([TOP_SCORE, *BANDS[1:], _LOWEST_SCORE])
_CEILINGS = np.array([TOP_SCORE, *BANDS])


class EntityJudge(ScenarioJudge):
    """A pair has the level of its worst condition. The others raise its score within that level.

    Its `scenario_keys` are the user's own, or else are derived from the scenarios.
    """

    def __init__(
        self,
        scenarios: Sequence[EntityScenario],
        conflicts: Sequence[Conflict],
        own_keys: tuple[Key, ...],
        threshold: float,
        country: str,
        supplied: Supplied,
    ) -> None:
        self._scenarios = scenarios
        super().__init__(scenarios, conflicts, threshold, supplied)
        usable = [scenarios[index] for index in self._usable]
        self._themes = Themes(country, supplied)
        self._tests = {index: self._themes.holding(scenarios[index]) for index in self._usable}

        self.nevers += tuple(self._themes.nevers(usable))
        self.nodes = tuple(self._named_test(index) for index in self._usable)
        self._identity = Identity(supplied, self.compared)
        self.scenario_keys = own_keys or derived_keys(usable, country, supplied)
        self.keys = (*self.scenario_keys, *self._identity.keys)

    def _named_test(self, index: int) -> Named:
        """Return a scenario's test under its name, at the level of its loosest condition."""
        scenario = self._scenarios[index]
        loosest = max(condition.strictness for condition in scenario.conditions)
        return Named(scenario.name, loosest, self._tests[index])

    def _required_subjects(self, index: int) -> Iterable[Subject]:
        return self._scenarios[index].subjects()

    def _scores(self, index: int, pairs: Pairs, among: Ints) -> tuple[Ints, Floats]:
        scenario = self._scenarios[index]
        # Asking about all the pairs is quicker than naming each of them.
        asked = None if len(among) == len(pairs) else among
        passing = among[pairs.holds(self._tests[index], asked)]

        levels = []
        for condition in scenario.conditions:
            # The loosest test is known to hold, so it need not be tried again.
            stricter_tests = self._themes.ladder(condition, scenario)[:-1]
            levels.append(pairs.first_holding(stricter_tests, passing))
        return passing, _scores_from_levels(np.array(levels))

    def _evidence(self, index: int, pair: Pairs) -> ScenarioEvidence:
        scenario = self._scenarios[index]
        findings = tuple(
            self._finding(condition, scenario, pair) for condition in scenario.conditions
        )
        failed = [finding for finding in findings if not finding.passed]
        failure = f"{failed[0].label} does not agree closely enough." if failed else ""

        _, scores = self._scores(index, pair, np.arange(1))
        score = round(float(scores[0]), 2) if len(scores) else 0.0
        return ScenarioEvidence(scenario.name, score, self.threshold, findings, failure)

    def _finding(self, condition: Condition, scenario: EntityScenario, pair: Pairs) -> FieldFinding:
        """Return the level that a pair reaches in a condition, even if that is not enough."""
        all_tests = self._themes.ladder(Condition(condition.subject, _LOOSEST_LEVEL), scenario)
        level = int(pair.first_holding(all_tests)[0])
        passed = level <= condition.strictness

        if level == NO_MATCH:
            outcome = "No match"
        elif passed:
            outcome = LEVEL_NAMES[level]
        else:
            outcome = f"{LEVEL_NAMES[level]}, needs {LEVEL_NAMES[condition.strictness]}"
        similarity = 100 - 100 * level / NO_MATCH
        return FieldFinding(condition.subject.label, outcome, similarity, None, passed)


def _scores_from_levels(levels: Ints) -> Floats:
    """Return each pair's score, given a row of levels for each condition."""
    worst = levels.max(axis=0)
    # This is 0 if every condition is as bad as the worst, and nears 1 as the others improve.
    share_of_band = 1 - levels.mean(axis=0) / np.maximum(worst, 1)
    return _FLOORS.take(worst) + (_CEILINGS - _FLOORS).take(worst) * share_of_band
