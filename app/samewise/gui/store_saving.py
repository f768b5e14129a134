"""The dialogs that save a result as a store, unlock one and give one a passphrase."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from samewise.errors import SamewiseError
from samewise.gui.data_menu import SAMPLE
from samewise.gui.file_dialogs import ask_save
from samewise.gui.session import Session
from samewise.gui.store_link import Contents, StoreLink, contents_of
from samewise.gui.store_work import WorkDialog
from samewise.gui.widgets import Label, Notice, button, column, named, row
from samewise.progress import Progress
from samewise.store.building import check_new_store, rejected_rows, rejection_error
from samewise.store.errors import RejectedRowsError
from samewise.store.schema import SUFFIX
from samewise.store.store import Store
from samewise.wording import counted

_PURPOSE = (
    "A store is one file that keeps these records with their cluster IDs and your decisions. "
    "You need one to review, search and correct them, and to load a newer export later."
)


def secret_field(name: str) -> QLineEdit:
    field = named(QLineEdit(), name)
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


class NewPassphrase(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._first, self._again = secret_field("Passphrase"), secret_field("Passphrase again")
        self._first.setPlaceholderText("Several words are best")
        form = QFormLayout()
        form.addRow("Passphrase", self._first)
        form.addRow("Again", self._again)
        warning = Notice("A lost passphrase cannot be recovered, and the store is lost with it.", "warning")
        self.setLayout(column(form, warning))
        self.setFocusProxy(self._first)

    def value(self) -> str:
        if not self._first.text().strip():
            raise SamewiseError("Type a passphrase.")
        if self._first.text() != self._again.text():
            raise SamewiseError("The two passphrases differ. Type them again.")
        return self._first.text()


class SaveDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, then: Callable[[], object]) -> None:
        self._then, self._skip_rejected = then, False
        self._file = named(QLineEdit(str(_suggested_path(session))), "File")
        self._encrypt, self._passphrase = QCheckBox("Encrypt it with a passphrase"), NewPassphrase()
        place = row(Label("File"), self._file, button("Choose…", self._choose))
        parts = Label(_PURPOSE, wrap=True), place, self._encrypt, self._passphrase, None
        super().__init__(parent, session, "Save as a store", *parts, action="Save")
        self.setMinimumWidth(560)
        self._passphrase.hide()
        self._encrypt.toggled.connect(self._offer_passphrase)
        self._file.setFocus()

    def _offer_passphrase(self, wanted: bool) -> None:
        self._passphrase.setVisible(wanted)
        self._passphrase.setFocus()

    def _choose(self) -> None:
        if path := ask_save(self, "Save as a store", Path(self._file.text()).name, f"Stores (*{SUFFIX})"):
            self._file.setText(str(path))

    def submit(self) -> None:
        matched, skip_rejected = self.session.matched, self._skip_rejected
        assert matched
        ready = self.session.preparation.ready if self.session.preparation else None
        prepared = ready if ready and ready.records is matched.records and ready.context is matched.context else None
        try:
            path, passphrase = self._path(), self._passphrase.value() if self._encrypt.isChecked() else None
        except SamewiseError as error:
            self.show_failure(error)
            return

        def save(progress: Progress) -> tuple[Store, Contents]:
            if not skip_rejected and (rejected := rejected_rows(matched.records)):
                raise rejection_error(rejected)
            store = Store.save(
                path, matched, passphrase=passphrase, skip_rejected=skip_rejected, prepared=prepared, progress=progress
            )
            return store, contents_of(store)

        self.work(save, self._saved, f"Saving {path.name}")

    def _path(self) -> Path:
        if not (text := self._file.text().strip()):
            raise SamewiseError("Say which file to save the store in.")
        path = _suggested_path(self.session).parent / Path(text.removesuffix(SUFFIX) + SUFFIX).expanduser()
        check_new_store(path)
        return path

    def _saved(self, saved: tuple[Store, Contents]) -> None:
        self.accept()
        StoreLink.of(self.session).adopt(*saved)
        self.session.announce(f"Saved as {saved[0].path.name}. From now on, each change is saved as you make it.")
        self._then()

    def show_failure(self, error: Exception) -> None:
        if isinstance(error, RejectedRowsError):
            self._skip_rejected = True
            self.main_button.setText(f"Save without {counted(len(error.rejected), 'row')}")
            self.notice.say(str(error), "warning")
        else:
            super().show_failure(error)


class UnlockDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, store: Store, then: Callable[[], object]) -> None:
        self._store, self._then, self._passphrase = store, then, secret_field("Passphrase")
        question = Label(f"{store.name} is encrypted. Type its passphrase.", wrap=True)
        super().__init__(parent, session, "Unlock", question, self._passphrase, action="Unlock")
        self._passphrase.setFocus()

    def submit(self) -> None:
        store, passphrase = self._store, self._passphrase.text()
        self._passphrase.selectAll()
        self.work(lambda progress: store.unlock(passphrase, progress), self._unlocked, "Unlocking", stoppable=False)

    def _unlocked(self, _: None) -> None:
        self.accept()
        StoreLink.of(self.session).when_shown(self._then)


class PassphraseDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        store = session.store
        assert store
        self._store, self._current, self._new = store, secret_field("Current passphrase"), NewPassphrase()
        title, action = ("Change the passphrase", "Change") if store.encrypted else ("Encrypt the store", "Encrypt")
        self._current.setPlaceholderText("Current passphrase")
        backups = "keep the old passphrase" if store.encrypted else "stay unencrypted"
        note = Label(f"The whole file is written again. Backups that you have already made {backups}.", wrap=True)
        super().__init__(parent, session, title, note, self._current, self._new, action=action)
        self._current.setVisible(store.encrypted)
        (self._current if store.encrypted else self._new).setFocus()

    def submit(self) -> None:
        store, current = self._store, self._current.text()
        try:
            passphrase = self._new.value()
        except SamewiseError as error:
            self.show_failure(error)
            return

        def change(progress: Progress) -> None:
            if store.encrypted:
                store.unlock(current)
            store.change_passphrase(passphrase, progress)

        self.work(change, self._changed, "Encrypting")

    def _changed(self, _: None) -> None:
        self.accept()
        self.session.announce(f"{self._store.name} is encrypted with the new passphrase.")


def _suggested_path(session: Session) -> Path:
    """Beside the first file, under a name that is free."""
    files = [one.origin for one in session.inputs if isinstance(one.origin, Path) and one.origin != SAMPLE]
    folder, stem = (files[0].parent, files[0].stem) if files else (Path.home(), "contacts")
    paths = (folder / f"{stem}{f' {number}' * (number > 1)}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not path.exists())
