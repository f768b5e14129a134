"""A histogram of scores that is also the slider for the threshold."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QSlider

from samewise.gui.theme import colours, tint

_SIDE, _KNOB = 14, 7
# Bars are as high as the cube root of their count, or the pairs that score 100 would flatten all the rest.
_POWER = 1 / 3


class ThresholdSlider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._counts: Sequence[int] = [0] * 101
        self.setAccessibleName("Threshold slider")
        self.setToolTip("How many pairs have each score. Tall bars are shortened, so that the low ones show.")
        self.setRange(1, 100)
        self.setPageStep(5)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_counts(self, counts: Sequence[int], lowest: int) -> None:
        """`counts[s]` pairs have the score `s`."""
        self._counts = counts
        self.setMinimum(lowest)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(400, 110 + 2 * self.fontMetrics().height())

    def x_of(self, score: float) -> float:
        """Of the left edge of the score's bar."""
        return _SIDE + (score - self.minimum()) * (self.width() - 2 * _SIDE) / (101 - self.minimum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            step = self.x_of(1) - self.x_of(0)
            self.setValue(round((event.position().x() - self.x_of(0)) / step))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = colours(), self.fontMetrics().height()
        top, base = line + 6, self.height() - line - _KNOB - 4
        tallest, at = max(*self._counts, 1) ** _POWER, self.x_of(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(at, 0, self.x_of(101) - at, base), tint(theme.accent_soft, 0.55))
            for score in range(self.minimum(), 101):
                left, right = self.x_of(score), self.x_of(score + 1)
                height = (base - top) * self._counts[score] ** _POWER / tallest
                colour = theme.primary if score >= self.value() else theme.faint
                painter.fillRect(QRectF(left + 0.5, base - height, right - left - 1, height), QColor(colour))
                if score % 10 == 0:
                    painter.setPen(QColor(theme.muted))
                    area = QRectF(left - 30, base + _KNOB + 2, 60, line)
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(score))
            painter.fillRect(QRectF(_SIDE, base, self.width() - 2 * _SIDE, 1), QColor(theme.outline))
            for text, start, end, side in (
                ("Kept apart", 0, at - 8, Qt.AlignmentFlag.AlignRight),
                ("Matched", at + 8, self.width(), Qt.AlignmentFlag.AlignLeft),
            ):
                if self.fontMetrics().horizontalAdvance(text) <= end - start:
                    painter.drawText(QRectF(start, 2, end - start, line), side, text)
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.drawLine(QPointF(at, 0), QPointF(at, base))
            painter.setBrush(QColor(theme.accent if self.hasFocus() else theme.surface))
            painter.drawEllipse(QPointF(at, base), _KNOB, _KNOB)
