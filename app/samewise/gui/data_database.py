"""Reading a table or a query from a database."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget
from sqlalchemy import URL

from samewise.errors import SamewiseError
from samewise.gui.data_menu import read_database, read_input, take_in
from samewise.gui.file_dialogs import ask_open
from samewise.gui.messages import Dialog
from samewise.gui.session import DatabaseOrigin, Input, Session
from samewise.gui.tables import LazyModel, TableView
from samewise.gui.tasks import Latest
from samewise.gui.widgets import Choice, Label, boxed, button, column, named, row
from samewise.progress import Progress
from samewise.sources.databases import list_tables
from samewise.sources.passwords import remember_password, split_password
from samewise.sources.reading import cancellable
from samewise.sources.records import Source

_KINDS = {"postgresql": "PostgreSQL", "sqlite": "SQLite file", "duckdb": "DuckDB file", "": "Another, by its URL"}
_SERVER_FIELDS = {"Host": "localhost", "Port": "5432", "Database": "", "User": "", "Password": ""}
_PREVIEW_ROWS = 100


class DatabaseForm(QWidget):
    """Asks for a database's address. `edited` is sent whenever that changes."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._kind = Choice("Kind", _KINDS.items())
        self._kind.activated.connect(self._show_fields)
        self._fields = {name: named(QLineEdit(), name) for name in (*_SERVER_FIELDS, "File", "URL")}
        for name, hint in {**_SERVER_FIELDS, "URL": "mysql+pymysql://user@host/database"}.items():
            self._fields[name].setPlaceholderText(hint)
        self._fields["Password"].setEchoMode(QLineEdit.EchoMode.Password)
        self._file_row = boxed(row(self._fields["File"], button("Browse…", self._browse), gap=6))
        self._keep = QCheckBox("Keep the password in the system keyring")
        self._keep.setChecked(True)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow("Kind", self._kind)
        for name, field in self._fields.items():
            self._form.addRow(name, self._file_row if name == "File" else field)
            field.textChanged.connect(self.edited)
        self._form.addRow(self._keep)
        self._show_fields()

    def url(self) -> str:
        """With its password, so never to be saved or shown: `safe_url` gives that."""
        kind, text = self._kind.value(), {name: field.text().strip() for name, field in self._fields.items()}
        if not kind:
            return text["URL"]
        if kind != "postgresql":
            if not text["File"]:
                raise SamewiseError("Choose the database's file.")
            return URL.create(str(kind), database=text["File"]).render_as_string()
        if text["Port"] and not text["Port"].isdecimal():
            raise SamewiseError("The port is a number, such as 5432.")
        return URL.create(
            "postgresql",
            username=text["User"] or None,
            password=self._fields["Password"].text() or None,
            host=text["Host"] or "localhost",
            port=int(text["Port"]) if text["Port"] else None,
            database=text["Database"] or None,
        ).render_as_string(hide_password=False)

    def safe_url(self) -> Callable[[], str]:
        """Work for a task: it gives the address without its password, and puts that in the keyring if so asked."""
        url, keep = self.url(), self._keep.isChecked()
        return lambda: remember_password(url) if keep else split_password(url)[0]

    def _show_fields(self) -> None:
        kind = self._kind.value()
        for name in _SERVER_FIELDS:
            self._form.setRowVisible(self._fields[name], kind == "postgresql")
        self._form.setRowVisible(self._file_row, kind in ("sqlite", "duckdb"))
        self._form.setRowVisible(self._fields["URL"], not kind)
        self._form.setRowVisible(self._keep, kind in ("postgresql", ""))
        self.edited.emit()

    def _browse(self) -> None:
        if path := ask_open(self, "Database file", "Databases (*.db *.sqlite *.sqlite3 *.duckdb);;All files (*)"):
            self._fields["File"].setText(str(path))


class DatabaseDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, self._asking = session, Latest(session.tasks)
        self._form = DatabaseForm()
        self._form.setFixedWidth(340)
        self._form.edited.connect(self._forget_tables)
        self._tables = Choice("Table")
        self._tables.setPlaceholderText("Connect to see the tables")
        self._tables.activated.connect(self._take_table)
        self._query = named(QPlainTextEdit(), "Query")
        self._query.setPlaceholderText("SELECT … FROM …")
        self._query.setTabChangesFocus(True)
        self._query.setFixedHeight(84)
        self._query_row = boxed(row(self._query, column(button("Preview", self._preview), None)))
        self._model = LazyModel()
        self._table = TableView("Preview", self._model)
        self._connect_button = button("Connect", self._connect)
        left = column(Label("Database", "heading"), self._form, row(self._connect_button, None), None)
        right = column(Label("Table or query", "heading"), self._tables, self._query_row, self._table)
        both = row(left, right, gap=24)
        both.setStretch(1, 1)
        super().__init__(parent, "Open from a database", both, action="Read")
        self.finished.connect(self._asking.cancel)
        self._forget_tables()
        self.resize(920, 520)

    def _forget_tables(self) -> None:
        self._asking.cancel()
        self.notice.say("")
        self._tables.set_options(())
        self._tables.setEnabled(False)
        self._query_row.hide()
        self._model.set_rows((), [])
        self.main_button.setEnabled(False)
        self._connect_button.setDefault(True)

    def _connect(self) -> None:
        try:
            url = self._form.url()
        except SamewiseError as error:
            self.show_failure(error)
            return
        self.notice.say("Connecting…", "info")
        self._asking.start(
            lambda progress: cancellable(lambda: list_tables(url), progress),
            self._show_tables,
            failed=self.show_failure,
        )

    def _show_tables(self, tables: list[str]) -> None:
        self._tables.set_options([*((table, table) for table in tables), (None, "A query…")])
        self._tables.setCurrentIndex(0)
        self._tables.setEnabled(True)
        self.main_button.setEnabled(True)
        self.main_button.setDefault(True)
        self._take_table()

    def _take_table(self) -> None:
        self._asking.cancel()
        self.notice.say("")
        self._model.set_rows((), [])
        self._query_row.setVisible(self._tables.value() is None)
        if self._tables.value() is not None:
            self._preview()

    def _origin(self) -> DatabaseOrigin:
        if (table := self._tables.value()) is None:
            return DatabaseOrigin(self._form.url(), query=self._query.toPlainText())
        return DatabaseOrigin(self._form.url(), str(table))

    def _preview(self) -> None:
        origin = self._origin()
        self._asking.start(
            lambda progress: read_database(origin, progress, _PREVIEW_ROWS), self._show_rows, failed=self.show_failure
        )

    def _show_rows(self, source: Source) -> None:
        self.notice.say("")
        self._model.set_table(source.table)
        self._table.fit_columns()

    def submit(self) -> None:
        origin, safe_url = self._origin(), self._form.safe_url()

        def work(progress: Progress) -> Input:
            saved = replace(origin, url=safe_url())
            return replace(read_input(origin, None, progress), origin=saved)

        def done(read: Input) -> None:
            take_in(self._session, None, read)
            self._session.show_page("data")
            self.accept()

        self.notice.say("Reading…", "info")
        self._asking.start(work, done, title="Reading the database", failed=self.show_failure)
