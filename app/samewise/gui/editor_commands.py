"""The editors' commands: actions whose shortcuts work while the focus is in their owner, and their buttons."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from samewise.gui.icons import icon


def command(
    owner: QWidget, text: str, run: Callable[[], object], keys: str | QKeySequence.StandardKey = "", icon_name: str = ""
) -> QAction:
    action = QAction(text, owner)
    if keys:
        action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.setShortcutVisibleInContextMenu(True)
        action.setToolTip(f"{text} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    if icon_name:
        action.setIcon(icon(icon_name))
    action.triggered.connect(lambda: run())
    owner.addAction(action)
    return action


def tool(action: QAction, *, captioned: bool = True) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if captioned:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def menu_of(owner: QWidget, *actions: QAction | None) -> QMenu:
    """None is a dividing line."""
    menu = QMenu(owner)
    for action in actions:
        if action:
            menu.addAction(action)
        else:
            menu.addSeparator()
    return menu


def menu_tool(text: str, icon_name: str, *actions: QAction | None) -> QToolButton:
    made = QToolButton()
    made.setText(f"{text} ▾")
    made.setAccessibleName(text)
    if icon_name:
        made.setIcon(icon(icon_name))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setMenu(menu_of(made, *actions))
    made.menu().setTitle(text)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setStyleSheet("QToolButton::menu-indicator { image: none; width: 0; }")
    return made
