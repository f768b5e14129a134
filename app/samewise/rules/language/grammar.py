"""This is the textX grammar of one statement, with plain words for its syntax errors.

Comments are blanked before the grammar sees the text.
"""

from __future__ import annotations

import re
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

from samewise.core.caches import personal_cache
from samewise.core.wording import listed, shown
from samewise.rules.language import lexer
from samewise.rules.language.diagnostics import Span

# A dotted chain is parsed as plain steps. The registry later says which step is an element, a
# filter, a level and so on.
GRAMMAR = rf"""
Statement:  Rule | Alias | Country | Include | Never;
Rule:       groups=Groups? name=Word '.' level=Word '=' '{{' body=Expression '}}' '.'?;
Alias:      /define\b/ name=Word /as\b/ level=Word '.'?;
Country:    '@default.country' '=' code=Word '.'?;
Include:    '@include' '='? file=Text '.'?;
Never:      '@never' '=' '{{' body=Expression '}}' '.'?;

Expression: terms=Term (operators=Operator terms=Term)*;
Term:       nots*='!' groups=Groups? (steps+=Step['.'] | '(' inner=Expression ')');
Groups:     '#' ('[' names+=GroupName[','] ']' | names=ShortGroup) '.';
Step:       word=Word lists*=Values | lists+=Values;
Values:     '[' items+=Value[','] ']';

Operator:   /[&|]/;
Word:       /{lexer.WORD}/;
Text:       /{lexer.STRING}/;
Value:      /{lexer.WORD}|{lexer.NUMBER}|{lexer.STRING}/;
GroupName:  /{lexer.STRING}|{lexer.UNQUOTED_GROUP}/;
ShortGroup: /{lexer.STRING}|{lexer.SHORT_GROUP}/;
"""

_TOKEN_DESCRIPTIONS = {
    "Operator": '"&", "|"',
    "Word": "a name",
    "Text": "a file name in double quotes",
    "Value": "a result, a number or text in double quotes",
    "GroupName": "the name of a group",
    "ShortGroup": "the name of a group",
    "EOF": "the end of the statement",
}
_ANY_TOKEN = re.compile(rf"[\w-]+|{lexer.PARTIAL_STRING}|\S")

# A textX parser is not safe to share between threads.
_parser_lock = Lock()


class ParseFailure(NamedTuple):
    """This says why a statement does not parse. The span is within that statement."""

    span: Span
    cause: str


@personal_cache(2048)
def parse_statement(code: str) -> Any:
    """Return the textX model of one statement, or a `ParseFailure`.

    The model is cached, so callers must not change it.
    """
    from textx import TextXSyntaxError

    with _parser_lock:
        try:
            model = _metamodel().model_from_str(code)
        except TextXSyntaxError as error:
            return _explain_failure(code, error.__cause__.position, error.expected_rules)
    del model._tx_parser  # It holds the parse tree, many times the size of the model.
    return model


@cache
def _metamodel() -> Any:
    """Compile the grammar. textX is imported only here and when parsing, as it is slow to load."""
    from textx import metamodel_from_str

    return metamodel_from_str(GRAMMAR, ignore_case=True)


def _explain_failure(code: str, position: int, expected_rules: list[Any]) -> ParseFailure:
    """Say what the parser expected at the position where it stopped, and what it found."""
    match = _ANY_TOKEN.search(code, position)
    if not match:
        cause = f"The statement ends too soon: expected {_describe(expected_rules)}."
        return ParseFailure(Span(len(code) - 1, len(code)), cause)

    token = match[0]
    if match.start() == 0:
        cause = f"{shown(token)} cannot start a statement. A rule reads Name.L0 = {{...}}."
    elif token.startswith('"') and not re.fullmatch(lexer.STRING, token):
        cause = "This quotation mark is never closed."
    else:
        cause = f"Expected {_describe(expected_rules)}, but found {shown(token)}."
    return ParseFailure(Span(*match.span()), cause)


def _describe(grammar_rules: list[Any]) -> str:
    """List in plain words the tokens that these rules of the grammar match."""
    descriptions = set()
    for rule in grammar_rules:
        if rule.rule_name in _TOKEN_DESCRIPTIONS:
            descriptions.add(_TOKEN_DESCRIPTIONS[rule.rule_name])
        else:
            keyword = rule.to_match.removesuffix(r"\b")
            descriptions.add(f'"{keyword}"')
    return listed(sorted(descriptions))
