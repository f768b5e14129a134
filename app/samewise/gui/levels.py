"""Match levels as badges: the level's name on its colour."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem

from samewise.gui.theme import colours, tint
from samewise.gui.widgets import Label
from samewise.rules.plan import LEVEL_NAMES

STATUS_NAMES = (*LEVEL_NAMES, "Unique")


def badge_size(metrics: QFontMetrics, text: str) -> QSize:
    return QSize(metrics.horizontalAdvance(text) + 18, metrics.height() + 5)


def paint_badge(painter: QPainter, area: QRect, text: str, colour: str) -> None:
    """At the left of the area."""
    size = badge_size(painter.fontMetrics(), text)
    pill = QRectF(area.left(), area.top() + (area.height() - size.height()) // 2, size.width(), size.height())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(colour, 0.14))
    painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
    painter.setPen(QColor(colour))
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


class LevelBadge(Label):
    def __init__(self, level: int = 0) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_level(level)

    def set_level(self, level: int, text: str = "") -> None:
        """`text` replaces the level's name, as "No match" may for level 4."""
        self._level = level
        self.setText(text or STATUS_NAMES[level])

    def sizeHint(self) -> QSize:
        return badge_size(self.fontMetrics(), self.text())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_badge(painter, self.rect(), self.text(), colours().levels[self._level])


class LevelDelegate(QStyledItemDelegate):
    """For a table's column whose cells hold one of `STATUS_NAMES`."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        if index.data() in STATUS_NAMES:
            option.text = ""  # type: ignore[attr-defined]

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if (name := index.data()) in STATUS_NAMES:
            area = option.rect.adjusted(4, 0, 0, 0)  # type: ignore[attr-defined]
            paint_badge(painter, area, name, colours().levels[STATUS_NAMES.index(name)])

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return badge_size(option.fontMetrics, f"{index.data()}  ")  # type: ignore[attr-defined]
