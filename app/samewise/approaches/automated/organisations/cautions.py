"""The differences that keep two organisations out of one cluster, as in the Business preset.

A record with less in it may match both of two others, as Thornby Club matches the cricket club and
the tennis club. These rules stop it from joining them.
"""

from __future__ import annotations

from enum import StrEnum

from samewise.approaches.automated.checks import Checks, all_of, any_of, named
from samewise.approaches.automated.organisations.comparing import Comparisons
from samewise.approaches.automated.organisations.other_names import OTHER_NAME, OTHER_NAMES
from samewise.rules.comparators.companies import COMPANY_COMPARE, DIFFERENT_WORDS, RELATED_BODY
from samewise.rules.language.plan import Node, Not
from samewise.standardise.vocabulary import Element


class Caution(StrEnum):
    """A kind of difference. Saved models hold these values, and explanations show them."""

    NAMES = "Names that each have a word of their own, or name related bodies"
    SITES = "Different sites, with no phone or other detail in common"
    IDENTIFIERS = "Different identifiers"


def caution_rules(comparisons: Comparisons) -> dict[Caution, Node]:
    """Return the rule for each kind of difference."""
    group = comparisons.name_group
    name = Checks((group, group), Element.COMPANY)
    identifiers = [detail for detail in comparisons.details if detail.element is Element.IDENTIFIER]
    same_identifier = any_of(*(detail.same for detail in identifiers))
    same_detail = any_of(
        *(detail.same for detail in comparisons.details if detail.priors.exclusive)
    )

    rules = {
        Caution.NAMES: all_of(
            name.differs,
            name.check(COMPANY_COMPARE, DIFFERENT_WORDS, RELATED_BODY),
            Not(same_identifier),
            # Or else a record that lacks the identifier would part two that share it.
            Not(name.check(OTHER_NAMES, OTHER_NAME)),
        ),
        Caution.SITES: all_of(comparisons.sites.other_site, Not(same_detail)),
        Caution.IDENTIFIERS: all_of(
            any_of(*(detail.different for detail in identifiers)), Not(same_identifier)
        ),
    }
    return {caution: named(caution.value, rule) for caution, rule in rules.items()}
