"""The dialog that reads a table or a query from a database."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLayout, QLineEdit, QPlainTextEdit, QWidget
from sqlalchemy import URL

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.gui.data.inputs import read_database, read_input, take_in
from samewise.gui.state.session import DatabaseOrigin, Input, Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Choice, Label, boxed, button, column, named, row
from samewise.gui.widgets.file_dialogs import ask_open
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.io.databases.passwords import remember_password, split_password
from samewise.io.databases.tables import list_tables
from samewise.io.reading import cancellable

# A kind of database is known by the scheme of its URL.
_POSTGRESQL = "postgresql"
_FILE_KINDS = ("sqlite", "duckdb")
_OTHER = ""
_KIND_CAPTIONS = {
    _POSTGRESQL: "PostgreSQL",
    "sqlite": "SQLite file",
    "duckdb": "DuckDB file",
    _OTHER: "Another, by its URL",
}
_SERVER_FIELDS = ("Host", "Port", "Database", "User", "Password")
_FIELD_HINTS = {"Host": "localhost", "Port": "5432", "URL": "mysql+pymysql://user@host/database"}
_FILE_FILTER = "Databases (*.db *.sqlite *.sqlite3 *.duckdb);;All files (*)"
_PREVIEW_ROWS = 100


class DatabaseForm(QWidget):
    """Asks for a database's address, and sends `edited` whenever that changes."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._kind = Choice("Kind", _KIND_CAPTIONS.items())
        self._kind.activated.connect(self._show_fields_for_kind)

        self._fields: dict[str, QLineEdit] = {}
        for name in (*_SERVER_FIELDS, "File", "URL"):
            field = named(QLineEdit(), name)
            field.setPlaceholderText(_FIELD_HINTS.get(name, ""))
            field.textChanged.connect(self.edited)
            self._fields[name] = field
        self._fields["Password"].setEchoMode(QLineEdit.EchoMode.Password)
        self._file_row = boxed(row(self._fields["File"], button("Browse…", self._browse), gap=6))
        self._keep_password = QCheckBox("Keep the password in the system keyring")
        self._keep_password.setChecked(True)

        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow("Kind", self._kind)
        for name in _SERVER_FIELDS:
            self._form.addRow(name, self._fields[name])
        self._form.addRow("File", self._file_row)
        self._form.addRow("URL", self._fields["URL"])
        self._form.addRow(self._keep_password)
        self._show_fields_for_kind()

    def url(self) -> str:
        """Return the URL with its password in it, which must never be saved or shown.

        It raises a SamewiseError if a field is missing or wrong.
        """
        kind = self._kind.value()
        if kind == _POSTGRESQL:
            return self._postgresql_url()
        if kind in _FILE_KINDS:
            return self._file_url(str(kind))
        return self._text("URL")

    def safe_url(self) -> Callable[[], str]:
        """Return a function that gives the URL without its password, which is safe to save.

        The function also puts the password in the keyring if the user asked for that. The keyring
        can be slow, so it is meant for a worker thread.
        """
        url = self.url()
        if self._keep_password.isChecked():
            return lambda: remember_password(url)
        return lambda: split_password(url)[0]

    def _text(self, field_name: str) -> str:
        return self._fields[field_name].text().strip()

    def _file_url(self, kind: str) -> str:
        path = self._text("File")
        if not path:
            raise SamewiseError("Choose the database's file.")
        return URL.create(kind, database=path).render_as_string()

    def _postgresql_url(self) -> str:
        port = self._text("Port")
        if port and not port.isdecimal():
            raise SamewiseError("The port is a number, such as 5432.")
        url = URL.create(
            _POSTGRESQL,
            username=self._text("User") or None,
            # A password may begin or end with a space, so it is not stripped.
            password=self._fields["Password"].text() or None,
            host=self._text("Host") or "localhost",
            port=int(port) if port else None,
            database=self._text("Database") or None,
        )
        return url.render_as_string(hide_password=False)

    def _show_fields_for_kind(self) -> None:
        kind = self._kind.value()
        for name in _SERVER_FIELDS:
            self._form.setRowVisible(self._fields[name], kind == _POSTGRESQL)
        self._form.setRowVisible(self._file_row, kind in _FILE_KINDS)
        self._form.setRowVisible(self._fields["URL"], kind == _OTHER)
        self._form.setRowVisible(self._keep_password, kind not in _FILE_KINDS)
        self.edited.emit()

    def _browse(self) -> None:
        path = ask_open(self, "Database file", _FILE_FILTER)
        if path:
            self._fields["File"].setText(str(path))


class DatabaseDialog(Dialog):
    """Connects to a database, previews a table or a query, and reads it into the session."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self._database_task = Latest(session.tasks)

        self._form = DatabaseForm()
        self._form.setFixedWidth(340)
        self._form.edited.connect(self._forget_tables)
        self._connect_button = button("Connect", self._connect_to_database)

        # The value of each option is a table's name, or None for a query.
        self._table_list = Choice("Table")
        self._table_list.setPlaceholderText("Connect to see the tables")
        self._table_list.activated.connect(self._show_selected_table)
        self._query = named(QPlainTextEdit(), "Query")
        self._query.setPlaceholderText("SELECT … FROM …")
        self._query.setTabChangesFocus(True)
        self._query.setFixedHeight(84)
        preview_button = button("Preview", self._load_preview)
        self._query_row = boxed(row(self._query, column(preview_button, None)))
        self._preview_model = LazyModel()
        self._preview = TableView("Preview", self._preview_model)

        super().__init__(parent, "Open from a database", self._lay_out(), action="Read")
        self.finished.connect(self._database_task.cancel)
        self._forget_tables()
        self.resize(920, 520)

    def _lay_out(self) -> QLayout:
        connect_row = row(self._connect_button, None)
        left = column(Label("Database", "heading"), self._form, connect_row, None)
        right = column(
            Label("Table or query", "heading"), self._table_list, self._query_row, self._preview
        )
        layout = row(left, right, gap=24)
        layout.setStretchFactor(right, 1)
        return layout

    def _clear_preview(self) -> None:
        self._database_task.cancel()
        self.notice.say("")
        self._preview_model.set_rows((), [])

    def _forget_tables(self) -> None:
        """Go back to the state before connecting."""
        self._clear_preview()
        self._table_list.set_options(())
        self._table_list.setEnabled(False)
        self._query_row.hide()
        self.main_button.setEnabled(False)
        self._connect_button.setDefault(True)

    def _connect_to_database(self) -> None:
        try:
            url = self._form.url()
        except SamewiseError as error:
            self.show_failure(error)
            return

        def work(progress: Progress) -> list[str]:
            return cancellable(lambda: list_tables(url), progress)

        self.notice.say("Connecting…", "info")
        self._database_task.start(work, self._show_tables, failed=self.show_failure)

    def _show_tables(self, tables: list[str]) -> None:
        table_options = [(table, table) for table in tables]
        self._table_list.set_options([*table_options, (None, "A query…")])
        self._table_list.setCurrentIndex(0)
        self._table_list.setEnabled(True)
        self.main_button.setEnabled(True)
        self.main_button.setDefault(True)
        self._show_selected_table()

    def _show_selected_table(self) -> None:
        self._clear_preview()
        is_query = self._table_list.value() is None
        self._query_row.setVisible(is_query)
        if not is_query:
            self._load_preview()

    def _origin(self) -> DatabaseOrigin:
        table = self._table_list.value()
        if table is None:
            return DatabaseOrigin(self._form.url(), query=self._query.toPlainText())
        return DatabaseOrigin(self._form.url(), str(table))

    def _load_preview(self) -> None:
        origin = self._origin()

        def work(progress: Progress) -> Source:
            return read_database(origin, progress, _PREVIEW_ROWS)

        self._database_task.start(work, self._show_preview, failed=self.show_failure)

    def _show_preview(self, source: Source) -> None:
        self.notice.say("")
        self._preview_model.set_table(source.table)
        self._preview.fit_columns()

    def submit(self) -> None:
        """Read the whole table or query on another thread, and then add it to the session."""
        origin = self._origin()
        url_without_password = self._form.safe_url()

        def work(progress: Progress) -> Input:
            # The session may be saved as a job, so it must not be given the password.
            safe_origin = replace(origin, url=url_without_password())
            new_input = read_input(origin, None, progress)
            return replace(new_input, origin=safe_origin)

        self.notice.say("Reading…", "info")
        self._database_task.start(
            work, self._add_to_session, title="Reading the database", failed=self.show_failure
        )

    def _add_to_session(self, new_input: Input) -> None:
        take_in(self._session, None, new_input)
        self._session.show_page("data")
        self.accept()
