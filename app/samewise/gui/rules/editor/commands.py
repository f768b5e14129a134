"""Functions that make the actions, tool buttons and menus of the rule editors."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from samewise.gui.widgets.icons import icon

Shortcut: TypeAlias = str | QKeySequence.StandardKey

# In a list of the actions of a menu, this stands for a dividing line.
SEPARATOR = None


def add_action(
    owner: QWidget,
    text: str,
    callback: Callable[[], object],
    shortcut: Shortcut = "",
    icon_name: str = "",
) -> QAction:
    """Add an action to a widget and return it. Its shortcut works while the focus is in there."""
    action = QAction(text, owner)
    if shortcut:
        _set_shortcut(action, shortcut)
    if icon_name:
        action.setIcon(icon(icon_name))
    action.triggered.connect(lambda: callback())  # The lambda drops Qt's `checked` argument.
    owner.addAction(action)
    return action


def _set_shortcut(action: QAction, shortcut: Shortcut) -> None:
    if isinstance(shortcut, str):
        action.setShortcuts([QKeySequence(shortcut)])
    else:
        action.setShortcuts(QKeySequence.keyBindings(shortcut))
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.setShortcutVisibleInContextMenu(True)
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{action.text()} ({keys})")


def icon_button(action: QAction) -> QToolButton:
    """Return a tool button that shows only the action's icon. A click does not take the focus."""
    button = QToolButton()
    button.setDefaultAction(action)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def tool_button(action: QAction) -> QToolButton:
    """Return a tool button that shows the action's text beside its icon."""
    button = icon_button(action)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def make_menu(owner: QWidget, *actions: QAction | None) -> QMenu:
    """Return a menu of the actions, with a dividing line for each SEPARATOR."""
    menu = QMenu(owner)
    for action in actions:
        if action is None:
            menu.addSeparator()
        else:
            menu.addAction(action)
    return menu


def menu_button(text: str, *actions: QAction | None, icon_name: str = "") -> QToolButton:
    """Return a tool button that opens a menu of the actions."""
    button = QToolButton()
    button.setText(f"{text} ▾")
    button.setAccessibleName(text)
    if icon_name:
        button.setIcon(icon(icon_name))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setMenu(make_menu(button, *actions))
    button.menu().setTitle(text)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    # The text has an arrow of its own.
    button.setStyleSheet("QToolButton::menu-indicator { image: none; width: 0; }")
    return button
