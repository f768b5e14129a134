"""What each stretch of a line is, for colouring. It needs no parse, so it works on half-typed text."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import NamedTuple

from samewise.rules import lexicon
from samewise.rules.problems import Span
from samewise.rules.registry import COMPARATORS, ELEMENTS, FILTERS, MODIFIERS


class Kind(StrEnum):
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
    span: Span
    kind: Kind


_TOKEN = re.compile(
    rf"(?P<comment>{lexicon.COMMENT})|(?P<text>{lexicon.TEXT_SO_FAR})"
    rf"|(?P<group>(?:{lexicon.GROUPS_SO_FAR}|#(?:{lexicon.SHORT_GROUP})?)\.?)"
    rf"|(?P<directive>@[\w.]*+|(?i:define)(?=[ \t]++\w|[ \t]*+$))"
    rf"|(?P<word>{lexicon.WORD})|(?P<number>{lexicon.NUMBER})|(?P<operator>[&|!])|(?P<punctuation>[.,=(){{}}\[\]])"
)
_JSON_TOKEN = re.compile(
    rf"(?P<directive>{lexicon.TEXT}(?=\s*+:))|(?P<text>{lexicon.TEXT_SO_FAR})"
    rf"|(?P<number>{lexicon.NUMBER}|true|false|null)|(?P<punctuation>[,:{{}}\[\]])"
)
_STEPS = ((Kind.MODIFIER, MODIFIERS), (Kind.FILTER, FILTERS), (Kind.COMPARATOR, COMPARATORS))
_AFTER_DEFINE = (Kind.LEVEL, Kind.DIRECTIVE, Kind.LEVEL)


def highlight_line(line: str, in_comment: bool = False) -> tuple[list[Token], bool]:
    """The tokens of one line, and whether a comment is open at its end. Spans count code points, not UTF-16 units."""
    tokens, start = [], 0
    if in_comment:
        in_comment = "*/" not in line
        start = len(line) if in_comment else line.index("*/") + 2
        tokens += [Token(Span(0, start), Kind.COMMENT)] * bool(start)
    expected: list[Kind] = []
    previous, in_brackets = "", False
    for found in _TOKEN.finditer(line, start):
        written = found[0]
        if found.lastgroup != "word":
            kind = Kind(found.lastgroup or "")
        elif expected:
            kind = expected.pop(0)
        else:
            kind = Kind.RESULT if in_brackets else _word_kind(written, after_dot=previous == ".")
        tokens.append(Token(Span(*found.span()), kind))
        if kind is Kind.COMMENT:
            in_comment = lexicon.is_open_comment(written)
            continue
        if kind is Kind.DIRECTIVE and written.lower() != "as":
            expected = {"define": [*_AFTER_DEFINE], "@default.country": [Kind.TEXT]}.get(written.lower(), [])
        in_brackets = written == "[" or (in_brackets and written not in ("]", "}", "&", "|"))
        previous = written
    return tokens, in_comment


def highlight_json_line(line: str) -> list[Token]:
    """The tokens of one line of a key file. The name of a field counts as a directive."""
    return [Token(Span(*found.span()), Kind(found.lastgroup or "")) for found in _JSON_TOKEN.finditer(line)]


def _word_kind(word: str, *, after_dot: bool) -> Kind:
    if not after_dot and ELEMENTS.find(word):
        return Kind.ELEMENT
    return next((kind for kind, names in _STEPS if names.find(word)), Kind.LEVEL if after_dot else Kind.RULE)
