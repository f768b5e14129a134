"""The items of the rule tree, and how they are drawn."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QBrush, QIcon
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from samewise.gui.icons import icon
from samewise.gui.theme import LIGHT, tint
from samewise.gui.widgets import plain_tip
from samewise.rules.outline import Heading, Row

SENTENCE, OUTCOME, COUNT = range(3)
PADDING = 3
_MOST_LINES = 6
_BADGE_COLOURS = {"error": "error", "warning": "warning", "lock": "faint"}


class Look(NamedTuple):
    sentence: str
    is_heading: bool = False
    tip: str = ""
    badge: str = ""
    opens: bool = True
    drags: bool = False
    takes_drops: bool = False
    pairs: str = ""
    pairs_tip: str = ""
    holds: bool | None = None


class Item(QTreeWidgetItem):
    """It is `filled` with its children when it is first opened."""

    def __init__(self, content: Row | Heading) -> None:
        super().__init__()
        self.content = content
        self.filled = False
        self._look: Look | None = None
        self.setTextAlignment(COUNT, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    @property
    def row(self) -> Row | None:
        return self.content if isinstance(self.content, Row) else None

    def items(self) -> list[Item]:
        return items_of(self)

    def show(self, look: Look) -> None:
        if look == self._look:
            return
        # With a layout due, Qt measures the rows once and not for every cell that is set.
        self.treeWidget().scheduleDelayedItemsLayout()
        self._look, flag, policy = look, Qt.ItemFlag, QTreeWidgetItem.ChildIndicatorPolicy
        flags = flag.ItemIsEnabled | flag.ItemIsSelectable
        flags |= flag.ItemIsDragEnabled if look.drags else flag.NoItemFlags
        self.setFlags(flags | flag.ItemIsDropEnabled if look.takes_drops else flags)
        self.setChildIndicatorPolicy(policy.ShowIndicator if look.opens else policy.DontShowIndicatorWhenChildless)
        if look.is_heading:
            font = self.treeWidget().font()
            font.setBold(True)
            self.setFont(SENTENCE, font)
        self.setText(SENTENCE, look.sentence)
        self.setToolTip(SENTENCE, plain_tip(look.tip))
        self.setIcon(SENTENCE, icon(look.badge, _BADGE_COLOURS[look.badge]) if look.badge else QIcon())
        self.setText(COUNT, look.pairs)
        self.setToolTip(COUNT, look.pairs_tip if look.pairs else "")
        self.setText(OUTCOME, {True: "Yes", False: "No", None: ""}[look.holds])
        self.setIcon(
            OUTCOME, {True: icon("check", "success"), False: icon("close", "error"), None: QIcon()}[look.holds]
        )
        for column in (SENTENCE, OUTCOME, COUNT):
            self.setBackground(column, QBrush(tint(LIGHT.success, 0.14)) if look.holds else QBrush())


def items_of(parent: QTreeWidgetItem) -> list[Item]:
    return [item for place in range(parent.childCount()) if isinstance(item := parent.child(place), Item)]


class Wrapping(QStyledItemDelegate):
    """A tree does not tell its delegate how wide a row is, so a long sentence would be cut short."""

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        # On the left, an icon would pass for a step of indenting.
        option.decorationPosition = QStyleOptionViewItem.Position.Right  # type: ignore[attr-defined]

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        tree, metrics, depth, above = self._tree, self._tree.fontMetrics(), 1, index.parent()
        while above.isValid():
            depth, above = depth + 1, above.parent()
        margins = 14 if tree.itemFromIndex(index).icon(SENTENCE).isNull() else 36
        width = max(tree.columnWidth(SENTENCE) - depth * tree.indentation() - margins, 80)
        text = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, index.data() or "")
        return QSize(width, min(text.height(), _MOST_LINES * metrics.lineSpacing()) + 2 * PADDING + 2)
