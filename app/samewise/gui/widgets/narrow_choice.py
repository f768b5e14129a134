"""A drop-down list that long captions do not widen."""

from __future__ import annotations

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
