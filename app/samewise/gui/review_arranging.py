"""Mending clusters by hand on the Clusters page: split one, move a record, merge two."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QTableView

from samewise.arrays import Ints
from samewise.gui.icons import icon
from samewise.gui.messages import Dialog
from samewise.gui.review_changes import change_decisions
from samewise.gui.store_link import ensure_store
from samewise.gui.why_finder import RecordFinder, RecordList
from samewise.gui.widgets import Label, named
from samewise.store.results import Change
from samewise.store.snapshots import Snapshot
from samewise.wording import counted
from samewise.workspace.explaining import record_label
from samewise.workspace.text_search import TextSearch

if TYPE_CHECKING:
    from samewise.gui.clusters_page import ClustersPage


def install(page: ClustersPage) -> None:
    session = page.session
    actions = {}
    for dialog, text, picture, shortcut, tip in (
        (SplitDialog, "Split…", "split", "Ctrl+Shift+T", "Take some records out of this cluster"),
        (MoveDialog, "Move…", "forward", "Ctrl+Shift+V", "Move a record to another cluster"),
        (MergeDialog, "Merge…", "merge", "Ctrl+Shift+M", "Join this cluster with another"),
    ):
        actions[dialog] = action = QAction(icon(picture), text, page)
        action.setShortcut(QKeySequence(shortcut))
        action.setToolTip(f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        action.triggered.connect(partial(_open, page, dialog))
        page.toolbar.addAction(action)

    def enable() -> None:
        size = np.count_nonzero(session.matched.clusters.ids == session.selected_cluster) if session.matched else 0
        for dialog, action in actions.items():
            action.setEnabled(bool(size > (dialog is SplitDialog)))

    session.selection_changed.connect(enable)
    session.result_changed.connect(enable)
    enable()


def _open(page: ClustersPage, dialog: type[_Arranging], _checked: bool = False) -> None:
    session = page.session
    if not (before := session.matched) or (cluster := session.selected_cluster) is None:
        return
    picked, member = session.selected_rows, int((before.clusters.ids == cluster).argmax())

    def open_dialog() -> None:
        now = session.snapshot
        # A new store leaves out rows with a blank or repeated ID, and then the rows are no longer those picked.
        if now and len(now.records) == len(before.records):
            dialog(page, now, int(now.clusters.ids[member]), picked).open()

    ensure_store(session, page, open_dialog)


class _Arranging(Dialog):
    """It keeps to the snapshot that it opened with, whose internal IDs hold whatever changes meanwhile."""

    title, action = "", ""

    def __init__(self, page: ClustersPage, snapshot: Snapshot, cluster: int, picked: tuple[int, ...]) -> None:
        super().__init__(page, self.title.format(cluster), action=self.action)
        assert page.session.store
        self.session, self.store, self.snapshot, self.cluster = page.session, page.session.store, snapshot, cluster
        self.members: Ints = np.flatnonzero(snapshot.clusters.ids == cluster)
        self.outcome, self._note = Label(wrap=True), named(QLineEdit(), "Note")
        self._note.setPlaceholderText("A note of why (optional)")
        self.build(np.flatnonzero(np.isin(self.members, picked)).tolist())
        self.body.addWidget(self.outcome)
        self.body.addWidget(self._note)
        self.session.result_changed.connect(self._close_if_locked)
        self.check()
        self.resize(820, self.sizeHint().height())

    def build(self, picked: list[int]) -> None:
        raise NotImplementedError

    def check(self) -> None:
        """Say what would happen, and enable the main button if it can."""
        raise NotImplementedError

    def member_list(self, advice: str, picked: list[int], mode: QTableView.SelectionMode) -> RecordList:
        members = RecordList("Members")
        members.setSelectionMode(mode)
        members.show_rows(self.snapshot, self.members)
        for place in picked:
            members.selectRow(place)
        members.selectionModel().selectionChanged.connect(self.check)
        self.body.addWidget(Label(advice, wrap=True))
        self.body.addWidget(members, 1)
        return members

    def other_cluster_finder(self, advice: str) -> RecordFinder:
        finder = RecordFinder("Other cluster", self.session.tasks, self.snapshot, TextSearch(self.snapshot.records))
        finder.leaving_out = self.cluster
        finder.changed.connect(self.check)
        self.finished.connect(finder.stop)
        self.body.addWidget(Label(advice, wrap=True))
        self.body.addWidget(finder, 1)
        finder.setFocus()
        return finder

    def cluster_with(self, row: int) -> str:
        ids = self.snapshot.clusters.ids
        return f"cluster {ids[row]} ({counted(int(np.count_nonzero(ids == ids[row])), 'record')})"

    def make(self, change: Callable[..., Change], stays_with: int, said: str) -> None:
        """`change` takes a note and whether it is replacing. Afterwards the page shows the row `stays_with`."""
        note, record = self._note.text().strip(), int(self.snapshot.internal_ids[stays_with])

        def done(made: Change) -> None:
            for cluster in made.after.clusters:
                if any(member.internal_id == record for member in cluster.members):
                    self.session.select(cluster.id)
            self.session.announce(said)
            self.accept()

        change_decisions(self.session, self, lambda replacing: change(note=note, replacing=replacing), done)

    def _close_if_locked(self) -> None:
        if self.session.matched is None:
            self.reject()


class SplitDialog(_Arranging):
    title, action = "Split cluster {}", "Split"

    def build(self, picked: list[int]) -> None:
        leaving = picked if 0 < len(picked) < len(self.members) else [1] * (len(self.members) == 2)
        advice = "Click the records that belong in a cluster of their own."
        self._list = self.member_list(advice, leaving, QTableView.SelectionMode.MultiSelection)
        self._list.setFocus()

    def check(self) -> None:
        leaving = len(self._list.picked_rows())
        self.main_button.setEnabled(ready := 0 < leaving < len(self.members))
        outcome = f"{counted(leaving, 'record')} will be kept apart from the other {len(self.members) - leaving:,}."
        self.outcome.setText(outcome if ready else "Pick some of the records, but not all.")

    def submit(self) -> None:
        leaving = self._list.picked_rows()
        split = partial(self.store.split, [self.snapshot.internal_ids[leaving].tolist()])
        self.make(split, int(np.setdiff1d(self.members, leaving)[0]), "The cluster is split.")


class MoveDialog(_Arranging):
    title, action = "Move a record from cluster {}", "Move"

    def build(self, picked: list[int]) -> None:
        self._list = self.member_list(
            "The record to move:", picked[:1] or [0], QTableView.SelectionMode.SingleSelection
        )
        self._finder = self.other_cluster_finder("Find any record of the cluster that it belongs in:")

    def check(self) -> None:
        moved, target = self._list.picked_rows(), self._finder.row
        self.main_button.setEnabled(bool(moved) and target is not None)
        self.outcome.clear()
        if moved and target is not None:
            self.outcome.setText(
                f"{record_label(self.snapshot.records, moved[0])} will join {self.cluster_with(target)}."
            )

    def submit(self) -> None:
        moved, target = self._list.picked_rows()[0], self._finder.row
        move = partial(self.store.move, int(self.snapshot.internal_ids[moved]), int(self.snapshot.clusters.ids[target]))
        self.make(move, moved, "The record is moved.")


class MergeDialog(_Arranging):
    title, action = "Merge cluster {} with another", "Merge"

    def build(self, picked: list[int]) -> None:
        self.member_list("This cluster:", [], QTableView.SelectionMode.NoSelection)
        self._finder = self.other_cluster_finder("Find any record of the cluster that it belongs with:")

    def check(self) -> None:
        target = self._finder.row
        self.main_button.setEnabled(target is not None)
        self.outcome.setText("" if target is None else f"All of {self.cluster_with(target)} will join this one.")

    def submit(self) -> None:
        merge = partial(self.store.merge, [self.cluster, int(self.snapshot.clusters.ids[self._finder.row])])
        self.make(merge, int(self.members[0]), "The clusters are merged.")
