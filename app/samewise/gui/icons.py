"""The drawings in resources/icons, tinted as they are painted so that they follow the theme and the screen's scale."""

from __future__ import annotations

from functools import cache, lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from samewise.gui.theme import colours
from samewise.shipped import RESOURCES


@cache
def icon(name: str, colour: str = "muted") -> QIcon:
    """`colour` is a field of `theme.Colours`, or a fixed colour such as "white". A blank keeps the drawing's own."""
    return QIcon(_TintedIcon(name, colour))


def app_icon() -> QIcon:
    return icon("app", "")


class _TintedIcon(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name, self._colour = name, colour

    def clone(self) -> QIconEngine:
        return _TintedIcon(self._name, self._colour)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        colour = "faint" if mode == QIcon.Mode.Disabled else self._colour
        return _drawn(self._name, min(size.width(), size.height()), getattr(colours(), colour, colour))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRect(0, 0, side, side)
        square.moveCenter(rect.center())
        painter.drawPixmap(square, self.pixmap(square.size() * painter.device().devicePixelRatioF(), mode, state))


@lru_cache(256)
def _drawn(name: str, side: int, colour: str) -> QPixmap:
    pixmap = QPixmap(max(side, 1), max(side, 1))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(str(RESOURCES / "icons" / f"{name}.svg")).render(painter)
        if colour:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(colour))
    return pixmap
