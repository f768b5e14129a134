"""The visual editor shows a toolbar, the rule tree and the form of the selected row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from samewise.gui.rules.editor.adding import AddMenu
from samewise.gui.rules.editor.commands import (
    SEPARATOR,
    Shortcut,
    add_action,
    icon_button,
    make_menu,
    menu_button,
    tool_button,
)
from samewise.gui.rules.editor.controller import TreeController
from samewise.gui.rules.editor.document import RuleDocument
from samewise.gui.rules.editor.inspector import Inspector
from samewise.gui.rules.editor.switched_off import SwitchedOffNotice
from samewise.gui.rules.editor.tree import RuleTree
from samewise.gui.widgets.basic import EmptyState, button, column, row
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.language.syntax import Junction, Negation, Operator, Reference, children

_EMPTY_ADVICE = (
    "A match level says when two records are the same. Start with one, then add tests to it."
)


class VisualEditor(QWidget):
    """This lays out the widgets, and enables the actions that suit the selection."""

    refused = Signal(str)  # It says why an edit was not made.
    text_requested = Signal(str, object)  # It gives a file's name and a span to show in its text.

    def __init__(self, document: RuleDocument) -> None:
        super().__init__()
        self._needs_refresh = True
        self.tree = RuleTree(document)
        self._inspector = Inspector(document)
        self._controller = TreeController(self, document, self.tree)
        self._switched_off = SwitchedOffNotice(self._controller)
        self._add_menu = AddMenu(self, self._controller)
        start_button = button("Add a match level", self._add_menu.level_action.trigger, "primary")
        self._empty_state = EmptyState("rules", "No rules yet", _EMPTY_ADVICE, start_button)

        self._create_actions()
        self._build_layout()
        self._connect_signals()
        document.analysed.connect(self._refresh)

    def _create_actions(self) -> None:
        add = self._add_tree_action
        controller = self._controller
        keys = QKeySequence.StandardKey
        self._all_of = add("All of", partial(controller.group, Operator.ALL), "Ctrl+G")
        self._any_of = add("Any of", partial(controller.group, Operator.ANY), "Ctrl+Shift+G")
        self._negate = add("Not", controller.toggle_negation, "!")
        self._negate.setCheckable(True)
        self._ungroup = add("Ungroup", controller.ungroup, "Ctrl+Shift+U")
        self._move_up = add("Move up", controller.move_up, "Alt+Up", "up")
        self._move_down = add("Move down", controller.move_down, "Alt+Down", "down")
        self._remove = add("Remove", controller.remove, keys.Delete, "delete")
        self._switch_off = add("Switch off", controller.switch_off, "Ctrl+/")
        self._cut = add("Cut", controller.cut, keys.Cut)
        self._copy = add("Copy", controller.copy, keys.Copy)
        self._paste = add("Paste", controller.paste, keys.Paste)
        self._go_to_definition = add("Go to definition", controller.go_to_definition, "F12")
        self._show_in_text = add("Show in the text", self._request_text, "Ctrl+E")

    def _add_tree_action(
        self, text: str, command: Callable[[], object], shortcut: Shortcut, icon_name: str = ""
    ) -> QAction:
        """Add an action whose shortcut works in the tree, and so leaves the forms their keys."""
        run = partial(self._controller.run, command)
        return add_action(self.tree, text, run, shortcut, icon_name)

    def _build_layout(self) -> None:
        grouping_actions = [self._all_of, self._any_of, self._negate, self._ungroup]
        other_actions = [
            self._switch_off,
            SEPARATOR,
            self._cut,
            self._copy,
            self._paste,
            SEPARATOR,
            self._go_to_definition,
            self._show_in_text,
        ]
        self._context_menu = make_menu(
            self,
            self._add_menu.button.menu().menuAction(),
            SEPARATOR,
            *grouping_actions,
            SEPARATOR,
            self._remove,
            *other_actions,
        )
        toolbar = row(
            self._add_menu.button,
            *[tool_button(action) for action in grouping_actions],
            None,
            icon_button(self._move_up),
            icon_button(self._move_down),
            tool_button(self._remove),
            menu_button("More", *other_actions),
            gap=2,
        )
        layout = column(
            toolbar, self._switched_off, self._empty_state, self.tree, self._inspector, gap=4
        )
        layout.setStretchFactor(self._empty_state, 1)
        layout.setStretchFactor(self.tree, 1)
        self.setLayout(layout)

    def _connect_signals(self) -> None:
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_context_menu)
        self.tree.itemSelectionChanged.connect(self._show_selection)
        self._controller.refused.connect(self.refused)
        self._controller.command_finished.connect(self._show_selection)
        self._inspector.edit_requested.connect(self._controller.run_edit)
        self._inspector.text_requested.connect(self._request_text)
        self._inspector.flatten_requested.connect(self._flatten)

    def showEvent(self, event: QShowEvent) -> None:
        """Catch up with the edits that were made while the editor was hidden."""
        super().showEvent(event)
        if self._needs_refresh:
            self._refresh()

    def _refresh(self) -> None:
        # A hidden tree is not updated, so that typing in the text does not wait for it.
        self._needs_refresh = not self.isVisible()
        if self._needs_refresh:
            return
        self.tree.refresh()
        self._switched_off.refresh()
        is_empty = self.tree.topLevelItemCount() == 0
        self.tree.setVisible(not is_empty)
        self._inspector.setVisible(not is_empty)
        self._empty_state.setVisible(is_empty)
        self._show_selection()

    def _show_selection(self) -> None:
        """Show the form of the selected row, and enable the actions that suit the selection."""
        rows = self.tree.selected_rows
        self._inspector.show_selection(self.tree.current_row, len(rows))

        all_in_rules = bool(rows) and all(selected.is_in_rule for selected in rows)
        self._all_of.setEnabled(all_in_rules)
        self._any_of.setEnabled(all_in_rules)
        self._remove.setEnabled(bool(rows))

        only_row = rows[0] if len(rows) == 1 else None
        self._add_menu.update_actions(only_row)
        if only_row is None:
            self._disable_single_row_actions()
        else:
            self._enable_single_row_actions(only_row)

    def _disable_single_row_actions(self) -> None:
        for action in (
            self._negate,
            self._ungroup,
            self._switch_off,
            self._move_up,
            self._move_down,
            self._cut,
            self._copy,
            self._paste,
            self._go_to_definition,
            self._show_in_text,
        ):
            action.setEnabled(False)
        self._negate.setChecked(False)

    def _enable_single_row_actions(self, selected: OutlineRow) -> None:
        self._negate.setEnabled(selected.is_in_rule)
        self._negate.setChecked(selected.is_in_rule and isinstance(selected.expression, Negation))
        self._ungroup.setEnabled(isinstance(selected.node, Junction))

        index = selected.path[-1]
        peers = self._peer_indexes(selected)
        self._move_up.setEnabled(bool(peers) and index > peers[0])
        self._move_down.setEnabled(bool(peers) and index < peers[-1])

        self._cut.setEnabled(not selected.is_statement)
        self._copy.setEnabled(selected.is_in_rule)
        self._paste.setEnabled(selected.is_in_rule)

        is_reference = isinstance(selected.inner_node, Reference)
        self._go_to_definition.setEnabled(is_reference and bool(selected.child_rows()))
        self._show_in_text.setEnabled(True)
        self._switch_off.setEnabled(True)

    def _peer_indexes(self, selected: OutlineRow) -> Sequence[int]:
        """Return the indexes among which the selected row can move, its own included."""
        if selected.is_statement:
            return self.tree.selected_statement_peers()
        parent = selected.file.tree.parent(selected.path)
        return range(len(children(parent)))

    def _show_context_menu(self, point: QPoint) -> None:
        self._context_menu.popup(self.tree.viewport().mapToGlobal(point))

    def _request_text(self) -> None:
        current = self.tree.current_row
        if current:
            self.text_requested.emit(current.file.name, current.node.span)

    def _flatten(self) -> None:
        self._controller.run(self._controller.flatten)
