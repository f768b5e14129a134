"""Functions that open the store's dialogs.

Each imports its dialog when it is called, because the menus that offer them are built before the
window shows.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.gui.data.opening import choose_file_for, choose_files_for
from samewise.gui.state.session import Input, Session


def show_details(parent: QWidget, session: Session) -> None:
    """Show what the store holds, how it matches and what it has learned."""
    from samewise.gui.store.details import DetailsDialog

    DetailsDialog(parent, session).open()


def show_history(parent: QWidget, session: Session) -> None:
    """Show the store's log of changes."""
    from samewise.gui.store.history import HistoryDialog

    HistoryDialog(parent, session).open()


def change_passphrase(parent: QWidget, session: Session) -> None:
    """Offer to encrypt the store, or to change its passphrase."""
    from samewise.gui.store.saving import PassphraseDialog

    PassphraseDialog(parent, session).open()


def ask_what_to_do(parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
    """Ask what to do with files or tables that were read while the store was open."""
    from samewise.gui.store.incoming import IncomingDialog

    IncomingDialog(parent, session, inputs).open()


def refresh_from_files(parent: QWidget, session: Session) -> None:
    """Ask for one or more files, and preview a refresh of the store from them."""
    from samewise.gui.store.refresh import open_refresh

    choose_files_for(parent, session, partial(open_refresh, parent, session))


def screen_file(parent: QWidget, session: Session) -> None:
    """Ask for a file, and offer to screen it against the store."""
    from samewise.gui.store.screening import open_screening

    choose_file_for(parent, session, partial(open_screening, parent, session))


def add_source(parent: QWidget, session: Session) -> None:
    """Ask for a file, and offer to add it to the store as a new source."""
    from samewise.gui.store.growing import open_add_source

    choose_file_for(parent, session, partial(open_add_source, parent, session))


def add_column(parent: QWidget, session: Session) -> None:
    """Offer to add a column to one of the store's sources."""
    from samewise.gui.store.growing import AddColumnDialog

    AddColumnDialog(parent, session).open()


def show_versions(parent: QWidget, session: Session) -> None:
    """List the rulesets that have been applied, and offer to restore one."""
    from samewise.gui.store.versions import VersionsDialog

    VersionsDialog(parent, session).open()


def show_backups(parent: QWidget, session: Session) -> None:
    """List the store's backups."""
    from samewise.gui.store.backups import BackupsDialog

    BackupsDialog(parent, session).open()
