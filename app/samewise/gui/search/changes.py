"""Deleting and erasing a record, and showing what a change to one did."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.words import first_few, outcome_words, side_effects
from samewise.gui.widgets.basic import Label, Notice, boxed, button, column, row
from samewise.gui.widgets.levels import STATUS_NAMES, LevelDelegate
from samewise.gui.widgets.messages import confirm
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.store.results import Change, Record, State

_DONE = {"add": "Added", "update": "Saved", "delete": "Deleted"}


def show_in_clusters(session: Session, record: Record) -> None:
    if snapshot := shown_snapshot(session):
        rows = [row for row in snapshot.rows_of([record.internal_id]).tolist() if row >= 0]
        session.show_cluster(record.cluster_id, rows)


def ask_to_delete(parent: QWidget, session: Session, record: Record) -> None:
    def show(change: Change) -> None:
        if session.shows_store:
            ChangeDialog(parent, session, change).open()

    def delete() -> None:
        if store := session.store:
            session.tasks.start(
                lambda _: store.records.delete(record.unique_id, record.source),
                show,
                title="Deleting",
                cancellable=False,
            )

    confirm(
        parent,
        f"Delete {record.unique_id}, with the decisions about it? This can be undone.",
        "Delete",
        delete,
    )


class ChangeDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, change: Change) -> None:
        self._change = change
        heading = Label(f"{_DONE[change.action]}. {outcome_words(change)}", "heading", wrap=True)
        states = row(_clusters("Before", change.before), _clusters("After", change.after), gap=14)
        super().__init__(
            parent,
            session,
            "What changed",
            heading,
            Notice("\n".join(side_effects(change)), "warning"),
            states,
        )
        self.parts.setStretchFactor(states, 1)
        self.buttons.insertWidget(0, button("Undo", self._undo, icon_name="undo"))
        if record := change.after.record:
            self.buttons.insertWidget(
                1, button("Open in Clusters", partial(self._open, record), icon_name="clusters")
            )
        self.resize(820, 340)
        self.main_button.setFocus()

    def _open(self, record: Record) -> None:
        self.accept()
        show_in_clusters(self.session, record)

    def _undo(self) -> None:
        store, change = self.session.store, self._change
        record = change.after.record or change.before.record
        assert store and record

        def undo(progress: Progress) -> Change:
            latest = store.history.events(1)[0]
            if (latest.action, latest.records) != (change.action, (record.internal_id,)):
                raise SamewiseError(
                    "The store has changed since then. Edit > Undo takes back the latest change first."
                )
            return store.history.undo(progress)

        def done(_: Change) -> None:
            self.accept()
            self.session.announce("The change was undone.")

        self.work(undo, done, "Undoing", stoppable=False)


class EraseDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, record: Record) -> None:
        assert session.store
        self._store, self._record, backups = (
            session.store,
            record,
            len(session.store.backups.paths()),
        )
        self._remove = QCheckBox(
            f"Also remove the store's {counted(backups, 'backup')}, where it may remain"
        )
        words = Label(
            "No trace of it is left in the store: not in the history, in what was learned or in the file's free space. "
            "The whole file is written again, and neither this nor any earlier change can then be undone. "
            "Your source files and exports are not touched, and a refresh adds it again if its source still holds it.",
            wrap=True,
        )
        heading = Label(f"Erase {record.unique_id} for good?", "heading", wrap=True)
        super().__init__(parent, session, "Erase", heading, words, self._remove, action="Erase")
        self._remove.setVisible(bool(backups))
        self.main_button.setDefault(False)
        self.cancel_button.setFocus()

    def submit(self) -> None:
        store, internal_id, remove = self._store, self._record.internal_id, self._remove.isChecked()

        def erase(progress: Progress) -> int:
            store.records.erase([internal_id], progress)
            if remove:
                store.backups.remove_all()
            return len(store.backups.paths())

        self.work(erase, self._erased, "Erasing")

    def _erased(self, backups: int) -> None:
        self.accept()
        self.session.announce(
            "The record is erased."
            + f" {counted(backups, 'backup')} may still hold it." * bool(backups)
        )


def _clusters(title: str, state: State) -> QWidget:
    rows = [
        (one.id, STATUS_NAMES[one.status], first_few(member.unique_id for member in one.members))
        for one in state.clusters
    ]
    table = TableView(title, LazyModel.of_rows(("Cluster", "Level", "Records"), rows))
    table.setItemDelegateForColumn(1, LevelDelegate(table))
    table.fit_columns()
    return boxed(column(Label(title, "muted"), table, gap=4))
