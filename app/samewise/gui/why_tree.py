"""The rule tree of an explanation: wrapped lines with a tick or a cross, as tall as they need to be."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from samewise.gui.icons import icon
from samewise.gui.tables import Index
from samewise.gui.theme import colours
from samewise.gui.widgets import plain_tip
from samewise.workspace.explaining_tree import Point

_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
_MARK, _PADDING, _INDENT = 22, 3, 16
_NARROWEST = 80
_SPOKEN = {True: "For: ", False: "Against: ", None: ""}


class _Item(QTreeWidgetItem):
    def __init__(self, point: Point, depth: int) -> None:
        super().__init__([f"{_SPOKEN[point.helps]}{point.text}{f', {point.note}' if point.note else ''}"])
        self.point, self.depth = point, depth
        self.setToolTip(0, plain_tip("\n".join(filter(None, (point.note, point.rule)))))
        if point.find_parts:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class PointTree(QTreeWidget):
    """It never scrolls, so put it in something that does."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The rules, step by step")
        self.setHeaderHidden(True)
        self.setIndentation(_INDENT)
        self.setItemDelegate(_Lines(self))
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setExpandsOnDoubleClick(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.itemExpanded.connect(self._open)
        self.itemCollapsed.connect(self._fit)
        self.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))

    def show_points(self, points: Sequence[Point]) -> None:
        self.clear()
        self._add(self.invisibleRootItem(), points, 0)
        self._fit()

    def _add(self, parent: QTreeWidgetItem, points: Sequence[Point], depth: int) -> None:
        for point in points:
            parent.addChild(item := _Item(point, depth))
            if point.decides:
                self._add(item, point.parts, depth + 1)
                self.blockSignals(True)
                item.setExpanded(True)
                self.blockSignals(False)

    def _open(self, item: _Item) -> None:
        if not item.childCount():
            self._add(item, item.point.parts, item.depth + 1)
        self._fit()

    def _fit(self) -> None:
        self.doItemsLayout()
        height, item = 2 * self.frameWidth() + _PADDING, self.topLevelItem(0)
        while item:
            height, item = height + self.rowHeight(self.indexFromItem(item)), self.itemBelow(item)
        self.setFixedHeight(height)

    def drawBranches(self, painter: QPainter, rect: QRect, index: Index) -> None:
        """Beside the first line of the text, not its middle."""
        first_line = QRect(rect.x(), rect.y(), rect.width(), self.fontMetrics().height() + 2 * _PADDING)
        super().drawBranches(painter, first_line, index)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()


class _Lines(QStyledItemDelegate):
    """The fact, and after it, or else beneath it, the values."""

    def __init__(self, tree: PointTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def _areas(self, index: Index) -> tuple[Point, QRect, QRect]:
        item: Any = self._tree.itemFromIndex(index)
        metrics = self._tree.fontMetrics()
        width = max(self._tree.viewport().width() - _INDENT * (item.depth + 1) - _MARK - _PADDING, _NARROWEST)
        text = metrics.boundingRect(QRect(_MARK, _PADDING, width, 0), _WRAPPED, item.point.text)
        note = QRect(text.right() + 12, _PADDING, metrics.horizontalAdvance(item.point.note) + 2, metrics.height())
        if item.point.note and note.right() > _MARK + width:
            note = metrics.boundingRect(QRect(_MARK, text.bottom() + 1, width, 0), _WRAPPED, item.point.note)
        return item.point, text, note

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        _, text, note = self._areas(index)
        return QSize(0, max(text.bottom(), note.bottom()) + 1 + _PADDING)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        point, text, note = self._areas(index)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, QColor(colours().accent_soft))
        painter.save()
        painter.translate(option.rect.topLeft())
        if point.helps is not None:
            mark = icon("check", "success") if point.helps else icon("close", "error")
            mark.paint(painter, QRect(1, _PADDING, 18, self._tree.fontMetrics().height()))
        else:
            text.moveLeft(4)
        painter.setPen(QColor(colours().muted if point.helps is None else colours().text))
        painter.drawText(text, _WRAPPED, point.text)
        painter.setPen(QColor(colours().muted))
        painter.drawText(note, _WRAPPED, point.note)
        painter.restore()
