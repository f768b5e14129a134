"""The Store menu, undo and redo in the Edit menu, and the store's state in the status bar."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu

from samewise.core.wording import counted
from samewise.gui.shell.window import MainWindow
from samewise.gui.state.preferences import recent_paths
from samewise.gui.state.preloading import preload_review
from samewise.gui.state.store_link import StoreLink
from samewise.gui.state.tasks import Task
from samewise.gui.store import dialogs
from samewise.gui.store.access import ensure_store
from samewise.gui.store.opening import BACKUP_SUFFIX, SUFFIX, Opener
from samewise.gui.store.serving import Serving, ServingDialog
from samewise.gui.store.words import action_words, outcome_words
from samewise.gui.widgets.basic import button, named, plain_caption, plain_tip
from samewise.gui.widgets.file_dialogs import ask_open
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.page import Panel

if TYPE_CHECKING:
    from samewise.store.results import Change

_LONGEST_NAME = 40


def install(window: MainWindow) -> None:
    StoreMenu(window)


class StoreMenu(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session, self._link = (
            window,
            (session := window.session),
            StoreLink.of(window.session),
        )
        self._serving = Serving(session)
        self._opener = Opener(window, self._serving)
        self._going_back: Task | None = None
        self._when_open: list[QAction] = []
        self._when_unlocked: list[QAction] = []
        self._undo = window.add_action("Edit", "&Undo", partial(self._go_back, True))
        self._redo = window.add_action("Edit", "&Redo", partial(self._go_back, False))
        self._fill_menu()
        self._api = button("API on", self._show_serving, "link", "run")
        self._indicator = named(button("", self._use_indicator, "link"), "Open store")
        for widget in (self._api, self._indicator):
            window.statusBar().addPermanentWidget(widget)
        window.openers[SUFFIX] = lambda paths: self._opener.open(paths[-1])
        window.openers[BACKUP_SUFFIX] = lambda paths: self._opener.restore(paths[-1])
        window.close_guards.append(self._opener.may_quit)
        window.closers.append(self._opener.close_for_good)
        for signal in (
            session.result_changed,
            self._link.caught_up,
            self._serving.changed,
            window.page_shown,
        ):
            signal.connect(self._show_state)
        session.offered_to_store.connect(partial(dialogs.ask_what_to_do, window, session))
        self._link.emptied.connect(self._clear_the_screen)
        session.result_changed.connect(self._get_ready)
        self._show_state()

    def _get_ready(self) -> None:
        """With the first result, load what follows on another thread, so that no click has to wait for it."""
        if self._session.matched is not None:
            self._session.result_changed.disconnect(self._get_ready)
            self._session.tasks.start(preload_review)

    def _fill_menu(self) -> None:
        window, session, menu = self._window, self._session, self._window.menu("Store")
        add, opened, unlocked = (
            partial(window.add_action, "Store"),
            self._when_open,
            self._when_unlocked,
        )
        get_store = partial(ensure_store, session, window, lambda: None)
        self._save = add("&Save as a Store…", get_store)
        add("&Open a Store…", self._choose_store)
        recent = QMenu("Recen&t Stores", window)
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addMenu(recent)
        opened.append(add("&Close the Store", self._opener.close))
        menu.addSeparator()
        for text, dialog in (
            ("&Refresh from a File…", dialogs.refresh_from_files),
            ("Scree&n a File…", dialogs.screen_file),
        ):
            unlocked.append(add(text, self._dialog(dialog)))
        menu.addSeparator()
        unlocked.append(add("&Details…", self._dialog(dialogs.show_details)))
        unlocked.append(add("&History…", self._dialog(dialogs.show_history)))
        opened.append(add("&Back Up", self._opener.back_up))
        add("Restore a Bac&kup…", self._choose_backup)
        menu.addSeparator()
        self._lock = add("&Lock", self._opener.lock, "Ctrl+L")
        self._unlock = add("&Unlock…", get_store)
        unlocked.append(passphrase := add("", self._dialog(dialogs.change_passphrase)))
        self._passphrase = passphrase
        menu.addSeparator()
        opened.append(add("REST &API…", self._show_serving))

    def _dialog(self, show: Callable[..., None]) -> Callable[[], None]:
        return partial(show, self._window, self._session)

    def _show_state(self) -> None:
        store, unlocked = self._session.store, self._session.shows_store
        encrypted, locked = bool(store and store.encrypted), bool(store and store.locked)
        for action in self._when_open:
            action.setEnabled(store is not None)
        for action in self._when_unlocked:
            action.setEnabled(unlocked)
        self._save.setEnabled(store is None and self._session.matched is not None)
        self._lock.setEnabled(encrypted and not locked)
        self._unlock.setEnabled(locked)
        self._passphrase.setText("Change the &Passphrase…" if encrypted else "&Encrypt…")
        keys = QKeySequence.StandardKey
        for action, verb, step, key in (
            (self._undo, "&Undo", store and store.history.undoable, keys.Undo),
            (self._redo, "&Redo", store and store.history.redoable, keys.Redo),
        ):
            action.setText(f"{verb}: {action_words(step)}" if step else verb)
            action.setEnabled(bool(step) and self._going_back is None)
            # On the Rules page, the keys are the editors'.
            action.setShortcuts(
                [] if self._window.page_name == "rules" else QKeySequence.keyBindings(key)
            )
        self._api.setVisible(self._serving.server is not None)
        self._indicator.setVisible(store is not None)
        self._window.setWindowTitle(f"{store.name} – Samewise" if store else "Samewise")
        if store:
            details = self._link.details
            count = details.record_count if details else 0
            state = "locked" if locked else counted(count, "record")
            self._indicator.setText(plain_caption(f"{store.name[:_LONGEST_NAME]} · {state}"))
            self._indicator.setIcon(
                icon("lock" if locked else "unlock" if encrypted else "database", "accent")
            )
            self._indicator.setToolTip(plain_tip(str(store.path)))

    def _use_indicator(self) -> None:
        details = self._dialog(dialogs.show_details)
        ensure_store(
            self._session, self._window, details if self._session.shows_store else lambda: None
        )

    def _show_serving(self) -> None:
        ServingDialog(self._window, self._serving).open()

    def _choose_store(self) -> None:
        if path := ask_open(self._window, "Open a store", f"Stores (*{SUFFIX})"):
            self._opener.open(path)

    def _choose_backup(self) -> None:
        if path := ask_open(self._window, "Restore a backup", f"Backups (*{BACKUP_SUFFIX})"):
            self._opener.restore(path)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        paths = [path for path in recent_paths() if path.suffix == SUFFIX]
        for path in paths:
            menu.addAction(plain_caption(path.name), partial(self._opener.open, path))
        if not paths:
            menu.addAction("None yet").setEnabled(False)

    def _go_back(self, undoing: bool) -> None:
        store = self._session.store
        if not store or not (step := store.history.undoable if undoing else store.history.redoable):
            return

        def ended() -> None:
            self._going_back = None
            self._show_state()

        def done(change: Change) -> None:
            self._session.announce(
                f"{'Undone' if undoing else 'Redone'}: {action_words(step)}. {outcome_words(change)}"
            )

        work, title = (
            (store.history.undo, "Undoing") if undoing else (store.history.redo, "Redoing")
        )
        self._going_back = self._session.tasks.start(work, done, title=title, ended=ended)
        self._show_state()

    def _clear_the_screen(self) -> None:
        """Pages that are out of sight would otherwise keep their records until they were next shown."""
        open_dialogs: Iterable[QDialog] = self._window.findChildren(QDialog)
        for dialog in open_dialogs:
            if dialog.isModal() or isinstance(dialog, Dialog):
                dialog.done(QDialog.DialogCode.Rejected)
        panels: Iterable[Panel] = self._window.findChildren(Panel)
        for panel in panels:
            panel.refresh_unseen()
        self._window.statusBar().clearMessage()
        self._show_state()
