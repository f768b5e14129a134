"""The document holds the one text, and the one undo stack, that both rule editors share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from samewise.gui.rules.editor.buffer import document_text, rewrite
from samewise.gui.state.tasks import Latest, Tasks
from samewise.rules.language.binding import named_groups
from samewise.rules.language.checking import Analysis
from samewise.rules.language.diagnostics import BYTE_ORDER_MARK, Diagnostic, RuleError
from samewise.rules.language.ruleset import Ruleset
from samewise.standardise.elements import Supplied

Edit: TypeAlias = Callable[[str], str]
"""An edit takes the rule text and returns the new text, or raises EditError."""

# Checking more characters than this would slow the typing, so it is done on another thread.
LONG_TEXT = 25_000
_CHECK_DELAY_MS = 40


def delayed(owner: QObject, milliseconds: int, callback: Callable[[], object]) -> QTimer:
    """Return a debounce timer, which calls back once, that long after it was last started."""
    timer = QTimer(owner)
    timer.setSingleShot(True)
    timer.setInterval(milliseconds)
    timer.timeout.connect(callback)
    return timer


class _CheckResult(NamedTuple):
    """Holds what a check finds. There is no ruleset if there are errors."""

    analysis: Analysis
    ruleset: Ruleset | None
    errors: list[Diagnostic]
    warnings: list[Diagnostic]


class RuleDocument(QObject):
    """This holds the open rule text, and checks it shortly after each edit.

    `text` is always up to date, and has plain line feeds. `analysis`, `ruleset`, `errors` and
    `warnings` are those of the last check. `supplied` is None while there is no data.
    `text_columns` has the name of each of the data's columns of other text, by its group.
    """

    edited = Signal()  # The user changed the text.
    loaded = Signal()  # Another text was opened.
    analysed = Signal()  # A check has finished.
    copy_requested = Signal()  # The user tried to change read-only text.

    def __init__(self, parent: QObject, tasks: Tasks) -> None:
        super().__init__(parent)
        self.buffer = QTextDocument(self)
        self.buffer.setDocumentLayout(QPlainTextDocumentLayout(self.buffer))
        self.text = ""
        self.folder: Path | None = None
        self.read_only = False
        self.supplied: Supplied | None = None
        self.text_columns: Mapping[str, str] = {}

        # The text as `load` was given it, and as the buffer then held it.
        self._original_text = ""
        self._unedited_text = ""
        self._is_loading = False

        self._check_timer = delayed(self, _CHECK_DELAY_MS, self._check_without_blocking)
        self._background_check = Latest(tasks)
        self.buffer.contentsChanged.connect(self._on_buffer_changed)
        self.check()

    @property
    def groups(self) -> list[str]:
        """Return the named groups of the data."""
        return named_groups(self.supplied or {})

    def load(self, text: str, folder: Path | None, read_only: bool) -> None:
        """Open a text, and start a new undo stack. `folder` is where `@include` looks."""
        self._original_text = text
        self.folder = folder
        self.read_only = read_only

        self._is_loading = True
        self.buffer.setPlainText(text.removeprefix(BYTE_ORDER_MARK))
        self._is_loading = False
        self.text = document_text(self.buffer)
        self._unedited_text = self.text

        self.loaded.emit()
        self.check()

    def text_to_save(self) -> str:
        """Return the text with the line breaks and any byte order mark that it came with."""
        if self.text == self._unedited_text:
            return self._original_text
        text = self.text
        if "\r\n" in self._original_text:
            text = text.replace("\n", "\r\n")
        if self._original_text.startswith(BYTE_ORDER_MARK):
            text = BYTE_ORDER_MARK + text
        return text

    def request_edit(self) -> bool:
        """Return whether the text may be edited, and emit `copy_requested` if it may not."""
        if not self.read_only:
            return True
        self.copy_requested.emit()
        return False

    def apply(self, edit: Edit) -> bool:
        """Make an edit as one step of undo, and return whether the text changed."""
        if not self.request_edit():
            return False
        new_text = edit(self.text)
        if new_text == self.text:
            return False
        rewrite(self.buffer, new_text)
        self.check()
        return True

    def check_if_pending(self) -> None:
        """Check the text at once, if it has been edited since the last check."""
        if self._check_timer.isActive() or self._background_check.running:
            self.check()

    def check(self) -> None:
        """Check the text at once, on this thread."""
        self._check_timer.stop()
        self._background_check.cancel()
        self._publish(_check_rules(self.text, self.folder, self.supplied))

    def _check_without_blocking(self) -> None:
        if len(self.text) <= LONG_TEXT:
            self.check()
            return
        # The other thread gets the values as they are now, since typing may go on meanwhile.
        check = partial(_check_rules, self.text, self.folder, self.supplied)
        self._background_check.start(lambda _progress: check(), self._publish)

    def _publish(self, result: _CheckResult) -> None:
        self.analysis = result.analysis
        self.ruleset = result.ruleset
        self.errors = result.errors
        self.warnings = result.warnings
        self.analysed.emit()

    def _on_buffer_changed(self) -> None:
        if self._is_loading:
            return
        text = document_text(self.buffer)
        if text == self.text:
            return  # Qt also signals a change of colours.
        self.text = text
        self._background_check.cancel()
        self._check_timer.start()
        self.edited.emit()


def _check_rules(text: str, folder: Path | None, supplied: Supplied | None) -> _CheckResult:
    """Check rule text by itself, and also against the data if there is any."""
    analysis = Analysis(text, folder)
    try:
        ruleset = Ruleset.from_analysis(analysis)
        warnings = [] if supplied is None else list(ruleset.binding(supplied).warnings)
    except RuleError as error:
        return _CheckResult(analysis, ruleset=None, errors=error.problems, warnings=[])
    return _CheckResult(analysis, ruleset, errors=[], warnings=warnings)
