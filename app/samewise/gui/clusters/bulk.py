"""The buttons under the list of clusters, which accept, reject or tick all that are selected."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from samewise.core.wording import counted
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.access import ensure_store
from samewise.gui.widgets.basic import button, row
from samewise.gui.widgets.decisions import change_decisions
from samewise.review.whole_clusters import decide_clusters
from samewise.store.results import Change

if TYPE_CHECKING:
    from samewise.gui.clusters.list import ClusterList
    from samewise.gui.state.session import Session


class BulkActions(QWidget):
    """Each button makes one change to the store, which Edit > Undo takes back whole."""

    def __init__(self, session: Session, cluster_list: ClusterList) -> None:
        super().__init__()
        self._session = session
        self._list = cluster_list

        self._accept = button("Accept", partial(self._ask_to_decide, same=True))
        self._accept.setToolTip("The records of each selected cluster are all the same")
        self._reject = button("Reject", partial(self._ask_to_decide, same=False))
        self._reject.setToolTip("The records of each selected cluster are all different")
        self._tick = button("Checked", self._ask_to_tick, icon_name="check")
        self._tick.setToolTip("Tick the selected clusters as checked, or take their ticks off")
        self.setLayout(row(self._accept, self._reject, self._tick, gap=6))

        cluster_list.selectionModel().selectionChanged.connect(self._enable_buttons)
        cluster_list.model().modelReset.connect(self._enable_buttons)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        for action_button in (self._accept, self._reject, self._tick):
            action_button.setEnabled(self._list.selectionModel().hasSelection())

    # Saving a store lists the clusters afresh, so the selection is read before that.

    def _ask_to_decide(self, *, same: bool) -> None:
        cluster_ids = self._list.selected_clusters()
        ensure_store(self._session, self, partial(self._decide, cluster_ids, same))

    def _ask_to_tick(self) -> None:
        cluster_ids = self._list.selected_clusters()
        checked = not self._list.selection_is_checked()
        ensure_store(self._session, self, partial(self._set_ticks, cluster_ids, checked))

    def _decide(self, cluster_ids: list[int], same: bool) -> None:
        store = self._session.store
        snapshot = shown_snapshot(self._session)
        if store and snapshot:
            change = partial(decide_clusters, store, snapshot, cluster_ids, same)
            done = partial(self._announce, "Accepted" if same else "Rejected", cluster_ids)
            change_decisions(self._session, self, change, done)

    def _set_ticks(self, cluster_ids: list[int], checked: bool) -> None:
        store = self._session.store
        if store:
            done = partial(self._announce, "Ticked" if checked else "Unticked", cluster_ids)
            self._session.tasks.start(
                lambda _progress: store.ticks.set(cluster_ids, checked), done, cancellable=False
            )

    def _announce(self, verb: str, cluster_ids: list[int], _change: Change) -> None:
        clusters = counted(len(cluster_ids), "cluster")
        self._session.announce(f"{verb} {clusters}. Edit > Undo takes that back.")
        self._list.setFocus()
