"""The base classes of the forms that edit the selected row of the rule tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from samewise.gui.rules.editor.asking import EditDialog
from samewise.gui.rules.editor.document import RuleDocument
from samewise.gui.rules.editor.fields import DropDown, MultiSelectDropDown, Option
from samewise.gui.widgets.basic import Label
from samewise.rules.editing import operations
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.syntax import Term

# Each side of a form takes two columns of the grid: one for captions and one for fields.
LEFT = 0
RIGHT = 2
COLUMN_COUNT = 4

_RIGHT_CAPTION_INDENT = 8
# The value of the option that asks the user to type a group's name.
_ANOTHER_GROUP = object()


class Form(QWidget):
    """A form has lines of labelled fields, on a left and a right side. It shows one row at a time.

    A form never changes the document. It asks for each edit, and is then shown the row again.
    """

    edit_requested = Signal(object)  # It gives a function from the old text to the new text.
    row: OutlineRow

    def __init__(self, document: RuleDocument) -> None:
        super().__init__()
        self.document = document
        self._captions: dict[QWidget, Label] = {}
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(6)
        self.grid.setColumnStretch(LEFT + 1, 1)
        self.grid.setColumnStretch(RIGHT + 1, 1)

    def show_row(self, row: OutlineRow) -> None:
        """Show a row's values in the fields. Each kind of form extends this."""
        self.row = row

    def add_field(self, field: QWidget, line: int, side: int) -> None:
        """Add a field to one side of a line. Its accessible name is its caption."""
        self._add_caption(field, field.accessibleName(), line, side)
        self.grid.addWidget(field, line, side + 1)

    def add_wide_field(self, field: QWidget, line: int, caption: str) -> None:
        """Add a field that takes up a whole line."""
        self._add_caption(field, caption, line, LEFT)
        self.grid.addWidget(field, line, LEFT + 1, 1, COLUMN_COUNT - 1)

    def add_drop_down(
        self, name: str, line: int, side: int, on_chosen: Callable[[Any], object]
    ) -> DropDown:
        """Add a drop-down list that passes each chosen value to `on_chosen`, and return it."""
        drop_down = DropDown(name)
        drop_down.chosen.connect(on_chosen)
        self.add_field(drop_down, line, side)
        return drop_down

    def set_field_visible(self, field: QWidget, visible: bool) -> None:
        """Show or hide a field together with its caption."""
        field.setVisible(visible)
        self._captions[field].setVisible(visible)

    def request_edit(self, operation: Callable[..., str], *arguments: object) -> None:
        """Ask for an edit operation, to be called with the text, these arguments and the folder."""
        self.edit_requested.emit(
            lambda text: operation(text, *arguments, folder=self.document.folder)
        )

    def valid_groups(self) -> Sequence[str]:
        """Return the groups of the data that the row can name. "" is the default group."""
        return ["", *self.document.groups]

    def group_options(self, written_groups: Iterable[str]) -> list[Option]:
        """Return an option for each valid group and each written one, whose spelling wins."""
        spellings = {
            group.casefold(): group
            for group in (*self.valid_groups(), *written_groups)
            if group != ALL_GROUPS
        }
        options: list[Option] = [
            (group, group or "The default group") for group in spellings.values()
        ]
        # A name can be typed only while there is no data to say which groups exist.
        if self.document.supplied is None:
            options.append((_ANOTHER_GROUP, "Another group…"))
        return options

    def use_group_option(self, value: object, use_group: Callable[[Any], object]) -> None:
        """Pass the chosen group to `use_group`. For "Another group…", ask for its name first."""
        if value is not _ANOTHER_GROUP:
            use_group(value)
            return
        name_field = QLineEdit()

        def submit() -> None:
            name = name_field.text().strip()
            if not name:
                raise EditError("Type the name of the group.")
            use_group(name)

        self.show_row(self.row)  # The list shows its old value, in case the dialog is cancelled.
        advice = "A group is a name given to columns on the Data page, such as Billing or Home."
        EditDialog(self, "Use group", advice, {"Group name": name_field}, submit).open()

    def _add_caption(self, field: QWidget, caption: str, line: int, side: int) -> None:
        label = Label(caption, "muted")
        label.setIndent(_RIGHT_CAPTION_INDENT if side == RIGHT else 0)
        self._captions[field] = label
        self.grid.addWidget(label, line, side)


class ExpressionForm(Form):
    """Any expression can name groups, so its form has a field for them.

    A subclass calls `add_groups_field` to say where that field goes.
    """

    def add_groups_field(self, line: int, side: int) -> None:
        """Add the list in which groups are ticked."""
        self._groups = MultiSelectDropDown("Groups")
        self._groups.chosen.connect(self._on_group_chosen)
        self.add_field(self._groups, line, side)

    def show_row(self, row: OutlineRow) -> None:
        """Show the groups that the expression names."""
        super().show_row(row)
        written_groups = self._written_groups()
        options = [
            (None, "None named"),
            (ALL_GROUPS, "Every group"),
            *self.group_options(written_groups),
        ]
        tooltips = [
            "Use the groups of the part above, or else the default group.",
            "Any pairing of groups may match.",
        ]
        ticked: Sequence[object] = written_groups or [None]
        summary = ", ".join(caption for value, caption in options if value in ticked)
        self._groups.show_ticked_options(options, ticked, summary, tooltips)

    def _written_groups(self) -> tuple[str, ...]:
        node = self.row.inner_node
        return node.groups if isinstance(node, Term) else ()

    def _on_group_chosen(self, value: object) -> None:
        self.use_group_option(value, self._toggle_group)

    def _toggle_group(self, group: str | None) -> None:
        """Tick or untick a group. None unticks them all, and "*" stands alone."""
        written_groups = self._written_groups()
        if group is None:
            groups = []
        elif group in written_groups:
            groups = [other for other in written_groups if other != group]
        elif group == ALL_GROUPS:
            groups = [ALL_GROUPS]
        else:
            groups = [other for other in written_groups if other != ALL_GROUPS]
            groups.append(group)
        self.request_edit(operations.set_groups, self.row.inner_path, groups)
