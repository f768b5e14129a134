"""Find and replace, for any `CodeEditor`."""

from __future__ import annotations

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from samewise.gui.editor_buffer import rewrite
from samewise.gui.editor_code import CodeEditor
from samewise.gui.editor_commands import command, tool
from samewise.gui.widgets import Label, button, named, row
from samewise.rules.problems import Span

_MOST_SHOWN = 500


class FindBar(QWidget):
    """Hidden until `open`. Enter finds the next, Shift+Enter the one before, and Escape closes it."""

    def __init__(self, editor: CodeEditor) -> None:
        super().__init__()
        self._editor = editor
        self._wanted = named(QLineEdit(), "Find what")
        self._replacement = named(QLineEdit(), "Replace with")
        for field in (self._wanted, self._replacement):
            field.setPlaceholderText(field.accessibleName())
        self._exact_case, self._tally = QCheckBox("Match case"), Label("", "muted")
        previous, following, close = (
            tool(command(self, text, run, icon_name=picture), captioned=False)
            for text, run, picture in (
                ("Find previous", self.find_previous, "up"),
                ("Find next", self.find_next, "down"),
                ("Close find", self.dismiss, "close"),
            )
        )
        replacing = button("Replace", self._replace), button("Replace all", self._replace_all)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self._wanted, 0, 0)
        grid.addWidget(self._replacement, 1, 0)
        grid.addLayout(row(previous, following, self._tally, None, close, gap=4), 0, 1)
        grid.addLayout(row(*replacing, self._exact_case, gap=6), 1, 1)
        self._wanted.textChanged.connect(self._find_here)
        self._exact_case.toggled.connect(self._find_here)
        editor.textChanged.connect(self._show_matches)
        self.hide()

    def open(self) -> None:
        self.show()
        if (selected := self._editor.selection().of(self._editor.text())) and "\n" not in selected:
            self._wanted.setText(selected)
        self._wanted.setFocus()
        self._wanted.selectAll()
        self._show_matches()

    def dismiss(self) -> None:
        self.hide()
        self._editor.show_found([])
        self._editor.setFocus()

    def find_next(self) -> None:
        self._find_from(self._editor.selection().end)

    def find_previous(self) -> None:
        matches, start = self._matches(), self._editor.selection().start
        self._go([span for span in matches if span.start < start][-1:] or matches[-1:])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._replacement.hasFocus():
            self._replace()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.find_previous()
        else:
            self.find_next()

    def _pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self._wanted.text()), 0 if self._exact_case.isChecked() else re.IGNORECASE)

    def _matches(self) -> list[Span]:
        found = self._pattern().finditer(self._editor.text()) if self._wanted.text() else ()
        return [Span(*each.span()) for each in found]

    def _find_here(self) -> None:
        self._find_from(self._editor.selection().start)

    def _find_from(self, position: int) -> None:
        matches = self._matches()
        self._go([span for span in matches if span.start >= position] or matches)

    def _go(self, spans: list[Span]) -> None:
        if spans:
            self._editor.select(spans[0])
        self._show_matches()

    def _show_matches(self) -> None:
        if self.isHidden():
            return
        matches, selected = self._matches(), self._editor.selection()
        self._editor.show_found([span for span in matches[:_MOST_SHOWN] if span != selected])
        place = f"{matches.index(selected) + 1:,} of {len(matches):,}" if selected in matches else ""
        self._tally.setText(place or (f"{len(matches):,} found" if self._wanted.text() else ""))

    def _replace(self) -> None:
        if self._editor.isReadOnly():
            self._editor.edit_refused.emit()
            return
        if self._editor.selection() in self._matches():
            self._editor.insertPlainText(self._replacement.text())
        self.find_next()

    def _replace_all(self) -> None:
        if self._editor.isReadOnly():
            self._editor.edit_refused.emit()
        elif self._wanted.text():
            text, count = self._pattern().subn(lambda _: self._replacement.text(), self._editor.text())
            rewrite(self._editor.document(), text)
            self._tally.setText(f"{count:,} replaced")
