"""The Data page, which shows a welcome, the open files or the open store."""

from __future__ import annotations

from importlib import import_module

from PySide6.QtWidgets import QStackedLayout, QWidget

from samewise.gui.data.welcome import Welcome
from samewise.gui.shell import features
from samewise.gui.state.session import Session
from samewise.gui.widgets.page import Page

_SOURCES_VIEW = "data.sources:Sources"
_STORE_VIEW = "store.overview:Overview"


class DataPage(Page):
    """Shows the view that suits what is open. Only the welcome is built at the start."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._welcome = Welcome(session)
        self._built_views: dict[str, QWidget] = {}
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._welcome)
        self.follow(session.inputs_changed, session.store_changed)

    def get_ready(self) -> None:
        """Import the engine on another thread while the user looks for a file."""
        self.session.tasks.start(
            lambda _: import_module("samewise.jobs.steps"),
            lambda _: self._view(_SOURCES_VIEW),
        )

    def _view(self, name: str) -> QWidget:
        """Return the view with this "module:Class" name, and build it if this is its first use."""
        if name not in self._built_views:
            view_class = features.load(name)
            self._built_views[name] = view_class(self.session)
            self._stack.addWidget(self._built_views[name])
        return self._built_views[name]

    def refresh(self) -> None:
        """Show the store, or else the open files, or else the welcome."""
        if self.session.store:
            view = self._view(_STORE_VIEW)
        elif self.session.inputs:
            view = self._view(_SOURCES_VIEW)
        else:
            view = self._welcome
        self._stack.setCurrentWidget(view)

        # A view's focus proxy is its main control, which takes the focus when the view changes.
        if view.focusProxy() is not self.focusProxy():
            self.setFocusProxy(view.focusProxy())
            if self.isVisible():
                self.setFocus()
