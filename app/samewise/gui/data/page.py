"""The Data page, which shows a welcome, the open files or the open store."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtWidgets import QStackedLayout, QWidget

from samewise.gui.data.welcome import Welcome
from samewise.gui.state.preloading import preload_engine
from samewise.gui.state.session import Session
from samewise.gui.widgets.page import Page

ViewFactory: TypeAlias = Callable[[Session], QWidget]


def _sources_view(session: Session) -> QWidget:
    # This imports the engine, which would slow the start of the window.
    from samewise.gui.data.sources import Sources

    return Sources(session)


class DataPage(Page):
    """Shows the view that suits what is open. Only the welcome is built at the start."""

    def __init__(self, session: Session, store_view: ViewFactory) -> None:
        """Build the welcome. `store_view` makes the view that is shown while a store is open."""
        super().__init__(session)
        self._store_view = store_view
        self._welcome = Welcome(session)
        self._built_views: dict[ViewFactory, QWidget] = {}
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._welcome)
        self.follow(session.inputs_changed, session.store_changed)

    def get_ready(self) -> None:
        """Import the engine on another thread while the user looks for a file."""
        self.session.tasks.start(preload_engine, lambda _: self._view(_sources_view))

    def _view(self, build: ViewFactory) -> QWidget:
        """Return the view that this function makes, and build it if this is its first use."""
        if build not in self._built_views:
            self._built_views[build] = build(self.session)
            self._stack.addWidget(self._built_views[build])
        return self._built_views[build]

    def refresh(self) -> None:
        """Show the store, or else the open files, or else the welcome."""
        if self.session.store:
            view = self._view(self._store_view)
        elif self.session.inputs:
            view = self._view(_sources_view)
        else:
            view = self._welcome
        self._stack.setCurrentWidget(view)

        # A view's focus proxy is its main control, which takes the focus when the view changes.
        if view.focusProxy() is not self.focusProxy():
            self.setFocusProxy(view.focusProxy())
            if self.isVisible():
                self.setFocus()
