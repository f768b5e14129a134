"""Records that arrive while a store is open: what to do with them, and the frame of the dialogs that do it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from samewise.gui.data.inputs import take_in
from samewise.gui.state.session import Input, Session
from samewise.gui.store.access import ensure_store
from samewise.gui.store.findings import likeness
from samewise.gui.store.refresh import open_refresh
from samewise.gui.store.screening import open_screening
from samewise.gui.widgets.basic import Label, Part, column
from samewise.gui.widgets.messages import Dialog


class IncomingDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
        assert session.store
        self._inputs = inputs
        read = inputs[0]
        self._parent, self._session, self._read, name = parent, session, read, session.store.name
        self._options: dict[QRadioButton, Callable[[], object]] = {}
        parts: list[Part] = [
            Label(f"What do you want to do with {read.source.name}?", "heading", wrap=True)
        ]
        for caption, meaning, act in (
            (
                "Refresh the store from it",
                f"It is a newer export of what {name} holds. You see what would change first.",
                partial(self._use, partial(open_refresh, parent, session, inputs)),
            ),
            (
                "Screen it against the store",
                f"Find which of its rows are in {name}. The store does not change.",
                partial(self._use, partial(open_screening, parent, session, read)),
            ),
            (
                "Start something new",
                f"Close {name}, which is saved, and find the duplicates in this alone.",
                self._start_anew,
            ),
        ):
            radio, label = QRadioButton(caption), Label(meaning, "muted", wrap=True)
            label.setContentsMargins(22, 0, 0, 0)
            self._options[radio] = act
            parts.append(column(radio, label, gap=0))
        super().__init__(parent, "Samewise", *parts, action="Continue")
        self.setMinimumWidth(560)
        sources = session.records.sources if session.records is not None else ()
        likeliest = list(self._options)[not any(likeness(one, read.source) == 1 for one in sources)]
        likeliest.setChecked(True)
        likeliest.setFocus()

    def submit(self) -> None:
        self.accept()
        next(act for radio, act in self._options.items() if radio.isChecked())()

    def _use(self, open_dialog: Callable[[], object]) -> None:
        ensure_store(self._session, self._parent, open_dialog)

    def _start_anew(self) -> None:
        self._session.close_store()
        for read in self._inputs:
            take_in(self._session, None, read)
