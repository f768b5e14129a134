"""A Qt document as Python text. Python counts code points, and Qt counts UTF-16 units."""

from __future__ import annotations

from PySide6.QtGui import QTextCursor, QTextDocument

from samewise.rules.problems import Span


def text_of(document: QTextDocument) -> str:
    """`toPlainText` would change no-break spaces."""
    return document.toRawText().replace("\u2029", "\n")


def to_qt(text: str, position: int) -> int:
    return len(text[:position].encode("utf-16-le", "surrogatepass")) // 2


def from_qt(text: str, position: int) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * position].decode("utf-16-le", "surrogatepass"))


def cursor_over(document: QTextDocument, text: str, span: Span) -> QTextCursor:
    """`text` is that of the document."""
    cursor = QTextCursor(document)
    cursor.setPosition(to_qt(text, span.start))
    cursor.setPosition(to_qt(text, span.end), QTextCursor.MoveMode.KeepAnchor)
    return cursor


def rewrite(document: QTextDocument, new: str) -> None:
    """Replace only the stretch that differs, as one step of undo."""
    from rapidfuzz.distance import Postfix, Prefix

    old = text_of(document)
    if new == old:
        return
    start = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[start:], new[start:])
    cursor = cursor_over(document, old, Span(start, len(old) - tail))
    # Qt merges an insertion with the typing next to it, unless the document counts as unmodified in between.
    document.setModified(False)
    cursor.beginEditBlock()
    cursor.insertText(new[start : len(new) - tail])
    cursor.endEditBlock()
    document.setModified(False)
