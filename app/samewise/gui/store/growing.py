"""The dialogs that add a source to the store, and a column to one of its sources."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from samewise.core.records import Source
from samewise.core.tags import Tag
from samewise.gui.data.preview import TAG_NAMES
from samewise.gui.state.session import Input, Session
from samewise.gui.store.tags import TaggingDialog
from samewise.gui.store.wording import describe_moves
from samewise.gui.widgets.basic import Label, boxed, named, row
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.store.errors import RejectedRowsError
from samewise.store.results import Change

_SOURCE_ADVICE = (
    "Check what each column holds. The store then learns again, and matches these records with "
    "its own. Cluster IDs and decisions are kept. Undo takes out the records, but a source stays."
)
_COLUMN_ADVICE = (
    "The column starts blank. Fill it by editing records, or by a refresh from a file that has it. "
    "A column cannot be removed again."
)


def open_add_source(parent: QWidget, session: Session, read: Input) -> None:
    """Offer to add a file that has been read to the session's store."""
    AddSourceDialog(parent, session, read).open()


class AddSourceDialog(TaggingDialog):
    """This shows a file with its guessed tags, and adds it to the store as a new source."""

    def __init__(self, parent: QWidget, session: Session, read: Input) -> None:
        self._read = read
        self._skip_rejected = False
        self._name = named(QLineEdit(read.source.name), "Name of the source")
        heading = boxed(row(Label("Name of the source"), self._name))
        super().__init__(parent, session, read.source, heading, _SOURCE_ADVICE)
        self.setWindowTitle("Add a source")
        self.main_button.setText("Add")
        if read.source.rejected:
            count = len(read.source.rejected)
            self.notice.say(f"Rows that could not be read are left out: {count:,}.", "warning")

    def submit(self) -> None:
        """Add the source in the background."""
        source = replace(self.finished_source(), name=self._name.text().strip())
        add = partial(self.store.sources.add, source, skip_rejected=self._skip_rejected)
        self.work(lambda progress: add(progress=progress), partial(self._added, source), "Adding")

    def show_failure(self, error: Exception) -> None:
        """Show the error. If rows have unusable IDs, offer to go on without them."""
        super().show_failure(error)
        if isinstance(error, RejectedRowsError):
            self._skip_rejected = True
            self.main_button.setText("Add without those rows")

    def _added(self, source: Source, change: Change) -> None:
        self.accept()
        # A job that is saved from now on reads this file too.
        self.session.set_inputs([*self.session.inputs, replace(self._read, source=source)])
        self.session.announce(f"{source.name} was added to the store. {describe_moves(change)}")


class AddColumnDialog(WorkDialog):
    """This asks for the name and the tag of a new column."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        assert session.store and session.records is not None
        self._store = session.store
        self._source = named(QComboBox(), "Source")
        self._source.addItems([source.name for source in session.records.sources])
        self._name = named(QLineEdit(), "Name")
        self._tags = [None, *(tag for tag in Tag if tag is not Tag.UNIQUE_ID)]
        self._tag = named(QComboBox(), "Holds")
        self._tag.addItems([TAG_NAMES[tag] for tag in self._tags])

        form = QFormLayout()
        form.addRow("Source", self._source)
        form.addRow("Name", self._name)
        form.addRow("Holds", self._tag)
        parts = Label(_COLUMN_ADVICE, wrap=True), form
        super().__init__(parent, session, "Add a column", *parts, action="Add")
        self._name.setFocus()

    def submit(self) -> None:
        """Add the column in the background."""
        name = self._name.text().strip()
        tag = self._tags[self._tag.currentIndex()]
        add = partial(self._store.sources.add_column, name, self._source.currentText(), tag=tag)
        self.work(lambda progress: add(progress=progress), partial(self._added, name), "Adding")

    def _added(self, name: str, _change: Change) -> None:
        self.accept()
        self.session.announce(f"The column {name} was added.")
