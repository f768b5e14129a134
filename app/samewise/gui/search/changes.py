"""Deleting and erasing a record, and showing what a change to a record did."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.backup_removal import BackupRemoval
from samewise.gui.store.wording import describe_outcome, first_few, side_effects
from samewise.gui.widgets.basic import Label, Notice, boxed, button, column, row
from samewise.gui.widgets.levels import LevelDelegate
from samewise.gui.widgets.messages import confirm
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.jobs.refresh.flags import StoreFlagReader
from samewise.rules.language.plan import STATUS_NAMES
from samewise.store.results import Change, Record, State

_PAST_TENSE_OF_ACTION = {"add": "Added", "update": "Saved", "delete": "Deleted"}
_LEVEL_COLUMN = 1
_ERASURE_EFFECTS = (
    "No trace of it is left in the store: not in the history, in what was learned or in the "
    "file's free space. The whole file is written again, and neither this nor any earlier change "
    "can then be undone.\n\n"
    "Your source files and exports are not touched, and a refresh adds it again if its source "
    "still holds it."
)


def show_in_clusters(session: Session, record: Record) -> None:
    """Turn to the Clusters page, with this record and its cluster selected."""
    snapshot = shown_snapshot(session)
    if snapshot is None:
        return
    rows = snapshot.rows_of([record.internal_id])
    # A record that has just been added may not be in the snapshot yet. Its row is then -1.
    session.show_cluster(record.cluster_id, rows[rows >= 0].tolist())


def ask_to_delete(parent: QWidget, session: Session, record: Record) -> None:
    """Delete a record if the user agrees, and show what that changed."""

    def delete() -> None:
        store = session.store
        if store:
            session.tasks.start(
                lambda _: store.records.delete(
                    record.unique_id, record.source, flag_reader=StoreFlagReader()
                ),
                show_change,
                title="Deleting",
                cancellable=False,
            )

    def show_change(change: Change) -> None:
        if session.shows_store:
            ChangeDialog(parent, session, change).open()

    question = f"Delete {record.unique_id}, with the decisions about it? This can be undone."
    confirm(parent, question, "Delete", delete)


class ChangeDialog(WorkDialog):
    """This shows the clusters before and after a change to one record, and offers to undo it."""

    def __init__(self, parent: QWidget, session: Session, change: Change) -> None:
        self._change = change
        outcome = f"{_PAST_TENSE_OF_ACTION[change.action]}. {describe_outcome(change)}"
        heading = Label(outcome, "heading", wrap=True)
        warnings = Notice("\n".join(side_effects(change)), "warning")
        before = _clusters_table("Before", change.before)
        after = _clusters_table("After", change.after)
        tables = row(before, after, gap=14)
        super().__init__(parent, session, "What changed", heading, warnings, tables)
        self.parts.setStretchFactor(tables, 1)

        self.buttons.insertWidget(0, button("Undo", self._undo, icon_name="undo"))
        if change.after.record:
            show_cluster = partial(self._show_cluster, change.after.record)
            cluster_button = button("Open in Clusters", show_cluster, icon_name="clusters")
            self.buttons.insertWidget(1, cluster_button)
        self.resize(820, 340)
        self.main_button.setFocus()

    def _show_cluster(self, record: Record) -> None:
        self.accept()
        show_in_clusters(self.session, record)

    def _undo(self) -> None:
        store = self.session.store
        change = self._change
        record = change.after.record or change.before.record
        assert store and record

        def undo(progress: Progress) -> Change:
            # The REST API or a job may have made another change while this dialog was open.
            latest = store.history.events(1)[0]
            if latest.action != change.action or latest.records != (record.internal_id,):
                raise SamewiseError(
                    "The store has changed since then. "
                    "Edit > Undo takes back the latest change first."
                )
            return store.history.undo(progress)

        self.work(undo, self._undone, "Undoing", stoppable=False)

    def _undone(self, _change: Change) -> None:
        self.accept()
        self.session.announce("The change was undone.")


class EraseDialog(WorkDialog):
    """This asks whether to erase a record for good, and whether to remove the backups too."""

    def __init__(self, parent: QWidget, session: Session, record: Record) -> None:
        assert session.store
        self._store = session.store
        self._record = record

        self._remove_backups = BackupRemoval(self._store, "where it may remain")
        heading = Label(f"Erase {record.unique_id} for good?", "heading", wrap=True)
        parts = heading, Label(_ERASURE_EFFECTS, wrap=True), self._remove_backups
        super().__init__(parent, session, "Erase", *parts, action="Erase")

        # Pressing Enter must not erase anything.
        self.main_button.setDefault(False)
        self.cancel_button.setFocus()

    def submit(self) -> None:
        """Erase the record in the background."""
        store = self._store
        internal_id = self._record.internal_id
        remove_backups = self._remove_backups.is_chosen

        def erase(progress: Progress) -> tuple[Change, int]:
            change = store.records.erase([internal_id], progress, flag_reader=StoreFlagReader())
            if remove_backups:
                store.backups.remove_all()
            return change, len(store.backups.paths())

        self.work(erase, self._erased, "Erasing")

    def _erased(self, result: tuple[Change, int]) -> None:
        change, backups_left = result
        self.accept()
        message = " ".join(["The record is erased.", *side_effects(change)])
        if backups_left:
            message += f" {counted(backups_left, 'backup')} may still hold it: see Store > Backups."
        self.session.announce(message)


def _clusters_table(title: str, state: State) -> QWidget:
    """Return a titled table of the clusters on one side of a change."""
    rows = []
    for cluster in state.clusters:
        unique_ids = first_few(member.unique_id for member in cluster.members)
        rows.append((cluster.id, STATUS_NAMES[cluster.status], unique_ids))

    table = TableView(title, LazyModel.of_rows(("Cluster", "Level", "Records"), rows))
    table.setItemDelegateForColumn(_LEVEL_COLUMN, LevelDelegate(table))
    table.fit_columns()
    return boxed(column(Label(title, "muted"), table, gap=4))
