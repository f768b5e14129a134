"""The controls of the visual editor's forms. Each sends `chosen` only for what the user did."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from samewise.gui.editor_commands import command, tool
from samewise.gui.icons import icon
from samewise.gui.narrow_choice import NarrowChoice
from samewise.gui.widgets import Label, named, plain_tip, row
from samewise.rules.comparisons import DelimitedField, Filter, SubString
from samewise.rules.limits import LARGEST_NUMBER
from samewise.rules.registry import FILTERS

_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Home, Qt.Key.Key_End)
_DELIMITERS = {"a space": " ", "a hyphen": "-", "a space or a hyphen": "[- ]", "a comma": ",", "a full stop": r"\."}


def open_list(suggestions: Iterable[str]) -> QComboBox:
    """A field that takes any text, just as it is typed."""
    box = QComboBox()
    box.setEditable(True)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setCompleter(None)  # type: ignore[arg-type]
    box.addItems(list(suggestions))
    box.setCurrentIndex(-1)
    return box


class Pick(NarrowChoice):
    """A list whose every choice is an edit, so neither the wheel nor a key changes it while it is closed."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name, 6)
        self.summary: str | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.activated.connect(self._send)

    def offer(self, options: Iterable[tuple[object, str]], value: object = None, tips: Iterable[str] = ()) -> None:
        self.set_options(options)
        self.set_value(value)
        for place, tip in enumerate(tips):
            self.setItemData(place, plain_tip(tip), Qt.ItemDataRole.ToolTipRole)
        self.setToolTip(self.currentData(Qt.ItemDataRole.ToolTipRole) or "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVING_KEYS or event.text().isalnum():
            self.showPopup()
            self.view().keyboardSearch(event.text())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self.currentText() if self.summary is None else self.summary
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 44)  # type: ignore[attr-defined]
        option.currentIcon = QIcon()  # type: ignore[attr-defined]
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def _send(self) -> None:
        self.chosen.emit(self.value())


class Ticks(Pick):
    """A list of which several can be ticked. `chosen` gives the one to tick or untick."""

    def offer_ticked(
        self, options: Sequence[tuple[object, str]], ticked: Sequence[object], summary: str, tips: Iterable[str] = ()
    ) -> None:
        self.offer(options, next(iter(ticked), None), tips)
        blank = QPixmap(self.iconSize())
        blank.fill(Qt.GlobalColor.transparent)
        for place, (option, _) in enumerate(options):
            self.setItemIcon(place, icon("check", "accent") if option in ticked else QIcon(blank))
            spoken = self.itemText(place) + ", ticked" * (option in ticked)
            self.setItemData(place, spoken, Qt.ItemDataRole.AccessibleTextRole)
        self.summary = summary
        self.setToolTip(plain_tip(self.summary))
        self.setAccessibleDescription(self.summary)
        self.update()


class Threshold(QWidget):
    """A slider and its number. A drag is one choice, made when the handle is let go."""

    chosen = Signal(float)

    def __init__(self, name: str, decimals: int, largest: int) -> None:
        super().__init__()
        self.slider = named(QSlider(Qt.Orientation.Horizontal), f"{name} slider")
        self.slider.setTracking(False)
        self.number = named(_Number(), name)
        self.number.setDecimals(decimals)
        self.number.setMaximum(largest)
        self.number.setKeyboardTracking(False)
        self.number.setFixedWidth(self.fontMetrics().horizontalAdvance("8888 days apart") + 40)
        self.slider.sliderMoved.connect(self._preview)
        self.slider.valueChanged.connect(self._send)
        self.number.valueChanged.connect(self._send)
        self.setLayout(row(self.slider, self.number))

    def show_value(self, value: float, usual_most: int, unit: str) -> None:
        self.number.setSuffix(unit)
        self._preview(value)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(usual_most, round(value)))
            self.slider.setPageStep(max(usual_most // 20, 1))
            self.slider.setValue(round(value))

    def _preview(self, value: float) -> None:
        with QSignalBlocker(self.number):
            self.number.setValue(value)

    def _send(self, value: float) -> None:
        self.chosen.emit(value)


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return super().textFromValue(value) if value % 1 else str(int(value))


class _Place(QSpinBox):
    """Counts from 1, as the sentences do, though the language counts from 0."""

    def textFromValue(self, value: int) -> str:
        return super().textFromValue(value + (value >= 0))

    def valueFromText(self, text: str) -> int:
        value = super().valueFromText(text)
        return value - (value > 0)


class FilterFields(QWidget):
    """One filter of a test. `chosen` gives the changed filter, or None to remove it."""

    chosen = Signal(object)

    def __init__(self, step: Filter) -> None:
        super().__init__()
        self.step = step
        self._pattern = named(open_list(_DELIMITERS), "Split at")
        self._pattern.setToolTip("Pick a delimiter, or type a regular expression.")
        self._pattern.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._pattern.activated.connect(self._send)
        if typed := self._pattern.lineEdit():
            typed.editingFinished.connect(self._send)
        self._start, self._count = self._whole_number(_Place(), "Start"), self._whole_number(QSpinBox(), "Length")
        self._start.setToolTip("1 is the first, and -1 is the last.")
        entry = FILTERS[type(step).__name__]
        parts: list[QWidget | None] = [Label("The shorter value, if the longer contains it"), None]
        if isinstance(step, SubString):
            self._count.setFixedWidth(self.fontMetrics().horizontalAdvance("-88 (all but these)") + 44)
            self._count.setToolTip("0 takes the rest. A negative number drops that many from the end.")
            parts = [Label("Start at character"), self._start, Label("and take"), self._count, None]
        elif isinstance(step, DelimitedField):
            parts = [Label("Split at"), self._pattern, Label("and take field"), named(self._start, "Field")]
        remove = command(self, "Remove filter", lambda: self.chosen.emit(None), icon_name="close")
        parts.append(tool(remove, captioned=False))
        self.controls = [part for part in parts if part and not isinstance(part, Label)]
        self.setLayout(row(*parts, gap=6))
        self.setToolTip(plain_tip(entry.help))
        self.show_filter(step)

    def show_filter(self, step: Filter) -> None:
        self.step = step
        with QSignalBlocker(self._start), QSignalBlocker(self._count):
            match step:
                case SubString(offset, count):
                    self._start.setValue(offset)
                    self._count.setValue(count)
                    self._count.setSuffix(" (the rest)" if count == 0 else " (all but these)" if count < 0 else "")
                case DelimitedField(pattern, index):
                    captions = (caption for caption, known in _DELIMITERS.items() if known == pattern)
                    self._pattern.setEditText(next(captions, pattern))
                    self._start.setValue(index)

    def _whole_number(self, box: QSpinBox, name: str) -> QSpinBox:
        box.setAccessibleName(name)
        box.setRange(-LARGEST_NUMBER, LARGEST_NUMBER)
        box.setKeyboardTracking(False)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("-888") + 44)
        box.valueChanged.connect(self._send)
        return box

    def _send(self) -> None:
        start, typed = self._start.value(), self._pattern.currentText()
        is_substring = isinstance(self.step, SubString)
        step = (
            SubString(start, self._count.value())
            if is_substring
            else DelimitedField(_DELIMITERS.get(typed, typed), start)
        )
        if step != self.step:
            self.chosen.emit(step)
