"""The Store menu, and all else that stores add to the main window."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from samewise.gui.shell.window import MainWindow
from samewise.gui.state.preferences import recent_paths
from samewise.gui.state.preloading import preload_review
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.store import dialogs
from samewise.gui.store.access import ensure_store
from samewise.gui.store.notices import StoreNotices
from samewise.gui.store.opening import BACKUP_SUFFIX, SUFFIX, StoreOpener
from samewise.gui.store.serving import ServerController, ServingDialog
from samewise.gui.store.status import StoreStatus
from samewise.gui.store.undo import UndoActions
from samewise.gui.widgets.basic import plain_caption
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.page import Panel


def install(window: MainWindow) -> None:
    """Let a window save, open and work on stores."""
    session = window.session
    server = ServerController(session)
    opener = StoreOpener(window, server)
    UndoActions(window)
    StoreMenu(window, opener, server)
    StoreStatus(window, server)
    StoreNotices(window)

    # Only one store can be open, so of several that are dropped together the last one counts.
    window.openers[SUFFIX] = lambda paths: opener.open(paths[-1])
    window.openers[BACKUP_SUFFIX] = lambda paths: opener.restore(paths[-1])
    window.close_guards.append(opener.may_quit)
    window.closers.append(opener.shut_down)
    session.offered_to_store.connect(partial(dialogs.ask_what_to_do, window, session))


class StoreMenu(QObject):
    """This owns the Store menu, and clears the screen when the store is locked or closed."""

    def __init__(self, window: MainWindow, opener: StoreOpener, server: ServerController) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._opener = opener
        self._server = server
        self._needing_store: list[QAction] = []
        self._needing_unlocked_store: list[QAction] = []

        self._add_opening_items()
        self._add_content_items()
        self._add_access_items()

        link = StoreLink.of(self._session)
        link.caught_up.connect(self._enable_items)
        link.emptied.connect(self._enable_items)
        link.emptied.connect(self._clear_screen)
        self._session.result_changed.connect(self._enable_items)
        self._session.result_changed.connect(self._preload_after_first_result)
        self._enable_items()

    def _add_opening_items(self) -> None:
        menu = self._window.menu("Store")
        self._save_action = self._add("&Save as a Store…", self._save_or_unlock)
        self._add("&Open a Store…", self._opener.choose_store)
        recent = QMenu("Recen&t Stores", self._window)
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addMenu(recent)
        self._needing_store.append(self._add("&Close the Store", self._opener.close))
        menu.addSeparator()

    def _add_content_items(self) -> None:
        menu = self._window.menu("Store")
        self._add_dialog("&Refresh from a File…", dialogs.refresh_from_files)
        self._add_dialog("Scree&n a File…", dialogs.screen_file)
        self._add_dialog("Add a Source &from a File…", dialogs.add_source)
        self._add_dialog("Add a Colu&mn…", dialogs.add_column)
        menu.addSeparator()

        self._add_dialog("&Details…", dialogs.show_details)
        self._add_dialog("&History…", dialogs.show_history)
        self._add_dialog("&Versions of the Rules…", dialogs.show_versions)
        self._needing_store.append(self._add("&Back Up", self._opener.back_up))
        show_backups = partial(dialogs.show_backups, self._window, self._session)
        self._needing_store.append(self._add("Backups…", show_backups))
        self._add("Restore a Bac&kup…", self._opener.choose_backup)
        menu.addSeparator()

    def _add_access_items(self) -> None:
        self._lock_action = self._add("&Lock", self._opener.lock, "Ctrl+L")
        self._unlock_action = self._add("&Unlock…", self._save_or_unlock)
        self._passphrase_action = self._add_dialog("&Encrypt…", dialogs.change_passphrase)
        self._window.menu("Store").addSeparator()
        self._needing_store.append(self._add("REST &API…", self._show_server))

    def _add(self, text: str, triggered: Callable[[], object], shortcut: str = "") -> QAction:
        return self._window.add_action("Store", text, triggered, shortcut)

    def _add_dialog(self, text: str, open_dialog: Callable[[QWidget, Session], None]) -> QAction:
        """Add an item that opens a dialog about the unlocked store."""
        action = self._add(text, partial(open_dialog, self._window, self._session))
        self._needing_unlocked_store.append(action)
        return action

    def _enable_items(self) -> None:
        session = self._session
        store = session.store
        for action in self._needing_store:
            action.setEnabled(store is not None)
        for action in self._needing_unlocked_store:
            action.setEnabled(session.shows_store)
        self._save_action.setEnabled(store is None and session.matched is not None)

        is_encrypted = store is not None and store.encrypted
        is_locked = store is not None and store.locked
        self._lock_action.setEnabled(is_encrypted and not is_locked)
        self._unlock_action.setEnabled(is_locked)
        self._passphrase_action.setText("Change the &Passphrase…" if is_encrypted else "&Encrypt…")

    def _preload_after_first_result(self) -> None:
        """Import what the user is likely to need next, so that no click has to wait for it."""
        if self._session.matched is not None:
            self._session.result_changed.disconnect(self._preload_after_first_result)
            self._session.tasks.start(preload_review)

    def _save_or_unlock(self) -> None:
        ensure_store(self._session, self._window)

    def _show_server(self) -> None:
        ServingDialog(self._window, self._server).open()

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        paths = [path for path in recent_paths() if path.suffix == SUFFIX]
        for path in paths:
            menu.addAction(plain_caption(path.name), partial(self._opener.open, path))
        if not paths:
            menu.addAction("None yet").setEnabled(False)

    def _clear_screen(self) -> None:
        """Take the store's records out of every dialog and panel, even those that are hidden."""
        open_dialogs: Iterable[QDialog] = self._window.findChildren(QDialog)
        for dialog in open_dialogs:
            # The Help window, which is neither of these, shows no records and may stay.
            if dialog.isModal() or isinstance(dialog, Dialog):
                dialog.done(QDialog.DialogCode.Rejected)

        panels: Iterable[Panel] = self._window.findChildren(Panel)
        for panel in panels:
            panel.refresh_unseen()
        self._window.statusBar().clearMessage()
