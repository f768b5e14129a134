"""Getting an unlocked store, for the work that cannot be done without one."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink

if TYPE_CHECKING:
    from samewise.store.store import Store


def store_access(open_store: Store | None, path: Path) -> AbstractContextManager[Store]:
    """Give the window's own store if it is the one at this path, and otherwise open that."""
    from samewise.jobs.runner import open_for_job

    if open_store is not None and open_store.path.resolve() == path.resolve():
        return nullcontext(open_store)
    return open_for_job(path)


def ensure_store(
    session: Session, parent: QWidget, then: Callable[[], object] = lambda: None
) -> None:
    """Call `then` once the session shows an unlocked store, or never if the user declines.

    A result that is in no store is first saved as one, and a locked store is unlocked.
    """
    # The dialogs import the engine, which would slow the start of the window.
    from samewise.gui.store.saving import SaveDialog, UnlockDialog

    if session.store is None:
        if session.matched is not None:
            SaveDialog(parent, session, then).open()
    elif session.store.locked:
        UnlockDialog(parent, session, session.store, then).open()
    else:
        StoreLink.of(session).when_shown(then)
