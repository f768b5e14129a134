"""Gives the session the user's nicknames and placeholders, once there are records to use them on."""

from __future__ import annotations

from pathlib import Path

from samewise.errors import SamewiseError
from samewise.gui.window import MainWindow


def install(window: MainWindow) -> None:
    session = window.session
    loaded: dict[Path, object] = {}

    def load_lexicon() -> None:
        from samewise.standardise.lexicon import Lexicon
        from samewise.workspace.folders import Workspace
        from samewise.workspace.library import Library

        if session.inputs and (folder := Workspace.current().folder) not in loaded:
            # A saved job may have brought tables of its own.
            untouched = session.lexicon in (Lexicon(), *loaded.values())
            loaded.clear()
            loaded[folder] = Lexicon()
            try:
                loaded[folder] = lexicon = Library(folder).lexicon()
                if untouched:
                    session.set_lexicon(lexicon)
            except SamewiseError as error:
                window.show_error(error)

    session.inputs_changed.connect(load_lexicon)
