"""A comparison is one test of one element: its filters, its comparator and its results."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from samewise.rules.comparators.base import Comparator as Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.results import AtLeast as AtLeast
from samewise.rules.comparators.results import AtMost as AtMost
from samewise.rules.comparators.results import Outcome as Outcome
from samewise.rules.comparators.results import Result as Result
from samewise.standardise.vocabulary import Element, Modifier


@dataclass(frozen=True)
class SubString:
    """This filter takes `count` characters from `offset`.

    A negative offset counts from the end. A count of 0 takes the rest, and a negative count drops
    that many characters from the end.
    """

    offset: int
    count: int


@dataclass(frozen=True)
class DelimitedField:
    """This filter splits a value at a regular expression, and takes the field at `index`."""

    pattern: str
    index: int


@dataclass(frozen=True)
class Contains:
    """This filter makes both values the shorter one, if the longer contains it."""


@dataclass(frozen=True)
class LettersAndDigits:
    """This filter drops spaces, punctuation and all else but letters and digits."""


@dataclass(frozen=True)
class NoLeadingZeros:
    """This filter drops the zeros that start each number in a value."""


@dataclass(frozen=True)
class Replace:
    """This filter replaces each match of a regular expression, whose groups are \\1 to \\9."""

    pattern: str
    replacement: str


Filter: TypeAlias = (
    SubString | DelimitedField | Contains | LettersAndDigits | NoLeadingZeros | Replace
)

# These filters are written with no brackets. Each filter's name is that of its class.
FILTERS_WITHOUT_ARGUMENTS: dict[str, Filter] = {
    type(text_filter).__name__: text_filter
    for text_filter in (Contains(), LettersAndDigits(), NoLeadingZeros())
}


@dataclass(frozen=True)
class Comparison:
    """A comparison holds for two records if any one of its results does."""

    element: Element
    results: tuple[Result, ...] = (Outcome.EXACT_MATCH,)
    comparator: Comparator = EXACT_STRING
    modifier: Modifier = Modifier.DEFAULT
    filters: tuple[Filter, ...] = ()
