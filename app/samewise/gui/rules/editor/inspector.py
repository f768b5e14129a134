"""The inspector is the panel under the rule tree. It shows the form of the selected row."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from samewise.gui.rules.editor.comparison import ComparisonForm
from samewise.gui.rules.editor.document import RuleDocument
from samewise.gui.rules.editor.form_base import Form
from samewise.gui.rules.editor.forms import (
    AliasForm,
    CountryForm,
    JunctionForm,
    NeverForm,
    ReferenceForm,
    RuleForm,
)
from samewise.gui.widgets.basic import Label, boxed, button, column, row, with_role
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.language.syntax import (
    Alias,
    DefaultCountry,
    ElementTest,
    Include,
    InvalidExpression,
    InvalidStatement,
    Junction,
    Negation,
    Never,
    Reference,
    Rule,
    SyntaxNode,
)

_FORM_CLASSES: dict[type, type[Form]] = {
    ElementTest: ComparisonForm,
    Reference: ReferenceForm,
    Junction: JunctionForm,
    Rule: RuleForm,
    Never: NeverForm,
    Alias: AliasForm,
    DefaultCountry: CountryForm,
}
_PREFERRED_WIDTH = 300
_MAX_HEIGHT = 240


class Inspector(QFrame):
    """This shows the selected row's form or, where no form can help, a note that says why."""

    edit_requested = Signal(object)  # It gives a function from the old text to the new text.
    text_requested = Signal()  # The user wants to see the row in the text editor.
    flatten_requested = Signal()  # The user wants the included files copied into the text.

    def __init__(self, document: RuleDocument) -> None:
        super().__init__()
        self._document = document
        self._forms: dict[type, Form] = {}

        self._note = Label("", "muted", wrap=True)
        self._flatten_button = button(
            "Make editable", self.flatten_requested.emit, icon_name="unlock"
        )
        self._flatten_button.setToolTip("Copies the rules of every included file into this ruleset")
        self._text_button = button("Mend in the text", self.text_requested.emit, icon_name="edit")
        note_layout = row(self._note, self._flatten_button, self._text_button)
        note_layout.setStretchFactor(self._note, 1)
        self._note_box = boxed(note_layout)

        self._content_layout = column(self._note_box, gap=6)
        self.setLayout(column(_FittedScrollArea(boxed(self._content_layout))))
        self.setContentsMargins(10, 8, 10, 8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        with_role(self, "card")

    def show_selection(self, current: OutlineRow | None, selected_count: int) -> None:
        """Show the form of the current row if it is the only one selected, or else a note."""
        if current and selected_count == 1:
            self._show_row(current)
            return

        for form in self._forms.values():
            form.hide()
        if selected_count > 1:
            self._show_note(f"{selected_count} rows are selected.")
        else:
            self._show_note("Select a row to change it, or add to it.")

    def _show_row(self, selected: OutlineRow) -> None:
        node = selected.node if selected.is_statement else selected.inner_node
        current_form = self._form_for(node)
        for form in self._forms.values():
            if form is current_form:
                form.show_row(selected)
            form.setVisible(form is current_form and not selected.is_included)

        is_invalid = isinstance(node, InvalidExpression | InvalidStatement)
        self._show_note(
            self._note_for(selected),
            offer_flattening=selected.is_included or isinstance(node, Include),
            offer_text=is_invalid and not selected.is_included,
        )

    def _form_for(self, node: SyntaxNode) -> Form | None:
        """Return the form for a node, if any. Each is made on first use, so the page opens fast."""
        node_class = type(node)
        if node_class in _FORM_CLASSES and node_class not in self._forms:
            form = _FORM_CLASSES[node_class](self._document)
            form.edit_requested.connect(self.edit_requested)
            self._content_layout.addWidget(form)
            self._forms[node_class] = form
        return self._forms.get(node_class)

    def _note_for(self, selected: OutlineRow) -> str:
        """Return why a row has no form, or "" if it has one."""
        if selected.is_included:
            return f"This is part of the included file {selected.file.name}, so it is read-only."
        match selected.inner_node:
            case Include():
                return (
                    "The rules of an included file count as this ruleset's own, "
                    "but are read-only here."
                )
            case InvalidExpression() | InvalidStatement():
                errors = selected.own_diagnostics(self._document.errors)
                return errors[0].message if errors else "This cannot be read."
            case Negation():
                return "This reverses the row below it."
        return ""

    def _show_note(
        self, note: str, *, offer_flattening: bool = False, offer_text: bool = False
    ) -> None:
        self._note.setText(note)
        self._note_box.setVisible(bool(note))
        self._flatten_button.setVisible(offer_flattening)
        self._text_button.setVisible(offer_text)


class _FittedScrollArea(QScrollArea):
    """This area is as tall as its content, up to a limit, and scrolls beyond that."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self) -> QSize:
        content = self.widget()
        if content.hasHeightForWidth():
            height = content.heightForWidth(self.width())
        else:
            height = content.sizeHint().height()
        return QSize(_PREFERRED_WIDTH, min(height, _MAX_HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return QSize(_PREFERRED_WIDTH, min(self.sizeHint().height(), _MAX_HEIGHT // 2))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A scroll area filters the events of its content, so it learns here of a new height.
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().eventFilter(watched, event)
