"""The Why tab beside a cluster's members."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from samewise.gui.page import Panel
from samewise.gui.session import Session
from samewise.gui.why_features import compare
from samewise.gui.why_panel import WhyPanel
from samewise.gui.widgets import Card, Label, button, column
from samewise.matching.engine import Matched
from samewise.workspace.browsing import Members

if TYPE_CHECKING:
    from samewise.gui.clusters_page import ClustersPage

_NARROWEST = 300


def install(page: ClustersPage) -> None:
    page.side_panels.addTab(WhyTab(page.session), "Why")
    page.header.controls.addWidget(button("Compare any two records…", partial(compare, page, page.session)))


class WhyTab(Panel):
    """Of the first two members that are picked, or else of one member and its best match."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._about, self.why = Label(role="muted", wrap=True), WhyPanel(session)
        card = Card("", self._about, self.why)
        card.body.setStretchFactor(self.why, 1)
        self.setLayout(column(card))
        self.setMinimumWidth(_NARROWEST)
        self.follow(session.result_changed, session.selection_changed)
        session.result_changed.connect(self.why.clear)

    def refresh(self) -> None:
        matched, cluster = self.session.matched, self.session.selected_cluster
        if matched is None or cluster is None:
            return
        members = Members.of(matched, cluster)
        picked = np.flatnonzero(np.isin(members.rows, self.session.selected_rows)).tolist()
        if len(members.rows) < 2:
            self.why.clear()
            self._about.setText(
                'This record is by itself. To see why it is not with another, "Compare any two records".'
            )
            return
        one, other = picked[:2] if len(picked) > 1 else _with_best_match(matched, members, picked)
        hint = " Ctrl-click to pick any two." * (len(members.rows) > 2)
        self._about.setText(f"Records {one + 1:,} and {other + 1:,}.{hint}")
        self.why.explain(matched, int(members.rows[one]), int(members.rows[other]))


def _with_best_match(matched: Matched, members: Members, picked: list[int]) -> tuple[int, int]:
    """Places among the members. With none picked, the member that matches least well is the one to explain."""
    place = picked[0] if picked else int(matched.clusters.best_level[members.rows].argmax())
    best = members.links.best_by_record()
    partners = best.right[best.left == place].tolist()
    return place, partners[0] if partners else int(place == 0)
