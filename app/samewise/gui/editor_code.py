"""A plain code editor: line numbers, colours, underlined problems and indenting. It knows no language."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from samewise.gui.editor_buffer import cursor_over, from_qt, text_of, to_qt
from samewise.gui.theme import DARK, colours, tint
from samewise.gui.widgets import plain_tip
from samewise.rules.highlighting import Kind, Token
from samewise.rules.problems import Problem, Span

Tokeniser: TypeAlias = Callable[[str, bool], tuple[list[Token], bool]]
"""From a line, and whether a comment is open before it, to its tokens and whether one is open after it."""

_LONGEST_COLOURED_LINE = 5000
_MARKER_WIDTH = 14


class CodeEditor(QPlainTextEdit):
    """Positions and spans count code points. `edit_refused` is sent for a key that would change read-only text."""

    edit_refused = Signal()

    def __init__(self, name: str, tokeniser: Tokeniser, document: QTextDocument | None = None) -> None:
        super().__init__()
        self._gutter = _Gutter(self)
        self._marks: list[tuple[QTextCursor, Problem, bool]] = []
        self._found: list[QTextCursor] = []
        if document:
            self.setDocument(document)
        self._highlighter = _Highlighter(self.document(), tokeniser)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setAccessibleName(name)
        self.setStyleSheet("QPlainTextEdit { selection-background-color: rgba(70, 125, 240, 95); }")
        self.setTabChangesFocus(True)
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(self._repaint_gutter)
        self.cursorPositionChanged.connect(self._decorate)
        self._fit_gutter()

    def text(self) -> str:
        return text_of(self.document())

    def lock(self, read_only: bool) -> None:
        """As `setReadOnly`, but the cursor still moves."""
        self.setReadOnly(read_only)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)

    def position(self) -> int:
        return from_qt(self.text(), self.textCursor().position())

    def selection(self) -> Span:
        text, cursor = self.text(), self.textCursor()
        return Span(from_qt(text, cursor.selectionStart()), from_qt(text, cursor.selectionEnd()))

    def select(self, span: Span) -> None:
        cursor = cursor_over(self.document(), self.text(), span)
        in_sight = self.viewport().rect().contains(self.cursorRect(cursor))
        self.setTextCursor(cursor)
        if not in_sight:
            self.centerCursor()

    def position_under(self, point: QPoint) -> int:
        """The character under a point of the viewport."""
        cursor = self.cursorForPosition(point)
        is_before = point.x() < self.cursorRect(cursor).x() and not cursor.atBlockStart()
        return from_qt(self.text(), cursor.position()) - is_before

    def underline(self, errors: Sequence[Problem], warnings: Sequence[Problem] = ()) -> None:
        text = self.text()
        self._marks = [
            (cursor_over(self.document(), text, problem.span), problem, is_error)
            for problems, is_error in ((warnings, False), (errors, True))
            for problem in problems
        ]
        self._decorate()

    def show_found(self, spans: Sequence[Span]) -> None:
        text = self.text()
        self._found = [cursor_over(self.document(), text, span) for span in spans]
        self._decorate()

    def tip_at(self, position: int) -> str:
        """As HTML."""
        here = to_qt(self.text(), position)
        marks = (problem for at, problem, _ in self._marks if at.selectionStart() <= here < at.selectionEnd())
        return "".join(plain_tip(problem.message) for problem in marks)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), self.tip_at(self.position_under(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_return = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.isReadOnly() and (is_return or _would_edit(event)):
            self.edit_refused.emit()
        elif is_return:
            cursor = self.textCursor()
            line = cursor.block().text()
            before = line[: from_qt(line, cursor.positionInBlock())]
            cursor.insertText("\n" + re.split(r"[^ \t]", before)[0] + "    " * before.endswith(("{", "(", "[")))
            self.setTextCursor(cursor)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_highlighter"):
            self._highlighter.follow_theme()
            self._decorate()

    def paint_gutter(self, painter: QPainter) -> None:
        theme, height = colours(), self.fontMetrics().height()
        marked = {self.document().findBlock(at.selectionStart()).blockNumber(): error for at, _, error in self._marks}
        block = self.firstVisibleBlock()
        painter.setFont(self.font())
        while block.isValid():
            top = round(self.blockBoundingGeometry(block).translated(self.contentOffset()).top())
            if top > self.height():
                break
            number, area = block.blockNumber(), QRect(0, top, self._gutter.width() - 4, height)
            painter.setPen(QColor(theme.text if number == self.textCursor().blockNumber() else theme.faint))
            if number in marked:
                painter.setPen(QColor(theme.error if marked[number] else theme.warning))
                painter.drawText(area.adjusted(4, 0, 0, 0), "●" if marked[number] else "▲")
            painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(number + 1))
            block = block.next()

    def _repaint_gutter(self) -> None:
        self._gutter.update()

    def _fit_gutter(self) -> None:
        width = _MARKER_WIDTH + 4 + self.fontMetrics().horizontalAdvance(f"{self.blockCount():2}")
        self.setViewportMargins(width, 0, 0, 0)
        inside = self.contentsRect()
        self._gutter.setGeometry(inside.left(), inside.top(), width, inside.height())

    def _decorate(self) -> None:
        theme, line, found = colours(), QTextCharFormat(), QTextCharFormat()
        line.setBackground(tint(theme.faint, 0.1))
        line.setProperty(QTextFormat.Property.FullWidthSelection, True)
        found.setBackground(tint(DARK.warning, 0.3))
        caret = self.textCursor()
        caret.clearSelection()
        looks = [(caret, line), *((cursor, found) for cursor in self._found)]
        for cursor, _, is_error in self._marks:
            colour, look = theme.error if is_error else theme.warning, QTextCharFormat()
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(QColor(colour))
            look.setBackground(tint(colour, 0.12))
            looks.append((cursor, look))
        self.setExtraSelections([_selection(*each) for each in looks])
        self._gutter.update()


def _selection(cursor: QTextCursor, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, look  # type: ignore[attr-defined]
    return selection


def _would_edit(event: QKeyEvent) -> bool:
    if event.matches(QKeySequence.StandardKey.Paste) or event.matches(QKeySequence.StandardKey.Cut):
        return True
    is_command = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    is_typed = bool(event.text()) and event.text().isprintable() and not is_command
    return is_typed or event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)


class _Gutter(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        if isinstance(editor := self.parent(), CodeEditor):
            with QPainter(self) as painter:
                editor.paint_gutter(painter)


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, tokeniser: Tokeniser) -> None:
        super().__init__(document)
        self._tokeniser = tokeniser
        self._looks = _looks()

    def follow_theme(self) -> None:
        if (looks := _looks()) != self._looks:
            self._looks = looks
            self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        tokens, in_comment = self._tokeniser(text[:_LONGEST_COLOURED_LINE], self.previousBlockState() == 1)
        self.setCurrentBlockState(int(in_comment))
        for span, kind in tokens:
            start = to_qt(text, span.start)
            self.setFormat(start, to_qt(text, span.end) - start, self._looks[kind])


def _looks() -> dict[Kind, QTextCharFormat]:
    theme = colours()
    green, teal, amber, pink, _ = theme.levels
    looks = {}
    for colour, *kinds in (
        (theme.muted, Kind.COMMENT, Kind.PUNCTUATION),
        (theme.text, Kind.RULE),
        (theme.accent, Kind.ELEMENT),
        (teal, Kind.MODIFIER, Kind.FILTER, Kind.COMPARATOR),
        (green, Kind.RESULT, Kind.NUMBER),
        (amber, Kind.LEVEL),
        (theme.different, Kind.TEXT, Kind.GROUP),
        (pink, Kind.DIRECTIVE, Kind.OPERATOR),
    ):
        for kind in kinds:
            looks[Kind(kind)] = look = QTextCharFormat()
            look.setForeground(QColor(colour))
            look.setFontItalic(kind is Kind.COMMENT)
            look.setFontWeight(QFont.Weight.Bold if kind in (Kind.RULE, Kind.OPERATOR) else QFont.Weight.Normal)
    return looks
