"""The view of the Review page that lists groups of like cases, to be answered together."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSplitter, QWidget

from samewise.core.wording import counted
from samewise.explain.wording import record_texts
from samewise.gui.widgets.basic import ElidedLabel, boxed, column
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.review.groups import Group
from samewise.review.questions import Questions
from samewise.review.state import Pair, ReviewState

_GROUP_HEADERS = ("Like cases", "They agree on", "They are")
_PAIR_HEADERS = ("Record A", "Record B")
_STANDINGS = {True: "Together", False: "Apart"}
# The key by which each column sorts the groups. The first column puts the largest group first.
_SORT_KEYS = (lambda group: -len(group), lambda group: group.shared, lambda group: group.joined)
_UNSORTED = -1


class GroupsView(QWidget):
    """The groups are listed above the pairs of the selected ones.

    An answer is for the pairs that are selected, or for all that are listed if none is.
    """

    selection_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._state: ReviewState | None = None
        self._groups: list[Group] = []
        self._listed: Questions | None = None

        self._group_model = LazyModel()
        self._pair_model = LazyModel()
        self.groups = TableView("Groups of like cases", self._group_model)
        self.pairs = TableView("Pairs of the group", self._pair_model)
        self._scope = ElidedLabel(role="muted")
        self._set_up_tables()

        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.setObjectName("groups")
        splitter.addWidget(self.groups)
        splitter.addWidget(boxed(column(self.pairs, self._scope, gap=6)))
        splitter.setChildrenCollapsible(False)
        splitter.setSizes([200, 300])
        self.setLayout(column(splitter))

    def _set_up_tables(self) -> None:
        for table in (self.groups, self.pairs):
            table.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self.groups.selectionModel().selectionChanged.connect(self._list_pairs)
        self.pairs.selectionModel().selectionChanged.connect(self._show_scope)

        header = self.groups.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(_UNSORTED, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self._list_groups(self._selected_group()))

        self.pairs.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.pairs.setWordWrap(True)
        self.pairs.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 10)

    def show_groups(self, state: ReviewState, chosen: Group | None = None) -> None:
        """List a state's groups. The selection goes to `chosen`, or else stays if it can."""
        chosen = chosen or self._selected_group()
        self._state = state
        self._list_groups(chosen)

    def clear(self) -> None:
        """Remove every record from the view."""
        self._state = None
        self._list_groups(None)

    def chosen_pairs(self) -> list[Pair]:
        """Return the pairs that an answer would be for."""
        if not (self._state and self._listed):
            return []
        selected = self.pairs.selected_rows()
        questions = self._listed.take(np.array(selected)) if selected else self._listed
        return self._state.pairs_of(questions)

    def _selected_group(self) -> Group | None:
        rows = self.groups.selected_rows()
        return self._groups[rows[0]] if rows else None

    def _list_groups(self, chosen: Group | None) -> None:
        header = self.groups.horizontalHeader()
        self._groups = list(self._state.groups) if self._state else []
        if header.sortIndicatorSection() in range(len(_SORT_KEYS)):
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self._groups.sort(key=_SORT_KEYS[header.sortIndicatorSection()], reverse=descending)

        rows = [(group.title, group.shared, _STANDINGS[group.joined]) for group in self._groups]
        self._group_model.set_rows(_GROUP_HEADERS, rows)
        self.groups.fit_columns(widest=max(self.width() // 2, 300))
        self._list_pairs()

        selected_row = 0
        for row, group in enumerate(self._groups):
            if chosen and (group.pattern, group.joined) == (chosen.pattern, chosen.joined):
                selected_row = row
        self.groups.selectRow(selected_row)

    def _list_pairs(self) -> None:
        selected = [self._groups[row].questions for row in self.groups.selected_rows()]
        if self._state and selected:
            listed = Questions.concat(selected)
            records = self._state.snapshot.records

            def fetch(start: int, stop: int) -> list[Row]:
                left = record_texts(records, listed.left[start:stop])
                right = record_texts(records, listed.right[start:stop])
                return list(zip(left, right, strict=True))

            self._listed = listed
            self._pair_model.set_source(_PAIR_HEADERS, len(listed), fetch)
        else:
            self._listed = None
            self._pair_model.set_rows(_PAIR_HEADERS, [])
        self._show_scope()

    def _show_scope(self) -> None:
        selected_count = len(self.pairs.selected_rows())
        if not self._listed:
            scope = "Select a group to see its pairs."
        elif selected_count:
            scope = f"Your answer is for the {counted(selected_count, 'selected pair')} only."
        else:
            scope = (
                f"Your answer is for all {len(self._listed):,} pairs. "
                "To answer exceptions first, select them."
            )
        self._scope.setText(scope)
        self.selection_changed.emit()
