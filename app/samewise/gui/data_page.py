"""The Data page: a welcome while nothing is open, and then the sources and what to find in them."""

from __future__ import annotations

from importlib import import_module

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

    def get_ready(self) -> None:
        """Load the engine, which the welcome must not wait for, while the user looks for a file."""
        self.session.tasks.start(lambda _: import_module("samewise.workspace.runs"), lambda _: self._build_sources())

    def _build_sources(self) -> None:
        if self._sources is None:
            from samewise.gui.data_sources import Sources

            self._sources = Sources(self.session)
            self._views.addWidget(self._sources)

    def refresh(self) -> None:
        if self.session.inputs:
            self._build_sources()
        view = self._sources if self.session.inputs and self._sources else self._welcome
        self._views.setCurrentWidget(view)
        if view.focusProxy() is not self.focusProxy():
            self.setFocusProxy(view.focusProxy())
            self.setFocus()
