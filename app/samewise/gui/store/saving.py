"""The dialogs that save a result as a store, unlock one and give one a passphrase."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import Contents, StoreLink, contents_of
from samewise.gui.store.backup_removal import BackupRemoval
from samewise.gui.widgets.basic import Label, Notice, boxed, button, column, named, row
from samewise.gui.widgets.file_dialogs import ask_save
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.jobs.model import Job
from samewise.jobs.preparation import Preparation
from samewise.jobs.runner import FrontEnd, Given, Runner
from samewise.matching.engine import Matched
from samewise.store.errors import RejectedRowsError
from samewise.store.maintenance.building import check_new_store
from samewise.store.maintenance.rejections import rejected_rows, rejection_error
from samewise.store.storage.schema import SUFFIX
from samewise.store.store import Store

_PURPOSE = (
    "A store is one file that keeps these records with their cluster IDs and your decisions. "
    "You need one to review, search and correct them, and to load a newer export later."
)
_LOSS_WARNING = "A lost passphrase cannot be recovered, and the store is lost with it."


def _secret_field(name: str) -> QLineEdit:
    """Return a text field that hides what is typed."""
    field = named(QLineEdit(), name)
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


def _captioned(caption: str, field: QLineEdit) -> QWidget:
    """Return a field with a caption above it."""
    return boxed(column(Label(caption, "muted"), field, gap=2))


class NewPassphrase(QWidget):
    """This has two fields, in which a new passphrase is typed twice."""

    def __init__(self, caption: str = "Passphrase") -> None:
        super().__init__()
        self._first = _secret_field("Passphrase")
        self._first.setPlaceholderText("Several words are best")
        self._again = _secret_field("Passphrase again")

        fields = _captioned(caption, self._first), _captioned("Type it again", self._again)
        self.setLayout(column(*fields, Notice(_LOSS_WARNING, "warning")))
        self.setFocusProxy(self._first)

    def value(self) -> str:
        """Return the passphrase, or refuse one that is blank or was mistyped."""
        if not self._first.text().strip():
            raise SamewiseError("Type a passphrase.")
        if self._first.text() != self._again.text():
            raise SamewiseError("The two passphrases differ. Type them again.")
        return self._first.text()


class SaveDialog(WorkDialog):
    """This saves the session's result as a new store, and calls `then` once that is open."""

    def __init__(self, parent: QWidget, session: Session, then: Callable[[], object]) -> None:
        self._then = then
        self._skip_rejected = False
        self._file = named(QLineEdit(str(_suggested_path(session))), "File")
        self._encrypt = QCheckBox("Encrypt it with a passphrase")
        self._passphrase = NewPassphrase()
        file_row = row(Label("File"), self._file, button("Choose…", self._choose_file))
        parts = Label(_PURPOSE, wrap=True), file_row, self._encrypt, self._passphrase, None
        super().__init__(parent, session, "Save as a store", *parts, action="Save")

        self.setMinimumWidth(560)
        self._passphrase.hide()
        self._encrypt.toggled.connect(self._offer_passphrase)
        self._file.setFocus()

    def submit(self) -> None:
        """Build the store in the background."""
        try:
            path = self._path()
            passphrase = self._passphrase.value() if self._encrypt.isChecked() else None
        except SamewiseError as error:
            self.show_failure(error)
            return

        matched = self.session.matched
        assert matched
        skip_rejected = self._skip_rejected
        # The user has seen any unreadable rows, and `save` itself refuses bad IDs.
        job = Job(skip_rejected=True, store=str(path), encrypt=passphrase is not None)
        given = Given(settings=matched.settings, preparation=_preparation_of(matched, self.session))

        def save(progress: Progress) -> tuple[Store, Contents]:
            rejected = () if skip_rejected else rejected_rows(matched.records)
            if rejected:
                raise rejection_error(rejected)
            front_end = FrontEnd(progress, new_passphrase=lambda _: passphrase or "")
            Runner(job, given=given, front_end=front_end).run()
            store = Store.open(path, passphrase)
            return store, contents_of(store)

        self.work(save, self._saved, f"Saving {path.name}")

    def show_failure(self, error: Exception) -> None:
        """Show the error. If rows were rejected, offer to save without them."""
        if isinstance(error, RejectedRowsError):
            self._skip_rejected = True
            self.main_button.setText(f"Save without {counted(len(error.rejected), 'row')}")
            self.notice.say(str(error), "warning")
        else:
            super().show_failure(error)

    def _offer_passphrase(self, wanted: bool) -> None:
        self._passphrase.setVisible(wanted)
        self._passphrase.setFocus()

    def _choose_file(self) -> None:
        name = Path(self._file.text()).name
        path = ask_save(self, "Save as a store", name, f"Stores (*{SUFFIX})")
        if path:
            self._file.setText(str(path))

    def _path(self) -> Path:
        """Return the file that was typed. A bare name goes in the suggested folder."""
        text = self._file.text().strip()
        if not text:
            raise SamewiseError("Say which file to save the store in.")
        typed = Path(text.removesuffix(SUFFIX) + SUFFIX).expanduser()
        path = _suggested_path(self.session).parent / typed
        check_new_store(path)
        return path

    def _saved(self, saved: tuple[Store, Contents]) -> None:
        store, contents = saved
        self.accept()
        StoreLink.of(self.session).adopt(store, contents)
        self.session.announce(
            f"Saved as {store.path.name}. From now on, each change is saved as you make it."
        )
        self._then()


class UnlockDialog(WorkDialog):
    """This asks for a store's passphrase, and calls `then` once its records are shown."""

    def __init__(
        self, parent: QWidget, session: Session, store: Store, then: Callable[[], object]
    ) -> None:
        self._store = store
        self._then = then
        self._passphrase = _secret_field("Passphrase")
        question = Label(f"The store “{store.name}” is encrypted. Type its passphrase.", wrap=True)
        super().__init__(parent, session, "Unlock", question, self._passphrase, action="Unlock")
        self._passphrase.setFocus()

    def submit(self) -> None:
        """Unlock the store in the background."""
        unlock = partial(self._store.unlock, self._passphrase.text())
        self._passphrase.selectAll()
        self.work(unlock, self._unlocked, "Unlocking", stoppable=False)

    def _unlocked(self, _: None) -> None:
        self.accept()
        StoreLink.of(self.session).when_shown(self._then)


class PassphraseDialog(WorkDialog):
    """This encrypts the session's store, or changes its passphrase."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        store = session.store
        assert store
        self._store = store
        self._current = _secret_field("Current passphrase")
        current_row = _captioned("Current passphrase", self._current)
        self._new = NewPassphrase("New passphrase")

        if store.encrypted:
            title = "Change the passphrase"
            action = "Change"
            backups = "keep the old passphrase"
        else:
            title = "Encrypt the store"
            action = "Encrypt"
            backups = "stay unencrypted"
        note = f"The whole file is written again. Backups that you have already made {backups}."
        self._remove_backups = BackupRemoval(store, "which this does not protect")
        parts = Label(note, wrap=True), current_row, self._new, self._remove_backups
        super().__init__(parent, session, title, *parts, action=action)

        current_row.setVisible(store.encrypted)
        first_field = self._current if store.encrypted else self._new
        first_field.setFocus()

    def submit(self) -> None:
        """Write the store again under the new passphrase, in the background."""
        store = self._store
        current = self._current.text()
        remove_backups = self._remove_backups.is_chosen
        try:
            passphrase = self._new.value()
        except SamewiseError as error:
            self.show_failure(error)
            return

        def change(progress: Progress) -> int:
            if store.encrypted:
                # This refuses a wrong passphrase, even though the store is unlocked already.
                store.unlock(current)
            store.change_passphrase(passphrase, progress)
            if remove_backups:
                store.backups.remove_all()
            return len(store.backups.all())

        self.work(change, self._changed, "Encrypting")

    def _changed(self, backups_left: int) -> None:
        self.accept()
        message = "The store is encrypted with the new passphrase."
        if backups_left:
            backups = counted(backups_left, "backup")
            message += f" It does not protect {backups}: see Store > Backups."
        self.session.announce(message)


def _preparation_of(matched: Matched, session: Session) -> Preparation:
    """Return the session's preparation if the result came from it, or else one for the result."""
    context = matched.context
    preparation = session.preparation
    if preparation and preparation.ready:
        ready = preparation.ready
        if ready.records is matched.records and ready.context is context:
            return preparation
    return Preparation(matched.records, context.country, context.lexicon, context)


def _suggested_path(session: Session) -> Path:
    """Return a path beside the first of the user's files, under a name that is free."""
    first_file = Path.home() / "contacts"
    for read in session.inputs:
        if isinstance(read.origin, Path) and read.origin != SAMPLE:
            first_file = read.origin
            break

    path = first_file.parent / f"{first_file.stem}{SUFFIX}"
    number = 1
    while path.exists():
        number += 1
        path = first_file.parent / f"{first_file.stem} {number}{SUFFIX}"
    return path
