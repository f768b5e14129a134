"""The list of errors and warnings under an editor."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from samewise.gui.widgets.basic import button, column, plain_caption, row
from samewise.gui.widgets.icons import icon
from samewise.rules.language.diagnostics import Diagnostic

_MAX_HEIGHT = 84
_MAX_MEASURED_ROWS = 5  # This many rows always fill the greatest height.
_PREFERRED_WIDTH = 200
_MINIMUM_WIDTH = 100


class ProblemList(QWidget):
    """This lists diagnostics beside a button for a quick fix. It is hidden while there are none."""

    chosen = Signal(object)  # The user wants to go to this diagnostic.
    mend_requested = Signal(object)  # The user wants the name that this diagnostic suggests.

    def __init__(self) -> None:
        super().__init__()
        self._diagnostics: list[Diagnostic] = []

        self.list = _FittedList()
        self.list.setAccessibleName("Problems")
        self.list.setIconSize(QSize(16, 16))
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.list.itemClicked.connect(self._on_item_chosen)
        self.list.itemActivated.connect(self._on_item_chosen)
        self.list.currentRowChanged.connect(self._update_fix_button)

        self._fix_button = button("", self._request_fix, icon_name="check")
        self.setLayout(row(self.list, column(self._fix_button, None), gap=6))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_problems(
        self, errors: Sequence[Diagnostic], warnings: Sequence[Diagnostic] = ()
    ) -> None:
        """List the errors and then the warnings, in place of any earlier ones."""
        self.list.clear()
        self._diagnostics = [*errors, *warnings]
        for error in errors:
            self._add_item(error, "error")
        for warning in warnings:
            self._add_item(warning, "warning")
        self.list.updateGeometry()
        self._update_fix_button()
        self.setVisible(bool(self._diagnostics))

    def _add_item(self, diagnostic: Diagnostic, severity: str) -> None:
        """Add a line to the list. The severity is also the name of its icon and of its colour."""
        text = str(diagnostic) if diagnostic.has_span else diagnostic.message
        QListWidgetItem(icon(severity, severity), text, self.list)

    def _fixable_diagnostic(self) -> Diagnostic | None:
        """Return the selected diagnostic if it has a fix. With none selected, return the first."""
        index = self.list.currentRow()
        candidates = self._diagnostics[index : index + 1] if index >= 0 else self._diagnostics
        for diagnostic in candidates:
            if diagnostic.nearest and not diagnostic.included:
                return diagnostic
        return None

    def _update_fix_button(self) -> None:
        diagnostic = self._fixable_diagnostic()
        self._fix_button.setText(plain_caption(f"Use {diagnostic.nearest}") if diagnostic else "")
        self._fix_button.setVisible(diagnostic is not None)

    def _request_fix(self) -> None:
        self.mend_requested.emit(self._fixable_diagnostic())

    def _on_item_chosen(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self._diagnostics[self.list.row(item)])


class _FittedList(QListWidget):
    """This list is only as tall as its rows, up to a limit."""

    def sizeHint(self) -> QSize:
        height = 2 * self.frameWidth() + 2
        for index in range(min(self.count(), _MAX_MEASURED_ROWS)):
            height += self.visualItemRect(self.item(index)).height()
        return QSize(_PREFERRED_WIDTH, min(height, _MAX_HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return QSize(_MINIMUM_WIDTH, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # At another width the rows wrap differently, which changes their height.
        if event.size().width() != event.oldSize().width():
            self.doItemsLayout()
            self.updateGeometry()
