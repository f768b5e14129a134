"""A field as the automated approach sees it: ladders of rules, whose rungs together put a pair in one cell."""

from __future__ import annotations

import string
from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from samewise.arrays import Bools, Floats, Ints
from samewise.hashing import hash_texts
from samewise.matching import values as facts
from samewise.matching.comparing import Comparer, Pairs
from samewise.matching.frequencies import Frequencies
from samewise.matching.values import Values
from samewise.rules.comparisons import Comparison
from samewise.rules.plan import AllOf, AnyOf, Check, Node, Not
from samewise.standardise.vocabulary import Element, Modifier

BLANK = 0


class Role(StrEnum):
    """What a field holds, which decides who else is likely to share it."""

    FORENAME = "forename"
    MIDDLE_NAME = "middle name"
    SURNAME = "surname"
    TITLE = "title"
    BIRTH_DATE = "birth date"
    COMPANY = "company"
    ADDRESS = "address"
    CONTACT = "contact"
    OTHER = "other"


class Trait(Flag):
    NONE = 0
    AGREES = auto()
    """Some agreement, however slight."""
    AKIN = auto()
    """Usual for separate organisations of one place."""
    BARS = auto()
    """Keeps two records apart, in a file whose duplicates hardly ever show it."""
    SEPARATES = auto()
    """Keeps two records apart in any file."""
    DOUBTS = auto()
    """Calls for agreement on one more thing, in a file whose duplicates seldom show it."""


class Rung(NamedTuple):
    """`m` and `u` are its prior shares of duplicates and of strangers. The rarer the `counted` value, the better."""

    label: str
    node: Node | None
    m: float
    u: float
    traits: Trait = Trait.AGREES
    counted: tuple[Element, ...] = ()


@dataclass(frozen=True, eq=False)
class Ladder:
    """The first rung, BLANK, holds where there is nothing to compare. The last has no rule, and takes the rest."""

    rungs: tuple[Rung, ...]

    @staticmethod
    def of(blank: str, nothing_to_compare: Node, *rungs: Rung) -> Ladder:
        return Ladder((Rung(blank, nothing_to_compare, 0, 0, Trait.NONE), *rungs))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(rung.node for rung in self.rungs if rung.node)

    def reaching(self, place: int) -> Node:
        """Holds for just the pairs that stop at this rung."""
        return AllOf((*self.nodes[place : place + 1], *map(Not, self.nodes[:place])))


class Pairing(NamedTuple):
    """A field's ladders for one group of the left record and one of the right."""

    left: str
    right: str
    ladders: tuple[Ladder, ...]


class Outcomes(NamedTuple):
    """For each pair: its cell, and how many other records hold what it agrees on, or 1."""

    cells: Ints
    holders: Floats


@dataclass(frozen=True, eq=False)
class Field:
    """Of several pairings of groups, the best counts. A cell stands for one rung of each ladder."""

    label: str
    role: Role
    pairings: tuple[Pairing, ...]

    @property
    def ladders(self) -> tuple[Ladder, ...]:
        return self.pairings[0].ladders

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(ladder.rungs) for ladder in self.ladders)

    @cached_property
    def cells(self) -> list[tuple[Rung, ...]]:
        return list(product(*(ladder.rungs for ladder in self.ladders)))

    @cached_property
    def cell_labels(self) -> tuple[str, ...]:
        return tuple("; ".join(rung.label for rung in rungs) for rungs in self.cells)

    @cached_property
    def counts_several(self) -> Bools:
        """For each cell, whether it counts the holders of more than one element."""
        return np.array([sum(len(rung.counted) for rung in rungs) > 1 for rungs in self.cells])

    @property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(node for pairing in self.pairings for ladder in pairing.ladders for node in ladder.nodes)

    def having(self, trait: Trait) -> Bools:
        return np.array([any(trait in rung.traits for rung in rungs) for rungs in self.cells])

    def reaching(self, cell: int) -> Node:
        """For a field of one ladder and one pairing."""
        return self.ladders[0].reaching(cell)

    def outcomes(self, pairs: Pairs, among: Ints) -> Outcomes:
        found = np.array([self._climb(pairing, pairs, among) for pairing in self.pairings])
        left, right = pairs.left.take(among), pairs.right.take(among)
        if len(found) == 1:
            return Outcomes(found[0], self.holders(pairs.comparer, found[0], left, right))
        cells = np.take_along_axis(found, self._ranks.take(found).argmin(axis=0)[None], axis=0)[0]
        fewest = np.full(len(among), np.inf, np.float32)
        for place, own in enumerate(found):
            best = np.flatnonzero(own == cells)
            here = self.holders(pairs.comparer, cells[best], left[best], right[best], place)
            fewest[best] = np.minimum(fewest[best], here)
        return Outcomes(cells, fewest)

    def holders(self, comparer: Comparer, cells: Ints, left: Ints, right: Ints, pairing: int = 0) -> Floats:
        """Of two spellings the commoner counts, and of several parts the rarest."""
        holders = np.full(len(cells), np.inf, np.float32)
        groups = self.pairings[pairing]
        for element, counts_in in self._counted.items():
            if len(places := np.flatnonzero(counts_in.take(cells))):
                operand = comparer.operand(Check(Comparison(element, modifier=_SPELT), groups.left, groups.right))
                if element is Element.FORENAMES:
                    held = operand.values.fact(_first_name_holders, comparer.frequencies)
                else:
                    held = comparer.holders(element, _SPELT, capped=True)
                mine, theirs = operand.left[left.take(places)], operand.right[right.take(places)]
                most = np.where(np.minimum(mine, theirs) != 0, np.maximum(held.take(mine), held.take(theirs)), np.inf)
                holders[places] = np.minimum(holders.take(places), most)
        # One of the holders is the record itself.
        return np.where(np.isinf(holders), 1, np.maximum(holders - 1, 1))

    def _climb(self, pairing: Pairing, pairs: Pairs, among: Ints) -> Ints:
        cells = np.zeros(len(among), np.int16)
        for ladder in pairing.ladders:
            cells = cells * len(ladder.rungs) + pairs.first_holding(ladder.nodes, among)
        return cells

    @cached_property
    def _counted(self) -> dict[Element, Bools]:
        counted = [{element for rung in rungs for element in rung.counted} for rungs in self.cells]
        return {element: np.array([element in each for each in counted]) for element in set().union(*counted)}

    @cached_property
    def _ranks(self) -> Ints:
        """A blank is worst, so that a pairing with something to compare is always preferred."""
        places = np.indices(self.shape).reshape(len(self.shape), -1)
        heights = np.where(places == BLANK, np.array(self.shape)[:, None], places).sum(axis=0)
        return np.argsort(np.argsort(heights, kind="stable"))


_SPELT = Modifier.STANDARD_SPELLING


def _first_name_holders(values: Values, frequencies: Frequencies) -> Ints:
    """Frequencies count whole values, so a first name's is summed over the name alone and with each initial."""
    words, counts = values.fact(facts.words), frequencies.counts(Element.FORENAMES, _SPELT, capped=True)
    names = words.all.texts.values
    held = counts.of(hash_texts(names))
    for initial in string.ascii_uppercase:
        more = counts.of(hash_texts(pc.binary_join_element_wise(names, initial, " ")))
        held = held + more * (more > 1)
    return np.maximum(held.take(words.first), counts.of(hash_texts(values.texts)))


def all_of(*parts: Node) -> Node:
    return AllOf(parts)


def any_of(*parts: Node) -> Node:
    return AnyOf(parts)
