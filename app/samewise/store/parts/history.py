"""`store.history`: the log of changes, with undo and redo."""

from __future__ import annotations

from samewise.core.progress import Progress
from samewise.store import history
from samewise.store.maintenance.changes import UndoStep
from samewise.store.results import Change, Event
from samewise.store.shared_state import SharedState


class StoreHistory:
    """The changes made to a store.

    The log is kept in the file. Undo reaches back only to when the store was opened or unlocked.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def events(self, limit: int = 100, before: int | None = None) -> list[Event]:
        """Return up to `limit` logged changes, the latest first.

        To read further back, give the number of the last event returned as `before`.
        """
        with self._shared.transaction() as (transaction, _):
            return history.events(transaction, limit, before)

    @property
    def undoable(self) -> str | None:
        """The action that `undo` would take back, such as "add", or None if there is none."""
        return _last_action(self._shared.undo_stack)

    @property
    def redoable(self) -> str | None:
        """The action that `redo` would repeat, or None if there is none."""
        return _last_action(self._shared.redo_stack)

    def undo(self, progress: Progress | None = None) -> Change:
        """Take back the latest change, whoever made it, and return what that changed.

        Clusters get back the IDs that they had.
        """
        with self._shared.exclusively():
            return self._shared.undo(progress or Progress())

    def redo(self, progress: Progress | None = None) -> Change:
        """Repeat the change that was last undone, and return what that changed."""
        with self._shared.exclusively():
            return self._shared.redo(progress or Progress())


def _last_action(stack: list[UndoStep]) -> str | None:
    # Slicing is safe without the lock, even if another thread is emptying the stack.
    last = stack[-1:]
    return last[0].action if last else None
