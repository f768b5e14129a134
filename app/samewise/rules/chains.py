"""What the dotted chain of a test means: element, modifier, filters, comparator and results."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from samewise.rules import lexicon
from samewise.rules.comparisons import (
    AtLeast,
    AtMost,
    Comparator,
    Comparison,
    Contains,
    DelimitedField,
    Filter,
    Result,
    SubString,
)
from samewise.rules.limits import LARGEST_NUMBER
from samewise.rules.problems import FaultError, Span
from samewise.rules.registry import COMPARATORS, ELEMENTS, FILTERS, MODIFIERS, OUTCOMES, ComparatorEntry, ElementEntry
from samewise.standardise.vocabulary import Modifier
from samewise.wording import listed, shown


class Word(NamedTuple):
    text: str
    span: Span


class Bracketed(NamedTuple):
    items: tuple[Word, ...]
    span: Span


Link: TypeAlias = Word | Bracketed


def read_test(chain: Sequence[Link], own_element: ElementEntry | None) -> Comparison:
    """`own_element` is that of the enclosing element rule, which a test need not repeat."""
    links = deque(chain)
    element = _element(links, own_element)
    modifier: Modifier | None = None
    comparator: ComparatorEntry | None = None
    filters: list[Filter] = []
    while links and isinstance(word := links[0], Word):
        links.popleft()
        if comparator:
            raise FaultError(word.span, f"The results of {comparator.name} must follow it, in square brackets.")
        if found := MODIFIERS.find(word.text):
            if modifier:
                raise FaultError(word.span, "A test takes one modifier at most.")
            modifier = found.name
        elif FILTERS.find(word.text):
            filters.append(_filter(word, links))
        else:
            comparator = _comparator(word, element)
    if not links:
        raise FaultError(chain[-1].span, "A test ends with its results in square brackets, such as [ExactMatch].")
    results, *extra = links
    if extra:
        raise FaultError(extra[0].span, 'Nothing can follow the results of a test. Join tests with "&" or "|".')
    assert isinstance(results, Bracketed)
    comparator = comparator or COMPARATORS[Comparator.EXACT_STRING]
    accepted = tuple(_result(item, comparator, element) for item in results.items)
    return Comparison(element.name, accepted, comparator.name, modifier or Modifier.DEFAULT, tuple(filters))


def _element(links: deque[Link], own_element: ElementEntry | None) -> ElementEntry:
    first = links[0]
    if isinstance(first, Word):
        if named := ELEMENTS.find(first.text):
            links.popleft()
            return named
        if not any(names.find(first.text) for names in (MODIFIERS, FILTERS, COMPARATORS)):
            if own_element:
                valid = [*ELEMENTS.names, *_steps(own_element)]
                cause = f"{shown(first.text)} is not an element, a modifier, a filter or a comparator."
                raise FaultError(first.span, cause, first.text, valid)
            raise FaultError(first.span, f"{shown(first.text)} is not an element.", first.text, ELEMENTS.names)
    if not own_element:
        raise FaultError(first.span, "Outside an element's own rule a test names its element: Surname[ExactMatch].")
    return own_element


def _steps(element: ElementEntry) -> list[str]:
    return [*MODIFIERS.names, *FILTERS.names, *map(str, element.comparators)]


def _comparator(word: Word, element: ElementEntry) -> ComparatorEntry:
    comparator = COMPARATORS.find(word.text)
    if not comparator:
        cause = f"{shown(word.text)} is not a modifier, a filter or a comparator."
        raise FaultError(word.span, cause, word.text, _steps(element))
    if comparator.elements and element.name not in comparator.elements:
        raise FaultError(word.span, f"{comparator.name} compares {listed(comparator.elements)}, not {element.name}.")
    return comparator


def _filter(word: Word, links: deque[Link]) -> Filter:
    entry = FILTERS[word.text]
    if entry.name == "Contains":
        return Contains()
    values = links.popleft() if links else word
    if not isinstance(values, Bracketed) or len(values.items) != 2:
        raise FaultError(word.span, f"{entry.name} takes two values, as in {entry.example}.")
    first, second = values.items
    if entry.name == "SubString":
        return SubString(_whole_number(first, -LARGEST_NUMBER), _whole_number(second, -LARGEST_NUMBER))
    if not first.text.startswith('"'):
        raise FaultError(first.span, f"The delimiter goes in double quotes, as in {entry.example}.")
    pattern = lexicon.unquote(first.text)
    if cause := _pattern_fault(pattern):
        raise FaultError(first.span, cause)
    return DelimitedField(pattern, _whole_number(second, -LARGEST_NUMBER))


@lru_cache(maxsize=256)
def _pattern_fault(pattern: str) -> str | None:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = 1 << 18
    try:
        matches_nothing = re2.compile(pattern, options).search("")
    except (re2.error, UnicodeError) as error:
        detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else "not valid text"
        return f"The delimiter is not a regular expression that RE2 accepts: {shown(detail)}."
    if matches_nothing:
        return 'The delimiter matches empty text. Put two backslashes before a special character, as in "\\\\|".'
    return None


def _whole_number(word: Word, least: int) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,20}", word.text) or not least <= int(word.text) <= LARGEST_NUMBER:
        raise FaultError(word.span, f"{shown(word.text)} is not a whole number from {least:,} to {LARGEST_NUMBER:,}.")
    return int(word.text)


def _result(word: Word, comparator: ComparatorEntry, element: ElementEntry) -> Result:
    result = _any_result(word)
    if result and comparator.takes(result):
        return result
    cause = f"{shown(word.text)} is not a result of {comparator.name}"
    if result and (takers := [name for name in element.comparators if COMPARATORS[name].takes(result)]):
        raise FaultError(word.span, f"{cause}. Put {listed(takers)} before the bracket.")
    numbers = ["a number"] * bool(comparator.counts) + ["a percentage"] * comparator.takes_percent
    cause += f", which takes {listed([*comparator.outcomes, *numbers])}."
    raise FaultError(word.span, cause, word.text, map(str, comparator.outcomes))


def _any_result(word: Word) -> Result | None:
    if not re.fullmatch(lexicon.NUMBER, word.text):
        outcome = OUTCOMES.find(word.text)
        return outcome.name if outcome else None
    if not word.text.endswith("%"):
        return AtMost(_whole_number(word, 0))
    if not 0 <= (percent := float(word.text[:-1])) <= 100:
        raise FaultError(word.span, "A percentage runs from 0% to 100%.")
    return AtLeast(percent)
