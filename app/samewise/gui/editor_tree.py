"""The tree of a ruleset. An edit updates its items in place, so what is open or selected stays so."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QDrag, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from samewise.gui.editor_document import RuleDocument
from samewise.gui.editor_items import COUNT, OUTCOME, PADDING, SENTENCE, Item, Look, Wrapping, items_of
from samewise.rules.arranging import Place, place_at
from samewise.rules.outline import Heading, Row, outline
from samewise.rules.splicing import EditError
from samewise.rules.syntax import Address, Reference, Rule

_FEW_THEMES = 6
_COUNT_TIP = (
    "How many of the compared pairs each row decides. Parts are tried from the top:\n"
    "a part of an all-of counts, with a minus, the pairs that it rules out;\n"
    "any other row counts those that it lets through."
)


class RuleTree(QTreeWidget):
    """`dropped` gives the row that was dragged, and the `Place` for it; `reordered` a statement's row, and its new
    position among its peers."""

    dropped = Signal(object, object)
    reordered = Signal(object, int)

    def __init__(self, rules: RuleDocument) -> None:
        super().__init__()
        self._rules = rules
        self._outline: dict[Heading, list[Row]] = {}
        self._counts: Mapping[Address, int] = {}
        self._outcomes: Mapping[Address, bool] = {}
        self.setAccessibleName("Rule tree")
        self.setHeaderLabels(["Rule", "This pair", "Decides"])
        self.headerItem().setTextAlignment(COUNT, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.headerItem().setToolTip(COUNT, _COUNT_TIP)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.header().setSectionResizeMode(SENTENCE, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(OUTCOME, self.fontMetrics().horizontalAdvance("This pair") + 20)
        self.header().resizeSection(COUNT, self.fontMetrics().horizontalAdvance("-8,888,888") + 12)
        self.header().sectionResized.connect(self._wrap_again)
        self.setStyleSheet(f"QTreeView::item {{ padding: {PADDING}px 2px; }}")
        self.setItemDelegateForColumn(SENTENCE, Wrapping(self))
        self.setWordWrap(True)
        self.setIndentation(16)
        self.setIconSize(QSize(14, 14))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setAutoExpandDelay(700)
        self.invisibleRootItem().setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.itemExpanded.connect(self._fill)
        self.show_marks(None, None)

    @property
    def row(self) -> Row | None:
        """The selected row that has the focus."""
        item = self.currentItem()
        return item.row if isinstance(item, Item) and item.isSelected() else next(iter(self.rows), None)

    @property
    def rows(self) -> list[Row]:
        return [item.row for item in self.selectedItems() if isinstance(item, Item) and item.row]

    def own_rows(self) -> list[Row]:
        """The selected rows. Raises EditError if any is of an included file."""
        rows = self.rows
        if name := next((row.file.name for row in rows if row.file.name), None):
            raise EditError(f"This is part of the included file {name}. Choose Make editable to change it.")
        return list({row.path: row for row in rows}.values())

    def peers(self) -> list[int]:
        """Those of the selected statement, if it is the ruleset's own and stands under its heading."""
        items = self.selectedItems()
        if len(items) != 1 or not isinstance(above := items[0].parent(), Item) or above.row:
            return []
        return row.peers() if (row := self.row) and not row.file.name else []

    def all_items(self, below: QTreeWidgetItem | None = None) -> Iterator[Item]:
        for item in items_of(below or self.invisibleRootItem()):
            yield item
            yield from self.all_items(item)

    def refresh(self) -> None:
        self._outline = outline(self._rules.analysis)
        # The rows are of two versions of the text until all are done, so no one may look at them meanwhile.
        self.blockSignals(True)
        self._update(self.invisibleRootItem(), list(self._outline))
        self.blockSignals(False)

    def show_marks(self, counts: Mapping[Address, int] | None, outcomes: Mapping[Address, bool] | None) -> None:
        """None hides the column."""
        self._counts, self._outcomes = counts or {}, outcomes or {}
        self.setColumnHidden(COUNT, counts is None)
        self.setColumnHidden(OUTCOME, outcomes is None)
        self.setHeaderHidden(counts is None and outcomes is None)
        for item in self.all_items():
            item.show(self._look(item.content))

    def select(self, address: Address, *, in_place: bool = True) -> None:
        """If `in_place`, and the selection is in the same rule as opened under a reference, it stays there."""
        statement, above = Address(address.file, address.path[:1]), []
        item = self.currentItem() if in_place else None
        while isinstance(item, Item):
            above.append(item)
            item = item.parent()
        statements = [item for heading in items_of(self.invisibleRootItem()) for item in heading.items()]
        found = next((item for item in above + statements if item.row and item.row.address == statement), None)
        while found and found.row and address.path not in (found.row.path, found.row.subject_path):
            self._open(found)
            within = (
                item for item in found.items() if item.row and item.row.path == address.path[: len(item.row.path)]
            )
            found = next(within, None)
        if found and found.row:
            if not isinstance(found.row.subject, Reference):
                self._open(found)
            self.clearSelection()
            self.setCurrentItem(found, SENTENCE, self.selectionModel().SelectionFlag.NoUpdate)
            found.setSelected(True)
            self.scrollToItem(found)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt's "open everything below" would follow every reference, and a cycle for ever.
        if event.key() != Qt.Key.Key_Asterisk:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        item = self.currentItem()
        was_in_sight = item is not None and 0 <= self.visualItemRect(item).top() < event.oldSize().height()
        super().resizeEvent(event)
        if was_in_sight and event.size().height() < event.oldSize().height():
            self.scrollToItem(item)

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Qt's own would delete the dragged item, but here the text is changed and the tree follows."""
        if (row := self.row) and (not row.is_statement or self.peers()):
            self.setCurrentItem(item := self.currentItem())
            drag = QDrag(self)
            drag.setMimeData(self.mimeData([item]))
            drag.setPixmap(self.viewport().grab(self.visualRect(self.indexFromItem(item, SENTENCE))))
            drag.setHotSpot(QPoint(-12, -12))
            drag.exec(Qt.DropAction.MoveAction)

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        event.accept()
        if isinstance(item := self.itemAt(event.position().toPoint()), Item):
            self.drop_selected(item, self.dropIndicatorPosition())

    def drop_selected(self, item: Item, side: QTreeWidget.DropIndicatorPosition) -> None:
        if not (dragged := self.row) or not (row := item.row) or row.file.name:
            return
        below = int(side == QTreeWidget.DropIndicatorPosition.BelowItem)
        if dragged.is_statement:
            others = [index for index in self.peers() if index != dragged.path[0]]
            if row.path[0] in others:
                self.reordered.emit(dragged, others.index(row.path[0]) + (below or not row.is_statement))
            return
        if row.is_statement and not row.takes_parts:
            return
        place = place_at(row)
        if below and item.isExpanded() and row.takes_parts:
            place = place._replace(position=0)
        elif side != QTreeWidget.DropIndicatorPosition.OnItem and not row.is_statement:
            is_whole_body = len(row.path) == 2
            place = Place(row.path, below) if is_whole_body else Place(row.path[:-1], row.path[-1] + below)
        self.dropped.emit(dragged, place)

    def _wrap_again(self) -> None:
        self.scheduleDelayedItemsLayout()

    def _open(self, item: Item) -> None:
        self._fill(item)
        item.setExpanded(True)

    def _fill(self, item: Item) -> None:
        if not item.filled:
            item.filled = True
            self._update(item, self._below(item.content))

    def _below(self, content: Row | Heading) -> list[Row]:
        return content.below() if isinstance(content, Row) else self._outline[content]

    def _update(self, parent: QTreeWidgetItem, contents: Sequence[Row | Heading]) -> None:
        old = items_of(parent)
        kept = _pairing([item.content for item in old], contents)
        for place in reversed(range(len(old))):
            if place not in kept.values():
                parent.takeChild(place)
        for place, content in enumerate(contents):
            item = old[kept[place]] if place in kept else Item(content)
            item.content = content
            if place not in kept:
                parent.insertChild(place, item)
            item.show(self._look(content))
            if item.filled:
                self._update(item, self._below(content))
            elif place not in kept and _starts_open(parent, content, contents):
                self._open(item)

    def _look(self, content: Row | Heading) -> Look:
        if isinstance(row := content, Heading):
            return Look(str(row), is_heading=True, takes_drops=True)
        errors, warnings = row.among(self._rules.errors), row.among(self._rules.warnings)
        notes = [problem.message for problem in errors + warnings] + [f"From {row.file.name}:"] * bool(row.file.name)
        count = self._counts.get(row.address)
        return Look(
            row.sentence,
            tip="\n".join([*notes, row.node.span.of(row.file.tree.text)]),
            badge="error" if errors else "warning" if warnings else "lock" * bool(row.file.name and row.is_statement),
            opens=bool(row.below()),
            drags=not row.file.name,
            takes_drops=not row.file.name and row.takes_parts,
            pairs="" if count is None else f"{-count if row.rules_out else count:,}".replace("-", "\N{MINUS SIGN}"),
            pairs_tip=row.deciding,
            holds=self._outcomes.get(row.address),
        )


def _starts_open(parent: QTreeWidgetItem, content: Row | Heading, siblings: Sequence[Row | Heading]) -> bool:
    if isinstance(content, Heading) or not isinstance(parent, Item):
        return True
    if not content.is_statement:
        return not isinstance(content.subject, Reference)
    if parent.row:
        return content is siblings[-1]
    return parent.content is not Heading.THEMES or len(siblings) <= _FEW_THEMES


def _pairing(old: Sequence[Row | Heading], new: Sequence[Row | Heading]) -> dict[int, int]:
    """The old place of each new row that is an old one: unchanged, or changed where it stood."""

    def said(content: Row | Heading) -> object:
        if isinstance(content, Heading):
            return content
        return (node.name, node.level, node.group) if isinstance(node := content.node, Rule) else node

    kept: dict[int, int] = {}
    matcher = SequenceMatcher(None, list(map(said, old)), list(map(said, new)), autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        if change == "equal" or (change == "replace" and isinstance(old[start], Row)):
            kept.update(zip(range(new_start, new_end), range(start, end), strict=False))
    return kept
