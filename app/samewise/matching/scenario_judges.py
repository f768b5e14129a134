"""Scores from scenarios. A pair has the score of its best scenario, and 0 if it fails them all."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Floats, Ints
from samewise.columns import TextColumn
from samewise.errors import SamewiseError
from samewise.matching.comparators import similarities
from samewise.matching.comparing import Pairs
from samewise.matching.encodings import encode
from samewise.matching.identity import BANDS, IDENTICAL, TOP_SCORE, Identity, levels_of
from samewise.matching.settings import Judge, Verdicts
from samewise.matching.thresholds import lowest_kept
from samewise.matching.values import Values
from samewise.rules.comparisons import AtLeast, Comparator, Comparison, Outcome, Result
from samewise.rules.keys import Key, KeyPart
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH, AllOf, AnyOf, Check, Named, Node
from samewise.rules.scenario_keys import derived_keys
from samewise.rules.scenario_themes import Themes
from samewise.rules.scenarios import (
    GRADED_ALGORITHMS,
    Blank,
    Condition,
    CustomScenario,
    EntityScenario,
    Measure,
    Scenario,
    Value,
    group_read,
)
from samewise.standardise.elements import Supplied
from samewise.wording import shown

# An entity scenario's scores at each level run from the first of these up towards the second.
_FLOORS = np.array([100, *BANDS[1:], 70])
_CEILINGS = np.array([100, *BANDS])
_ROUNDING = 0.01


class Finding(NamedTuple):
    """What one field of a scenario made of a pair. `similarity` is None where it took no part in the score."""

    label: str
    outcome: str
    similarity: float | None
    weight: float | None
    passed: bool


class ScenarioEvidence(NamedTuple):
    """`failure` says why the pair fails the scenario, if it does."""

    name: str
    score: float
    findings: tuple[Finding, ...]
    failure: str


class ScenarioJudge(Judge):
    """Identical records match under the last of `scenario_names`, if no scenario finds them so."""

    _identity: Identity

    def __init__(self, scenarios: Sequence[Scenario], threshold: float, supplied: Supplied) -> None:
        self.threshold, self._lowest = threshold, lowest_kept(threshold)
        self.scenario_names = (*(scenario.name for scenario in scenarios), IDENTICAL)
        self._usable: list[int] = []
        for place, scenario in enumerate(scenarios):
            lacking = [subject for subject in scenario.subjects() if group_read(subject, supplied) is None]
            if isinstance(scenario, CustomScenario):
                needed = [piece.subject for piece in scenario.key]
                needed += [measure.subject for measure in scenario.measures if _needs_values(measure)]
                lacking = [subject for subject in lacking if subject in needed]
            if lacking:
                cause = f"needs {shown(lacking[0].label)}, which no tagged column supplies"
                self.warnings += (f"The scenario {shown(scenario.name)} {cause}, so it matches nothing.",)
            else:
                self._usable.append(place)
        if not self._usable:
            raise SamewiseError(f"{self.warnings[0]} Tag a column for it, or change the scenario.")

    def verdicts(self, pairs: Pairs) -> Verdicts:
        score, scenario = np.zeros(len(pairs), np.float32), np.zeros(len(pairs), np.int8)
        for place in self._usable:
            among, found = self._scores(place, pairs, np.flatnonzero(score < 100))
            found = np.round(found, 2).astype(np.float32)
            better = (found > score.take(among)) & (found >= self._lowest)
            score[among[better]], scenario[among[better]] = found[better], place
        exact = self._identity.exact(pairs, score)
        scenario[exact & (score < np.float32(BANDS[0]))] = len(self.scenario_names) - 1
        score[exact] = TOP_SCORE
        return Verdicts(levels_of(score, exact, self.threshold), score, scenario)

    def evidence(self, pair: Pairs) -> list[ScenarioEvidence]:
        """For each scenario, the pair's best first."""
        found = [self._evidence(place, pair) for place in self._usable]
        found.sort(key=lambda one: (bool(one.failure), -one.score))
        if (found[0].failure or found[0].score < BANDS[0]) and self._identity.identical(pair):
            found.insert(0, ScenarioEvidence(IDENTICAL, TOP_SCORE, (), ""))
        return found

    @abstractmethod
    def _scores(self, place: int, pairs: Pairs, among: Ints) -> tuple[Ints, Floats]:
        """Those of the pairs at `among` that pass one scenario, and their scores."""

    @abstractmethod
    def _evidence(self, place: int, pair: Pairs) -> ScenarioEvidence: ...


class EntityJudge(ScenarioJudge):
    """The worst condition settles a pair's level. The better that the others do, the higher it scores in that band."""

    def __init__(self, scenarios: Sequence[EntityScenario], threshold: float, country: str, supplied: Supplied) -> None:
        super().__init__(scenarios, threshold, supplied)
        usable = [scenarios[place] for place in self._usable]
        self._scenarios, self._themes = scenarios, Themes(country, supplied)
        self._holding = {place: self._themes.holding(scenarios[place]) for place in self._usable}
        self.nevers = tuple(self._themes.nevers(usable))
        self.nodes = tuple(
            Named(scenarios[place].name, max(one.strictness for one in scenarios[place].conditions), node)
            for place, node in self._holding.items()
        )
        self._identity = Identity(supplied, self.compared)
        self.keys = (*derived_keys(usable, country, supplied), *self._identity.keys)

    def _scores(self, place: int, pairs: Pairs, among: Ints) -> tuple[Ints, Floats]:
        scenario = self._scenarios[place]
        among = among[pairs.holds(self._holding[place], None if len(among) == len(pairs) else among)]
        ladders = (self._themes.ladder(condition, scenario) for condition in scenario.conditions)
        levels = np.array([pairs.first_holding(ladder[:-1], among) for ladder in ladders])
        return among, _banded(levels)

    def _evidence(self, place: int, pair: Pairs) -> ScenarioEvidence:
        scenario, findings = self._scenarios[place], []
        for condition in scenario.conditions:
            whole = self._themes.ladder(Condition(condition.subject, NO_MATCH - 1), scenario)
            level = int(pair.first_holding(whole)[0])
            passed, needed = level <= condition.strictness, LEVEL_NAMES[condition.strictness]
            outcome = "No match" if level == NO_MATCH else LEVEL_NAMES[level] + ("" if passed else f", needs {needed}")
            findings.append(Finding(condition.subject.label, outcome, 100 - 100 * level / NO_MATCH, None, passed))
        scores = self._scores(place, pair, np.arange(1))[1]
        failure = next((f"{one.label} does not agree closely enough." for one in findings if not one.passed), "")
        return ScenarioEvidence(scenario.name, round(float(scores.sum()), 2), tuple(findings), failure)


def _banded(levels: Ints) -> Floats:
    """From a row of levels for each condition."""
    worst = levels.max(axis=0)
    spare = 1 - levels.mean(axis=0) / np.maximum(worst, 1)
    return _FLOORS.take(worst) + (_CEILINGS - _FLOORS).take(worst) * spare


class _Measured:
    """One field of a custom scenario, in its group."""

    def __init__(self, measure: Measure, supplied: Supplied) -> None:
        self.measure = measure
        subject, graded = measure.subject, measure.algorithm in GRADED_ALGORITHMS
        enough = AtLeast(measure.threshold) if graded else Outcome.EXACT_MATCH
        self.check = _check(subject, supplied, (enough,), measure.algorithm)
        self.blank = _check(subject, supplied, (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED))
        self.passes: Node = self.check if _needs_values(measure) else AnyOf((self.blank, self.check))

    def similarity(self, pairs: Pairs, among: Ints, blank: Bools) -> Floats:
        """An ignored blank loses nothing here, and is left out of the total weight."""
        operand, given = pairs.comparer.operand(self.check), among[~blank]
        found = np.full(len(among), 0.0 if self.measure.blank is Blank.DIFFERENT else 100.0)
        left, right = operand.left[pairs.left.take(given)], operand.right[pairs.right.take(given)]
        found[~blank] = similarities(self.measure.algorithm, operand.values, left, right)
        return found


class CustomJudge(ScenarioJudge):
    """A pair must share a scenario's key, whichever key proposed it. Its score is the weighted mean similarity."""

    def __init__(self, scenarios: Sequence[CustomScenario], threshold: float, supplied: Supplied) -> None:
        super().__init__(scenarios, threshold, supplied)
        self._fields: dict[int, list[_Measured]] = {}
        self._key_parts: dict[int, list[tuple[Check, KeyPart]]] = {}
        keys: dict[tuple[tuple[KeyPart, ...], int], Key] = {}
        for place in self._usable:
            scenario = scenarios[place]
            self._fields[place] = [_Measured(measure, supplied) for measure in scenario.measures]
            checks = [_check(piece.subject, supplied, (Outcome.EXACT_MATCH,)) for piece in scenario.key]
            parts = tuple(piece.part(check.left_group) for piece, check in zip(scenario.key, checks, strict=True))
            self._key_parts[place] = list(zip(checks, parts, strict=True))
            limit = scenario.max_block_size
            keys.setdefault((parts, limit), Key(scenario.name, parts, max_block_size=limit))
        self.nodes = tuple(
            Named(self.scenario_names[place], NO_MATCH - 1, AllOf(tuple(field.passes for field in fields)))
            for place, fields in self._fields.items()
        )
        keyed = {(part.element, part.groups[0]) for key in keys.values() for part in key.parts}
        self._identity = Identity(supplied, self.compared | keyed)
        self.keys = (*keys.values(), *self._identity.keys)

    def _scores(self, place: int, pairs: Pairs, among: Ints) -> tuple[Ints, Floats]:
        """The cheap and the heavy fields go first, and a pair is dropped once it has lost too much to be kept."""
        among = self._sharing_key(place, pairs, among)
        fields = sorted(
            self._fields[place], key=lambda f: (f.measure.algorithm in GRADED_ALGORITHMS, -f.measure.weight)
        )
        for field in fields:
            if field.measure.threshold:
                among = among[pairs.holds(field.passes, among)]
        blanks = np.array([pairs.holds(field.blank, among) for field in fields])
        total = _total_weights([field.measure for field in fields], blanks)
        scores = 100.0 * (total > 0)
        for place_of_field, field in enumerate(fields):
            hopeful = np.flatnonzero(scores >= self._lowest - _ROUNDING)
            among, blanks, total, scores = among[hopeful], blanks[:, hopeful], total[hopeful], scores[hopeful]
            scores -= field.measure.weight * (100 - field.similarity(pairs, among, blanks[place_of_field])) / total
        return among, scores

    def _sharing_key(self, place: int, pairs: Pairs, among: Ints) -> Ints:
        for check, part in self._key_parts[place]:
            operand = pairs.comparer.operand(check)
            codes = operand.values.fact(_key_codes, part)
            mine = codes.take(operand.left[pairs.left.take(among)])
            among = among[(mine == codes.take(operand.right[pairs.right.take(among)])) & (mine != 0)]
        return among

    def _evidence(self, place: int, pair: Pairs) -> ScenarioEvidence:
        fields, only, findings = self._fields[place], np.arange(1), []
        blanks = np.array([pair.holds(field.blank) for field in fields])
        for field, blank in zip(fields, blanks, strict=True):
            measure, similarity = field.measure, float(field.similarity(pair, only, blank)[0])
            passed = not measure.threshold or bool(pair.holds(field.passes)[0])
            outcome = f"Blank: {measure.blank}" if blank[0] else f"{int(similarity + _ROUNDING)}%"
            outcome += "" if passed or blank[0] else f", needs {measure.threshold:g}%"
            counts = not blank[0] or measure.blank is not Blank.IGNORED
            findings.append(
                Finding(measure.subject.label, outcome, similarity if counts else None, measure.weight, passed)
            )
        total = float(_total_weights([field.measure for field in fields], blanks)[0])
        score = sum((one.similarity or 0) * (one.weight or 0) for one in findings) / total if total else 0
        failures = [
            *["The records have different match keys, or none."] * (not len(self._sharing_key(place, pair, only))),
            *(f"{one.label} is below its threshold." for one in findings if not one.passed),
            *["No field with a weight has a value in both records."] * (not total),
        ]
        return ScenarioEvidence(self.scenario_names[place], round(score, 2), tuple(findings), next(iter(failures), ""))


def _total_weights(measures: Sequence[Measure], blanks: Bools) -> Floats:
    """For each pair, of the fields that count. It is 0 for a pair with only blanks, which prove nothing."""
    total, compared = np.zeros(blanks.shape[1]), np.zeros(blanks.shape[1], bool)
    for measure, blank in zip(measures, blanks, strict=True):
        total += measure.weight * ~(blank & (measure.blank is Blank.IGNORED))
        compared |= ~blank & (measure.weight > 0)
    return total * compared


def _needs_values(measure: Measure) -> bool:
    return measure.blank is Blank.DIFFERENT and measure.threshold > 0


def _check(
    subject: Value, supplied: Supplied, results: tuple[Result, ...], comparator: Comparator = Comparator.EXACT_STRING
) -> Check:
    group = group_read(subject, supplied) or ""
    return Check(Comparison(subject.element, results, comparator, subject.modifier), group, group)


def _key_codes(values: Values, part: KeyPart) -> Ints:
    return TextColumn.encode(encode(values.texts, part)).codes
