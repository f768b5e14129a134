"""The comparison levels for an address, and their priors.

An address is compared twice, by its street and by its place.
"""

from __future__ import annotations

from samewise.approaches.automated.buildings import other_part_of_building
from samewise.approaches.automated.checks import Checks, Groups, all_of, any_of, named
from samewise.approaches.automated.people.fields import ComparisonLevel, FieldComparison, Trait
from samewise.rules.comparators.postcodes import (
    PART1_MATCH,
    POSTCODE_COMPARE,
    POSTCODE_COMPATIBLE,
)
from samewise.rules.comparators.premises import (
    NUMBER_MATCH_WITH_TRAILING_ALPHA,
    OVERLAPPED,
    PREMISE_COMPARE,
)
from samewise.rules.language.comparisons import Contains, DelimitedField
from samewise.rules.language.plan import Not
from samewise.standardise.vocabulary import Element, Modifier

# This is the prior share of duplicates whose two records are at different addresses.
_MOVING = 0.08


def street_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for the street, the building and the door."""
    street = Checks(groups, Element.MINORSTREET_DESCRIPTION)
    number = Checks(groups, Element.MINORSTREET_NUMBER)
    building = Checks(groups, Element.BUILDING_DESCRIPTION)
    box = Checks(groups, Element.POBOX_NUMBER)
    by_street = (Element.MINORSTREET_DESCRIPTION,)
    by_number = (Element.MINORSTREET_NUMBER,)

    # 12th Street and 13th Street are spelt alike, but are different streets.
    digits_differ = any_of(
        street.part(DelimitedField(r"\D+", 0)).differs,
        street.part(DelimitedField(r"\D+", 1)).differs,
    )
    spelt_alike = any_of(street.alike(70), all_of(street.part(Contains()).same, street.alike(35)))
    same_street = named("Street", any_of(street.same, all_of(spelt_alike, Not(digits_differ))))

    # A building's name is not enough, since many towns have a Health Centre.
    same_site = any_of(Not(street.differs), Checks(groups, Element.POSTCODE).same)
    same_building = any_of(box.same, all_of(building.alike(90), same_site))

    door_by_number = all_of(number.same, same_street)
    door_by_building = all_of(same_building, Not(number.differs))
    same_door = named("Door", any_of(door_by_number, door_by_building))
    near_number = number.check(PREMISE_COMPARE, NUMBER_MATCH_WITH_TRAILING_ALPHA, OVERLAPPED)

    return FieldComparison.of(
        "No street to compare",
        all_of(street.blank, number.blank, building.blank, box.blank),
        ComparisonLevel(
            "Another flat of the building",
            all_of(other_part_of_building(groups), same_door),
            m=0.004,
            u=5e-5,
            traits=Trait.AGREES | Trait.DOUBTS,
            counted=by_street,
        ),
        ComparisonLevel(
            "The same door", same_door, m=0.8, u=5e-5, counted=(*by_street, *by_number)
        ),
        ComparisonLevel(
            "The same street",
            all_of(same_street, any_of(number.blank, near_number)),
            m=0.05,
            u=5e-5,
            counted=by_street,
        ),
        ComparisonLevel(
            "Another number in the street",
            same_street,
            m=0.02,
            u=0.002,
            traits=Trait.AGREES | Trait.RELATED,
            counted=by_street,
        ),
        ComparisonLevel("The same number", number.same, m=0.03, u=0.005, counted=by_number),
        ComparisonLevel("Another street", None, m=_MOVING, u=1, traits=Trait.RELATED),
    )


def place_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for the postcode and the town. Their labels follow the street's."""
    postcode = Checks(groups, Element.POSTCODE)
    town = Checks(groups, Element.LOCALITY)
    by_postcode = (Element.POSTCODE,)
    by_town = (Element.LOCALITY,)

    same_town = named("Town", town.alike(75))
    postcodes_fit = postcode.check(POSTCODE_COMPARE, POSTCODE_COMPATIBLE)
    same_district = named("District", postcode.check(POSTCODE_COMPARE, PART1_MATCH))
    near_postcode = named("NearPostcode", any_of(same_district, postcode.edits(1)))

    return FieldComparison.of(
        "no place to compare",
        all_of(postcode.blank, town.blank),
        ComparisonLevel(
            "the same postcode",
            postcode.same,
            m=0.72,
            u=5e-4,
            traits=Trait.AGREES | Trait.RELATED,
            counted=by_postcode,
        ),
        ComparisonLevel(
            "the postcodes fit",
            postcodes_fit,
            m=0.04,
            u=2e-4,
            traits=Trait.AGREES | Trait.RELATED,
            counted=by_town,
        ),
        ComparisonLevel(
            "the same town",
            all_of(postcode.blank, same_town),
            m=0.07,
            u=0.002,
            traits=Trait.AGREES | Trait.RELATED,
            counted=by_town,
        ),
        ComparisonLevel(
            "the same town, a near postcode",
            all_of(near_postcode, same_town),
            m=0.04,
            u=0.001,
            traits=Trait.AGREES | Trait.RELATED,
            counted=by_town,
        ),
        ComparisonLevel(
            "the same town, another postcode",
            same_town,
            m=0.04,
            u=0.01,
            traits=Trait.AGREES | Trait.RELATED,
            counted=by_town,
        ),
        ComparisonLevel(
            "a near postcode", near_postcode, m=0.01, u=0.003, traits=Trait.AGREES | Trait.RELATED
        ),
        ComparisonLevel(
            "the same region",
            Checks(groups, Element.PROVINCE, modifier=Modifier.DERIVED).same,
            m=_MOVING / 2,
            u=0.05,
            traits=Trait.AGREES | Trait.RELATED,
            counted=(Element.PROVINCE,),
        ),
        ComparisonLevel("another place", None, m=_MOVING, u=1, traits=Trait.NONE),
    )
