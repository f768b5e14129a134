"""A source's rows, under a header in which each column's tag can be changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from samewise.gui.tables import LEFT, LazyModel, TableView, one_line
from samewise.gui.theme import colours
from samewise.gui.widgets import Choice, with_role
from samewise.sources.records import Source
from samewise.tags import Tag, TaggedColumn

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
    Tag.GENERIC_STRING: "Other text",
}
_PAD = 4
_AROUND_A_TAG = 50


def retagged(source: Source, place: int, tag: str | None) -> list[TaggedColumn]:
    """The source's tags, once the column at this place has that one."""
    name = source.table.column_names[place]
    earlier = next((one for one in source.tags if one.column == name), None)
    if tag == (earlier.tag if earlier else None):
        return list(source.tags)
    others = [one for one in source.tags if one.column != name and not one.tag == tag == Tag.UNIQUE_ID]
    group = earlier.group if earlier and earlier.group != name and tag != Tag.UNIQUE_ID else ""
    return [*others, TaggedColumn(name, Tag(tag), group)] if tag else others


def regrouped(source: Source, name: str, group: str) -> list[TaggedColumn]:
    """The source's tags, once the column of this name is in that group."""
    return [replace(one, group=group) if one.column == name else one for one in source.tags]


class TagHeader(QHeaderView):
    """Under each column's name are its tag and a line as long as the column is full.

    The drop-down lists are made as they come into sight, since a file may have thousands of columns.
    """

    tag_chosen = Signal(int, object)
    reached = Signal(int)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._fills: Sequence[float] = ()
        self.current = 0
        self._names: Sequence[str] = ()
        self._tags: dict[str, TaggedColumn] = {}
        self._choices: list[Choice] = []
        self._choice_height = self.fontMetrics().height() + 14
        self.setSectionsClickable(True)
        self.sectionResized.connect(self.place_choices)
        self.geometriesChanged.connect(self.place_choices)

    def show_tags(self, source: Source) -> None:
        self._names, self._tags = source.table.column_names, {one.column: one for one in source.tags}
        while len(self._choices) > len(self._names):
            self._choices[-1].hide()
            self._choices.pop().deleteLater()
        for place in range(len(self._choices)):
            self._fill_choice(place)
        self.place_choices()
        self.viewport().update()

    def show_fills(self, fills: Sequence[float]) -> None:
        self._fills = fills
        self.viewport().update()

    def place_choices(self) -> None:
        last_seen = self.logicalIndexAt(self.width() - 1)
        wanted = len(self._names) if last_seen < 0 else min(last_seen + 2, len(self._names))
        while len(self._choices) < min(wanted, self.count()):
            self._add_choice()
        for place, choice in enumerate(self._choices):
            left, width = self.sectionViewportPosition(place) + _PAD, self.sectionSize(place) - 2 * _PAD
            choice.setGeometry(left, self._name_height(), width, self._choice_height)

    def _add_choice(self) -> None:
        place, choice = len(self._choices), Choice("", TAG_NAMES.items())
        choice.setParent(self.viewport())
        choice.view().setMinimumWidth(choice.sizeHint().width() + _PAD)
        choice.activated.connect(partial(self._take_choice, place))
        choice.installEventFilter(self)
        self.setTabOrder(self._choices[-1] if self._choices else self.parentWidget(), choice)
        self._choices.append(choice)
        self._fill_choice(place)
        choice.show()

    def _fill_choice(self, place: int) -> None:
        choice, tagged = self._choices[place], self._tags.get(self._names[place])
        choice.setAccessibleName(f"What {self._names[place]} holds")
        choice.set_value(tagged.tag if tagged else None)
        with_role(choice, "tagged" if tagged else "untagged")

    def _take_choice(self, place: int, _option: int) -> None:
        self.tag_chosen.emit(place, self._choices[place].value())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, Choice):
            self.reached.emit(self._choices.index(watched))
        return super().eventFilter(watched, event)

    def _name_height(self) -> int:
        return self.fontMetrics().height() + 12

    def sizeHint(self) -> QSize:
        return QSize(self.defaultSectionSize(), self._name_height() + self._choice_height + 12)

    def paintSection(self, painter: QPainter, rect: QRect, place: int) -> None:
        if place >= len(self._names):
            return
        theme, tagged = colours(), self._tags.get(self._names[place])
        inner = rect.adjusted(_PAD + 1, 0, -_PAD - 1, 0)
        name = one_line(self._names[place] + (f" ({tagged.group})" if tagged and tagged.group else ""))
        font = self.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(theme.accent if place == self.current else theme.text))
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, inner.width())
        painter.drawText(QRect(inner.left(), 0, inner.width(), self._name_height()), LEFT, name)
        line = QRect(inner.left(), rect.bottom() - 5, inner.width(), 3)
        painter.fillRect(line, QColor(theme.border))
        if place < len(self._fills):
            line.setWidth(round(line.width() * self._fills[place]))
            painter.fillRect(line, QColor(theme.primary if tagged else theme.faint))


class Preview(TableView):
    """`moved` is sent when the current cell changes."""

    moved = Signal()

    def __init__(self) -> None:
        self._model = LazyModel()
        super().__init__("Preview", self._model)
        self._table: object = None
        self.header = TagHeader()
        self.setHorizontalHeader(self.header)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.verticalHeader().show()
        self.header.sectionClicked.connect(self._go_to_column)
        self.header.reached.connect(self._go_to_column)
        self.horizontalScrollBar().valueChanged.connect(self.header.place_choices)
        self.selectionModel().currentChanged.connect(self._tell_of_move)

    def show_source(self, source: Source) -> None:
        if source.table is not self._table:
            self._table = source.table
            self.header.show_fills(())
            self._model.set_table(source.table)
            self.fit_columns(210)
            self.horizontalScrollBar().setValue(0)
            self.header.show_tags(source)
            telling = [one.column for one in source.tags if one.tag is not Tag.UNIQUE_ID]
            self.go_to(0, source.table.column_names.index(telling[0]) if telling else 0)
        self.header.show_tags(source)
        tags = {one.column: one.tag for one in source.tags}
        for place, name in enumerate(source.table.column_names):
            needed = self.fontMetrics().horizontalAdvance(TAG_NAMES[tags.get(name)]) + _AROUND_A_TAG
            self.setColumnWidth(place, max(self.columnWidth(place), needed))

    @property
    def current_row(self) -> int:
        return max(self.currentIndex().row(), 0)

    def go_to(self, row: int, column: int | None = None) -> None:
        self.header.current = self.header.current if column is None else column
        self.setCurrentIndex(self._model.index(row, self.header.current))

    def _go_to_column(self, column: int) -> None:
        self.go_to(self.current_row, column)

    def _tell_of_move(self) -> None:
        self.header.current = max(self.currentIndex().column(), 0)
        self.header.viewport().update()
        self.moved.emit()
