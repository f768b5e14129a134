"""The base of pages, and of the panels inside them that show something of the session."""

from __future__ import annotations

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from samewise.gui.session import Session


class Panel(QWidget):
    """Build the widgets in `__init__`, name the signals to `follow`, and fill the widgets in `refresh`.

    `refresh` is called before the panel is first seen, and then once for each burst of signals, but not while the
    panel is hidden, unless a store is locked or closed.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._out_of_date, self._filled = True, False
        self._refresh_timer = QTimer(self)
        self._refresh_timer.setSingleShot(True)
        self._refresh_timer.timeout.connect(self._refresh_if_seen)

    def follow(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.refresh_soon)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_soon(self) -> None:
        self._out_of_date = True
        self._refresh_timer.start(0)

    def refresh_unseen(self) -> None:
        """Let go of records that it may no longer hold, without waiting to be shown."""
        if self._filled and self._out_of_date:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh_if_seen()

    def _refresh_if_seen(self) -> None:
        if self._out_of_date and self.isVisible():
            self._out_of_date, self._filled = False, True
            self.refresh()


class Page(Panel):
    """A panel that is listed in `features.PAGES`. The window gives it its margins."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setContentsMargins(20, 14, 20, 14)
