"""Correcting clusters by hand on the Clusters page: splitting, merging, and moving a record."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QTableView

from samewise.core.arrays import Ints
from samewise.core.wording import counted
from samewise.explain.wording import record_label
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.access import ensure_store
from samewise.gui.why.finder import RecordFinder, RecordList
from samewise.gui.widgets.basic import Label, named
from samewise.gui.widgets.decisions import change_decisions
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.messages import Dialog
from samewise.review.text_search import TextSearch
from samewise.store.results import Change
from samewise.store.snapshots import Snapshot

if TYPE_CHECKING:
    from samewise.gui.clusters.page import ClustersPage

_DIALOG_WIDTH = 820


def install(page: ClustersPage) -> None:
    """Add Split, Move and Merge to the toolbar of the Clusters page."""
    session = page.session
    split = _add_action(
        page, SplitDialog, "split", "Ctrl+Shift+T", "Take some records out of this cluster"
    )
    move = _add_action(
        page, MoveDialog, "forward", "Ctrl+Shift+V", "Move a record to another cluster"
    )
    merge = _add_action(
        page, MergeDialog, "merge", "Ctrl+Shift+M", "Join this cluster with another"
    )

    def enable_actions() -> None:
        size = 0
        if session.matched:
            size = int(np.count_nonzero(session.matched.clusters.ids == session.selected_cluster))
        split.setEnabled(size > 1)
        move.setEnabled(size > 0)
        merge.setEnabled(size > 0)

    session.selection_changed.connect(enable_actions)
    session.result_changed.connect(enable_actions)
    enable_actions()


def _add_action(
    page: ClustersPage, dialog_type: type[_ClusterDialog], icon_name: str, shortcut: str, tip: str
) -> QAction:
    """Add an action that opens a dialog to the page's toolbar, and return it."""
    action = QAction(icon(icon_name), f"{dialog_type.verb}…", page)
    action.setShortcut(QKeySequence(shortcut))
    shortcut_text = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{tip} ({shortcut_text})")
    action.triggered.connect(partial(_open_dialog, page, dialog_type))
    page.toolbar.addAction(action)
    return action


def _open_dialog(
    page: ClustersPage, dialog_type: type[_ClusterDialog], _checked: bool = False
) -> None:
    """Open a dialog for the selected cluster, once there is a store to keep the change in."""
    session = page.session
    matched = session.matched
    if not matched or session.selected_cluster is None:
        return
    selected_rows = session.selected_rows
    # A new store may give the cluster another ID, so it is found again by its first row.
    first_row = int((matched.clusters.ids == session.selected_cluster).argmax())

    def open_with_store() -> None:
        snapshot = shown_snapshot(session)
        # A new store leaves out rows with a blank or repeated ID, which renumbers the others.
        if snapshot and len(snapshot.records) == len(matched.records):
            cluster = int(snapshot.clusters.ids[first_row])
            dialog_type(page, snapshot, cluster, selected_rows).open()

    ensure_store(session, page, open_with_store)


class _ClusterDialog(Dialog):
    """This is the base of the dialogs that change one cluster.

    A dialog keeps the snapshot that it opened with. The snapshot's internal IDs stay valid
    whatever else changes in the meantime.
    """

    # The cluster's ID is put into the title, and the verb is the caption of the main button.
    title_format = ""
    verb = ""

    def __init__(
        self, page: ClustersPage, snapshot: Snapshot, cluster: int, selected_rows: tuple[int, ...]
    ) -> None:
        super().__init__(page, self.title_format.format(cluster), action=self.verb)
        assert page.session.store
        self.session = page.session
        self.store = page.session.store
        self.snapshot = snapshot
        self.cluster = cluster
        self.members: Ints = np.flatnonzero(snapshot.clusters.ids == cluster)

        self.outcome = Label(wrap=True)
        self._note = named(QLineEdit(), "Note")
        self._note.setPlaceholderText("A note of why (optional)")
        self.add_controls(np.flatnonzero(np.isin(self.members, selected_rows)).tolist())
        self.body.addWidget(self.outcome)
        self.body.addWidget(self._note)

        self.session.result_changed.connect(self._close_if_locked)
        self.show_outcome()
        self.resize(_DIALOG_WIDTH, self.sizeHint().height())

    def add_controls(self, selected: list[int]) -> None:
        """Add the dialog's own controls. `selected` indexes the members chosen on the page."""
        raise NotImplementedError

    def show_outcome(self) -> None:
        """Say what would happen, and enable the main button if the change can be made."""
        raise NotImplementedError

    def add_member_list(
        self, advice: str, selected: list[int], mode: QTableView.SelectionMode
    ) -> RecordList:
        """Add a list of the cluster's records, and return it."""
        member_list = RecordList("Members")
        member_list.setSelectionMode(mode)
        member_list.show_rows(self.snapshot, self.members)
        for index in selected:
            member_list.selectRow(index)
        member_list.selectionModel().selectionChanged.connect(self.show_outcome)

        self.body.addWidget(Label(advice, wrap=True))
        self.body.addWidget(member_list, 1)
        return member_list

    def add_cluster_finder(self, advice: str) -> RecordFinder:
        """Add a search for a record outside the cluster, and return it."""
        search = TextSearch(self.snapshot.records)
        finder = RecordFinder("Other cluster", self.session.tasks, self.snapshot, search)
        finder.leaving_out = self.cluster
        finder.changed.connect(self.show_outcome)
        self.finished.connect(finder.stop)

        self.body.addWidget(Label(advice, wrap=True))
        self.body.addWidget(finder, 1)
        finder.setFocus()
        return finder

    def describe_cluster_of(self, row: int) -> str:
        """Return words such as "cluster 6 (2 records)" for the cluster that holds a row."""
        cluster_ids = self.snapshot.clusters.ids
        size = int(np.count_nonzero(cluster_ids == cluster_ids[row]))
        return f"cluster {cluster_ids[row]} ({counted(size, 'record')})"

    def commit(self, change: Callable[..., Change], row_to_show: int, announcement: str) -> None:
        """Make a change, select the cluster that then holds `row_to_show`, and close.

        `change` is called with the keyword arguments `note` and `replacing`.
        """
        note = self._note.text().strip()
        id_to_show = int(self.snapshot.internal_ids[row_to_show])

        def make_change(replacing: bool) -> Change:
            return change(note=note, replacing=replacing)

        def finish(result: Change) -> None:
            for cluster in result.after.clusters:
                if any(member.internal_id == id_to_show for member in cluster.members):
                    self.session.select(cluster.id)
            self.session.announce(announcement)
            self.accept()

        change_decisions(self.session, self, make_change, finish)

    def _close_if_locked(self) -> None:
        if self.session.matched is None:
            self.reject()


class SplitDialog(_ClusterDialog):
    """This dialog takes some records out of a cluster, into a cluster of their own."""

    title_format = "Split cluster {}"
    verb = "Split"

    def add_controls(self, selected: list[int]) -> None:
        """Add the list in which the records that leave are chosen."""
        if self._is_some_but_not_all(len(selected)):
            leaving = selected
        elif len(self.members) == 2:
            # There is only one way to split a pair.
            leaving = [1]
        else:
            leaving = []

        advice = "Click the records that belong in a cluster of their own."
        self._list = self.add_member_list(advice, leaving, QTableView.SelectionMode.MultiSelection)
        self._list.setFocus()

    def show_outcome(self) -> None:
        """Say how many records would leave."""
        leaving = len(self._list.picked_rows())
        can_split = self._is_some_but_not_all(leaving)
        self.main_button.setEnabled(can_split)
        if can_split:
            staying = len(self.members) - leaving
            self.outcome.setText(
                f"{counted(leaving, 'record')} will be kept apart from the other {staying:,}."
            )
        else:
            self.outcome.setText("Pick some of the records, but not all.")

    def submit(self) -> None:
        """Split the cluster, and show the records that stay."""
        leaving = self._list.picked_rows()
        staying = np.setdiff1d(self.members, leaving)
        split = partial(self.store.clusters.split, [self.snapshot.internal_ids[leaving].tolist()])
        self.commit(split, int(staying[0]), "The cluster is split.")

    def _is_some_but_not_all(self, count: int) -> bool:
        return 0 < count < len(self.members)


class MoveDialog(_ClusterDialog):
    """This dialog moves one record to another cluster."""

    title_format = "Move a record from cluster {}"
    verb = "Move"

    def add_controls(self, selected: list[int]) -> None:
        """Add the choice of a record, and the search for its new cluster."""
        first_selected = selected[0] if selected else 0
        self._list = self.add_member_list(
            "The record to move:", [first_selected], QTableView.SelectionMode.SingleSelection
        )
        self._finder = self.add_cluster_finder("Find any record of the cluster that it belongs in:")

    def show_outcome(self) -> None:
        """Say which record would join which cluster."""
        chosen_rows = self._list.picked_rows()
        target_row = self._finder.row
        if not chosen_rows or target_row is None:
            self.main_button.setEnabled(False)
            self.outcome.clear()
            return

        self.main_button.setEnabled(True)
        label = record_label(self.snapshot.records, chosen_rows[0])
        self.outcome.setText(f"{label} will join {self.describe_cluster_of(target_row)}.")

    def submit(self) -> None:
        """Move the record, and show it in its new cluster."""
        row = self._list.picked_rows()[0]
        internal_id = int(self.snapshot.internal_ids[row])
        target_cluster = int(self.snapshot.clusters.ids[self._finder.row])
        move = partial(self.store.clusters.move, internal_id, target_cluster)
        self.commit(move, row, "The record is moved.")


class MergeDialog(_ClusterDialog):
    """This dialog joins a cluster with another."""

    title_format = "Merge cluster {} with another"
    verb = "Merge"

    def add_controls(self, selected: list[int]) -> None:
        """Add the list of this cluster's records, and the search for the other cluster."""
        self.add_member_list("This cluster:", [], QTableView.SelectionMode.NoSelection)
        self._finder = self.add_cluster_finder(
            "Find any record of the cluster that it belongs with:"
        )

    def show_outcome(self) -> None:
        """Say which cluster would join this one."""
        target_row = self._finder.row
        self.main_button.setEnabled(target_row is not None)
        if target_row is None:
            self.outcome.setText("")
        else:
            target = self.describe_cluster_of(target_row)
            self.outcome.setText(f"All of {target} will join this one.")

    def submit(self) -> None:
        """Merge the two clusters, and show the result."""
        other_cluster = int(self.snapshot.clusters.ids[self._finder.row])
        merge = partial(self.store.clusters.merge, [self.cluster, other_cluster])
        self.commit(merge, int(self.members[0]), "The clusters are merged.")
