"""Small widgets that several parts of the Rules page use."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QListWidget,
    QMenu,
    QPushButton,
    QSplitter,
    QWidget,
)

from samewise.core.records import Records
from samewise.explain.wording import record_label
from samewise.gui.widgets.basic import Label, named
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.side_by_side import LEGEND, SideBySide
from samewise.gui.widgets.tables import TableView

# A splitter shares its room in proportion to sizes that add up to more than it has.
_OVERSIZE_PIXELS = 10_000
_MAX_FITTED_COLUMN_WIDTH = 190
# This is less than usual, to leave more room for the columns that stretch.
_FITTED_COLUMN_PADDING = 14


def halves(
    direction: Qt.Orientation, name: str, first: QWidget, second: QWidget, share: float
) -> QSplitter:
    """Return a splitter of two widgets, in which the first starts with `share` of the room."""
    splitter = QSplitter(direction)
    splitter.setObjectName(name)
    splitter.setChildrenCollapsible(False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([round(_OVERSIZE_PIXELS * share), round(_OVERSIZE_PIXELS * (1 - share))])
    return splitter


def line_edit(name: str, text: str = "", hint: str = "") -> QLineEdit:
    """Return a text field with this accessible name, which shows `hint` while it is empty."""
    field = named(QLineEdit(text), name)
    field.setPlaceholderText(hint)
    return field


def sentence_list(name: str) -> QListWidget:
    """Return a list whose items wrap onto several lines, each with room for a small icon."""
    widget = named(QListWidget(), name)
    widget.setWordWrap(True)
    widget.setIconSize(QSize(16, 16))
    widget.setResizeMode(QListWidget.ResizeMode.Adjust)
    widget.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return widget


def menu_button(caption: str, menu: QMenu) -> QPushButton:
    """Return a button that opens a menu, with an arrow in its caption in place of Qt's own."""
    widget = named(QPushButton(f"{caption} ▾"), caption)
    widget.setMenu(menu)
    widget.setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }")
    return widget


def stretch_columns(table: TableView, *columns: int) -> None:
    """Fit a table's columns to their contents, and let these ones share the spare room."""
    table.fit_columns(_MAX_FITTED_COLUMN_WIDTH, _FITTED_COLUMN_PADDING)
    header = table.horizontalHeader()
    header.setStretchLastSection(False)
    for column in columns:
        header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)


class RecordsDialog(Dialog):
    """Shows some records side by side."""

    def __init__(
        self, parent: QWidget, title: str, records: Records, rows: Sequence[int], action: str = ""
    ) -> None:
        def record_heading(index: int) -> str:
            return f"Record {record_label(records, int(rows[index]))}"

        self.view = SideBySide()
        heading = Label(title, "heading")
        legend = Label(LEGEND, "muted")
        super().__init__(parent, title, heading, self.view, legend, action=action)
        self.view.show_records(records, rows, record_heading)
        self.resize(820, 520)
