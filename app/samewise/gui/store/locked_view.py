"""What a page shows in place of a store's records while the store is locked or being read."""

from __future__ import annotations

from samewise.gui.state.session import Session
from samewise.gui.store.access import ensure_store
from samewise.gui.widgets.basic import EmptyState, button


class LockedView(EmptyState):
    """This says why there are no records, and offers to unlock the store or to close it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.unlock_button = button("Unlock…", self._unlock, "primary", "unlock")
        close_button = button("Close the store", session.close_store)
        super().__init__("lock", "", "", self.unlock_button, close_button)

    def refresh(self) -> None:
        """Show the state of the session's store."""
        store = self._session.store
        if store is None:
            return
        if store.locked:
            self.title.setText(f"The store “{store.name}” is locked")
            self.advice.setText("Its records cannot be seen or changed without the passphrase.")
        else:
            self.title.setText(f"Reading the store “{store.name}”…")
            self.advice.setText("")
        self.unlock_button.setVisible(store.locked)

    def _unlock(self) -> None:
        ensure_store(self._session, self)
