"""A small graph of which records matched which in one cluster.

Each node is a member of the cluster, and is known by its index among the members. Each edge is a
match between two members.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from samewise.gui.widgets.theme import colours
from samewise.matching.clustering.links import MANUAL, Links
from samewise.rules.language.plan import STATUS_NAMES

MAX_NODES = 12
_LEGEND_COLUMNS = 2
_PEN_STYLE_BY_LEVEL = (
    Qt.PenStyle.SolidLine,
    Qt.PenStyle.DashLine,
    Qt.PenStyle.DashDotLine,
    Qt.PenStyle.DotLine,
)

# These sizes are in pixels.
_MIN_NODE_RADIUS = 14
_RING_BASE_RADIUS = 45
_RING_RADIUS_PER_NODE = 14
_EDGE_WIDTH = 1.8
_PICKED_EDGE_WIDTH = 3.2
_MANUAL_EDGE_EXTRA_WIDTH = 2
_EDGE_CLICK_DISTANCE = 8


class Edge(NamedTuple):
    """An edge joins two nodes at a match level. It is `manual` if a reviewer made it."""

    left: int
    right: int
    level: int
    manual: bool

    @property
    def name(self) -> str:
        """Return what the legend calls this kind of edge."""
        return "Manual" if self.manual else STATUS_NAMES[self.level]

    @property
    def description(self) -> str:
        """Return the edge in words, for screen readers."""
        return f"{self.left + 1} and {self.right + 1}: {self.name}"


class MatchGraph(QWidget):
    """This draws the members of a cluster in a ring, with a line for each match.

    A click emits `picked` with the node under the pointer, the two ends of the line under it, or
    an empty list.
    """

    picked = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Who matched whom")
        self.setMouseTracking(True)
        self.nodes: list[int] = []
        self.edges: list[Edge] = []
        self._picked_nodes: Collection[int] = ()

    def show_links(self, links: Links, size: int, picked: Collection[int]) -> None:
        """Draw a cluster of `size` members, with the picked members highlighted."""
        self._picked_nodes = picked
        self.nodes = _nodes_to_draw(links, size, picked)
        self.edges = _edges_between(links, self.nodes)
        self.setAccessibleDescription("; ".join(edge.description for edge in self.edges))
        self.update()

    def minimumSizeHint(self) -> QSize:
        """Ask for enough room for a small ring and its legend."""
        return QSize(160, 130)

    def centre_of(self, node: int) -> QPointF:
        """Return a node's position on the ring, which is flattened if the widget is short."""
        margin = self._node_radius() + 6
        bottom_margin = margin + self._legend_height()
        area = QRectF(self.rect()).adjusted(margin, margin, -margin, -bottom_margin)

        count = len(self.nodes)
        radius_x = 0.0
        if count > 1:
            radius_x = min(area.width() / 2, _RING_BASE_RADIUS + _RING_RADIUS_PER_NODE * count)
        radius_y = min(radius_x, area.height() / 2)

        # Two nodes lie side by side. Otherwise the first is at the top and the rest go clockwise.
        start_angle = math.pi if count == 2 else -math.pi / 2
        angle = start_angle + 2 * math.pi * self.nodes.index(node) / count
        return area.center() + QPointF(radius_x * math.cos(angle), radius_y * math.sin(angle))

    def _line_of(self, edge: Edge) -> QLineF:
        return QLineF(self.centre_of(edge.left), self.centre_of(edge.right))

    def _node_radius(self) -> float:
        """Return a radius that has room for the longest number on any node."""
        largest_number = max(self.nodes, default=0) + 1
        text_width = self.fontMetrics().horizontalAdvance(str(largest_number))
        return max(_MIN_NODE_RADIUS, text_width / 2 + 4)

    def _legend_edges(self) -> list[Edge]:
        """Return one edge of each kind that is drawn, strongest first."""
        strongest_first = sorted(self.edges, key=_strength, reverse=True)
        edges_by_name = {edge.name: edge for edge in strongest_first}
        return list(edges_by_name.values())

    def _legend_line_height(self) -> int:
        return self.fontMetrics().height() + 2

    def _legend_height(self) -> int:
        line_count = math.ceil(len(self._legend_edges()) / _LEGEND_COLUMNS)
        return line_count * self._legend_line_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the edges, the nodes over them, and the legend."""
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edge in self.edges:
                self._paint_edge(painter, edge)
            for node in self.nodes:
                self._paint_node(painter, node)
            self._paint_legend(painter)

    def _paint_edge(self, painter: QPainter, edge: Edge) -> None:
        is_picked = edge.left in self._picked_nodes and edge.right in self._picked_nodes
        painter.setPen(_edge_pen(edge, _PICKED_EDGE_WIDTH if is_picked else _EDGE_WIDTH))
        painter.drawLine(self._line_of(edge))

    def _paint_node(self, painter: QPainter, node: int) -> None:
        theme = colours()
        if node in self._picked_nodes:
            outline_colour = theme.primary
            fill_colour = theme.primary
            text_colour = "white"
        else:
            outline_colour = theme.faint
            fill_colour = theme.surface
            text_colour = theme.text

        centre = self.centre_of(node)
        radius = self._node_radius()
        circle = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        painter.setPen(QPen(QColor(outline_colour), 1.5))
        painter.setBrush(QColor(fill_colour))
        painter.drawEllipse(circle)
        painter.setPen(QColor(text_colour))
        painter.drawText(circle, Qt.AlignmentFlag.AlignCenter, str(node + 1))

    def _paint_legend(self, painter: QPainter) -> None:
        """Draw a sample of each kind of line, with its name, at the bottom of the widget."""
        line_height = self._legend_line_height()
        legend_top = self.height() - self._legend_height()
        column_width = self.width() / _LEGEND_COLUMNS
        for index, edge in enumerate(self._legend_edges()):
            line, column = divmod(index, _LEGEND_COLUMNS)
            left = column * column_width + 2
            top = legend_top + line * line_height
            middle = top + line_height / 2

            painter.setPen(_edge_pen(edge, _EDGE_WIDTH))
            painter.drawLine(QLineF(left, middle, left + 26, middle))
            name_area = QRectF(left + 32, top, 200, line_height)
            painter.setPen(QColor(colours().muted))
            painter.drawText(name_area, Qt.AlignmentFlag.AlignVCenter, edge.name)

    def _nodes_at(self, point: QPointF) -> list[int]:
        """Return the node at a point, or else the two ends of a line near it, or else nothing."""
        for node in self.nodes:
            if QLineF(point, self.centre_of(node)).length() <= self._node_radius():
                return [node]

        def distance_to(edge: Edge) -> float:
            return _distance_to_segment(point, self._line_of(edge))

        nearest = min(self.edges, key=distance_to, default=None)
        if nearest is None or distance_to(nearest) > _EDGE_CLICK_DISTANCE:
            return []
        return sorted([nearest.left, nearest.right])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Show a hand while the pointer is over something that can be picked."""
        if self._nodes_at(event.position()):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.setCursor(Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Emit `picked` with the nodes under the pointer."""
        self.picked.emit(self._nodes_at(event.position()))


def _nodes_to_draw(links: Links, size: int, picked: Collection[int]) -> list[int]:
    """Return all the members of a small cluster, or else those nearest to the picked members.

    The nearest are found by a breadth-first search, from the first member if none is picked.
    """
    if size <= MAX_NODES:
        return list(range(size))

    nodes = sorted(picked)[:MAX_NODES] or [0]
    while len(nodes) < MAX_NODES:
        # A link with just one end among the nodes leads to a new neighbour at its other end.
        has_left = np.isin(links.left, nodes)
        has_right = np.isin(links.right, nodes)
        new_right_ends = links.right[has_left & ~has_right]
        new_left_ends = links.left[has_right & ~has_left]
        neighbours = np.union1d(new_right_ends, new_left_ends)
        if len(neighbours) == 0:
            break
        room = MAX_NODES - len(nodes)
        nodes.extend(neighbours[:room].tolist())
    return sorted(nodes)


def _edges_between(links: Links, nodes: list[int]) -> list[Edge]:
    """Return the strongest edge between each pair of these nodes that matched."""
    links = links.take(np.isin(links.left, nodes) & np.isin(links.right, nodes))
    is_manual = links.key == MANUAL
    edge_values = zip(
        links.left.tolist(),
        links.right.tolist(),
        links.level.tolist(),
        is_manual.tolist(),
        strict=True,
    )
    edges = [Edge(left, right, level, manual) for left, right, level, manual in edge_values]

    # The weakest come first, so that a stronger edge between the same nodes replaces them.
    edges_by_pair = {}
    for edge in sorted(edges, key=_strength):
        edges_by_pair[frozenset((edge.left, edge.right))] = edge
    return list(edges_by_pair.values())


def _strength(edge: Edge) -> tuple[int, bool]:
    """Return a sort key that is greater for a stricter level, and then for a manual edge."""
    return -edge.level, edge.manual


def _edge_pen(edge: Edge, width: float) -> QPen:
    """Return a pen that shows an edge's level by its dashes as well as by its colour."""
    if edge.manual:
        pen = QPen(QColor(colours().accent), width + _MANUAL_EDGE_EXTRA_WIDTH)
    else:
        pen = QPen(QColor(colours().levels[edge.level]), width)
    pen.setStyle(_PEN_STYLE_BY_LEVEL[edge.level])
    return pen


def _distance_to_segment(point: QPointF, segment: QLineF) -> float:
    """Return the distance from a point to the nearest point of a line segment."""
    start = segment.p1()
    direction = segment.p2() - start
    length_squared = QPointF.dotProduct(direction, direction) or 1
    # Projecting the point onto the line gives 0 at the segment's start and 1 at its end.
    fraction = QPointF.dotProduct(point - start, direction) / length_squared
    nearest = start + direction * min(max(fraction, 0), 1)
    return QLineF(point, nearest).length()
