"""The visual editor: the tree, its commands and the form of the selected row."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from samewise.gui.editor_adding import Adding
from samewise.gui.editor_commands import command, menu_of, menu_tool, tool
from samewise.gui.editor_document import RuleDocument
from samewise.gui.editor_inspector import Inspector
from samewise.gui.editor_tree import RuleTree
from samewise.gui.widgets import EmptyState, button, column, row
from samewise.rules import arranging, editing
from samewise.rules.arranging import Edited, Place
from samewise.rules.outline import Row
from samewise.rules.splicing import EditError
from samewise.rules.syntax import Address, Expression, Junction, Negation, Never, Operator, Reference, Rule, children
from samewise.rules.writing import element_of, expression_text


class VisualEditor(QWidget):
    """`refused` says why an edit was not made. `text_requested` gives a file's name and a span to show in it."""

    refused = Signal(str)
    text_requested = Signal(str, object)

    def __init__(self, rules: RuleDocument) -> None:
        super().__init__()
        self._rules, self._behind = rules, True
        self.tree, self._inspector = RuleTree(rules), Inspector(rules)
        self._adding = Adding(self, rules, self.tree, self._make, self._attempt)
        advice = "A match level says when two records are the same. Start with one, then add tests to it."
        start = button("Add a match level", self._adding.level.trigger, "primary")
        self._empty = EmptyState("rules", "No rules yet", advice, start)
        keys = QKeySequence.StandardKey
        self._all_of = self._command("All of", partial(self._group, Operator.ALL), "Ctrl+G")
        self._any_of = self._command("Any of", partial(self._group, Operator.ANY), "Ctrl+Shift+G")
        self._not = self._command("Not", self._switch_not, "!")
        self._not.setCheckable(True)
        self._ungroup = self._command("Ungroup", self._take_apart, "Ctrl+Shift+U")
        self._up = self._command("Move up", partial(self._shift, -1), "Alt+Up", "up")
        self._down = self._command("Move down", partial(self._shift, 1), "Alt+Down", "down")
        self._remove = self._command("Remove", self._remove_rows, keys.Delete, "delete")
        self._cut = self._command("Cut", self._cut_part, keys.Cut)
        self._copy = self._command("Copy", self._copy_part, keys.Copy)
        self._paste = self._command("Paste", self._paste_part, keys.Paste)
        self._follow = self._command("Go to definition", self._go_to_definition, "F12")
        self._in_text = self._command("Show in the text", self._show_text, "Ctrl+E")
        grouping = (self._all_of, self._any_of, self._not, self._ungroup)
        more = (self._cut, self._copy, self._paste, None, self._follow, self._in_text)
        self._menu = menu_of(self, self._adding.button.menu().menuAction(), None, *grouping, None, self._remove, *more)
        moves = (tool(action, captioned=False) for action in (self._up, self._down))
        tools = row(
            self._adding.button,
            *map(tool, grouping),
            None,
            *moves,
            tool(self._remove),
            menu_tool("More", "", *more),
            gap=2,
        )
        layout = column(tools, self._empty, self.tree, self._inspector, gap=4)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.tree.itemSelectionChanged.connect(self._show_selection)
        self.tree.dropped.connect(self._drop)
        self.tree.reordered.connect(lambda *move: self._attempt(partial(self._reorder, *move)))
        self._inspector.wanted.connect(self._change)
        self._inspector.text_requested.connect(self._show_text)
        self._inspector.flattening_requested.connect(self._flatten)
        rules.analysed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._behind:
            self._refresh()

    def _command(
        self, text: str, step: Callable[[], object], keys: str | QKeySequence.StandardKey, icon_name: str = ""
    ) -> QAction:
        return command(self.tree, text, lambda: self._attempt(step), keys, icon_name)

    def _attempt(self, step: Callable[[], object]) -> None:
        self._rules.catch_up()
        try:
            step()
        except EditError as error:
            if self._rules.may_edit():
                self.refused.emit(str(error))
        self._show_selection()

    def _make(self, edit: Callable[[str], Edited]) -> None:
        """And selects what the edit made."""
        if self._rules.may_edit():
            text, path = edit(self._rules.text)
            self._rules.change(lambda _: text)
            self.tree.select(Address("", path))
            self.tree.setFocus()

    def _change(self, edit: Callable[[str], str]) -> None:
        self._attempt(lambda: self._rules.change(edit))

    def _refresh(self) -> None:
        """Not while it is hidden, so that typing in the text does not wait for the tree."""
        self._behind = not self.isVisible()
        if self._behind:
            return
        self.tree.refresh()
        is_empty = not self.tree.topLevelItemCount()
        self.tree.setVisible(not is_empty)
        self._inspector.setVisible(not is_empty)
        self._empty.setVisible(is_empty)
        self._show_selection()

    def _show_selection(self) -> None:
        rows = self.tree.rows
        self._inspector.show_rows(self.tree.row, len(rows))
        one = rows[0] if len(rows) == 1 else None
        self._adding.enable(one)
        in_rules = bool(rows) and all(isinstance(each.statement, Rule | Never) for each in rows)
        siblings = children(one.file.tree.at(one.path[:-1])) if one and not one.is_statement else ()
        places = self.tree.peers() if one and one.is_statement else range(len(siblings))
        for enabled, *actions in (
            (in_rules, self._all_of, self._any_of),
            (one and in_rules, self._not, self._paste, self._copy),
            (siblings, self._cut),
            (one and isinstance(one.node, Junction), self._ungroup),
            (one and places and one.path[-1] > places[0], self._up),
            (one and places and one.path[-1] < places[-1], self._down),
            (rows, self._remove),
            (one and isinstance(one.subject, Reference) and one.below(), self._follow),
            (one, self._in_text),
        ):
            for action in actions:
                action.setEnabled(bool(enabled))
        self._not.setChecked(bool(one and in_rules and isinstance(_expression(one), Negation)))

    def _show_menu(self, point: QPoint) -> None:
        self._menu.popup(self.tree.viewport().mapToGlobal(point))

    def _group(self, operator: Operator) -> None:
        rows = self.tree.own_rows()
        partner = self._adding.new_test(element_of(rows[0].statement))
        self._make(lambda text: arranging.grouped(text, rows, operator, partner, self._rules.folder))

    def _switch_not(self) -> None:
        self._make(lambda text: arranging.with_not_switched(text, self.tree.own_rows()[0], self._rules.folder))

    def _take_apart(self) -> None:
        path = self.tree.own_rows()[0].path
        self._make(lambda text: arranging.ungrouped(text, path, self._rules.folder))

    def _shift(self, step: int) -> None:
        path = (moving := self.tree.own_rows()[0]).path
        if moving.is_statement:
            self._reorder(moving, moving.peers().index(path[0]) + step)
            return
        place = Place(path[:-1], path[-1] + (2 if step > 0 else -1))
        self._make(lambda text: arranging.with_move(text, path, place, self._rules.folder))

    def _reorder(self, moving: Row, position: int) -> None:
        self._make(lambda text: arranging.with_statement_moved(text, moving, position, self._rules.folder))

    def _drop(self, dragged: Row, place: Place) -> None:
        self._attempt(
            lambda: self._make(lambda text: arranging.with_move(text, dragged.path, place, self._rules.folder))
        )

    def _remove_rows(self) -> None:
        paths = [each.path for each in self.tree.own_rows()]
        if self._rules.change(lambda text: editing.remove_nodes(text, paths, folder=self._rules.folder)):
            self.tree.setCurrentItem(self.tree.currentItem())

    def _copy_part(self) -> None:
        QGuiApplication.clipboard().setText(expression_text(_expression(self.tree.rows[0])))

    def _cut_part(self) -> None:
        self._copy_part()
        self._remove_rows()

    def _paste_part(self) -> None:
        place = arranging.place_at(self.tree.own_rows()[0])
        part = arranging.read_part(QGuiApplication.clipboard().text())
        self._make(lambda text: arranging.with_part(text, place, part, self._rules.folder))

    def _go_to_definition(self) -> None:
        self.tree.select(self.tree.rows[0].below()[-1].address, in_place=False)

    def _show_text(self) -> None:
        if current := self.tree.row:
            self.text_requested.emit(current.file.name, current.node.span)

    def _flatten(self) -> None:
        def flat(_: str) -> str:
            if not (files := self._rules.analysis.files).complete:
                raise EditError("An included file cannot be read. Mend or remove its @include first.")
            return files.flat_text()

        self._change(flat)


def _expression(of: Row) -> Expression:
    """For a rule, the whole of its expression."""
    node = of.node
    assert isinstance(node, Rule | Never | Expression)
    return node.body if isinstance(node, Rule | Never) else node
