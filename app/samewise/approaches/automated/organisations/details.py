"""The details that may bear out a name and an address: phones, websites, contacts and the like."""

from __future__ import annotations

from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from samewise.approaches.automated.checks import Checks, Groups, all_of, any_of
from samewise.core.arrays import Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.fields import usual_fields
from samewise.rules.language.comparisons import Comparison, SubString
from samewise.rules.language.plan import Check, Node
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

# A value that at most this many records hold is their own, and one held by more than the second
# number is shared widely, as an agent's phone or a chain's website is.
_MOST_HOLDERS = (3, 10)
# A phone keeps its last digits when its area code is left out or changed.
_LOCAL_DIGITS = 7


class Agreement(IntEnum):
    """The comparison levels for a detail, the closest first. Saved models hold their numbers."""

    SAME = 0
    NEAR = 1
    DIFFERENT = 2
    BLANK = 3


class Sharing(IntEnum):
    """How many records hold the commoner of a pair's values. Saved models hold these numbers."""

    OWN = 0
    SHARED = 1
    WIDELY_SHARED = 2


_SAME_LABELS = ("The same", "The same, in a few more records too", "The same, but in many records")
_OTHER_LABELS = {
    Agreement.NEAR: "Nearly the same",
    Agreement.DIFFERENT: "Different",
    Agreement.BLANK: "Not given",
}


class DetailOutcomes(NamedTuple):
    """The agreement and the sharing of one detail, for each of some pairs."""

    agreement: Ints
    sharing: Ints

    def describe(self) -> str:
        """Return the outcome of the first pair in words."""
        if self.agreement[0] == Agreement.SAME:
            return _SAME_LABELS[self.sharing[0]]
        return _OTHER_LABELS[Agreement(self.agreement[0])]


class Priors(NamedTuple):
    """The prior share of pairs that agree on a detail: of duplicates, and of others by its sharing.

    The others are organisations `at_one_site`, and namesakes or neighbours `apart`. A value that is
    nearly the same multiplies the odds by `near_factor`. An `exclusive` detail seldom belongs to
    two organisations, so a file in which they often seem to share it has hidden duplicates.
    """

    duplicates: float
    at_one_site: tuple[float, float, float]
    apart: tuple[float, float, float]
    near_factor: float
    exclusive: bool


_PHONE = Priors(0.75, (0.2, 0.45, 0.85), (0.02, 0.25, 0.7), near_factor=3, exclusive=True)
# Near is another page of the website, or another mailbox of the domain.
_ONLINE = Priors(0.55, (0.15, 0.35, 0.6), (0.06, 0.3, 0.6), near_factor=1, exclusive=True)
_CONTACT = Priors(0.6, (0.35, 0.55, 0.75), (0.03, 0.1, 0.2), near_factor=1, exclusive=False)
_IDENTIFIER = Priors(0.99, (0.002, 0.02, 0.5), (0.001, 0.02, 0.5), near_factor=0.3, exclusive=True)
# Text may be a category or an account number, so it counts for little until that is learned.
_TEXT = Priors(0.6, (0.15, 0.4, 0.6), (0.05, 0.15, 0.5), near_factor=1, exclusive=False)


class _Pairing(NamedTuple):
    """The rules for the same, a near and any other value, and how to read the counted value."""

    rules: tuple[Node, Node, Node]
    counted: Check


class Detail:
    """One detail of two records. With several groups, the closest pairing of them counts."""

    def __init__(
        self, label: str, element: Element, groups: tuple[str, ...], priors: Priors
    ) -> None:
        self.label = label
        self.priors = priors
        self.element = element
        counted = Comparison(element, modifier=Modifier.STANDARD_SPELLING)
        self._pairings = [
            _Pairing(_rules(element, pairing), Check(counted, *pairing))
            for pairing in product(groups, groups)
        ]
        self.nodes = tuple(rule for pairing in self._pairings for rule in pairing.rules)
        self.same = any_of(*(pairing.rules[Agreement.SAME] for pairing in self._pairings))
        self.different = any_of(*(pairing.rules[Agreement.DIFFERENT] for pairing in self._pairings))

    def outcomes(self, pairs: Pairs) -> DetailOutcomes:
        """Compare the detail for each pair."""
        # Packed into one number, the closest agreement is the least, and then the rarest value.
        best = np.full(len(pairs), Agreement.BLANK * len(Sharing))
        for pairing in self._pairings:
            agreement = pairs.first_holding(pairing.rules)
            sharing = np.searchsorted(_MOST_HOLDERS, self._holders(pairing, pairs))
            best = np.minimum(best, agreement * len(Sharing) + sharing)
        return DetailOutcomes(*np.divmod(best, len(Sharing)))

    def _holders(self, pairing: _Pairing, pairs: Pairs) -> Ints:
        """Return how many records hold the commoner of each pair's values."""
        operand = pairs.comparer.operand(pairing.counted)
        holders = pairs.comparer.holders(self.element, Modifier.STANDARD_SPELLING, capped=True)
        left = holders.take(operand.left[pairs.left])
        right = holders.take(operand.right[pairs.right])
        return np.maximum(left, right)


def details_of(supplied: Supplied) -> list[Detail]:
    """Return the details that the records supply."""
    details = []
    for label, element, priors in (
        ("Phone", Element.PHONE, _PHONE),
        ("Email", Element.EMAIL, _ONLINE),
        ("Website", Element.WEBSITE, _ONLINE),
    ):
        if element in supplied:
            details.append(Detail(label, element, supplied[element], priors))
    for element, group in usual_fields(supplied, Element.SURNAME):
        # Without a column for it, the organisation's name is all that the names can hold.
        if Element.COMPANY in supplied:
            details.append(Detail("Contact", element, (group,), _CONTACT))

    # These mean another thing in each group, so each group is a detail of its own.
    for label, element, priors in (
        ("Identifier", Element.IDENTIFIER, _IDENTIFIER),
        ("Date", Element.DATE, _TEXT),
        ("Text", Element.GENERIC_STRING, _TEXT),
    ):
        for group in supplied.get(element, ()):
            group_label = f"{label} ({group})" if group else label
            details.append(Detail(group_label, element, (group,), priors))
    return details


def _rules(element: Element, groups: Groups) -> tuple[Node, Node, Node]:
    value = Checks(groups, element)
    match element:
        case Element.PHONE:
            near = value.part(SubString(-_LOCAL_DIGITS, 0)).same
        case Element.EMAIL:
            near = Checks(groups, Element.EMAIL_DOMAIN).same
        case Element.WEBSITE:
            near = Checks(groups, Element.WEBSITE_HOST).same
        case _:
            near = all_of(value.edits(1), value.alike(75))
    return value.same, near, value.differs
