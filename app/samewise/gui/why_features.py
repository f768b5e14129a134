"""Explanation in the window: the Why tab of a cluster, and the menu item that compares any two records."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from samewise.gui.session import Session

if TYPE_CHECKING:
    from samewise.gui.window import MainWindow


def install(window: MainWindow) -> None:
    session = window.session
    window.menu("View").addSeparator()
    action = window.add_action("View", "&Compare Any Two Records…", partial(compare, window, session), "Ctrl+Shift+C")
    action.setEnabled(False)
    session.result_changed.connect(lambda: action.setEnabled(session.matched is not None))


def compare(parent: QWidget, session: Session) -> None:
    from samewise.gui.why_compare import CompareDialog

    CompareDialog(parent, session, session.selected_rows[:2]).open()
