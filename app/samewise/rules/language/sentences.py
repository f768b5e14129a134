"""This module says rules in plain words, for the visual editor and for explanations.

A sentence describes one node without its parts, as one row of a tree does. It has no full stop.
"""

from __future__ import annotations

from samewise.core.wording import capital, counted, listed
from samewise.rules.comparators.results import Outcome, Result
from samewise.rules.language import plan, syntax
from samewise.rules.language.comparisons import (
    Comparison,
    DelimitedField,
    Filter,
    LettersAndDigits,
    NoLeadingZeros,
    Replace,
    SubString,
)
from samewise.rules.language.descriptions import within_sentence
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.registry import ELEMENTS, LEVEL_CODES, MODIFIERS
from samewise.rules.language.symbols import SymbolTable, is_match_rule
from samewise.standardise.vocabulary import Element, Modifier

LEVEL_NAMES_BY_CODE = dict(zip(LEVEL_CODES, plan.LEVEL_NAMES, strict=True))

_ALL_OF = "All of these hold"
_ANY_OF = "Any of these holds"
_NOT_ALL_OF = "Not all of these hold"
_NONE_OF = "None of these holds"
_NOT = "This does not hold"
_BOTH_GIVEN = {Outcome.EXACT_MATCH, Outcome.NO_MATCH}


def comparison_sentence(comparison: Comparison, *, holds: bool = True, column: str = "") -> str:
    """Return a sentence such as "Surnames differ by at most 1 letter", or else its opposite.

    If a `column` is named, the sentence speaks of its values instead of the element.
    """
    subject = f"{column} values" if column else capital(ELEMENTS[comparison.element].plural)
    clauses = [_claim(subject, comparison) if holds else _denial(subject, comparison)]
    if comparison.modifier is not Modifier.DEFAULT:
        clauses.append(MODIFIERS[comparison.modifier].label)
    if comparison.filters:
        filter_phrases = [_filter_phrase(text_filter) for text_filter in comparison.filters]
        clauses.append("taking " + ", then ".join(filter_phrases))
    return ", ".join(clauses)


def plan_sentence(node: plan.Node) -> str:
    """Return the sentence for a node of a plan."""
    match node:
        case plan.Check(comparison, left_group, right_group):
            note = _pairing_phrase(left_group, right_group)
            return _with_note(comparison_sentence(comparison), note)
        case plan.Named(name, level):
            return _rule_sentence(name, plan.LEVEL_NAMES[level])
        case plan.AllOf():
            return _ALL_OF
        case plan.AnyOf():
            return _ANY_OF if node.parts else "This never holds"
    return _NOT


def syntax_sentence(
    node: syntax.SyntaxNode,
    symbols: SymbolTable | None = None,
    *,
    holds: bool = True,
    column: str = "",
) -> str:
    """Return the sentence for a node of the syntax tree. That of a rule ends in "if".

    The `symbols` supply the descriptions of themes. Unless `holds`, an expression is denied.
    `column` is the name of the column that a test reads, if the sentence should use it.
    """
    match node:
        case syntax.Rule():
            return _definition_sentence(node, symbols) + " if"
        case syntax.Never():
            return "Two records are never in one cluster if"
        case syntax.Alias():
            return f"{node.name} is another name for level {node.level.upper()}"
        case syntax.DefaultCountry():
            return f"Records with no country are read as {node.code}"
        case syntax.Include():
            return f"The rules of {node.file} are included"
        case syntax.InvalidStatement() | syntax.InvalidExpression():
            return f"This has a problem: {' '.join(node.text.split())}"
        case syntax.ElementTest():
            column = column or text_column_of(node)
            sentence = comparison_sentence(node.comparison, holds=holds, column=column)
            if column:
                return sentence
        case syntax.Reference():
            described = _described_sentence(node, symbols, holds)
            sentence = described or _rule_sentence(node.name, node.level, holds)
        case syntax.Junction(syntax.Operator.ALL):
            sentence = _ALL_OF if holds else _NOT_ALL_OF
        case syntax.Junction():
            sentence = _ANY_OF if holds else _NONE_OF
        case syntax.Negation():
            sentence = _NOT
    return _with_note(sentence, _groups_phrase(node.groups))


def result_phrase(result: Result, comparison: Comparison) -> str:
    """Return what one result says of two values, such as "are at least 80% alike in spelling"."""
    return comparison.comparator.phrase(result, comparison.element)


def group_name(group: str) -> str:
    """Return what a sentence calls a group. The default group has no name of its own."""
    return group or "the default group"


def text_column_of(test: syntax.ElementTest) -> str:
    """Return the name of the one column of other text that a test reads, or else ""."""
    is_text = test.comparison.element is Element.GENERIC_STRING
    if is_text and len(test.groups) == 1 and ALL_GROUPS not in test.groups:
        return test.groups[0]
    return ""


def _claim(subject: str, comparison: Comparison) -> str:
    # Two results can have the same words, which are then said once.
    phrases = dict.fromkeys(result_phrase(result, comparison) for result in comparison.results)
    return f"{subject} {listed(phrases)}"


def _denial(subject: str, comparison: Comparison) -> str:
    if set(comparison.results) == _BOTH_GIVEN:
        return f"{subject} are not both given"
    denials = dict.fromkeys(
        comparison.comparator.finding(result, comparison.element, holds=False)
        for result in comparison.results
    )
    return f"{subject} {listed(denials, 'and')}"


def _definition_sentence(rule: syntax.Rule, symbols: SymbolTable | None) -> str:
    """Say what a rule defines. A described theme is named too, since other rules go by its name."""
    described = _described_sentence(rule, symbols, holds=True)
    if described:
        sentence = f"{rule.name}: {within_sentence(described)}"
    else:
        sentence = _rule_sentence(rule.name, rule.level)
    note = "" if rule.group is None else f"for {group_name(rule.group)}"
    return _with_note(sentence, note)


def _described_sentence(
    node: syntax.Rule | syntax.Reference, symbols: SymbolTable | None, holds: bool
) -> str:
    """Return a theme's description, with the level if it has several, or "" if it has none."""
    if symbols is None or node.name.casefold() not in symbols.descriptions:
        return ""
    sentence = symbols.descriptions[node.name.casefold()].sentence(holds)
    levels = {definition.level for definition in symbols.definitions_of(node.name)}
    return _at_level(sentence, node.level) if len(levels) > 1 else sentence


def _rule_sentence(name: str, level: str | None, holds: bool = True) -> str:
    """Say that a rule with no description holds at a level, or that it does not."""
    element = ELEMENTS.find(name)
    if is_match_rule(name):
        claim = "The records match" if holds else "The records do not match"
    elif element:
        claim = f"{capital(element.plural)} {'agree' if holds else 'do not agree'}"
    else:
        claim = f"{name} holds" if holds else f"{name} does not hold"
    return _at_level(claim, level)


def _at_level(claim: str, level: str | None) -> str:
    """Add a level to a claim. A code such as L1 is given its plain name."""
    if not level:
        return f"{claim} at this rule's level"
    return f"{claim} at level {LEVEL_NAMES_BY_CODE.get(level.upper(), level)}"


def _with_note(sentence: str, note: str) -> str:
    return f"{sentence} ({note})" if note else sentence


def _pairing_phrase(left_group: str, right_group: str) -> str:
    if left_group != right_group:
        return f"{group_name(left_group)} against {group_name(right_group)}"
    return f"in {left_group}" if left_group else ""


def _groups_phrase(groups: tuple[str, ...]) -> str:
    if not groups:
        return ""
    if ALL_GROUPS in groups:
        return "in any pairing of groups"
    names = [group_name(group) for group in groups]
    if len(names) == 1:
        return f"in {names[0]}"
    return f"in any pairing of {listed(names, 'and')}"


def _filter_phrase(text_filter: Filter) -> str:
    match text_filter:
        case DelimitedField(pattern, index):
            return f'{_field_phrase(index)} when split at "{pattern}"'
        case SubString(offset, count):
            return _substring_phrase(offset, count)
        case LettersAndDigits():
            return "letters and digits only"
        case NoLeadingZeros():
            return "numbers without their leading zeros"
        case Replace(pattern, ""):
            return f'the text without "{pattern}"'
        case Replace(pattern, replacement):
            return f'the text with "{replacement}" in place of "{pattern}"'
    return "the shorter if the longer contains it"


def _field_phrase(index: int) -> str:
    if index >= 0:
        return f"field {index + 1}"
    if index == -1:
        return "the last field"
    return f"field {-index} from the end"


def _substring_phrase(offset: int, count: int) -> str:
    """Say which characters are taken.

    A negative offset counts from the end. A count of 0 takes the rest, and a negative count drops
    that many characters from the end.
    """
    if offset == 0 and count > 0:
        return f"the first {_characters(count)}"
    if offset < 0 and (count == 0 or count >= -offset):
        return f"the last {_characters(-offset)}"

    start = f"character {offset + 1}" if offset >= 0 else f"{_characters(-offset)} before the end"
    if count > 0:
        return f"{_characters(count)} from {start}"
    if count == 0:
        return f"everything from {start}"
    return f"everything from {start} but the last {_characters(-count)}"


def _characters(count: int) -> str:
    return counted(count, "character")
