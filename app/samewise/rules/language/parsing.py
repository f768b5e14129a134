"""The parser turns rule text into a syntax tree.

It never raises. Text that cannot be parsed becomes an invalid node, and the tree lists the error.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from samewise.core.caches import personal_cache
from samewise.core.wording import shown
from samewise.rules.language import lexer
from samewise.rules.language.chains import ChainItem, ValueList, Word, parse_comparison
from samewise.rules.language.diagnostics import MOST_PROBLEMS, Span, SpanError
from samewise.rules.language.element_entries import ElementEntry
from samewise.rules.language.grammar import ParseFailure, parse_statement
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.limits import MOST_BRACKET_DEPTH, MOST_CHARACTERS, MOST_MARKS
from samewise.rules.language.registry import DIRECTIVES, ELEMENTS
from samewise.rules.language.syntax import (
    Alias,
    DefaultCountry,
    ElementTest,
    Expression,
    Include,
    InvalidExpression,
    InvalidStatement,
    Junction,
    Negation,
    Never,
    Operator,
    Reference,
    Rule,
    Statement,
    SyntaxTree,
    is_bare_junction,
)

_PUNCTUATION = re.compile(r"[&|!(\[.,=@}]|\bdefine\b", re.IGNORECASE)
_DIRECTIVE = re.compile(r"@[\w.]*")
_LEFT_SIDE = re.compile(r"[^={]*+=")
_RULE_WITHOUT_LEVEL = re.compile(rf"(?P<name>{lexer.WORD})\s*+=")


def parse_tree(text: str) -> SyntaxTree:
    """Return the tree of one file. Its errors are those that a statement shows by itself."""
    punctuation = count_punctuation(text[:MOST_CHARACTERS])
    error = size_error(len(text), punctuation, Span(0, 1))
    if error:
        whole_text = InvalidStatement(text, span=Span(0, len(text)))
        return SyntaxTree(text, (whole_text,), errors=(error,))
    return _parse(text)


@personal_cache(64)
def count_punctuation(text: str) -> int:
    """Count the operators, dots and brackets, as a quick estimate of the work of parsing."""
    return len(_PUNCTUATION.findall(lexer.blank_comments(text)))


def size_error(characters: int, punctuation: int, span: Span) -> SpanError | None:
    """Return an error at `span` if rules of this size are past a limit, or else None."""
    if characters > MOST_CHARACTERS:
        cause = f"The rules are longer than the limit of {MOST_CHARACTERS:,} characters."
        return SpanError(span, cause)
    if punctuation > MOST_MARKS:
        cause = (
            f"The rules have more than the limit of {MOST_MARKS:,} operators, dots and brackets."
        )
        return SpanError(span, cause)
    return None


@personal_cache(64)
def _parse(text: str) -> SyntaxTree:
    """Parse text that is within the size limits."""
    code = lexer.blank_comments(text)
    masked_code = lexer.mask_literals(code)

    errors: list[SpanError] = []
    statements: list[Statement] = []
    for span in lexer.statement_spans(masked_code):
        if len(errors) >= MOST_PROBLEMS:
            rest = Span(span.start, len(text))
            statements.append(InvalidStatement(rest.of(text), span=rest))
            break
        parser = _StatementParser(text, span.of(code), span, errors)
        statements.append(parser.parse(span.of(masked_code)))

    comments = lexer.comment_spans(text)
    if comments and lexer.is_unclosed_comment(comments[-1].of(text)):
        start = comments[-1].start
        errors.append(SpanError(Span(start, start + len("/*")), "This comment lacks its */."))
    return SyntaxTree(text, tuple(statements), tuple(comments), tuple(errors))


def _check_bracket_depth(masked_code: str) -> ParseFailure | None:
    """Return a failure if a statement nests too deep for textX, whose parser recurses."""
    depth = 0
    open_depths: list[int] = []  # The depth just inside each parenthesis that is still open.
    for match in re.finditer(r"[()!&|]", masked_code):
        symbol = match[0]
        if symbol == "(":
            depth += 1
            open_depths.append(depth)
        elif symbol == "!":
            depth += 1
        else:
            # A term ends here, and so does every "!" that stood before it.
            if symbol == ")" and open_depths:
                open_depths.pop()
            depth = open_depths[-1] if open_depths else 0

        if depth > MOST_BRACKET_DEPTH:
            cause = f'Parentheses and "!" nest {MOST_BRACKET_DEPTH} deep at most.'
            return ParseFailure(Span(*match.span()), cause)
    return None


def _grammar_rule_name(model: Any) -> str:
    """Return the name of the grammar's rule that matched. textX names each class after one."""
    return type(model).__name__


def _group_names(groups_model: Any) -> tuple[str, ...]:
    return tuple(lexer.unquote(name) for name in groups_model.names)


class _StatementParser:
    """This parses one statement with textX, and converts the textX model to AST nodes.

    `code` is the statement with its comments blanked, and `span` is its place in `text`. Positions
    in the model count from the start of `code`, whereas those in the AST count from the start of
    `text`. Errors are appended to `errors`.
    """

    def __init__(self, text: str, code: str, span: Span, errors: list[SpanError]) -> None:
        self._text = text
        self._code = code
        self._span = span
        self._errors = errors
        # In a rule that is named after an element, tests need not name that element.
        self._implied_element: ElementEntry | None = None
        # Where in `code` the search for the next word starts.
        self._cursor = 0

    def parse(self, masked_code: str) -> Statement:
        """Return the node of the statement. `masked_code` is its code with literals masked."""
        model: Any = _check_bracket_depth(masked_code) or parse_statement(self._code)
        match _grammar_rule_name(model):
            case "Rule":
                return self._rule(model)
            case "Never":
                return Never(self._expression(model.body), span=self._span)
            case "Alias":
                return self._alias(model)
            case "Country":
                return DefaultCountry(model.code.upper(), span=self._span)
            case "Include":
                return Include(lexer.unquote(model.file), span=self._span)
        self._errors.append(self._clearest_error(model))
        return self._recover()

    def _clearest_error(self, failure: ParseFailure) -> SpanError:
        """Return a special error for a common slip, or else the grammar's own."""
        directive = _DIRECTIVE.match(self._code)
        if directive and not DIRECTIVES.find(directive[0]):
            span = self._span_in_text(*directive.span())
            cause = f"{shown(directive[0])} is not a directive."
            return SpanError(span, cause, directive[0], DIRECTIVES.names)

        rule = _RULE_WITHOUT_LEVEL.match(self._code)
        if rule:
            span = self._span_in_text(*rule.span("name"))
            return SpanError(span, f"The rule {shown(rule['name'])} needs a level, such as .L0.")

        return SpanError(self._span_in_text(*failure.span), failure.cause)

    def _recover(self) -> Statement:
        """Return as much as can be parsed of a broken statement.

        A rule with a sound left side stays a rule, so that references to it cause no more errors.
        """
        left_side = _LEFT_SIDE.match(self._code)
        if left_side:
            span = self._span_in_text(left_side.end(), len(self._code))
            body = InvalidExpression(span.of(self._text).strip(), span=span, inner_span=span)
            # With a stand-in for the body, the grammar judges the left side alone.
            model = parse_statement(left_side[0] + "{A}")
            match _grammar_rule_name(model):
                case "Rule":
                    return self._rule(model, body)
                case "Never":
                    return Never(body, span=self._span)
        return InvalidStatement(self._span.of(self._text), span=self._span)

    def _alias(self, model: Any) -> Alias:
        self._cursor = len("define")
        name = self._next_word(model.name)
        # The level is sought from the end, since the keyword "as" could pass for it.
        self._cursor = self._code.rindex(model.level)
        level = self._next_word(model.level)
        return Alias(
            name.text, level.text, span=self._span, name_span=name.span, level_span=level.span
        )

    def _rule(self, model: Any, body: Expression | None = None) -> Rule:
        """Convert a rule. If `body` is given, it takes the place of the model's."""
        group = None
        if model.groups:
            group = self._rule_group(model.groups)
            self._cursor = model.groups._tx_position_end
        name = self._next_word(model.name)
        level = self._next_word(model.level)

        self._implied_element = ELEMENTS.find(name.text)
        if body is None:
            body = self._expression(model.body)
        return Rule(
            name.text,
            level.text,
            body,
            group,
            span=self._span,
            name_span=name.span,
            level_span=level.span,
        )

    def _rule_group(self, groups_model: Any) -> str:
        """Return the group that a rule is defined for, and report it if there are several."""
        groups = _group_names(groups_model)
        if len(groups) > 1 or groups[0] == ALL_GROUPS:
            cause = (
                "A rule is defined for one group. "
                "To compare across groups, name them where it is used."
            )
            self._errors.append(SpanError(self._span_of(groups_model), cause))
        return groups[0]

    def _expression(self, model: Any) -> Expression:
        """Convert one term, or several that are joined by operators."""
        parts = [self._term(term) for term in model.terms]
        if len(parts) == 1:
            return parts[0]

        operators = []
        for part_before, symbol in zip(parts, model.operators, strict=False):
            self._cursor = part_before.span.end - self._span.start
            operators.append(self._next_word(symbol))

        span = Span(parts[0].span.start, parts[-1].span.end)
        for operator in operators:
            if operator.text != operators[0].text:
                cause = (
                    '"&" and "|" cannot be mixed without parentheses. '
                    "Write (A & B) | C, or A & (B | C)."
                )
                return self._invalid_expression(span, SpanError(operator.span, cause))
        return Junction(
            Operator(operators[0].text),
            tuple(parts),
            span=span,
            inner_span=span,
            operator_spans=tuple(operator.span for operator in operators),
        )

    def _term(self, model: Any) -> Expression:
        """Convert a chain or a parenthesised expression, with any "!" and groups before it."""
        self._cursor = model._tx_position
        negation_starts = [self._next_word(symbol).span.start for symbol in model.nots]
        end = self._span_of(model).end

        if model.inner:
            start = self._next_word("(").span.start
            node = self._parenthesised(model.inner)
        else:
            node = self._chain(model.steps)
            start = node.inner_span.start
        node = replace(node, span=Span(start, end))
        if model.groups:
            node = self._with_groups(node, model.groups)

        for negation_start in reversed(negation_starts):
            span = Span(negation_start, end)
            node = Negation(node, span=span, inner_span=span)
        return node

    def _parenthesised(self, model: Any) -> Expression:
        """Convert what stands in parentheses. The result is always a junction, which owns them."""
        node = self._expression(model)
        if is_bare_junction(node):
            return node
        return Junction(Operator.ALL, (node,), inner_span=node.span)

    def _with_groups(self, node: Expression, groups_model: Any) -> Expression:
        """Return the node with the groups that stand before it, and its span widened to them."""
        groups = _group_names(groups_model)
        groups_span = self._span_of(groups_model)
        if ALL_GROUPS in groups and len(groups) > 1:
            cause = '"*" means every group, so it stands alone.'
            self._errors.append(SpanError(groups_span, cause))
        span = Span(groups_span.start, node.span.end)
        return replace(node, span=span, groups=groups, groups_span=groups_span)

    def _chain(self, steps: list[Any]) -> Expression:
        """Convert a dotted chain. One or two plain words are a reference; the rest are tests."""
        items = self._chain_items(steps)
        span = Span(items[0].span.start, items[-1].span.end)
        match items:
            case [Word() as name]:
                return Reference(name.text, inner_span=span, name_span=name.span)
            case [Word() as name, Word() as level]:
                return Reference(
                    name.text,
                    level.text,
                    inner_span=span,
                    name_span=name.span,
                    level_span=level.span,
                )
        try:
            return ElementTest(parse_comparison(items, self._implied_element), inner_span=span)
        except SpanError as error:
            # The tree is cached, and a traceback would keep the parser's frames alive with it.
            return self._invalid_expression(span, error.with_traceback(None))

    def _chain_items(self, steps: list[Any]) -> list[ChainItem]:
        items: list[ChainItem] = []
        for step in steps:
            self._cursor = step._tx_position
            if step.word:
                items.append(self._next_word(step.word))
            for value_list in step.lists:
                self._cursor = value_list._tx_position
                values = tuple(self._next_word(value) for value in value_list.items)
                items.append(ValueList(values, self._span_of(value_list)))
        return items

    def _invalid_expression(self, span: Span, error: SpanError) -> InvalidExpression:
        """Report the error, and return a node that keeps the text at the span."""
        self._errors.append(error)
        return InvalidExpression(span.of(self._text), span=span, inner_span=span)

    def _next_word(self, word: str) -> Word:
        """Find the word from the cursor on, and move the cursor past it.

        textX gives no position for a plain token, so it has to be found in the code.
        """
        start = self._code.index(word, self._cursor)
        self._cursor = start + len(word)
        return Word(word, self._span_in_text(start, self._cursor))

    def _span_of(self, model: Any) -> Span:
        return self._span_in_text(model._tx_position, model._tx_position_end)

    def _span_in_text(self, start: int, end: int) -> Span:
        """Convert positions in the statement to a span in the whole text."""
        return Span(self._span.start + start, self._span.start + end)
