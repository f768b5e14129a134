"""One test of one element: its filters, its comparator and the results that it accepts."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from samewise.standardise.vocabulary import Element, Modifier


class Comparator(StrEnum):
    EXACT_STRING = "ExactString"
    LEVENSHTEIN = "Levenshtein"
    DAMERAU_LEVENSHTEIN = "DamerauLevenshtein"
    JARO_WINKLER = "JaroWinkler"
    TOKEN_SET = "TokenSet"
    SOUNDEX = "Soundex"
    NYSIIS = "NYSIIS"
    DOUBLE_METAPHONE = "DoubleMetaphone"
    FORENAME_COMPARE = "ForenameCompare"
    TRANSPOSED_NAME_COMPARE = "TransposedNameCompare"
    PREMISE_COMPARE = "PremiseCompare"
    POSTCODE_COMPARE = "PostcodeCompare"
    DATE_COMPARE = "DateCompare"
    RARITY = "Rarity"


class Outcome(StrEnum):
    EXACT_MATCH = "ExactMatch"
    ONE_POPULATED = "OnePopulated"
    NONE_POPULATED = "NonePopulated"
    NO_MATCH = "NoMatch"
    MATCH = "Match"
    INITIAL_VS_FULL_NAME = "InitialVsFullName"
    FIRST_NAME_MATCH = "FirstNameMatch"
    INVERTED_NAME_MATCH = "InvertedNameMatch"
    ANY_NAME_MATCH = "AnyNameMatch"
    DIFFERENT_NAMES = "DifferentNames"
    TRANSPOSED = "Transposed"
    NUMBER_MATCH_WITH_TRAILING_ALPHA = "NumberMatchWithTrailingAlpha"
    NUMBER_MATCH_WITH_DIFFERING_ALPHA = "NumberMatchWithDifferingAlpha"
    START_MATCH = "StartMatch"
    END_MATCH = "EndMatch"
    ENCAPSULATED = "Encapsulated"
    OVERLAPPED = "Overlapped"
    PART1_MATCH = "Part1Match"
    PART2_MATCH = "Part2Match"
    POSTCODE_COMPATIBLE = "PostcodeCompatible"
    DAY_MONTH_REVERSED = "DayMonthReversed"
    DAY_MONTH_MATCH = "DayMonthMatch"
    MONTH_YEAR_MATCH = "MonthYearMatch"
    DAY_YEAR_MATCH = "DayYearMatch"
    YEAR_MATCH = "YearMatch"


@dataclass(frozen=True)
class AtMost:
    """`[n]`: edits, days or records, as the comparator has it."""

    count: int


@dataclass(frozen=True)
class AtLeast:
    """`[p%]`"""

    percent: float


@dataclass(frozen=True)
class SubString:
    offset: int
    count: int


@dataclass(frozen=True)
class DelimitedField:
    pattern: str
    index: int


@dataclass(frozen=True)
class Contains:
    pass


Result: TypeAlias = Outcome | AtMost | AtLeast
Filter: TypeAlias = SubString | DelimitedField | Contains


@dataclass(frozen=True)
class Comparison:
    """True if any of its results holds."""

    element: Element
    results: tuple[Result, ...] = (Outcome.EXACT_MATCH,)
    comparator: Comparator = Comparator.EXACT_STRING
    modifier: Modifier = Modifier.DEFAULT
    filters: tuple[Filter, ...] = ()
