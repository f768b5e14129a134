"""Comparing pairs of organisations. Each pair falls in a cell, and has a level for each detail.

A cell is a level for the names, a level for the addresses, and how crowded the pair is:
at one site, how many names share the door, and otherwise how many doors share the name.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from samewise.approaches.automated.checks import Checks
from samewise.approaches.automated.organisations.details import DetailOutcomes, details_of
from samewise.approaches.automated.organisations.names import NameLevel, compare_names
from samewise.approaches.automated.organisations.sites import SiteLevel, Sites
from samewise.core.arrays import Bools, Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.fields import own_fields
from samewise.matching.tallies import (
    COMPANIES_BY_DOOR,
    DOORS_BY_COMPANY,
    company_hashes,
    door_hashes,
)
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

# The most names at a door, or doors with a name, that are not crowded, and that are a little.
_MOST_COMPANY = (2, 5)


class Crowding(IntEnum):
    """How many others the pair could be confused with. Saved models hold these numbers."""

    NONE = 0
    SOME = 1
    MUCH = 2


CELL_SHAPE = (len(NameLevel), len(SiteLevel), len(Crowding))


class Outcomes(NamedTuple):
    """The levels of some pairs. `details` has an item for each detail."""

    names: Ints
    sites: Ints
    crowding: Ints
    details: list[DetailOutcomes]

    @property
    def cells(self) -> Ints:
        """The number of each pair's cell, in a table of the shape CELL_SHAPE."""
        return np.ravel_multi_index((self.names, self.sites, self.crowding), CELL_SHAPE)

    @property
    def at_one_site(self) -> Bools:
        """Whether each pair is in one building."""
        return self.sites <= SiteLevel.OTHER_UNIT


class Comparisons:
    """All that is compared of the records that supply some elements."""

    def __init__(self, supplied: Supplied) -> None:
        [(_, self.name_group)] = own_fields(supplied, Element.COMPANY)
        self.sites = Sites(supplied)
        self.details = details_of(supplied)

        name = Checks((self.name_group, self.name_group), Element.COMPANY)
        detail_nodes = [node for detail in self.details for node in detail.nodes]
        self.nodes = (name.same, *self.sites.nodes, *detail_nodes)

    def outcomes(self, pairs: Pairs) -> Outcomes:
        """Compare the pairs."""
        names = compare_names(pairs, self.name_group)
        sites = self.sites.levels(pairs)
        details = [detail.outcomes(pairs) for detail in self.details]

        comparer = pairs.comparer
        neighbours = comparer.tallied(COMPANIES_BY_DOOR, door_hashes)
        namesakes = comparer.tallied(DOORS_BY_COMPANY, company_hashes)
        at_door = _crowding(neighbours, pairs)
        of_name = np.maximum(_crowding(namesakes, pairs), names.commonplace)
        crowding = np.where(sites <= SiteLevel.OTHER_UNIT, at_door, of_name)
        return Outcomes(names.levels, sites, crowding, details)


def _crowding(counts: Ints, pairs: Pairs) -> Ints:
    """Return each pair's crowding, by the higher of its two records' counts."""
    higher = np.maximum(counts.take(pairs.left), counts.take(pairs.right))
    return np.searchsorted(_MOST_COMPANY, higher)
