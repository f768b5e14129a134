"""Functions that let Python read and change the text of a Qt document.

Python's positions count code points, but Qt's count UTF-16 units, of which an emoji takes two.
"""

from __future__ import annotations

from PySide6.QtGui import QTextCursor, QTextDocument

from samewise.rules.language.diagnostics import Span

_BYTES_PER_UNIT = 2


def document_text(document: QTextDocument) -> str:
    """Return the exact text. Qt's `toPlainText` would turn no-break spaces into plain ones."""
    return document.toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")


def to_qt_position(text: str, position: int) -> int:
    """Convert a position in the text from code points to UTF-16 units."""
    return len(text[:position].encode("utf-16-le", "surrogatepass")) // _BYTES_PER_UNIT


def from_qt_position(text: str, position: int) -> int:
    """Convert a position in the text from UTF-16 units to code points."""
    bytes_before = text.encode("utf-16-le", "surrogatepass")[: position * _BYTES_PER_UNIT]
    return len(bytes_before.decode("utf-16-le", "surrogatepass"))


def cursor_for_span(document: QTextDocument, text: str, span: Span) -> QTextCursor:
    """Return a cursor that selects a span. `text` must be the text of the document."""
    cursor = QTextCursor(document)
    cursor.setPosition(to_qt_position(text, span.start))
    cursor.setPosition(to_qt_position(text, span.end), QTextCursor.MoveMode.KeepAnchor)
    return cursor


def rewrite(document: QTextDocument, new_text: str) -> None:
    """Give the document new text as one step of undo, replacing only the span that differs."""
    from rapidfuzz.distance import Postfix, Prefix

    old_text = document_text(document)
    if new_text == old_text:
        return
    prefix_length = Prefix.similarity(old_text, new_text)
    suffix_length = Postfix.similarity(old_text[prefix_length:], new_text[prefix_length:])
    old_span = Span(prefix_length, len(old_text) - suffix_length)
    new_span = Span(prefix_length, len(new_text) - suffix_length)

    # Qt merges an insertion into one step of undo with the typing next to it, unless the document
    # counts as unmodified in between.
    cursor = cursor_for_span(document, old_text, old_span)
    document.setModified(False)
    cursor.beginEditBlock()
    cursor.insertText(new_span.of(new_text))
    cursor.endEditBlock()
    document.setModified(False)
