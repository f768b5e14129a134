"""Why each of some pairs was missed, or was wrongly joined. Every pair gets exactly one cause."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeAlias

import numpy as np

from samewise.core.arrays import Ints, distinct
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.errors.obstacles import NO_TEST, blame_tests
from samewise.evaluate.errors.pairs import RowPairs
from samewise.evaluate.phrases import condition_phrase
from samewise.evaluate.trials import Trial
from samewise.explain.findings import fact
from samewise.explain.wording import record_label
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.comparing.tracing import Tracer, shown_comparison
from samewise.rules.comparators.results import Outcome
from samewise.rules.language import syntax
from samewise.rules.language.binding import Step
from samewise.rules.language.plan import LEVEL_NAMES, NO_MATCH, Check
from samewise.rules.language.printer import rule_head_text
from samewise.rules.language.ruleset import Ruleset
from samewise.rules.language.syntax import Address

# The chains that join most wrong pairs are listed one by one, and the others together.
_CHAINS_LISTED = 3


class CauseKind(Enum):
    """The kinds of cause. The first five are of missed pairs, and the others of wrong ones."""

    # They would match, but meet a @never.
    NEVER = auto()
    # They do not match, and this test is in the way.
    TEST = auto()
    # They do not match, and no one test can be blamed.
    NO_MATCH = auto()
    # They would match, but were never compared.
    NO_KEY = auto()
    # They match, but their clusters may not join.
    CLUSTERS_APART = auto()
    # They match by this rule.
    MATCH = auto()
    # They are joined only through other records.
    CHAIN = auto()


@dataclass(frozen=True)
class Cause:
    """A cause, in a sentence. If a part of the rules is to blame, `address` is where it stands."""

    kind: CauseKind
    sentence: str
    address: Address | None = None
    # The name of the rule that holds that part, such as "Name.Close".
    rule: str = ""

    def __str__(self) -> str:
        return f"{self.sentence} ({self.rule})" if self.rule else self.sentence


CausedPairs: TypeAlias = Iterator[tuple[Cause, RowPairs]]


class CauseFinder:
    """Sorts pairs by cause. `clusters` are the trial's, formed without any decisions."""

    def __init__(self, trial: Trial, clusters: Ints, progress: Progress) -> None:
        self._trial = trial
        self._clusters = clusters
        self._progress = progress
        self._ruleset = trial.settings.written_rules
        self._binding = None
        if self._ruleset is not None:
            self._binding = self._ruleset.binding(trial.prepared.elements.supplied)

    def of_missed(self, pairs: RowPairs) -> CausedPairs:
        """Yield the causes of pairs that are apart. A cause may come twice, or have no pairs."""
        if not pairs.size:
            return

        # A @never is to blame only for pairs that would match without it.
        would_match = self._trial.judge.verdicts(self._batch(pairs)).level < NO_MATCH
        yield from self._of_unmatched(pairs.take(~would_match))
        pairs = pairs.take(would_match)

        for cause, never in self._nevers():
            meets_never = self._batch(pairs).holds(never.node)
            yield cause, pairs.take(meets_never)
            pairs = pairs.take(~meets_never)
        if not pairs.size:
            return

        are_linked = self._trial.are_linked(*pairs)
        sentence = "They would match, but no key brings them together"
        yield Cause(CauseKind.NO_KEY, sentence), pairs.take(~are_linked)
        sentence = "They match, but other records keep their clusters apart"
        yield Cause(CauseKind.CLUSTERS_APART, sentence), pairs.take(are_linked)

    def of_wrong(self, pairs: RowPairs) -> CausedPairs:
        """Yield the causes of pairs that are joined. A cause may come twice, or have no pairs."""
        are_linked = self._trial.are_linked(*pairs)
        yield from self._of_chained(pairs.take(~are_linked))
        pairs = pairs.take(are_linked)
        if not pairs.size:
            return

        if self._binding:
            yield from self._of_matched(self._binding.match, pairs, None)
            return
        levels = self._trial.judge.verdicts(self._batch(pairs)).level
        for level, name in enumerate(LEVEL_NAMES):
            yield Cause(CauseKind.MATCH, f"They match as {name}"), pairs.take(levels == level)

    def _batch(self, pairs: RowPairs) -> Pairs:
        return Pairs(self._trial.prepared.comparer, *pairs)

    def _nevers(self) -> Iterator[tuple[Cause, Step]]:
        if self._binding is None:
            for node in self._trial.judge.nevers:
                yield Cause(CauseKind.NEVER, "The settings never let them join"), Step(node)
            return
        for step in self._binding.never.parts:
            condition = self._phrase(step)
            yield self._cause(CauseKind.NEVER, f"Kept apart because {condition}", step), step

    def _of_unmatched(self, pairs: RowPairs) -> CausedPairs:
        unexplained = Cause(CauseKind.NO_MATCH, "They do not match")
        if self._trial.judge.gives_scores:
            unexplained = Cause(CauseKind.NO_MATCH, "They are not alike enough to match")
        if self._trial.settings.kind == "custom":
            # A custom scenario scores only the pairs that share its key.
            sentence = "They have different match keys, or are not alike enough to match"
            unexplained = Cause(CauseKind.NO_MATCH, sentence)
        if self._binding is None or not pairs.size:
            yield unexplained, pairs
            return

        tests, blamed = blame_tests(self._binding.match, self._batch(pairs), self._progress)
        for index in distinct(blamed).tolist():
            if index == NO_TEST:
                yield unexplained, pairs.take(blamed == index)
            else:
                yield from self._of_failed_test(tests[index], pairs.take(blamed == index))

    def _of_failed_test(self, test: Step, pairs: RowPairs) -> CausedPairs:
        """Part a test's pairs by whether its values are blank or equal, which changes the words."""
        check = test.node
        assert isinstance(check, Check)
        batch = self._batch(pairs)
        shown = shown_comparison(check.comparison)
        states = tuple(
            replace(check, comparison=replace(shown, results=(outcome,)))
            for outcome in (Outcome.NONE_POPULATED, Outcome.ONE_POPULATED, Outcome.EXACT_MATCH)
        )
        state_of_pair = batch.first_holding(states)

        for state in distinct(state_of_pair).tolist():
            alike = pairs.take(state_of_pair == state)
            tracer = Tracer(batch.comparer, int(alike.left[0]), int(alike.right[0]))
            sentence = fact(tracer.step(check), helps=False)
            yield self._cause(CauseKind.TEST, sentence, test), alike

    def _of_matched(self, step: Step, pairs: RowPairs, blamed: Step | None) -> CausedPairs:
        """Follow pairs that meet a step down to the first alternative of a Match rule that holds.

        `blamed` is the last alternative that was taken on the way here.
        """
        if blamed is None and step.address:
            blamed = step
        parts = self._parts_to_follow(step, is_blamed=step is blamed)
        if not parts:
            assert blamed
            sentence = f"They match because {self._phrase(blamed)}"
            yield self._cause(CauseKind.MATCH, sentence, blamed), pairs
            return

        for part in parts:
            holds = self._batch(pairs).holds(part.node)
            if holds.any():
                is_alternative = self._is_any_of(step) and part.address is not None
                taken = part if is_alternative else blamed
                yield from self._of_matched(part, pairs.take(holds), taken)
                pairs = pairs.take(~holds)

    def _parts_to_follow(self, step: Step, *, is_blamed: bool) -> tuple[Step, ...]:
        """Return the parts that lead to alternatives. One of them holds whenever the step does."""
        node = self._syntax_node(step)
        if isinstance(node, syntax.ElementTest | syntax.Reference | syntax.Negation):
            return ()
        if not step.needs_all:
            return step.parts
        # An all-of that is itself an alternative says more than any of its parts would.
        if is_blamed:
            return ()
        return tuple(part for part in step.parts if self._is_any_of(part))[:1]

    def _of_chained(self, pairs: RowPairs) -> CausedPairs:
        cluster_of_pair = self._clusters[pairs.left]
        clusters, counts = np.unique(cluster_of_pair, return_counts=True)
        worst = clusters[np.argsort(-counts, kind="stable")[:_CHAINS_LISTED]]
        for cluster in worst.tolist():
            size = counted(int((self._clusters == cluster).sum()), "record")
            label = record_label(self._trial.prepared.records, cluster)
            sentence = f"A chain joins them, in the cluster of {size} that has record {label}"
            yield Cause(CauseKind.CHAIN, sentence), pairs.take(cluster_of_pair == cluster)
        others = pairs.take(~np.isin(cluster_of_pair, worst))
        yield Cause(CauseKind.CHAIN, "A chain joins them, in some other cluster"), others

    def _syntax_node(self, step: Step) -> syntax.SyntaxNode | None:
        if self._ruleset is None or step.address is None:
            return None
        return node_at(self._ruleset, step.address)

    def _is_any_of(self, step: Step) -> bool:
        node = self._syntax_node(step)
        return isinstance(node, syntax.Junction) and node.operator is syntax.Operator.ANY

    def _phrase(self, step: Step) -> str:
        node = self._syntax_node(step)
        if isinstance(node, syntax.Rule | syntax.Never):
            node = node.body
        assert self._ruleset and isinstance(node, syntax.Expression)
        return condition_phrase(node, self._ruleset.analysis)

    def _cause(self, kind: CauseKind, sentence: str, step: Step) -> Cause:
        assert self._ruleset and step.address
        return Cause(kind, sentence, step.address, rule_name(self._ruleset, step.address))


def node_at(ruleset: Ruleset, address: Address) -> syntax.SyntaxNode:
    """Return the syntax node at an address."""
    return ruleset.analysis.files.file_named(address.file).tree.node(address.path)


def rule_name(ruleset: Ruleset, address: Address) -> str:
    """Return the name of the statement that holds a node, such as "Name.Close" or "@never"."""
    statement = node_at(ruleset, Address(address.file, address.path[:1]))
    return rule_head_text(statement) if isinstance(statement, syntax.Rule) else "@never"
