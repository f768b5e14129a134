"""A drop-down list that long captions do not widen."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox, QStylePainter

from samewise.gui.widgets.basic import Choice

_POPUP_PADDING = 24
_MAX_POPUP_WIDTH = 640


class NarrowChoice(Choice):
    """This box is as wide as its layout allows, but has room for at least `letters` characters."""

    def __init__(self, name: str, letters: int = 8) -> None:
        super().__init__(name)
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)

    def showPopup(self) -> None:
        """Open the list, wide enough for its captions even if the box is narrower."""
        needed_width = self.view().sizeHintForColumn(0) + _POPUP_PADDING
        self.view().setMinimumWidth(min(needed_width, _MAX_POPUP_WIDTH))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """End a caption that does not fit in "…", where Qt would cut it through a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        field = QStyle.SubControl.SC_ComboBoxEditField
        width = self.style().subControlRect(box, option, field, self).width()
        elide_right = Qt.TextElideMode.ElideRight
        caption = self.fontMetrics().elidedText(self.currentText(), elide_right, width)
        # PySide's type stubs lack the fields of style options.
        option.currentText = caption  # type: ignore[attr-defined]

        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
