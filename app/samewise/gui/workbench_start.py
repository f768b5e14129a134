"""Gives the session the user's nicknames and placeholders, once there are records to use them on."""

from __future__ import annotations

from pathlib import Path

from samewise.errors import SamewiseError
from samewise.gui.window import MainWindow


def install(window: MainWindow) -> None:
    session = window.session
    loaded_for: set[Path] = set()

    def load_lexicon() -> None:
        from samewise.workspace.folders import Workspace
        from samewise.workspace.library import Library

        if session.inputs and (folder := Workspace.current().folder) not in loaded_for:
            loaded_for.clear()
            loaded_for.add(folder)
            try:
                if (library := Library(folder)).lexicon_level():
                    session.set_lexicon(library.lexicon())
            except SamewiseError as error:
                window.show_error(error)

    session.inputs_changed.connect(load_lexicon)
