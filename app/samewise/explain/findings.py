"""What a test found, said as a fact about the two records and never as a double negative."""

from __future__ import annotations

from collections.abc import Iterable

from samewise.core.wording import capital, listed
from samewise.matching.comparing.tracing import Step
from samewise.rules.comparators.results import COMMON_OUTCOMES, AtLeast, Constant, Outcome
from samewise.rules.language.comparisons import (
    Comparison,
    Contains,
    DelimitedField,
    Filter,
    LettersAndDigits,
    NoLeadingZeros,
    Replace,
    SubString,
)
from samewise.rules.language.plan import Check
from samewise.rules.language.registry import ELEMENTS
from samewise.standardise.vocabulary import Element, Modifier

_LONGEST_VALUE = 80
_BLANK_OUTCOMES = (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)
_ORDINALS = {0: "first", 1: "second", 2: "third", -1: "last"}
_USUAL_PHRASES = {
    "first words of the forenames": "first names",
    "second words of the forenames": "middle names",
    "initials of the first names": "first initials",
    "initials of the middle names": "middle initials",
}


def fact(test: Step, *, helps: bool) -> str:
    """Return a sentence such as "Surnames are less than 75% alike in spelling".

    `helps` is whether the test's answer counts for a match.
    """
    assert isinstance(test.node, Check) and test.values is not None
    comparison = test.node.comparison
    sentence = comparison.comparator.whole_finding(comparison.results, test.holds)
    if sentence is not None:
        return sentence

    predicate = _predicate(comparison, test.holds, *test.values, helps=helps)
    return f"{_subject(test.node)} {predicate}"


def telling(tests: Iterable[Step]) -> list[Step]:
    """Return the most informative test of each field, those with two values first.

    Tests of equal values are left out, unless there are no others.
    """
    checks = [test for test in tests if test.values]
    unequal = [test for test in checks if test.values and test.values[0] != test.values[1]]

    test_by_field: dict[object, Step] = {}
    for test in sorted(unequal or checks, key=_has_a_blank):
        check = test.node
        assert isinstance(check, Check)
        field = (check.comparison.element, check.left_group, check.right_group)
        test_by_field.setdefault(field, test)
    return list(test_by_field.values())


def quoted(value: str) -> str:
    """Return a value in quotation marks, or the word "blank"."""
    return f'"{shortened(value)}"' if value else "blank"


def quoted_pair(values: tuple[str, str]) -> str:
    """Return the values of two records in words, giving the value only once if they are equal."""
    left, right = values
    if left == right:
        return f"both {quoted(left)}"
    return f"{quoted(left)} and {quoted(right)}"


def shortened(value: str) -> str:
    """Return a value, cut off with an ellipsis if it is very long."""
    if len(value) <= _LONGEST_VALUE:
        return value
    return value[:_LONGEST_VALUE] + "…"


def _has_a_blank(test: Step) -> bool:
    return "" in (test.values or ())


def _subject(check: Check) -> str:
    """Return what a test compares, such as "First initials (Spouse)"."""
    element = check.comparison.element
    subject = ELEMENTS[element].plural
    # A column of other text has a group to itself, which bears the column's name.
    is_one_group = bool(check.left_group) and check.left_group == check.right_group
    names_column = element is Element.GENERIC_STRING and is_one_group
    if names_column:
        subject = f"{check.left_group} values"
    for selection in check.comparison.filters:
        phrase = _filter_phrase(selection) + subject
        subject = _USUAL_PHRASES.get(phrase, phrase)
    subject = capital(subject)

    if (check.left_group or check.right_group) and not names_column:
        groups = dict.fromkeys((check.left_group, check.right_group))
        names = " against ".join(group or "the main one" for group in groups)
        subject += f" ({names})"
    return subject


def _predicate(comparison: Comparison, holds: bool, left: str, right: str, *, helps: bool) -> str:
    """Return what a test found about its subject, such as "differ"."""
    if not left and not right:
        return "are blank in both records"
    if any(isinstance(result, Constant) for result in comparison.results):
        return _claims(comparison, holds)
    if not left or not right:
        return "are blank in one record"

    if comparison.results == (AtLeast(0),):
        return "need not be alike"

    results = set(comparison.results)
    tests_equality = results.issubset(COMMON_OUTCOMES) and comparison.comparator.compares_text
    accepts_equal = Outcome.EXACT_MATCH in results
    accepts_unequal = Outcome.NO_MATCH in results
    if tests_equality and accepts_equal == accepts_unequal:
        # Such a test only asks whether the values are blank.
        return "are given in both records"

    if left == right and (tests_equality or helps) and not comparison.comparator.reads_frequencies:
        return "are the same"

    if tests_equality:
        found_equal = holds == accepts_equal
        if Contains() in comparison.filters:
            return "lie one within the other" if found_equal else "differ"
        predicate = "are the same" if found_equal else "differ"
    else:
        predicate = _claims(comparison, holds)

    if comparison.modifier is Modifier.ROOT_NAME:
        predicate += ", allowing for nicknames"
    return predicate


def _claims(comparison: Comparison, holds: bool) -> str:
    """Say that one of the results that a test accepts is so, or that each of them is not."""
    results = [result for result in comparison.results if result not in _BLANK_OUTCOMES]
    comparator = comparison.comparator
    claims = [comparator.finding(result, comparison.element, holds) for result in results]
    return listed(claims, "or" if holds else "and")


def _filter_phrase(selection: Filter) -> str:
    """Return the words that a filter puts before a subject, such as "initials of the "."""
    match selection:
        case Contains() | NoLeadingZeros() | Replace():
            return ""
        case LettersAndDigits():
            return "letters and digits of the "
        case DelimitedField("\\D+", _):
            return "numbers in the "
        case DelimitedField(pattern, index) if index in _ORDINALS:
            return f"{_ORDINALS[index]} {'words' if pattern == ' ' else 'parts'} of the "
        case SubString(0, 1):
            return "initials of the "
        case SubString(0, count) if count > 0:
            return f"first {count} characters of the "
        case SubString(offset, 1) if offset in _ORDINALS:
            return f"{_ORDINALS[offset]} characters of the "
    return "parts of the "
