"""The panel under the tree, which shows the form of the selected row."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from samewise.gui.editor_comparison import ComparisonForm
from samewise.gui.editor_document import RuleDocument
from samewise.gui.editor_forms import AliasForm, CountryForm, Form, JunctionForm, NeverForm, ReferenceForm, RuleForm
from samewise.gui.widgets import Label, boxed, button, column, row, with_role
from samewise.rules.outline import Row
from samewise.rules.syntax import (
    Alias,
    DefaultCountry,
    ElementTest,
    Faulty,
    Include,
    Junction,
    Never,
    Reference,
    Rule,
    Unreadable,
)

_FORMS: dict[type, type[Form]] = {
    ElementTest: ComparisonForm,
    Reference: ReferenceForm,
    Junction: JunctionForm,
    Rule: RuleForm,
    Never: NeverForm,
    Alias: AliasForm,
    DefaultCountry: CountryForm,
}
_TALLEST = 240


class Inspector(QFrame):
    """`wanted` gives an edit, from text to text."""

    wanted = Signal(object)
    text_requested = Signal()
    flattening_requested = Signal()

    def __init__(self, rules: RuleDocument) -> None:
        super().__init__()
        self._rules = rules
        self._forms: dict[type, Form] = {}
        self._note = Label("", "muted", wrap=True)
        self._flatten = button("Make editable", self.flattening_requested.emit, icon_name="unlock")
        self._flatten.setToolTip("Copies the rules of every included file into this ruleset")
        self._mend = button("Mend in the text", self.text_requested.emit, icon_name="edit")
        line = row(self._note, self._flatten, self._mend)
        line.setStretch(0, 1)
        self._note_line = boxed(line)
        self._body = column(self._note_line, gap=6)
        self.setLayout(column(_Fitted(boxed(self._body))))
        self.setContentsMargins(10, 8, 10, 8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        with_role(self, "card")

    def show_rows(self, current: Row | None, count: int) -> None:
        current = current if count == 1 else None
        node = None if current is None else current.node if current.is_statement else current.subject
        included = bool(current and current.file.name)
        if type(node) in _FORMS and type(node) not in self._forms:
            self._add_form(type(node))
        for kind, form in self._forms.items():
            if current and isinstance(node, kind):
                form.show_row(current)
            form.setVisible(isinstance(node, kind) and not included)
        self._note.setText(note := self._note_for(current, count))
        self._note_line.setVisible(bool(note))
        self._flatten.setVisible(included or isinstance(node, Include))
        self._mend.setVisible(isinstance(node, Faulty | Unreadable) and not included)

    def _add_form(self, kind: type) -> None:
        """Only when it is first needed, since making them all would slow the opening of the page."""
        self._forms[kind] = form = _FORMS[kind](self._rules)
        form.wanted.connect(self.wanted)
        self._body.addWidget(form)

    def _note_for(self, current: Row | None, count: int) -> str:
        if current is None:
            return f"{count} rows are selected." if count > 1 else "Select a row to change it, or add to it."
        if current.file.name:
            return f"This is part of the included file {current.file.name}, so it is read-only."
        if isinstance(current.node, Include):
            return "The rules of an included file count as this ruleset's own, but are read-only here."
        if isinstance(current.subject, Faulty | Unreadable):
            return next((problem.message for problem in current.among(self._rules.errors)), "This cannot be read.")
        return "" if current.is_statement or type(current.subject) in _FORMS else "This reverses the row below it."


class _Fitted(QScrollArea):
    """As tall as what it holds, up to a point."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self) -> QSize:
        content = self.widget()
        height = content.heightForWidth(self.width()) if content.hasHeightForWidth() else content.sizeHint().height()
        return QSize(300, min(height, _TALLEST))

    def minimumSizeHint(self) -> QSize:
        return QSize(300, min(self.sizeHint().height(), _TALLEST // 2))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().eventFilter(watched, event)
