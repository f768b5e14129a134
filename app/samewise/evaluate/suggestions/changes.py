"""Proposals that change or remove something that the rules and the keys already have."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from samewise.core.arrays import Bools
from samewise.evaluate.errors.causes import node_at, rule_name
from samewise.evaluate.phrases import BLANK_OUTCOMES
from samewise.evaluate.suggestions.conditions import measures_for
from samewise.evaluate.suggestions.edits import Edit, EditKind, removing, replacing
from samewise.evaluate.suggestions.estimates import Estimator, Override, Proposal
from samewise.rules.comparators.registry import COMPARATORS
from samewise.rules.comparators.results import AtLeast, AtMost, Result, is_disagreement
from samewise.rules.language.binding import Step
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import Check
from samewise.rules.language.symbols import is_match_rule
from samewise.rules.language.syntax import (
    Address,
    ElementTest,
    Expression,
    Junction,
    Never,
    Operator,
    Rule,
    is_statement_path,
)

# Only the tests that could mend most are tried with other results, as each try reads the records.
_TESTS_VARIED = 12
# An edit inside a rule reaches every use of that rule, so it is as hard to judge as a few tests.
_INNER_EDIT_LENGTH = 4.0
# An edit may make a named rule hold for this many times as many pairs, or as few.
_LARGEST_DRIFT = 2
_PERCENT_STEPS = (-20, -10, -5, 5, 10)
_COUNT_STEPS = (-1, 1, 2)


def propose_changes(estimator: Estimator) -> Iterator[Proposal]:
    """Yield the removal of each @never, part and key, and other results for some tests."""
    for step in estimator.never_steps:
        assert step.address
        yield _drop_never(estimator, step.address)
    yield from _remove_keys(estimator)

    best_case_by_test = {}
    for address in estimator.used_addresses:
        if is_statement_path(address.path):
            continue
        estimator.progress.check()
        yield from _remove_part(estimator, address)
        if isinstance(node_at(estimator.ruleset, address), ElementTest):
            best_case_by_test[address] = _best_case(estimator, address)

    hopeful = [address for address, f1 in best_case_by_test.items() if f1 > estimator.f1]
    hopeful.sort(key=lambda address: -best_case_by_test[address])
    for address in hopeful[:_TESTS_VARIED]:
        yield from _vary_test(estimator, address)


def _drop_never(estimator: Estimator, address: Address) -> Proposal:
    place = estimator.place(address)
    assert isinstance(place.statement, Never)
    sentence = f"Stop keeping records apart when {estimator.phrase(place.statement.body)}."
    edit = Edit(EditKind.DROP_NEVER, sentence, removing(place))
    return estimator.proposal(edit, estimator.joined_if_fixed(address, False), length=0)


def _remove_keys(estimator: Estimator) -> Iterator[Proposal]:
    keyed_by = estimator.table.keyed_by
    if len(keyed_by) < 2:
        return
    key_counts = np.add.reduce(list(keyed_by.values()), dtype=np.int16)
    for key, keyed in keyed_by.items():
        edit = Edit(EditKind.REMOVE_KEY, f'Remove the key "{key.description}".', removed_key=key)
        yield estimator.proposal(edit, estimator.joined_after(keyed=key_counts > keyed), length=0)


def _remove_part(estimator: Estimator, address: Address) -> Iterator[Proposal]:
    """Yield the removal of a node, if it is one of the parts of a junction."""
    ruleset = estimator.ruleset
    parent = node_at(ruleset, Address(address.file, address.path[:-1]))
    if not isinstance(parent, Junction) or len(parent.parts) < 2:
        return

    node = node_at(ruleset, address)
    assert isinstance(node, Expression)

    # Without one of its parts, an all-of answers as if that held, and an any-of as if it failed.
    was_required = parent.operator is Operator.ALL
    override = estimator.fixed(was_required)
    joined = estimator.joined_with(address, override)
    if estimator.table.f1(joined) <= estimator.f1 or _spoils_rule(estimator, address, override):
        return
    verb = "requiring" if was_required else "accepting"
    sentence = f"In {rule_name(ruleset, address)}, stop {verb} that {estimator.phrase(node)}."
    edit = Edit(EditKind.REMOVE_PART, sentence, removing(estimator.place(address)))
    yield estimator.proposal(edit, joined, _INNER_EDIT_LENGTH)


def _spoils_rule(estimator: Estimator, address: Address, override: Override) -> bool:
    """Return whether an edit would leave a rule that does not mean what its name says.

    That is so if it loosens a level when there is a looser one, or if it changes a named rule
    beyond recognition, as by making one about streets hold for records that have none.
    """
    rule = estimator.place(address).statement
    if not isinstance(rule, Rule):
        return False
    before, after = estimator.rule_counts_with(address, override)
    if not is_match_rule(rule.name) and max(before, after) > _LARGEST_DRIFT * min(before, after):
        return True

    definitions = estimator.ruleset.analysis.definitions_of(rule.name)
    own_level = next(other.level for other in definitions if other.statement == rule)
    return after > before and own_level != max(other.level or 0 for other in definitions)


def _best_case(estimator: Estimator, address: Address) -> float:
    """Return the F1 if a test gave each pair whichever answer is better for it."""
    if_true = estimator.joined_if_fixed(address, True)
    if_false = estimator.joined_if_fixed(address, False)
    is_true_pair = estimator.table.gains > 0
    return estimator.table.f1(np.where(is_true_pair, if_true | if_false, if_true & if_false))


def _vary_test(estimator: Estimator, address: Address) -> Iterator[Proposal]:
    test = node_at(estimator.ruleset, address)
    assert isinstance(test, ElementTest)
    for comparison in _variants(test.comparison):
        override = partial(_answers_of, estimator, comparison)
        joined = estimator.joined_with(address, override)
        if estimator.table.f1(joined) <= estimator.f1 or _spoils_rule(estimator, address, override):
            continue
        new_test = replace(test, comparison=comparison)
        sentence = (
            f"In {rule_name(estimator.ruleset, address)}, change "
            f'"{estimator.phrase(test)}" to "{estimator.phrase(new_test)}".'
        )
        edit = Edit(EditKind.CHANGE_TEST, sentence, replacing(estimator.place(address), new_test))
        yield estimator.proposal(edit, joined, _INNER_EDIT_LENGTH)


def _answers_of(estimator: Estimator, comparison: Comparison, step: Step) -> Bools:
    """Return a comparison's answers in the groups that a test's step reads."""
    if isinstance(step.node, Check):
        return estimator.pairs.holds(replace(step.node, comparison=comparison))
    answers: Bools = np.logical_or.reduce(
        [_answers_of(estimator, comparison, part) for part in step.parts]
    )
    return answers


def _variants(comparison: Comparison) -> Iterator[Comparison]:
    """Yield the comparisons that are a little looser or a little tighter than one."""
    results = comparison.results
    for index, result in enumerate(results):
        for other in _neighbours(result):
            yield replace(comparison, results=(*results[:index], other, *results[index + 1 :]))
        if len(results) > 1:
            yield replace(comparison, results=(*results[:index], *results[index + 1 :]))

    absent = tuple(outcome for outcome in BLANK_OUTCOMES if outcome not in results)
    if absent:
        yield replace(comparison, results=(*results, *absent))

    blanks = tuple(outcome for outcome in BLANK_OUTCOMES if outcome in results)
    if len(blanks) < len(results) and not any(map(is_disagreement, results)):
        for name, result in measures_for(comparison.element):
            yield replace(comparison, comparator=COMPARATORS[name], results=(result, *blanks))


def _neighbours(result: Result) -> list[Result]:
    if isinstance(result, AtMost):
        counts = [result.count + step for step in _COUNT_STEPS]
        return [AtMost(count) for count in counts if count >= 0]
    if isinstance(result, AtLeast):
        percents = [result.percent + step for step in _PERCENT_STEPS]
        return [AtLeast(percent) for percent in percents if 0 < percent <= 100]
    return []
