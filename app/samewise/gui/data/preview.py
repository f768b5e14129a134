"""A source's rows, under a header in which each column's tag can be changed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from samewise.core.records import Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.gui.widgets.basic import Choice, plain_tip, with_role
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.tables import LEFT, LazyModel, TableView, one_line
from samewise.gui.widgets.theme import colours

TAG_NAMES: dict[Tag | None, str] = {
    None: "Not matched",
    Tag.UNIQUE_ID: "Unique ID",
    Tag.NAME: "Full name",
    Tag.TITLE: "Title",
    Tag.FORENAMES: "Forenames",
    Tag.SURNAME: "Surname",
    Tag.COMPANY: "Company",
    Tag.ADDRESS: "Address",
    Tag.PREMISE_AND_STREET: "House and street",
    Tag.LOCALITY: "Town or city",
    Tag.PROVINCE: "County or state",
    Tag.POSTCODE: "Postcode or ZIP",
    Tag.COUNTRY: "Country",
    Tag.PHONE: "Phone",
    Tag.EMAIL: "Email",
    Tag.DATE: "Date of birth",
    Tag.DATE_DAY: "Day of birth",
    Tag.DATE_MONTH: "Month of birth",
    Tag.DATE_YEAR: "Year of birth",
    Tag.SEX: "Sex",
    Tag.WEBSITE: "Website",
    Tag.IDENTIFIER: "Identifier",
    Tag.GENERIC_STRING: "Other text",
}

# These sizes are in pixels.
_PADDING = 4
_MAX_FITTED_COLUMN_WIDTH = 210
# The width that a drop-down list needs beyond its text, for its frame and its arrow.
_TAG_LIST_EXTRA_WIDTH = 50
_MARK_SIZE = 14
_FILL_BAR_HEIGHT = 3
_FILL_BAR_AREA_HEIGHT = 12


def tagged_column(source: Source, name: str) -> TaggedColumn | None:
    """Return the tag and group of the column with this name, or None if it has no tag."""
    return next((tagged for tagged in source.tags if tagged.column == name), None)


def retagged(source: Source, index: int, tag: str | None) -> list[TaggedColumn]:
    """Return the source's tags with that of one column changed, or removed if `tag` is None."""
    name = source.table.column_names[index]
    old = tagged_column(source, name)
    old_tag = old.tag if old else None
    if tag == old_tag:
        return list(source.tags)

    others = [tagged for tagged in source.tags if tagged.column != name]
    if not tag:
        return others
    if tag == Tag.UNIQUE_ID:
        # A source has only one ID column, which is in no group.
        others = [tagged for tagged in others if tagged.tag != Tag.UNIQUE_ID]
        return [*others, TaggedColumn(name, Tag.UNIQUE_ID, "")]

    # The column stays in its group, unless that group was only named after the column itself.
    group = old.group if old and old.group != name else ""
    return [*others, TaggedColumn(name, Tag(tag), group)]


def regrouped(source: Source, name: str, group: str) -> list[TaggedColumn]:
    """Return the source's tags with the column of this name moved to another group."""
    return [
        replace(tagged, group=group) if tagged.column == name else tagged for tagged in source.tags
    ]


class TagHeader(QHeaderView):
    """A header that shows each column's name, a list of tags, and a bar for how full it is.

    The drop-down lists are made as they come into sight, since a file may have thousands of
    columns. `current` is the index of the column that is highlighted.
    """

    # It gives the column's index and its new tag, which is None for no tag.
    tag_chosen = Signal(int, object)
    # It gives the index of the column whose drop-down list has taken the focus.
    column_focused = Signal(int)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.current = 0
        self._names: Sequence[str] = ()
        self._tags: dict[str, TaggedColumn] = {}
        self._doubts: Mapping[str, str] = {}
        self._fills: Sequence[float] = ()
        self._tag_lists: list[Choice] = []
        self._tag_list_height = self.fontMetrics().height() + 14
        self.setSectionsClickable(True)
        self.sectionResized.connect(self.position_tag_lists)
        self.geometriesChanged.connect(self.position_tag_lists)

    def show_tags(self, source: Source) -> None:
        """Show the names and tags of the source's columns."""
        self._names = source.table.column_names
        self._tags = {tagged.column: tagged for tagged in source.tags}
        while len(self._tag_lists) > len(self._names):
            spare = self._tag_lists[-1]
            # Hiding moves the focus, and the event filter needs the lists to be whole for that.
            spare.hide()
            self._tag_lists.pop()
            spare.deleteLater()
        for index in range(len(self._tag_lists)):
            self._update_tag_list(index)
        self.position_tag_lists()
        self.viewport().update()

    def show_doubts(self, doubts: Mapping[str, str]) -> None:
        """Mark the columns whose tags are doubtful. `doubts` gives the reason for each."""
        self._doubts = doubts
        for index in range(len(self._tag_lists)):
            self._update_tag_list(index)
        self.viewport().update()

    def show_fills(self, fills: Sequence[float]) -> None:
        """Show the share of each column's rows that have a value, from 0 to 1."""
        self._fills = fills
        self.viewport().update()

    def position_tag_lists(self) -> None:
        """Make any drop-down lists that have come into sight, and move each under its name."""
        needed = self._tag_lists_needed()
        while len(self._tag_lists) < needed:
            self._add_tag_list()
        for index, tag_list in enumerate(self._tag_lists):
            left = self.sectionViewportPosition(index) + _PADDING
            width = self.sectionSize(index) - 2 * _PADDING
            tag_list.setGeometry(left, self._name_height(), width, self._tag_list_height)

    def _tag_lists_needed(self) -> int:
        column_count = min(len(self._names), self.count())
        last_visible = self.logicalIndexAt(self.width() - 1)
        if last_visible < 0:
            # The columns end before the right edge, so all of them are in sight.
            return column_count
        # One more than those in sight is made, so that the Tab key has somewhere to go.
        return min(last_visible + 2, column_count)

    def _add_tag_list(self) -> None:
        index = len(self._tag_lists)
        tag_list = Choice("", TAG_NAMES.items())
        tag_list.setParent(self.viewport())
        tag_list.view().setMinimumWidth(tag_list.sizeHint().width() + _PADDING)
        tag_list.activated.connect(partial(self._announce_tag, index))
        tag_list.installEventFilter(self)

        previous = self._tag_lists[-1] if self._tag_lists else self.parentWidget()
        self.setTabOrder(previous, tag_list)
        self._tag_lists.append(tag_list)
        self._update_tag_list(index)
        tag_list.show()

    def _update_tag_list(self, index: int) -> None:
        name = self._names[index]
        tagged = self._tags.get(name)
        tag_list = self._tag_lists[index]
        tag_list.setAccessibleName(f"What {name} holds")
        tag_list.set_value(tagged.tag if tagged else None)
        doubt = self._doubts.get(name, "")
        tag_list.setToolTip(plain_tip(doubt))
        tag_list.setAccessibleDescription(f"Doubtful. {doubt}" if doubt else "")
        if doubt:
            with_role(tag_list, "doubtful")
        else:
            with_role(tag_list, "tagged" if tagged else "untagged")

    def _announce_tag(self, index: int, _option: int) -> None:
        self.tag_chosen.emit(index, self._tag_lists[index].value())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Send `column_focused` when a drop-down list takes the focus."""
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, Choice):
            self.column_focused.emit(self._tag_lists.index(watched))
        return super().eventFilter(watched, event)

    def _name_height(self) -> int:
        return self.fontMetrics().height() + 12

    def sizeHint(self) -> QSize:
        """Return a size with room for the name, the drop-down list and the bar."""
        height = self._name_height() + self._tag_list_height + _FILL_BAR_AREA_HEIGHT
        return QSize(self.defaultSectionSize(), height)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        """Paint one column's name and bar. Its drop-down list is a widget, and paints itself."""
        if index >= len(self._names):
            return
        inner = rect.adjusted(_PADDING + 1, 0, -_PADDING - 1, 0)
        self._paint_name(painter, inner, index)
        self._paint_fill_bar(painter, inner, index)

    def _paint_name(self, painter: QPainter, area: QRect, index: int) -> None:
        name = self._names[index]
        tagged = self._tags.get(name)
        if name in self._doubts:
            mark = QRect(area.left(), 0, _MARK_SIZE, self._name_height())
            icon("warning", "warning").paint(painter, mark)
            area = area.adjusted(_MARK_SIZE + _PADDING, 0, 0, 0)
        if tagged and tagged.group not in ("", name):
            name += f" ({tagged.group})"

        font = self.font()
        font.setBold(True)
        painter.setFont(font)
        theme = colours()
        painter.setPen(QColor(theme.accent if index == self.current else theme.text))
        metrics = painter.fontMetrics()
        text = metrics.elidedText(one_line(name), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(QRect(area.left(), 0, area.width(), self._name_height()), LEFT, text)

    def _paint_fill_bar(self, painter: QPainter, area: QRect, index: int) -> None:
        theme = colours()
        bar = QRect(area.left(), area.bottom() - 5, area.width(), _FILL_BAR_HEIGHT)
        painter.fillRect(bar, QColor(theme.border))
        if index < len(self._fills):
            is_tagged = self._names[index] in self._tags
            bar.setWidth(round(bar.width() * self._fills[index]))
            painter.fillRect(bar, QColor(theme.primary if is_tagged else theme.faint))


class Preview(TableView):
    """A table of a source's rows, whose `header` shows and changes the tags."""

    # The current cell has changed.
    moved = Signal()

    def __init__(self) -> None:
        self._table_model = LazyModel()
        super().__init__("Preview", self._table_model)
        self._shown_table: object = None
        self.header = TagHeader()
        self.setHorizontalHeader(self.header)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.verticalHeader().show()

        self.header.sectionClicked.connect(self._go_to_column)
        self.header.column_focused.connect(self._go_to_column)
        self.horizontalScrollBar().valueChanged.connect(self.header.position_tag_lists)
        self.selectionModel().currentChanged.connect(self._announce_move)

    def show_source(self, source: Source) -> None:
        """Show a source. If only its tags have changed, the current cell stays where it is."""
        if source.table is not self._shown_table:
            self._show_new_table(source)
        self.header.show_tags(source)
        self._widen_columns_for_tags(source)

    def _show_new_table(self, source: Source) -> None:
        self._shown_table = source.table
        self.header.show_fills(())
        self._table_model.set_table(source.table)
        self.fit_columns(_MAX_FITTED_COLUMN_WIDTH)
        self.horizontalScrollBar().setValue(0)
        self.header.show_tags(source)
        self.go_to(0, _first_matched_column(source))

    def _widen_columns_for_tags(self, source: Source) -> None:
        tags = {tagged.column: tagged.tag for tagged in source.tags}
        for index, name in enumerate(source.table.column_names):
            caption = TAG_NAMES[tags.get(name)]
            needed = self.fontMetrics().horizontalAdvance(caption) + _TAG_LIST_EXTRA_WIDTH
            self.setColumnWidth(index, max(self.columnWidth(index), needed))

    @property
    def current_row(self) -> int:
        """The row of the current cell, or 0 if there is no current cell."""
        return max(self.currentIndex().row(), 0)

    def go_to(self, row: int, column: int | None = None) -> None:
        """Make a cell the current one. The column stays the same unless another is given."""
        if column is not None:
            self.header.current = column
        self.setCurrentIndex(self._table_model.index(row, self.header.current))

    def _go_to_column(self, column: int) -> None:
        self.go_to(self.current_row, column)

    def _announce_move(self) -> None:
        self.header.current = max(self.currentIndex().column(), 0)
        self.header.viewport().update()
        self.moved.emit()


def _first_matched_column(source: Source) -> int:
    """Return the index of the first tagged column other than the ID, or 0 if there is none."""
    names: list[str] = source.table.column_names
    for tagged in source.tags:
        if tagged.tag is not Tag.UNIQUE_ID:
            return names.index(tagged.column)
    return 0
