"""Undo and redo for the editors that are forms rather than text."""

from __future__ import annotations

from collections.abc import Callable

from samewise.matching.settings import Settings


class FormHistory:
    """This keeps each state of a form, and calls `restore` to go back or forward to one.

    Its methods are named as those of a Qt text document, so that either can serve the Edit menu.
    """

    def __init__(self, restore: Callable[[Settings], None]) -> None:
        self._restore = restore
        self._states: list[Settings] = []
        self._position = -1

    def clear(self) -> None:
        """Forget every state."""
        self._states = []
        self._position = -1

    def record(self, state: Settings) -> None:
        """Add the first state, or that after an edit. What was undone cannot then be redone."""
        if not self._states or state != self._states[self._position]:
            self._position += 1
            self._states[self._position :] = [state]

    def isUndoAvailable(self) -> bool:
        """Return whether there is an edit to take back."""
        return self._position > 0

    def isRedoAvailable(self) -> bool:
        """Return whether there is an edit to make again."""
        return self._position < len(self._states) - 1

    def undo(self) -> None:
        """Take back the latest edit, if there is one."""
        if self.isUndoAvailable():
            self._position -= 1
            self._restore(self._states[self._position])

    def redo(self) -> None:
        """Make again the edit that was last taken back, if there is one."""
        if self.isRedoAvailable():
            self._position += 1
            self._restore(self._states[self._position])
