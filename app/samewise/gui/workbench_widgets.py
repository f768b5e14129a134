"""Small widgets that several parts of the Rules page use."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QListWidget, QMenu, QPushButton, QSplitter, QWidget

from samewise.gui.messages import Dialog
from samewise.gui.side_by_side import LEGEND, SideBySide
from samewise.gui.tables import TableView
from samewise.gui.widgets import Label, named
from samewise.sources.records import Records
from samewise.workspace.explaining import record_label


def halves(direction: Qt.Orientation, name: str, first: QWidget, second: QWidget, share: float) -> QSplitter:
    """The first starts with its `share` of the room."""
    splitter = QSplitter(direction)
    splitter.setObjectName(name)
    splitter.setChildrenCollapsible(False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([round(10_000 * share), round(10_000 * (1 - share))])
    return splitter


def line_edit(name: str, text: str = "", hint: str = "") -> QLineEdit:
    field = named(QLineEdit(text), name)
    field.setPlaceholderText(hint)
    return field


def sentence_list(name: str) -> QListWidget:
    made = named(QListWidget(), name)
    made.setWordWrap(True)
    made.setIconSize(QSize(16, 16))
    made.setResizeMode(QListWidget.ResizeMode.Adjust)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def menu_button(caption: str, menu: QMenu) -> QPushButton:
    made = named(QPushButton(f"{caption} ▾"), caption)
    made.setMenu(menu)
    made.setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }")
    return made


def stretch_columns(table: TableView, *places: int) -> None:
    """The others fit their contents."""
    table.fit_columns(190)
    table.horizontalHeader().setStretchLastSection(False)
    for place in places:
        table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)


class RecordsDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, records: Records, rows: Sequence[int], action: str = "") -> None:
        self.view = SideBySide()
        super().__init__(parent, title, Label(title, "heading"), self.view, Label(LEGEND, "muted"), action=action)
        self.view.show_records(records, rows, lambda place: f"Record {record_label(records, int(rows[place]))}")
        self.resize(820, 520)
