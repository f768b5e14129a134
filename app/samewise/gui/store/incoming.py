"""The dialog that asks what to do with files that arrive while a store is open."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from samewise.gui.data.inputs import take_in
from samewise.gui.state.session import Input, Session
from samewise.gui.store.access import ensure_store
from samewise.gui.store.findings import reading_notes
from samewise.gui.store.growing import open_add_source
from samewise.gui.store.guessing import has_all_columns
from samewise.gui.store.refresh import open_refresh, too_many_files
from samewise.gui.store.screening import open_screening
from samewise.gui.widgets.basic import Label, column
from samewise.gui.widgets.messages import Dialog

# An explanation is indented by this many pixels, to line up with its button's caption.
_EXPLANATION_INDENT = 22
_WIDTH = 560


class IncomingDialog(Dialog):
    """This dialog offers to refresh, screen against or add to the store, or to start anew."""

    def __init__(self, parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
        super().__init__(parent, "Samewise", reading_notes(inputs), action="Continue")
        self._window = parent
        self._session = session
        self._inputs = inputs
        self.setMinimumWidth(_WIDTH)

        assert session.store
        store_name = f"“{session.store.name}”"
        if len(inputs) == 1:
            self._offer_for_one_file(store_name)
        else:
            self._offer_for_several_files(store_name)
        self.body.addStretch()

        likeliest = self._likeliest_option()
        likeliest.setChecked(True)
        likeliest.setFocus()
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))

    def _offer_for_one_file(self, store_name: str) -> None:
        self._add_question(self._inputs[0].source.name)
        self._refresh = self._add_option(
            "Refresh the store from it",
            f"It is a newer export of what {store_name} holds. You see what would change first.",
        )
        self._screen = self._add_option(
            "Screen it against the store",
            f"Find which of its rows are in {store_name}. The store does not change.",
        )
        self._add_source = self._add_option(
            "Add it to the store as a new source",
            f"It is another list, whose records are to be matched with those of {store_name}.",
        )
        self._start_anew = self._add_option(
            "Start something new",
            f"Close {store_name}, which is saved, and find the duplicates in this alone.",
        )

    def _offer_for_several_files(self, store_name: str) -> None:
        self._add_question(f"these {len(self._inputs)} files")
        obstacle = too_many_files(self._session, self._inputs)
        explanation = (
            f"Each is a newer export of one of the sources of {store_name}. "
            "You see what would change first, and they are applied together."
        )
        self._refresh = self._add_option("Refresh the store from them", obstacle or explanation)
        self._refresh.setEnabled(not obstacle)
        self._screen = self._add_option(
            "Screen them against the store", "To screen files, open them one at a time."
        )
        self._screen.setEnabled(False)
        self._add_source = self._add_option(
            "Add them to the store as new sources", "To add files, open them one at a time."
        )
        self._add_source.setEnabled(False)
        self._start_anew = self._add_option(
            "Start something new",
            f"Close {store_name}, which is saved, and find the duplicates in these alone.",
        )

    def _add_question(self, subject: str) -> None:
        self.body.addWidget(Label(f"What do you want to do with {subject}?", "heading", wrap=True))

    def _add_option(self, caption: str, explanation: str) -> QRadioButton:
        option = QRadioButton(caption)
        label = Label(explanation, "muted", wrap=True)
        label.setContentsMargins(_EXPLANATION_INDENT, 0, 0, 0)
        self.body.addLayout(column(option, label, gap=0))
        return option

    def _likeliest_option(self) -> QRadioButton:
        if self._screen.isEnabled() and not self._has_stored_columns(self._inputs[0]):
            return self._screen
        if self._refresh.isEnabled():
            return self._refresh
        return self._start_anew

    def _has_stored_columns(self, read: Input) -> bool:
        """Return whether a file has every column of one of the store's sources."""
        records = self._session.records
        if records is None:
            return False
        return any(has_all_columns(read.source, source) for source in records.sources)

    def submit(self) -> None:
        """Close, and do what was chosen. A locked store is unlocked first."""
        window = self._window
        session = self._session
        self.accept()
        if self._refresh.isChecked():
            ensure_store(session, window, partial(open_refresh, window, session, self._inputs))
        elif self._screen.isChecked():
            ensure_store(session, window, partial(open_screening, window, session, self._inputs[0]))
        elif self._add_source.isChecked():
            add = partial(open_add_source, window, session, self._inputs[0])
            ensure_store(session, window, add)
        else:
            session.close_store()
            for read in self._inputs:
                take_in(session, None, read)
