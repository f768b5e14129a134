"""Rule text to a syntax tree. Any text gives a tree: what cannot be read becomes a node of its own, and a fault."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from samewise.rules import lexicon
from samewise.rules.chains import Bracketed, Link, Word, read_test
from samewise.rules.grammar import Mismatch, parse_statement
from samewise.rules.keys import ALL_GROUPS
from samewise.rules.limits import MOST_BRACKET_DEPTH, MOST_CHARACTERS, MOST_MARKS
from samewise.rules.problems import MOST_PROBLEMS, FaultError, Span
from samewise.rules.registry import DIRECTIVES, ELEMENTS, ElementEntry
from samewise.rules.syntax import (
    Alias,
    DefaultCountry,
    ElementTest,
    Expression,
    Faulty,
    Include,
    Junction,
    Negation,
    Never,
    Operator,
    Reference,
    Rule,
    Statement,
    Tree,
    Unreadable,
)
from samewise.wording import shown

_MARK = re.compile(r"[&|!(\[.,=@}]|\bdefine\b", re.IGNORECASE)
_LEFT_SIDE = re.compile(r"[^={]*+=")
_NO_LEVEL = re.compile(rf"({lexicon.WORD})\s*+=")


@lru_cache(maxsize=64)
def count_marks(text: str) -> int:
    """A measure of the work of parsing, which is quick to take."""
    return len(_MARK.findall(lexicon.without_comments(text)))


def size_fault(characters: int, marks: int, span: Span) -> FaultError | None:
    if characters > MOST_CHARACTERS:
        return FaultError(span, f"The rules are longer than the limit of {MOST_CHARACTERS:,} characters.")
    if marks > MOST_MARKS:
        return FaultError(span, f"The rules have more than the limit of {MOST_MARKS:,} operators, dots and brackets.")
    return None


@lru_cache(maxsize=64)
def _parse(text: str) -> Tree:
    code = lexicon.without_comments(text)
    bones = lexicon.skeleton(code)
    faults: list[FaultError] = []
    statements: list[Statement] = []
    for span in lexicon.statement_spans(bones):
        if len(faults) >= MOST_PROBLEMS:
            statements.append(Unreadable(text[span.start :], span=Span(span.start, len(text))))
            break
        statements.append(_StatementReader(text, span.of(code), span, faults).read(span.of(bones)))
    comments = lexicon.comments(text)
    if comments and lexicon.is_open_comment(comments[-1].of(text)):
        faults.append(FaultError(Span(comments[-1].start, comments[-1].start + 2), "This comment lacks its */."))
    return Tree(text, tuple(statements), tuple(comments), tuple(faults))


def parse_tree(text: str) -> Tree:
    """The tree of one file, with the faults that need no other statement to be seen."""
    if fault := size_fault(len(text), count_marks(text[:MOST_CHARACTERS]), Span(0, 1)):
        return Tree(text, (Unreadable(text, span=Span(0, len(text))),), faults=(fault,))
    return _parse(text)


def _too_deep(bones: str) -> Mismatch | None:
    """Found before parsing, because the parser recurses."""
    outer: list[int] = []
    depth = 0
    for mark in re.finditer(r"[()!&|]", bones):
        if mark[0] in "(!":
            depth += 1
            outer += [depth] * (mark[0] == "(")
        else:
            del outer[len(outer) - (mark[0] == ")") :]
            depth = outer[-1] if outer else 0
        if depth > MOST_BRACKET_DEPTH:
            return Mismatch(Span(*mark.span()), f'Parentheses and "!" nest {MOST_BRACKET_DEPTH} deep at most.')
    return None


class _StatementReader:
    """Turns the model of one statement into nodes that are placed in the whole text."""

    def __init__(self, text: str, code: str, span: Span, faults: list[FaultError]) -> None:
        self.text, self.code, self.span, self.faults = text, code, span, faults
        self.element: ElementEntry | None = None
        self.cursor = 0

    def read(self, bones: str) -> Statement:
        model: Any = _too_deep(bones) or parse_statement(self.code)
        match type(model).__name__:
            case "Rule":
                return self._rule(model, None)
            case "Never":
                return Never(self._expression(model.body), span=self.span)
            case "Alias":
                self.cursor = len("define")
                name = self._next(model.name)
                self.cursor = self.code.rindex(model.level)
                level = self._next(model.level)
                return Alias(name.text, level.text, span=self.span, name_span=name.span, level_span=level.span)
            case "Country":
                return DefaultCountry(model.code.upper(), span=self.span)
            case "Include":
                return Include(lexicon.unquote(model.file), span=self.span)
        return self._broken(model)

    def _broken(self, mismatch: Mismatch) -> Statement:
        fault = FaultError(self._placed(*mismatch.span), mismatch.cause)
        if (directive := re.match(r"@[\w.]*", self.code)) and not DIRECTIVES.find(directive[0]):
            cause = f"{shown(directive[0])} is not a directive."
            fault = FaultError(self._placed(*directive.span()), cause, directive[0], DIRECTIVES.names)
        elif name := _NO_LEVEL.match(self.code):
            fault = FaultError(self._placed(*name.span(1)), f"The rule {shown(name[1])} needs a level, such as .L0.")
        self.faults.append(fault)
        if left := _LEFT_SIDE.match(self.code):
            right = self._placed(left.end(), len(self.code))
            body = Faulty(right.of(self.text).strip(), span=right, core=right)
            model = parse_statement(left[0] + "{A}")
            if type(model).__name__ == "Rule":
                return self._rule(model, body)
            if type(model).__name__ == "Never":
                return Never(body, span=self.span)
        return Unreadable(self.span.of(self.text), span=self.span)

    def _rule(self, model: Any, body: Expression | None) -> Rule:
        group = None
        if model.groups:
            group, *others = map(lexicon.unquote, model.groups.names)
            self.cursor = model.groups._tx_position_end
            if others or group == ALL_GROUPS:
                cause = "A rule is defined for one group. To compare across groups, name them where it is used."
                self.faults.append(FaultError(self._span_of(model.groups), cause))
        name, level = self._next(model.name), self._next(model.level)
        self.element = ELEMENTS.find(name.text)
        body = body or self._expression(model.body)
        return Rule(name.text, level.text, body, group, span=self.span, name_span=name.span, level_span=level.span)

    def _expression(self, model: Any) -> Expression:
        parts = [self._term(term) for term in model.terms]
        if len(parts) == 1:
            return parts[0]
        span = Span(parts[0].span.start, parts[-1].span.end)
        operators = []
        for part, operator in zip(parts, model.operators, strict=False):
            self.cursor = part.span.end - self.span.start
            operators.append(self._next(operator))
        if odd := next((operator for operator in operators if operator.text != operators[0].text), None):
            cause = '"&" and "|" cannot be mixed without parentheses. Write (A & B) | C, or A & (B | C).'
            return self._faulty(span, FaultError(odd.span, cause))
        spans = tuple(operator.span for operator in operators)
        return Junction(Operator(operators[0].text), tuple(parts), span=span, core=span, operator_spans=spans)

    def _term(self, model: Any) -> Expression:
        self.cursor = model._tx_position
        nots = [self._next(mark).span.start for mark in model.nots]
        end = self._span_of(model).end
        node: Expression
        if model.inner:
            start = self._span_of(model.groups).start if model.groups else self._next("(").span.start
            node = self._expression(model.inner)
            if not isinstance(node, Junction) or node.span != node.core:
                node = Junction(Operator.ALL, (node,), core=node.span)
        else:
            node = self._chain(model.steps)
            start = self._span_of(model.groups).start if model.groups else node.core.start
        node = replace(node, span=Span(start, end))
        if model.groups:
            groups, groups_span = tuple(map(lexicon.unquote, model.groups.names)), self._span_of(model.groups)
            node = replace(node, groups=groups, groups_span=groups_span)
            if ALL_GROUPS in groups and len(groups) > 1:
                self.faults.append(FaultError(groups_span, '"*" means every group, so it stands alone.'))
        for start in reversed(nots):
            node = Negation(node, span=Span(start, end), core=Span(start, end))
        return node

    def _chain(self, steps: list[Any]) -> Expression:
        links: list[Link] = []
        for step in steps:
            self.cursor = step._tx_position
            if step.word:
                links.append(self._next(step.word))
            for values in step.lists:
                self.cursor = values._tx_position
                links.append(Bracketed(tuple(map(self._next, values.items)), self._span_of(values)))
        first, last = links[0], links[-1]
        span = Span(first.span.start, last.span.end)
        if len(links) <= 2 and isinstance(first, Word) and isinstance(last, Word):
            if first is last:
                return Reference(first.text, core=span, name_span=first.span)
            return Reference(first.text, last.text, core=span, name_span=first.span, level_span=last.span)
        try:
            return ElementTest(read_test(links, self.element), core=span)
        except FaultError as fault:
            return self._faulty(span, fault.with_traceback(None))

    def _faulty(self, span: Span, fault: FaultError) -> Faulty:
        self.faults.append(fault)
        return Faulty(span.of(self.text), span=span, core=span)

    def _next(self, word: str) -> Word:
        """textX gives no place for a plain word, but it is the next thing in the code that reads so."""
        start = self.code.index(word, self.cursor)
        self.cursor = start + len(word)
        return Word(word, self._placed(start, self.cursor))

    def _span_of(self, model: Any) -> Span:
        return self._placed(model._tx_position, model._tx_position_end)

    def _placed(self, start: int, end: int) -> Span:
        return Span(self.span.start + start, self.span.start + end)
