"""The line of controls that edits one filter of a test."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSpinBox, QWidget

from samewise.gui.rules.editor.commands import add_action, icon_button
from samewise.gui.rules.editor.fields import editable_combo_box
from samewise.gui.widgets.basic import Label, named, plain_tip, row
from samewise.rules.language.comparisons import (
    Contains,
    DelimitedField,
    Filter,
    LettersAndDigits,
    NoLeadingZeros,
    Replace,
    SubString,
)
from samewise.rules.language.limits import LARGEST_NUMBER
from samewise.rules.language.registry import FILTERS

_PATTERNS_BY_CAPTION = {
    "a space": " ",
    "a hyphen": "-",
    "a space or a hyphen": "[- ]",
    "a comma": ",",
    "a full stop": r"\.",
}
_CAPTIONS_BY_PATTERN = {pattern: caption for caption, pattern in _PATTERNS_BY_CAPTION.items()}
_CAPTIONS: dict[Filter, str] = {
    Contains(): "The shorter value, if the longer contains it",
    LettersAndDigits(): "Letters and digits only",
    NoLeadingZeros(): "Each number without its leading zeros",
}
_SPIN_BOX_PADDING = 44  # The width of the frame and the arrows.


class FilterEditor(QWidget):
    """This edits filters of the type that it was made with. `controls` is their tab order."""

    chosen = Signal(object)  # It gives the changed filter, or None to remove the filter.

    def __init__(self, text_filter: Filter) -> None:
        super().__init__()
        self.text_filter = text_filter

        self._delimiter = named(editable_combo_box(_PATTERNS_BY_CAPTION), "Split at")
        self._delimiter.setToolTip("Pick a delimiter, or type a regular expression.")
        self._delimiter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._delimiter.activated.connect(self._emit_if_changed)
        line_edit = self._delimiter.lineEdit()
        if line_edit:
            line_edit.editingFinished.connect(self._emit_if_changed)

        # This is where a substring starts, or which field is taken.
        self._position = _OneBasedSpinBox()
        self._set_up_spin_box(self._position, "Start", widest_text="-888")
        self._position.setToolTip("1 is the first, and -1 is the last.")

        self._length = QSpinBox()
        self._set_up_spin_box(self._length, "Length", widest_text="-88 (all but these)")
        self._length.setToolTip("0 takes the rest. A negative number drops that many from the end.")

        self._pattern = self._line_edit("Pattern", "A regular expression")
        self._replacement = self._line_edit("Replacement", "Nothing")

        remove = add_action(self, "Remove filter", self._request_removal, icon_name="close")
        widgets = [*self._widgets_for(text_filter), icon_button(remove)]
        self.controls = [widget for widget in widgets if widget and not isinstance(widget, Label)]
        self.setLayout(row(*widgets, gap=6))
        self.setToolTip(plain_tip(FILTERS[type(text_filter).__name__].help))
        self.show_filter(text_filter)

    def show_filter(self, text_filter: Filter) -> None:
        """Show the values of a filter, without emitting `chosen`."""
        self.text_filter = text_filter
        with QSignalBlocker(self._position), QSignalBlocker(self._length):
            match text_filter:
                case SubString(offset, count):
                    self._position.setValue(offset)
                    self._length.setValue(count)
                    self._length.setSuffix(_length_suffix(count))
                case DelimitedField(pattern, index):
                    self._delimiter.setEditText(_CAPTIONS_BY_PATTERN.get(pattern, pattern))
                    self._position.setValue(index)
                case Replace(pattern, replacement):
                    self._pattern.setText(pattern)
                    self._replacement.setText(replacement)

    def _line_edit(self, name: str, hint: str) -> QLineEdit:
        field = named(QLineEdit(), name)
        field.setPlaceholderText(hint)
        field.editingFinished.connect(self._emit_if_changed)
        return field

    def _set_up_spin_box(self, box: QSpinBox, name: str, widest_text: str) -> None:
        box.setAccessibleName(name)
        box.setRange(-LARGEST_NUMBER, LARGEST_NUMBER)
        box.setKeyboardTracking(False)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance(widest_text) + _SPIN_BOX_PADDING)
        box.valueChanged.connect(self._emit_if_changed)

    def _widgets_for(self, text_filter: Filter) -> list[QWidget | None]:
        """Return the labels and controls for this type of filter. None is a gap that stretches."""
        if isinstance(text_filter, SubString):
            start_label = Label("Start at character")
            return [start_label, self._position, Label("and take"), self._length, None]
        if isinstance(text_filter, DelimitedField):
            field_number = named(self._position, "Field")
            return [Label("Split at"), self._delimiter, Label("and take field"), field_number]
        if isinstance(text_filter, Replace):
            return [Label("Replace"), self._pattern, Label("with"), self._replacement]
        return [Label(_CAPTIONS[text_filter]), None]

    def _emit_if_changed(self) -> None:
        new_filter: Filter
        if isinstance(self.text_filter, SubString):
            new_filter = SubString(self._position.value(), self._length.value())
        elif isinstance(self.text_filter, Replace):
            new_filter = Replace(self._pattern.text(), self._replacement.text())
        else:
            typed = self._delimiter.currentText()
            pattern = _PATTERNS_BY_CAPTION.get(typed, typed)
            new_filter = DelimitedField(pattern, self._position.value())
        if new_filter != self.text_filter:
            self.chosen.emit(new_filter)

    def _request_removal(self) -> None:
        self.chosen.emit(None)


class _OneBasedSpinBox(QSpinBox):
    """This shows 1 for the first, though its value counts from 0 as the rule language does.

    A negative number counts from the end, and is shown as it is.
    """

    def textFromValue(self, value: int) -> str:
        return super().textFromValue(value + 1 if value >= 0 else value)

    def valueFromText(self, text: str) -> int:
        number = super().valueFromText(text)
        return number - 1 if number > 0 else number


def _length_suffix(count: int) -> str:
    if count == 0:
        return " (the rest)"
    if count < 0:
        return " (all but these)"
    return ""
