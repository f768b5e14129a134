"""The printer turns syntax nodes back into rule text.

In a rule that is named after an element, that element is implied, and its tests leave it out.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.results import Constant, Result
from samewise.rules.language import lexer
from samewise.rules.language.comparisons import (
    Comparison,
    DelimitedField,
    Filter,
    Replace,
    SubString,
)
from samewise.rules.language.registry import ELEMENTS
from samewise.rules.language.syntax import (
    Alias,
    DefaultCountry,
    ElementTest,
    Expression,
    Include,
    Junction,
    Negation,
    Never,
    Reference,
    Rule,
    Statement,
)
from samewise.standardise.vocabulary import Element, Modifier

_MAX_LINE_LENGTH = 120
_INDENT = "    "
# "*", or words with single spaces between them.
_GROUP_WITHOUT_QUOTES = re.compile(r"\*|[\w-]+(?: [\w-]+)*")


def implied_element(statement: Statement) -> Element | None:
    """Return the element that a rule is named after, or None for any other statement."""
    if not isinstance(statement, Rule):
        return None
    entry = ELEMENTS.find(statement.name)
    return entry.name if entry else None


def statement_text(statement: Statement, line_break: str = "\n") -> str:
    """Return the text of a statement. A long rule gets a line for each of its parts."""
    match statement:
        case Rule():
            text = _definition_text(rule_head_text(statement), statement)
        case Never():
            text = _definition_text("@never", statement)
        case Alias():
            text = f"define {statement.name} as {statement.level.upper()}"
        case DefaultCountry():
            text = f"@default.country={statement.code}"
        case Include():
            text = f"@include {lexer.quote(statement.file)}"
        case _:
            text = statement.text
    return text.replace("\n", line_break)


def rule_head_text(rule: Rule) -> str:
    """Return the left side of a rule, such as "#Home.Tel.L0"."""
    if rule.group is None:
        prefix = ""
    elif re.fullmatch(lexer.SHORT_GROUP, rule.group):
        prefix = f"#{rule.group}."
    else:
        prefix = groups_text([rule.group])
    return f"{prefix}{rule.name}.{rule.level}"


def expression_text(
    node: Expression, implied: Element | None = None, *, nested: bool = False
) -> str:
    """Return the text of an expression, on one line.

    `nested` is true for a part of another expression, where a junction needs parentheses.
    """
    match node:
        case ElementTest():
            text = comparison_text(node.comparison, implied)
        case Reference():
            text = f"{node.name}.{node.level}" if node.level else node.name
        case Negation():
            text = "!" + expression_text(node.part, implied, nested=True)
            if node.groups:
                text = f"({text})"
        case Junction():
            parts = [expression_text(part, implied, nested=True) for part in node.parts]
            text = f" {node.operator} ".join(parts)
            if nested or _always_has_parentheses(node):
                text = f"({text})"
        case _:
            text = node.text
    return groups_text(node.groups) + text


def comparison_text(comparison: Comparison, implied: Element | None = None) -> str:
    """Return the text of a test, leaving out whatever is implied or is the default."""
    steps: list[str] = []
    if comparison.element is not implied:
        steps.append(comparison.element)
    if comparison.modifier is not Modifier.DEFAULT:
        steps.append(comparison.modifier)
    steps += [_filter_text(text_filter) for text_filter in comparison.filters]
    if comparison.comparator is not EXACT_STRING:
        steps.append(comparison.comparator.name)

    chain = ".".join(steps)
    if comparison.filters and comparison.comparator is EXACT_STRING:
        chain += "."  # Without the dot, the results would look like the filter's arguments.
    results = ", ".join(_result_text(result) for result in comparison.results)
    return f"{chain}[{results}]"


def groups_text(groups: Sequence[str]) -> str:
    """Return the prefix that names groups, such as "#[Home, Work].", or "" if there are none."""
    if not groups:
        return ""
    names = ", ".join(group_text(group) for group in groups)
    return f"#[{names}]."


def group_text(group: str) -> str:
    """Return a group's name as it stands in a list of groups, in quotes if it needs them."""
    if _GROUP_WITHOUT_QUOTES.fullmatch(group):
        return group
    return lexer.quote(group)


def _result_text(result: Result) -> str:
    if isinstance(result, Constant):
        return lexer.quote(result.text)
    return str(result)


def _filter_text(text_filter: Filter) -> str:
    match text_filter:
        case SubString(offset, count):
            return f"SubString[{offset},{count}]"
        case DelimitedField(pattern, index):
            return f"DelimitedField[{lexer.quote(pattern)},{index}]"
        case Replace(pattern, replacement):
            return f"Replace[{lexer.quote(pattern)},{lexer.quote(replacement)}]"
    return type(text_filter).__name__


def _always_has_parentheses(junction: Junction) -> bool:
    """Return whether a junction needs parentheses even as the whole body of a rule."""
    return bool(junction.groups) or len(junction.parts) == 1


def _definition_text(head: str, statement: Rule | Never) -> str:
    """Return `head = {body}`, on one line if it fits."""
    body = statement.body
    implied = implied_element(statement)
    line = f"{head} = {{{expression_text(body, implied)}}}"
    if len(line) <= _MAX_LINE_LENGTH:
        return line

    if isinstance(body, Junction) and not _always_has_parentheses(body):
        body_lines = _wrap_parts(body, implied, depth=1)
    else:
        body_lines = _wrap_expression(body, implied, depth=1, prefix="")
    return "\n".join([f"{head} = {{", *body_lines, "}"])


def _wrap_parts(junction: Junction, implied: Element | None, depth: int) -> list[str]:
    """Return the lines of a junction's parts. Each part after the first leads with the operator."""
    lines = []
    for index, part in enumerate(junction.parts):
        prefix = f"{junction.operator} " if index > 0 else ""
        lines += _wrap_expression(part, implied, depth, prefix)
    return lines


def _wrap_expression(
    node: Expression, implied: Element | None, depth: int, prefix: str
) -> list[str]:
    """Return the lines of an expression, indented `depth` times and starting with `prefix`."""
    indent = _INDENT * depth
    line = indent + prefix + expression_text(node, implied, nested=True)
    if len(line) <= _MAX_LINE_LENGTH:
        return [line]

    if isinstance(node, Negation) and not node.groups:
        return _wrap_expression(node.part, implied, depth, prefix + "!")
    if isinstance(node, Junction):
        opening = f"{indent}{prefix}{groups_text(node.groups)}("
        return [opening, *_wrap_parts(node, implied, depth + 1), f"{indent})"]
    return [line]
