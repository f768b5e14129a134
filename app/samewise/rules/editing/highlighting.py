"""Syntax highlighting classifies the tokens of a line. It does not parse, so any text will do."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import NamedTuple

from samewise.rules.comparators.registry import COMPARATORS
from samewise.rules.language import lexer
from samewise.rules.language.diagnostics import Span
from samewise.rules.language.registry import ELEMENTS, FILTERS, MODIFIERS


class TokenKind(StrEnum):
    """The kind of a token decides its colour."""

    COMMENT = "comment"
    DIRECTIVE = "directive"
    RULE = "rule"
    LEVEL = "level"
    GROUP = "group"
    ELEMENT = "element"
    MODIFIER = "modifier"
    FILTER = "filter"
    COMPARATOR = "comparator"
    RESULT = "result"
    NUMBER = "number"
    TEXT = "text"
    OPERATOR = "operator"
    PUNCTUATION = "punctuation"


class Token(NamedTuple):
    """A token's span is within its line, and counts code points rather than UTF-16 units."""

    span: Span
    kind: TokenKind


# Each group is named after a kind of token, except "word", whose kind depends on its context.
_RULE_TOKEN = re.compile(
    rf"(?P<comment>{lexer.COMMENT})"
    rf"|(?P<text>{lexer.PARTIAL_STRING})"
    rf"|(?P<group>(?:{lexer.PARTIAL_GROUP_LIST}|#(?:{lexer.SHORT_GROUP})?)\.?)"
    r"|(?P<directive>@[\w.]*+|(?i:define)(?=[ \t]++\w|[ \t]*+$))"
    rf"|(?P<word>{lexer.WORD})"
    rf"|(?P<number>{lexer.NUMBER})"
    r"|(?P<operator>[&|!])"
    r"|(?P<punctuation>[.,=(){}\[\]])"
)
_JSON_TOKEN = re.compile(
    rf"(?P<directive>{lexer.STRING}(?=\s*+:))"
    rf"|(?P<text>{lexer.PARTIAL_STRING})"
    rf"|(?P<number>{lexer.NUMBER}|true|false|null)"
    r"|(?P<punctuation>[,:{}\[\]])"
)
_KINDS_OF_WORDS_AFTER = {
    "define": (TokenKind.LEVEL, TokenKind.DIRECTIVE, TokenKind.LEVEL),  # define Sure as L0
    "@default.country": (TokenKind.TEXT,),
}


def highlight_line(line: str, in_comment: bool = False) -> tuple[list[Token], bool]:
    """Return the tokens of one line of rules, and whether a comment is still open at its end.

    `in_comment` says whether a comment was open at its start.
    """
    tokens = []
    start = 0
    if in_comment:
        in_comment = "*/" not in line
        start = len(line) if in_comment else line.index("*/") + len("*/")
        if start > 0:
            tokens.append(Token(Span(0, start), TokenKind.COMMENT))

    expected_kinds: list[TokenKind] = []  # Those of the words that follow a directive.
    previous = ""
    in_brackets = False
    for match in _RULE_TOKEN.finditer(line, start):
        written = match[0]
        if match.lastgroup != "word":
            kind = _matched_kind(match)
        elif expected_kinds:
            kind = expected_kinds.pop(0)
        elif in_brackets:
            kind = TokenKind.RESULT
        else:
            kind = _word_kind(written, after_dot=previous == ".")
        tokens.append(Token(Span(*match.span()), kind))

        if kind is TokenKind.COMMENT:
            in_comment = lexer.is_unclosed_comment(written)
            continue
        if kind is TokenKind.DIRECTIVE and written.lower() != "as":
            expected_kinds = list(_KINDS_OF_WORDS_AFTER.get(written.lower(), ()))
        if written == "[":
            in_brackets = True
        elif written in ("]", "}", "&", "|"):  # Half-typed text may lack the "]".
            in_brackets = False
        previous = written
    return tokens, in_comment


def highlight_json_line(line: str) -> list[Token]:
    """Return the tokens of one line of a key file. The name of a field counts as a directive."""
    return [
        Token(Span(*match.span()), _matched_kind(match)) for match in _JSON_TOKEN.finditer(line)
    ]


def _matched_kind(match: re.Match[str]) -> TokenKind:
    assert match.lastgroup
    return TokenKind(match.lastgroup)


def _word_kind(word: str, *, after_dot: bool) -> TokenKind:
    if not after_dot and ELEMENTS.find(word):
        return TokenKind.ELEMENT
    if MODIFIERS.find(word):
        return TokenKind.MODIFIER
    if FILTERS.find(word):
        return TokenKind.FILTER
    if COMPARATORS.find(word):
        return TokenKind.COMPARATOR
    return TokenKind.LEVEL if after_dot else TokenKind.RULE
