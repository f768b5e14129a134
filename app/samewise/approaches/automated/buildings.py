"""Telling the parts of one building apart, for people and organisations alike."""

from __future__ import annotations

from samewise.approaches.automated.checks import Checks, Groups, all_of, any_of
from samewise.rules.comparators.postcodes import DIGITS_FIRST, PART2_MATCH, POSTCODE_COMPARE
from samewise.rules.language.comparisons import DelimitedField
from samewise.rules.language.plan import Node, Not
from samewise.standardise.vocabulary import Element

# The delimiter takes all the words of a name, and leaves the 4 of DOCK 4 or the B of POD B.
_LABEL = DelimitedField("[A-Z ]*[A-Z]{2} ?", -1)


def other_part_of_building(groups: Groups) -> Node:
    """Return a rule that two addresses give different flats, floors or blocks.

    Words that are not understood may name any of those, so it holds if such words differ too.
    """
    flat = Checks(groups, Element.SUBBUILDING_NUMBER)
    floor = Checks(groups, Element.SUBBUILDING_DESCRIPTION)
    block = Checks(groups, Element.BUILDING_NUMBER)

    other_words = []
    for element in (Element.DEPENDENTLOCALITY, Element.DOUBLEDEPENDENTLOCALITY):
        words = Checks(groups, element)
        is_slip = all_of(words.edits(1), Not(words.part(_LABEL).differs))
        other_words.append(all_of(words.differs, Not(words.words_within()), Not(is_slip)))
    # A whole postcode of the British kind shows that the words are two names for one district.
    postcode = Checks(groups, Element.POSTCODE)
    one_district = all_of(
        postcode.same,
        postcode.check(POSTCODE_COMPARE, PART2_MATCH),
        Not(postcode.check(POSTCODE_COMPARE, DIGITS_FIRST)),
    )

    unexplained = all_of(any_of(*other_words), Not(one_district))
    return any_of(flat.differs, floor.differs, block.differs, unexplained)
