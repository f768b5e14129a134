"""The lexer defines the tokens of the rule language, and splits a file into statements.

Each statement is parsed alone. An error in one therefore spoils no other, and after an edit only
the changed statement is parsed again.

The patterns use possessive quantifiers (`*+`, `++`) and atomic groups (`(?>...)`). These never
backtrack, which keeps matching quick on any input.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from samewise.rules.language.diagnostics import Span

# A letter, then letters, digits, underscores or hyphens.
WORD = r"[^\W\d_][\w-]*+"
# Such as 2, -1 or 82.5%.
NUMBER = r"[-+]?[0-9]++(?:\.[0-9]++)?(?:[ \t]*+%)?"
# To the end of the line, or to the closing */. An unclosed comment runs to the end of the text.
COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"

# Text in double quotes, on one line. A partial token may lack its end, as it does during typing.
_UNCLOSED_STRING = r'"(?>(?:[^"\\\r\n]++|\\[^\r\n])*)'
STRING = _UNCLOSED_STRING + '"'
PARTIAL_STRING = _UNCLOSED_STRING + '"?'

# A group name that needs no brackets, as in #Home.
SHORT_GROUP = r"[\w-]++"
# A group name that needs brackets but no quotes, as in #[Next of kin].
_GROUP_WORD = r'[^\s,"\[\]{}]++'
UNQUOTED_GROUP = rf"{_GROUP_WORD}(?>(?:[ \t]++{_GROUP_WORD})*)"
PARTIAL_GROUP_LIST = rf'#[ \t]*+\[(?>(?:{PARTIAL_STRING}|[^"\[\]{{}}\r\n]++)*)\]?'

# Strings are matched too, so that what stands inside one is passed over.
_STRING_OR_COMMENT = re.compile(rf"{PARTIAL_STRING}|(?P<comment>{COMMENT})")
_UNUSUAL_SPACE = r"[^\S \t\r\n]|[\ufeff\u200b]"
_STRING_OR_UNUSUAL_SPACE = re.compile(rf"(?P<string>{PARTIAL_STRING})|{_UNUSUAL_SPACE}")
_LITERAL = re.compile(rf"{PARTIAL_GROUP_LIST}|{PARTIAL_STRING}")

# The ways in which a statement can start.
_DOT = r"[ \t]*+\.[ \t]*+"
_DIRECTIVE_START = r"@(?!never\b)[\w.]*+[ \t]*+=?"  # @include, @default.country=
_ALIAS_START = r"(?<![\w.#-])define(?=[ \t]++\w)"  # define Sure
_NEVER_START = r"@never\b\s*+=?"
_GROUP_OR_WORD_BOUNDARY = rf"(?:#[ \t]*+[\w-]++{_DOT}|(?<![\w-]))"
_RULE_START = rf"{_GROUP_OR_WORD_BOUNDARY}[\w-]++(?:{_DOT}[\w-]++)?\s*+="  # #Home.Tel.L0=
_STATEMENT_START = re.compile(
    rf"(?P<one_line>{_DIRECTIVE_START}|{_ALIAS_START})|{_NEVER_START}|{_RULE_START}", re.IGNORECASE
)
_TO_LINE_END = re.compile(r"[^\r\n]*+")
_TO_CLOSING_BRACE = re.compile(r"(?=\S)[^}]*+(?:\}\.?)?")

_ESCAPE = re.compile(r'\\(?:(?P<character>["\\])|u(?P<code_point>[0-9a-fA-F]{4}))')
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")


def comment_spans(text: str) -> list[Span]:
    """Return the span of each comment, in order."""
    return [Span(*match.span()) for match in _STRING_OR_COMMENT.finditer(text) if match["comment"]]


def is_unclosed_comment(comment: str) -> bool:
    """Return whether the comment opens with /* and lacks its */."""
    return comment.startswith("/*") and not comment[2:].endswith("*/")


def blank_comments(text: str) -> str:
    """Return the text with plain spaces in place of its comments. No position changes.

    The unusual spaces that pasted text brings, such as no-break spaces, become plain ones too.
    """

    def blank_comment(match: re.Match[str]) -> str:
        if match["comment"]:
            return re.sub(r"[^\r\n]", " ", match["comment"])
        return match[0]

    code = _STRING_OR_COMMENT.sub(blank_comment, text)
    return _STRING_OR_UNUSUAL_SPACE.sub(lambda match: match["string"] or " ", code)


def mask_literals(code: str) -> str:
    """Return the code with its strings and group lists masked. No position changes.

    Each keeps its first character and the rest become underscores, so that `"a=}"` is `"____`.
    Nothing inside one can then be mistaken for syntax.
    """

    def mask(match: re.Match[str]) -> str:
        literal = match[0]
        return literal[0].ljust(len(literal), "_")

    return _LITERAL.sub(mask, code)


def statement_spans(masked_code: str) -> Iterator[Span]:
    """Yield the span of each statement in code whose comments are blanked and literals masked.

    Stray text counts as a statement too, which then fails to parse.
    """
    section_start = 0
    is_one_line = False
    for match in _STATEMENT_START.finditer(masked_code):
        yield from _split_section(masked_code, section_start, match.start(), is_one_line)
        section_start = match.start()
        is_one_line = match["one_line"] is not None
    yield from _split_section(masked_code, section_start, len(masked_code), is_one_line)


def _split_section(masked_code: str, start: int, end: int, is_one_line: bool) -> Iterator[Span]:
    """Yield the spans that lie between one statement's start and the next one's.

    The statement ends with its line if `is_one_line`, and otherwise at its closing brace.
    Anything after that is stray text.
    """
    if is_one_line:
        line = _TO_LINE_END.match(masked_code, start, end)
        assert line  # The pattern matches even empty text.
        yield _without_trailing_space(line)
        start = line.end()
    for match in _TO_CLOSING_BRACE.finditer(masked_code, start, end):
        yield _without_trailing_space(match)


def _without_trailing_space(match: re.Match[str]) -> Span:
    return Span(match.start(), match.start() + len(match[0].rstrip()))


def unquote(written: str) -> str:
    """Return the value of a string token. Text that is not in quotes is returned as it is.

    A backslash that starts no known escape is kept, so a regular expression works whether or not
    its backslashes are doubled.
    """
    if not written.startswith('"'):
        return written

    def unescape(match: re.Match[str]) -> str:
        return match["character"] or chr(int(match["code_point"], 16))

    return _ESCAPE.sub(unescape, written[1:-1])


def quote(value: str) -> str:
    """Return the string token for a value. This is the inverse of `unquote`."""
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    escaped = _CONTROL_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)
    return f'"{escaped}"'
