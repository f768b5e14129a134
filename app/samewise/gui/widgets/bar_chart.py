"""A chart of horizontal bars, each of which can be chosen with the mouse or the keyboard."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from samewise.gui.widgets.basic import plain_tip
from samewise.gui.widgets.theme import colours, tint

# These sizes are in pixels.
_PREFERRED_WIDTH = 220
_TEXT_MARGIN = 6
_BAR_SIDE_MARGIN = 14
_BAR_TOP_MARGIN = 5
_SHORTEST_BAR = 2

_BAR_OPACITY = 0.85
_DIMMED_BAR_OPACITY = 0.3
_CLICK_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_TAB_REASONS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


@dataclass(frozen=True)
class Bar:
    """A bar shows one labelled count. If it has a match `level`, it takes that level's colour."""

    label: str
    count: int
    level: int | None = None

    @property
    def description(self) -> str:
        """Return the label and the count as one piece of text."""
        return f"{self.label}: {self.count:,}"


class BarChart(QWidget):
    """This chart has a row for each bar, with the label on the left and the count on the right.

    A click, Space or Enter emits `clicked` with the bar's index. That does not choose the bar:
    the chart's owner does so, with `set_bars`.
    """

    clicked = Signal(int)

    def __init__(self, name: str, *, clickable: bool = True) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.chosen: int | None = None
        self._clickable = clickable
        # The cursor is the bar that the arrow keys have reached.
        self._cursor_index = 0
        self._cursor_visible = False

        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        if clickable:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def set_bars(self, bars: Sequence[Bar], chosen: int | None = None) -> None:
        """Show these bars, and highlight the one whose index is `chosen`."""
        self.bars = bars
        self.chosen = chosen
        last_index = max(len(bars) - 1, 0)
        self._cursor_index = min(self._cursor_index, last_index)

        self.setAccessibleDescription("; ".join(bar.description for bar in bars))
        self.updateGeometry()
        self.update()

    def bar_area(self, index: int) -> QRect:
        """Return the rectangle of a bar's whole row."""
        height = self._row_height()
        return QRect(0, index * height, self.width(), height)

    def _row_height(self) -> int:
        return self.fontMetrics().height() + 5

    def sizeHint(self) -> QSize:
        """Ask for enough height to show every bar."""
        return QSize(_PREFERRED_WIDTH, len(self.bars) * self._row_height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the rows, scaled so that the largest bar fills the space between the texts."""
        if not self.bars:
            return
        metrics = self.fontMetrics()
        largest_count = max(bar.count for bar in self.bars) or 1
        widest_label = max(metrics.horizontalAdvance(bar.label) for bar in self.bars)
        label_width = min(widest_label + 2, self.width() // 2)
        count_width = metrics.horizontalAdvance(f"{largest_count:,}")
        full_length = max(self.width() - label_width - count_width - 2 * _BAR_SIDE_MARGIN, 1)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, bar in enumerate(self.bars):
                self._paint_highlight(painter, index)
                if bar.count:
                    length = max(full_length * bar.count / largest_count, _SHORTEST_BAR)
                    self._paint_bar(painter, index, label_width + _BAR_SIDE_MARGIN, length)
                self._paint_texts(painter, index, label_width)

    def _paint_highlight(self, painter: QPainter, index: int) -> None:
        """Outline a row if it is chosen or has the cursor, and also fill it if it is chosen."""
        is_chosen = index == self.chosen
        has_cursor = self._cursor_visible and index == self._cursor_index
        if not is_chosen and not has_cursor:
            return

        painter.setPen(QColor(colours().accent))
        if is_chosen:
            painter.setBrush(QColor(colours().accent_soft))
        else:
            painter.setBrush(Qt.BrushStyle.NoBrush)
        # A thin line is sharp only if it runs through the middles of the pixels.
        outline = QRectF(self.bar_area(index)).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.drawRoundedRect(outline, 4, 4)

    def _paint_bar(self, painter: QPainter, index: int, left: int, length: float) -> None:
        level = self.bars[index].level
        colour = colours().primary if level is None else colours().levels[level]
        another_is_chosen = self.chosen is not None and self.chosen != index
        opacity = _DIMMED_BAR_OPACITY if another_is_chosen else _BAR_OPACITY

        area = self.bar_area(index)
        height = area.height() - 2 * _BAR_TOP_MARGIN
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colour, opacity))
        painter.drawRoundedRect(QRectF(left, area.top() + _BAR_TOP_MARGIN, length, height), 2, 2)

    def _paint_texts(self, painter: QPainter, index: int, label_width: int) -> None:
        bar = self.bars[index]
        area = self.bar_area(index).adjusted(_TEXT_MARGIN, 0, -_TEXT_MARGIN, 0)

        label = " ".join(bar.label.split())
        label = self.fontMetrics().elidedText(label, Qt.TextElideMode.ElideRight, label_width)
        painter.setPen(QColor(colours().text))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, label)

        on_the_right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        painter.setPen(QColor(colours().muted))
        painter.drawText(area, on_the_right, f"{bar.count:,}")

    def event(self, event: QEvent) -> bool:
        """Set the tooltip for the bar under the pointer, just before Qt shows it."""
        if isinstance(event, QHelpEvent):
            self.setToolTip(self._tooltip_at(event.pos()))
        return super().event(event)

    def _tooltip_at(self, point: QPoint) -> str:
        for index, bar in enumerate(self.bars):
            if self.bar_area(index).contains(point):
                return plain_tip(bar.description)
        return ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Emit `clicked` for the bar under the pointer."""
        index = int(event.position().y()) // self._row_height()
        if self._clickable and 0 <= index < len(self.bars):
            self._cursor_index = index
            self._cursor_visible = False
            self.clicked.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Move the cursor with Up and Down, and click its bar with Space or Enter."""
        if not self.bars:
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Up:
            self._move_cursor(-1)
        elif event.key() == Qt.Key.Key_Down:
            self._move_cursor(1)
        elif event.key() in _CLICK_KEYS:
            self.clicked.emit(self._cursor_index)
        else:
            super().keyPressEvent(event)

    def _move_cursor(self, step: int) -> None:
        self._cursor_index = (self._cursor_index + step) % len(self.bars)
        self._cursor_visible = True
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Show the cursor if the user came here with the Tab key."""
        self._cursor_visible = event.reason() in _TAB_REASONS
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Hide the cursor."""
        self._cursor_visible = False
        self.update()
