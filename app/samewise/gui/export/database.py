"""The dialog that writes an export to a database table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from samewise.core.errors import SamewiseError
from samewise.export.spec import Export
from samewise.export.writing import check_spares_input, table_names
from samewise.gui.data.database import DatabaseForm
from samewise.gui.state.session import DatabaseOrigin, Session
from samewise.gui.state.tasks import Task
from samewise.gui.widgets.basic import Label, named, row
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.io.databases.passwords import split_password
from samewise.library.workspace import Workspace

# This is the signature of `ExportPage.write`.
_Write: TypeAlias = Callable[[Export, Dialog, Callable[[], str]], Task]


class DatabaseDialog(Dialog):
    """Asks for a database and a table, and stays open until the table has been written."""

    def __init__(self, parent: QWidget, session: Session, export: Export, write: _Write) -> None:
        self._export = export
        self._write = write
        origins = [opened.origin for opened in session.inputs]
        self._input_origins = [origin for origin in origins if isinstance(origin, DatabaseOrigin)]
        known_urls = self._known_urls()

        # The value of each option is a URL, or "" for a database that the form describes.
        self._connection = NarrowChoice("Connection")
        known_options = [(url, url) for url in known_urls]
        self._connection.set_options([*known_options, ("", "Another database")])
        self._connection.activated.connect(self._show_form_if_needed)
        self._form = DatabaseForm()
        self._table = named(QLineEdit(), "Table")
        self._table.textChanged.connect(self._name_second_table)
        self._replace = QCheckBox("Replace the table if it exists")
        self._second_table_note = Label(role="muted", wrap=True)

        table_row = row(Label("Table"), self._table)
        parts = (self._connection, self._form, table_row, self._replace, self._second_table_note)
        super().__init__(parent, "Export to a database", *parts, None, action="Write the table")
        self._connection.setVisible(bool(known_urls))
        self._show_form_if_needed()
        self._table.setText(export.kind.replace("-", "_"))

    def _known_urls(self) -> list[str]:
        """Return the databases of the inputs and then those of the workspace, without repeats."""
        workspace = Workspace.current()
        urls = [origin.url for origin in self._input_origins]
        urls += [workspace.database_url(name) for name in workspace.databases()]
        return list(dict.fromkeys(urls))

    def _show_form_if_needed(self) -> None:
        self._form.setVisible(not self._connection.value())

    def _name_second_table(self, first_name: str) -> None:
        names = table_names(replace(self._export, table=first_name.strip()))
        note = f"The second sheet goes to {names[1]}." if len(names) > 1 else ""
        self._second_table_note.setText(note)

    def submit(self) -> None:
        """Start to write the table. Closing the dialog cancels that."""
        try:
            export = self._checked_export()
            safe_url = self._safe_url(export.database)
        except SamewiseError as error:
            self.show_failure(error)
            return
        self.main_button.setEnabled(False)
        task = self._write(export, self, safe_url)
        self.rejected.connect(task.cancel)

    def _checked_export(self) -> Export:
        """Return the export with its destination. Raise an error if that is one of the inputs."""
        url = str(self._connection.value()) or self._form.url()
        table = self._table.text().strip()
        export = replace(self._export, database=url, table=table, replace=self._replace.isChecked())

        url_without_password, _password = split_password(url)
        comparable = replace(export, database=url_without_password)
        for origin in self._input_origins:
            check_spares_input(comparable, origin.url, origin.table or "")
        return export

    def _safe_url(self, url: str) -> Callable[[], str]:
        """Return a function, for the worker thread, that gives the URL to remember."""
        if self._connection.value():
            return lambda: url
        remember_password = self._form.safe_url()

        def safe_url() -> str:
            try:
                return remember_password()
            except SamewiseError:
                # The table has been written by now, so a missing keyring is no failure.
                return split_password(url)[0]

        return safe_url

    def show_failure(self, error: Exception) -> None:
        """Show the error, and let the user try again."""
        self.main_button.setEnabled(True)
        super().show_failure(error)
