"""Undo and Redo in the Edit menu, which act on the page's editor, or else on the store."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from samewise.core.progress import Progress
from samewise.gui.shell.window import MainWindow
from samewise.gui.state.store_link import StoreLink
from samewise.gui.store.wording import describe_outcome
from samewise.gui.widgets.page import EditHistory
from samewise.store.actions import describe_action

if TYPE_CHECKING:
    from samewise.store.results import Change


class UndoActions(QObject):
    """This owns the two menu items, and names in each the change that it would act on."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._is_working = False
        self._undo_action = window.add_action("Edit", "&Undo", self._undo)
        self._redo_action = window.add_action("Edit", "&Redo", self._redo)

        self._session.result_changed.connect(self._show_state)
        StoreLink.of(self._session).caught_up.connect(self._show_state)
        StoreLink.of(self._session).emptied.connect(self._show_state)
        window.page_shown.connect(self._follow_page)
        self._followed_pages: set[str] = set()
        self._follow_page()

    def _follow_page(self) -> None:
        name = self._window.page_name
        if name and name not in self._followed_pages:
            self._followed_pages.add(name)
            self._window.page(name).edit_history_changed.connect(self._show_state)
        self._show_state()

    def _edit_history(self) -> EditHistory | None:
        name = self._window.page_name
        return self._window.page(name).edit_history() if name else None

    def _show_state(self) -> None:
        history = self._edit_history()
        if history is not None:
            _show_editor_action(self._undo_action, "&Undo", history.isUndoAvailable())
            _show_editor_action(self._redo_action, "&Redo", history.isRedoAvailable())
            return

        store = self._session.store
        undoable = store.history.undoable if store else None
        redoable = store.history.redoable if store else None
        self._show_action(self._undo_action, "&Undo", undoable, QKeySequence.StandardKey.Undo)
        self._show_action(self._redo_action, "&Redo", redoable, QKeySequence.StandardKey.Redo)

    def _show_action(
        self, item: QAction, verb: str, action: str | None, key: QKeySequence.StandardKey
    ) -> None:
        """Set up a menu item. `action` names the change that it would act on, if there is one."""
        item.setText(f"{verb}: {describe_action(action)}" if action else verb)
        item.setEnabled(bool(action) and not self._is_working)
        item.setShortcuts(QKeySequence.keyBindings(key))

    def _undo(self) -> None:
        history = self._edit_history()
        if history is not None:
            history.undo()
            return

        store = self._session.store
        action = store.history.undoable if store else None
        if store and action:
            self._start(store.history.undo, "Undoing", f"Undone: {describe_action(action)}.")

    def _redo(self) -> None:
        history = self._edit_history()
        if history is not None:
            history.redo()
            return

        store = self._session.store
        action = store.history.redoable if store else None
        if store and action:
            self._start(store.history.redo, "Redoing", f"Redone: {describe_action(action)}.")

    def _start(self, work: Callable[[Progress], Change], title: str, message: str) -> None:
        def announce(change: Change) -> None:
            self._session.announce(f"{message} {describe_outcome(change)}")

        self._session.tasks.start(work, announce, title=title, ended=self._finish)
        self._is_working = True
        self._show_state()

    def _finish(self) -> None:
        self._is_working = False
        self._show_state()


def _show_editor_action(item: QAction, verb: str, is_available: bool) -> None:
    item.setText(verb)
    item.setEnabled(is_available)
    # The editors have these keys as shortcuts of their own.
    item.setShortcuts([])
