"""The rule tree, walked once over arrays of pairs. Each step looks only at the pairs that are still undecided."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Ints
from samewise.columns import TextColumn, share_values
from samewise.hashing import hash_texts
from samewise.matching import values as facts
from samewise.matching.alternatives import Alternatives
from samewise.matching.comparators import DISAGREEMENTS, any_by_pair, holds
from samewise.matching.filters import apply_filters
from samewise.matching.frequencies import Frequencies
from samewise.matching.memo import Memo
from samewise.matching.values import Values
from samewise.progress import Progress
from samewise.rules.comparisons import AtMost, Comparator, Comparison, Outcome, Result
from samewise.rules.plan import AllOf, AnyOf, Check, Named, Node, Not, walk
from samewise.standardise.elements import ColumnName, Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.vocabulary import Element, Modifier

_UNKNOWN = -1
_READYING_ROWS = 200
# Picking out the open pairs costs more than a test does, so it is done only when it drops enough of them.
_WORTH_NARROWING = 0.7
_NO_GROUP = "\0"


class Operand(NamedTuple):
    """An element's columns in two groups, over one list of values."""

    left: Ints
    right: Ints
    values: Values


class Comparer:
    """Answers single checks about one set of records. Threads share it."""

    def __init__(self, elements: Elements, frequencies: Frequencies, lexicon: Lexicon) -> None:
        self.elements = elements
        self.frequencies = frequencies
        self._lexicon = lexicon
        self._columns: Memo[tuple[Element, Modifier], tuple[dict[str, Ints], Values]] = Memo(self._shared_columns)
        self._swaps: Memo[tuple[Modifier, str, str], list[Ints]] = Memo(self._swappable_names)
        self._holders: Memo[tuple[Element, Modifier, bool], Ints] = Memo(self._count_holders)

    def operand(self, check: Check) -> Operand:
        codes, values = self._columns[check.comparison.element, check.comparison.modifier]
        blank = codes[_NO_GROUP]
        return Operand(codes.get(check.left_group, blank), codes.get(check.right_group, blank), values)

    def holders(self, element: Element, modifier: Modifier, *, capped: bool = False) -> Ints:
        """For each code of the operand, how many records held its value when the frequencies were learned."""
        return self._holders[element, modifier, capped]

    def get_ready(self, nodes: Sequence[Node], progress: Progress) -> None:
        """Work out on all cores what the nodes will read. Left to the batches, one would work and the others wait."""
        rows = np.linspace(0, len(self.elements) - 1, _READYING_ROWS).astype(np.intp)
        checks = [node for node in walk(*nodes) if isinstance(node, Check)]
        by_element = defaultdict(list)
        for check in checks:
            by_element[check.comparison.element].append(check)
        progress.map(lambda own: [self.check(check, rows[1:], rows[:-1]) for check in own], list(by_element.values()))

    def check(self, check: Check, left_rows: Ints, right_rows: Ints) -> Bools:
        comparison, operand = check.comparison, self.operand(check)
        left, right = _codes(operand.left, left_rows), _codes(operand.right, right_rows)
        found = None
        for result in comparison.results:
            if result is Outcome.TRANSPOSED:
                now = self._transposed(check, left_rows, right_rows)
            elif result is Outcome.ANY_NAME_MATCH and _compares_across_names(comparison):
                now = self._half_transposed(check, left_rows, right_rows)
            elif comparison.comparator is Comparator.RARITY and isinstance(result, AtMost):
                now = _result(comparison, Outcome.EXACT_MATCH, operand.values, left, right)
                if len(equal := now.nonzero()[0]):
                    holders = self.holders(comparison.element, comparison.modifier)
                    now[equal] = np.maximum(holders[left[equal]], holders[right[equal]]) <= result.count
            else:
                now = _result(comparison, result, operand.values, left, right)
            found = now if found is None else found | now
        return np.zeros(len(left), bool) if found is None else found

    def _shared_columns(self, name: tuple[Element, Modifier]) -> tuple[dict[str, Ints], Values]:
        groups = self.elements.supplied.get(name[0]) or ("",)
        columns = share_values([self.elements.column(*name, group) for group in groups])
        codes: dict[str, Ints] = {group: column.codes for group, column in zip(groups, columns, strict=True)}
        codes[_NO_GROUP] = TextColumn.blank(len(self.elements)).codes
        return codes, Values(columns[0].values, self._lexicon)

    def _count_holders(self, wanted: tuple[Element, Modifier, bool]) -> Ints:
        name, capped = wanted[:2], wanted[2]
        texts, plain = self._columns[name][1].texts, self.elements.column(*name)
        return self.frequencies.counts(*name, capped=capped).of(
            plain.hashes if plain.values is texts else hash_texts(texts)
        )

    def _transposed(self, check: Check, left_rows: Ints, right_rows: Ints) -> Bools:
        names = self._swaps[check.comparison.modifier, check.left_group, check.right_group]
        forename = _codes(names[0], left_rows)
        swapped = (forename == _codes(names[3], right_rows)) & (forename != 0)
        surname = names[1][left_rows[swapped]]
        swapped[swapped.copy()] = (surname == names[2][right_rows[swapped]]) & (surname != 0)
        return swapped

    def _half_transposed(self, check: Check, left_rows: Ints, right_rows: Ints) -> Bools:
        """Return whether either record's first forename is the other's surname."""
        names = self._swaps[check.comparison.modifier, check.left_group, check.right_group]
        left_forename, left_surname = (_codes(column, left_rows) for column in names[:2])
        right_forename, right_surname = (_codes(column, right_rows) for column in names[2:])
        forwards = (left_forename == right_surname) & (left_forename != 0)
        backwards = (right_forename == left_surname) & (right_forename != 0)
        return forwards | backwards

    def _swappable_names(self, wanted: tuple[Modifier, str, str]) -> list[Ints]:
        """First forename and surname, for the left group and then the right, over one list of values."""
        modifier, *groups = wanted
        forenames, values = self._columns[Element.FORENAMES, Modifier.DEFAULT]
        words = values.fact(facts.words)
        columns = {}
        for group in groups:
            first = words.first.take(forenames.get(group, forenames[_NO_GROUP])).astype(np.int32)
            columns[Element.FORENAMES, group] = TextColumn(first, words.all.texts.values)
            columns[Element.SURNAME, group] = self.elements.column(Element.SURNAME, modifier, group)
        shared = dict(zip(columns, share_values(list(columns.values())), strict=True))
        return [shared[element, group].codes for group in groups for element in (Element.FORENAMES, Element.SURNAME)]


class _Subset:
    """Some of a batch's pairs, and the answers given for exactly these. Answers are shared, so never changed."""

    def __init__(self, pairs: Pairs, places: Ints | None) -> None:
        self._all_left, self._all_right = pairs.left, pairs.right
        self.places = places
        self.size = len(pairs if places is None else places)
        self.answers: dict[Node, Bools] = {}
        self._rows: tuple[Ints, Ints] | None = (pairs.left, pairs.right) if places is None else None

    def rows(self) -> tuple[Ints, Ints]:
        if self._rows is None:
            assert self.places is not None
            self._rows = self._all_left.take(self.places), self._all_right.take(self.places)
        return self._rows

    def narrowed(self, pairs: Pairs, kept: Ints) -> _Subset:
        return _Subset(pairs, kept if self.places is None else self.places.take(kept))


class Pairs:
    """Pairs of rows, and what is known so far of each named rule for each of them."""

    def __init__(self, comparer: Comparer, left: Ints, right: Ints) -> None:
        self.comparer = comparer
        self.left, self.right = left, right
        self._known: dict[Node, Ints] = {}
        self._everything = _Subset(self, None)

    def __len__(self) -> int:
        return len(self.left)

    def holds(self, node: Node, among: Ints | None = None) -> Bools:
        """For the pairs at the places `among`, or for all."""
        subset = self._subset(among)
        return self._holds(node, subset).copy() if subset.size else np.zeros(0, bool)

    def first_holding(self, nodes: tuple[Node | None, ...], among: Ints | None = None) -> Ints:
        """For each pair, the place of the first node that holds; `len(nodes)` if none does."""
        subset = self._subset(among)
        first = np.zeros(subset.size, np.int8)
        undecided = np.ones(subset.size, bool)
        for node in nodes:
            if node:
                undecided = self._still(node, False, subset, undecided)
            first += undecided
        return first

    def _subset(self, among: Ints | None) -> _Subset:
        return self._everything if among is None else _Subset(self, among)

    def _holds(self, node: Node, subset: _Subset) -> Bools:
        if (found := subset.answers.get(node)) is None:
            match node:
                case Check():
                    found = self.comparer.check(node, *subset.rows())
                case Named():
                    found = self._remembered(node, subset)
                case AllOf():
                    found = self._unbroken(node.parts, True, subset)
                case AnyOf():
                    found = ~self._unbroken(node.parts, False, subset)
                case Not():
                    found = ~self._holds(node.part, subset)
            subset.answers[node] = found
        return found

    def _unbroken(self, parts: tuple[Node, ...], answer: bool, subset: _Subset) -> Bools:
        """Whether every part gives this answer."""
        if not parts:
            return np.ones(subset.size, bool)
        found = self._holds(parts[0], subset)
        unbroken = found if answer else ~found
        for part in parts[1:]:
            unbroken = self._still(part, answer, subset, unbroken)
        return unbroken

    def _still(self, node: Node, answer: bool, subset: _Subset, open_: Bools) -> Bools:
        """The open pairs for which the node gives this answer."""
        if not (count := np.count_nonzero(open_)):
            return open_
        if count >= subset.size * _WORTH_NARROWING or node in subset.answers:
            found = self._holds(node, subset)
            return open_ & found if answer else open_ > found
        kept = open_.nonzero()[0]
        found = self._holds(node, subset.narrowed(self, kept))
        still = np.zeros(subset.size, bool)
        still[kept] = found if answer else ~found
        return still

    def _remembered(self, node: Named, subset: _Subset) -> Bools:
        if (known := self._known.get(node)) is None:
            found = self._holds(node.part, subset)
            self._known[node] = known = np.full(len(self), _UNKNOWN, np.int8)
            known[slice(None) if subset.places is None else subset.places] = found
            return found
        answers = known.copy() if subset.places is None else known.take(subset.places)
        if len(unknown := (answers == _UNKNOWN).nonzero()[0]):
            asked = subset.narrowed(self, unknown)
            known[asked.places] = answers[unknown] = self._holds(node.part, asked)
        return answers.view(bool)


def _codes(column: Ints, rows: Ints) -> Ints:
    """`take` is quicker than indexing, but would first write out a blank column in full."""
    return column.take(rows) if column.strides[0] else np.zeros(len(rows), np.int32)


def columns_read(*nodes: Node | None) -> set[ColumnName]:
    """Records that are equal in these columns get the same answers from the nodes."""
    names = set()
    for node in walk(*nodes):
        if isinstance(node, Check):
            comparison = node.comparison
            for group in (node.left_group, node.right_group):
                names.add(ColumnName(comparison.element, comparison.modifier, group))
                if _compares_across_names(comparison):
                    names.add(ColumnName(Element.FORENAMES, Modifier.DEFAULT, group))
                    names.add(ColumnName(Element.SURNAME, comparison.modifier, group))
    return names


def _compares_across_names(comparison: Comparison) -> bool:
    return comparison.comparator is Comparator.TRANSPOSED_NAME_COMPARE


def _result(comparison: Comparison, result: Result, values: Values, left: Ints, right: Ints) -> Bools:
    if comparison.modifier is not Modifier.ROOT_NAME:
        return _filtered_result(comparison, result, values, left, right)
    roots, root_values = values.fact(_roots)
    pair, my_roots, their_roots = roots.pairings(left, right)
    found = _filtered_result(comparison, result, root_values, my_roots, their_roots)
    if result in DISAGREEMENTS:
        return ~any_by_pair(pair, ~found, len(left))
    return any_by_pair(pair, found, len(left))


def _roots(values: Values) -> tuple[Alternatives, Values]:
    roots = Alternatives.split(values.texts)
    return roots, Values(roots.texts.values, values.lexicon)


def _filtered_result(comparison: Comparison, result: Result, values: Values, left: Ints, right: Ints) -> Bools:
    if comparison.filters and len(values.texts) > 1:
        values, left, right = apply_filters(comparison.filters, values, left, right)
    if result is Outcome.ONE_POPULATED:
        return (left == 0) != (right == 0)
    if result is Outcome.NONE_POPULATED:
        return (left | right) == 0
    both = np.minimum(left, right) != 0
    if not both.any():
        return both
    if isinstance(result, Outcome):
        return both & holds(comparison.comparator, result, values, left, right)
    tried = both.nonzero()[0]
    both[tried] = holds(comparison.comparator, result, values, left.take(tried), right.take(tried))
    return both
