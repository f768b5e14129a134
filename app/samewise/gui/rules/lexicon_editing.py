"""Opening the right nicknames and placeholders to edit, and saving them where they belong."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.store import StoreNotice
from samewise.gui.rules.words import LexiconDialog
from samewise.standardise.lexicon import Lexicon
from samewise.store.store import Store

_STORE_NOTE = (
    "These are the store's own tables. Saving matches its records again, and can be taken back."
)
_LIBRARY_NOTE = "They are used for all settings. A store keeps its own."


def edit_lexicon(parent: QWidget, model: RulesEditorModel, store_notice: StoreNotice) -> None:
    """Open the dialog on the open store's lexicon, or else on the user's own."""
    session = model.session
    if session.store and session.matched:
        lexicon = session.matched.context.lexicon
        LexiconDialog(parent, lexicon, _STORE_NOTE, partial(_save_in_store, store_notice)).open()
    else:
        lexicon = _users_lexicon(model)
        LexiconDialog(parent, lexicon, _LIBRARY_NOTE, partial(_save_in_library, model)).open()


def _users_lexicon(model: RulesEditorModel) -> Lexicon:
    """Return the lexicon of the open files, or else the library's, or else the built-in one."""
    if model.session.inputs:
        return model.session.lexicon
    try:
        return model.library.lexicon()
    except SamewiseError:
        return Lexicon()


def _save_in_library(model: RulesEditorModel, lexicon: Lexicon) -> None:
    model.library.save_lexicon(lexicon)
    model.session.set_lexicon(lexicon)


def _save_in_store(store_notice: StoreNotice, lexicon: Lexicon) -> None:
    def configure(store: Store, progress: Progress) -> int:
        store.rulesets.configure(lexicon=lexicon, progress=progress)
        return 1

    store_notice.change_store(configure, "The nicknames and other words were applied.")
