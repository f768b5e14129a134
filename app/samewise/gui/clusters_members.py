"""The selected cluster: its members side by side, a toolbar, and panels beside them."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QToolBar

from samewise.gui.clusters_graph import Graph
from samewise.gui.levels import STATUS_NAMES, LevelBadge
from samewise.gui.page import Panel
from samewise.gui.session import Session
from samewise.gui.side_by_side import LEGEND, SideBySide
from samewise.gui.widgets import Card, ElidedLabel, Label, boxed, column, named, row
from samewise.matching.engine import Matched
from samewise.rules.plan import NO_MATCH
from samewise.wording import counted
from samewise.workspace.browsing import Members


class MembersPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: tuple[Matched | None, int | None] = None, None
        self._members: Members | None = None
        self._title, self._badge, self._facts = Label(role="heading"), LevelBadge(), ElidedLabel(role="muted")
        self.toolbar = named(QToolBar(), "Cluster actions")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.setIconSize(QSize(16, 16))
        self.table = SideBySide("Members")
        self.table.picked.connect(self._take_picked_columns)
        self.graph, self._graph_note = Graph(), Label(role="muted", wrap=True)
        self.graph.picked.connect(self._take_picked_nodes)
        graph_card = Card("", self.graph, self._graph_note)
        graph_card.body.setStretch(0, 1)
        self.side_panels = named(QTabWidget(), "About this cluster")
        self.side_panels.addTab(graph_card, "Matches")
        heading = row(self._title, self._badge, self._facts, self.toolbar, gap=8)
        heading.setStretch(2, 1)
        self._title.setMinimumHeight(self.side_panels.tabBar().sizeHint().height())
        splitter = QSplitter()
        splitter.setObjectName("members")
        splitter.addWidget(boxed(column(heading, self.table, ElidedLabel(LEGEND, "muted"), gap=6)))
        splitter.addWidget(self.side_panels)
        splitter.setCollapsible(0, False)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([560, 230])
        self.setLayout(column(splitter))
        self.follow(session.result_changed, session.selection_changed)
        session.result_changed.connect(self._let_go)

    def _let_go(self) -> None:
        """The records of a store that is locked must not linger, even out of sight."""
        if self.session.matched is None:
            self._shown, self._members = (None, None), None
            self.table.show_nothing()

    def refresh(self) -> None:
        matched, cluster = self.session.matched, self.session.selected_cluster
        if matched is None or cluster is None:
            return
        if self._members is None or (matched, cluster) != self._shown:
            members = Members.of(matched, cluster)
            if not len(members.rows):
                return
            self._show_cluster(matched, cluster, members)
            self._shown, self._members = (matched, cluster), members
        rows, links = self._members
        self.table.pick_rows(self.session.selected_rows)
        picked = np.flatnonzero(np.isin(rows, self.session.selected_rows)).tolist()
        self.graph.show_links(links, len(rows), set(picked))
        if len(rows) == 1:
            self._graph_note.setText("This record is in a cluster by itself.")
        elif len(self.graph.nodes) < len(rows):
            self._graph_note.setText(f"{len(self.graph.nodes)} of {len(rows):,}. Pick a record to see those near it.")
        else:
            self._graph_note.setText("Click a line to pick its pair.")

    def _show_cluster(self, matched: Matched, cluster: int, members: Members) -> None:
        clusters, rows = matched.clusters, members.rows
        flags = {
            "ambiguous": clusters.ambiguous[rows[0]],
            "joined by a reviewer": clusters.manual[rows[0]],
            "too little to compare": np.isin(matched.keyless, rows).any(),
        }
        self._title.setText(f"Cluster {cluster}")
        self._badge.set_level(int(clusters.status[rows[0]]))
        self._facts.setText(" · ".join([counted(len(rows), "record"), *(name for name in flags if flags[name])]))

        def caption(place: int) -> str:
            level = clusters.best_level[rows[place]]
            return f"Record {place + 1:,}" + (f" · {STATUS_NAMES[level]}" if len(rows) > 2 and level < NO_MATCH else "")

        across, down = self.table.horizontalScrollBar().value(), self.table.verticalScrollBar().value()
        self.table.show_records(matched.records, rows, caption)
        self.table.horizontalScrollBar().setValue(across if cluster == self._shown[1] else 0)
        self.table.verticalScrollBar().setValue(down)

    def _take_picked_columns(self) -> None:
        self.session.select(self._shown[1], self.table.picked_rows())

    def _take_picked_nodes(self, places: list[int]) -> None:
        if self._members:
            self.session.select(self._shown[1], self._members.rows[places].tolist())
