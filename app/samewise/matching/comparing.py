"""The rule tree, walked once over arrays of pairs. Each step looks only at the pairs that are still undecided."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Ints
from samewise.columns import TextColumn, share_values
from samewise.hashing import hash_texts
from samewise.matching import values as facts
from samewise.matching.alternatives import Alternatives
from samewise.matching.comparators import DISAGREEMENTS, any_by_pair, holds
from samewise.matching.filters import apply_filters
from samewise.matching.frequencies import Counts, Frequencies
from samewise.matching.memo import Memo
from samewise.matching.values import Values
from samewise.rules.comparisons import AtMost, Comparator, Comparison, Outcome, Result
from samewise.rules.plan import AllOf, AnyOf, Check, Named, Node, Not, walk
from samewise.standardise.elements import ColumnName, Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.vocabulary import Element, Modifier

_UNKNOWN = -1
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
        self._holders: Memo[tuple[Element, Modifier], Ints] = Memo(self._count_holders)

    def operand(self, check: Check) -> Operand:
        codes, values = self._columns[check.comparison.element, check.comparison.modifier]
        blank = codes[_NO_GROUP]
        return Operand(codes.get(check.left_group, blank), codes.get(check.right_group, blank), values)

    def holders(self, element: Element, modifier: Modifier) -> Ints:
        """For each code of the operand, how many records held its value when the frequencies were learned."""
        return self._holders[element, modifier]

    def counts(self, element: Element, modifier: Modifier) -> Counts:
        return self.frequencies.counts(element, modifier)

    def check(self, check: Check, left_rows: Ints, right_rows: Ints) -> Bools:
        comparison, operand = check.comparison, self.operand(check)
        left, right = operand.left[left_rows], operand.right[right_rows]
        found = None
        for result in comparison.results:
            if result is Outcome.TRANSPOSED:
                now = self._transposed(check, left_rows, right_rows)
            elif comparison.comparator is Comparator.RARITY and isinstance(result, AtMost):
                holders = self.holders(comparison.element, comparison.modifier)
                now = np.maximum(holders[left], holders[right]) <= result.count
                now &= _result(comparison, Outcome.EXACT_MATCH, operand.values, left, right)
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

    def _count_holders(self, name: tuple[Element, Modifier]) -> Ints:
        return self.counts(*name).of(hash_texts(self._columns[name][1].texts))

    def _transposed(self, check: Check, left_rows: Ints, right_rows: Ints) -> Bools:
        names = self._swaps[check.comparison.modifier, check.left_group, check.right_group]
        forename, surname = names[0][left_rows], names[1][left_rows]
        return (forename == names[3][right_rows]) & (surname == names[2][right_rows]) & (forename != 0) & (surname != 0)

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


class Pairs:
    """Pairs of rows, and what is known so far of each named rule for each of them."""

    def __init__(self, comparer: Comparer, left: Ints, right: Ints) -> None:
        self.comparer = comparer
        self.left, self.right = left, right
        self._known: dict[Node, Ints] = {}

    def __len__(self) -> int:
        return len(self.left)

    def holds(self, node: Node, among: Ints | None = None) -> Bools:
        """For the pairs at the places `among`, or for all."""
        among = np.arange(len(self)) if among is None else among
        if not len(among):
            return np.zeros(0, bool)
        match node:
            case Check():
                return self.comparer.check(node, self.left.take(among), self.right.take(among))
            case Named():
                return self._remembered(node, among)
            case AllOf():
                return self._unbroken(node.parts, among, True)
            case AnyOf():
                return ~self._unbroken(node.parts, among, False)
            case Not():
                return ~self.holds(node.part, among)

    def first_holding(self, nodes: tuple[Node | None, ...], among: Ints | None = None) -> Ints:
        """For each pair, the place of the first node that holds; `len(nodes)` if none does."""
        among = np.arange(len(self)) if among is None else among
        first = np.full(len(among), len(nodes), np.int8)
        undecided = np.arange(len(among))
        for place, node in enumerate(nodes):
            if node and len(undecided):
                found = self.holds(node, among.take(undecided))
                first[undecided[found]] = place
                undecided = undecided[~found]
        return first

    def _unbroken(self, parts: tuple[Node, ...], among: Ints, answer: bool) -> Bools:
        """Whether every part gives this answer."""
        places = None
        asked = among
        for part in parts:
            found = self.holds(part, asked)
            kept = (found if answer else ~found).nonzero()[0]
            if len(kept) < len(asked):
                asked, places = asked.take(kept), kept if places is None else places.take(kept)
                if not len(kept):
                    break
        if places is None:
            return np.ones(len(among), bool)
        unbroken = np.zeros(len(among), bool)
        unbroken[places] = True
        return unbroken

    def _remembered(self, node: Named, among: Ints) -> Bools:
        if (known := self._known.get(node)) is None:
            self._known[node] = known = np.full(len(self), _UNKNOWN, np.int8)
            known[among] = found = self.holds(node.part, among)
            return found
        answers = known.take(among)
        if len(unknown := (answers == _UNKNOWN).nonzero()[0]):
            asked = among.take(unknown)
            known[asked] = answers[unknown] = self.holds(node.part, asked)
        return answers.view(bool)


def columns_read(*nodes: Node | None) -> set[ColumnName]:
    """Records that are equal in these columns get the same answers from the nodes."""
    names = set()
    for node in walk(*nodes):
        if isinstance(node, Check):
            comparison = node.comparison
            for group in (node.left_group, node.right_group):
                names.add(ColumnName(comparison.element, comparison.modifier, group))
                if Outcome.TRANSPOSED in comparison.results:
                    names.add(ColumnName(Element.FORENAMES, Modifier.DEFAULT, group))
                    names.add(ColumnName(Element.SURNAME, comparison.modifier, group))
    return names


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
