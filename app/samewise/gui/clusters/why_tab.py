"""The Why tab, which stands beside the members of a cluster."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from samewise.gui.state.session import Session
from samewise.gui.why.features import open_compare_dialog
from samewise.gui.why.panel import WhyPanel
from samewise.gui.widgets.basic import Card, Label, button, column
from samewise.gui.widgets.page import Panel
from samewise.matching.engine import Matched
from samewise.review.browsing import Members

if TYPE_CHECKING:
    from samewise.gui.clusters.page import ClustersPage

_MIN_WIDTH = 300
_LONE_RECORD_ADVICE = (
    'This record is by itself. To see why it is not with another, "Compare any two records".'
)


def install(page: ClustersPage) -> None:
    """Add the Why tab to the Clusters page, and a button that compares any two records."""
    page.side_panels.addTab(WhyTab(page.session), "Why")
    open_dialog = partial(open_compare_dialog, page, page.session)
    page.header.controls.addWidget(button("Compare any two records…", open_dialog))


class WhyTab(Panel):
    """This tab explains why two members of the selected cluster are together."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._caption = Label(role="muted", wrap=True)
        self.why = WhyPanel(session)

        card = Card("", self._caption, self.why)
        card.body.setStretchFactor(self.why, 1)
        self.setLayout(column(card))
        self.setMinimumWidth(_MIN_WIDTH)

        self.follow(session.result_changed, session.selection_changed)
        session.result_changed.connect(self.why.clear)

    def refresh(self) -> None:
        """Explain a pair from the session's selected cluster."""
        matched = self.session.matched
        cluster = self.session.selected_cluster
        if matched is None or cluster is None:
            return
        members = Members.of(matched, cluster)
        if len(members.rows) < 2:
            self.why.clear()
            self._caption.setText(_LONE_RECORD_ADVICE)
            return

        is_picked = np.isin(members.rows, self.session.selected_rows)
        left, right = _pair_to_explain(matched, members, np.flatnonzero(is_picked).tolist())
        caption = f"Records {left + 1:,} and {right + 1:,}."
        if len(members.rows) > 2:
            caption += " Ctrl-click to pick any two."
        self._caption.setText(caption)
        self.why.explain(matched, int(members.rows[left]), int(members.rows[right]))


def _pair_to_explain(matched: Matched, members: Members, picked: list[int]) -> tuple[int, int]:
    """Return two indexes among the members of a cluster, given those that the user has picked.

    They are the first two picked members, or the one picked member and its best match. If none is
    picked, they are the member that matches least well and its best match.
    """
    if len(picked) >= 2:
        return picked[0], picked[1]
    if picked:
        return picked[0], _best_match_of(picked[0], members)

    # A looser match has a higher level.
    weakest = int(matched.clusters.best_level[members.rows].argmax())
    return weakest, _best_match_of(weakest, members)


def _best_match_of(member: int, members: Members) -> int:
    """Return the index of a member's best match, or of the first other member if it has none."""
    best_links = members.links.best_by_record()
    partners = best_links.right[best_links.left == member].tolist()
    if partners:
        return partners[0]
    return 1 if member == 0 else 0
