"""Starting the Qt application and opening the main window."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from samewise import __version__
from samewise.core.errors import SamewiseError
from samewise.gui.data.page import DataPage
from samewise.gui.launch.features import build_window
from samewise.gui.shell.window import MainWindow
from samewise.gui.state.preferences import chosen_theme
from samewise.gui.widgets.icons import app_icon
from samewise.gui.widgets.theme import apply_theme

# The window's thread releases the GIL in many of its calls to Qt. While a task runs, it waits
# this long each time to get the GIL back, so Python's default of 5 ms makes the window sluggish.
_THREAD_SWITCH_SECONDS = 0.0002


def run_window(paths: Sequence[Path]) -> int:
    """Open the window with these files, and return the exit code when it closes."""
    application = start_application()
    window = open_window()

    def finish_starting() -> None:
        data_page = cast(DataPage, window.page("data"))
        data_page.get_ready()
        window.open_paths(paths)

    # The slower steps wait for the event loop, so that the window appears first.
    QTimer.singleShot(0, window, finish_starting)
    return application.exec()


def start_application() -> QApplication:
    """Create the Qt application, with its name, icon and theme."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    # Python's own handler for Ctrl+C cannot run while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    application = QApplication(sys.argv[:1])
    _require_display(application)
    application.setApplicationName("Samewise")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("samewise")
    application.setWindowIcon(app_icon())

    apply_theme(chosen_theme())
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(chosen_theme()))
    return application


def _require_display(application: QApplication) -> None:
    """Raise an error if Qt has fallen back to drawing off screen, where nobody can see it."""
    is_offscreen = application.platformName() == "offscreen"
    asked_for_offscreen = "offscreen" in os.environ.get("QT_QPA_PLATFORM", "")
    if is_offscreen and not asked_for_offscreen:
        raise SamewiseError(
            "The window cannot open: there is no display, or a library that Qt needs for it is "
            "missing. The commands in `samewise --help` need no display."
        )


def open_window() -> MainWindow:
    """Show a new main window, which also reports every uncaught error."""
    window = build_window()

    def show_uncaught_error(
        _type: type[BaseException], error: BaseException, _traceback: TracebackType | None
    ) -> None:
        # The dialog waits for the event loop, since the error may have come during painting.
        QTimer.singleShot(0, window, lambda: window.show_error(error))

    sys.excepthook = show_uncaught_error
    if sys.platform == "darwin":
        application = cast(QApplication, QApplication.instance())
        application.installEventFilter(_FileOpenFilter(window))
    window.show()
    return window


class _FileOpenFilter(QObject):
    """This opens the files that macOS names by an event, rather than on the command line."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Open the file that an event names, and let all other events pass."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self._window.open_paths([Path(event.file())])
            return True
        return False
