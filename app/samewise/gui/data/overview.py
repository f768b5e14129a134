"""All of a source's columns on one screen, with the doubtful tags marked."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from math import ceil

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListView, QListWidget, QListWidgetItem, QMenu, QWidget

from samewise.core.records import Source
from samewise.core.tags import TaggedColumn
from samewise.gui.data.preview import TAG_NAMES, tagged_column
from samewise.gui.widgets.basic import (
    ElidedLabel,
    Label,
    button,
    column,
    named,
    plain_tip,
    row,
    with_role,
)
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.tables import one_line
from samewise.io.detect.tags import ColumnGuess

_COLUMN_INDEX = Qt.ItemDataRole.UserRole
_KEYS_THAT_OPEN = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_F2)
_ROWS_SEARCHED_FOR_EXAMPLES = 500
_EXAMPLES_SHOWN = 4
# The least widths of a tile, in average characters.
_MATCHED_TILE_WIDTH = 26
_UNMATCHED_TILE_WIDTH = 20
# These sizes are in pixels.
_TILE_PADDING = 8
_FRAME = 8
# The matched columns may take this share of the height before they scroll.
_MOST_HEIGHT_FOR_MATCHED = 0.6


class _Tiles(QListWidget):
    """A grid of columns that fills its width. A click or Enter asks for the tags of one."""

    menu_wanted = Signal()

    def __init__(self, name: str, lines: int, least_characters: int) -> None:
        super().__init__()
        self._lines = lines
        self._least_characters = least_characters
        with_role(named(self, name), "tiles")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.itemClicked.connect(self.menu_wanted)

    def fit_tiles(self) -> int:
        """Size the tiles to fill the width, and return the height that shows them all."""
        metrics = self.fontMetrics()
        width = self.width() - self.verticalScrollBar().sizeHint().width() - _FRAME
        per_row = max(width // (self._least_characters * metrics.averageCharWidth()), 1)
        size = QSize(width // per_row, self._lines * metrics.lineSpacing() + _TILE_PADDING)
        self.setGridSize(size)
        for index in range(self.count()):
            self.item(index).setSizeHint(size)
        return max(ceil(self.count() / per_row), 1) * size.height() + _FRAME

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ask for the menu of tags on Enter, Space or F2."""
        if event.key() in _KEYS_THAT_OPEN and self.currentItem():
            self.menu_wanted.emit()
        else:
            super().keyPressEvent(event)


class Overview(QWidget):
    """Shows the doubtful and matched columns above the others. A menu changes each one's tag."""

    # It gives the column's index and its new tag, which is None for no tag.
    tag_chosen = Signal(int, object)
    # It gives the index of a column that the user wants to see among the rows.
    rows_wanted = Signal(int)
    all_confirmed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._source = Source.of_rows("", (), ())
        self._guesses: Mapping[str, ColumnGuess] = {}
        self._current = -1

        self._matched = _Tiles("Matched columns", 2, _MATCHED_TILE_WIDTH)
        self._unmatched = _Tiles("Columns that are not matched", 1, _UNMATCHED_TILE_WIDTH)
        for tiles in (self._matched, self._unmatched):
            tiles.menu_wanted.connect(partial(self._open_menu, tiles))
            tiles.currentItemChanged.connect(partial(self._move_to, tiles))
        self._matched_heading = ElidedLabel(role="heading")
        self._unmatched_heading = ElidedLabel(role="heading")
        self._confirm_button = button("These tags are right", self.all_confirmed.emit, "link")
        self._filter = named(QLineEdit(), "Find a column")
        self._filter.setPlaceholderText("Find a column")
        self._filter.setClearButtonEnabled(True)
        self._filter.textChanged.connect(self._fill)
        self._examples = ElidedLabel()
        self._reason = Label(role="muted", wrap=True)
        self._lay_out()

    def _lay_out(self) -> None:
        top = row(self._matched_heading, self._confirm_button)
        middle = row(self._unmatched_heading, self._filter)
        top.setStretch(0, 1)
        middle.setStretch(0, 2)
        middle.setStretch(1, 1)
        lists = (top, self._matched, middle, self._unmatched)
        self.setLayout(column(*lists, self._examples, self._reason, gap=6))

    def show_source(self, source: Source, guesses: Mapping[str, ColumnGuess]) -> None:
        """Show a source's tags. `guesses` has those that the user has not confirmed, by column."""
        if source.table is not self._source.table:
            self._current = -1
            self._filter.clear()
        self._source = source
        self._guesses = guesses
        self._confirm_button.setVisible(bool(guesses))
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fit the tiles to the new size."""
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        most = int(self.height() * _MOST_HEIGHT_FOR_MATCHED)
        self._matched.setMaximumHeight(min(self._matched.fit_tiles(), most))
        self._unmatched.fit_tiles()

    def _fill(self) -> None:
        """List the columns again, and stay on the current one, wherever it now belongs."""
        current = self._current
        had_focus = self._matched.hasFocus() or self._unmatched.hasFocus()
        self._matched.clear()
        self._unmatched.clear()

        wanted = self._filter.text().casefold()
        tags = {tagged.column: tagged for tagged in self._source.tags}
        columns = list(enumerate(self._source.table.column_names))
        columns.sort(key=lambda numbered: not self._is_doubtful(numbered[1]))
        for index, name in columns:
            is_prominent = name in tags or self._is_doubtful(name)
            if not is_prominent and wanted not in name.casefold():
                continue
            tiles = self._matched if is_prominent else self._unmatched
            item = self._tile(name, tags.get(name))
            item.setData(_COLUMN_INDEX, index)
            tiles.addItem(item)
            if index == current:
                tiles.setCurrentItem(item)
                if had_focus:
                    tiles.setFocus()

        self._current = current
        self._show_counts(len(tags))
        self._describe_current()
        self._fit()

    def _show_counts(self, tagged_count: int) -> None:
        doubtful_count = sum(map(self._is_doubtful, self._guesses))
        heading = f"Matched ({tagged_count})"
        if doubtful_count:
            heading += f", and to check ({doubtful_count})"
        self._matched_heading.setText(heading)
        others = self._source.table.num_columns - self._matched.count()
        self._unmatched_heading.setText(f"Not matched ({others:,})")

    def _is_doubtful(self, name: str) -> bool:
        return name in self._guesses and self._guesses[name].is_doubtful

    def _tile(self, name: str, tagged: TaggedColumn | None) -> QListWidgetItem:
        caption = TAG_NAMES[tagged.tag if tagged else None]
        if tagged and tagged.group not in ("", name):
            caption += f" ({one_line(tagged.group)})"

        item = QListWidgetItem(one_line(name))
        if self._is_doubtful(name):
            item.setText(f"{one_line(name)}\n→ {caption}?")
            item.setIcon(icon("warning", "warning"))
            font = item.font()
            font.setBold(True)
            item.setFont(font)
        elif tagged:
            item.setText(f"{one_line(name)}\n→ {caption}")
            item.setIcon(icon("check", "accent"))
        item.setToolTip(plain_tip(f"{name}\n{self._examples_of(name)}\n{self._why(name)}".strip()))
        return item

    def _examples_of(self, name: str) -> str:
        cells = self._source.table[name].slice(0, _ROWS_SEARCHED_FOR_EXAMPLES).unique()
        values = [
            one_line(cell) for cell in cells[: _EXAMPLES_SHOWN + 1].to_pylist() if cell.strip()
        ]
        return "  ·  ".join(values[:_EXAMPLES_SHOWN]) or "(blank at the start of the file)"

    def _why(self, name: str) -> str:
        return self._guesses[name].reason if name in self._guesses else ""

    def _move_to(self, tiles: _Tiles, item: QListWidgetItem | None, _previous: object) -> None:
        if item is None:
            return
        other = self._unmatched if tiles is self._matched else self._matched
        other.setCurrentRow(-1)
        self._current = item.data(_COLUMN_INDEX)
        self._describe_current()

    def _describe_current(self) -> None:
        if self._current < 0:
            self._examples.setText("Click a column to change its tag.")
            self._reason.clear()
            return
        name = self._source.table.column_names[self._current]
        self._examples.setText(f"{name}:  {self._examples_of(name)}")
        self._reason.setText(self._why(name))

    def _open_menu(self, tiles: _Tiles) -> None:
        """Offer the tags for the current column. Choosing the one that it has confirms it."""
        index = tiles.currentItem().data(_COLUMN_INDEX)
        tagged = tagged_column(self._source, self._source.table.column_names[index])
        menu = named(QMenu(self), "Tags")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for tag, caption in TAG_NAMES.items():
            action = menu.addAction(caption, partial(self.tag_chosen.emit, index, tag))
            action.setCheckable(True)
            if tag == (tagged.tag if tagged else None):
                action.setChecked(True)
                menu.setActiveAction(action)
        menu.addSeparator()
        menu.addAction("Show its rows and its group", partial(self.rows_wanted.emit, index))

        tile = tiles.visualItemRect(tiles.currentItem())
        menu.popup(tiles.viewport().mapToGlobal(tile.bottomLeft()))
