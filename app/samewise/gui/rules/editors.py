"""The editors of the Rules page, of which the one that suits the open settings is shown."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabWidget

from samewise.core.errors import SamewiseError
from samewise.gui.rules.approaches.history import FormHistory
from samewise.gui.rules.approaches.registry import (
    APPROACHES,
    RULES_APPROACH,
    ApproachEditor,
    Editor,
)
from samewise.gui.rules.editor.rules import RulesEditor
from samewise.gui.rules.keys.editor import KeysEditor
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.widgets.basic import EmptyState
from samewise.gui.widgets.page import EditHistory
from samewise.library.documents import RULES, Document, file_kind
from samewise.matching.settings import Settings
from samewise.rules.language.syntax import Address

_APPROACH_BY_KIND = {approach.kind: approach for approach in APPROACHES}
_APPROACH_BY_TITLE = {approach.title: approach for approach in APPROACHES}


class EditorStack(QStackedWidget):
    """Shows the open document in the editor of its approach, and passes edits on to the model.

    `approach` is None for a file that no editor can show.
    """

    edit_history_changed = Signal()

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self.approach: ApproachEditor | None = RULES_APPROACH
        # The editors of the other approaches are built when they are first needed.
        self._other_editors: dict[ApproachEditor, Editor] = {}
        self._form_history = FormHistory(self._restore_form)

        self.rules = RulesEditor(model.session.tasks)
        self.keys = KeysEditor(model)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.rules, "Rules")
        self.tabs.addTab(self.keys, "Keys")
        self.tabs.addTab(self.keys.json_view, "Keys as JSON")
        self._unreadable = EmptyState("warning", "These settings cannot be shown", "")
        self.addWidget(self.tabs)
        self.addWidget(self._unreadable)

        self.rules.edited.connect(lambda: model.change(text=self.rules.text()))
        self.rules.copy_requested.connect(model.copy_requested)
        self.currentChanged.connect(self._fit_to_current_editor)
        model.opened.connect(self._show_document)

        model.opened.connect(self.edit_history_changed)
        self.tabs.currentChanged.connect(self.edit_history_changed)
        for text in (self.rules.rules.buffer, self.keys.edit_history()):
            text.undoAvailable.connect(self.edit_history_changed)
            text.redoAvailable.connect(self.edit_history_changed)

    def edit_history(self) -> EditHistory:
        """Return the edits of the editor that is in front."""
        if self.currentWidget() is not self.tabs:
            return self._form_history
        if self.tabs.currentWidget() is self.rules:
            return self.rules.rules.buffer
        return self.keys.edit_history()

    def show_trial(self, settings: Settings | None) -> None:
        """Show what the tried settings learned, if their approach learns anything."""
        for editor in self._other_editors.values():
            if hasattr(editor, "show_trial"):
                editor.show_trial(settings)

    def suggested_document(self, approach: ApproachEditor) -> Document:
        """Return the settings that a new editor of this approach suggests for the open records."""
        old_editor = self._other_editors.pop(approach, None)
        if old_editor:
            self.removeWidget(old_editor)
            old_editor.deleteLater()

        settings = self._editor_for(approach).settings()
        text = Document.of(settings).text if settings else ""
        return Document(approach.title, file_kind(approach.kind), text)

    def show_rule(self, address: Address) -> None:
        """Bring the rules to the front, and go to one part of them."""
        self.tabs.setCurrentWidget(self.rules)
        self.rules.show_node(address)

    def show_scenario_counts(self, counts: dict[str, int]) -> None:
        """Show how many records each scenario matches, if scenarios are being edited."""
        editor = self.currentWidget()
        # The editor's class is not imported, so that the page loads only the approach in use.
        if hasattr(editor, "show_counts"):
            editor.show_counts(counts)

    def _fit_to_current_editor(self) -> None:
        """Ignore the sizes of hidden editors, as a stack is otherwise as wide as its widest."""
        for index in range(self.count()):
            editor = self.widget(index)
            if editor is self.currentWidget():
                policy = QSizePolicy.Policy.Preferred
            else:
                policy = QSizePolicy.Policy.Ignored
            editor.setSizePolicy(policy, policy)

    def _editor_for(self, approach: ApproachEditor) -> Editor:
        if approach not in self._other_editors:
            assert approach.make_editor
            editor = approach.make_editor(self._model.session)
            self._other_editors[approach] = editor
            editor.edited.connect(lambda: self._take_edit(approach))
            QShortcut(QKeySequence.StandardKey.Undo, editor, self._form_history.undo)
            QShortcut(QKeySequence.StandardKey.Redo, editor, self._form_history.redo)
            self.addWidget(editor)
        return self._other_editors[approach]

    def _show_document(self) -> None:
        document = self._model.document
        self._form_history.clear()
        if document.kind == RULES:
            self.approach = RULES_APPROACH
            self.rules.set_document(document.text, document.folder, self._model.read_only)
            self.setCurrentWidget(self.tabs)
            return

        try:
            settings = document.settings() if document.text else None
        except SamewiseError as error:
            self.approach = None
            advice = "Mend the file in a text editor, or delete these settings."
            self._unreadable.advice.setText(f"{error}\n{advice}")
            self.setCurrentWidget(self._unreadable)
            return
        self._show_in_other_editor(document, settings)

    def _show_in_other_editor(self, document: Document, settings: Settings | None) -> None:
        if settings:
            self.approach = _APPROACH_BY_KIND.get(settings.kind)
        else:
            # A new document that has no text yet is named after its approach.
            self.approach = _APPROACH_BY_TITLE.get(document.name)
        if self.approach is None:
            self.setCurrentWidget(self._unreadable)
            return

        editor = self._editor_for(self.approach)
        if settings:
            with QSignalBlocker(editor):
                editor.set_settings(settings)
        self._form_history.record(editor.snapshot())
        self.setCurrentWidget(editor)

    def _restore_form(self, state: Settings) -> None:
        assert self.approach
        editor = self._other_editors[self.approach]
        with QSignalBlocker(editor):
            editor.set_settings(state)
        self._pass_on_form(editor)

    def _take_edit(self, approach: ApproachEditor) -> None:
        if approach == self.approach:
            editor = self._other_editors[approach]
            self._form_history.record(editor.snapshot())
            self._pass_on_form(editor)

    def _pass_on_form(self, editor: Editor) -> None:
        self.edit_history_changed.emit()
        settings = editor.settings()
        self._model.mark_incomplete(settings is None)
        if settings:
            self._model.change(text=Document.of(settings).text)
