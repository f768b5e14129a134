"""The list of clusters, which sorts by its headers and keeps its position when they change."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QHeaderView

from samewise.core.records import Records
from samewise.gui.widgets.levels import LevelDelegate
from samewise.gui.widgets.tables import DISPLAY, LazyModel, Row, TableView
from samewise.review.browsing import Listing, Order, record_names
from samewise.rules.language.plan import STATUS_NAMES

_ID_COLUMN = 0
_NAME_COLUMN = 1
_SIZE_COLUMN = 2
_LEVEL_COLUMN = 3
_HEADERS = ("ID", "Name", "Size", "Level")
_SORT_CAPTIONS = ("Sort by ID", "Sort by name", "Sort by size", "Sort by level")
_SORT_ORDERS = (Order.ID, Order.NAME, Order.SIZE, Order.LEVEL)

_INITIAL_SORT_ORDER = int(Qt.ItemDataRole.InitialSortOrderRole)
# The ID column always has room for a number of this length.
_SHORTEST_MEASURED_ID = 1000
# This leaves room for most of a name beside the other columns.
_MIN_WIDTH = 270


class _ClusterListModel(LazyModel):
    """This model makes the first click on the Size header put the largest clusters first."""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        """Return a header's text, or the direction in which the Size column first sorts."""
        if role == _INITIAL_SORT_ORDER and section == _SIZE_COLUMN:
            return Qt.SortOrder.DescendingOrder.value
        return super().headerData(section, orientation, role)


class ClusterList(TableView):
    """This table has a row for each cluster, of which any number can be selected.

    It emits `chosen` with the ID of the cluster that the user moves to. It does not sort the rows
    itself, but emits `order_changed` so that its owner can supply a new listing.
    """

    chosen = Signal(int)
    order_changed = Signal()

    def __init__(self) -> None:
        self._model = _ClusterListModel()
        self._model.set_rows(_HEADERS, [])
        super().__init__("Cluster list", self._model)
        self.listing: Listing | None = None
        self._selecting_from_code = False

        self.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self._set_up_columns()
        self._add_sort_menu()
        self.selectionModel().selectionChanged.connect(self._emit_chosen)

    def _set_up_columns(self) -> None:
        self.setItemDelegateForColumn(_LEVEL_COLUMN, LevelDelegate(self))
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(_NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(_ID_COLUMN, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self.order_changed)

        metrics = self.fontMetrics()
        widest_status = max(metrics.horizontalAdvance(name) for name in STATUS_NAMES)
        self.setColumnWidth(_SIZE_COLUMN, metrics.horizontalAdvance("Size") + 30)
        self.setColumnWidth(_LEVEL_COLUMN, widest_status + 28)
        self.setMinimumWidth(_MIN_WIDTH)

    def _add_sort_menu(self) -> None:
        """Add a context menu for sorting, since the keyboard cannot reach the headers."""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for column, caption in enumerate(_SORT_CAPTIONS):
            action = self.addAction(caption)
            action.triggered.connect(lambda _checked=False, column=column: self._sort_by(column))

    @property
    def order(self) -> Order:
        """Return what the user has chosen to sort by."""
        return _SORT_ORDERS[self.horizontalHeader().sortIndicatorSection()]

    @property
    def descending(self) -> bool:
        """Return whether the user has chosen to sort from last to first."""
        return self.horizontalHeader().sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

    def show_listing(self, records: Records, listing: Listing, *, keep_position: bool) -> None:
        """Show a listing with nothing selected, either at the same position or from the top."""

        def fetch(start: int, stop: int) -> list[Row]:
            names = record_names(records, listing.first_rows[start:stop]).to_pylist()
            rows: list[Row] = []
            for index, name in enumerate(names, start):
                tidy_name = " ".join(name.split())
                if listing.checked[index]:
                    tidy_name = f"✓ {tidy_name}"
                size = f"{listing.sizes[index]:,}"
                status = STATUS_NAMES[listing.levels[index]]
                rows.append((listing.ids[index], tidy_name, size, status))
            return rows

        scroll_position = 0
        current_row = 0
        if keep_position:
            scroll_position = self.verticalScrollBar().value()
            current_row = max(self.currentIndex().row(), 0)

        self.listing = listing
        self._model.set_source(_HEADERS, len(listing), fetch)
        largest_id = listing.ids.max(initial=_SHORTEST_MEASURED_ID)
        self.setColumnWidth(_ID_COLUMN, self.fontMetrics().horizontalAdvance(str(largest_id)) + 18)

        # The scroll bar needs its new range before it can be given its position.
        self.updateGeometries()
        last_row = len(listing) - 1
        self._move_to(min(current_row, last_row), QItemSelectionModel.SelectionFlag.Clear)
        self.verticalScrollBar().setValue(scroll_position)

    def show_nothing(self) -> None:
        """Empty the list, and drop the records that it held."""
        self.listing = None
        self._model.set_rows(_HEADERS, [])

    def select_cluster(self, cluster: int | None) -> None:
        """Select a cluster, or nothing if it is not listed, without emitting `chosen`."""
        row = None
        if self.listing is not None and cluster is not None:
            row = self.listing.place_of(cluster)

        if row is None:
            self.clearSelection()
        elif row != self.currentIndex().row() or not self.selectionModel().hasSelection():
            flags = QItemSelectionModel.SelectionFlag
            self._move_to(row, flags.ClearAndSelect | flags.Rows)

    def selected_clusters(self) -> list[int]:
        """Return the IDs of all the selected clusters."""
        if self.listing is None:
            return []
        return list(self.listing.ids[self.selected_rows()].tolist())

    def selection_is_checked(self) -> bool:
        """Return whether every selected cluster is ticked as checked."""
        return self.listing is not None and bool(self.listing.checked[self.selected_rows()].all())

    def _move_to(self, row: int, selection_flags: QItemSelectionModel.SelectionFlag) -> None:
        """Make a row the current one, without emitting `chosen`."""
        self._selecting_from_code = True
        self.selectionModel().setCurrentIndex(self._model.index(row, _NAME_COLUMN), selection_flags)
        self._selecting_from_code = False

    def _sort_by(self, column: int) -> None:
        """Sort by a column in ascending order, or in descending order if it already ascends."""
        header = self.horizontalHeader()
        if column == header.sortIndicatorSection() and not self.descending:
            header.setSortIndicator(column, Qt.SortOrder.DescendingOrder)
        else:
            header.setSortIndicator(column, Qt.SortOrder.AscendingOrder)

    def _emit_chosen(self) -> None:
        if self._selecting_from_code or not self.listing:
            return
        # Of several selected clusters, the one that is shown is the one last moved to.
        row = self.currentIndex().row()
        if self.selectionModel().isSelected(self.currentIndex()):
            self.chosen.emit(int(self.listing.ids[row]))
