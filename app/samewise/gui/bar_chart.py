"""A chart of horizontal bars, each of which can be chosen with the mouse or the keyboard."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from samewise.gui.theme import colours, tint
from samewise.gui.widgets import plain_tip


@dataclass(frozen=True)
class Bar:
    """A bar with a `level` takes that level's colour."""

    label: str
    count: int
    level: int | None = None


class BarChart(QWidget):
    """`clicked` gives a bar's place, on a click, Space or Enter. Its owner says which bar is chosen."""

    clicked = Signal(int)

    def __init__(self, name: str, *, clickable: bool = True) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.chosen: int | None = None
        self._clickable, self._cursor, self._keyboard_focus = clickable, 0, False
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        if clickable:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def set_bars(self, bars: Sequence[Bar], chosen: int | None = None) -> None:
        self.bars, self.chosen = bars, chosen
        self._cursor = min(self._cursor, max(len(bars) - 1, 0))
        self.setAccessibleDescription("; ".join(f"{bar.label}: {bar.count:,}" for bar in bars))
        self.updateGeometry()
        self.update()

    def bar_area(self, place: int) -> QRect:
        height = self.fontMetrics().height() + 5
        return QRect(0, place * height, self.width(), height)

    def sizeHint(self) -> QSize:
        return QSize(220, self.bar_area(len(self.bars)).top())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        metrics, theme = self.fontMetrics(), colours()
        most = max(bar.count for bar in self.bars) or 1
        label_width = min(max(metrics.horizontalAdvance(bar.label) for bar in self.bars) + 2, self.width() // 2)
        room = max(self.width() - label_width - metrics.horizontalAdvance(f"{most:,}") - 28, 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, bar in enumerate(self.bars):
                area, is_chosen = self.bar_area(place), place == self.chosen
                outlined = is_chosen or (self._keyboard_focus and place == self._cursor)
                painter.setPen(QColor(theme.accent) if outlined else tint(theme.accent, 0))
                painter.setBrush(tint(theme.accent_soft, is_chosen))
                painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
                colour = theme.primary if bar.level is None else theme.levels[bar.level]
                length = max(room * bar.count / most, 2) if bar.count else 0
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tint(colour, 0.85 if self.chosen is None or is_chosen else 0.3))
                painter.drawRoundedRect(QRectF(label_width + 14, area.top() + 5, length, area.height() - 10), 2, 2)
                text_area = area.adjusted(6, 0, -6, 0)
                label = metrics.elidedText(" ".join(bar.label.split()), Qt.TextElideMode.ElideRight, label_width)
                painter.setPen(QColor(theme.text))
                painter.drawText(text_area, Qt.AlignmentFlag.AlignVCenter, label)
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    text_area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{bar.count:,}"
                )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            pointed_at = [bar for place, bar in enumerate(self.bars) if self.bar_area(place).contains(event.pos())]
            self.setToolTip("".join(plain_tip(f"{bar.label}: {bar.count:,}") for bar in pointed_at))
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = int(event.position().y()) // self.bar_area(0).height()
        if self._clickable and 0 <= place < len(self.bars):
            self._cursor, self._keyboard_focus = place, False
            self.clicked.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.bars and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._cursor = (self._cursor + (1 if event.key() == Qt.Key.Key_Down else -1)) % len(self.bars)
            self._keyboard_focus = True
            self.update()
        elif self.bars and event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clicked.emit(self._cursor)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._keyboard_focus = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keyboard_focus = False
        self.update()
