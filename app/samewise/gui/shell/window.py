"""The main window, which holds the rail, the pages, the menus and the status bar."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QByteArray, QMimeData, QSize, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QApplication,
    QFormLayout,
    QMainWindow,
    QMenu,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from samewise.gui.shell.rail import Rail
from samewise.gui.shell.task_bar import TaskBar
from samewise.gui.state.preferences import preferences
from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import boxed, row
from samewise.gui.widgets.icons import app_icon
from samewise.gui.widgets.messages import show_error
from samewise.gui.widgets.page import Page

Shortcut = str | QKeySequence.StandardKey
# A feature is given the window before it shows, and adds its menu items and the like to it.
Feature: TypeAlias = Callable[["MainWindow"], object]
ANY_FILE = ""
_ANNOUNCEMENT_MS = 8000
_DEFAULT_SIZE = QSize(1360, 860)
_GEOMETRY_KEY = "layout/window"


class PageEntry(NamedTuple):
    """A page's name, which is also its icon's, its title and the function that builds it."""

    name: str
    title: str
    build: Callable[[Session], Page]
    # This is the file in docs/ that F1 opens.
    manual: str


class MainWindow(QMainWindow):
    """This is the program's one main window. It owns the session that all its pages show.

    A feature may call `add_action`, `menu` and `statusBar().addPermanentWidget`. It may also add
    its own functions to these:

    - `openers` maps a lower-case suffix to the function that opens such files. The function
      under `ANY_FILE` opens all other files.
    - `preference_rows` add rows to the Preferences form. A row saves its value when that changes.
    - `close_guards` return whether the window may close. A guard that refuses tells the user why.
    - `closers` are called as the window closes, once no task is running.

    A QSplitter that has an object name keeps its position between runs.
    """

    page_shown = Signal()

    def __init__(self, pages: Sequence[PageEntry], features: Iterable[Feature]) -> None:
        super().__init__()
        self.session = Session(self)
        self.openers: dict[str, Callable[[list[Path]], object]] = {}
        self.preference_rows: list[Callable[[QFormLayout], object]] = []
        self.close_guards: list[Callable[[], bool]] = []
        self.closers: list[Callable[[], object]] = []

        self.page_name = ""
        self.page_names = [entry.name for entry in pages]
        self._page_entries = {entry.name: entry for entry in pages}
        self._built_pages: dict[str, Page] = {}
        self._page_actions: dict[str, QAction] = {}
        self._page_stack = QStackedWidget()
        self._menus: dict[str, QMenu] = {}

        self.setWindowTitle("Samewise")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)

        self.task_bar = TaskBar(self.session.tasks)
        self.statusBar().addPermanentWidget(self.task_bar)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 16)

        self.session.page_requested.connect(self.show_page)
        self.session.open_requested.connect(self.open_paths)
        self.session.announced.connect(self._announce)
        self.session.tasks.failed.connect(self.show_error)

        self._build_menus_and_rail(features)
        self._restore_geometry()
        self.show_page(pages[0].name)

    def _build_menus_and_rail(self, features: Iterable[Feature]) -> None:
        for title in ("File", "Edit", "View", "Help"):
            self._menus[title] = self.menuBar().addMenu(f"&{title}")
        self._add_page_actions()
        help_action = self.add_action("Help", "Samewise &Help", self.show_help, "F1")
        help_action.setIconText("Help")

        for install in features:
            install(self)
        self._add_standard_actions()

        rail = Rail(self._page_actions, help_action)
        self.setCentralWidget(boxed(row(rail, self._page_stack, gap=0)))

    def _add_page_actions(self) -> None:
        """Add an item to the View menu for each page. Only the current page's is checked."""
        group = QActionGroup(self)
        for number, entry in enumerate(self._page_entries.values(), start=1):
            show_page = partial(self.show_page, entry.name)
            action = self.add_action("View", entry.title, show_page, f"Ctrl+{number}")
            action.setCheckable(True)
            group.addAction(action)
            self._page_actions[entry.name] = action

    def _add_standard_actions(self) -> None:
        """End the menus with Preferences, About and Quit, which macOS places by their roles."""
        self.menu("Edit").addSeparator()
        action = self.add_action("Edit", "&Preferences…", self._show_preferences, "Ctrl+,")
        action.setMenuRole(QAction.MenuRole.PreferencesRole)

        self.menu("Help").addSeparator()
        action = self.add_action("Help", "&About Samewise", self._show_about)
        action.setMenuRole(QAction.MenuRole.AboutRole)

        self.menu("File").addSeparator()
        action = self.add_action("File", "&Quit", self.close, "Ctrl+Q")
        action.setMenuRole(QAction.MenuRole.QuitRole)

    def _restore_geometry(self) -> None:
        """Give the window its size and position from the last run, or else a default size."""
        geometry = preferences().value(_GEOMETRY_KEY)
        restored = isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)
        if not restored:
            self.resize(_DEFAULT_SIZE.boundedTo(self.screen().availableSize()))

    def menu(self, title: str) -> QMenu:
        """Return the menu with this title. If there is none, add it before the Help menu."""
        if title not in self._menus:
            self._menus[title] = QMenu(f"&{title}", self)
            self.menuBar().insertMenu(self._menus["Help"].menuAction(), self._menus[title])
        return self._menus[title]

    def add_action(
        self, menu: str, text: str, triggered: Callable[[], object], shortcut: Shortcut = ""
    ) -> QAction:
        """Add an item that calls `triggered` to the end of a menu, and return its action."""
        action = QAction(text, self)
        action.setShortcut(QKeySequence(shortcut))
        # Otherwise Qt guesses a role from the text, and on macOS may move the item elsewhere.
        action.setMenuRole(QAction.MenuRole.NoRole)
        # The lambda keeps Qt from passing its `checked` argument to the callback.
        action.triggered.connect(lambda: triggered())
        self.menu(menu).addAction(action)
        return action

    def page(self, name: str) -> Page:
        """Return the page of this name, which is built when it is first asked for."""
        if name not in self._built_pages:
            page = self._page_entries[name].build(self.session)
            self._built_pages[name] = page
            self._page_stack.addWidget(page)
            _restore_splitters(page)
        return self._built_pages[name]

    def show_page(self, name: str) -> None:
        """Bring a page to the front, and emit `page_shown`."""
        page = self.page(name)
        self._page_stack.setCurrentWidget(page)
        if name != self.page_name:
            page.setFocus()
        self._page_actions[name].setChecked(True)
        self.page_name = name
        self.page_shown.emit()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open files, calling each of the `openers` once with all the files that it handles."""
        paths_by_suffix: dict[str, list[Path]] = {}
        for path in paths:
            suffix = path.suffix.lower()
            if suffix not in self.openers:
                suffix = ANY_FILE
            paths_by_suffix.setdefault(suffix, []).append(path)

        for suffix, similar_paths in paths_by_suffix.items():
            open_files = self.openers[suffix]
            open_files(similar_paths)

    def show_error(self, error: BaseException) -> None:
        """Show an error over the dialog that is open, or else over the window."""
        show_error(QApplication.activeModalWidget() or self, error)

    def show_help(self, file_name: str = "") -> None:
        """Open the manual at this file of docs/, or else at the file for the current page."""
        # The manual and the dialogs below are imported late, so that the window starts quickly.
        from samewise.gui.shell.manual import ManualWindow

        manual = self.findChild(ManualWindow)
        if not isinstance(manual, ManualWindow):
            manual = ManualWindow(self)
        manual.show_file(file_name or self._page_entries[self.page_name].manual)

    def _show_preferences(self) -> None:
        from samewise.gui.shell.app_dialogs import PreferencesDialog

        PreferencesDialog(self, self.preference_rows).open()

    def _show_about(self) -> None:
        from samewise.gui.shell.app_dialogs import AboutDialog

        AboutDialog(self).open()

    def _announce(self, text: str) -> None:
        """Show some text in the status bar for a few seconds."""
        self.statusBar().showMessage(text, _ANNOUNCEMENT_MS)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accept a drag that carries local files."""
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """Open the files that were dropped on the window."""
        event.acceptProposedAction()
        self.open_paths(_local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        """Save the layout, end the tasks and close, unless one of the `close_guards` refuses."""
        if not all(may_close() for may_close in self.close_guards):
            event.ignore()
            return
        self._save_layout()

        # The window disappears first, since the last tasks may take a while to end.
        self.hide()
        self.session.tasks.shut_down()
        while self.closers:
            closer = self.closers.pop()
            closer()
        event.accept()

    def _save_layout(self) -> None:
        settings = preferences()
        settings.setValue(_GEOMETRY_KEY, self.saveGeometry())
        for splitter in _named_splitters(self):
            settings.setValue(_splitter_key(splitter), splitter.saveState())


def _restore_splitters(page: Page) -> None:
    for splitter in _named_splitters(page):
        state = preferences().value(_splitter_key(splitter))
        if isinstance(state, QByteArray):
            splitter.restoreState(state)


def _named_splitters(parent: QWidget) -> list[QSplitter]:
    splitters: Iterable[QSplitter] = parent.findChildren(QSplitter)
    return [splitter for splitter in splitters if splitter.objectName()]


def _splitter_key(splitter: QSplitter) -> str:
    """Return the name of the preference that holds a splitter's position."""
    return f"layout/{splitter.objectName()}"


def _local_paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
