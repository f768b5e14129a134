"""The dialog that the rule editors use to ask for the details of an edit."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFormLayout, QWidget

from samewise.gui.widgets.basic import Label, named
from samewise.gui.widgets.messages import Dialog
from samewise.rules.editing.text_edits import EditError


class EditDialog(Dialog):
    """The dialog shows some advice above labelled fields. `action` is its title and its button.

    The button calls `on_submit`. If that raises EditError, the dialog stays open and says why.
    """

    def __init__(
        self,
        parent: QWidget,
        action: str,
        advice: str,
        fields: Mapping[str, QWidget],
        on_submit: Callable[[], object],
    ) -> None:
        form = QFormLayout()
        for caption, field in fields.items():
            form.addRow(caption, named(field, caption))
        super().__init__(parent, action, Label(advice, "muted", wrap=True), form, action=action)
        self._on_submit = on_submit

        first_field = next(iter(fields.values()))
        first_field.setFocus()

    def submit(self) -> None:
        """Make the edit and close, or show why it was refused."""
        try:
            self._on_submit()
        except EditError as error:
            self.show_failure(error)
        else:
            self.accept()
