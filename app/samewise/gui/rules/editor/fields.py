"""The controls of the visual editor's forms.

Each emits `chosen` only for what the user did, and never when the form shows it a new value.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from samewise.gui.widgets.basic import named, plain_tip, row
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.narrow_choice import NarrowChoice

Option: TypeAlias = tuple[object, str]
"""An option of a drop-down list is a value and its caption."""

_NAVIGATION_KEYS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)
_DROP_DOWN_MINIMUM_CHARACTERS = 6
# These are the widths of the frame and the arrows, which the text cannot use.
_DROP_DOWN_PADDING = 44
_SPIN_BOX_PADDING = 40
_SLIDER_PAGES = 20


def editable_combo_box(suggestions: Iterable[str]) -> QComboBox:
    """Return an empty field that takes any text just as it is typed, and lists suggestions."""
    box = QComboBox()
    box.setEditable(True)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setCompleter(None)  # type: ignore[arg-type]
    box.addItems(list(suggestions))
    box.setCurrentIndex(-1)
    return box


class DropDown(NarrowChoice):
    """Every choice in this list edits the rules, so nothing changes it while it is closed.

    If `summary` is set, the closed list shows that in place of the current option.
    """

    chosen = Signal(object)  # It gives the value of the option.

    def __init__(self, name: str) -> None:
        super().__init__(name, _DROP_DOWN_MINIMUM_CHARACTERS)
        self.summary: str | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.activated.connect(self._emit_chosen)

    def show_options(
        self, options: Iterable[Option], current: object = None, tooltips: Iterable[str] = ()
    ) -> None:
        """Replace the options. The tooltips go to the first options, in order."""
        self.set_options(options)
        self.set_value(current)
        for index, tooltip in enumerate(tooltips):
            self.setItemData(index, plain_tip(tooltip), Qt.ItemDataRole.ToolTipRole)
        self.setToolTip(self.currentData(Qt.ItemDataRole.ToolTipRole) or "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Open the list for any key that would otherwise change the choice."""
        if event.key() in _NAVIGATION_KEYS or event.text().isalnum():
            self.showPopup()
            self.view().keyboardSearch(event.text())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the summary or the current option, shortened to fit and without an icon."""
        text = self.currentText() if self.summary is None else self.summary
        text_width = self.width() - _DROP_DOWN_PADDING
        shortened = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, text_width)

        style_option = QStyleOptionComboBox()
        self.initStyleOption(style_option)
        style_option.currentText = shortened  # type: ignore[attr-defined]
        style_option.currentIcon = QIcon()  # type: ignore[attr-defined]
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, style_option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, style_option)
        painter.end()

    def _emit_chosen(self) -> None:
        self.chosen.emit(self.value())


class MultiSelectDropDown(DropDown):
    """Several options of this list can be ticked. `chosen` gives the one to tick or untick."""

    def show_ticked_options(
        self,
        options: Sequence[Option],
        ticked: Sequence[object],
        summary: str,
        tooltips: Iterable[str] = (),
    ) -> None:
        """Replace the options, and tick those whose values are in `ticked`."""
        self.show_options(options, ticked[0] if ticked else None, tooltips)

        # A transparent icon keeps the captions of the other options in line.
        no_tick = QPixmap(self.iconSize())
        no_tick.fill(Qt.GlobalColor.transparent)
        for index, (value, caption) in enumerate(options):
            if value in ticked:
                self.setItemIcon(index, icon("check", "accent"))
                accessible_text = f"{caption}, ticked"
            else:
                self.setItemIcon(index, QIcon(no_tick))
                accessible_text = caption
            self.setItemData(index, accessible_text, Qt.ItemDataRole.AccessibleTextRole)

        self.summary = summary
        self.setToolTip(plain_tip(summary))
        self.setAccessibleDescription(summary)
        self.update()


class ThresholdSlider(QWidget):
    """Shows a slider beside its number. A whole drag is one choice, made when it ends."""

    chosen = Signal(float)

    def __init__(self, name: str, *, decimals: int, maximum: int) -> None:
        super().__init__()
        self._slider = named(QSlider(Qt.Orientation.Horizontal), f"{name} slider")
        self._slider.setTracking(False)
        self._slider.sliderMoved.connect(self._show_number)
        self._slider.valueChanged.connect(self._emit_chosen)

        self._spin_box = named(_ShortDecimalSpinBox(), name)
        self._spin_box.setDecimals(decimals)
        self._spin_box.setMaximum(maximum)
        self._spin_box.setKeyboardTracking(False)
        text_width = self.fontMetrics().horizontalAdvance("8888 days apart")
        self._spin_box.setFixedWidth(text_width + _SPIN_BOX_PADDING)
        self._spin_box.valueChanged.connect(self._emit_chosen)

        self.setLayout(row(self._slider, self._spin_box))

    def show_value(self, value: float, slider_maximum: int, suffix: str) -> None:
        """Show a value. The slider ends at `slider_maximum`, or at the value if that is greater."""
        self._spin_box.setSuffix(suffix)
        self._show_number(value)
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(max(slider_maximum, round(value)))
            self._slider.setPageStep(max(slider_maximum // _SLIDER_PAGES, 1))
            self._slider.setValue(round(value))

    def _show_number(self, value: float) -> None:
        with QSignalBlocker(self._spin_box):
            self._spin_box.setValue(value)

    def _emit_chosen(self, value: float) -> None:
        self.chosen.emit(value)


class _ShortDecimalSpinBox(QDoubleSpinBox):
    """This shows no needless zeros: 80 and 0.5, rather than 80.00 and 0.50."""

    def textFromValue(self, value: float) -> str:
        if value == int(value):
            return str(int(value))
        return super().textFromValue(value).rstrip("0")
