"""The dialog that lists the store's backups, and the one that keeps a restored store encrypted."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from samewise.core.errors import SamewiseError
from samewise.core.wording import capital
from samewise.gui.state.session import Session
from samewise.gui.store.saving import NewPassphrase
from samewise.gui.store.wording import local_time
from samewise.gui.widgets.basic import Label, button
from samewise.gui.widgets.file_dialogs import ask_save
from samewise.gui.widgets.messages import Dialog, confirm
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.store.backups import BACKUP_SUFFIX, Backup, BackupState, backup_lines, new_backup_path

_HEADERS = "When", "Who", "Encrypted", "State", "File"
_ENCRYPTED = {True: "Yes", False: "No", None: ""}
_NOTE = "A backup keeps the records, and the passphrase, that the store had when it was made."
_NO_BACKUPS = "The store has no backups. Press Back up to… to make one."
_WIDEST_COLUMN = 900


class BackupsDialog(WorkDialog):
    """This lists every backup that was made of the store. It can make one, or remove them all."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        assert session.store
        self._store = session.store
        self._model = LazyModel.of_rows(_HEADERS, [])
        self._table = TableView("Backups", self._model)
        self._note = Label(role="muted", wrap=True)
        super().__init__(parent, session, "Backups", self._note, self._table)

        self._remove_button = button("Remove all…", self._ask_to_remove, "danger")
        self.buttons.insertWidget(0, button("Back up to…", self._back_up))
        self.buttons.insertWidget(1, self._remove_button)
        self.resize(960, 420)
        self._show_backups()

    def _show_backups(self, _: object = None) -> None:
        backups = self._store.backups.all()
        self._model.set_rows(_HEADERS, [_backup_row(backup) for backup in reversed(backups)])
        self._table.fit_columns(_WIDEST_COLUMN)
        self._note.setText(_NOTE if backups else _NO_BACKUPS)
        self._remove_button.setEnabled(bool(backups))

    def _back_up(self) -> None:
        name = new_backup_path(self._store.path).name
        path = ask_save(self, "Back up to", name, f"Backups (*{BACKUP_SUFFIX})")
        if path:
            create = self._store.backups.create
            self.work(lambda _: create(path), self._show_backups, "Backing up", stoppable=False)

    def _ask_to_remove(self) -> None:
        question = f"Delete every backup of {self._store.name}? This cannot be undone."
        confirm(self, question, "Delete them", self._remove)

    def _remove(self) -> None:
        remove_all = self._store.backups.remove_all
        self.work(lambda _: remove_all(), self._show_removed, "Removing", stoppable=False)

    def _show_removed(self, backups: list[Backup]) -> None:
        self._show_backups()
        left = [backup for backup in backups if backup.state is not BackupState.REMOVED]
        self.notice.say("\n".join(backup_lines(left)), "warning")


class RestorePassphraseDialog(Dialog):
    """This asks for the passphrase that is to encrypt a plain backup as it is restored."""

    def __init__(self, parent: QWidget, backup: Path, then: Callable[[str], object]) -> None:
        self._then = then
        self._passphrase = NewPassphrase()
        note = (
            f"{backup.name} was made before the store was encrypted. "
            "Choose a passphrase, so that the restored store is encrypted too."
        )
        parts = Label(note, wrap=True), self._passphrase
        super().__init__(parent, "Restore", *parts, action="Restore")
        self._passphrase.setFocus()

    def submit(self) -> None:
        """Close and go on with the restore, unless the passphrase is blank or was mistyped."""
        try:
            passphrase = self._passphrase.value()
        except SamewiseError as error:
            self.show_failure(error)
            return
        self.accept()
        self._then(passphrase)


def _backup_row(backup: Backup) -> Row:
    encrypted = _ENCRYPTED[backup.encrypted]
    return local_time(backup.time), backup.user, encrypted, capital(backup.state), str(backup.path)
