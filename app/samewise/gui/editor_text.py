"""The text editor for rules, and the read-only view of an included file."""

from __future__ import annotations

import html
import re
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from samewise.errors import SamewiseError
from samewise.gui.editor_asking import Question
from samewise.gui.editor_code import CodeEditor
from samewise.gui.editor_commands import command, tool
from samewise.gui.editor_completion import CompletionList
from samewise.gui.editor_document import LONG_TEXT, RuleDocument
from samewise.gui.editor_find import FindBar
from samewise.gui.widgets import Notice, boxed, column, plain_tip, row
from samewise.rules.completion import complete
from samewise.rules.highlighting import highlight_line
from samewise.rules.navigation import definition_at, hover, rename
from samewise.rules.problems import Span
from samewise.rules.retouching import toggle_comments, word_at
from samewise.rules.writing import format_rules

_OPENS_COMPLETION = re.compile(r'[\w.\[#@"-]')


class RuleText(CodeEditor):
    """`file` is "" for the ruleset's own text, else the included file that is shown."""

    definition_requested = Signal()

    def __init__(self, rules: RuleDocument, *, own: bool) -> None:
        super().__init__("Rule text" if own else "Included rules", highlight_line, rules.buffer if own else None)
        self._rules, self.file = rules, ""
        self.commands: list[QAction] = []
        self.completions = CompletionList(self)
        self.find_bar = FindBar(self)

    def offer_completions(self) -> None:
        if not self.isReadOnly():
            rules = self._rules
            known = rules.analysis if len(rules.text) > LONG_TEXT else None
            found = complete(rules.text, self.position(), folder=rules.folder, groups=rules.groups, analysis=known)
            self.completions.offer(found)

    def tip_at(self, position: int) -> str:
        found = hover(self._rules.text, position, folder=self._rules.folder, within=self.file)
        return super().tip_at(position) + (f"<b>{html.escape(found.title)}</b>{plain_tip(found.text)}" if found else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.completions.wants(event):
            event.ignore()
            return
        super().keyPressEvent(event)
        if _OPENS_COMPLETION.fullmatch(event.text()) or (
            self.completions.is_open and event.key() == Qt.Key.Key_Backspace
        ):
            self.offer_completions()
        elif event.key() != Qt.Key.Key_Shift:
            self.completions.close()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if with_control and event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.definition_requested.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse and not self.textCursor().hasSelection():
            self.setTextCursor(self.cursorForPosition(event.pos()))
        menu = self.createStandardContextMenu()
        menu.insertActions(first := menu.actions()[0], self.commands)
        menu.insertSeparator(first)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())


class TextEditor(QWidget):
    """`refused` says why a command could not be carried out."""

    refused = Signal(str)

    def __init__(self, rules: RuleDocument) -> None:
        super().__init__()
        self._rules = rules
        self._trail: list[tuple[str, int]] = []
        self.own, self.included = RuleText(rules, own=True), RuleText(rules, own=False)
        self.own.setPlaceholderText("Type a rule, such as Match.Exact={Surname[ExactMatch] & Postcode[ExactMatch]}")
        self.own.edit_refused.connect(rules.copy_requested)
        self.included.lock(True)
        self._banner, self._pages = Notice(), QStackedWidget()
        self._pages.addWidget(boxed(column(self.own.find_bar, self.own, gap=6)))
        self._pages.addWidget(boxed(column(self._banner, self.included.find_bar, self.included, gap=6)))
        keys = QKeySequence.StandardKey
        find = command(self, "Find", lambda: self.shown.find_bar.open(), keys.Find, "search")
        command(self, "Find and replace", lambda: self.shown.find_bar.open(), "Ctrl+H")
        command(self, "Find next", lambda: self.shown.find_bar.find_next(), keys.FindNext)
        command(self, "Find previous", lambda: self.shown.find_bar.find_previous(), keys.FindPrevious)
        command(self, "Complete", lambda: self.shown.offer_completions(), "Ctrl+Space")
        follow = command(self, "Go to definition", self._follow, "F12", "forward")
        self._back = command(self, "Back", self._go_back, "Alt+Left", "back")
        self._edits = [
            command(self, "Rename…", self._ask_new_name, "F2"),
            command(self, "Comment", self._toggle_comments, "Ctrl+/"),
            command(self, "Format", self._format, "Ctrl+Shift+F"),
        ]
        for view in (self.own, self.included):
            view.commands = [follow, *self._edits]
            view.definition_requested.connect(self._follow)
        tools = row(*map(tool, (find, *self._edits)), None, tool(self._back), tool(follow), gap=2)
        self.setLayout(column(tools, self._pages, gap=4))
        rules.loaded.connect(self._start_afresh)
        rules.analysed.connect(self._underline)
        rules.edited.connect(self._show_own)
        self._start_afresh()

    @property
    def shown(self) -> RuleText:
        return self.included if self._pages.currentIndex() else self.own

    def go_to(self, file: str, span: Span) -> None:
        """Back returns to where the cursor was."""
        self._trail.append((self.shown.file, self.shown.position()))
        self._open(file)
        self.shown.select(span)
        self.shown.setFocus()

    def _open(self, name: str) -> None:
        file = self._rules.analysis.files.named(name)
        if file.name:
            self.included.file = file.name
            self.included.setPlainText(file.tree.text)
            self._banner.say(f"This is the included file {file.name}. It is read-only here.")
            self._underline()
        self._pages.setCurrentIndex(bool(file.name))
        self._back.setEnabled(bool(self._trail))
        for action in self._edits:
            action.setEnabled(not file.name)

    def _show_own(self) -> None:
        if self.shown is self.included:
            self._open("")

    def _go_back(self) -> None:
        file, position = self._trail.pop()
        self._open(file)
        self.shown.select(Span(position, position))
        self.shown.setFocus()

    def _start_afresh(self) -> None:
        self._trail.clear()
        self._open("")
        self.own.lock(self._rules.read_only)
        self.own.select(Span())

    def _underline(self) -> None:
        for view in (self.own, self.included):
            errors, warnings = (
                [problem for problem in problems if problem.file == view.file and problem.span.end]
                for problems in (self._rules.errors, self._rules.warnings)
            )
            view.underline(errors, warnings)

    def _follow(self) -> None:
        rules, view = self._rules, self.shown
        rules.catch_up()
        if found := definition_at(rules.text, view.position(), folder=rules.folder, within=view.file):
            self.go_to(found.file, found.span)
        else:
            self.refused.emit("Put the cursor where a rule, an alias or an included file is used.")

    def _ask_new_name(self) -> None:
        rules, position = self._rules, self.own.position()
        if not rules.may_edit():
            return
        name = QLineEdit(word_at(rules.text, position).of(rules.text))
        name.selectAll()

        def apply() -> None:
            self._change(lambda text: rename(text, position, name.text().strip(), folder=rules.folder))

        Question(self, "Rename", "The name changes wherever it is used.", {"New name": name}, apply).open()

    def _toggle_comments(self) -> None:
        selected = self.own.selection()
        grown = self._change(lambda text: toggle_comments(text, selected))
        end = max(selected.end + grown, self._rules.text.rfind("\n", 0, selected.start) + 1)
        start = self._rules.text.rfind("\n", 0, min(selected.start, end)) + 1
        self.own.select(Span(start if selected.start < selected.end else end, end))

    def _format(self) -> None:
        try:
            self._change(format_rules)
        except SamewiseError:
            self.refused.emit("Mend the underlined problems first: text that cannot be read cannot be formatted.")

    def _change(self, edit: Callable[[str], str]) -> int:
        """Keeps the view where it is, and returns how much longer the text is."""
        before, position, scrolled = len(self._rules.text), self.own.position(), self.own.verticalScrollBar().value()
        if self._rules.change(edit):
            self.own.select(Span(position, position))
            self.own.verticalScrollBar().setValue(scrolled)
        return len(self._rules.text) - before
