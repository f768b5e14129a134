"""The File menu's items that open records and find their duplicates."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from samewise.gui.data.closing import ask_which_job, close_job, open_files
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.data.opening import (
    choose_database,
    choose_files,
    choose_folder,
    paste_rows,
)
from samewise.gui.shell.window import ANY_FILE, MainWindow
from samewise.gui.state.preferences import forget_recent, recent_paths
from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import plain_caption

# If a run lasts this long, the Clusters page is built while the user waits.
_LONG_RUN_MS = 300


def install(window: MainWindow) -> None:
    """Add the items that open records and find their duplicates to a window's File menu."""
    session = window.session
    window.openers[ANY_FILE] = partial(open_files, window, session)
    close = partial(close_job, window, session)
    window.add_action("File", "&New", close, QKeySequence.StandardKey.New)
    choose = partial(choose_files, window, session)
    window.add_action("File", "&Open…", choose, QKeySequence.StandardKey.Open)
    recent = QMenu("Open &Recent", window)
    recent.aboutToShow.connect(partial(_list_recent, recent, session))
    window.menu("File").addMenu(recent)
    window.add_action("File", "Open a Fo&lder…", partial(choose_folder, window, session))
    window.add_action("File", "Pas&te Rows…", partial(paste_rows, window, session))
    open_table = partial(ask_which_job, window, session, partial(choose_database, window, session))
    window.add_action("File", "Open from a &Database…", open_table)
    window.add_action("File", "Try the &Sample", partial(session.open_paths, [SAMPLE]))
    close_action = window.add_action("File", "Clos&e", close, "Ctrl+W")
    close_action.setEnabled(False)
    window.menu("File").addSeparator()

    find = partial(find_duplicates, session)
    find_action = window.add_action("File", "&Find Duplicates", find, "Ctrl+R")
    find_action.setEnabled(False)
    window.menu("File").addSeparator()

    def enable_actions() -> None:
        find_action.setEnabled(bool(session.inputs) and session.store is None)
        close_action.setEnabled(bool(session.inputs) or session.store is not None)

    def build_clusters_while_waiting() -> None:
        if session.is_running:
            QTimer.singleShot(_LONG_RUN_MS, window, partial(window.page, "clusters"))

    session.inputs_changed.connect(enable_actions)
    session.store_changed.connect(enable_actions)
    session.tasks.changed.connect(build_clusters_while_waiting)


def find_duplicates(session: Session) -> None:
    """Match the inputs, and then turn to the Clusters page."""
    session.run(partial(session.show_page, "clusters"))


def _list_recent(menu: QMenu, session: Session) -> None:
    menu.clear()
    paths = recent_paths()
    for path in paths:
        menu.addAction(plain_caption(path.name), partial(session.open_paths, [path]))
    menu.addSeparator()
    menu.addAction("Clear This List", forget_recent).setEnabled(bool(paths))
