"""The rule tree of an explanation, whose lines are wrapped and marked with a tick or a cross."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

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

from samewise.explain.rule_tree import Point
from samewise.gui.widgets.basic import plain_tip
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.tables import Index
from samewise.gui.widgets.theme import colours

_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap

# These sizes are in pixels.
_INDENT = 16
_PADDING = 3
_ICON_WIDTH = 18
_TEXT_LEFT = 22
_HEADING_LEFT = 4
_GAP_BEFORE_NOTE = 12
_MIN_TEXT_WIDTH = 80


class _PointItem(QTreeWidgetItem):
    """This is one line of the tree. Its `depth` is 0 at the top level."""

    def __init__(self, point: Point, depth: int) -> None:
        super().__init__([_spoken_text(point)])
        self.point = point
        self.depth = depth

        tooltip_lines = [line for line in (point.note, point.rule) if line]
        self.setToolTip(0, plain_tip("\n".join(tooltip_lines)))
        if point.find_parts:
            # The children are added only when the line is expanded.
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


def _spoken_text(point: Point) -> str:
    """Return a line as a screen reader gets it, with a word in place of its tick or cross."""
    text = point.text
    if point.note:
        text += f", {point.note}"
    if point.helps is None:
        return text
    if point.helps:
        return f"For: {text}"
    return f"Against: {text}"


class ExplanationTree(QTreeWidget):
    """This tree is always as tall as its lines. It never scrolls, so put it in a scroll area."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The rules, step by step")
        self.setHeaderHidden(True)
        self.setIndentation(_INDENT)
        self.setItemDelegate(_PointDelegate(self))
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setExpandsOnDoubleClick(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        self.itemExpanded.connect(self._show_children)
        self.itemCollapsed.connect(self._fit_height)
        self.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))

    def show_points(self, points: Sequence[Point]) -> None:
        """Show these lines, with only those that decided the answer expanded."""
        self.clear()
        self._add_items(self.invisibleRootItem(), points, depth=0)
        self._fit_height()

    def _add_items(self, parent: QTreeWidgetItem, points: Sequence[Point], depth: int) -> None:
        for point in points:
            item = _PointItem(point, depth)
            parent.addChild(item)
            if point.decides:
                self._add_items(item, point.parts, depth + 1)
                # The signal would make the tree measure itself again for each line.
                self.blockSignals(True)
                item.setExpanded(True)
                self.blockSignals(False)

    def _show_children(self, item: _PointItem) -> None:
        """Make room for an expanded line's children, adding them if this is the first time."""
        if item.childCount() == 0:
            self._add_items(item, item.point.parts, item.depth + 1)
        self._fit_height()

    def _fit_height(self) -> None:
        self.doItemsLayout()
        height = 2 * self.frameWidth() + _PADDING
        item = self.topLevelItem(0)
        while item:
            height += self.rowHeight(self.indexFromItem(item))
            item = self.itemBelow(item)
        self.setFixedHeight(height)

    def drawBranches(self, painter: QPainter, rect: QRect, index: Index) -> None:
        """Draw an item's arrow beside the first line of its text, rather than halfway down."""
        line_height = self.fontMetrics().height() + 2 * _PADDING
        first_line = QRect(rect.x(), rect.y(), rect.width(), line_height)
        super().drawBranches(painter, first_line, index)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fit the height again when a new width makes the lines wrap differently."""
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_height()


class _PointDelegate(QStyledItemDelegate):
    """This draws a line's icon and text, and then its note, which gives the values compared."""

    def __init__(self, tree: ExplanationTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def _item_at(self, index: Index) -> _PointItem:
        return cast(_PointItem, self._tree.itemFromIndex(index))

    def _areas(self, item: _PointItem) -> tuple[QRect, QRect]:
        """Return the rectangles of an item's text and note, measured from its top left corner.

        The note follows the text if there is room, and otherwise goes beneath it.
        """
        point = item.point
        metrics = self._tree.fontMetrics()
        indent = _INDENT * (item.depth + 1)
        width = self._tree.viewport().width() - indent - _TEXT_LEFT - _PADDING
        width = max(width, _MIN_TEXT_WIDTH)

        def wrapped_area(text: str, top: int) -> QRect:
            return metrics.boundingRect(QRect(_TEXT_LEFT, top, width, 0), _WRAPPED, text)

        text_area = wrapped_area(point.text, _PADDING)
        note_left = text_area.right() + _GAP_BEFORE_NOTE
        note_width = metrics.horizontalAdvance(point.note) + 2
        note_area = QRect(note_left, _PADDING, note_width, metrics.height())
        if point.note and note_area.right() > _TEXT_LEFT + width:
            note_area = wrapped_area(point.note, text_area.bottom() + 1)
        return text_area, note_area

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """Ask for the height of the wrapped text and note."""
        text_area, note_area = self._areas(self._item_at(index))
        bottom = max(text_area.bottom(), note_area.bottom())
        return QSize(0, bottom + 1 + _PADDING)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        """Draw one line. A heading is muted and has no tick or cross."""
        item = self._item_at(index)
        point = item.point
        text_area, note_area = self._areas(item)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, QColor(colours().accent_soft))

        painter.save()
        painter.translate(option.rect.topLeft())
        is_heading = point.helps is None
        if is_heading:
            text_area.moveLeft(_HEADING_LEFT)
            text_colour = colours().muted
        else:
            mark = icon("check", "success") if point.helps else icon("close", "error")
            mark.paint(painter, QRect(1, _PADDING, _ICON_WIDTH, self._tree.fontMetrics().height()))
            text_colour = colours().text

        painter.setPen(QColor(text_colour))
        painter.drawText(text_area, _WRAPPED, point.text)
        painter.setPen(QColor(colours().muted))
        painter.drawText(note_area, _WRAPPED, point.note)
        painter.restore()
