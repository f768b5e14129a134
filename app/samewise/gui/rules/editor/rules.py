"""The rules editor shows one document as a tree, as text, or as both side by side."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabBar, QWidget

from samewise.gui.rules.editor.commands import add_action, icon_button
from samewise.gui.rules.editor.document import RuleDocument, delayed
from samewise.gui.rules.editor.problems import ProblemList
from samewise.gui.rules.editor.text import TextEditor
from samewise.gui.rules.editor.visual import VisualEditor
from samewise.gui.state.tasks import Tasks
from samewise.gui.widgets.basic import Notice, column, named, row
from samewise.rules.editing.line_edits import apply_quick_fix
from samewise.rules.language.diagnostics import Diagnostic, Span
from samewise.rules.language.syntax import Address
from samewise.standardise.elements import Supplied

# The indexes of the tabs.
VISUAL = 0
TEXT = 1
BOTH = 2

_SIDE_BY_SIDE_WIDTH = 1080  # A narrower editor does not offer that tab.
_CHECKED_SIGNAL_DELAY_MS = 150


class RulesEditor(QWidget):
    """This joins the visual editor, the text editor and the list of diagnostics.

    `checked` is emitted shortly after each change to the text or to the data's groups. It gives
    the ruleset, or None while there are errors.
    """

    checked = Signal(object)
    edited = Signal()  # The user changed the text.
    copy_requested = Signal()  # The user tried to change a read-only document.

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.rules = RuleDocument(self, tasks)
        self.visual = VisualEditor(self.rules)
        self.text_editor = TextEditor(self.rules)
        self.diagnostic_list = ProblemList()
        self.tabs = _tab_bar()
        self._splitter = QSplitter()
        self._refusal_notice = Notice(tone="warning")

        self._counts: Mapping[Address, int] | None = None
        self._outcomes: Mapping[Address, bool] | None = None
        self._checked_timer = delayed(self, _CHECKED_SIGNAL_DELAY_MS, self._emit_checked)

        self._create_actions()
        self._build_layout()
        self._connect_signals()
        self._show_current_tab()

    def _create_actions(self) -> None:
        buffer = self.rules.buffer
        keys = QKeySequence.StandardKey
        self._undo_action = add_action(self, "Undo", buffer.undo, keys.Undo, "undo")
        self._redo_action = add_action(self, "Redo", buffer.redo, keys.Redo, "redo")
        self._undo_action.setEnabled(False)
        self._redo_action.setEnabled(False)
        buffer.undoAvailable.connect(self._undo_action.setEnabled)
        buffer.redoAvailable.connect(self._redo_action.setEnabled)

    def _build_layout(self) -> None:
        self._splitter.setChildrenCollapsible(False)
        self._splitter.addWidget(self.visual)
        self._splitter.addWidget(self.text_editor)

        undo_button = icon_button(self._undo_action)
        redo_button = icon_button(self._redo_action)
        top = row(self.tabs, None, undo_button, redo_button, gap=2)
        layout = column(top, self._splitter, self._refusal_notice, self.diagnostic_list, gap=4)
        layout.setStretchFactor(self._splitter, 1)
        self.setLayout(layout)

    def _connect_signals(self) -> None:
        self.tabs.currentChanged.connect(self._show_current_tab)
        self.visual.refused.connect(self._refusal_notice.say)
        self.visual.text_requested.connect(self._show_in_text)
        self.visual.tree.itemSelectionChanged.connect(self._clear_refusal)
        self.text_editor.refused.connect(self._refusal_notice.say)
        self.text_editor.main_view.cursorPositionChanged.connect(self._clear_refusal)
        self.diagnostic_list.chosen.connect(self._go_to_diagnostic)
        self.diagnostic_list.mend_requested.connect(self._apply_quick_fix)

        self.rules.loaded.connect(self._clear_results)
        self.rules.edited.connect(self._clear_results)
        self.rules.edited.connect(self.edited)
        self.rules.copy_requested.connect(self.copy_requested)
        self.rules.analysed.connect(self._on_analysed)

    def set_document(self, text: str, folder: Path | None, read_only: bool) -> None:
        """Open a text with a new undo stack. `folder` is where `@include` looks."""
        self.rules.load(text, folder, read_only)

    def text(self) -> str:
        """Return the text as it should be saved."""
        return self.rules.text_to_save()

    def set_groups(self, supplied: Supplied | None) -> None:
        """Say which elements and groups the data has. With None, any group may be named."""
        if supplied != self.rules.supplied:
            self.rules.supplied = supplied
            self.rules.check()

    def set_text_columns(self, names: Mapping[str, str]) -> None:
        """Say what each of the data's columns of other text is called, by its group."""
        if names != self.rules.text_columns:
            self.rules.text_columns = names
            self.rules.check()

    def show_counts(self, counts: Mapping[Address, int] | None) -> None:
        """Show how many pairs each row of the last `checked` ruleset decides, until an edit.

        None hides the column.
        """
        self._counts = counts
        self._show_results()

    def show_outcomes(self, outcomes: Mapping[Address, bool] | None) -> None:
        """Show whether each row of the last `checked` ruleset holds for a pair, until an edit.

        None hides the column.
        """
        self._outcomes = outcomes
        self._show_results()

    def show_node(self, address: Address) -> None:
        """Go to a part of the rules, in each editor that is showing."""
        tab = self.tabs.currentIndex()
        if tab != TEXT:
            self.visual.tree.select(address, stay_near=False)
            self.visual.tree.setFocus()
        if tab != VISUAL:
            tree = self.rules.analysis.files.file_named(address.file).tree
            self._show_in_text(address.file, tree.node(address.path).span)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Offer the side-by-side tab only while there is room for it."""
        super().resizeEvent(event)
        is_wide = self.width() >= _SIDE_BY_SIDE_WIDTH
        if not is_wide and self.tabs.currentIndex() == BOTH:
            self.tabs.setCurrentIndex(VISUAL)
        self.tabs.setTabVisible(BOTH, is_wide)

    def _show_current_tab(self) -> None:
        tab = self.tabs.currentIndex()
        self.visual.setVisible(tab != TEXT)
        self.text_editor.setVisible(tab != VISUAL)
        # Qt scales the sizes to fit, so any two equal ones share the width evenly.
        self._splitter.setSizes([_SIDE_BY_SIDE_WIDTH, _SIDE_BY_SIDE_WIDTH])

        # A click on a tab moves the focus into its editor. The arrow keys leave it on the tabs.
        if self.tabs.underMouse():
            editor = self.text_editor.current_view if tab == TEXT else self.visual.tree
            editor.setFocus()
        self._clear_refusal()

    def _show_results(self) -> None:
        self.visual.tree.show_results(self._counts, self._outcomes)

    def _clear_results(self) -> None:
        """Blank the counts and outcomes, whose addresses are stale, but keep their columns."""
        self._checked_timer.stop()
        self._clear_refusal()
        if not self._counts and not self._outcomes:
            return
        if self._counts:
            self._counts = {}
        if self._outcomes:
            self._outcomes = {}
        self._show_results()

    def _clear_refusal(self) -> None:
        self._refusal_notice.say("")

    def _on_analysed(self) -> None:
        # A blank text lacks a Match rule, but the user has not done anything wrong yet.
        errors = self.rules.errors if self.rules.text.strip() else []
        self.diagnostic_list.show_problems(errors, self.rules.warnings)
        self._checked_timer.start()

    def _emit_checked(self) -> None:
        self.checked.emit(self.rules.ruleset)

    def _show_in_text(self, file_name: str, span: Span) -> None:
        if self.tabs.currentIndex() == VISUAL:
            self.tabs.setCurrentIndex(TEXT)
        self.text_editor.go_to(file_name, span)

    def _go_to_diagnostic(self, diagnostic: Diagnostic) -> None:
        """Go to a diagnostic in each editor that is showing, or in the text if it has no row."""
        file = self.rules.analysis.files.file_named(diagnostic.file)
        path = file.tree.path_at(diagnostic.span.start)
        tab = self.tabs.currentIndex()
        if path and tab != TEXT:
            self.visual.tree.select(Address(diagnostic.file, path))
        if not path or tab != VISUAL:
            self._show_in_text(diagnostic.file, diagnostic.span)

    def _apply_quick_fix(self, diagnostic: Diagnostic) -> None:
        # If the text has changed since the diagnostic was listed, its span may be wrong.
        self.rules.check_if_pending()
        if diagnostic in self.rules.errors:
            self.rules.apply(lambda text: apply_quick_fix(text, diagnostic))


def _tab_bar() -> QTabBar:
    tabs = named(QTabBar(), "Editor")
    tabs.setExpanding(False)
    tabs.setUsesScrollButtons(False)
    for caption in ("Visual", "Text", "Side by side"):
        tabs.addTab(caption)
    return tabs
