"""Labels, which are the right answers that settings are measured against."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, find
from samewise.core.columns import TextColumn
from samewise.core.hashing import mix
from samewise.core.naming import no_such_column
from samewise.core.records import Records
from samewise.core.wording import counted, listed
from samewise.export.tables import input_table
from samewise.matching.clustering.procedure import Decisions

_ROW_BITS = 32
# One entity in this many is held out, and so is one labelled pair in this many.
HELD_OUT_ONE_IN = 3


class Answers(NamedTuple):
    """What the labels say of some pairs. A pair with no label is in neither mask."""

    same: Bools
    different: Bools


class LabelledPairs(NamedTuple):
    """Distinct pairs of rows, in the order of their packed numbers, each with its label."""

    left: Ints
    right: Ints
    same: Bools


@dataclass(frozen=True, eq=False)
class Labels:
    """Labels of records, of pairs, or of both. The label of a pair overrules its records'.

    `entities` has a number for each record, which is equal for true duplicates. 0 is no label.
    """

    entities: Ints
    pairs: Decisions = field(default_factory=Decisions)
    # What the description calls one of the pairs.
    pair_noun: str = "labelled pair"

    @staticmethod
    def of_pairs(record_count: int, pairs: Decisions, noun: str = "labelled pair") -> Labels:
        """Return labels that are only of pairs."""
        return Labels(np.zeros(record_count, np.int32), pairs, noun)

    @staticmethod
    def of_column(records: Records, column: str) -> Labels:
        """Return the labels in a column that is equal for true duplicates. A blank is no label."""
        table = input_table(records)
        if column not in table.column_names:
            raise no_such_column(column, table.column_names)
        return Labels(TextColumn.encode(pc.utf8_trim_whitespace(table[column])).codes)

    def __bool__(self) -> bool:
        return bool(self.entities.any() or len(self.labelled_pairs.same))

    def __str__(self) -> str:
        record_count = int(np.count_nonzero(self.entities))
        pair_count = len(self.labelled_pairs.same)
        parts = []
        if record_count:
            parts.append(counted(record_count, "labelled record"))
        if pair_count or not record_count:
            parts.append(counted(pair_count, self.pair_noun))
        return listed(parts, "and")

    @cached_property
    def labelled_pairs(self) -> LabelledPairs:
        """The pairs that have labels of their own. One that has both counts as the same."""
        rows = np.concatenate([self.pairs.same, self.pairs.different])
        numbers, first = np.unique(packed(rows[:, 0], rows[:, 1]), return_index=True)
        left, right = unpacked(numbers)
        kept = left != right
        return LabelledPairs(left[kept], right[kept], first[kept] < len(self.pairs.same))

    def with_marks(self, marks: Decisions) -> Labels:
        """Return these labels with more labelled pairs, which overrule any that they repeat."""
        marked = np.concatenate([marks.same, marks.different])
        if not len(marked):
            return self

        def overruled(earlier: Ints, later: Ints) -> Ints:
            is_marked = np.isin(packed(*earlier.T), packed(*marked.T))
            return np.concatenate([earlier[~is_marked], later])

        same = overruled(self.pairs.same, marks.same)
        different = overruled(self.pairs.different, marks.different)
        return Labels(self.entities, Decisions(same, different))

    def has_own_label(self, left: Ints, right: Ints) -> Bools:
        """Return whether each pair is labelled as a pair."""
        pairs = self.labelled_pairs
        return find(packed(pairs.left, pairs.right), packed(left, right))[1]

    def answers_by_entity(self, left: Ints, right: Ints) -> Answers:
        """Return what the labels of the records alone say of each pair."""
        are_labelled = (self.entities[left] != 0) & (self.entities[right] != 0)
        are_equal = self.entities[left] == self.entities[right]
        return Answers(are_labelled & are_equal, are_labelled & ~are_equal)

    def answers(self, left: Ints, right: Ints) -> Answers:
        """Return what the labels say of each pair."""
        same, different = self.answers_by_entity(left, right)
        pairs = self.labelled_pairs
        indexes, is_labelled = find(packed(pairs.left, pairs.right), packed(left, right))
        own_labels = pairs.same[indexes[is_labelled]]
        same[is_labelled] = own_labels
        different[is_labelled] = ~own_labels
        return Answers(same, different)

    def without_held_out(self) -> Labels:
        """Return the labels without a fixed third of them, on which a choice can be tested."""
        entities = np.where(_is_held_out(self.entities), 0, self.entities)

        def kept(pairs: Ints) -> Ints:
            left, right = pairs.T
            # A pair that corrects the labels of its records goes wherever they go.
            has_entities = (self.entities[left] != 0) & (self.entities[right] != 0)
            entities_stay = (entities[left] != 0) & (entities[right] != 0)
            stays = np.where(has_entities, entities_stay, ~_is_held_out(packed(left, right)))
            return pairs[np.flatnonzero(stays)]

        pairs = Decisions(kept(self.pairs.same), kept(self.pairs.different))
        return replace(self, entities=entities, pairs=pairs)


def packed(left: Ints, right: Ints) -> Ints:
    """Return one number for each pair of rows, which is the same either way round."""
    lower = np.minimum(left, right).astype(np.int64)
    return (lower << _ROW_BITS) | np.maximum(left, right)


def unpacked(numbers: Ints) -> tuple[Ints, Ints]:
    """Return the lower and the higher row of each packed pair."""
    return numbers >> _ROW_BITS, numbers & ((1 << _ROW_BITS) - 1)


def _is_held_out(numbers: Ints) -> Bools:
    is_held_out: Bools = mix(numbers.astype(np.uint64)) % np.uint64(HELD_OUT_ONE_IN) == 0
    return is_held_out
