"""A histogram of scores that is also the slider for the threshold."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QSlider

from samewise.gui.widgets.theme import colours, tint

HIGHEST_SCORE = 100
_SCORES_BETWEEN_LABELS = 10
# A bar's height is the cube root of its count, or the pairs that score 100 would dwarf the rest.
_HEIGHT_POWER = 1 / 3

# These are in pixels.
_SIDE_MARGIN = 14
_KNOB_RADIUS = 7
_LABEL_WIDTH = 60
_CAPTION_GAP = 8


class ThresholdSlider(QSlider):
    """This slider draws a bar for each score, and the threshold as a line across the bars."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._counts: Sequence[int] = [0] * (HIGHEST_SCORE + 1)
        self.setAccessibleName("Threshold slider")
        self.setToolTip(
            "How many pairs have each score. Tall bars are shortened, so that the low ones show."
        )
        self.setRange(1, HIGHEST_SCORE)
        self.setPageStep(5)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_counts(self, counts: Sequence[int], lowest: int) -> None:
        """Show how many pairs have each score from `lowest` up. `counts` is indexed by score."""
        self._counts = counts
        self.setMinimum(lowest)
        self.update()

    def sizeHint(self) -> QSize:
        """Ask for room for the bars, with a line of text above and below them."""
        return QSize(400, 110 + 2 * self.fontMetrics().height())

    def x_of(self, score: float) -> float:
        """Return the x coordinate of the left edge of a score's bar."""
        plot_width = self.width() - 2 * _SIDE_MARGIN
        bar_count = HIGHEST_SCORE + 1 - self.minimum()
        return _SIDE_MARGIN + (score - self.minimum()) * plot_width / bar_count

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Move the threshold straight to a click, where a plain slider would move one page."""
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Keep the threshold under the pointer while the left button is down."""
        if event.buttons() & Qt.MouseButton.LeftButton:
            bar_width = self.x_of(1) - self.x_of(0)
            self.setValue(round((event.position().x() - self.x_of(0)) / bar_width))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the histogram in place of the usual groove and handle."""
        baseline = self.height() - self.fontMetrics().height() - _KNOB_RADIUS - 4
        threshold_x = self.x_of(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._shade_matches(painter, threshold_x, baseline)
            self._draw_bars(painter, baseline)
            self._draw_axis(painter, baseline)
            self._draw_captions(painter, threshold_x)
            self._draw_handle(painter, threshold_x, baseline)

    def _shade_matches(self, painter: QPainter, threshold_x: float, baseline: int) -> None:
        width = self.x_of(HIGHEST_SCORE + 1) - threshold_x
        painter.fillRect(QRectF(threshold_x, 0, width, baseline), tint(colours().accent_soft, 0.55))

    def _draw_bars(self, painter: QPainter, baseline: int) -> None:
        theme = colours()
        top = self.fontMetrics().height() + 6
        tallest = max(*self._counts, 1) ** _HEIGHT_POWER
        for score in range(self.minimum(), HIGHEST_SCORE + 1):
            # Half a pixel is left clear on each side of a bar.
            left = self.x_of(score) + 0.5
            right = self.x_of(score + 1) - 0.5
            height = (baseline - top) * self._counts[score] ** _HEIGHT_POWER / tallest
            colour = theme.primary if score >= self.value() else theme.faint
            painter.fillRect(QRectF(left, baseline - height, right - left, height), QColor(colour))

    def _draw_axis(self, painter: QPainter, baseline: int) -> None:
        theme = colours()
        axis = QRectF(_SIDE_MARGIN, baseline, self.width() - 2 * _SIDE_MARGIN, 1)
        painter.fillRect(axis, QColor(theme.outline))

        painter.setPen(QColor(theme.muted))
        label_top = baseline + _KNOB_RADIUS + 2
        for score in range(self.minimum(), HIGHEST_SCORE + 1):
            if score % _SCORES_BETWEEN_LABELS == 0:
                label_left = self.x_of(score) - _LABEL_WIDTH / 2
                area = QRectF(label_left, label_top, _LABEL_WIDTH, self.fontMetrics().height())
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(score))

    def _draw_captions(self, painter: QPainter, threshold_x: float) -> None:
        """Name the two sides of the threshold, each only if there is room for its name."""
        metrics = self.fontMetrics()

        def draw(text: str, left: float, right: float, alignment: Qt.AlignmentFlag) -> None:
            if metrics.horizontalAdvance(text) <= right - left:
                painter.drawText(QRectF(left, 2, right - left, metrics.height()), alignment, text)

        painter.setPen(QColor(colours().muted))
        draw("Kept apart", 0, threshold_x - _CAPTION_GAP, Qt.AlignmentFlag.AlignRight)
        draw("Matched", threshold_x + _CAPTION_GAP, self.width(), Qt.AlignmentFlag.AlignLeft)

    def _draw_handle(self, painter: QPainter, threshold_x: float, baseline: int) -> None:
        theme = colours()
        painter.setPen(QPen(QColor(theme.accent), 2))
        painter.drawLine(QPointF(threshold_x, 0), QPointF(threshold_x, baseline))
        painter.setBrush(QColor(theme.accent if self.hasFocus() else theme.surface))
        painter.drawEllipse(QPointF(threshold_x, baseline), _KNOB_RADIUS, _KNOB_RADIUS)
