"""These comparators take a value to be the same as its short form: an acronym or a nickname."""

from __future__ import annotations

from dataclasses import dataclass

from samewise.core.arrays import Bools, Ints
from samewise.rules.comparators.acronyms import is_acronym_of_text
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.companies import ACRONYM
from samewise.rules.comparators.name_words import share_a_root
from samewise.rules.comparators.results import Outcome, Result
from samewise.rules.comparators.values import Values, words
from samewise.standardise.vocabulary import Element

NICKNAME = Outcome(
    "Nickname",
    "can be one first name",
    "The first names are equal, or can stand for one name: Bill and William, or Bill and Will.",
    denial="cannot be one first name",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShortForms(Comparator):
    """This kind of comparator has one outcome of its own, which counts as an ExactMatch too."""

    in_scenarios: bool = True
    compares_text: bool = False
    # These words follow "are the same" and "differ".
    allowance: str

    def are_same(self, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether each pair is equal, or meets the comparator's own outcome."""
        (is_short_form,) = self.own_outcomes.values()
        return (left == right) | is_short_form(values, left, right)

    def phrase(self, result: Result, element: Element) -> str:
        """Return a phrase such as "are the same, allowing for acronyms"."""
        phrase = super().phrase(result, element)
        if result in (Outcome.EXACT_MATCH, Outcome.NO_MATCH):
            return f"{phrase}, {self.allowance}"
        return phrase


def _share_first_name(values: Values, left: Ints, right: Ints) -> Bools:
    names = values.fact(words)
    left_name = names.first.take(left)
    right_name = names.first.take(right)
    return (left_name == right_name) | share_a_root(values.fact(_words), left_name, right_name)


def _words(values: Values) -> Values:
    return Values(values.fact(words).all.texts.values, values.lexicon)


ACRONYM_COMPARE = ShortForms(
    "AcronymCompare",
    "acronyms",
    "Takes a name and its initials to be the same, for ExactMatch and NoMatch too.",
    own_outcomes={ACRONYM: is_acronym_of_text},
    allowance="allowing for acronyms",
)
NICKNAME_COMPARE = ShortForms(
    "NicknameCompare",
    "nicknames",
    "Takes a first name and its nicknames to be the same, for ExactMatch and NoMatch too.",
    own_outcomes={NICKNAME: _share_first_name},
    allowance="allowing for nicknames",
    elements=(Element.FORENAMES, Element.GENERIC_STRING),
)
