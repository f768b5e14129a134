"""The rule tree is the widget that shows a ruleset's outline, and lets its rows be dragged."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from PySide6.QtCore import QItemSelectionModel, QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QDrag, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from samewise.gui.rules.editor.document import RuleDocument
from samewise.gui.rules.editor.items import (
    COUNT,
    COUNT_ALIGNMENT,
    OUTCOME,
    ROW_PADDING,
    SENTENCE,
    RuleTreeItem,
    WrappingDelegate,
    child_items,
)
from samewise.gui.rules.editor.tree_sync import ItemSynchroniser
from samewise.rules.editing.arranging import InsertionPoint, insertion_point
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.syntax import Address, NodePath, Reference, is_body_path, is_within

DropPosition: TypeAlias = QTreeWidget.DropIndicatorPosition

_EXPAND_WHILE_DRAGGING_MS = 700
# The picture of a dragged row hangs below and to the right of the pointer.
_DRAG_HOT_SPOT = QPoint(-12, -12)
_COUNT_TOOLTIP = (
    "How many of the compared pairs each row decides. Parts are tried from the top:\n"
    "a part of an all-of counts the pairs that it rules out;\n"
    "any other row counts those that it lets through."
)


class RuleTree(QTreeWidget):
    """The tree never changes the rules. It reports each drop, and is refreshed after the edit."""

    part_dropped = Signal(object, object)  # It gives the row and the insertion point.
    statement_dropped = Signal(object, int)  # It gives the row and its position among its peers.

    def __init__(self, document: RuleDocument) -> None:
        super().__init__()
        self._synchroniser = ItemSynchroniser(document)
        self.setAccessibleName("Rule tree")
        self._set_up_header()

        self.setStyleSheet(f"QTreeView::item {{ padding: {ROW_PADDING}px 2px; }}")
        self.setItemDelegateForColumn(SENTENCE, WrappingDelegate(self))
        self.setWordWrap(True)
        self.setIndentation(16)
        self.setIconSize(QSize(14, 14))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)

        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setAutoExpandDelay(_EXPAND_WHILE_DRAGGING_MS)
        # Without the flag for drops, nothing can be dropped between the headings.
        self.invisibleRootItem().setFlags(Qt.ItemFlag.ItemIsEnabled)

        self.itemExpanded.connect(self._synchroniser.populate)
        self.show_results(None, None)

    def _set_up_header(self) -> None:
        self.setHeaderLabels(["Rule", "This pair", "Pairs"])
        self.headerItem().setTextAlignment(COUNT, COUNT_ALIGNMENT)
        self.headerItem().setToolTip(COUNT, _COUNT_TOOLTIP)

        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(SENTENCE, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(OUTCOME, self.fontMetrics().horizontalAdvance("This pair") + 20)
        header.resizeSection(
            COUNT, self.fontMetrics().horizontalAdvance("8,888,888 ruled out") + 12
        )
        header.sectionResized.connect(self._wrap_sentences_again)

    @property
    def selected_rows(self) -> list[OutlineRow]:
        """Return the row of each selected item. Headings are left out."""
        items = self.selectedItems()
        return [item.row for item in items if isinstance(item, RuleTreeItem) and item.row]

    @property
    def current_row(self) -> OutlineRow | None:
        """Return the selected row that has the focus, or else the first selected row, if any."""
        item = self.currentItem()
        if isinstance(item, RuleTreeItem) and item.isSelected():
            return item.row
        rows = self.selected_rows
        return rows[0] if rows else None

    def editable_rows(self) -> list[OutlineRow]:
        """Return the selected rows. Raise EditError if any of them is in an included file."""
        rows_by_path = {}  # A row can be selected twice: under its heading and under a reference.
        for row in self.selected_rows:
            if row.is_included:
                raise EditError(
                    f"This is part of the included file {row.file.name}. "
                    "Choose Make editable to change it."
                )
            rows_by_path[row.path] = row
        return list(rows_by_path.values())

    def selected_statement_peers(self) -> list[int]:
        """Return the indexes among which the one selected statement can move.

        There are none unless it is the ruleset's own, and is selected directly under its heading.
        """
        items = self.selectedItems()
        if len(items) != 1:
            return []
        parent = items[0].parent()
        is_under_heading = isinstance(parent, RuleTreeItem) and parent.row is None
        row = self.current_row
        if not is_under_heading or row is None or row.is_included:
            return []
        return row.peer_indexes()

    def all_items(self, parent: QTreeWidgetItem | None = None) -> Iterator[RuleTreeItem]:
        """Yield every item that has been made so far, or only those below `parent`."""
        for item in child_items(parent or self.invisibleRootItem()):
            yield item
            yield from self.all_items(item)

    def refresh(self) -> None:
        """Update the items to match the document's latest analysis."""
        # Until all are done, the items show two versions of the text, so no slot may look at them.
        with QSignalBlocker(self):
            self._synchroniser.synchronise(self.invisibleRootItem())

    def show_results(
        self, counts: Mapping[Address, int] | None, outcomes: Mapping[Address, bool] | None
    ) -> None:
        """Show each row's count of pairs, and its outcome for one pair. None hides that column."""
        self._synchroniser.counts = counts or {}
        self._synchroniser.outcomes = outcomes or {}
        self.setColumnHidden(COUNT, counts is None)
        self.setColumnHidden(OUTCOME, outcomes is None)
        self.setHeaderHidden(counts is None and outcomes is None)
        for item in self.all_items():
            self._synchroniser.update_item(item)

    def select(self, address: Address, *, stay_near: bool = True) -> None:
        """Select the row of a node, and scroll to it.

        A rule shows under its heading, and also under each reference to it. With `stay_near`, the
        copy that holds the current item is preferred.
        """
        statement_item = self._find_statement_item(address, stay_near)
        item = self._expand_down_to(statement_item, address.path) if statement_item else None
        if item is None or item.row is None:
            return
        if not isinstance(item.row.inner_node, Reference):
            self._synchroniser.expand(item)
        self.clearSelection()
        self.setCurrentItem(item, SENTENCE, QItemSelectionModel.SelectionFlag.NoUpdate)
        item.setSelected(True)
        self.scrollToItem(item)

    def _find_statement_item(self, address: Address, stay_near: bool) -> RuleTreeItem | None:
        """Return an item that shows the statement which holds the address."""
        candidates = []
        if stay_near:
            ancestor = self.currentItem()
            while isinstance(ancestor, RuleTreeItem):
                candidates.append(ancestor)
                ancestor = ancestor.parent()
        for heading in child_items(self.invisibleRootItem()):
            candidates += child_items(heading)

        statement_address = Address(address.file, address.path[:1])
        for item in candidates:
            if item.row and item.row.address == statement_address:
                return item
        return None

    def _expand_down_to(self, item: RuleTreeItem, path: NodePath) -> RuleTreeItem | None:
        """Return the item at or below `item` that shows a path, and expand those above it."""
        if item.row and path in (item.row.path, item.row.inner_path):
            return item
        self._synchroniser.expand(item)
        for child in child_items(item):
            if child.row and is_within(path, child.row.path):
                return self._expand_down_to(child, path)
        return None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ignore "*". Qt would expand everything below, and follow a cycle of rules for ever."""
        if event.key() != Qt.Key.Key_Asterisk:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the current item in sight when the tree shrinks, as it does for a taller form."""
        item = self.currentItem()
        old_height = event.oldSize().height()
        was_visible = item is not None and 0 <= self.visualItemRect(item).top() < old_height
        super().resizeEvent(event)
        if was_visible and event.size().height() < old_height:
            self.scrollToItem(item)

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Drag the current row. Qt's own method would delete the item after the drop."""
        row = self.current_row
        if row is None or row.is_included:
            return
        if row.is_statement and not self.selected_statement_peers():
            return
        item = self.currentItem()
        self.setCurrentItem(item)  # This deselects the other rows.

        sentence_area = self.visualRect(self.indexFromItem(item, SENTENCE))
        drag = QDrag(self)
        drag.setMimeData(self.mimeData([item]))
        drag.setPixmap(self.viewport().grab(sentence_area))
        drag.setHotSpot(_DRAG_HOT_SPOT)
        drag.exec(Qt.DropAction.MoveAction)

    def dropEvent(self, event: QDropEvent) -> None:
        """End the drag as Qt would, but report the drop rather than move any item."""
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        event.accept()
        target = self.itemAt(event.position().toPoint())
        if isinstance(target, RuleTreeItem):
            self.drop_selected(target, self.dropIndicatorPosition())

    def drop_selected(self, target: RuleTreeItem, position: DropPosition) -> None:
        """Report that the current row was dropped on, above or below an item, if it fits there."""
        dragged = self.current_row
        target_row = target.row
        if dragged is None or target_row is None:
            return
        # The path of an included row would name some other node in the ruleset's own text.
        if dragged.is_included or target_row.is_included:
            return
        if dragged.is_statement:
            self._drop_statement(dragged, target_row, position)
        elif target_row.takes_parts or not target_row.is_statement:
            point = _drop_point(target_row, position, target.isExpanded())
            self.part_dropped.emit(dragged, point)

    def _drop_statement(
        self, dragged: OutlineRow, target: OutlineRow, position: DropPosition
    ) -> None:
        peers = self.selected_statement_peers()
        others = [index for index in peers if index != dragged.statement_index]
        if target.statement_index not in others:
            return
        new_position = others.index(target.statement_index)
        # A drop among the parts of a statement counts as one below that statement.
        if position == DropPosition.BelowItem or not target.is_statement:
            new_position += 1
        self.statement_dropped.emit(dragged, new_position)

    def _wrap_sentences_again(self) -> None:
        self.scheduleDelayedItemsLayout()


def _drop_point(target: OutlineRow, position: DropPosition, is_expanded: bool) -> InsertionPoint:
    """Return where a part goes that is dropped on, above or below the target row."""
    is_below = position == DropPosition.BelowItem
    if is_below and is_expanded and target.takes_parts:
        # On the screen, the line below an expanded row is the line above its first part.
        return InsertionPoint(insertion_point(target).parent, 0)
    if position == DropPosition.OnItem or target.is_statement:
        return insertion_point(target)

    offset = 1 if is_below else 0
    if is_body_path(target.path):
        return InsertionPoint(target.path, offset)
    return InsertionPoint(target.path[:-1], target.path[-1] + offset)
