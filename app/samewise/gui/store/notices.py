"""Telling the user that the store may be behind, or that opening it has upgraded it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from samewise.gui.shell.window import MainWindow
from samewise.gui.state.store_link import StoreLink
from samewise.gui.widgets.messages import Message

if TYPE_CHECKING:
    from samewise.store.results import Upgrade


class StoreNotices(QObject):
    """This shows each notice of the window's store once, as soon as its records are shown."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._shown_warnings: tuple[str, ...] = ()
        self._shown_upgrade: Upgrade | None = None
        StoreLink.of(self._session).caught_up.connect(self._show_new_notices)

    def _show_new_notices(self) -> None:
        store = self._session.store
        if store is None:
            self._shown_warnings = ()
            return
        if not self._session.shows_store:
            return

        upgrade = store.upgrades.on_opening
        if upgrade and upgrade is not self._shown_upgrade:
            # The dialog imports the engine, which would slow the start of the window.
            from samewise.gui.store.upgrade import show_upgrade

            self._shown_upgrade = upgrade
            show_upgrade(self._window, self._session, upgrade)

        warnings = store.copy_warnings
        if warnings and warnings != self._shown_warnings:
            self._shown_warnings = warnings
            Message(self._window, "\n\n".join(warnings), "warning", "warning").open()
