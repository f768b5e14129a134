"""Scores from custom scenarios: the weighted mean of the similarities of their fields."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from samewise.approaches.scenarios.evidence import FieldFinding, ScenarioEvidence
from samewise.approaches.scenarios.judge import ScenarioJudge
from samewise.approaches.scenarios.model import (
    Blank,
    CustomScenario,
    Measure,
    Subject,
    Value,
    group_read,
)
from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.columns import TextColumn
from samewise.matching.blocking.encodings import encode
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.fields import Field
from samewise.matching.identity import Identity
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.results import AtLeast, Outcome, Result
from samewise.rules.comparators.values import Values
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import NO_MATCH, AllOf, AnyOf, Check, Named, Node
from samewise.standardise.elements import Supplied

_LOOSEST_LEVEL = NO_MATCH - 1
# Scores are rounded to this, so one that is a little too low may yet be enough.
_ROUNDING = 0.01
_BLANK_CODE = 0


class CustomJudge(ScenarioJudge):
    """Scores a pair by a scenario only if it shares that scenario's key, whichever proposed it."""

    def __init__(
        self, scenarios: Sequence[CustomScenario], threshold: float, supplied: Supplied
    ) -> None:
        self._scenarios = scenarios
        super().__init__(scenarios, threshold, supplied)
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
        return among, scores

    def _evidence(self, index: int, pair: Pairs) -> ScenarioEvidence:
        scenario = self._bound[index]
        findings = tuple(field.finding(pair) for field in scenario.fields)
        blanks = np.array([pair.holds(field.is_blank) for field in scenario.fields])
        total_weight = float(_total_weights(scenario.fields, blanks)[0])

        score = 0.0
        if total_weight:
            marks = sum((finding.similarity or 0) * (finding.weight or 0) for finding in findings)
            score = round(marks / total_weight, 2)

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
            check = _check(piece.subject, supplied, (Outcome.EXACT_MATCH,))
            self._key_parts.append((check, piece.part(check.left_group)))
        parts = tuple(part for _, part in self._key_parts)
        self.key = Key(scenario.name, parts, max_block_size=scenario.max_block_size)

    def sharing_key(self, pairs: Pairs, among: Ints) -> Ints:
        """Return those of the pairs at `among` whose records have the same value of the key."""
        for check, part in self._key_parts:
            operand = pairs.comparer.operand(check)
            codes = operand.values.fact(_key_codes, part)
            left_codes = codes.take(operand.left[pairs.left.take(among)])
            right_codes = codes.take(operand.right[pairs.right.take(among)])
            among = among[(left_codes == right_codes) & (left_codes != _BLANK_CODE)]
        return among


class _BoundField:
    """One field of a custom scenario, with its tests."""

    def __init__(self, measure: Measure, supplied: Supplied) -> None:
        self.measure = measure
        enough: Result = Outcome.EXACT_MATCH
        if measure.algorithm.takes_percent:
            enough = AtLeast(measure.threshold)
        self._is_alike = _check(measure.subject, supplied, (enough,), measure.algorithm)

        blank_outcomes = (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)
        self.is_blank = _check(measure.subject, supplied, blank_outcomes)
        self.passes: Node = self._is_alike
        if not _fails_if_blank(measure):
            self.passes = AnyOf((self.is_blank, self._is_alike))

    def similarity(self, pairs: Pairs, among: Ints, blank: Bools) -> Floats:
        """Return the similarity, from 0 to 100, of each pair at `among`.

        An ignored blank loses no marks here, and is left out of the total weight instead.
        """
        blank_similarity = 0.0 if self.measure.blank is Blank.DIFFERENT else 100.0
        result = np.full(len(among), blank_similarity)

        operand = pairs.comparer.operand(self._is_alike)
        populated = among[~blank]
        left = operand.left[pairs.left.take(populated)]
        right = operand.right[pairs.right.take(populated)]
        result[~blank] = self.measure.algorithm.similarities(operand.values, left, right)
        return result

    def finding(self, pair: Pairs) -> FieldFinding:
        """Return what the field makes of one pair."""
        measure = self.measure
        blank = pair.holds(self.is_blank)
        similarity = float(self.similarity(pair, np.arange(1), blank)[0])
        passed = not measure.threshold or bool(pair.holds(self.passes)[0])

        if blank[0]:
            outcome = f"Blank: {measure.blank}"
        else:
            outcome = f"{int(similarity + _ROUNDING)}%"
            if not passed:
                outcome += f", needs {measure.threshold:g}%"

        is_ignored = blank[0] and measure.blank is Blank.IGNORED
        counted_similarity = None if is_ignored else similarity
        label = measure.subject.label
        return FieldFinding(label, outcome, counted_similarity, measure.weight, passed)


def _cheap_and_heavy_first(field: _BoundField) -> tuple[bool, float]:
    return field.measure.algorithm.takes_percent, -field.measure.weight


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


def _check(
    subject: Value,
    supplied: Supplied,
    results: tuple[Result, ...],
    comparator: Comparator = EXACT_STRING,
) -> Check:
    """Return the test that comparing a subject, in the group that supplies it, gives a result."""
    group = group_read(subject, supplied) or ""
    return Check(Comparison(subject.element, results, comparator, subject.modifier), group, group)


def _key_codes(values: Values, part: KeyPart) -> Ints:
    """Return a code for each distinct value. Two codes are equal if their key parts are."""
    return TextColumn.encode(encode(values.texts, part)).codes
