"""This module parses the dotted chain of a test into a comparison.

In `Surname.StandardSpelling.SubString[0,4].Levenshtein[1]` the chain holds an element, a modifier,
a filter, a comparator and the results. Only the results are always needed.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from samewise.core.wording import listed, shown
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.registry import COMPARATORS, OUTCOMES
from samewise.rules.comparators.results import AtLeast, AtMost, Constant, Result, Tolerance
from samewise.rules.language import lexer
from samewise.rules.language.comparisons import (
    FILTERS_WITHOUT_ARGUMENTS,
    Comparison,
    DelimitedField,
    Filter,
    Replace,
    SubString,
)
from samewise.rules.language.diagnostics import Span, SpanError
from samewise.rules.language.element_entries import ElementEntry
from samewise.rules.language.limits import LARGEST_NUMBER
from samewise.rules.language.patterns import (
    why_pattern_is_invalid,
    why_pattern_misses_folded_text,
    why_replacement_is_invalid,
)
from samewise.rules.language.registry import ELEMENTS, FILTERS, MODIFIERS, FormEntry
from samewise.standardise.vocabulary import Modifier

MISSING_RESULTS = "A test ends with its results in square brackets, such as [ExactMatch]."

# The digits are limited because `int` refuses a very long number.
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,20}")


class Word(NamedTuple):
    """A word is one token as it is written, with its span in the text."""

    text: str
    span: Span


class ValueList(NamedTuple):
    """Values in square brackets are the arguments of a filter, or the results of a test."""

    values: tuple[Word, ...]
    span: Span


ChainItem: TypeAlias = Word | ValueList


def parse_comparison(
    chain: Sequence[ChainItem], implied_element: ElementEntry | None
) -> Comparison:
    """Return the comparison that a chain describes. Raise at the first item that is wrong.

    `implied_element` is the element that the enclosing rule is named after, if there is one.
    """
    remaining = deque(chain)
    element = _take_element(remaining, implied_element)

    modifier: Modifier | None = None
    filters: list[Filter] = []
    comparator: Comparator | None = None
    while remaining and isinstance(word := remaining[0], Word):
        remaining.popleft()
        if comparator:
            cause = f"The results of {comparator.name} must follow it, in square brackets."
            raise SpanError(word.span, cause)
        if modifier_entry := MODIFIERS.find(word.text):
            if modifier:
                raise SpanError(word.span, "A test takes one modifier at most.")
            modifier = modifier_entry.name
        elif FILTERS.find(word.text):
            filters.append(_take_filter(word, remaining))
        else:
            comparator = _parse_comparator(word, element)

    if not remaining:
        raise SpanError(chain[-1].span, MISSING_RESULTS)
    result_list = remaining.popleft()
    assert isinstance(result_list, ValueList)
    if remaining:
        cause = 'Nothing can follow the results of a test. Join tests with "&" or "|".'
        raise SpanError(remaining[0].span, cause)

    comparator = comparator or EXACT_STRING
    results = tuple(_parse_result(value, comparator, element) for value in result_list.values)
    return Comparison(
        element.name, results, comparator, modifier or Modifier.DEFAULT, tuple(filters)
    )


def is_step_name(name: str) -> bool:
    """Return whether the name is that of a modifier, a filter or a comparator."""
    return any(names.find(name) for names in (MODIFIERS, FILTERS, COMPARATORS))


def _step_names(element: ElementEntry) -> list[str]:
    """Return the names of the modifiers, filters and comparators that can follow an element."""
    return [*MODIFIERS.names, *FILTERS.names, *map(str, element.comparators)]


def _take_element(
    remaining: deque[ChainItem], implied_element: ElementEntry | None
) -> ElementEntry:
    """Remove and return the element that starts the chain, or else return the implied one."""
    first = remaining[0]
    if isinstance(first, Word):
        element = ELEMENTS.find(first.text)
        if element:
            remaining.popleft()
            return element
        if not is_step_name(first.text):
            raise _unknown_first_word(first, implied_element)
    if not implied_element:
        cause = "Outside an element's own rule a test names its element: Surname[ExactMatch]."
        raise SpanError(first.span, cause)
    return implied_element


def _unknown_first_word(word: Word, implied_element: ElementEntry | None) -> SpanError:
    if implied_element:
        cause = f"{shown(word.text)} is not an element, a modifier, a filter or a comparator."
        valid_names = [*ELEMENTS.names, *_step_names(implied_element)]
    else:
        cause = f"{shown(word.text)} is not an element."
        valid_names = ELEMENTS.names
    return SpanError(word.span, cause, word.text, valid_names)


def _parse_comparator(word: Word, element: ElementEntry) -> Comparator:
    comparator = COMPARATORS.find(word.text)
    if not comparator:
        cause = f"{shown(word.text)} is not a modifier, a filter or a comparator."
        raise SpanError(word.span, cause, word.text, _step_names(element))
    if comparator.elements and element.name not in comparator.elements:
        cause = f"{comparator.name} compares {listed(comparator.elements)}, not {element.name}."
        raise SpanError(word.span, cause)
    return comparator


def _take_filter(name: Word, remaining: deque[ChainItem]) -> Filter:
    """Return the named filter, and remove its arguments from the chain."""
    entry = FILTERS[name.text]
    if entry.name in FILTERS_WITHOUT_ARGUMENTS:
        return FILTERS_WITHOUT_ARGUMENTS[entry.name]

    arguments = remaining.popleft() if remaining else None
    if not isinstance(arguments, ValueList) or len(arguments.values) != 2:
        raise SpanError(name.span, f"{entry.name} takes two values, as in {entry.example}.")
    first, second = arguments.values
    if entry.name == "SubString":
        return SubString(_parse_whole_number(first), _parse_whole_number(second))

    if entry.name == "DelimitedField":
        pattern = _parse_pattern(first, "delimiter", entry)
        return DelimitedField(pattern, _parse_whole_number(second))

    pattern = _parse_pattern(first, "pattern", entry)
    cause = why_pattern_misses_folded_text(pattern)
    if cause:
        raise SpanError(first.span, cause)

    replacement = _parse_text(second, "replacement", entry)
    cause = why_replacement_is_invalid(pattern, replacement)
    if cause:
        raise SpanError(second.span, cause)
    return Replace(pattern, replacement)


def _parse_text(word: Word, noun: str, entry: FormEntry) -> str:
    """Return the value of a filter's argument that must be in double quotes."""
    if not word.text.startswith('"'):
        raise SpanError(word.span, f"The {noun} goes in double quotes, as in {entry.example}.")
    return lexer.unquote(word.text)


def _parse_pattern(word: Word, noun: str, entry: FormEntry) -> str:
    pattern = _parse_text(word, noun, entry)
    cause = why_pattern_is_invalid(pattern, noun)
    if cause:
        raise SpanError(word.span, cause)
    return pattern


def _parse_whole_number(word: Word, minimum: int = -LARGEST_NUMBER) -> int:
    if _WHOLE_NUMBER.fullmatch(word.text) and minimum <= int(word.text) <= LARGEST_NUMBER:
        return int(word.text)
    cause = f"{shown(word.text)} is not a whole number from {minimum:,} to {LARGEST_NUMBER:,}."
    raise SpanError(word.span, cause)


def _parse_result(word: Word, comparator: Comparator, element: ElementEntry) -> Result:
    """Return the result that a word names, which must be one that the comparator can give."""
    result = _parse_any_result(word, comparator)
    if result and comparator.takes(result):
        return result

    cause = f"{shown(word.text)} is not a result of {comparator.name}"
    if result:
        suitable = [other.name for other in element.comparators if other.takes(result)]
        if suitable:
            raise SpanError(word.span, f"{cause}. Put {listed(suitable)} before the bracket.")

    outcome_names = [str(outcome) for outcome in comparator.outcomes]
    accepted = list(outcome_names)
    if comparator.takes_text:
        accepted.append("text in double quotes")
    if comparator.counts or comparator.takes_tolerance:
        accepted.append("a number")
    if comparator.takes_percent:
        accepted.append("a percentage")
    cause += f", which takes {listed(accepted)}."
    raise SpanError(word.span, cause, word.text, outcome_names)


def _parse_any_result(word: Word, comparator: Comparator) -> Result | None:
    """Return the result of any kind that a word names, or None if it names none."""
    if word.text.startswith('"'):
        return _parse_constant(word)
    if not re.fullmatch(lexer.NUMBER, word.text):
        return OUTCOMES.find(word.text)
    if not word.text.endswith("%"):
        if comparator.takes_tolerance:
            return _parse_tolerance(word)
        return AtMost(_parse_whole_number(word, minimum=0))

    percent = float(word.text.removesuffix("%"))
    if not 0 <= percent <= 100:
        raise SpanError(word.span, "A percentage runs from 0% to 100%.")
    return AtLeast(percent)


def _parse_constant(word: Word) -> Constant:
    text = lexer.unquote(word.text)
    if not text.strip():
        raise SpanError(word.span, "To test for a blank, use OnePopulated or NonePopulated.")
    return Constant(text)


def _parse_tolerance(word: Word) -> Tolerance:
    amount = float(word.text)
    if not 0 <= amount <= LARGEST_NUMBER:
        raise SpanError(word.span, f"A tolerance runs from 0 to {LARGEST_NUMBER:,}.")
    return Tolerance(amount)
