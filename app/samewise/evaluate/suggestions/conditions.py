"""The conditions that new rules are made of: tests of each field, and the ruleset's own rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow.compute as pc

from samewise.evaluate.phrases import BLANK_OUTCOMES
from samewise.matching.fields import Field
from samewise.rules.comparators.registry import COMPARATORS
from samewise.rules.comparators.results import AtLeast, AtMost, Outcome, Result, Tolerance
from samewise.rules.editing.choices import best_modifier, groups_can_meet
from samewise.rules.language.comparisons import (
    Comparison,
    DelimitedField,
    LettersAndDigits,
    NoLeadingZeros,
    Replace,
    SubString,
)
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.ruleset import Ruleset
from samewise.rules.language.symbols import is_match_rule
from samewise.rules.language.syntax import ElementTest, Expression, Negation, Reference, Rule
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier

_FIRST_WORD = DelimitedField(" ", 0)
_INITIAL = SubString(0, 1)
# These hold words, which can be alike in more ways than codes and numbers can.
_WORDY_ELEMENTS = {
    Element.FORENAMES,
    Element.SURNAME,
    Element.FULL_NAME,
    Element.COMPANY,
    Element.BUILDING_DESCRIPTION,
    Element.MINORSTREET_DESCRIPTION,
    Element.LOCALITY,
    Element.EMAIL_LOCAL,
    Element.GENERIC_STRING,
}
_CODE_ELEMENTS = {Element.POSTCODE, Element.PHONE, Element.DATE, Element.IDENTIFIER, Element.EMAIL}
# Each measure is the name of a comparator, and a result that it takes.
_CODE_MEASURES: list[tuple[str, Result]] = [
    ("DamerauLevenshtein", AtMost(1)),
    ("DamerauLevenshtein", AtMost(2)),
]
_WORD_MEASURES: list[tuple[str, Result]] = [
    ("DamerauLevenshtein", AtMost(1)),
    ("JaroWinkler", AtLeast(90)),
    ("JaroWinkler", AtLeast(80)),
    ("JaroWinkler", AtLeast(70)),
    ("TokenSet", AtLeast(100)),
    ("TokenSet", AtLeast(80)),
    ("TokenSet", AtLeast(60)),
    ("TokenSet", AtLeast(40)),
]
_RARITY_MEASURES: list[tuple[str, Result]] = [("Rarity", AtMost(2)), ("Rarity", AtMost(6))]
_NUMBER_MEASURES: list[tuple[str, Result]] = [
    ("NumberCompare", Outcome.EXACT_MATCH),
    ("NumberCompare", Tolerance(0.5)),
    ("NumberCompare", AtLeast(99)),
    ("NumberCompare", AtLeast(95)),
]
# These leave a code without its signs and leading zeros, and then without its prefix too.
_CODE_FILTERS = (
    (LettersAndDigits(), NoLeadingZeros()),
    (LettersAndDigits(), Replace("^[A-Z]+", ""), NoLeadingZeros()),
)
# A number or a code has a digit, and no word of four letters or more that stands alone.
_WORDS_PATTERN = r"^\D*$|(^| )\pL{4,}( |$)"
_VALUES_SAMPLED = 1000
# A plain test is easier to read than a rule's name, so the others count as somewhat longer.
_PLAIN_LENGTH = 1.0
_ELABORATE_LENGTH = 1.25
_REFERENCE_LENGTH = 1.5


class Condition(NamedTuple):
    """An expression that is evidence for a match. Of equally good ones, the shortest is chosen."""

    expression: Expression
    length: float
    # Whether it holds for a blank, so that it cannot be the first reason for a match.
    is_lenient: bool = False


def filled_fields(elements: Elements) -> list[Field]:
    """Return the fields that some record has a value for."""
    fields: list[Field] = []
    for element, groups in elements.supplied.items():
        for group in groups:
            if element is not Element.HASH and not elements.column(element, group=group).is_blank:
                fields.append((element, group))
    return fields


def group_choices(fields: list[Field]) -> list[tuple[Element, tuple[str, ...]]]:
    """Return each element with each list of groups that it is worth comparing in."""
    choices: list[tuple[Element, tuple[str, ...]]] = []
    for element in dict.fromkeys(element for element, _ in fields):
        groups = [group for other, group in fields if other is element]
        if len(groups) > 1 and groups_can_meet(element):
            choices.append((element, (ALL_GROUPS,)))
            continue
        for group in groups:
            choices.append((element, (group,) if group else ()))
    return choices


def conditions_for(elements: Elements, ruleset: Ruleset) -> list[Condition]:
    """Return the conditions that are worth trying on these records, the plainest first."""
    conditions = []
    for element, groups in group_choices(filled_fields(elements)):
        comparisons = _comparisons(element)
        if element is Element.GENERIC_STRING and _holds_codes(elements, groups):
            comparisons = _code_comparisons()

        for comparison in comparisons:
            test = ElementTest(comparison, groups=groups)
            is_plain = comparison.results == (Outcome.EXACT_MATCH,) and not comparison.filters
            conditions.append(Condition(test, _PLAIN_LENGTH if is_plain else _ELABORATE_LENGTH))

            # With several groups, some pairing is nearly always blank, so leniency means nothing.
            if ALL_GROUPS not in groups and not comparison.comparator.reads_frequencies:
                lenient = replace(comparison, results=(*comparison.results, *BLANK_OUTCOMES))
                lenient_test = ElementTest(lenient, groups=groups)
                conditions.append(Condition(lenient_test, _ELABORATE_LENGTH, is_lenient=True))

    for reference in _references(ruleset):
        conditions.append(Condition(reference, _REFERENCE_LENGTH))
        conditions.append(Condition(Negation(reference), _REFERENCE_LENGTH, is_lenient=True))
    return sorted(conditions, key=lambda condition: condition.length)


def measures_for(element: Element) -> list[tuple[str, Result]]:
    """Return the measures by which two of an element's values may be alike without being equal."""
    if element in _WORDY_ELEMENTS:
        return _WORD_MEASURES
    return _CODE_MEASURES if element in _CODE_ELEMENTS else []


def _holds_codes(elements: Elements, groups: tuple[str, ...]) -> bool:
    """Return whether a column of other text holds mostly numbers or codes, rather than words."""
    column = elements.column(Element.GENERIC_STRING, group=groups[0] if groups else "")
    sample = column.values.take(column.codes[column.codes != 0][:_VALUES_SAMPLED])
    are_words = pc.match_substring_regex(sample, _WORDS_PATTERN)
    return bool(are_words.false_count > are_words.true_count)


def _code_comparisons() -> Iterator[Comparison]:
    """Yield the ways to compare other text that holds numbers or codes."""
    exact = Comparison(Element.GENERIC_STRING)
    yield exact
    for filters in _CODE_FILTERS:
        yield replace(exact, filters=filters)
    for name, result in [*_NUMBER_MEASURES, *_CODE_MEASURES, *_RARITY_MEASURES]:
        yield replace(exact, comparator=COMPARATORS[name], results=(result,))


def _comparisons(element: Element) -> Iterator[Comparison]:
    exact = Comparison(element, modifier=best_modifier(element))
    yield exact
    measures = measures_for(element)
    if not measures:
        return

    for name, result in [*measures, *_RARITY_MEASURES]:
        yield replace(exact, comparator=COMPARATORS[name], results=(result,))
    if element in _WORDY_ELEMENTS:
        yield replace(exact, filters=(_FIRST_WORD,))
        yield replace(exact, filters=(_INITIAL,))
    if element is Element.FORENAMES:
        yield replace(exact, modifier=Modifier.ROOT_NAME)
    if element is Element.DATE:
        dates = COMPARATORS["DateCompare"]
        for outcome in dates.own_outcomes:
            yield replace(exact, comparator=dates, results=(outcome,))


def _references(ruleset: Ruleset) -> list[Reference]:
    """Return a reference to each of the ruleset's rules, with its groups as the ruleset uses it."""
    groups_of: dict[str, tuple[str, ...]] = {}
    rules = []
    for file in ruleset.analysis.files.files:
        for _, node in file.tree.walk():
            if isinstance(node, Reference) and node.groups:
                groups_of.setdefault(node.name.casefold(), node.groups)
            elif isinstance(node, Rule) and not is_match_rule(node.name):
                rules.append(node)

    references = [
        Reference(rule.name, rule.level, groups=groups_of.get(rule.name.casefold(), ()))
        for rule in rules
    ]
    return list(dict.fromkeys(references))
