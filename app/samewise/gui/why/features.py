"""The menu item that compares any two records."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from samewise.gui.state.session import Session

if TYPE_CHECKING:
    from samewise.gui.shell.window import MainWindow


def install(window: MainWindow) -> None:
    """Add the item to the View menu. It is enabled while the session has a result."""
    session = window.session
    open_dialog = partial(open_compare_dialog, window, session)
    window.menu("View").addSeparator()
    action = window.add_action("View", "&Compare Any Two Records…", open_dialog, "Ctrl+Shift+C")
    action.setEnabled(False)
    session.result_changed.connect(lambda: action.setEnabled(session.matched is not None))


def open_compare_dialog(parent: QWidget, session: Session) -> None:
    """Open the dialog that compares two records, starting with those that are selected."""
    # The dialog imports the matching engine, which would slow the start of the window.
    from samewise.gui.why.compare import CompareDialog

    CompareDialog(parent, session, session.selected_rows[:2]).open()
