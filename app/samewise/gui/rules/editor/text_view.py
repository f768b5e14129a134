"""The code editor for one file of rules, with completion and hover help."""

from __future__ import annotations

import html
import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QKeyEvent, QMouseEvent

from samewise.gui.rules.editor.code import CodeEditor
from samewise.gui.rules.editor.completion import CompletionPopup
from samewise.gui.rules.editor.document import LONG_TEXT, RuleDocument
from samewise.gui.rules.editor.find import FindBar
from samewise.gui.widgets.basic import plain_tip
from samewise.rules.editing.completion import complete
from samewise.rules.editing.highlighting import highlight_line
from samewise.rules.editing.hover import hover

_COMPLETION_TRIGGER = re.compile(r'[\w.\[#@"-]')


class RuleTextView(CodeEditor):
    """A view shows the document's own text or, if it is `for_includes`, any included file.

    `file_name` is that of the included file, or "" for the document's own text. The
    `context_actions` are put at the top of the context menu.
    """

    definition_requested = Signal()  # The user Ctrl-clicked, and the cursor is on that name.

    def __init__(self, document: RuleDocument, *, for_includes: bool = False) -> None:
        if for_includes:
            super().__init__("Included rules", highlight_line)
        else:
            super().__init__("Rule text", highlight_line, document.buffer)
        self._document = document
        self.file_name = ""
        self.context_actions: list[QAction] = []
        self.completions = CompletionPopup(self)
        self.find_bar = FindBar(self)

    def show_completions(self) -> None:
        """Open the list of what can be typed at the cursor, unless the text is read-only."""
        if self.isReadOnly():
            return
        document = self._document
        # A long text is too slow to analyse for every key, so its last analysis has to do.
        analysis = document.analysis if len(document.text) > LONG_TEXT else None
        completions = complete(
            document.text,
            self.position(),
            folder=document.folder,
            groups=document.groups,
            analysis=analysis,
        )
        self.completions.show_completions(completions)

    def tooltip_at(self, position: int) -> str:
        """Return the diagnostics at a position and then help on its token, as HTML."""
        document = self._document
        tooltip = super().tooltip_at(position)
        token_help = hover(document.text, position, folder=document.folder, within=self.file_name)
        if token_help:
            tooltip += f"<b>{html.escape(token_help.title)}</b>{plain_tip(token_help.text)}"
        return tooltip

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Open, update or close the list of completions as the user types."""
        if self.completions.handles(event):
            event.ignore()
            return
        super().keyPressEvent(event)

        shortens_prefix = self.completions.is_open and event.key() == Qt.Key.Key_Backspace
        if shortens_prefix or _COMPLETION_TRIGGER.fullmatch(event.text()):
            self.show_completions()
        elif event.key() != Qt.Key.Key_Shift:
            self.completions.close()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Ask for the definition of a name that is Ctrl-clicked."""
        super().mouseReleaseEvent(event)
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        is_left_button = event.button() == Qt.MouseButton.LeftButton
        if has_control and is_left_button and not self.textCursor().hasSelection():
            self.definition_requested.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Show the context menu. Its actions work at the cursor, so that moves to the pointer."""
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if by_mouse and not self.textCursor().hasSelection():
            self.setTextCursor(self.cursorForPosition(event.pos()))

        menu = self.createStandardContextMenu()
        first_standard_action = menu.actions()[0]
        menu.insertActions(first_standard_action, self.context_actions)
        menu.insertSeparator(first_standard_action)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())
