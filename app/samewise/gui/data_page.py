"""The Data page: a welcome while nothing is open, and then the sources and what to find in them."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedLayout, QWidget

from samewise.gui.data_welcome import Welcome
from samewise.gui.page import Page
from samewise.gui.session import Session


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._welcome = Welcome(session)
        self._sources: QWidget | None = None
        self._views = QStackedLayout(self)
        self._views.addWidget(self._welcome)
        self.follow(session.inputs_changed)

    def refresh(self) -> None:
        if self.session.inputs and self._sources is None:
            # It needs the engine, which the welcome must not wait for.
            from samewise.gui.data_sources import Sources

            self._sources = Sources(self.session)
            self._views.addWidget(self._sources)
        view = self._sources if self.session.inputs and self._sources else self._welcome
        self._views.setCurrentWidget(view)
        if view.focusProxy() is not self.focusProxy():
            self.setFocusProxy(view.focusProxy())
            self.setFocus()
