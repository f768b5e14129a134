"""The base class of dialogs, and the dialogs for messages, questions and errors.

None of them blocks. An answer is passed to a callback.
"""

from __future__ import annotations

import logging
import platform
import traceback
from collections.abc import Callable
from pathlib import PurePath

from PySide6.QtCore import QEvent, Qt, qVersion
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from samewise import __version__
from samewise.core.errors import CancelledError, SamewiseError
from samewise.gui.widgets.basic import (
    IconLabel,
    Label,
    Notice,
    Part,
    button,
    column,
    named,
    row,
    selectable,
)
from samewise.gui.widgets.icons import icon

log = logging.getLogger(__name__)


class Dialog(QDialog):
    """A dialog has a `body` layout, then a `notice` banner, and then a row of `buttons`.

    `action` is the caption of the main button, which calls `submit`. Without an action, the only
    button is Close. Show the dialog with `open()`, never `exec()`. It is deleted when it closes.
    """

    def __init__(self, parent: QWidget | None, title: str, *parts: Part, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)

        self.body = column(*parts)
        self.notice = Notice()
        self.main_button = button(action or "Close", self.submit, "primary")
        self.main_button.setDefault(True)
        self.cancel_button = button("Cancel", self.reject)
        self.buttons = row(None, self.cancel_button, self.main_button, gap=8)

        layout = column(self.body, self.notice, self.buttons, gap=14)
        layout.setContentsMargins(20, 18, 20, 16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.cancel_button.setVisible(bool(action))

    def event(self, event: QEvent) -> bool:
        """Grow taller when wrapped text needs more room, which Qt does not do by itself."""
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            layout = self.layout()
            if layout:
                needed_height = layout.totalMinimumHeightForWidth(self.width())
                self.resize(self.width(), max(self.height(), needed_height))
        return handled

    def submit(self) -> None:
        """Accept the dialog. A subclass overrides this to carry out its action."""
        self.accept()

    def show_failure(self, error: Exception) -> None:
        """Report an error in the dialog's banner. This can be a task's `failed` callback."""
        report_in(self.notice, error)


class Message(Dialog):
    """This dialog shows a piece of text beside an icon."""

    def __init__(
        self, parent: QWidget | None, text: str, icon_name: str, colour: str, action: str = ""
    ) -> None:
        self.text = text
        picture = IconLabel(icon(icon_name, colour), 32)
        label = selectable(Label(text, wrap=True))
        layout = row(column(picture, None), label, gap=14)
        layout.setStretch(1, 1)
        super().__init__(parent, "Samewise", layout, action=action)
        self.setAccessibleDescription(text)


class FaultDialog(Message):
    """This dialog reports a bug in Samewise, with diagnostics that the user can copy."""

    def __init__(self, parent: QWidget | None, report: str) -> None:
        text = (
            "Samewise met a fault of its own, and could not finish that. "
            "If you report it, send the diagnostics below. They hold none of your data."
        )
        super().__init__(parent, text, "error", "error")
        self.report = report

        report_view = named(QPlainTextEdit(), "Diagnostics")
        report_view.setPlainText(report)
        report_view.setReadOnly(True)
        self.body.addWidget(report_view, 1)

        copy_button = button("Copy diagnostics", self._copy_report, icon_name="copy")
        self.buttons.insertWidget(0, copy_button)
        self.resize(640, 380)

    def _copy_report(self) -> None:
        QGuiApplication.clipboard().setText(self.report)


def tell(parent: QWidget, text: str) -> None:
    """Show some information in a dialog."""
    Message(parent, text, "info", "accent").open()


def confirm(parent: QWidget, question: str, action: str, agreed: Callable[[], object]) -> None:
    """Ask a question, and call `agreed` if the user agrees.

    `action` is the verb on the main button, such as "Delete".
    """
    dialog = Message(parent, question, "help", "accent", action)
    dialog.accepted.connect(agreed)
    dialog.open()


def show_error(parent: QWidget | None, error: BaseException) -> None:
    """Show an error in a dialog, unless it only says that the user cancelled.

    The message of a `SamewiseError` is written for the user. Any other error is a bug. Its
    message may quote the user's data, so only its diagnostics are shown and logged.
    """
    if isinstance(error, SamewiseError):
        Message(parent, str(error), "warning", "warning").open()
        return
    if isinstance(error, CancelledError):
        return

    report = diagnostics(error)
    log.error("%s", report)
    if not _fault_dialog_is_open():
        FaultDialog(parent, report).open()


def _fault_dialog_is_open() -> bool:
    windows = QApplication.topLevelWidgets()
    return any(isinstance(window, FaultDialog) and window.isVisible() for window in windows)


def report_in(notice: Notice, error: Exception) -> None:
    """Show a `SamewiseError` in a banner, and pass any other error to `show_error`."""
    if isinstance(error, SamewiseError):
        notice.say(str(error), "error")
    else:
        show_error(notice.window(), error)


def diagnostics(error: BaseException) -> str:
    """Return the versions in use, and the type and stack of an error and of each of its causes.

    The report holds no error message, no record value and none of the user's folder names.
    """
    lines = [
        f"Samewise {__version__}, Python {platform.python_version()}, "
        f"Qt {qVersion()}, {platform.platform()}"
    ]
    for cause in _error_chain(error):
        prefix = "" if cause is error else "Caused by "
        lines.append(f"{prefix}{type(cause).__module__}.{type(cause).__qualname__}")
        for frame in traceback.extract_tb(cause.__traceback__):
            short_path = "/".join(PurePath(frame.filename).parts[-2:])
            lines.append(f"  {short_path}:{frame.lineno} in {frame.name}")
    return "\n".join(lines)


def _error_chain(error: BaseException) -> list[BaseException]:
    """Return an error, its cause, the cause of that, and so on, without repeats."""
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    return chain
