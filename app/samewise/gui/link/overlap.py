"""The picture of how far two files overlap: a bar for each, which line up where they match."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from samewise.gui.widgets.theme import colours
from samewise.jobs.linking.linked import Overlap

# These sizes are in pixels.
_GAP = 4
_PADDING = 12
_CORNER = 4


class OverlapChart(QWidget):
    """Draws the list above the other side. Each part is wide enough for its words."""

    def __init__(self) -> None:
        super().__init__()
        self._overlap: Overlap | None = None
        self.setAccessibleName("Overlap")
        self.setFixedHeight(2 * self._bar_height() + _GAP)

    def show_overlap(self, overlap: Overlap) -> None:
        """Draw these figures."""
        self._overlap = overlap
        self.setAccessibleDescription(str(overlap))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the rows that are only in the list, those that matched, and the other side's."""
        overlap = self._overlap
        if overlap is None:
            return
        counts = (overlap.only_in_list, overlap.list_matched, overlap.only_in_other)
        list_only = f"{overlap.only_in_list:,} only in my list"
        list_matched = f"{overlap.list_matched:,} matched"
        other_matched = f"{overlap.other_matched:,} matched"
        other_only = f"{overlap.only_in_other:,} only in the other"
        longest_matched = max(list_matched, other_matched, key=len)
        left, middle, right = self._widths(counts, (list_only, longest_matched, other_only))

        height = self._bar_height()
        lower = height + _GAP
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _paint_part(painter, QRectF(0, 0, left, height), list_only, matched=False)
            _paint_part(painter, QRectF(left, 0, middle, height), list_matched, matched=True)
            _paint_part(painter, QRectF(left, lower, middle, height), other_matched, matched=True)
            other_area = QRectF(left + middle, lower, right, height)
            _paint_part(painter, other_area, other_only, matched=False)

    def _widths(self, counts: tuple[int, ...], texts: tuple[str, ...]) -> list[float]:
        """Give each part that has rows room for its text, and share out the rest by the counts."""
        least_widths = []
        for count, text in zip(counts, texts, strict=True):
            least_widths.append(
                self.fontMetrics().horizontalAdvance(text) + _PADDING if count else 0
            )
        spare_for_a_row = max(self.width() - sum(least_widths), 0) / max(sum(counts), 1)
        return [
            least + count * spare_for_a_row
            for least, count in zip(least_widths, counts, strict=True)
        ]

    def _bar_height(self) -> int:
        return self.fontMetrics().height() + _PADDING


def _paint_part(painter: QPainter, area: QRectF, text: str, *, matched: bool) -> None:
    if not area.width():
        return
    theme = colours()
    painter.setPen(QColor(theme.accent if matched else theme.outline))
    painter.setBrush(QColor(theme.accent_soft if matched else theme.surface))
    # A thin line is sharp only if it runs through the middles of the pixels.
    painter.drawRoundedRect(QRectF(area.toRect()).adjusted(0.5, 0.5, -0.5, -0.5), _CORNER, _CORNER)
    painter.setPen(QColor(theme.text))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
