"""Proposals that add something: a way to match, a requirement, a @never, an exception or a key.

A new way to match is an all-of of a few conditions. It is found by beam search, guided by the
information gain of FOIL (Quinlan, "Learning logical definitions from relations", 1990).
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats
from samewise.evaluate.errors.causes import rule_name
from samewise.evaluate.suggestions.conditions import Condition
from samewise.evaluate.suggestions.edits import (
    Edit,
    EditKind,
    adding_alternative,
    adding_never,
    extending,
)
from samewise.evaluate.suggestions.estimates import Estimator, Proposal
from samewise.evaluate.suggestions.keys import key_phrase
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import LEVEL_NAMES, Named
from samewise.rules.language.syntax import Expression, Junction, Negation, Never, Operator, Rule

# Each test that an edit adds must earn this share of the edit's gain.
COST_PER_TEST = 0.03
_MOST_CONDITIONS = 4
_BEAM_WIDTH = 8
_BEST_KEPT = 2
_ALTERNATIVES_KEPT = 8
# A new key is suggested with an alternative only if it adds this share to the gain.
_WORTH_A_KEY = 0.05


class _AllOf(NamedTuple):
    """Some conditions, by their indexes, and the pairs that meet them all."""

    indexes: tuple[int, ...]
    met: Bools


def propose_additions(estimator: Estimator) -> Iterator[Proposal]:
    """Yield the best few additions of each kind."""
    for key, keyed in estimator.table.keyed_by_new.items():
        sentence = f"Add a key, to compare the records that share {key_phrase(key)}."
        joined = estimator.joined_after(keyed=estimator.table.keyed | keyed)
        yield estimator.proposal(Edit(EditKind.ADD_KEY, sentence, added_key=key), joined)
    if estimator.conditions:
        yield from _alternatives(estimator)
        yield from _requirements(estimator)
        yield from _new_nevers(estimator)
        yield from _exceptions(estimator)


def worth(gain: float, length: float) -> float:
    """Return an edit's gain, less what its length costs."""
    return gain * (1 - COST_PER_TEST * length)


def _best_conditions(
    estimator: Estimator, if_true: Bools, if_false: Bools, *, only_lenient: bool = False
) -> Iterator[tuple[Condition, Bools]]:
    """Yield the conditions that choose best between two outcomes, and what each would join."""
    gains = (estimator.scores_by_condition(if_true, if_false) - estimator.f1).tolist()
    conditions = estimator.conditions
    allowed = [index for index, gain in enumerate(gains) if gain > 0]
    if only_lenient:
        allowed = [index for index in allowed if conditions[index].is_lenient]
    allowed.sort(key=lambda index: -worth(gains[index], conditions[index].length))
    for index in allowed[:_BEST_KEPT]:
        yield conditions[index], np.where(estimator.answers[index], if_true, if_false)


def _requirements(estimator: Estimator) -> Iterator[Proposal]:
    for step in estimator.match_rules():
        assert step.address
        rule = estimator.place(step.address).statement
        assert isinstance(rule, Rule)
        without_rule = estimator.joined_if_fixed(step.address, False)
        for condition, joined in _best_conditions(
            estimator, estimator.table.together, without_rule
        ):
            name = rule_name(estimator.ruleset, step.address)
            sentence = f"In {name}, also require that {estimator.phrase(condition.expression)}."
            change = extending(rule, Operator.ALL, condition.expression)
            edit = Edit(EditKind.REQUIRE, sentence, change)
            yield estimator.proposal(edit, joined, condition.length)


def _new_nevers(estimator: Estimator) -> Iterator[Proposal]:
    # A @never must let a blank pass, or it would part records only for being incomplete.
    together = estimator.table.together
    nothing = np.zeros_like(together)
    for condition, joined in _best_conditions(estimator, together, nothing, only_lenient=True):
        opposite = _negated(condition.expression)
        sentence = f"Keep two records apart unless {estimator.phrase(condition.expression)}."
        if isinstance(condition.expression, Negation):
            sentence = f"Keep two records apart when {estimator.phrase(opposite)}."
        edit = Edit(EditKind.ADD_NEVER, sentence, adding_never(opposite))
        yield estimator.proposal(edit, joined, condition.length)


def _exceptions(estimator: Estimator) -> Iterator[Proposal]:
    for step in estimator.never_steps:
        assert step.address
        never = estimator.place(step.address).statement
        assert isinstance(never, Never)
        without_never = estimator.joined_if_fixed(step.address, False)
        for condition, joined in _best_conditions(
            estimator, without_never, estimator.table.together
        ):
            sentence = (
                f"Make an exception when {estimator.phrase(condition.expression)}, "
                f"to the rule that keeps records apart when {estimator.phrase(never.body)}."
            )
            change = extending(never, Operator.ALL, _negated(condition.expression))
            edit = Edit(EditKind.NARROW_NEVER, sentence, change)
            yield estimator.proposal(edit, joined, condition.length)


def _negated(expression: Expression) -> Expression:
    return expression.part if isinstance(expression, Negation) else Negation(expression)


def _alternatives(estimator: Estimator) -> Iterator[Proposal]:
    """Yield the best new ways to match: with the keys in use, and with each new key."""
    table = estimator.table
    # A way to match should stand by itself, so every false pair that it accepts counts against it,
    # even one that a @never or the keys would hide.
    false_pairs = ~table.together & (table.losses > 0)
    could_join = ~table.together & ~estimator.never & ~estimator.linked
    reaches = [table.keyed]
    if table.keyed_by_new:
        reaches.append(np.logical_or.reduce([table.keyed, *table.keyed_by_new.values()]))

    for reach in reaches:
        for indexes in _search_all_ofs(estimator, false_pairs | (could_join & reach)):
            yield _alternative(estimator, indexes)


def _search_all_ofs(estimator: Estimator, could_join: Bools) -> list[tuple[int, ...]]:
    """Return the sets of conditions that would raise F1 most by joining some of these pairs."""
    table = estimator.table
    answers = estimator.answers[:, could_join]
    weights = np.stack([table.gains[could_join], table.losses[could_join]], axis=1)
    lengths = np.array([condition.length for condition in estimator.conditions])
    is_lenient = np.array([condition.is_lenient for condition in estimator.conditions])
    right = table.gains @ table.together
    wrong = table.losses @ table.together

    worth_of: dict[tuple[int, ...], float] = {}
    beam = [_AllOf((), np.ones(len(weights), bool))]
    for _ in range(_MOST_CONDITIONS):
        promise_of: dict[frozenset[int], tuple[float, _AllOf, int]] = {}
        for all_of in beam:
            estimator.progress.check()
            gained, lost = (answers[:, all_of.met].astype(np.float32) @ weights[all_of.met]).T
            if not all_of.indexes:
                gained[is_lenient] = 0

            gains = table.f1_of_counts(right + gained, wrong + lost) - estimator.f1
            worths = gains * (1 - COST_PER_TEST * (lengths[list(all_of.indexes)].sum() + lengths))
            best = int(worths.argmax())
            if worths[best] > 0 and best not in all_of.indexes:
                worth_of[_without_implied(answers, (*all_of.indexes, best))] = worths[best]

            promises = _information_gain(gained, lost, *weights[all_of.met].sum(axis=0))
            for index in np.argsort(-promises, kind="stable")[:_BEAM_WIDTH].tolist():
                if promises[index] > 0:
                    # What is left to gain counts too, so that the beam does not fill with niches.
                    promise = float(gained[index] ** 2 / (gained[index] + lost[index]))
                    promise_of.setdefault(
                        frozenset([*all_of.indexes, index]), (promise, all_of, index)
                    )

        best_first = sorted(promise_of.values(), key=lambda entry: -entry[0])[:_BEAM_WIDTH]
        beam = [
            _AllOf((*all_of.indexes, index), all_of.met & answers[index])
            for _, all_of, index in best_first
        ]
    return sorted(worth_of, key=lambda indexes: -worth_of[indexes])[:_ALTERNATIVES_KEPT]


def _without_implied(answers: Bools, indexes: tuple[int, ...]) -> tuple[int, ...]:
    """Return some conditions without any that hold whenever the others do."""
    met = answers[list(indexes)].all(axis=0)
    kept = list(indexes)
    for index in indexes:
        others = [other for other in kept if other != index]
        if others and np.array_equal(answers[others].all(axis=0), met):
            kept = others
    return tuple(kept)


def _information_gain(
    gained: Floats, lost: Floats, true_before: float, false_before: float
) -> Floats:
    """Return FOIL's gain: the true pairs kept, times the bits by which precision has risen."""
    # Adding one to each count keeps the logarithms finite.
    precision_before = (true_before + 1) / (true_before + false_before + 2)
    gain: Floats = gained * np.log2((gained + 1) / (gained + lost + 2) / precision_before)
    return gain


def _alternative(estimator: Estimator, indexes: tuple[int, ...]) -> Proposal:
    """Return the proposal of an all-of, with the new key that helps it most if any helps enough."""
    table = estimator.table
    conditions = [estimator.conditions[index] for index in indexes]
    match = estimator.match | estimator.answers[list(indexes)].all(axis=0)
    joined = estimator.joined_after(match)

    best_key: Key | None = None
    score_to_beat = table.f1(joined) + _WORTH_A_KEY * abs(table.f1(joined) - estimator.f1)
    for key, keyed in table.keyed_by_new.items():
        joined_with_key = estimator.joined_after(match, keyed=table.keyed | keyed)
        if table.f1(joined_with_key) > score_to_beat:
            best_key = key
            joined = joined_with_key
            score_to_beat = table.f1(joined)

    parts = tuple(condition.expression for condition in conditions)
    expression = Junction(Operator.ALL, parts) if len(parts) > 1 else parts[0]
    sentence = f"Also match when {estimator.phrase(expression)}."
    length = sum(condition.length for condition in conditions)
    if best_key:
        sentence += f" Add a key of {key_phrase(best_key)}."
        length += 1
    change = adding_alternative(_loosest_rule(estimator), expression)
    edit = Edit(EditKind.ADD_ALTERNATIVE, sentence, change, added_key=best_key)
    return estimator.proposal(edit, joined, length)


def _loosest_rule(estimator: Estimator) -> Rule | None:
    """Return the Match rule of the loosest level that is for no one group, if there is one."""
    for step in estimator.match_rules():
        assert step.address and isinstance(step.node, Named)
        rule = estimator.place(step.address).statement
        if step.node.level == len(LEVEL_NAMES) - 1 and isinstance(rule, Rule) and not rule.group:
            return rule
    return None
