"""The one text, and the one undo stack, that the text editor and the visual editor share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from samewise.gui.editor_buffer import rewrite, text_of
from samewise.gui.tasks import Latest, Tasks
from samewise.rules.checking import Analysis
from samewise.rules.problems import Problem, RuleError
from samewise.rules.ruleset import Ruleset, ruleset_of
from samewise.standardise.elements import Supplied

LONG_TEXT = 25_000
"""Past this many characters, reading the rules would be felt in the typing, so it is done on another thread."""
_PAUSE_MS = 40
_BYTE_ORDER_MARK = "\ufeff"


def delayed(owner: QObject, milliseconds: int, run: Callable[[], object]) -> QTimer:
    """A timer that runs something once, that long after it was last started."""
    timer = QTimer(owner)
    timer.setSingleShot(True)
    timer.setInterval(milliseconds)
    timer.timeout.connect(run)
    return timer


class _Checked(NamedTuple):
    analysis: Analysis
    ruleset: Ruleset | None
    errors: list[Problem]
    warnings: list[Problem]


class RuleDocument(QObject):
    """`text` has plain line feeds. `analysis`, `ruleset`, `errors` and `warnings` are as of the last `analysed`."""

    edited = Signal()
    loaded = Signal()
    analysed = Signal()
    copy_requested = Signal()

    def __init__(self, parent: QObject, tasks: Tasks) -> None:
        super().__init__(parent)
        self.buffer = QTextDocument(self)
        self.buffer.setDocumentLayout(QPlainTextDocumentLayout(self.buffer))
        self.text = self._given = self._as_loaded = ""
        self.folder: Path | None = None
        self.read_only = False
        self.supplied: Supplied | None = None
        self._loading = False
        self._pause, self._checking = delayed(self, _PAUSE_MS, self._check_unfelt), Latest(tasks)
        self.buffer.contentsChanged.connect(self._notice_change)
        self.check()

    @property
    def groups(self) -> list[str]:
        """The named groups of the data."""
        return list(dict.fromkeys(group for groups in (self.supplied or {}).values() for group in groups if group))

    def load(self, text: str, folder: Path | None, read_only: bool) -> None:
        self._given, self.folder, self.read_only = text, folder, read_only
        self._loading = True
        self.buffer.setPlainText(text.removeprefix(_BYTE_ORDER_MARK))
        self._loading = False
        self.text = self._as_loaded = text_of(self.buffer)
        self.loaded.emit()
        self.check()

    def text_to_save(self) -> str:
        """With the line breaks and the byte order mark that it came with."""
        if self.text == self._as_loaded:
            return self._given
        mark = _BYTE_ORDER_MARK * self._given.startswith(_BYTE_ORDER_MARK)
        return mark + (self.text.replace("\n", "\r\n") if "\r\n" in self._given else self.text)

    def may_edit(self) -> bool:
        """Asks for a copy if not."""
        if not self.read_only:
            return True
        self.copy_requested.emit()
        return False

    def change(self, edit: Callable[[str], str]) -> bool:
        """One step of undo. False if the text stays as it was. Raises what `edit` raises."""
        if not self.may_edit() or (new := edit(self.text)) == self.text:
            return False
        rewrite(self.buffer, new)
        self.check()
        return True

    def catch_up(self) -> None:
        """Check now if a check is due."""
        if self._pause.isActive() or self._checking.running:
            self.check()

    def check(self) -> None:
        self._pause.stop()
        self._checking.cancel()
        self._take(_checked(self.text, self.folder, self.supplied))

    def _check_unfelt(self) -> None:
        if len(self.text) <= LONG_TEXT:
            self.check()
        else:
            given = self.text, self.folder, self.supplied
            self._checking.start(lambda _: _checked(*given), self._take)

    def _take(self, checked: _Checked) -> None:
        self.analysis, self.ruleset, self.errors, self.warnings = checked
        self.analysed.emit()

    def _notice_change(self) -> None:
        """Qt also signals a change of colours."""
        if not self._loading and (text := text_of(self.buffer)) != self.text:
            self.text = text
            self._checking.cancel()
            self._pause.start()
            self.edited.emit()


def _checked(text: str, folder: Path | None, supplied: Supplied | None) -> _Checked:
    analysis = Analysis(text, folder)
    try:
        ruleset = ruleset_of(analysis)
        return _Checked(analysis, ruleset, [], [] if supplied is None else list(ruleset.binding(supplied).warnings))
    except RuleError as error:
        return _Checked(analysis, None, error.problems, [])
