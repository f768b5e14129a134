"""Writing an export to a database table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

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


class DatabaseDialog(Dialog):
    """It stays open until `ExportPage.write` has succeeded."""

    def __init__(
        self, parent: QWidget, session: Session, export: Export, write: Callable[..., Task]
    ) -> None:
        self._session, self._export, self._write = session, export, write
        self._origins = [
            one.origin for one in session.inputs if isinstance(one.origin, DatabaseOrigin)
        ]
        workspace = Workspace.current()
        known = dict.fromkeys(
            [
                *(one.url for one in self._origins),
                *map(workspace.database_url, workspace.databases()),
            ]
        )
        self._known, self._other, self._table = (
            NarrowChoice("Connection"),
            DatabaseForm(),
            named(QLineEdit(), "Table"),
        )
        self._known.set_options([*((url, url) for url in known), ("", "Another database")])
        self._known.activated.connect(lambda: self._other.setVisible(not self._known.value()))
        self._replace, self._second = (
            QCheckBox("Replace the table if it exists"),
            Label(role="muted", wrap=True),
        )
        parts = (
            self._known,
            self._other,
            row(Label("Table"), self._table),
            self._replace,
            self._second,
            None,
        )
        super().__init__(parent, "Export to a database", *parts, action="Write the table")
        self._known.setVisible(bool(known))
        self._other.setVisible(not known)
        self._table.textChanged.connect(self._name_second_table)
        self._table.setText(export.kind.replace("-", "_"))

    def _name_second_table(self, name: str) -> None:
        later = table_names(replace(self._export, table=name.strip()))[1:]
        self._second.setText("".join(f"The second sheet goes to {name}." for name in later))

    def submit(self) -> None:
        try:
            url = str(self._known.value()) or self._other.url()
            export = replace(
                self._export, table=self._table.text().strip(), replace=self._replace.isChecked()
            )
            for origin in self._origins:
                check_spares_input(
                    replace(export, database=split_password(url)[0]), origin.url, origin.table or ""
                )
            remember = partial(str, url) if self._known.value() else self._other.safe_url()
            safe_url = partial(_safe_url, remember, split_password(url)[0])
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self.main_button.setEnabled(False)
            self.rejected.connect(self._write(replace(export, database=url), self, safe_url).cancel)

    def show_failure(self, error: Exception) -> None:
        self.main_button.setEnabled(True)
        super().show_failure(error)


def _safe_url(remember: Callable[[], str], without_password: str) -> str:
    """The table has been written by now, and a missing keyring must not say otherwise."""
    try:
        return remember()
    except SamewiseError:
        return without_password
