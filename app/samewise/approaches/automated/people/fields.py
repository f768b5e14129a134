"""Fields as the automated approach compares them.

As in the Fellegi-Sunter model, a comparison sorts a pair of records into one of several comparison
levels, such as "The same", "A slip in spelling" and "Different". Most fields have one comparison.
An address has two, of the street and of the place. A pair's outcome for a field is a cell of the
table that has an axis for each comparison, so with one comparison a cell is just a level.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.plan import AllOf, Check, Node, Not
from samewise.standardise.vocabulary import Element, Modifier

# The index of the level, and of the cell, for pairs that have nothing to compare.
BLANK = 0

ShareOfValues: TypeAlias = Callable[[Comparer, str, Ints, Ints], Floats]
"""Given a group and some pairs of rows, this returns how common their values are, from 0 to 1."""


class FieldRole(StrEnum):
    """What a field holds, which decides who else is likely to share its value.

    An explanation takes the fields in this order.
    """

    FORENAME = "forename"
    MIDDLE_NAME = "middle name"
    SURNAME = "surname"
    TITLE = "title"
    BIRTH_DATE = "birth date"
    ADDRESS = "address"
    IDENTIFIER = "identifier"
    CONTACT = "contact"
    COMPANY = "company"
    OTHER = "other"


PARTS_OF_A_NAME = (FieldRole.TITLE, FieldRole.FORENAME, FieldRole.MIDDLE_NAME, FieldRole.SURNAME)


class Trait(Flag):
    """What a comparison level means for a pair, beyond its weight."""

    NONE = 0
    AGREES = auto()
    """The level shows some agreement, however slight."""
    RELATED = auto()
    """The level is usual for neighbours, or for separate organisations in one place."""
    LOWERS = auto()
    """The presets do not read the field, so their match is at best Possible at this level."""
    MISSING = auto()
    """The level says only what the records lack, so its priors are measured from the file."""
    WHOLE = auto()
    """The level shows that two names are one, and not only that they could be."""
    SEPARATES = auto()
    """The level keeps two records apart in any file."""
    DOUBTS = auto()
    """The level calls for agreement on one more thing, if duplicates seldom show it."""


class ComparisonLevel(NamedTuple):
    """One degree of agreement, for the pairs that meet the rule `node` and no earlier level's.

    `m` and `u` are the priors for its m and u probabilities: the shares of duplicates and of
    strangers that are at this level. `counted` names the elements whose term frequencies adjust
    its weight, so that agreement on a rare value counts for more. Whatever is learned, its match
    weight stays between `least_bits` and `most_bits`.
    """

    label: str
    node: Node | None
    m: float
    u: float
    traits: Trait = Trait.AGREES
    counted: tuple[Element, ...] = ()
    most_bits: float = math.inf
    least_bits: float = -math.inf


@dataclass(frozen=True, eq=False)
class FieldComparison:
    """Comparison levels in the order in which they are tried.

    The first is for pairs with nothing to compare. The last has no rule, and takes all the rest.
    """

    levels: tuple[ComparisonLevel, ...]

    @staticmethod
    def of(blank_label: str, is_blank: Node, *levels: ComparisonLevel) -> FieldComparison:
        """Return a comparison with a blank level, followed by the given levels."""
        blank = ComparisonLevel(blank_label, is_blank, m=0, u=0, traits=Trait.NONE)
        return FieldComparison((blank, *levels))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """The rule of each level but the last."""
        return tuple(level.node for level in self.levels if level.node)

    def rule_for(self, index: int) -> Node:
        """Return a rule that holds for just the pairs that are at the level with this index."""
        # The slice is empty for the last level, which has no rule of its own.
        own_rule = self.nodes[index : index + 1]
        no_earlier_rule = [Not(node) for node in self.nodes[:index]]
        return AllOf((*own_rule, *no_earlier_rule))


class Pairing(NamedTuple):
    """A field's comparisons between one group of the left record and one of the right."""

    left_group: str
    right_group: str
    comparisons: tuple[FieldComparison, ...]


class Outcomes(NamedTuple):
    """For each pair, its cell, and how many other records hold what it agrees on (at least 1)."""

    cells: Ints
    holders: Floats


@dataclass(frozen=True, eq=False)
class Field:
    """Something that two records are compared on, such as the surname or the address.

    Records can have it in several groups, as with home and work phones. Every pairing of groups is
    then compared, and the best outcome counts. A field that has `share_of_values` is adjusted by
    that, in the cells that count any element, and not by the number of holders.
    """

    label: str
    role: FieldRole
    pairings: tuple[Pairing, ...]
    share_of_values: ShareOfValues | None = None

    @property
    def comparisons(self) -> tuple[FieldComparison, ...]:
        """The comparisons of the first pairing. The other pairings have the same levels."""
        return self.pairings[0].comparisons

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The number of levels in each comparison."""
        return tuple(len(comparison.levels) for comparison in self.comparisons)

    @cached_property
    def cells(self) -> list[tuple[ComparisonLevel, ...]]:
        """For each cell, its level in each comparison."""
        return list(product(*(comparison.levels for comparison in self.comparisons)))

    @cached_property
    def cell_labels(self) -> tuple[str, ...]:
        """The description of each cell."""
        return tuple("; ".join(level.label for level in levels) for levels in self.cells)

    @cached_property
    def counted_elements(self) -> list[frozenset[Element]]:
        """For each cell, the elements whose term frequencies adjust its weight."""
        return [frozenset().union(*(level.counted for level in levels)) for levels in self.cells]

    @cached_property
    def most_bits(self) -> Floats:
        """For each cell, the greatest match weight that it may have."""
        return np.array([min(level.most_bits for level in levels) for levels in self.cells])

    @cached_property
    def least_bits(self) -> Floats:
        """For each cell, the least match weight that it may have."""
        return np.array([max(level.least_bits for level in levels) for levels in self.cells])

    @cached_property
    def counts_any(self) -> Bools:
        """For each cell, whether term frequencies adjust its weight."""
        return np.array([bool(elements) for elements in self.counted_elements])

    @cached_property
    def counts_several(self) -> Bools:
        """For each cell, whether the term frequencies of several elements adjust its weight."""
        return np.array([len(elements) > 1 for elements in self.counted_elements])

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The rules of all the levels, in all pairings."""
        nodes: list[Node] = []
        for pairing in self.pairings:
            for comparison in pairing.comparisons:
                nodes += comparison.nodes
        return tuple(nodes)

    def having(self, trait: Trait) -> Bools:
        """Return, for each cell, whether any of its levels has the trait."""
        return np.array([any(trait in level.traits for level in levels) for levels in self.cells])

    def reaching(self, cell: int) -> Node:
        """Return a rule that holds for just the pairs in this cell.

        The field must have only one comparison and one pairing.
        """
        return self.comparisons[0].rule_for(cell)

    def outcomes(self, pairs: Pairs, among: Ints) -> Outcomes:
        """Compare this field for the pairs with the indices `among`."""
        by_pairing = np.array([_find_cells(pairing, pairs, among) for pairing in self.pairings])
        left = pairs.left.take(among)
        right = pairs.right.take(among)
        if len(by_pairing) == 1:
            cells = by_pairing[0]
            return Outcomes(cells, self.holders(pairs.comparer, cells, left, right))

        # `by_pairing` has a column for each pair. From each, take the cell with the best rank.
        best_pairing = self._cell_ranks.take(by_pairing).argmin(axis=0, keepdims=True)
        cells = np.take_along_axis(by_pairing, best_pairing, axis=0)[0]

        # If several pairings reach that cell, the one with the rarest value counts.
        fewest = np.full(len(among), np.inf, np.float32)
        for index, own_cells in enumerate(by_pairing):
            best = np.flatnonzero(own_cells == cells)
            holders = self.holders(pairs.comparer, cells[best], left[best], right[best], index)
            fewest[best] = np.minimum(fewest[best], holders)
        return Outcomes(cells, fewest)

    def holders(
        self, comparer: Comparer, cells: Ints, left: Ints, right: Ints, pairing_index: int = 0
    ) -> Floats:
        """Return how many other records hold the value that each pair agrees on, or at least 1.

        Of a pair's two spellings the commoner counts, and of several elements the rarest. A field
        that has `share_of_values` returns those shares instead.
        """
        pairing = self.pairings[pairing_index]
        if self.share_of_values:
            shares = np.ones(len(cells), np.float32)
            chosen = np.flatnonzero(self.counts_any.take(cells))
            if len(chosen):
                rows = (left.take(chosen), right.take(chosen))
                shares[chosen] = self.share_of_values(comparer, pairing.left_group, *rows)
            return shares

        # Infinity marks the pairs for which nothing has been counted.
        fewest = np.full(len(cells), np.inf, np.float32)
        for element, is_counted_in in self._cells_counting.items():
            chosen = np.flatnonzero(is_counted_in.take(cells))
            if len(chosen):
                holders = _count_holders(
                    comparer, element, pairing, left.take(chosen), right.take(chosen)
                )
                fewest[chosen] = np.minimum(fewest.take(chosen), holders)
        # One of the holders is the record itself.
        return np.where(np.isinf(fewest), 1, np.maximum(fewest - 1, 1))

    @cached_property
    def _cells_counting(self) -> dict[Element, Bools]:
        """For each element that any cell counts, a mask of the cells that do."""
        masks = {}
        for element in frozenset().union(*self.counted_elements):
            masks[element] = np.array([element in counted for counted in self.counted_elements])
        return masks

    @cached_property
    def _cell_ranks(self) -> Ints:
        """The rank of each cell by the sum of its levels' indices, where 0 is the best."""
        # This table has a line for each comparison, with its level's index in each cell.
        levels = np.indices(self.shape).reshape(len(self.shape), -1)
        # A blank counts as worse than the last level, so a pairing with values is preferred.
        level_counts = np.array(self.shape)[:, None]
        totals = np.where(levels == BLANK, level_counts, levels).sum(axis=0)
        # Sorting an order inverts it, which gives the ranks.
        return np.argsort(np.argsort(totals, kind="stable"))


def _find_cells(pairing: Pairing, pairs: Pairs, among: Ints) -> Ints:
    """Return the cell of each chosen pair in one pairing. Cells are numbered in row-major order."""
    cells = np.zeros(len(among), np.int16)
    for comparison in pairing.comparisons:
        cells = cells * len(comparison.levels) + pairs.first_holding(comparison.nodes, among)
    return cells


def _count_holders(
    comparer: Comparer, element: Element, pairing: Pairing, left: Ints, right: Ints
) -> Floats:
    """Return how many records hold the commoner of each pair's values, or inf if one is blank."""
    comparison = Comparison(element, modifier=Modifier.STANDARD_SPELLING)
    operand = comparer.operand(Check(comparison, pairing.left_group, pairing.right_group))
    holders = comparer.holders(element, Modifier.STANDARD_SPELLING, capped=True)

    left_codes = operand.left[left]
    right_codes = operand.right[right]
    both_given = np.minimum(left_codes, right_codes) != 0
    commoner = np.maximum(holders.take(left_codes), holders.take(right_codes))
    return np.where(both_given, commoner, np.inf)
