"""The side rail, with a button for each page."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from samewise.gui.icons import app_icon, icon
from samewise.gui.widgets import IconLabel, column, row, with_role


class Rail(QFrame):
    def __init__(self, pages: Iterable[tuple[QAction, str]], show_help: QAction) -> None:
        """Each page is its action and its icon's name."""
        super().__init__()
        with_role(self, "rail")
        self.setAccessibleName("Pages")
        logo = row(None, IconLabel(app_icon(), 34), None)
        logo.setContentsMargins(0, 4, 0, 10)
        buttons = [self._button(action, name) for action, name in pages]
        layout = column(logo, *buttons, None, self._button(show_help, "help"), gap=4)
        layout.setContentsMargins(8, 10, 8, 10)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

    def _button(self, action: QAction, icon_name: str) -> QToolButton:
        action.setIcon(icon(icon_name, "white"))
        action.setIconVisibleInMenu(False)
        action.setToolTip(f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        made = with_role(QToolButton(), "rail")
        made.setDefaultAction(action)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setIconSize(QSize(22, 22))
        made.setFixedWidth(self.fontMetrics().horizontalAdvance("Clusters") + 20)
        return made
