"""Estimating what the rules would join after an edit, on the table of labelled pairs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Floats
from samewise.core.progress import Progress
from samewise.evaluate.errors.causes import node_at
from samewise.evaluate.errors.obstacles import is_negation, is_test
from samewise.evaluate.phrases import condition_phrase
from samewise.evaluate.suggestions.conditions import Condition, conditions_for
from samewise.evaluate.suggestions.edits import Edit, Place
from samewise.evaluate.suggestions.table import PairTable
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.prepared import Prepared
from samewise.rules.language.binding import Step
from samewise.rules.language.printer import statement_text
from samewise.rules.language.ruleset import Ruleset, parse_rules
from samewise.rules.language.syntax import Address, Expression, Never, Statement

# An override gives the answers that an edited node would give, in place of a step's own.
Override: TypeAlias = Callable[[Step], Bools]


class Proposal(NamedTuple):
    """An edit, with the pairs that would then be joined and the F1 that it would add."""

    edit: Edit
    joined: Bools
    gain: float
    # How much the edit adds to the rules, counted in plain tests.
    length: float = 1.0


class Estimator:
    """Holds the answer of every rule and of every condition, for each pair of a table.

    `answers` has a row for each of `conditions`. `match`, `never` and `linked` say which pairs
    meet a Match rule, meet a @never, and are joined by a match of their own.
    """

    def __init__(
        self, ruleset: Ruleset, prepared: Prepared, table: PairTable, progress: Progress
    ) -> None:
        self.table = table
        self.progress = progress
        self.pairs = Pairs(prepared.comparer, *table.pairs)
        self.holds = cache(self._holds)
        # This is filled as the addresses below each step are found.
        self._steps_at: dict[Address, list[Step]] = defaultdict(list)
        self._addresses_below = cache(self._find_addresses_below)

        # Each condition is bound as one more @never, which gives it the ruleset's own meaning.
        conditions = conditions_for(prepared.elements, ruleset)
        lines = [statement_text(Never(condition.expression)) for condition in conditions]
        self.ruleset = parse_rules("\n".join([ruleset.flat_text, *lines]))
        binding = self.ruleset.binding(prepared.elements.supplied)
        own_count = len(binding.never.parts) - len(conditions)
        self.match_step = binding.match
        self.never_steps = binding.never.parts[:own_count]

        self.match = self.holds(self.match_step)
        self.never = self._any([self.holds(step) for step in self.never_steps])
        self.linked = table.keyed & self.match & ~self.never
        self.f1 = table.f1(table.together)
        self.conditions, self.answers = self._distinct(conditions, binding.never.parts[own_count:])

    def phrase(self, expression: Expression) -> str:
        """Return an expression in words, using the ruleset's descriptions of its themes."""
        return condition_phrase(expression, self.ruleset.analysis)

    def joined_after(
        self, match: Bools | None = None, never: Bools | None = None, keyed: Bools | None = None
    ) -> Bools:
        """Return the pairs that would be joined if some of the answers were these.

        A chain is taken to stay as it is, unless a @never cuts it or stops cutting it.
        """
        table = self.table
        match = self.match if match is None else match
        never = self.never if never is None else never
        keyed = table.keyed if keyed is None else keyed

        linked = keyed & match & ~never
        kept = table.together & ~(self.linked & ~linked)
        freed = table.connected & self.never
        return (kept | freed | (linked & ~self.linked)) & ~never

    def joined_with(self, address: Address, override: Override) -> Bools:
        """Return the pairs that would be joined if the node at an address gave other answers."""
        holds = self._holds_with(address, override)
        never = self._any([holds(step) for step in self.never_steps])
        return self.joined_after(holds(self.match_step), never)

    def rule_counts_with(self, address: Address, override: Override) -> tuple[int, int]:
        """Count the pairs that meet a node's rule, before and after it gives other answers."""
        steps = self._steps_at[Address(address.file, address.path[:1])]
        holds = self._holds_with(address, override)
        before = self._any([self.holds(step) for step in steps])
        after = self._any([holds(step) for step in steps])
        return int(before.sum()), int(after.sum())

    def fixed(self, answer: bool) -> Override:
        """Return the override by which a node always gives one answer."""
        answers = np.full(len(self.pairs), answer)
        return lambda _: answers

    def _holds_with(self, address: Address, override: Override) -> Callable[[Step], Bools]:
        """Return a function that gives any step's answers. Only those above the node are redone."""

        @cache
        def holds(step: Step) -> Bools:
            if step.address == address:
                return override(step)
            if address not in self._addresses_below(step):
                return self.holds(step)
            return self._combined(step, [holds(part) for part in step.parts])

        return holds

    def joined_if_fixed(self, address: Address, answer: bool) -> Bools:
        """Return the pairs that would be joined if a node always gave one answer."""
        return self.joined_with(address, self.fixed(answer))

    def proposal(self, edit: Edit, joined: Bools, length: float = 1.0) -> Proposal:
        """Return the proposal of an edit after which these pairs would be joined."""
        return Proposal(edit, joined, self.table.f1(joined) - self.f1, length)

    def scores_by_condition(self, if_true: Bools, if_false: Bools) -> Floats:
        """Return the F1 for each condition, given what is joined where it holds and where not."""
        table = self.table
        changing = np.flatnonzero(if_true != if_false)
        signs = np.where(if_true[changing], np.float32(1), np.float32(-1))
        answers = self.answers[:, changing].astype(np.float32)
        right = table.gains @ if_false + answers @ (signs * table.gains[changing])
        wrong = table.losses @ if_false + answers @ (signs * table.losses[changing])
        return table.f1_of_counts(right, wrong)

    @cached_property
    def used_addresses(self) -> list[Address]:
        """The address of every node that a Match rule or a @never uses, in the text's order."""
        roots = (self.match_step, *self.never_steps)
        return sorted(frozenset[Address]().union(*map(self._addresses_below, roots)))

    def match_rules(self) -> Iterator[Step]:
        """Yield the step of each Match rule, the strictest first."""
        for level in self.match_step.parts:
            yield from level.parts

    def place(self, address: Address) -> Place:
        """Return the place of a node, by which an edit finds it again."""
        statement = node_at(self.ruleset, Address(address.file, address.path[:1]))
        assert isinstance(statement, Statement)
        return Place(statement, address.path[1:])

    def _holds(self, step: Step) -> Bools:
        if is_test(step):
            self.progress.check()
            return self.pairs.holds(step.node)
        return self._combined(step, [self.holds(part) for part in step.parts])

    def _combined(self, step: Step, answers: list[Bools]) -> Bools:
        if is_negation(step):
            return ~answers[0]
        if step.needs_all:
            return ~self._any([~answer for answer in answers])
        return self._any(answers)

    def _any(self, answers: list[Bools]) -> Bools:
        if not answers:
            return np.zeros(len(self.pairs), bool)
        result = answers[0]
        for answer in answers[1:]:
            result = result | answer
        return result

    def _find_addresses_below(self, step: Step) -> frozenset[Address]:
        below = frozenset[Address]().union(*map(self._addresses_below, step.parts))
        if step.address is None:
            return below
        self._steps_at[step.address].append(step)
        return below | {step.address}

    def _distinct(
        self, conditions: list[Condition], steps: tuple[Step, ...]
    ) -> tuple[list[Condition], Bools]:
        """Return the first of each set of conditions that answer alike, and their answers.

        One that holds more often for false pairs than for true ones is left out. It could help
        only by chance, and would read as nonsense.
        """
        table = self.table
        true_shares = table.gains / max(table.true_pairs, 1)
        false_shares = table.losses / max(float(table.losses.sum()), 1)
        first_with: dict[bytes, tuple[Condition, Bools]] = {}
        for condition, step in zip(conditions, steps, strict=True):
            answers = self.holds(step)
            if true_shares @ ~answers <= false_shares @ ~answers or not false_shares.any():
                first_with.setdefault(np.packbits(answers).tobytes(), (condition, answers))
        kept = list(first_with.values())
        matrix = np.array([answers for _, answers in kept], bool).reshape(-1, len(self.pairs))
        return [condition for condition, _ in kept], matrix
