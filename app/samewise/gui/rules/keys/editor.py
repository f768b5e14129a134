"""The key editor: a list with each key's cost, a form, and JSON, over one text with one undo stack."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt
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
from samewise.rules.language.diagnostics import Problem, RuleError
from samewise.rules.language.limits import MOST_KEYS
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

_PAUSE_MS = 40
_HEADERS = ("Key", "Pairs", "Largest block", "Over limit", "Without it", "Only its matches")


class KeysEditor(QWidget):
    """The list and the form. `json_view` is for its owner to place."""

    def __init__(self, bench: RulesEditorModel) -> None:
        super().__init__()
        self._bench = bench
        self._keys: tuple[Key, ...] = ()
        self._chosen, self._as_opened, self._keys_as_given = 0, "", ""
        self._supplied: Supplied = {}
        self._statistics: dict[Key, KeyStatistics] = {}
        self._compared = False
        self._in_form: tuple[Key, Supplied] | None = None
        self._code = CodeEditor("Key JSON", lambda line, _: (highlight_json_line(line), False))
        self._code.textChanged.connect(self._notice_change)
        self._code.edit_refused.connect(bench.copy_requested)
        self._problems = ProblemList()
        self._problems.chosen.connect(lambda problem: self._code.select(problem.span))
        self._problems.mend_requested.connect(self._mend)
        self.json_view = boxed(column(self._code, self._problems, gap=6))
        self._pause = delayed(self, _PAUSE_MS, self._check)
        self._notice, self._model = Notice(), LazyModel()
        self._table = TableView("Keys", self._model)
        self._table.selectionModel().selectionChanged.connect(self._follow_selection)
        self._form, self._blocks, self._steps = KeyForm(), BlocksView(bench), StepsView(bench)
        self._form.changed.connect(lambda key: self._put(self._chosen, key))
        self.gaps = GapsView()
        self.gaps.key_wanted.connect(self.add_key)
        self._add = button(
            "Add a key",
            lambda: self.add_key(Key("Key", (KeyPart(Element.SURNAME),))),
            "link",
            "add",
        )
        self._duplicate = button(
            "Duplicate", lambda: self.add_key(self._keys[self._chosen]), "link", "copy"
        )
        self._remove = button("Remove", lambda: self._put(self._chosen, None), "link", "delete")
        self._undo, self._redo = (
            button("Undo", self._code.undo, "link", "undo"),
            button("Redo", self._code.redo, "link", "redo"),
        )
        self._code.undoAvailable.connect(self._undo.setEnabled)
        self._code.redoAvailable.connect(self._redo.setEnabled)
        self._details = QTabWidget()
        self._details.addTab(scrolling(column(self._form)), "Parts")
        self._details.addTab(self._blocks, "Blocks")
        self._details.addTab(self._steps, "A record's keys")
        self._details.addTab(self.gaps, "What may be missed")
        tools = row(self._add, self._duplicate, self._remove, None, self._undo, self._redo, gap=2)
        listing = boxed(column(self._table, tools, gap=2))
        layout = column(
            self._notice,
            halves(Qt.Orientation.Vertical, "keys", listing, self._details, 0.47),
            gap=6,
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        bench.opened.connect(self._load)

    def set_groups(self, supplied: Supplied) -> None:
        self._supplied = supplied
        self._show_chosen()

    def show_statistics(self, statistics: tuple[KeyStatistics, ...], *, compared: bool) -> None:
        """Until the pairs are `compared`, it is not known what only one key finds."""
        self._statistics, self._compared = {one.key: one for one in statistics}, compared
        self._show_keys()

    def add_key(self, key: Key) -> None:
        name = unused_name(key.description, (one.description for one in self._keys), " ")
        self._put(len(self._keys), replace(key, description=name))
        self._details.setCurrentIndex(0)

    def _load(self) -> None:
        self._code.blockSignals(True)
        self._code.setPlainText(self._bench.document.keys)
        self._code.blockSignals(False)
        self._as_opened, self._chosen, self._statistics = self._code.text(), 0, {}
        self._keys_as_given = self._bench.document.keys
        self._code.lock(self._bench.read_only)
        self._undo.setEnabled(False)
        self._redo.setEnabled(False)
        self._check()

    def _notice_change(self) -> None:
        text = self._code.text()
        if (
            keys := self._keys_as_given if text == self._as_opened else text
        ) != self._bench.document.keys:
            self._bench.change(keys=keys)
            self._pause.start()

    def _put(self, place: int, key: Key | None) -> None:
        self._in_form = None
        if self._bench.may_edit():
            text = self._code.text()
            self._chosen = place
            rewrite(
                self._code.document(),
                dump_keys([key]) if key and not text.strip() else with_key(text, place, key),
            )
        self._check()

    def _mend(self, problem: Problem) -> None:
        text, (start, end) = self._code.text(), problem.span
        if self._bench.may_edit():
            rewrite(self._code.document(), f'{text[:start]}"{problem.nearest}"{text[end:]}')

    def _check(self) -> None:
        self._pause.stop()
        text, problems = self._code.text(), []
        try:
            self._keys = parse_keys(text)
        except RuleError as error:
            self._keys, problems = (), error.problems
        self._code.underline(problems)
        self._problems.show_problems(problems)
        if not text.strip():
            self._notice.say(
                "Only records that share a key are compared. Add at least one.", "warning"
            )
        else:
            self._notice.say(
                f"Mend the keys in their JSON first. {problems[0]}" if problems else "", "error"
            )
        self._add.setEnabled(not text.strip() or 0 < len(self._keys) < MOST_KEYS)
        self._duplicate.setEnabled(0 < len(self._keys) < MOST_KEYS)
        self._remove.setEnabled(len(self._keys) > 1)
        self._form.setVisible(bool(self._keys))
        self._show_keys()

    def _show_keys(self) -> None:
        scrolled = self._table.verticalScrollBar().value()
        self._model.set_rows(
            _HEADERS, [(key.description, *self._figures(key)) for key in self._keys]
        )
        stretch_columns(self._table, 0)
        self._table.doItemsLayout()
        self._table.verticalScrollBar().setValue(scrolled)
        self._table.selectRow(max(min(self._chosen, len(self._keys) - 1), 0))

    def _figures(self, key: Key) -> list[str]:
        if not (found := self._statistics.get(key)):
            return [""] * (len(_HEADERS) - 1)
        counts = (
            found.pairs,
            found.including_skipped.maximum,
            found.oversized_blocks,
            found.without_key,
        )
        return [
            *(f"{count:,}" for count in counts),
            f"{found.matches_only_here:,}" if self._compared else "",
        ]

    def _follow_selection(self) -> None:
        if selected := self._table.selectionModel().selectedRows():
            self._chosen = selected[0].row()
            self._show_chosen()

    def _show_chosen(self) -> None:
        if self._chosen < len(self._keys):
            key = self._keys[self._chosen]
            if (key, self._supplied) != self._in_form:
                self._in_form = key, self._supplied
                self._form.show_key(key, self._supplied)
            self._blocks.show_statistics(self._statistics.get(key))
            self._steps.show_key(key)
