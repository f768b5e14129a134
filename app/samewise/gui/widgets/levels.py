"""Badges for match levels, each of which shows a level's name in that level's colour."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem

from samewise.gui.widgets.basic import Label
from samewise.gui.widgets.tables import Index
from samewise.gui.widgets.theme import colours, tint
from samewise.rules.language.plan import STATUS_NAMES

_BACKGROUND_OPACITY = 0.14


def _badge_size(metrics: QFontMetrics, text: str) -> QSize:
    return QSize(metrics.horizontalAdvance(text) + 18, metrics.height() + 5)


def _paint_badge(painter: QPainter, area: QRect, text: str, level: int) -> None:
    """Draw a badge at the left of an area, halfway down it."""
    colour = colours().levels[level]
    size = _badge_size(painter.fontMetrics(), text)
    top = area.top() + (area.height() - size.height()) // 2
    badge = QRectF(area.left(), top, size.width(), size.height())
    corner_radius = badge.height() / 2

    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(colour, _BACKGROUND_OPACITY))
    painter.drawRoundedRect(badge, corner_radius, corner_radius)
    painter.setPen(QColor(colour))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


class LevelBadge(Label):
    """This label shows one match level as a badge."""

    def __init__(self, level: int = 0) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_level(level)

    def set_level(self, level: int, text: str = "") -> None:
        """Show a level. Any `text` replaces its name, as "No match" may replace "Unique"."""
        self._level = level
        self.setText(text or STATUS_NAMES[level])

    def sizeHint(self) -> QSize:
        """Ask for the size of the badge."""
        return _badge_size(self.fontMetrics(), self.text())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the badge in place of the label's text."""
        with QPainter(self) as painter:
            _paint_badge(painter, self.rect(), self.text(), self._level)


class LevelDelegate(QStyledItemDelegate):
    """This draws a table's cell as a badge if the cell holds one of `STATUS_NAMES`."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Keep Qt from drawing the name as plain text beneath the badge."""
        super().initStyleOption(option, index)
        if index.data() in STATUS_NAMES:
            option.text = ""  # type: ignore[attr-defined]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Draw the cell as usual, and then its badge."""
        super().paint(painter, option, index)
        name = index.data()
        if name in STATUS_NAMES:
            area = option.rect.adjusted(4, 0, 0, 0)  # type: ignore[attr-defined]
            _paint_badge(painter, area, name, STATUS_NAMES.index(name))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """Ask for the size of the badge, with two spaces' width as a margin."""
        return _badge_size(option.fontMetrics, f"{index.data()}  ")  # type: ignore[attr-defined]
