"""The syntax highlighter colours the tokens of a code editor to suit the theme."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from samewise.gui.rules.editor.buffer import to_qt_position
from samewise.gui.widgets.theme import colours
from samewise.rules.editing.highlighting import Token, TokenKind

Tokeniser: TypeAlias = Callable[[str, bool], tuple[list[Token], bool]]
"""A tokeniser takes a line, and whether a comment is open at its start.

It returns the line's tokens, and whether a comment is open at its end.
"""

_MAX_COLOURED_LENGTH = 5000
_BOLD_KINDS = (TokenKind.RULE, TokenKind.OPERATOR)

# Qt keeps a number for each line, which carries state to the next line.
_OUTSIDE_COMMENT = 0
_INSIDE_COMMENT = 1


class SyntaxHighlighter(QSyntaxHighlighter):
    """This colours a document line by line. Only the start of a very long line is coloured."""

    def __init__(self, document: QTextDocument, tokeniser: Tokeniser) -> None:
        super().__init__(document)
        self._tokeniser = tokeniser
        self._formats = _token_formats()

    def follow_theme(self) -> None:
        """Colour the document again if the theme's colours have changed."""
        formats = _token_formats()
        if formats != self._formats:
            self._formats = formats
            self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        """Colour one line."""
        starts_in_comment = self.previousBlockState() == _INSIDE_COMMENT
        tokens, ends_in_comment = self._tokeniser(text[:_MAX_COLOURED_LENGTH], starts_in_comment)
        self.setCurrentBlockState(_INSIDE_COMMENT if ends_in_comment else _OUTSIDE_COMMENT)
        for token in tokens:
            start = to_qt_position(text, token.span.start)
            end = to_qt_position(text, token.span.end)
            self.setFormat(start, end - start, self._formats[token.kind])


def _token_formats() -> dict[TokenKind, QTextCharFormat]:
    theme = colours()
    green, teal, amber, pink, _ = theme.levels
    token_colours = {
        TokenKind.COMMENT: theme.muted,
        TokenKind.PUNCTUATION: theme.muted,
        TokenKind.RULE: theme.text,
        TokenKind.ELEMENT: theme.accent,
        TokenKind.MODIFIER: teal,
        TokenKind.FILTER: teal,
        TokenKind.COMPARATOR: teal,
        TokenKind.RESULT: green,
        TokenKind.NUMBER: green,
        TokenKind.LEVEL: amber,
        TokenKind.TEXT: theme.different,
        TokenKind.GROUP: theme.different,
        TokenKind.DIRECTIVE: pink,
        TokenKind.OPERATOR: pink,
    }
    formats = {}
    for kind, colour in token_colours.items():
        text_format = QTextCharFormat()
        text_format.setForeground(QColor(colour))
        text_format.setFontItalic(kind is TokenKind.COMMENT)
        text_format.setFontWeight(QFont.Weight.Bold if kind in _BOLD_KINDS else QFont.Weight.Normal)
        formats[kind] = text_format
    return formats
