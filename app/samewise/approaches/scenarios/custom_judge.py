"""Scores from custom scenarios: the weighted mean of the similarities of their fields."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from samewise.approaches.scenarios.checks import blank_check, likeness_checks, subject_check
from samewise.approaches.scenarios.evidence import FieldFinding, ScenarioEvidence
from samewise.approaches.scenarios.judge import ScenarioJudge
from samewise.approaches.scenarios.model import (
    Blank,
    Conflict,
    CustomScenario,
    Measure,
    Subject,
)
from samewise.core.arrays import Bools, Floats, Ints
from samewise.matching.blocking.encodings import encode, has_several_codes
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.fields import Field
from samewise.matching.identity import Identity
from samewise.rules.comparators.base import ROUNDING_ERROR
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import Values, share_an_alternative, share_part
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.plan import NO_MATCH, AllOf, AnyOf, Check, Named, Node
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.elements import Supplied

_LOOSEST_LEVEL = NO_MATCH - 1
# Scores are rounded to this, so one that is a little too low may yet be enough.
_ROUNDING = 0.01


class CustomJudge(ScenarioJudge):
    """Scores a pair by a scenario only if it shares that scenario's key, whichever proposed it."""

    def __init__(
        self,
        scenarios: Sequence[CustomScenario],
        conflicts: Sequence[Conflict],
        threshold: float,
        supplied: Supplied,
    ) -> None:
        self._scenarios = scenarios
        super().__init__(scenarios, conflicts, threshold, supplied)
        self._bound = {index: _BoundScenario(scenarios[index], supplied) for index in self._usable}
        self.nodes = tuple(scenario.test for scenario in self._bound.values())

        # Scenarios that have the same key share it, under the name of the first.
        keys: dict[tuple[tuple[KeyPart, ...], int], Key] = {}
        keyed_fields: set[Field] = set()
        for scenario in self._bound.values():
            key = scenario.key
            keys.setdefault((key.parts, key.max_block_size), key)
            keyed_fields.update((part.element, part.groups[0]) for part in key.parts)
        self._identity = Identity(supplied, self.compared | keyed_fields)
        self.keys = (*keys.values(), *self._identity.keys)

    def _required_subjects(self, index: int) -> Iterable[Subject]:
        scenario = self._scenarios[index]
        required = [piece.subject for piece in scenario.key]
        required += [measure.subject for measure in scenario.measures if _fails_if_blank(measure)]
        return [subject for subject in scenario.subjects() if subject in required]

    def _scores(self, index: int, pairs: Pairs, among: Ints) -> tuple[Ints, Floats]:
        scenario = self._bound[index]
        among = scenario.sharing_key(pairs, among)
        fields = sorted(scenario.fields, key=_cheap_and_heavy_first)
        for field in fields:
            if field.measure.threshold:
                among = among[pairs.holds(field.passes, among)]

        # This has a row for each field and a column for each pair.
        blanks = np.array([pairs.holds(field.is_blank, among) for field in fields])
        total_weights = _total_weights(fields, blanks)

        # A pair starts with full marks, and is dropped once it has lost too many to be kept.
        scores = np.where(total_weights > 0, 100.0, 0.0)
        for row, field in enumerate(fields):
            hopeful = np.flatnonzero(scores >= self.lowest_kept - _ROUNDING)
            among = among[hopeful]
            blanks = blanks[:, hopeful]
            total_weights = total_weights[hopeful]
            shortfall = 100 - field.similarity(pairs, among, blanks[row])
            scores = scores[hopeful] - field.measure.weight * shortfall / total_weights
        return among, _short_of_full_marks(scores)

    def _evidence(self, index: int, pair: Pairs) -> ScenarioEvidence:
        scenario = self._bound[index]
        findings = tuple(field.finding(pair) for field in scenario.fields)
        blanks = np.array([pair.holds(field.is_blank) for field in scenario.fields])
        total_weight = float(_total_weights(scenario.fields, blanks)[0])

        score = 0.0
        if total_weight:
            marks = sum((finding.similarity or 0) * (finding.weight or 0) for finding in findings)
            score = round(float(_short_of_full_marks(marks / total_weight)), 2)

        failed = [finding for finding in findings if not finding.passed]
        failure = ""
        if not len(scenario.sharing_key(pair, np.arange(1))):
            failure = "The records have different match keys, or none."
        elif failed:
            failure = f"{failed[0].label} is below its threshold."
        elif not total_weight:
            failure = "No field with a weight has a value in both records."
        name = self.scenario_names[index]
        return ScenarioEvidence(name, score, self.threshold, findings, failure)


class _BoundScenario:
    """A custom scenario, bound to the groups that the records supply."""

    def __init__(self, scenario: CustomScenario, supplied: Supplied) -> None:
        self.fields = [_BoundField(measure, supplied) for measure in scenario.measures]
        all_pass = AllOf(tuple(field.passes for field in self.fields))
        self.test = Named(scenario.name, _LOOSEST_LEVEL, all_pass)

        # The check of a part only says which column the part reads.
        self._key_parts: list[tuple[Check, KeyPart]] = []
        for piece in scenario.key:
            check = subject_check(piece.subject, supplied, (Outcome.EXACT_MATCH,))
            self._key_parts.append((check, piece.part(check.left_group)))
        parts = tuple(part for _, part in self._key_parts)
        self.key = Key(scenario.name, parts, max_block_size=scenario.max_block_size)

    def sharing_key(self, pairs: Pairs, among: Ints) -> Ints:
        """Return those of the pairs at `among` whose records have the same value of the key."""
        for check, part in self._key_parts:
            operand = pairs.comparer.operand(check)
            codes = operand.values.fact(_key_codes, part)
            left = operand.left[pairs.left.take(among)]
            right = operand.right[pairs.right.take(among)]
            if has_several_codes(part):
                among = among[share_an_alternative(codes, left, right)]
            else:
                among = among[share_part(codes.texts.codes, left, right)]
        return among


class _BoundField:
    """One field of a custom scenario, with its tests."""

    def __init__(self, measure: Measure, supplied: Supplied) -> None:
        self.measure = measure
        self._likeness_checks = likeness_checks(measure, supplied)
        self.is_blank = blank_check(measure.subject, supplied)

        ways_to_pass = self._likeness_checks
        if not _fails_if_blank(measure):
            ways_to_pass = (self.is_blank, *ways_to_pass)
        self.passes: Node = AnyOf(ways_to_pass) if len(ways_to_pass) > 1 else ways_to_pass[0]

    def similarity(self, pairs: Pairs, among: Ints, blank: Bools) -> Floats:
        """Return the similarity, from 0 to 100, of each pair at `among`.

        An ignored blank loses no marks here, and is left out of the total weight instead.
        """
        blank_similarity = 0.0 if self.measure.blank is Blank.DIFFERENT else 100.0
        result = np.full(len(among), blank_similarity)

        result[~blank] = self._by_algorithm(pairs, among[~blank]).max(axis=0)
        return result

    def _by_algorithm(self, pairs: Pairs, populated: Ints) -> Floats:
        """Return the similarities of some pairs that have no blank, in a row for each algorithm."""
        operand = pairs.comparer.operand(self.is_blank)
        left = operand.left[pairs.left.take(populated)]
        right = operand.right[pairs.right.take(populated)]

        similarities = np.zeros((len(self._likeness_checks), len(populated)))
        if len(populated):
            for row, check in enumerate(self._likeness_checks):
                comparator = pairs.comparer.with_word_counts(check.comparison).comparator
                similarities[row] = comparator.similarities(operand.values, left, right)
        return similarities

    def finding(self, pair: Pairs) -> FieldFinding:
        """Return what the field makes of one pair."""
        measure = self.measure
        blank = pair.holds(self.is_blank)
        similarity = float(self.similarity(pair, np.arange(1), blank)[0])
        passed = not measure.threshold or bool(pair.holds(self.passes)[0])

        if blank[0]:
            outcome = f"Blank: {measure.blank}"
        else:
            percent = round(float(_short_of_full_marks(similarity)), 2)
            outcome = f"{int(percent)}%"
            if len(measure.algorithms) > 1 and similarity:
                best = int(self._by_algorithm(pair, np.arange(1)).argmax())
                outcome += f" by {measure.algorithms[best].label}"
            if not passed:
                outcome += f", needs {measure.threshold:g}%"

        is_ignored = blank[0] and measure.blank is Blank.IGNORED
        counted_similarity = None if is_ignored else similarity
        label = measure.subject.label
        return FieldFinding(label, outcome, counted_similarity, measure.weight, passed)


def _short_of_full_marks(scores: Floats | float) -> Floats:
    """Return the scores, with any that is under 100 kept low enough not to be rounded to 100."""
    is_full = scores >= 100 - ROUNDING_ERROR
    return np.where(is_full, scores, np.minimum(scores, 100 - _ROUNDING))


def _cheap_and_heavy_first(field: _BoundField) -> tuple[bool, float]:
    is_costly = any(algorithm.takes_percent for algorithm in field.measure.algorithms)
    return is_costly, -field.measure.weight


def _total_weights(fields: Sequence[_BoundField], blanks: Bools) -> Floats:
    """Return each pair's total weight of the fields that count.

    It is 0 for a pair that has only blanks, because blanks alone prove nothing.
    """
    pair_count = blanks.shape[1]
    totals = np.zeros(pair_count)
    any_compared = np.zeros(pair_count, bool)
    for field, blank in zip(fields, blanks, strict=True):
        weight = field.measure.weight
        if field.measure.blank is Blank.IGNORED:
            totals += np.where(blank, 0, weight)
        else:
            totals += weight
        if weight > 0:
            any_compared |= ~blank
    return np.where(any_compared, totals, 0)


def _fails_if_blank(measure: Measure) -> bool:
    return measure.blank is Blank.DIFFERENT and measure.threshold > 0


def _key_codes(values: Values, part: KeyPart) -> Alternatives:
    """Return what each distinct value adds to a key, which may be any of several texts."""
    return Alternatives.split(encode(values.texts, part))
