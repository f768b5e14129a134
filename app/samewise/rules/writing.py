"""Syntax nodes to rule text, and the tidying of a whole file."""

from __future__ import annotations

import re
from collections.abc import Sequence

from samewise.rules import lexicon
from samewise.rules.comparisons import (
    AtLeast,
    AtMost,
    Comparator,
    Comparison,
    DelimitedField,
    Filter,
    Result,
    SubString,
)
from samewise.rules.parsing import parse_tree
from samewise.rules.problems import RuleError, Span
from samewise.rules.registry import ELEMENTS
from samewise.rules.syntax import (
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
    SyntaxNode,
)
from samewise.standardise.vocabulary import Element, Modifier

_WIDTH = 120
_INDENT = "    "


def comparison_text(comparison: Comparison, own_element: Element | None = None) -> str:
    """`own_element` is that of the enclosing element rule, which is left unsaid."""
    steps: list[str] = [comparison.element] * (comparison.element is not own_element)
    steps += [comparison.modifier] * (comparison.modifier is not Modifier.DEFAULT)
    steps += map(_filter_text, comparison.filters)
    if comparison.comparator is not Comparator.EXACT_STRING:
        steps.append(comparison.comparator)
    elif comparison.filters:
        steps.append("")
    return ".".join(steps) + "[" + ", ".join(map(_result_text, comparison.results)) + "]"


def percent_text(percent: float) -> str:
    from decimal import Decimal

    return f"{Decimal(str(abs(percent))).normalize():f}%"


def _result_text(result: Result) -> str:
    match result:
        case AtMost(count):
            return str(count)
        case AtLeast(percent):
            return percent_text(percent)
    return result.value


def _filter_text(step: Filter) -> str:
    match step:
        case SubString(offset, count):
            return f"SubString[{offset},{count}]"
        case DelimitedField(pattern, index):
            return f"DelimitedField[{lexicon.quote(pattern)},{index}]"
    return "Contains"


def group_text(group: str) -> str:
    return group if re.fullmatch(r"\*|[\w-]+(?: [\w-]+)*", group) else lexicon.quote(group)


def groups_text(groups: Sequence[str]) -> str:
    return f"#[{', '.join(map(group_text, groups))}]." if groups else ""


def element_of(statement: SyntaxNode) -> Element | None:
    """The element whose rule this is."""
    entry = ELEMENTS.find(statement.name) if isinstance(statement, Rule) else None
    return entry.name if entry else None


def expression_text(node: Expression, own_element: Element | None = None, *, nested: bool = False) -> str:
    """`nested` is true for a part of another expression, where a junction needs parentheses."""
    match node:
        case ElementTest():
            core = comparison_text(node.comparison, own_element)
        case Reference():
            core = f"{node.name}.{node.level}" if node.level else node.name
        case Negation():
            core = "!" + expression_text(node.part, own_element, nested=True)
            core = f"({core})" if node.groups else core
        case Junction():
            core = f" {node.operator} ".join(expression_text(part, own_element, nested=True) for part in node.parts)
            core = f"({core})" if nested or node.groups or len(node.parts) == 1 else core
        case _:
            core = node.text
    return groups_text(node.groups) + core


def head_text(rule: Rule) -> str:
    group = rule.group
    short = group is not None and re.fullmatch(lexicon.SHORT_GROUP, group)
    return (f"#{group}." if short else groups_text([] if group is None else [group])) + f"{rule.name}.{rule.level}"


def statement_text(statement: Statement) -> str:
    """On one line if it fits, else with a line for each part."""
    match statement:
        case Rule() | Never():
            head = head_text(statement) if isinstance(statement, Rule) else "@never"
            body, element = statement.body, element_of(statement)
            line = f"{head} = {{{expression_text(body, element)}}}"
            if len(line) <= _WIDTH:
                return line
            bare = isinstance(body, Junction) and not body.groups and len(body.parts) > 1
            lines = _parts(body, element, 1) if bare and isinstance(body, Junction) else _lines(body, element, 1, "")
            return "\n".join([f"{head} = {{", *lines, "}"])
        case Alias():
            return f"define {statement.name} as {statement.level.upper()}"
        case DefaultCountry():
            return f"@default.country={statement.code}"
        case Include():
            return f"@include {lexicon.quote(statement.file)}"
    return statement.text


def _parts(node: Junction, element: Element | None, depth: int) -> list[str]:
    leads = ["", *[f"{node.operator} "] * (len(node.parts) - 1)]
    return [line for part, lead in zip(node.parts, leads, strict=True) for line in _lines(part, element, depth, lead)]


def _lines(node: Expression, element: Element | None, depth: int, lead: str) -> list[str]:
    margin = _INDENT * depth
    line = margin + lead + expression_text(node, element, nested=True)
    if len(line) > _WIDTH and isinstance(node, Negation) and not node.groups:
        return _lines(node.part, element, depth, lead + "!")
    if len(line) > _WIDTH and isinstance(node, Junction):
        return [f"{margin}{lead}{groups_text(node.groups)}(", *_parts(node, element, depth + 1), f"{margin})"]
    return [line]


def format_rules(text: str) -> str:
    """One statement a line, evenly spaced. A statement with a comment inside it keeps its layout.

    Raises RuleError if the text has a fault of syntax.
    """
    tree = parse_tree(text)
    if tree.faults:
        raise RuleError([fault.placed(text) for fault in tree.faults])
    written = {comment: comment.of(text).rstrip() for comment in tree.comments}
    for statement in tree.statements:
        inside = tree.comments_in(statement.span)
        for comment in inside:
            del written[comment]
        tidy = statement_text(statement).replace("\n", tree.line_break)
        written[statement.span] = statement.span.of(text) if inside else tidy
    pieces, comments, previous = [], set(tree.comments), None
    for span in sorted(written):
        if previous:
            gap = Span(previous.end, span.start).of(text)
            breaks = min(len(re.findall(r"\r\n|\r|\n", gap)), 2)
            pieces.append(tree.line_break * breaks or ("  " if span in comments else tree.line_break))
        pieces.append(written[span])
        previous = span
    return "".join(pieces) + tree.line_break * bool(pieces)
