"""The REST API, served on the window's own store."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from samewise.core.progress import Progress
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Task
from samewise.gui.widgets.basic import Label, boxed, button, named, row
from samewise.gui.widgets.messages import Dialog

if TYPE_CHECKING:
    from samewise.server.app import Server

_HIGHEST_PORT = 65_535


class Serving(QObject):
    """`task` is the latest start or stop. They run in order."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.server: Server | None = None
        self.task: Task | None = None

    @property
    def busy(self) -> bool:
        return self.task is not None and self.task.running

    def start(self, port: int) -> None:
        store = self.session.store

        def work(_: Progress) -> None:
            from samewise.library.workspace import Workspace
            from samewise.server.app import Server, chosen_token
            from samewise.server.stores import Stores

            self.server = Server(Stores(shared=store), Workspace.current(), chosen_token(), port)

        self.task = self.session.tasks.start(
            work, ended=self.changed.emit, after=self.task, cancellable=False
        )
        self.changed.emit()

    def stop(self) -> None:
        if self.server or self.busy:
            self.task = self.session.tasks.start(
                lambda _: self.close_for_good(),
                ended=self.changed.emit,
                after=self.task,
                cancellable=False,
            )
            self.changed.emit()

    def close_for_good(self) -> None:
        server, self.server = self.server, None
        if server:
            server.close()


class ServingDialog(Dialog):
    def __init__(self, parent: QWidget, serving: Serving) -> None:
        self._serving = serving
        self._switch, self._port = QCheckBox("Serve this store"), named(QSpinBox(), "Port")
        self._port.setRange(0, _HIGHEST_PORT)
        self._port.setSpecialValueText("Any free one")
        self._address, self._token = named(QLineEdit(), "Address"), named(QLineEdit(), "Token")
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for field in (self._address, self._token):
            field.setReadOnly(True)
            name = field.accessibleName()
            form.addRow(
                name,
                row(
                    field, named(button("Copy", partial(_copy, field), "", "copy"), f"Copy {name}")
                ),
            )
        form.addRow(
            "", Label("Clients send the token in the header Authorization: Bearer TOKEN", "muted")
        )
        form.addRow(
            "", row(button("Open the API's documentation", self._open_docs, "link", "help"), None)
        )
        self._facts = boxed(form)
        purpose = Label(
            "Other programs on this computer can search and change the store while you work in it. "
            "Their changes show here at once. Serving ends when the store is closed.",
            wrap=True,
        )
        switch = row(self._switch, None, Label("Port"), self._port)
        super().__init__(parent, "REST API", purpose, switch, self._facts, None)
        self.setMinimumWidth(600)
        self._loaded = False
        self._switch.clicked.connect(self._flip)
        serving.changed.connect(self._show_state)
        loading = serving.session.tasks.start(_default_port, self._ready)
        self.finished.connect(lambda: setattr(loading, "abandoned", True))
        self._show_state()

    def _ready(self, port: int) -> None:
        self._loaded = True
        self._port.setValue(self._serving.server.port if self._serving.server else port)
        self._show_state()
        self._switch.setFocus()

    def _flip(self, wanted: bool) -> None:
        if wanted:
            self._serving.start(self._port.value())
        else:
            self._serving.stop()

    def _show_state(self) -> None:
        server, settled = self._serving.server, self._loaded and not self._serving.busy
        self._switch.setEnabled(settled)
        self._port.setEnabled(settled and server is None)
        if not self._serving.busy:
            self._switch.setChecked(server is not None)
        self._facts.setVisible(server is not None)
        self._address.setText(server.url if server else "")
        self._token.setText((server.token or "") if server else "")

    def _open_docs(self) -> None:
        if server := self._serving.server:
            QDesktopServices.openUrl(QUrl(server.docs_url))


def _default_port(_progress: Progress) -> int:
    from samewise.server.app import DEFAULT_PORT

    return DEFAULT_PORT


def _copy(field: QLineEdit) -> None:
    field.selectAll()
    QGuiApplication.clipboard().setText(field.text())
