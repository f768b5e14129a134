"""The list of errors and warnings under an editor."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from samewise.gui.icons import icon
from samewise.gui.widgets import button, column, plain_caption, row
from samewise.rules.problems import Problem

_TALLEST = 84


class ProblemList(QWidget):
    """Hidden while there are none. `mend_requested` asks that a problem's nearest name be used."""

    chosen = Signal(object)
    mend_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._problems: list[Problem] = []
        self.list = _FittedList()
        self.list.setAccessibleName("Problems")
        self.list.setIconSize(QSize(16, 16))
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        self.list.currentRowChanged.connect(self._offer_mend)
        self._mend = button("", self._request_mend, icon_name="check")
        self.setLayout(row(self.list, column(self._mend, None), gap=6))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_problems(self, errors: Sequence[Problem], warnings: Sequence[Problem] = ()) -> None:
        self.list.clear()
        self._problems = [*errors, *warnings]
        for problems, tone in ((errors, "error"), (warnings, "warning")):
            for problem in problems:
                text = str(problem) if problem.span.end else problem.message
                QListWidgetItem(icon(tone, tone), text, self.list)
        self.list.updateGeometry()
        self._offer_mend()
        self.setVisible(bool(self._problems))

    def _mendable(self) -> Problem | None:
        """The chosen problem, or with none chosen the first that has a mend."""
        place = self.list.currentRow()
        problems = self._problems[place : place + 1] if place >= 0 else self._problems
        return next((problem for problem in problems if problem.nearest and not problem.included), None)

    def _offer_mend(self) -> None:
        problem = self._mendable()
        self._mend.setText(plain_caption(f"Use {problem.nearest}") if problem else "")
        self._mend.setVisible(problem is not None)

    def _request_mend(self) -> None:
        self.mend_requested.emit(self._mendable())

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self._problems[self.list.row(item)])


class _FittedList(QListWidget):
    def sizeHint(self) -> QSize:
        rows = sum(self.visualItemRect(self.item(place)).height() for place in range(min(self.count(), 5)))
        return QSize(200, min(rows + 2 * self.frameWidth() + 2, _TALLEST))

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.doItemsLayout()
            self.updateGeometry()
