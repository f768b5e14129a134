"""Serving the REST API on the window's own store, and the dialog that turns it on and off."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from samewise.core.progress import Progress
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest, Task
from samewise.gui.widgets.basic import Label, boxed, button, named, row
from samewise.gui.widgets.messages import Dialog

if TYPE_CHECKING:
    from samewise.server.app import Server

_HIGHEST_PORT = 65_535
_PURPOSE = (
    "Other programs on this computer can search and change the store while you work in it. "
    "Their changes show here at once. Serving ends when the store is closed."
)
_TOKEN_ADVICE = "Clients send the token in the header Authorization: Bearer TOKEN"


class ServerController(QObject):
    """This starts and stops the server in the background, and emits `changed` as it does."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.server: Server | None = None
        # This is the latest start or stop. Each waits for the one before it.
        self.task: Task | None = None

    @property
    def busy(self) -> bool:
        """Whether the server is being started or stopped."""
        return self.task is not None and self.task.running

    def start(self, port: int) -> None:
        """Start serving the session's store on this port, or with 0 on any free one."""
        store = self.session.store

        def start_server(_progress: Progress) -> None:
            # The server's libraries would slow the start of the window.
            from samewise.library.workspace import Workspace
            from samewise.server.app import Server, chosen_token
            from samewise.server.stores import Stores

            self.server = Server(Stores(shared=store), Workspace.current(), chosen_token(), port)

        self._queue(start_server)

    def stop(self) -> None:
        """Stop the server in the background, if it is running or about to."""
        if self.server or self.busy:
            self._queue(lambda _progress: self.stop_and_wait())

    def stop_and_wait(self) -> None:
        """Stop the server on the calling thread."""
        server = self.server
        self.server = None
        if server:
            server.close()

    def _queue(self, work: Callable[[Progress], None]) -> None:
        self.task = self.session.tasks.start(
            work, ended=self.changed.emit, after=self.task, cancellable=False
        )
        self.changed.emit()


class ServingDialog(Dialog):
    """This dialog turns the server on and off, and gives its address and token."""

    def __init__(self, parent: QWidget, controller: ServerController) -> None:
        self._controller = controller
        self._knows_default_port = False

        self._switch = QCheckBox("Serve this store")
        self._port = named(QSpinBox(), "Port")
        self._port.setRange(0, _HIGHEST_PORT)
        self._port.setSpecialValueText("Any free one")
        switch_row = row(self._switch, None, Label("Port"), self._port)
        self._connection_details = self._build_connection_details()
        parts = Label(_PURPOSE, wrap=True), switch_row, self._connection_details, None
        super().__init__(parent, "REST API", *parts)
        self.setMinimumWidth(600)

        self._switch.clicked.connect(self._start_or_stop)
        controller.changed.connect(self._show_state)
        self._import_task = Latest(controller.session.tasks)
        self._import_task.start(_default_port, self._show_port)
        self.finished.connect(self._import_task.cancel)
        self._show_state()

    def _build_connection_details(self) -> QWidget:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        self._address = _add_copyable_field(form, "Address")
        self._token = _add_copyable_field(form, "Token")
        form.addRow("", Label(_TOKEN_ADVICE, "muted"))
        docs_button = button("Open the API's documentation", self._open_docs, "link", "help")
        form.addRow("", row(docs_button, None))
        return boxed(form)

    def _show_port(self, default_port: int) -> None:
        self._knows_default_port = True
        server = self._controller.server
        self._port.setValue(server.port if server else default_port)
        self._show_state()
        self._switch.setFocus()

    def _start_or_stop(self, serve: bool) -> None:
        if serve:
            self._controller.start(self._port.value())
        else:
            self._controller.stop()

    def _show_state(self) -> None:
        server = self._controller.server
        is_busy = self._controller.busy
        may_change = self._knows_default_port and not is_busy
        self._switch.setEnabled(may_change)
        self._port.setEnabled(may_change and server is None)
        if not is_busy:
            self._switch.setChecked(server is not None)

        self._connection_details.setVisible(server is not None)
        if server:
            self._address.setText(server.url)
            self._token.setText(server.token or "")
        else:
            self._address.setText("")
            self._token.setText("")

    def _open_docs(self) -> None:
        server = self._controller.server
        if server:
            QDesktopServices.openUrl(QUrl(server.docs_url))


def _default_port(_progress: Progress) -> int:
    """Return the server's usual port. The import is slow, so call this on a worker thread."""
    from samewise.server.app import DEFAULT_PORT

    return DEFAULT_PORT


def _add_copyable_field(form: QFormLayout, name: str) -> QLineEdit:
    """Add a read-only field with a Copy button to a form, and return the field."""
    field = named(QLineEdit(), name)
    field.setReadOnly(True)
    copy_button = button("Copy", partial(_copy, field), icon_name="copy")
    form.addRow(name, row(field, named(copy_button, f"Copy {name}")))
    return field


def _copy(field: QLineEdit) -> None:
    field.selectAll()
    QGuiApplication.clipboard().setText(field.text())
