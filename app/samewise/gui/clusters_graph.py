"""A small drawing of who matched whom in one cluster."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from samewise.gui.levels import STATUS_NAMES
from samewise.gui.theme import colours
from samewise.matching.links import MANUAL, Links

MOST_DRAWN = 12
_STROKES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DashDotLine, Qt.PenStyle.DotLine)
_NEAR_A_LINE = 8


class Edge(NamedTuple):
    one: int
    other: int
    level: int
    manual: bool

    @property
    def name(self) -> str:
        return "Manual" if self.manual else STATUS_NAMES[self.level]


def nearest(links: Links, size: int, start: Collection[int]) -> list[int]:
    """The members to draw: all of a small cluster, or else those fewest links from `start`."""
    if size <= MOST_DRAWN:
        return list(range(size))
    drawn = sorted(start)[:MOST_DRAWN] or [0]
    while len(drawn) < MOST_DRAWN:
        has_left, has_right = np.isin(links.left, drawn), np.isin(links.right, drawn)
        beyond = np.union1d(links.right[has_left & ~has_right], links.left[has_right & ~has_left])
        if not len(beyond):
            break
        drawn += beyond[: MOST_DRAWN - len(drawn)].tolist()
    return sorted(drawn)


class Graph(QWidget):
    """Members are known by their places in the cluster. `picked` gives the one clicked, or the two ends of a line."""

    picked = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Who matched whom")
        self.setMouseTracking(True)
        self.nodes: list[int] = []
        self.edges: list[Edge] = []
        self._picked: Collection[int] = ()

    def show_links(self, links: Links, size: int, picked: Collection[int]) -> None:
        self.nodes, self._picked = nearest(links, size, picked), picked
        links = links.take(np.isin(links.left, self.nodes) & np.isin(links.right, self.nodes))
        columns = (links.left, links.right, links.level, links.key == MANUAL)
        edges = sorted((Edge(*edge) for edge in zip(*(c.tolist() for c in columns), strict=True)), key=_weakest_first)
        self.edges = list({frozenset(edge[:2]): edge for edge in edges}.values())
        self.setAccessibleDescription("; ".join(f"{e.one + 1} and {e.other + 1}: {e.name}" for e in self.edges))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 130)

    def centre_of(self, node: int) -> QPointF:
        margin = self._radius() + 6
        area = QRectF(self.rect()).adjusted(margin, margin, -margin, -margin - self._legend_height())
        count = len(self.nodes)
        reach = min(area.width() / 2, 45 + 14 * count) if count > 1 else 0
        angle = 2 * math.pi * self.nodes.index(node) / count + (math.pi if count == 2 else -math.pi / 2)
        return area.center() + QPointF(reach * math.cos(angle), min(reach, area.height() / 2) * math.sin(angle))

    def _radius(self) -> float:
        return max(14, self.fontMetrics().horizontalAdvance(str(max(self.nodes, default=0) + 1)) / 2 + 4)

    def _legend(self) -> list[Edge]:
        return list({edge.name: edge for edge in sorted(self.edges, key=_weakest_first, reverse=True)}.values())

    def _legend_height(self) -> int:
        return math.ceil(len(self._legend()) / 2) * (self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, radius, line_height = colours(), self._radius(), self.fontMetrics().height() + 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edge in self.edges:
                painter.setPen(_pen(edge, 3.2 if edge.one in self._picked and edge.other in self._picked else 1.8))
                painter.drawLine(self.centre_of(edge.one), self.centre_of(edge.other))
            for node in self.nodes:
                centre, is_picked = self.centre_of(node), node in self._picked
                circle = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
                painter.setPen(QPen(QColor(theme.primary if is_picked else theme.faint), 1.5))
                painter.setBrush(QColor(theme.primary if is_picked else theme.surface))
                painter.drawEllipse(circle)
                painter.setPen(QColor("white" if is_picked else theme.text))
                painter.drawText(circle, Qt.AlignmentFlag.AlignCenter, str(node + 1))
            for place, edge in enumerate(self._legend()):
                left = place % 2 * self.width() / 2 + 2
                top = self.height() - self._legend_height() + place // 2 * line_height
                painter.setPen(_pen(edge, 1.8))
                painter.drawLine(QLineF(left, top + line_height / 2, left + 26, top + line_height / 2))
                painter.setPen(QColor(theme.muted))
                painter.drawText(QRectF(left + 32, top, 200, line_height), Qt.AlignmentFlag.AlignVCenter, edge.name)

    def _under(self, point: QPointF) -> list[int]:
        for node in self.nodes:
            if QLineF(point, self.centre_of(node)).length() <= self._radius():
                return [node]
        distances = {e: _distance(point, self.centre_of(e.one), self.centre_of(e.other)) for e in self.edges}
        edge = min(distances, key=distances.__getitem__, default=None)
        return sorted(edge[:2]) if edge and distances[edge] <= _NEAR_A_LINE else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        clickable = self._under(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(self._under(event.position()))


def _weakest_first(edge: Edge) -> tuple[int, bool]:
    return -edge.level, edge.manual


def _pen(edge: Edge, width: float) -> QPen:
    pen = QPen(QColor(colours().accent if edge.manual else colours().levels[edge.level]), width + 2 * edge.manual)
    pen.setStyle(_STROKES[edge.level])
    return pen


def _distance(point: QPointF, start: QPointF, end: QPointF) -> float:
    along = end - start
    share = QPointF.dotProduct(point - start, along) / (QPointF.dotProduct(along, along) or 1)
    return QLineF(point, start + along * min(max(share, 0), 1)).length()
