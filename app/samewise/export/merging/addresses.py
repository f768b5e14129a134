"""Which rows of a merged group are at the same address."""

from __future__ import annotations

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.export.merging.subgroups import Agreement, Pairs, compare_words
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier


def label_addresses(elements: Elements, groups: Ints, tag_group: str) -> Ints:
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
    pairs = Pairs(groups, [street, number, flat], [building, box, postcode, town])

    buildings = pairs.agreement(building, compare_words)
    streets = pairs.agreement(street, compare_words)
    towns = pairs.agreement(town, compare_words)
    postcodes = pairs.agreement(postcode, _compare_postcodes)
    same_number = pairs.equal(number)
    same_premise = same_number | pairs.equal(box) | (buildings == Agreement.STRONG)
    same_street = streets == Agreement.STRONG
    same_postcode = postcodes == Agreement.STRONG

    # Numbers must agree. Any other part may be wrong, if the rest vouch for the address.
    conflict = pairs.differ(number) | pairs.differ(flat) | pairs.differ(box)
    conflict |= (buildings == Agreement.DOUBTFUL) & ~same_number
    conflict |= (streets == Agreement.DOUBTFUL) & ~(same_postcode & same_premise)
    conflict |= (towns == Agreement.DOUBTFUL) & (postcodes < Agreement.WEAK)
    conflict |= (postcodes == Agreement.DOUBTFUL) & ~(same_street & same_premise)

    sure = same_premise & same_postcode & ~pairs.only_one(flat.populated)
    possible = (same_premise | same_street | same_postcode) & ~pairs.in_large_group
    labels = pairs.join(pairs.first_labels, sure, conflict)
    return pairs.join(labels, possible, conflict)


def _compare_postcodes(first: str, second: str) -> Agreement:
    """Compare two postcodes. One agrees with its own first part, as ZIP+4 does with its ZIP."""
    if first.startswith(second) or second.startswith(first):
        return Agreement.WEAK
    return Agreement.DOUBTFUL
