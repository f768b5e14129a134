"""The key editor: a list with each key's cost, a form for the selected key, and the keys' JSON.

The JSON is the only copy of the keys. The form rewrites it, so that both share one undo stack.
"""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QTabWidget, QWidget

from samewise.core.naming import unused_name
from samewise.gui.rules.editor.buffer import rewrite
from samewise.gui.rules.editor.code import CodeEditor
from samewise.gui.rules.editor.document import delayed
from samewise.gui.rules.editor.problems import ProblemList
from samewise.gui.rules.keys.analysis import BlocksView, GapsView, StepsView
from samewise.gui.rules.keys.form import KeyForm
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.widgets import halves, stretch_columns
from samewise.gui.widgets.basic import Notice, boxed, button, column, row, scrolling
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.matching.blocking.blocks import KeyStatistics
from samewise.rules.editing.highlighting import highlight_json_line
from samewise.rules.keys.editing import with_key
from samewise.rules.keys.files import dump_keys, parse_keys
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.diagnostics import Diagnostic, RuleError
from samewise.rules.language.limits import MOST_KEYS
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

_DEBOUNCE_MS = 40
_LIST_SHARE_OF_HEIGHT = 0.47
# The header of each column of figures, with its tooltip.
_FIGURE_HEADERS = {
    "Pairs": "The pairs of records that this key brings together to be compared.",
    "Largest block": "The records that share this key's commonest value.",
    "Over limit": "The blocks that hold more records than the key allows.",
    "Without it": "The records that do not get this key, because they lack a part of it.",
    "Only its matches": "The matches that would be lost without this key.",
}
_NEW_KEY = Key("Key", (KeyPart(Element.SURNAME),))


class KeysEditor(QWidget):
    """Shows the list of keys above the details of one. Its owner gives `json_view` a place."""

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._keys: tuple[Key, ...] = ()
        self._selected_index = 0
        self._supplied: Supplied = {}
        self._statistics: dict[Key, KeyStatistics] = {}
        self._pairs_are_compared = False
        self._shown_in_form: tuple[Key, Supplied] | None = None
        # Qt changes line endings, so the editor's text can differ from the document's unedited.
        self._document_text_when_opened = ""
        self._editor_text_when_opened = ""

        self._build_json_view()
        self._build_list()
        self._build_details()
        self._lay_out()
        model.opened.connect(self._load_document)

    def _build_json_view(self) -> None:
        self._code = CodeEditor("Key JSON", lambda line, _: (highlight_json_line(line), False))
        self._code.textChanged.connect(self._pass_edit_to_model)
        self._code.edit_refused.connect(self._model.copy_requested)
        self._check_timer = delayed(self, _DEBOUNCE_MS, self._check)

        self._problems = ProblemList()
        self._problems.chosen.connect(lambda problem: self._code.select(problem.span))
        self._problems.mend_requested.connect(self._mend)
        self.json_view = boxed(column(self._code, self._problems, gap=6))

    def _build_list(self) -> None:
        self._notice = Notice()
        self._table_model = LazyModel()
        self._table_model.header_tips = _FIGURE_HEADERS
        self._table = TableView("Keys", self._table_model)
        self._table.selectionModel().selectionChanged.connect(self._follow_selection)

        self._add_button = button("Add a key", lambda: self.add_key(_NEW_KEY), "link", "add")
        self._duplicate_button = button("Duplicate", self._duplicate_selected, "link", "copy")
        self._remove_button = button("Remove", self._remove_selected, "link", "delete")
        self._undo_button = button("Undo", self._code.undo, "link", "undo")
        self._redo_button = button("Redo", self._code.redo, "link", "redo")
        self._code.undoAvailable.connect(self._undo_button.setEnabled)
        self._code.redoAvailable.connect(self._redo_button.setEnabled)

    def _build_details(self) -> None:
        self._form = KeyForm()
        self._form.changed.connect(self._replace_selected)
        self._blocks = BlocksView(self._model)
        self._steps = StepsView(self._model)
        self.gaps = GapsView()
        self.gaps.key_wanted.connect(self.add_key)

        self._details = QTabWidget()
        self._details.addTab(scrolling(column(self._form)), "Parts")
        self._details.addTab(self._blocks, "Blocks")
        self._details.addTab(self._steps, "A record's keys")
        self._details.addTab(self.gaps, "What may be missed")

    def _lay_out(self) -> None:
        key_buttons = (self._add_button, self._duplicate_button, self._remove_button)
        toolbar = row(*key_buttons, None, self._undo_button, self._redo_button, gap=2)
        key_list = boxed(column(self._table, toolbar, gap=2))
        body = halves(
            Qt.Orientation.Vertical, "keys", key_list, self._details, _LIST_SHARE_OF_HEIGHT
        )
        layout = column(self._notice, body, gap=6)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    def edit_history(self) -> QTextDocument:
        """Return the edits of the keys, whether they were made in the form or in the JSON."""
        return self._code.document()

    def set_groups(self, supplied: Supplied) -> None:
        """Offer the groups in which the open records supply each element."""
        self._supplied = supplied
        self._show_selected_key()

    def show_statistics(self, statistics: tuple[KeyStatistics, ...], *, compared: bool) -> None:
        """Show each key's cost. What only it finds is not known until the pairs are `compared`."""
        self._statistics = {figures.key: figures for figures in statistics}
        self._pairs_are_compared = compared
        self._list_keys()

    def add_key(self, key: Key) -> None:
        """Add a key at the end, under a name that no other has, and show its form."""
        taken_names = [existing.description for existing in self._keys]
        name = unused_name(key.description, taken_names, " ")
        self._write_key(len(self._keys), replace(key, description=name))
        self._details.setCurrentIndex(0)

    def set_text(self, text: str) -> None:
        """Replace the whole JSON, as one step of undo."""
        rewrite(self._code.document(), text)
        self._check()

    # Editing the text

    def _load_document(self) -> None:
        self._document_text_when_opened = self._model.document.keys
        with QSignalBlocker(self._code):
            self._code.setPlainText(self._document_text_when_opened)
        self._editor_text_when_opened = self._code.text()
        self._code.lock(self._model.read_only)

        self._selected_index = 0
        self._statistics = {}
        self._undo_button.setEnabled(False)
        self._redo_button.setEnabled(False)
        self._check()

    def _pass_edit_to_model(self) -> None:
        text = self._code.text()
        if text == self._editor_text_when_opened:
            text = self._document_text_when_opened
        if text != self._model.document.keys:
            self._model.change(keys=text)
            self._check_timer.start()

    def _duplicate_selected(self) -> None:
        self.add_key(self._keys[self._selected_index])

    def _remove_selected(self) -> None:
        self._replace_selected(None)

    def _replace_selected(self, key: Key | None) -> None:
        self._write_key(self._selected_index, key)

    def _write_key(self, index: int, key: Key | None) -> None:
        """Write a key into the JSON at this index, or remove the one there if `key` is None."""
        # The form is filled again even if the edit is refused, to take back what the user did.
        self._shown_in_form = None
        if self._model.may_edit():
            self._selected_index = index
            text = self._code.text()
            if key and not text.strip():
                rewrite(self._code.document(), dump_keys([key]))
            else:
                rewrite(self._code.document(), with_key(text, index, key))
        self._check()

    def _mend(self, problem: Diagnostic) -> None:
        """Replace a misspelt name with the nearest valid one."""
        text = self._code.text()
        start, end = problem.span
        if self._model.may_edit():
            rewrite(self._code.document(), f'{text[:start]}"{problem.nearest}"{text[end:]}')

    # Showing the keys

    def _check(self) -> None:
        """Parse the JSON, and show its keys or its problems."""
        self._check_timer.stop()
        text = self._code.text()
        problems = []
        try:
            self._keys = parse_keys(text)
        except RuleError as error:
            self._keys = ()
            problems = error.problems
        self._code.underline(problems)
        self._problems.show_problems(problems)

        is_blank = not text.strip()
        if is_blank:
            advice = "Only records that share a key are compared. Add at least one."
            self._notice.say(advice, "warning")
        elif problems:
            self._notice.say(f"Mend the keys in their JSON first. {problems[0]}", "error")
        else:
            self._notice.say("")

        has_room = 0 < len(self._keys) < MOST_KEYS
        self._add_button.setEnabled(is_blank or has_room)
        self._duplicate_button.setEnabled(has_room)
        self._remove_button.setEnabled(len(self._keys) > 1)
        self._form.setVisible(bool(self._keys))
        self._list_keys()

    def _list_keys(self) -> None:
        """Fill the list afresh, keeping its scroll position and its selection."""
        scroll_bar = self._table.verticalScrollBar()
        scroll_position = scroll_bar.value()
        rows = [(key.description, *self._figures(key)) for key in self._keys]
        self._table_model.set_rows(("Key", *_FIGURE_HEADERS), rows)
        stretch_columns(self._table, 0)

        # The scroll bar has no range until the new rows are laid out.
        self._table.doItemsLayout()
        scroll_bar.setValue(scroll_position)
        last_index = max(len(self._keys) - 1, 0)
        self._table.selectRow(min(self._selected_index, last_index))

    def _figures(self, key: Key) -> list[str]:
        """Return a key's text for each of `_FIGURE_HEADERS`, which is blank until it is known."""
        statistics = self._statistics.get(key)
        if not statistics:
            return [""] * len(_FIGURE_HEADERS)
        return [
            f"{statistics.pairs:,}",
            f"{statistics.including_skipped.maximum:,}",
            f"{statistics.oversized_blocks:,}",
            f"{statistics.without_key:,}",
            f"{statistics.matches_only_here:,}" if self._pairs_are_compared else "",
        ]

    def _follow_selection(self) -> None:
        selected = self._table.selectionModel().selectedRows()
        if selected:
            self._selected_index = selected[0].row()
            self._show_selected_key()

    def _show_selected_key(self) -> None:
        if self._selected_index >= len(self._keys):
            return
        key = self._keys[self._selected_index]
        # Filling the form needlessly would lose what the user is typing in it.
        if (key, self._supplied) != self._shown_in_form:
            self._shown_in_form = (key, self._supplied)
            self._form.show_key(key, self._supplied)
        self._blocks.show_statistics(self._statistics.get(key))
        self._steps.show_key(key)
