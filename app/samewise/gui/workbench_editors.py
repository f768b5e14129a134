"""The editor that suits the open settings: rules and keys, or that of another approach."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabWidget

from samewise.errors import SamewiseError
from samewise.gui import features
from samewise.gui.editor_rules import RulesEditor
from samewise.gui.widgets import EmptyState
from samewise.gui.workbench_approaches import APPROACHES, Approach
from samewise.gui.workbench_bench import Bench
from samewise.gui.workbench_keys import KeysEditor
from samewise.workspace.documents import RULES, Document, file_kind


class Editors(QStackedWidget):
    """`approach` is None for a file that no editor can show."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.approach: Approach | None = APPROACHES[0]
        self.rules, self.keys, self.tabs = RulesEditor(bench.session.tasks), KeysEditor(bench), QTabWidget()
        self.tabs.addTab(self.rules, "Rules")
        self.tabs.addTab(self.keys, "Keys")
        self.tabs.addTab(self.keys.json_view, "Keys as JSON")
        self._unreadable = EmptyState("warning", "These settings cannot be shown", "")
        self._others: dict[Approach, Any] = {}
        self.addWidget(self.tabs)
        self.addWidget(self._unreadable)
        self.rules.edited.connect(lambda: bench.change(text=self.rules.text()))
        self.rules.copy_requested.connect(bench.copy_requested)
        self.currentChanged.connect(self._need_room_for_current)
        bench.opened.connect(self._load)

    def fresh_document(self, approach: Approach) -> Document:
        """What the approach's editor suggests for the open records."""
        if earlier := self._others.pop(approach, None):
            self.removeWidget(earlier)
            earlier.deleteLater()
        settings = self._editor(approach).settings()
        return Document(approach.title, file_kind(approach.kind), Document.of(settings).text if settings else "")

    def _need_room_for_current(self) -> None:
        """A stack is otherwise as wide as the widest editor that it has ever shown."""
        for editor in map(self.widget, range(self.count())):
            policy = QSizePolicy.Policy.Preferred if editor is self.currentWidget() else QSizePolicy.Policy.Ignored
            editor.setSizePolicy(policy, policy)

    def _editor(self, approach: Approach) -> Any:
        if approach not in self._others:
            self._others[approach] = editor = features.load(approach.editor)(self._bench.session, *approach.arguments)
            editor.edited.connect(lambda: self._take_edit(approach))
            self.addWidget(editor)
        return self._others[approach]

    def _load(self) -> None:
        document = self._bench.document
        if document.kind == RULES:
            self.approach = APPROACHES[0]
            self.rules.set_document(document.text, document.folder, self._bench.read_only)
            self.setCurrentWidget(self.tabs)
            return
        try:
            settings = document.settings() if document.text else None
        except SamewiseError as error:
            self.approach = None
            self._unreadable.advice.setText(f"{error}\nMend the file in a text editor, or delete these settings.")
            self.setCurrentWidget(self._unreadable)
            return
        by_kind, by_title = {one.kind: one for one in APPROACHES}, {one.title: one for one in APPROACHES}
        self.approach = by_kind.get(settings.to_json()["kind"]) if settings else by_title.get(document.name)
        editor: Any = self._editor(self.approach) if self.approach else self._unreadable
        if settings and self.approach:
            with QSignalBlocker(editor):
                editor.set_settings(settings)
        self.setCurrentWidget(editor)

    def _take_edit(self, approach: Approach) -> None:
        if approach == self.approach:
            settings = self._others[approach].settings()
            self._bench.mark_incomplete(settings is None)
            if settings:
                self._bench.change(text=Document.of(settings).text)
