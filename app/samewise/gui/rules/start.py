"""Gives the session the user's nicknames and placeholders, once records are open."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from samewise.core.errors import SamewiseError
from samewise.gui.shell.window import MainWindow

if TYPE_CHECKING:
    from samewise.standardise.lexicon import Lexicon


def install(window: MainWindow) -> None:
    """Load the workspace's lexicon when files are first opened in that workspace."""
    session = window.session
    loaded_folder: Path | None = None
    loaded_lexicon: Lexicon | None = None

    def load_lexicon() -> None:
        nonlocal loaded_folder, loaded_lexicon
        # These are imported late so that the window can appear before the engine has loaded.
        from samewise.library.settings import Library
        from samewise.library.workspace import Workspace
        from samewise.standardise.lexicon import Lexicon

        if not session.inputs:
            return
        folder = Workspace.current().folder
        if folder == loaded_folder:
            return

        # A saved job may have brought a lexicon of its own, which must be kept.
        may_replace = session.lexicon in (Lexicon(), loaded_lexicon)
        # The folder is noted first, so that a broken file is reported only once.
        loaded_folder = folder
        loaded_lexicon = None
        try:
            loaded_lexicon = Library(folder).lexicon()
            if may_replace:
                session.set_lexicon(loaded_lexicon)
        except SamewiseError as error:
            window.show_error(error)

    session.inputs_changed.connect(load_lexicon)
