"""The editors' one dialog: a few labelled fields, and an edit that may be refused."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFormLayout, QWidget

from samewise.gui.messages import Dialog
from samewise.gui.widgets import Label, named
from samewise.rules.splicing import EditError


class Question(Dialog):
    """It stays open, and says why, if `answered` raises EditError."""

    def __init__(
        self, parent: QWidget, action: str, advice: str, fields: Mapping[str, QWidget], answered: Callable[[], object]
    ) -> None:
        form = QFormLayout()
        for caption, field in fields.items():
            form.addRow(caption, named(field, caption))
        super().__init__(parent, action, Label(advice, "muted", wrap=True), form, action=action)
        self._answered = answered
        next(iter(fields.values())).setFocus()

    def submit(self) -> None:
        try:
            self._answered()
        except EditError as error:
            self.show_failure(error)
        else:
            self.accept()
