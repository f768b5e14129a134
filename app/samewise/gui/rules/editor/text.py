"""The text editor shows the rules as text, with commands to find, rename, comment and format."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from samewise.core.errors import SamewiseError
from samewise.gui.rules.editor.asking import EditDialog
from samewise.gui.rules.editor.commands import add_action, tool_button
from samewise.gui.rules.editor.document import Edit, RuleDocument
from samewise.gui.rules.editor.text_view import RuleTextView
from samewise.gui.widgets.basic import Notice, boxed, column, row
from samewise.rules.editing.formatting import format_rules
from samewise.rules.editing.line_edits import start_of_line, toggle_comments, word_at
from samewise.rules.editing.navigation import definition_at
from samewise.rules.editing.renaming import rename
from samewise.rules.language.diagnostics import Diagnostic, Span

_MAIN_PAGE = 0
_INCLUDED_PAGE = 1
_PLACEHOLDER = "Type a rule, such as Match.Exact={Surname[ExactMatch] & Postcode[ExactMatch]}"


class TextEditor(QWidget):
    """This shows one of two views: the document's own text, or a read-only included file."""

    refused = Signal(str)  # It says why a command could not be carried out.

    def __init__(self, document: RuleDocument) -> None:
        super().__init__()
        self._document = document
        # The file name and the cursor position of each place that Back returns to.
        self._history: list[tuple[str, int]] = []

        self.main_view = RuleTextView(document)
        self.main_view.setPlaceholderText(_PLACEHOLDER)
        self.main_view.edit_refused.connect(document.copy_requested)
        self.included_view = RuleTextView(document, for_includes=True)
        self.included_view.lock(True)
        self._included_notice = Notice()
        self._pages = QStackedWidget()

        self._create_actions()
        self._build_layout()
        for view in (self.main_view, self.included_view):
            view.context_actions = [self._definition_action, *self._edit_actions]
            view.definition_requested.connect(self._go_to_definition)

        document.loaded.connect(self._reset)
        document.analysed.connect(self._underline_diagnostics)
        document.edited.connect(self._show_main_view)
        self._reset()

    def _create_actions(self) -> None:
        keys = QKeySequence.StandardKey
        self._find_action = add_action(self, "Find", self._open_find_bar, keys.Find, "search")
        add_action(self, "Find and replace", self._open_find_bar, "Ctrl+H")
        add_action(self, "Find next", self._find_next, keys.FindNext)
        add_action(self, "Find previous", self._find_previous, keys.FindPrevious)
        add_action(self, "Complete", self._show_completions, "Ctrl+Space")
        self._definition_action = add_action(
            self, "Go to definition", self._go_to_definition, "F12", "forward"
        )
        self._back_action = add_action(self, "Back", self._go_back, "Alt+Left", "back")
        self._edit_actions = [
            add_action(self, "Rename…", self._ask_new_name, "F2"),
            add_action(self, "Comment", self._toggle_comments, "Ctrl+/"),
            add_action(self, "Format", self._format, "Ctrl+Shift+F"),
        ]

    def _build_layout(self) -> None:
        main_page = column(self.main_view.find_bar, self.main_view, gap=6)
        included_page = column(
            self._included_notice, self.included_view.find_bar, self.included_view, gap=6
        )
        self._pages.addWidget(boxed(main_page))
        self._pages.addWidget(boxed(included_page))

        toolbar = row(
            tool_button(self._find_action),
            *[tool_button(action) for action in self._edit_actions],
            None,
            tool_button(self._back_action),
            tool_button(self._definition_action),
            gap=2,
        )
        self.setLayout(column(toolbar, self._pages, gap=4))

    @property
    def current_view(self) -> RuleTextView:
        """Return the view that is showing."""
        if self._pages.currentIndex() == _INCLUDED_PAGE:
            return self.included_view
        return self.main_view

    def go_to(self, file_name: str, span: Span) -> None:
        """Select a span in a file, and remember where the cursor was for the Back command."""
        self._history.append((self.current_view.file_name, self.current_view.position()))
        self._show_span(file_name, span)

    def _go_back(self) -> None:
        file_name, position = self._history.pop()
        self._show_span(file_name, Span(position, position))

    def _show_span(self, file_name: str, span: Span) -> None:
        self._show_file(file_name)
        self.current_view.select(span)
        self.current_view.setFocus()

    def _show_file(self, file_name: str) -> None:
        """Show an included file, or the document's own text if no included file has that name."""
        file = self._document.analysis.files.file_named(file_name)
        is_included = bool(file.name)
        if is_included:
            self.included_view.file_name = file.name
            self.included_view.setPlainText(file.tree.text)
            notice = f"This is the included file {file.name}. It is read-only here."
            self._included_notice.say(notice)
            self._underline_diagnostics()

        self._pages.setCurrentIndex(_INCLUDED_PAGE if is_included else _MAIN_PAGE)
        self._back_action.setEnabled(bool(self._history))
        for action in self._edit_actions:
            action.setEnabled(not is_included)

    def _show_main_view(self) -> None:
        if self.current_view is self.included_view:
            self._show_file("")

    def _reset(self) -> None:
        """Go to the top of a newly opened text."""
        self._history.clear()
        self._show_file("")
        self.main_view.lock(self._document.read_only)
        self.main_view.move_cursor_to(0)

    def _underline_diagnostics(self) -> None:
        for view in (self.main_view, self.included_view):
            errors = _diagnostics_in(view.file_name, self._document.errors)
            warnings = _diagnostics_in(view.file_name, self._document.warnings)
            view.underline(errors, warnings)

    def _open_find_bar(self) -> None:
        self.current_view.find_bar.open()

    def _find_next(self) -> None:
        self.current_view.find_bar.find_next()

    def _find_previous(self) -> None:
        self.current_view.find_bar.find_previous()

    def _show_completions(self) -> None:
        self.current_view.show_completions()

    def _go_to_definition(self) -> None:
        document = self._document
        view = self.current_view
        document.check_if_pending()
        location = definition_at(
            document.text, view.position(), folder=document.folder, within=view.file_name
        )
        if location:
            self.go_to(location.file, location.span)
        else:
            self.refused.emit("Put the cursor where a rule, an alias or an included file is used.")

    def _ask_new_name(self) -> None:
        document = self._document
        position = self.main_view.position()
        if not document.request_edit():
            return
        name_field = QLineEdit(word_at(document.text, position))
        name_field.selectAll()

        def submit() -> None:
            new_name = name_field.text().strip()
            self._apply(lambda text: rename(text, position, new_name, folder=document.folder))

        advice = "The name changes wherever it is used."
        EditDialog(self, "Rename", advice, {"New name": name_field}, submit).open()

    def _toggle_comments(self) -> None:
        selection = self.main_view.selection()
        old_length = len(self._document.text)
        self._apply(lambda text: toggle_comments(text, selection))

        # Select the same lines again, so that a second use of the command reverses the first.
        text = self._document.text
        growth = len(text) - old_length
        end = max(selection.end + growth, start_of_line(text, selection.start))
        if selection.start == selection.end:
            self.main_view.move_cursor_to(end)
        else:
            self.main_view.select(Span(start_of_line(text, min(selection.start, end)), end))

    def _format(self) -> None:
        try:
            self._apply(format_rules)
        except SamewiseError:
            self.refused.emit(
                "Mend the underlined problems first: text that cannot be read cannot be formatted."
            )

    def _apply(self, edit: Edit) -> None:
        """Make an edit, and keep the cursor and the scroll bar where they are."""
        position = self.main_view.position()
        scroll_bar = self.main_view.verticalScrollBar()
        scroll_position = scroll_bar.value()
        if self._document.apply(edit):
            self.main_view.move_cursor_to(position)
            scroll_bar.setValue(scroll_position)


def _diagnostics_in(file_name: str, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Return the diagnostics that have a span in one file."""
    return [
        diagnostic
        for diagnostic in diagnostics
        if diagnostic.file == file_name and diagnostic.has_span
    ]
