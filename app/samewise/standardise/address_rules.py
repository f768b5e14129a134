"""Rules that give each token of an address its role.

A row is written with one character for each token: its class (see address_classes.py) until a rule claims the token,
and from then on its role, a capital. So a rule sees what the rules before it found.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from samewise.standardise.vocabulary import Element

ELEMENT_OF_ROLE = {
    "N": Element.MINORSTREET_NUMBER,
    "A": Element.MINORSTREET_PREDIRECTIONAL,
    "S": Element.MINORSTREET_DESCRIPTION,
    "T": Element.MINORSTREET_TYPE,
    "O": Element.MINORSTREET_POSTDIRECTIONAL,
    "M": Element.MAJORSTREET_NUMBER,
    "E": Element.MAJORSTREET_PREDIRECTIONAL,
    "J": Element.MAJORSTREET_DESCRIPTION,
    "K": Element.MAJORSTREET_TYPE,
    "Q": Element.MAJORSTREET_POSTDIRECTIONAL,
    "U": Element.SUBBUILDING_NUMBER,
    "V": Element.SUBBUILDING_TYPE,
    "F": Element.SUBBUILDING_DESCRIPTION,
    "H": Element.BUILDING_NUMBER,
    "B": Element.BUILDING_DESCRIPTION,
    "G": Element.BUILDING_TYPE,
    "X": Element.POBOX_NUMBER,
    "Y": Element.POBOX_DESCRIPTION,
    "W": Element.DOUBLEDEPENDENTLOCALITY,
    "D": Element.DEPENDENTLOCALITY,
    "L": Element.LOCALITY,
    "P": Element.PROVINCE,
    "Z": Element.POSTCODE,
    "C": Element.COUNTRY,
}
# The one other role, R, is for what adds nothing: a repeat, a sign.

# These follow the tokens of a row that has a town, or a postcode, in a column of its own.
TOWN_GIVEN, POSTCODE_GIVEN = "@", "%"
_NOTES = {"0": "", "1": TOWN_GIVEN, "2": POSTCODE_GIVEN, "3": TOWN_GIVEN + POSTCODE_GIVEN}
# More tokens than this are no address, and would make the rules slow.
_LONGEST_ADDRESS = 64


@dataclass(frozen=True)
class Rule:
    """A regular expression in which `<N:...>` is a group that gives its tokens the role N.

    It is tried only if the row holds one of the characters in `needs`, when there are any, and none in `unless`. It
    claims its first match, or with `repeat` each of them.
    """

    pattern: str
    needs: str = ""
    unless: str = ""
    repeat: bool = False

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        numbers = count()
        closed = re.sub(r"(?<!\(\?)>", ")", self.pattern)
        return re.compile(re.sub(r"<([A-Z]):", lambda role: f"(?P<{role[1]}{next(numbers)}>", closed))

    def apply(self, row: str) -> str:
        for match in self._compiled.finditer(row):
            for name, tokens in match.groupdict().items():
                if tokens:
                    start, end = match.span(name)
                    row = row[:start] + name[0] * (end - start) + row[end:]
            if not self.repeat:
                break
        return row


class Rules:
    """Rules that are applied in order."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = [(frozenset(rule.needs), frozenset(rule.unless), rule) for rule in rules]

    def resolve(self, pattern: str) -> str:
        """`pattern` ends in a digit: 1 if a town is given, plus 2 if a postcode is. What no rule claims stays."""
        if len(pattern) > _LONGEST_ADDRESS:
            return "B" * (len(pattern) - 1)
        row = pattern[:-1] + _NOTES[pattern[-1]]
        present = set(row)
        for needs, unless, rule in self._rules:
            if unless.isdisjoint(present) and not (needs and needs.isdisjoint(present)):
                applied = rule.apply(row)
                if applied is not row:
                    row, present = applied, set(applied)
        return row[: len(pattern) - 1]
