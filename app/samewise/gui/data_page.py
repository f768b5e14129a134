"""The Data page: a welcome while nothing is open, and then the sources and what to find in them, or the store."""

from __future__ import annotations

from importlib import import_module

from PySide6.QtWidgets import QStackedLayout, QWidget

from samewise.gui import features
from samewise.gui.data_welcome import Welcome
from samewise.gui.page import Page
from samewise.gui.session import Session

_SOURCES, _STORE = "data_sources:Sources", "store_overview:Overview"


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._welcome = Welcome(session)
        self._built: dict[str, QWidget] = {}
        self._views = QStackedLayout(self)
        self._views.addWidget(self._welcome)
        self.follow(session.inputs_changed, session.store_changed)

    def get_ready(self) -> None:
        """Load the engine, which the welcome must not wait for, while the user looks for a file."""
        self.session.tasks.start(lambda _: import_module("samewise.jobs.steps"), lambda _: self._view(_SOURCES))

    def _view(self, part: str) -> QWidget:
        if part not in self._built:
            self._built[part] = features.load(part)(self.session)
            self._views.addWidget(self._built[part])
        return self._built[part]

    def refresh(self) -> None:
        session = self.session
        view = self._view(_STORE) if session.store else self._view(_SOURCES) if session.inputs else self._welcome
        self._views.setCurrentWidget(view)
        if view.focusProxy() is not self.focusProxy():
            self.setFocusProxy(view.focusProxy())
            if self.isVisible():
                self.setFocus()
