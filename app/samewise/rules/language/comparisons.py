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


Filter: TypeAlias = SubString | DelimitedField | Contains


@dataclass(frozen=True)
class Comparison:
    """A comparison holds for two records if any one of its results does."""

    element: Element
    results: tuple[Result, ...] = (Outcome.EXACT_MATCH,)
    comparator: Comparator = EXACT_STRING
    modifier: Modifier = Modifier.DEFAULT
    filters: tuple[Filter, ...] = ()
