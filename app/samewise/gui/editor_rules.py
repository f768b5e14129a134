"""The rules editor: one document, seen as a tree and as text."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from samewise.gui.editor_document import RuleDocument
from samewise.gui.editor_problems import ProblemList
from samewise.gui.editor_text import TextEditor
from samewise.gui.widgets import column
from samewise.rules.syntax import Address
from samewise.standardise.elements import Supplied


class RulesEditor(QWidget):
    edited = Signal()
    checked = Signal(object)
    copy_requested = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.rules = rules = RuleDocument(self)
        self.problems = ProblemList()
        self.setLayout(column(TextEditor(rules), self.problems))
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(lambda: self.checked.emit(rules.ruleset))
        rules.edited.connect(self.edited)
        rules.copy_requested.connect(self.copy_requested)
        rules.analysed.connect(self._pause.start)
        rules.analysed.connect(lambda: self.problems.show_problems(rules.errors, rules.warnings))

    def set_document(self, text: str, folder: Path | None, read_only: bool) -> None:
        self.rules.load(text, folder, read_only)

    def text(self) -> str:
        return self.rules.text_to_save()

    def set_groups(self, supplied: Supplied | None) -> None:
        self.rules.supplied = supplied
        self.rules.check()

    def show_counts(self, counts: Mapping[Address, int] | None) -> None:
        self._counts = counts

    def show_outcomes(self, outcomes: Mapping[Address, bool] | None) -> None:
        self._outcomes = outcomes
