"""The navigation rail at the side of the window."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from samewise.gui.widgets.basic import IconLabel, column, row, with_role
from samewise.gui.widgets.icons import app_icon, icon

_LONGEST_CAPTION = "Clusters"


class Rail(QFrame):
    """The rail has the logo, a button for each page, and a Help button at the bottom."""

    def __init__(self, page_actions: Mapping[str, QAction], help_action: QAction) -> None:
        """Build the buttons. `page_actions` is keyed by page name, which is also the icon's."""
        super().__init__()
        with_role(self, "rail")
        self.setAccessibleName("Pages")

        logo = row(None, IconLabel(app_icon(), 34), None)
        logo.setContentsMargins(0, 4, 0, 10)
        page_buttons = [self._make_button(action, name) for name, action in page_actions.items()]
        help_button = self._make_button(help_action, "help")

        layout = column(logo, *page_buttons, None, help_button, gap=4)
        layout.setContentsMargins(8, 10, 8, 10)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

    def _make_button(self, action: QAction, icon_name: str) -> QToolButton:
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText()} ({shortcut})")
        action.setIcon(icon(icon_name, "white"))
        action.setIconVisibleInMenu(False)

        button = with_role(QToolButton(), "rail")
        button.setDefaultAction(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setIconSize(QSize(22, 22))
        button.setFixedWidth(self.fontMetrics().horizontalAdvance(_LONGEST_CAPTION) + 20)
        return button
