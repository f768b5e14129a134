"""The list of clusters, which sorts by its headers and keeps its place when the result changes."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QHeaderView

from samewise.gui.levels import STATUS_NAMES, LevelDelegate
from samewise.gui.tables import DISPLAY, LazyModel, Row, TableView
from samewise.sources.records import Records
from samewise.workspace.browsing import Listing, Order, record_names

_COLUMNS = {Order.ID: "ID", Order.NAME: "Name", Order.SIZE: "Size", Order.LEVEL: "Level"}
_ID, _NAME, _SIZE, _LEVEL = range(len(_COLUMNS))
_FIRST_ORDER = int(Qt.ItemDataRole.InitialSortOrderRole)


class _Model(LazyModel):
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == _FIRST_ORDER and section == _SIZE:
            return Qt.SortOrder.DescendingOrder.value
        return super().headerData(section, orientation, role)


class ClusterList(TableView):
    """`chosen` gives the ID of the cluster that the user moved to."""

    chosen = Signal(int)
    order_changed = Signal()

    def __init__(self) -> None:
        self._model = _Model()
        self._model.set_rows(list(_COLUMNS.values()), [])
        super().__init__("Cluster list", self._model)
        self.listing: Listing | None = None
        self._marking = False
        self.setItemDelegateForColumn(_LEVEL, LevelDelegate(self))
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(_ID, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self.order_changed)
        self.setColumnWidth(_SIZE, self.fontMetrics().horizontalAdvance("Size") + 30)
        self.setColumnWidth(_LEVEL, max(map(self.fontMetrics().horizontalAdvance, STATUS_NAMES)) + 28)
        self.selectionModel().selectionChanged.connect(self._tell_of_choice)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for place, title in enumerate(_COLUMNS.values()):
            action = self.addAction(f"Sort by {title if place == _ID else title.lower()}")
            action.triggered.connect(lambda _checked=False, place=place: self._sort_by(place))

    @property
    def order(self) -> tuple[Order, bool]:
        """And whether it descends."""
        header = self.horizontalHeader()
        return list(_COLUMNS)[
            header.sortIndicatorSection()
        ], header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

    def show_listing(self, records: Records, listing: Listing, *, keep_place: bool) -> None:
        def fetch(start: int, stop: int) -> list[Row]:
            names = record_names(records, listing.first_rows[start:stop]).to_pylist()
            return [
                (listing.ids[at], " ".join(name.split()), f"{listing.sizes[at]:,}", STATUS_NAMES[listing.levels[at]])
                for at, name in enumerate(names, start)
            ]

        top, current = (self.verticalScrollBar().value(), self.currentIndex().row()) if keep_place else (0, 0)
        self.listing = listing
        self._model.set_source(self._model.headers, len(listing), fetch)
        self.setColumnWidth(_ID, self.fontMetrics().horizontalAdvance(f"{listing.ids.max(initial=1000)}") + 18)
        self.updateGeometries()
        self._move_to(min(max(current, 0), len(listing) - 1), QItemSelectionModel.SelectionFlag.Clear)
        self.verticalScrollBar().setValue(top)

    def show_nothing(self) -> None:
        self.listing = None
        self._model.set_rows(self._model.headers, [])

    def mark(self, cluster: int | None) -> None:
        """Select a cluster if it is listed, without sending `chosen`."""
        flag = QItemSelectionModel.SelectionFlag
        place = None if self.listing is None or cluster is None else self.listing.place_of(cluster)
        if place is None:
            self.clearSelection()
        elif place != self.currentIndex().row() or not self.selectionModel().hasSelection():
            self._move_to(place, flag.ClearAndSelect | flag.Rows)

    def _move_to(self, place: int, selecting: QItemSelectionModel.SelectionFlag) -> None:
        self._marking = True
        self.selectionModel().setCurrentIndex(self._model.index(place, _NAME), selecting)
        self._marking = False

    def _sort_by(self, place: int) -> None:
        reverses = place == self.horizontalHeader().sortIndicatorSection() and not self.order[1]
        order = Qt.SortOrder.DescendingOrder if reverses else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(place, order)

    def _tell_of_choice(self) -> None:
        if not self._marking and self.listing and (selected := self.selectedIndexes()):
            self.chosen.emit(int(self.listing.ids[selected[0].row()]))
