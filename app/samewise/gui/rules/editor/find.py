"""The find bar searches and replaces in any code editor."""

from __future__ import annotations

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from samewise.gui.rules.editor.buffer import rewrite
from samewise.gui.rules.editor.code import ENTER_KEYS, CodeEditor
from samewise.gui.rules.editor.commands import add_action, icon_button
from samewise.gui.widgets.basic import Label, button, named, row
from samewise.rules.language.diagnostics import Span

_MAX_HIGHLIGHTED = 500


class FindBar(QWidget):
    """The bar is hidden until it is opened. A search wraps round at either end of the text."""

    def __init__(self, editor: CodeEditor) -> None:
        super().__init__()
        self._editor = editor
        self._query = _text_field("Find what")
        self._replacement = _text_field("Replace with")
        self._match_case = QCheckBox("Match case")
        self._status = Label("", "muted")
        self._build_layout()

        self._query.textChanged.connect(self._find_from_selection)
        self._match_case.toggled.connect(self._find_from_selection)
        editor.textChanged.connect(self._show_matches)
        self.hide()

    def _build_layout(self) -> None:
        previous = add_action(self, "Find previous", self.find_previous, icon_name="up")
        following = add_action(self, "Find next", self.find_next, icon_name="down")
        close = add_action(self, "Close find", self.dismiss, icon_name="close")
        find_tools = row(
            icon_button(previous),
            icon_button(following),
            self._status,
            None,
            icon_button(close),
            gap=4,
        )
        replace_tools = row(
            button("Replace", self._replace),
            button("Replace all", self._replace_all),
            self._match_case,
            gap=6,
        )

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self._query, 0, 0)
        grid.addWidget(self._replacement, 1, 0)
        grid.addLayout(find_tools, 0, 1)
        grid.addLayout(replace_tools, 1, 1)

    def open(self) -> None:
        """Show the bar. Text that is selected on one line becomes the query."""
        self.show()
        selected = self._editor.selection().of(self._editor.text())
        if selected and "\n" not in selected:
            self._query.setText(selected)
        self._query.setFocus()
        self._query.selectAll()
        self._show_matches()

    def dismiss(self) -> None:
        """Hide the bar and its highlights, and give the focus back to the editor."""
        self.hide()
        self._editor.highlight_matches([])
        self._editor.setFocus()

    def find_next(self) -> None:
        """Select the first match after the selection."""
        self._find_from(self._editor.selection().end)

    def find_previous(self) -> None:
        """Select the last match before the selection."""
        matches = self._matches()
        if matches:
            start = self._editor.selection().start
            earlier = [span for span in matches if span.start < start]
            self._editor.select(earlier[-1] if earlier else matches[-1])
        self._show_matches()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Close on Escape. Enter finds the next match or replaces, and Shift+Enter goes back."""
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif self._replacement.hasFocus():
            self._replace()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.find_previous()
        else:
            self.find_next()

    def _pattern(self) -> re.Pattern[str]:
        flags = re.NOFLAG if self._match_case.isChecked() else re.IGNORECASE
        return re.compile(re.escape(self._query.text()), flags)

    def _matches(self) -> list[Span]:
        if not self._query.text():
            return []
        return [Span(*match.span()) for match in self._pattern().finditer(self._editor.text())]

    def _find_from_selection(self) -> None:
        """Search from the start of the selection, so that a match stays as the query grows."""
        self._find_from(self._editor.selection().start)

    def _find_from(self, position: int) -> None:
        matches = self._matches()
        if matches:
            later = [span for span in matches if span.start >= position]
            self._editor.select(later[0] if later else matches[0])
        self._show_matches()

    def _show_matches(self) -> None:
        """Highlight the matches, and say how many there are."""
        if self.isHidden():
            return
        matches = self._matches()
        selected = self._editor.selection()
        unselected = [span for span in matches[:_MAX_HIGHLIGHTED] if span != selected]
        self._editor.highlight_matches(unselected)

        if selected in matches:
            self._status.setText(f"{matches.index(selected) + 1:,} of {len(matches):,}")
        elif self._query.text():
            self._status.setText(f"{len(matches):,} found")
        else:
            self._status.setText("")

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
            return
        if self._query.text():
            replacement = self._replacement.text()
            # Given a function, `subn` leaves the backslashes of the replacement alone.
            text, count = self._pattern().subn(lambda _: replacement, self._editor.text())
            rewrite(self._editor.document(), text)
            self._status.setText(f"{count:,} replaced")


def _text_field(name: str) -> QLineEdit:
    field = named(QLineEdit(), name)
    field.setPlaceholderText(name)
    return field
