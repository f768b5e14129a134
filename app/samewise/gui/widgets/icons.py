"""The icons, which are the SVG files in resources/icons.

An icon is tinted as it is painted, so that it follows the theme and the screen's scale.
"""

from __future__ import annotations

from functools import cache, lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from samewise.core.shipped import RESOURCES
from samewise.gui.widgets.theme import colours


@cache
def icon(name: str, colour: str = "muted") -> QIcon:
    """Return the icon of this name, tinted with a colour.

    `colour` is the name of a field of `theme.Colours`, or a fixed colour such as "white". If it
    is blank, the drawing keeps its own colours.
    """
    return QIcon(_TintedIconEngine(name, colour))


def app_icon() -> QIcon:
    """Return the Samewise logo in its own colours."""
    return icon("app", "")


class _TintedIconEngine(QIconEngine):
    """This draws one icon for Qt, in the colour that the current theme gives it."""

    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name = name
        self._colour = colour

    def clone(self) -> QIconEngine:
        """Return a copy, which Qt needs when it copies the icon."""
        return _TintedIconEngine(self._name, self._colour)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        """Return the largest square picture of the icon that fits the size."""
        colour_name = "faint" if mode == QIcon.Mode.Disabled else self._colour
        # A name that the theme does not have is a fixed colour.
        colour = getattr(colours(), colour_name, colour_name)
        side = min(size.width(), size.height())
        return _render(self._name, side, colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        """Draw the icon in the middle of a rectangle, at the screen's full resolution."""
        side = min(rect.width(), rect.height())
        square = QRect(0, 0, side, side)
        square.moveCenter(rect.center())
        size_on_device = square.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(square, self.pixmap(size_on_device, mode, state))


@lru_cache(256)
def _render(name: str, side: int, colour: str) -> QPixmap:
    """Return an icon's drawing as a square picture, tinted unless `colour` is blank."""
    side = max(side, 1)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(str(RESOURCES / "icons" / f"{name}.svg")).render(painter)
        if colour:
            # In this mode, the fill colours only the pixels that have been drawn on.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(colour))
    return pixmap
