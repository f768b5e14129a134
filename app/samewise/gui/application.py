"""Starting the window."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from samewise import __version__
from samewise.errors import SamewiseError
from samewise.gui.data_page import DataPage
from samewise.gui.icons import app_icon
from samewise.gui.preferences import chosen_theme
from samewise.gui.theme import apply_theme
from samewise.gui.window import MainWindow

# The window's thread gives up the interpreter at many of its calls to Qt, and waits this long to have it back.
_SWITCH_SECONDS = 0.0002


def run_window(paths: Sequence[Path]) -> int:
    application = start_application()
    window = open_window()

    def carry_on() -> None:
        cast(DataPage, window.page("data")).get_ready()
        window.open_paths(paths)

    QTimer.singleShot(0, window, carry_on)
    return application.exec()


def start_application() -> QApplication:
    sys.setswitchinterval(_SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(sys.argv[:1])
    # Left to itself, Qt would run on with a window that nobody can see.
    if application.platformName() == "offscreen" and "offscreen" not in os.environ.get("QT_QPA_PLATFORM", ""):
        raise SamewiseError(
            "The window cannot open: there is no display, or a library that Qt needs for it is missing. "
            "The commands in `samewise --help` need no display."
        )
    application.setApplicationName("Samewise")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("samewise")
    application.setWindowIcon(app_icon())
    apply_theme(chosen_theme())
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(chosen_theme()))
    return application


def open_window() -> MainWindow:
    window = MainWindow()
    # Shown later, since the error may have come in the middle of painting.
    sys.excepthook = lambda _kind, error, _stack: QTimer.singleShot(0, window, lambda: window.show_error(error))
    if sys.platform == "darwin":
        cast(QApplication, QApplication.instance()).installEventFilter(_FinderFiles(window))
    window.show()
    return window


class _FinderFiles(QObject):
    """macOS names the files to open by an event, not on the command line."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._window.open_paths([Path(event.file())])
            return True
        return False
