"""A drop-down list that long captions do not widen."""

from __future__ import annotations

from samewise.gui.widgets import Choice


class NarrowChoice(Choice):
    """As wide as its layout allows, and at least `letters`; its list is as wide as its captions."""

    def __init__(self, name: str, letters: int = 8) -> None:
        super().__init__(name)
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 640))
        super().showPopup()
