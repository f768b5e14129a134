"""This module turns the fields that scenarios compare, and their conflicts, into plan nodes."""

from __future__ import annotations

from samewise.approaches.scenarios.model import Conflict, Measure, Value, group_read
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.results import AtLeast, Outcome, Result
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import AllOf, Check, Node, Not
from samewise.standardise.elements import Supplied


def subject_check(
    subject: Value,
    supplied: Supplied,
    results: tuple[Result, ...],
    comparator: Comparator = EXACT_STRING,
) -> Check:
    """Return the test that comparing a subject, in the group that supplies it, gives a result."""
    group = group_read(subject, supplied) or ""
    return Check(Comparison(subject.element, results, comparator, subject.modifier), group, group)


def blank_check(subject: Value, supplied: Supplied) -> Check:
    """Return the test that either record lacks the subject."""
    return subject_check(subject, supplied, (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED))


def likeness_checks(item: Measure | Conflict, supplied: Supplied) -> tuple[Check, ...]:
    """Return for each of the item's algorithms the test that it reaches the item's threshold."""
    checks = []
    for algorithm in item.algorithms:
        enough: Result = Outcome.EXACT_MATCH
        if algorithm.takes_percent:
            enough = AtLeast(item.threshold)
        checks.append(subject_check(item.subject, supplied, (enough,), algorithm))
    return tuple(checks)


def conflict_node(conflict: Conflict, supplied: Supplied) -> Node:
    """Return the node that holds for two records which the conflict keeps apart."""
    differ = subject_check(conflict.subject, supplied, (Outcome.NO_MATCH,))
    allowances = [
        Not(check)
        for check in likeness_checks(conflict, supplied)
        if check.comparison.comparator is not EXACT_STRING
    ]
    return AllOf((differ, *allowances))
