"""The main window: the rail, the pages, the menus and the status bar."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Signal
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFormLayout, QMainWindow, QMenu, QSplitter, QStackedWidget, QWidget

from samewise.gui import features
from samewise.gui.icons import app_icon
from samewise.gui.messages import show_error
from samewise.gui.page import Page
from samewise.gui.preferences import preferences
from samewise.gui.rail import Rail
from samewise.gui.session import Session
from samewise.gui.task_bar import TaskBar
from samewise.gui.widgets import boxed, row

Shortcut = str | QKeySequence.StandardKey
ANY_FILE = ""
_ANNOUNCEMENT_MS = 8000
_FIRST_SIZE = QSize(1360, 860)


class MainWindow(QMainWindow):
    """A function in `features.WINDOW_FEATURES` may call `add_action` and `menu`, and add to these:

    - `openers`: by lower-case suffix, what opens such files. `ANY_FILE` takes the rest.
    - `preference_rows`: each adds rows to the Preferences form. A row saves its value as soon as that changes.
    - `close_guards`: each is asked whether the window may close. One that says no tells the user why.
    - `closers`: each is called as the window closes, once no task is running.
    - `statusBar().addPermanentWidget`.

    A QSplitter that has an object name keeps its position between runs.
    """

    page_shown = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.openers: dict[str, Callable[[list[Path]], object]] = {}
        self.preference_rows: list[Callable[[QFormLayout], object]] = []
        self.close_guards: list[Callable[[], bool]] = []
        self.closers: list[Callable[[], object]] = []
        self.page_name = ""
        self._entries = {entry.name: entry for entry in features.PAGES}
        self._pages: dict[str, Page] = {}
        self._menus: dict[str, QMenu] = {}
        self._stack = QStackedWidget()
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
        self._build_menus_and_rail()
        geometry = preferences().value("layout/window")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize()))
        self.show_page(features.PAGES[0].name)

    def _build_menus_and_rail(self) -> None:
        for title in ("File", "Edit", "View", "Help"):
            self._menus[title] = self.menuBar().addMenu(f"&{title}")
        group = QActionGroup(self)
        self._page_actions = {}
        for number, entry in enumerate(features.PAGES, 1):
            action = self.add_action("View", entry.title, partial(self.show_page, entry.name), f"Ctrl+{number}")
            action.setCheckable(True)
            self._page_actions[entry.name] = group.addAction(action)
        show_help = self.add_action("Help", "Samewise &Help", self.show_help, "F1")
        show_help.setIconText("Help")
        for feature in features.WINDOW_FEATURES:
            features.load(feature)(self)
        for title, text, opens, shortcut, role in (
            ("Edit", "&Preferences…", self._show_preferences, "Ctrl+,", QAction.MenuRole.PreferencesRole),
            ("Help", "&About Samewise", self._show_about, "", QAction.MenuRole.AboutRole),
            ("File", "&Quit", self.close, "Ctrl+Q", QAction.MenuRole.QuitRole),
        ):
            self.menu(title).addSeparator()
            self.add_action(title, text, opens, shortcut).setMenuRole(role)
        rail = Rail(((action, name) for name, action in self._page_actions.items()), show_help)
        self.setCentralWidget(boxed(row(rail, self._stack, gap=0)))

    def menu(self, title: str) -> QMenu:
        """A menu that is not there yet is made, before Help."""
        if title not in self._menus:
            self._menus[title] = QMenu(f"&{title}", self)
            self.menuBar().insertMenu(self._menus["Help"].menuAction(), self._menus[title])
        return self._menus[title]

    def add_action(self, menu: str, text: str, triggered: Callable[[], object], shortcut: Shortcut = "") -> QAction:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(shortcut))
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.triggered.connect(lambda: triggered())
        self.menu(menu).addAction(action)
        return action

    def page(self, name: str) -> Page:
        """It is built when it is first asked for."""
        if name not in self._pages:
            page = features.load(self._entries[name].page)(self.session)
            self._pages[name] = page
            self._stack.addWidget(page)
            for splitter in _named_splitters(page):
                if isinstance(state := preferences().value(f"layout/{splitter.objectName()}"), QByteArray):
                    splitter.restoreState(state)
        return self._pages[name]

    def show_page(self, name: str) -> None:
        page = self.page(name)
        self._stack.setCurrentWidget(page)
        if name != self.page_name:
            page.setFocus()
        self._page_actions[name].setChecked(True)
        self.page_name = name
        self.page_shown.emit()

    def open_paths(self, paths: Sequence[Path]) -> None:
        by_opener: dict[str, list[Path]] = {}
        for path in paths:
            suffix = path.suffix.lower()
            by_opener.setdefault(suffix if suffix in self.openers else ANY_FILE, []).append(path)
        for suffix, of_a_kind in by_opener.items():
            self.openers[suffix](of_a_kind)

    def show_error(self, error: BaseException) -> None:
        show_error(QApplication.activeModalWidget() or self, error)

    def show_help(self, file_name: str = "") -> None:
        """The manual, at this file of docs/ or else at the one for the current page."""
        from samewise.gui.manual import ManualWindow

        manual = self.findChild(ManualWindow)
        manual = manual if isinstance(manual, ManualWindow) else ManualWindow(self)
        manual.show_file(file_name or self._entries[self.page_name].manual)

    def _show_preferences(self) -> None:
        from samewise.gui.app_dialogs import PreferencesDialog

        PreferencesDialog(self, self.preference_rows).open()

    def _show_about(self) -> None:
        from samewise.gui.app_dialogs import AboutDialog

        AboutDialog(self).open()

    def _announce(self, text: str) -> None:
        self.statusBar().showMessage(text, _ANNOUNCEMENT_MS)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.open_paths(_local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(may_close() for may_close in self.close_guards):
            event.ignore()
            return
        saved = preferences()
        saved.setValue("layout/window", self.saveGeometry())
        for splitter in _named_splitters(self):
            saved.setValue(f"layout/{splitter.objectName()}", splitter.saveState())
        self.hide()
        self.session.tasks.shut_down()
        while self.closers:
            self.closers.pop()()
        event.accept()


def _named_splitters(within: QWidget) -> list[QSplitter]:
    splitters: Iterable[QSplitter] = within.findChildren(QSplitter)
    return [splitter for splitter in splitters if splitter.objectName()]


def _local_paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
