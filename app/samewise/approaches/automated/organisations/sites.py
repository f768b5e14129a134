"""How near to each other the addresses of two organisations are."""

from __future__ import annotations

from enum import IntEnum
from itertools import product

import numpy as np

from samewise.approaches.automated.buildings import other_part_of_building
from samewise.approaches.automated.checks import Checks, Groups, all_of, any_of, named
from samewise.core.arrays import Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.rules.comparators.postcodes import POSTCODE_COMPARE, POSTCODE_COMPATIBLE
from samewise.rules.comparators.premises import (
    NUMBER_MATCH_WITH_TRAILING_ALPHA,
    OVERLAPPED,
    PREMISE_COMPARE,
)
from samewise.rules.language.comparisons import DelimitedField
from samewise.rules.language.plan import Node, Not
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element


class SiteLevel(IntEnum):
    """The comparison levels for addresses, the nearest first. Saved models hold their numbers."""

    SAME_DOOR = 0
    NEAR_DOOR = 1
    OTHER_UNIT = 2
    SAME_AREA = 3
    OTHER_NUMBER = 4
    SAME_POSTCODE = 5
    SAME_TOWN = 6
    ELSEWHERE = 7
    BLANK = 8


SITE_LABELS = {
    SiteLevel.SAME_DOOR: "The same door",
    SiteLevel.NEAR_DOOR: "The same door, with a part missing or mistyped",
    SiteLevel.OTHER_UNIT: "Another unit of the building",
    SiteLevel.SAME_AREA: "The same place, with no street to compare",
    SiteLevel.OTHER_NUMBER: "Another number in the street",
    SiteLevel.SAME_POSTCODE: "Another street with the same postcode",
    SiteLevel.SAME_TOWN: "Another street in the town",
    SiteLevel.ELSEWHERE: "Another place",
    SiteLevel.BLANK: "Not given",
}


class Sites:
    """Compares addresses. With several groups, the nearest pairing of them counts."""

    def __init__(self, supplied: Supplied) -> None:
        groups = supplied.get(Element.POSTCODE, ())
        self._rules_by_pairing = [_rules(pairing) for pairing in product(groups, groups)]
        self.nodes = tuple(rule for rules in self._rules_by_pairing for rule in rules)

        # The addresses are known to be two sites if some pairing says so, and none says otherwise.
        by_pairing = self._rules_by_pairing
        near = [rule for rules in by_pairing for rule in rules[: SiteLevel.OTHER_NUMBER]]
        far = [rule for rules in by_pairing for rule in rules[SiteLevel.OTHER_NUMBER :]]
        self.other_site = all_of(Not(any_of(*near)), any_of(*far))

    def levels(self, pairs: Pairs) -> Ints:
        """Return the level of each pair."""
        levels = np.full(len(pairs), SiteLevel.BLANK, np.int8)
        for rules in self._rules_by_pairing:
            levels = np.minimum(levels, pairs.first_holding(rules))
        return levels


def _rules(groups: Groups) -> tuple[Node, ...]:
    """Return the rule of each level but the last."""
    street = Checks(groups, Element.MINORSTREET_DESCRIPTION)
    number = Checks(groups, Element.MINORSTREET_NUMBER)
    building = Checks(groups, Element.BUILDING_DESCRIPTION)
    box = Checks(groups, Element.POBOX_NUMBER)
    other_unit = named("OtherUnit", other_part_of_building(groups))
    postcode = Checks(groups, Element.POSTCODE)
    town = Checks(groups, Element.LOCALITY)

    same_postcode = named(
        "Postcode", any_of(postcode.same, postcode.check(POSTCODE_COMPARE, POSTCODE_COMPATIBLE))
    )
    same_town = named("Town", any_of(town.alike(75), town.words_within()))
    same_place = named("Place", any_of(same_postcode, same_town))
    no_place = named("NoPlace", all_of(postcode.blank, town.blank))
    place_fits = named("PlaceFits", any_of(same_place, no_place, postcode.edits(1)))

    # 12th Street and 13th Street are spelt alike, but are different streets.
    digits_differ = street.part(DelimitedField(r"\D+", 0)).differs
    spelt_alike = all_of(any_of(street.alike(70), street.words_within()), Not(digits_differ))
    same_street = named("Street", all_of(place_fits, any_of(street.same, spelt_alike)))
    near_number = number.check(PREMISE_COMPARE, NUMBER_MATCH_WITH_TRAILING_ALPHA, OVERLAPPED)

    same_building = named(
        "Building",
        any_of(
            all_of(number.same, same_street),
            all_of(box.same, same_place),
            all_of(building.alike(90), Not(number.differs), Not(street.differs), same_place),
            # A country address may have no number at all.
            all_of(number.blank, Not(number.one_given), street.same, same_postcode),
        ),
    )
    near_door = any_of(
        all_of(same_street, any_of(number.blank, near_number)), all_of(number.same, same_postcode)
    )
    no_street = all_of(street.blank, Not(box.differs), Not(number.differs))

    return (
        all_of(same_building, Not(other_unit)),
        all_of(near_door, Not(other_unit)),
        same_building,
        all_of(no_street, same_place),
        same_street,
        same_postcode,
        any_of(same_town, all_of(town.blank, postcode.edits(1))),
        any_of(Not(no_place), street.differs),
    )
