"""The File menu's item that links two files."""

from __future__ import annotations

from samewise.gui.shell.window import MainWindow


def install(window: MainWindow) -> None:
    """Add the item to a window's File menu."""

    def open_dialog() -> None:
        # The dialog imports the engine, which would slow the start of the window.
        from samewise.gui.link.dialog import LinkDialog

        LinkDialog(window, window.session).open()

    window.add_action("File", "&Link Two Files…", open_dialog)
    window.menu("File").addSeparator()
