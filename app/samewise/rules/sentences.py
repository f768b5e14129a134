"""Rules in plain words, for the visual editor and for explanations. Sentences have no full stop."""

from __future__ import annotations

from samewise.rules import plan, syntax
from samewise.rules.comparisons import (
    AtLeast,
    AtMost,
    Comparator,
    Comparison,
    DelimitedField,
    Filter,
    Outcome,
    Result,
    SubString,
)
from samewise.rules.keys import ALL_GROUPS
from samewise.rules.registry import COMPARATORS, ELEMENTS, LEVEL_CODES, MATCH, MODIFIERS, OUTCOMES
from samewise.rules.writing import percent_text
from samewise.standardise.vocabulary import Element, Modifier
from samewise.wording import capital, counted, listed

_ALL, _ANY, _NOT = "All of these hold", "Any of these holds", "This does not hold"
_SOUND = {Outcome.MATCH: "sound alike", Outcome.EXACT_MATCH: "sound alike", Outcome.NO_MATCH: "sound different"}
_ALIKE_IN = {
    Comparator.LEVENSHTEIN: "in spelling",
    Comparator.DAMERAU_LEVENSHTEIN: "in spelling, a swap counting as one change",
    Comparator.JARO_WINKLER: "by Jaro-Winkler",
    Comparator.TOKEN_SET: "in their words",
}


def comparison_sentence(comparison: Comparison) -> str:
    """Such as "Surnames differ by at most 1 letter"."""
    subject = ELEMENTS[comparison.element].plural
    results = dict.fromkeys(result_phrase(result, comparison) for result in comparison.results)
    clauses = [f"{capital(subject)} {listed(results)}"]
    if comparison.modifier is not Modifier.DEFAULT:
        clauses.append(MODIFIERS[comparison.modifier].label)
    if comparison.filters:
        clauses.append("taking " + ", then ".join(map(_filter, comparison.filters)))
    return ", ".join(clauses)


def plan_sentence(node: plan.Node) -> str:
    """The node alone, as one row of a tree: its parts have sentences of their own."""
    match node:
        case plan.Check(comparison, left, right):
            where = f"{group_name(left)} against {group_name(right)}" if left != right else f"in {left}" if left else ""
            return _noted(comparison_sentence(comparison), where)
        case plan.Named(name, level):
            return _holds(name, plan.LEVEL_NAMES[level])
        case plan.AllOf():
            return _ALL
        case plan.AnyOf():
            return _ANY if node.parts else "This never holds"
    return _NOT


def syntax_sentence(node: syntax.SyntaxNode) -> str:
    """The node alone, as one row of a tree: its parts have sentences of their own."""
    match node:
        case syntax.Rule():
            where = "" if node.group is None else f"for {group_name(node.group)}"
            return _noted(_holds(node.name, _level(node.level)), where) + " if"
        case syntax.Never():
            return "Two records are never in one cluster if"
        case syntax.Alias():
            return f"{node.name} is another name for level {node.level.upper()}"
        case syntax.DefaultCountry():
            return f"Records with no country are read as {node.code}"
        case syntax.Include():
            return f"The rules of {node.file} are included"
        case syntax.Unreadable() | syntax.Faulty():
            return f"This has a problem: {' '.join(node.text.split())}"
        case syntax.ElementTest():
            sentence = comparison_sentence(node.comparison)
        case syntax.Reference():
            sentence = _holds(node.name, _level(node.level) if node.level else None)
        case syntax.Junction():
            sentence = _ALL if node.operator is syntax.Operator.ALL else _ANY
        case syntax.Negation():
            sentence = _NOT
    return _noted(sentence, _groups(node.groups))


def _holds(name: str, level: str | None) -> str:
    element = ELEMENTS.find(name)
    subject = f"{capital(element.plural)} agree" if element else f"{name} holds"
    subject = "The records match" if name.casefold() == MATCH.casefold() else subject
    return f"{subject} at level {level}" if level else f"{subject} at this rule's level"


def _level(written: str) -> str:
    return dict(zip(LEVEL_CODES, plan.LEVEL_NAMES, strict=True)).get(written.upper(), written)


def group_name(group: str) -> str:
    return group or "the default group"


def _groups(groups: tuple[str, ...]) -> str:
    if ALL_GROUPS in groups:
        return "in any pairing of groups"
    if len(groups) > 1:
        return f"in any pairing of {listed(map(group_name, groups), 'and')}"
    return f"in {group_name(groups[0])}" if groups else ""


def _noted(sentence: str, note: str) -> str:
    return f"{sentence} ({note})" if note else sentence


def result_phrase(result: Result, comparison: Comparison) -> str:
    comparator = comparison.comparator
    match result:
        case AtLeast(percent):
            return f"are at least {percent_text(percent)} alike {_ALIKE_IN.get(comparator, '')}".rstrip()
        case AtMost(count) if comparator is Comparator.DATE_COMPARE:
            return f"are within {counted(count, 'day')} of each other"
        case AtMost(count) if comparator is Comparator.RARITY:
            return f"are the same and held by at most {counted(count, 'record')}"
        case AtMost(count):
            element = ELEMENTS[comparison.element]
            unit = "letter" if element.theme == "Name" and element.name is not Element.COMPANY else "character"
            swaps = ", a swap counting as one" if comparator is Comparator.DAMERAU_LEVENSHTEIN else ""
            return f"differ by at most {counted(count, unit)}{swaps}"
    if result in _SOUND and Outcome.MATCH in COMPARATORS[comparator].outcomes:
        return _SOUND[result] + COMPARATORS[comparator].label.removeprefix("sound")
    return OUTCOMES[result].label


def _filter(step: Filter) -> str:
    match step:
        case DelimitedField(pattern, index):
            field = f"field {index + 1}" if index >= 0 else f"field {-index} from the end"
            return f'{"the last field" if index == -1 else field} when split at "{pattern}"'
        case SubString(0, count) if count > 0:
            return f"the first {counted(count, 'character')}"
        case SubString(offset, count) if offset < 0 and (count == 0 or count >= -offset):
            return f"the last {counted(-offset, 'character')}"
        case SubString(offset, count):
            start = f"character {offset + 1}" if offset >= 0 else f"{counted(-offset, 'character')} before the end"
            amount = counted(count, "character") if count > 0 else "everything"
            return f"{amount} from {start}" + (f" but the last {counted(-count, 'character')}" if count < 0 else "")
    return "the shorter if the longer contains it"
