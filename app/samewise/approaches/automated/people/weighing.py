"""Turning the outcomes of one field into odds, by what has been learned about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from samewise.approaches.automated.people.distributions import TINY
from samewise.approaches.automated.people.fields import BLANK, Field, FieldRole, Outcomes, Trait
from samewise.approaches.automated.people.model import FieldModel
from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.errors import SamewiseError
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.rules.language.plan import Node

# However common or rare a value is, it moves the odds by no more than this factor.
_MOST_FREQUENCY_FACTOR = 150
# A match must agree on several things. An agreement that this share of strangers show, such as on
# a sex or on the only town, is not one of them.
COMMONPLACE_U = 0.15
# The rarest of several elements only roughly tells how many records share them all, so its count
# is damped by this power.
_POWER_FOR_SEVERAL_ELEMENTS = 0.6


class Observed(NamedTuple):
    """The outcomes of one field for some pairs, and each pair's entry in the field's model.

    The entry is the pair's cell, plus the number of cells if the pair meets the field's condition.
    """

    outcomes: Outcomes
    entries: Ints


def find_entries(
    field: Field, condition: Node | None, cells: Ints, pairs: Pairs, among: Ints
) -> Ints:
    """Return the entries of the chosen pairs, which are in these cells. A blank's is `BLANK`."""
    entries = cells.astype(np.intp)
    if condition:
        compared = np.flatnonzero(cells)
        meets = pairs.holds(condition, among.take(compared))
        entries[compared[meets]] += len(field.cells)
    return entries


def commonness(field: Field, outcomes: Outcomes, own_records: float) -> Floats:
    """Estimate how many strangers hold the value that each pair agrees on, or what share do.

    The holders of a rare value are mostly one person's own records, and those of a common value
    mostly strangers. `own_records` is the number of duplicates that the average record has.
    """
    if field.share_of_values:
        return outcomes.holders
    strangers = outcomes.holders**2 / (outcomes.holders + own_records)
    if not field.counts_several.any():
        return strangers
    counts_several = field.counts_several.take(outcomes.cells)
    return np.where(counts_several, strangers**_POWER_FOR_SEVERAL_ELEMENTS, strangers)


def holders_of_own_values(
    field: Field, comparer: Comparer, rows: Ints
) -> list[tuple[list[int], Outcomes]]:
    """Find how many records hold each given record's own value, which shows what is usual.

    Cells that count the same elements have the same answer. Return each such list of cells, with
    the outcomes that the records would have there if each were paired with itself.
    """
    with_itself = field.outcomes(Pairs(comparer, rows, rows), np.arange(len(rows)))
    rows = rows[field.counts_any.take(with_itself.cells)]

    if not len(rows):
        return []

    cells_by_elements = defaultdict(list)
    for cell, elements in enumerate(field.counted_elements):
        if elements:
            cells_by_elements[elements].append(cell)

    found = []
    for cells in cells_by_elements.values():
        in_first_cell = np.full(len(rows), cells[0])
        holders = field.holders(comparer, in_first_cell, rows, rows)
        found.append((cells, Outcomes(in_first_cell, holders)))
    return found


def frequency_factor(common: Floats, usual: Floats) -> Floats:
    """Return the term-frequency adjustment of u, which is 1 wherever `usual` is 0.

    It says how many times more often strangers agree on such a value than on a usual one.
    """
    ratio = np.divide(common, usual, out=np.ones(len(common)), where=usual > 0)
    return np.clip(ratio, 1 / _MOST_FREQUENCY_FACTOR, _MOST_FREQUENCY_FACTOR)


class Weigher:
    """Weighs one field by its model.

    `agrees` is a mask of the entries that count as an agreement. `doubts` is a mask of the cells
    that call for agreement on one more thing, and `corrections` has an item for each cell.
    """

    def __init__(self, field: Field, model: FieldModel, conditions: Mapping[str, Node]) -> None:
        if model.outcomes != field.cell_labels:
            raise SamewiseError(
                "The automated model was learned by another version of Samewise. Learn it again."
            )
        self.field = field
        self.model = model
        self.condition = conditions.get(model.condition)
        self.corrections = np.array(model.corrections)
        self.doubts: Bools = np.isin(np.arange(len(field.cells)), model.doubts)
        self._usual = np.array(model.usual, np.float32)

        m = np.array(model.m)
        u = np.array(model.u)
        is_telling = (u < COMMONPLACE_U) | (field.role is FieldRole.MIDDLE_NAME)
        self.agrees: Bools = np.resize(field.having(Trait.AGREES), len(u)) & is_telling

        # These are the two terms of each class's probabilities, divided by those of duplicates.
        # They have a line for each class and a column for each entry. A blank is no evidence.
        self._in_common = np.array(model.kindred) / m
        self._by_chance = np.outer(model.by_chance, u / m)
        blanks = slice(BLANK, None, len(field.cells))
        self._in_common[:, blanks] = 1
        self._by_chance[:, blanks] = 0
        # A larger adjustment for a common value would take the weight below its least.
        self._most_factors = np.resize(2**-field.least_bits, len(m)) * m / np.maximum(u, TINY)

    def observe(self, pairs: Pairs, among: Ints) -> Observed:
        """Compare the field for the pairs with the indices `among`."""
        outcomes = self.field.outcomes(pairs, among)
        entries = find_entries(self.field, self.condition, outcomes.cells, pairs, among)
        return Observed(outcomes, entries)

    def odds_against(self, observed: Observed) -> Floats:
        """Return how many times likelier each outcome is in each other class than in duplicates.

        These likelihood ratios have a line for each class and a column for each pair.
        """
        common = commonness(self.field, observed.outcomes, self.model.own_records)
        factors = frequency_factor(common, self._usual.take(observed.entries))
        odds = self._by_chance.take(observed.entries, axis=1)
        odds *= np.minimum(factors, self._most_factors.take(observed.entries))
        odds += self._in_common.take(observed.entries, axis=1)
        return odds

    @property
    def least_odds_against(self) -> Floats:
        """For each class but duplicates, a bound below which the corrected odds never go."""
        entry_count = len(self._usual)
        rarest = np.zeros(entry_count) if self.field.share_of_values else np.ones(entry_count)
        cells = np.arange(entry_count) % len(self.field.cells)
        odds = self.odds_against(Observed(Outcomes(cells, rarest), np.arange(entry_count)))
        return (odds * np.exp(-self.corrections.take(cells))).min(axis=1)
