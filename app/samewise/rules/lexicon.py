"""The smallest pieces of rule text, and the cutting of a file into statements.

Each statement is parsed alone, so a fault spoils no other, and an edit re-parses only the statement that it touched.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from samewise.rules.problems import Span

WORD = r"[^\W\d_][\w-]*+"
NUMBER = r"[-+]?[0-9]++(?:\.[0-9]++)?(?:[ \t]*+%)?"
_OPEN_TEXT = r'"(?>(?:[^"\\\r\n]++|\\[^\r\n])*)'
TEXT = _OPEN_TEXT + '"'
TEXT_SO_FAR = _OPEN_TEXT + '"?'
SHORT_GROUP = r"[\w-]++"
_GROUP_WORD = r'[^\s,"\[\]{}]++'
UNQUOTED_GROUP = rf"{_GROUP_WORD}(?>(?:[ \t]++{_GROUP_WORD})*)"
GROUPS_SO_FAR = rf'#[ \t]*+\[(?>(?:{TEXT_SO_FAR}|[^"\[\]{{}}\r\n]++)*)\]?'
COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"

_TEXT_OR_COMMENT = re.compile(rf"{TEXT_SO_FAR}|({COMMENT})")
_ODD_SPACE = re.compile(r"[^\S \t\r\n]|[\ufeff\u200b]")
_OPAQUE = re.compile(rf"{GROUPS_SO_FAR}|{TEXT_SO_FAR}")
_DOT = r"[ \t]*+\.[ \t]*+"
_HEAD = re.compile(
    rf"(?P<line>@(?!never\b)[\w.]*+[ \t]*+=?|(?<![\w.#-])define(?=[ \t]++\w))|@never\b\s*+=?"
    rf"|(?:#[ \t]*+[\w-]++{_DOT}|(?<![\w-]))[\w-]++(?:{_DOT}[\w-]++)?\s*+=",
    re.IGNORECASE,
)
_TO_LINE_END = re.compile(r"[^\r\n]*+")
_TO_BRACE = re.compile(r"(?=\S)[^}]*+(?:\}\.?)?")
_ESCAPE = re.compile(r'\\(?:(["\\])|u([0-9a-fA-F]{4}))')


def comments(text: str) -> list[Span]:
    return [Span(*found.span()) for found in _TEXT_OR_COMMENT.finditer(text) if found[1]]


def is_open_comment(comment: str) -> bool:
    return comment.startswith("/*") and not comment[2:].endswith("*/")


def without_comments(text: str) -> str:
    """Of the same length, with plain spaces for comments and for the odd spaces that pasted text brings."""

    def blanked(found: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", found[1]) if found[1] else found[0]

    code = _TEXT_OR_COMMENT.sub(blanked, text)
    return re.sub(rf"({TEXT_SO_FAR})|{_ODD_SPACE.pattern}", lambda found: found[1] or " ", code)


def skeleton(code: str) -> str:
    """Of the same length, with nothing in quoted text or lists of groups that could pass for syntax."""
    return _OPAQUE.sub(lambda found: found[0][0].ljust(len(found[0]), "_"), code)


def statement_spans(bones: str) -> Iterator[Span]:
    """The statements of a skeleton. Stray text is a statement too, which then fails to parse."""
    heads = list(_HEAD.finditer(bones))
    starts = [head.start() for head in heads]
    for head, start, end in zip([None, *heads], [0, *starts], [*starts, len(bones)], strict=True):
        pieces = [_TO_LINE_END.match(bones, start, end)] if head and head["line"] else []
        pieces += _TO_BRACE.finditer(bones, pieces[0].end() if pieces and pieces[0] else start, end)
        yield from (Span(piece.start(), piece.start() + len(piece[0].rstrip())) for piece in pieces if piece)


def unquote(written: str) -> str:
    """Any other backslash stays, so that a pattern works with its backslashes doubled or not."""
    if not written.startswith('"'):
        return written
    return _ESCAPE.sub(lambda found: found[1] or chr(int(found[2], 16)), written[1:-1])


def quote(value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub(r"[\x00-\x1f\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", escaped) + '"'
