"""The panel that shows the selected cluster."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QTabWidget, QToolBar

from samewise.core.arrays import Ints
from samewise.core.wording import counted
from samewise.gui.clusters.graph import MatchGraph
from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import Card, ElidedLabel, Label, boxed, button, column, named, row
from samewise.gui.widgets.levels import LevelBadge
from samewise.gui.widgets.page import Panel
from samewise.gui.widgets.side_by_side import LEGEND, SideBySide
from samewise.matching.engine import Matched
from samewise.review.browsing import Members
from samewise.rules.language.plan import NO_MATCH, STATUS_NAMES

# This leaves room for the names of the fields and one whole record.
_MIN_TABLE_WIDTH = 300
# In a narrower panel, two records and the tabs do not fit side by side.
_WIDTH_FOR_TABS = 780
_GRAPH_TAB = 0
# A graph of fewer records says nothing that the heading does not.
_FEWEST_TO_DRAW = 3


class MembersPanel(Panel):
    """This shows a cluster's members side by side, with a toolbar above and tabs beside them.

    The tabs are shown if there is room for them, until the user opens or closes them.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown_result: Matched | None = None
        self._shown_cluster: int | None = None
        self._members: Members | None = None

        self._title = Label(role="heading")
        self._badge = LevelBadge()
        self._details = ElidedLabel(role="muted")
        self.toolbar = _action_bar()

        self.table = SideBySide("Members")
        self.table.setMinimumWidth(_MIN_TABLE_WIDTH)
        self.graph = MatchGraph()
        self._graph_note = Label(role="muted", wrap=True)
        self.side_panels = named(QTabWidget(), "About this cluster")
        self._tabs_button = button("Explain", self._toggle_tabs)
        self._tabs_button.setCheckable(True)
        self._tabs_button.setToolTip("Show or hide why these records are together")
        self._tabs_follow_width = True
        self._prefers_graph = True
        self._lay_out()

        self.side_panels.tabBarClicked.connect(self._remember_tab)
        self.table.picked.connect(self._select_from_table)
        self.graph.picked.connect(self._select_from_graph)
        self.follow(session.result_changed, session.selection_changed)
        session.result_changed.connect(self._drop_closed_records)

    def _lay_out(self) -> None:
        graph_card = Card("", self.graph, self._graph_note)
        graph_card.body.setStretch(0, 1)
        self.side_panels.addTab(graph_card, "Matches")

        heading = row(
            self._title, self._badge, self._details, self.toolbar, self._tabs_button, gap=8
        )
        heading.setStretchFactor(self._details, 1)

        splitter = QSplitter()
        splitter.setObjectName("members")
        splitter.addWidget(boxed(column(self.table, ElidedLabel(LEGEND, "muted"), gap=6)))
        splitter.addWidget(self.side_panels)
        splitter.setChildrenCollapsible(False)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([560, 230])
        layout = column(heading, splitter, gap=6)
        layout.setStretchFactor(splitter, 1)
        self.setLayout(layout)
        self._show_tabs(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Show the tabs only if that leaves the records their room."""
        super().resizeEvent(event)
        if self._tabs_follow_width:
            self._show_tabs(self.width() >= _WIDTH_FOR_TABS)

    def _toggle_tabs(self) -> None:
        self._tabs_follow_width = False
        self._show_tabs(self._tabs_button.isChecked())

    def _show_tabs(self, shown: bool) -> None:
        self._tabs_button.setChecked(shown)
        self.side_panels.setVisible(shown)

    def _remember_tab(self, index: int) -> None:
        if self.side_panels.isTabVisible(_GRAPH_TAB):
            self._prefers_graph = index == _GRAPH_TAB

    def _offer_graph(self, offered: bool) -> None:
        """Show or hide the graph's tab. When it comes back, so does the user's choice of tab."""
        if offered == self.side_panels.isTabVisible(_GRAPH_TAB):
            return
        self.side_panels.setTabVisible(_GRAPH_TAB, offered)
        if offered and self._prefers_graph:
            self.side_panels.setCurrentIndex(_GRAPH_TAB)

    def _drop_closed_records(self) -> None:
        """Drop the records when the result goes, so that a locked store leaves none behind."""
        if self.session.matched is None:
            self._shown_result = None
            self._shown_cluster = None
            self._members = None
            self.table.show_nothing()

    def refresh(self) -> None:
        """Show the session's selected cluster, and highlight its selected records."""
        matched = self.session.matched
        cluster = self.session.selected_cluster
        if matched is None or cluster is None:
            return

        is_shown = matched == self._shown_result and cluster == self._shown_cluster
        if self._members is None or not is_shown:
            members = Members.of(matched, cluster)
            if len(members.rows) == 0:
                return
            self._show_heading(matched, cluster, members.rows)
            self._show_table(matched, cluster, members.rows)
            self._shown_result = matched
            self._shown_cluster = cluster
            self._members = members

        self.table.pick_rows(self.session.selected_rows)
        self._show_graph(self._members)

    def _show_heading(self, matched: Matched, cluster: int, rows: Ints) -> None:
        clusters = matched.clusters
        # Every member carries the status and marks of the whole cluster.
        first_row = rows[0]
        details = [counted(len(rows), "record")]
        if clusters.ambiguous[first_row]:
            details.append("ambiguous")
        if clusters.manual[first_row]:
            details.append("joined by a reviewer")
        if np.isin(matched.keyless, rows).any():
            details.append("too little to compare")

        self._title.setText(f"Cluster {cluster}")
        self._badge.set_level(int(clusters.status[first_row]))
        self._details.setText(" · ".join(details))

    def _show_table(self, matched: Matched, cluster: int, rows: Ints) -> None:
        """Show the members, keeping the same fields in view."""
        best_levels = matched.clusters.best_level

        def caption(index: int) -> str:
            name = f"Record {index + 1:,}"
            level = best_levels[rows[index]]
            # The level of a pair is already in the heading.
            if len(rows) > 2 and level < NO_MATCH:
                return f"{name} · {STATUS_NAMES[level]}"
            return name

        vertical_position = self.table.verticalScrollBar().value()
        horizontal_position = 0
        if cluster == self._shown_cluster:
            horizontal_position = self.table.horizontalScrollBar().value()

        self.table.show_records(matched.records, rows, caption)
        self.table.horizontalScrollBar().setValue(horizontal_position)
        self.table.verticalScrollBar().setValue(vertical_position)

    def _show_graph(self, members: Members) -> None:
        size = len(members.rows)
        self._offer_graph(size >= _FEWEST_TO_DRAW)
        is_selected = np.isin(members.rows, self.session.selected_rows)
        selected_nodes = set(np.flatnonzero(is_selected).tolist())
        self.graph.show_links(members.links, size, selected_nodes)

        drawn_count = len(self.graph.nodes)
        if drawn_count < size:
            note = f"{drawn_count} of {size:,}. Pick a record to see those near it."
        else:
            note = "Click a line to pick its pair."
        self._graph_note.setText(note)

    def _select_from_table(self) -> None:
        self.session.select(self._shown_cluster, self.table.picked_rows())

    def _select_from_graph(self, nodes: list[int]) -> None:
        if self._members:
            self.session.select(self._shown_cluster, self._members.rows[nodes].tolist())


def _action_bar() -> QToolBar:
    """Return an empty toolbar, which is always wide enough for all its actions."""
    toolbar = named(QToolBar(), "Cluster actions")
    toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toolbar.setIconSize(QSize(16, 16))
    toolbar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return toolbar
