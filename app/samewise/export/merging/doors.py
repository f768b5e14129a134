"""Which rows of a merged group are at the same address."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.export.merging.subgroups import Agreement, Subgroups, compare_words
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier


def label_doors(elements: Elements, groups: Ints, tag_group: str) -> Ints:
    """Return a label for each row that is equal, within its group, for rows at one address.

    `tag_group` says which address is meant. An incomplete address joins a fuller one only if it
    fits no other in the group.
    """

    def column(element: Element) -> TextColumn:
        return elements.column(element, Modifier.STANDARD_SPELLING, tag_group)

    number = column(Element.MINORSTREET_NUMBER).or_else(column(Element.BUILDING_NUMBER))
    building = column(Element.BUILDING_DESCRIPTION)
    flat = column(Element.SUBBUILDING_NUMBER)
    box = column(Element.POBOX_NUMBER)
    street = column(Element.MINORSTREET_DESCRIPTION)
    postcode = column(Element.POSTCODE)
    town = column(Element.LOCALITY)
    pairs = Subgroups(groups, [street, number, flat], [building, box, postcode, town])

    buildings = pairs.agreement(building, compare_words)
    streets = pairs.agreement(street, compare_words)
    towns = pairs.agreement(town, compare_words)
    postcodes = pairs.agreement(postcode, _compare_postcodes)
    same_premise = pairs.equal(number) | pairs.equal(box) | (buildings == Agreement.STRONG)
    same_street = streets == Agreement.STRONG
    same_area = postcodes == Agreement.STRONG

    conflict = pairs.differ(number) | pairs.differ(flat) | pairs.differ(box)
    conflict |= (buildings == Agreement.DOUBTFUL) & ~pairs.equal(number)
    conflict |= (streets == Agreement.DOUBTFUL) & ~(same_area & same_premise)
    conflict |= (towns == Agreement.DOUBTFUL) & (postcodes < Agreement.WEAK)
    conflict |= (postcodes == Agreement.DOUBTFUL) & ~(same_street & same_premise)

    one_has_flat = np.not_equal(flat.populated[pairs.left], flat.populated[pairs.right])
    pairs.join(same_premise & same_area & ~one_has_flat & ~conflict, conflict)
    pairs.join(
        (same_premise | same_street | same_area) & ~conflict & ~pairs.in_large_group, conflict
    )
    return pairs.labels


def _compare_postcodes(first: str, second: str) -> Agreement:
    """A postcode agrees with its own first part, as a ZIP+4 code does with its ZIP code."""
    if first.startswith(second) or second.startswith(first):
        return Agreement.WEAK
    return Agreement.DOUBTFUL
