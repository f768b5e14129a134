"""The code editor has line numbers, colours, underlined diagnostics and automatic indenting.

It knows no language, so it serves both rule text and key files.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from samewise.gui.rules.editor.buffer import (
    cursor_for_span,
    document_text,
    from_qt_position,
    to_qt_position,
)
from samewise.gui.rules.editor.highlighter import SyntaxHighlighter, Tokeniser
from samewise.gui.widgets.basic import plain_tip
from samewise.gui.widgets.theme import DARK, colours, tint
from samewise.rules.language.diagnostics import Diagnostic, Span

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)

_INDENT = "    "
_MARKER_WIDTH = 14
_GUTTER_PADDING = 4
# The selection is translucent, so that the colours of the tokens show through it.
_STYLE = "QPlainTextEdit { selection-background-color: rgba(70, 125, 240, 95); }"


class _Underline(NamedTuple):
    """The cursor selects the diagnostic's span, and follows it as the text is edited."""

    cursor: QTextCursor
    diagnostic: Diagnostic
    is_error: bool

    @property
    def colour(self) -> str:
        theme = colours()
        return theme.error if self.is_error else theme.warning


class CodeEditor(QPlainTextEdit):
    """The positions and spans of this text editor count code points, as Python's do.

    It emits `edit_refused` for a key press that would have changed read-only text.
    """

    edit_refused = Signal()

    def __init__(
        self, name: str, tokeniser: Tokeniser, document: QTextDocument | None = None
    ) -> None:
        super().__init__()
        self._gutter = _Gutter(self)
        self._underlines: list[_Underline] = []
        self._search_matches: list[QTextCursor] = []
        if document:
            self.setDocument(document)
        self._highlighter = SyntaxHighlighter(self.document(), tokeniser)

        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setAccessibleName(name)
        self.setStyleSheet(_STYLE)
        self.setTabChangesFocus(True)
        self.setTabStopDistance(len(_INDENT) * self.fontMetrics().horizontalAdvance(" "))

        self.blockCountChanged.connect(self._resize_gutter)
        self.updateRequest.connect(self._repaint_gutter)
        self.cursorPositionChanged.connect(self._update_decorations)
        self._resize_gutter()

    def text(self) -> str:
        """Return the exact text, with line feeds between its lines."""
        return document_text(self.document())

    def lock(self, read_only: bool) -> None:
        """Make the text read-only or editable. Unlike `setReadOnly`, this keeps the cursor."""
        self.setReadOnly(read_only)
        keyboard_cursor = Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.setTextInteractionFlags(self.textInteractionFlags() | keyboard_cursor)

    def position(self) -> int:
        """Return the position of the cursor."""
        return from_qt_position(self.text(), self.textCursor().position())

    def selection(self) -> Span:
        """Return the selected span, which is empty at the cursor if nothing is selected."""
        text = self.text()
        cursor = self.textCursor()
        start = from_qt_position(text, cursor.selectionStart())
        end = from_qt_position(text, cursor.selectionEnd())
        return Span(start, end)

    def select(self, span: Span) -> None:
        """Select a span, and scroll it to the middle if it was out of sight."""
        cursor = cursor_for_span(self.document(), self.text(), span)
        is_visible = self.viewport().rect().contains(self.cursorRect(cursor))
        self.setTextCursor(cursor)
        if not is_visible:
            self.centerCursor()

    def move_cursor_to(self, position: int) -> None:
        """Put the cursor at a position, with nothing selected."""
        self.select(Span(position, position))

    def underline(self, errors: Sequence[Diagnostic], warnings: Sequence[Diagnostic] = ()) -> None:
        """Underline these diagnostics, in place of any earlier ones."""
        text = self.text()
        self._underlines = []
        # Errors come last, so that they are drawn over the warnings.
        for diagnostics, is_error in ((warnings, False), (errors, True)):
            for diagnostic in diagnostics:
                cursor = cursor_for_span(self.document(), text, diagnostic.span)
                self._underlines.append(_Underline(cursor, diagnostic, is_error))
        self._update_decorations()

    def highlight_matches(self, spans: Sequence[Span]) -> None:
        """Highlight the matches of a search, in place of any earlier ones."""
        text = self.text()
        self._search_matches = [cursor_for_span(self.document(), text, span) for span in spans]
        self._update_decorations()

    def tooltip_at(self, position: int) -> str:
        """Return the messages of the diagnostics that cover a position, as HTML."""
        qt_position = to_qt_position(self.text(), position)
        messages = [
            plain_tip(underline.diagnostic.message)
            for underline in self._underlines
            if underline.cursor.selectionStart() <= qt_position < underline.cursor.selectionEnd()
        ]
        return "".join(messages)

    def viewportEvent(self, event: QEvent) -> bool:
        """Show the tooltip of the character under the pointer."""
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tooltip = self.tooltip_at(self._position_under(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip, self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Indent each new line, and report an attempt to change read-only text."""
        if self.isReadOnly() and _would_edit(event):
            self.edit_refused.emit()
        elif event.key() in ENTER_KEYS:
            self._start_new_line()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the gutter as tall as the editor."""
        super().resizeEvent(event)
        self._resize_gutter()

    def changeEvent(self, event: QEvent) -> None:
        """Take on the colours of a new theme."""
        super().changeEvent(event)
        # Qt can send this event before the constructor has made the highlighter.
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_highlighter"):
            self._highlighter.follow_theme()
            self._update_decorations()

    def paint_gutter(self, painter: QPainter) -> None:
        """Paint the number of each visible line, and a marker if it has a diagnostic."""
        theme = colours()
        current_line = self.textCursor().blockNumber()
        underlines_by_line = {
            self.document().findBlock(underline.cursor.selectionStart()).blockNumber(): underline
            for underline in self._underlines
        }
        width = self._gutter.width() - _GUTTER_PADDING
        height = self.fontMetrics().height()
        painter.setFont(self.font())

        block = self.firstVisibleBlock()
        while block.isValid():
            top = round(self.blockBoundingGeometry(block).translated(self.contentOffset()).top())
            if top > self.height():
                break
            line = block.blockNumber()
            area = QRect(0, top, width, height)
            underline = underlines_by_line.get(line)
            if underline:
                painter.setPen(QColor(underline.colour))
                marker = "●" if underline.is_error else "▲"
                painter.drawText(area.adjusted(_GUTTER_PADDING, 0, 0, 0), marker)
            else:
                painter.setPen(QColor(theme.text if line == current_line else theme.faint))
            painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(line + 1))
            block = block.next()

    def _position_under(self, point: QPoint) -> int:
        """Return the position of the character under a point of the viewport."""
        cursor = self.cursorForPosition(point)
        position = from_qt_position(self.text(), cursor.position())
        # Qt gives the nearest gap between characters, which can be the gap after this character.
        if point.x() < self.cursorRect(cursor).x() and not cursor.atBlockStart():
            return position - 1
        return position

    def _start_new_line(self) -> None:
        """Start a line with the indent of this one, and one step more after an opening bracket."""
        cursor = self.textCursor()
        line = cursor.block().text()
        before_cursor = line[: from_qt_position(line, cursor.positionInBlock())]
        indent = before_cursor.removesuffix(before_cursor.lstrip(" \t"))
        if before_cursor.endswith(("{", "(", "[")):
            indent += _INDENT
        cursor.insertText("\n" + indent)
        self.setTextCursor(cursor)

    def _repaint_gutter(self) -> None:
        self._gutter.update()

    def _resize_gutter(self) -> None:
        widest_number = str(self.blockCount()).rjust(2)
        width = (
            _MARKER_WIDTH + _GUTTER_PADDING + self.fontMetrics().horizontalAdvance(widest_number)
        )
        self.setViewportMargins(width, 0, 0, 0)
        contents = self.contentsRect()
        self._gutter.setGeometry(contents.left(), contents.top(), width, contents.height())

    def _update_decorations(self) -> None:
        """Show the current line, the matches of a search and the underlines."""
        line_format = QTextCharFormat()
        line_format.setBackground(tint(colours().faint, 0.1))
        line_format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        line_cursor = self.textCursor()
        line_cursor.clearSelection()
        decorations = [_decoration(line_cursor, line_format)]

        match_format = QTextCharFormat()
        match_format.setBackground(tint(DARK.warning, 0.3))
        decorations += [_decoration(cursor, match_format) for cursor in self._search_matches]

        for underline in self._underlines:
            decorations.append(_decoration(underline.cursor, _wavy_underline(underline.colour)))
        self.setExtraSelections(decorations)
        self._gutter.update()


class _Gutter(QWidget):
    """Shows the line numbers. The editor paints it, as it knows where the lines are."""

    def paintEvent(self, event: QPaintEvent) -> None:
        editor = self.parent()
        if isinstance(editor, CodeEditor):
            with QPainter(self) as painter:
                editor.paint_gutter(painter)


def _decoration(cursor: QTextCursor, text_format: QTextCharFormat) -> QTextEdit.ExtraSelection:
    decoration = QTextEdit.ExtraSelection()
    decoration.cursor = cursor  # type: ignore[attr-defined]
    decoration.format = text_format  # type: ignore[attr-defined]
    return decoration


def _wavy_underline(colour: str) -> QTextCharFormat:
    text_format = QTextCharFormat()
    text_format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
    text_format.setUnderlineColor(QColor(colour))
    text_format.setBackground(tint(colour, 0.12))
    return text_format


def _would_edit(event: QKeyEvent) -> bool:
    """Return whether a key press would change text that is editable."""
    if event.key() in (*ENTER_KEYS, Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
        return True
    if event.matches(QKeySequence.StandardKey.Paste) or event.matches(QKeySequence.StandardKey.Cut):
        return True
    is_shortcut = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    return bool(event.text()) and event.text().isprintable() and not is_shortcut
