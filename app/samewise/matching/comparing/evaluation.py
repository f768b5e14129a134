"""This module evaluates rules for arrays of record pairs.

`Comparer` answers a single test. `Pairs` walks a tree of tests with short-circuit evaluation, so
that each node looks only at the pairs whose answer is still undecided.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.hashing import hash_texts
from samewise.core.memo import Memo
from samewise.core.progress import Progress
from samewise.matching.comparing.filters import apply_filters
from samewise.matching.frequencies import Frequencies
from samewise.matching.tallies import VALUES_BY_WORD, Tally
from samewise.rules.comparators.records import (
    ComparedColumns,
    RecordComparator,
    RecordPairs,
    Side,
    take_codes,
)
from samewise.rules.comparators.results import Constant, Outcome, Result, is_disagreement
from samewise.rules.comparators.values import Values, any_by_pair
from samewise.rules.comparators.weighted_words import WEIGHTED_WORDS, WeightedWords
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import AllOf, AnyOf, Check, Named, Node, Not, walk
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.elements import ColumnName, Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.vocabulary import Element, Modifier

# A named rule's answer for a pair is remembered as 0 or 1, and is this until it is known.
_UNKNOWN = -1
_WARM_UP_ROWS = 200
# Picking out the undecided pairs costs more than a test does, so it is done only when they are
# fewer than this share of the pairs. A whole rule costs more, above all for pairs that match.
_NARROWING_SHARE_FOR_TEST = 0.7
_NARROWING_SHARE_FOR_RULE = 0.9

_RowHashes: TypeAlias = Callable[[Elements], Hashes]
_Tester: TypeAlias = Callable[[Result], Bools]


class Operand(NamedTuple):
    """These are the two columns that a test compares, as codes of one list of values."""

    left: Ints
    right: Ints
    values: Values


class Comparer:
    """A comparer answers single tests about one set of records. Threads may share it."""

    def __init__(self, elements: Elements, frequencies: Frequencies, lexicon: Lexicon) -> None:
        self.elements = elements
        self.frequencies = frequencies
        self._columns = ComparedColumns(elements, lexicon)
        self._holders: Memo[tuple[Element, Modifier, bool], Ints] = Memo(self._count_holders)
        self._tallied: Memo[tuple[Tally, _RowHashes], Ints] = Memo(self._look_up_tally)
        self._weighing: Memo[tuple[Element, Modifier], WeightedWords] = Memo(self._count_words)

    def operand(self, check: Check) -> Operand:
        """Return the columns that a test compares, before its filters."""
        columns = self._columns.of(check.comparison.element, check.comparison.modifier)
        left = columns.codes(check.left_group)
        right = columns.codes(check.right_group)
        return Operand(left, right, columns.values)

    def telling_codes(self, check: Check, left_row: int, right_row: int) -> tuple[int, int]:
        """Return the codes to show for a pair: of a value that both hold, or else of each first."""
        columns = self._columns.of(check.comparison.element, check.comparison.modifier)
        (left_line,) = columns.every_code(check.left_group, np.array([left_row]))
        (right_line,) = columns.every_code(check.right_group, np.array([right_row]))
        left_codes = [int(code) for code in left_line if code]
        right_codes = [int(code) for code in right_line if code]
        for code in left_codes:
            if code in right_codes:
                return code, code
        return next(iter(left_codes), 0), next(iter(right_codes), 0)

    def holders(self, element: Element, modifier: Modifier, *, capped: bool = False) -> Ints:
        """Return how many records held each code's value when the frequencies were learned."""
        return self._holders[element, modifier, capped]

    def tallied(self, tally: Tally, row_hashes: _RowHashes) -> Ints:
        """Return the tally's count for each record, which is looked up by the record's hash."""
        return self._tallied[tally, row_hashes]

    def with_word_counts(self, comparison: Comparison) -> Comparison:
        """Return the comparison, with the learned counts of words if its comparator weighs them."""
        if not isinstance(comparison.comparator, WeightedWords):
            return comparison
        weighing = self._weighing[comparison.element, comparison.modifier]
        return replace(comparison, comparator=weighing)

    def get_ready(self, nodes: Sequence[Node], progress: Progress) -> None:
        """Fill the caches that the nodes will read, on all cores, by testing a few pairs.

        Otherwise the first batch of pairs would fill each cache while the other batches waited.
        """
        rows = np.linspace(0, len(self.elements) - 1, _WARM_UP_ROWS).astype(np.intp)
        checks_by_element = defaultdict(list)
        for node in walk(*nodes):
            if isinstance(node, Check):
                checks_by_element[node.comparison.element].append(node)

        def run_checks(checks: list[Check]) -> None:
            for check in checks:
                self.check(check, rows[1:], rows[:-1])

        progress.map(run_checks, list(checks_by_element.values()))

    def check(self, check: Check, left_rows: Ints, right_rows: Ints) -> Bools:
        """Return whether any of the test's results holds, for each pair of rows."""
        comparison = self.with_word_counts(check.comparison)
        if not comparison.results:
            return np.zeros(len(left_rows), bool)

        columns = self._columns.of(comparison.element, comparison.modifier)
        left_codes = take_codes(columns.codes(check.left_group), left_rows)
        right_codes = take_codes(columns.codes(check.right_group), right_rows)
        left = Side(check.left_group, left_rows, left_codes)
        right = Side(check.right_group, right_rows, right_codes)
        holds = self._tester(comparison, left, right)
        if columns.further:
            holds = self._with_further_values(holds, comparison, left, right)

        answers = holds(comparison.results[0])
        for result in comparison.results[1:]:
            answers = answers | holds(result)
        return answers

    def _look_up_tally(self, wanted: tuple[Tally, _RowHashes]) -> Ints:
        tally, row_hashes = wanted
        return self.frequencies.tally(tally).of(row_hashes(self.elements))

    def _count_words(self, wanted: tuple[Element, Modifier]) -> WeightedWords:
        element, modifier = wanted
        if modifier is Modifier.ROOT_NAME:
            modifier = Modifier.DEFAULT  # Its values are lists of names, which have no words.
        counts = self.frequencies.tally(VALUES_BY_WORD[element, modifier])
        return replace(WEIGHTED_WORDS, word_counts=counts)

    def _tester(self, comparison: Comparison, left: Side, right: Side) -> _Tester:
        """Return a function that says whether a result holds for each pair of these values."""
        values = self._columns.of(comparison.element, comparison.modifier).values
        compare_values = partial(_compare_values, comparison, values, left.codes, right.codes)
        if not isinstance(comparison.comparator, RecordComparator):
            return compare_values
        frequencies = partial(self.holders, comparison.element, comparison.modifier)
        pairs = RecordPairs(
            self._columns, comparison.modifier, left, right, compare_values, frequencies
        )
        return partial(comparison.comparator.holds_for_records, pairs=pairs)

    def _with_further_values(
        self, on_first_values: _Tester, comparison: Comparison, left: Side, right: Side
    ) -> _Tester:
        """Return a tester that tries every value of one cell with every value of the other.

        One agreement is enough, but a disagreement must hold for all of them.
        """
        columns = self._columns.of(comparison.element, comparison.modifier)
        left_codes = columns.every_code(left.group, left.rows)
        right_codes = columns.every_code(right.group, right.rows)
        crowded = np.flatnonzero(left_codes[:, 1:].any(axis=1) | right_codes[:, 1:].any(axis=1))

        # Broadcasting gives each pair a grid, with left values down and right values across.
        grids = _worth_trying(left_codes[crowded])[:, :, None]
        grids = grids & _worth_trying(right_codes[crowded])[:, None, :]
        grid_indexes, left_positions, right_positions = grids.nonzero()
        pairs = crowded[grid_indexes]
        on_every_value = self._tester(
            comparison,
            Side(left.group, left.rows[pairs], left_codes[pairs, left_positions]),
            Side(right.group, right.rows[pairs], right_codes[pairs, right_positions]),
        )

        def holds(result: Result) -> Bools:
            answers = on_first_values(result).copy()
            answers[crowded] = _by_pair(result, grid_indexes, on_every_value(result), len(crowded))
            return answers

        return holds

    def _count_holders(self, wanted: tuple[Element, Modifier, bool]) -> Ints:
        element, modifier, capped = wanted
        texts = self._columns.of(element, modifier).values.texts
        # An element that has only one group is compared as it is, and has its hashes already.
        column = self.elements.column(element, modifier)
        hashes = column.hashes if column.values is texts else hash_texts(texts)
        return self.frequencies.counts(element, modifier, capped=capped).of(hashes)


class _Subset:
    """This is some of a batch's pairs, with each node's answers for exactly those pairs.

    `indexes` are their positions in the batch, or None for the whole batch. The arrays in
    `answers` are shared between callers, so they must not be changed.
    """

    def __init__(self, left: Ints, right: Ints, indexes: Ints | None) -> None:
        self._all_left = left
        self._all_right = right
        self._rows: tuple[Ints, Ints] | None = None
        self.indexes = indexes
        self.size = len(left) if indexes is None else len(indexes)
        self.answers: dict[Node, Bools] = {}

    def rows(self) -> tuple[Ints, Ints]:
        """Return the left and the right row of each pair."""
        if self.indexes is None:
            return self._all_left, self._all_right
        if self._rows is None:
            self._rows = (self._all_left.take(self.indexes), self._all_right.take(self.indexes))
        return self._rows

    def narrowed(self, kept: Ints) -> _Subset:
        """Return the subset of the pairs at these positions within this one."""
        indexes = kept if self.indexes is None else self.indexes.take(kept)
        return _Subset(self._all_left, self._all_right, indexes)


class Pairs:
    """This is a batch of pairs of rows. It remembers each named rule's answer for each pair."""

    def __init__(self, comparer: Comparer, left: Ints, right: Ints) -> None:
        self.comparer = comparer
        self.left = left
        self.right = right
        self._rule_answers: dict[Node, Ints] = {}
        self._whole_batch = _Subset(left, right, None)

    def __len__(self) -> int:
        return len(self.left)

    def holds(self, node: Node, among: Ints | None = None) -> Bools:
        """Return whether the node holds for the pairs at the positions `among`, or for all."""
        subset = self._subset(among)
        if not subset.size:
            return np.zeros(0, bool)
        return self._evaluate(node, subset).copy()

    def first_holding(self, nodes: tuple[Node | None, ...], among: Ints | None = None) -> Ints:
        """Return for each pair the index of the first node that holds, or `len(nodes)` if none."""
        subset = self._subset(among)
        first = np.zeros(subset.size, np.int8)
        undecided = np.ones(subset.size, bool)
        for node in nodes:
            if node:
                undecided = self._keep_where(node, False, subset, undecided)
            # A pair that is still undecided moves on to the next index.
            first += undecided
        return first

    def _subset(self, among: Ints | None) -> _Subset:
        if among is None:
            return self._whole_batch
        return self._whole_batch.narrowed(among)

    def _evaluate(self, node: Node, subset: _Subset) -> Bools:
        """Return whether the node holds for each pair of the subset."""
        answers = subset.answers.get(node)
        if answers is not None:
            return answers

        match node:
            case Check():
                answers = self.comparer.check(node, *subset.rows())
            case Named():
                answers = self._evaluate_rule(node, subset)
            case AllOf():
                answers = self._all_answer(node.parts, True, subset)
            case AnyOf():
                answers = ~self._all_answer(node.parts, False, subset)
            case Not():
                answers = ~self._evaluate(node.part, subset)
        subset.answers[node] = answers
        return answers

    def _all_answer(self, parts: tuple[Node, ...], expected: bool, subset: _Subset) -> Bools:
        """Return whether every part gives the expected answer, for each pair."""
        if not parts:
            return np.ones(subset.size, bool)
        first_answers = self._evaluate(parts[0], subset)
        remaining = first_answers if expected else ~first_answers
        for part in parts[1:]:
            remaining = self._keep_where(part, expected, subset, remaining)
        return remaining

    def _keep_where(self, node: Node, expected: bool, subset: _Subset, remaining: Bools) -> Bools:
        """Return a mask of the remaining pairs for which the node gives the expected answer."""
        count = np.count_nonzero(remaining)
        if not count:
            return remaining

        share = _NARROWING_SHARE_FOR_TEST if isinstance(node, Check) else _NARROWING_SHARE_FOR_RULE
        if count >= subset.size * share or node in subset.answers:
            answers = self._evaluate(node, subset)
            if expected:
                return remaining & answers
            return remaining > answers  # This is `remaining & ~answers`, in one pass.

        indexes = remaining.nonzero()[0]
        answers = self._evaluate(node, subset.narrowed(indexes))
        kept = np.zeros(subset.size, bool)
        kept[indexes] = answers if expected else ~answers
        return kept

    def _evaluate_rule(self, node: Named, subset: _Subset) -> Bools:
        """Return a named rule's answers, evaluating it only for pairs that it has not yet seen."""
        known = self._rule_answers.get(node)
        if known is None:
            first_answers = self._evaluate(node.part, subset)
            known = np.full(len(self), _UNKNOWN, np.int8)
            if subset.indexes is None:
                known[:] = first_answers
            else:
                # Seen as bytes, the answers need no conversion, which would be slow here.
                known[subset.indexes] = first_answers.view(np.int8)
            self._rule_answers[node] = known
            return first_answers

        answers = known.copy() if subset.indexes is None else known.take(subset.indexes)
        unknown = (answers == _UNKNOWN).nonzero()[0]
        if len(unknown):
            unseen = subset.narrowed(unknown)
            new_answers = self._evaluate(node.part, unseen).view(np.int8)
            answers[unknown] = new_answers
            known[unseen.indexes] = new_answers
        return answers.view(bool)  # Every byte is 0 or 1 by now, so no copy is needed.


def columns_read(*nodes: Node | None) -> set[ColumnName]:
    """Return the columns that the nodes read. Records equal in all of them get the same answers."""
    names = set()
    for node in walk(*nodes):
        if not isinstance(node, Check):
            continue
        comparison = node.comparison
        columns = [(comparison.element, comparison.modifier)]
        if isinstance(comparison.comparator, RecordComparator):
            columns += comparison.comparator.other_columns(comparison.results, comparison.modifier)
        for element, modifier in columns:
            names.add(ColumnName(element, modifier, node.left_group))
            names.add(ColumnName(element, modifier, node.right_group))
    return names


def _compare_values(
    comparison: Comparison, values: Values, left: Ints, right: Ints, result: Result
) -> Bools:
    """Return whether one result holds for each pair of codes."""
    if comparison.modifier is not Modifier.ROOT_NAME:
        return _filter_and_compare(comparison, values, left, right, result)

    # Each value is a list of root names, and every left root is compared with every right one.
    roots, root_values = values.fact(_split_roots)
    pair_indexes, left_roots, right_roots = roots.pairings(left, right)
    answers = _filter_and_compare(comparison, root_values, left_roots, right_roots, result)
    return _by_pair(result, pair_indexes, answers, len(left))


def _by_pair(result: Result, pair_indexes: Ints, answers: Bools, pair_count: int) -> Bools:
    """Return whether any of a pair's answers is true or, for a disagreement, all of them."""
    if is_disagreement(result):
        return ~any_by_pair(pair_indexes, ~answers, pair_count)
    return any_by_pair(pair_indexes, answers, pair_count)


def _worth_trying(codes: Ints) -> Bools:
    """Mark the values in each line of codes. A line that has none keeps one blank."""
    marked: Bools = codes != 0
    marked[:, 0] |= ~marked.any(axis=1)
    return marked


def _split_roots(values: Values) -> tuple[Alternatives, Values]:
    """Return the root names of each value, and the distinct root names."""
    roots = Alternatives.split(values.texts)
    return roots, Values(roots.texts.values, values.lexicon)


def _filter_and_compare(
    comparison: Comparison, values: Values, left: Ints, right: Ints, result: Result
) -> Bools:
    """Apply the filters, answer for the blanks, and ask the comparator about the other pairs."""
    if comparison.filters and len(values.texts) > 1:
        values, left, right = apply_filters(comparison.filters, values, left, right)

    if result is Outcome.ONE_POPULATED:
        return (left == 0) != (right == 0)
    if result is Outcome.NONE_POPULATED:
        return (left | right) == 0
    if isinstance(result, Constant):
        return comparison.comparator.holds(result, values, left, right)

    both_given = np.minimum(left, right) != 0
    if not both_given.any():
        return both_given
    comparator = comparison.comparator
    if isinstance(result, Outcome):
        # An outcome is so cheap to test that picking out the pairs would cost more.
        return both_given & comparator.holds(result, values, left, right)

    tried = both_given.nonzero()[0]
    answers = both_given
    answers[tried] = comparator.holds(result, values, left.take(tried), right.take(tried))
    return answers
