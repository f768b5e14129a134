"""A chart of what each field says about one pair, under any scored approach."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from samewise.gui.widgets.basic import Label, column, plain_tip
from samewise.gui.widgets.theme import colours, tint
from samewise.matching.evidence import Bar, Chart

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared
    from samewise.matching.settings import Settings

# These are in pixels.
_USUAL_WIDTH = 260
_BAR_HEIGHT = 6
_BAR_RADIUS = 2
_GAP_ABOVE_BAR = 2
_GAP_BELOW_BAR = 6
_GAP_AFTER_TEXT = 8
_GAP_BEFORE_FIGURE = 10


class EvidenceChart(QWidget):
    """Shows the chart that a judge gives for a pair. It is blank if the judge gives no scores."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict = Label(wrap=True)
        self.key = Label(role="muted", wrap=True)
        self.bars = EvidenceBars()
        self.setLayout(column(self.verdict, self.bars, self.key, gap=6))
        self.clear()

    def clear(self) -> None:
        """Show nothing."""
        self._show(Chart())

    def show_pair(
        self, prepared: Prepared, settings: Settings, left_row: int, right_row: int
    ) -> None:
        """Show what fitted settings make of two rows of the prepared records."""
        evidence = settings.evidence(prepared, left_row, right_row)
        if evidence:
            self._show(evidence.chart())
        else:
            self.clear()

    def _show(self, chart: Chart) -> None:
        self.bars.set_lines(chart.bars, chart.two_sided)
        for label, text in ((self.verdict, chart.verdict), (self.key, chart.legend)):
            label.setText(text)
            label.setVisible(bool(text))


class EvidenceBars(QWidget):
    """Draws each bar under its line of text, so that the chart suits a narrow panel."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Bar] = []
        self._two_sided = False
        self.setAccessibleName("Evidence of each field")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_lines(self, lines: Sequence[Bar], two_sided: bool) -> None:
        """Show these bars, from the middle if they are two-sided and otherwise from the left."""
        self.lines = list(lines)
        self._two_sided = two_sided
        description = "\n".join(_describe(line) for line in lines)
        self.setAccessibleDescription(description)
        self.setToolTip(plain_tip(description))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        """Ask for the height that all the lines need."""
        return QSize(_USUAL_WIDTH, self._line_height() * len(self.lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw each line's text and its bar."""
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, line in enumerate(self.lines):
                top = index * self._line_height()
                self._paint_text(painter, line, top)
                self._paint_bar(painter, line, top + self.fontMetrics().height() + _GAP_ABOVE_BAR)

    def _line_height(self) -> int:
        return self.fontMetrics().height() + _GAP_ABOVE_BAR + _BAR_HEIGHT + _GAP_BELOW_BAR

    def _paint_text(self, painter: QPainter, line: Bar, top: int) -> None:
        """Draw the figure on the right, then as much of the label and the outcome as fits."""
        metrics = self.fontMetrics()
        theme = colours()
        area = QRect(0, top, self.width(), metrics.height())

        is_neutral = line.favourable and not line.length
        painter.setPen(QColor(theme.muted if is_neutral else _colour(line)))
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, line.figure)
        area.setRight(self.width() - metrics.horizontalAdvance(line.figure) - _GAP_BEFORE_FIGURE)

        for text, colour in ((line.label, theme.text), (line.outcome, theme.muted)):
            single_line = " ".join(text.split())
            elided = metrics.elidedText(single_line, Qt.TextElideMode.ElideRight, area.width())
            painter.setPen(QColor(colour))
            painter.drawText(area, Qt.AlignmentFlag.AlignLeft, elided)
            area.setLeft(area.left() + metrics.horizontalAdvance(elided) + _GAP_AFTER_TEXT)

    def _paint_bar(self, painter: QPainter, line: Bar, top: int) -> None:
        """Draw a faint track, the bar over it, and a mark at zero if that is in the middle."""
        theme = colours()
        width = self.width()
        zero = width / 2 if self._two_sided else 0
        track = QRectF(0, top, width, _BAR_HEIGHT)
        bar = QRectF(zero, top, (width - zero) * line.length, _BAR_HEIGHT).normalized()

        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(theme.outline, 0.35))
        painter.drawRoundedRect(track, _BAR_RADIUS, _BAR_RADIUS)
        painter.setBrush(tint(_colour(line), 0.85))
        painter.drawRoundedRect(bar, _BAR_RADIUS, _BAR_RADIUS)
        if self._two_sided:
            painter.fillRect(QRectF(zero - 0.5, top - 1, 1, _BAR_HEIGHT + 2), QColor(theme.muted))


def _colour(line: Bar) -> str:
    return colours().success if line.favourable else colours().error


def _describe(line: Bar) -> str:
    """Return a line as text, for a tooltip or a screen reader."""
    findings = [text for text in (line.outcome, line.figure) if text]
    return f"{line.label}: {', '.join(findings)}"
