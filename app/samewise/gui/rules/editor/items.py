"""The items of the rule tree, and the delegate that wraps their sentences."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QBrush, QIcon
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from samewise.gui.widgets.basic import plain_tip
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.theme import LIGHT, tint
from samewise.rules.editing.outline import Heading, OutlineRow

ItemContent: TypeAlias = OutlineRow | Heading

# The indexes of the columns.
SENTENCE = 0
OUTCOME = 1
COUNT = 2

COUNT_ALIGNMENT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ROW_PADDING = 3

_BADGE_COLOURS = {"error": "error", "warning": "warning", "lock": "faint"}
_MAX_LINES = 6
_MINIMUM_TEXT_WIDTH = 80
# How much of a cell's width its text cannot use.
_MARGINS = 14
_MARGINS_WITH_BADGE = 36


class ItemState(NamedTuple):
    """Holds everything that an item shows or allows.

    `badge` names the icon beside the sentence. `holds` says whether the row holds for the pair of
    records that is being tried, or is None if that is not known.
    """

    sentence: str
    is_heading: bool = False
    tooltip: str = ""
    badge: str = ""
    has_children: bool = True
    can_drag: bool = False
    accepts_drops: bool = False
    count_text: str = ""
    count_tooltip: str = ""
    holds: bool | None = None


class RuleTreeItem(QTreeWidgetItem):
    """An item shows a heading or a row of the outline.

    It is given its children only when it is first expanded, since references can lead on for ever.
    """

    def __init__(self, content: ItemContent) -> None:
        super().__init__()
        self.content = content
        self.is_populated = False
        self._state: ItemState | None = None
        self.setTextAlignment(COUNT, COUNT_ALIGNMENT)

    @property
    def row(self) -> OutlineRow | None:
        """Return the row that the item shows, or None for a heading."""
        return self.content if isinstance(self.content, OutlineRow) else None

    def show_state(self, state: ItemState) -> None:
        """Update the item, which must already be in a tree."""
        if state == self._state:
            return
        self._state = state
        # With a layout due, Qt measures the rows once, and not for every cell that is set.
        self.treeWidget().scheduleDelayedItemsLayout()
        self._set_behaviour(state)
        self._show_sentence(state)
        self.setText(COUNT, state.count_text)
        self.setToolTip(COUNT, state.count_tooltip if state.count_text else "")
        self._show_outcome(state.holds)

    def _set_behaviour(self, state: ItemState) -> None:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if state.can_drag:
            flags |= Qt.ItemFlag.ItemIsDragEnabled
        if state.accepts_drops:
            flags |= Qt.ItemFlag.ItemIsDropEnabled
        self.setFlags(flags)

        policies = QTreeWidgetItem.ChildIndicatorPolicy
        if state.has_children:
            self.setChildIndicatorPolicy(policies.ShowIndicator)
        else:
            self.setChildIndicatorPolicy(policies.DontShowIndicatorWhenChildless)

    def _show_sentence(self, state: ItemState) -> None:
        if state.is_heading:
            font = self.treeWidget().font()
            font.setBold(True)
            self.setFont(SENTENCE, font)
        self.setText(SENTENCE, state.sentence)
        self.setToolTip(SENTENCE, plain_tip(state.tooltip))
        badge = icon(state.badge, _BADGE_COLOURS[state.badge]) if state.badge else QIcon()
        self.setIcon(SENTENCE, badge)

    def _show_outcome(self, holds: bool | None) -> None:
        if holds is None:
            self.setText(OUTCOME, "")
            self.setIcon(OUTCOME, QIcon())
        elif holds:
            self.setText(OUTCOME, "Yes")
            self.setIcon(OUTCOME, icon("check", "success"))
        else:
            self.setText(OUTCOME, "No")
            self.setIcon(OUTCOME, icon("close", "error"))

        background = QBrush(tint(LIGHT.success, 0.14)) if holds else QBrush()
        for column in (SENTENCE, OUTCOME, COUNT):
            self.setBackground(column, background)


def child_items(parent: QTreeWidgetItem) -> list[RuleTreeItem]:
    """Return the items directly below an item, or below the tree's invisible root."""
    children = [parent.child(index) for index in range(parent.childCount())]
    return [child for child in children if isinstance(child, RuleTreeItem)]


class WrappingDelegate(QStyledItemDelegate):
    """This makes each row tall enough for its sentence to wrap.

    A tree does not tell its delegate how wide a cell is, so the width is worked out here.
    """

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        """Put the badge on the right. On the left it would look like a step of indenting."""
        super().initStyleOption(option, index)
        right = QStyleOptionViewItem.Position.Right
        option.decorationPosition = right  # type: ignore[attr-defined]

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        """Return the size of the wrapped sentence, up to a limit of lines."""
        width = self._text_width(index)
        metrics = self._tree.fontMetrics()
        sentence = index.data() or ""
        bounds = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, sentence)
        text_height = min(bounds.height(), _MAX_LINES * metrics.lineSpacing())
        return QSize(width, text_height + 2 * ROW_PADDING + 2)

    def _text_width(self, index: QModelIndex | QPersistentModelIndex) -> int:
        depth = 1
        ancestor = index.parent()
        while ancestor.isValid():
            depth += 1
            ancestor = ancestor.parent()

        has_badge = not self._tree.itemFromIndex(index).icon(SENTENCE).isNull()
        margins = _MARGINS_WITH_BADGE if has_badge else _MARGINS
        width = self._tree.columnWidth(SENTENCE) - depth * self._tree.indentation() - margins
        return max(width, _MINIMUM_TEXT_WIDTH)
