"""The controller carries out the visual editor's commands on the rows that are selected."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from samewise.gui.rules.editor.document import Edit, RuleDocument
from samewise.gui.rules.editor.tree import RuleTree
from samewise.rules.editing import arranging, operations, switching
from samewise.rules.editing.arranging import EditResult, InsertionPoint
from samewise.rules.editing.choices import starting_test
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.printer import expression_text, implied_element
from samewise.rules.language.syntax import Address, ElementTest, Operator
from samewise.standardise.vocabulary import Element


class TreeController(QObject):
    """This turns the selection in the tree into edits of the document.

    A command may raise EditError, so it is called through `run`, which reports that.
    """

    refused = Signal(str)  # It says why a command was not carried out.
    command_finished = Signal()

    def __init__(self, parent: QObject, document: RuleDocument, tree: RuleTree) -> None:
        super().__init__(parent)
        self.document = document
        self.tree = tree
        tree.part_dropped.connect(self._on_part_dropped)
        tree.statement_dropped.connect(self._on_statement_dropped)

    def run(self, command: Callable[[], object]) -> None:
        """Bring the tree up to date with any typing, then run a command and report a refusal."""
        self.document.check_if_pending()
        try:
            command()
        except EditError as error:
            # For a read-only document, the offer of a copy takes the place of the message.
            if self.document.request_edit():
                self.refused.emit(str(error))
        self.command_finished.emit()

    def run_edit(self, edit: Edit) -> None:
        """Run an edit as a command of its own, and leave the selection as it is."""
        self.run(lambda: self.document.apply(edit))

    def apply_and_select(self, operation: Callable[..., EditResult], *arguments: object) -> None:
        """Call an operation with the text, the arguments and the folder. Select what it made."""
        if not self.document.request_edit():
            return
        result = operation(self.document.text, *arguments, self.document.folder)
        self.document.apply(lambda _old_text: result.text)
        self.tree.select(Address("", result.path))
        self.tree.setFocus()

    def new_test(self, element: Element | None = None) -> ElementTest:
        """Return a test of the element. By default that is Surname, if the data has it."""
        if element is None:
            supplied = self.document.supplied
            if supplied and Element.SURNAME not in supplied:
                element = next(iter(supplied))
            else:
                element = Element.SURNAME
        return starting_test(element)

    def group(self, operator: Operator) -> None:
        """Put the selected rows in an all-of or any-of. A single row is joined by a new test."""
        rows = self.tree.editable_rows()
        partner = self.new_test(implied_element(rows[0].statement))
        self.apply_and_select(arranging.group_rows, rows, operator, partner)

    def ungroup(self) -> None:
        """Dissolve the selected all-of or any-of."""
        self.apply_and_select(arranging.ungroup, self._editable_row().path)

    def toggle_negation(self) -> None:
        """Negate the selected row, or take its negation away."""
        self.apply_and_select(arranging.toggle_negation, self._editable_row())

    def move_up(self) -> None:
        """Move the selected row above the one before it."""
        self._move_by(-1)

    def move_down(self) -> None:
        """Move the selected row below the one after it."""
        self._move_by(1)

    def remove(self) -> None:
        """Remove the selected rows, and select the row that then has the focus."""
        paths = [row.path for row in self.tree.editable_rows()]
        folder = self.document.folder
        if self.document.apply(lambda text: operations.remove_nodes(text, paths, folder=folder)):
            self.tree.setCurrentItem(self.tree.currentItem())

    def switch_off(self) -> None:
        """Turn the selected row into a comment, from which it can be switched on again."""
        path = self._editable_row().path
        folder = self.document.folder
        self.document.apply(lambda text: switching.switch_off(text, path, folder=folder))

    def switch_on(self, item: switching.SwitchedOff) -> None:
        """Bring back something that was switched off."""
        folder = self.document.folder
        self.document.apply(lambda text: switching.switch_on(text, item, folder=folder))

    def copy(self) -> None:
        """Put the text of the selected row's expression on the clipboard."""
        row = self.tree.selected_rows[0]
        QGuiApplication.clipboard().setText(expression_text(row.expression))

    def cut(self) -> None:
        """Copy the selected row, then remove it."""
        self.copy()
        self.remove()

    def paste(self) -> None:
        """Add the expression on the clipboard to the selected row, or after it."""
        point = arranging.insertion_point(self._editable_row())
        part = arranging.parse_pasted_part(QGuiApplication.clipboard().text())
        self.apply_and_select(arranging.add_part, point, part)

    def go_to_definition(self) -> None:
        """Select, under its heading, the loosest definition that the selected reference uses."""
        definitions = self.tree.selected_rows[0].child_rows()
        self.tree.select(definitions[-1].address, stay_near=False)

    def flatten(self) -> None:
        """Copy the rules of every included file into the text, where they can be edited."""
        files = self.document.analysis.files
        if not files.all_loaded:
            raise EditError("An included file cannot be read. Mend or remove its @include first.")
        self.document.apply(lambda _old_text: files.flat_text())

    def _editable_row(self) -> OutlineRow:
        return self.tree.editable_rows()[0]

    def _move_by(self, offset: int) -> None:
        row = self._editable_row()
        if row.is_statement:
            position = row.peer_indexes().index(row.statement_index) + offset
            self.apply_and_select(arranging.move_statement, row, position)
            return

        position = row.path[-1] + offset
        if offset > 0:
            position += 1  # An insertion point counts the moving row too, as it has not yet left.
        point = InsertionPoint(row.path[:-1], position)
        self.apply_and_select(arranging.move_part, row.path, point)

    def _on_part_dropped(self, row: OutlineRow, point: InsertionPoint) -> None:
        self.run(lambda: self.apply_and_select(arranging.move_part, row.path, point))

    def _on_statement_dropped(self, row: OutlineRow, position: int) -> None:
        self.run(lambda: self.apply_and_select(arranging.move_statement, row, position))
