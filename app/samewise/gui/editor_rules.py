"""The rules editor: one document, seen as a tree and as text."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabBar, QWidget

from samewise.gui.editor_commands import command, tool
from samewise.gui.editor_document import RuleDocument, delayed
from samewise.gui.editor_problems import ProblemList
from samewise.gui.editor_text import TextEditor
from samewise.gui.editor_visual import VisualEditor
from samewise.gui.tasks import Tasks
from samewise.gui.widgets import Notice, column, named, row
from samewise.rules.problems import Problem, Span
from samewise.rules.retouching import with_nearest_name
from samewise.rules.syntax import Address
from samewise.standardise.elements import Supplied

VISUAL, TEXT, BOTH = range(3)
_WIDE = 1080
_SETTLING_MS = 150


class RulesEditor(QWidget):
    """`checked` gives the `Ruleset`, or None while there are errors, shortly after each edit, document or groups.

    `copy_requested` means that the user tried to change a read-only document.
    """

    edited = Signal()
    checked = Signal(object)
    copy_requested = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.rules = rules = RuleDocument(self, tasks)
        self.visual, self.source, self.problems = VisualEditor(rules), TextEditor(rules), ProblemList()
        self._counts: Mapping[Address, int] | None = None
        self._outcomes: Mapping[Address, bool] | None = None
        self.tabs = named(QTabBar(), "Editor")
        self.tabs.setExpanding(False)
        self.tabs.setUsesScrollButtons(False)
        for caption in ("Visual", "Text", "Side by side"):
            self.tabs.addTab(caption)
        self.tabs.currentChanged.connect(self._show_tab)
        self._undo = command(self, "Undo", rules.buffer.undo, QKeySequence.StandardKey.Undo, "undo")
        self._redo = command(self, "Redo", rules.buffer.redo, QKeySequence.StandardKey.Redo, "redo")
        self._panes = QSplitter()
        self._panes.setChildrenCollapsible(False)
        self._refusal = Notice(tone="warning")
        for pane in (self.visual, self.source):
            self._panes.addWidget(pane)
            pane.refused.connect(self._refusal.say)
        top = row(self.tabs, None, tool(self._undo, captioned=False), tool(self._redo, captioned=False), gap=2)
        layout = column(top, self._panes, self._refusal, self.problems, gap=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._settling = delayed(self, _SETTLING_MS, self._announce)
        self.visual.text_requested.connect(self._show_in_text)
        self.visual.tree.itemSelectionChanged.connect(self._clear_refusal)
        self.source.own.cursorPositionChanged.connect(self._clear_refusal)
        self.problems.chosen.connect(self._show_problem)
        self.problems.mend_requested.connect(self._mend)
        rules.edited.connect(self._forget_results)
        rules.loaded.connect(self._forget_results)
        rules.edited.connect(self.edited)
        rules.copy_requested.connect(self.copy_requested)
        rules.analysed.connect(self._show_analysis)
        rules.buffer.undoAvailable.connect(self._undo.setEnabled)
        rules.buffer.redoAvailable.connect(self._redo.setEnabled)
        self._undo.setEnabled(False)
        self._redo.setEnabled(False)
        self._show_tab()

    def set_document(self, text: str, folder: Path | None, read_only: bool) -> None:
        """`folder` is where `@include` looks. It starts a new undo stack, and is no edit."""
        self.rules.load(text, folder, read_only)

    def text(self) -> str:
        return self.rules.text_to_save()

    def set_groups(self, supplied: Supplied | None) -> None:
        """None means that there is no data, so any group may be named."""
        if supplied != self.rules.supplied:
            self.rules.supplied = supplied
            self.rules.check()

    def show_counts(self, counts: Mapping[Address, int] | None) -> None:
        """For the ruleset last `checked`. An edit blanks them, since it moves the addresses."""
        self._counts = counts
        self._show_marks()

    def show_outcomes(self, outcomes: Mapping[Address, bool] | None) -> None:
        """As `show_counts`."""
        self._outcomes = outcomes
        self._show_marks()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() < _WIDE and self.tabs.currentIndex() == BOTH:
            self.tabs.setCurrentIndex(VISUAL)
        self.tabs.setTabVisible(BOTH, self.width() >= _WIDE)

    def _show_tab(self) -> None:
        self.visual.setVisible(self.tabs.currentIndex() != TEXT)
        self.source.setVisible(self.tabs.currentIndex() != VISUAL)
        self._panes.setSizes([_WIDE, _WIDE])
        if self.tabs.underMouse():
            (self.source.shown if self.tabs.currentIndex() == TEXT else self.visual.tree).setFocus()
        self._clear_refusal()

    def _show_marks(self) -> None:
        self.visual.tree.show_marks(self._counts, self._outcomes)

    def _forget_results(self) -> None:
        self._settling.stop()
        self._clear_refusal()
        if self._counts or self._outcomes:
            self._counts, self._outcomes = (None if each is None else {} for each in (self._counts, self._outcomes))
            self._show_marks()

    def _clear_refusal(self) -> None:
        self._refusal.say("")

    def _show_analysis(self) -> None:
        is_blank = not self.rules.text.strip()
        self.problems.show_problems([] if is_blank else self.rules.errors, self.rules.warnings)
        self._settling.start()

    def _announce(self) -> None:
        self.checked.emit(self.rules.ruleset)

    def _show_in_text(self, file: str, span: Span) -> None:
        if self.tabs.currentIndex() == VISUAL:
            self.tabs.setCurrentIndex(TEXT)
        self.source.go_to(file, span)

    def _show_problem(self, problem: Problem) -> None:
        path = self.rules.analysis.files.named(problem.file).tree.path_at(problem.span.start)
        if path and self.tabs.currentIndex() != TEXT:
            self.visual.tree.select(Address(problem.file, path))
        if not path or self.tabs.currentIndex() != VISUAL:
            self._show_in_text(problem.file, problem.span)

    def _mend(self, problem: Problem) -> None:
        self.rules.catch_up()
        if problem in self.rules.errors:
            self.rules.change(lambda text: with_nearest_name(text, problem))
