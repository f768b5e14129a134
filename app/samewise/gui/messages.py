"""Errors, questions and the frame of a dialog. None of them blocks: the answer comes by a call back."""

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
from samewise.errors import CancelledError, SamewiseError
from samewise.gui.icons import icon
from samewise.gui.widgets import IconLabel, Label, Notice, Part, button, column, named, row, selectable

log = logging.getLogger(__name__)


class Dialog(QDialog):
    """Add to `body`, then `open()` it, never `exec()`. It is deleted when it closes.

    `action` is the caption of the button that calls `submit`; with none, there is only Close. `notice` stands above
    the buttons.
    """

    def __init__(self, parent: QWidget | None, title: str, *parts: Part, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.body, self.notice = column(*parts), Notice()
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
        """Qt does not make room for wrapped text when more comes into view."""
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            self.resize(self.width(), max(self.height(), layout.totalMinimumHeightForWidth(self.width())))
        return handled

    def submit(self) -> None:
        self.accept()

    def show_failure(self, error: Exception) -> None:
        """Suits a task's `failed`."""
        report_in(self.notice, error)


class Message(Dialog):
    def __init__(self, parent: QWidget | None, text: str, icon_name: str, colour: str, action: str = "") -> None:
        self.text = text
        label = selectable(Label(text, wrap=True))
        layout = row(column(IconLabel(icon(icon_name, colour), 32), None), label, gap=14)
        layout.setStretch(1, 1)
        super().__init__(parent, "Samewise", layout, action=action)
        self.setAccessibleDescription(text)


class FaultDialog(Message):
    def __init__(self, parent: QWidget | None, report: str) -> None:
        text = (
            "Samewise met a fault of its own, and could not finish that. "
            "If you report it, send the diagnostics below. They hold none of your data."
        )
        super().__init__(parent, text, "error", "error")
        self.report = report
        shown = named(QPlainTextEdit(), "Diagnostics")
        shown.setPlainText(report)
        shown.setReadOnly(True)
        self.body.addWidget(shown, 1)
        copy = button("Copy diagnostics", lambda: QGuiApplication.clipboard().setText(report), icon_name="copy")
        self.buttons.insertWidget(0, copy)
        self.resize(640, 380)


def tell(parent: QWidget, text: str) -> None:
    Message(parent, text, "info", "accent").open()


def confirm(parent: QWidget, question: str, action: str, agreed: Callable[[], object]) -> None:
    """`action` is the verb on the button, such as "Delete"."""
    dialog = Message(parent, question, "help", "accent", action)
    dialog.accepted.connect(agreed)
    dialog.open()


def show_error(parent: QWidget | None, error: BaseException) -> None:
    """A `SamewiseError` is shown as it is. Any other is a fault, whose message may quote data and is not."""
    if isinstance(error, SamewiseError):
        Message(parent, str(error), "warning", "warning").open()
    elif not isinstance(error, CancelledError):
        report = diagnostics(error)
        log.error("%s", report)
        if not any(isinstance(shown, FaultDialog) and shown.isVisible() for shown in QApplication.topLevelWidgets()):
            FaultDialog(parent, report).open()


def report_in(notice: Notice, error: Exception) -> None:
    """As `show_error`, but a `SamewiseError` goes to a banner."""
    if isinstance(error, SamewiseError):
        notice.say(str(error), "error")
    else:
        show_error(notice.window(), error)


def diagnostics(error: BaseException) -> str:
    """Versions, and the type and stack of the error and of its causes. No message, value or user's folder."""
    lines = [f"Samewise {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"]
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        lines.append(f"{'Caused by ' if chain else ''}{type(cause).__module__}.{type(cause).__qualname__}")
        for frame in traceback.extract_tb(cause.__traceback__):
            lines.append(f"  {'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}")
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)
