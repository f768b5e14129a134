"""A result stands in a test's square brackets. It is a named outcome, a number or a text."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar, TypeAlias

from samewise.rules.entries import Entry


@dataclass(frozen=True, eq=False, repr=False)
class Outcome(Entry[str]):
    """An outcome is a result that has a name.

    Its label finishes a sentence that starts with the element: "Surnames are the same". The four
    outcomes that every comparator takes are attributes of this class. Each of the others is in
    the module of its comparator.
    """

    # What to say when it does not hold, if adding "not" to the label would read badly.
    denial: str = ""
    # Whether it says that nothing agrees. It must then hold for all of two names' nicknames.
    is_disagreement: bool = False
    # Whether it seldom holds, which makes it a poor reason for why two records did not match.
    is_rare: bool = False

    EXACT_MATCH: ClassVar[Outcome]
    ONE_POPULATED: ClassVar[Outcome]
    NONE_POPULATED: ClassVar[Outcome]
    NO_MATCH: ClassVar[Outcome]

    def __repr__(self) -> str:
        return f"<Outcome {self.name}>"


Outcome.EXACT_MATCH = Outcome("ExactMatch", "are the same", "Both values are present and equal.")
Outcome.ONE_POPULATED = Outcome(
    "OnePopulated", "are blank in one record", "One record has a value and the other has none."
)
Outcome.NONE_POPULATED = Outcome(
    "NonePopulated", "are blank in both records", "Neither record has a value."
)
Outcome.NO_MATCH = Outcome(
    "NoMatch", "differ", "Both values are present, and they differ.", is_disagreement=True
)
COMMON_OUTCOMES = (
    Outcome.EXACT_MATCH,
    Outcome.ONE_POPULATED,
    Outcome.NONE_POPULATED,
    Outcome.NO_MATCH,
)


@dataclass(frozen=True)
class AtMost:
    """This result is written `[2]`. Its comparator says what is counted, such as edits or days."""

    count: int

    def __str__(self) -> str:
        return str(self.count)


@dataclass(frozen=True)
class AtLeast:
    """This result is written `[80%]`, and holds for values that are at least so alike."""

    percent: float

    def __str__(self) -> str:
        """Return the percentage with no exponent and no trailing zeros, such as "82.5%"."""
        return f"{plain_number(self.percent)}%"


@dataclass(frozen=True)
class Tolerance:
    """This result is written `[0.5]`, and holds for numbers that are at most so far apart."""

    amount: float

    def __str__(self) -> str:
        return plain_number(self.amount)


@dataclass(frozen=True)
class Constant:
    """This result is written `["GBR"]`, and holds for values that are this text."""

    text: str

    def __str__(self) -> str:
        return f'"{self.text}"'


Result: TypeAlias = Outcome | AtMost | AtLeast | Tolerance | Constant


def plain_number(number: float) -> str:
    """Return a number that is not negative, with no exponent and no trailing zeros."""
    return f"{Decimal(str(abs(number))).normalize():f}"  # `abs` turns -0.0 into 0.0.


def is_disagreement(result: Result) -> bool:
    """Return whether the result says that nothing in the two values agrees."""
    return isinstance(result, Outcome) and result.is_disagreement
