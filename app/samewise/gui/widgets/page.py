"""The base classes of the pages, and of the panels in them that show part of the session."""

from __future__ import annotations

from typing import Protocol

from PySide6.QtCore import QTimer, Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from samewise.gui.state.session import Session


class Panel(QWidget):
    """A panel shows part of the session, and refreshes itself when that changes.

    A subclass builds its widgets in `__init__`, passes the signals that matter to `follow`, and
    fills its widgets in `refresh`.

    `refresh` is called before the panel is first seen, and then once after each burst of signals.
    A hidden panel waits until it is shown, except when a store is locked or closed.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._out_of_date = True
        self._has_been_refreshed = False

        self._refresh_timer = QTimer(self)
        self._refresh_timer.setSingleShot(True)
        self._refresh_timer.timeout.connect(self._refresh_if_visible)

    def follow(self, *signals: SignalInstance) -> None:
        """Refresh the panel after any of these signals."""
        for signal in signals:
            signal.connect(self.refresh_soon)

    def refresh(self) -> None:
        """Fill the widgets from the session. Every subclass defines this."""
        raise NotImplementedError

    def refresh_soon(self) -> None:
        """Refresh when the event loop is next idle, so that many calls lead to one refresh."""
        self._out_of_date = True
        self._refresh_timer.start(0)

    def refresh_unseen(self) -> None:
        """Refresh at once even if hidden, to drop the records of a locked or closed store."""
        if self._has_been_refreshed and self._out_of_date:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        """Catch up with the changes that came while the panel was hidden."""
        super().showEvent(event)
        self._refresh_if_visible()

    def _refresh_if_visible(self) -> None:
        if self._out_of_date and self.isVisible():
            self._out_of_date = False
            self._has_been_refreshed = True
            self.refresh()


class EditHistory(Protocol):
    """The edits of one editor, which can be undone. A Qt text document is such a history."""

    def isUndoAvailable(self) -> bool:
        """Return whether there is an edit to take back."""

    def isRedoAvailable(self) -> bool:
        """Return whether there is an edit to make again."""

    def undo(self) -> None:
        """Take back the latest edit."""

    def redo(self) -> None:
        """Make again the edit that was last taken back."""


class Page(Panel):
    """A page is a panel that fills the window beside the rail. `launch.features` lists them."""

    edit_history_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setContentsMargins(20, 14, 20, 14)

    def edit_history(self) -> EditHistory | None:
        """Return the edits that Undo acts on here, or None if it acts on the store."""
        return None
