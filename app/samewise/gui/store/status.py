"""The store's state in the status bar and in the window's title."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from samewise.core.wording import counted
from samewise.gui.shell.window import MainWindow
from samewise.gui.state.store_link import StoreLink
from samewise.gui.store import dialogs
from samewise.gui.store.access import ensure_store
from samewise.gui.store.serving import ServerController, ServingDialog
from samewise.gui.widgets.basic import button, named, plain_caption, plain_tip
from samewise.gui.widgets.icons import icon

if TYPE_CHECKING:
    from samewise.store.store import Store

_MAX_NAME_CHARACTERS = 40


class StoreStatus(QObject):
    """This owns two buttons: one shows while the API is served, and one while a store is open."""

    def __init__(self, window: MainWindow, server: ServerController) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._link = StoreLink.of(window.session)
        self._server = server

        self._api_button = button("API on", self._show_server, "link", "run")
        self._store_button = named(button("", self._show_or_unlock, "link"), "Open store")
        window.statusBar().addPermanentWidget(self._api_button)
        window.statusBar().addPermanentWidget(self._store_button)

        self._link.caught_up.connect(self._show_state)
        self._link.emptied.connect(self._show_state)
        server.changed.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        store = self._session.store
        self._api_button.setVisible(self._server.server is not None)
        self._store_button.setVisible(store is not None)
        self._window.setWindowTitle(f"{store.name} – Samewise" if store else "Samewise")
        if store:
            self._describe_store(store)

    def _describe_store(self, store: Store) -> None:
        details = self._link.details
        if store.locked:
            state = "locked"
            icon_name = "lock"
        else:
            state = counted(details.record_count if details else 0, "record")
            icon_name = "unlock" if store.encrypted else "database"

        name = store.name[:_MAX_NAME_CHARACTERS]
        self._store_button.setText(plain_caption(f"{name} · {state}"))
        self._store_button.setIcon(icon(icon_name, "accent"))
        self._store_button.setToolTip(plain_tip(str(store.path)))

    def _show_or_unlock(self) -> None:
        if self._session.shows_store:
            dialogs.show_details(self._window, self._session)
        else:
            ensure_store(self._session, self._window)

    def _show_server(self) -> None:
        ServingDialog(self._window, self._server).open()
